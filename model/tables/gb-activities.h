/* Pairs Start and Stop events. */
#pragma once
#include "model/engine/gb-slice-arrays.h"

#define GB_NO_EVENT G_MAXUINT32

/* Events are rows of the slice; either may be GB_NO_EVENT. */
typedef struct
{
  guint32 start;
  guint32 stop;
  GbRange range;  /* an open end is the trace's */
  guint32 name;   /* a string id */
  guint32 parent; /* an activity, or GB_NO_EVENT */
  guint32 depth;
} GbPairedActivity;

/* The activities among @events, a slice of Generic Events, by start time. */
GArray *gb_activities_pair (GbSlice *events, GCancellable *cancellable, GError **error);
