#pragma once

#include "model/view/gb-timeline.h"
#include "widgets/gb-ui.h"

/* Lets pointer and keys on @widget, whose width is a time axis, hover, select, zoom and pan @timeline. */
void gb_time_input_attach (GtkWidget *widget, GbTimeline *timeline);
/* The pointer's height in @widget; negative if the hover line belongs to another widget. */
double gb_time_input_get_hover_y (GtkWidget *widget);
