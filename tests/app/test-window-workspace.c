/* Tabs, filters, the View Editor and profiles, with pointer and keys. */
#include "app/window/gb-workspace-view.h"
#include "model/base/gb-text.h"
#include "tests/support/gb-driver.h"
#include "tests/support/gb-program.h"
#include "widgets/chart/gb-chart.h"
#include "widgets/editors/gb-view-editor.h"

#define CUSTOM_ROWS "^app.exe (100); Count %s; Weight (in view) %s ms; Weight (in view) 1.00 ms; %% Weight"

static void
expect_custom_view (const char *count, const char *weight)
{
  g_autofree char *rows = g_strdup_printf (CUSTOM_ROWS, count, weight);

  gb_driver_expect_rows (rows);
  gb_driver_expect_rows ("\nlib.dll; Count ");
  gb_driver_find ("Exclude  [Process]:=\"Idle (0)\"");
  gb_driver_find ("Modules");
}

static gboolean
has_tooltip (GtkWidget *widget, const char *tooltip)
{
  return g_strcmp0 (gtk_widget_get_tooltip_text (widget), tooltip) == 0;
}

static GtkWidget *
find_below (GtkWidget *widget, const char *tooltip)
{
  GtkWidget *found = has_tooltip (widget, tooltip) ? widget : NULL;

  for (GtkWidget *child = gtk_widget_get_first_child (widget); found == NULL && child != NULL;
       child = gtk_widget_get_next_sibling (child))
    found = find_below (child, tooltip);
  return found;
}

static void
click_in_editor (int position, const char *tooltip)
{
  GtkListBox *list = GTK_LIST_BOX (gtk_widget_get_ancestor (gb_driver_find ("Gold bar"), GTK_TYPE_LIST_BOX));

  gb_driver_click (gb_driver_locate (
    find_below (GTK_WIDGET (gtk_list_box_get_row_at_index (list, position)), tooltip), 0.5, 0.5));
}

/* The editor's lists move when it has taken an edit in, so the next click must wait for that. */
static void
await_columns (GbGraph *graph, guint count)
{
  for (guint i = 0; i < 500 && gb_graph_get_state (graph)->preset->columns->len != count; i++)
    gb_driver_rest ();
  g_assert_cmpuint (gb_graph_get_state (graph)->preset->columns->len, ==, count);
  gb_fixture_settle (graph);
  gb_driver_rest ();
}

static void
build_and_save_view (void)
{
  g_autofree char *path = gb_fixture_save_story ();
  GbWindow *window = gb_driver_start (path, NULL);

  gb_driver_click (gb_driver_locate_row ("Idle", 120));
  GbGraph *graph = gb_driver_get_graph (window);
  const guint n_columns = gb_graph_get_state (graph)->preset->columns->len;

  gb_driver_send ("key ctrl+shift+i ctrl+e");
  gb_driver_focus (gb_driver_find_type (GB_TYPE_VIEW_EDITOR));
  /* Stack and % of Parent go, Module comes, and Weight is shown again with its maximum. */
  click_in_editor (9, "Remove");
  await_columns (graph, n_columns - 1);
  click_in_editor (5, "Remove");
  await_columns (graph, n_columns - 2);
  gb_driver_click_on ("Module");
  await_columns (graph, n_columns - 1);
  click_in_editor (8, "Show It Again, with Another Aggregate");
  await_columns (graph, n_columns);
  click_in_editor (9, "Aggregate");
  gb_driver_send ("key Home Down Down Down Down Return");
  gb_driver_find ("900 of 2,000 rows, in 2 groups");
  gb_driver_send ("key Escape");
  gb_driver_focus (window);

  gb_driver_click (gb_driver_locate_row ("app.exe", 12));
  gb_driver_send ("key F2");
  gb_driver_focus (gb_driver_find ("Rename Tab"));
  gb_driver_type ("Modules\n");
  gb_driver_focus (window);
  expect_custom_view ("600", "600");
  gb_driver_find ("By Process and Stack *");
  gb_driver_click_on ("Profiles");
  gb_driver_click_on ("Save Startup Profile");
  gb_driver_find ("Startup profile saved; new traces will open with these tabs");
  /* Away from the chart, where the zoom would centre on the pointer. */
  gb_driver_click (gb_driver_locate_row ("app.exe", 120));
  gb_driver_send ("key ctrl+plus");
  gb_driver_find ("In view: 0.2500 s to 0.7500 s (500 ms)");
  gb_driver_close (window);
}

