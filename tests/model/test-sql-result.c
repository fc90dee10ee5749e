/* The result of a query as a table: its types, its place in time, and its life in tabs and profiles. */
#include "model/base/gb-error.h"
#include "model/profile/gb-preset-edit.h"
#include "model/session/gb-sql-tab.h"
#include "model/sql/gb-sql-history.h"
#include "model/sql/gb-sql-parameters.h"
#include "model/sql/gb-table-sql.h"
#include "model/table/gb-rows.h"
#include "tests/support/gb-ask-sql.h"

#define BY_PROCESS "SELECT process_name, count(*) AS samples\nFROM cpu_usage_sampled GROUP BY 1 ORDER BY 2"

static char *
run (GbTrace *trace, const char *sql)
{
  g_autoptr (GError) error = NULL;
  guint32 n_rows;
  char *parameters = gb_sql_run (trace, sql, &n_rows, NULL, NULL, &error);

  g_assert_no_error (error);
  return parameters;
}

static GbGraph *
show (GbWorkspace *workspace, const char *sql)
{
  g_autofree char *parameters = run (gb_workspace_get_trace (workspace), sql);
  GbGraph *graph = gb_sql_tab_show (workspace, gb_workspace_get_current (workspace), parameters);

  gb_graph_set_chart_width (graph, 300);
  return graph;
}

/* The first column, in the order shown. */
static char *
list_rows (GbGraph *graph)
{
  const GbOutline *outline = gb_fixture_settle (graph)->outline;
  GString *text = g_string_new (NULL);

  for (guint32 i = 0; i < outline->n_lines; i++)
    {
      GbLine line = gb_outline_get_line (outline, i);

      gb_format_append (text, &outline->pivot->layout.fields[0].cell_format,
                        gb_line_get_value (outline->pivot, &line, 0), outline->pivot->slice->trace,
                        GB_NOTATION_PLAIN);
      g_string_append_c (text, ' ');
    }
  return g_string_free (text, FALSE);
}

static void
test_types (void)
{
  g_autoptr (GbTrace) trace = gb_fixture_open_story ();
  g_autofree char *parameters =
    run (trace, "SELECT cpu, stack, address, avg(weight), min(timestamp), count(*) AS waits, 0.5 AS half, "
                "1 AS size_bytes, 2 AS seen_at, 'x' AS text_ns, 1 << 62 AS far_at, percent_weight, cpu, "
                "NULL AS \"[a]\nb\" FROM cpu_usage_sampled");

  assert_text (
    g_strndup (parameters, gb_sql_parameters_parse (parameters, NULL) - parameters),
    "--column id cpu\n--column stack stack\n--column address address\n--column duration avg(weight)\n"
    "--column timestamp min(timestamp)\n--column number waits\n--column real half\n"
    "--column size size_bytes\n--column timestamp seen_at\n--column text text_ns\n--column field far_at\n"
    "--column real percent_weight\n--column id cpu_13\n--column field (a) b\n--query\n");
}

static void
test_timeline (void)
{
  g_autoptr (GbTrace) trace = gb_fixture_open_story ();
  g_autoptr (GbWorkspace) workspace = gb_workspace_new (trace);
  GbGraph *graph =
    show (workspace, "SELECT process_name, min(timestamp), max(timestamp) FROM cpu_usage_sampled "
                     "WHERE thread_id > 0 GROUP BY 1 UNION ALL SELECT 'always', NULL, NULL");

  g_assert_cmpuint (gb_workspace_get_tabs (workspace)->len, ==, 1);
  assert_text (list_rows (graph), "app.exe tool.exe always ");
  g_assert_nonnull (gb_graph_get_view (graph)->lanes);
  gb_timeline_zoom_to (gb_graph_get_timeline (graph), (GbRange){ MS (700), MS (900) });
  assert_text (list_rows (graph), "tool.exe always ");

  g_assert_true (show (workspace, "SELECT timestamp, count(*) FROM cpu_usage_sampled GROUP BY 1") == graph);
  g_assert_null (gb_fixture_settle (graph)->lanes);
  g_assert_cmpuint (gb_graph_get_view (graph)->chart->plots->len, ==, 1);
}

static void
test_stacks (void)
{
  g_autoptr (GbTrace) trace = gb_fixture_open_story ();
  g_autoptr (GbWorkspace) workspace = gb_workspace_new (trace);
  GbGraph *graph = show (workspace, "SELECT stack, count(*) AS n FROM cpu_usage_sampled GROUP BY 1");
  GbPreset *preset = gb_graph_begin_edit (graph);
  g_autofree char *expected = gb_fixture_count (trace, "Stack");

  gb_preset_move_column (preset, gb_graph_get_table (graph), 0, 0, GB_ZONE_KEYS);
  gb_preset_sort_by (preset, 1, GB_SORT_DESCENDING, FALSE);
  gb_graph_end_edit (graph, preset);
  assert_text (gb_fixture_describe (gb_fixture_settle (graph)->outline->pivot), expected);

  show (workspace, "SELECT process_tree FROM processes WHERE process_name = 'app.exe'");
  g_assert_cmpint (gb_graph_get_table (graph)->columns[0].type, ==, GB_TYPE_TEXT);
  assert_text (list_rows (graph), "app.exe (100) ");
}

