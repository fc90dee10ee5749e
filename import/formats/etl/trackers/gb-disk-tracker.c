/* Requests that reached a disk. The completion tells all but the stack, which belongs to the init event with
 * the same IRP; before version 3, so does the issuing thread. */
#include "import/formats/etl/trackers/gb-disk-queue.h"
#include "import/formats/etl/trackers/gb-tracker.h"

enum
{
  OPCODE_READ = 10,
  OPCODE_WRITE,
  OPCODE_READ_INIT,
  OPCODE_WRITE_INIT,
  OPCODE_FLUSH,
  OPCODE_FLUSH_INIT,
};

#define PRIORITY_SHIFT 17
#define PRIORITY_MASK 7

enum
{
  OPERATION = GB_N_ROW_CELLS,
  DISK,
  REQUEST, /* its place among those of its disk; GB_NULL until it completes */
  PRIORITY,
  SIZE,
  OFFSET,
  PATH,
  SERVICE,
  SERVICE_TIME,
  BEFORE_BEFORE,
  BEFORE_AFTER,
  AFTER_BEFORE,
  AFTER_AFTER,
  N_CELLS
};

typedef struct
{
  GArray *requests; /* GbRange */
  GbOverlaps *overlaps;
} Disk;

typedef struct
{
  GbTableWriter *table_writer;
  GHashTable *disks; /* by number */
} Tracker;

static gboolean
complete_row (gpointer data, guint32 row, gint64 *cells)
{
  const Tracker *tracker = data;

  if (cells[REQUEST] == GB_NULL)
    return FALSE;

  Disk *disk = g_hash_table_lookup (tracker->disks, GUINT_TO_POINTER (cells[DISK]));
  const GbRange *requests = (gconstpointer) disk->requests->data;
  gint64 index = cells[REQUEST];

  if (disk->overlaps == NULL)
    disk->overlaps = gb_disk_queue_count (requests, disk->requests->len);
  cells[SERVICE_TIME] = requests[index].end_ns -
                        MAX (requests[index].start_ns, index > 0 ? requests[index - 1].end_ns : G_MININT64);
  cells[BEFORE_BEFORE] = disk->overlaps[index].before_before;
  cells[BEFORE_AFTER] = disk->overlaps[index].before_after;
  cells[AFTER_BEFORE] = disk->overlaps[index].after_before;
  cells[AFTER_AFTER] = disk->overlaps[index].after_after;
  return TRUE;
}

static const GbTableWriterColumn columns[N_CELLS] = {
  [OPERATION] = { "operation" },
  [DISK] = { "disk" },
  [PRIORITY] = { "priority" },
  [SIZE] = { "size" },
  [OFFSET] = { "offset" },
  [PATH] = { "path", GB_CELL_PATH },
  [SERVICE] = { "service", GB_CELL_SERVICE },
  [SERVICE_TIME] = { "service_time" },
  [BEFORE_BEFORE] = { "before_before" },
  [BEFORE_AFTER] = { "before_after" },
  [AFTER_BEFORE] = { "after_before" },
  [AFTER_AFTER] = { "after_after" },
};
static const GbTableWriterSchema schema = { GB_DISK_TABLE, columns, N_CELLS, complete_row };

static void
add_init (Tracker *tracker, GbLogged *event)
{
  guint64 irp = gb_logged_pointer (event);

  if (!event->payload.overrun)
    gb_table_writer_hold (
      tracker->table_writer, irp,
      gb_table_writer_add_with_stack (tracker->table_writer, gb_logged_instant (event), event->actor,
                                      (const gint64[N_CELLS]){ [REQUEST] = GB_NULL, [PATH] = GB_NULL }));
}

static gint64
queue_request (Tracker *tracker, guint32 number, GbRange time)
{
  Disk *disk = g_hash_table_lookup (tracker->disks, GUINT_TO_POINTER (number));

  if (disk == NULL)
    {
      disk = g_new0 (Disk, 1);
      disk->requests = g_array_new (FALSE, FALSE, sizeof (GbRange));
      g_hash_table_insert (tracker->disks, GUINT_TO_POINTER (number), disk);
    }
  if (disk->requests->len > 0)
    time.end_ns = MAX (time.end_ns, g_array_index (disk->requests, GbRange, disk->requests->len - 1).end_ns);
  return g_array_append_val (disk->requests, time)->len - 1;
}

