/* Holds events back, and gives them out by time. Events with one time keep their order. Zeroed, it is empty.
 */
#pragma once

#include "import/formats/perf/gb-perf-event.h"

typedef struct
{
  struct GbPerfQueueEntry *entries; /* a binary heap; its owner frees it */
  guint size;
  guint capacity;
  guint64 n_arrivals;
} GbPerfQueue;

void gb_perf_queue_push (GbPerfQueue *queue, const GbPerfEvent *event);
/* FALSE if it is empty. */
gboolean gb_perf_queue_pop (GbPerfQueue *queue, GbPerfEvent *event);
