/* The buckets of a column whose amounts stand for as long as their rows last. It holds every charted row that
 * has an amount. */
#pragma once

#include "model/engine/gb-measure.h"

typedef struct
{
  GbRange range;
  guint n_buckets;
  GArray *cells;     /* GbTimedCell */
  GPtrArray *series; /* a GArray of places in those for each */
} GbLevelBuckets;

void gb_level_buckets_init (GbLevelBuckets *levels, GbRange range, guint n_buckets, guint n_series);
void gb_level_buckets_clear (GbLevelBuckets *levels);
/* To the series from @series up to @end. */
void gb_level_buckets_add (const GbLevelBuckets *levels, GbTimedCell cell, const guint32 *series,
                           const guint32 *end);
/* A line shows the most that is outstanding in each bucket, so that a short spike shows at any zoom. Stacked
 * series are read when their sum peaks, or it would be more than there ever was. */
void gb_level_buckets_fill (const GbLevelBuckets *levels, gboolean is_stacked, double *values);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GbLevelBuckets, gb_level_buckets_clear)
