/* The path from a file to a hot stack, with pointer and keys. The numbers are those of
 * gb_fixture_save_story(). */
#include "tests/support/gb-driver.h"
#include "widgets/chart/gb-chart.h"
#include "widgets/paint/gb-axis.h"
#include "widgets/table/gb-legend.h"

static GbWindow *
start_story (void)
{
  g_autofree char *path = gb_fixture_save_story ();
  GbWindow *window = gb_driver_start (path, NULL);

  gb_driver_expect_rows ("Total; Count 2,000");
  return window;
}

static GbPoint
locate_time (double share)
{
  GtkWidget *chart = gb_driver_find_type (GB_TYPE_CHART);
  GbAxis axis = gb_axis_new ((GbRange){ 0 }, gtk_widget_get_width (chart));

  return gb_driver_locate (chart, (axis.x + share * axis.width) / gtk_widget_get_width (chart), 0.5);
}

static void
open_by_dialog (void)
{
  g_autofree char *path = gb_fixture_save_story ();
  GbWindow *window = gb_driver_start (NULL, NULL);

  gb_driver_click_on ("Open Trace…");
  gb_driver_find ("Traces");
  gb_driver_choose_file (path);
  gb_driver_expect_rows ("Total; Count 2,000");
  gb_driver_close (window);
}

/* GTK's file chooser leaks, so it gets a process of its own in which leaks are not counted. */
static void
test_open_by_dialog (void)
{
  g_setenv ("LSAN_OPTIONS", "detect_leaks=0", TRUE);
  g_test_trap_subprocess ("/window/open-by-dialog/subprocess", 0, G_TEST_SUBPROCESS_INHERIT_STDERR);
  g_test_trap_assert_passed ();
}

static void
test_drill_down (void)
{
  GbWindow *window = start_story ();

  gb_driver_expect_rows (
    "^app.exe (100); Count 600; Weight (in view) 600 ms; % of Parent 66.67; % Weight 30.00\n");

  /* Across the gold bar, and back. */
  gb_driver_drag (gb_driver_locate_header ("Process", 0.3), gb_driver_locate_header ("Count", 0.2));
  gb_driver_expect_rows ("^[Root]; Count 900;");
  gb_driver_drag (gb_driver_locate_header ("Process", 0.3), gb_driver_locate_header ("Stack", 0.05));
  gb_driver_expect_rows ("\ntool.exe (200); Count 300;");

  /* A held key ends on the hottest frame. */
  gb_driver_click (gb_driver_locate_row ("app.exe", 120));
  gb_driver_send ("keydown Right");
  gb_driver_find ("1 group selected, with 400 of 2,000 rows");
  gb_driver_send ("sleep 0.3 keyup Right");
  gb_driver_expect_rows ("\nnet.dll!?; Count 400; Weight (in view) 400 ms; % of Parent 66.67; % Weight "
                         "20.00\nlib.dll!?<itself>; Count 200;");

  GbGraph *graph = gb_driver_get_graph (window);
  const GbTimelineState *timeline = gb_timeline_get (gb_graph_get_timeline (graph));

  g_assert_cmpint (timeline->activity->extent.end_ns, ==, MS (599));
  gb_driver_drag (locate_time (0.7), locate_time (0.9));
  g_assert_cmpint (
    ABS (timeline->selection.start_ns - MS (700)) + ABS (timeline->selection.end_ns - MS (900)), <, MS (6));
  g_assert_false (
    gb_view_is_tinted (gb_fixture_settle (graph), &(GbLine){ gb_fixture_get_entry (graph, 0) }));

  gb_driver_send ("key ctrl+r");
  gb_driver_find ("From");
  gb_driver_type ("301ms\t0.6\n");
  gb_driver_find ("Selection: 0.301 s to 0.600 s (299 ms)");
  gb_driver_click_on ("Zoom to the Selection (Ctrl+.)");
  gb_driver_expect_rows ("^app.exe (100); Count 300; Weight (in view) 299 ms;");
  gb_driver_expect_rows ("\nnet.dll!?; Count 200;");
  gb_driver_find ("1 group selected, with 200 of 600 rows");
  gb_driver_send ("key alt+Left");
  gb_driver_expect_rows ("\nnet.dll!?; Count 400;");
  gb_driver_send ("mousemove %d %d keydown ctrl click 4 keyup ctrl", locate_time (0.5).x,
                  locate_time (0.5).y);
  g_assert_cmpint (gb_range_length (timeline->range), <, MS (800));
  gb_driver_close (window);
}

static void
keep_text (GObject *clipboard, GAsyncResult *result, gpointer text)
{
  *(char **) text = gdk_clipboard_read_text_finish (GDK_CLIPBOARD (clipboard), result, NULL);
}

