#include "model/charts/gb-buckets.h"

#include <math.h>

#include "model/base/gb-parallel.h"
#include "model/base/gb-platform.h"
#include "model/base/gb-sort.h"
#include "model/engine/gb-level-curve.h"
#include "model/pivot/gb-activity.h"

#define MAX_STRIPES 16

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
  const GbSpan span = gb_table_get_span (pivot->slice->table, field->column);

  /* The peak is the one aggregate that loads the rows' times. */
  if (!gb_slice_load_all (pivot->slice, (const GbColumn *[]){ span.start, span.end }, 2, cancellable,
                          error) ||
      !gb_measure_init (&buckets->measure, pivot->slice, field->column, GB_AGGREGATE_PEAK, cancellable,
                        error))
    return FALSE;
  buckets->measure.aggregate = aggregate;
  buckets->summed_field = -1;
  for (guint i = pivot->layout.n_keys; buckets->is_spread && !buckets->is_level && i < pivot->layout.n_fields;
       i++)
    if (pivot->measures[i].cells == buckets->measure.cells &&
        pivot->measures[i].aggregate == GB_AGGREGATE_SUM)
      buckets->summed_field = (int) (i - pivot->layout.n_keys);
  return TRUE;
}

static gboolean
is_charted (const GbPivot *pivot, const GbNode *node, guint32 row)
{
  return !node->has_work || !gb_pivot_is_idle (pivot, row);
}

GArray *
gb_buckets_list_rows (const GbPivot *pivot, const GPtrArray *nodes, const GPtrArray *without)
{
  /* Through a bit for each row they come out in the table's order, in which their cells lie in memory. */
  const gsize n_words = pivot->slice->n_rows / 64 + 1;
  g_autofree guint64 *marks = g_new0 (guint64, n_words);
  guint count = 0;

  for (guint i = 0; i < nodes->len + without->len; i++)
    {
      const GbNode *node = i < nodes->len ? nodes->pdata[i] : without->pdata[i - nodes->len];
      const guint32 *end = pivot->rows + node->first + node->n_rows;

      for (const guint32 *row = pivot->rows + node->first; row < end; row++)
        if (i < nodes->len)
          marks[*row / 64] |= (guint64) is_charted (pivot, node, *row) << *row % 64;
        else
          marks[*row / 64] &= ~((guint64) 1 << *row % 64);
      count += i < nodes->len ? node->n_rows : 0;
    }

  GArray *rows = g_array_sized_new (FALSE, FALSE, sizeof (guint32), count + 1);
  guint32 *listed = (gpointer) rows->data;

  count = 0;
  for (gsize word = 0; word < n_words; word++)
    for (guint64 bits = marks[word]; bits != 0; bits &= bits - 1)
      listed[count++] = word * 64 + __builtin_ctzll (bits);
  return g_array_set_size (rows, count);
}

double
gb_buckets_weigh (const GbBuckets *buckets, const GbNode *node)
{
  const GbMeasure *measure = &buckets->measure;
  /* A level that is not summed weighs its area, so that how often it was measured does not count. */
  gboolean by_area =
    buckets->is_level && measure->aggregate != GB_AGGREGATE_SUM && measure->aggregate != GB_AGGREGATE_COUNT;
  gboolean by_amount = by_area || (measure->aggregate == GB_AGGREGATE_SUM &&
                                   measure->type != GB_TYPE_VARIANT && !measure->is_all_ones);
  const guint32 *rows = buckets->pivot->rows + node->first;
  GbRange range = buckets->pivot->slice->range;
  double weight = 0;
  if (buckets->summed_field >= 0 && !(node->has_idle_rows && node->has_work))
    return fabs (gb_value_to_double (node->values[buckets->summed_field]));

  for (guint32 i = 0; i < node->n_rows; i++)
    {
      gint64 cell = by_amount ? gb_measure_fetch (measure->cells, rows, i, node->n_rows) : 1;
      gint64 width = by_area ? gb_range_overlap (range, measure->starts[rows[i]], measure->ends[rows[i]]) : 1;

      if (cell != GB_NULL && is_charted (buckets->pivot, node, rows[i]))
        weight += fabs ((double) cell) * (double) width;
    }
  return weight;
}

