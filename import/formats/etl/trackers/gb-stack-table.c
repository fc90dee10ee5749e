#include "import/formats/etl/trackers/gb-stack-table.h"

#include "import/formats/etl/file/gb-stack-digest.h"
#include "import/formats/etl/trackers/gb-image-tracker.h"
#include "import/formats/etl/trackers/gb-method-tracker.h"
#include "import/formats/etl/trackers/gb-process-tracker.h"
#include "model/base/gb-hash.h"
#include "model/base/gb-platform.h"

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
  GbHalf callers;
  guint32 n_frames : 31;
  guint32 reaches_user_mode : 1;
} Half;

/* All that joining needs of a resolved half, so that more of them stay in the processor's cache. */
typedef struct
{
  guint32 node;
  guint8 has_frames;
  guint8 is_truncated;
  guint8 reaches_user_mode;
} Resolved;

/* What lies at an address. */
typedef struct
{
  GbCodePlace place;
  const GbMethod *method; /* may be NULL */
} Code;

typedef struct
{
  guint32 kernel; /* these two are nodes */
  guint32 user;
  guint8 has_frames;
  guint8 is_truncated;
} Stack;

typedef struct
{
  GbHalf promise;
  GbFrames frames;
  GbCodeContext context;
} Fulfilment;

struct GbStackTable
{
  GbEtwImport *etw;
  GbIdMap half_ids; /* digest -> its newest GbHalf, and a hash of that one's context */
  GArray *halves;
  Resolved *resolved; /* by GbHalf */
  GArray *promises;
  Fulfilment fulfilments[LOOK_AHEAD]; /* these wait for their prefetches */
  guint n_fulfilments;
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
  table->promises = g_array_new (FALSE, FALSE, sizeof (GbHalf));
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
  g_clear_pointer (&table->halves, g_array_unref);
  g_free (table->resolved);
  g_free (table);
}

static guint32
count_callers (guint32 n_frames)
{
  if (n_frames > GB_STACK_MAX_FRAMES)
    return 0;
  return n_frames > DEEP_CALLER_STEP ? (n_frames - 1) / DEEP_CALLER_STEP * DEEP_CALLER_STEP
                                     : (n_frames - 1) / CALLER_STEP * CALLER_STEP;
}

static guint32
count_own_frames (const Half *half)
{
  return half->n_frames - count_callers (half->n_frames);
}

/* A kernel half means the same in every process. */
static inline guint32
find_process (const GbFrames *frames, const GbCodeContext *context)
{
  return frames->reaches_user_mode ? context->process : GB_NO_ID;
}

G_GNUC_NO_INLINE static GbHalf
add_half (GbStackTable *table, const GbFrames *frames, const GbCodeContext *context)
{
  const guint32 n_callers = count_callers (frames->n_frames);
  const gsize n_own = frames->n_frames - n_callers;
  const GbFrames callers = { frames->addresses + n_own * frames->pointer_size, n_callers,
                             frames->pointer_size, .reaches_user_mode = frames->reaches_user_mode };
  const Half half = { context->time_ns, find_process (frames, context),
                      n_callers > 0 ? gb_stack_table_intern (table, &callers, context) : GB_NO_HALF,
                      frames->n_frames, frames->reaches_user_mode != FALSE };

  for (gsize i = n_own; i-- > 0;)
    {
      guint64 row;

      *(guint64 *) gb_spool_add (table->addresses, &row) =
        gb_read_pointer (frames->addresses + i * frames->pointer_size, frames->pointer_size);
    }
  g_array_append_val (table->halves, half);
  return table->halves->len;
}

static inline guint64
find_digest (const GbFrames *frames, const GbCodeContext *context)
{
  return gb_stack_digest_add_owner (
    frames->digest != GB_NO_DIGEST
      ? frames->digest
      : gb_stack_digest_addresses (frames->addresses, (gsize) frames->n_frames * frames->pointer_size),
    frames->has_owner ? 0 : find_process (frames, context) + 1);
}

