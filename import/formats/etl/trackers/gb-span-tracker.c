#include "import/formats/etl/trackers/gb-span-tracker.h"

typedef struct
{
  gboolean is_active;
  gboolean filled_a_buffer;
  gint64 first_ns;
  guint64 first_buffer;
  gint64 filled_ns; /* when its second buffer began */
} Cpu;

struct GbSpanTracker
{
  const GbEtlHeader *header;
  guint64 n_records;
  GbRange full;
  gint64 first_event_ns;
  gint64 last_activity_ns;
  gboolean has_opening_rundown;
  gboolean has_closing_rundown;
  Cpu cpus[GB_MAX_CPUS];
  gint64 last_records_ns[GB_MAX_CPUS];
};

GbSpanTracker *
gb_span_tracker_new (const GbEtlHeader *header)
{
  GbSpanTracker *tracker = g_new0 (GbSpanTracker, 1);

  tracker->header = header;
  tracker->first_event_ns = G_MAXINT64;
  return tracker;
}

void
gb_span_tracker_free (GbSpanTracker *tracker)
{
  g_free (tracker);
}

static void
note_time (GbSpanTracker *tracker, const GbEtlRecordRef *ref)
{
  const gint64 time_ns = gb_clock_to_ns (ref->buffer->clock, ref->entry->ticks);

  if (ref->buffer->cpu < GB_MAX_CPUS)
    tracker->last_records_ns[ref->buffer->cpu] = time_ns;
  tracker->full.start_ns = MIN (tracker->full.start_ns, time_ns);
  tracker->full.end_ns = MAX (tracker->full.end_ns, time_ns);
  if (ref->entry->group != GB_GROUP_HEADER && time_ns != 0)
    tracker->first_event_ns = MIN (tracker->first_event_ns, time_ns);
}

void
gb_span_tracker_add_all (GbSpanTracker *tracker, const GbEtlRecordRef *refs, guint count)
{
  tracker->n_records += count;
  for (const GbEtlRecordRef *ref = refs; ref < refs + count; ref++)
    {
      /* A buffer is sorted, so after the first event only the times at its ends can tell anything new. */
      if (G_UNLIKELY (ref->entry == ref->buffer->entries ||
                      ref->entry + 1 == ref->buffer->entries + ref->buffer->n_records ||
                      tracker->first_event_ns == G_MAXINT64))
        note_time (tracker, ref);
    }
}

void
gb_span_tracker_add_thread (GbSpanTracker *tracker, const GbRecord *record)
{
  tracker->has_opening_rundown |= record->opcode == GB_OPCODE_OPENING_RUNDOWN;
  tracker->has_closing_rundown |= record->opcode == GB_OPCODE_CLOSING_RUNDOWN;
}

void
gb_span_tracker_add_activity (GbSpanTracker *tracker, const GbRecord *record)
{
  tracker->last_activity_ns = MAX (tracker->last_activity_ns, record->time_ns);
  if (record->cpu >= GB_MAX_CPUS)
    return;

  Cpu *cpu = &tracker->cpus[record->cpu];

  if (!cpu->is_active)
    *cpu = (Cpu){ .is_active = TRUE, .first_ns = record->time_ns, .first_buffer = record->buffer_offset };
  if (!cpu->filled_a_buffer && record->buffer_offset != cpu->first_buffer)
    {
      cpu->filled_a_buffer = TRUE;
      cpu->filled_ns = record->time_ns;
    }
}

/* A ring recycles the buffer that was filled longest ago, and a busy CPU's buffer holds less time than an
 * idle one's. So a CPU lost nothing if it never filled a buffer, if there was no time to fill one before its
 * first record, or if that record is later than a full buffer that is still there: it was asleep. */
void
gb_span_tracker_list_overwritten (const GbSpanTracker *tracker, GArray *gaps)
{
  gint64 oldest_ns = G_MAXINT64;

  /* Merging can clear the ring mode in the header, but a ring buffer still shows by having no opening
   * rundown. */
  if (tracker->has_opening_rundown || (!tracker->header->is_ring && !tracker->has_closing_rundown))
    return;
  for (guint32 i = 0; i < GB_MAX_CPUS; i++)
    if (tracker->cpus[i].filled_a_buffer)
      oldest_ns = MIN (oldest_ns, tracker->cpus[i].filled_ns);
  for (guint32 i = 0; i < GB_MAX_CPUS; i++)
    {
      const Cpu *cpu = &tracker->cpus[i];
      const GbGap gap = { i, GB_GAP_OVERWRITTEN, { tracker->full.start_ns, cpu->first_ns } };

      if (cpu->filled_a_buffer && cpu->first_ns <= oldest_ns &&
          gb_range_length (gap.range) > (cpu->filled_ns - cpu->first_ns) / 2)
        g_array_append_val (gaps, gap);
    }
}

const gint64 *
gb_span_tracker_get_last_records (const GbSpanTracker *tracker)
{
  return tracker->last_records_ns;
}

GbSpans
gb_span_tracker_get_spans (const GbSpanTracker *tracker)
{
  const GbEtlHeader *header = tracker->header;
  GbSpans spans = { tracker->n_records, MAX (header->n_cpus, 1), tracker->full, tracker->full };
  GbRange *recorded = &spans.recorded;

  for (guint32 i = 0; i < GB_MAX_CPUS; i++)
    if (tracker->cpus[i].is_active)
      spans.n_cpus = MAX (spans.n_cpus, i + 1);

  if (header->stated_end_ns != GB_NULL && header->stated_end_ns > tracker->first_event_ns)
    recorded->end_ns = MIN (recorded->end_ns, MAX (header->stated_end_ns, tracker->last_activity_ns));
  /* A session may run for hours before anything is logged to it. */
  if (tracker->first_event_ns < recorded->end_ns && tracker->first_event_ns > recorded->end_ns / 2)
    recorded->start_ns = tracker->first_event_ns;
  g_autoptr (GArray) overwritten = g_array_new (FALSE, FALSE, sizeof (GbGap));

  gb_span_tracker_list_overwritten (tracker, overwritten);
  spans.is_ragged = overwritten->len > 0;
  for (guint i = 0; i < overwritten->len; i++)
    recorded->start_ns = MAX (recorded->start_ns, g_array_index (overwritten, GbGap, i).range.end_ns);
  if (gb_range_length (*recorded) <= 0)
    *recorded = spans.full;
  return spans;
}
