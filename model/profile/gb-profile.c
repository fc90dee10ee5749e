#include "model/profile/gb-profile.h"

#include "model/profile/gb-profile-private.h"

static const char *const display_names[] = { "All", "GraphAndLegend", "DataTable", NULL };

const GbAttribute gb_graph_attributes[] = {
  { "Guid", GB_ATTRIBUTE_TEXT, offsetof (GbGraphState, guid) },
  { "LayoutStyle", GB_ATTRIBUTE_CHOICE, offsetof (GbGraphState, display), display_names },
  { "GraphHeight", GB_ATTRIBUTE_INTEGER, offsetof (GbGraphState, graph_height),
    .when_absent = GB_USUAL_GRAPH_HEIGHT },
  { GB_XML_PREFIX ":TableHeight", GB_ATTRIBUTE_INTEGER, offsetof (GbGraphState, table_height),
    .when_absent = GB_USUAL_TABLE_HEIGHT },
  { "IsMinimized", GB_ATTRIBUTE_BOOLEAN, offsetof (GbGraphState, is_minimized) },
  { GB_XML_PREFIX ":Maximized", GB_ATTRIBUTE_BOOLEAN, offsetof (GbGraphState, is_maximized) },
  { GB_XML_PREFIX ":Find", GB_ATTRIBUTE_TEXT, offsetof (GbGraphState, sought) },
  { GB_XML_PREFIX ":TableLeft", GB_ATTRIBUTE_INTEGER,
    offsetof (GbGraphState, offsets[GB_OFFSET_TABLE_LEFT]) },
  { GB_XML_PREFIX ":FlameTop", GB_ATTRIBUTE_INTEGER, offsetof (GbGraphState, offsets[GB_OFFSET_FLAME_TOP]) },
  { GB_XML_PREFIX ":TimelineTop", GB_ATTRIBUTE_INTEGER,
    offsetof (GbGraphState, offsets[GB_OFFSET_TIMELINE_TOP]) },
  { NULL },
};

const GbAttribute gb_tab_attributes[] = {
  { "Guid", GB_ATTRIBUTE_TEXT, offsetof (GbTabState, guid) },
  { "Title", GB_ATTRIBUTE_TEXT, offsetof (GbTabState, title) },
  { "IsVisible", GB_ATTRIBUTE_BOOLEAN, offsetof (GbTabState, is_current) },
  { GB_XML_PREFIX ":WallClock", GB_ATTRIBUTE_BOOLEAN, offsetof (GbTabState, wall_clock) },
  { GB_XML_PREFIX ":Answer", GB_ATTRIBUTE_BOOLEAN, offsetof (GbTabState, is_answer) },
  { GB_XML_PREFIX ":Comparison", GB_ATTRIBUTE_TEXT, offsetof (GbTabState, comparison) },
  { GB_XML_PREFIX ":Top", GB_ATTRIBUTE_INTEGER, offsetof (GbTabState, top) },
  { GB_XML_PREFIX ":Panes", GB_ATTRIBUTE_TEXT, offsetof (GbTabState, panes) },
  { NULL },
};

GbGraphState *
gb_graph_state_new (const char *guid)
{
  GbGraphState *state = g_new0 (GbGraphState, 1);

  gb_attributes_read (gb_graph_attributes, NULL, state, NULL);
  state->guid = g_strdup (guid);
  state->edits = g_ptr_array_new_with_free_func ((GDestroyNotify) gb_graph_state_free);
  return state;
}

GbGraphState *
gb_graph_state_copy (const GbGraphState *state)
{
  GbGraphState *copy = g_memdup2 (state, sizeof *state);

  gb_attributes_duplicate (gb_graph_attributes, copy);
  gb_element_ref (copy->source);
  copy->preset = state->preset != NULL ? gb_preset_copy (state->preset) : NULL;
  copy->expansion = copy->series = copy->flame_zoom = copy->selected = (GbIdMap){ 0 };
  copy->edits = g_ptr_array_new_with_free_func ((GDestroyNotify) gb_graph_state_free);
  gb_id_map_copy (&copy->expansion, &state->expansion);
  gb_id_map_copy (&copy->series, &state->series);
  gb_id_map_copy (&copy->selected, &state->selected);
  gb_id_map_copy (&copy->flame_zoom, &state->flame_zoom);
  gb_graph_state_copy_edits (copy, state);
  return copy;
}

