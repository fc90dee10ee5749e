#include "model/session/gb-other-trace.h"

#include <glib/gi18n.h>

#include "model/profile/gb-preset-edit.h"
#include "model/profile/gb-profile-layout.h"
#include "model/query/gb-frame-names.h"
#include "model/session/gb-tab-scope.h"

static gboolean
lacks_code (const GbFrameNames *names, const char *focus, gboolean is_folded)
{
  const gsize length = strcspn (focus, "!");

  if (*focus == '[' || gb_frame_names_find (names->unnamed, focus, length) != NULL)
    return FALSE;
  if (gb_frame_names_find (names->named, focus, length) == NULL)
    return TRUE;
  /* Folds make up names of their own. */
  return focus[length] == '!' && !is_folded && !g_str_has_suffix (focus, GB_UNNAMED_FUNCTION) &&
         gb_frame_names_find (names->frames, focus, strlen (focus)) == NULL;
}

const char *
gb_preset_drop_absent_focus (GbPreset *preset, const GbTable *table, GbTrace *trace)
{
  g_autoptr (GbPlan) plan = gb_plan_new (preset, table);
  const GbWalk walk = gb_layout_get_walk (&plan->layout);

  if (!gb_walk_has_focus (walk.kind))
    return NULL;

  const GbField *field = &plan->layout.fields[gb_layout_find_stack (&plan->layout)];
  g_autoptr (GbFrameNames) names =
    gb_column_get_symbol_use (gb_column_unfold (field->column)) == GB_SYMBOL_USE_FRAMES
      ? gb_frame_names_get (trace, NULL)
      : NULL;

  if (names == NULL || !lacks_code (names, walk.focus, preset->folds != NULL))
    return NULL;
  gb_preset_set_walk (preset, field->preset_index, gb_walk_new (GB_WALK_PLAIN, NULL));
  return walk.focus;
}

static const GbTabState *
find_saved_tab (const GbProfile *saved, GbTab *tab)
{
  for (guint i = 0; i < saved->tabs->len; i++)
    if (g_strcmp0 (((const GbTabState *) saved->tabs->pdata[i])->guid, gb_tab_get_guid (tab)) == 0)
      return saved->tabs->pdata[i];
  return NULL;
}

static void
append_lost_conditions (GString *list, GbGraph *graph)
{
  if (gb_graph_get_table (graph) == NULL)
    return;

  g_autoptr (GbPreset) preset = gb_graph_begin_edit (graph);

  gb_preset_remove_scope (preset, gb_graph_get_table (graph));
  gb_preset_drop_ids (preset, gb_graph_get_table (graph), list);
}

static void
append_lost_graphs (GString *list, GbTab *tab, const GbTabState *saved)
{
  const GPtrArray *graphs = gb_tab_get_graphs (tab);

  for (guint i = 0, kept = 0; i < graphs->len; i++)
    if (kept < saved->graphs->len && g_str_equal (((const GbGraphState *) saved->graphs->pdata[kept])->guid,
                                                  gb_graph_get_state (graphs->pdata[i])->guid))
      {
        kept++;
        append_lost_conditions (list, graphs->pdata[i]);
      }
    else if (gb_graph_get_table (graphs->pdata[i]) != NULL)
      /* Translators: a graph, and its tab */
      g_string_append_printf (g_string_append (list, list->len > 0 ? ", " : ""), _ ("%s in “%s”"),
                              gb_graph_get_table (graphs->pdata[i])->name, gb_tab_get_title (tab));
}

char *
gb_workspace_list_left_out (GbWorkspace *workspace, const GbProfile *saved)
{
  const GPtrArray *tabs = gb_workspace_get_tabs (workspace);
  GString *list = g_string_new (NULL);

  for (guint i = 0; i < tabs->len; i++)
    {
      const GbTabState *state = find_saved_tab (saved, tabs->pdata[i]);

      if (state != NULL)
        append_lost_graphs (list, tabs->pdata[i], state);
      else
        g_string_append_printf (g_string_append (list, list->len > 0 ? ", " : ""), _ ("the tab “%s”"),
                                gb_tab_get_title (tabs->pdata[i]));
    }
  return g_string_free (list, list->len == 0);
}
