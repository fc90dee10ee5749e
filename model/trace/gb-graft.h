/* Makes one tree by hanging paths of a second tree from the nodes of a first: kernel halves from user halves.
 * The result has millions of nodes, so it is written once, in preorder, with no look-up for each. */
#pragma once

#include "model/trace/gb-tree.h"

typedef struct
{
  guint32 stock; /* a node of the first tree */
  guint32 scion; /* where a path of the second ends, or GB_TREE_NONE */
} GbGraft;

/* Uses up the builders and @grafts. @nodes gets, for each graft, the node at which it ends. NULL if there
 * would be too many nodes. */
GbTree *gb_graft_trees (GbTreeBuilder *stocks, GbTreeBuilder *scions, GbGraft *grafts, guint32 n_grafts,
                        gint64 *nodes);
