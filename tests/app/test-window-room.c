/* How the window shares its room among panes and graphs. */
#include "app/cli/gb-view-options.h"
#include "app/demo/gb-demo.h"
#include "app/window/gb-settings.h"
#include "tests/support/gb-driver.h"
#include "tests/support/gb-schedule.h"
#include "widgets/chart/gb-chart.h"
#include "widgets/controls/gb-ui.h"
#include "widgets/graph/gb-graph-panel.h"
#include "widgets/panes/gb-bookmarks-pane.h"
#include "widgets/panes/gb-explorer.h"
#include "widgets/panes/gb-functions-pane.h"
#include "widgets/panes/gb-issues-pane.h"
#include "widgets/table/gb-legend.h"
#include "widgets/table/gb-row-list.h"
#include "widgets/table/gb-table-view.h"

#define MINIMIZE "Minimize or Restore the Graph"

static GbWindow *
start_on_a_laptop (void)
{
  g_autoptr (GKeyFile) settings = gb_settings_load ();

  g_key_file_set_string (settings, "Window", "size", "1366;768;");
  g_key_file_set_boolean (settings, "Window", "open-at-hot-path", TRUE);
  gb_settings_save (settings);
  return gb_driver_start_demo ();
}

static const GPtrArray *
get_graphs (GbWindow *window)
{
  return gb_tab_get_graphs (gb_workspace_get_current (gb_window_get_workspace (window)));
}

static gboolean
is_minimized (GbWindow *window, guint index)
{
  return gb_graph_get_state (get_graphs (window)->pdata[index])->is_minimized;
}

static gboolean
is_shown (GbWindow *window, const char *action)
{
  gb_driver_rest ();

  g_autoptr (GVariant) state = g_action_group_get_action_state (G_ACTION_GROUP (window), action);

  return g_variant_get_boolean (state);
}

static GtkRequisition
measure (gpointer widget)
{
  gb_driver_locate (widget, 0, 0);
  return (GtkRequisition){ gtk_widget_get_width (widget), gtk_widget_get_height (widget) };
}

static void
expect_in_sight (GtkWidget *widget)
{
  GtkWidget *viewport = gtk_widget_get_ancestor (widget, GTK_TYPE_VIEWPORT);

  for (guint attempt = 0; gb_driver_locate (widget, 0, 0).y < gb_driver_locate (viewport, 0, 0).y ||
                          gb_driver_locate (widget, 0, 1).y > gb_driver_locate (viewport, 0, 1).y;
       attempt++)
    g_assert_cmpuint (attempt, <, 20);
}

static GtkWidget *
get_focused_panel (GbWindow *window)
{
  gb_driver_locate (window, 0, 0);
  return gtk_widget_get_ancestor (gtk_window_get_focus (GTK_WINDOW (window)), GB_TYPE_GRAPH_PANEL);
}

static GtkWidget *
find_in (GtkWidget *widget, GType type)
{
  GtkWidget *found = G_OBJECT_TYPE (widget) == type ? widget : NULL;

  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL && found == NULL;
       child = gtk_widget_get_next_sibling (child))
    found = find_in (child, type);
  return found;
}

static void
test_laptop (void)
{
  GbWindow *window = start_on_a_laptop ();
  GtkWidget *rows = gtk_window_get_focus (GTK_WINDOW (window));

  g_assert_true (GB_IS_ROW_LIST (rows));
  g_assert_cmpint (measure (rows).height / gb_row_list_get_row_height (rows), >=, 14);
  expect_in_sight (gb_driver_find ("Not in This Trace"));
  g_assert_false (is_shown (window, "show-assistant"));
  gb_driver_send ("key F1");
  gb_driver_find ("Analysis Assistant");
  gb_driver_send ("key F1");
  g_assert_false (is_shown (window, "show-assistant"));
  gb_driver_close (window);
}

static void
test_minimize_and_maximize (void)
{
  GbWindow *window = gb_driver_start_demo ();
  GtkWidget *chart = gb_driver_find_type (GB_TYPE_CHART);
  const int height = measure (chart).height;

  gb_driver_send ("key F11");
  g_assert_cmpint (measure (chart).height, >, height * 3 / 2);
  gb_driver_send ("key F11");
  g_assert_cmpint (measure (chart).height, ==, height);

  gb_driver_click_on (MINIMIZE);
  g_assert_false (gtk_widget_get_mapped (chart));
  gb_driver_send ("key ctrl+z");
  g_assert_true (gtk_widget_get_mapped (chart));
  gb_driver_send ("key shift+F11 ctrl+f");
  g_assert_true (gtk_widget_get_mapped (chart));
  gb_driver_send ("key Escape shift+F11");
  gb_driver_close (window);

  g_autofree char *path = gb_test_path ("demo.etl");

  window = gb_driver_start (path, NULL);
  gb_driver_find (MINIMIZE);
  g_assert_true (is_minimized (window, 0));
  g_assert_false (is_minimized (window, 1));
  gb_driver_close (window);
}

