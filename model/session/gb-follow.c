#include "model/session/gb-follow.h"

#include <glib/gi18n.h>

#include "model/analysis/waits/gb-table-chain.h"
#include "model/base/gb-text.h"
#include "model/profile/gb-preset-edit.h"
#include "model/tables/gb-cause.h"
#include "model/tables/gb-table-precise.h"
#include "model/tables/gb-table-sampled.h"
#include "model/tables/gb-table-states.h"

#define MARGIN_SHARE 40
#define TWO_LANES_HEIGHT 70
#define CHART_HEIGHT 100
#define CHAIN_HEIGHT 120
#define STACKS_PRESET "By Process and Stack"

static void
append_thread_term (GString *query, const GbTable *table, GbTrace *trace, gint64 thread)
{
  g_autofree char *tid =
    g_strdup_printf ("%" G_GINT64_FORMAT, gb_trace_look_up_thread (trace, GB_LOOKUP_THREAD_ID, thread));

  g_string_append (query, query->len > 0 ? " OR " : "");
  gb_query_append_term (query, gb_table_find_thread_column (table, GB_LOOKUP_THREAD_ID)->name, "=", tid);
}

/* @other may be GB_NULL. */
static GbGraphState *
add_graph_of_threads (GbTabState *tab, GbWorkspace *workspace, const GbTable *table, const char *preset,
                      gint64 thread, gint64 other)
{
  GbGraphState *graph = gb_workspace_make_graph (workspace, table, preset);
  g_autoptr (GString) query = g_string_new (NULL);
  g_autoptr (GString) open = g_string_new (NULL);

  append_thread_term (query, table, gb_workspace_get_trace (workspace), thread);
  if (other != GB_NULL)
    append_thread_term (query, table, gb_workspace_get_trace (workspace), other);
  else
    {
      /* With one thread, the levels above its stacks would only be in the way. */
      gb_query_append_term (open, GB_QUERY_SERIES_NAME, "=",
                            gb_table_find_thread_column (table, GB_LOOKUP_THREAD_PROCESS)->name);
      gb_query_append_term (g_string_append (open, " OR "), GB_QUERY_SERIES_NAME, "=",
                            gb_table_find_thread_column (table, GB_LOOKUP_THREAD_ID)->name);
      gb_text_set (&graph->preset->expansion_query, open->str);
    }
  gb_preset_add_filter (graph->preset, table, query->str, TRUE);
  graph->graph_height = CHART_HEIGHT;
  g_ptr_array_add (tab->graphs, graph);
  return graph;
}

static GbTabState *
make_tab (const char *verb, GbTrace *trace, gint64 thread, GbRange range)
{
  g_autofree char *length = gb_format_duration (gb_range_length (range));
  /* The id comes first, as a narrow tab loses its end. */
  g_autofree char *title =
    thread != GB_NULL
      ? g_strdup_printf (
          "%s: %" G_GINT64_FORMAT " %s", verb, gb_trace_look_up_thread (trace, GB_LOOKUP_THREAD_ID, thread),
          gb_strings_get (gb_trace_get_strings (trace),
                          gb_trace_look_up_thread (trace, GB_LOOKUP_THREAD_PROCESS_NAME, thread)))
      : g_strdup_printf ("%s: %s", verb, length);
  GbTabState *tab = gb_tab_state_new (title);

  tab->range = range;
  return tab;
}

/* Its last graph opens at the hot frame. */
static GbTab *
open_at_heaviest (GbWorkspace *workspace, GbTabState *state, GbTab *from)
{
  GbTab *tab = gb_workspace_open_from (workspace, state, from);

  gb_graph_select_heaviest (gb_tab_get_graphs (tab)->pdata[state->graphs->len - 1]);
  return tab;
}

/* The wait chain of @tab, if the chain of @range would be one of its rows again: a wait that no thread ended.
 */
static GbGraph *
find_ended_chain (GbTab *tab, const GbFocus *focus, GbRange range)
{
  const GPtrArray *graphs = gb_tab_get_graphs (tab);

  if (focus->n_waits == 0 || focus->waker != GB_NULL || range.start_ns < focus->wait.start_ns ||
      range.end_ns > focus->wait.end_ns)
    return NULL;
  for (guint i = 0; i < graphs->len; i++)
    {
      const GbView *view = gb_graph_get_view (graphs->pdata[i]);

      if (view != NULL && view->plan->table == &gb_table_wait_chain && view->focus.thread == focus->thread &&
          gb_range_equal (view->focus.wait, focus->wait))
        return graphs->pdata[i];
    }
  return NULL;
}

static gboolean
find_run (const GbBlock *block, gpointer has_run)
{
  for (guint32 i = 0; i < block->n_rows; i++)
    *(gboolean *) has_run |= gb_verdict_get_cause (block->cells[0][i]) == GB_CAUSE_RUNNING;
  return TRUE;
}

