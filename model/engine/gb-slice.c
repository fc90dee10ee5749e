/* Chooses a slice's rows. gb-slice-cells.c reads their cells. */
#include "model/engine/gb-slice.h"

#include "model/base/gb-platform.h"
#include "model/engine/gb-pass.h"
#include "model/query/gb-matcher.h"

/* Beyond this, the cells of a base are worth keeping only for a slice that has a large share of them. */
#define MOST_SPARE_BYTES ((gsize) 1 << 30)
#define LARGE_SHARE 4

typedef struct
{
  guint32 place; /* in the choice's rows */
  guint32 n_kept;
  guint32 n_in_view;
} Tally;

typedef struct
{
  GbSlice *slice;
  const GbSlice *base; /* NULL to choose among all of the table */
  GbFilter filter;
  GArray *parts;
  const gint64 *starts; /* of the base's rows; either may be NULL */
  const gint64 *ends;
  Tally *tallies; /* for each part */
  guint32 *rows;  /* of the base, or else of the table */
  GbMatcher *matchers[GB_MAX_THREADS];
} Choice;

enum
{
  IN_VIEW = 1,
  KEPT = 2
};

static gboolean
has_times (const Choice *choice)
{
  return choice->starts != NULL && choice->ends != NULL;
}

/* Gives each row of the batch its IN_VIEW and KEPT, but for what the base's times will tell. */
static void
judge_rows (Choice *choice, GbBatch *batch, guint thread, guint8 *verdicts)
{
  const GbTable *table = batch->table;
  const GbRange range = choice->slice->range;
  const GbRange extent = batch->chunk->extent;
  const guint32 n_rows = batch->n_rows;
  const guint8 wanted = choice->filter.keep != FALSE;

  if (choice->filter.query != NULL)
    {
      if (choice->matchers[thread] == NULL)
        choice->matchers[thread] = gb_matcher_new (choice->filter.query, batch->trace, range);
      gb_matcher_test_batch (choice->matchers[thread], batch, verdicts);
      for (guint32 i = 0; i < n_rows; i++)
        verdicts[i] = verdicts[i] == wanted ? IN_VIEW | KEPT : IN_VIEW;
    }
  else
    memset (verdicts, IN_VIEW | KEPT, n_rows);
  if (!has_times (choice) && (extent.start_ns < range.start_ns || extent.end_ns > range.end_ns))
    {
      const gint64 *starts = gb_batch_get (batch, table->start);
      const gint64 *ends = gb_batch_get (batch, table->end);

      for (guint32 i = 0; i < n_rows; i++)
        verdicts[i] *= gb_range_touches (range, starts[i], ends[i]);
    }
  if (table->present != NULL && choice->base == NULL)
    {
      const gint64 *present = gb_batch_get (batch, table->present);

      for (guint32 i = 0; i < n_rows; i++)
        verdicts[i] *= present[i] != 0;
    }
}

static void
choose_rows (GbBatch *batch, const GbPart *part, guint thread, gpointer data)
{
  Choice *choice = data;
  Tally *tally = &choice->tallies[part - &g_array_index (choice->parts, GbPart, 0)];
  g_autofree guint8 *verdicts = g_malloc0 (batch->n_rows);
  const guint32 *table_rows = choice->base != NULL ? choice->base->table_rows + part->first : NULL;
  const guint32 first_row = part->chunk->first_row;
  const guint32 first = part->first;
  const GbRange range = choice->slice->range;
  const gint64 *starts =
    choice->base != NULL && has_times (choice) && !gb_range_equal (range, choice->base->range)
      ? choice->starts
      : NULL;
  const gint64 *ends = choice->ends;
  guint32 *rows = choice->rows + tally->place;
  guint32 n_kept = 0;
  guint32 n_in_view = 0;

  judge_rows (choice, batch, thread, verdicts);
  for (guint32 i = 0, n_rows = part->n_rows; i < n_rows; i++)
    {
      const guint8 verdict = verdicts[table_rows != NULL ? table_rows[i] - first_row : i] *
                             (starts == NULL || gb_range_touches (range, starts[first + i], ends[first + i]));

      rows[n_kept] = first + i;
      n_kept += verdict / KEPT;
      n_in_view += verdict & IN_VIEW;
    }
  tally->n_kept = n_kept;
  tally->n_in_view = n_in_view;
}

/* Counts the slice's rows, and returns them. */
static guint32 *
choose (Choice *choice, GCancellable *cancellable, GError **error)
{
  GbSlice *slice = choice->slice;
  g_autofree Tally *tallies = choice->tallies = g_new0 (Tally, choice->parts->len + 1);

  for (guint i = 0; i < choice->parts->len; i++)
    tallies[i + 1].place = tallies[i].place + g_array_index (choice->parts, GbPart, i).n_rows;

  g_autofree guint32 *rows = choice->rows =
    gb_platform_new_array (tallies[choice->parts->len].place, sizeof (guint32));
  const gboolean is_whole = gb_pass_run (slice, choice->parts, choose_rows, choice, cancellable, error);

  for (guint i = 0; i < GB_MAX_THREADS; i++)
    g_clear_pointer (&choice->matchers[i], gb_matcher_free);
  for (guint i = 0; i < choice->parts->len; i++)
    {
      if (tallies[i].place != slice->n_kept)
        memmove (rows + slice->n_kept, rows + tallies[i].place, tallies[i].n_kept * sizeof (guint32));
      slice->n_kept += tallies[i].n_kept;
      slice->n_rows_in_view += tallies[i].n_in_view;
    }
  slice->n_rows = slice->n_kept;
  return is_whole ? g_steal_pointer (&rows) : NULL;
}

