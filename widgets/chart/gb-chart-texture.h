/* A chart's picture is kept as a texture, as what is drawn over it changes far more often. */
#pragma once

#include <gtk/gtk.h>

#include "widgets/paint/gb-pen.h"

/* Starts a picture at @widget's scale and in its font. Neither size may be 0. */
void gb_chart_texture_begin (GbPen *pen, GtkWidget *widget, int width, int height);
/* Ends the use of @pen. NULL if the picture is too large. */
GdkTexture *gb_chart_texture_end (GbPen *pen);
/* Whether @texture, which may be NULL, is of this size. */
gboolean gb_chart_texture_fits (GdkTexture *texture, GtkWidget *widget, int width, int height);