void
gb_graph_state_copy_edits (GbGraphState *to, const GbGraphState *from)
{
  g_ptr_array_set_size (to->edits, 0);
  for (guint i = 0; i < from->edits->len; i++)
    g_ptr_array_add (to->edits, gb_graph_state_copy (from->edits->pdata[i]));
}

GbGraphState *
gb_graph_state_take_edits (GbGraphState *state, const char *name)
{
  for (guint i = 0; i < state->edits->len; i++)
    if (g_str_equal (((const GbGraphState *) state->edits->pdata[i])->preset->name, name))
      return g_ptr_array_steal_index (state->edits, i);
  return NULL;
}

void
gb_graph_state_forget_rows (GbGraphState *state)
{
  gb_id_map_clear (&state->expansion);
  gb_id_map_clear (&state->series);
  gb_id_map_clear (&state->flame_zoom);
  gb_id_map_clear (&state->selected);
  memset (state->offsets, 0, sizeof state->offsets);
  g_clear_pointer (&state->sought, g_free);
}

void
gb_graph_state_free (GbGraphState *state)
{
  gb_attributes_clear (gb_graph_attributes, state);
  g_clear_pointer (&state->preset, gb_preset_free);
  g_clear_pointer (&state->source, gb_element_unref);
  gb_graph_state_forget_rows (state);
  g_ptr_array_unref (state->edits);
  g_free (state);
}

GbTabState *
gb_tab_state_new (const char *title)
{
  GbTabState *state = g_new0 (GbTabState, 1);

  state->guid = g_uuid_string_random ();
  state->title = g_strdup (title);
  state->graphs = g_ptr_array_new_with_free_func ((GDestroyNotify) gb_graph_state_free);
  return state;
}

void
gb_tab_state_free (GbTabState *state)
{
  gb_attributes_clear (gb_tab_attributes, state);
  g_clear_pointer (&state->source, gb_element_unref);
  g_ptr_array_unref (state->graphs);
  g_free (state);
}

static void
free_listed (gpointer data)
{
  GbListedPreset *listed = data;
  g_free (listed->graph_guid);
  gb_preset_free (listed->preset);
  g_free (listed);
}

GbProfile *
gb_profile_new (void)
{
  GbProfile *profile = g_new0 (GbProfile, 1);

  profile->tabs = g_ptr_array_new_with_free_func ((GDestroyNotify) gb_tab_state_free);
  profile->presets = g_ptr_array_new_with_free_func (free_listed);
  return profile;
}

void
gb_profile_free (GbProfile *profile)
{
  g_clear_pointer (&profile->source, gb_element_unref);
  g_ptr_array_unref (profile->tabs);
  g_ptr_array_unref (profile->presets);
  g_free (profile);
}

GbListedPreset *
gb_profile_find_preset (const GbProfile *profile, const char *graph_guid, const char *name)
{
  for (guint i = 0; i < profile->presets->len; i++)
    {
      GbListedPreset *listed = profile->presets->pdata[i];

      if (g_ascii_strcasecmp (listed->graph_guid, graph_guid) == 0 &&
          g_str_equal (listed->preset->name, name))
        return listed;
    }
  return NULL;
}

void
gb_profile_put_preset (GbProfile *profile, const char *graph_guid, const GbPreset *preset,
                       gboolean is_unsaved)
{
  GbListedPreset listed = { g_strdup (graph_guid), gb_preset_copy (preset), is_unsaved };
  guint at = 0;

  for (; at < profile->presets->len; at++)
    {
      const GbListedPreset *other = profile->presets->pdata[at];

      if (other->is_unsaved == is_unsaved && g_ascii_strcasecmp (other->graph_guid, graph_guid) == 0 &&
          g_str_equal (other->preset->name, preset->name))
        {
          g_ptr_array_remove_index (profile->presets, at);
          break;
        }
    }
  g_ptr_array_insert (profile->presets, (gint) at, g_memdup2 (&listed, sizeof listed));
}

void
gb_profile_put_presets_of (GbProfile *profile, const GbProfile *other)
{
  for (guint i = 0; i < other->presets->len; i++)
    {
      const GbListedPreset *listed = other->presets->pdata[i];

      gb_profile_put_preset (profile, listed->graph_guid, listed->preset, listed->is_unsaved);
    }
}
