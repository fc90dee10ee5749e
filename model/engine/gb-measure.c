#include "model/engine/gb-measure.h"

#include "model/base/gb-sort.h"
#include "model/engine/gb-level-curve.h"
#include "model/table/gb-variant.h"

gboolean
gb_measure_init (GbMeasure *measure, GbSlice *slice, const GbColumn *column, GbAggregate aggregate,
                 GCancellable *cancellable, GError **error)
{
  *measure = (GbMeasure){ aggregate, column->type, gb_slice_load (slice, column, cancellable, error),
                          gb_trace_get_strings (slice->trace) };
  measure->tree = gb_forest_get_tree (slice->forest, column);
  measure->is_all_ones = gb_slice_is_all_ones (column);
  if (measure->cells == NULL || aggregate != GB_AGGREGATE_PEAK)
    return measure->cells != NULL;
  GbSpan span = gb_table_get_span (slice->table, column);

  measure->starts = gb_slice_load (slice, span.start, cancellable, error);
  measure->ends = measure->starts != NULL ? gb_slice_load (slice, span.end, cancellable, error) : NULL;
  return measure->ends != NULL;
}

gboolean
gb_measure_can_merge (const GbMeasure *measure)
{
  return measure->aggregate >= GB_AGGREGATE_SUM && measure->aggregate <= GB_AGGREGATE_COUNT;
}

static int
compare_partials (const GbPartial *a, const GbPartial *b)
{
  if (a->fraction == 0 && b->fraction == 0)
    return GB_COMPARE (a->amount, b->amount);
  return GB_COMPARE ((double) a->amount + a->fraction, (double) b->amount + b->fraction);
}

void
gb_measure_merge (const GbMeasure *measure, GbPartial *total, const GbPartial *part)
{
  guint64 n_cells = total->n_cells + part->n_cells;

  if (part->n_cells == 0)
    return;
  if (total->n_cells == 0 ||
      (measure->aggregate != GB_AGGREGATE_MIN && measure->aggregate != GB_AGGREGATE_MAX))
    *total = (GbPartial){ total->amount + part->amount, .fraction = total->fraction + part->fraction };
  else if (compare_partials (part, total) == (measure->aggregate == GB_AGGREGATE_MIN ? -1 : 1))
    *total = *part;
  total->n_cells = n_cells;
}

static GbPartial
gather_variants (const GbMeasure *measure, const guint32 *rows, guint32 n_rows)
{
  GbPartial total = { 0 };

  for (guint32 i = 0; i < n_rows; i++)
    {
      GbVariant variant = gb_variant_get (measure->strings, measure->cells[rows[i]]);

      gb_measure_merge (measure, &total,
                        &(GbPartial){ variant.integer, gb_variant_is_number (&variant),
                                      variant.kind == GB_VARIANT_REAL ? variant.real : 0 });
    }
  return total;
}

static GbPartial
gather_extreme (const GbMeasure *measure, const guint32 *rows, guint32 n_rows)
{
  /* Flipping bits turns any of the orders into that of the largest signed number. */
  gint64 flip =
    (measure->aggregate == GB_AGGREGATE_MIN ? -1 : 0) ^ (measure->type == GB_TYPE_HEX ? G_MININT64 : 0);
  gint64 best = G_MININT64;
  guint64 n_cells = 0;

  for (guint32 i = 0; i < n_rows; i++)
    {
      gint64 cell = gb_measure_fetch (measure->cells, rows, i, n_rows);

      best = cell != GB_NULL ? MAX (best, cell ^ flip) : best;
      n_cells += cell != GB_NULL;
    }
  best ^= flip;
  return (GbPartial){ n_cells == 0                   ? 0
                      : measure->type == GB_TYPE_HEX ? (GbInt128) (guint64) best
                                                     : best,
                      n_cells };
}

GbPartial
gb_measure_gather (const GbMeasure *measure, const guint32 *rows, guint32 n_rows)
{
  GbPartial total = { 0 };

  if (gb_measure_counts_rows (measure))
    return (GbPartial){ n_rows, n_rows };
  if (measure->type == GB_TYPE_VARIANT)
    return gather_variants (measure, rows, n_rows);
  if (measure->aggregate == GB_AGGREGATE_MIN || measure->aggregate == GB_AGGREGATE_MAX)
    return gather_extreme (measure, rows, n_rows);
  for (guint32 i = 0; i < n_rows; i++)
    {
      const gint64 cell = gb_measure_fetch (measure->cells, rows, i, n_rows);
      const gboolean is_set = cell != GB_NULL;

      total.amount += cell & -(gint64) is_set;
      total.n_cells += is_set;
    }
  return total;
}

void
gb_measure_gather_runs (const GbMeasure *measure, const guint32 *rows, const guint32 *firsts, guint32 n_runs,
                        GbPartial *partials)
{
  const guint32 end = gb_measure_counts_rows (measure) ? 0 : firsts[n_runs];

  for (guint32 run = 0, fetched = firsts[0]; run < n_runs; run++)
    {
      /* Most runs are too short to look ahead in. */
      for (fetched = MAX (fetched, firsts[run]); fetched < end && fetched - firsts[run] < GB_FETCH_DISTANCE;
           fetched++)
        __builtin_prefetch (&measure->cells[rows[fetched]]);
      partials[run] = gb_measure_gather (measure, rows + firsts[run], firsts[run + 1] - firsts[run]);
    }
}

