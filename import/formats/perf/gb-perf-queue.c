#include "import/formats/perf/gb-perf-queue.h"

typedef struct GbPerfQueueEntry
{
  GbPerfEvent event;
  guint64 arrival;
} Entry;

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

  if (at == queue->capacity)
    {
      queue->capacity = MAX (16, 2 * at);
      queue->entries = g_renew (Entry, queue->entries, queue->capacity);
    }
  for (; at > 0 && precedes (&entry, &queue->entries[(at - 1) / 2]); at = (at - 1) / 2)
    queue->entries[at] = queue->entries[(at - 1) / 2];
  queue->entries[at] = entry;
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
