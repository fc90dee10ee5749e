#include "import/formats/etl/trackers/gb-stack-keys.h"

#include "model/base/gb-id-map.h"

/* How many of a key's newest uses are searched for one in the same context. More would only save memory. */
#define USES_SEARCHED 4

typedef struct
{
  GbCodeContext context;
  GbHalf promise;
  guint32 next; /* index + 1 of the key's next use, or of the next free one */
} Use;

typedef struct
{
  guint32 uses;    /* index + 1 */
  GbFrames cached; /* owns its addresses */
} Key;

struct GbStackKeys
{
  GbStackTable *table;
  GbIdMap indices[GB_N_KEY_KINDS]; /* key -> index + 1 */
  GArray *keys;
  GArray *uses;
  guint32 free_uses;
};

static void
forget_definition (gpointer data)
{
  Key *key = data;

  g_free ((gpointer) key->cached.addresses);
  key->cached = (GbFrames){ 0 };
}

GbStackKeys *
gb_stack_keys_new (GbStackTable *table)
{
  GbStackKeys *keys = g_new0 (GbStackKeys, 1);

  keys->table = table;
  keys->keys = g_array_new (FALSE, TRUE, sizeof (Key));
  keys->uses = g_array_new (FALSE, TRUE, sizeof (Use));
  g_array_set_clear_func (keys->keys, forget_definition);
  return keys;
}

void
gb_stack_keys_free (GbStackKeys *keys)
{
  for (GbKeyKind kind = 0; kind < GB_N_KEY_KINDS; kind++)
    gb_id_map_clear (&keys->indices[kind]);
  g_array_unref (keys->keys);
  g_array_unref (keys->uses);
  g_free (keys);
}

static Key *
get_key (GbStackKeys *keys, guint64 key, GbKeyKind kind)
{
  guint32 *index = gb_id_map_slot (&keys->indices[kind], key);

  if (*index == 0)
    *index = g_array_set_size (keys->keys, keys->keys->len + 1)->len;
  return &g_array_index (keys->keys, Key, *index - 1);
}

static Use *
get_use (const GbStackKeys *keys, guint32 link)
{
  return &g_array_index (keys->uses, Use, link - 1);
}

GbHalf
gb_stack_keys_refer (GbStackKeys *keys, guint64 key, GbKeyKind kind, const GbCodeContext *context)
{
  Key *known = get_key (keys, key, kind);
  guint32 link = known->uses;

  for (guint i = 0; i < USES_SEARCHED && link != 0; i++)
    {
      const Use *use = get_use (keys, link);

      if (use->context.process == context->process && use->context.process_epoch == context->process_epoch &&
          use->context.kernel_epoch == context->kernel_epoch)
        return use->promise;
      link = use->next;
    }

  link = keys->free_uses != 0 ? keys->free_uses : g_array_set_size (keys->uses, keys->uses->len + 1)->len;

  Use *use = get_use (keys, link);

  keys->free_uses = use->next;
  *use = (Use){ *context, gb_stack_table_promise (keys->table), known->uses };
  known->uses = link;
  return use->promise;
}

static void
fulfil_uses (GbStackKeys *keys, Key *key, const GbFrames *frames)
{
  while (key->uses != 0)
    {
      guint32 link = key->uses;
      Use *use = get_use (keys, link);

      gb_stack_table_fulfil (keys->table, use->promise,
                             gb_stack_table_intern (keys->table, frames, &use->context));
      key->uses = use->next;
      use->next = keys->free_uses;
      keys->free_uses = link;
    }
}

static void
define (GbStackKeys *keys, Key *known, const GbFrames *frames, gboolean stays_cached)
{
  fulfil_uses (keys, known, frames);
  forget_definition (known);
  if (stays_cached)
    {
      known->cached = *frames;
      known->cached.addresses =
        g_memdup2 (frames->addresses, (gsize) frames->n_frames * frames->pointer_size);
    }
}

void
gb_stack_keys_define (GbStackKeys *keys, guint64 key, const GbFrames *frames, gboolean stays_cached)
{
  define (keys, get_key (keys, key, frames->starts_in_kernel ? GB_KEY_KERNEL : GB_KEY_USER), frames,
          stays_cached);
  if (keys->indices[GB_KEY_EITHER].size > 0)
    define (keys, get_key (keys, key, GB_KEY_EITHER), frames, stays_cached);
}

guint64
gb_stack_keys_finish (GbStackKeys *keys)
{
  guint64 n_undefined = 0;

  for (guint i = 0; i < keys->keys->len; i++)
    {
      Key *key = &g_array_index (keys->keys, Key, i);

      if (key->cached.n_frames > 0)
        fulfil_uses (keys, key, &key->cached);
      n_undefined += key->uses != 0;
    }
  return n_undefined;
}
