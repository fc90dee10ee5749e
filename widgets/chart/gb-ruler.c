#include "widgets/chart/gb-ruler.h"

#include "widgets/chart/gb-time-input.h"
#include "widgets/paint/gb-paint-time.h"

static void
draw (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer timeline)
{
  GbTheme theme = gb_ui_get_theme ();
  GbAxis axis = gb_axis_new (gb_timeline_get (timeline)->range, width);
  g_auto (GbPen) pen = { 0 };

  gb_pen_init (&pen, cr, &theme, gtk_widget_get_pango_context (GTK_WIDGET (area)));
  gb_paint_ruler (&pen, gb_timeline_get (timeline), &axis, height);
}

GtkWidget *
gb_ruler_new (GbTimeline *timeline)
{
  GtkWidget *ruler = g_object_new (GTK_TYPE_DRAWING_AREA, "hexpand", TRUE, "content-height", 32,
                                   "content-width", 200, "accessible-role", GTK_ACCESSIBLE_ROLE_IMG, NULL);

  gtk_widget_add_css_class (ruler, "ruler");
  gb_ui_set_name (ruler, _ ("Time ruler"));
  gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (ruler), draw, g_object_ref (timeline), g_object_unref);
  gb_time_input_attach (ruler, timeline);
  gb_signal_follow (timeline, "changed", gtk_widget_queue_draw, ruler);
  gb_ui_follow_theme (G_CALLBACK (gtk_widget_queue_draw), ruler);
  return ruler;
}
