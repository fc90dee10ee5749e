/* The callbacks of file-system mini-filters. A completion tells when its callback began. The init event has
 * the stack, and is logged only if it was asked for. */
#include "import/formats/etl/trackers/gb-tracker.h"
#include "model/base/gb-hash.h"

/* Each is for the callback before the operation, and the next opcode for that after it. */
enum
{
  OPCODE_INIT = 96,
  OPCODE_COMPLETION = 98,
  OPCODE_FAILURE = 100,
};

enum
{
  KIND = GB_N_ROW_CELLS, /* the opcode minus OPCODE_COMPLETION */
  ROUTINE,
  PATH,
  MAJOR_FUNCTION,
  STATUS,
  N_CELLS
};

static gboolean
has_completed (gpointer tracker, guint32 row, gint64 *cells)
{
  return cells[KIND] >= 0;
}

static const GbTableWriterColumn columns[N_CELLS] = {
  [KIND] = { "kind" },
  [ROUTINE] = { "routine", GB_CELL_ROUTINE },
  [PATH] = { "path", GB_CELL_PATH },
  [MAJOR_FUNCTION] = { "major_function" },
  [STATUS] = { "status" },
};
static const GbTableWriterSchema schema = { GB_FILTER_TABLE, columns, N_CELLS, has_completed };

static void
add (gpointer tracker, GbLogged *event)
{
  GbTableWriter *table_writer = ((const GbPlainTracker *) tracker)->table_writer;
  guint stage = event->id & ~1u;
  GbRange time = stage == OPCODE_COMPLETION ? gb_logged_read_span (event) : gb_logged_instant (event);
  gint64 cells[N_CELLS] = { [KIND] = (gint64) event->id - OPCODE_COMPLETION };
  guint64 routine = gb_logged_pointer (event);
  guint64 object = gb_logged_pointer (event);
  guint64 file_key = gb_logged_pointer (event);

  gb_logged_pointer (event);

  const guint64 call[] = { routine, gb_logged_pointer (event) };
  guint64 key = gb_hash (call, sizeof call, event->id & 1);

  cells[ROUTINE] = (gint64) routine;
  cells[MAJOR_FUNCTION] = gb_cursor_u32 (&event->payload) & 0xff;
  cells[STATUS] = stage == OPCODE_FAILURE ? gb_cursor_u32 (&event->payload) : GB_NULL;
  if (event->payload.overrun)
    return;
  cells[PATH] =
    stage != OPCODE_INIT ? gb_resources_name_file (event->etw->resources, file_key, object) : GB_NULL;

  guint32 row = stage == OPCODE_COMPLETION ? gb_table_writer_release (table_writer, key) : GB_NO_ROW;

  if (row != GB_NO_ROW)
    {
      gb_table_writer_set_all (table_writer, row, cells);
      gb_table_writer_set_time (table_writer, row, time);
      return;
    }
  row = gb_table_writer_add_with_stack (table_writer, time, event->actor, cells);
  if (stage == OPCODE_INIT)
    gb_table_writer_hold (table_writer, key, row);
}

static void
init (gpointer tracker, GbEtwImport *etw)
{
  ((GbPlainTracker *) tracker)->table_writer = gb_table_writer_new (etw->builder, &schema, tracker);
}

const GbTrackerClass gb_filter_tracker = { sizeof (GbPlainTracker), init, add };
