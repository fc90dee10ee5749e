/* Aggregates one graphed column over equal stretches of the view. */
#pragma once

#include "model/pivot/gb-pivot.h"

typedef struct
{
  const GbPivot *pivot;
  GbMeasure measure; /* with starts and ends */
  guint count;
  gboolean is_spread;
  gboolean is_whole;
  gboolean is_level;
} GbBuckets;

gboolean gb_buckets_can_chart (const GbField *field);
gboolean gb_buckets_init (GbBuckets *buckets, GbPivot *pivot, const GbField *field, guint count,
                          GCancellable *cancellable, GError **error);

/* The rows that a series charts: those of @nodes but not of @without. Idle rows count only in a node that has
 * no others. */
GArray *gb_buckets_list_rows (const GbPivot *pivot, const GPtrArray *nodes, const GPtrArray *without);
/* How much of the chart @node would be, for ranking. */
double gb_buckets_weigh (const GbBuckets *buckets, const GbNode *node);
/* @values has one zeroed place for each bucket. */
void gb_buckets_fill (const GbBuckets *buckets, GArray *rows, double *values);
