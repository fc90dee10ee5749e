#include "model/charts/gb-level-buckets.h"

#include "model/base/gb-sort.h"
#include "model/engine/gb-level-curve.h"
#include "model/pivot/gb-activity.h"

void
gb_level_buckets_init (GbLevelBuckets *levels, GbRange range, guint n_buckets, guint n_series)
{
  *levels = (GbLevelBuckets){ range, n_buckets, g_array_new (FALSE, FALSE, sizeof (GbTimedCell)),
                              g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref) };
  while (levels->series->len < n_series)
    g_ptr_array_add (levels->series, g_array_new (FALSE, FALSE, sizeof (guint32)));
}

void
gb_level_buckets_clear (GbLevelBuckets *levels)
{
  g_clear_pointer (&levels->cells, g_array_unref);
  g_clear_pointer (&levels->series, g_ptr_array_unref);
}

void
gb_level_buckets_add (const GbLevelBuckets *levels, GbTimedCell cell, const guint32 *series,
                      const guint32 *end)
{
  if (series == end || cell.cell == GB_NULL || cell.cell == 0)
    return;
  for (; series < end; series++)
    g_array_append_val (levels->series->pdata[*series], levels->cells->len);
  g_array_append_val (levels->cells, cell);
}

/* @times may be NULL. */
static void
find_peaks (const GbLevelBuckets *levels, const GArray *places, double *values, gint64 *times)
{
  const GbRange range = levels->range;
  g_auto (GbLevelCurve) curve = { 0 };
  gint64 since_ns = range.start_ns;

  gb_level_curve_init (&curve, (gconstpointer) levels->cells->data, (gconstpointer) places->data,
                       places->len);
  for (GbInt128 level = 0; since_ns <= range.end_ns && gb_level_curve_next (&curve); level = curve.level)
    {
      if (curve.time_ns <= since_ns)
        continue;

      const guint last = gb_range_find_bucket (range, levels->n_buckets, curve.time_ns - 1);

      for (guint i = gb_range_find_bucket (range, levels->n_buckets, since_ns); i <= last; i++)
        {
          /* Where a bucket's level is 0 throughout, its time is one at which it is. */
          if (times != NULL && ((double) level > values[i] || times[i] == GB_NULL))
            times[i] = since_ns;
          values[i] = MAX (values[i], (double) level);
        }
      since_ns = curve.time_ns;
    }
  for (guint i = 0; times != NULL && i < levels->n_buckets; i++)
    times[i] = times[i] != GB_NULL ? times[i] : since_ns;
}

/* When the sum of all the series is highest in each bucket. */
static gint64 *
find_peak_times (const GbLevelBuckets *levels)
{
  g_autoptr (GArray) all =
    g_array_set_size (g_array_new (FALSE, FALSE, sizeof (guint32)), levels->cells->len);
  g_autofree double *peaks = g_new0 (double, levels->n_buckets);
  gint64 *times = g_new (gint64, levels->n_buckets);

  for (guint i = 0; i < all->len; i++)
    g_array_index (all, guint32, i) = i;
  for (guint i = 0; i < levels->n_buckets; i++)
    times[i] = GB_NULL;
  find_peaks (levels, all, peaks, times);
  return times;
}

static void
read_levels (const GbLevelBuckets *levels, const GArray *places, const gint64 *times, double *values)
{
  g_autofree GbInt128 *changes = g_new0 (GbInt128, levels->n_buckets + 1);
  GbInt128 level = 0;

  for (guint i = 0; i < places->len; i++)
    {
      const GbTimedCell *cell =
        &g_array_index (levels->cells, GbTimedCell, g_array_index (places, guint32, i));

      changes[gb_sort_count_below (times, levels->n_buckets, cell->span.start_ns)] += cell->cell;
      changes[gb_sort_count_below (times, levels->n_buckets,
                                   MAX (cell->span.end_ns, cell->span.start_ns + 1))] -= cell->cell;
    }
  for (guint i = 0; i < levels->n_buckets; i++)
    {
      level += changes[i];
      values[i] = (double) level;
    }
}

void
gb_level_buckets_fill (const GbLevelBuckets *levels, gboolean is_stacked, double *values)
{
  g_autofree gint64 *times = is_stacked ? find_peak_times (levels) : NULL;

  for (guint i = 0; i < levels->series->len; i++, values += levels->n_buckets)
    if (is_stacked)
      read_levels (levels, levels->series->pdata[i], times, values);
    else
      find_peaks (levels, levels->series->pdata[i], values, NULL);
}