static void
test_editing (void)
{
  g_autoptr (GbTrace) trace = gb_fixture_open_story ();
  g_autoptr (GbWorkspace) workspace = gb_workspace_new (trace);
  GbGraph *graph = show (workspace, BY_PROCESS);
  GbPreset *preset = gb_graph_begin_edit (graph);

  assert_text (list_rows (graph), "tool.exe app.exe Idle ");
  g_assert_false (gb_workspace_is_modified (workspace, graph));
  gb_preset_add_filter (preset, gb_graph_get_table (graph), "[samples]:<1000", TRUE);
  gb_graph_end_edit (graph, preset);
  assert_text (list_rows (show (workspace, BY_PROCESS " DESC")), "app.exe tool.exe ");
  assert_text (list_rows (show (workspace, "SELECT 7 AS other")), "7 ");
  gb_tab_revert (gb_workspace_get_current (workspace), GB_HISTORY_BACK);
  assert_text (list_rows (graph), "app.exe tool.exe ");
  gb_graph_set_preset (
    graph, gb_library_find (gb_workspace_get_library (workspace), &gb_table_sql_result, NULL, NULL, NULL));
  assert_text (list_rows (graph), "Idle app.exe tool.exe ");
}

static void
test_saving (void)
{
  g_autoptr (GbTrace) trace = gb_fixture_open_story ();
  g_autoptr (GbTrace) other = gb_trace_new_edition (trace);
  g_autoptr (GbWorkspace) workspace = gb_workspace_new (trace);
  g_autoptr (GbWorkspace) later = gb_workspace_new (other);
  GbGraph *graph = show (workspace, BY_PROCESS " -- <&\"\t");
  GbLibrary *library = gb_workspace_get_library (workspace);
  g_autoptr (GbPreset) mine = gb_graph_begin_edit (graph);
  g_autoptr (GbProfile) saved = gb_workspace_save (workspace, GB_SAVE_FOR_ANY_TRACE);
  g_autofree char *xml = gb_profile_to_xml (saved);
  g_autoptr (GbProfile) loaded = gb_profile_parse (xml, strlen (xml), NULL);

  gb_workspace_apply (later, loaded, "saved");

  GbGraph *restored = gb_sql_tab_find_result (gb_workspace_get_current (later));

  gb_graph_set_chart_width (restored, 300);
  g_assert_cmpstr (gb_sql_tab_get_query (restored), ==, BY_PROCESS " -- <&\"\t");
  assert_text (list_rows (restored), "tool.exe app.exe Idle ");

  mine->name[0] = 'X';
  g_assert_true (gb_library_save (library, &gb_table_sql_result, mine, NULL));
  show (workspace, "SELECT 7");
  gb_graph_set_preset (graph, gb_library_find (library, &gb_table_sql_result, mine->name, NULL, NULL));
  assert_text (list_rows (graph), "tool.exe app.exe Idle ");
}

static void
test_foreign_parameters (void)
{
  static const char *const cases[][2] = {
    { "--column number a\n--query\nATTACH 'x' AS y", "can only read" },
    { "--column number a\n--query\nSELECT 'text' AS a", "another type" },
    { "--column timestamp a\n--query\nSELECT 1 << 62 AS a", "another type" },
    { "--column stack a\n--column\n--query\nSELECT 1 AS a, 2", "other columns" },
    { "--column stack a\n--query\nSELECT '[Root]/none' AS a", "another type" },
    { "SELECT 1", "other columns" },
    { "--column ", "is empty" },
  };
  g_autoptr (GbTrace) trace = gb_fixture_open_story ();

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;

      g_assert_null (
        gb_rows_open (gb_table_sql_result.specialize (cases[i][0]), trace, cases[i][0], NULL, &error));
      g_assert_error (error, GB_ERROR, GB_ERROR_QUERY);
      assert_holds (error->message, cases[i][1]);
    }
}

static void
test_refusals (void)
{
  static const char *const cases[][2] = {
    { FOR_EVER "SELECT hex(zeroblob(50000)) || i FROM n", "too large" },
    { FOR_EVER "SELECT i, i, i, i, i, i, i, i, i, i, i, i, i, i, i, i, i, i, i, i FROM n",
      "after 500,000 rows" },
    { "SELECT '\033'", "column 9: a query cannot hold control characters" },
  };
  g_autoptr (GbTrace) trace = gb_fixture_open_story ();

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;
      guint32 n_rows;

      assert_text (gb_sql_run (trace, cases[i][0], &n_rows, NULL, NULL, &error), NULL);
      assert_holds (error->message, cases[i][1]);
    }
}

static void
test_history (void)
{
  for (guint i = 0; i < 2 * GB_SQL_HISTORY_LENGTH; i++)
    {
      g_autofree char *sql = g_strdup_printf ("SELECT %u;\n\\", i);

      g_assert_true (gb_sql_history_add (sql, NULL));
    }
  g_assert_true (gb_sql_history_add ("SELECT 38;\n\\", NULL));

  g_auto (GStrv) queries = gb_sql_history_load ();

  g_assert_cmpuint (g_strv_length (queries), ==, GB_SQL_HISTORY_LENGTH);
  g_assert_cmpstr (queries[0], ==, "SELECT 38;\n\\");
  g_assert_cmpstr (queries[2], ==, "SELECT 37;\n\\");
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/sql-result/types", test_types);
  gb_test_add ("/sql-result/timeline", test_timeline);
  gb_test_add ("/sql-result/stacks", test_stacks);
  gb_test_add ("/sql-result/editing", test_editing);
  gb_test_add ("/sql-result/saving", test_saving);
  gb_test_add ("/sql-result/foreign-subjects", test_foreign_parameters);
  gb_test_add ("/sql-result/refusals", test_refusals);
  gb_test_add ("/sql-result/history", test_history);
  return gb_test_run ();
}
