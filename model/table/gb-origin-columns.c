#include "model/table/gb-origin-columns.h"

#include <glib/gi18n.h>

#include "model/table/gb-batch.h"

/* No definition can give a column this name. */
#define FILE_ARRAY " file"

/* NULL if the rows, which are derived, have none of that kind. */
static const gint64 *
get_ids (GbBatch *batch, GbFileOf kind)
{
  static const GbColumn module = { .stored = "module" };
  static const GbColumn process = { .stored = "process" };
  const GbColumn *ids = kind == GB_FILE_OF_THREAD   ? batch->table->threads.thread
                        : kind == GB_FILE_OF_MODULE ? &module
                                                    : &process;

  return ids != NULL && (ids->stored == NULL || g_hash_table_contains (batch->rows->arrays, ids->stored))
           ? gb_batch_get (batch, ids)
           : NULL;
}

/* Fills the cells that are still empty. */
static void
fill_from_ids (GbBatch *batch, GbFileOf kind, gint64 *cells)
{
  const gint64 *values = get_ids (batch, kind);

  for (guint32 i = 0; values != NULL && i < batch->n_rows; i++)
    if (cells[i] == GB_NULL)
      cells[i] = gb_joined_find_file (gb_trace_get_joined (batch->trace), kind, values[i]);
}

static void
compute_index (GbBatch *batch, gint64 *cells)
{
  static const GbColumn file = { .stored = FILE_ARRAY };

  if (batch->rows->store != NULL || gb_trace_get_joined (batch->trace) == NULL)
    gb_batch_fill (batch, batch->chunk->file, cells);
  else if (gb_rows_has_column (batch->rows, FILE_ARRAY))
    gb_batch_alias (batch, &file);
  else
    {
      gb_batch_fill (batch, GB_NULL, cells);
      fill_from_ids (batch, GB_FILE_OF_THREAD, cells);
      fill_from_ids (batch, GB_FILE_OF_MODULE, cells);
      fill_from_ids (batch, GB_FILE_OF_PROCESS, cells);
    }
}

const GbColumn gb_column_file_index = { .compute = compute_index };

void
gb_batch_fill_with_ends_of_files (GbBatch *batch, gboolean is_end, gint64 *cells)
{
  const GbJoined *joined = gb_trace_get_joined (batch->trace);
  const gboolean is_by_ids =
    batch->rows->store == NULL && !g_hash_table_contains (batch->rows->arrays, FILE_ARRAY);

  for (GbFileOf kind = 0; kind < (is_by_ids ? GB_N_FILE_OF : 1); kind++)
    {
      const gint64 *ids = is_by_ids ? get_ids (batch, kind) : gb_batch_get (batch, &gb_column_file_index);

      for (guint32 i = 0; ids != NULL && i < batch->n_rows; i++)
        {
          if (cells[i] != GB_NULL || ids[i] == GB_NULL)
            continue;

          const GbRange extent = is_by_ids ? gb_joined_find_extent (joined, kind, ids[i])
                                           : gb_joined_get_file (joined, ids[i])->range;

          cells[i] = is_end ? extent.end_ns : extent.start_ns;
        }
    }
}

static char *
name_file (const GbTrace *trace, guint file)
{
  const GbJoined *joined = gb_trace_get_joined (trace);

  return joined != NULL ? g_strdup (gb_joined_get_file (joined, file)->name)
                        : g_filename_display_basename (gb_trace_get_path (trace));
}

static char *
name_computer (const GbTrace *trace, guint file)
{
  const GbJoined *joined = gb_trace_get_joined (trace);

  return g_strdup (joined != NULL ? gb_joined_get_computer (joined, file)->name
                                  : gb_trace_get_info (trace)->computer);
}

static void
compute_names (GbBatch *batch, char *(*name) (const GbTrace *trace, guint file), gint64 *cells)
{
  const gint64 *files = gb_batch_get (batch, &gb_column_file_index);

  for (guint32 i = 0; i < batch->n_rows; i++)
    if (i > 0 && files[i] == files[i - 1])
      cells[i] = cells[i - 1];
    else
      {
        g_autofree char *text = files[i] != GB_NULL ? name (batch->trace, files[i]) : NULL;

        cells[i] =
          text != NULL ? (gint64) gb_strings_intern (gb_trace_get_strings (batch->trace), text) : GB_NULL;
      }
}

static void
compute_file (GbBatch *batch, gint64 *cells)
{
  compute_names (batch, name_file, cells);
}