void
gb_measure_scatter (const GbMeasure *measure, const guint32 *rows, const guint32 *row_runs, guint32 n_rows,
                    GbPartial *partials)
{
  const gboolean is_extreme =
    measure->aggregate == GB_AGGREGATE_MIN || measure->aggregate == GB_AGGREGATE_MAX;
  const gboolean is_plain = measure->type != GB_TYPE_VARIANT && measure->type != GB_TYPE_HEX;
  const gboolean wants_least = measure->aggregate == GB_AGGREGATE_MIN;
  const gint64 *cells = measure->cells;

  for (guint32 i = 0; !is_plain && i < n_rows; i++)
    {
      const GbPartial part = gb_measure_gather (measure, &rows[i], 1);

      gb_measure_merge (measure, &partials[row_runs[i]], &part);
    }
  for (guint32 i = 0; is_plain && !is_extreme && i < n_rows; i++)
    {
      const gint64 cell = gb_measure_fetch (cells, rows, i, n_rows);
      const gboolean is_set = cell != GB_NULL;

      partials[row_runs[i]].amount += cell & -(gint64) is_set;
      partials[row_runs[i]].n_cells += is_set;
    }
  for (guint32 i = 0; is_plain && is_extreme && i < n_rows; i++)
    {
      const gint64 cell = gb_measure_fetch (cells, rows, i, n_rows);
      GbPartial *total = &partials[row_runs[i]];

      if (cell != GB_NULL && (total->n_cells++ == 0 || (cell < (gint64) total->amount) == wants_least))
        total->amount = cell;
    }
}

/* A sum too large for 64 bits stays right to 15 digits, and does not wrap. */
static GbValue
from_amount (GbInt128 amount)
{
  return amount > GB_NULL && amount <= G_MAXINT64 ? gb_value_from_cell ((gint64) amount)
                                                  : gb_value_from_real ((double) amount);
}

GbValue
gb_measure_finish (const GbMeasure *measure, const GbPartial *total)
{
  if (total->fraction != 0)
    return gb_value_from_real (((double) total->amount + total->fraction) /
                               (measure->aggregate == GB_AGGREGATE_AVERAGE ? (double) total->n_cells : 1));
  if (measure->aggregate == GB_AGGREGATE_SUM || measure->aggregate == GB_AGGREGATE_COUNT)
    return from_amount (total->amount);
  /* The longest of no durations is 0, as their sum is. */
  if (total->n_cells == 0)
    return gb_value_from_cell (
      measure->aggregate == GB_AGGREGATE_MAX && measure->type == GB_TYPE_DURATION ? 0 : GB_NULL);
  if (measure->aggregate != GB_AGGREGATE_AVERAGE)
    return measure->type == GB_TYPE_VARIANT ? from_amount (total->amount)
                                            : gb_value_from_cell ((gint64) total->amount);

  /* Times and sizes are whole nanoseconds and bytes. */
  if (measure->type == GB_TYPE_TIMESTAMP || measure->type == GB_TYPE_DURATION ||
      measure->type == GB_TYPE_SIZE)
    {
      GbInt128 count = total->n_cells;

      return from_amount ((2 * total->amount + (total->amount < 0 ? -count : count)) / (2 * count));
    }
  return gb_value_from_real ((double) total->amount / (double) total->n_cells);
}

static GbValue
count_unique (const GbMeasure *measure, const guint32 *rows, guint32 n_rows)
{
  g_auto (GbIdMap) seen = { 0 };

  for (guint32 i = 0; i < n_rows; i++)
    if (gb_measure_fetch (measure->cells, rows, i, n_rows) != GB_NULL)
      gb_id_map_slot (&seen, measure->cells[rows[i]]);
  return gb_value_from_cell ((gint64) seen.size);
}

static GbValue
find_peak (const GbMeasure *measure, const guint32 *rows, guint32 n_rows)
{
  g_auto (GbLevelCurve) curve = { 0 };
  GbInt128 peak = 0;

  gb_level_curve_init (&curve, measure, rows, n_rows);
  while (gb_level_curve_next (&curve))
    peak = MAX (peak, curve.level);
  return from_amount (peak);
}

static gint64
find_common_cell (const GbMeasure *measure, const guint32 *rows, guint32 n_rows)
{
  if (n_rows == 0 || measure->cells[rows[0]] == GB_NULL ||
      (n_rows > 1 && measure->type != GB_TYPE_TEXT && measure->type != GB_TYPE_VARIANT))
    return GB_NULL;
  for (guint32 i = 1; i < n_rows; i++)
    if (gb_measure_fetch (measure->cells, rows, i, n_rows) != measure->cells[rows[0]])
      return GB_NULL;
  return measure->cells[rows[0]];
}

GbValue
gb_measure_compute (const GbMeasure *measure, const guint32 *rows, guint32 n_rows)
{
  if (measure->aggregate == GB_AGGREGATE_NONE)
    return gb_value_from_cell (find_common_cell (measure, rows, n_rows));
  if (measure->aggregate == GB_AGGREGATE_UNIQUE)
    return count_unique (measure, rows, n_rows);
  if (measure->aggregate == GB_AGGREGATE_PEAK)
    return find_peak (measure, rows, n_rows);

  GbPartial total = gb_measure_gather (measure, rows, n_rows);

  return gb_measure_finish (measure, &total);
}
