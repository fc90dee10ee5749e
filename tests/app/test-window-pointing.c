/* Asking by pointing: cell menus, a tab's focus, the selected time's totals, Find's count and the palette. */
#include "model/session/gb-range-summary.h"
#include "model/session/gb-tab-scope.h"
#include "model/table/gb-table-registry.h"
#include "tests/support/gb-driver.h"
#include "tests/support/gb-schedule.h"
#include "widgets/panes/gb-functions-pane.h"

static GbWindow *
start (void)
{
  g_autofree char *path = gb_fixture_save_story ();
  GbWindow *window = gb_driver_start (path, NULL);

  gb_driver_click (gb_driver_locate_row ("tool.exe", 120));
  gb_driver_get_graph (window);
  return window;
}

static void
run_command (const char *typed, const char *title)
{
  gb_driver_send ("key ctrl+shift+p");
  gb_driver_type (typed);
  gb_driver_find (title);
  gb_driver_send ("key Return");
}

/* Whether the open menu, which has the item @known, shows @label. */
static gboolean
offers (const char *known, const char *label)
{
  GtkWidget *menu = gtk_widget_get_ancestor (gb_driver_find (known), GTK_TYPE_POPOVER);
  g_autoptr (GPtrArray) pending = g_ptr_array_new ();

  g_ptr_array_add (pending, menu);
  for (guint i = 0; i < pending->len; i++)
    for (GtkWidget *child = gtk_widget_get_first_child (pending->pdata[i]); child != NULL;
         child = gtk_widget_get_next_sibling (child))
      {
        if (GTK_IS_LABEL (child) && gtk_widget_get_mapped (child) &&
            g_str_equal (gtk_label_get_text (GTK_LABEL (child)), label))
          return TRUE;
        g_ptr_array_add (pending, child);
      }
  return FALSE;
}

static void
test_menus_offer_what_applies (void)
{
  GbWindow *window = start ();

  gb_driver_send ("key ctrl+j Menu");
  g_assert_false (offers ("Type a Range…", "Zoom to Selection"));
  gb_driver_send ("key Escape");
  gb_timeline_select (gb_graph_get_timeline (gb_driver_get_graph (window)), (GbRange){ MS (500), MS (900) });
  /* The chart has the focus again. */
  gb_driver_send ("key Menu");
  g_assert_true (offers ("Type a Range…", "Zoom to Selection"));
  gb_driver_send ("key Escape ctrl+shift+j");
  gb_driver_get_graph (window);
  gb_driver_send ("key ctrl+j Menu");
  g_assert_false (offers ("Find…", "Zoom Back"));
  g_assert_false (offers ("Find…", "Clear Filter"));
  gb_driver_send ("key Escape");
  gb_driver_close (window);
}

static void
test_cell_menu (void)
{
  GbWindow *window = start ();
  const GbPoint cell = gb_driver_locate_row ("tool.exe", 120);

  gb_driver_send ("mousemove %d %d click 3", cell.x, cell.y);
  gb_driver_find ("Keep Process “tool.exe (200)”");
  gb_driver_find ("Stacks");
  g_assert_false (offers ("Copy", "Keep Only Selected Rows"));
  gb_driver_click_on ("Exclude Process “tool.exe (200)”");
  gb_driver_find ("1,700 of 2,000 rows");
  gb_driver_close (window);
}

static void
open_menu_of (const char *row)
{
  const GbPoint cell = gb_driver_locate_row (row, 330);

  gb_driver_send ("mousemove %d %d click 3", cell.x, cell.y);
}

