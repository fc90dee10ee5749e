/* The machine's memory, which Windows counts twice a second. A count gives a row for each category, which
 * lasts until the next. In pages, each number as wide as a pointer:
 *
 *   zero, free, modified, modified no-write, bad, standby[levels], repurposed[levels],
 *   modified for the page file, paged pool, nonpaged pool, locked, committed
 *
 * The Kernel-Memory provider puts a byte with the levels first. The kernel's own event has eight levels, and
 * may end before the pools. */
#include "import/formats/etl/trackers/gb-machine-tracker.h"
#include "import/formats/etl/trackers/gb-tracker.h"

#define KERNEL_LEVELS 8

enum
{
  CATEGORY = GB_N_ROW_CELLS,
  SIZE,
  N_CELLS
};

typedef struct
{
  GbTableWriter *table_writer;
  const GbEtwImport *etw;
} Tracker;

/* Active pages are those on no list, and the size of RAM comes in the closing rundown. */
static gboolean
find_active (gpointer tracker, guint32 row, gint64 *cells)
{
  gint64 memory_bytes = gb_machine_tracker_get_memory_bytes (((const Tracker *) tracker)->etw->machine);

  if (cells[CATEGORY] != GB_MEMORY_ACTIVE)
    return TRUE;
  cells[SIZE] = memory_bytes - cells[SIZE];
  return memory_bytes > 0 && cells[SIZE] >= 0;
}

static const GbTableWriterColumn columns[N_CELLS] = { [CATEGORY] = { "category" }, [SIZE] = { "size" } };
static const GbTableWriterSchema schema = { GB_MEMORY_TABLE, columns, N_CELLS, find_active };

static gint64
add_up (GbLogged *event, guint count)
{
  gint64 bytes = 0;

  for (guint i = 0; i < count; i++)
    bytes += gb_logged_pages (event);
  return bytes;
}

static void
add (gpointer tracker, GbLogged *event)
{
  GbTableWriter *table_writer = ((const Tracker *) tracker)->table_writer;
  gboolean is_from_provider = event->group == GB_GROUP_NONE;
  guint n_levels = is_from_provider ? gb_cursor_u8 (&event->payload) : KERNEL_LEVELS;
  gint64 sizes[GB_N_MEMORY_CATEGORIES] = { 0 };

  sizes[GB_MEMORY_FREE] = add_up (event, 2);
  sizes[GB_MEMORY_MODIFIED] = add_up (event, 2);
  sizes[GB_MEMORY_BAD] = add_up (event, 1);
  sizes[GB_MEMORY_STANDBY] = add_up (event, n_levels);
  add_up (event, n_levels + 1);

  const gsize uses_bytes = (gsize) (GB_N_MEMORY_CATEGORIES - GB_MEMORY_PAGED_POOL) * event->pointer_size;
  const guint n_categories =
    is_from_provider || event->payload.size >= uses_bytes ? GB_N_MEMORY_CATEGORIES : GB_MEMORY_PAGED_POOL;

  for (guint category = GB_MEMORY_PAGED_POOL; category < n_categories; category++)
    sizes[category] = add_up (event, 1);
  if (event->payload.overrun)
    return;
  for (guint category = GB_MEMORY_MODIFIED; category <= GB_MEMORY_BAD; category++)
    sizes[GB_MEMORY_ACTIVE] += sizes[category];
  for (guint category = 0; category < n_categories; category++)
    {
      gb_table_writer_end_held (table_writer, category, event->time_ns);
      if (category != GB_MEMORY_BAD || sizes[category] > 0)
        gb_table_writer_hold (
          table_writer, category,
          gb_table_writer_add (table_writer, (GbRange){ event->time_ns, GB_NULL }, GB_NOBODY,
                               (const gint64[N_CELLS]){ [CATEGORY] = category, [SIZE] = sizes[category] }));
    }
}

static void
init (gpointer tracker, GbEtwImport *etw)
{
  *(Tracker *) tracker = (Tracker){ gb_table_writer_new (etw->builder, &schema, tracker), etw };
}

const GbTrackerClass gb_memory_tracker = { sizeof (Tracker), init, add };
