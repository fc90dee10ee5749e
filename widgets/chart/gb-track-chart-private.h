#pragma once

#include "model/session/gb-graph-tracks.h"
#include "widgets/chart/gb-track-chart.h"
#include "widgets/paint/gb-paint-tracks.h"

typedef struct
{
  gint64 thread; /* GB_NULL for no place */
  gint64 time_ns;
} GbTrackPlace;

struct _GbTrackChart
{
  GtkBox parent_instance;
  GbGraph *graph;
  GtkWidget *names;
  GtkWidget *area;
  GtkAdjustment *scroll;

  /* The boxes as they were last painted. */
  cairo_surface_t *boxes;
  GbTracks *painted;
  GbRange painted_range;

  GArray *trail;       /* the GbTrackPlaces that waits were followed from */
  GbTrackPlace wanted; /* to go to once its track is in the view */
  guint32 menu_row;
  gint64 menu_time_ns;
  double pointer_x; /* 0 until it has been here */
};

GbLaneGrid gb_track_chart_get_grid (GbTrackChart *self);
/* The row of the pointer or the keyboard, or GB_NO_TRACK_ROW. */
guint32 gb_track_chart_get_cursor (GbTrackChart *self);

/* gb-track-input.c */
void gb_track_chart_add_input (GbTrackChart *self);