static inline void
spread (const GbBuckets *buckets, guint32 row, GbRange range, double scale, double *values)
{
  double from = (double) (MAX (buckets->measure.starts[row], range.start_ns) - range.start_ns) * scale;
  double to = (double) (MIN (buckets->measure.ends[row], range.end_ns) - range.start_ns) * scale;
  double amount = (double) buckets->measure.cells[row];
  guint first = MIN ((guint) (int) from, buckets->count - 1);
  guint last = MIN ((guint) (int) to, buckets->count - 1);

  if (buckets->is_whole && buckets->measure.ends[row] > buckets->measure.starts[row])
    amount *= (to - from) / scale / (double) (buckets->measure.ends[row] - buckets->measure.starts[row]);
  if (first >= last)
    values[first] += amount;
  else
    for (guint i = first; i <= last; i++)
      values[i] += amount * (MIN (to, i + 1) - MAX (from, i)) / (to - from);
}

static inline void
add_row (const GbBuckets *buckets, guint32 row, GbRange range, double scale, double *values)
{
  const GbMeasure *measure = &buckets->measure;
  const gint64 cell = gb_measure_counts_rows (measure) ? 1 : measure->cells[row];

  /* A row can be in view while the part of it that this column is about is not. */
  if (cell == GB_NULL || !gb_range_touches (range, measure->starts[row], measure->ends[row]))
    return;
  if (buckets->is_spread)
    spread (buckets, row, range, scale, values);
  else
    values[gb_range_find_bucket (range, buckets->count, measure->ends[row])] += (double) cell;
}

static double
find_scale (const GbBuckets *buckets)
{
  return buckets->count / (double) MAX (gb_range_length (buckets->pivot->slice->range), 1);
}

