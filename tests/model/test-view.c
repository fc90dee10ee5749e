/* What a graph shows: lines, series, search, and the links between rows and time. */
#include "model/session/gb-view-csv.h"
#include "tests/support/gb-fixture.h"

static GbGraph *
new_graph (GbTrace *trace, const char *keys, const char *data)
{
  g_autoptr (GbTimeline) timeline = gb_timeline_new (trace, (GbRange){ 0 });
  g_autoptr (GbGraphState) state = gb_graph_state_new (gb_table_sampled.guid);

  state->preset = gb_fixture_make_preset (keys, data);
  state->preset->chart_type = GB_CHART_STACKED_BARS;
  state->preset->n_bars = 10;

  GbGraph *graph = gb_graph_new (timeline, state);

  gb_graph_set_chart_width (graph, 10);
  return graph;
}

static GbGraph *
new_story_graph (const char *keys, const char *data)
{
  g_autoptr (GbTrace) trace = gb_fixture_open_story ();

  return new_graph (trace, keys, data);
}

static void
assert_lines (GbGraph *graph, const char *expected)
{
  guint32 count;
  g_autofree char *copied =
    gb_view_copy_selection (gb_fixture_settle (graph), &(GbSelection){ .inverted = TRUE }, 100, &count);

  g_assert_cmpstr (strchr (copied, '\n') + 1, ==, expected);
}

static void
assert_series (GbGraph *graph, const char *expected)
{
  const GbChartData *chart = gb_fixture_settle (graph)->chart;
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < chart->series->len; i++)
    {
      g_string_append_printf (text, "%s:", g_array_index (chart->series, GbSeries, i).label);
      for (guint bucket = 0; bucket < chart->n_buckets; bucket++)
        g_string_append_printf (text, " %.0f", g_array_index (chart->series, GbSeries, i).values[bucket]);
      g_string_append_c (text, '\n');
    }
  assert_text (g_string_free (text, FALSE), expected);
}

static void
switch_series (GbGraph *graph, guint32 line, gboolean on)
{
  g_autoptr (GPtrArray) nodes = g_ptr_array_new ();
  g_autoptr (GPtrArray) none = g_ptr_array_new ();

  g_ptr_array_add (nodes, gb_fixture_get_entry (graph, line)->node);
  gb_graph_set_series (graph, on ? nodes : none, on ? none : nodes);
}

static void
select_line (GbGraph *graph, guint32 line)
{
  gb_selection_set (gb_graph_begin_select (graph),
                    gb_outline_get_line (gb_fixture_settle (graph)->outline, line).path, TRUE);
  gb_graph_end_select (graph);
}

static void
test_shares_follow_the_view (void)
{
  g_autoptr (GbTrace) trace = gb_fixture_open_story ();
  g_autoptr (GbPreset) preset =
    gb_fixture_make_preset ("Process,Module", "Count,Weight,Weight (in view),% Weight,% of Parent");

  assert_text (gb_fixture_ask (trace, preset, (GbRange){ MS (597) + MS (1) / 2, MS (601) + MS (1) / 2 }),
               "tool.exe (200) > lib.dll = 5 5.000000 4.000000 50.00 100.00\n"
               "app.exe (100) > net.dll = 2 2.000000 1.500000 18.75 60.00\n"
               "app.exe (100) > lib.dll = 1 1.000000 1.000000 12.50 40.00\n"
               "Idle (0) > kernel.exe = 2 2.000000 1.500000 18.75 100.00\n");
}

static void
test_idle_has_no_share_of_its_parent (void)
{
  g_autoptr (GbGraph) graph = new_story_graph ("Process", "% of Parent");

  assert_lines (graph, "Idle (0)\t\napp.exe (100)\t66.67\ntool.exe (200)\t33.33\n");
}

