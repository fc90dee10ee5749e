#include "widgets/chart/gb-chart-texture.h"

#include "widgets/controls/gb-ui.h"

void
gb_chart_texture_begin (GbPen *pen, GtkWidget *widget, int width, int height)
{
  int scale = gtk_widget_get_scale_factor (widget);
  cairo_surface_t *surface = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, width * scale, height * scale);
  GbTheme theme = gb_ui_get_theme ();

  cairo_surface_set_device_scale (surface, scale, scale);
  gb_pen_init (pen, cairo_create (surface), &theme, gtk_widget_get_pango_context (widget));
  cairo_surface_destroy (surface);
}

GdkTexture *
gb_chart_texture_end (GbPen *pen)
{
  cairo_surface_t *surface = cairo_surface_reference (cairo_get_target (pen->cr));

  cairo_destroy (pen->cr);
  gb_pen_clear (pen);
  cairo_surface_flush (surface);

  gsize stride = cairo_image_surface_get_stride (surface);
  int height = cairo_image_surface_get_height (surface);
  g_autoptr (GBytes) pixels = g_bytes_new_with_free_func (
    cairo_image_surface_get_data (surface), stride * height, (GDestroyNotify) cairo_surface_destroy, surface);

  return stride > 0 ? gdk_memory_texture_new (cairo_image_surface_get_width (surface), height,
                                              GDK_MEMORY_DEFAULT, pixels, stride)
                    : NULL;
}

gboolean
gb_chart_texture_fits (GdkTexture *texture, GtkWidget *widget, int width, int height)
{
  int scale = gtk_widget_get_scale_factor (widget);

  return texture != NULL && gdk_texture_get_width (texture) == width * scale &&
         gdk_texture_get_height (texture) == height * scale;
}
