#include "model/session/gb-graph-presets.h"

#include "model/profile/gb-preset-adopt.h"
#include "model/profile/gb-preset-edit.h"
#include "model/session/gb-graph-private.h"

/* Joining a condition to others may put it in parentheses. */
static gboolean
has_condition (char *const *conditions, const char *condition)
{
  for (; conditions != NULL && *conditions != NULL; conditions++)
    {
      g_autofree char *wrapped = g_strconcat ("(", *conditions, ")", NULL);
      g_autofree char *other = g_strconcat ("(", condition, ")", NULL);

      if (g_str_equal (*conditions, condition) || g_str_equal (wrapped, condition) ||
          g_str_equal (*conditions, other))
        return TRUE;
    }
  return FALSE;
}

/* Removes the conditions that @saved, which may be NULL, does not have, and returns them. */
static char **
take_added_conditions (GbPreset *preset, const GbPreset *saved, const GbTable *table)
{
  g_auto (GStrv) conditions = gb_preset_split_filter (preset, table);
  g_auto (GStrv) own = saved != NULL ? gb_preset_split_filter (saved, table) : NULL;
  g_autoptr (GStrvBuilder) added = g_strv_builder_new ();
  guint n_left = 0;

  for (guint i = 0; conditions[i] != NULL; i++)
    if (has_condition (own, conditions[i]))
      n_left++;
    else
      g_strv_builder_add (added, conditions[i]);
  for (guint i = g_strv_length (conditions); i-- > 0;)
    if (!has_condition (own, conditions[i]))
      gb_preset_remove_filter (preset, table, i);
  /* Keep the saved filter's own text, or the preset would seem to be edited. */
  if (saved != NULL && n_left == g_strv_length (own))
    {
      g_free (preset->filter);
      preset->filter = g_strdup (saved->filter);
      preset->filter_keeps = saved->filter_keeps;
    }
  return g_strv_builder_end (added);
}

/* Returns the conditions that the user added. */
static char **
set_edits_aside (GbGraph *graph, const GbLibrary *library)
{
  const GbGraphState *state = graph->state;
  const GbPreset *listed = gb_library_find (library, graph->table, state->preset->name, NULL, NULL);
  g_autoptr (GbPreset) saved =
    listed != NULL ? gb_preset_adopt (listed, graph->table, state->preset->parameters) : NULL;
  g_autoptr (GbGraphState) edits = gb_graph_state_new (state->guid);

  edits->preset = gb_preset_copy (state->preset);
  gb_id_map_copy (&edits->series, &state->series);

  char **added = take_added_conditions (edits->preset, saved, graph->table);

  if (saved == NULL || !gb_preset_equal (edits->preset, saved) || edits->series.size > 0)
    g_ptr_array_add (state->edits, g_steal_pointer (&edits));
  return added;
}

void
gb_graph_switch_preset (GbGraph *graph, const GbLibrary *library, const char *name)
{
  GbGraphState *state = graph->state;

  if (g_str_equal (name, state->preset->name))
    return;

  g_auto (GStrv) added = set_edits_aside (graph, library);
  g_autoptr (GbGraphState) edits = gb_graph_state_take_edits (state, name);
  const GbPreset *saved = gb_library_complete (library, graph->table, NULL, name);

  /* The columns of an SQL result are those of its query, which may have changed. */
  const gboolean has_edits =
    edits != NULL && (graph->table->specialize == NULL || saved->parameters != NULL ||
                      g_strcmp0 (edits->preset->parameters, state->preset->parameters) == 0);
  GbPreset *preset =
    gb_preset_adopt (has_edits ? edits->preset : saved, graph->table, state->preset->parameters);
  g_auto (GStrv) own = gb_preset_split_filter (preset, graph->table);

  for (guint i = 0; added[i] != NULL; i++)
    if (!has_condition (own, added[i]))
      gb_preset_add_condition (preset, graph->table, added[i]);
  gb_id_map_copy (&state->series, has_edits ? &edits->series : &(GbIdMap){ 0 });
  graph->cursor = graph->picked = 0;
  graph->lane_page.first = 0;
  gb_selection_clear (&graph->selection);
  gb_graph_take_preset (graph, preset);
}
