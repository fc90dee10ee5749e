#include "app/demo/gb-demo.h"
#include "tests/support/gb-driver.h"
#include "widgets/gb-chart.h"
#include "widgets/paint/gb-axis.h"

#define UI_THREAD "explorer.exe (4204): 4388 UI"

static GbWindow *
start_demo (void)
{
  g_autofree char *path = gb_test_path ("demo.etl");

  g_assert_true (gb_demo_write (path, NULL));
  return gb_driver_start (path, NULL);
}

static const GbTimelineState *
get_timeline (GbWindow *window)
{
  return gb_timeline_get (gb_graph_get_timeline (gb_driver_get_graph (window)));
}

/* In the first chart in sight, level with @y. */
static GbPoint
locate_time (GbWindow *window, gint64 time_ms, double y)
{
  GtkWidget *chart = gb_driver_find_type (GB_TYPE_CHART);
  GbAxis axis = gb_axis_new (get_timeline (window)->range, gtk_widget_get_width (chart));

  return gb_driver_locate (chart, gb_axis_get_x (&axis, MS (time_ms)) / gtk_widget_get_width (chart), y);
}

static guint
count_tabs (GbWindow *window)
{
  return gb_workspace_get_tabs (gb_window_get_workspace (window))->len;
}

static void
test_solve_the_demo (void)
{
  GbWindow *window = start_demo ();

  gb_driver_drag (locate_time (window, 2000, 0.5), locate_time (window, 3068, 0.5));
  gb_driver_send ("key ctrl+d");
  gb_driver_expect_rows ("^Scanner.exe (2916): 3020 Scan Queue; ");
  gb_driver_expect_rows ("\nWaiting: Network; Duration (in view) 450.");
  gb_driver_expect_rows ("afd.sys is on the readying stack");
  g_assert_cmpuint (gb_graph_get_view (gb_driver_get_graph (window))->lanes->wakes->len, >=, 2);

  /* The scanner's run, and its stacks. */
  gb_driver_click (gb_driver_locate_row ("Running; Duration (in view) 59", 350));
  gb_driver_click_on ("Samples");
  gb_driver_expect_rows ("^Scanner.exe (2916); Count 59");
  gb_driver_send ("key Right asterisk");
  gb_driver_expect_rows ("scanengine.dll!");
  g_assert_cmpuint (count_tabs (window), ==, 3);
  gb_driver_send ("key alt+Left");
  gb_driver_expect_rows ("\nWaiting: Network; ");

  /* A DPC ended the wait for the network, so there is no thread to go to. */
  gb_driver_click (gb_driver_locate_row ("Waiting: Network", 350));
  gb_driver_get_graph (window);
  gb_driver_send ("key ctrl+b");
  gb_driver_focus (gb_driver_find ("No Thread Ended This Wait"));
  gb_driver_send ("key Escape");
  gb_driver_focus (window);
  gb_driver_send ("key alt+Left");
  g_assert_cmpuint (count_tabs (window), ==, 1);
  gb_driver_close (window);
}

static void
test_follow_a_bar (void)
{
  GbWindow *window = start_demo ();

  gb_driver_send ("key ctrl+n ctrl+g");
  gb_driver_type ("States By Process");
  gb_driver_send ("key Return");
  gb_driver_expect_rows ("\nexplorer.exe (4204); ");
  gb_driver_send ("key ctrl+shift+f");
  gb_driver_type ("[Thread Id]:=4388");
  gb_driver_send ("key Return");
  gb_driver_expect_rows ("^explorer.exe (4204); ");

  /* With the pointer, and then with the keys. */
  gb_driver_click (locate_time (window, 2500, 0.06));
  gb_driver_find (UI_THREAD " waited 1.068 s, until Scanner.exe (2916): 3020 Scan Queue readied it.");
  g_assert_true (gb_range_equal (get_timeline (window)->selection, (GbRange){ MS (2000), MS (3068) }));
  gb_driver_send ("key Escape");
  g_assert_cmpint (gb_graph_get_view (gb_driver_get_graph (window))->focus.thread, ==, GB_NULL);
  gb_driver_send ("key Up Left Return");
  gb_driver_click_on ("Readying Thread");
  gb_driver_expect_rows ("^Scanner.exe (2916); ");
  gb_driver_expect_rows ("\n3020; ");
  g_assert_true (gb_range_equal (get_timeline (window)->range, (GbRange){ MS (2000), MS (3068) }));
  gb_driver_click_on ("Back (Alt+Left)");
  gb_driver_expect_rows ("^explorer.exe (4204); ");

  guint32 n_rows = gb_graph_get_view (gb_driver_get_graph (window))->outline->pivot->slice->n_rows;

  gb_driver_send ("key ctrl+shift+h");
  g_assert_cmpuint (gb_graph_get_view (gb_driver_get_graph (window))->outline->pivot->slice->n_rows, <,
                    n_rows);
  gb_driver_send ("key ctrl+shift+h");
  g_assert_cmpuint (gb_graph_get_view (gb_driver_get_graph (window))->outline->pivot->slice->n_rows, ==,
                    n_rows);
  gb_driver_close (window);
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/waits/solve-the-demo", test_solve_the_demo);
  gb_test_add ("/waits/follow-a-bar", test_follow_a_bar);
  return gb_test_run ();
}
