#include "import/formats/etl/trackers/gb-etw-import.h"

#include "import/formats/etl/file/gb-stack-digest.h"
#include "import/formats/etl/trackers/gb-event-tracker.h"
#include "import/formats/etl/trackers/gb-image-tracker.h"
#include "import/formats/etl/trackers/gb-machine-tracker.h"
#include "import/formats/etl/trackers/gb-method-tracker.h"
#include "import/formats/etl/trackers/gb-process-tracker.h"
#include "import/formats/etl/trackers/gb-resources.h"
#include "import/formats/etl/trackers/gb-sample-tracker.h"
#include "import/formats/etl/trackers/gb-span-tracker.h"
#include "import/formats/etl/trackers/gb-stack-table.h"
#include "import/formats/etl/trackers/gb-stack-tracker.h"
#include "import/formats/etl/trackers/gb-switch-tracker.h"

GbEtwImport *
gb_etw_import_new (const GbEtlHeader *header, GbDefectCounts *defect_counts, GbStoreWriter *writer,
                   const char *scratch_folder, GCancellable *cancellable)
{
  GbEtwImport *etw = g_new (GbEtwImport, 1);

  *etw = (GbEtwImport){ header, defect_counts, writer, scratch_folder, cancellable };
  etw->gaps = g_array_new (FALSE, FALSE, sizeof (GbGap));
  etw->span = gb_span_tracker_new (header);
  etw->events = gb_event_tracker_new (etw);
  etw->machine = gb_machine_tracker_new (etw);
  etw->processes = gb_process_tracker_new (etw);
  etw->images = gb_image_tracker_new (etw);
  etw->methods = gb_method_tracker_new (etw);
  etw->stack_table = gb_stack_table_new (etw);
  etw->stacks = gb_stack_tracker_new (etw);
  etw->samples = gb_sample_tracker_new (etw);
  etw->switches = gb_switch_tracker_new (etw);
  etw->resources = gb_resources_new (etw);
  return etw;
}

void
gb_etw_import_free (GbEtwImport *etw)
{
  gb_resources_free (etw->resources);
  gb_switch_tracker_free (etw->switches);
  gb_sample_tracker_free (etw->samples);
  gb_stack_tracker_free (etw->stacks);
  gb_stack_table_free (etw->stack_table);
  gb_method_tracker_free (etw->methods);
  gb_image_tracker_free (etw->images);
  gb_process_tracker_free (etw->processes);
  gb_machine_tracker_free (etw->machine);
  gb_event_tracker_free (etw->events);
  gb_span_tracker_free (etw->span);
  g_array_unref (etw->gaps);
  g_free (etw);
}

static void
add_record (GbEtwImport *etw, GbRecord *record)
{
  gb_span_tracker_add (etw->span, record);
  gb_event_tracker_add (etw->events, record);
  switch (record->group)
    {
    case GB_GROUP_PROCESS:
      if (record->opcode == GB_OPCODE_IMAGE_LOAD)
        gb_image_tracker_add (etw->images, record);
      else
        gb_process_tracker_add_process (etw->processes, record);
      break;
    case GB_GROUP_THREAD:
      gb_process_tracker_add_thread (etw->processes, record);
      gb_switch_tracker_add (etw->switches, record);
      break;
    case GB_GROUP_IMAGE:
      gb_image_tracker_add (etw->images, record);
      break;
    case GB_GROUP_CONFIG:
      gb_machine_tracker_add (etw->machine, record);
      break;
    case GB_GROUP_PERFINFO:
      gb_sample_tracker_add (etw->samples, record);
      break;
    case GB_GROUP_STACK:
      gb_stack_tracker_add (etw->stacks, record);
      break;
    default:
      gb_image_tracker_add_identity (etw->images, record);
      gb_method_tracker_add (etw->methods, record);
      break;
    }
  if (record->payload.overrun)
    gb_etw_import_note (etw, GB_DEFECT_SHORT_PAYLOAD, record);
}

void
gb_etw_import_add_all (GbEtwImport *etw, const GbRecord *records, guint count)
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
            gb_stack_table_anticipate (etw->stack_table, later->digest);
          if (records[i + THREAD_DISTANCE].group == GB_GROUP_STACK)
            gb_stack_tracker_anticipate (etw->stacks, &records[i + THREAD_DISTANCE]);
        }
      add_record (etw, &record);
    }
}

static void
write_recording (const GbEtwImport *etw)
{
  const GbEtlHeader *header = etw->header;
  GbSpans spans = gb_span_tracker_get_spans (etw->span);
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
    GB_STORE_TEXT (gb_machine_tracker_get_computer (etw->machine)),
    GB_STORE_TEXT (gb_machine_tracker_get_architecture (etw->machine)),
  };

  gb_store_writer_insert (etw->writer, "recording", recording);
  gb_defect_counts_add (etw->defect_counts, (GbDefect){ GB_DEFECT_RAGGED_START, spans.is_ragged, GB_NULL,
                                                        GB_NULL, spans.recorded.start_ns });
  gb_defect_counts_write (etw->defect_counts, etw->writer);
  gb_gaps_write (etw->gaps, etw->writer);
}

gboolean
gb_etw_import_finish (GbEtwImport *etw, GError **error)
{
  /* Each step needs what the ones before it settled. */
  gb_span_tracker_list_overwritten (etw->span, etw->gaps);
  gb_process_tracker_settle (etw->processes);
  gb_machine_tracker_finish (etw->machine);
  gb_image_tracker_finish (etw->images);
  gb_method_tracker_finish (etw->methods);
  gb_stack_tracker_finish (etw->stacks);
  if (!gb_stack_table_resolve (etw->stack_table, error) || !gb_sample_tracker_finish (etw->samples, error) ||
      !gb_switch_tracker_finish (etw->switches, error))
    return FALSE;
  if (!gb_event_tracker_finish (etw->events, error) || !gb_resources_finish (etw->resources, error))
    return FALSE;
  gb_process_tracker_finish (etw->processes);
  gb_stack_table_finish (etw->stack_table);
  write_recording (etw);
  return TRUE;
}
