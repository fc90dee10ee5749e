/* The heaps of the processes that have heap tracing switched on. A heap is a scope of its process. */
#include "import/formats/etl/trackers/gb-allocations.h"

enum
{
  OPCODE_ALLOCATE = 33,
  OPCODE_REALLOCATE,
  OPCODE_DESTROY,
  OPCODE_FREE,
};

enum
{
  HEAP = GB_N_BLOCK_CELLS,
  SOURCE,
  IS_REALLOC,
  N_CELLS
};

static const GbTableWriterColumn columns[N_CELLS] = {
  GB_BLOCK_COLUMNS,
  [HEAP] = { "heap" },
  [SOURCE] = { "source" },
  [IS_REALLOC] = { "is_realloc" },
};
static const GbTableWriterSchema schema = { GB_HEAP_TABLE, columns, N_CELLS };

static void
open_block (GbAllocations *allocations, GbLogged *event, GbPlace place, gint64 size)
{
  gint64 cells[N_CELLS] = { [HEAP] = (gint64) place.scope,
                            [SOURCE] = event->payload.size >= 4 ? gb_cursor_u32 (&event->payload) : GB_NULL,
                            [IS_REALLOC] = event->id == OPCODE_REALLOCATE };

  /* An allocation that failed has no address. */
  if (!event->payload.overrun && place.address != 0)
    gb_allocations_open (allocations, event, FALSE, place, size, cells);
}

static void
reallocate (GbAllocations *allocations, GbLogged *event, GbPlace place)
{
  GbPlace old = place;

  place.address = gb_logged_pointer (event);
  old.address = gb_logged_pointer (event);

  gint64 size = gb_logged_size (event);

  gb_logged_size (event);
  if (event->payload.overrun || place.address == 0)
    return;

  /* To move a block the heap allocates and frees, and has logged both. By now another thread may have been
   * given the old address. */
  const GbAllocatedBlock *moved =
    place.address != old.address ? gb_allocations_find (allocations, place) : NULL;

  if (moved != NULL && moved->size == size)
    {
      gb_table_writer_set (allocations->table_writer, moved->row, IS_REALLOC, TRUE);
      return;
    }
  gb_allocations_close (allocations, gb_allocations_find (allocations, old), event, GB_RELEASE_REALLOCATED);
  open_block (allocations, event, place, size);
}

static void
add (gpointer allocations, GbLogged *event)
{
  GbPlace place = { event->actor.process, gb_logged_pointer (event) };
  gint64 size = event->id == OPCODE_ALLOCATE ? gb_logged_size (event) : 0;

  if (event->id == OPCODE_ALLOCATE || event->id == OPCODE_FREE)
    place.address = gb_logged_pointer (event);
  if (event->payload.overrun)
    return;
  if (event->id == OPCODE_ALLOCATE)
    open_block (allocations, event, place, size);
  else if (event->id == OPCODE_FREE)
    gb_allocations_close (allocations, gb_allocations_find (allocations, place), event, GB_RELEASE_FREED);
  else if (event->id == OPCODE_DESTROY)
    gb_allocations_close_scope (allocations, place, event, GB_RELEASE_HEAP_DESTROYED);
  else
    reallocate (allocations, event, place);
}

static void
init (gpointer allocations, GbEtwImport *etw)
{
  gb_allocations_init (allocations, etw, &schema);
}

const GbTrackerClass gb_heap_tracker = { sizeof (GbAllocations), init, add, gb_allocations_end_process,
                                         gb_allocations_clear };