static void
test_functions_follow_the_tab (void)
{
  GbWindow *window = start_on_a_laptop ();

  g_assert_true (is_shown (window, "show-functions"));
  const int width = measure (gb_driver_find_type (ADW_TYPE_TAB_BAR)).width;

  gb_driver_send ("key ctrl+n");
  g_assert_false (is_shown (window, "show-functions"));
  g_assert_cmpint (measure (gb_driver_find_type (ADW_TYPE_TAB_BAR)).width, ==, width);
  gb_driver_send ("key ctrl+w");
  g_assert_true (is_shown (window, "show-functions"));
  gb_driver_close (window);
}

static void
test_functions_beside_events (void)
{
  GbWindow *window = start_on_a_laptop ();
  GbFunctionList *list = gb_functions_pane_get_list (gb_driver_find_type (GB_TYPE_FUNCTIONS_PANE));

  gb_driver_click_on ("By Provider and Task");
  gb_driver_send ("key Escape");
  g_assert_true (gb_driver_get_graph (window) == get_graphs (window)->pdata[1]);
  while (gb_function_list_is_busy (list))
    gb_driver_rest ();
  assert_text (g_strdup (gb_function_list_get_view (list)->chosen.itself.name),
               "imaging.dll!Jpeg::InverseDct");
  gb_driver_close (window);
}

static void
test_functions_yield_to_an_issue (void)
{
  GbWindow *window = start_on_a_laptop ();

  gb_driver_find ("3 Issues");
  gb_driver_send ("key ctrl+shift+y");
  gb_driver_find ("Details");
  g_assert_false (is_shown (window, "show-functions"));
  gb_driver_click_on ("3 Issues");
  g_assert_true (is_shown (window, "show-functions"));
  gb_driver_close (window);
}

static void
test_graphs_scroll_into_view (void)
{
  GbWindow *window = gb_driver_start_demo ();
  GtkWidget *first = get_focused_panel (window);

  gb_driver_send ("key ctrl+g");
  gb_driver_type ("Disk Usage\n");
  g_assert_true (get_focused_panel (window) != first);
  expect_in_sight (get_focused_panel (window));
  gb_driver_send ("key ctrl+shift+b");
  expect_in_sight (get_focused_panel (window));
  gb_graph_set_display (get_graphs (window)->pdata[0], GB_DISPLAY_TABLE);
  expect_in_sight (first);

  /* An undo shows the graph that it changes, which is not the focused one. */
  gb_graph_set_heights (get_graphs (window)->pdata[0], 600, 700);
  gb_graph_set_heights (get_graphs (window)->pdata[0], 600, 300);
  gb_driver_send ("key ctrl+shift+t");
  expect_in_sight (get_focused_panel (window));
  gb_driver_send ("key ctrl+z");
  expect_in_sight (get_focused_panel (window));
  gb_driver_send ("key ctrl+z ctrl+z");
  g_assert_true (get_focused_panel (window) != first);
  expect_in_sight (first);
  gb_driver_close (window);
}

static void
test_drop_makes_a_tab (void)
{
  GbWindow *window = gb_driver_start_demo ();

  gb_driver_send ("key ctrl+shift+w");

  const GbPoint to = gb_driver_locate (gb_driver_find ("No Tabs"), 0.5, 0.5);

  gb_driver_drag (gb_driver_locate (gb_driver_find ("CPU Usage (Sampled)"), 0.5, 0.5), to);
  gb_driver_expect_rows ("Total; Count 24,000");
  g_assert_cmpuint (get_graphs (window)->len, ==, 1);
  gb_driver_close (window);
}

