#include "import/formats/perf/gb-perf-queue.h"

#define CAPACITY 16384

typedef struct
{
  GbPerfEvent event;
  guint64 arrival;
} Entry;

/* A binary heap. */
struct GbPerfQueue
{
  guint64 n_arrivals;
  guint size;
  Entry entries[CAPACITY];
};

GbPerfQueue *
gb_perf_queue_new (void)
{
  return g_new0 (GbPerfQueue, 1);
}

void
gb_perf_queue_free (GbPerfQueue *queue)
{
  g_free (queue);
}

static gboolean
precedes (const Entry *a, const Entry *b)
{
  return a->event.time_ns != b->event.time_ns ? a->event.time_ns < b->event.time_ns : a->arrival < b->arrival;
}

void
gb_perf_queue_push (GbPerfQueue *queue, const GbPerfEvent *event)
{
  Entry entry = { *event, queue->n_arrivals++ };
  guint at = queue->size++;

  g_assert (at < CAPACITY);
  for (; at > 0 && precedes (&entry, &queue->entries[(at - 1) / 2]); at = (at - 1) / 2)
    queue->entries[at] = queue->entries[(at - 1) / 2];
  queue->entries[at] = entry;
}

gboolean
gb_perf_queue_is_full (const GbPerfQueue *queue)
{
  return queue->size == CAPACITY;
}

gboolean
gb_perf_queue_pop (GbPerfQueue *queue, GbPerfEvent *event)
{
  if (queue->size == 0)
    return FALSE;

  Entry last = queue->entries[--queue->size];
  guint at = 0;

  *event = queue->entries[0].event;
  for (guint child = 1; child < queue->size; at = child, child = 2 * at + 1)
    {
      if (child + 1 < queue->size && precedes (&queue->entries[child + 1], &queue->entries[child]))
        child++;
      if (!precedes (&queue->entries[child], &last))
        break;
      queue->entries[at] = queue->entries[child];
    }
  queue->entries[at] = last;
  return TRUE;
}
