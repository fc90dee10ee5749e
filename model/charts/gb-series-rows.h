/* Which series each row of a pivot adds to. A node charts its idle rows only if it has no others. */
#pragma once

#include "model/pivot/gb-pivot.h"

typedef struct
{
  const GbNode *node;
  guint32 series;
} GbCharted;

typedef struct
{
  const GbPivot *pivot;
  guint32 n_series;
  GbLabels labels;
  GArray *firsts; /* by label, and one more: where its series begin in the next */
  GArray *targets;
} GbSeriesRows;

/* Reorders @charted, of GbCharted. In a stack of series each row counts once, for the innermost node.
 * Otherwise a series includes the nodes below its own. */
void gb_series_rows_init (GbSeriesRows *rows, const GbPivot *pivot, GArray *charted, guint32 n_series,
                          gboolean is_stacked);
/* All the rows of the pivot, idle ones too, as one series. */
void gb_series_rows_init_whole (GbSeriesRows *rows, const GbPivot *pivot);
void gb_series_rows_clear (GbSeriesRows *rows);

/* The series of the rows with @label lie from here to those of the next label. */
static inline const guint32 *
gb_series_rows_find (const GbSeriesRows *rows, guint32 label)
{
  return &g_array_index (rows->targets, guint32, g_array_index (rows->firsts, guint32, label));
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GbSeriesRows, gb_series_rows_clear)
