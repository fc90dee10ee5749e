#pragma once

#include "model/session/gb-graph.h"
#include "widgets/controls/gb-ui.h"

#define GB_TYPE_CHART (gb_chart_get_type ())
G_DECLARE_FINAL_TYPE (GbChart, gb_chart, GB, CHART, GtkWidget)

/* Lanes lie beside the rows of the legend's @list, and scroll with them. */
GtkWidget *gb_chart_new (GbGraph *graph, GtkScrollable *list);
