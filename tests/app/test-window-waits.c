#include "app/cli/gb-cli.h"
#include "model/session/gb-graph-tracks.h"
#include "model/tables/gb-switch.h"
#include "model/tables/gb-table-precise.h"
#include "tests/support/gb-driver.h"
#include "tests/support/gb-mcp-client.h"
#include "tests/support/gb-program.h"
#include "tests/support/gb-schedule.h"
#include "widgets/chart/gb-chart.h"
#include "widgets/chart/gb-track-chart.h"
#include "widgets/graph/gb-graph-panel.h"
#include "widgets/paint/gb-axis.h"
#include <math.h>

#define UI_THREAD "explorer.exe (4204): 4388 UI"

static const GbTimelineState *
get_timeline (GbWindow *window)
{
  return gb_timeline_get (gb_graph_get_timeline (gb_driver_get_graph (window)));
}

static GbPoint
locate_in_chart (GbWindow *window, GtkWidget *chart, gint64 time_ms, double y)
{
  GbAxis axis = gb_axis_new (get_timeline (window)->range, gtk_widget_get_width (chart));

  return gb_driver_locate (chart, gb_axis_get_x (&axis, MS (time_ms)) / gtk_widget_get_width (chart), y);
}

/* In the first chart in sight, level with @y. */
static GbPoint
locate_time (GbWindow *window, gint64 time_ms, double y)
{
  return locate_in_chart (window, gb_driver_find_type (GB_TYPE_CHART), time_ms, y);
}

static guint
count_tabs (GbWindow *window)
{
  return gb_workspace_get_tabs (gb_window_get_workspace (window))->len;
}

static void
test_solve_the_demo (void)
{
  GbWindow *window = gb_driver_start_demo ();

  /* A pixel is over 10 ms, so this is the delay from 2.000 s to 3.068 s and a little more. */
  gb_driver_drag (locate_time (window, 2000, 0.5), locate_time (window, 3085, 0.5));
  gb_driver_send ("key ctrl+d");
  gb_driver_expect_rows ("^Scanner.exe (2916): 3020 Scan Queue; ");
  gb_driver_expect_rows ("\nWaiting: Network; Duration (in view) 450 ms");
  gb_driver_expect_rows ("afd.sys is on the readying stack");
  gb_driver_expect_rows ("; Holds Up " UI_THREAD "; Start Time 2.0");
  gb_driver_expect_rows ("; Holds Up Scanner.exe (2916): 3020 Scan Queue; ");
  g_assert_cmpuint (gb_graph_get_tracks (gb_driver_get_graph (window))->n_threads, ==, 3);

  /* The scanner's run, and its stacks. */
  gb_driver_click (gb_driver_locate_row ("Running; Duration (in view) 59", 350));
  gb_driver_click_on ("Samples");
  gb_driver_expect_rows ("^Scanner.exe (2916); Count 59");
  gb_driver_expect_rows ("scanengine.dll!");
  g_assert_cmpuint (count_tabs (window), ==, 3);
  gb_driver_send ("key alt+Left");
  gb_driver_expect_rows ("\nWaiting: Network; ");

  /* It waited for nothing, so that is also the answer to Why. */
  gb_driver_click_on ("Why?");
  gb_driver_expect_rows ("^Scanner.exe (2916); Count 59");
  gb_driver_send ("key alt+Left");
  gb_driver_expect_rows ("\nWaiting: Network; ");

  /* A DPC ended the wait for the network, so there is no thread to go to. */
  gb_driver_click (gb_driver_locate_row ("Waiting: Network", 350));
  gb_driver_get_graph (window);
  g_assert_false (gtk_widget_is_sensitive (gb_driver_find ("Readying Thread")));
  gb_driver_click_on ("Why?");
  gb_driver_find ("Where: 3044 Scanner.exe");
  gb_driver_expect_rows ("\nafd.sys!");
  gb_driver_get_graph (window);
  gb_driver_send ("key ctrl+d");
  gb_driver_find ("The trace names no thread that ended this wait, so the chain ends here");
  gb_driver_send ("key alt+Left");
  gb_driver_expect_rows ("^Scanner.exe (2916): 3020 Scan Queue; ");
  gb_driver_send ("key alt+Left");
  g_assert_cmpuint (count_tabs (window), ==, 1);
  gb_driver_close (window);
}

