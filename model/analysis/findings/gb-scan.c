#include "model/analysis/findings/gb-scan.h"

#include "model/query/gb-matcher.h"

typedef struct
{
  const GbScope *scope;
  const GbColumn *const *columns;
  guint n_columns;
  GbScanFunc func;
  gpointer user_data;
  GbMatcher *matcher;
  guint8 *matches;
} Scan;

const GbColumn *
gb_scope_get_column (const GbScope *scope, const char *name)
{
  if (name == NULL)
    return NULL;

  const GbColumn *column = g_str_equal (name, GB_OWN_THREAD)
                             ? scope->table->threads.thread
                             : gb_table_find_column (scope->table, name, NULL);

  g_assert (column != NULL);
  return column;
}

static const gint64 *
get_cells (GbBatch *batch, const GbColumn *column)
{
  return column != NULL ? gb_batch_get (batch, column) : NULL;
}

/* Leaves 1 in the matches of the rows in scope, and tells whether there are any. */
static gboolean
choose_rows (const Scan *scan, GbBatch *batch)
{
  const GbTable *table = scan->scope->table;
  GbRange range = scan->scope->range;
  gboolean all_in_view =
    batch->chunk->extent.start_ns >= range.start_ns && batch->chunk->extent.end_ns <= range.end_ns;
  const gint64 *starts = get_cells (batch, all_in_view ? NULL : table->start);
  const gint64 *ends = get_cells (batch, all_in_view ? NULL : table->end);
  const gint64 *present = get_cells (batch, table->present);
  const gint64 *idle = get_cells (batch, scan->scope->skips_idle ? table->idle : NULL);
  gboolean has_any = FALSE;

  if (scan->matcher != NULL)
    gb_matcher_test_batch (scan->matcher, batch, scan->matches);
  for (guint32 i = 0; i < batch->n_rows; i++)
    {
      scan->matches[i] = (scan->matcher == NULL || scan->matches[i]) && (present == NULL || present[i]) &&
                         (idle == NULL || idle[i] != GB_IDLE) &&
                         (starts == NULL || ends == NULL || gb_range_touches (range, starts[i], ends[i]));
      has_any |= scan->matches[i];
    }
  return has_any;
}

static void
scan_chunk (const Scan *scan, GbBatch *batch)
{
  const gint64 *columns[GB_SCAN_MAX_COLUMNS];
  gint64 cells[GB_SCAN_MAX_COLUMNS];
  guint n_columns = MIN (scan->n_columns, GB_SCAN_MAX_COLUMNS);

  if (!choose_rows (scan, batch))
    return;
  for (guint i = 0; i < n_columns; i++)
    columns[i] = get_cells (batch, scan->columns[i]);
  for (guint32 row = 0; row < batch->n_rows && batch->error == NULL; row++)
    {
      if (!scan->matches[row])
        continue;
      for (guint i = 0; i < n_columns; i++)
        cells[i] = columns[i] != NULL ? columns[i][row] : GB_NULL;
      scan->func (cells, scan->user_data);
    }
}

void
gb_scan (GbRuleRun *run, const GbScope *scope, const GbColumn *const *columns, guint n_columns,
         GbScanFunc func, gpointer user_data)
{
  GError **error = &run->error;
  g_autoptr (GbQuery) query = *error == NULL && scope->filter != NULL
                                ? gb_query_parse (scope->filter, &(GbQueryContext){ scope->table }, error)
                                : NULL;
  g_autoptr (GbRows) rows =
    *error == NULL ? gb_rows_open (scope->table, run->trace, scope->parameters, run->cancellable, error)
                   : NULL;
  g_auto (GbBatch) batch = { 0 };
  g_autoptr (GbMatcher) matcher = gb_matcher_new (query, run->trace, scope->range);
  g_autofree guint8 *matches = g_malloc (GB_CHUNK_ROWS);
  Scan scan = { scope, columns, n_columns, func, user_data, matcher, matches };

  if (rows == NULL)
    return;
  gb_batch_init (&batch, run->trace, scope->table, rows, scope->range);
  for (guint i = 0; i < rows->chunks->len; i++)
    {
      const GbChunk *chunk = &g_array_index (rows->chunks, GbChunk, i);

      if (chunk->extent.end_ns < scope->range.start_ns || chunk->extent.start_ns > scope->range.end_ns)
        continue;
      gb_batch_move_to (&batch, chunk);
      scan_chunk (&scan, &batch);
      if (!gb_batch_check (&batch, error) || g_cancellable_set_error_if_cancelled (run->cancellable, error))
        return;
    }
}
