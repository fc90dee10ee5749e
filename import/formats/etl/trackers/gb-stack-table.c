#include "import/formats/etl/trackers/gb-stack-table.h"

#include "import/formats/etl/file/gb-stack-digest.h"
#include "import/formats/etl/trackers/gb-image-tracker.h"
#include "import/formats/etl/trackers/gb-method-tracker.h"
#include "import/formats/etl/trackers/gb-process-tracker.h"
#include "model/base/gb-hash.h"

#define PROMISE_BIT (1u << 31)
/* Look-ups miss the cache, so this many are begun before the first is used. */
#define LOOK_AHEAD 16
/* A new half mostly differs from a known one only near its leaf. So its outer frames, cut at a multiple of
 * these steps, are interned as a half of their own, and only the rest is stored and resolved. */
#define CALLER_STEP 6
#define DEEP_CALLER_STEP 36

typedef struct
{
  gint64 time_ns;
  guint32 process;
  guint32 node; /* once resolved */
  GbHalf callers;
  guint32 n_frames : 31;
  guint32 reaches_user_mode : 1;
} Half;

/* What lies at an address. */
typedef struct
{
  GbCodePlace place;
  const GbMethod *method; /* may be NULL */
} Code;

typedef struct
{
  const Half *kernel;
  const Half *user;
  gboolean is_truncated;
} Stack;

struct GbStackTable
{
  GbEtwImport *etw;
  GbIdMap half_ids; /* digest -> its newest GbHalf, and a hash of that one's context */
  GArray *halves;
  GArray *promises;
  GbSpool *addresses; /* of each new half, outermost first */

  GbStackWriter *stored;
  GbIdMap method_frames; /* hash of (module, name) -> frame + 1 */
  gsize joined_offset;
  /* Where find_frames() is among the addresses. */
  guint32 n_halves_begun;
  guint32 n_addresses_left;
};

GbStackTable *
gb_stack_table_new (GbEtwImport *etw)
{
  GbStackTable *table = g_new0 (GbStackTable, 1);

  table->etw = etw;
  table->halves = g_array_new (FALSE, FALSE, sizeof (Half));
  table->promises = g_array_new (FALSE, TRUE, sizeof (GbHalf));
  table->addresses = gb_spool_new (etw->builder->options->cancellable, sizeof (guint64));
  table->stored = &etw->builder->stacks;
  return table;
}

void
gb_stack_table_free (GbStackTable *table)
{
  gb_spool_free (table->addresses);
  gb_id_map_clear (&table->half_ids);
  gb_id_map_clear (&table->method_frames);
  g_array_unref (table->promises);
  g_array_unref (table->halves);
  g_free (table);
}

static guint32
count_callers (guint32 n_frames)
{
  const guint32 step =
    n_frames > DEEP_CALLER_STEP && n_frames <= GB_STACK_MAX_FRAMES ? DEEP_CALLER_STEP : CALLER_STEP;

  return n_frames <= GB_STACK_MAX_FRAMES ? (n_frames - 1) / step * step : 0;
}

static guint32
count_own_frames (const Half *half)
{
  return half->n_frames - count_callers (half->n_frames);
}

static GbHalf
add_half (GbStackTable *table, const GbFrames *frames, const GbCodeContext *context)
{
  const guint32 n_callers = count_callers (frames->n_frames);
  const gsize n_own = frames->n_frames - n_callers;
  const GbFrames callers = { frames->addresses + n_own * frames->pointer_size, n_callers,
                             frames->pointer_size, .reaches_user_mode = frames->reaches_user_mode };
  const Half half = {
    context->time_ns, frames->reaches_user_mode ? context->process : GB_NO_ID,
    GB_TREE_NONE,     n_callers > 0 ? gb_stack_table_intern (table, &callers, context) : GB_NO_HALF,
    frames->n_frames, frames->reaches_user_mode != FALSE
  };

  for (gsize i = n_own; i-- > 0;)
    {
      guint64 address = gb_read_pointer (frames->addresses + i * frames->pointer_size, frames->pointer_size);

      gb_spool_append (table->addresses, &address);
    }
  g_array_append_val (table->halves, half);
  return table->halves->len;
}

