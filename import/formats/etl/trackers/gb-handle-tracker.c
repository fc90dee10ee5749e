/* Handles. A handle is a block of size 1 in the process that owns it. Its type is a number, which the closing
 * rundown names. */
#include "import/formats/etl/trackers/gb-allocations.h"

enum
{
  OPCODE_CREATE = 32,
  OPCODE_CLOSE,
  OPCODE_DUPLICATE,
  OPCODE_OPENING_TYPE = 36,
  OPCODE_CLOSING_TYPE,
  OPCODE_OPENING_HANDLE,
  OPCODE_CLOSING_HANDLE,
};

/* Such a handle is in the table of the System process, whoever makes it. */
#define KERNEL_HANDLE 0x80000000u

enum
{
  CREATOR = GB_N_BLOCK_CELLS,
  OBJECT,
  TYPE,
  NAME,
  ORIGIN,
  N_CELLS
};

typedef struct
{
  GbAllocations allocations;
  GbNames *types;
} Tracker;

typedef struct
{
  guint64 object;
  guint32 pid;
  guint32 value;
  guint16 type;
  gint64 name;
} Handle;

static gboolean
forget_creator (gpointer tracker, guint32 row, gint64 *cells)
{
  if (cells[ORIGIN] == GB_HANDLE_OLDER)
    cells[CREATOR] = GB_NULL;
  return TRUE;
}

static const GbTableWriterColumn columns[N_CELLS] = {
  GB_BLOCK_COLUMNS,
  [CREATOR] = { "creator", GB_CELL_PROCESS },
  [OBJECT] = { "object" },
  [TYPE] = { "type", GB_CELL_TEXT },
  [NAME] = { "path", GB_CELL_PATH },
  [ORIGIN] = { "origin" },
};
static const GbTableWriterSchema schema = { GB_HANDLE_TABLE, columns, N_CELLS, forget_creator };

static Handle
read_handle (GbLogged *event)
{
  GbCursor *payload = &event->payload;
  Handle handle = { gb_logged_pointer (event), GB_NO_ID, .name = GB_NULL };

  if (event->id == OPCODE_DUPLICATE)
    gb_cursor_u32 (payload);
  if (event->id >= OPCODE_OPENING_HANDLE)
    handle.pid = gb_cursor_u32 (payload);
  handle.value = gb_cursor_u32 (payload);
  if (event->id == OPCODE_DUPLICATE)
    handle.pid = gb_cursor_u32 (payload);
  handle.type = gb_cursor_u16 (payload);
  if (event->id != OPCODE_DUPLICATE)
    handle.name = gb_text_pool_read (event->etw->builder->paths, payload);
  if (handle.value & KERNEL_HANDLE)
    handle.pid = GB_SYSTEM_PROCESS_ID;
  handle.value &= ~KERNEL_HANDLE;
  return handle;
}

static GbAllocatedBlock *
open_handle (Tracker *tracker, const GbLogged *event, GbPlace place, const Handle *handle,
             GbHandleOrigin origin)
{
  gint64 cells[N_CELLS] = { [CREATOR] = event->actor.process,
                            [OBJECT] = (gint64) handle->object,
                            [TYPE] = gb_names_refer (tracker->types, handle->type),
                            [NAME] = handle->name,
                            [ORIGIN] = origin };

  return gb_allocations_open (&tracker->allocations, event, origin == GB_HANDLE_OLDER, place, 1, cells);
}

static void
add_handle (Tracker *tracker, GbLogged *event)
{
  Handle handle = read_handle (event);

  if (event->payload.overrun)
    return;

  GbPlace place = { handle.pid != GB_NO_ID ? gb_logged_find_process (event, handle.pid)
                                           : event->actor.process,
                    .address = handle.value };

  if (event->id == OPCODE_CREATE || event->id == OPCODE_DUPLICATE)
    {
      open_handle (tracker, event, place, &handle,
                   event->id == OPCODE_CREATE ? GB_HANDLE_CREATED : GB_HANDLE_DUPLICATED);
      return;
    }

  GbAllocatedBlock *block = gb_allocations_find (&tracker->allocations, place);

  if (block != NULL && handle.name != GB_NULL)
    gb_table_writer_set (tracker->allocations.table_writer, block->row, NAME, handle.name);
  /* Windows closes what a process left after it has logged its end. */
  if (block == NULL && !gb_process_tracker_has_ended (event->etw->processes, place.process))
    block = open_handle (tracker, event, place, &handle, GB_HANDLE_OLDER);
  if (event->id == OPCODE_CLOSE)
    gb_allocations_close (&tracker->allocations, block, event, GB_RELEASE_FREED);
}

static void
add (gpointer data, GbLogged *event)
{
  Tracker *tracker = data;

  if (event->id == OPCODE_OPENING_TYPE || event->id == OPCODE_CLOSING_TYPE)
    {
      guint16 type = gb_cursor_u32 (&event->payload);

      gb_names_tell (tracker->types, type, GB_NAME_HOLDS,
                     gb_text_pool_read (event->etw->builder->texts, &event->payload));
    }
  else if (event->id <= OPCODE_DUPLICATE || event->id >= OPCODE_OPENING_HANDLE)
    add_handle (tracker, event);
}

static char *
describe_type (guint64 type)
{
  return g_strdup_printf ("Type %u", (guint) type);
}

static void
init (gpointer data, GbEtwImport *etw)
{
  Tracker *tracker = data;

  gb_allocations_init (&tracker->allocations, etw, &schema);
  tracker->types = gb_names_new (etw->builder->texts, describe_type);
}

static void
clear (gpointer data)
{
  Tracker *tracker = data;

  gb_allocations_clear (&tracker->allocations);
  gb_names_free (tracker->types);
}

const GbTrackerClass gb_handle_tracker = { sizeof (Tracker), init, add, gb_allocations_end_process, clear };
