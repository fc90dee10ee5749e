#pragma once

#include "model/session/gb-graph.h"
#include "widgets/controls/gb-ui.h"

/* The same in every graph, so that all the charts of a tab start at one pixel. */
#define GB_LEGEND_WIDTH 230

#define GB_TYPE_LEGEND (gb_legend_get_type ())
G_DECLARE_FINAL_TYPE (GbLegend, gb_legend, GB, LEGEND, GtkBox)

GtkWidget *gb_legend_new (GbGraph *graph);
GtkScrollable *gb_legend_get_list (GbLegend *self);
