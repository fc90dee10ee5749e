#include "widgets/graph/gb-tab-page.h"

#include "model/table/gb-table-registry.h"
#include "model/tables/gb-graphics-tables.h"
#include "model/tables/gb-resource-tables.h"
#include "widgets/chart/gb-ruler.h"
#include "widgets/controls/gb-kept-scroll.h"
#include "widgets/controls/gb-range-button.h"
#include "widgets/graph/gb-time-actions.h"
#include "widgets/paint/gb-axis.h"
#include "widgets/table/gb-legend.h"

/* The height of a graph that is added beside others. */
#define SHARED_GRAPH_HEIGHT 130

struct _GbTabPage
{
  GtkBox parent_instance;
  GbWorkspace *workspace;
  GbTab *tab;
  GtkWidget *stack;
  GtkWidget *panels;
  GtkWidget *empty;
  GbGraphPanel *focused; /* one of the panels, or NULL */
  guint chart_width;
  GtkWidget *revealed; /* weak: the panel to scroll to after the next layout */
  gboolean focuses_revealed;
  gboolean is_built;
};

G_DEFINE_FINAL_TYPE (GbTabPage, gb_tab_page, GTK_TYPE_BOX)

static guint focus_moved_signal;

#define FOR_EACH_PANEL(self, panel)                                                                          \
  for (GtkWidget *panel = gtk_widget_get_first_child ((self)->panels); panel != NULL;                        \
       panel = gtk_widget_get_next_sibling (panel))

static GbGraph *
get_graph (GtkWidget *panel)
{
  return gb_graph_panel_get_graph (GB_GRAPH_PANEL (panel));
}

static gboolean
shows_table (GtkWidget *panel)
{
  return gb_graph_get_state (get_graph (panel))->display != GB_DISPLAY_GRAPH &&
         !gb_graph_panel_is_minimized (GB_GRAPH_PANEL (panel));
}

/* Several tables share the height by their lines. The last takes what is left; with none, the last chart. */
static void
arrange (GbTabPage *self)
{
  GtkWidget *maximized = NULL;
  GtkWidget *filler = NULL;
  guint n_tables = 0;

  FOR_EACH_PANEL (self, panel)
    {
      maximized = gb_graph_panel_is_maximized (GB_GRAPH_PANEL (panel)) ? panel : maximized;
      n_tables += shows_table (panel) && !gb_graph_panel_is_vacant (GB_GRAPH_PANEL (panel));
      if (!gb_graph_panel_is_vacant (GB_GRAPH_PANEL (panel)) &&
          !gb_graph_panel_is_minimized (GB_GRAPH_PANEL (panel)))
        filler = filler == NULL || shows_table (panel) || !shows_table (filler) ? panel : filler;
    }
  FOR_EACH_PANEL (self, panel)
    {
      gtk_widget_set_visible (panel, maximized == NULL || panel == maximized);
      gb_graph_panel_set_room (GB_GRAPH_PANEL (panel), panel == (maximized != NULL ? maximized : filler),
                               maximized == NULL && n_tables > 1);
      gb_graph_set_chart_width (get_graph (panel), self->chart_width);
    }
}

static void
set_focused (GbTabPage *self, GtkWidget *focused)
{
  gboolean has_several =
    gtk_widget_get_first_child (self->panels) != gtk_widget_get_last_child (self->panels);

  self->focused = GB_GRAPH_PANEL (focused);
  FOR_EACH_PANEL (self, panel)
    {
      if (panel == focused && has_several)
        gtk_widget_add_css_class (panel, "current");
      else
        gtk_widget_remove_css_class (panel, "current");
    }
  g_signal_emit (self, focus_moved_signal, 0);
}

static void
on_panel_entered (GbTabPage *self, GtkEventController *controller)
{
  set_focused (self, gtk_event_controller_get_widget (controller));
}

static void
on_panel_pressed (GtkGestureClick *gesture, int n_presses, double x, double y, gpointer user_data)
{
  GtkWidget *panel = gtk_event_controller_get_widget (GTK_EVENT_CONTROLLER (gesture));

  if (gtk_widget_get_focus_child (panel) == NULL)
    gtk_widget_grab_focus (panel);
}

