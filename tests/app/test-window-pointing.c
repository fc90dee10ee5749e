/* Asking by pointing: cell menus, a tab's focus, the selected time's totals, Find's count and the palette. */
#include "model/session/gb-tab-scope.h"
#include "tests/support/gb-driver.h"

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

static void
test_cell_menu (void)
{
  GbWindow *window = start ();
  const GbPoint cell = gb_driver_locate_row ("tool.exe", 120);

  gb_driver_send ("mousemove %d %d click 3", cell.x, cell.y);
  gb_driver_find ("Keep Process “tool.exe (200)”");
  gb_driver_find ("Stacks");
  gb_driver_click_on ("Exclude Process “tool.exe (200)”");
  gb_driver_find ("1,700 of 2,000 rows");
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
  gb_driver_close (window);
}

static void
test_find_counts (void)
{
  GbWindow *window = start ();

  gb_driver_send ("key Home ctrl+f");
  gb_driver_type ("0)");
  gb_driver_find ("1 of 3");
  gb_driver_send ("key F3");
  gb_driver_find ("2 of 3");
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
  return gb_test_run ();
}
