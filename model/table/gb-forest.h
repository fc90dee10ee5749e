/* The trees of a table's GB_TYPE_TREE columns.
 *
 * A column's cells are nodes of the trace's stack tree, unless it has a tree of its own. To define one, let
 * the column give small ids in any of the usual ways (stored, from, lookups or compute), and add build_tree:
 *
 *   { "Process Tree", "...", GB_TYPE_TREE, .stored = "process", .build_tree = build_process_tree }
 *
 *   static gboolean
 *   build_process_tree (GbTrace *trace, GbTreeBuilder *builder, GArray *nodes, GError **error)
 *   {
 *     for each id, from 0:
 *       guint32 node = gb_tree_builder_add (builder, its parent's node or GB_TREE_NONE, a string id);
 *       g_array_append_val (nodes, node);
 *     return TRUE;
 *   }
 *
 * An id whose node is GB_TREE_NONE, or that is past the end of @nodes, gives an empty cell. The tree may have
 * any number of top nodes. The function runs on a worker, and must give the same tree for the same trace;
 * columns with the same function share it. To reshape stacks, take the column `from` a stack column: the ids
 * are then the nodes of gb_trace_get_stack_tree(), which is loaded by then.
 *
 * To show a cell, use gb_slice_append_value(), or set the `tree` of the GbFormat. */
#pragma once

#include "model/table/gb-table.h"

/* Keeps each tree that was used through it alive. Reference-counted and thread-safe. */
typedef struct GbForest GbForest;

/* @trace must outlive it. */
GbForest *gb_forest_new (GbTrace *trace);
GbForest *gb_forest_ref (GbForest *forest);
void gb_forest_unref (GbForest *forest);

static inline gboolean
gb_column_has_own_tree (const GbColumn *column)
{
  return column->build_tree != NULL || column->folding != NULL;
}

/* For such a column: replaces each id in @cells with its node, building the tree on first use. */
gboolean gb_forest_look_up (GbForest *forest, const GbColumn *column, gint64 *cells, gsize count,
                            GError **error);

/* NULL if @column is no tree. It may also be NULL until a cell of the column has been read. */
const GbTree *gb_forest_get_tree (GbForest *forest, const GbColumn *column);
