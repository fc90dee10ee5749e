#include "import/formats/etl/trackers/gb-switch-tracker.h"

#include "import/core/gb-scheduler.h"
#include "import/formats/etl/trackers/gb-compact-switch.h"
#include "import/formats/etl/trackers/gb-process-tracker.h"
#include "import/formats/etl/trackers/gb-span-tracker.h"
#include "import/formats/etl/trackers/gb-stack-table.h"
#include "import/formats/etl/trackers/gb-stack-tracker.h"
#include "model/base/gb-sort.h"

#define IDLE_TID 0

enum
{
  OPCODE_SWITCH = 36,
  OPCODE_COMPACT_SWITCHES = 37,
  OPCODE_READY = 50
};

/* Its threads are indices of lifetimes. */
typedef struct
{
  gint64 time_ns;
  guint32 thread;
  guint32 other;
  GbHalves halves;
  guint32 facts; /* the GB_DEPARTURE_ or GB_READYING_ bits */
  guint32 entry : 19;
  guint32 cpu : 12;
  guint32 is_readying : 1;
} Event;

G_STATIC_ASSERT (GB_MAX_CPUS <= 1 << 12);

typedef struct
{
  gboolean has_switched;
  guint32 first_thread;
  gint64 switched_ns;
  guint32 tid; /* that is running, or GB_NO_ID */

  /* Compact switches are logged long after their time, so each CPU's are a stream of their own. */
  GbSpool *compact;
  GArray *logged_ns; /* for each record of them, its time and that of its last switch */
  GArray *last_ns;
  Event pending; /* waits to hear which thread entered */
} Cpu;

typedef struct
{
  GbSpool *spool;
  const Event *next;
} Stream;

struct GbSwitchTracker
{
  GbEtwImport *etw;
  GbSpool *events;
  gboolean has_switches;

  Cpu cpus[GB_MAX_CPUS];
};

GbSwitchTracker *
gb_switch_tracker_new (GbEtwImport *etw)
{
  GbSwitchTracker *tracker = g_new0 (GbSwitchTracker, 1);

  tracker->etw = etw;
  tracker->events = gb_spool_new (etw->builder->options->cancellable, sizeof (Event));
  for (guint i = 0; i < GB_MAX_CPUS; i++)
    tracker->cpus[i].tid = GB_NO_ID;
  return tracker;
}

void
gb_switch_tracker_free (GbSwitchTracker *tracker)
{
  for (guint i = 0; i < GB_MAX_CPUS; i++)
    {
      g_clear_pointer (&tracker->cpus[i].compact, gb_spool_free);
      g_clear_pointer (&tracker->cpus[i].logged_ns, g_array_unref);
      g_clear_pointer (&tracker->cpus[i].last_ns, g_array_unref);
    }
  gb_spool_free (tracker->events);
  g_free (tracker);
}

/* The caller fills in the event where it lies: a copy of one that was just built would stall the processor.
 */
static inline Event *
add_event (const GbSwitchTracker *tracker, GbStackSlot *slot)
{
  guint64 row;
  Event *event = gb_spool_add (tracker->events, &row);

  *slot = (GbStackSlot){ tracker->events, row, offsetof (Event, halves) };
  return event;
}

static inline void
expect_stack (const GbSwitchTracker *tracker, const GbRecord *record, guint32 tid, GbStackSlot slot)
{
  gb_stack_tracker_expect (tracker->etw->stacks, record, tid, FALSE, slot);
  gb_span_tracker_add_activity (tracker->etw->span, record);
}

static void
note_switch (GbSwitchTracker *tracker, Cpu *cpu, guint32 leaving)
{
  if (cpu->has_switched)
    return;
  cpu->first_thread = leaving;
  cpu->has_switched = tracker->has_switches = TRUE;
}

/* Windows counts the events that it drops, but does not say when. A missing switch shows the time. */
static void
note_dropped_switch (const GbEtwImport *etw, const Cpu *cpu, const GbRecord *record, guint32 leaving_tid)
{
  if (G_UNLIKELY (cpu->tid != leaving_tid) && cpu->tid != GB_NO_ID &&
      (etw->header->lost_events > 0 || etw->header->lost_buffers > 0))
    g_array_append_vals (
      etw->builder->gaps,
      &(GbGap){ record->cpu, GB_GAP_POSSIBLE, { cpu->switched_ns, MAX (record->time_ns, cpu->switched_ns) } },
      1);
}

