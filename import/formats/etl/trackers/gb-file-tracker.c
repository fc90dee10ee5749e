/* File names, and file operations. An operation's end has only the IRP of its start, and its result. */
#include "import/formats/etl/trackers/gb-tracker.h"

enum
{
  OPCODE_NAME = 0,
  OPCODE_NAME_BEGINS = 32,
  OPCODE_NAME_ENDS = 35,
  OPCODE_NAME_RUNDOWN = 36,
};

enum
{
  OPERATION = GB_N_ROW_CELLS,
  PATH,
  OFFSET,
  SIZE,
  FLAGS,
  INFO_CLASS,
  OBJECT,
  IRP,
  STATUS,
  RETURNED,
  N_CELLS
};

static const GbTableWriterColumn columns[N_CELLS] = {
  [OPERATION] = { "operation" }, [PATH] = { "path", GB_CELL_PATH },
  [OFFSET] = { "offset" },       [SIZE] = { "size" },
  [FLAGS] = { "flags" },         [INFO_CLASS] = { "info_class" },
  [OBJECT] = { "object" },       [IRP] = { "irp" },
  [STATUS] = { "status" },       [RETURNED] = { "returned" },
};
static const GbTableWriterSchema schema = { GB_FILE_TABLE, columns, N_CELLS };

static void
add_name (GbResources *resources, GbLogged *event)
{
  guint64 key = gb_logged_pointer (event);

  gb_names_tell (resources->file_keys, key,
                 event->id == OPCODE_NAME_BEGINS ? GB_NAME_BEGINS
                 : event->id == OPCODE_NAME_ENDS ? GB_NAME_ENDS
                                                 : GB_NAME_HOLDS,
                 gb_text_pool_read (event->etw->builder->paths, &event->payload));
}

static gboolean
is_about_information (GbFileOperation operation)
{
  return (operation >= GB_FILE_SET_INFO && operation <= GB_FILE_RENAME) || operation == GB_FILE_QUERY_INFO ||
         operation == GB_FILE_FS_CONTROL;
}

/* What follows the pointers and the thread. */
static void
read_arguments (GbLogged *event, gint64 *cells)
{
  GbResources *resources = event->etw->resources;
  GbCursor *payload = &event->payload;

  if (event->id == GB_FILE_CREATE)
    {
      cells[FLAGS] = gb_cursor_u32 (payload);
      gb_cursor_take (payload, 8);
      cells[PATH] = gb_text_pool_read (event->etw->builder->paths, payload);
      gb_names_tell (resources->file_objects, cells[OBJECT], GB_NAME_BEGINS, cells[PATH]);
    }
  else if (event->id == GB_FILE_READ || event->id == GB_FILE_WRITE)
    {
      cells[SIZE] = gb_cursor_u32 (payload);
      cells[FLAGS] = gb_cursor_u32 (payload);
    }
  else if (event->id == GB_FILE_DIR_ENUM || event->id == GB_FILE_DIR_NOTIFY)
    {
      gb_cursor_u32 (payload);
      cells[INFO_CLASS] = gb_cursor_u32 (payload);
    }
  else if (is_about_information (event->id))
    cells[INFO_CLASS] = gb_cursor_u32 (payload);
}

/* Version 3 moved the thread behind the pointers, and made it 32 bits wide. */
static void
add_start (GbTableWriter *table_writer, GbLogged *event)
{
  GbResources *resources = event->etw->resources;
  gint64 cells[N_CELLS];

  for (guint i = 0; i < N_CELLS; i++)
    cells[i] = GB_NULL;
  cells[OPERATION] = event->id;
  if (event->id == GB_FILE_READ || event->id == GB_FILE_WRITE)
    cells[OFFSET] = (gint64) gb_cursor_u64 (&event->payload);
  cells[IRP] = (gint64) gb_logged_pointer (event);

  guint32 tid = event->version < 3 ? gb_logged_pointer (event) : GB_NO_ID;

  cells[OBJECT] = (gint64) gb_logged_pointer (event);

  guint64 key = event->id != GB_FILE_CREATE ? gb_logged_pointer (event) : 0;

  if (is_about_information (event->id))
    gb_logged_pointer (event);
  if (event->version >= 3)
    tid = gb_cursor_u32 (&event->payload);
  read_arguments (event, cells);
  if (event->payload.overrun)
    return;
  if (event->id != GB_FILE_CREATE)
    cells[PATH] = gb_resources_name_file (resources, key, cells[OBJECT]);
  if (event->id == GB_FILE_CLOSE)
    gb_names_tell (resources->file_objects, cells[OBJECT], GB_NAME_ENDS,
                   gb_names_find (resources->file_objects, cells[OBJECT]));
  gb_table_writer_hold (table_writer, cells[IRP],
                        gb_table_writer_add_with_stack (
                          table_writer, gb_logged_instant (event),
                          tid != 0 ? gb_logged_find_thread (event, tid, event->time_ns) : event->actor,
                          cells));
}

static void
add_end (GbTableWriter *table_writer, GbLogged *event)
{
  guint64 irp = gb_logged_pointer (event);
  gint64 returned = gb_logged_size (event);
  guint32 status = gb_cursor_u32 (&event->payload);
  guint32 row = !event->payload.overrun ? gb_table_writer_release (table_writer, irp) : GB_NO_ROW;

  if (row == GB_NO_ROW)
    return;
  gb_table_writer_set (table_writer, row, GB_ROW_END, event->time_ns);
  gb_table_writer_set (table_writer, row, STATUS, status);
  gb_table_writer_set (table_writer, row, RETURNED, returned);
}

static void
add (gpointer data, GbLogged *event)
{
  const GbPlainTracker *tracker = data;

  if (event->id == OPCODE_NAME || event->id == OPCODE_NAME_BEGINS || event->id == OPCODE_NAME_ENDS ||
      event->id == OPCODE_NAME_RUNDOWN)
    add_name (event->etw->resources, event);
  else if (event->id == GB_FILE_OPERATION_END)
    add_end (tracker->table_writer, event);
  else if (event->id >= GB_FILE_CREATE)
    add_start (tracker->table_writer, event);
}

static void
init (gpointer tracker, GbEtwImport *etw)
{
  ((GbPlainTracker *) tracker)->table_writer = gb_table_writer_new (etw->builder, &schema, tracker);
}

const GbTrackerClass gb_file_tracker = { sizeof (GbPlainTracker), init, add };