static void
test_large_text (void)
{
  GbWindow *window = gb_driver_start_demo ();
  GtkWidget *explorer = gb_driver_find_type (GB_TYPE_EXPLORER);
  const int width = measure (explorer).width;

  g_object_set (gtk_settings_get_default (), "gtk-font-name", "Sans 16.5", NULL);
  g_assert_cmpint (measure (explorer).width, ==, width * 3 / 2);
  gtk_settings_reset_property (gtk_settings_get_default (), "gtk-font-name");
  g_assert_cmpint (measure (explorer).width, ==, width);
  gb_driver_close (window);
}

static void
test_fold_row (void)
{
  GbWindow *window = gb_driver_start_demo ();
  GtkWidget *chart = gb_driver_find_type (GB_TYPE_CHART);
  const int top = gb_driver_locate (chart, 0, 0).y;

  gb_driver_send ("key alt+minus");
  gb_driver_find ("Folded");
  g_assert_cmpint (gb_driver_locate (chart, 0, 0).y, >, top);
  gb_driver_send ("key alt+minus");
  g_assert_cmpint (gb_driver_locate (chart, 0, 0).y, ==, top);
  gb_driver_close (window);
}

static void
expect_hidden (GbWindow *window, const char *action)
{
  for (guint attempt = 0; is_shown (window, action); attempt++)
    g_assert_cmpuint (attempt, <, 1000);
}

static void
test_details_come_and_go (void)
{
  GbWindow *window = gb_driver_start_demo ();
  GbGraph *events = get_graphs (window)->pdata[1];

  gb_driver_click_on ("By Provider and Task");
  gb_driver_send ("key Escape");
  for (guint round = 0; round < 2; round++)
    {
      gb_fixture_settle (events);
      gb_graph_pick (events, 0);
      gb_driver_find ("Details");
      gb_timeline_select (gb_graph_get_timeline (events), GB_NO_RANGE);
      expect_hidden (window, "show-details");
    }
  gb_driver_close (window);
}

/* Its switches have no stacks, though a sample of the trace has one. */
static void
test_nothing_to_say (void)
{
  g_autoptr (GbEtlWriter) writer = new_schedule (1);
  g_autoptr (GKeyFile) settings = gb_settings_load ();

  g_key_file_set_string (settings, "Window", "size", "1366;768;");
  g_key_file_set_boolean (settings, "Window", "open-at-hot-path", TRUE);
  gb_settings_save (settings);
  switch_to (writer, AT (1), 101, 0, WAS_IDLE);
  gb_fixture_add_sample (writer, AT (50), 100, 101, FRAMES (APP));
  switch_to (writer, AT (100), 0, 101, WAITS);
  switch_to (writer, AT (200), 101, 0, WAS_IDLE);

  g_autofree char *path = gb_fixture_save (writer, "switches.etl");
  GbWindow *window = gb_driver_start (path, NULL);

  gb_driver_find ("Functions");
  gb_driver_send ("key ctrl+n ctrl+g");
  gb_driver_type ("Wait Analysis\n");
  gb_driver_expect_rows ("a.exe (100)");
  expect_hidden (window, "show-functions");
  gb_driver_close (window);
}

static void
test_no_samples (void)
{
  g_autoptr (GbEtlWriter) writer = new_schedule (1);

  switch_to (writer, AT (1), 101, 0, WAS_IDLE);
  switch_to (writer, AT (100), 0, 101, WAITS);

  g_autofree char *path = gb_fixture_save (writer, "switches.etl");
  GbWindow *window = gb_driver_start (path, NULL);

  gb_driver_expect_rows ("a.exe (100)");
  assert_holds (gtk_widget_get_tooltip_text (gtk_widget_get_parent (gb_driver_find ("No CPU Samples"))),
                "wpr -start CPU");
  g_assert_false (
    pango_layout_is_ellipsized (gtk_label_get_layout (GTK_LABEL (gb_driver_find ("No CPU Samples")))));
  gb_driver_close (window);
}

static void
test_empty_graph_takes_a_line (void)
{
  GbWindow *window = gb_driver_start_demo ();

  gb_driver_send ("key ctrl+g");
  gb_driver_type ("Lock Contention\n");

  GtkWidget *note = gb_driver_find (
    "No wait was recognised as one for a lock. That needs readyings and their stacks, and symbols help.");

  g_assert_cmpint (measure (gtk_widget_get_ancestor (note, GB_TYPE_GRAPH_PANEL)).height, <, 100);
  gb_driver_close (window);
}

