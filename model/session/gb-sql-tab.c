#include "model/session/gb-sql-tab.h"

#include <glib/gi18n.h>

#include "model/base/gb-text.h"
#include "model/profile/gb-preset-adopt.h"
#include "model/sql/gb-sql-parameters.h"
#include "model/sql/gb-table-sql.h"

#define CHART_HEIGHT 100

static gboolean
is_result (GbGraph *graph)
{
  const GbTable *table = graph != NULL ? gb_graph_get_table (graph) : NULL;

  return table != NULL && table->derive == gb_table_sql_result.derive;
}

const char *
gb_sql_tab_get_query (GbGraph *graph)
{
  const char *parameters = is_result (graph) ? gb_graph_get_state (graph)->preset->parameters : NULL;

  return parameters != NULL ? gb_sql_parameters_parse (parameters, NULL) : NULL;
}

GbGraph *
gb_sql_tab_find_result (GbTab *tab)
{
  const GPtrArray *graphs = tab != NULL ? gb_tab_get_graphs (tab) : NULL;

  for (guint i = 0; graphs != NULL && i < graphs->len; i++)
    if (is_result (graphs->pdata[i]))
      return graphs->pdata[i];
  return NULL;
}

static GbGraphState *
make_graph (GbWorkspace *workspace, const char *parameters)
{
  GbGraphState *state = gb_workspace_make_graph (workspace, &gb_table_sql_result, NULL);
  /* Start from a blank preset: the user or a profile may have replaced this one with one for another
   * query. */
  g_autoptr (GbPreset) blank = gb_preset_new (state->preset->name);

  gb_text_set (&blank->help, state->preset->help);
  gb_preset_free (state->preset);
  state->preset = gb_preset_adopt (blank, &gb_table_sql_result, parameters);
  state->graph_height = CHART_HEIGHT;
  state->display =
    state->preset->bars[GB_BAR_BLUE] < state->preset->columns->len ? GB_DISPLAY_BOTH : GB_DISPLAY_TABLE;
  return state;
}

/* It shows the full range, as the query saw it, so that no row is out of view. */
static GbGraph *
open_tab (GbWorkspace *workspace, const char *parameters)
{
  g_autoptr (GbTabState) state = gb_tab_state_new (_ ("SQL"));
  GbTab *current = gb_workspace_get_current (workspace);
  /* A tab can only be opened beside another. */
  GbTab *neighbour = current != NULL ? current : gb_workspace_add_tab (workspace);

  state->range = gb_trace_get_info (gb_workspace_get_trace (workspace))->full;
  g_ptr_array_add (state->graphs, make_graph (workspace, parameters));

  GbTab *tab = gb_workspace_open_from (workspace, state, neighbour);

  if (current == NULL)
    gb_workspace_remove_tab (workspace, neighbour);
  return gb_sql_tab_find_result (tab);
}

GbGraph *
gb_sql_tab_show (GbWorkspace *workspace, GbTab *tab, const char *parameters)
{
  gboolean is_open = g_ptr_array_find ((GPtrArray *) gb_workspace_get_tabs (workspace), tab, NULL);
  GbGraph *graph = is_open ? gb_sql_tab_find_result (tab) : NULL;

  if (graph == NULL)
    return open_tab (workspace, parameters);

  if (gb_table_sql_result.specialize (parameters) == gb_graph_get_table (graph))
    {
      GbPreset *preset = gb_graph_begin_edit (graph);

      gb_text_set (&preset->parameters, parameters);
      gb_graph_end_edit (graph, preset);
    }
  else
    {
      g_autoptr (GbGraphState) state = make_graph (workspace, parameters);

      /* gb_graph_restore() adds no undo step, so both changes are undone together. */
      GbPreset *fresh = g_steal_pointer (&state->preset);

      state->preset = gb_graph_begin_edit (graph);
      state->graph_height = gb_graph_get_state (graph)->graph_height;
      state->table_height = gb_graph_get_state (graph)->table_height;
      gb_graph_restore (graph, state);
      gb_graph_end_edit (graph, fresh);
    }
  gb_workspace_set_current (workspace, tab);
  return graph;
}