static void
test_follow_a_bar (void)
{
  GbWindow *window = gb_driver_start_demo ();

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
  gb_driver_expect_rows ("\nScanner.exe!Reputation::Ask; Thread Name Scan Queue; ");
  g_assert_true (gb_range_equal (get_timeline (window)->range, (GbRange){ MS (2000), MS (3068) }));
  gb_driver_find ("Readying: 3020 Scanner.exe");
  gb_driver_get_graph (window);
  gb_driver_click_on ("Readying Thread");
  gb_driver_find ("Readying: 3044 Scanner.exe");
  gb_driver_expect_rows ("\nOnly interrupted: ");
  gb_driver_send ("key alt+Left");
  gb_driver_expect_rows ("\nScanner.exe!Reputation::Ask; ");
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

static void
test_longest_wait (void)
{
  g_autoptr (GbEtlWriter) writer = new_schedule (1);

  switch_to (writer, AT (1), 101, 0, WAS_IDLE);
  switch_to (writer, AT (100), 0, 101, WAITS);
  switch_to (writer, AT (500), 101, 0, WAS_IDLE);
  switch_to (writer, AT (510), 0, 101, WAITS);
  switch_to (writer, AT (710), 101, 0, WAS_IDLE);
  switch_to (writer, AT (720), 0, 101, WAITS_FOR (GB_REASON_WR_QUEUE));
  switch_to (writer, AT (1320), 101, 0, WAS_IDLE);
  switch_to (writer, AT (1330), 0, 101, WAITS);

  static const struct
  {
    GbRange range;
    const char *text;
  } cases[] = {
    { { MS (50), MS (715) }, "At its longest, a.exe (100): 101 waited 400 ms" },
    { { MS (450), MS (715) }, "The longest wait, of 400 ms, has only 50 ms in this time." },
    { { MS (50), MS (1330) }, "The longest wait, of 600 ms, was only for work." },
  };
  g_autoptr (GbTrace) trace = gb_fixture_open (writer);
  g_autoptr (GbWorkspace) workspace = gb_workspace_new (trace);
  g_autoptr (GbGraphState) state = gb_workspace_make_graph (workspace, &gb_table_precise, "Wait Analysis");
  GbGraph *graph = gb_tab_add_graph (gb_workspace_add_tab (workspace), state, NULL);

  gb_graph_set_chart_width (graph, 100);
  gb_graph_begin_select (graph)->inverted = TRUE;
  gb_graph_end_select (graph);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      gb_timeline_zoom_to (gb_graph_get_timeline (graph), cases[i].range);

      g_autofree char *text = gb_focus_describe (&gb_fixture_settle (graph)->focus, trace);

      assert_holds (text, cases[i].text);
      g_assert_cmpint (g_str_has_prefix (text, "At its longest"), ==, i == 0);
    }
}

static void
test_why_about_a_process (void)
{
  GbWindow *window = gb_driver_start_demo ();

  gb_driver_click (gb_driver_locate_row ("Browser.exe (6120)", 100));
  gb_driver_get_graph (window);
  gb_driver_send ("key ctrl+d");
  gb_driver_expect_rows ("^Browser.exe (6120): 6160 Network;");
  gb_driver_send ("key alt+Left");
  gb_driver_click (gb_driver_locate_row ("Browser.exe (6120)", 100));
  gb_driver_send ("key End");
  gb_driver_expect_rows ("\nIdle (0);");
  gb_driver_get_graph (window);
  gb_driver_send ("key ctrl+d");
  gb_driver_expect_rows ("\nWaiting: ");
  gb_driver_close (window);
}

static GtkWidget *
find_chart_in (GtkWidget *widget)
{
  GtkWidget *chart = GB_IS_CHART (widget) ? widget : NULL;

  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL && chart == NULL;
       child = gtk_widget_get_next_sibling (child))
    chart = find_chart_in (child);
  return chart;
}

