/* Processes, threads and images from the Kernel-Process provider, for recordings without the kernel's own
 * session. Once the kernel has logged one of the three kinds, the provider's events of that kind are
 * duplicates. */
#include "import/formats/etl/trackers/gb-image-tracker.h"
#include "import/formats/etl/trackers/gb-tracker.h"

enum
{
  EVENT_PROCESS_START = 1,
  EVENT_PROCESS_STOP,
  EVENT_THREAD_START,
  EVENT_THREAD_STOP,
  EVENT_IMAGE_LOAD,
  EVENT_IMAGE_UNLOAD,
  EVENT_PROCESS_RUNDOWN = 15,
};

#define SEQUENCE_BYTES 8
#define TIME_BYTES 8

static void
skip_sid (GbCursor *payload)
{
  gb_cursor_u8 (payload);

  const gsize n_parts = gb_cursor_u8 (payload);

  gb_cursor_take (payload, 6 + 4 * n_parts);
}

/* Returns the path. Version 0 of the rundown is version 2 of the start. */
static char *
read_start (GbLogged *event, GbProcessFacts *facts)
{
  GbCursor *payload = &event->payload;
  const guint version = event->version + (event->id == EVENT_PROCESS_RUNDOWN ? 2 : 0);
  const gsize sequence_bytes = version >= 3 ? SEQUENCE_BYTES : 0;

  gb_cursor_take (payload, sequence_bytes + TIME_BYTES);
  facts->parent_pid = gb_cursor_u32 (payload);
  gb_cursor_take (payload, sequence_bytes);
  facts->session_id = gb_cursor_u32 (payload);
  /* Flags; then the token's elevation and its label. */
  gb_cursor_take (payload, version >= 3 ? 12 : version >= 1 ? 4 : 0);
  if (version >= 3)
    skip_sid (payload);
  return gb_cursor_utf16 (payload);
}

/* Returns the name, which may be cut short. */
static char *
read_stop (GbLogged *event)
{
  enum
  {
    EXIT_BYTES = 28,
    USAGE_BYTES = 28
  };

  gb_cursor_take (&event->payload, (event->version >= 2 ? SEQUENCE_BYTES : 0) + 2 * TIME_BYTES + EXIT_BYTES +
                                     (event->version >= 1 ? USAGE_BYTES : 0));
  return gb_cursor_ansi (&event->payload);
}

static void
add_process (GbLogged *event, const GbRecord *record)
{
  GbProcessFacts facts = { gb_cursor_u32 (&event->payload), GB_NO_ID, GB_NO_ID };
  g_autofree char *path = event->id == EVENT_PROCESS_STOP ? read_stop (event) : read_start (event, &facts);
  const char *slash = strrchr (path, '\\');

  facts.name = slash != NULL ? slash + 1 : path;
  if (!event->payload.overrun)
    gb_process_tracker_describe_process (event->etw->processes, record, &facts);
}

static void
add (gpointer tracker, GbLogged *event)
{
  /* The same in the kernel's terms. Threads have the layout of its version 2, and images the start of it. */
  GbRecord record = *event->record;

  record.opcode = event->id == EVENT_PROCESS_RUNDOWN ? GB_OPCODE_OPENING_RUNDOWN
                  : event->id % 2 == 1               ? GB_OPCODE_START
                                                     : GB_OPCODE_END;
  record.version = 2;
  record.pointer_size = event->pointer_size;
  record.payload = event->payload;
  if (event->id == EVENT_THREAD_START || event->id == EVENT_THREAD_STOP)
    gb_process_tracker_add_thread (event->etw->processes, &record);
  else if (event->id == EVENT_IMAGE_LOAD || event->id == EVENT_IMAGE_UNLOAD)
    gb_image_tracker_add (event->etw->images, &record);
  else
    add_process (event, &record);
  event->payload.overrun |= record.payload.overrun;
}

static void
init (gpointer tracker, GbEtwImport *etw)
{
}

const GbTrackerClass gb_kernel_process_tracker = { sizeof (GbPlainTracker), init, add };
