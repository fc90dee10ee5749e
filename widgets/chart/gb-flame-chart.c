#include "widgets/chart/gb-flame-chart.h"

#include <glib/gi18n.h>
#include <math.h>

#include "model/base/gb-signal.h"
#include "model/session/gb-graph-stacks.h"
#include "widgets/chart/gb-chart-texture.h"
#include "widgets/controls/gb-context-menu.h"
#include "widgets/controls/gb-kept-scroll.h"
#include "widgets/controls/gb-ui.h"
#include "widgets/paint/gb-paint-flame.h"
#include "widgets/table/gb-row-list.h"

#define MARGIN 8
/* Its text is smaller than a table row's. */
#define PITCH_UNDER_ROW_HEIGHT 4

struct _GbFlameChart
{
  GtkWidget parent_instance;
  GbGraph *graph;
  GtkAdjustment *scroll;

  gboolean has_pointer;
  double pointer_x;
  double pointer_y; /* in the part that is in sight */
  gboolean is_led_by_keys;

  /* The paths that it last scrolled to. */
  guint64 shown_cursor;
  guint64 shown_zoom;
  gboolean has_scrolled;

  GdkTexture *boxes;
  GbChartData *painted_data;
};

G_DEFINE_FINAL_TYPE (GbFlameChart, gb_flame_chart, GTK_TYPE_WIDGET)

static int
get_pitch (GbFlameChart *self)
{
  return gb_row_list_get_row_height (GTK_WIDGET (self)) - PITCH_UNDER_ROW_HEIGHT;
}

static double
get_scroll (GbFlameChart *self)
{
  return floor (gtk_adjustment_get_value (self->scroll));
}

/* Of the part that is in sight. */
static GbFlameGrid
get_grid (GbFlameChart *self)
{
  return (GbFlameGrid){ MARGIN, MARGIN - get_scroll (self),
                        MAX (gtk_widget_get_width (GTK_WIDGET (self)) - 2 * MARGIN, 1), get_pitch (self),
                        ceil (gtk_adjustment_get_page_size (self->scroll)) };
}

cairo_rectangle_t
gb_flame_chart_locate (GbFlameChart *self, guint32 box)
{
  GbFlameGrid grid = get_grid (self);

  grid.y = MARGIN;
  return gb_flame_grid_place (&grid, &gb_graph_get_flame (self->graph)->boxes[box]);
}

int
gb_flame_chart_measure_need (GbFlameChart *self)
{
  const GbFlame *flame = gb_graph_get_flame (self->graph);

  return flame != NULL ? (int) (flame->n_levels + 1 - MAX (flame->trunk, 1)) * get_pitch (self) + 2 * MARGIN
                       : 0;
}

static const GbFlame *
get_drawn_flame (GbFlameChart *self)
{
  const GbFlame *flame = gb_graph_get_flame (self->graph);

  return flame != NULL && gb_flame_has_boxes (flame) ? flame : NULL;
}

static guint32
find_pointed_box (GbFlameChart *self)
{
  GbFlameGrid grid = get_grid (self);
  const GbFlame *flame = get_drawn_flame (self);

  return flame != NULL && self->has_pointer
           ? gb_flame_grid_find (&grid, flame, self->pointer_x, self->pointer_y)
           : GB_NO_BOX;
}