static gboolean
is_column_marked (GbWindow *window, GtkWidget *chart, gint64 time_ms)
{
  int width = gtk_widget_get_width (chart);
  GbAxis axis = gb_axis_new (get_timeline (window)->range, width);
  GtkSnapshot *snapshot = gtk_snapshot_new ();

  GTK_WIDGET_GET_CLASS (chart)->snapshot (chart, snapshot);

  g_autoptr (GskRenderNode) node = gtk_snapshot_free_to_node (snapshot);
  cairo_surface_t *surface = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, width, 30);
  cairo_t *cr = cairo_create (surface);

  gsk_render_node_draw (node, cr);
  cairo_destroy (cr);

  const guint32 *line = (gconstpointer) (cairo_image_surface_get_data (surface) +
                                         (gsize) 20 * cairo_image_surface_get_stride (surface));
  gboolean is_accent = line[lround (gb_axis_get_x (&axis, MS (time_ms)))] == 0xff1c71d8;

  cairo_surface_destroy (surface);
  return is_accent;
}

static void
expect_details (const char *part)
{
  for (guint attempt = 0;; attempt++)
    {
      g_autofree char *text = NULL;

      g_object_get (gtk_text_view_get_buffer (gb_driver_find_type (GTK_TYPE_TEXT_VIEW)), "text", &text, NULL);
      if (strstr (text, part) != NULL)
        return;
      g_assert_cmpuint (attempt, <, 300);
      gb_driver_rest ();
    }
}

static void
test_click_marks_its_moment (void)
{
  GbWindow *window = gb_driver_start_demo ();
  GtkWidget *sampled = gb_driver_find_type (GB_TYPE_GRAPH_PANEL);
  GtkWidget *events = gtk_widget_get_next_sibling (sampled);
  GtkWidget *precise = gtk_widget_get_next_sibling (events);
  g_autofree char *picture = gb_test_path ("demo.etl.Screenshots/Screenshot_2.jpg");
  g_autofree char *folder = g_path_get_dirname (picture);
  g_autoptr (GdkPixbuf) screen = gdk_pixbuf_new (GDK_COLORSPACE_RGB, FALSE, 8, 64, 36);

  gdk_pixbuf_fill (screen, 0x336699ff);
  g_mkdir_with_parents (folder, 0700);
  g_assert_true (gdk_pixbuf_save (screen, picture, "jpeg", NULL, NULL));
  gb_fixture_settle (gb_graph_panel_get_graph (GB_GRAPH_PANEL (events)));
  g_assert_false (is_column_marked (window, find_chart_in (sampled), 1985));
  gb_driver_click (locate_in_chart (window, find_chart_in (events), 1985, 0.17));
  expect_details ("EventNumber \t2\nButton \tLeft\n");
  gb_driver_find ("Enlarge the Screenshot");
  gb_driver_send ("mousemove 5 5");
  g_assert_true (is_column_marked (window, find_chart_in (sampled), 1985));
  g_assert_true (is_column_marked (window, find_chart_in (precise), 1985));

  gtk_widget_activate_action (GTK_WIDGET (window), "win.system", NULL);
  gb_driver_focus (gb_driver_find ("SIMULATED-PC"));
  gb_driver_click_on ("Providers");
  gb_driver_click_on ("Windows Kernel: Heap");
  gb_driver_find ("Back to the Providers");
  gb_driver_close (window);
}

