/* The "compare.*" actions of a Compare tab. */
#include "app/window/gb-compare-page-private.h"
#include "app/window/gb-trace-chooser.h"
#include "model/base/gb-text.h"
#include "model/table/gb-table-registry.h"

static void
use_trace (GbComparePage *self, GbSide side, const char *path)
{
  gboolean is_own =
    *path == '\0' || g_str_equal (path, gb_trace_get_path (gb_workspace_get_trace (self->workspace)));

  gb_text_set (&self->setup.paths[side], is_own ? NULL : path);
  self->setup.ranges[side] = (GbRange){ 0 };
  gb_compare_page_show_sides (self);
}

static void
on_use_trace (GSimpleAction *action, GVariant *choice, gpointer self)
{
  const char *path;
  gint32 side;

  g_variant_get (choice, "(i^&ay)", &side, &path);
  use_trace (self, side, path);
}

static void
use_as_baseline (gpointer self, const char *path)
{
  use_trace (self, GB_SIDE_BASELINE, path);
}

static void
use_as_comparison (gpointer self, const char *path)
{
  use_trace (self, GB_SIDE_COMPARISON, path);
}

static void
on_choose_trace (GSimpleAction *action, GVariant *side, gpointer self)
{
  gb_choose_trace (self,
                   g_variant_get_int32 (side) == GB_SIDE_BASELINE ? use_as_baseline : use_as_comparison);
}

static void
on_swap (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  GbCompareSetup *setup = &GB_COMPARE_PAGE (self)->setup;
  GbCompareSetup old = *setup;

  for (GbSide side = 0; side < GB_N_SIDES; side++)
    {
      setup->paths[side] = old.paths[!side];
      setup->ranges[side] = old.ranges[!side];
    }
  gb_compare_page_show_sides (self);
}

static void
on_table (GSimpleAction *action, GVariant *guid, gpointer data)
{
  const GbComparePage *self = data;
  g_autoptr (GbGraphState) state = gb_workspace_make_graph (
    self->workspace, gb_tables_find_by_guid (g_variant_get_string (guid, NULL)), NULL);

  gb_tab_add_graph (self->tab, state, NULL);
}

static void
on_setting (GSimpleAction *action, GVariant *value, gpointer self)
{
  GbCompareSetup *setup = &GB_COMPARE_PAGE (self)->setup;
  const char *name = g_action_get_name (G_ACTION (action));

  if (g_str_equal (name, "measure"))
    setup->options.measure = g_intern_string (g_variant_get_string (value, NULL));
  else if (g_str_equal (name, "order"))
    setup->options.order = g_variant_get_int32 (value);
  else if (g_str_equal (name, "per-second"))
    setup->options.per_second = g_variant_get_boolean (value);
  else
    setup->keeps_ids = g_variant_get_boolean (value);
  gb_compare_page_apply (self);
}

/* A second click on Difference puts growth first, and what shrank last. */
static void
on_sort (GSimpleAction *action, GVariant *column, gpointer self)
{
  GbCompareOptions *options = &GB_COMPARE_PAGE (self)->setup.options;
  const int figure = g_variant_get_int32 (column);
  const GbCompareOrder order = figure >= 0 ? gb_figure_get_order (figure) : GB_ORDER_NAME;

  options->order = order == GB_ORDER_CHANGE && options->order == GB_ORDER_CHANGE ? GB_ORDER_GROWTH : order;
  gb_compare_page_apply (self);
}

void
gb_compare_page_share_panel_actions (GbComparePage *self)
{
  GActionMap *actions = gb_graph_panel_get_actions (self->panel);

  g_action_map_add_action_entries (actions, &(GActionEntry){ "sort", on_sort, "i" }, 1, self);
  gtk_widget_insert_action_group (GTK_WIDGET (self), "graph", G_ACTION_GROUP (actions));
}

void
gb_compare_page_add_actions (GbComparePage *self)
{
  static const GActionEntry own[] = {
    { "use-trace", on_use_trace, "(iay)" },
    { "choose-trace", on_choose_trace, "i" },
    { "swap", on_swap },
    { "table", on_table, "s", "''" },
    { "measure", NULL, "s", "''", on_setting },
    { "order", NULL, "i", "0", on_setting },
    { "per-second", NULL, NULL, "false", on_setting },
    { "keep-ids", NULL, NULL, "false", on_setting },
  };
  self->actions = gb_ui_add_actions (GTK_WIDGET (self), "compare", own, G_N_ELEMENTS (own));
}
