#include "tests/fuzz/gb-fuzz-tables.h"

#include "model/analysis/findings/gb-top-lists.h"
#include "model/analysis/health/gb-health.h"
#include "model/analysis/machine/gb-facts.h"
#include "model/analysis/machine/gb-system.h"
#include "model/analysis/rules/gb-findings.h"
#include "model/analysis/waits/gb-table-chain.h"
#include "model/engine/gb-slice-arrays.h"
#include "model/profile/gb-filter-check.h"
#include "model/profile/gb-library.h"
#include "model/table/gb-batch.h"
#include "model/table/gb-table-registry.h"
#include "tests/fuzz/gb-fuzz.h"

#define CHART_WIDTH 16
/* Formatting is the same for every row, and slow. */
#define MAX_SHOWN_ROWS 32

void
gb_fuzz_compute_view (GbTrace *trace, const GbTable *table, const GbPreset *preset, GbRange range)
{
  g_autoptr (GbPlan) plan = gb_plan_new (preset, table);
  g_autoptr (GError) error = NULL;
  g_autoptr (GbView) view =
    gb_view_compute (gb_view_request_new (trace, plan, range, CHART_WIDTH), NULL, NULL, &error);

  g_assert_true ((view == NULL) == (error != NULL));

  g_autofree char *advice = gb_filter_explain (plan, trace, range, NULL);

  g_assert_true (advice == NULL || g_utf8_validate (advice, -1, NULL));
  g_strfreev (gb_filter_list_unnamed_modules (plan, trace, trace, NULL));
}

/* All columns of one chunk together, as many are computed from the same stored ones. */
static void
read_batch (GbBatch *batch, const guint32 *labels, guint thread, gpointer slice)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (const GbColumn *column = batch->table->columns;
       column < batch->table->columns + batch->table->n_columns; column++)
    {
      const GbFormat format = gb_format_new (column->type, NULL);
      const gint64 *cells = gb_batch_get (batch, column);

      for (guint32 i = 0; i < batch->n_rows && gb_batch_get_row (batch, i) < MAX_SHOWN_ROWS; i++)
        gb_slice_append_value (slice, column, &format, gb_value_from_cell (cells[i]), GB_NOTATION_LOCAL,
                               text);
    }
  assert_utf8 (text->str);
}

static void
describe_rows (GbSlice *slice, const GbFieldRoles *roles)
{
  const gint64 *kinds = gb_slice_load (slice, roles->kind, NULL, NULL);
  const gint64 *bodies = gb_slice_load (slice, roles->body, NULL, NULL);

  for (guint32 row = 0; row < MIN (slice->n_rows, MAX_SHOWN_ROWS); row++)
    {
      g_autoptr (GArray) details = gb_details_new ();
      g_autoptr (GArray) bytes = gb_details_new ();
      g_autoptr (GError) error = NULL;

      roles->describe (slice->trace, kinds[row], bodies[row], details, bytes, &error);
      g_assert_no_error (error);
    }
}

static void
read_table (GbTrace *trace, const GbTable *table)
{
  static GbLibrary *library;
  const GbRange range = gb_trace_get_info (trace)->full;
  g_autofree char *parameters =
    table == &gb_table_wait_chain ? gb_wait_chain_make_parameters (-1, range, NULL) : NULL;
  g_autoptr (GError) error = NULL;
  g_autoptr (GbSlice) slice =
    gb_slice_new (trace, table, range, (GbFilter){ NULL, TRUE, parameters }, NULL, &error);

  /* A table that needs parameters may find none. */
  if (table->parameters_help == NULL)
    g_assert_no_error (error);
  if (slice == NULL || slice->n_rows == 0)
    return;
  /* Whatever was in the file, a store that has just been written is whole. */
  gb_pass_run (&(GbPass){ slice }, read_batch, NULL, slice, &error);
  g_assert_no_error (error);
  if (table->fields != NULL && table->fields->describe != NULL)
    describe_rows (slice, table->fields);
  if (library == NULL)
    library = gb_library_new ();
  gb_fuzz_compute_view (trace, table, gb_library_find (library, table, NULL, NULL, NULL),
                        gb_trace_get_info (trace)->recorded);
}

static void
assess (GbTrace *trace)
{
  const GbSalvage *salvage = gb_trace_get_salvage (trace);
  g_autoptr (GError) error = NULL;
  g_autoptr (GbHealth) health = gb_health_assess (trace, NULL, &error);

  g_assert_no_error (error);
  assert_utf8 (health->summary);
  g_assert_cmpint (health->lost_ns, >=, 0);
  g_assert_cmpint (health->lost_ns, <=, gb_range_length (gb_trace_get_info (trace)->full));
  g_free (gb_health_describe_tables (health));
  for (guint i = 0; i < salvage->places->len; i++)
    g_free (gb_health_describe_place (health, &g_array_index (salvage->places, GbDefect, i)));
  for (guint i = 0; i < salvage->losses->len; i++)
    g_free (gb_health_describe_loss (health, &g_array_index (salvage->losses, GbLoss, i)));
  for (guint i = 0; i < salvage->sources->len; i++)
    g_free (gb_health_describe_source (&g_array_index (salvage->sources, GbSource, i)));
}

static void
look_for_issues (GbTrace *trace)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GbFindings) findings = gb_findings_new (trace, NULL, &error);

  g_assert_no_error (error);
  for (guint i = 0; i < findings->items->len; i++)
    assert_utf8 (((const GbFinding *) findings->items->pdata[i])->summary);

  GbTopLists *leaders = gb_top_lists_new (trace, 3, NULL, &error);

  g_assert_no_error (error);
  gb_top_lists_free (leaders);
}

static void
describe_machine (GbTrace *trace)
{
  g_autoptr (GError) error = NULL;
  g_auto (GStrv) facts = gb_trace_list_facts (trace);
  g_autoptr (GArray) system = gb_system_describe (trace, &error);

  g_assert_no_error (error);
  for (guint i = 0; facts[i] != NULL; i++)
    assert_utf8 (facts[i]);
  for (guint i = 0; i < system->len; i++)
    assert_utf8 (g_array_index (system, GbDetail, i).text);
}

gboolean
gb_fuzz_import_path (const char *path)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GbTrace) trace = gb_import_open (path, &(GbImportOptions){ .rebuild = TRUE }, &error);

  g_assert_true ((trace == NULL) == (error != NULL));
  if (trace == NULL)
    return FALSE;
  assess (trace);
  look_for_issues (trace);
  describe_machine (trace);
  for (const GbTable *const *table = gb_tables_list (); *table != NULL; table++)
    read_table (trace, *table);
  return TRUE;
}

gboolean
gb_fuzz_import (const guint8 *data, gsize size)
{
  if (gb_fuzz_is_perf_data (data, size))
    return FALSE;

  g_autofree char *path = gb_test_write ("input", size > 0 ? data : (const guint8 *) "", (gssize) size);

  return gb_fuzz_import_path (path);
}