static void
test_follow_in_the_timeline (void)
{
  GbWindow *window = gb_driver_start_demo ();

  gb_driver_send ("key ctrl+n ctrl+g");
  gb_driver_type ("Thread Timeline");
  gb_driver_send ("key Return");

  GtkWidget *chart = gb_driver_find_type (GB_TYPE_TRACK_CHART);

  gb_driver_send ("key ctrl+shift+f");
  gb_driver_type ("[Thread Id]:=4388 OR [Thread Id]:=3020");
  gb_driver_send ("key Return");

  const GbView *view = gb_graph_get_view (gb_driver_get_graph (window));
  guint32 row = 0;

  while (gb_tracks_get_row (view->tracks, row)->kind != GB_TRACK_STATES ||
         gb_trace_look_up_thread (view->request->trace, GB_LOOKUP_THREAD_ID,
                                  gb_tracks_get_row (view->tracks, row)->thread) != 4388)
    g_assert_cmpuint (++row, <, view->tracks->rows->len);

  const graphene_point_t place = gb_track_chart_locate (GB_TRACK_CHART (chart), row, MS (2500));

  gb_driver_click (gb_driver_locate (chart, (double) place.x / gtk_widget_get_width (chart),
                                     (double) place.y / gtk_widget_get_height (chart)));
  gb_driver_find (UI_THREAD " waited 1.068 s, until Scanner.exe (2916): 3020 Scan Queue readied it.");
  gb_driver_send ("key f");
  g_assert_cmpint (ABS (get_timeline (window)->hover_ns - MS (3060)), <, MS (20));
  gb_driver_send ("key b");
  g_assert_cmpint (ABS (get_timeline (window)->hover_ns - MS (2500)), <, MS (20));

  const gint64 length_ns = gb_range_length (get_timeline (window)->range);

  gb_driver_send ("key w");
  g_assert_cmpint (gb_range_length (get_timeline (window)->range), <, length_ns);
  gb_driver_close (window);
}

/* Opens the view of an answer of `mcp`, from the command that comes with it. */
static void
expect_view (GbMcpClient *client, const char *tool, const char *arguments, const char *rows)
{
  JsonObject *about = json_object_get_object_member (gb_mcp_client_call (client, tool, arguments), "about");
  g_autoptr (GOptionContext) context = g_option_context_new (NULL);
  g_auto (GbViewOptions) view = { 0 };
  g_auto (GStrv) typed = NULL;

  g_assert_true (g_shell_parse_argv (json_object_get_string_member (about, "open"), NULL, &typed, NULL));

  g_auto (GStrv) words = gb_cli_join_ranges (typed);

  gb_view_options_init (&view);
  g_option_context_add_main_entries (context, view.question.options, NULL);
  g_option_context_add_main_entries (context, view.options, NULL);
  g_assert_true (g_option_context_parse_strv (context, &words, NULL) &&
                 gb_view_options_settle (&view, NULL, NULL));

  GbWindow *window = gb_driver_start (NULL, NULL);

  gb_window_ask_for_view (window, &view);
  gb_window_open (window, words[1]);
  gb_driver_expect_rows (rows);
  gb_driver_close (window);
}

static void
test_open_an_answer (void)
{
  g_autoptr (GbMcpClient) client = gb_mcp_client_connect (".");

  g_free (gb_program_run (0, "cli demo a.etl"));
  expect_view (client, "pivot",
               "`trace`:`a.etl`,`table`:`CPU Usage (Sampled)`,`keys`:[`Module`],`data`:[`sum(Count)`],"
               "`filter`:`Thread ID = 3020`,`range`:[`2s`,`3.068s`]",
               "595");
  expect_view (client, "why", "`trace`:`a.etl`,`thread`:4388,`range`:[`2s`,`3.068s`]", "3044 Web Lookup");
  expect_view (client, "sql", "`trace`:`a.etl`,`query`:`SELECT 'it''s ' || (6 * 7)`", "it's 42");
  expect_view (client, "diff",
               "`trace`:`a.etl`,`comparison`:`a.etl`,`table`:`CPU Usage (Sampled)`,"
               "`baseline_range`:[`0s`,`2s`],`comparison_range`:[`2s`,`4s`]",
               "+598");
  gb_program_expect (2, "\"$GOLDBAR\" a.etl --table 'CPU Usage (Sampled)' -k Proces", "“Process”");
  gb_program_expect (2, "\"$GOLDBAR\" a.etl --per-second", "need --compare");
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/waits/solve-the-demo", test_solve_the_demo);
  gb_test_add ("/waits/follow-a-bar", test_follow_a_bar);
  gb_test_add ("/waits/why-about-a-process", test_why_about_a_process);
  gb_test_add ("/waits/click-marks-its-moment", test_click_marks_its_moment);
  gb_test_add ("/waits/follow-in-the-timeline", test_follow_in_the_timeline);
  gb_test_add ("/waits/open-an-answer", test_open_an_answer);
  gb_test_add ("/waits/longest-wait", test_longest_wait);
  return gb_test_run ();
}