static void
test_only_callees_open_together (void)
{
  g_autoptr (GbGraph) graph = new_story_graph ("Process,Stack", "Count");
  const char *whole = "Idle (0)\t\t1,100\napp.exe "
                      "(100)\t\t600\n\t[Root]\t600\n\tapp.exe!?\t600\n\tlib.dll!?\t600\n\tlib.dll!?\t600\n\t|"
                      "- net.dll!?\t400\n\t|- lib.dll!?<itself>\t200\ntool.exe (200)\t\t300\n";

  gb_graph_set_expansion (graph, gb_fixture_get_entry (graph, 1), GB_EXPANSION_OPEN);
  gb_graph_set_expansion (graph, gb_fixture_get_entry (graph, 2), GB_EXPANSION_OPEN);
  assert_lines (graph, whole);

  /* They stay open through a view that lacks them, and through a sort. */
  gb_timeline_zoom_to (gb_graph_get_timeline (graph), (GbRange){ MS (901), MS (1000) });
  assert_lines (graph, "Idle (0)\t\t200\n");
  gb_timeline_go (gb_graph_get_timeline (graph), GB_HISTORY_BACK);
  assert_lines (graph, whole);

  GbPreset *preset = gb_graph_begin_edit (graph);

  gb_preset_sort_by (preset, 2, GB_SORT_ASCENDING, FALSE);
  gb_graph_end_edit (graph, preset);
  g_assert_cmpuint (gb_fixture_settle (graph)->outline->n_lines, ==, 9);
  /* The heaviest callee is the last now. */
  g_assert_cmpuint (
    gb_outline_find_heaviest_child (gb_fixture_settle (graph)->outline, gb_fixture_get_entry (graph, 5)), ==,
    7);
}

static void
test_series (void)
{
  g_autoptr (GbGraph) graph = new_story_graph ("Process,Module", "% Weight");

  assert_series (graph, "app.exe (100): 50 50 50 50 50 50 0 0 0 0\ntool.exe (200): 0 0 0 0 0 50 50 50 0 0\n");
  switch_series (graph, 0, TRUE);
  switch_series (graph, 2, FALSE);
  assert_series (graph,
                 "Idle (0): 50 50 50 50 50 0 50 50 100 100\napp.exe (100): 50 50 50 50 50 50 0 0 0 0\n");

  /* In a stack a row counts once, and an inner series stays on when its parent closes. */
  switch_series (graph, 0, FALSE);
  gb_graph_set_expansion (graph, gb_fixture_get_entry (graph, 1), GB_EXPANSION_OPEN);
  switch_series (graph, 2, TRUE);
  gb_graph_collapse_all (graph);

  const GbChartData *chart = gb_fixture_settle (graph)->chart;

  g_assert_cmpuint (chart->series->len, ==, 2);
  g_assert_cmpstr (g_array_index (chart->series, GbSeries, 1).label, ==, "net.dll");
  g_assert_cmpfloat_with_epsilon (g_array_index (chart->series, GbSeries, 0).values[0], 16.5, 1e-6);
  g_assert_cmpfloat_with_epsilon (g_array_index (chart->series, GbSeries, 1).values[0], 33.5, 1e-6);
}

static void
test_idle_is_left_out_of_mixed_series (void)
{
  g_autoptr (GbGraph) graph = new_story_graph ("CPU", "Weight (in view)");

  assert_lines (graph, "0\t1,000.000000\n1\t1,000.000000\n");
  assert_series (graph, "CPU 0: 100000000 100000000 100000000 100000000 100000000 100000000 0 0 0 0\nCPU 1: "
                        "0 0 0 0 0 100000000 100000000 100000000 0 0\n");
}

