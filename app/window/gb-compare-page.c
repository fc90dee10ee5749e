#include "app/window/gb-compare-page-private.h"
#include "model/analysis/compare/gb-compare-text.h"
#include "model/base/gb-text.h"
#include "model/table/gb-table-registry.h"

/* A graph is computed only while it has a width. The flame graph then sets its own. */
#define CHART_WIDTH 1000

G_DEFINE_FINAL_TYPE (GbComparePage, gb_compare_page, GTK_TYPE_BOX)

static void
show_status (GbComparePage *self, const char *icon, const char *title, const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  g_autofree char *markup = g_markup_escape_text (valid, -1);

  g_object_set (self->status, "icon-name", icon, "title", title, "description", markup, NULL);
}

static const GError *
find_source_error (GbComparePage *self)
{
  for (GbSide side = 0; side < GB_N_SIDES; side++)
    if (gb_compare_source_get_error (gb_compare_side_get_source (self->sides[side])) != NULL)
      return gb_compare_source_get_error (gb_compare_side_get_source (self->sides[side]));
  return NULL;
}

static const GbComparison *
get_comparison (const GbComparePage *self)
{
  const GbView *view = gb_graph_get_view (self->graph);

  return view != NULL ? view->comparison : NULL;
}

static void
show_measure (GbComparePage *self)
{
  const GbComparison *comparison = get_comparison (self);

  if (comparison == NULL)
    return;

  g_autofree char *title = gb_compare_get_field_title (comparison, comparison->measure);
  g_autofree char *measure = gb_field_get_expression (&comparison->pair->layout.fields[comparison->measure]);
  g_autoptr (GString) label = g_string_new (NULL);

  gb_text_append_printable (label, title);
  gtk_label_set_text (GTK_LABEL (self->measure_name), label->str);
  gb_ui_set_state (self->actions, "measure", g_variant_new_string (measure));
}

static void
show_panel_or_status (GbComparePage *self, gboolean is_ready)
{
  const GError *error = find_source_error (self);

  if (error != NULL)
    show_status (self, "dialog-error-symbolic", _ ("Could Not Open the Trace"), error->message);
  else if (self->graph == NULL)
    show_status (self, "gb-table-symbolic", _ ("Nothing to Compare"),
                 _ ("Double-click a graph in the Graph Explorer."));
  gtk_widget_set_visible (GTK_WIDGET (self->status), error != NULL || self->graph == NULL);
  /* While a trace opens, the panel keeps the focus, but must not show the rows of the one before. */
  g_object_set (self->scroller, "visible", error == NULL && self->graph != NULL, "opacity",
                is_ready ? 1.0 : 0.0, "can-target", is_ready, NULL);
}

void
gb_compare_page_apply (GbComparePage *self)
{
  GbCompareInput input = { .plan = self->graph != NULL ? gb_graph_get_plan (self->graph) : NULL,
                           .keeps_ids = self->setup.keeps_ids };
  gboolean is_ready = input.plan != NULL;

  if (!self->has_started)
    return;
  for (GbSide side = 0; side < GB_N_SIDES; side++)
    {
      GbRange range = self->setup.ranges[side] = gb_compare_side_get_range (self->sides[side]);

      input.traces[side] = gb_compare_source_get_trace (gb_compare_side_get_source (self->sides[side]));
      is_ready &= input.traces[side] != NULL;
      if (input.traces[side] != NULL)
        input.ranges[side] =
          gb_range_length (range) > 0 ? range : gb_trace_get_info (input.traces[side])->recorded;
      if (input.plan != NULL)
        gb_compare_side_set_plan (self->sides[side], input.plan);
    }

  g_autofree char *text = gb_compare_setup_to_text (&self->setup);

  gb_tab_set_comparison (self->tab, text);
  gb_ui_set_state (self->actions, "per-second", g_variant_new_boolean (self->setup.options.per_second));
  gb_ui_set_state (self->actions, "keep-ids", g_variant_new_boolean (self->setup.keeps_ids));
  gb_ui_set_state (self->actions, "order", g_variant_new_int32 ((gint32) self->setup.options.order));
  if (is_ready)
    gb_graph_set_comparison (self->graph, &input, &self->setup.options);
  if (self->graph != NULL)
    gb_graph_set_chart_width (self->graph, is_ready ? CHART_WIDTH : 0);
  show_panel_or_status (self, is_ready);
}

static GbCompareSource *
find_or_make_source (GbComparePage *self, GbCompareSource *const *known, gsize n_known, const char *path)
{
  for (gsize i = 0; i < n_known; i++)
    if (known[i] != NULL && g_strcmp0 (gb_compare_source_get_path (known[i]), path) == 0 &&
        gb_compare_source_get_error (known[i]) == NULL)
      return g_object_ref (known[i]);
  return gb_compare_source_new (self->workspace, self->symbols, path);
}

