/* The "graph.*" actions on stacks and flame graphs. */
#include "model/session/gb-graph-stacks.h"
#include "widgets/controls/gb-dialogs.h"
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

/* Its name is "fold-" and the fold. */
static void
on_toggle_fold (GSimpleAction *action, GVariant *state, gpointer panel)
{
  gb_graph_set_fold (get_graph (panel), g_action_get_name (G_ACTION (action)) + strlen ("fold-"),
                     g_variant_get_boolean (state));
}

static void
on_fold_frame (GSimpleAction *action, GVariant *parameter, gpointer panel)
{
  const char *word = g_variant_get_string (parameter, NULL);
  const GbFoldKind kind = g_str_equal (word, "collapse")  ? GB_FOLD_COLLAPSE
                          : g_str_equal (word, "drop")    ? GB_FOLD_DROP
                          : g_str_equal (word, "offsets") ? GB_FOLD_OFFSETS
                                                          : GB_FOLD_MERGE;
  g_autofree char *name =
    gb_graph_get_cursor_focus (get_graph (panel), kind == GB_FOLD_COLLAPSE || kind == GB_FOLD_OFFSETS);
  g_autofree char *fold = name != NULL ? gb_fold_write (kind, name) : NULL;

  if (fold != NULL)
    gb_graph_set_fold (get_graph (panel), fold, TRUE);
}

static void
add_pattern (gpointer panel, const char *pattern)
{
  gb_graph_set_fold (get_graph (panel), pattern, TRUE);
}

static void
on_fold_pattern (GSimpleAction *action, GVariant *parameter, gpointer panel)
{
  gb_ask_name (panel, _ ("Merge Frames into Their Callers"), "std::*", _ ("_Fold"), add_pattern);
}

static void
on_unfold (GSimpleAction *action, GVariant *fold, gpointer panel)
{
  /* Its button is about to go. */
  gtk_widget_grab_focus (panel);
  gb_graph_set_fold (get_graph (panel), g_variant_get_string (fold, NULL), FALSE);
}

static void
on_show_code (GSimpleAction *action, GVariant *parameter, gpointer panel)
{
  g_autofree char *name = gb_graph_name_cursor_code (get_graph (panel));

  if (name != NULL)
    gtk_widget_activate_action (panel,
                                g_str_equal (g_action_get_name (G_ACTION (action)), "show-source")
                                  ? "win.open-source"
                                  : "win.open-function",
                                "s", name);
}

static void
update_code_actions (GbGraphPanel *self, gboolean is_on_frame)
{
  static const char *const folds[] = { "fold-unnamed", "fold-recursion", "fold-system" };
  g_autofree char *name = gb_graph_name_cursor_code (self->graph);
  const gboolean can_fold = gb_graph_can_fold (self->graph);

  for (gsize i = 0; i < G_N_ELEMENTS (folds); i++)
    {
      gb_ui_enable (self->actions, folds[i], can_fold);
      gb_ui_set_state (self->actions, folds[i],
                       g_variant_new_boolean (gb_folds_have (gb_graph_get_state (self->graph)->preset->folds,
                                                             folds[i] + strlen ("fold-"))));
    }
  gb_ui_enable (self->actions, "fold-pattern", can_fold);
  gb_ui_enable (self->actions, "fold-frame", can_fold && is_on_frame);
  gb_ui_enable (self->actions, "show-function", name != NULL);
  gb_ui_enable (self->actions, "show-source", name != NULL);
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
    { "fold-unnamed", NULL, NULL, "false", on_toggle_fold },
    { "fold-recursion", NULL, NULL, "false", on_toggle_fold },
    { "fold-system", NULL, NULL, "false", on_toggle_fold },
    { "fold-frame", on_fold_frame, "s" },
    { "fold-pattern", on_fold_pattern },
    { "unfold", on_unfold, "s" },
    { "show-function", on_show_code },
    { "show-source", on_show_code },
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
  update_code_actions (self, module != NULL);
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