/* Takes @source and @forest. */
static GbSlice *
new_slice (GbTrace *trace, const GbTable *table, GbRange range, GbRows *source, GbForest *forest)
{
  GbSlice *slice = g_atomic_rc_box_new (GbSlice);

  *slice = (GbSlice){ gb_trace_ref (trace),
                      table,
                      range,
                      .source = source,
                      .columns = g_hash_table_new_full (NULL, NULL, NULL, g_free),
                      .view_columns = g_hash_table_new_full (NULL, NULL, NULL, g_free),
                      .forest = forest };
  return slice;
}

GbSlice *
gb_slice_new (GbTrace *trace, const GbTable *table, GbRange range, GbFilter filter, GCancellable *cancellable,
              GError **error)
{
  GbRows *source = gb_rows_open (table, trace, filter.parameters, cancellable, error);

  if (source == NULL)
    return NULL;

  const GbChunk *chunks = (gconstpointer) source->chunks->data;
  g_autoptr (GbSlice) slice = new_slice (trace, table, range, source, gb_forest_new (trace));
  g_autoptr (GArray) parts = g_array_new (FALSE, FALSE, sizeof (GbPart));

  for (guint i = 0; i < source->chunks->len; i++)
    if (gb_pass_may_touch (&chunks[i], range))
      g_array_append_vals (parts, &(GbPart){ &chunks[i], chunks[i].first_row, chunks[i].n_rows }, 1);
  slice->table_rows = choose (&(Choice){ slice, NULL, filter, parts }, cancellable, error);
  return slice->table_rows != NULL ? g_steal_pointer (&slice) : NULL;
}

static gboolean
should_borrow (const GbSlice *base, guint32 n_kept)
{
  const gsize bytes = (gsize) base->n_rows * sizeof (gint64) *
                      (g_hash_table_size (base->columns) + g_hash_table_size (base->view_columns));

  return n_kept > base->n_rows / LARGE_SHARE || (bytes > 0 && bytes <= MOST_SPARE_BYTES);
}

GbSlice *
gb_slice_narrow (GbSlice *base, GbRange range, GbFilter filter, GCancellable *cancellable, GError **error)
{
  if (filter.query == NULL && gb_range_equal (range, base->range))
    return gb_slice_ref (base);

  g_autoptr (GbSlice) slice =
    new_slice (base->trace, base->table, range, gb_rows_ref (base->source), gb_forest_ref (base->forest));
  g_autoptr (GArray) parts = gb_pass_list_parts (base, range);
  guint32 *rows = choose (&(Choice){ slice, base, filter, parts, gb_slice_peek (base, base->table->start),
                                     gb_slice_peek (base, base->table->end) },
                          cancellable, error);

  if (rows == NULL)
    return NULL;
  if (should_borrow (base, slice->n_kept))
    {
      slice->base = gb_slice_ref (base);
      slice->kept = rows;
      slice->n_rows = base->n_rows;
      slice->table_rows = base->table_rows;
      return g_steal_pointer (&slice);
    }
  for (guint32 i = 0, n_rows = slice->n_rows; i < n_rows; i++)
    rows[i] = base->table_rows[rows[i]];
  slice->table_rows = rows;
  return g_steal_pointer (&slice);
}

GbSlice *
gb_slice_ref (GbSlice *slice)
{
  return g_atomic_rc_box_acquire (slice);
}

static void
clear_slice (gpointer data)
{
  GbSlice *slice = data;

  g_hash_table_unref (slice->columns);
  g_hash_table_unref (slice->view_columns);
  gb_forest_unref (slice->forest);
  g_free (slice->base != NULL ? slice->kept : slice->table_rows);
  g_free (slice->idle);
  g_clear_pointer (&slice->ones, g_bytes_unref);
  g_clear_pointer (&slice->base, gb_slice_unref);
  gb_rows_unref (slice->source);
  gb_trace_unref (slice->trace);
}

void
gb_slice_unref (GbSlice *slice)
{
  g_atomic_rc_box_release_full (slice, clear_slice);
}

gboolean
gb_slice_find_row (const GbSlice *slice, guint32 table_row, guint32 *row)
{
  *row = gb_pass_count_below (slice->table_rows, slice->n_rows, table_row);

  const guint32 place = slice->kept != NULL ? gb_pass_count_below (slice->kept, slice->n_kept, *row) : *row;

  return place < slice->n_kept && slice->table_rows[gb_slice_get_kept (slice, place)] == table_row;
}

gboolean
gb_table_count_rows (const GbTable *table, GbTrace *trace, guint32 *count, GError **error)
{
  g_autoptr (GbSlice) slice =
    gb_slice_new (trace, table, (GbRange){ -GB_TIME_LIMIT, GB_TIME_LIMIT }, (GbFilter){ 0 }, NULL, error);

  *count = slice != NULL ? slice->n_rows : 0;
  return slice != NULL;
}

double
gb_table_estimate_rows (const GbTable *table, const GbTrace *trace, GbRange range)
{
  const GbRange whole = gb_trace_get_info (trace)->recorded;
  const double count =
    table->stored != NULL ? gb_store_count_rows (gb_trace_get_store (trace), table->stored) : 0;

  return count * MAX (table->n_parts, 1) * (double) gb_range_overlap (whole, range.start_ns, range.end_ns) /
         (double) MAX (gb_range_length (whole), 1);
}

double
gb_slice_get_cpu_time_ns (const GbSlice *slice)
{
  return gb_coverage_measure (gb_trace_get_coverage (slice->trace), slice->range);
}