static void
find_view_again (void)
{
  g_autoptr (GbEtlWriter) writer = gb_fixture_new (NULL);

  gb_fixture_add_program (writer, AT (0), GB_OPCODE_OPENING_RUNDOWN, 100, 101, "app.exe");
  for (int ms = 1; ms <= 10; ms++)
    gb_write_sample (writer, AT (ms), ms <= 7 ? 101 : 0, ms <= 7 ? LIB : KERNEL, 0);

  g_autofree char *other = gb_fixture_save (writer, "other.etl");
  g_autofree char *first = gb_test_path ("story.etl");
  GbWindow *window = gb_driver_start (other, NULL);

  expect_custom_view ("7", "7.00");
  gb_driver_close (window);

  /* The first trace has its zoom and its open row back too. */
  window = gb_driver_start (first, NULL);
  gb_driver_find ("In view: 0.2500 s to 0.7500 s (500 ms)");
  gb_driver_expect_rows ("\nnet.dll; Count 234;");
  gb_driver_close (window);
}

static void
test_startup_profile (void)
{
  static const char *const runs[] = { "/workspace/startup-profile/subprocess/first",
                                      "/workspace/startup-profile/subprocess/second" };

  for (gsize i = 0; i < G_N_ELEMENTS (runs); i++)
    {
      g_test_trap_subprocess (runs[i], 0, G_TEST_SUBPROCESS_INHERIT_STDERR);
      g_test_trap_assert_passed ();
    }
}

static void
test_filter_find_and_presets (void)
{
  g_autofree char *path = gb_fixture_save_story ();
  GbWindow *window = gb_driver_start (path, NULL);

  gb_driver_expect_rows ("Total; Count 2,000");
  gb_driver_send ("key ctrl+f");
  gb_driver_type ("net.d");
  gb_driver_find ("1 group selected, with 400 of 2,000 rows");
  gb_driver_send ("key Escape ctrl+shift+f");
  gb_driver_type ("[times\t>soon\n");
  gb_driver_find ("At character 14: TimeStamp needs a number, such as 1.5ms");
  gb_driver_send ("key --repeat 4 BackSpace");
  gb_driver_type ("300ms\n");
  gb_driver_find ("1,400 of 2,000 rows");
  gb_driver_expect_rows ("\nnet.dll!?; Count 200;");
  gb_driver_send ("key ctrl+z");
  gb_driver_expect_rows ("\nnet.dll!?; Count 400;");
  gb_driver_send ("key ctrl+shift+z ctrl+s");
  gb_driver_focus (gb_driver_find ("Save Preset"));
  gb_driver_type ("Late\n");
  gb_driver_focus (window);
  gb_driver_find ("Preset (Ctrl+P)");

  /* The new preset is in the Graph Explorer, and adds a second graph. */
  gb_driver_send ("key ctrl+g");
  gb_driver_type ("late\n");

  GbTab *tab = gb_workspace_get_current (gb_window_get_workspace (window));

  g_assert_cmpuint (gb_tab_get_graphs (tab)->len, ==, 2);
  g_assert_cmpuint (gb_fixture_settle (gb_tab_get_graphs (tab)->pdata[1])->outline->pivot->slice->n_rows, ==,
                    1400);
  gb_driver_close (window);
}

