#include "import/formats/etl/trackers/gb-sample-tracker.h"

#include "import/formats/etl/trackers/gb-image-tracker.h"
#include "import/formats/etl/trackers/gb-machine-tracker.h"
#include "import/formats/etl/trackers/gb-process-tracker.h"
#include "import/formats/etl/trackers/gb-span-tracker.h"
#include "import/formats/etl/trackers/gb-stack-table.h"
#include "import/formats/etl/trackers/gb-stack-tracker.h"

enum
{
  OPCODE_SAMPLE = 46,
  OPCODE_SET_PERIOD = 72,
  OPCODE_PROFILING_STARTS = 73,
  OPCODE_PROFILING_ENDS = 74
};
enum
{
  FLAG_DPC = 1,
  FLAG_ISR = 2,
  PRIORITY_SHIFT = 3
};

#define TIMER_SOURCE 0
#define DEFAULT_PERIOD_NS GB_NS_PER_MS
/* Windows 7 leaves the priority bits 0. */
#define FIRST_BUILD_WITH_PRIORITY 9200

typedef struct
{
  gint64 time_ns;
  guint64 address;
  GbHalves halves;
  guint32 thread;
  guint32 changed_tag;
  guint32 cpu;
  guint32 flags;
} Sample;

typedef struct
{
  gint64 from_ns;
  gint64 period_ns;
} Period;

struct GbSampleTracker
{
  GbEtwImport *etw;
  GbSpool *samples;
  GArray *periods;
};

GbSampleTracker *
gb_sample_tracker_new (GbEtwImport *etw)
{
  GbSampleTracker *tracker = g_new0 (GbSampleTracker, 1);

  tracker->etw = etw;
  tracker->samples = gb_spool_new (etw->builder->options->cancellable, sizeof (Sample));
  tracker->periods = g_array_new (FALSE, FALSE, sizeof (Period));
  return tracker;
}

void
gb_sample_tracker_free (GbSampleTracker *tracker)
{
  gb_spool_free (tracker->samples);
  g_array_unref (tracker->periods);
  g_free (tracker);
}

static void
add_sample (GbSampleTracker *tracker, GbRecord *record)
{
  const GbEtwImport *etw = tracker->etw;
  const guint8 *fields = gb_record_take_lead (record, record->pointer_size + 4);

  if (fields == NULL)
    return;

  const guint32 tid = gb_read_u32 (fields + record->pointer_size);
  Sample sample = { .time_ns = record->time_ns,
                    .address = gb_read_pointer (fields, record->pointer_size),
                    .cpu = record->cpu,
                    .flags = record->payload.size > 2 ? fields[record->pointer_size + 6] : 0 };
  sample.thread = gb_process_tracker_thread_at (etw->processes, tid, record->time_ns);
  sample.changed_tag = gb_process_tracker_get_changed_tag (etw->processes, sample.thread);

  GbStackSlot slot = { tracker->samples, gb_spool_append (tracker->samples, &sample),
                       offsetof (Sample, halves) };

  gb_stack_tracker_expect (etw->stacks, record, tid,
                           !gb_image_tracker_is_kernel (etw->images, sample.address, record->pointer_size),
                           slot);
  gb_span_tracker_add_activity (etw->span, record);
}

static void
add_period (GbSampleTracker *tracker, GbRecord *record)
{
  guint32 source = gb_cursor_u32 (&record->payload);
  Period period = { record->time_ns, gb_cursor_u32 (&record->payload) * G_GINT64_CONSTANT (100) };
  Period before = { G_MININT64, gb_cursor_u32 (&record->payload) * G_GINT64_CONSTANT (100) };

  if (record->payload.overrun || source != TIMER_SOURCE || period.period_ns == 0)
    return;
  /* The first period also holds for the samples before its event, unless that event is a change. */
  if (tracker->periods->len == 0 && record->opcode == OPCODE_SET_PERIOD && before.period_ns > 0)
    g_array_append_val (tracker->periods, before);
  g_array_append_val (tracker->periods, period);
}

void
gb_sample_tracker_add (GbSampleTracker *tracker, GbRecord *record)
{
  if (record->opcode == OPCODE_SAMPLE)
    add_sample (tracker, record);
  else if (record->opcode >= OPCODE_SET_PERIOD && record->opcode <= OPCODE_PROFILING_ENDS)
    add_period (tracker, record);
}

static void
write_sample (const GbEtwImport *etw, const Sample *sample, GbOwner owner, guint32 frame, gint64 weight_ns)
{
  guint32 tag = sample->changed_tag != GB_NO_ID ? sample->changed_tag : owner.service_tag;
  const GbSampleRow row = {
    sample->time_ns,
    weight_ns,
    owner.thread,
    sample->cpu,
    sample->address,
    frame,
    sample->halves.stack,
    sample->flags & FLAG_ISR   ? GB_SAMPLE_ISR
    : sample->flags & FLAG_DPC ? GB_SAMPLE_DPC
                               : GB_SAMPLE_REGULAR,
    etw->header->os_build >= FIRST_BUILD_WITH_PRIORITY ? sample->flags >> PRIORITY_SHIFT : GB_NULL,
    gb_machine_tracker_find_service (etw->machine, owner.process, tag),
  };

  if (owner.process == GB_NO_ID)
    gb_defect_counts_add (etw->builder->defect_counts,
                          (GbDefect){ GB_DEFECT_UNKNOWN_THREAD, 1, GB_NULL, sample->cpu, sample->time_ns });
  gb_trace_builder_add_sample (etw->builder, &row);
}

gboolean
gb_sample_tracker_finish (GbSampleTracker *tracker, GError **error)
{
  const GbEtwImport *etw = tracker->etw;
  const Period *periods = (gconstpointer) tracker->periods->data;
  guint n_periods = tracker->periods->len;
  guint current = 0;
  guint64 n_written = 0;

  gb_stack_table_join_rows (etw->stack_table, tracker->samples, offsetof (Sample, halves));
  for (gsize count = GB_STACK_GROUP_ROWS; count == GB_STACK_GROUP_ROWS; n_written += count)
    {
      Sample samples[GB_STACK_GROUP_ROWS];
      GbOwner owners[GB_STACK_GROUP_ROWS];
      GbCodeAddress addresses[GB_STACK_GROUP_ROWS];
      guint32 frames[GB_STACK_GROUP_ROWS];
      const Sample *sample;

      for (count = 0; count < GB_STACK_GROUP_ROWS && (sample = gb_spool_next (tracker->samples)) != NULL;
           count++)
        {
          samples[count] = *sample;
          owners[count] = gb_process_tracker_get_owner (etw->processes, sample->thread);
          addresses[count] = (GbCodeAddress){ owners[count].process, sample->address, sample->time_ns };
        }
      gb_stack_table_get_frames (etw->stack_table, addresses, count, frames);
      for (gsize i = 0; i < count; i++)
        {
          while (current + 1 < n_periods && periods[current + 1].from_ns <= samples[i].time_ns)
            current++;
          write_sample (etw, &samples[i], owners[i], frames[i],
                        n_periods > 0 ? periods[current].period_ns : DEFAULT_PERIOD_NS);
        }
    }
  gb_defect_counts_add_unplaced (etw->builder->defect_counts, GB_DEFECT_NO_SAMPLE_PERIOD,
                                 n_written > 0 && n_periods == 0);
  return gb_spool_check (tracker->samples, error);
}
