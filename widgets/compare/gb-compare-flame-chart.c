#include "widgets/compare/gb-compare-flame-chart.h"

#include <math.h>

#include "model/analysis/compare/gb-compare-text.h"
#include "widgets/compare/gb-paint-difference.h"
#include "widgets/paint/gb-paint-flame.h"
#include "widgets/table/gb-row-list.h"

#define MARGIN 8
#define PITCH_UNDER_ROW_HEIGHT 4
#define LEGEND_SWATCH 10

struct _GbCompareFlameChart
{
  GtkWidget parent_instance;
  GbComparer *comparer;
  GtkAdjustment *scroll;
  GMenuModel *menu;
  guint width_source;
  /* The paths that it last scrolled to. */
  guint64 shown_cursor;
  guint64 shown_zoom;
};

G_DEFINE_FINAL_TYPE (GbCompareFlameChart, gb_compare_flame_chart, GTK_TYPE_WIDGET)

static const GbCompareFlame *
get_flame (GbCompareFlameChart *self)
{
  const GbCompareView *view = gb_comparer_get_view (self->comparer);

  return view != NULL ? view->flame : NULL;
}

static const GbComparison *
get_comparison (GbCompareFlameChart *self)
{
  return gb_comparer_get_view (self->comparer)->comparison;
}

static GbFlameGrid
get_grid (GbCompareFlameChart *self)
{
  GtkWidget *widget = GTK_WIDGET (self);

  return (GbFlameGrid){ MARGIN, MARGIN, MAX (gtk_widget_get_width (widget) - 2 * MARGIN, 1),
                        gb_row_list_get_row_height (widget) - PITCH_UNDER_ROW_HEIGHT,
                        gtk_widget_get_height (widget) };
}

static guint32
find_box (GbCompareFlameChart *self, double x, double y)
{
  GbFlameGrid grid = get_grid (self);

  return get_flame (self) != NULL ? gb_flame_grid_find (&grid, &get_flame (self)->shape, x, y) : GB_NO_BOX;
}

/* In the total's box, which has room for it. */
static void
paint_legend (const GbPen *pen, cairo_rectangle_t place)
{
  const char *const labels[] = { _ ("Less"), _ ("Alike"), _ ("More") };
  double middle = place.y + place.height / 2;
  double x = place.x + place.width;

  for (int i = 2; i >= 0; i--)
    {
      x -= gb_pen_set_text (pen, labels[i], -1) + MARGIN;
      gb_pen_show_text (pen, pen->theme.ink, 0.8, x, middle);
      x -= LEGEND_SWATCH + 4;
      gb_pen_fill (pen, i == 1 ? pen->theme.ink : gb_change_get_color (&pen->theme, i - 1),
                   i == 1 ? 0.2 : 0.6, x, round (middle - LEGEND_SWATCH / 2.0), LEGEND_SWATCH, LEGEND_SWATCH);
    }
}

static void
paint_box (GbCompareFlameChart *self, const GbPen *pen, guint32 index, cairo_rectangle_t place)
{
  const GbCompareFlame *flame = get_flame (self);
  const GbCompareRow *row = flame->rows->pdata[index];
  double heat = index > 0 ? gb_compare_flame_get_heat (flame, get_comparison (self), index) : 0;
  double strength = heat != 0 ? 0.16 + (pen->theme.is_dark ? 0.42 : 0.5) * fabs (heat) : 0.1;
  gboolean is_faded = index < flame->shape.zoomed;

  gb_paint_flame_box (pen, place);
  gb_pen_set_color (pen, heat != 0 ? gb_change_get_color (&pen->theme, heat) : pen->theme.ink,
                    is_faded || index == 0 ? strength / 2 : strength);
  cairo_fill (pen->cr);
  if (index > 0)
    {
      gb_paint_flame_label (pen, place, gb_compare_row_get_label (row), row->kind == GB_NODE_FRAME, is_faded);
      return;
    }

  g_autofree char *title = g_strdup_printf (
    flame->shape.n_left_out > 0 ? _ ("Both sides together, without idle time, by %s")
                                : _ ("Both sides together, by %s"),
    flame->shape.field >= 0 ? get_comparison (self)->pair->layout.fields[flame->shape.field].column->name
                            : _ ("the number of rows"));

  paint_legend (pen, place);
  place.width -= 12 * place.height;
  gb_paint_flame_label (pen, place, title, FALSE, TRUE);
}

