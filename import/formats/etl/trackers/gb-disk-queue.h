/* How the requests of one disk overlap. A request's start is known only from its completion, so this is
 * worked out at the end, from two times for each request. */
#pragma once

#include "model/base/gb-range.h"

/* Counts of the other requests that were in flight during one. */
typedef struct
{
  guint32 before_before; /* began before it, and completed before it */
  guint32 before_after;
  guint32 after_before;
  guint32 after_after;
} GbOverlaps;

/* @requests are in the order of their ends. Returns one for each, for g_free(). */
GbOverlaps *gb_disk_queue_count (const GbRange *requests, guint32 count);
