#pragma once

#include "model/analysis/waits/gb-chain-totals.h"

/* Gives each GbSegment the name of the program's own function in which its thread ran most, or had stopped;
 * or an empty cell. @stacks has the stored stack of each one's wait. @sampled gets the function in which most
 * of each one's samples fell, and @totals counts those. */
gboolean gb_chain_name_functions (const GbSlice *states, const GArray *segments, const gint64 *strokes,
                                  const gint64 *stacks, gint64 *cells, gint64 *sampled, GbChainTotals *totals,
                                  GCancellable *cancellable, GError **error);
