/* A graph's thread timeline: the names of its tracks, and their boxes over time. */
#pragma once

#include "model/session/gb-graph.h"
#include "widgets/controls/gb-ui.h"

#define GB_TYPE_TRACK_CHART (gb_track_chart_get_type ())
G_DECLARE_FINAL_TYPE (GbTrackChart, gb_track_chart, GB, TRACK_CHART, GtkBox)

GtkWidget *gb_track_chart_new (GbGraph *graph);

/* Where a row of the present view is at a time, in the widget. */
graphene_point_t gb_track_chart_locate (GbTrackChart *self, guint32 row, gint64 time_ns);

/* Of all the rows of the present view, which must have tracks, and of one more. */
int gb_track_chart_measure_need (GbTrackChart *self);