static void
add_switch (GbSwitchTracker *tracker, GbRecord *record)
{
  GbProcessTracker *processes = tracker->etw->processes;
  const guint8 *fields = gb_record_take_lead (record, 16);

  if (fields == NULL)
    return;

  const guint32 entering = gb_process_tracker_thread_at (processes, gb_read_u32 (fields), record->time_ns);
  const guint32 leaving = gb_process_tracker_thread_at (processes, gb_read_u32 (fields + 4), record->time_ns);
  GbStackSlot slot;

  *add_event (tracker, &slot) = (Event){
    .time_ns = record->time_ns,
    .thread = entering,
    .other = leaving,
    .facts =
      gb_bits_pack (GB_DEPARTURE_PRIORITY, fields[9]) | gb_bits_pack (GB_DEPARTURE_REASON, fields[12]) |
      gb_bits_pack (GB_DEPARTURE_MODE, fields[13] & 1) | gb_bits_pack (GB_DEPARTURE_STATE, fields[14]) |
      gb_bits_pack (GB_DEPARTURE_IDEAL_CPU, fields[15]),
    .entry = gb_bits_pack (GB_ENTRY_PRIORITY, fields[8]) |
             (record->version >= 2 && gb_read_u32 (fields + 4) == IDLE_TID
                ? gb_bits_pack (GB_ENTRY_C_STATE, fields[10])
                : 0),
    .cpu = record->cpu,
  };

  note_switch (tracker, &tracker->cpus[record->cpu], leaving);
  note_dropped_switch (tracker->etw, &tracker->cpus[record->cpu], record, gb_read_u32 (fields + 4));
  tracker->cpus[record->cpu].switched_ns = record->time_ns;
  tracker->cpus[record->cpu].tid = gb_read_u32 (fields);
  expect_stack (tracker, record, gb_read_u32 (fields), slot);
}

static void
add_readying (GbSwitchTracker *tracker, GbRecord *record)
{
  GbProcessTracker *processes = tracker->etw->processes;
  const guint8 *fields = gb_record_take_lead (record, 7);
  guint32 tid = record->thread_id;

  if (fields == NULL)
    return;

  const guint32 readied = gb_process_tracker_thread_at (processes, gb_read_u32 (fields), record->time_ns);
  const guint32 readier =
    tid != GB_NO_ID ? gb_process_tracker_thread_at (processes, tid, record->time_ns) : GB_NO_ID;
  GbStackSlot slot;

  *add_event (tracker, &slot) = (Event){
    .time_ns = record->time_ns,
    .thread = readied,
    .other = readier,
    .facts = gb_bits_pack (GB_READYING_ADJUST_REASON, fields[4]) |
             gb_bits_pack (GB_READYING_ADJUST_INCREMENT, fields[5]) |
             gb_bits_pack (GB_READYING_IN_DPC, fields[6] & 1) |
             gb_bits_pack (GB_READYING_STACK_PAGED_OUT, fields[6] >> 1 & 1) |
             gb_bits_pack (GB_READYING_PROCESS_SWAPPED_OUT, fields[6] >> 2 & 1) |
             gb_bits_pack (GB_READYING_DIRECT_SWITCH, fields[6] >> 3 & 1),
    .cpu = record->cpu,
    .is_readying = TRUE,
  };

  expect_stack (tracker, record, tid != GB_NO_ID ? tid : tracker->cpus[record->cpu].tid, slot);
}

static void
add_compact_switches (GbSwitchTracker *tracker, GbRecord *record)
{
  const GbEtwImport *etw = tracker->etw;
  Cpu *cpu = &tracker->cpus[record->cpu];
  const GbClock *clock = gb_etw_import_get_clock (etw, record);
  GbRecord moment = *record;
  GbCompactSwitches switches;

  gb_compact_switches_init (&switches, &record->payload, etw->header->os_build);
  while (gb_compact_switches_next (&switches))
    {
      if (!gb_clock_accepts (clock, switches.ticks))
        {
          gb_etw_import_note (etw, GB_DEFECT_BAD_TIME, record);
          return;
        }
      moment.time_ns = gb_clock_to_ns (clock, switches.ticks);
      cpu->pending.thread = gb_process_tracker_thread_at (etw->processes, switches.tid, moment.time_ns);
      if (cpu->compact != NULL)
        gb_spool_append (cpu->compact, &cpu->pending);
      else
        cpu->compact = gb_spool_new (etw->builder->options->cancellable, sizeof (Event));
      note_switch (tracker, cpu, cpu->pending.thread);
      cpu->pending = (Event){ moment.time_ns,
                              gb_process_tracker_thread_at (etw->processes, GB_NO_ID, 0),
                              cpu->pending.thread,
                              .halves.stack = GB_NO_ID,
                              .facts = switches.departure,
                              .cpu = record->cpu };
      gb_span_tracker_add_activity (etw->span, &moment);
    }
  if (cpu->logged_ns == NULL)
    {
      cpu->logged_ns = g_array_new (FALSE, FALSE, sizeof (gint64));
      cpu->last_ns = g_array_new (FALSE, FALSE, sizeof (gint64));
    }
  g_array_append_val (cpu->logged_ns, record->time_ns);
  g_array_append_val (cpu->last_ns, cpu->pending.time_ns);
}