static void
forget_boxes (GbFlameChart *self)
{
  g_clear_object (&self->boxes);
  g_clear_pointer (&self->painted_data, gb_chart_data_unref);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
update_boxes (GbFlameChart *self, const GbView *view, const GbFlameGrid *grid)
{
  GtkWidget *widget = GTK_WIDGET (self);
  int width = gtk_widget_get_width (widget);
  GbPen pen;

  if (self->painted_data == view->chart &&
      gb_chart_texture_fits (self->boxes, widget, width, (int) grid->height))
    return;
  gb_chart_texture_begin (&pen, widget, width, (int) grid->height);
  gb_paint_flame (&pen, view, grid);
  g_clear_object (&self->boxes);
  g_clear_pointer (&self->painted_data, gb_chart_data_unref);
  self->boxes = gb_chart_texture_end (&pen);
  self->painted_data = gb_chart_data_ref (view->chart);
}

static void
paint_marks (GbFlameChart *self, const GbPen *pen, const GbView *view, const GbFlameGrid *grid)
{
  const GbFlame *flame = view->chart->flame;
  const GbSelection *selection = gb_graph_get_selection (self->graph);
  gboolean follows_keys = self->is_led_by_keys && gtk_widget_has_focus (GTK_WIDGET (self));
  guint32 read =
    follows_keys ? gb_flame_find_path (flame, gb_graph_get_cursor (self->graph)) : find_pointed_box (self);

  if (read != GB_NO_BOX)
    gb_paint_flame_outline (pen, grid, &flame->boxes[read], pen->theme.ink, 1);
  /* Skip the outlines after Select All, where they would tell nothing. */
  for (guint32 i = 1; !selection->inverted && selection->paths.size > 0 && i < flame->n_boxes; i++)
    if (flame->boxes[i].node != NULL && gb_selection_has (selection, flame->boxes[i].node->path))
      gb_paint_flame_outline (pen, grid, &flame->boxes[i], pen->theme.accent, 2);
  if (read == GB_NO_BOX)
    return;

  cairo_rectangle_t place = gb_flame_grid_place (grid, &flame->boxes[read]);

  gb_paint_flame_read_out (pen, view, grid, &flame->boxes[read],
                           follows_keys ? place.x + place.width / 2 : self->pointer_x);
}

static void
gb_flame_chart_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  GbFlameChart *self = GB_FLAME_CHART (widget);
  const GbView *view = gb_graph_get_view (self->graph);
  GbFlameGrid grid = get_grid (self);
  graphene_rect_t bounds = GRAPHENE_RECT_INIT (0, 0, gtk_widget_get_width (widget), (float) grid.height);
  GbTheme theme = gb_ui_get_theme ();
  g_auto (GbPen) pen = { 0 };

  if (gb_graph_get_flame (self->graph) == NULL || grid.height < 1 || gtk_widget_get_width (widget) == 0)
    return;
  update_boxes (self, view, &grid);
  gtk_snapshot_save (snapshot);
  gtk_snapshot_translate (snapshot, &GRAPHENE_POINT_INIT (0, (float) get_scroll (self)));
  if (self->boxes != NULL)
    gtk_snapshot_append_texture (snapshot, self->boxes, &bounds);
  gb_pen_init (&pen, gtk_snapshot_append_cairo (snapshot, &bounds), &theme,
               gtk_widget_get_pango_context (widget));
  if (get_drawn_flame (self) != NULL)
    paint_marks (self, &pen, view, &grid);
  cairo_destroy (pen.cr);
  gtk_snapshot_restore (snapshot);
}

static void
gb_flame_chart_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  gb_graph_set_flame_width (GB_FLAME_CHART (widget)->graph, (guint) MAX (width - 2 * MARGIN, 1));
}

static void
follow_cursor (GbFlameChart *self, const GbFlame *flame)
{
  guint64 cursor = gb_graph_get_cursor (self->graph);
  guint32 box = gb_flame_find_path (flame, cursor);

  if (box == GB_NO_BOX)
    return;

  g_autofree char *description = gb_flame_describe (gb_graph_get_view (self->graph), &flame->boxes[box]);
  cairo_rectangle_t place = gb_flame_chart_locate (self, box);

  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, description,
                                  -1);
  if (cursor != self->shown_cursor)
    gtk_adjustment_clamp_page (self->scroll, place.y - place.height, place.y + 2 * place.height);
  self->shown_cursor = cursor;
}