void
gb_compare_page_show_sides (GbComparePage *self)
{
  /* The current sources, followed by the new ones. */
  GbCompareSource *sources[2 * GB_N_SIDES] = { gb_compare_side_get_source (self->sides[GB_SIDE_BASELINE]),
                                               gb_compare_side_get_source (self->sides[GB_SIDE_COMPARISON]) };

  for (GbSide side = 0; side < GB_N_SIDES; side++)
    sources[GB_N_SIDES + side] =
      find_or_make_source (self, sources, GB_N_SIDES + side, self->setup.paths[side]);
  for (GbSide side = 0; side < GB_N_SIDES; side++)
    {
      gb_compare_side_show (self->sides[side], sources[GB_N_SIDES + side], self->setup.ranges[side]);
      g_object_unref (sources[GB_N_SIDES + side]);
    }
  self->has_started = TRUE;
  gb_compare_page_apply (self);
}

/* Those that either side has, by category. */
static void
make_table_menu (GtkMenuButton *button, gpointer user_data)
{
  const GbComparePage *self = user_data;
  g_autoptr (GMenu) menu = g_menu_new ();
  g_autoptr (GHashTable) categories = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_object_unref);

  for (const GbTable *const *table = gb_tables_list (); *table != NULL; table++)
    {
      gboolean is_recorded = FALSE;

      for (GbSide side = 0; side < GB_N_SIDES; side++)
        {
          const GbTrace *trace = gb_compare_source_get_trace (gb_compare_side_get_source (self->sides[side]));

          is_recorded |= trace != NULL && gb_table_is_recorded (*table, trace);
        }
      if (!is_recorded || (*table)->parameters_help != NULL)
        continue;
      if (!g_hash_table_contains (categories, (*table)->category))
        {
          GMenu *category = g_menu_new ();

          g_hash_table_insert (categories, (gpointer) (*table)->category, category);
          g_menu_append_submenu (menu, _ ((*table)->category), G_MENU_MODEL (category));
        }
      gb_ui_append_item (g_hash_table_lookup (categories, (*table)->category), (*table)->name,
                         "compare.table", g_variant_new_string ((*table)->guid));
    }
  gtk_menu_button_set_menu_model (button, G_MENU_MODEL (menu));
}

static void
make_measure_menu (GtkMenuButton *button, gpointer user_data)
{
  const GbComparison *comparison = get_comparison (user_data);
  const GbLayout *layout = comparison != NULL ? &comparison->pair->layout : &(GbLayout){ 0 };
  g_autoptr (GMenu) menu = g_menu_new ();

  for (guint i = layout->n_keys; i < layout->n_fields; i++)
    {
      g_autofree char *title = gb_compare_get_field_title (comparison, i);

      gb_ui_append_item (menu, title, "compare.measure",
                         g_variant_new_take_string (gb_field_get_expression (&layout->fields[i])));
    }
  gtk_menu_button_set_menu_model (button, G_MENU_MODEL (menu));
}

static GtkWidget *
make_chooser (GbComparePage *self, GtkWidget *label, const char *tooltip,
              GtkMenuButtonCreatePopupFunc make_menu)
{
  GtkWidget *button = g_object_new (GTK_TYPE_MENU_BUTTON, "child", label, "has-frame", FALSE,
                                    "always-show-arrow", TRUE, "tooltip-text", tooltip, NULL);

  gb_ui_set_name (button, tooltip);
  gtk_menu_button_set_create_popup_func (GTK_MENU_BUTTON (button), make_menu, self, NULL);
  return button;
}

static void
add_panel (GbComparePage *self, GbGraph *graph)
{
  const GbTable *table = gb_graph_get_table (graph);

  self->graph = g_object_ref (graph);
  self->measure_name = gb_ui_new_label (NULL, "body");

  const GbPanelParts parts = {
    make_chooser (self, gb_ui_new_label (table->name, "heading"), _ ("Table"), make_table_menu),
    make_chooser (self, self->measure_name, _ ("The Column to Compare"), make_measure_menu),
    g_object_new (GTK_TYPE_CHECK_BUTTON, "label", _ ("Per _Second"), "use-underline", TRUE, "action-name",
                  "compare.per-second", "focus-on-click", FALSE, "tooltip-text",
                  _ ("Divide Each Side by the Length of Its Range"), NULL),
    G_MENU_MODEL (gtk_builder_get_object (self->menus, "more")),
  };

  if (self->setup.has_display)
    gb_graph_set_display (graph, self->setup.hides_flame ? GB_DISPLAY_TABLE : GB_DISPLAY_BOTH);
  self->setup.has_display = FALSE;
  self->panel = gb_graph_panel_new_custom (self->workspace, self->tab, graph, &parts);
  gtk_scrolled_window_set_child (
    self->scroller, g_object_new (GTK_TYPE_VIEWPORT, "child", self->panel, "scroll-to-focus", FALSE, NULL));
  gb_compare_page_share_panel_actions (self);
  gb_ui_set_state (self->actions, "table", g_variant_new_string (table->guid));
  gb_signal_follow (graph, "changed", gb_compare_page_apply, self);
  gb_signal_follow (graph, "updated", show_measure, self);
  show_measure (self);
}