static void
test_tabs_and_panes (void)
{
  g_autofree char *path = gb_fixture_save_story ();
  GbWindow *window = gb_driver_start (path, NULL);

  gb_driver_expect_rows ("Total; Count 2,000");

  const GPtrArray *tabs = gb_workspace_get_tabs (gb_window_get_workspace (window));

  gb_driver_send ("key ctrl+j Home ctrl+shift+Right ctrl+shift+period");
  gb_driver_find ("Analysis (2)");
  gb_driver_expect_rows ("Total; Count 200;");
  gb_driver_send ("key BackSpace");
  gb_driver_expect_rows ("Total; Count 2,000");
  gb_driver_send ("key ctrl+w");
  gb_driver_expect_rows ("Total; Count 200;");
  gb_driver_click_on ("Undo");
  g_assert_cmpuint (tabs->len, ==, 2);

  gb_driver_click_on ("Close the Graph");
  gb_driver_find ("No Graphs");
  gb_driver_send ("key ctrl+z");
  gb_driver_expect_rows ("Total; Count 2,000");

  gb_driver_click_on ("Move or Hide the Pane");
  gb_driver_click_on ("Right Edge");
  g_assert_cmpint (gb_driver_locate (gb_driver_find ("Graph Explorer"), 0, 0).x, >,
                   gb_driver_locate_header ("% Weight", 0.5).x);
  gb_driver_click_on ("Window");
  gb_driver_click_on ("Diagnostic Console");
  gb_driver_find ("No defects were found in this trace.");
  gb_driver_send ("key ctrl+shift+w");
  gb_driver_find ("No Tabs");
  gb_driver_close (window);
}

static void
expect_mapped (GtkWidget *widget, gboolean is_mapped)
{
  for (guint attempt = 0; gtk_widget_get_mapped (widget) != is_mapped; attempt++)
    {
      g_assert_cmpuint (attempt, <, 300);
      gb_driver_rest ();
    }
}

/* A later graph may have been scrolled into view. */
static void
click_in_first_graph (const char *tooltip)
{
  GtkWidget *button = gb_driver_find (tooltip);

  gb_driver_locate (button, 0, 0);
  gtk_adjustment_set_value (
    gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (gtk_widget_get_ancestor (button, GTK_TYPE_VIEWPORT))), 0);
  gb_driver_click (gb_driver_locate (button, 0.5, 0.5));
}

static void
test_arranging_graphs (void)
{
  g_autofree char *path = gb_fixture_save_story ();
  GbWindow *window = gb_driver_start (path, NULL);

  gb_driver_expect_rows ("Total; Count 2,000");

  GbWorkspace *workspace = gb_window_get_workspace (window);
  const GPtrArray *graphs = gb_tab_get_graphs (gb_workspace_get_current (workspace));
  GbGraph *first = graphs->pdata[0];
  const GbTimelineState *timeline = gb_timeline_get (gb_graph_get_timeline (first));
  GtkWidget *chart = gb_driver_find_type (GB_TYPE_CHART);

  gb_driver_send ("key ctrl+j Home ctrl+shift+Right ctrl+m Escape");
  g_assert_false (gb_range_is_set (timeline->selection));
  g_assert_cmpint (gb_range_length (timeline->highlight), ==, MS (100));

  gb_driver_send ("key ctrl+t ctrl+shift+t");
  g_assert_cmpint (gb_graph_get_state (first)->display, ==, GB_DISPLAY_TABLE);
  expect_mapped (chart, FALSE);
  gb_driver_send ("key ctrl+shift+b");
  expect_mapped (chart, TRUE);

  gb_driver_click_on ("Graph Menu");
  gb_driver_click_on ("Duplicate");
  g_assert_cmpuint (graphs->len, ==, 2);
  g_assert_true (graphs->pdata[0] == first);
  click_in_first_graph ("Graph Menu");
  gb_driver_click_on ("Move Down");
  g_assert_true (graphs->pdata[1] == first);

  /* The copy is on top now, and maximizing it hides the first. */
  click_in_first_graph ("Maximize or Restore the Graph");
  expect_mapped (chart, FALSE);
  gb_driver_click_on ("Maximize or Restore the Graph");
  expect_mapped (chart, TRUE);

  gb_driver_send ("key ctrl+k");
  g_assert_cmpuint (gb_workspace_get_tabs (workspace)->len, ==, 2);
  g_assert_cmpuint (gb_tab_get_graphs (gb_workspace_get_current (workspace))->len, ==, 2);

  gb_driver_click_on ("Profiles");
  gb_driver_click_on ("Reset Tabs…");
  gb_driver_click_on ("Reset");
  gb_driver_focus (window);
  g_assert_cmpuint (gb_workspace_get_tabs (workspace)->len, ==, 1);
  g_assert_cmpuint (gb_tab_get_graphs (gb_workspace_get_current (workspace))->len, ==, 1);
  gb_driver_close (window);
}

