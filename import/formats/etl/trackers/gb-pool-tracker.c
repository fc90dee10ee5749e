/* The kernel's pools. A block outlives the process that allocated it, and any thread may free it. */
#include "import/formats/etl/trackers/gb-allocations.h"

enum
{
  OPCODE_ALLOCATE = 32,
  OPCODE_SESSION_ALLOCATE,
  OPCODE_FREE,
  OPCODE_SESSION_FREE,
};

enum
{
  IS_PAGED = GB_N_BLOCK_CELLS,
  TAG,
  SESSION,
  N_CELLS
};

/* Marks a tag that the block must be freed with; it is no part of the name. */
#define PROTECTED_TAG 0x80000000u

static const GbTableWriterColumn columns[N_CELLS] = {
  GB_BLOCK_COLUMNS,
  [IS_PAGED] = { "is_paged" },
  [TAG] = { "tag" },
  [SESSION] = { "session" },
};
static const GbTableWriterSchema schema = { GB_POOL_TABLE, columns, N_CELLS };

static void
add (gpointer allocations, GbLogged *event)
{
  gboolean in_session = event->id == OPCODE_SESSION_ALLOCATE || event->id == OPCODE_SESSION_FREE;
  gboolean is_free = event->id >= OPCODE_FREE;
  gint64 cells[N_CELLS] = { 0 };

  cells[IS_PAGED] = gb_cursor_u32 (&event->payload) & 1;
  cells[TAG] = gb_cursor_u32 (&event->payload) & ~PROTECTED_TAG;

  gint64 size = gb_logged_size (event);
  GbPlace place = { GB_NO_ID, .address = gb_logged_pointer (event) };

  /* Each session has its own pool, at the same addresses. */
  cells[SESSION] = in_session ? gb_cursor_u32 (&event->payload) : GB_NULL;
  place.scope = cells[SESSION];
  if (event->payload.overrun || place.address == 0)
    return;

  GbAllocatedBlock *block = is_free ? gb_allocations_find (allocations, place) : NULL;

  /* A free tells the size and tag, so even a block that is older than the recording gets a row. */
  if (block == NULL)
    block = gb_allocations_open (allocations, event, is_free, place, size, cells);
  if (is_free)
    gb_allocations_close (allocations, block, event, GB_RELEASE_FREED);
}

static void
init (gpointer allocations, GbEtwImport *etw)
{
  gb_allocations_init (allocations, etw, &schema);
}

const GbTrackerClass gb_pool_tracker = { sizeof (GbAllocations), init, add, NULL, gb_allocations_clear };
