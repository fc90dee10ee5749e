/* A graph's flame graph, with its hover, selection and zoom. Its cursor is the table's. */
#pragma once

#include <gtk/gtk.h>

#include "model/session/gb-graph.h"

#define GB_TYPE_FLAME_CHART (gb_flame_chart_get_type ())
G_DECLARE_FINAL_TYPE (GbFlameChart, gb_flame_chart, GB, FLAME_CHART, GtkWidget)

/* It is as tall as its levels, and draws the part that @scroller, whose child it becomes, has in sight. */
GtkWidget *gb_flame_chart_new (GbGraph *graph, GtkScrolledWindow *scroller);

/* Where a box of the present view is in the widget. */
cairo_rectangle_t gb_flame_chart_locate (GbFlameChart *self, guint32 box);

/* The height in which its levels from where the stacks branch would fit. */
int gb_flame_chart_measure_need (GbFlameChart *self);
