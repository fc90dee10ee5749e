/* A differential flame graph. A box is as wide as its two sides together, so what has gone is seen as well as
 * what is new, and its heat says how the two differ. Idle rows are left out. */
#pragma once

#include "model/analysis/compare/gb-comparison.h"
#include "model/charts/gb-flame.h"

typedef struct
{
  GbFlame shape;   /* the node of a box is one of its row's, and its field is that of the widths */
  GPtrArray *rows; /* the GbCompareRow of each box */
} GbCompareFlame;

/* @zoom has the paths from the top to the row that fills the @width, in pixels. */
GbCompareFlame *gb_compare_flame_new (GbComparison *comparison, const GbIdMap *zoom, guint width,
                                      GCancellable *cancellable, GError **error);
void gb_compare_flame_free (GbCompareFlame *flame);

/* From -1 for a row that has gone, through 0 for no change or one within the noise, to 1 for a new one. */
double gb_compare_flame_get_heat (const GbCompareFlame *flame, const GbComparison *comparison, guint32 box);
/* A box, or GB_NO_BOX. */
guint32 gb_compare_flame_find_path (const GbCompareFlame *flame, guint64 path);
