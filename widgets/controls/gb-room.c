#include "widgets/controls/gb-room.h"

#define USUAL_TEXT_POINTS 11.0
#define USUAL_DPI 96.0
#define POINTS_PER_INCH 72.0

double
gb_room_get_text_scale (void)
{
  g_autofree char *name = NULL;
  int scaled_dpi = 0;

  g_object_get (gtk_settings_get_default (), "gtk-font-name", &name, "gtk-xft-dpi", &scaled_dpi, NULL);

  g_autoptr (PangoFontDescription) font = pango_font_description_from_string (name != NULL ? name : "");
  const double size = pango_units_to_double (pango_font_description_get_size (font));
  const double dpi = pango_font_description_get_size_is_absolute (font) ? POINTS_PER_INCH
                     : scaled_dpi > 0                                   ? pango_units_to_double (scaled_dpi)
                                                                        : USUAL_DPI;

  return MAX (size * dpi / (USUAL_TEXT_POINTS * USUAL_DPI), 1);
}

GtkRequisition
gb_room_measure (gpointer widget)
{
  GtkWidget *window = gtk_widget_get_ancestor (widget, GTK_TYPE_WINDOW);
  const double scale = gb_room_get_text_scale ();

  if (window == NULL)
    return (GtkRequisition){ 0 };

  GtkRequisition size = { gtk_widget_get_allocated_width (window), gtk_widget_get_allocated_height (window) };

  /* A small trace is open before the window has a size. */
  if (size.width == 0)
    gtk_window_get_default_size (GTK_WINDOW (window), &size.width, &size.height);
  return (GtkRequisition){ (int) (size.width / scale), (int) (size.height / scale) };
}
