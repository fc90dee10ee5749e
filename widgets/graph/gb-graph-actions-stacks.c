/* The "graph.*" actions on stacks and flame graphs. */
#include "model/session/gb-graph-stacks.h"
#include "widgets/controls/gb-ui.h"
#include "widgets/graph/gb-graph-panel-private.h"

static GbGraph *
get_graph (gpointer panel)
{
  return GB_GRAPH_PANEL (panel)->graph;
}

static void
on_toggle_flame (GSimpleAction *action, GVariant *parameter, gpointer panel)
{
  GbGraphPanel *self = panel;

  if (self->is_custom)
    {
      gboolean is_hidden = gb_graph_get_state (self->graph)->display == GB_DISPLAY_TABLE;

      gb_graph_set_display (self->graph, is_hidden ? GB_DISPLAY_BOTH : GB_DISPLAY_TABLE);
      return;
    }

  GbPreset *preset = gb_graph_begin_edit (self->graph);

  if (preset->chart_type != GB_CHART_FLAME)
    self->chart_before_flame = preset->chart_type;
  preset->chart_type = preset->chart_type != GB_CHART_FLAME ? GB_CHART_FLAME : self->chart_before_flame;
  gb_graph_end_edit (self->graph, preset);
  if (gb_graph_get_state (self->graph)->display == GB_DISPLAY_TABLE)
    gb_graph_set_display (self->graph, GB_DISPLAY_BOTH);
}

static void
on_flame_zoom (GSimpleAction *action, GVariant *parameter, gpointer panel)
{
  gb_graph_zoom_flame_to (get_graph (panel), gb_graph_find_cursor_node (get_graph (panel)));
}

static void
on_flame_back (GSimpleAction *action, GVariant *parameter, gpointer panel)
{
  gb_graph_zoom_flame_back (get_graph (panel));
}

static void
on_flame_unzoom (GSimpleAction *action, GVariant *parameter, gpointer panel)
{
  gb_graph_zoom_flame_to (get_graph (panel), gb_graph_get_view (get_graph (panel))->outline->pivot->root);
}

static GbWalk
get_walk (gpointer panel)
{
  return gb_layout_get_walk (&gb_graph_get_plan (get_graph (panel))->layout);
}

static void
walk_from_cursor (gpointer panel, GbWalkKind kind, gboolean of_module)
{
  g_autofree char *focus = gb_graph_get_cursor_focus (get_graph (panel), of_module);

  gb_graph_set_walk (get_graph (panel), gb_walk_new (kind, focus));
}

static void
on_walk_function (GSimpleAction *action, GVariant *callers, gpointer panel)
{
  walk_from_cursor (panel, g_variant_get_boolean (callers) ? GB_WALK_CALLERS : GB_WALK_CALLEES, FALSE);
}

static void
on_walk_module (GSimpleAction *action, GVariant *callers, gpointer panel)
{
  walk_from_cursor (panel, g_variant_get_boolean (callers) ? GB_WALK_CALLERS : GB_WALK_CALLEES, TRUE);
}

/* Switches between the callers and callees of the focus frame. */
static void
on_direction (GSimpleAction *action, GVariant *kind, gpointer panel)
{
  gb_graph_set_walk (
    get_graph (panel),
    gb_walk_new (g_variant_get_int32 (kind) == GB_WALK_CALLERS ? GB_WALK_CALLERS : GB_WALK_CALLEES,
                 get_walk (panel).focus));
}

static void
on_invert (GSimpleAction *action, GVariant *inverted, gpointer panel)
{
  gb_graph_set_walk (get_graph (panel),
                     (GbWalk){ g_variant_get_boolean (inverted) ? GB_WALK_INVERTED : GB_WALK_PLAIN });
}

static void
on_whole_stacks (GSimpleAction *action, GVariant *parameter, gpointer panel)
{
  /* Its button is about to be hidden. */
  if (gtk_widget_get_focus_child (GB_GRAPH_PANEL (panel)->stack_bar) != NULL)
    gtk_widget_grab_focus (panel);
  gb_graph_set_walk (get_graph (panel), (GbWalk){ GB_WALK_PLAIN });
}

static void
on_export_stacks (GSimpleAction *action, GVariant *suffix, gpointer panel)
{
  gb_graph_panel_export (panel, g_variant_get_string (suffix, NULL));
}

void
gb_graph_panel_add_stack_actions (GbGraphPanel *self)
{
  static const GActionEntry entries[] = {
    { "toggle-flame", on_toggle_flame },
    { "flame-zoom", on_flame_zoom },
    { "flame-back", on_flame_back },
    { "flame-unzoom", on_flame_unzoom },
    { "walk-function", on_walk_function, "b" },
    { "walk-module", on_walk_module, "b" },
    { "direction", on_direction, "i", "0" },
    { "invert", NULL, NULL, "false", on_invert },
    { "whole-stacks", on_whole_stacks },
    { "export-stacks", on_export_stacks, "s" },
  };

  self->chart_before_flame = GB_CHART_STACKED_LINE;
  g_action_map_add_action_entries (self->actions, entries, G_N_ELEMENTS (entries), self);
}

void
gb_graph_panel_update_stack_actions (GbGraphPanel *self)
{
  const GbView *view = gb_graph_get_view (self->graph);
  const GbFlame *flame = gb_graph_get_flame (self->graph);
  const GbNode *node = gb_graph_find_cursor_node (self->graph);
  g_autofree char *function = gb_graph_get_cursor_focus (self->graph, FALSE);
  g_autofree char *module = gb_graph_get_cursor_focus (self->graph, TRUE);
  GbWalkKind walk = get_walk (self).kind;

  gb_ui_enable (self->actions, "walk-function", function != NULL);
  gb_ui_enable (self->actions, "walk-module", module != NULL);
  gb_ui_enable (self->actions, "direction", gb_walk_has_focus (walk));
  gb_ui_enable (self->actions, "invert",
                gb_layout_find_stack (&gb_graph_get_plan (self->graph)->layout) >= 0);
  gb_ui_enable (self->actions, "export-stacks", view != NULL && gb_view_get_layout (view)->n_keys > 0);
  gb_ui_enable (self->actions, "whole-stacks", walk != GB_WALK_PLAIN);
  gb_ui_set_state (self->actions, "direction", g_variant_new_int32 (walk));
  gb_ui_set_state (self->actions, "invert", g_variant_new_boolean (walk == GB_WALK_INVERTED));
  gb_ui_enable (self->actions, "flame-zoom", flame != NULL && node != NULL && node->parent != NULL);
  gb_ui_enable (self->actions, "flame-back", flame != NULL && flame->zoomed > 0);
  gb_ui_enable (self->actions, "flame-unzoom", flame != NULL && flame->zoomed > 0);
}