static void
on_updated (GbFlameChart *self)
{
  const GbFlame *flame = gb_graph_get_flame (self->graph);

  self->has_scrolled &= flame != NULL;
  if (flame == NULL)
    return;

  int height = (int) flame->n_levels * get_pitch (self) + 2 * MARGIN;
  guint64 zoom = flame->boxes[flame->zoomed].node->path;
  /* The zoomed frame goes to the top, with its parent in sight; at first, the frame where the stacks branch.
   */
  const double value =
    zoom != self->shown_zoom || !self->has_scrolled
      ? (MAX (self->has_scrolled ? flame->zoomed : flame->trunk, 1) - 1.0) * get_pitch (self)
      : gtk_adjustment_get_value (self->scroll);

  if (!self->has_scrolled)
    self->shown_cursor = gb_graph_get_cursor (self->graph);
  self->has_scrolled = TRUE;

  /* The viewport learns the new height only in the next layout. */
  gtk_widget_set_size_request (GTK_WIDGET (self), -1, height);
  gtk_adjustment_set_upper (self->scroll, MAX (height, gtk_adjustment_get_page_size (self->scroll)));
  gtk_adjustment_set_value (self->scroll, value);
  self->shown_zoom = zoom;
  if (gtk_adjustment_get_page_size (self->scroll) > 0)
    follow_cursor (self, flame);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
on_motion (GtkEventController *controller, double x, double y, GbFlameChart *self)
{
  /* Scrolling under a resting pointer is reported as motion too. */
  if (x != self->pointer_x)
    self->is_led_by_keys = FALSE;
  self->has_pointer = TRUE;
  self->pointer_x = x;
  self->pointer_y = y - get_scroll (self);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
on_leave (GtkEventController *controller, GbFlameChart *self)
{
  self->has_pointer = FALSE;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
pop_up_menu (GbFlameChart *self, double x, double y)
{
  const gboolean has_stacks = gb_layout_find_stack (&gb_graph_get_plan (self->graph)->layout) >= 0;

  gb_context_menu_pop_up (GTK_WIDGET (self), "flame",
                          (const char *const[]){ has_stacks ? NULL : "stacks", NULL }, x, y);
}

static void
on_pressed (GtkGestureClick *gesture, int n_presses, double x, double y, GbFlameChart *self)
{
  enum
  {
    BUTTON_BACK = 8
  };
  guint button = gtk_gesture_single_get_current_button (GTK_GESTURE_SINGLE (gesture));
  const GbFlame *flame = get_drawn_flame (self);

  on_motion (NULL, x, y, self);
  self->is_led_by_keys = FALSE;
  gtk_widget_grab_focus (GTK_WIDGET (self));
  if (button == BUTTON_BACK)
    gb_graph_zoom_flame_back (self->graph);
  if (flame == NULL || (button != GDK_BUTTON_PRIMARY && button != GDK_BUTTON_SECONDARY))
    return;

  guint32 box = find_pointed_box (self);
  /* A click on the box for narrow rows goes to their parent. One on the background goes to the root, which
   * selects nothing. */
  const GbFlameBox *pressed = &flame->boxes[box == GB_NO_BOX                 ? 0
                                            : flame->boxes[box].node != NULL ? box
                                                                             : flame->boxes[box].parent];

  /* Do not scroll now, or the box would move away between the two presses of a double click. */
  self->shown_cursor = pressed->node->path;
  gb_graph_reveal (self->graph, pressed->node);
  if (button == GDK_BUTTON_SECONDARY)
    pop_up_menu (self, x, y);
  else if (n_presses == 2 && box != GB_NO_BOX)
    gb_graph_zoom_flame_to (self->graph, pressed->node);
}

static gboolean
move_cursor (GbFlameChart *self, const GbFlame *flame, guint32 box, GbFlameStep step)
{
  self->is_led_by_keys = TRUE;
  gb_graph_reveal (self->graph, flame->boxes[gb_flame_step (flame, box, step)].node);
  return TRUE;
}

static gboolean
on_key (GtkEventControllerKey *controller, guint keyval, guint keycode, GdkModifierType state,
        GbFlameChart *self)
{
  const GbFlame *flame = get_drawn_flame (self);

  if (flame == NULL || state & (GDK_ALT_MASK | GDK_CONTROL_MASK))
    return FALSE;

  guint32 cursor = gb_flame_find_path (flame, gb_graph_get_cursor (self->graph));
  guint32 box = cursor != GB_NO_BOX ? cursor : flame->zoomed;
  cairo_rectangle_t place = gb_flame_chart_locate (self, box);

  switch (keyval >= GDK_KEY_KP_Home && keyval <= GDK_KEY_KP_End ? keyval - GDK_KEY_KP_Home + GDK_KEY_Home
                                                                : keyval)
    {
    case GDK_KEY_Up:
      return move_cursor (self, flame, box, GB_FLAME_UP);
    case GDK_KEY_Down:
      return move_cursor (self, flame, box, GB_FLAME_DOWN);
    case GDK_KEY_Left:
      return move_cursor (self, flame, box, GB_FLAME_LEFT);
    case GDK_KEY_Right:
      return move_cursor (self, flame, box, GB_FLAME_RIGHT);
    case GDK_KEY_Return:
    case GDK_KEY_KP_Enter:
      gb_graph_zoom_flame_to (self->graph, flame->boxes[box].node);
      return TRUE;
    case GDK_KEY_Home:
      gb_graph_zoom_flame_to (self->graph, flame->boxes[0].node);
      return TRUE;
    case GDK_KEY_Escape:
      gb_graph_zoom_flame_back (self->graph);
      return flame->zoomed > 0;
    default:
      if (gb_ui_is_menu_key (keyval, state))
        pop_up_menu (
          self, place.x,
          CLAMP (place.y + place.height, get_scroll (self), get_scroll (self) + get_grid (self).height));
      return gb_ui_is_menu_key (keyval, state);
    }
}

static void
gb_flame_chart_finalize (GObject *object)
{
  GbFlameChart *self = GB_FLAME_CHART (object);

  g_clear_object (&self->boxes);
  g_clear_pointer (&self->painted_data, gb_chart_data_unref);
  g_object_unref (self->scroll);
  g_object_unref (self->graph);
  G_OBJECT_CLASS (gb_flame_chart_parent_class)->finalize (object);
}

static void
gb_flame_chart_class_init (GbFlameChartClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = gb_flame_chart_finalize;
  GTK_WIDGET_CLASS (klass)->snapshot = gb_flame_chart_snapshot;
  GTK_WIDGET_CLASS (klass)->size_allocate = gb_flame_chart_size_allocate;
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "chart");
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (klass), GTK_ACCESSIBLE_ROLE_IMG);
}

static void
gb_flame_chart_init (GbFlameChart *self)
{
  gpointer motion =
    gb_ui_listen (self, gtk_event_controller_motion_new (), "motion", G_CALLBACK (on_motion), self);

  g_signal_connect (motion, "leave", G_CALLBACK (on_leave), self);
  gtk_gesture_single_set_button (
    gb_ui_listen (self, gtk_gesture_click_new (), "pressed", G_CALLBACK (on_pressed), self), 0);
  gb_ui_listen (self, gtk_event_controller_key_new (), "key-pressed", G_CALLBACK (on_key), self);
  g_signal_connect (self, "notify::has-focus", G_CALLBACK (gtk_widget_queue_draw), NULL);
  gtk_widget_set_focusable (GTK_WIDGET (self), TRUE);
  gb_ui_set_name (GTK_WIDGET (self), _ ("Flame Graph"));
  gb_ui_follow_theme (G_CALLBACK (forget_boxes), self);
}

GtkWidget *
gb_flame_chart_new (GbGraph *graph, GtkScrolledWindow *scroller)
{
  GbFlameChart *self = g_object_new (GB_TYPE_FLAME_CHART, NULL);

  self->graph = g_object_ref (graph);
  self->scroll = g_object_ref (gtk_scrolled_window_get_vadjustment (scroller));
  gb_kept_scroll_bind (self->scroll, graph, gb_graph_locate_offset (graph, GB_OFFSET_FLAME_TOP));
  gtk_scrolled_window_set_child (
    scroller, g_object_new (GTK_TYPE_VIEWPORT, "child", self, "scroll-to-focus", FALSE, NULL));
  gb_signal_follow (self->scroll, "value-changed", forget_boxes, self);
  gb_signal_follow (self->scroll, "changed", gtk_widget_queue_draw, self);
  gb_signal_follow (graph, "updated", on_updated, self);
  on_updated (self);
  return GTK_WIDGET (self);
}
