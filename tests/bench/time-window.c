/* Opens a trace in the real window and works in it. For each step it prints its name, the microseconds until
 * the result was drawn, the most for which the main loop did not look for input, and the monotonic time of
 * its start, by which to cut a profile. */
#include <time.h>

#include "model/analysis/tracks/gb-table-tracks.h"
#include "model/gb-built-in-tables.h"
#include "model/profile/gb-preset-edit.h"
#include "model/session/gb-function-list.h"
#include "model/table/gb-table-registry.h"
#include "model/tables/gb-table-precise.h"
#include "model/tables/gb-table-sampled.h"
#include "model/tables/gb-table-states.h"
#include "tests/support/gb-driver.h"
#include "widgets/panes/gb-source-pane.h"

#define QUIET_MS 300

static gint64 last_poll_us;
static gint64 longest_stall_us;

typedef struct
{
  GbWindow *window;
  GbTab *tab;
  gint64 start_us;
} Bench;

static int
poll_and_time (GPollFD *descriptors, guint count, int timeout)
{
  if (last_poll_us != 0)
    longest_stall_us = MAX (longest_stall_us, g_get_monotonic_time () - last_poll_us);

  const int result = g_poll (descriptors, count, timeout);

  last_poll_us = g_get_monotonic_time ();
  return result;
}

static void
raise_flag (gpointer flag)
{
  *(gboolean *) flag = TRUE;
}

static void
run_until (const gboolean *flag)
{
  while (!*flag)
    g_main_context_iteration (NULL, TRUE);
}

/* Until the thumbnails and findings are done too: their stalls count for the step that caused them. */
static void
await_quiet (void)
{
  for (clock_t before = -CLOCKS_PER_SEC; clock () - before > CLOCKS_PER_SEC / 1000 * QUIET_MS / 10;)
    {
      gboolean has_rested = FALSE;

      before = clock ();
      g_timeout_add_once (QUIET_MS, raise_flag, &has_rested);
      run_until (&has_rested);
    }
}

static void
await_frame (const Bench *bench)
{
  GdkFrameClock *frames = gtk_widget_get_frame_clock (GTK_WIDGET (bench->window));
  gboolean is_painted = FALSE;
  const gulong handler =
    g_signal_connect_swapped (frames, "after-paint", G_CALLBACK (raise_flag), &is_painted);

  gdk_frame_clock_request_phase (frames, GDK_FRAME_CLOCK_PHASE_AFTER_PAINT);
  run_until (&is_painted);
  g_signal_handler_disconnect (frames, handler);
}

static gboolean
is_busy (const Bench *bench)
{
  const GPtrArray *graphs = gb_tab_get_graphs (bench->tab);

  for (guint i = 0; i < graphs->len; i++)
    if (gb_graph_is_busy (graphs->pdata[i]))
      return TRUE;
  return FALSE;
}

/* Ends the step that began when the last one ended. */
static void
end_step (Bench *bench, const char *title, const char *step)
{
  do
    {
      while (is_busy (bench))
        g_main_context_iteration (NULL, TRUE);
      await_frame (bench);
    }
  while (is_busy (bench));

  const gint64 took_us = g_get_monotonic_time () - bench->start_us;

  await_quiet ();
  g_print ("%s: %s\t%" G_GINT64_FORMAT "\t%" G_GINT64_FORMAT "\t%" G_GINT64_FORMAT "\n", title, step, took_us,
           longest_stall_us, bench->start_us);
  longest_stall_us = 0;
  bench->start_us = last_poll_us = g_get_monotonic_time ();
}

static void
zoom (Bench *bench, const char *title)
{
  GbTimeline *timeline = gb_tab_get_timeline (bench->tab);
  const GbRange whole = gb_timeline_get (timeline)->range;
  const gint64 tenth_ns = gb_range_length (whole) / 10;

  gb_timeline_zoom_to (timeline, (GbRange){ whole.start_ns + tenth_ns, whole.end_ns - tenth_ns });
  end_step (bench, title, "zoom to four fifths");
  gb_timeline_zoom_to (timeline, (GbRange){ whole.start_ns + 4 * tenth_ns, whole.start_ns + 5 * tenth_ns });
  end_step (bench, title, "zoom to a tenth");
  gb_timeline_zoom_to (timeline, whole);
  end_step (bench, title, "zoom out to all");
}

