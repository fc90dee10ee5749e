/* The memory of each process. A row lasts until the next of its process, or until that ends.
 *
 * A snapshot is a u32 count and as many entries: a u32 process id, then in pages its working set, commit,
 * virtual size and private working set; later versions add four numbers, of which the last is shared commit.
 * The rundown of process counters tells the first three too, in bytes. */
#include "import/formats/etl/trackers/gb-tracker.h"

enum
{
  WORKING_SET = GB_N_ROW_CELLS,
  COMMIT,
  VIRTUAL_SIZE,
  PRIVATE_WORKING_SET,
  SHARED_COMMIT,
  N_CELLS
};

static const GbTableWriterColumn columns[N_CELLS] = {
  [WORKING_SET] = { "working_set" },     [COMMIT] = { "commit" },
  [VIRTUAL_SIZE] = { "virtual_size" },   [PRIVATE_WORKING_SET] = { "private_working_set" },
  [SHARED_COMMIT] = { "shared_commit" },
};
static const GbTableWriterSchema schema = { GB_SNAPSHOT_TABLE, columns, N_CELLS };

static void
add_row (GbTableWriter *table_writer, const GbLogged *event, guint32 pid, const gint64 *cells)
{
  guint32 process = gb_logged_find_process (event, pid);

  if (event->payload.overrun || gb_process_tracker_has_ended (event->etw->processes, process))
    return;
  gb_table_writer_end_held (table_writer, process, event->time_ns);
  gb_table_writer_hold (table_writer, process,
                        gb_table_writer_add (table_writer, (GbRange){ event->time_ns, GB_NULL },
                                             (GbActor){ GB_NO_ID, process }, cells));
}

static void
add_counters (GbTableWriter *table_writer, GbLogged *event)
{
  gint64 cells[N_CELLS] = { [PRIVATE_WORKING_SET] = GB_NULL, [SHARED_COMMIT] = GB_NULL };
  guint32 pid = gb_cursor_u32 (&event->payload);

  /* Counts, and peaks. */
  gb_cursor_take (&event->payload, 12 + 5 * event->pointer_size);
  cells[VIRTUAL_SIZE] = gb_logged_size (event);
  cells[WORKING_SET] = gb_logged_size (event);
  cells[COMMIT] = gb_logged_size (event);
  add_row (table_writer, event, pid, cells);
}

static void
add_snapshot (GbTableWriter *table_writer, GbLogged *event)
{
  guint32 count = gb_cursor_u32 (&event->payload);
  gsize entry_bytes = count > 0 ? event->payload.size / count : 0;

  for (guint32 i = 0; i < count && !event->payload.overrun; i++)
    {
      GbLogged entry = *event;
      gint64 cells[N_CELLS] = { [SHARED_COMMIT] = GB_NULL };

      entry.payload = (GbCursor){ gb_cursor_take (&event->payload, entry_bytes), entry_bytes };

      guint32 pid = gb_cursor_u32 (&entry.payload);

      for (guint cell = WORKING_SET; cell <= PRIVATE_WORKING_SET; cell++)
        cells[cell] = gb_logged_pages (&entry);
      for (guint rest = entry.payload.size >= (gsize) 4 * entry.pointer_size ? 4 : 0; rest > 0; rest--)
        cells[SHARED_COMMIT] = gb_logged_pages (&entry);
      add_row (table_writer, &entry, pid, cells);
      event->payload.overrun = entry.payload.overrun;
    }
}

static void
add (gpointer tracker, GbLogged *event)
{
  (event->group == GB_GROUP_PROCESS ? add_counters
                                    : add_snapshot) (((const GbPlainTracker *) tracker)->table_writer, event);
}

static void
end_process (gpointer tracker, guint32 process, gint64 time_ns)
{
  gb_table_writer_end_held (((const GbPlainTracker *) tracker)->table_writer, process, time_ns);
}

static void
init (gpointer tracker, GbEtwImport *etw)
{
  ((GbPlainTracker *) tracker)->table_writer = gb_table_writer_new (etw->builder, &schema, tracker);
}

const GbTrackerClass gb_snapshot_tracker = { sizeof (GbPlainTracker), init, add, end_process };
