/* A graph's histogram. Dragging over its bins, or Shift and the arrows, selects their rows. */
#pragma once

#include "model/session/gb-graph.h"
#include "widgets/controls/gb-ui.h"

#define GB_TYPE_HISTOGRAM_CHART (gb_histogram_chart_get_type ())
G_DECLARE_FINAL_TYPE (GbHistogramChart, gb_histogram_chart, GB, HISTOGRAM_CHART, GtkDrawingArea)

GtkWidget *gb_histogram_chart_new (GbGraph *graph);