static void
compute_computer (GbBatch *batch, gint64 *cells)
{
  compute_names (batch, name_computer, cells);
}

const GbColumn gb_origin_columns[GB_N_ORIGIN_COLUMNS] = {
  { "Trace File", "4e1b7a90-6c2d-4f35-9a18-d07c3be52f01", GB_TYPE_TEXT,
    N_ ("The file that the row is from, among those that share the timeline."), .compute = compute_file,
    .usual_width = 180 },
  { "Computer", "4e1b7a90-6c2d-4f35-9a18-d07c3be52f02", GB_TYPE_TEXT,
    N_ ("The computer on which the row was recorded."), .compute = compute_computer, .usual_width = 150 },
};

guint
gb_table_count_offered_columns (const GbTable *table, const GbTrace *trace)
{
  return table->n_columns + (gb_trace_get_joined (trace) != NULL ? GB_N_ORIGIN_COLUMNS : 0);
}

const GbCoverage *
gb_trace_get_coverage_of_file (const GbTrace *trace, gint64 file)
{
  return file != GB_NULL ? &gb_joined_get_computer (gb_trace_get_joined (trace), file)->coverage
                         : gb_trace_get_coverage (trace);
}

static double
find_scale (GbBatch *batch, gint64 file)
{
  const GbRange view = gb_batch_get_range (batch);
  const double own_ns = gb_coverage_measure (gb_trace_get_coverage_of_file (batch->trace, file), view);

  return own_ns > 0 ? gb_coverage_measure (gb_trace_get_coverage (batch->trace), view) / own_ns : 1;
}

void
gb_batch_scale_shares (GbBatch *batch, const gint64 *times, gint64 *cells)
{
  const gint64 *files = gb_batch_get (batch, &gb_column_file_index);
  double scale = 1;

  for (guint32 i = 0; i < batch->n_rows; i++)
    {
      scale = i > 0 && files[i] == files[i - 1] ? scale : find_scale (batch, files[i]);
      cells[i] = times[i] != GB_NULL ? (gint64) MIN ((double) times[i] * scale + 0.5, (double) GB_TIME_LIMIT)
                                     : GB_NULL;
    }
}

double
gb_batch_find_chart_scale (GbBatch *batch, gint64 file)
{
  return (double) gb_trace_get_coverage (batch->trace)->n_cpus /
         gb_trace_get_coverage_of_file (batch->trace, file)->n_cpus / find_scale (batch, file);
}

static void
copy_part (GbRows *rows, guint32 first, const GbRows *part)
{
  GHashTableIter arrays;
  gpointer name;
  gpointer cells;

  for (g_hash_table_iter_init (&arrays, part->arrays); g_hash_table_iter_next (&arrays, &name, &cells);)
    {
      gint64 *all = g_hash_table_lookup (rows->arrays, name);

      if (all == NULL)
        all = gb_rows_add_column (rows, name);
      if (part->count > 0)
        memcpy (all + first, cells, part->count * sizeof *all);
    }
  if (rows->caption == NULL)
    rows->caption = g_strdup (part->caption);
}

GbRows *
gb_rows_derive_by_file (const GbTable *table, GbTrace *trace, const char *parameters,
                        GCancellable *cancellable, GError **error)
{
  g_autoptr (GPtrArray) parts = g_ptr_array_new_with_free_func ((GDestroyNotify) gb_rows_unref);
  g_autoptr (GArray) files = g_array_new (FALSE, FALSE, sizeof (guint));
  guint64 count = 0;

  for (guint file = 0; file < gb_trace_get_joined (trace)->files->len; file++)
    {
      if (!gb_trace_shows_file (trace, file))
        continue;

      g_autoptr (GbTrace) alone = gb_trace_new_edition_of_files (trace, G_GUINT64_CONSTANT (1) << file);
      GbRows *part = table->derive (table, alone, parameters, cancellable, error);

      if (part == NULL)
        return NULL;
      g_ptr_array_add (parts, part);
      g_array_append_val (files, file);
      count += part->count;
    }

  GbRows *rows = gb_rows_new_checked (count, error);

  if (rows == NULL)
    return NULL;
  gint64 *origins = gb_rows_add_column (rows, FILE_ARRAY);

  for (guint32 i = 0, first = 0; i < parts->len; i++)
    {
      const GbRows *part = parts->pdata[i];

      copy_part (rows, first, part);
      for (guint32 row = 0; row < part->count; row++)
        origins[first++] = g_array_index (files, guint, i);
    }
  return rows;
}