/* Whether @focus is of rows of a wait chain in @tab in which the thread ran, and waited for nothing. */
static gboolean
is_run_in_chain (GbTab *tab, const GbFocus *focus)
{
  const GPtrArray *graphs = gb_tab_get_graphs (tab);
  gboolean has_run = FALSE;

  for (guint i = 0; focus->thread != GB_NULL && focus->n_waits == 0 && i < graphs->len; i++)
    {
      const GbView *view = gb_graph_get_view (graphs->pdata[i]);

      if (view == NULL || &view->focus != focus || view->plan->table != &gb_table_wait_chain)
        continue;

      const GbColumn *verdict = &gb_wait_chain_verdict;
      gint64 cell = GB_NULL;

      if (focus->row != GB_NULL)
        return gb_slice_read_cell (view->outline->pivot->slice, verdict, (guint32) focus->row, &cell, NULL) &&
               gb_verdict_get_cause (cell) == GB_CAUSE_RUNNING;
      gb_selection_read (&view->request->selection, view->outline, &verdict, 1, find_run, &has_run, NULL,
                         NULL);
    }
  return has_run;
}

GbTab *
gb_follow_why (GbWorkspace *workspace, GbTab *from, const GbFocus *focus)
{
  const GbTimelineState *timeline = gb_timeline_get (gb_tab_get_timeline (from));
  GbRange range = gb_range_length (timeline->selection) > 0 ? timeline->selection
                  : gb_range_length (focus->wait) > 0       ? focus->wait
                                                            : timeline->range;
  GbGraph *ended = find_ended_chain (from, focus, range);

  /* The chain of a run would be that run again. A selected time that lacks it is another question. */
  if (gb_table_is_recorded (&gb_table_sampled, timeline->trace) && is_run_in_chain (from, focus) &&
      gb_range_overlap (range, focus->extent.start_ns, focus->extent.end_ns) > 0)
    return gb_follow_samples (workspace, from, focus);

  if (ended != NULL && g_str_equal (gb_graph_get_state (ended)->preset->name, STACKS_PRESET))
    return NULL;

  g_autoptr (GbTabState) tab =
    make_tab (ended != NULL ? _ ("Where") : _ ("Why"), timeline->trace, focus->thread, range);
  GbGraphState *graph = gb_workspace_make_graph (workspace, &gb_table_wait_chain,
                                                 ended != NULL ? STACKS_PRESET : "Timeline by Thread");
  gint64 margin_ns = gb_range_length (range) / MARGIN_SHARE;
  const char *process = focus->thread == GB_NULL && focus->process != GB_NULL
                          ? gb_strings_get (gb_trace_get_strings (timeline->trace), focus->process)
                          : NULL;

  const gint64 tid = gb_trace_look_up_thread (timeline->trace, GB_LOOKUP_THREAD_ID, focus->thread);
  const gint64 file =
    gb_joined_find_file (gb_trace_get_joined (timeline->trace), GB_FILE_OF_THREAD, focus->thread);

  graph->preset->parameters = file != GB_NULL
                                ? gb_wait_chain_make_parameters_in (timeline->trace, file, tid, range)
                                : gb_wait_chain_make_parameters (tid, range, process);
  graph->graph_height = CHAIN_HEIGHT;
  g_ptr_array_add (tab->graphs, graph);
  tab->range = (GbRange){ range.start_ns - margin_ns, range.end_ns + margin_ns };
  if (ended == NULL)
    return gb_workspace_open_from (workspace, tab, from);
  graph->display = GB_DISPLAY_TABLE;
  return open_at_heaviest (workspace, tab, from);
}

GbTab *
gb_follow_waker (GbWorkspace *workspace, GbTab *from, const GbFocus *focus)
{
  g_autoptr (GbTabState) tab =
    make_tab (_ ("Readying"), gb_workspace_get_trace (workspace), focus->waker, focus->wait);
  GbGraphState *lanes =
    add_graph_of_threads (tab, workspace, &gb_table_thread_states, "By Thread", focus->waker, focus->thread);

  lanes->display = GB_DISPLAY_GRAPH;
  lanes->graph_height = TWO_LANES_HEIGHT;
  add_graph_of_threads (tab, workspace, &gb_table_precise, "Wait Analysis", focus->waker, GB_NULL)->display =
    GB_DISPLAY_TABLE;
  return open_at_heaviest (workspace, tab, from);
}

GbTab *
gb_follow_samples (GbWorkspace *workspace, GbTab *from, const GbFocus *focus)
{
  const GbTimelineState *timeline = gb_timeline_get (gb_tab_get_timeline (from));
  GbRange range = { MAX (focus->extent.start_ns, timeline->range.start_ns),
                    MIN (focus->extent.end_ns, timeline->range.end_ns) };
  g_autoptr (GbTabState) tab = make_tab (_ ("Samples"), timeline->trace, focus->thread, range);

  add_graph_of_threads (tab, workspace, &gb_table_sampled, NULL, focus->thread, GB_NULL);
  return open_at_heaviest (workspace, tab, from);
}

gboolean
gb_follow_can_go_back (GbWorkspace *workspace, GbTab *tab)
{
  return g_ptr_array_find ((GPtrArray *) gb_workspace_get_tabs (workspace), gb_tab_get_origin (tab), NULL);
}

void
gb_follow_back (GbWorkspace *workspace, GbTab *tab)
{
  if (!gb_follow_can_go_back (workspace, tab))
    return;
  gb_workspace_set_current (workspace, gb_tab_get_origin (tab));
  if (!gb_tab_can_revert (tab, GB_HISTORY_BACK))
    gb_workspace_remove_tab (workspace, tab);
}
