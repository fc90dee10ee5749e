#pragma once

#include "model/pivot/gb-outline.h"

/* Follows the heaviest row that is not idle from key to key, and in a stack each frame that has more than
 * @least_share of it. It stops at a row that @expansion closes. Returns the last row, or the root; NULL on
 * failure. */
const GbNode *gb_pivot_find_heaviest (GbPivot *pivot, double least_share, const GbIdMap *expansion,
                                      GCancellable *cancellable, GError **error);
/* Marks @node and the rows above it as open, but none that holds single rows or has a mark. */
void gb_expansion_open_path (GbIdMap *expansion, const GbNode *node);
