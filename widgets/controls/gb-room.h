/* How much fits in a window, given the size of the user's text. */
#pragma once

#include <gtk/gtk.h>

/* The size of the user's text over the usual one; at least 1. */
double gb_room_get_text_scale (void);
/* The size of the window that holds @widget, divided by that scale. Zero if it is in none. */
GtkRequisition gb_room_measure (gpointer widget);
