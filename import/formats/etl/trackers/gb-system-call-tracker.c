/* System calls. Their events name no thread, so an exit finds its entry only where context switches tell
 * which thread is running. An exit ends the thread's latest call: some calls never return, and would leave a
 * stack of calls out of step for ever. */
#include "import/formats/etl/trackers/gb-tracker.h"

#define OPCODE_ENTER 51

enum
{
  ROUTINE = GB_N_ROW_CELLS,
  ADDRESS,
  CPU,
  STATUS,
  N_CELLS
};

static const GbTableWriterColumn columns[N_CELLS] = {
  [ROUTINE] = { "routine", GB_CELL_ROUTINE },
  [ADDRESS] = { "address" },
  [CPU] = { "cpu" },
  [STATUS] = { "status" },
};
static const GbTableWriterSchema schema = { GB_SYSTEM_CALL_TABLE, columns, N_CELLS };

static void
add_entry (GbTableWriter *table_writer, GbLogged *event)
{
  gint64 cells[N_CELLS] = { [CPU] = event->record->cpu, [STATUS] = GB_NULL };

  cells[ROUTINE] = cells[ADDRESS] = (gint64) gb_logged_pointer (event);
  if (event->payload.overrun)
    return;

  guint32 row = gb_table_writer_add_with_stack (table_writer, gb_logged_instant (event), event->actor, cells);

  if (event->actor.thread != GB_NO_ID)
    gb_table_writer_hold (table_writer, event->actor.thread, row);
}

static void
add (gpointer tracker, GbLogged *event)
{
  GbTableWriter *table_writer = ((const GbPlainTracker *) tracker)->table_writer;

  if (event->id == OPCODE_ENTER)
    {
      add_entry (table_writer, event);
      return;
    }

  guint32 status = gb_cursor_u32 (&event->payload);
  guint32 row = gb_table_writer_release (table_writer, event->actor.thread);

  if (row == GB_NO_ROW || event->payload.overrun)
    return;
  gb_table_writer_set (table_writer, row, GB_ROW_END, event->time_ns);
  gb_table_writer_set (table_writer, row, STATUS, status);
}

static void
init (gpointer tracker, GbEtwImport *etw)
{
  ((GbPlainTracker *) tracker)->table_writer = gb_table_writer_new (etw->builder, &schema, tracker);
}

const GbTrackerClass gb_system_call_tracker = { sizeof (GbPlainTracker), init, add };