static void
test_lacking_schemas (void)
{
  g_autofree char *path = gb_test_find_shared ("traces/tx/HTTP_Server.etl");

  if (path == NULL)
    return;

  GbWindow *window = gb_driver_start (path, NULL);
  GtkWidget *banner =
    gb_driver_find ("None of these events has a schema, so their names and fields are unknown.");

  g_assert_cmpstr (gtk_actionable_get_action_name (GTK_ACTIONABLE (gtk_widget_get_next_sibling (banner))), ==,
                   "win.schemas");
  g_assert_true (gtk_widget_is_sensitive (gtk_widget_get_next_sibling (banner)));
  gb_driver_close (window);
}

static void
test_small_texts (void)
{
  GbWindow *window = gb_driver_start_demo ();
  g_autoptr (GtkWidget) label = g_object_ref_sink (gb_ui_new_paragraph (NULL, NULL));
  int count;

  gb_driver_expect_rows ("% Idle");
  gb_tab_set_title (gb_workspace_get_current (gb_window_get_workspace (window)),
                    "Samples: ShellExperienceHost.exe 4388");
  gb_driver_rest ();

  GtkWidget *title = find_in (gb_driver_find ("Samples: ShellExperienceHost.exe 4388"), GTK_TYPE_LABEL);

  g_assert_cmpint (measure (title).width, <=, measure (gtk_widget_get_parent (title)).width);
  g_assert_true (pango_layout_is_ellipsized (gtk_label_get_layout (GTK_LABEL (title))));
  gtk_label_set_text (GTK_LABEL (label), "for 4.3 s or so");

  const PangoLogAttr *places =
    pango_layout_get_log_attrs_readonly (gtk_label_get_layout (GTK_LABEL (label)), &count);

  g_assert_true (places[strlen ("for ")].is_line_break && places[strlen ("for 4.3 s ")].is_line_break);
  g_assert_false (places[strlen ("for 4.3 ")].is_line_break);
  gb_driver_click_on ("Profiles");
  g_assert_cmpint (
    gtk_widget_get_height (gtk_widget_get_ancestor (gb_driver_find ("Catalog"), GTK_TYPE_POPOVER)), <, 600);
  gb_driver_send ("key Escape");
  gb_driver_close (window);
}

static int
count_lines_in_sight (GtkWidget *panel)
{
  GtkWidget *rows = find_in (find_in (panel, GB_TYPE_TABLE_VIEW), GB_TYPE_ROW_LIST);

  return measure (rows).height / gb_row_list_get_row_height (rows);
}

static void
test_tables_share_the_height (void)
{
  GbWindow *window = gb_driver_start_demo ();

  gb_driver_send ("key ctrl+n ctrl+g");
  gb_driver_type ("Wait Analysis\n");
  gb_driver_send ("key ctrl+shift+t Down asterisk ctrl+g ctrl+a");
  gb_driver_type ("UI Delays\n");
  gb_driver_get_graph (window);

  GtkWidget *last = get_focused_panel (window);
  GtkWidget *first = gtk_widget_get_prev_sibling (last);

  g_assert_cmpint (count_lines_in_sight (first), >=, 10);
  /* It comes with its table, which is open down to the kind of delay. */
  g_assert_cmpuint (gb_graph_get_view (gb_driver_get_graph (window))->outline->n_lines, ==, 3);
  g_assert_cmpint (count_lines_in_sight (last), >=, 3);
  g_assert_cmpint (count_lines_in_sight (last), <=, 4);
  /* Its three lanes. */
  g_assert_cmpint (measure (find_in (last, GB_TYPE_CHART)).height, <, 100);
  expect_in_sight (last);
  /* A height that the user chose stands. */
  gb_graph_set_heights (get_graphs (window)->pdata[0], GB_USUAL_GRAPH_HEIGHT, 150);
  g_assert_cmpint (measure (find_in (first, GB_TYPE_TABLE_VIEW)).height, ==, 150);
  gb_driver_close (window);
}

static void
test_added_gpu_shows_its_table (void)
{
  g_autofree char *path = gb_test_path ("game.etl");

  g_assert_true (gb_demo_save (gb_demos_find ("game", NULL), path, NULL));

  GbWindow *window = gb_driver_start (path, NULL);

  gb_driver_expect_rows ("Total");
  gb_driver_send ("key ctrl+g");
  gb_driver_type ("GPU Utilization\n");
  g_assert_cmpstr (gb_graph_get_table (gb_driver_get_graph (window))->name, ==, "GPU Utilization Table");
  g_assert_cmpint (count_lines_in_sight (get_focused_panel (window)), >=, 2);
  g_assert_true (gtk_widget_get_mapped (find_in (get_focused_panel (window), GB_TYPE_CHART)));
  gb_driver_close (window);
}

