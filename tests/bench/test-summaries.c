/* On a trace of several chunks, what is kept from one zoom or one run to the next changes no answer. */
#include "model/session/gb-view-csv.h"
#include "model/tables/gb-table-precise.h"
#include "model/tables/gb-table-states.h"
#include "model/trace/gb-tree-cache.h"
#include "tests/bench/gb-big-trace.h"
#include "tests/support/gb-fixture.h"

#define CHART_WIDTH 4

static char *
describe_view (GbTrace *trace, GbPlan *plan, GbRange range, double *charted)
{
  g_autoptr (GbView) closed =
    gb_view_compute (gb_view_request_new (trace, plan, range, CHART_WIDTH), NULL, NULL, NULL);
  GbViewRequest *request = gb_view_request_new (trace, plan, range, CHART_WIDTH);
  GString *text = g_string_new (NULL);
  g_autoptr (GbDataWriter) csv = gb_data_writer_new (GB_DATA_CSV, text);

  *gb_id_map_slot (&request->expansion, closed->outline->entries[1].node->path) = GB_EXPANSION_OPEN;

  g_autoptr (GbView) view = gb_view_compute (request, NULL, NULL, NULL);

  gb_view_csv_write (view, csv);
  g_string_append_printf (text, "%u of %u", (guint) view->n_kept, (guint) view->n_rows_in_view);
  for (guint i = 0; view->chart->histogram != NULL &&
                    i < view->chart->histogram->n_bins * view->chart->histogram->n_series;
       i++)
    g_string_append_printf (text, " %u", view->chart->histogram->counts[i]);
  *charted = 0;
  for (guint series = 0; series < view->chart->series->len; series++)
    for (guint i = 0; view->chart->histogram == NULL && i < view->chart->n_buckets; i++)
      *charted += g_array_index (view->chart->series, GbSeries, series).values[i];
  return g_string_free (text, FALSE);
}

static void
test_zooms (void)
{
  g_autofree char *path = gb_test_path ("busy.etl");
  g_autoptr (GbLibrary) library = gb_library_new ();
  g_autoptr (GRand) random = g_rand_new_with_seed (20);

  g_assert_cmpuint (gb_big_trace_write ("cached", 0.07, path, NULL), >, (guint64) 3 * GB_CHUNK_ROWS);

  g_autoptr (GbTrace) trace = gb_fixture_open_path (path);
  const GbRange whole = gb_trace_get_info (trace)->recorded;

  for (guint step = 0; step < 6; step++)
    {
      const GbTable *table = step % 3 == 2 ? &gb_table_thread_states : &gb_table_precise;
      g_autoptr (GbPreset) preset = gb_preset_copy (
        gb_library_find (library, table, step % 3 == 1 ? "Histogram of Waits" : NULL, NULL, NULL));
      const gint64 part_ns = gb_range_length (whole) / 100;
      const GbRange range = { whole.start_ns + part_ns * g_rand_int_range (random, 0, 25),
                              whole.end_ns - part_ns * g_rand_int_range (random, 0, 25) };
      double expected_area;
      double area;

      if (step >= 3)
        gb_preset_add_filter (preset, table, "[CPU]:<>1", TRUE);

      g_autoptr (GbPlan) plan = gb_plan_new (preset, table);

      gb_slice_allow_reuse (G_MAXUINT);

      g_autofree char *expected = describe_view (trace, plan, range, &expected_area);

      gb_slice_allow_reuse (0);
      for (guint repeat = 0; repeat < 2; repeat++)
        {
          assert_text (describe_view (trace, plan, range, &area), expected);
          g_assert_cmpfloat_with_epsilon (area, expected_area, expected_area * 1e-6 + 1e-9);
        }
    }
}

static void
test_tree_cache (void)
{
  g_autoptr (GbTrace) trace = gb_fixture_open_story ();
  const GbStore *store = gb_trace_get_store (trace);
  const guint32 n_stacks = gb_store_count_rows (store, "stack");
  g_autofree gint64 *nodes = g_new (gint64, n_stacks);
  g_autofree gint64 *loaded_nodes = NULL;

  for (guint32 i = 0; i < n_stacks; i++)
    nodes[i] = i;
  g_assert_true (gb_trace_look_up (trace, GB_LOOKUP_STACK_NODE, nodes, n_stacks, NULL));

  const GbTree *tree = gb_trace_get_stack_tree (trace);
  const gsize size = tree->n_nodes * sizeof (guint32);
  g_autofree guint32 *renamed = g_memdup2 (tree->names, size);

  gb_tree_cache_save (store, tree->names, tree->n_nodes, tree, nodes);
  /* As in another run, whose string ids differ. */
  for (guint32 i = 0; i < tree->n_nodes; i++)
    renamed[i] += 1000;

  GbTree *loaded = gb_tree_cache_load (store, renamed, tree->n_nodes, &loaded_nodes);

  g_assert_cmpmem (loaded->parents, size, tree->parents, size);
  g_assert_cmpmem (loaded->ends, size, tree->ends, size);
  g_assert_cmpmem (loaded->names, size, renamed, size);
  g_assert_cmpmem (loaded_nodes, n_stacks * sizeof (gint64), nodes, n_stacks * sizeof (gint64));
  gb_tree_free (loaded);
  /* Symbols that join two names give another tree. */
  renamed[1] = renamed[0];
  g_assert_null (gb_tree_cache_load (store, renamed, tree->n_nodes, &loaded_nodes));
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/summaries/zooms", test_zooms);
  gb_test_add ("/summaries/tree-cache", test_tree_cache);
  return gb_test_run ();
}
