/* .NET's garbage collections. A blocking one is logged as
 *
 *   suspend, start, stop, heap statistics, restart
 *
 * A background one starts in such a pause, runs beside the program and beside blocking ones, and pauses it
 * again before it stops. A pause goes to the last collection that started in it, else to the background one.
 */
#include "import/formats/etl/trackers/gb-tracker.h"

enum
{
  EVENT_START = 1,
  EVENT_STOP = 2,
  EVENT_RESTARTED = 3,
  EVENT_HEAP_STATISTICS = 4,
  EVENT_SUSPENDING = 9,
};
enum
{
  SUSPEND_FOR_GC = 1,
  SUSPEND_FOR_GC_PREPARATION = 6,
};

#define TYPE_BACKGROUND 1
#define N_GENERATIONS 5

enum
{
  NUMBER = GB_N_ROW_CELLS,
  GENERATION,
  REASON,
  TYPE,
  PAUSE,
  HEAP_SIZE,
  PROMOTED,
  PINNED_OBJECTS,
  FIRST_GENERATION_SIZE,
  N_CELLS = FIRST_GENERATION_SIZE + N_GENERATIONS
};

static const GbTableWriterColumn columns[N_CELLS] = {
  [NUMBER] = { "number" },
  [GENERATION] = { "generation" },
  [REASON] = { "reason" },
  [TYPE] = { "type" },
  [PAUSE] = { "pause" },
  [HEAP_SIZE] = { "heap_size" },
  [PROMOTED] = { "promoted" },
  [PINNED_OBJECTS] = { "pinned_objects" },
  [FIRST_GENERATION_SIZE] = { "size_0" },
  { "size_1" },
  { "size_2" },
  { "size_large" },
  { "size_pinned" },
};
static const GbTableWriterSchema schema = { GB_COLLECTION_TABLE, columns, N_CELLS };

typedef struct
{
  guint32 row;
  gint64 number; /* GB_NULL if there has been none */
  gint64 pause_ns;
  gboolean is_running;
} Collection;

typedef struct
{
  Collection blocking;
  Collection background;
  Collection *paused; /* that started in this pause, or NULL */
  guint32 stopped_row;
  gint64 suspended_ns; /* GB_NULL outside a pause */
} Runtime;

typedef struct
{
  GbTableWriter *table_writer;
  GHashTable *runtimes; /* by process */
} Tracker;

static Runtime *
get_runtime (const Tracker *tracker, guint32 process)
{
  Runtime *runtime = g_hash_table_lookup (tracker->runtimes, GUINT_TO_POINTER (process));

  if (runtime == NULL)
    {
      runtime = g_new (Runtime, 1);
      *runtime = (Runtime){ { .number = GB_NULL }, { .number = GB_NULL }, NULL, GB_NO_ROW, GB_NULL };
      g_hash_table_insert (tracker->runtimes, GUINT_TO_POINTER (process), runtime);
    }
  return runtime;
}

static void
start (GbTableWriter *table_writer, Runtime *runtime, GbLogged *event)
{
  gint64 cells[N_CELLS];

  for (guint i = 0; i < N_CELLS; i++)
    cells[i] = GB_NULL;
  cells[NUMBER] = gb_cursor_u32 (&event->payload);
  cells[GENERATION] = event->version >= 1 ? gb_cursor_u32 (&event->payload) : GB_NULL;
  cells[REASON] = gb_cursor_u32 (&event->payload);
  cells[TYPE] = event->version >= 1 ? gb_cursor_u32 (&event->payload) : GB_NULL;

  Collection *collection = cells[TYPE] == TYPE_BACKGROUND ? &runtime->background : &runtime->blocking;

  /* Some runtimes log each start twice, in two versions. */
  if (event->payload.overrun || (collection->is_running && collection->number == cells[NUMBER]))
    return;
  *collection = (Collection){ gb_table_writer_add_with_stack (table_writer, gb_logged_instant (event),
                                                              event->actor, cells),
                              cells[NUMBER], 0, TRUE };
  runtime->paused = collection;
}