static void
test_small_series_add_up_as_other (void)
{
  g_autoptr (GbGraph) graph = new_story_graph ("TimeStamp", "Count");
  const GbChartData *chart = gb_fixture_settle (graph)->chart;
  double total = 0;

  g_assert_cmpuint (chart->series->len, ==, GB_N_SERIES_COLORS + 1);
  g_assert_cmpuint (chart->n_in_other, ==, 800 - GB_N_SERIES_COLORS);
  for (guint i = 0; i < chart->series->len * chart->n_buckets; i++)
    total += g_array_index (chart->series, GbSeries, i / chart->n_buckets).values[i % chart->n_buckets];
  g_assert_cmpfloat (total, ==, 900);
}

static void
test_a_process_keeps_its_color (void)
{
  g_autoptr (GbGraph) graph = new_story_graph ("Process", "Count");
  guint64 tool = gb_fixture_get_entry (graph, 2)->node->path;
  g_autoptr (GbGraph) by_name =
    new_graph (gb_timeline_get (gb_graph_get_timeline (graph))->trace, "Process Name", "Count");

  gb_timeline_zoom_to (gb_graph_get_timeline (by_name), (GbRange){ MS (700), MS (800) });
  g_assert_cmpint (gb_chart_data_get_color (gb_fixture_settle (graph)->chart, tool), ==, 1);
  g_assert_cmpint (g_array_index (gb_fixture_settle (by_name)->chart->series, GbSeries, 0).color, ==, 1);
}

static void
test_rows_and_time_light_each_other (void)
{
  g_autoptr (GbGraph) graph = new_story_graph ("Process", "Count");
  GbTimeline *timeline = gb_graph_get_timeline (graph);

  select_line (graph, 2);
  gb_timeline_select (timeline, (GbRange){ MS (550), MS (520) });

  const GbView *view = gb_fixture_settle (graph);
  const GbActivity *activity = gb_timeline_get (timeline)->activity;

  g_assert_cmpuint (activity->n_rows, ==, 300);
  g_assert_cmpmem (activity->active, 10, "\0\0\0\0\0\1\1\1\1\0", 10);
  for (guint32 i = 0; i < 3; i++)
    {
      GbLine line = gb_outline_get_line (view->outline, i);

      g_assert_cmpint (gb_view_is_tinted (view, &line), ==, i > 0);
    }
}

static char *
search (GbGraph *graph, const char *text, GbSearchStep step)
{
  gb_graph_search (graph, text, step);

  const GbView *view = gb_fixture_settle (graph);
  GbLine line =
    gb_outline_get_line (view->outline, gb_outline_find (view->outline, gb_graph_get_cursor (graph)));
  GString *csv = g_string_new (NULL);

  g_autoptr (GbDataWriter) writer = gb_data_writer_new (GB_DATA_CSV, csv);

  gb_view_csv_write_line (writer, view->outline->pivot, gb_view_get_layout (view), &line);
  return g_string_free (csv, FALSE);
}

static void
test_search_looks_inside (void)
{
  g_autoptr (GbGraph) graph = new_story_graph ("Process,Stack", "Count,unique:Thread ID");

  assert_text (search (graph, "LIB", GB_SEARCH_FROM_HERE),
               "app.exe (100),[Root]/app.exe!?/lib.dll!?,600,1\n");
  assert_text (search (graph, "lib.", GB_SEARCH_FROM_HERE),
               "app.exe (100),[Root]/app.exe!?/lib.dll!?,600,1\n");
  assert_text (search (graph, "lib", GB_SEARCH_NEXT),
               "app.exe (100),[Root]/app.exe!?/lib.dll!?/lib.dll!?,600,1\n");
  assert_text (search (graph, "lib", GB_SEARCH_NEXT), "tool.exe (200),[Root]/tool.exe!?/lib.dll!?,300,1\n");
  assert_text (search (graph, "lib", GB_SEARCH_NEXT), "app.exe (100),[Root]/app.exe!?/lib.dll!?,600,1\n");
  assert_text (search (graph, "lib", GB_SEARCH_PREVIOUS),
               "tool.exe (200),[Root]/tool.exe!?/lib.dll!?,300,1\n");
  /* A data column's match is a row of the table. */
  assert_text (search (graph, "101", GB_SEARCH_NEXT),
               "app.exe (100),[Root]/app.exe!?/lib.dll!?/lib.dll!?/net.dll!?,1,101\n");
  /* No match leaves the cursor where it is. */
  assert_text (search (graph, "absent", GB_SEARCH_NEXT),
               "app.exe (100),[Root]/app.exe!?/lib.dll!?/lib.dll!?/net.dll!?,1,101\n");
}

