#include "model/base/gb-error.h"
#include "model/base/gb-text.h"
#include "model/table/gb-rows.h"
#include "model/tables/gb-table-events.h"
#include "widgets/chart/gb-chart.h"
#include "widgets/chart/gb-flame-chart.h"
#include "widgets/chart/gb-histogram-chart.h"
#include "widgets/chart/gb-track-chart.h"
#include "widgets/controls/gb-grip.h"
#include "widgets/controls/gb-room.h"
#include "widgets/editors/gb-filter-bar.h"
#include "widgets/editors/gb-find-bar.h"
#include "widgets/editors/gb-preset-button.h"
#include "widgets/graph/gb-fold-bar.h"
#include "widgets/graph/gb-graph-panel-private.h"
#include "widgets/graph/gb-schema-bar.h"
#include "widgets/graph/gb-stack-bar.h"
#include "widgets/graph/gb-thread-bar.h"
#include "widgets/table/gb-legend.h"
#include "widgets/table/gb-row-list.h"
#include "widgets/table/gb-table-view.h"

#define LEAST_CHART_HEIGHT 70
#define LEAST_LANES_HEIGHT 50
#define LEAST_TABLE_HEIGHT 130
/* A flame graph needs more height than a chart over time. */
#define FLAME_STRETCH 1.75
/* A custom graph shares its tab with the controls that define it. */
#define CUSTOM_STRETCH 0.9
#define TRACKS_STRETCH 2.4
/* Of the window's height, for a flame graph that grows by itself. */
#define MOST_FLAME_SHARE 0.45
/* Of the window's height, for the chart of a maximized graph. */
#define MAXIMIZED_CHART_SHARE 0.3
#define MOST_HEIGHT 3000
/* Most work is done before a spinner would be noticed, and one that flashes is noise. */
#define SPINNER_DELAY_MS 200
#define PROGRESS_STEP_MS 100

G_DEFINE_FINAL_TYPE (GbGraphPanel, gb_graph_panel, GTK_TYPE_BOX)

static guint maximized_signal;
static guint vacancy_signal;

gboolean
gb_graph_panel_shows_flame (GbGraphPanel *self)
{
  return self->is_custom || gb_graph_get_state (self->graph)->preset->chart_type == GB_CHART_FLAME;
}

static GbChartType
get_chart_type (GbGraphPanel *self)
{
  return self->is_custom ? GB_CHART_FLAME : gb_graph_get_state (self->graph)->preset->chart_type;
}

static double
get_chart_stretch (GbGraphPanel *self)
{
  return self->is_custom                              ? CUSTOM_STRETCH
         : gb_graph_panel_shows_flame (self)          ? FLAME_STRETCH
         : get_chart_type (self) == GB_CHART_TIMELINE ? TRACKS_STRETCH
                                                      : 1;
}

GtkWidget *
gb_graph_panel_get_chart (GbGraphPanel *self)
{
  const GbChartType type = get_chart_type (self);

  return type == GB_CHART_FLAME       ? self->flame
         : type == GB_CHART_HISTOGRAM ? self->histogram
         : type == GB_CHART_TIMELINE  ? self->tracks
                                      : self->chart;
}

