/* .NET's just-in-time compiler. A method is compiled from its JittingStarted event to its load event on the
 * same thread. Its module may be named only in the closing rundown. */
#include "import/formats/etl/trackers/gb-tracker.h"
#include "model/base/gb-hash.h"

enum
{
  EVENT_LOAD = 141,
  EVENT_LOAD_VERBOSE = 143,
  EVENT_STARTED = 145,
  FIRST_MODULE_EVENT = 152,
};

#define TIER_SHIFT 7
#define TIER_MASK 7

enum
{
  METHOD = GB_N_ROW_CELLS,
  SIGNATURE,
  MODULE,
  IL_SIZE,
  NATIVE_SIZE,
  TIER,
  N_CELLS
};

static const GbTableWriterColumn columns[N_CELLS] = {
  [METHOD] = { "method", GB_CELL_TEXT }, [SIGNATURE] = { "signature", GB_CELL_TEXT },
  [MODULE] = { "module", GB_CELL_TEXT }, [IL_SIZE] = { "il_size" },
  [NATIVE_SIZE] = { "native_size" },     [TIER] = { "tier" },
};
static const GbTableWriterSchema schema = { GB_JIT_TABLE, columns, N_CELLS };

typedef struct
{
  GbTableWriter *table_writer;
  GbTextPool *texts;
  GbNames *modules;
} Tracker;

/* The runtime's ids are unique only within a process. */
static guint64
read_key (GbLogged *event, guint32 owner)
{
  guint64 id = gb_cursor_u64 (&event->payload);

  return gb_hash (&id, sizeof id, owner);
}

static void
add_module (const Tracker *tracker, GbLogged *event)
{
  guint64 key = read_key (event, event->actor.process);

  gb_cursor_take (&event->payload, 16);

  g_autofree char *path = gb_cursor_utf16 (&event->payload);
  const char *last_folder = strrchr (path, '\\');

  gb_names_tell (tracker->modules, key, GB_NAME_HOLDS,
                 gb_text_pool_add (tracker->texts, last_folder != NULL ? last_folder + 1 : path));
  /* gb-method-tracker.c reads this event too, and counts it if it is short. */
  event->payload.overrun = FALSE;
}

static void
add_start (const Tracker *tracker, GbLogged *event)
{
  GbCursor *payload = &event->payload;
  gint64 cells[N_CELLS] = { [NATIVE_SIZE] = GB_NULL, [TIER] = GB_NULL };
  guint64 key = read_key (event, event->actor.thread);

  cells[MODULE] = gb_names_refer (tracker->modules, read_key (event, event->actor.process));
  gb_cursor_u32 (payload);
  cells[IL_SIZE] = gb_cursor_u32 (payload);
  if (payload->overrun)
    return;

  g_autofree char *type = gb_cursor_utf16 (payload);
  g_autofree char *name = gb_cursor_utf16 (payload);
  g_autofree char *whole = g_strconcat (type, *type != '\0' ? "::" : "", name, NULL);

  cells[METHOD] = gb_text_pool_add (tracker->texts, whole);
  cells[SIGNATURE] = gb_text_pool_read (tracker->texts, payload);
  gb_table_writer_hold (
    tracker->table_writer, key,
    gb_table_writer_add_with_stack (tracker->table_writer, gb_logged_instant (event), event->actor, cells));
}

static void
add_load (const Tracker *tracker, GbLogged *event)
{
  enum
  {
    SIZE_OFFSET = 24,
    FLAGS_OFFSET = 32
  };

  if (event->payload.size < FLAGS_OFFSET + 4)
    return;

  const guint8 *fields = event->payload.data;
  guint32 row =
    gb_table_writer_end_held (tracker->table_writer, read_key (event, event->actor.thread), event->time_ns);

  if (row == GB_NO_ROW)
    return;
  gb_table_writer_set (tracker->table_writer, row, NATIVE_SIZE, gb_read_u32 (fields + SIZE_OFFSET));
  gb_table_writer_set (tracker->table_writer, row, TIER,
                       gb_read_u32 (fields + FLAGS_OFFSET) >> TIER_SHIFT & TIER_MASK);
}

static void
add (gpointer tracker, GbLogged *event)
{
  if (event->id >= FIRST_MODULE_EVENT)
    add_module (tracker, event);
  else if (event->id == EVENT_STARTED)
    add_start (tracker, event);
  else if (event->id == EVENT_LOAD || event->id == EVENT_LOAD_VERBOSE)
    add_load (tracker, event);
}

static void
init (gpointer tracker, GbEtwImport *etw)
{
  *(Tracker *) tracker = (Tracker){ gb_table_writer_new (etw->builder, &schema, tracker), etw->builder->texts,
                                    gb_names_new (etw->builder->texts, NULL) };
}

static void
clear (gpointer tracker)
{
  gb_names_free (((Tracker *) tracker)->modules);
}

const GbTrackerClass gb_jit_tracker = { sizeof (Tracker), init, add, NULL, clear };
