#include "model/sql/gb-sql-stacks.h"

/* FNV-1a, as a node's hash can continue from its parent's, so no path has to be built. */
#define HASH_START G_GUINT64_CONSTANT (0xcbf29ce484222325)
#define HASH_PRIME G_GUINT64_CONSTANT (0x100000001b3)

static guint64
extend_hash (guint64 hash, const char *text)
{
  for (; *text != '\0'; text++)
    hash = (hash ^ (guchar) *text) * HASH_PRIME;
  return hash;
}

gboolean
gb_sql_stacks_load (GbIdMap *stacks, GbTrace *trace, GCancellable *cancellable, GError **error)
{
  gint64 none = GB_NULL;

  /* A look-up is what loads the tree. */
  if (!gb_trace_look_up (trace, GB_LOOKUP_STACK_NODE, &none, 1, error))
    return FALSE;

  const GbTree *tree = gb_trace_get_stack_tree (trace);
  g_autofree guint64 *hashes = g_new (guint64, tree->n_nodes);

  for (guint32 node = 0; node < tree->n_nodes; node++)
    {
      guint32 parent = tree->parents[node];

      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return FALSE;
      hashes[node] =
        extend_hash (parent != GB_TREE_NONE ? extend_hash (hashes[parent], GB_TREE_SEPARATOR) : HASH_START,
                     gb_strings_get (gb_trace_get_strings (trace), tree->names[node]));
      *gb_id_map_slot (stacks, hashes[node]) = node + 1;
    }
  return TRUE;
}

gint64
gb_sql_stacks_find (const GbIdMap *stacks, const char *path)
{
  guint32 found = gb_id_map_get (stacks, extend_hash (HASH_START, path));

  return found > 0 ? (gint64) found - 1 : GB_NULL;
}