static void
choose_chart (GbGraphPanel *self)
{
  const GbChartType type = get_chart_type (self);
  const GtkWidget *focused = gtk_widget_get_focus_child (self->chart_row);

  if (type == GB_CHART_HISTOGRAM && self->histogram == NULL)
    self->histogram = gb_ui_add (self->chart_row, gb_histogram_chart_new (self->graph));
  if (type == GB_CHART_TIMELINE && self->tracks == NULL)
    self->tracks = gb_ui_add (self->chart_row, gb_track_chart_new (self->graph));

  const GtkWidget *shown = type == GB_CHART_FLAME ? self->flame_scroller : gb_graph_panel_get_chart (self);
  gboolean loses_focus = FALSE;

  for (GtkWidget *child = gtk_widget_get_first_child (self->chart_row); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    {
      const gboolean is_shown =
        child == shown || (child == self->legend && type != GB_CHART_FLAME && type != GB_CHART_TIMELINE);

      loses_focus |= child == focused && !is_shown;
      gtk_widget_set_visible (child, is_shown);
    }
  if (loses_focus)
    gtk_widget_grab_focus (gb_graph_panel_get_chart (self));
}

/* Whether no zoom and no filter would give it a row. One with parameters is an answer, even if empty. */
static gboolean
has_empty_table (GbGraphPanel *self)
{
  const GbView *view = gb_graph_get_view (self->graph);

  return view != NULL && view->comparison == NULL && view->plan->table->parameters_help == NULL &&
         gb_graph_get_error (self->graph) == NULL && view->outline->pivot->slice->source->count == 0;
}

gboolean
gb_graph_panel_is_vacant (GbGraphPanel *self)
{
  const GbTable *table = gb_graph_get_table (self->graph);

  return !gb_graph_panel_is_maximized (self) && gb_tab_get_graphs (self->tab)->len > 1 &&
         (!gb_table_is_recorded (table, gb_workspace_get_trace (self->workspace)) || has_empty_table (self));
}

gboolean
gb_graph_panel_is_minimized (GbGraphPanel *self)
{
  return gb_graph_get_state (self->graph)->is_minimized && !gb_graph_panel_is_maximized (self) &&
         !self->is_custom;
}

static double
get_chart_height (GbGraphPanel *self)
{
  const double height = MAX (gb_graph_get_state (self->graph)->graph_height * get_chart_stretch (self),
                             gb_graph_panel_shows_flame (self) ? self->flame_need : 0);

  if (!gb_graph_panel_is_maximized (self))
    return MIN (MAX (height, LEAST_CHART_HEIGHT),
                self->lanes_need > 0 ? MAX (self->lanes_need, LEAST_LANES_HEIGHT) : MOST_HEIGHT);
  if (self->maximized_chart_height > 0)
    return self->maximized_chart_height;
  return MAX (height, MAXIMIZED_CHART_SHARE * gb_room_measure (self).height * gb_room_get_text_scale ());
}

/* -1 to go by its lines. */
static int
get_table_height (GbGraphPanel *self)
{
  const int height = gb_graph_get_state (self->graph)->table_height;

  if (self->shares && (self->fills || height == GB_USUAL_TABLE_HEIGHT))
    return -1;
  return self->fills ? LEAST_TABLE_HEIGHT : CLAMP (height, LEAST_TABLE_HEIGHT, MOST_HEIGHT);
}

static void
arrange (GbGraphPanel *self)
{
  const GbGraphState *state = gb_graph_get_state (self->graph);
  double chart_height = get_chart_height (self);
  gboolean is_vacant = gb_graph_panel_is_vacant (self);
  gboolean is_minimized = gb_graph_panel_is_minimized (self);
  gboolean has_chart = !is_vacant && !is_minimized && state->display != GB_DISPLAY_TABLE;
  gboolean has_table = !is_vacant && !is_minimized && state->display != GB_DISPLAY_GRAPH;
  g_autofree char *absence =
    !is_vacant ? g_strdup ("")
    : has_empty_table (self)
      ? gb_view_explain_emptiness (gb_graph_get_view (self->graph))
      : gb_table_explain_absence (gb_graph_get_table (self->graph), gb_workspace_get_trace (self->workspace));
  gboolean loses_focus = (is_minimized ? gtk_widget_get_focus_child (self->body) != NULL
                                       : !gtk_widget_get_visible (self->body) &&
                                           gtk_widget_get_focus_child (GTK_WIDGET (self)) != NULL) ||
                         (!has_chart && gtk_widget_get_focus_child (self->chart_row) != NULL) ||
                         (!has_table && gtk_widget_get_focus_child (self->table) != NULL);

  g_object_set (self->chart_row, "visible", has_chart, "vexpand", self->fills && !has_table, "height-request",
                (int) MIN (chart_height, MOST_HEIGHT), NULL);
  g_object_set (self->table, "visible", has_table, "vexpand", self->fills, "height-request",
                get_table_height (self), NULL);
  gb_table_view_fit_height (GB_TABLE_VIEW (self->table), self->shares ? GB_USUAL_TABLE_HEIGHT : 0);
  gtk_widget_set_visible (self->chart_grip, has_chart && (has_table || !self->fills));
  gtk_widget_set_visible (self->table_grip, has_table && !self->fills);
  gtk_widget_set_vexpand (GTK_WIDGET (self), self->fills);
  g_object_set (self->absence, "label", absence, "visible", is_vacant, NULL);
  gtk_widget_set_visible (self->body, !is_minimized);
  if (self->minimize_button != NULL)
    gtk_button_set_icon_name (GTK_BUTTON (self->minimize_button),
                              is_minimized ? "pan-end-symbolic" : "pan-down-symbolic");
  if (loses_focus)
    gtk_widget_grab_focus (GTK_WIDGET (self));
}

static void
on_chart_resized (gpointer user_data)
{
  GbGraphPanel *self = user_data;
  int height;

  gtk_widget_get_size_request (self->chart_row, NULL, &height);
  if (gb_graph_panel_is_maximized (self))
    {
      self->maximized_chart_height = height;
      return;
    }
  self->flame_need = self->lanes_need = -1;
  gb_graph_set_heights (self->graph, (gint32) (height / get_chart_stretch (self)),
                        gb_graph_get_state (self->graph)->table_height);
}

static void
on_table_resized (gpointer user_data)
{
  GbGraphPanel *self = user_data;
  int height;

  gtk_widget_get_size_request (self->table, NULL, &height);
  gb_graph_set_heights (self->graph, gb_graph_get_state (self->graph)->graph_height, height);
}

static void
show_progress (gpointer user_data)
{
  GbGraphPanel *self = user_data;
  const int percent = gb_graph_get_progress (self->graph);
  g_autofree char *text = percent >= 0 ? g_strdup_printf ("%d%%", percent) : g_strdup ("");

  gtk_spinner_start (GTK_SPINNER (self->spinner));
  gtk_label_set_text (GTK_LABEL (self->progress), text);
  self->spinner_source = g_timeout_add_once (PROGRESS_STEP_MS, show_progress, self);
}

static void
follow_work (GbGraphPanel *self)
{
  if (!gb_graph_is_busy (self->graph))
    {
      g_clear_handle_id (&self->spinner_source, g_source_remove);
      gtk_spinner_stop (GTK_SPINNER (self->spinner));
      gtk_label_set_text (GTK_LABEL (self->progress), "");
    }
  else if (self->spinner_source == 0)
    self->spinner_source = g_timeout_add_once (SPINNER_DELAY_MS, show_progress, self);
}

static void
show_caption (GbGraphPanel *self)
{
  const GbView *view = gb_graph_get_view (self->graph);
  const char *caption =
    view != NULL && !self->is_custom ? view->outline->pivot->slice->source->caption : NULL;
  g_autoptr (GString) text = g_string_new (NULL);

  gb_text_append_printable (text, caption != NULL ? caption : "");
  g_object_set (self->caption, "label", text->str, "visible", caption != NULL, NULL);
}

static void
show_warning (GbGraphPanel *self)
{
  const GError *error = gb_graph_get_error (self->graph);
  const char *const parts[] = { error != NULL ? error->message : gb_graph_get_plan (self->graph)->warning,
                                error != NULL ? NULL : gb_graph_get_advice (self->graph) };
  g_autoptr (GString) text = g_string_new (NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (parts); i++)
    if (parts[i] != NULL)
      gb_text_append_as_line (g_string_append (text, text->len > 0 ? " " : ""), parts[i]);
  gtk_label_set_text (GTK_LABEL (self->warning_label), text->str);
  gtk_widget_set_visible (self->warning, text->len > 0);
  /* On an error, the rows of the last good view must not look like the result. They keep their place and
   * focus. */
  gtk_widget_set_opacity (self->chart_row, error != NULL ? 0 : 1);
  gtk_widget_set_opacity (self->table, error != NULL ? 0 : 1);
}

/* It only grows, so that the table does not jump at each zoom. */
static void
fit_flame (GbGraphPanel *self)
{
  GtkRoot *root = gtk_widget_get_root (GTK_WIDGET (self));
  const int need = root != NULL ? MIN (gb_flame_chart_measure_need (GB_FLAME_CHART (self->flame)),
                                       (int) (MOST_FLAME_SHARE * gtk_widget_get_height (GTK_WIDGET (root))))
                                : 0;

  if (self->is_custom || self->flame_need < 0 || need <= self->flame_need)
    return;
  self->flame_need = need;
  arrange (self);
}

/* A few lanes leave their chart's room to the tables. This too only grows. */
static void
fit_lanes (GbGraphPanel *self)
{
  const GbView *view = gb_graph_get_view (self->graph);

  if (view == NULL || self->lanes_need < 0)
    return;

  const double lanes =
    view->tracks != NULL && self->tracks != NULL ? gb_track_chart_measure_need (GB_TRACK_CHART (self->tracks))
    : view->lanes != NULL ? (view->outline->n_entries + 1.0) * gb_row_list_get_row_height (self->legend)
                          : 0;
  const int need = lanes > 0 ? MAX ((int) MIN (lanes, MOST_HEIGHT), self->lanes_need) : 0;

  if (need == self->lanes_need)
    return;

  self->lanes_need = need;
  arrange (self);
}

static void
on_updated (GbGraphPanel *self)
{
  const GError *error = gb_graph_get_error (self->graph);

  follow_work (self);
  show_warning (self);
  show_caption (self);
  fit_flame (self);
  fit_lanes (self);
  if (gb_graph_panel_is_vacant (self) != gtk_widget_get_visible (self->absence))
    g_signal_emit (self, vacancy_signal, 0);
  gb_graph_panel_update_actions (self);
  if (g_error_matches (error, GB_ERROR, GB_ERROR_STORE_DAMAGED))
    gtk_widget_activate_action (GTK_WIDGET (self), "win.rebuild-store", NULL);
}

static void
show_maximized (GbGraphPanel *self)
{
  gtk_button_set_icon_name (GTK_BUTTON (self->maximize_button), gb_graph_panel_is_maximized (self)
                                                                  ? "view-restore-symbolic"
                                                                  : "view-fullscreen-symbolic");
}

static void
on_changed (GbGraphPanel *self)
{
  static const char *const icons[GB_N_CHART_TYPES] = {
    "gb-chart-line-symbolic",  "gb-chart-stacked-symbolic",   "gb-chart-bars-symbolic",
    "gb-chart-flame-symbolic", "gb-chart-histogram-symbolic", "gb-chart-timeline-symbolic"
  };

  gtk_menu_button_set_icon_name (GTK_MENU_BUTTON (self->chart_button),
                                 icons[gb_graph_get_state (self->graph)->preset->chart_type]);
  choose_chart (self);
  gtk_widget_set_visible (self->chart_button, !self->is_custom);
  arrange (self);
  on_updated (self);
}

static GdkContentProvider *
on_drag_prepare (GtkDragSource *source, double x, double y, GbGraphPanel *self)
{
  g_autoptr (GdkPaintable) picture =
    gtk_widget_paintable_new (gtk_event_controller_get_widget (GTK_EVENT_CONTROLLER (source)));

  gtk_drag_source_set_icon (source, picture, (int) x, (int) y);
  return gdk_content_provider_new_typed (GB_TYPE_GRAPH, self->graph);
}

static void
add_display_buttons (GtkWidget *bar)
{
  const struct
  {
    const char *icon;
    const char *tooltip;
    GbDisplay display;
  } buttons[] = {
    { "gb-both-symbolic", _ ("Graph and Table (Ctrl+Shift+B)"), GB_DISPLAY_BOTH },
    { "gb-graph-symbolic", _ ("Graph Only (Ctrl+Shift+G)"), GB_DISPLAY_GRAPH },
    { "gb-table-symbolic", _ ("Table Only (Ctrl+Shift+T)"), GB_DISPLAY_TABLE },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (buttons); i++)
    gb_ui_set_name (gb_ui_add (bar, g_object_new (GTK_TYPE_TOGGLE_BUTTON, "icon-name", buttons[i].icon,
                                                  "tooltip-text", buttons[i].tooltip, "has-frame", FALSE,
                                                  "focus-on-click", FALSE, "valign", GTK_ALIGN_CENTER,
                                                  "action-target", g_variant_new_int32 (buttons[i].display),
                                                  "action-name", "graph.display", NULL)),
                    buttons[i].tooltip);
}

static GtkWidget *
make_handle (GbGraphPanel *self)
{
  GtkWidget *handle = gb_ui_new_box (GTK_ORIENTATION_HORIZONTAL, 4, "handle");

  gb_ui_add (handle, gb_ui_new_label (gb_graph_get_table (self->graph)->name, "heading"));
  gtk_widget_set_cursor_from_name (handle, "grab");
  gb_ui_listen (handle, g_object_new (GTK_TYPE_DRAG_SOURCE, "actions", GDK_ACTION_MOVE, NULL), "prepare",
                G_CALLBACK (on_drag_prepare), self);
  return handle;
}

static void
measure_names (GtkWidget *names, GtkOrientation orientation, int for_size, int *minimum, int *natural,
               int *minimum_baseline, int *natural_baseline)
{
  *minimum = *natural = 0;
  *minimum_baseline = *natural_baseline = -1;
  for (GtkWidget *child = gtk_widget_get_first_child (names); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    {
      int least;
      int wanted;

      gtk_widget_measure (child, orientation, -1, &least, &wanted, NULL, NULL);
      *minimum = orientation == GTK_ORIENTATION_HORIZONTAL ? *minimum + least : MAX (*minimum, least);
      *natural = orientation == GTK_ORIENTATION_HORIZONTAL ? *natural + wanted : MAX (*natural, wanted);
    }
}

static void
allocate_names (GtkWidget *names, int width, int height, int baseline)
{
  GtkWidget *title = gtk_widget_get_first_child (names);
  GtkWidget *presets = gtk_widget_get_last_child (names);
  int wanted;
  int least;

  gtk_widget_measure (title, GTK_ORIENTATION_HORIZONTAL, -1, NULL, &wanted, NULL, NULL);
  gtk_widget_measure (presets, GTK_ORIENTATION_HORIZONTAL, -1, &least, NULL, NULL, NULL);
  wanted = MIN (wanted, width - least);
  gtk_widget_size_allocate (title, &(GtkAllocation){ 0, 0, wanted, height }, -1);
  gtk_widget_size_allocate (presets, &(GtkAllocation){ wanted, 0, width - wanted, height }, -1);
}

/* The table's name and the preset's. The preset's is shortened first, where a box would cut both. */
static GtkWidget *
make_names (GbGraphPanel *self, const GbPanelParts *parts)
{
  GtkWidget *names = gb_ui_new_box (GTK_ORIENTATION_HORIZONTAL, 2, NULL);

  gb_ui_add (names, parts != NULL ? parts->title : make_handle (self));
  self->presets = gb_ui_add (names, gb_preset_button_new (self->workspace, self->graph));
  if (parts == NULL)
    gtk_widget_set_layout_manager (names, gtk_custom_layout_new (NULL, measure_names, allocate_names));
  return names;
}

static GtkWidget *
make_title_bar (GbGraphPanel *self, const GbPanelParts *parts)
{
  const GbQuickFilter *quick = gb_graph_get_table (self->graph)->quick_filter;
  GtkWidget *bar = gb_ui_new_box (GTK_ORIENTATION_HORIZONTAL, 2, "graph-title");

  if (parts == NULL)
    self->minimize_button = gb_ui_add (
      bar, gb_ui_new_button ("pan-down-symbolic", _ ("Minimize or Restore the Graph"), "graph.minimize"));
  gb_ui_add (bar, make_names (self, parts));
  if (parts != NULL)
    gb_ui_add (bar, parts->after_presets);
  self->chart_button = gb_ui_add (
    bar, gb_ui_new_menu_button ("gb-chart-line-symbolic", _ ("Chart Type"), gb_ui_get_menu ("chart-type")));
  gtk_menu_button_set_always_show_arrow (GTK_MENU_BUTTON (self->chart_button), TRUE);
  self->spinner = gb_ui_add (bar, g_object_new (GTK_TYPE_SPINNER, "margin-start", 6, NULL));
  self->progress = gb_ui_add (bar, gb_ui_new_label (NULL, "dim-label"));
  g_object_set (self->progress, "hexpand", TRUE, "margin-start", 4, NULL);
  if (parts != NULL)
    gb_ui_add (bar, parts->tools);
  if (quick != NULL)
    gb_ui_set_name (
      gb_ui_add (bar,
                 g_object_new (GTK_TYPE_TOGGLE_BUTTON, "icon-name", "gb-hide-idle-symbolic", "tooltip-text",
                               _ (quick->help), "has-frame", FALSE, "focus-on-click", FALSE, "valign",
                               GTK_ALIGN_CENTER, "action-name", "graph.quick-filter", NULL)),
      _ (quick->label));
  gb_ui_add (bar, gb_ui_new_button ("edit-find-symbolic", _ ("Find (Ctrl+F)"), "graph.find"));
  gb_ui_add (bar, gb_ui_new_button ("gb-filter-symbolic", _ ("Filter (Ctrl+Shift+F)"), "graph.filter"));
  gb_ui_add (bar,
             gb_ui_new_button ("gb-view-editor-symbolic", _ ("View Editor (Ctrl+E)"), "graph.edit-view"));
  gb_ui_add (bar, gtk_separator_new (GTK_ORIENTATION_VERTICAL));
  add_display_buttons (bar);
  gb_ui_add (bar, gtk_separator_new (GTK_ORIENTATION_VERTICAL));
  gb_ui_add (bar, gb_ui_new_menu_button ("view-more-symbolic", _ ("Graph Menu"),
                                         parts != NULL ? parts->menu : gb_ui_get_menu ("graph")));
  if (parts != NULL)
    return bar;
  self->maximize_button =
    gb_ui_add (bar, gb_ui_new_button ("view-fullscreen-symbolic", _ ("Maximize or Restore the Graph"),
                                      "graph.maximize"));
  gb_ui_add (bar, gb_ui_new_button ("window-close-symbolic", _ ("Close the Graph"), "graph.close"));
  show_maximized (self);
  return bar;
}

static void
build (GbGraphPanel *self, const GbPanelParts *parts)
{
  gb_ui_add (self, make_title_bar (self, parts));
  self->body = gb_ui_add (self, gb_ui_new_box (GTK_ORIENTATION_VERTICAL, 0, NULL));
  self->warning = gb_ui_add (self->body, gb_ui_new_box (GTK_ORIENTATION_HORIZONTAL, 8, "graph-warning"));
  gb_ui_add (self->warning, gtk_image_new_from_icon_name ("dialog-warning-symbolic"));
  self->warning_label = gb_ui_add (self->warning, gb_ui_new_paragraph (NULL, NULL));
  self->caption = gb_ui_add (self->body, gb_ui_new_paragraph (NULL, "graph-caption"));
  self->absence = gb_ui_add (self->body, gb_ui_new_paragraph (NULL, "graph-caption"));
  gtk_widget_add_css_class (self->absence, "dim-label");
  if (gb_graph_get_table (self->graph) == &gb_table_generic_events && parts == NULL)
    gb_ui_add (self->body, gb_schema_bar_new (self->graph));
  self->filter_bar = gb_ui_add (self->body, gb_filter_bar_new (self->graph));
  self->stack_bar = gb_ui_add (self->body, gb_stack_bar_new (self->graph));
  gb_ui_add (self->body, gb_fold_bar_new (self->graph));
  self->find_bar = gb_ui_add (self->body, gb_find_bar_new (self->graph));

  self->chart_row = gb_ui_add (self->body, gb_ui_new_box (GTK_ORIENTATION_HORIZONTAL, 0, NULL));
  self->legend = gb_ui_add (self->chart_row, gb_legend_new (self->graph));
  self->chart =
    gb_ui_add (self->chart_row, gb_chart_new (self->graph, gb_legend_get_list (GB_LEGEND (self->legend))));
  self->flame_scroller =
    gb_ui_add (self->chart_row, g_object_new (GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_NEVER,
                                              "hexpand", TRUE, "focusable", FALSE, NULL));
  self->flame = gb_flame_chart_new (self->graph, GTK_SCROLLED_WINDOW (self->flame_scroller));
  self->chart_grip = gb_ui_add (self->body, gb_grip_new (self->chart_row, LEAST_CHART_HEIGHT,
                                                         _ ("Chart height"), on_chart_resized, self));
  self->table = gb_ui_add (self->body, gb_table_view_new (self->graph));
  gb_ui_add (self->body, gb_thread_bar_new (self->graph));
  self->table_grip = gb_ui_add (
    self->body, gb_grip_new (self->table, LEAST_TABLE_HEIGHT, _ ("Table height"), on_table_resized, self));
}

static gboolean
gb_graph_panel_grab_focus (GtkWidget *widget)
{
  GbGraphPanel *self = GB_GRAPH_PANEL (widget);

  if (gb_graph_panel_is_minimized (self))
    return gtk_widget_grab_focus (self->minimize_button);
  if (gtk_widget_get_visible (self->absence))
    return gtk_widget_grab_focus (self->maximize_button);
  if (gtk_widget_get_visible (self->table) &&
      (get_chart_type (self) != GB_CHART_TIMELINE || !gtk_widget_get_visible (self->chart_row)))
    return gtk_widget_grab_focus (self->table);
  return gtk_widget_grab_focus (gtk_widget_get_visible (self->legend) ? self->legend
                                                                      : gb_graph_panel_get_chart (self));
}

static void
gb_graph_panel_dispose (GObject *object)
{
  GbGraphPanel *self = GB_GRAPH_PANEL (object);

  g_clear_handle_id (&self->spinner_source, g_source_remove);
  if (self->editor != NULL)
    gtk_window_destroy (self->editor);
  g_clear_weak_pointer (&self->editor);
  G_OBJECT_CLASS (gb_graph_panel_parent_class)->dispose (object);
}

static void
gb_graph_panel_finalize (GObject *object)
{
  GbGraphPanel *self = GB_GRAPH_PANEL (object);

  g_object_unref (self->graph);
  g_object_unref (self->tab);
  g_object_unref (self->workspace);
  G_OBJECT_CLASS (gb_graph_panel_parent_class)->finalize (object);
}

static void
gb_graph_panel_class_init (GbGraphPanelClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = gb_graph_panel_dispose;
  G_OBJECT_CLASS (klass)->finalize = gb_graph_panel_finalize;
  GTK_WIDGET_CLASS (klass)->grab_focus = gb_graph_panel_grab_focus;
  maximized_signal = gb_signal_new ("maximized", klass);
  vacancy_signal = gb_signal_new ("vacancy-changed", klass);
}

static void
gb_graph_panel_init (GbGraphPanel *self)
{
  gtk_widget_add_css_class (GTK_WIDGET (self), "graph");
}

GbGraphPanel *
gb_graph_panel_new (GbWorkspace *workspace, GbTab *tab, GbGraph *graph)
{
  return gb_graph_panel_new_custom (workspace, tab, graph, NULL);
}

GbGraphPanel *
gb_graph_panel_new_custom (GbWorkspace *workspace, GbTab *tab, GbGraph *graph, const GbPanelParts *parts)
{
  GbGraphPanel *self = g_object_new (GB_TYPE_GRAPH_PANEL, "orientation", GTK_ORIENTATION_VERTICAL, NULL);

  self->workspace = g_object_ref (workspace);
  self->tab = g_object_ref (tab);
  self->graph = g_object_ref (graph);
  self->is_custom = self->fills = parts != NULL;
  gb_ui_set_name (GTK_WIDGET (self), gb_graph_get_table (graph)->name);
  gb_graph_panel_add_actions (self);
  build (self, parts);
  gb_signal_follow (graph, "changed", on_changed, self);
  /* The size of a maximized chart depends on the window. */
  g_signal_connect (self, "realize", G_CALLBACK (arrange), NULL);
  gb_signal_follow (graph, "started", follow_work, self);
  gb_signal_follow (graph, "updated", on_updated, self);
  on_changed (self);
  return self;
}

GActionMap *
gb_graph_panel_get_actions (GbGraphPanel *self)
{
  return self->actions;
}

GbGraph *
gb_graph_panel_get_graph (GbGraphPanel *self)
{
  return self->graph;
}

void
gb_graph_panel_set_room (GbGraphPanel *self, gboolean fills, gboolean shares)
{
  self->fills = fills;
  self->shares = shares;
  arrange (self);
}

gboolean
gb_graph_panel_is_maximized (GbGraphPanel *self)
{
  return gb_graph_get_state (self->graph)->is_maximized;
}

void
gb_graph_panel_set_maximized (GbGraphPanel *self, gboolean maximized)
{
  if (maximized == gb_graph_panel_is_maximized (self))
    return;
  gb_graph_set_maximized (self->graph, maximized);
  show_maximized (self);
  g_signal_emit (self, maximized_signal, 0);
}
