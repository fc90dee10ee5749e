#include "model/pivot/gb-slice.h"

#include "model/base/gb-parallel.h"
#include "model/base/gb-platform.h"
#include "model/query/gb-matcher.h"

/* A chunk, and the rows of the slice that it has. */
typedef struct
{
  const GbChunk *chunk;
  guint32 first;
  guint32 n_rows;
  guint32 n_rows_in_view;
} Part;

typedef struct Pass Pass;

/* Visits chunks on all cores, each with a batch of its own. */
struct Pass
{
  const GbSlice *slice;
  GArray *parts;
  void (*visit) (Pass *pass, Part *part, guint thread);
  GCancellable *cancellable;
  GbBatch batches[GB_MAX_THREADS];

  GbFilter filter;
  GbMatcher *matchers[GB_MAX_THREADS];

  const GbColumn *const *columns;
  gint64 **cells;
  guint n_columns;
  guint8 *idle; /* may be NULL */
};

static gboolean
visit_part (Pass *pass, guint index, guint thread)
{
  const GbSlice *slice = pass->slice;
  Part *part = &g_array_index (pass->parts, Part, index);
  GbBatch *batch = &pass->batches[thread];

  if (batch->trace == NULL)
    {
      gb_batch_init (batch, slice->trace, slice->table, slice->source, slice->range);
      gb_batch_use_forest (batch, slice->forest);
    }
  gb_batch_move_to (batch, part->chunk);
  pass->visit (pass, part, thread);
  return batch->error == NULL && !g_cancellable_is_cancelled (pass->cancellable);
}

static gboolean
visit_later_part (guint index, guint thread, gpointer pass)
{
  return visit_part (pass, index + 1, thread);
}

static gboolean
run_pass (Pass *pass, GError **error)
{
  gboolean is_whole = TRUE;

  /* The first goes alone, as it builds the look-ups that all need. */
  if (pass->parts->len > 0 && visit_part (pass, 0, 0))
    gb_parallel_for (pass->parts->len - 1, visit_later_part, pass);
  for (guint i = 0; i < GB_MAX_THREADS; i++)
    {
      is_whole = is_whole && gb_batch_check (&pass->batches[i], error);
      gb_batch_clear (&pass->batches[i]);
      g_clear_pointer (&pass->matchers[i], gb_matcher_free);
    }
  return is_whole && !g_cancellable_set_error_if_cancelled (pass->cancellable, error);
}