static void
test_exclude_a_frame (void)
{
  GbWindow *window = start ();

  gb_driver_click (gb_driver_locate_row ("app.exe (100)", 120));
  gb_driver_send ("key asterisk");
  open_menu_of ("lib.dll!?<itself>");
  g_assert_false (offers ("Keep Each Stack That Ends in “lib.dll!?”", "Show Sampled Stacks"));
  gb_driver_click_on ("Exclude Each Stack That Ends in “lib.dll!?”");
  /* The 400 that go on to net.dll stay. */
  gb_driver_find ("1,500 of 2,000 rows");
  gb_driver_expect_rows ("\nnet.dll!?; Count 400;");
  open_menu_of ("lib.dll!?");
  gb_driver_click_on ("Exclude Each Stack with “lib.dll!?”");
  gb_driver_find ("1,100 of 2,000 rows");
  gb_driver_close (window);
}

static void
test_function_leads_to_its_stack (void)
{
  GbWindow *window = start ();

  gb_driver_send ("key ctrl+shift+e");
  gb_driver_expect_function ("lib.dll!?");
  gtk_widget_grab_focus (gtk_widget_get_first_child (gb_driver_find_type (GB_TYPE_FUNCTIONS_PANE)));
  gb_driver_type ("net");
  gb_driver_send ("key Return");
  gb_driver_expect_function ("net.dll!?");
  gb_driver_find ("1 group selected, with 400 of 2,000 rows");
  g_autoptr (GVariant) shows_source =
    g_action_group_get_action_state (G_ACTION_GROUP (window), "show-source");

  g_assert_false (g_variant_get_boolean (shows_source));

  gb_driver_click (gb_driver_locate_row ("app.exe (100)", 120));
  gb_driver_find ("1 group selected, with 600 of 2,000 rows");
  gb_driver_send ("key ctrl+shift+e Home Menu");
  gb_driver_click_on ("Show in the Stack");
  gb_driver_find ("1 group selected, with 400 of 2,000 rows");
  gb_driver_close (window);
}

static void
test_palette_reaches_presets_and_functions (void)
{
  GbWindow *window = start ();

  run_command ("net.dll", "net.dll!?");
  gb_driver_expect_function ("net.dll!?");
  run_command ("name stack sampled", "By Process Name and Stack");
  gb_driver_expect_rows ("^app.exe; Count 600;");
  gb_driver_close (window);
}

static void
test_image_name_is_a_module (void)
{
  GbWindow *window = start ();
  GbWorkspace *workspace = gb_window_get_workspace (window);
  const GbTable *images = gb_tables_find ("Images", NULL);
  g_autoptr (GbGraphState) state = gb_graph_state_new (images->guid);

  state->preset = gb_preset_new ("Names");
  gb_preset_add_column (state->preset, gb_table_find_column (images, "Image Name", NULL), 0, GB_ZONE_KEYS);
  gb_tab_add_graph (gb_workspace_get_current (workspace), state, gb_driver_get_graph (window));
  gb_driver_click (gb_driver_locate_row ("net.dll", 60));
  gb_driver_get_graph (window);
  gb_driver_send ("key ctrl+shift+u");
  g_assert_cmpfloat (gb_driver_expect_function ("net.dll")->chosen.itself.inclusive, ==, 400);
  gb_driver_close (window);
}

static void
test_plain_filter (void)
{
  GbWindow *window = start ();

  gb_driver_send ("key ctrl+shift+f");
  gb_driver_type ("process name = to");
  gb_driver_find ("tool.exe (Tab)");
  gb_driver_send ("key Tab Return");
  gb_driver_find ("Keep  [Process Name]:=\"tool.exe\"");
  gb_driver_find ("300 of 2,000 rows");
  gb_driver_send ("key ctrl+z ctrl+shift+f");
  gb_driver_type ("stack = ne");
  gb_driver_find ("net.dll!? (Tab)");
  gb_driver_send ("key Tab Return");
  gb_driver_find ("400 of 2,000 rows");
  gb_driver_close (window);
}

