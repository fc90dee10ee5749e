#include "model/analysis/findings/gb-scan.h"
#include "model/engine/gb-pass.h"

typedef struct
{
  guint n_columns;
  GbScanFunc func;
  gpointer user_data;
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

static void
label_work (const GbLabeler *self, GbBatch *batch, guint32 *labels, gpointer *state)
{
  const gint64 *idle = gb_batch_get (batch, batch->table->idle);

  for (guint32 i = 0, n_rows = batch->n_rows; i < n_rows; i++)
    labels[i] &= idle[i] != GB_IDLE;
}

static gboolean
scan_block (const GbBlock *block, gpointer user_data)
{
  const Scan scan = *(const Scan *) user_data;
  gint64 cells[GB_SCAN_MAX_COLUMNS];

  for (guint32 row = 0; row < block->n_rows; row++)
    {
      for (guint i = 0; i < scan.n_columns; i++)
        cells[i] = block->cells[i][row];
      scan.func (cells, scan.user_data);
    }
  return TRUE;
}

void
gb_scan (GbRuleRun *run, const GbScope *scope, const GbColumn *const *columns, guint n_columns,
         GbScanFunc func, gpointer user_data)
{
  GError **error = &run->error;
  g_autoptr (GbQuery) query = *error == NULL && scope->filter != NULL
                                ? gb_query_parse (scope->filter, &(GbQueryContext){ scope->table }, error)
                                : NULL;
  g_autoptr (GbSlice) slice =
    *error == NULL
      ? gb_slice_new_unchosen (run->trace, scope->table, scope->range,
                               (GbFilter){ query, TRUE, scope->parameters }, run->cancellable, error)
      : NULL;
  static const GbLabeler work = { label_work };
  const GbPass pass = { slice, scope->skips_idle && scope->table->idle != NULL ? &work : NULL,
                        .cancellable = run->cancellable };
  Scan scan = { MIN (n_columns, GB_SCAN_MAX_COLUMNS), func, user_data };

  if (slice != NULL)
    gb_pass_read (&pass, columns, scan.n_columns, scan_block, &scan, error);
}