/* For every line, Filter To keeps just its rows and Filter Out just the others. */
static void
test_filter_to_each_line (void)
{
  g_autoptr (GbGraph) graph = new_story_graph ("Thread Name,Process,Stack,Address,Weight,% Weight", "Count");
  GbTrace *trace = gb_timeline_get (gb_graph_get_timeline (graph))->trace;

  gb_graph_set_expansion (graph, gb_fixture_get_entry (graph, 0), GB_EXPANSION_ALL_OPEN);

  const GbOutline *outline = gb_fixture_settle (graph)->outline;

  g_assert_cmpuint (outline->n_lines, >, 20);
  for (guint32 i = 0; i < 2 * outline->n_lines; i++)
    {
      const GbNode *node = outline->entries[i / 2].node;
      g_auto (GbSelection) selection = { 0 };
      g_autoptr (GbPreset) preset = gb_fixture_make_preset ("", "Count");
      g_autofree char *expected = g_strdup_printf (" = %u\n", i % 2 ? node->n_rows : 2000 - node->n_rows);

      gb_selection_set (&selection, node->path, TRUE);

      g_autofree char *query = gb_selection_to_query (&selection, outline);

      gb_preset_add_filter (preset, &gb_table_sampled, query, i % 2 != 0);
      assert_text (gb_fixture_ask (trace, preset, outline->pivot->slice->range), expected);
    }
}

static void
test_timeline_history (void)
{
  g_autoptr (GbTrace) trace = gb_fixture_open_story ();
  g_autoptr (GbTimeline) timeline = gb_timeline_new (trace, (GbRange){ 0 });
  const GbTimelineState *state = gb_timeline_get (timeline);

  gb_timeline_scale (timeline, 0.5, MS (800));
  g_assert_true (gb_range_equal (state->range, (GbRange){ MS (400), MS (900) }));
  gb_timeline_zoom_to (timeline, (GbRange){ MS (-50), MS (50) });
  g_assert_true (gb_range_equal (state->range, (GbRange){ 0, MS (100) }));
  gb_timeline_unzoom (timeline);
  gb_timeline_go (timeline, GB_HISTORY_BACK);
  gb_timeline_go (timeline, GB_HISTORY_BACK);
  g_assert_cmpint (state->range.start_ns, ==, MS (400));
  gb_timeline_go (timeline, GB_HISTORY_FORWARD);
  g_assert_cmpint (state->range.end_ns, ==, MS (100));
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/view/shares-follow-the-view", test_shares_follow_the_view);
  gb_test_add ("/view/only-callees-open-together", test_only_callees_open_together);
  gb_test_add ("/view/series", test_series);
  gb_test_add ("/view/idle-is-left-out-of-mixed-series", test_idle_is_left_out_of_mixed_series);
  gb_test_add ("/view/small-series-add-up-as-other", test_small_series_add_up_as_other);
  gb_test_add ("/view/a-process-keeps-its-color", test_a_process_keeps_its_color);
  gb_test_add ("/view/rows-and-time-light-each-other", test_rows_and_time_light_each_other);
  gb_test_add ("/view/search-looks-inside", test_search_looks_inside);
  gb_test_add ("/view/filter-to-each-line", test_filter_to_each_line);
  gb_test_add ("/view/timeline-history", test_timeline_history);
  gb_test_add ("/view/idle-has-no-share-of-its-parent", test_idle_has_no_share_of_its_parent);
  return gb_test_run ();
}