static void
expand (Bench *bench, GbGraph *graph, const char *title)
{
  const GbOutline *outline = gb_graph_get_view (graph)->outline;

  for (guint32 i = 0; i < outline->n_entries; i++)
    if (!outline->entries[i].is_open)
      {
        gb_graph_set_expansion (graph, &outline->entries[i], GB_EXPANSION_OPEN);
        end_step (bench, title, "expand");
        return;
      }
}

static void
list_rows (Bench *bench, GbGraph *graph, const char *title)
{
  GbPreset *preset = gb_graph_begin_edit (graph);

  while (gb_preset_get_zone (preset, 0) == GB_ZONE_KEYS)
    gb_preset_move_column (preset, gb_graph_get_table (graph), 0, preset->bars[GB_BAR_GOLD], GB_ZONE_DATA);
  gb_graph_end_edit (graph, preset);
  end_step (bench, title, "list the rows");

  preset = gb_graph_begin_edit (graph);
  gb_preset_sort_by (preset, preset->columns->len - 1, GB_SORT_ASCENDING, FALSE);
  gb_graph_end_edit (graph, preset);
  end_step (bench, title, "sort the rows");

  gb_driver_click (gb_driver_locate_row ("", 40));
  gb_driver_send ("key End Page_Up Page_Up Home");
  end_step (bench, title, "scroll the rows");
}

static void
change_tab (Bench *bench, const char *title)
{
  GbWorkspace *workspace = gb_window_get_workspace (bench->window);
  GbTab *old_tab = bench->tab;

  bench->tab = gb_workspace_add_tab (workspace);
  gb_workspace_set_current (workspace, bench->tab);
  gb_workspace_remove_tab (workspace, old_tab);
  end_step (bench, title, "change the tab");
}

static GbGraph *
add_graph (Bench *bench, const GbTable *table, const char *preset_name, const char *title)
{
  g_autoptr (GbGraphState) state =
    gb_workspace_make_graph (gb_window_get_workspace (bench->window), table, preset_name);

  state->display = GB_DISPLAY_BOTH;

  GbGraph *graph = gb_tab_add_graph (bench->tab, state, NULL);

  while (gb_graph_get_view (graph) == NULL && gb_graph_get_error (graph) == NULL)
    g_main_context_iteration (NULL, TRUE);
  if (gb_graph_get_view (graph) == NULL)
    g_error ("%s", gb_graph_get_error (graph)->message);
  end_step (bench, title, "add the graph");
  return graph;
}

static void
work_in (Bench *bench, const GbTable *table, const char *preset_name, const char *title, gboolean lists_rows)
{
  change_tab (bench, title);

  GbGraph *graph = add_graph (bench, table, preset_name, title);

  expand (bench, graph, title);
  zoom (bench, title);

  GbPreset *preset = gb_graph_begin_edit (graph);

  gb_preset_add_filter (preset, table, "[CPU]:<>1", TRUE);
  gb_graph_end_edit (graph, preset);
  end_step (bench, title, "filter");
  preset = gb_graph_begin_edit (graph);
  gb_preset_add_column (preset, gb_table_find_column (table, "CPU", NULL), 0, GB_ZONE_KEYS);
  gb_graph_end_edit (graph, preset);
  end_step (bench, title, "regroup");
  if (lists_rows && gb_graph_get_view (graph)->outline->n_lines > 0)
    list_rows (bench, graph, title);
}

static void
await_functions (GbFunctionList *list)
{
  while (gb_function_list_is_busy (list))
    g_main_context_iteration (NULL, TRUE);
}

static void
list_functions (Bench *bench)
{
  g_autoptr (GbFunctionList) list = gb_function_list_new ();

  change_tab (bench, "Functions");
  gb_function_list_follow (list, add_graph (bench, &gb_table_sampled, NULL, "Functions"));
  await_functions (list);
  end_step (bench, "Functions", "list them");

  const GArray *functions = gb_function_list_get_view (list)->list;

  gb_function_list_choose (list, g_array_index (functions, GbFunction, functions->len > 1).name);
  await_functions (list);
  end_step (bench, "Functions", "go to another");
}

static void
open_source (Bench *bench, const char *name, const char *step)
{
  gtk_widget_activate_action (GTK_WIDGET (bench->window), "win.open-source", "s", name);
  await_frame (bench);

  GbSourcePane *pane = gb_driver_find_type (GB_TYPE_SOURCE_PANE);

  while (gb_source_pane_get_page (pane) == NULL)
    g_main_context_iteration (NULL, TRUE);
  if (gb_source_pane_get_page (pane)->file->note != NULL)
    g_error ("%s", gb_source_pane_get_page (pane)->file->note);
  end_step (bench, "Source", step);
}