static void
test_columns_and_series (void)
{
  GbWindow *window = start_story ();
  GbGraph *graph = gb_driver_get_graph (window);
  g_autofree char *copied = NULL;

  gb_driver_click (gb_driver_locate_header ("Count", 0.5));
  gb_driver_expect_rows ("^tool.exe (200)");
  const int width = gb_driver_locate_header ("Process", 1).x - gb_driver_locate_header ("Process", 0).x;
  const GbPoint edge = gb_driver_locate_header ("Process", 0.995);

  gb_driver_drag (edge, (GbPoint){ edge.x + 50, edge.y });
  g_assert_cmpint (gb_fixture_settle (graph)->request->plan->layout.fields[0].width, ==, width + 50);
  gb_driver_drag (gb_driver_locate_bar (GB_BAR_BLUE), gb_driver_locate_header ("% of Parent", 0.1));
  g_assert_cmpuint (gb_fixture_settle (graph)->chart->plots->len, ==, 2);

  gb_driver_send ("mousemove %d %d click 3", gb_driver_locate_header ("Weight (in view)", 0.5).x,
                  gb_driver_locate_header ("Count", 0.5).y);
  gb_driver_click_on ("Hide Column");
  gb_driver_expect_rows ("^tool.exe (200); Count 300; % of Parent 33.33;");

  GbPoint swatch = gb_driver_locate (gb_driver_find_type (GB_TYPE_LEGEND), 28.0 / GB_LEGEND_WIDTH, 0.08);

  gb_driver_click (swatch);
  g_assert_cmpuint (gb_fixture_settle (graph)->chart->series->len, ==, 1);

  gb_driver_click (gb_driver_locate_row ("tool.exe", 120));
  gb_driver_send ("key shift+Down ctrl+c");
  gdk_clipboard_read_text_async (gtk_widget_get_clipboard (GTK_WIDGET (window)), NULL, keep_text, &copied);
  gb_driver_find ("2 groups selected, with 900 of 2,000 rows");
  while (copied == NULL)
    g_main_context_iteration (NULL, TRUE);
  g_assert_cmpstr (copied, ==,
                   "Process\tStack\tCount\t% of Parent\t% Weight\ntool.exe "
                   "(200)\t\t300\t33.33\t15.00\napp.exe (100)\t\t600\t66.67\t30.00\n");
  gb_driver_close (window);
}

static void
test_scroll_position_survives (void)
{
  g_autoptr (GbEtlWriter) writer = gb_fixture_new (NULL);

  for (guint32 i = 1; i <= 100; i++)
    {
      gb_fixture_add_program (writer, AT (0), GB_OPCODE_OPENING_RUNDOWN, i * 10, i * 10 + 1, "p.exe");
      for (guint32 sample = 0; sample < i; sample++)
        gb_write_sample (writer, AT ((gint64) i * 9), i * 10 + 1, APP, 0);
    }

  g_autofree char *path = gb_fixture_save (writer, "many.etl");
  GbWindow *window = gb_driver_start (path, NULL);

  gb_driver_expect_rows ("^p.exe (1000)");
  gb_driver_send ("key End");
  gb_driver_send ("key --repeat 49 Up");
  gb_driver_find ("1 group selected, with 50 of 5,050 rows");

  int y = gb_driver_locate_row ("p.exe (500)", 0).y;

  gb_driver_send ("key ctrl+plus");
  gb_driver_expect_rows ("Total; Count 2,550;");
  g_assert_cmpint (gb_driver_locate_row ("p.exe (500)", 0).y, ==, y);
  gb_driver_click (gb_driver_locate_header ("Count", 0.5));
  gb_driver_expect_rows ("% Weight 5.56\np.exe (510)");
  g_assert_cmpint (gb_driver_locate_row ("p.exe (500)", 0).y, ==, y);
  gb_driver_close (window);
}

static void
test_welcome_and_errors (void)
{
  g_autofree char *path = gb_test_write ("notes.etl", "hello", -1);
  GbWindow *window = gb_driver_start (path, NULL);

  gb_driver_focus (gb_driver_find ("Could Not Open the Trace"));
  gb_driver_send ("key Escape");
  gb_driver_focus (window);
  gb_driver_click_on ("Try the Demo");
  gb_driver_find ("Simulated");
  gb_driver_expect_rows ("Gallery.exe (7432); Count ");
  gb_driver_close (window);

  window = gb_driver_start (NULL, NULL);
  /* By key, as the page may still move while the window takes its saved size. */
  gtk_widget_grab_focus (gtk_widget_get_ancestor (gb_driver_find ("demo.etl"), GTK_TYPE_LIST_BOX_ROW));
  gb_driver_send ("key Return");
  gb_driver_expect_rows ("Total; Count 24,000;");
  gb_driver_close (window);
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/window/open-by-dialog", test_open_by_dialog);
  gb_test_add ("/window/open-by-dialog/subprocess", open_by_dialog);
  gb_test_add ("/window/drill-down", test_drill_down);
  gb_test_add ("/window/columns-and-series", test_columns_and_series);
  gb_test_add ("/window/scroll-position-survives", test_scroll_position_survives);
  gb_test_add ("/window/welcome-and-errors", test_welcome_and_errors);
  return gb_test_run ();
}