static void
test_find_counts (void)
{
  GbWindow *window = start ();

  gb_driver_send ("key Home ctrl+f");
  gb_driver_type ("0)");
  gb_driver_find ("1 of 3");
  gb_driver_send ("key Return");
  gb_driver_get_graph (window);
  gb_driver_find ("1 of 3");
  gb_driver_send ("key Return");
  gb_driver_find ("2 of 3");
  gb_driver_send ("key shift+F3");
  gb_driver_find ("1 of 3");
  gb_driver_send ("key F3");
  gb_driver_find ("2 of 3");
  gb_driver_send ("key Escape ctrl+n ctrl+g");
  gb_driver_type ("Thread Timeline");
  gb_driver_send ("key Down");
  g_assert_true (GTK_IS_LIST_BOX_ROW (gtk_window_get_focus (GTK_WINDOW (window))));
  gb_driver_send ("key Return");
  gb_driver_get_graph (window);
  gb_driver_send ("key ctrl+f");
  gb_driver_type (".exe");
  gb_driver_find ("2 threads");
  gb_driver_close (window);
}

static void
test_selected_time (void)
{
  GbWindow *window = start ();

  /* Both programs run from 500 to 600 ms, and then tool.exe alone. */
  gb_timeline_select (gb_graph_get_timeline (gb_driver_get_graph (window)), (GbRange){ MS (500), MS (900) });
  gb_driver_find ("CPU time 400 ms without idle: tool.exe (200) 75%, app.exe (100) 25%");
  gb_driver_close (window);
}

static char *
summarize (GbTrace *trace, const char *table_name, const char *key, const char *amount, GbRange range)
{
  const GbTable *table = gb_tables_find (table_name, NULL);
  g_autoptr (GbPreset) preset = gb_preset_new ("");

  gb_preset_add_column (preset, gb_table_find_column (table, key, NULL), 0, GB_ZONE_KEYS);
  gb_preset_add_column (preset, gb_table_find_column (table, amount, NULL), 1, GB_ZONE_DATA);

  g_autoptr (GbPlan) plan = gb_plan_new (preset, table);

  return gb_range_summarize (plan, trace, range, NULL, NULL);
}

static void
test_summary_is_of_the_range (void)
{
  g_autoptr (GbEtlWriter) writer = new_schedule (2);
  const GbRange range = { MS (200), MS (300) };

  switch_to (writer, AT (1), 101, 0, WAS_IDLE);
  switch_to (writer, AT (100), 0, 101, WAITS);
  /* On the other CPU, b.exe runs for 60 ms and a DPC for 10. */
  for (gint64 ms = 200; ms <= 300; ms++)
    gb_write_sample (writer, ON (1, ms), ms > 240 ? 201 : 0, KERNEL, ms > 230 && ms <= 240);
  switch_to (writer, AT (700), 101, 0, WAS_IDLE);
  switch_to (writer, AT (1000), 0, 101, WAITS);

  g_autoptr (GbTrace) trace = gb_fixture_open (writer);

  assert_text (summarize (trace, "CPU Usage (Sampled)", "Process", "% Weight", range),
               "CPU time 60 ms without idle: b.exe (200) 100% · DPCs and interrupts in Idle: 10 ms");
  assert_text (summarize (trace, "CPU Usage (Precise)", "New Process", "Waits", range),
               "Waits (in view) 100 ms without idle: a.exe (100) 100%");
  assert_text (summarize (trace, "Thread Timeline", "Process", "Total CPU Time", range), "CPU time 0 ns");
  assert_text (
    summarize (trace, "Thread Timeline", "Process", "Total CPU Time", (GbRange){ MS (50), MS (750) }),
    "CPU time 100 ms: a.exe (100) 100%");
  assert_text (summarize (trace, "Thread Timeline", "Process", "Count", (GbRange){ MS (90), MS (110) }),
               "CPU time 10 ms: a.exe (100) 100%");
}

static void
test_focus_is_remembered (void)
{
  g_autofree char *path = gb_test_path ("story.etl");
  GbWindow *window = start ();

  gb_driver_send ("key alt+f");
  gb_driver_find ("300 of 2,000 rows");
  gb_driver_close (window);

  window = gb_driver_start (path, NULL);
  gb_driver_find ("Focus  tool.exe (200)");
  gb_driver_find ("300 of 2,000 rows");
  gb_driver_send ("key alt+u");
  gb_driver_expect_rows ("app.exe (100)");
  gb_driver_close (window);
}

