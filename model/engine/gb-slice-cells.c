/* Reads the cells of a slice's rows, and keeps them. */
#include "model/base/gb-platform.h"
#include "model/engine/gb-pass.h"

typedef struct
{
  const GbColumn *column;
  gint64 *cells;
  gint follows_view;
} Wanted;

typedef struct
{
  const GbSlice *slice;
  Wanted *wanted;
  guint n_wanted;
  guint8 *idle; /* may be NULL */
} Reading;

static void
copy_cells (GbBatch *batch, const GbPart *part, guint thread, gpointer data)
{
  const Reading *reading = data;
  const guint32 *table_rows = reading->slice->table_rows + part->first;
  const guint32 first_row = part->chunk->first_row;
  const guint32 n_rows = part->n_rows;

  if (reading->idle != NULL)
    {
      const gint64 *from = gb_batch_get (batch, batch->table->idle);
      guint8 *to = reading->idle + part->first;

      for (guint32 i = 0; i < n_rows; i++)
        to[i] = MAX (from[table_rows[i] - first_row], GB_BUSY);
    }
  for (Wanted *wanted = reading->wanted; wanted < reading->wanted + reading->n_wanted; wanted++)
    {
      batch->has_used_range = FALSE;

      const gint64 *from = gb_batch_get (batch, wanted->column);
      gint64 *to = wanted->cells + part->first;

      if (batch->has_used_range)
        g_atomic_int_set (&wanted->follows_view, TRUE);
      if (n_rows == part->chunk->n_rows)
        memcpy (to, from, n_rows * sizeof (gint64));
      else
        for (guint32 i = 0; i < n_rows; i++)
          to[i] = from[table_rows[i] - first_row];
    }
}

/* Gives each wanted column a new array, or none if it fails. Only the rows in @range need be filled. */
static gboolean
read_columns (Reading *reading, GbRange range, GCancellable *cancellable, GError **error)
{
  g_autoptr (GArray) parts = gb_pass_list_parts (reading->slice, range);

  for (guint i = 0; i < reading->n_wanted; i++)
    reading->wanted[i].cells = gb_platform_new_array (reading->slice->n_rows, sizeof (gint64));
  if (gb_pass_run (reading->slice, parts, copy_cells, reading, cancellable, error))
    return TRUE;
  for (guint i = 0; i < reading->n_wanted; i++)
    g_clear_pointer (&reading->wanted[i].cells, g_free);
  return FALSE;
}

gint64 *
gb_slice_read (const GbSlice *slice, const GbColumn *column, GCancellable *cancellable, GError **error)
{
  Wanted wanted = { column };

  read_columns (&(Reading){ slice, &wanted, 1 }, slice->range, cancellable, error);
  return wanted.cells;
}

/* Columns that are read or computed alike, such as a weight and its percentages, have one key and share their
 * cells. */
