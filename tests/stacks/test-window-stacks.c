/* The flame graph, callers and callees in the real window, on the demo. */
#include "app/demo/gb-demo.h"
#include "model/session/gb-graph-stacks.h"
#include "tests/support/gb-driver.h"
#include "tests/support/gb-fixture.h"
#include "widgets/chart/gb-flame-chart.h"
#include "widgets/panes/gb-functions-pane.h"
#include "widgets/panes/gb-listing-view.h"

#define RESIZE "imaging.dll!Bitmap::Resize"

static GbWindow *
start_flame (void)
{
  g_autofree char *path = gb_test_path ("demo.etl");

  g_assert_true (gb_demo_write (path, NULL));

  GbWindow *window = gb_driver_start (path, NULL);

  gb_driver_expect_rows ("Gallery.exe (7432);");
  gb_driver_send ("key ctrl+shift+j");
  gb_driver_find_type (GB_TYPE_FLAME_CHART);
  return window;
}

static const GbFlame *
get_flame (GbWindow *window)
{
  return gb_graph_get_flame (gb_driver_get_graph (window));
}

static const char *
get_name (GbWindow *window, const GbNode *node)
{
  GbTrace *trace = gb_graph_get_view (gb_driver_get_graph (window))->request->trace;

  return node != NULL && node->kind == GB_NODE_FRAME
           ? gb_strings_get (gb_trace_get_strings (trace), node->name)
           : "";
}

static GbPoint
locate_frame (GbWindow *window, const char *name)
{
  GtkWidget *chart = gb_driver_find_type (GB_TYPE_FLAME_CHART);
  const GbFlame *flame = get_flame (window);
  guint32 box = 0;

  while (!g_str_equal (get_name (window, flame->boxes[box].node), name))
    g_assert_cmpuint (++box, <, flame->n_boxes);

  cairo_rectangle_t place = gb_flame_chart_locate (GB_FLAME_CHART (chart), box);

  return gb_driver_locate (chart, (place.x + place.width / 2) / gtk_widget_get_width (chart),
                           (place.y + place.height / 2) / gtk_widget_get_height (chart));
}

static void
assert_cursor (GbWindow *window, const char *name)
{
  g_assert_cmpstr (get_name (window, gb_graph_find_cursor_node (gb_driver_get_graph (window))), ==, name);
}

static void
assert_zoom (GbWindow *window, const char *name)
{
  const GbFlame *flame = get_flame (window);

  g_assert_cmpstr (get_name (window, flame->boxes[flame->zoomed].node), ==, name);
}

static guint
count_matches (GbWindow *window)
{
  const GbFlame *flame = get_flame (window);
  guint count = 0;

  for (guint32 i = 0; i < flame->n_boxes; i++)
    count += flame->boxes[i].is_match;
  return count;
}

static void
test_explore_the_flame_graph (void)
{
  GbWindow *window = start_flame ();

  gb_driver_click (locate_frame (window, RESIZE));
  gb_driver_expect_rows (RESIZE "; Count 275");
  assert_cursor (window, RESIZE);
  gb_driver_send ("key Left");
  assert_cursor (window, "imaging.dll!Jpeg::Decode");
  gb_driver_send ("key Up Return");
  assert_zoom (window, "Gallery.exe!Thumbnailer::Run");

  GbPoint point = locate_frame (window, "imaging.dll!Jpeg::InverseDct");

  gb_driver_double_click (point);
  assert_zoom (window, "imaging.dll!Jpeg::InverseDct");
  gb_driver_send ("key Escape");
  assert_zoom (window, "Gallery.exe!Thumbnailer::Run");
  gb_driver_send ("key Home");
  g_assert_cmpuint (get_flame (window)->zoomed, ==, 0);

  gb_driver_send ("key ctrl+f");
  gb_driver_type ("jpeg::decode");
  g_assert_cmpuint (count_matches (window), ==, 1);
  gb_driver_send ("key Escape");
  g_assert_cmpuint (count_matches (window), ==, 0);

  gb_driver_send ("key ctrl+z");
  g_assert_null (get_flame (window));
  gb_driver_close (window);
}

static void
test_callers_and_callees (void)
{
  GbWindow *window = start_flame ();

  gb_driver_click (locate_frame (window, RESIZE));
  gb_driver_get_graph (window);
  gb_driver_send ("key alt+Up");
  gb_driver_find ("Callers of " RESIZE);
  gb_driver_expect_rows ("\nGallery.exe!Thumbnailer::Run; Count 275");
  assert_cursor (window, RESIZE);

  gb_driver_click_on ("Callees");
  gb_driver_find ("Callees of " RESIZE);
  gb_driver_expect_rows ("\nimaging.dll!Lanczos");

  /* The filter keeps the same rows when the stacks are whole again. */
  gb_driver_send ("key ctrl+i");
  gb_driver_get_graph (window);
  gb_driver_send ("key alt+Home");
  gb_driver_expect_rows ("Total; Count 275;");
  gb_driver_send ("key ctrl+z ctrl+z");
  gb_driver_find ("Callees of " RESIZE);

  gb_driver_send ("key alt+End");
  gb_driver_find ("Inverted stacks");
  gb_driver_expect_rows ("\nimaging.dll!Jpeg::InverseDct; Count 331");
  gb_driver_click_on ("Show Whole Stacks (Alt+Home)");
  g_assert_cmpint (gb_layout_get_walk (&gb_graph_get_plan (gb_driver_get_graph (window))->layout).kind, ==,
                   GB_WALK_PLAIN);
  gb_driver_close (window);
}

static void
expect_function (const char *name)
{
  GbFunctionList *list = gb_functions_pane_get_list (gb_driver_find_type (GB_TYPE_FUNCTIONS_PANE));

  for (guint attempt = 0; gb_function_list_get_view (list) == NULL ||
                          g_strcmp0 (gb_function_list_get_view (list)->chosen.itself.name, name) != 0;
       attempt++)
    {
      g_assert_cmpuint (attempt, <, 300);
      gb_driver_rest ();
    }
}

static void
test_functions_and_folds (void)
{
  GbWindow *window = start_flame ();

  gb_driver_click (locate_frame (window, RESIZE));
  gb_driver_get_graph (window);
  gb_driver_send ("key alt+m");
  gb_driver_get_graph (window);
  assert_holds (gb_graph_get_state (gb_driver_get_graph (window))->preset->folds, "Resize");
  gb_driver_send ("key ctrl+z");

  gb_driver_click (locate_frame (window, RESIZE));
  gb_driver_get_graph (window);
  gb_driver_send ("key ctrl+shift+e");
  expect_function (RESIZE);
  gb_driver_send ("key Home");
  expect_function ("imaging.dll!Jpeg::InverseDct");

  gb_driver_send ("key F12");

  GtkWidget *listing = gb_driver_find_type (GB_TYPE_LISTING_VIEW);
  GtkWidget *text = gtk_widget_get_first_child (listing);

  g_assert_cmpint (gb_driver_locate (text, 1, 0).x, ==, gb_driver_locate (listing, 1, 0).x);
  gb_driver_send ("key shift+Tab");
  g_assert_null (gtk_widget_get_focus_child (listing));
  gb_driver_close (window);
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/stacks/explore-the-flame-graph", test_explore_the_flame_graph);
  gb_test_add ("/stacks/callers-and-callees", test_callers_and_callees);
  gb_test_add ("/stacks/functions-and-folds", test_functions_and_folds);
  return gb_test_run ();
}
