#include "model/table/gb-stack-columns.h"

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