void
gb_switch_tracker_add (GbSwitchTracker *tracker, GbRecord *record)
{
  if (record->cpu >= GB_MAX_CPUS)
    return;
  if (record->opcode == OPCODE_SWITCH)
    add_switch (tracker, record);
  else if (record->opcode == OPCODE_READY)
    add_readying (tracker, record);
  else if (record->opcode == OPCODE_COMPACT_SWITCHES)
    add_compact_switches (tracker, record);
}

guint32
gb_switch_tracker_get_running (const GbSwitchTracker *tracker, guint32 cpu)
{
  return cpu < GB_MAX_CPUS ? tracker->cpus[cpu].tid : GB_NO_ID;
}

static void
open_stream (GArray *streams, GbSpool *spool)
{
  Stream stream = { spool, gb_spool_next (spool) };

  g_array_append_val (streams, stream);
}

static Stream *
find_earliest (GArray *streams)
{
  Stream *earliest = NULL;

  for (guint i = 0; i < streams->len; i++)
    {
      Stream *stream = &g_array_index (streams, Stream, i);

      if (stream->next != NULL && (earliest == NULL || stream->next->time_ns < earliest->next->time_ns))
        earliest = stream;
    }
  return earliest;
}

static void
schedule (const GbEtwImport *etw, GbScheduler *scheduler, const Event *event)
{
  gb_scheduler_add (scheduler,
                    &(GbSchedulerEvent){ event->time_ns, event->cpu, event->is_readying,
                                         gb_process_tracker_stored_thread (etw->processes, event->thread),
                                         gb_process_tracker_stored_thread (etw->processes, event->other),
                                         event->halves.stack, GB_NO_ID, event->is_readying ? 0 : event->facts,
                                         event->is_readying ? event->facts : event->entry });
}

/* Compact switches are logged late, so a gap also loses switches from before its start. */
static GArray *
widen_gaps (const GbSwitchTracker *tracker)
{
  GArray *gaps = g_array_copy (tracker->etw->builder->gaps);

  for (guint i = 0; i < gaps->len; i++)
    {
      GbGap *gap = &g_array_index (gaps, GbGap, i);
      const Cpu *cpu = &tracker->cpus[gap->cpu];
      const gsize n_before = cpu->logged_ns != NULL
                               ? gb_sort_count_below ((gconstpointer) cpu->logged_ns->data,
                                                      cpu->logged_ns->len, gap->range.start_ns + 1)
                               : 0;

      if (cpu->logged_ns != NULL)
        gap->range.start_ns =
          MIN (gap->range.start_ns, n_before > 0 ? g_array_index (cpu->last_ns, gint64, n_before - 1) : 0);
    }
  return gaps;
}

gboolean
gb_switch_tracker_finish (GbSwitchTracker *tracker, GError **error)
{
  const GbEtwImport *etw = tracker->etw;
  const GbRange recorded = gb_span_tracker_get_spans (etw->span).recorded;
  g_autoptr (GArray) gaps = widen_gaps (tracker);
  g_autoptr (GbScheduler) scheduler = gb_scheduler_new (etw->builder, recorded.start_ns, gaps);
  g_autoptr (GArray) streams = g_array_new (FALSE, FALSE, sizeof (Stream));

  if (tracker->has_switches)
    gb_process_tracker_describe_threads (etw->processes, scheduler);
  for (guint i = 0; i < GB_MAX_CPUS; i++)
    {
      const Cpu *cpu = &tracker->cpus[i];

      if (cpu->has_switched)
        gb_scheduler_describe_cpu (scheduler, i,
                                   gb_process_tracker_stored_thread (etw->processes, cpu->first_thread));
      if (cpu->compact == NULL)
        continue;
      gb_spool_append (cpu->compact, &cpu->pending);
      open_stream (streams, cpu->compact);
    }
  gb_stack_table_join_rows (etw->stack_table, tracker->events, offsetof (Event, halves));
  open_stream (streams, tracker->events);
  for (Stream *stream; (stream = find_earliest (streams)) != NULL;
       stream->next = gb_spool_next (stream->spool))
    schedule (etw, scheduler, stream->next);
  for (guint i = 0; i < streams->len; i++)
    if (!gb_spool_check (g_array_index (streams, Stream, i).spool, error))
      return FALSE;
  gb_scheduler_finish (scheduler, gb_span_tracker_get_last_records (etw->span), recorded.end_ns);
  return TRUE;
}
