/* Stacks, as findings tell them. A node is one of the trace's stack tree, and may be an empty cell. */
#pragma once

#include "model/analysis/findings/gb-ranking.h"

/* The deepest frame with more than half of the @amount of @scope below it, as the key of a rank that has that
 * total. @stack names the column. */
GbRank gb_hot_path_find (GbRuleRun *run, const GbScope *scope, const char *stack, const char *amount);

/* Appends the names down to @node, the outermost first, without [Root]. */
void gb_frames_append (GbRuleRun *run, gint64 node, GPtrArray *frames);

/* As a query names it. */
const char *gb_say_stack (GbRuleRun *run, gint64 node);