static void
add_up (const GbBuckets *buckets, const guint32 *rows, guint32 n_rows, double *values)
{
  const GbRange range = buckets->pivot->slice->range;
  const double scale = find_scale (buckets);

  for (guint32 i = 0; i < n_rows; i++)
    add_row (buckets, rows[i], range, scale, values);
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
  g_auto (GbLevelCurve) curve = { 0 };
  gint64 since_ns = range.start_ns;

  gb_level_curve_init (&curve, &buckets->measure, (gconstpointer) rows->data, rows->len);
  for (GbInt128 level = 0; since_ns <= range.end_ns && gb_level_curve_next (&curve); level = curve.level)
    {
      if (curve.time_ns <= since_ns)
        continue;

      guint last = gb_range_find_bucket (range, buckets->count, curve.time_ns - 1);

      for (guint i = gb_range_find_bucket (range, buckets->count, since_ns); i <= last; i++)
        {
          /* Where a bucket's level is 0 throughout, its time is one at which it is. */
          if (times != NULL && ((double) level > values[i] || times[i] == GB_NULL))
            times[i] = since_ns;
          values[i] = MAX (values[i], (double) level);
        }
      since_ns = curve.time_ns;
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

static double
measure_bucket (const GbBuckets *buckets, guint index)
{
  const GbSlice *slice = buckets->pivot->slice;
  const GbInt128 length_ns = gb_range_length (slice->range);
  const GbRange bucket = { slice->range.start_ns + (gint64) (length_ns * index / buckets->count),
                           slice->range.start_ns + (gint64) (length_ns * (index + 1) / buckets->count) };

  /* Rows are spread over the bucket's exact length, which need not be whole nanoseconds. */
  return gb_coverage_measure (gb_trace_get_coverage (slice->trace), bucket) /
         (double) MAX (gb_range_length (bucket), 1) / find_scale (buckets);
}

static void
make_shares (const GbBuckets *buckets, double *const *series, guint n_series)
{
  const GbPivot *pivot = buckets->pivot;
  const GbType type = gb_aggregate_get_result_type (buckets->measure.aggregate, buckets->measure.type);

  if (!gb_type_is_share (type))
    return;

  /* The edge of a gap can leave a bucket less recorded time than one sample stands for. */
  const double most =
    type == GB_TYPE_CPU_SHARE && gb_trace_get_coverage (pivot->slice->trace)->gaps->len > 0 ? 1 : G_MAXDOUBLE;
  /* A share of the parent is charted as one of all the rows in view at that time. */
  g_autofree double *wholes = g_new0 (double, buckets->count);

  if (type == GB_TYPE_PARENT_SHARE)
    add_up (buckets, pivot->rows, pivot->root->n_rows, wholes);
  for (guint i = 0; i < buckets->count; i++)
    {
      const double whole = type == GB_TYPE_PARENT_SHARE ? wholes[i]
                           : buckets->is_spread         ? measure_bucket (buckets, i)
                                                        : gb_slice_get_cpu_time_ns (pivot->slice);

      for (double *const *values = series; values < series + n_series; values++)
        (*values)[i] = whole > 0 ? 100 * MIN ((*values)[i] / whole, most) : 0;
    }
}

gboolean
gb_buckets_add_up (const GbBuckets *buckets)
{
  const GbMeasure *measure = &buckets->measure;

  return !buckets->is_level &&
         ((measure->aggregate == GB_AGGREGATE_SUM && measure->type != GB_TYPE_VARIANT) ||
          measure->aggregate == GB_AGGREGATE_COUNT);
}

void
gb_buckets_fill (const GbBuckets *buckets, GArray *rows, double *values)
{
  if (buckets->peak_times != NULL)
    read_levels (buckets, rows, values);
  else if (buckets->is_level)
    find_peaks (buckets, rows, values, NULL);
  else if (gb_buckets_add_up (buckets))
    add_up (buckets, (gconstpointer) rows->data, rows->len, values);
  else
    aggregate_each (buckets, (gpointer) rows->data, rows->len, values);
  make_shares (buckets, &values, 1);
}

void
gb_buckets_claim_rows (const GbPivot *pivot, const GbNode *node, guint8 owner, guint8 *owners)
{
  const guint8 *idle = node->has_work ? pivot->idle : NULL;
  const guint32 *end = pivot->rows + node->first + node->n_rows;

  for (const guint32 *row = pivot->rows + node->first; row < end; row++)
    owners[*row] = idle != NULL && idle[*row] == GB_IDLE ? 0 : owner;
}

typedef struct
{
  const GbBuckets *buckets;
  const guint8 *owners;
  guint n_stripes;
  gsize stripe_size;
  double *sums; /* for each stripe, series and bucket */
} Sweep;

static gboolean
sweep_stripe (guint stripe, guint thread, gpointer data)
{
  const Sweep *sweep = data;
  const GbBuckets buckets = *sweep->buckets;
  const GbSlice slice = *buckets.pivot->slice;
  const double scale = find_scale (&buckets);
  const guint32 end = (guint64) slice.n_kept * (stripe + 1) / sweep->n_stripes;
  double *sums = sweep->sums + stripe * sweep->stripe_size;

  for (guint32 i = (guint64) slice.n_kept * stripe / sweep->n_stripes; i < end; i++)
    {
      const guint32 row = gb_slice_get_kept (&slice, i);

      if (sweep->owners[row] != 0)
        add_row (&buckets, row, slice.range, scale, sums + (gsize) (sweep->owners[row] - 1) * buckets.count);
    }
  return TRUE;
}

void
gb_buckets_fill_all (const GbBuckets *buckets, const guint8 *owners, double *const *values, guint n_series)
{
  const guint32 n_rows = buckets->pivot->slice->n_kept;
  /* The stripes do not depend on the number of cores, so neither do the sums. */
  Sweep sweep = { buckets, owners, CLAMP (n_rows / GB_CHUNK_ROWS, 1, MAX_STRIPES),
                  (gsize) n_series * buckets->count };
  g_autofree double *sums = sweep.sums = g_new0 (double, sweep.n_stripes *sweep.stripe_size + 1);

  gb_parallel_for_items (sweep.n_stripes, n_rows, sweep_stripe, &sweep);
  for (gsize i = 0; i < sweep.n_stripes * sweep.stripe_size; i++)
    values[i / buckets->count % n_series][i % buckets->count] += sums[i];
  make_shares (buckets, values, n_series);
}