GbHalf
gb_stack_table_intern (GbStackTable *table, const GbFrames *frames, const GbCodeContext *context)
{
  /* A kernel half means the same in every process. */
  const guint32 process = frames->reaches_user_mode ? context->process : GB_NO_ID;
  const guint32 epoch = context->kernel_epoch + (frames->reaches_user_mode ? context->process_epoch : 0);
  const guint32 meaning = (process * 0x9e3779b1 + epoch) | 1u << 31;
  const guint64 digest = gb_stack_digest_add_owner (
    frames->digest != GB_NO_DIGEST
      ? frames->digest
      : gb_stack_digest_addresses (frames->addresses, (gsize) frames->n_frames * frames->pointer_size),
    frames->has_owner ? 0 : process + 1);
  const GbIdMapEntry *known = gb_id_map_add (&table->half_ids, digest);

  if (known->used == meaning)
    return known->value;

  const GbHalf half = add_half (table, frames, context);

  *gb_id_map_add (&table->half_ids, digest) = (GbIdMapEntry){ digest, half, meaning };
  return half;
}

void
gb_stack_table_anticipate (const GbStackTable *table, guint64 digest)
{
  gb_id_map_prefetch (&table->half_ids, digest);
}

GbHalf
gb_stack_table_promise (GbStackTable *table)
{
  g_array_set_size (table->promises, table->promises->len + 1);
  return PROMISE_BIT | (table->promises->len - 1);
}

void
gb_stack_table_fulfil (GbStackTable *table, GbHalf promise, GbHalf half)
{
  g_array_index (table->promises, GbHalf, promise & ~PROMISE_BIT) = half;
}

static Code
find_code (const GbStackTable *table, guint32 process, guint64 address, gint64 time_ns, GbCodeMatch match)
{
  return (Code){ gb_image_tracker_find (table->etw->images, process, address, time_ns, match),
                 gb_method_tracker_find (table->etw->methods, process, address, time_ns) };
}

/* A generated method is one frame, as its offsets mean nothing outside its process. A precompiled one lies in
 * an image, and only gives that frame a name. */
static guint32
intern_code (GbStackTable *table, Code code)
{
  const GbMethod *method = code.method;
  guint32 frame;

  if (method == NULL || code.place.module != GB_NO_ID)
    frame = gb_stack_writer_intern_frame (table->stored, code.place);
  else
    {
      guint32 *known =
        gb_id_map_slot (&table->method_frames, gb_hash (&method->name, sizeof method->name, method->module));

      if (*known == 0)
        *known = gb_stack_writer_add_frame (table->stored, method->module, GB_NULL) + 1;
      frame = *known - 1;
    }
  if (method != NULL)
    gb_stack_writer_name_frame (table->stored, frame, method->name);
  return frame;
}

guint32
gb_stack_table_get_frame (GbStackTable *table, guint32 process, guint64 address, gint64 time_ns)
{
  return intern_code (table, find_code (table, process, address, time_ns, GB_CODE_THERE_THEN));
}

guint32
gb_stack_table_get_start_frame (GbStackTable *table, guint32 process, guint64 address, gint64 time_ns)
{
  return intern_code (table, find_code (table, process, address, time_ns, GB_CODE_THERE_THEN_OR_NEXT));
}

/* Replaces each of the next addresses by its frame. */
static void
find_frames (guint8 *rows, guint n_rows, gsize row_bytes, gpointer data)
{
  GbStackTable *table = data;
  guint64 *addresses = (gpointer) rows;
  Code codes[LOOK_AHEAD];

  for (guint i = 0; i < n_rows + LOOK_AHEAD; i++)
    {
      Code *code = &codes[i % LOOK_AHEAD];

      if (i >= LOOK_AHEAD)
        addresses[i - LOOK_AHEAD] = intern_code (table, *code);
      if (i >= n_rows)
        continue;
      while (table->n_addresses_left == 0)
        table->n_addresses_left =
          count_own_frames (&g_array_index (table->halves, Half, table->n_halves_begun++));
      table->n_addresses_left--;

      const Half *half = &g_array_index (table->halves, Half, table->n_halves_begun - 1);

      *code = find_code (table, gb_process_tracker_stored_process (table->etw->processes, half->process),
                         addresses[i], half->time_ns, GB_CODE_THERE_THEN);
      gb_id_map_prefetch (&table->stored->module_frames, gb_id_pair (code->place.module, code->place.offset));
    }
}

