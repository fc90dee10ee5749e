/* Hard faults. Each is logged when its thread goes on, and tells when it began. */
#include "import/formats/etl/trackers/gb-tracker.h"

enum
{
  OFFSET = GB_N_ROW_CELLS,
  ADDRESS,
  PATH,
  SIZE,
  N_CELLS
};

static const GbTableWriterColumn columns[N_CELLS] = {
  [OFFSET] = { "offset" },
  [ADDRESS] = { "address" },
  [PATH] = { "path", GB_CELL_PATH },
  [SIZE] = { "size" },
};
static const GbTableWriterSchema schema = { GB_FAULT_TABLE, columns, N_CELLS };

static void
add (gpointer tracker, GbLogged *event)
{
  GbRange time = gb_logged_read_span (event);
  gint64 cells[N_CELLS] = { 0 };

  cells[OFFSET] = (gint64) gb_cursor_u64 (&event->payload);
  cells[ADDRESS] = (gint64) gb_logged_pointer (event);

  guint64 file_key = gb_logged_pointer (event);
  guint32 tid = gb_cursor_u32 (&event->payload);

  cells[SIZE] = gb_cursor_u32 (&event->payload);
  if (event->payload.overrun)
    return;
  cells[PATH] = gb_resources_name_file (event->etw->resources, file_key, 0);
  gb_table_writer_add_with_stack (((const GbPlainTracker *) tracker)->table_writer, time,
                                  gb_logged_find_thread (event, tid, event->time_ns), cells);
}

static void
init (gpointer tracker, GbEtwImport *etw)
{
  ((GbPlainTracker *) tracker)->table_writer = gb_table_writer_new (etw->builder, &schema, tracker);
}

const GbTrackerClass gb_fault_tracker = { sizeof (GbPlainTracker), init, add };
