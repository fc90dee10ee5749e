#include "model/pivot/gb-buckets.h"

#include <math.h>

#include "model/base/gb-platform.h"
#include "model/base/gb-sort.h"
#include "model/pivot/gb-activity.h"
#include "model/pivot/gb-tide.h"

gboolean
gb_buckets_can_chart (const GbField *field)
{
  GbType type = gb_aggregate_get_result_type (
    field->aggregate != GB_AGGREGATE_NONE ? field->aggregate : GB_AGGREGATE_SUM, field->column->type);

  return gb_type_is_numeric (type) && type != GB_TYPE_HEX && type != GB_TYPE_TIMESTAMP;
}

gboolean
gb_buckets_init (GbBuckets *buckets, GbPivot *pivot, const GbField *field, guint count,
                 GCancellable *cancellable, GError **error)
{
  GbAggregate aggregate = field->aggregate != GB_AGGREGATE_NONE ? field->aggregate
                          : field->column->type == GB_TYPE_ID   ? GB_AGGREGATE_MAX
                                                                : GB_AGGREGATE_SUM;

  *buckets = (GbBuckets){ pivot, .count = count,
                          .is_spread = field->column->is_spread && aggregate == GB_AGGREGATE_SUM,
                          .is_whole = field->column->is_whole, .is_level = gb_field_charts_level (field) };
  /* The peak is the one aggregate that loads the rows' times. */
  if (!gb_measure_init (&buckets->measure, pivot->slice, field->column, GB_AGGREGATE_PEAK, cancellable,
                        error))
    return FALSE;
  buckets->measure.aggregate = aggregate;
  return TRUE;
}

static gboolean
is_charted (const GbPivot *pivot, const GbNode *node, guint32 row)
{
  return pivot->idle == NULL || node->is_idle || pivot->idle[row] != TRUE;
}

GArray *
gb_buckets_list_rows (const GbPivot *pivot, const GPtrArray *nodes, const GPtrArray *without)
{
  g_autofree guint8 *left_out = without->len > 0 ? gb_platform_new_array (pivot->slice->n_rows, 1) : NULL;
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint i = 0; left_out != NULL && i < without->len; i++)
    {
      const GbNode *node = without->pdata[i];

      memset (left_out + node->first, TRUE, node->n_rows);
    }
  for (guint i = 0; i < nodes->len; i++)
    {
      const GbNode *node = nodes->pdata[i];
      guint count = rows->len;

      g_array_set_size (rows, count + node->n_rows);
      for (guint32 at = node->first; at < node->first + node->n_rows; at++)
        if (is_charted (pivot, node, pivot->rows[at]) && (left_out == NULL || !left_out[at]))
          g_array_index (rows, guint32, count++) = pivot->rows[at];
      g_array_set_size (rows, count);
    }
  return rows;
}

double
gb_buckets_weigh (const GbBuckets *buckets, const GbNode *node)
{
  const GbMeasure *measure = &buckets->measure;
  /* A level that is not summed weighs its area, so that how often it was measured does not count. */
  gboolean by_area =
    buckets->is_level && measure->aggregate != GB_AGGREGATE_SUM && measure->aggregate != GB_AGGREGATE_COUNT;
  gboolean by_amount =
    by_area || (measure->aggregate == GB_AGGREGATE_SUM && measure->type != GB_TYPE_VARIANT);
  const guint32 *rows = buckets->pivot->rows + node->first;
  GbRange range = buckets->pivot->slice->range;
  double weight = 0;

  for (guint32 i = 0; i < node->n_rows; i++)
    {
      gint64 cell = by_amount ? measure->cells[rows[i]] : 1;
      gint64 width = by_area ? gb_range_overlap (range, measure->starts[rows[i]], measure->ends[rows[i]]) : 1;

      if (cell != GB_NULL && is_charted (buckets->pivot, node, rows[i]))
        weight += fabs ((double) cell) * (double) width;
    }
  return weight;
}

static void
spread (const GbBuckets *buckets, guint32 row, double *values)
{
  GbRange range = buckets->pivot->slice->range;
  double scale = buckets->count / (double) MAX (gb_range_length (range), 1);
  double from = (double) (MAX (buckets->measure.starts[row], range.start_ns) - range.start_ns) * scale;
  double to = (double) (MIN (buckets->measure.ends[row], range.end_ns) - range.start_ns) * scale;
  double amount = (double) buckets->measure.cells[row];
  guint first = MIN ((guint) from, buckets->count - 1);
  guint last = MIN ((guint) to, buckets->count - 1);

  if (buckets->is_whole && buckets->measure.ends[row] > buckets->measure.starts[row])
    amount *= (to - from) / scale / (double) (buckets->measure.ends[row] - buckets->measure.starts[row]);
  if (first >= last)
    values[first] += amount;
  else
    for (guint i = first; i <= last; i++)
      values[i] += amount * (MIN (to, i + 1) - MAX (from, i)) / (to - from);
}

static void
add_up (const GbBuckets *buckets, const guint32 *rows, guint32 n_rows, double *values)
{
  const GbMeasure *measure = &buckets->measure;
  GbRange range = buckets->pivot->slice->range;

  for (guint32 i = 0; i < n_rows; i++)
    {
      gint64 cell = measure->aggregate == GB_AGGREGATE_COUNT ? 1 : measure->cells[rows[i]];

      /* A row can be in view while the part of it that this column is about is not. */
      if (cell == GB_NULL || !gb_range_touches (range, measure->starts[rows[i]], measure->ends[rows[i]]))
        continue;
      if (buckets->is_spread)
        spread (buckets, rows[i], values);
      else
        values[gb_range_find_bucket (range, buckets->count, measure->ends[rows[i]])] += (double) cell;
    }
}

