#include "model/analysis/findings/gb-scan.h"

typedef struct
{
  guint n_columns;
  GbScanFunc func;
  gpointer user_data;
} Scan;

typedef struct
{
  GbLabeler labeler;
  gboolean skips_idle;
  const GbLabeler *wanted;
} Choice;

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
choose_rows (const GbLabeler *self, GbBatch *batch, guint32 *labels, gpointer *state)
{
  const Choice *choice = (const Choice *) self;
  const gint64 *idle =
    choice->skips_idle && batch->table->idle != NULL ? gb_batch_get (batch, batch->table->idle) : NULL;

  for (guint32 i = 0, n_rows = idle != NULL ? batch->n_rows : 0; i < n_rows; i++)
    labels[i] &= idle[i] != GB_IDLE;
  if (choice->wanted != NULL)
    choice->wanted->label (choice->wanted, batch, labels, state);
}

static GbSlice *
open_slice (GbRuleRun *run, const GbScope *scope, GbQuery **query)
{
  if (run->error == NULL && scope->filter != NULL)
    *query = gb_query_parse (scope->filter, &(GbQueryContext){ scope->table }, &run->error);
  return run->error == NULL ? gb_slice_new_unchosen (run->trace, scope->table, scope->range,
                                                     (GbFilter){ *query, TRUE, scope->parameters },
                                                     run->cancellable, &run->error)
                            : NULL;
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
  Scan scan = { MIN (n_columns, GB_SCAN_MAX_COLUMNS), func, user_data };

  gb_scan_blocks (run, scope, NULL, columns, scan.n_columns, scan_block, &scan);
}

void
gb_scan_blocks (GbRuleRun *run, const GbScope *scope, const GbLabeler *wanted, const GbColumn *const *columns,
                guint n_columns, GbBlockFunc func, gpointer user_data)
{
  const Choice choice = { { choose_rows }, scope->skips_idle, wanted };
  g_autoptr (GbQuery) query = NULL;
  g_autoptr (GbSlice) slice = open_slice (run, scope, &query);

  if (slice != NULL)
    gb_pass_read (&(GbPass){ slice, &choice.labeler, .cancellable = run->cancellable }, columns, n_columns,
                  func, user_data, &run->error);
}

void
gb_scan_in_parallel (GbRuleRun *run, const GbScope *scope, GbAddFunc add, GbMergeFunc merge,
                     gpointer user_data)
{
  const Choice choice = { { choose_rows }, scope->skips_idle };
  g_autoptr (GbQuery) query = NULL;
  g_autoptr (GbSlice) slice = open_slice (run, scope, &query);

  if (slice != NULL)
    gb_pass_run (&(GbPass){ slice, &choice.labeler, .cancellable = run->cancellable, .is_unordered = TRUE },
                 add, merge, user_data, &run->error);
}
