/* How many of the charted rows have a value in each of some bins, which widen as the values grow. */
#pragma once

#include "model/charts/gb-series-rows.h"

/* Immutable. */
typedef struct
{
  const GbColumn *column;
  guint n_bins; /* from the first that has a row to the last; 0 if none has */
  /* The least value of each, and one more. Those up to 0 share a bin, whose edge is -G_MAXINT64. */
  gint64 *edges;
  guint32 *counts; /* n_bins for each series */
  guint32 n_series;
} GbHistogram;

/* The first graphed duration, size or number; else the first that is shown. NULL if there is none. */
const GbColumn *gb_histogram_find_column (const GbLayout *layout);

GbHistogram *gb_histogram_new (const GbColumn *column, const GbSeriesRows *rows, GCancellable *cancellable,
                               GError **error);
void gb_histogram_free (GbHistogram *histogram);

/* Of all series. */
guint64 gb_histogram_count (const GbHistogram *histogram, guint bin);