static gpointer
find_key (const GbColumn *column)
{
  column = gb_column_find_original (column);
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

/* The slice that holds @slice's cells, or those of them that follow the view. */
static GbSlice *
get_holder (GbSlice *slice, gboolean follows_view)
{
  return slice->base != NULL && (!follows_view || gb_range_equal (slice->range, slice->base->range))
           ? slice->base
           : slice;
}

static const gint64 *
find_cells (GbSlice *slice, const GbColumn *column)
{
  const gint64 *cells = g_hash_table_lookup (get_holder (slice, FALSE)->columns, find_key (column));

  return cells != NULL ? cells
                       : g_hash_table_lookup (get_holder (slice, TRUE)->view_columns, find_key (column));
}

typedef struct
{
  const GbSlice *slice;
  const gint64 *starts;
  const gint64 *ends;
  gint64 *cells;
} Clipping;

static gboolean
clip_rows (guint index, guint thread, gpointer data)
{
  const Clipping *clipping = data;
  const gsize first = (gsize) index * GB_CHUNK_ROWS;

  gb_batch_clip_times (clipping->slice->range, clipping->starts + first, clipping->ends + first,
                       MIN (clipping->slice->n_rows - first, GB_CHUNK_ROWS), clipping->cells + first);
  return TRUE;
}

/* The time in view changes with each zoom, and needs no chunk once the rows' times are loaded. */
static void
clip_loaded_times (GbSlice *slice)
{
  Clipping clipping = { slice, gb_slice_peek (slice->base, slice->table->start),
                        gb_slice_peek (slice->base, slice->table->end) };

  if (clipping.starts == NULL || clipping.ends == NULL)
    return;
  clipping.cells = gb_platform_new_array (slice->n_rows, sizeof (gint64));
  gb_parallel_for_items (slice->n_rows / GB_CHUNK_ROWS + 1, slice->n_rows, clip_rows, &clipping);
  g_hash_table_insert (get_holder (slice, TRUE)->view_columns, (gpointer) gb_batch_compute_time_in_view,
                       clipping.cells);
}

gboolean
gb_slice_load_all (GbSlice *slice, const GbColumn *const *columns, guint n_columns, GCancellable *cancellable,
                   GError **error)
{
  GbSlice *holder = get_holder (slice, FALSE);
  g_autoptr (GPtrArray) keys = g_ptr_array_new ();
  g_autofree Wanted *wanted = g_new0 (Wanted, n_columns + 1);
  g_autofree guint8 *idle =
    holder->idle == NULL && slice->table->idle != NULL ? gb_platform_new_array (slice->n_rows, 1) : NULL;
  gboolean may_be_shared = idle != NULL;

  for (guint i = 0; slice->base != NULL && i < n_columns; i++)
    if (columns[i] != NULL && find_key (columns[i]) == (gpointer) gb_batch_compute_time_in_view &&
        find_cells (slice, columns[i]) == NULL)
      clip_loaded_times (slice);

  for (guint i = 0; i < n_columns; i++)
    if (columns[i] != NULL && !gb_slice_is_all_ones (columns[i]) && find_cells (slice, columns[i]) == NULL &&
        !g_ptr_array_find (keys, find_key (columns[i]), NULL))
      {
        const gboolean follows_view = g_hash_table_contains (holder->view_columns, find_key (columns[i]));

        wanted[keys->len] = (Wanted){ columns[i], NULL, follows_view };
        may_be_shared |= !follows_view;
        g_ptr_array_add (keys, find_key (columns[i]));
      }

  const guint n_wanted = keys->len;

  if ((n_wanted > 0 || idle != NULL) &&
      !read_columns (&(Reading){ slice, wanted, n_wanted, idle },
                     may_be_shared ? holder->range : slice->range, cancellable, error))
    return FALSE;
  if (idle != NULL)
    holder->idle = g_steal_pointer (&idle);
  for (guint i = 0; i < n_wanted; i++)
    g_hash_table_insert (wanted[i].follows_view ? get_holder (slice, TRUE)->view_columns : holder->columns,
                         keys->pdata[i], wanted[i].cells);
  return TRUE;
}

const gint64 *
gb_slice_load (GbSlice *slice, const GbColumn *column, GCancellable *cancellable, GError **error)
{
  if (gb_slice_is_all_ones (column))
    return get_ones (get_holder (slice, FALSE));
  return gb_slice_load_all (slice, &column, 1, cancellable, error) ? find_cells (slice, column) : NULL;
}

const gint64 *
gb_slice_peek (const GbSlice *slice, const GbColumn *column)
{
  return g_hash_table_lookup (slice->columns, find_key (column));
}

const guint8 *
gb_slice_get_idle (GbSlice *slice)
{
  return get_holder (slice, FALSE)->idle;
}

gboolean
gb_slice_read_cell (const GbSlice *slice, const GbColumn *column, guint32 row, gint64 *cell, GError **error)
{
  const GbSlice one = { slice->trace,
                        slice->table,
                        slice->range,
                        .n_rows = 1,
                        .table_rows = slice->table_rows + row,
                        .source = slice->source,
                        .forest = slice->forest };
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