static void
choose_rows (Pass *pass, Part *part, guint thread)
{
  const GbSlice *slice = pass->slice;
  const GbRange range = slice->range;
  const GbChunk chunk = *part->chunk;
  GbBatch *batch = &pass->batches[thread];
  const gboolean all_in_view = chunk.extent.start_ns >= range.start_ns && chunk.extent.end_ns <= range.end_ns;
  const gint64 *starts = all_in_view ? NULL : gb_batch_get (batch, slice->table->start);
  const gint64 *ends = all_in_view ? NULL : gb_batch_get (batch, slice->table->end);
  const gint64 *present = slice->table->present != NULL ? gb_batch_get (batch, slice->table->present) : NULL;
  g_autofree guint8 *matches = pass->filter.query != NULL ? g_malloc (chunk.n_rows) : NULL;
  const guint8 wanted = pass->filter.keep != FALSE;
  guint32 *rows = slice->table_rows + part->first;
  guint32 n_rows = 0;
  guint32 n_in_view = 0;

  if (matches != NULL)
    {
      if (pass->matchers[thread] == NULL)
        pass->matchers[thread] = gb_matcher_new (pass->filter.query, slice->trace, range);
      gb_matcher_test_batch (pass->matchers[thread], batch, matches);
    }
  for (guint32 i = 0; i < chunk.n_rows; i++)
    {
      const gboolean is_in_view =
        (present == NULL || present[i]) && (all_in_view || gb_range_touches (range, starts[i], ends[i]));

      rows[n_rows] = chunk.first_row + i;
      n_rows += is_in_view & (matches == NULL || matches[i] == wanted);
      n_in_view += is_in_view;
    }
  part->n_rows = n_rows;
  part->n_rows_in_view = n_in_view;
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
  g_autoptr (GArray) parts = g_array_new (FALSE, FALSE, sizeof (Part));
  guint32 most_rows = 0;

  for (guint i = 0; i < n_chunks; i++)
    if (chunks[i].extent.end_ns >= range.start_ns && chunks[i].extent.start_ns <= range.end_ns)
      {
        g_array_append_vals (parts, &(Part){ &chunks[i], most_rows }, 1);
        most_rows += chunks[i].n_rows;
      }
  *slice = (GbSlice){ gb_trace_ref (trace),
                      table,
                      range,
                      .table_rows = gb_platform_new_array (most_rows, sizeof (guint32)),
                      .source = source,
                      .columns = g_hash_table_new_full (NULL, NULL, NULL, g_free),
                      .forest = gb_forest_new (trace) };

  if (!run_pass (&(Pass){ slice, parts, choose_rows, cancellable, .filter = filter }, error))
    return NULL;

  for (guint i = 0; i < parts->len; i++)
    {
      const Part *part = &g_array_index (parts, Part, i);

      if (part->first != slice->n_rows)
        memmove (slice->table_rows + slice->n_rows, slice->table_rows + part->first,
                 part->n_rows * sizeof (guint32));
      slice->n_rows += part->n_rows;
      slice->n_rows_in_view += part->n_rows_in_view;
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
  g_free (slice->idle);
  g_clear_pointer (&slice->ones, g_bytes_unref);
  gb_rows_unref (slice->source);
  gb_trace_unref (slice->trace);
}

void
gb_slice_unref (GbSlice *slice)
{
  g_atomic_rc_box_release_full (slice, clear_slice);
}

static void
copy_cells (Pass *pass, Part *part, guint thread)
{
  const guint32 *table_rows = pass->slice->table_rows + part->first;
  const guint32 first_row = part->chunk->first_row;
  const guint32 n_rows = part->n_rows;

  if (pass->idle != NULL)
    {
      const gint64 *from = gb_batch_get (&pass->batches[thread], pass->slice->table->idle);
      guint8 *to = pass->idle + part->first;

      for (guint32 i = 0; i < n_rows; i++)
        to[i] = from[table_rows[i] - first_row] == TRUE;
    }

  for (guint column = 0; column < pass->n_columns; column++)
    {
      const gint64 *from = gb_batch_get (&pass->batches[thread], pass->columns[column]);
      gint64 *to = pass->cells[column] + part->first;

      if (n_rows == part->chunk->n_rows)
        memcpy (to, from, n_rows * sizeof (gint64));
      else
        for (guint32 i = 0; i < n_rows; i++)
          to[i] = from[table_rows[i] - first_row];
    }
}

/* Fills @cells with a new array for each column, or with NULLs. */
static gboolean
read_columns (const GbSlice *slice, const GbColumn *const *columns, guint n_columns, gint64 **cells,
              guint8 *idle, GCancellable *cancellable, GError **error)
{
  const GbChunk *chunk = (gconstpointer) slice->source->chunks->data;
  g_autoptr (GArray) parts = g_array_new (FALSE, FALSE, sizeof (Part));

  for (guint32 first = 0, end; first < slice->n_rows; first = end, chunk++)
    {
      gb_slice_find_row (slice, chunk->first_row + chunk->n_rows, &end);
      if (end > first)
        g_array_append_vals (parts, &(Part){ chunk, first, end - first }, 1);
    }
  for (guint i = 0; i < n_columns; i++)
    cells[i] = gb_platform_new_array (slice->n_rows, sizeof (gint64));
  if (run_pass (&(Pass){ slice, parts, copy_cells, cancellable, .columns = columns, cells, n_columns, idle },
                error))
    return TRUE;
  for (guint i = 0; i < n_columns; i++)
    g_clear_pointer (&cells[i], g_free);
  return FALSE;
}

gint64 *
gb_slice_read (const GbSlice *slice, const GbColumn *column, GCancellable *cancellable, GError **error)
{
  gint64 *cells;

  read_columns (slice, &column, 1, &cells, NULL, cancellable, error);
  return cells;
}

/* Columns that are read or computed alike, such as a weight and its percentages, have one key and share their
 * cells. */
static gpointer
find_key (const GbColumn *column)
{
  while (column->from != NULL && column->bits == 0 && column->lookups[0] == GB_LOOKUP_NONE &&
         column->label == NULL && column->build_tree == NULL)
    column = column->from;
  return column->compute != NULL && column->build_tree == NULL ? (gpointer) column->compute
                                                               : (gpointer) column;
}

gboolean
gb_slice_is_all_ones (const GbColumn *column)
{
  return find_key (column) == (gpointer) gb_batch_compute_one;
}

static const gint64 *
get_ones (GbSlice *slice)
{
  if (slice->ones == NULL)
    slice->ones = gb_trace_recall (slice->trace, "ones");
  if (slice->ones == NULL || g_bytes_get_size (slice->ones) <= slice->n_rows * sizeof (gint64))
    {
      const gsize count = (gsize) slice->n_rows + 1;
      gint64 *ones = gb_platform_new_array (count, sizeof (gint64));

      for (gsize i = 0; i < count; i++)
        ones[i] = 1;
      g_clear_pointer (&slice->ones, g_bytes_unref);
      slice->ones = g_bytes_new_take (ones, count * sizeof (gint64));
      gb_trace_remember (slice->trace, "ones", slice->ones);
    }
  return g_bytes_get_data (slice->ones, NULL);
}

gboolean
gb_slice_load_all (GbSlice *slice, const GbColumn *const *columns, guint n_columns, GCancellable *cancellable,
                   GError **error)
{
  g_autoptr (GPtrArray) keys = g_ptr_array_new ();
  g_autofree const GbColumn **missing = g_new (const GbColumn *, n_columns + 1);
  g_autofree gint64 **cells = g_new (gint64 *, n_columns + 1);

  for (guint i = 0; i < n_columns; i++)
    if (columns[i] != NULL && !gb_slice_is_all_ones (columns[i]) &&
        !g_hash_table_contains (slice->columns, find_key (columns[i])) &&
        !g_ptr_array_find (keys, find_key (columns[i]), NULL))
      {
        missing[keys->len] = columns[i];
        g_ptr_array_add (keys, find_key (columns[i]));
      }

  const guint n_missing = keys->len;

  g_autofree guint8 *idle =
    slice->idle == NULL && slice->table->idle != NULL ? gb_platform_new_array (slice->n_rows, 1) : NULL;

  if ((n_missing > 0 || idle != NULL) &&
      !read_columns (slice, missing, n_missing, cells, idle, cancellable, error))
    return FALSE;
  if (idle != NULL)
    slice->idle = g_steal_pointer (&idle);
  for (guint i = 0; i < n_missing; i++)
    g_hash_table_insert (slice->columns, keys->pdata[i], cells[i]);
  return TRUE;
}

const gint64 *
gb_slice_load (GbSlice *slice, const GbColumn *column, GCancellable *cancellable, GError **error)
{
  if (gb_slice_is_all_ones (column))
    return get_ones (slice);
  return gb_slice_load_all (slice, &column, 1, cancellable, error)
           ? g_hash_table_lookup (slice->columns, find_key (column))
           : NULL;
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
