/* Cuts a node's rows into runs of one key, and aggregates each run. For the pivot alone. */
#pragma once

#include "model/pivot/gb-runs.h"

/* Reorders @node's rows by key field @level, keeping the order of those with one key. NULL if it was
 * cancelled. */
GbRuns *gb_grouping_cut (GbPivot *pivot, const GbNode *node, guint level, GCancellable *cancellable);
