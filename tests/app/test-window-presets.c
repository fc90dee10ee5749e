/* Shows each preset of each table, points at its chart, opens a row, and then takes its rows away. A GTK
 * warning is fatal. Usage: test-window-presets [TRACE [FOLDER]], where FOLDER gets a picture of each. */
#include "model/table/gb-table-registry.h"
#include "tests/support/gb-driver.h"

static const char *trace_path;
static const char *picture_folder;

static void
save_picture (GbWindow *window, const GbTable *table, const GbPreset *preset)
{
  g_autofree char *name = g_strdelimit (g_strdup_printf ("%s, %s.png", table->name, preset->name), "/", '-');
  g_autofree char *path = g_build_filename (picture_folder, name, NULL);
  g_autoptr (GdkTexture) picture = gb_driver_photograph (window, 0);

  g_assert_true (gdk_texture_save_to_png (picture, path));
}

static GbView *
show (GbWindow *window, GbGraph *graph)
{
  gb_fixture_settle (graph);
  /* Two frames go by. If they resize the chart, another view replaces that one. */
  gb_driver_locate (window, 0, 0);
  return gb_fixture_settle (graph);
}

static void
visit (GbWindow *window, const GbTable *table, const GbPreset *preset)
{
  GbWorkspace *workspace = gb_window_get_workspace (window);
  GbTab *tab = gb_workspace_add_tab (workspace);
  g_autoptr (GbGraphState) state = gb_workspace_make_graph (workspace, table, preset->name);
  GbGraph *graph = gb_tab_add_graph (tab, state, NULL);
  GbTimeline *timeline = gb_tab_get_timeline (tab);
  /* On the first lane, if it has lanes. */
  GbPoint point = gb_driver_locate (gb_driver_find ("Close the Graph"), -8, 1.6);

  g_test_message ("%s, %s", table->name, preset->name);
  gb_fixture_settle (graph);
  gb_driver_send ("mousemove %d %d mousemove %d %d key ctrl+t", point.x + 1, point.y, point.x, point.y);
  gb_driver_send ("key Right Right");
  g_assert_nonnull (show (window, graph));
  g_assert_null (gb_graph_get_plan (graph)->warning);
  if (picture_folder != NULL)
    save_picture (window, table, preset);

  gb_timeline_zoom_to (timeline, (GbRange){ 1, 2 });
  show (window, graph);
  gb_timeline_unzoom (timeline);

  GbPreset *filtered = gb_graph_begin_edit (graph);

  gb_text_set (&filtered->filter, "[Count]:<0");
  filtered->filter_keeps = TRUE;
  gb_graph_end_edit (graph, filtered);
  g_autofree char *explanation = gb_view_explain_emptiness (show (window, graph));

  assert_holds (explanation, g_str_equal (gb_graph_get_table (graph)->name, "Lock Contention")
                               ? "No wait was recognised"
                               : " in the visible time.");
  gb_workspace_remove_tab (workspace, tab);
}

static void
test_every_preset (void)
{
  GbWindow *window = trace_path != NULL ? gb_driver_start (trace_path, NULL) : gb_driver_start_demo ();

  gb_driver_find ("Close the Graph");

  GbWorkspace *workspace = gb_window_get_workspace (window);

  for (const GbTable *const *table = gb_tables_list (); *table != NULL; table++)
    if ((*table)->parameters_help == NULL &&
        gb_table_is_recorded (*table, gb_workspace_get_trace (workspace)))
      {
        g_autoptr (GPtrArray) presets =
          gb_library_list (gb_workspace_get_library (workspace), *table, GB_ORIGIN_BUILT_IN);

        g_assert_cmpuint (presets->len, >, 0);
        for (guint i = 0; i < presets->len; i++)
          visit (window, *table, presets->pdata[i]);
      }
  gb_driver_close (window);
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  trace_path = argc > 1 ? argv[1] : NULL;
  picture_folder = argc > 2 ? argv[2] : NULL;
  gb_test_add ("/presets/every-preset", test_every_preset);
  return gb_test_run ();
}
