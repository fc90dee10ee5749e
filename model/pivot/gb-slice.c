#include "model/pivot/gb-slice.h"

#include "model/base/gb-platform.h"
#include "model/query/gb-matcher.h"

static void
add_rows (GbSlice *slice, GbBatch *batch, GbMatcher *matcher, gboolean keep, guint8 *matches)
{
  const GbChunk *chunk = batch->chunk;
  gboolean all_in_view =
    chunk->extent.start_ns >= slice->range.start_ns && chunk->extent.end_ns <= slice->range.end_ns;
  const gint64 *starts = all_in_view ? NULL : gb_batch_get (batch, slice->table->start);
  const gint64 *ends = all_in_view ? NULL : gb_batch_get (batch, slice->table->end);

  const gint64 *present = slice->table->present != NULL ? gb_batch_get (batch, slice->table->present) : NULL;

  if (matcher != NULL)
    gb_matcher_test_batch (matcher, batch, matches);
  for (guint32 i = 0; i < chunk->n_rows; i++)
    if ((present == NULL || present[i]) &&
        (all_in_view || gb_range_touches (slice->range, starts[i], ends[i])))
      {
        slice->n_rows_in_view++;
        if (matcher == NULL || matches[i] == (keep != FALSE))
          slice->table_rows[slice->n_rows++] = chunk->first_row + i;
      }
}

static gboolean
may_be_in_view (const GbChunk *chunk, GbRange range)
{
  return chunk->extent.end_ns >= range.start_ns && chunk->extent.start_ns <= range.end_ns;
}

GbSlice *
gb_slice_new (GbTrace *trace, const GbTable *table, GbRange range, GbFilter filter, GCancellable *cancellable,
              GError **error)
{
  GbRows *source = gb_rows_open (table, trace, filter.subject, cancellable, error);

  if (source == NULL)
    return NULL;

  guint n_chunks = source->chunks->len;
  const GbChunk *chunks = (gconstpointer) source->chunks->data;
  g_autoptr (GbSlice) slice = g_atomic_rc_box_new0 (GbSlice);
  g_autoptr (GbMatcher) matcher = gb_matcher_new (filter.query, trace, range);
  g_autofree guint8 *matches = g_malloc (GB_CHUNK_ROWS);
  g_auto (GbBatch) batch = { 0 };
  gsize most_rows = 0;

  for (guint i = 0; i < n_chunks; i++)
    most_rows += may_be_in_view (&chunks[i], range) ? chunks[i].n_rows : 0;
  *slice = (GbSlice){ gb_trace_ref (trace),
                      table,
                      range,
                      .table_rows = gb_platform_new_array (most_rows, sizeof (guint32)),
                      .source = source,
                      .columns = g_hash_table_new_full (NULL, NULL, NULL, g_free),
                      .forest = gb_forest_new (trace) };

  gb_batch_init (&batch, trace, table, source, range);
  gb_batch_use_forest (&batch, slice->forest);
  for (guint i = 0; i < n_chunks; i++)
    {
      if (!may_be_in_view (&chunks[i], range))
        continue;
      gb_batch_move_to (&batch, &chunks[i]);
      add_rows (slice, &batch, matcher, filter.keep, matches);
      if (!gb_batch_check (&batch, error) || g_cancellable_set_error_if_cancelled (cancellable, error))
        return NULL;
    }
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
  gb_forest_unref (slice->forest);
  g_free (slice->table_rows);
  gb_rows_unref (slice->source);
  gb_trace_unref (slice->trace);
}

void
gb_slice_unref (GbSlice *slice)
{
  g_atomic_rc_box_release_full (slice, clear_slice);
}

gint64 *
gb_slice_read (const GbSlice *slice, const GbColumn *column, GCancellable *cancellable, GError **error)
{
  const GbChunk *chunk = (gconstpointer) slice->source->chunks->data;
  g_autofree gint64 *cells = gb_platform_new_array (slice->n_rows, sizeof (gint64));
  g_auto (GbBatch) batch = { 0 };

  gb_batch_init (&batch, slice->trace, slice->table, slice->source, slice->range);
  gb_batch_use_forest (&batch, slice->forest);
  for (guint32 row = 0; row < slice->n_rows; chunk++)
    {
      guint32 end = chunk->first_row + chunk->n_rows;

      if (slice->table_rows[row] >= end)
        continue;
      gb_batch_move_to (&batch, chunk);

      const gint64 *chunk_cells = gb_batch_get (&batch, column);

      if (!gb_batch_check (&batch, error) || g_cancellable_set_error_if_cancelled (cancellable, error))
        return NULL;
      for (; row < slice->n_rows && slice->table_rows[row] < end; row++)
        cells[row] = chunk_cells[slice->table_rows[row] - chunk->first_row];
    }
  return g_steal_pointer (&cells);
}

const gint64 *
gb_slice_load (GbSlice *slice, const GbColumn *column, GCancellable *cancellable, GError **error)
{
  while (column->from != NULL && column->bits == 0 && column->lookups[0] == GB_LOOKUP_NONE &&
         column->label == NULL && column->build_tree == NULL)
    column = column->from;

  /* Columns that are computed alike, such as a weight and its percentages, share their cells. */
  gpointer key =
    column->compute != NULL && column->build_tree == NULL ? (gpointer) column->compute : (gpointer) column;
  gint64 *cells = g_hash_table_lookup (slice->columns, key);

  if (cells == NULL && (cells = gb_slice_read (slice, column, cancellable, error)) != NULL)
    g_hash_table_insert (slice->columns, key, cells);
  return cells;
}

gboolean
gb_slice_read_cell (const GbSlice *slice, const GbColumn *column, guint32 row, gint64 *cell, GError **error)
{
  GbSlice one = *slice;

  one.table_rows += row;
  one.n_rows = 1;

  g_autofree gint64 *cells = gb_slice_read (&one, column, NULL, error);

  *cell = cells != NULL ? cells[0] : GB_NULL;
  return cells != NULL;
}

void
gb_slice_append_value (const GbSlice *slice, const GbColumn *column, const GbFormat *format, GbValue value,
                       GbNotation notation, GString *out)
{
  GbFormat with_tree = *format;

  with_tree.tree = gb_forest_get_tree (slice->forest, column);
  gb_format_append (out, &with_tree, value, slice->trace, notation);
}

gboolean
gb_slice_find_row (const GbSlice *slice, guint32 table_row, guint32 *row)
{
  *row = 0;
  for (guint32 high = slice->n_rows; *row < high;)
    {
      guint32 middle = *row + (high - *row) / 2;

      if (slice->table_rows[middle] < table_row)
        *row = middle + 1;
      else
        high = middle;
    }
  return *row < slice->n_rows && slice->table_rows[*row] == table_row;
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
gb_slice_get_cpu_time_ns (const GbSlice *slice)
{
  return (double) MAX (gb_range_length (slice->range), 1) * gb_trace_get_info (slice->trace)->n_cpus;
}