static void
test_legend_keeps_to_series (void)
{
  GbWindow *window = gb_driver_start_demo ();

  gb_driver_send ("key Down asterisk");
  gb_driver_expect_rows ("\n[Root];");
  gb_driver_expect_rows_in (GB_TYPE_LEGEND, "^Gallery.exe (7432)\nScanner.exe");
  g_assert_cmpuint (gb_graph_get_view (gb_driver_get_graph (window))->chart->n_in_other, ==, 0);
  /* A frame that is switched on joins it, and so does what is opened there. */
  gb_driver_send ("key Down Down period");
  gb_driver_expect_rows_in (GB_TYPE_LEGEND, "^Gallery.exe (7432)\nntdll.dll!RtlUserThreadStart\nScanner.exe");
  gb_driver_click (gb_driver_locate (gb_driver_find_type (GB_TYPE_LEGEND), 0.04, 0.1));
  gb_driver_expect_rows_in (GB_TYPE_LEGEND, "^Gallery.exe (7432)\n[Root]\n");
  gb_driver_close (window);
}

static void
expect_whole (GtkWidget *list)
{
  for (guint attempt = 0; measure (list).height != measure (gtk_widget_get_parent (list)).height; attempt++)
    g_assert_cmpuint (attempt, <, 50);
}

static void
test_lists_get_their_height (void)
{
  GbWindow *window = start_on_a_laptop ();

  gb_driver_send ("key alt+b");
  gb_driver_focus (gb_driver_find ("Name"));
  gb_driver_type ("Slow start\n");
  gb_driver_focus (window);

  GtkWidget *bookmarks = gb_bookmarks_pane_get_content (gb_driver_find_type (GB_TYPE_BOOKMARKS_PANE));

  expect_whole (bookmarks);
  g_assert_true (is_shown (window, "show-functions"));
  g_assert_cmpint (measure (bookmarks).height, <, 100);
  gb_driver_click_on ("3 Issues");
  expect_hidden (window, "show-functions");
  expect_whole (gb_issues_pane_get_content (gb_driver_find_type (GB_TYPE_ISSUES_PANE)));
  gb_driver_click_on ("What Was Checked");
  gb_driver_find ("Looked For");
  gb_driver_close (window);
}

static void
test_ruler_stays (void)
{
  GbWindow *window = gb_driver_start_demo ();
  const int top = gb_driver_locate (gb_driver_find ("Back (Alt+Left)"), 0, 0).y;

  gb_driver_send ("key ctrl+n ctrl+g");
  gb_driver_type ("Histogram of Waits\n");
  gb_driver_expect_rows ("^Browser.exe (6120);");
  g_assert_cmpint (gb_driver_locate (gb_driver_find ("Back (Alt+Left)"), 0, 0).y, ==, top);

  /* The zeros are next to the shortest wait, and no empty bins lie between. */
  const GbHistogram *histogram = gb_graph_get_view (gb_driver_get_graph (window))->chart->histogram;
  guint64 count = 0;

  for (guint bin = 0; bin < histogram->n_bins; bin++)
    count += gb_histogram_count (histogram, bin);
  g_assert_cmpuint (count, >=, 678);
  g_assert_cmpint (histogram->edges[0], <, 0);
  g_assert_true (gb_histogram_count (histogram, 0) > 0 && gb_histogram_count (histogram, 1) > 0);
  gb_driver_close (window);
}

static void
test_title_stays_whole (void)
{
  GbWindow *window = start_on_a_laptop ();
  GtkWidget *title = find_in (get_focused_panel (window), GTK_TYPE_LABEL);
  GtkWidget *preset = gb_driver_find ("By Process and Stack");

  gb_driver_find_type (GB_TYPE_FUNCTIONS_PANE);
  gtk_window_set_default_size (GTK_WINDOW (window), 1280, 768);
  for (guint attempt = 0; measure (window).width > 1280; attempt++)
    g_assert_cmpuint (attempt, <, 50);
  g_assert_cmpstr (gtk_label_get_text (GTK_LABEL (title)), ==, "CPU Usage (Sampled)");
  g_assert_false (pango_layout_is_ellipsized (gtk_label_get_layout (GTK_LABEL (title))));
  g_assert_cmpint (measure (preset).width, >, 40);
  gb_driver_close (window);
}

