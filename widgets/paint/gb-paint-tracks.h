/* The thread timeline. */
#pragma once

#include "widgets/paint/gb-paint-lanes.h"

/* Pinned rows stay at the top, unless they would take more than half of the height. */
guint32 gb_track_grid_find (const GbLaneGrid *grid, const GbTracks *tracks, double y);
double gb_track_grid_get_top (const GbLaneGrid *grid, const GbTracks *tracks, guint32 row);

/* @view must have tracks. */
void gb_paint_track_names (const GbPen *pen, const GbView *view, const GbLaneGrid *grid, double width);
void gb_paint_tracks (const GbPen *pen, const GbView *view, const GbAxis *axis, const GbLaneGrid *grid);

/* Just the states of the threads on the page. */
void gb_paint_tracks_thumbnail (const GbPen *pen, const GbTracks *tracks, const GbAxis *axis, double pitch);
/* An arrow to the end of a wait of @thread, from @waker. It is dashed if that is inferred. */
void gb_paint_track_wake (const GbPen *pen, const GbView *view, const GbAxis *axis, const GbLaneGrid *grid,
                          gint64 thread, gint64 waker, gint64 time_ns, gboolean is_inferred);

/* Lines on the row at @index, and on its box at @time_ns. */
GPtrArray *gb_track_describe (const GbView *view, guint32 index, gint64 time_ns);
