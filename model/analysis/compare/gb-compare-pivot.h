/* A comparison as a custom pivot, which the ordinary table and flame graph can show. Its columns are the
 * keys, and the four figures of the measure. */
#pragma once

#include "model/analysis/compare/gb-comparison.h"

/* After this call, open the rows of @comparison only through the pivot. */
GbPivot *gb_compare_pivot_new (GbComparison *comparison);