static void
test_focus_and_palette (void)
{
  GbWindow *window = start ();
  GbTab *tab = gb_workspace_get_current (gb_window_get_workspace (window));
  const GPtrArray *graphs = gb_tab_get_graphs (tab);
  const guint n_graphs = graphs->len;

  gb_driver_send ("key alt+f");
  gb_driver_find ("Focus  tool.exe (200)");
  gb_driver_get_graph (window);
  gb_driver_send ("key alt+t");
  gb_driver_find ("Focus  tool.exe (200), thread 201");
  gb_driver_find ("300 of 2,000 rows");

  run_command ("processes add", "Add a graph");
  while (graphs->len == n_graphs)
    gb_driver_rest ();
  assert_holds (gb_graph_get_state (graphs->pdata[n_graphs])->preset->filter, "tool.exe (200)");

  gb_driver_get_graph (window);
  run_command ("app.exe focus", "Focus on the process");
  gb_driver_find ("600 of 2,000 rows");
  gb_driver_send ("key ctrl+z");
  gb_driver_find ("300 of 2,000 rows");
  assert_holds (gb_graph_get_state (graphs->pdata[n_graphs])->preset->filter, "tool.exe (200)");

  run_command ("stop focusing", "Stop focusing the tab");
  while (gb_tab_has_scope (tab))
    gb_driver_rest ();
  gb_driver_expect_rows ("app.exe (100)");
  gb_driver_close (window);
}

static void
test_event_read_out (void)
{
  GbWindow *window = gb_driver_start_demo ();
  GbGraph *first = gb_driver_get_graph (window);

  gb_driver_send ("key ctrl+n");
  run_command ("generic events add", "Add a graph");
  while (gb_tab_get_graphs (gb_workspace_get_current (gb_window_get_workspace (window)))->len == 0)
    gb_driver_rest ();
  g_assert_true (gb_driver_get_graph (window) != first);
  gb_driver_send ("key ctrl+shift+f");
  gb_driver_type ("provider name = ETWController\n");

  GbTimeline *timeline = gb_graph_get_timeline (gb_driver_get_graph (window));

  gb_driver_send ("key ctrl+j Down Up Up Up Up Up Up");
  gb_timeline_hover (timeline, MS (1850));

  GObject *chart = G_OBJECT (gtk_window_get_focus (GTK_WINDOW (window)));

  gb_driver_rest ();
  gb_driver_rest ();
  assert_holds ((const char *) g_object_get_data (chart, "announced"),
                "1.850000000 s · MouseButton; EventNumber: 1; Button: Left");
  gb_driver_close (window);
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/pointing/cell-menu", test_cell_menu);
  gb_test_add ("/pointing/plain-filter", test_plain_filter);
  gb_test_add ("/pointing/event-read-out", test_event_read_out);
  gb_test_add ("/pointing/find-counts", test_find_counts);
  gb_test_add ("/pointing/selected-time", test_selected_time);
  gb_test_add ("/pointing/focus-and-palette", test_focus_and_palette);
  gb_test_add ("/pointing/menus-offer-what-applies", test_menus_offer_what_applies);
  gb_test_add ("/pointing/summary-is-of-the-range", test_summary_is_of_the_range);
  gb_test_add ("/pointing/focus-is-remembered", test_focus_is_remembered);
  gb_test_add ("/pointing/exclude-a-frame", test_exclude_a_frame);
  gb_test_add ("/pointing/function-leads-to-its-stack", test_function_leads_to_its_stack);
  gb_test_add ("/pointing/palette-reaches-presets-and-functions", test_palette_reaches_presets_and_functions);
  gb_test_add ("/pointing/image-name-is-a-module", test_image_name_is_a_module);
  return gb_test_run ();
}
