/* Shows the total of a graph in the selected time, and who has most of it. */
#pragma once

#include "model/session/gb-graph.h"
#include "widgets/controls/gb-ui.h"

#define GB_TYPE_RANGE_LABEL (gb_range_label_get_type ())
G_DECLARE_FINAL_TYPE (GbRangeLabel, gb_range_label, GB, RANGE_LABEL, GtkBox)

GtkWidget *gb_range_label_new (void);
/* To be called whenever @graph, which may be NULL, or its timeline has changed. */
void gb_range_label_update (GbRangeLabel *self, GbGraph *graph);