static void
gb_compare_flame_chart_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  GbCompareFlameChart *self = GB_COMPARE_FLAME_CHART (widget);
  const GbCompareFlame *flame = get_flame (self);
  double top = floor (gtk_adjustment_get_value (self->scroll));
  double height = gtk_adjustment_get_page_size (self->scroll) + 1;
  GbFlameGrid grid = get_grid (self);
  GbTheme theme = gb_ui_get_theme ();
  g_auto (GbPen) pen = { 0 };

  if (flame == NULL)
    return;
  gb_pen_init (
    &pen,
    gtk_snapshot_append_cairo (
      snapshot, &GRAPHENE_RECT_INIT (0, (float) top, gtk_widget_get_width (widget), (float) height)),
    &theme, gtk_widget_get_pango_context (widget));
  for (guint32 i = 0; i < flame->shape.n_boxes; i++)
    {
      cairo_rectangle_t place = gb_flame_grid_place (&grid, &flame->shape.boxes[i]);

      if (place.y + place.height > top && place.y < top + height)
        paint_box (self, &pen, i, place);
    }

  guint32 cursor = gb_compare_flame_find_path (flame, gb_comparer_get_cursor (self->comparer));

  if (cursor != GB_NO_BOX && (cursor > 0 || gtk_widget_has_focus (widget)))
    gb_paint_flame_outline (&pen, &grid, &flame->shape.boxes[cursor], theme.ink, 2);
  cairo_destroy (pen.cr);
}

static void
tell_width (gpointer user_data)
{
  GbCompareFlameChart *self = user_data;

  self->width_source = 0;
  gb_comparer_set_flame_width (self->comparer,
                               gtk_widget_get_mapped (user_data) ? (guint) get_grid (self).width : 0);
}

/* Not in the middle of a layout, which the comparer's listeners would disturb. */
static void
queue_width (GbCompareFlameChart *self)
{
  if (self->width_source == 0)
    self->width_source = g_idle_add_once (tell_width, self);
}

static void
gb_compare_flame_chart_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  queue_width (GB_COMPARE_FLAME_CHART (widget));
}

static void
on_updated (GbCompareFlameChart *self)
{
  const GbCompareFlame *flame = get_flame (self);
  GbFlameGrid grid = get_grid (self);

  gtk_widget_queue_draw (GTK_WIDGET (self));
  if (flame == NULL)
    return;

  int height = (int) (flame->shape.n_levels * grid.pitch) + 2 * MARGIN;
  guint64 zoom = ((const GbCompareRow *) flame->rows->pdata[flame->shape.zoomed])->path;
  guint64 cursor = gb_comparer_get_cursor (self->comparer);
  guint32 box = gb_compare_flame_find_path (flame, cursor);

  /* The viewport learns the new height only in the next layout. */
  gtk_widget_set_size_request (GTK_WIDGET (self), -1, height);
  gtk_adjustment_set_upper (self->scroll, MAX (height, gtk_adjustment_get_page_size (self->scroll)));
  if (zoom != self->shown_zoom)
    gtk_adjustment_set_value (self->scroll, (MAX (flame->shape.zoomed, 1) - 1.0) * grid.pitch);
  self->shown_zoom = zoom;
  if (box == GB_NO_BOX || gtk_adjustment_get_page_size (self->scroll) == 0)
    return;

  g_autofree char *description =
    gb_compare_describe_row (get_comparison (self), flame->rows->pdata[box], "; ");
  cairo_rectangle_t place = gb_flame_grid_place (&grid, &flame->shape.boxes[box]);

  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, description,
                                  -1);
  if (cursor != self->shown_cursor)
    gtk_adjustment_clamp_page (self->scroll, place.y - place.height, place.y + 2 * place.height);
  self->shown_cursor = cursor;
}

static void
on_pressed (GtkGestureClick *gesture, int n_presses, double x, double y, GbCompareFlameChart *self)
{
  guint button = gtk_gesture_single_get_current_button (GTK_GESTURE_SINGLE (gesture));
  guint32 box = find_box (self, x, y);

  gtk_widget_grab_focus (GTK_WIDGET (self));
  if (box != GB_NO_BOX)
    {
      const GbCompareRow *row = get_flame (self)->rows->pdata[box];

      /* Or the box would move away between the two presses of a double click. */
      self->shown_cursor = row->path;
      gb_comparer_reveal (self->comparer, row);
      if (button == GDK_BUTTON_PRIMARY && n_presses == 2)
        gb_comparer_zoom_to (self->comparer, row);
    }
  if (button == GDK_BUTTON_SECONDARY)
    gb_ui_pop_up (GTK_WIDGET (self), self->menu, NULL, x, y);
}