static void
test_asked_preset_is_unedited (void)
{
  GbWindow *window = gb_driver_start_demo ();
  GbWorkspace *workspace = gb_window_get_workspace (window);
  g_auto (GbViewOptions) view = { 0 };

  gb_view_options_init (&view);
  view.question.table = g_strdup ("Heap Allocations");
  view.question.preset = g_strdup ("Leaks by Process and Stack");
  g_assert_true (gb_view_options_settle (&view, NULL, NULL));

  g_autoptr (GbProfile) profile = gb_view_options_make_profile (&view, gb_workspace_get_trace (workspace));

  gb_workspace_apply (workspace, profile, "asked");

  GbGraph *graph = get_graphs (window)->pdata[0];
  GbPreset *edited = gb_graph_begin_edit (graph);

  /* It has the rows that the command line prints. */
  g_assert_null (edited->folds);
  g_assert_false (gb_workspace_is_modified (workspace, graph));
  gb_text_set (&edited->expansion_query, "[Series Depth]:=1");
  gb_graph_end_edit (graph, edited);
  g_assert_true (gb_workspace_is_modified (workspace, graph));
  gb_driver_close (window);
}

static void
test_profile_of_another_trace (void)
{
  GbWindow *window = start_on_a_laptop ();
  g_autoptr (GPtrArray) profiles = g_ptr_array_new_with_free_func ((GDestroyNotify) gb_profile_free);
  g_autoptr (GbEtlWriter) writer = new_schedule (1);

  gb_driver_expect_rows ("InverseDct");
  g_ptr_array_add (profiles, gb_workspace_save (gb_window_get_workspace (window), GB_SAVE_FOR_ANY_TRACE));
  gb_driver_close (window);
  gb_fixture_add_sample (writer, AT (50), 100, 101, FRAMES (APP));
  gb_fixture_add_sample (writer, AT (51), 0, 0, FRAMES (APP));
  gb_fixture_add_sample (writer, AT (100), 0, 0, FRAMES (APP));

  g_autofree char *path = gb_fixture_save (writer, "other.etl");

  window = gb_driver_start (path, profiles);
  gb_driver_expect_rows ("\n[Root];");
  g_assert_nonnull (gb_graph_get_state (get_graphs (window)->pdata[0])->preset->expansion_query);
  g_assert_false (gb_workspace_is_modified (gb_window_get_workspace (window), get_graphs (window)->pdata[0]));
  gb_driver_expect_rows ("% of CPU time had no sample");
  gb_driver_close (window);
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/room/laptop", test_laptop);
  gb_test_add ("/room/title-stays-whole", test_title_stays_whole);
  gb_test_add ("/room/asked-preset-is-unedited", test_asked_preset_is_unedited);
  gb_test_add ("/room/profile-of-another-trace", test_profile_of_another_trace);
  gb_test_add ("/room/minimize-and-maximize", test_minimize_and_maximize);
  gb_test_add ("/room/functions-follow-the-tab", test_functions_follow_the_tab);
  gb_test_add ("/room/functions-beside-events", test_functions_beside_events);
  gb_test_add ("/room/functions-yield-to-an-issue", test_functions_yield_to_an_issue);
  gb_test_add ("/room/graphs-scroll-into-view", test_graphs_scroll_into_view);
  gb_test_add ("/room/drop-makes-a-tab", test_drop_makes_a_tab);
  gb_test_add ("/room/large-text", test_large_text);
  gb_test_add ("/room/fold-row", test_fold_row);
  gb_test_add ("/room/details-come-and-go", test_details_come_and_go);
  gb_test_add ("/room/nothing-to-say", test_nothing_to_say);
  gb_test_add ("/room/no-samples", test_no_samples);
  gb_test_add ("/room/empty-graph-takes-a-line", test_empty_graph_takes_a_line);
  gb_test_add ("/room/lacking-schemas", test_lacking_schemas);
  gb_test_add ("/room/small-texts", test_small_texts);
  gb_test_add ("/room/tables-share-the-height", test_tables_share_the_height);
  gb_test_add ("/room/added-gpu-shows-its-table", test_added_gpu_shows_its_table);
  gb_test_add ("/room/legend-keeps-to-series", test_legend_keeps_to_series);
  gb_test_add ("/room/lists-get-their-height", test_lists_get_their_height);
  gb_test_add ("/room/ruler-stays", test_ruler_stays);
  return gb_test_run ();
}
