/* A trace's stack tree as stack tags see it. */
#pragma once

#include "model/trace/gb-frames.h"
#include "model/trace/gb-stack-tags.h"
#include "model/trace/gb-tree.h"

/* Texts, one for each node of the tree, for g_free(). */
typedef struct
{
  gint64 *stack_tags; /* of the stack that ends there */
  gint64 *frame_tags; /* its own tag, or else its name */
} GbTaggedStacks;

GbTaggedStacks gb_tagged_stacks_compute (GbStackTags *tags, GbStrings *strings, const GbFrameCells *frames,
                                         const GbTree *tree);
