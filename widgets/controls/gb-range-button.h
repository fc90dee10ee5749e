#pragma once

#include "model/session/gb-timeline.h"
#include "widgets/controls/gb-ui.h"

/* A GtkMenuButton that lets the user type a range, to select or to zoom to. */
GtkWidget *gb_range_button_new (GbTimeline *timeline);