/* For a trace that has its symbols and sources at hand. */
static void
show_sources (Bench *bench)
{
  g_autoptr (GbFunctionList) list = gb_function_list_new ();

  gb_function_list_follow (list, gb_tab_get_graphs (bench->tab)->pdata[0]);
  while (gb_function_list_is_busy (list) ||
         g_str_has_suffix (gb_function_list_get_view (list)->chosen.itself.name, "!?"))
    g_main_context_iteration (NULL, TRUE);
  end_step (bench, "Symbols", "load them");

  const GArray *functions = gb_function_list_get_view (list)->list;

  open_source (bench, g_array_index (functions, GbFunction, 0).name, "open the pane");
  open_source (bench, g_array_index (functions, GbFunction, functions->len > 1).name,
               "open another function");
}

static void
work_in_timeline (Bench *bench)
{
  change_tab (bench, "Timeline");
  add_graph (bench, &gb_table_tracks, NULL, "Timeline");
  zoom (bench, "Timeline");

  GbTimeline *timeline = gb_tab_get_timeline (bench->tab);
  const GbRange whole = gb_timeline_get (timeline)->range;

  gb_timeline_zoom_to (timeline, (GbRange){ whole.start_ns, whole.start_ns + gb_range_length (whole) / 2 });
  end_step (bench, "Timeline", "zoom to a half");
  gb_timeline_pan (timeline, gb_range_length (whole) / 10);
  end_step (bench, "Timeline", "pan");
}

static void
work_everywhere (Bench *bench)
{
  zoom (bench, "First tab");
  work_in (bench, &gb_table_sampled, NULL, "Sampled", FALSE);
  work_in (bench, &gb_table_precise, NULL, "Precise", TRUE);
  work_in (bench, &gb_table_precise, "Histogram of Waits", "Histogram of Waits", FALSE);
  work_in (bench, &gb_table_thread_states, NULL, "Thread States", FALSE);
  list_functions (bench);
  work_in_timeline (bench);
  for (const GbTable *const *table = gb_tables_list (); *table != NULL; table++)
    if (*table != &gb_table_sampled && *table != &gb_table_precise && *table != &gb_table_thread_states &&
        (*table)->parameters_help == NULL &&
        gb_table_is_recorded (*table, gb_workspace_get_trace (gb_window_get_workspace (bench->window))))
      {
        change_tab (bench, (*table)->name);
        add_graph (bench, *table, NULL, (*table)->name);
      }
}

static void
show_four_graphs (Bench *bench)
{
  static const GbTable *const tables[] = { &gb_table_sampled, &gb_table_precise, &gb_table_thread_states };

  for (gsize i = 0; i < G_N_ELEMENTS (tables); i++)
    {
      change_tab (bench, tables[i]->name);
      add_graph (bench, tables[i], NULL, tables[i]->name);
      zoom (bench, tables[i]->name);
    }
  add_graph (bench, &gb_table_sampled, NULL, "Two graphs");
  add_graph (bench, &gb_table_precise, NULL, "Three graphs");
  add_graph (bench, &gb_table_precise, "Histogram of Waits", "Four graphs");
  zoom (bench, "Four graphs");
}

int
main (int argc, char **argv)
{
  gb_built_in_tables_register ();
  if (argc != 4)
    {
      g_printerr ("Usage: time-window TRACE all|four|functions|source|timeline|open MONOTONIC_START_US\n");
      return 2;
    }
  g_main_context_set_poll_func (NULL, poll_and_time);

  Bench bench = { gb_driver_start (argv[1], NULL), .start_us = g_ascii_strtoll (argv[3], NULL, 10) };

  while (gb_window_get_workspace (bench.window) == NULL)
    g_main_context_iteration (NULL, TRUE);
  bench.tab = gb_workspace_get_current (gb_window_get_workspace (bench.window));
  while (gb_graph_get_view (gb_tab_get_graphs (bench.tab)->pdata[0]) == NULL)
    g_main_context_iteration (NULL, TRUE);
  /* Until the window is first drawn, there is nothing that could respond. */
  longest_stall_us = 0;
  end_step (&bench, "First tab", "start and open");
  if (g_str_equal (argv[2], "all"))
    work_everywhere (&bench);
  else if (g_str_equal (argv[2], "functions"))
    list_functions (&bench);
  else if (g_str_equal (argv[2], "source"))
    show_sources (&bench);
  else if (g_str_equal (argv[2], "timeline"))
    work_in_timeline (&bench);
  else if (g_str_equal (argv[2], "four"))
    show_four_graphs (&bench);
  return 0;
}
