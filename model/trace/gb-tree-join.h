/* Joins two trees by attaching paths of the second (the kernel halves of stacks) to nodes of the first (their
 * user halves). The result has millions of nodes, so it is written once, in preorder, with no look-up per
 * node. */
#pragma once

#include "model/trace/gb-tree.h"

typedef struct
{
  guint32 user_half;   /* a node of the first tree */
  guint32 kernel_half; /* where a path of the second ends, or GB_TREE_NONE */
} GbStackHalves;

/* Uses up the builders and @stacks. @nodes gets, for each stack, the node at which it ends. NULL if there
 * would be too many nodes. */
GbTree *gb_tree_join (GbTreeBuilder *user_halves, GbTreeBuilder *kernel_halves, GbStackHalves *stacks,
                      guint32 n_stacks, gint64 *nodes);