static gboolean
on_key (GtkEventControllerKey *controller, guint keyval, guint keycode, GdkModifierType state,
        GbCompareFlameChart *self)
{
  static const GbFlameStep steps[] = { GB_FLAME_LEFT, GB_FLAME_UP, GB_FLAME_RIGHT, GB_FLAME_DOWN };
  const GbCompareFlame *flame = get_flame (self);
  guint key =
    keyval >= GDK_KEY_KP_Home && keyval <= GDK_KEY_KP_End ? keyval - GDK_KEY_KP_Home + GDK_KEY_Home : keyval;

  if (flame == NULL || state & (GDK_ALT_MASK | GDK_CONTROL_MASK))
    return FALSE;

  guint32 cursor = gb_compare_flame_find_path (flame, gb_comparer_get_cursor (self->comparer));
  guint32 box = cursor != GB_NO_BOX ? cursor : flame->shape.zoomed;

  if (key >= GDK_KEY_Left && key <= GDK_KEY_Down)
    gb_comparer_reveal (self->comparer,
                        flame->rows->pdata[gb_flame_step (&flame->shape, box, steps[key - GDK_KEY_Left])]);
  else if (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter)
    gb_comparer_zoom_to (self->comparer, flame->rows->pdata[box]);
  else if (key == GDK_KEY_Home || (key == GDK_KEY_Escape && flame->shape.zoomed > 0))
    gb_comparer_zoom_to (self->comparer, flame->rows->pdata[0]);
  else if (gb_ui_is_menu_key (keyval, state))
    gb_ui_pop_up (GTK_WIDGET (self), self->menu, NULL, MARGIN, gtk_adjustment_get_value (self->scroll));
  else
    return FALSE;
  return TRUE;
}

static gboolean
gb_compare_flame_chart_query_tooltip (GtkWidget *widget, int x, int y, gboolean by_keyboard,
                                      GtkTooltip *tooltip)
{
  GbCompareFlameChart *self = GB_COMPARE_FLAME_CHART (widget);
  guint32 box = by_keyboard ? GB_NO_BOX : find_box (self, x, y);
  GbFlameGrid grid = get_grid (self);

  if (box == GB_NO_BOX)
    return FALSE;

  g_autofree char *text =
    gb_compare_describe_row (get_comparison (self), get_flame (self)->rows->pdata[box], "\n");
  cairo_rectangle_t place = gb_flame_grid_place (&grid, &get_flame (self)->shape.boxes[box]);

  gtk_tooltip_set_text (tooltip, text);
  gtk_tooltip_set_tip_area (
    tooltip, &(GdkRectangle){ (int) place.x, (int) place.y, (int) place.width, (int) place.height });
  return TRUE;
}

static void
gb_compare_flame_chart_finalize (GObject *object)
{
  GbCompareFlameChart *self = GB_COMPARE_FLAME_CHART (object);

  g_clear_handle_id (&self->width_source, g_source_remove);
  g_object_unref (self->scroll);
  g_object_unref (self->comparer);
  G_OBJECT_CLASS (gb_compare_flame_chart_parent_class)->finalize (object);
}

static void
gb_compare_flame_chart_class_init (GbCompareFlameChartClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = gb_compare_flame_chart_finalize;
  widget_class->snapshot = gb_compare_flame_chart_snapshot;
  widget_class->size_allocate = gb_compare_flame_chart_size_allocate;
  widget_class->query_tooltip = gb_compare_flame_chart_query_tooltip;
  gtk_widget_class_set_css_name (widget_class, "chart");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static void
gb_compare_flame_chart_init (GbCompareFlameChart *self)
{
  gtk_gesture_single_set_button (
    gb_ui_listen (self, gtk_gesture_click_new (), "pressed", G_CALLBACK (on_pressed), self), 0);
  gb_ui_listen (self, gtk_event_controller_key_new (), "key-pressed", G_CALLBACK (on_key), self);
  g_signal_connect (self, "notify::has-focus", G_CALLBACK (gtk_widget_queue_draw), NULL);
  g_signal_connect (self, "map", G_CALLBACK (queue_width), NULL);
  g_signal_connect (self, "unmap", G_CALLBACK (queue_width), NULL);
  g_object_set (self, "focusable", TRUE, "has-tooltip", TRUE, NULL);
  gb_ui_set_name (GTK_WIDGET (self), _ ("Differential Flame Graph"));
  gb_ui_follow_theme (G_CALLBACK (gtk_widget_queue_draw), self);
}

GtkWidget *
gb_compare_flame_chart_new (GbComparer *comparer, GtkScrolledWindow *scroller, GMenuModel *menu)
{
  GbCompareFlameChart *self = g_object_new (GB_TYPE_COMPARE_FLAME_CHART, NULL);

  self->comparer = g_object_ref (comparer);
  self->scroll = g_object_ref (gtk_scrolled_window_get_vadjustment (scroller));
  self->menu = menu;
  gtk_scrolled_window_set_child (
    scroller, g_object_new (GTK_TYPE_VIEWPORT, "child", self, "scroll-to-focus", FALSE, NULL));
  gb_signal_follow (self->scroll, "value-changed", gtk_widget_queue_draw, self);
  gb_signal_follow (self->scroll, "changed", gtk_widget_queue_draw, self);
  gb_signal_follow (comparer, "updated", on_updated, self);
  return GTK_WIDGET (self);
}