static void
scroll_to (GbTabPage *self, GtkWidget *panel)
{
  GtkAdjustment *adjustment =
    gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (gtk_widget_get_parent (self->panels)));
  const double top = gtk_adjustment_get_value (adjustment);
  const double page = gtk_adjustment_get_page_size (adjustment);
  graphene_rect_t bounds;

  if (!gtk_widget_get_mapped (panel) || !gtk_widget_compute_bounds (panel, self->panels, &bounds))
    return;

  const double end = bounds.origin.y + bounds.size.height;

  /* One that fills the view is where the user has put it. */
  if (bounds.origin.y > top || end < top + page)
    gtk_adjustment_clamp_page (adjustment, bounds.origin.y, end);
}

static gboolean
finish_revealing (GtkWidget *widget, GdkFrameClock *clock, gpointer unused)
{
  GbTabPage *self = GB_TAB_PAGE (widget);

  if (self->revealed != NULL && self->focuses_revealed)
    gtk_widget_grab_focus (self->revealed);
  if (self->revealed != NULL)
    scroll_to (self, self->revealed);
  g_clear_weak_pointer (&self->revealed);
  self->focuses_revealed = FALSE;
  return G_SOURCE_REMOVE;
}

/* A frame's ticks come before its layout, so the panel has its place only in the next. */
static gboolean
await_layout (GtkWidget *widget, GdkFrameClock *clock, gpointer unused)
{
  gtk_widget_add_tick_callback (widget, finish_revealing, NULL, NULL);
  return G_SOURCE_REMOVE;
}

static void
reveal (GtkWidget *panel)
{
  GbTabPage *self = GB_TAB_PAGE (gtk_widget_get_ancestor (panel, GB_TYPE_TAB_PAGE));

  if (self == NULL)
    return;
  g_set_weak_pointer (&self->revealed, panel);
  gtk_widget_add_tick_callback (GTK_WIDGET (self), await_layout, NULL, NULL);
}

/* Of several graphs that one step changed, the focused one is the best to show. */
static void
reveal_restored (GtkWidget *panel)
{
  const GbTabPage *self = GB_TAB_PAGE (gtk_widget_get_ancestor (panel, GB_TYPE_TAB_PAGE));

  if (self != NULL && (self->revealed == NULL || self->revealed != GTK_WIDGET (self->focused)))
    reveal (panel);
}

static GtkWidget *
find_or_make_panel (GbTabPage *self, GbGraph *graph)
{
  FOR_EACH_PANEL (self, panel)
    {
      if (get_graph (panel) == graph)
        return panel;
    }
  /* A new graph must not come up hidden behind a maximized one. */
  FOR_EACH_PANEL (self, panel)
    {
      if (self->is_built)
        gb_graph_panel_set_maximized (GB_GRAPH_PANEL (panel), FALSE);
    }

  GtkWidget *panel =
    gb_ui_add (self->panels, GTK_WIDGET (gb_graph_panel_new (self->workspace, self->tab, graph)));
  GtkEventController *focus = gtk_event_controller_focus_new ();

  gb_signal_follow (focus, "enter", on_panel_entered, self);
  gtk_widget_add_controller (panel, focus);
  gtk_event_controller_set_propagation_phase (
    gb_ui_listen (panel, gtk_gesture_click_new (), "pressed", G_CALLBACK (on_panel_pressed), NULL),
    GTK_PHASE_CAPTURE);
  gb_signal_follow (panel, "maximized", arrange, self);
  gb_signal_follow (panel, "vacancy-changed", arrange, self);
  gb_signal_follow (panel, "maximized", reveal, panel);
  gb_signal_follow (graph, "edited", reveal, panel);
  gb_signal_follow (graph, "restored", reveal_restored, panel);
  if (self->is_built)
    reveal (panel);
  return panel;
}