static void
test_freeze_bars (void)
{
  GbWindow *window = gb_driver_start_demo ();

  gtk_widget_activate_action (gb_driver_find_type (GB_TYPE_CHART), "graph.freeze-bars", NULL);
  gb_driver_drag (gb_driver_locate_bar (GB_BAR_LEFT_FREEZE), gb_driver_locate_header ("Stack", 0.1));
  g_assert_cmpuint (gb_graph_get_state (gb_driver_get_graph (window))->preset->bars[GB_BAR_LEFT_FREEZE], >,
                    0);
  /* Once the columns are wider than the window, all but the frozen one scroll. */
  gb_driver_drag (gb_driver_locate_header ("Process", 0.985), gb_driver_locate_header ("Process", 3.4));
  gb_driver_get_graph (window);
  gb_driver_click (gb_driver_locate_row ("Gallery.exe (7432)", 100));

  GbPoint frozen = gb_driver_locate_header ("Process", 0.5);
  GbPoint loose = gb_driver_locate_header ("Stack", 0.5);

  gb_driver_send ("click --repeat 5 --delay 10 7");
  g_assert_cmpint (gb_driver_locate_header ("Stack", 0.5).x, <, loose.x);
  g_assert_cmpint (gb_driver_locate_header ("Process", 0.5).x, ==, frozen.x);
  gb_driver_close (window);
}

/* The drop is simulated: no other program drags the file. */
static void
test_drop_a_trace (void)
{
  g_autofree char *path = gb_fixture_save_story ();
  g_autoptr (GFile) file = g_file_new_for_path (path);
  GbWindow *window = gb_driver_start (NULL, NULL);
  g_autoptr (GListModel) controllers = gtk_widget_observe_controllers (gb_driver_find_type (GTK_TYPE_STACK));
  g_auto (GValue) files = G_VALUE_INIT;
  gboolean is_taken = FALSE;

  g_value_take_boxed (g_value_init (&files, GDK_TYPE_FILE_LIST), gdk_file_list_new_from_array (&file, 1));
  for (guint i = 0; i < g_list_model_get_n_items (controllers); i++)
    {
      g_autoptr (GObject) controller = g_list_model_get_item (controllers, i);

      if (GTK_IS_DROP_TARGET (controller))
        g_signal_emit_by_name (controller, "drop", &files, 0.0, 0.0, &is_taken);
    }
  g_assert_true (is_taken);
  gb_driver_expect_rows ("Total; Count 2,000");
  g_clear_object (&controllers);
  gb_driver_close (window);
}

static void
test_recent_traces (void)
{
  gb_driver_close (gb_driver_start_demo ());

  GbWindow *window = gb_driver_start (NULL, NULL);

  gb_driver_click_on ("demo.etl");
  gb_driver_expect_rows ("Total; Count 24,000");
  gb_driver_close (window);
}

/* The menu of a pane must outlive the pane's move to another parent. */
static void
test_pane_menu_after_a_rearrangement (void)
{
  GbWindow *window = gb_driver_start_demo ();

  gb_driver_send ("key ctrl+shift+k");
  gb_driver_click_on ("Move or Hide the Pane");
  g_assert_true (gtk_widget_is_sensitive (gb_driver_find ("Hide")));
  gb_driver_send ("key Escape");
  gb_driver_close (window);
}

