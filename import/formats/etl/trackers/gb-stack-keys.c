#include "import/formats/etl/trackers/gb-stack-keys.h"

#include "import/formats/etl/file/gb-stack-digest.h"
#include "model/base/gb-id-map.h"
#include "model/base/gb-simd.h"

/* The references to a key, since its last definition, from one context. */
typedef struct
{
  GbCodeContext context;
  guint64 digest;
  GbHalf promise;
  guint32 next; /* index + 1 of the key's next use, or of the next free one */
} Use;

/* A definition that stays. */
typedef struct
{
  guint64 key;
  GbKeyKind kind;
  GbFrames frames; /* owns its addresses */
} Cached;

struct GbStackKeys
{
  GbStackTable *table;
  GbIdMap promises;                    /* the digest of a use -> its promise, and a hash of its context */
  GbIdMap newest_uses[GB_N_KEY_KINDS]; /* these two: key -> index + 1 */
  GbIdMap cached_indices[GB_N_KEY_KINDS];
  GArray *cached;
  GArray *uses;
  guint32 free_uses;
};

static void
forget_definition (gpointer data)
{
  Cached *cached = data;

  g_free ((gpointer) cached->frames.addresses);
  cached->frames = (GbFrames){ 0 };
}

GbStackKeys *
gb_stack_keys_new (GbStackTable *table)
{
  GbStackKeys *keys = g_new0 (GbStackKeys, 1);

  keys->table = table;
  keys->cached = g_array_new (FALSE, TRUE, sizeof (Cached));
  keys->uses = g_array_new (FALSE, TRUE, sizeof (Use));
  g_array_set_clear_func (keys->cached, forget_definition);
  return keys;
}

void
gb_stack_keys_free (GbStackKeys *keys)
{
  for (GbKeyKind kind = 0; kind < GB_N_KEY_KINDS; kind++)
    {
      gb_id_map_clear (&keys->newest_uses[kind]);
      gb_id_map_clear (&keys->cached_indices[kind]);
    }
  gb_id_map_clear (&keys->promises);
  g_array_unref (keys->cached);
  g_array_unref (keys->uses);
  g_free (keys);
}

static guint64
digest_use (guint64 key, GbKeyKind kind, guint32 pid)
{
  return gb_stack_digest_add_owner (key, pid) + kind * G_GUINT64_CONSTANT (0xbf58476d1ce4e5b9);
}

static Use *
get_use (const GbStackKeys *keys, guint32 link)
{
  return &g_array_index (keys->uses, Use, link - 1);
}

void
gb_stack_keys_anticipate (const GbStackKeys *keys, const GbEtlEntry *entry)
{
  const gboolean is_reference = entry->opcode >= GB_OPCODE_STACK_KERNEL_KEY;
  const gboolean in_kernel =
    (entry->opcode == GB_OPCODE_STACK_KERNEL_KEY) | ((entry->stack_ends & GB_ENDS_LEAF_IN_KERNEL) != 0);
  const GbKeyKind kind = in_kernel ? GB_KEY_KERNEL : GB_KEY_USER;
  const guint64 key = gb_pick (is_reference, (gint64) entry->digest, (gint64) gb_read_u64 (entry->lead));

  gb_id_map_prefetch (&keys->newest_uses[kind], key);
  gb_id_map_prefetch (&keys->promises, digest_use (key, kind, gb_read_u32 (entry->lead + 8)));
}

GbHalf
gb_stack_keys_refer (GbStackKeys *keys, guint64 key, GbKeyKind kind, guint32 pid,
                     const GbCodeContext *context)
{
  const guint64 digest = digest_use (key, kind, pid);
  const guint32 meaning =
    gb_code_context_hash (context->process, context->kernel_epoch + context->process_epoch);
  GbIdMapEntry *known = gb_id_map_add (&keys->promises, digest);

  if (known->used == meaning)
    return known->value;
  *known = (GbIdMapEntry){ digest, gb_stack_table_promise (keys->table), meaning };

  const guint32 link =
    keys->free_uses != 0 ? keys->free_uses : g_array_set_size (keys->uses, keys->uses->len + 1)->len;
  guint32 *newest = gb_id_map_slot (&keys->newest_uses[kind], key);
  Use *use = get_use (keys, link);

  keys->free_uses = use->next;
  *use = (Use){ *context, digest, known->value, *newest };
  *newest = link;
  return use->promise;
}

static void
fulfil_uses (GbStackKeys *keys, guint64 key, GbKeyKind kind, const GbFrames *frames)
{
  for (guint32 link = gb_id_map_take (&keys->newest_uses[kind], key); link != 0;)
    {
      Use *use = get_use (keys, link);
      const guint32 next = use->next;

      gb_stack_table_fulfil (keys->table, use->promise, frames, &use->context);
      gb_id_map_take (&keys->promises, use->digest);
      use->next = keys->free_uses;
      keys->free_uses = link;
      link = next;
    }
}

static void
define (GbStackKeys *keys, guint64 key, GbKeyKind kind, const GbFrames *frames, gboolean stays_cached)
{
  guint32 link = gb_id_map_get (&keys->cached_indices[kind], key);

  fulfil_uses (keys, key, kind, frames);
  if (link != 0)
    forget_definition (&g_array_index (keys->cached, Cached, link - 1));
  if (!stays_cached)
    return;
  if (link == 0)
    link = *gb_id_map_slot (&keys->cached_indices[kind], key) =
      g_array_set_size (keys->cached, keys->cached->len + 1)->len;

  Cached *cached = &g_array_index (keys->cached, Cached, link - 1);

  *cached = (Cached){ key, kind, *frames };
  cached->frames.addresses = g_memdup2 (frames->addresses, (gsize) frames->n_frames * frames->pointer_size);
}

void
gb_stack_keys_define (GbStackKeys *keys, guint64 key, const GbFrames *frames, gboolean stays_cached)
{
  define (keys, key, frames->starts_in_kernel ? GB_KEY_KERNEL : GB_KEY_USER, frames, stays_cached);
  /* Its map has room from the first use on. */
  if (keys->newest_uses[GB_KEY_EITHER].capacity > 0)
    define (keys, key, GB_KEY_EITHER, frames, stays_cached);
}

guint64
gb_stack_keys_finish (GbStackKeys *keys)
{
  guint64 n_undefined = 0;

  for (guint i = 0; i < keys->cached->len; i++)
    {
      const Cached *cached = &g_array_index (keys->cached, Cached, i);

      if (cached->frames.n_frames > 0)
        fulfil_uses (keys, cached->key, cached->kind, &cached->frames);
    }
  gb_stack_table_flush (keys->table);
  for (GbKeyKind kind = 0; kind < GB_N_KEY_KINDS; kind++)
    n_undefined += keys->newest_uses[kind].size;
  return n_undefined;
}