static void
sync_panels (GbTabPage *self)
{
  const GPtrArray *graphs = gb_tab_get_graphs (self->tab);
  gboolean had_focus = gtk_widget_get_focus_child (GTK_WIDGET (self)) != NULL;
  GtkWidget *previous = NULL;
  GtkWidget *focused = NULL;

  for (guint i = 0; i < graphs->len; i++)
    if (gb_graph_get_table (graphs->pdata[i]) != NULL)
      {
        GtkWidget *panel = find_or_make_panel (self, graphs->pdata[i]);

        gtk_box_reorder_child_after (GTK_BOX (self->panels), panel, previous);
        if (panel == GTK_WIDGET (self->focused) || gb_graph_panel_is_maximized (GB_GRAPH_PANEL (panel)) ||
            (focused == NULL && shows_table (panel)))
          focused = panel;
        previous = panel;
      }

  gboolean loses_focus = had_focus && focused != GTK_WIDGET (self->focused);

  if (loses_focus)
    gtk_root_set_focus (gtk_widget_get_root (GTK_WIDGET (self)), NULL);
  self->focused = NULL;
  while (gtk_widget_get_last_child (self->panels) != previous)
    gtk_box_remove (GTK_BOX (self->panels), gtk_widget_get_last_child (self->panels));

  adw_status_page_set_description (
    ADW_STATUS_PAGE (self->empty),
    graphs->len > 0 ? _ ("This tab has only graphs that Goldbar lacks; the Diagnostic Console names them.")
                    : _ ("Double-click a graph in the Graph Explorer, or drag it here."));
  gtk_stack_set_visible_child_name (GTK_STACK (self->stack), previous != NULL ? "graphs" : "empty");
  arrange (self);
  set_focused (self, focused != NULL ? focused : previous);
  /* It may have been moved. A new graph comes first. */
  if (self->is_built && self->revealed == NULL && self->focused != NULL)
    reveal (GTK_WIDGET (self->focused));
  if (loses_focus)
    gtk_widget_grab_focus (GTK_WIDGET (self));
}

static void
on_ruler_resized (GbTabPage *self, int width)
{
  self->chart_width = (guint) gb_axis_new ((GbRange){ 0 }, width).width;
  FOR_EACH_PANEL (self, panel)
    {
      gb_graph_set_chart_width (get_graph (panel), self->chart_width);
    }
}

void
gb_tab_page_add_graph (GbTabPage *self, GtkStringList *choice, GbGraph *before)
{
  const GbTable *table = gb_tables_find_by_guid (gtk_string_list_get_string (choice, 0));
  g_autoptr (GbGraphState) state =
    gb_workspace_make_graph (self->workspace, table, gtk_string_list_get_string (choice, 1));

  /* Beside another graph there is seldom room for two tables. */
  if (self->focused != NULL)
    {
      g_autoptr (GbPlan) plan = gb_plan_new (state->preset, table);

      state->graph_height = SHARED_GRAPH_HEIGHT;
      state->display =
        plan->layout.first_graphed < plan->layout.n_fields ? GB_DISPLAY_GRAPH : GB_DISPLAY_TABLE;
    }

  /* These are asked for their numbers, which their charts do not give. */
  if (table == &gb_table_gpu || table == &gb_table_frames || table == &gb_table_ui_delays)
    state->display = GB_DISPLAY_BOTH;
  if (state->preset->chart_type == GB_CHART_TIMELINE)
    state->display = GB_DISPLAY_GRAPH;

  GbGraph *graph = gb_tab_add_graph (self->tab, state, before);

  gb_workspace_note_plan (self->workspace, gb_graph_get_plan (graph));
  set_focused (self, find_or_make_panel (self, graph));
  self->focuses_revealed = TRUE;
}

static gboolean
on_drop (GtkDropTarget *target, const GValue *value, double x, double y, GbTabPage *self)
{
  GbGraph *before = NULL;

  FOR_EACH_PANEL (self, panel)
    {
      graphene_rect_t bounds;

      if (before == NULL && gtk_widget_get_visible (panel) &&
          gtk_widget_compute_bounds (panel, self->stack, &bounds) &&
          y < bounds.origin.y + bounds.size.height / 2)
        before = get_graph (panel);
    }
  if (G_VALUE_HOLDS (value, GB_TYPE_GRAPH))
    gb_tab_move_graph (self->tab, g_value_get_object (value), before);
  else
    gb_tab_page_add_graph (self, g_value_get_object (value), before);
  return TRUE;
}