gboolean
gb_stack_table_resolve (GbStackTable *table, GError **error)
{
  gb_id_map_clear (&table->half_ids);
  gb_spool_set_preparer (table->addresses, find_frames, table);
  for (guint i = 0; i < table->halves->len; i++)
    {
      Half *half = &g_array_index (table->halves, Half, i);
      const GbHalf later_callers =
        g_array_index (table->halves, Half, MIN (i + LOOK_AHEAD, table->halves->len - 1)).callers;
      guint32 node = half->callers != GB_NO_HALF ? g_array_index (table->halves, Half, half->callers - 1).node
                                                 : GB_TREE_NONE;

      __builtin_prefetch (&g_array_index (table->halves, Half, MAX (later_callers, 1) - 1).node);
      for (guint32 n_left = count_own_frames (half); n_left > 0; n_left--)
        {
          const guint64 *frame = gb_spool_next (table->addresses);

          if (frame == NULL)
            return gb_spool_check (table->addresses, error);
          node = gb_tree_builder_add (&table->stored->nodes, node, *frame);
        }
      half->node = node;
    }
  gb_id_map_clear (&table->stored->nodes.ids);
  return TRUE;
}

static const Half *
find_half (const GbStackTable *table, GbHalf half)
{
  static const Half nothing = { .node = GB_TREE_NONE };

  if (half & PROMISE_BIT)
    half = g_array_index (table->promises, GbHalf, half & ~PROMISE_BIT);
  return half != GB_NO_HALF ? &g_array_index (table->halves, Half, half - 1) : &nothing;
}

static Stack
join_halves (const GbStackTable *table, GbHalves halves)
{
  const Half *kernel = find_half (table, halves.kernel);
  /* A record that held the whole stack needs no second half. */
  const Half *user = find_half (table, kernel->reaches_user_mode ? GB_NO_HALF : halves.user);

  return (Stack){ kernel, user,
                  kernel->n_frames >= GB_STACK_MAX_FRAMES || user->n_frames >= GB_STACK_MAX_FRAMES };
}

guint32
gb_stack_table_get_stack (GbStackTable *table, GbHalves halves)
{
  const Stack stack = join_halves (table, halves);

  if (stack.kernel->n_frames == 0 && stack.user->n_frames == 0)
    return GB_NO_ID;

  return gb_stack_writer_intern_stack (table->stored, stack.user->node, stack.kernel->node,
                                       stack.is_truncated);
}

static void
join_block (guint8 *rows, guint n_rows, gsize row_bytes, gpointer data)
{
  GbStackTable *table = data;

  for (gsize i = 0; i < n_rows; i++)
    {
      guint8 *field = rows + i * row_bytes + table->joined_offset;
      GbHalves *halves = (gpointer) field;

      if (i + 2 * (gsize) LOOK_AHEAD < n_rows)
        {
          const GbHalves *later = (gconstpointer) (field + row_bytes * 2 * LOOK_AHEAD);
          const Stack sooner =
            join_halves (table, *(const GbHalves *) (gconstpointer) (field + row_bytes * LOOK_AHEAD));

          __builtin_prefetch (&find_half (table, later->kernel)->callers);
          __builtin_prefetch (&find_half (table, later->user)->callers);
          gb_id_map_prefetch (&table->stored->stack_ids[sooner.is_truncated],
                              gb_id_pair (sooner.user->node, sooner.kernel->node));
        }
      halves->stack = gb_stack_table_get_stack (table, *halves);
    }
}

void
gb_stack_table_join_rows (GbStackTable *table, GbSpool *rows, gsize field_offset)
{
  table->joined_offset = field_offset;
  gb_spool_set_preparer (rows, join_block, table);
}
