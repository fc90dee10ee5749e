/* Stacks for findings. A node is an index in the trace's stack tree, or an empty cell. */
#pragma once

#include "model/analysis/findings/gb-ranking.h"

/* Finds the deepest frame whose subtree has more than half of the @amount of @scope. Returns a rank with that
 * node as its key, and the subtree's total. @stack names the column. */
GbRank gb_hot_path_find (GbRuleRun *run, const GbScope *scope, const char *stack, const char *amount);

/* Appends the names down to @node, the outermost first, without [Root]. */
void gb_frames_append (GbRuleRun *run, gint64 node, GPtrArray *frames);

/* The stack that ends at @node, as a query writes it. */
const char *gb_say_stack (GbRuleRun *run, gint64 node);