static void
stop (GbTableWriter *table_writer, Runtime *runtime, GbLogged *event)
{
  guint32 number = gb_cursor_u32 (&event->payload);
  guint32 generation =
    event->version >= 1 ? gb_cursor_u32 (&event->payload) : gb_cursor_u16 (&event->payload);
  Collection *collection = runtime->background.number == number ? &runtime->background : &runtime->blocking;

  runtime->stopped_row = GB_NO_ROW;
  if (event->payload.overrun || collection->number != number)
    return;
  collection->is_running = FALSE;
  runtime->stopped_row = collection->row;
  gb_table_writer_set (table_writer, collection->row, GB_ROW_END, event->time_ns);
  gb_table_writer_set (table_writer, collection->row, GENERATION, generation);
}

static void
add_statistics (GbTableWriter *table_writer, const Runtime *runtime, GbLogged *event)
{
  guint n_generations = event->version >= 2 ? N_GENERATIONS : N_GENERATIONS - 1;
  gint64 cells[N_CELLS] = { 0 };

  for (guint i = 0; i < N_GENERATIONS; i++)
    {
      /* The pinned heap came later, and follows the other counts. */
      if (i == N_GENERATIONS - 1)
        {
          gb_cursor_take (&event->payload, 16);
          cells[PINNED_OBJECTS] = gb_cursor_u32 (&event->payload);
          gb_cursor_take (&event->payload, i < n_generations ? 10 : 0);
        }
      if (i == n_generations)
        break;
      cells[FIRST_GENERATION_SIZE + i] = gb_logged_wide_size (event);
      cells[HEAP_SIZE] += cells[FIRST_GENERATION_SIZE + i];
      cells[PROMOTED] += gb_logged_wide_size (event);
    }
  if (event->payload.overrun || runtime->stopped_row == GB_NO_ROW)
    return;
  for (guint cell = HEAP_SIZE; cell < FIRST_GENERATION_SIZE + n_generations; cell++)
    gb_table_writer_set (table_writer, runtime->stopped_row, cell, cells[cell]);
}

static void
suspend (Runtime *runtime, GbLogged *event)
{
  guint32 reason = event->version >= 1 ? gb_cursor_u32 (&event->payload) : gb_cursor_u16 (&event->payload);

  runtime->suspended_ns =
    reason == SUSPEND_FOR_GC || reason == SUSPEND_FOR_GC_PREPARATION ? event->time_ns : GB_NULL;
  runtime->paused = runtime->background.is_running ? &runtime->background : NULL;
}

static void
restart (GbTableWriter *table_writer, Runtime *runtime, gint64 time_ns)
{
  Collection *collection = runtime->paused;

  if (collection != NULL && runtime->suspended_ns != GB_NULL)
    {
      gint64 pause_ns = collection->pause_ns + MAX (time_ns - runtime->suspended_ns, 0);

      collection->pause_ns = MIN (pause_ns, GB_TIME_LIMIT);
      gb_table_writer_set (table_writer, collection->row, PAUSE, collection->pause_ns);
    }
  runtime->suspended_ns = GB_NULL;
}

static void
add (gpointer data, GbLogged *event)
{
  const Tracker *tracker = data;
  Runtime *runtime = get_runtime (tracker, event->actor.process);

  if (event->id == EVENT_START)
    start (tracker->table_writer, runtime, event);
  else if (event->id == EVENT_STOP)
    stop (tracker->table_writer, runtime, event);
  else if (event->id == EVENT_HEAP_STATISTICS)
    add_statistics (tracker->table_writer, runtime, event);
  else if (event->id == EVENT_SUSPENDING)
    suspend (runtime, event);
  else if (event->id == EVENT_RESTARTED)
    restart (tracker->table_writer, runtime, event->time_ns);
}

static void
init (gpointer tracker, GbEtwImport *etw)
{
  *(Tracker *) tracker = (Tracker){ gb_table_writer_new (etw->builder, &schema, tracker),
                                    g_hash_table_new_full (NULL, NULL, NULL, g_free) };
}

static void
clear (gpointer tracker)
{
  g_hash_table_unref (((Tracker *) tracker)->runtimes);
}

const GbTrackerClass gb_collection_tracker = { sizeof (Tracker), init, add, NULL, clear };
