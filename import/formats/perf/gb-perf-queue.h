/* Holds events back, and gives them out by time. Events with one time keep their order. */
#pragma once

#include "import/formats/perf/gb-perf-event.h"

typedef struct GbPerfQueue GbPerfQueue;

GbPerfQueue *gb_perf_queue_new (void);
void gb_perf_queue_free (GbPerfQueue *queue);

/* The queue must not be full. */
void gb_perf_queue_push (GbPerfQueue *queue, const GbPerfEvent *event);
gboolean gb_perf_queue_is_full (const GbPerfQueue *queue);
/* FALSE if it is empty. */
gboolean gb_perf_queue_pop (GbPerfQueue *queue, GbPerfEvent *event);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbPerfQueue, gb_perf_queue_free)
