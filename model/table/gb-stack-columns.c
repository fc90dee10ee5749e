#include "model/table/gb-stack-columns.h"
#include "model/table/gb-batch.h"
#include "model/trace/gb-folded-tree.h"

gboolean
gb_build_frame_tags_tree (GbTrace *trace, GbTreeBuilder *builder, GArray *nodes, GError **error)
{
  const GbTree *tree = gb_trace_get_stack_tree (trace);
  g_autofree gint64 *names = g_new (gint64, tree->n_nodes);

  for (guint32 i = 0; i < tree->n_nodes; i++)
    names[i] = i;
  if (!gb_trace_look_up (trace, GB_LOOKUP_NODE_FRAME_TAG, names, tree->n_nodes, error))
    return FALSE;
  for (guint32 i = 0; i < tree->n_nodes; i++)
    {
      guint32 parent = tree->parents[i];
      guint32 node = gb_tree_builder_add (
        builder, parent != GB_TREE_NONE ? g_array_index (nodes, guint32, parent) : GB_TREE_NONE, names[i]);

      g_array_append_val (nodes, node);
    }
  return TRUE;
}

static const GbColumn *
find_mode (const GbTable *table, const GbColumn *stack, GbLookup lookup, GbTreeFunc build_tree)
{
  for (const GbColumn *column = table->columns; column < table->columns + table->n_columns; column++)
    if (g_strcmp0 (column->stored, stack->stored) == 0 && column->from == stack->from &&
        column->lookups[1] == lookup && column->build_tree == build_tree)
      return column;
  return NULL;
}

const GbColumn *
gb_table_find_stack_tag (const GbTable *table, const GbColumn *stack)
{
  return find_mode (table, stack, GB_LOOKUP_NODE_STACK_TAG, NULL);
}

const GbColumn *
gb_table_find_frame_tags (const GbTable *table, const GbColumn *stack)
{
  return find_mode (table, stack, GB_LOOKUP_NONE, gb_build_frame_tags_tree);
}

gboolean
gb_column_has_stacks (const GbColumn *column)
{
  const GbTreeFunc build = gb_column_find_original (gb_column_unfold (column))->build_tree;

  return column->type == GB_TYPE_TREE && (build == NULL || build == gb_build_frame_tags_tree);
}

/* The first copy that was made of an item for this @key, which it takes. */
static gconstpointer
intern (char *key, gconstpointer item, gsize size)
{
  static GHashTable *items;
  static GMutex lock;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  g_autofree char *owned = key;

  if (items == NULL)
    items = g_hash_table_new (g_str_hash, g_str_equal);
  if (!g_hash_table_contains (items, key))
    g_hash_table_insert (items, g_steal_pointer (&owned), g_memdup2 (item, size));
  return g_hash_table_lookup (items, key);
}

const GbColumn *
gb_column_get_stack_ids (const GbColumn *stack)
{
  const GbColumn *original = gb_column_find_original (gb_column_unfold (stack));

  if (original->lookups[0] != GB_LOOKUP_STACK_NODE)
    return NULL;
  return intern (g_strdup_printf ("ids %p", (gconstpointer) original),
                 &(GbColumn){ .stored = original->stored, .from = original->from }, sizeof (GbColumn));
}

const GbColumn *
gb_column_fold (const GbColumn *stack, const char *folds)
{
  stack = gb_column_unfold (stack);
  if (folds == NULL || !gb_column_has_stacks (stack))
    return stack;

  const GbTreeFunc build = gb_column_find_original (stack)->build_tree;
  const GbColumn *ids =
    build == NULL && gb_folds_split_frames (folds) ? gb_column_get_stack_ids (stack) : NULL;
  const GbFolding *folding =
    intern (g_strdup_printf ("folding %d %d %s", build != NULL, ids != NULL, folds),
            &(GbFolding){ g_intern_string (folds), build, ids != NULL }, sizeof (GbFolding));
  const GbColumn folded = { stack->name,
                            stack->guid,
                            stack->type,
                            stack->help,
                            .from = ids != NULL ? ids : stack,
                            .span = stack->span,
                            .usual_width = stack->usual_width,
                            .folding = folding,
                            .unfolded = stack };

  return intern (g_strdup_printf ("column %p %p", (gconstpointer) stack, (gconstpointer) folding), &folded,
                 sizeof folded);
}
