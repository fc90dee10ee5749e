/* The values of a hierarchical column, such as a stack. A cell holds a node; its text is the path to that
 * node. Nodes are numbered in preorder, so rows sorted by node are sorted into subtrees: [node, ends[node]).
 */
#pragma once

#include "model/base/gb-id-map.h"

#define GB_TREE_NONE G_MAXUINT32
#define GB_TREE_SEPARATOR "/"

typedef struct
{
  guint32 n_nodes;
  guint32 *parents; /* GB_TREE_NONE at the top */
  guint32 *names;   /* ids in GbStrings */
  guint32 *ends;
} GbTree;

/* Its arrays are zeroed. */
GbTree *gb_tree_new (guint32 n_nodes);
void gb_tree_free (GbTree *tree);

static inline gboolean
gb_tree_contains (const GbTree *tree, guint32 ancestor, gint64 node)
{
  return node >= ancestor && node < tree->ends[ancestor];
}

/* The child of @parent (or of GB_TREE_NONE) that is or holds @descendant. */
guint32 gb_tree_child_toward (const GbTree *tree, guint32 parent, guint32 descendant);

typedef struct
{
  guint32 parent;
  guint32 name;
} GbTreeNode;

/* A prefix tree while it grows: nodes are numbered as they come, parents before children. Zeroed, it is
 * empty. */
typedef struct
{
  GbIdMap ids;
  GbTreeNode *nodes;
  guint32 count;
  gsize capacity;
} GbTreeBuilder;

guint32 gb_tree_builder_add (GbTreeBuilder *builder, guint32 parent, guint32 name);
/* GB_TREE_NONE if it has no such node. */
guint32 gb_tree_builder_find (const GbTreeBuilder *builder, guint32 parent, guint32 name);
/* *@renumbered, for g_free(), maps the builder's nodes to the tree's. */
GbTree *gb_tree_builder_finish (const GbTreeBuilder *builder, guint32 **renumbered);
void gb_tree_builder_clear (GbTreeBuilder *builder);

static inline guint32
gb_tree_builder_count (const GbTreeBuilder *builder)
{
  return builder->count;
}

static inline GbTreeNode
gb_tree_builder_get (const GbTreeBuilder *builder, guint32 node)
{
  return builder->nodes[node];
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GbTreeBuilder, gb_tree_builder_clear)
