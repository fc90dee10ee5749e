/* .NET's exceptions and allocation ticks: one row for each event. */
#include "import/formats/etl/trackers/gb-tracker.h"

#define EVENT_ALLOCATION_TICK 10

enum
{
  THROWN_TYPE = GB_N_ROW_CELLS,
  MESSAGE,
  HRESULT,
  FLAGS,
  N_EXCEPTION_CELLS
};

enum
{
  ALLOCATED_TYPE = GB_N_ROW_CELLS,
  SIZE,
  HEAP_KIND,
  OBJECT_SIZE,
  N_TICK_CELLS
};

static const GbTableWriterColumn exception_columns[N_EXCEPTION_CELLS] = {
  [THROWN_TYPE] = { "type", GB_CELL_TEXT },
  [MESSAGE] = { "message", GB_CELL_TEXT },
  [HRESULT] = { "hresult" },
  [FLAGS] = { "flags" },
};
static const GbTableWriterColumn tick_columns[N_TICK_CELLS] = {
  [ALLOCATED_TYPE] = { "type", GB_CELL_TEXT },
  [SIZE] = { "size" },
  [HEAP_KIND] = { "heap_kind" },
  [OBJECT_SIZE] = { "object_size" },
};
static const GbTableWriterSchema exception_schema = { GB_EXCEPTION_TABLE, exception_columns,
                                                      N_EXCEPTION_CELLS };
static const GbTableWriterSchema tick_schema = { GB_ALLOCATION_TICK_TABLE, tick_columns, N_TICK_CELLS };

typedef struct
{
  GbTableWriter *exceptions;
  GbTableWriter *ticks;
} Tracker;

static void
add_exception (const Tracker *tracker, GbLogged *event)
{
  GbTextPool *texts = event->etw->builder->texts;
  gint64 cells[N_EXCEPTION_CELLS] = { [THROWN_TYPE] = GB_NULL, GB_NULL, GB_NULL, GB_NULL };

  if (event->version >= 1)
    {
      cells[THROWN_TYPE] = gb_text_pool_read (texts, &event->payload);
      cells[MESSAGE] = gb_text_pool_read (texts, &event->payload);
    }
  /* A throw still counts if the rest cannot be found, as when its message was left out. */
  if (event->version >= 1 && event->payload.size >= event->pointer_size + 6)
    {
      gb_logged_pointer (event);
      cells[HRESULT] = gb_cursor_u32 (&event->payload);
      cells[FLAGS] = gb_cursor_u16 (&event->payload);
    }
  else
    cells[MESSAGE] = GB_NULL;
  gb_table_writer_add_with_stack (tracker->exceptions, gb_logged_instant (event), event->actor, cells);
}

static void
add_tick (const Tracker *tracker, GbLogged *event)
{
  GbCursor *payload = &event->payload;
  gint64 cells[N_TICK_CELLS] = { [ALLOCATED_TYPE] = GB_NULL, [OBJECT_SIZE] = GB_NULL };

  cells[SIZE] = gb_cursor_u32 (payload);
  cells[HEAP_KIND] = gb_cursor_u32 (payload);
  if (event->version >= 2)
    {
      gb_cursor_u16 (payload);

      gint64 wide_size = gb_logged_wide_size (event);

      /* The wide field is believed only if it agrees with the narrow one. */
      if ((guint32) wide_size == cells[SIZE])
        cells[SIZE] = wide_size;
      gb_logged_pointer (event);
      cells[ALLOCATED_TYPE] = gb_text_pool_read (event->etw->builder->texts, payload);
    }
  if (event->version >= 4 && gb_cursor_take (payload, 4 + event->pointer_size) != NULL)
    cells[OBJECT_SIZE] = gb_logged_wide_size (event);
  if (!payload->overrun)
    gb_table_writer_add_with_stack (tracker->ticks, gb_logged_instant (event), event->actor, cells);
}

static void
add (gpointer tracker, GbLogged *event)
{
  (event->id == EVENT_ALLOCATION_TICK ? add_tick : add_exception) (tracker, event);
}

static void
init (gpointer tracker, GbEtwImport *etw)
{
  ((Tracker *) tracker)->exceptions = gb_table_writer_new (etw->builder, &exception_schema, tracker);
  ((Tracker *) tracker)->ticks = gb_table_writer_new (etw->builder, &tick_schema, tracker);
}

const GbTrackerClass gb_managed_tracker = { sizeof (Tracker), init, add };