/* The response time is in ticks of the performance counter, whatever the trace's clock. */
static GbRange
find_time (const GbLogged *event, guint64 response_ticks)
{
  gint64 rate = gb_etw_import_get_clock (event->etw, event->record)->counter_hz;
  GbInt128 response_ns = (GbInt128) response_ticks * GB_NS_PER_S / rate;

  return (GbRange){ event->time_ns -
                      (response_ns < event->time_ns + GB_TIME_LIMIT / 2 ? (gint64) response_ns : 0),
                    event->time_ns };
}

static void
add_completion (Tracker *tracker, GbLogged *event)
{
  GbCursor *payload = &event->payload;
  gboolean is_flush = event->id == OPCODE_FLUSH;
  gint64 cells[N_CELLS] = {
    [OPERATION] = is_flush ? GB_DISK_FLUSH : event->id - OPCODE_READ, [OFFSET] = GB_NULL
  };
  guint64 file_key = 0;
  guint64 irp = 0;

  cells[DISK] = gb_cursor_u32 (payload);
  cells[PRIORITY] = gb_cursor_u32 (payload) >> PRIORITY_SHIFT & PRIORITY_MASK;
  if (!is_flush)
    {
      cells[SIZE] = gb_cursor_u32 (payload);
      gb_cursor_u32 (payload);
      cells[OFFSET] = (gint64) (gb_cursor_u64 (payload) % (G_GUINT64_CONSTANT (1) << 62));
      file_key = gb_logged_pointer (event);
      irp = event->version >= 2 ? gb_logged_pointer (event) : 0;
    }

  GbRange time = find_time (event, event->version >= 1 ? gb_cursor_u64 (payload) : 0);

  irp = is_flush ? gb_logged_pointer (event) : irp;

  guint32 issuer = event->version >= 3 ? gb_cursor_u32 (payload) : GB_NO_ID;

  if (payload->overrun)
    return;

  GbActor actor = issuer != GB_NO_ID ? gb_logged_find_thread (event, issuer, time.start_ns) : event->actor;
  guint32 row = gb_table_writer_release (tracker->table_writer, irp);

  cells[PATH] = gb_resources_name_file (event->etw->resources, file_key, 0);
  cells[REQUEST] = queue_request (tracker, cells[DISK], time);
  if (row == GB_NO_ROW)
    {
      gb_table_writer_add_with_stack (tracker->table_writer, time, actor, cells);
      return;
    }
  gb_table_writer_set_all (tracker->table_writer, row, cells);
  gb_table_writer_set_time (tracker->table_writer, row, time);
  if (issuer != GB_NO_ID)
    {
      gb_table_writer_set (tracker->table_writer, row, GB_ROW_THREAD, actor.thread);
      gb_table_writer_set (tracker->table_writer, row, GB_ROW_PROCESS, actor.process);
    }
}

static void
add (gpointer tracker, GbLogged *event)
{
  if (event->id == OPCODE_READ || event->id == OPCODE_WRITE || event->id == OPCODE_FLUSH)
    add_completion (tracker, event);
  else
    add_init (tracker, event);
}

static void
free_disk (gpointer data)
{
  Disk *disk = data;

  g_array_unref (disk->requests);
  g_free (disk->overlaps);
  g_free (disk);
}

static void
init (gpointer tracker, GbEtwImport *etw)
{
  *(Tracker *) tracker = (Tracker){ gb_table_writer_new (etw->builder, &schema, tracker),
                                    g_hash_table_new_full (NULL, NULL, NULL, free_disk) };
}

static void
clear (gpointer tracker)
{
  g_hash_table_unref (((Tracker *) tracker)->disks);
}

const GbTrackerClass gb_disk_tracker = { sizeof (Tracker), init, add, NULL, clear };
