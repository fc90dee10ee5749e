/* What the user does to the timeline of a GbGraph. @row is one of its present view. */
#pragma once

#include "model/session/gb-graph.h"

/* Of the present view, or NULL. */
const GbTracks *gb_graph_get_tracks (GbGraph *graph);

void gb_graph_toggle_track (GbGraph *graph, const GbTrackRow *row);
/* Opens the process of @thread, so that the next view has its track unless it is filtered out. */
void gb_graph_reveal_track (GbGraph *graph, gint64 thread);

/* These two are edits. */
void gb_graph_toggle_pin (GbGraph *graph, const GbTrackRow *row);
void gb_graph_hide_track (GbGraph *graph, const GbTrackRow *row);

/* Selects the time of the box there, and makes its thread and wait the focus. FALSE if there is no box. */
gboolean gb_graph_pick_box (GbGraph *graph, guint32 row, gint64 time_ns);