static void
aggregate_each (const GbBuckets *buckets, guint32 *rows, guint32 n_rows, double *values)
{
  g_autofree guint64 *keys = gb_platform_new_array (n_rows, sizeof (guint64));
  guint32 first = 0;

  for (guint32 i = 0; i < n_rows; i++)
    keys[i] =
      gb_range_find_bucket (buckets->pivot->slice->range, buckets->count, buckets->measure.ends[rows[i]]);
  gb_sort_by_key (keys, rows, n_rows);
  for (guint bucket = 0; bucket < buckets->count; bucket++)
    {
      guint32 end = first;

      while (end < n_rows && keys[end] == bucket)
        end++;

      GbValue value = gb_measure_compute (&buckets->measure, rows + first, end - first);

      values[bucket] = value.kind != GB_VALUE_EMPTY ? gb_value_to_double (value) : NAN;
      first = end;
    }
}

/* The most that is outstanding within each bucket, so that a short spike shows at any zoom. @times may be
 * NULL. */
static void
find_peaks (const GbBuckets *buckets, const GArray *rows, double *values, gint64 *times)
{
  GbRange range = buckets->pivot->slice->range;
  g_auto (GbTide) tide = { 0 };
  gint64 since_ns = range.start_ns;

  gb_tide_init (&tide, &buckets->measure, (gconstpointer) rows->data, rows->len);
  for (GbInt128 level = 0; since_ns <= range.end_ns && gb_tide_next (&tide); level = tide.level)
    {
      if (tide.time_ns <= since_ns)
        continue;

      guint last = gb_range_find_bucket (range, buckets->count, tide.time_ns - 1);

      for (guint i = gb_range_find_bucket (range, buckets->count, since_ns); i <= last; i++)
        {
          /* Where a bucket's level is 0 throughout, its time is one at which it is. */
          if (times != NULL && ((double) level > values[i] || times[i] == GB_NULL))
            times[i] = since_ns;
          values[i] = MAX (values[i], (double) level);
        }
      since_ns = tide.time_ns;
    }
  for (guint i = 0; times != NULL && i < buckets->count; i++)
    times[i] = times[i] != GB_NULL ? times[i] : since_ns;
}

gint64 *
gb_buckets_find_peak_times (const GbBuckets *buckets, const GArray *rows)
{
  g_autofree double *peaks = g_new0 (double, buckets->count);
  gint64 *times = g_new (gint64, buckets->count);

  for (guint i = 0; i < buckets->count; i++)
    times[i] = GB_NULL;
  find_peaks (buckets, rows, peaks, times);
  return times;
}

static void
read_levels (const GbBuckets *buckets, const GArray *rows, double *values)
{
  const GbMeasure *measure = &buckets->measure;
  g_autofree GbInt128 *changes = g_new0 (GbInt128, buckets->count + 1);
  GbInt128 level = 0;

  for (guint i = 0; i < rows->len; i++)
    {
      guint32 row = g_array_index (rows, guint32, i);
      gint64 amount = measure->aggregate == GB_AGGREGATE_COUNT ? 1 : measure->cells[row];

      if (amount == GB_NULL)
        continue;
      changes[gb_sort_count_below (buckets->peak_times, buckets->count, measure->starts[row])] += amount;
      changes[gb_sort_count_below (buckets->peak_times, buckets->count,
                                   MAX (measure->ends[row], measure->starts[row] + 1))] -= amount;
    }
  for (guint i = 0; i < buckets->count; i++)
    {
      level += changes[i];
      values[i] = (double) level;
    }
}

void
gb_buckets_fill (const GbBuckets *buckets, GArray *rows, double *values)
{
  const GbMeasure *measure = &buckets->measure;
  const GbPivot *pivot = buckets->pivot;
  GbType type = gb_aggregate_get_result_type (measure->aggregate, measure->type);

  if (buckets->peak_times != NULL)
    read_levels (buckets, rows, values);
  else if (buckets->is_level)
    find_peaks (buckets, rows, values, NULL);
  else if ((measure->aggregate == GB_AGGREGATE_SUM && measure->type != GB_TYPE_VARIANT) ||
           measure->aggregate == GB_AGGREGATE_COUNT)
    add_up (buckets, (gconstpointer) rows->data, rows->len, values);
  else
    aggregate_each (buckets, (gpointer) rows->data, rows->len, values);
  if (!gb_type_is_share (type))
    return;

  /* A share of the parent is charted as one of all the rows in view at that time. */
  g_autofree double *wholes = g_new0 (double, buckets->count);

  if (type == GB_TYPE_PARENT_SHARE)
    add_up (buckets, pivot->rows, pivot->root->n_rows, wholes);
  for (guint i = 0; i < buckets->count; i++)
    {
      double whole = type == GB_TYPE_PARENT_SHARE
                       ? wholes[i]
                       : gb_slice_get_cpu_time_ns (pivot->slice) / (buckets->is_spread ? buckets->count : 1);

      values[i] = whole > 0 ? 100 * values[i] / whole : 0;
    }
}