static void
test_regions (void)
{
  GbWindow *window = gb_driver_start_demo ();
  g_autofree char *path = gb_test_write (
    "r.xml",
    "<RegionRoot Guid='00000000-0000-0000-0000-000000000001' Name='All'><Region "
    "Guid='00000000-0000-0000-0000-000000000002' Name='Short lives'>"
    "<Start><Event Provider='3d6fa8d1-fe05-11d0-9dda-00c04fd7ba7c' Id='1'/></Start>"
    "<Stop><Event Provider='3d6fa8d1-fe05-11d0-9dda-00c04fd7ba7c' Id='2'/></Stop></Region></RegionRoot>",
    -1);

  gb_workspace_view_add_regions (gb_driver_find_type (GB_TYPE_WORKSPACE_VIEW), path);
  gb_driver_expect_rows ("Short lives");
  gtk_widget_activate_action (GTK_WIDGET (window), "win.remove-regions", NULL);
  gb_driver_find (
    "Regions of Interest: It needs a regions file: add one in the Profiles menu, or with --regions.");
  gb_driver_close (window);
}

static void
test_health (void)
{
  g_free (gb_fixture_save_story ());
  g_free (gb_program_run (0, "head -c 140000 story.etl > cut.etl"));

  g_autofree char *path = gb_test_path ("cut.etl");
  GbWindow *window = gb_driver_start (path, NULL);

  gb_driver_find ("Data Lost");

  GbWorkspace *workspace = gb_window_get_workspace (window);
  GbRange lost =
    g_array_index (gb_trace_get_salvage (gb_workspace_get_trace (workspace))->lost_time, GbRange, 0);

  gb_driver_click_on ("Data Lost");
  gb_driver_find ("File cut off");
  gb_driver_find ("wpr -stop trace.etl -compress");

  GtkWidget *stretch = gb_driver_find ("Zoom to This Stretch");

  gb_driver_focus (stretch);
  gtk_widget_grab_focus (stretch);
  gb_driver_send ("key Return");
  gb_driver_get_graph (window);

  GbRange shown = gb_timeline_get (gb_tab_get_timeline (gb_workspace_get_current (workspace)))->range;

  g_assert_cmpint (gb_range_overlap (shown, lost.start_ns, lost.end_ns), ==, gb_range_length (lost));
  g_assert_cmpint (gb_range_length (shown), <=, MS (5));
  gb_driver_close (window);
}

static void
test_package (void)
{
  g_autoptr (GbProfile) profile = gb_catalog_load ("high-cpu");
  g_autofree char *profile_path = gb_test_path ("view.wpaProfile");
  g_autofree char *path = gb_test_path ("case.wpapk");
  g_autofree char *packer = g_find_program_in_path ("7z");

  if (packer == NULL)
    {
      g_test_skip ("7z is not installed");
      return;
    }
  gb_text_set (&((GbTabState *) profile->tabs->pdata[0])->title, "From the package");
  g_assert_true (gb_profile_save (profile, profile_path, NULL));
  g_free (gb_fixture_save_story ());
  g_free (gb_program_run (0, "7z a -tzip case.wpapk story.etl view.wpaProfile"));

  GbWindow *window = gb_driver_start (path, NULL);

  gb_driver_find ("From the package");
  gb_driver_expect_rows ("app.exe (100);");
  gb_driver_close (window);
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/workspace/startup-profile", test_startup_profile);
  gb_test_add ("/workspace/startup-profile/subprocess/first", build_and_save_view);
  gb_test_add ("/workspace/startup-profile/subprocess/second", find_view_again);
  gb_test_add ("/workspace/filter-find-and-presets", test_filter_find_and_presets);
  gb_test_add ("/workspace/tabs-and-panes", test_tabs_and_panes);
  gb_test_add ("/workspace/arranging-graphs", test_arranging_graphs);
  gb_test_add ("/workspace/freeze-bars", test_freeze_bars);
  gb_test_add ("/workspace/recent-traces", test_recent_traces);
  gb_test_add ("/workspace/drop-a-trace", test_drop_a_trace);
  gb_test_add ("/workspace/pane-menu-after-a-rearrangement", test_pane_menu_after_a_rearrangement);
  gb_test_add ("/window/health", test_health);
  gb_test_add ("/window/regions", test_regions);
  gb_test_add ("/workspace/package", test_package);
  return gb_test_run ();
}
