/* The "graph.*" actions on stacks and flame graphs. */
#include "model/view/gb-graph-stacks.h"
#include "widgets/gb-graph-panel-private.h"
#include "widgets/gb-ui.h"

static GbGraph *
get_graph (gpointer panel)
{
  return GB_GRAPH_PANEL (panel)->graph;
}

static void
on_toggle_flame (GSimpleAction *action, GVariant *parameter, gpointer panel)
{
  GbGraphPanel *self = panel;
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

void
gb_graph_panel_add_stack_actions (GbGraphPanel *self)
{
  static const GActionEntry entries[] = {
    { "toggle-flame", on_toggle_flame },
    { "flame-zoom", on_flame_zoom },
    { "flame-back", on_flame_back },
    { "flame-unzoom", on_flame_unzoom },
  };

  self->chart_before_flame = GB_CHART_STACKED_LINE;
  g_action_map_add_action_entries (self->actions, entries, G_N_ELEMENTS (entries), self);
}

void
gb_graph_panel_update_stack_actions (GbGraphPanel *self)
{
  const GbFlame *flame = gb_graph_get_flame (self->graph);
  const GbNode *node = gb_graph_find_cursor_node (self->graph);

  gb_ui_enable (self->actions, "flame-zoom", flame != NULL && node != NULL && node->parent != NULL);
  gb_ui_enable (self->actions, "flame-back", flame != NULL && flame->zoomed > 0);
  gb_ui_enable (self->actions, "flame-unzoom", flame != NULL && flame->zoomed > 0);
}
