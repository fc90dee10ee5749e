/* Shows GbDetails, as text that can be selected and copied. */
#pragma once

#include <gtk/gtk.h>

/* @label_width is the room for the labels of values. */
GtkWidget *gb_details_view_new (int label_width);
/* @picture stands in for a GB_DETAIL_PICTURE, and may be NULL. */
void gb_details_view_show (GtkWidget *view, const GArray *details, GdkTexture *picture);
