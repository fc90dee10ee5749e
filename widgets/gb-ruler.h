#pragma once

#include "model/view/gb-timeline.h"
#include "widgets/gb-ui.h"

/* A GtkDrawingArea. */
GtkWidget *gb_ruler_new (GbTimeline *timeline);
