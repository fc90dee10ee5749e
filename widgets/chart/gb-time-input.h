#pragma once

#include "model/session/gb-timeline.h"
#include "widgets/controls/gb-ui.h"

/* Lets pointer and keys on @widget, whose width is a time axis, hover, select, zoom and pan @timeline. */
void gb_time_input_attach (GtkWidget *widget, GbTimeline *timeline);
/* Asked first about a click, or Enter, at a time and a height. TRUE if it has selected something there. */
typedef gboolean (*GbPickFunc) (GtkWidget *widget, gint64 time_ns, double y);
void gb_time_input_set_pick_func (GtkWidget *widget, GbPickFunc func);
/* Moves the keyboard's place up or down. */
void gb_time_input_set_hover_y (GtkWidget *widget, double y);

/* The pointer's height in @widget; negative if the hover line belongs to another widget. */
double gb_time_input_get_hover_y (GtkWidget *widget);
