#pragma once

#include "widgets/controls/gb-ui.h"

typedef void (*GbResizedFunc) (gpointer user_data);

/* A line that is dragged, or moved with the arrow keys, to set the height request of @target above it. */
GtkWidget *gb_grip_new (GtkWidget *target, int least_height, const char *name, GbResizedFunc resized,
                        gpointer user_data);