GbHalf
gb_stack_table_intern (GbStackTable *table, const GbFrames *frames, const GbCodeContext *context)
{
  const guint32 meaning =
    gb_code_context_hash (find_process (frames, context),
                          context->kernel_epoch + (frames->reaches_user_mode ? context->process_epoch : 0));
  const guint64 digest = find_digest (frames, context);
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
  g_array_append_vals (table->promises, &(GbHalf){ GB_NO_HALF }, 1);
  return PROMISE_BIT | (table->promises->len - 1);
}

void
gb_stack_table_fulfil (GbStackTable *table, GbHalf promise, const GbFrames *frames,
                       const GbCodeContext *context)
{
  if (table->n_fulfilments == LOOK_AHEAD)
    gb_stack_table_flush (table);
  table->fulfilments[table->n_fulfilments++] = (Fulfilment){ promise, *frames, *context };
  gb_id_map_prefetch (&table->half_ids, find_digest (frames, context));
  __builtin_prefetch (&g_array_index (table->promises, GbHalf, promise & ~PROMISE_BIT));
}

void
gb_stack_table_flush (GbStackTable *table)
{
  for (const Fulfilment *next = table->fulfilments; next < table->fulfilments + table->n_fulfilments; next++)
    g_array_index (table->promises, GbHalf, next->promise & ~PROMISE_BIT) =
      gb_stack_table_intern (table, &next->frames, &next->context);
  table->n_fulfilments = 0;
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

void
gb_stack_table_get_frames (GbStackTable *table, const GbCodeAddress *addresses, gsize count, guint32 *frames)
{
  Code codes[GB_STACK_GROUP_ROWS];

  for (gsize i = 0; i < count; i++)
    codes[i] =
      find_code (table, addresses[i].process, addresses[i].address, addresses[i].time_ns, GB_CODE_THERE_THEN);
  for (gsize i = 0; i < count; i++)
    gb_id_map_prefetch (&table->stored->module_frames,
                        gb_id_pair (codes[i].place.module, codes[i].place.offset));
  for (gsize i = 0; i < count; i++)
    frames[i] = intern_code (table, codes[i]);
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
  const Half *halves = (gconstpointer) table->halves->data;
  /* Copies, as the thread that builds the tree reads what lies beside them. */
  guint32 n_begun = table->n_halves_begun;
  guint32 n_left = table->n_addresses_left;
  for (gsize first = 0; first < n_rows; first += GB_STACK_GROUP_ROWS)
    {
      const gsize count = MIN (GB_STACK_GROUP_ROWS, n_rows - first);
      GbCodeAddress group[GB_STACK_GROUP_ROWS];
      guint32 frames[GB_STACK_GROUP_ROWS];

      for (gsize i = 0; i < count; i++, n_left--)
        {
          while (n_left == 0)
            n_left = count_own_frames (&halves[n_begun++]);
          group[i] = (GbCodeAddress){ gb_process_tracker_stored_process (table->etw->processes,
                                                                         halves[n_begun - 1].process),
                                      addresses[first + i], halves[n_begun - 1].time_ns };
        }
      gb_stack_table_get_frames (table, group, count, frames);
      for (gsize i = 0; i < count; i++)
        addresses[first + i] = frames[i];
    }
  table->n_halves_begun = n_begun;
  table->n_addresses_left = n_left;
}

/* It stops early if the spool fails. */
static void
add_nodes (const GbStackTable *table, GbTreeBuilder *nodes)
{
  const Half *halves = (gconstpointer) table->halves->data;
  const guint n_halves = table->halves->len;
  Resolved *resolved = table->resolved;

  resolved[GB_NO_HALF].node = GB_TREE_NONE;
  for (guint i = 0; i < n_halves; i++)
    {
      const Half *half = &halves[i];
      guint32 node = resolved[half->callers].node;
      const guint32 later_node = resolved[halves[MIN (i + LOOK_AHEAD / 2, n_halves - 1)].callers].node;

      __builtin_prefetch (&resolved[halves[MIN (i + LOOK_AHEAD, n_halves - 1)].callers]);
      if (later_node < nodes->count)
        __builtin_prefetch (&nodes->nodes[later_node + 1]);
      for (guint32 n_left = count_own_frames (half); n_left > 0; n_left--)
        {
          const guint64 *frame = gb_spool_next (table->addresses);

          if (frame == NULL)
            return;
          node = gb_tree_builder_add (nodes, node, *frame);
        }
      resolved[i + 1] = (Resolved){ node, half->n_frames > 0, half->n_frames >= GB_STACK_MAX_FRAMES,
                                    half->reaches_user_mode };
    }
}

gboolean
gb_stack_table_resolve (GbStackTable *table, GError **error)
{
  /* A copy, as the worker that finds the frames writes to what lies beside it. */
  GbTreeBuilder nodes = table->stored->nodes;

  gb_id_map_clear (&table->half_ids);
  table->resolved = gb_platform_new_array (table->halves->len + 1, sizeof (Resolved));
  gb_spool_set_preparer (table->addresses, find_frames, table);

  add_nodes (table, &nodes);
  gb_id_map_clear (&nodes.ids);
  table->stored->nodes = nodes;
  if (!gb_spool_check (table->addresses, error))
    return FALSE;
  g_clear_pointer (&table->halves, g_array_unref);
  return TRUE;
}

static inline const Resolved *
find_half (const GbStackTable *table, GbHalf half)
{
  return &table->resolved[half & PROMISE_BIT ? g_array_index (table->promises, GbHalf, half & ~PROMISE_BIT)
                                             : half];
}

static inline Stack
join_halves (const GbStackTable *table, GbHalves halves)
{
  const Resolved *kernel = find_half (table, halves.kernel);
  /* A record that held the whole stack needs no second half. */
  const Resolved *user = find_half (table, kernel->reaches_user_mode ? GB_NO_HALF : halves.user);

  return (Stack){ kernel->node, user->node, kernel->has_frames | user->has_frames,
                  kernel->is_truncated | user->is_truncated };
}

static inline guint32
intern_stack (const GbStackTable *table, Stack stack)
{
  return stack.has_frames
           ? gb_stack_writer_intern_stack (table->stored, stack.user, stack.kernel, stack.is_truncated)
           : GB_NO_ID;
}

guint32
gb_stack_table_get_stack (GbStackTable *table, GbHalves halves)
{
  return intern_stack (table, join_halves (table, halves));
}

static void
join_block (guint8 *rows, guint n_rows, gsize row_bytes, gpointer data)
{
  const GbStackTable *table = data;

  for (gsize first = 0; first < n_rows; first += GB_STACK_GROUP_ROWS)
    {
      guint8 *fields = rows + first * row_bytes + table->joined_offset;
      const gsize count = MIN (GB_STACK_GROUP_ROWS, n_rows - first);
      Stack stacks[GB_STACK_GROUP_ROWS];

      for (gsize i = 0; i < count; i++)
        stacks[i] = join_halves (table, *(const GbHalves *) (gconstpointer) (fields + i * row_bytes));
      for (gsize i = 0; i < count; i++)
        gb_id_map_prefetch (&table->stored->stack_ids[stacks[i].is_truncated],
                            gb_id_pair (stacks[i].user, stacks[i].kernel));
      for (gsize i = 0; i < count; i++)
        ((GbHalves *) (gpointer) (fields + i * row_bytes))->stack = intern_stack (table, stacks[i]);
    }
}

void
gb_stack_table_join_rows (GbStackTable *table, GbSpool *rows, gsize field_offset)
{
  table->joined_offset = field_offset;
  gb_spool_set_preparer (rows, join_block, table);
}
