#include "import/formats/etl/trackers/gb-machine-tracker.h"

#include "import/formats/etl/trackers/gb-process-tracker.h"
#include "model/base/gb-id-map.h"

enum
{
  OPCODE_CPU = 10,
  OPCODE_SERVICE = 15
};

#define SEVERAL_SERVICES G_MAXUINT32

typedef struct
{
  guint32 process;
  guint32 tag;
  char *name;
  char *display_name;
} Service;

struct GbMachineTracker
{
  GbEtwImport *etw;
  char *computer;
  const char *architecture;
  gboolean has_64_bit_records;
  gint64 memory_bytes;
  GArray *services;
  GbIdMap by_tag;     /* (process, tag) -> stored id + 1 */
  GbIdMap by_process; /* process -> stored id + 1, or SEVERAL_SERVICES */
};

static void
clear_service (gpointer data)
{
  g_free (((Service *) data)->name);
  g_free (((Service *) data)->display_name);
}

GbMachineTracker *
gb_machine_tracker_new (GbEtwImport *etw)
{
  GbMachineTracker *tracker = g_new0 (GbMachineTracker, 1);

  tracker->etw = etw;
  tracker->services = g_array_new (FALSE, FALSE, sizeof (Service));
  g_array_set_clear_func (tracker->services, clear_service);
  return tracker;
}

void
gb_machine_tracker_free (GbMachineTracker *tracker)
{
  gb_id_map_clear (&tracker->by_tag);
  gb_id_map_clear (&tracker->by_process);
  g_array_unref (tracker->services);
  g_free (tracker->computer);
  g_free (tracker);
}

static void
add_cpu (GbMachineTracker *tracker, GbRecord *record)
{
  static const char *const architectures[] = { [0] = "x86", [5] = "ARM", [9] = "x64", [12] = "ARM64" };
  GbCursor *payload = &record->payload;

  gb_cursor_take (payload, 8);
  tracker->memory_bytes = (gint64) gb_cursor_u32 (payload) << 20;
  gb_cursor_take (payload, 8);
  g_free (tracker->computer);
  tracker->computer = gb_cursor_utf16_fixed (payload, 256);
  if (record->version < 3)
    return;
  gb_cursor_take (payload, 134 * 2 + 2 * record->pointer_size);

  guint16 architecture = gb_cursor_u16 (payload);

  if (!payload->overrun && architecture < G_N_ELEMENTS (architectures))
    tracker->architecture = architectures[architecture];
}

static void
add_service (GbMachineTracker *tracker, GbRecord *record)
{
  GbCursor *payload = &record->payload;
  guint32 pid = gb_cursor_u32 (payload);

  gb_cursor_take (payload, 4);

  Service service = { .tag = gb_cursor_u32 (payload) };

  /* A stopped service has process 0. */
  if (payload->overrun || pid == 0)
    return;
  service.process = gb_process_tracker_process_at (tracker->etw->processes, pid, record->time_ns);
  service.name = gb_cursor_utf16 (payload);
  service.display_name = gb_cursor_utf16 (payload);
  g_array_append_val (tracker->services, service);
}

void
gb_machine_tracker_add (GbMachineTracker *tracker, GbRecord *record)
{
  if (record->opcode == OPCODE_CPU)
    add_cpu (tracker, record);
  else if (record->opcode == OPCODE_SERVICE && record->version >= 2)
    add_service (tracker, record);
}

/* The header has the pointer size of the program that started the recording. Classic records prove nothing
 * either, as merging adds them, maybe on another machine. */
void
gb_machine_tracker_note_kind (GbMachineTracker *tracker, const GbRecord *record)
{
  tracker->has_64_bit_records |= record->pointer_size == 8 && record->shape != GB_SHAPE_CLASSIC &&
                                 (record->group != GB_GROUP_HEADER || record->opcode != 0);
}

gboolean
gb_machine_tracker_is_64_bit (const GbMachineTracker *tracker)
{
  return tracker->has_64_bit_records || tracker->etw->header->pointer_size != 4;
}

void
gb_machine_tracker_finish (GbMachineTracker *tracker)
{
  guint32 n_stored = 0;

  for (guint i = 0; i < tracker->services->len; i++)
    {
      const Service *service = &g_array_index (tracker->services, Service, i);
      guint32 process = gb_process_tracker_stored_process (tracker->etw->processes, service->process);
      guint32 *tagged = gb_id_map_slot (&tracker->by_tag, gb_id_pair (process, service->tag));
      guint32 *hosted = gb_id_map_slot (&tracker->by_process, process);
      const GbStoreCell cells[] = { { n_stored },
                                    { gb_id_to_cell (process) },
                                    { service->tag },
                                    GB_STORE_TEXT (service->name),
                                    GB_STORE_TEXT (*service->display_name != '\0' ? service->display_name
                                                                                  : service->name) };

      if (*tagged != 0)
        continue;
      *tagged = ++n_stored;
      *hosted = *hosted == 0 ? n_stored : SEVERAL_SERVICES;
      gb_store_writer_insert (tracker->etw->builder->writer, "service", cells);
    }
}

const char *
gb_machine_tracker_get_computer (const GbMachineTracker *tracker)
{
  return tracker->computer;
}

const char *
gb_machine_tracker_get_architecture (const GbMachineTracker *tracker)
{
  if (tracker->architecture == NULL && tracker->has_64_bit_records && tracker->etw->header->pointer_size == 4)
    return "64-bit";
  return tracker->architecture;
}

gint64
gb_machine_tracker_get_memory_bytes (const GbMachineTracker *tracker)
{
  return tracker->memory_bytes;
}

guint32
gb_machine_tracker_find_service (const GbMachineTracker *tracker, guint32 process, guint32 tag)
{
  guint32 found = tag != 0 ? gb_id_map_get (&tracker->by_tag, gb_id_pair (process, tag)) : 0;

  if (found == 0)
    found = gb_id_map_get (&tracker->by_process, process);
  return found == 0 || found == SEVERAL_SERVICES ? GB_NO_ID : found - 1;
}
