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
  int summed_field; /* a data field of the pivot that sums the same cells, none of them negative; or -1 */
  const gint64 *peak_times; /* if set, a level is read at these, one in each bucket */
} GbBuckets;

gboolean gb_buckets_can_chart (const GbField *field);
gboolean gb_buckets_init (GbBuckets *buckets, GbPivot *pivot, const GbField *field, guint count,
                          GCancellable *cancellable, GError **error);

/* The rows that a series charts: those of @nodes but not of @without. Idle rows count only in a node that has
 * no others. */
GArray *gb_buckets_list_rows (const GbPivot *pivot, const GPtrArray *nodes, const GPtrArray *without);
/* How much of the chart @node would be, for ranking. */
double gb_buckets_weigh (const GbBuckets *buckets, const GbNode *node);
/* When the level of @rows is highest in each bucket, for g_free(). Levels that are stacked must be read at
 * the same moments, or their sum would be more than there ever was. */
gint64 *gb_buckets_find_peak_times (const GbBuckets *buckets, const GArray *rows);
/* @values has one zeroed place for each bucket. */
void gb_buckets_fill (const GbBuckets *buckets, GArray *rows, double *values);

/* Whether each row simply adds to its series, so that one pass over the rows can fill all the series. */
gboolean gb_buckets_add_up (const GbBuckets *buckets);
/* Gives the rows that @node charts the @owner, and its others 0. */
void gb_buckets_claim_rows (const GbPivot *pivot, const GbNode *node, guint8 owner, guint8 *owners);
/* A row of the slice adds to @values[its owner - 1]. */
void gb_buckets_fill_all (const GbBuckets *buckets, const guint8 *owners, double *const *values,
                          guint n_series);
