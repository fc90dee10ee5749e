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

G_STATIC_ASSERT (sizeof (GbHalves) == sizeof (gint64));

static gint64
resolve_cell (gpointer data, GbCellKind kind, const gint64 *row, gint64 cell)
{
  const GbEtwImport *etw = data;
  GbHalves halves;
  GbOwner owner;

  switch (kind)
    {
    case GB_CELL_THREAD:
      return gb_id_to_cell (gb_process_tracker_stored_thread (etw->processes, cell));
    case GB_CELL_PROCESS:
      return gb_id_to_cell (cell != GB_NO_ID
                              ? gb_process_tracker_stored_process (etw->processes, cell)
                              : gb_process_tracker_get_owner (etw->processes, row[GB_ROW_THREAD]).process);
    case GB_CELL_STACK:
      memcpy (&halves, &cell, sizeof halves);
      return gb_id_to_cell (gb_stack_table_get_stack (etw->stack_table, halves));
    case GB_CELL_ROUTINE:
      return gb_stack_table_get_frame (etw->stack_table, GB_NO_ID, cell, row[GB_ROW_START]);
    case GB_CELL_SERVICE:
      owner = gb_process_tracker_get_owner (etw->processes, row[GB_ROW_THREAD]);
      return gb_id_to_cell (gb_machine_tracker_find_service (etw->machine, owner.process,
                                                             cell != GB_NO_ID ? cell : owner.service_tag));
    default:
      return cell;
    }
}

static gint64
get_service_tag (gpointer data, guint32 thread)
{
  const GbEtwImport *etw = data;

  return thread != GB_NO_ID ? gb_process_tracker_get_changed_tag (etw->processes, thread) : GB_NO_ID;
}

static void
request_stack (gpointer data, GbSpool *rows, guint32 row, gsize stack_offset, gsize thread_offset)
{
  const GbEtwImport *etw = data;

  gb_stack_tracker_share (etw->stacks, (GbStackSlot){ rows, row, stack_offset, thread_offset });
}

GbEtwImport *
gb_etw_import_new (const GbEtlHeader *header, GbTraceBuilder *builder)
{
  GbEtwImport *etw = g_new (GbEtwImport, 1);

  *etw = (GbEtwImport){ header, builder, { etw, resolve_cell, get_service_tag, request_stack } };
  builder->late_cells = &etw->late_cells;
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
  gb_trace_builder_wait (etw->builder);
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
  g_free (etw);
}

/* Samples, switches, readyings and stacks. */
static gboolean
has_own_table (const GbRecord *record)
{
  return (record->group == GB_GROUP_STACK && record->opcode >= 32 && record->opcode <= 38) ||
         (record->group == GB_GROUP_PERFINFO && record->opcode == 46) ||
         (record->group == GB_GROUP_THREAD &&
          (record->opcode == 36 || record->opcode == 37 || record->opcode == 50));
}

static void
add_record (GbEtwImport *etw, GbRecord *record)
{
  if (!has_own_table (record))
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
      if (G_UNLIKELY (gb_record_has_counters (record)))
        gb_resources_add_counters (etw->resources, record);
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
      gb_stack_tracker_add_definition (etw->stacks, record);
      break;
    default:
      gb_image_tracker_add_identity (etw->images, record);
      gb_method_tracker_add (etw->methods, record);
      break;
    }
  if (record->payload.overrun)
    gb_etw_import_note (etw, GB_DEFECT_SHORT_PAYLOAD, record);
}

/* Another core wrote the records, so they are prefetched in stages: an entry, what it refers to, and its
 * thread. */
enum
{
  ENTRY_DISTANCE = 24,
  DISTANCE = 12,
  THREAD_DISTANCE = 5
};

static inline void
anticipate (const GbEtwImport *etw, const GbEtlRecordRef *refs)
{
  enum
  {
    LONGEST_SWITCH_BYTES = 48
  };
  const GbEtlEntry *later = refs[DISTANCE].entry;

  __builtin_prefetch (refs[ENTRY_DISTANCE].entry);
  __builtin_prefetch (&refs[ENTRY_DISTANCE].entry->stack_ends);
  gb_stack_tracker_anticipate (etw->stacks, later, refs[THREAD_DISTANCE].entry);
  if ((later->digest == GB_NO_DIGEST) & (later->size > LONGEST_SWITCH_BYTES))
    __builtin_prefetch (refs[DISTANCE].buffer->data + later->offset + later->header_size);
}

void
gb_etw_import_add_all (GbEtwImport *etw, const GbEtlRecordRef *refs, guint count)
{
  gb_span_tracker_add_all (etw->span, refs, count);
  for (guint i = 0; i < count; i++)
    {
      if (i + ENTRY_DISTANCE < count)
        anticipate (etw, &refs[i]);
      if (gb_stack_tracker_is_walk (refs[i].entry))
        gb_stack_tracker_add_walk (etw->stacks, &refs[i]);
      else
        {
          GbRecord record;

          gb_etl_record_ref_read (&refs[i], &record);
          add_record (etw, &record);
        }
    }
  gb_stack_table_flush (etw->stack_table);
}

static gboolean
finish_recording (const GbEtwImport *etw, GError **error)
{
  const GbEtlHeader *header = etw->header;
  const GbSpans spans = gb_span_tracker_get_spans (etw->span);
  const GbTraceInfo info = {
    .n_events = spans.n_records,
    .os_build = header->os_build,
    .n_cpus = spans.n_cpus,
    .pointer_size = header->pointer_size,
    .lost_events = header->lost_events,
    .lost_buffers = header->lost_buffers,
    .cpu_mhz = header->cpu_mhz,
    .start_unix_ns = header->start_unix_ns,
    .utc_offset_s = header->utc_offset_s,
    .full = spans.full,
    .recorded = spans.recorded,
    .simulated = g_str_equal (header->session, GB_ETL_SIMULATED_SESSION),
    .clock = header->clock_name,
    .session = header->session,
    .computer = gb_machine_tracker_get_computer (etw->machine),
    .architecture = gb_machine_tracker_get_architecture (etw->machine),
  };

  gb_defect_counts_add (etw->builder->defect_counts, (GbDefect){ GB_DEFECT_RAGGED_START, spans.is_ragged,
                                                                 GB_NULL, GB_NULL, spans.recorded.start_ns });
  return gb_trace_builder_finish (etw->builder, &info, error);
}

gboolean
gb_etw_import_finish (GbEtwImport *etw, GError **error)
{
  /* Each step needs what the ones before it settled. */
  gb_span_tracker_list_overwritten (etw->span, etw->builder->gaps);
  gb_process_tracker_settle (etw->processes);
  gb_machine_tracker_finish (etw->machine);
  gb_image_tracker_finish (etw->images);
  gb_method_tracker_finish (etw->methods);
  gb_stack_tracker_finish (etw->stacks);
  gb_process_tracker_finish (etw->processes);
  gb_trace_builder_end_owners (etw->builder);
  if (!gb_stack_table_resolve (etw->stack_table, error) || !gb_sample_tracker_finish (etw->samples, error))
    return FALSE;
  gb_trace_builder_end_samples (etw->builder);
  if (!gb_switch_tracker_finish (etw->switches, error) || !gb_event_tracker_finish (etw->events, error))
    return FALSE;
  gb_image_tracker_wait (etw->images);
  return finish_recording (etw, error);
}
