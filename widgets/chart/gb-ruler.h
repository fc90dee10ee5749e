#pragma once

#include "model/session/gb-timeline.h"
#include "widgets/controls/gb-ui.h"

/* A GtkDrawingArea. */
GtkWidget *gb_ruler_new (GbTimeline *timeline);