static void
drop_panel (GbComparePage *self)
{
  if (self->graph == NULL)
    return;
  g_signal_handlers_disconnect_by_data (self->graph, self);
  gb_graph_set_chart_width (self->graph, 0);
  gtk_widget_insert_action_group (GTK_WIDGET (self), "graph", NULL);
  gtk_scrolled_window_set_child (self->scroller, NULL);
  self->panel = NULL;
  g_clear_object (&self->graph);
}

static void
sync_graph (GbComparePage *self)
{
  const GPtrArray *graphs = gb_tab_get_graphs (self->tab);
  GbGraph *graph = graphs->len > 0 && gb_graph_get_table (graphs->pdata[0]) != NULL ? graphs->pdata[0] : NULL;
  gboolean had_focus = gtk_widget_get_state_flags (GTK_WIDGET (self->scroller)) & GTK_STATE_FLAG_FOCUS_WITHIN;

  if (graph == self->graph)
    return;
  drop_panel (self);
  if (graph != NULL)
    add_panel (self, graph);
  gb_compare_page_apply (self);
  if (had_focus)
    gtk_widget_grab_focus (GTK_WIDGET (self));
}

static void
add_sides (GbComparePage *self)
{
  GtkWidget *bar = gb_ui_add (self, gb_ui_new_box (GTK_ORIENTATION_HORIZONTAL, 0, "ruler-row"));

  gtk_box_set_homogeneous (GTK_BOX (bar), TRUE);
  for (GbSide side = 0; side < GB_N_SIDES; side++)
    {
      self->sides[side] = gb_compare_side_new (side, self->workspace);
      gb_ui_add (bar, GTK_WIDGET (self->sides[side]));
      gb_signal_follow (self->sides[side], "changed", gb_compare_page_apply, self);
    }
}

static void
gb_compare_page_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (gb_compare_page_parent_class)->map (widget);
  if (!GB_COMPARE_PAGE (widget)->has_started)
    gb_compare_page_show_sides (GB_COMPARE_PAGE (widget));
}

static gboolean
gb_compare_page_grab_focus (GtkWidget *widget)
{
  GbGraphPanel *panel = GB_COMPARE_PAGE (widget)->panel;

  return panel != NULL && gtk_widget_grab_focus (GTK_WIDGET (panel));
}

static void
gb_compare_page_dispose (GObject *object)
{
  GbComparePage *self = GB_COMPARE_PAGE (object);

  self->has_started = FALSE;
  drop_panel (self);
  if (self->tab != NULL)
    g_signal_handlers_disconnect_by_data (self->tab, self);
  G_OBJECT_CLASS (gb_compare_page_parent_class)->dispose (object);
  gb_compare_setup_clear (&self->setup);
  g_clear_object (&self->menus);
  g_clear_object (&self->symbols);
  g_clear_object (&self->tab);
  g_clear_object (&self->workspace);
}

static void
gb_compare_page_class_init (GbComparePageClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = gb_compare_page_dispose;
  GTK_WIDGET_CLASS (klass)->map = gb_compare_page_map;
  GTK_WIDGET_CLASS (klass)->grab_focus = gb_compare_page_grab_focus;
}

static void
gb_compare_page_init (GbComparePage *self)
{
  gtk_widget_add_css_class (GTK_WIDGET (self), "view");
  self->menus = gtk_builder_new_from_resource (GB_UI_RESOURCES "ui/compare-menus.ui");
}

GtkWidget *
gb_compare_page_new (GbWorkspace *workspace, GbTab *tab, GbSymbolSession *symbols)
{
  GbComparePage *self = g_object_new (GB_TYPE_COMPARE_PAGE, "orientation", GTK_ORIENTATION_VERTICAL, NULL);

  self->workspace = g_object_ref (workspace);
  self->tab = g_object_ref (tab);
  self->symbols = g_object_ref (symbols);
  gb_compare_setup_parse (&self->setup, gb_tab_get_comparison (tab));
  gb_compare_page_add_actions (self);
  add_sides (self);
  self->scroller = GTK_SCROLLED_WINDOW (
    gb_ui_add (self, g_object_new (GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_NEVER, "vexpand",
                                   TRUE, "focusable", FALSE, NULL)));
  self->status = ADW_STATUS_PAGE (
    gb_ui_add (self, g_object_new (ADW_TYPE_STATUS_PAGE, "vexpand", TRUE, "visible", FALSE, NULL)));
  gtk_widget_add_css_class (GTK_WIDGET (self->status), "compact");
  gb_signal_follow (tab, "graphs-changed", sync_graph, self);
  sync_graph (self);
  return GTK_WIDGET (self);
}

GbTab *
gb_compare_page_get_tab (GbComparePage *self)
{
  return self->tab;
}

GbGraph *
gb_compare_page_get_graph (GbComparePage *self)
{
  return self->graph;
}

GtkWidget *
gb_compare_page_get_target (GbComparePage *self)
{
  gboolean is_baseline =
    gtk_widget_get_state_flags (GTK_WIDGET (self->sides[GB_SIDE_BASELINE])) & GTK_STATE_FLAG_FOCUS_WITHIN;

  return gb_compare_side_get_target (self->sides[is_baseline ? GB_SIDE_BASELINE : GB_SIDE_COMPARISON]);
}