static GtkWidget *
make_ruler_row (GbTabPage *self)
{
  GbTimeline *timeline = gb_tab_get_timeline (self->tab);
  GtkWidget *row = gb_ui_new_box (GTK_ORIENTATION_HORIZONTAL, 0, "ruler-row");
  GtkWidget *tools = gb_ui_add (row, g_object_new (GTK_TYPE_BOX, "width-request", GB_LEGEND_WIDTH,
                                                   "homogeneous", TRUE, "hexpand", FALSE, NULL));

  gtk_widget_add_css_class (tools, "time-tools");
  gb_ui_add (tools, gb_ui_new_button ("go-previous-symbolic", _ ("Back (Alt+Left)"), "tab.back"));
  gb_ui_add (
    tools, gb_ui_new_button ("go-next-symbolic", _ ("Forward to the Next Zoom (Alt+Right)"), "tab.forward"));
  gb_ui_add (tools, gb_ui_new_button ("zoom-out-symbolic", _ ("Zoom Out (Ctrl+−)"), "tab.zoom-out"));
  gb_ui_add (tools, gb_ui_new_button ("zoom-in-symbolic", _ ("Zoom In (Ctrl++)"), "tab.zoom-in"));
  gb_ui_add (tools, gb_ui_new_button ("gb-zoom-selection-symbolic", _ ("Zoom to the Selection (Ctrl+.)"),
                                      "tab.zoom-to-selection"));
  gb_ui_add (tools, gb_ui_new_button ("zoom-fit-best-symbolic", _ ("Unzoom (Ctrl+Shift+−)"), "tab.unzoom"));
  gb_time_actions_add (GTK_WIDGET (self), self->workspace, self->tab,
                       GTK_MENU_BUTTON (gb_ui_add (tools, gb_range_button_new (timeline))));
  gb_signal_follow (gb_ui_add (row, gb_ruler_new (timeline)), "resize", on_ruler_resized, self);
  return row;
}

static gboolean
gb_tab_page_grab_focus (GtkWidget *widget)
{
  GbTabPage *self = GB_TAB_PAGE (widget);

  return self->focused != NULL && gtk_widget_grab_focus (GTK_WIDGET (self->focused));
}

static void
gb_tab_page_dispose (GObject *object)
{
  GbTabPage *self = GB_TAB_PAGE (object);

  g_clear_weak_pointer (&self->revealed);
  self->focused = NULL;
  G_OBJECT_CLASS (gb_tab_page_parent_class)->dispose (object);
  g_clear_object (&self->tab);
  g_clear_object (&self->workspace);
}

static void
gb_tab_page_class_init (GbTabPageClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = gb_tab_page_dispose;
  GTK_WIDGET_CLASS (klass)->grab_focus = gb_tab_page_grab_focus;
  focus_moved_signal = gb_signal_new ("focus-moved", klass);
}

static void
gb_tab_page_init (GbTabPage *self)
{
  gtk_widget_add_css_class (GTK_WIDGET (self), "view");
}

GbTabPage *
gb_tab_page_new (GbWorkspace *workspace, GbTab *tab)
{
  GbTabPage *self = g_object_new (GB_TYPE_TAB_PAGE, "orientation", GTK_ORIENTATION_VERTICAL, NULL);

  self->workspace = g_object_ref (workspace);
  self->tab = g_object_ref (tab);
  return self;
}

void
gb_tab_page_build (GbTabPage *self)
{
  if (self->stack != NULL)
    return;

  GtkDropTarget *target = gtk_drop_target_new (G_TYPE_INVALID, GDK_ACTION_COPY | GDK_ACTION_MOVE);
  gb_ui_add (self, make_ruler_row (self));
  self->stack = gb_ui_add (self, g_object_new (GTK_TYPE_STACK, "vexpand", TRUE, NULL));
  self->panels = gb_ui_new_box (GTK_ORIENTATION_VERTICAL, 0, NULL);
  self->empty = g_object_new (ADW_TYPE_STATUS_PAGE, "icon-name", "gb-chart-stacked-symbolic", "title",
                              _ ("No Graphs"), NULL);
  gtk_stack_add_named (GTK_STACK (self->stack), gb_ui_new_scroller (self->panels), "graphs");
  gb_kept_scroll_bind (gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (gtk_widget_get_parent (self->panels))),
                       self->tab, gb_tab_locate_top (self->tab));
  gtk_stack_add_named (GTK_STACK (self->stack), self->empty, "empty");

  gtk_drop_target_set_gtypes (target, (GType[]){ GB_TYPE_GRAPH, GB_TYPE_GRAPH_CHOICE }, 2);
  gb_ui_listen (self->stack, target, "drop", G_CALLBACK (on_drop), self);
  gb_signal_follow (self->tab, "graphs-changed", sync_panels, self);
  gb_signal_follow (self->tab, "changed", arrange, self);
  gb_signal_follow (self->workspace, "trace-changed", arrange, self);
  sync_panels (self);
  self->is_built = TRUE;
}

GbTab *
gb_tab_page_get_tab (GbTabPage *self)
{
  return self->tab;
}

GbGraphPanel *
gb_tab_page_get_focused (GbTabPage *self)
{
  return self->focused;
}
