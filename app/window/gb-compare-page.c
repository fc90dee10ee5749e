#include "app/window/gb-compare-page-private.h"
#include "model/analysis/compare/gb-compare-text.h"
#include "model/base/gb-error.h"
#include "model/base/gb-text.h"
#include "model/table/gb-table-registry.h"
#include "widgets/compare/gb-compare-flame-chart.h"
#include "widgets/compare/gb-compare-table.h"
#include "widgets/editors/gb-filter-bar.h"
#include "widgets/editors/gb-preset-button.h"

#define FLAME_HEIGHT 170

G_DEFINE_FINAL_TYPE (GbComparePage, gb_compare_page, GTK_TYPE_BOX)

static GMenuModel *
get_menu (GbComparePage *self, const char *id)
{
  return G_MENU_MODEL (gtk_builder_get_object (self->menus, id));
}

static void
show_status (GbComparePage *self, const char *icon, const char *title, const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text != NULL ? text : "", -1);
  g_autofree char *markup = g_markup_escape_text (valid, -1);

  g_object_set (self->status, "icon-name", icon, "title", title, "description", markup, NULL);
  gtk_stack_set_visible_child_name (self->stack, "status");
}

static void
show_notes (GbComparePage *self, const GbComparison *comparison)
{
  g_autoptr (GPtrArray) notes = comparison != NULL ? gb_compare_list_notes (comparison) : g_ptr_array_new ();
  const char *warning = comparison != NULL ? comparison->pair->input.plan->warning : NULL;
  g_autoptr (GString) text = g_string_new (warning);

  for (guint i = 0; i < notes->len; i++)
    gb_text_append_printable (g_string_append (text, text->len > 0 ? " " : ""), notes->pdata[i]);
  gtk_label_set_text (GTK_LABEL (self->notes), text->str);
  gtk_widget_set_visible (self->notes, text->len > 0);
}

static const GError *
find_source_error (GbComparePage *self)
{
  for (GbSide side = 0; side < GB_N_SIDES; side++)
    if (gb_compare_source_get_error (gb_compare_side_get_source (self->sides[side])) != NULL)
      return gb_compare_source_get_error (gb_compare_side_get_source (self->sides[side]));
  return NULL;
}

static void
show_result (GbComparePage *self, const GbComparison *comparison)
{
  g_autofree char *title = gb_compare_get_field_title (comparison, comparison->measure);
  g_autofree char *measure = gb_field_get_expression (&comparison->pair->layout.fields[comparison->measure]);
  g_autoptr (GString) label = g_string_new (NULL);

  gb_text_append_printable (label, title);
  gtk_label_set_text (GTK_LABEL (self->measure_name), label->str);
  gb_ui_set_state (self->actions, "measure", g_variant_new_string (measure));
  gtk_widget_set_visible (self->flame_scroller, !self->setup.hides_flame && comparison->total->has_children);
  gtk_stack_set_visible_child_name (self->stack, "result");
}

