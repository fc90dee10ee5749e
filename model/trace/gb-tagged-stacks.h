/* A trace's stacks as stack tags see them. */
#pragma once

#include "model/tags/gb-stack-tags.h"
#include "model/trace/gb-frames.h"
#include "model/trace/gb-tree.h"

typedef struct
{
  gint64 *tags;  /* for each stored stack, the text of its tag */
  gint64 *nodes; /* for each stored stack, its node in the tree */
  GbTree *tree;  /* the stacks, with each frame that has a tag named by it */
} GbTaggedStacks;

/* @nodes has the node in @tree of each of the @n_stacks. */
GbTaggedStacks *gb_tagged_stacks_new (GbStackTags *tags, GbStrings *strings, const GbFrameCells *frames,
                                      const GbTree *tree, const gint64 *nodes, guint32 n_stacks);
void gb_tagged_stacks_free (GbTaggedStacks *tagged);
