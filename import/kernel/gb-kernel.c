#include "import/kernel/gb-kernel.h"

#include "import/etl/gb-stack-digest.h"
#include "import/kernel/gb-event-tracker.h"
#include "import/kernel/gb-image-tracker.h"
#include "import/kernel/gb-machine-tracker.h"
#include "import/kernel/gb-method-tracker.h"
#include "import/kernel/gb-process-tracker.h"
#include "import/kernel/gb-resources.h"
#include "import/kernel/gb-sample-tracker.h"
#include "import/kernel/gb-span-tracker.h"
#include "import/kernel/gb-stack-table.h"
#include "import/kernel/gb-stack-tracker.h"
#include "import/kernel/gb-switch-tracker.h"

GbKernel *
gb_kernel_new (const GbEtlHeader *header, GbTally *tally, GbStoreWriter *writer, const char *scratch_folder,
               GCancellable *cancellable)
{
  GbKernel *kernel = g_new (GbKernel, 1);

  *kernel = (GbKernel){ header, tally, writer, scratch_folder, cancellable };
  kernel->gaps = g_array_new (FALSE, FALSE, sizeof (GbGap));
  kernel->span = gb_span_tracker_new (header);
  kernel->events = gb_event_tracker_new (kernel);
  kernel->machine = gb_machine_tracker_new (kernel);
  kernel->processes = gb_process_tracker_new (kernel);
  kernel->images = gb_image_tracker_new (kernel);
  kernel->methods = gb_method_tracker_new (kernel);
  kernel->stack_table = gb_stack_table_new (kernel);
  kernel->stacks = gb_stack_tracker_new (kernel);
  kernel->samples = gb_sample_tracker_new (kernel);
  kernel->switches = gb_switch_tracker_new (kernel);
  kernel->resources = gb_resources_new (kernel);
  return kernel;
}

void
gb_kernel_free (GbKernel *kernel)
{
  gb_resources_free (kernel->resources);
  gb_switch_tracker_free (kernel->switches);
  gb_sample_tracker_free (kernel->samples);
  gb_stack_tracker_free (kernel->stacks);
  gb_stack_table_free (kernel->stack_table);
  gb_method_tracker_free (kernel->methods);
  gb_image_tracker_free (kernel->images);
  gb_process_tracker_free (kernel->processes);
  gb_machine_tracker_free (kernel->machine);
  gb_event_tracker_free (kernel->events);
  gb_span_tracker_free (kernel->span);
  g_array_unref (kernel->gaps);
  g_free (kernel);
}

static void
add_record (GbKernel *kernel, GbRecord *record)
{
  gb_span_tracker_add (kernel->span, record);
  gb_event_tracker_add (kernel->events, record);
  switch (record->group)
    {
    case GB_GROUP_PROCESS:
      if (record->opcode == GB_OPCODE_IMAGE_LOAD)
        gb_image_tracker_add (kernel->images, record);
      else
        gb_process_tracker_add_process (kernel->processes, record);
      break;
    case GB_GROUP_THREAD:
      gb_process_tracker_add_thread (kernel->processes, record);
      gb_switch_tracker_add (kernel->switches, record);
      break;
    case GB_GROUP_IMAGE:
      gb_image_tracker_add (kernel->images, record);
      break;
    case GB_GROUP_CONFIG:
      gb_machine_tracker_add (kernel->machine, record);
      break;
    case GB_GROUP_PERFINFO:
      gb_sample_tracker_add (kernel->samples, record);
      break;
    case GB_GROUP_STACK:
      gb_stack_tracker_add (kernel->stacks, record);
      break;
    default:
      gb_image_tracker_add_identity (kernel->images, record);
      gb_method_tracker_add (kernel->methods, record);
      break;
    }
  if (record->payload.overrun)
    gb_kernel_note (kernel, GB_DEFECT_SHORT_PAYLOAD, record);
}

void
gb_kernel_add_all (GbKernel *kernel, const GbRecord *records, guint count)
{
  /* Other cores wrote all of it. Each step fetches into this one's cache what the next will read. */
  enum
  {
    RECORD_DISTANCE = 24,
    PAYLOAD_DISTANCE = 12,
    THREAD_DISTANCE = 5
  };

  for (guint i = 0; i < count; i++)
    {
      GbRecord record = records[i];

      if (i + RECORD_DISTANCE < count)
        {
          const GbRecord *later = &records[i + PAYLOAD_DISTANCE];

          __builtin_prefetch (&records[i + RECORD_DISTANCE].shape);
          __builtin_prefetch (&records[i + RECORD_DISTANCE].time_ns);
          __builtin_prefetch (later->payload.data);
          __builtin_prefetch (later->payload.data + MIN (later->payload.size, 23));
          if (later->digest != GB_NO_DIGEST)
            gb_stack_table_anticipate (kernel->stack_table, later->digest);
          if (records[i + THREAD_DISTANCE].group == GB_GROUP_STACK)
            gb_stack_tracker_anticipate (kernel->stacks, &records[i + THREAD_DISTANCE]);
        }
      add_record (kernel, &record);
    }
}

static void
write_recording (const GbKernel *kernel)
{
  const GbEtlHeader *header = kernel->header;
  GbSpans spans = gb_span_tracker_get_spans (kernel->span);
  const GbStoreCell recording[] = {
    { (gint64) spans.n_records },
    { header->os_build },
    { spans.n_cpus },
    { header->pointer_size },
    { header->lost_events },
    { header->lost_buffers },
    { header->cpu_mhz },
    GB_STORE_TEXT (header->clock_name),
    { header->start_unix_ns },
    { header->utc_offset_s },
    { spans.full.start_ns },
    { spans.full.end_ns },
    { spans.recorded.start_ns },
    { spans.recorded.end_ns },
    { g_str_equal (header->session, GB_ETL_SIMULATED_SESSION) },
    GB_STORE_TEXT (header->session),
    GB_STORE_TEXT (gb_machine_tracker_get_computer (kernel->machine)),
    GB_STORE_TEXT (gb_machine_tracker_get_architecture (kernel->machine)),
  };

  gb_store_writer_insert (kernel->writer, "recording", recording);
  gb_tally_add (kernel->tally, (GbDefect){ GB_DEFECT_RAGGED_START, spans.is_ragged, GB_NULL, GB_NULL,
                                           spans.recorded.start_ns });
  gb_tally_write (kernel->tally, kernel->writer);
  gb_gaps_write (kernel->gaps, kernel->writer);
}

gboolean
gb_kernel_finish (GbKernel *kernel, GError **error)
{
  /* Each step needs what the ones before it settled. */
  gb_span_tracker_list_overwritten (kernel->span, kernel->gaps);
  gb_process_tracker_settle (kernel->processes);
  gb_machine_tracker_finish (kernel->machine);
  gb_image_tracker_finish (kernel->images);
  gb_method_tracker_finish (kernel->methods);
  gb_stack_tracker_finish (kernel->stacks);
  if (!gb_stack_table_resolve (kernel->stack_table, error) ||
      !gb_sample_tracker_finish (kernel->samples, error) ||
      !gb_switch_tracker_finish (kernel->switches, error))
    return FALSE;
  if (!gb_event_tracker_finish (kernel->events, error) || !gb_resources_finish (kernel->resources, error))
    return FALSE;
  gb_process_tracker_finish (kernel->processes);
  gb_stack_table_finish (kernel->stack_table);
  write_recording (kernel);
  return TRUE;
}
