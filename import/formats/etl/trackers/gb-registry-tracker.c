/* Registry operations. Each has the address of a key's control block, and a name that is relative to it. The
 * blocks are named as file keys are. */
#include "import/formats/etl/trackers/gb-tracker.h"
#include "model/base/gb-id-map.h"

enum
{
  OPCODE_BLOCK_BEGINS = 22,
  OPCODE_BLOCK_ENDS,
  OPCODE_OPENING_RUNDOWN,
  OPCODE_CLOSING_RUNDOWN,
};

enum
{
  OPERATION = GB_N_ROW_CELLS,
  STATUS,
  BASE,
  REMAINDER,
  PATH,
  SERVICE,
  N_CELLS
};

typedef struct
{
  GbTableWriter *table_writer;
  GbTraceBuilder *builder;
  GbNames *blocks;
  GbIdMap joined; /* (base, remainder) -> path + 1 */
} Tracker;

static gboolean
join_path (gpointer data, guint32 row, gint64 *cells)
{
  Tracker *tracker = data;

  if (cells[REMAINDER] == GB_NULL)
    {
      cells[PATH] = cells[BASE];
      return TRUE;
    }

  guint32 *known = gb_id_map_slot (
    &tracker->joined, gb_id_pair (cells[BASE] != GB_NULL ? cells[BASE] : GB_NO_ID, cells[REMAINDER]));

  if (*known == 0)
    {
      const char *base = gb_text_pool_get (tracker->builder->paths, cells[BASE]);
      const char *remainder = gb_text_pool_get (tracker->builder->texts, cells[REMAINDER]);
      g_autofree char *path =
        g_strconcat (base, *base != '\0' && *remainder != '\\' ? "\\" : "", remainder, NULL);

      *known = gb_text_pool_add (tracker->builder->paths, path) + 1;
    }
  cells[PATH] = *known - 1;
  return TRUE;
}

static const GbTableWriterColumn columns[N_CELLS] = {
  [OPERATION] = { "operation" },
  [STATUS] = { "status" },
  [BASE] = { "base", GB_CELL_PATH },
  [REMAINDER] = { "remainder", GB_CELL_TEXT },
  [PATH] = { "path" },
  [SERVICE] = { "service", GB_CELL_SERVICE },
};
static const GbTableWriterSchema schema = { GB_REGISTRY_TABLE, columns, N_CELLS, join_path };

static void
add (gpointer data, GbLogged *event)
{
  const Tracker *tracker = data;
  gint64 cells[N_CELLS] = { [OPERATION] = event->id };

  /* Those of Windows XP and 2003 have another layout. */
  if (event->version < 2)
    return;

  GbRange time = gb_logged_read_span (event);

  cells[STATUS] = gb_cursor_u32 (&event->payload);
  gb_cursor_u32 (&event->payload);

  guint64 block = gb_logged_pointer (event);

  if (event->payload.overrun)
    return;
  if (event->id >= OPCODE_BLOCK_BEGINS && event->id <= OPCODE_CLOSING_RUNDOWN)
    {
      gb_names_tell (tracker->blocks, block,
                     event->id == OPCODE_BLOCK_BEGINS ? GB_NAME_BEGINS
                     : event->id == OPCODE_BLOCK_ENDS ? GB_NAME_ENDS
                                                      : GB_NAME_HOLDS,
                     gb_text_pool_read (tracker->builder->paths, &event->payload));
      return;
    }
  cells[BASE] = block != 0 ? gb_names_refer (tracker->blocks, block) : GB_NULL;
  cells[REMAINDER] = gb_text_pool_read (tracker->builder->texts, &event->payload);
  gb_table_writer_add_with_stack (tracker->table_writer, time, event->actor, cells);
}

static void
init (gpointer tracker, GbEtwImport *etw)
{
  *(Tracker *) tracker = (Tracker){ gb_table_writer_new (etw->builder, &schema, tracker), etw->builder,
                                    gb_names_new (etw->builder->paths, gb_describe_unknown_key) };
}

static void
clear (gpointer data)
{
  Tracker *tracker = data;

  gb_names_free (tracker->blocks);
  gb_id_map_clear (&tracker->joined);
}

const GbTrackerClass gb_registry_tracker = { sizeof (Tracker), init, add, NULL, clear };
