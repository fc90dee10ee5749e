/* Aggregates one graphed column over equal stretches of the view. */
#pragma once

#include "model/charts/gb-series-rows.h"

typedef struct
{
  const GbPivot *pivot;
  GbMeasure measure;
  GbSpan span;
  guint count;
  gboolean is_spread;
  gboolean is_level;
  GCancellable *cancellable;
} GbBuckets;

gboolean gb_buckets_can_chart (const GbField *field);
/* Whether its chart is of amounts that add up over time, and so have a rate and a running total. */
gboolean gb_buckets_can_accrue (const GbField *field);
gboolean gb_buckets_can_accrue_any (const GbLayout *layout);
GbBuckets gb_buckets_new (const GbPivot *pivot, const GbField *field, guint count, GCancellable *cancellable);
/* How much of the chart each of the GbNodes would be, for ranking. */
gboolean gb_buckets_weigh (const GbBuckets *buckets, const GPtrArray *nodes, double *weights, GError **error);
/* @values has a zeroed place for each bucket of each series, one series after the other. */
gboolean gb_buckets_fill (const GbBuckets *buckets, const GbSeriesRows *rows, gboolean is_stacked,
                          double *values, GError **error);