static void
on_updated (GbComparePage *self)
{
  const GbCompareView *view = gb_comparer_get_view (self->comparer);
  const GError *error = gb_comparer_get_error (self->comparer);
  g_autofree char *emptiness = view != NULL ? gb_compare_explain_emptiness (view->comparison) : NULL;
  gboolean has_result = view != NULL && emptiness == NULL;

  gtk_widget_set_opacity (self->spinner, gb_comparer_is_busy (self->comparer));
  gtk_spinner_set_spinning (GTK_SPINNER (self->spinner), gb_comparer_is_busy (self->comparer));
  gtk_widget_set_visible (self->measure_button, view != NULL);
  gb_ui_enable (self->actions, "export", has_result);
  show_notes (self, has_result ? view->comparison : NULL);
  if (view != NULL)
    show_result (self, view->comparison);
  if (emptiness != NULL)
    show_status (self, "gb-table-symbolic", _ ("Nothing to Compare"), emptiness);
  else if (find_source_error (self) != NULL)
    show_status (self, "dialog-error-symbolic", _ ("Could Not Open the Trace"),
                 find_source_error (self)->message);
  else if (error != NULL)
    show_status (self, "dialog-error-symbolic", _ ("Could Not Compare"), error->message);
  else if (self->graph == NULL)
    show_status (self, "gb-table-symbolic", _ ("Nothing to Compare"),
                 _ ("Double-click a graph in the Graph Explorer."));
  else if (view == NULL)
    gtk_stack_set_visible_child_name (self->stack, "result");
  if (g_error_matches (error, GB_ERROR, GB_ERROR_STORE_DAMAGED))
    gtk_widget_activate_action (GTK_WIDGET (self), "win.rebuild-store", NULL);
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
  gb_ui_set_state (self->graph_actions, "toggle-flame", g_variant_new_boolean (!self->setup.hides_flame));
  gb_comparer_set_options (self->comparer, &self->setup.options);
  gb_comparer_set_input (self->comparer, is_ready ? &input : NULL);
  on_updated (self);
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
  /* Those that are shown, and then those that will be. */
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

static void
drop_graph (GbComparePage *self)
{
  if (self->editor != NULL)
    gtk_window_destroy (self->editor);
  g_clear_weak_pointer (&self->editor);
  if (self->graph == NULL)
    return;
  adw_bin_set_child (self->preset_button, NULL);
  adw_bin_set_child (self->filter_bar, NULL);
  g_signal_handlers_disconnect_by_data (self->graph, self);
  g_clear_object (&self->graph);
}

static void
sync_graph (GbComparePage *self)
{
  const GPtrArray *graphs = gb_tab_get_graphs (self->tab);
  GbGraph *graph = graphs->len > 0 && gb_graph_get_table (graphs->pdata[0]) != NULL ? graphs->pdata[0] : NULL;

  if (graph == self->graph)
    return;
  drop_graph (self);
  gtk_label_set_text (GTK_LABEL (self->table_name), graph != NULL ? gb_graph_get_table (graph)->name : "");
  if (graph != NULL)
    {
      self->graph = g_object_ref (graph);
      adw_bin_set_child (self->preset_button, gb_preset_button_new (self->workspace, graph));
      adw_bin_set_child (self->filter_bar, gb_filter_bar_new (graph));
      gb_ui_set_state (self->actions, "table", g_variant_new_string (gb_graph_get_table (graph)->guid));
      gb_signal_follow (graph, "changed", gb_compare_page_apply, self);
    }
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
  const GbCompareView *view = gb_comparer_get_view (GB_COMPARE_PAGE (user_data)->comparer);
  const GbLayout *layout = view != NULL ? &view->comparison->pair->layout : &(GbLayout){ 0 };
  g_autoptr (GMenu) menu = g_menu_new ();

  for (guint i = layout->n_keys; i < layout->n_fields; i++)
    {
      g_autofree char *title = gb_compare_get_field_title (view->comparison, i);

      gb_ui_append_item (menu, title, "compare.measure",
                         g_variant_new_take_string (gb_field_get_expression (&layout->fields[i])));
    }
  gtk_menu_button_set_menu_model (button, G_MENU_MODEL (menu));
}

static GtkWidget *
add_chooser (GbComparePage *self, GtkWidget *bar, GtkWidget *label, const char *tooltip,
             GtkMenuButtonCreatePopupFunc make_menu)
{
  GtkWidget *button =
    gb_ui_add (bar, g_object_new (GTK_TYPE_MENU_BUTTON, "child", label, "has-frame", FALSE,
                                  "always-show-arrow", TRUE, "tooltip-text", tooltip, NULL));

  gb_ui_set_name (button, tooltip);
  gtk_menu_button_set_create_popup_func (GTK_MENU_BUTTON (button), make_menu, self, NULL);
  return button;
}

static void
add_toolbar (GbComparePage *self)
{
  GtkWidget *bar = gb_ui_add (self, gb_ui_new_box (GTK_ORIENTATION_HORIZONTAL, 2, "graph-title"));

  self->table_name = gb_ui_new_label (NULL, "heading");
  add_chooser (self, bar, self->table_name, _ ("Table"), make_table_menu);
  self->preset_button = ADW_BIN (gb_ui_add (bar, adw_bin_new ()));
  self->measure_name = gb_ui_new_label (NULL, "body");
  self->measure_button =
    add_chooser (self, bar, self->measure_name, _ ("The Column to Compare"), make_measure_menu);
  self->spinner = gb_ui_add (bar, g_object_new (GTK_TYPE_SPINNER, "hexpand", TRUE, "halign", GTK_ALIGN_START,
                                                "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL));
  gb_ui_add (bar, g_object_new (GTK_TYPE_CHECK_BUTTON, "label", _ ("Per _Second"), "use-underline", TRUE,
                                "action-name", "compare.per-second", "focus-on-click", FALSE, "tooltip-text",
                                _ ("Divide Each Side by the Length of Its Range"), NULL));
  gb_ui_add (bar, gtk_separator_new (GTK_ORIENTATION_VERTICAL));

  GtkWidget *flame =
    gb_ui_add (bar, g_object_new (GTK_TYPE_TOGGLE_BUTTON, "icon-name", "gb-chart-flame-symbolic", "has-frame",
                                  FALSE, "action-name", "graph.toggle-flame", "focus-on-click", FALSE,
                                  "tooltip-text", _ ("Flame Graph (Ctrl+Shift+J)"), NULL));

  gb_ui_set_name (flame, _ ("Flame Graph"));
  gb_ui_add (bar, gb_ui_new_button ("gb-filter-symbolic", _ ("Filter (Ctrl+Shift+F)"), "graph.filter"));
  gb_ui_add (bar,
             gb_ui_new_button ("gb-view-editor-symbolic", _ ("View Editor (Ctrl+E)"), "graph.edit-view"));
  gb_ui_add (bar, gb_ui_new_menu_button ("view-more-symbolic", _ ("More"), get_menu (self, "more")));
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
add_result (GbComparePage *self)
{
  self->flame_scroller = g_object_new (GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_NEVER,
                                       "focusable", FALSE, "visible", FALSE, NULL);
  self->flame = gb_compare_flame_chart_new (self->comparer, GTK_SCROLLED_WINDOW (self->flame_scroller),
                                            get_menu (self, "row"));
  self->table = gb_compare_table_new (self->comparer, get_menu (self, "row"));
  self->status = ADW_STATUS_PAGE (adw_status_page_new ());
  gtk_widget_add_css_class (GTK_WIDGET (self->status), "compact");
  self->stack = GTK_STACK (gb_ui_add (self, g_object_new (GTK_TYPE_STACK, "vexpand", TRUE, NULL)));
  gtk_stack_add_named (self->stack,
                       g_object_new (GTK_TYPE_PANED, "orientation", GTK_ORIENTATION_VERTICAL, "start-child",
                                     self->flame_scroller, "end-child", self->table, "position", FLAME_HEIGHT,
                                     "shrink-start-child", FALSE, "shrink-end-child", FALSE, NULL),
                       "result");
  gtk_stack_add_named (self->stack, GTK_WIDGET (self->status), "status");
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
  return gtk_widget_grab_focus (GB_COMPARE_PAGE (widget)->table);
}

static void
gb_compare_page_dispose (GObject *object)
{
  GbComparePage *self = GB_COMPARE_PAGE (object);

  self->has_started = FALSE;
  drop_graph (self);
  if (self->comparer != NULL)
    {
      g_signal_handlers_disconnect_by_data (self->tab, self);
      g_signal_handlers_disconnect_by_data (self->comparer, self);
      gb_comparer_set_input (self->comparer, NULL);
    }
  G_OBJECT_CLASS (gb_compare_page_parent_class)->dispose (object);
  gb_compare_setup_clear (&self->setup);
  g_clear_object (&self->menus);
  g_clear_object (&self->comparer);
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
  self->comparer = gb_comparer_new ();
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
  add_toolbar (self);
  self->filter_bar = ADW_BIN (gb_ui_add (self, adw_bin_new ()));
  self->notes = gb_ui_add (self, gb_ui_new_paragraph (NULL, "graph-warning"));
  gtk_widget_set_visible (self->notes, FALSE);
  add_result (self);
  gb_signal_follow (self->comparer, "updated", on_updated, self);
  gb_signal_follow (tab, "graphs-changed", sync_graph, self);
  sync_graph (self);
  return GTK_WIDGET (self);
}

GbTab *
gb_compare_page_get_tab (GbComparePage *self)
{
  return self->tab;
}

GbComparer *
gb_compare_page_get_comparer (GbComparePage *self)
{
  return self->comparer;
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
