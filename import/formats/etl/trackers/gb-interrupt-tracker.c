/* DPCs and interrupt service routines. Each is logged as it returns, so those that interrupted it have been
 * logged by then. A row is one fragment: a stretch between those.
 *
 * The driver framework, Wdf01000.sys, owns the routines of most drivers. From within each it logs the
 * driver's callback, which is then the row's routine. */
#include "import/core/gb-interrupt-rows.h"
#include "import/formats/etl/trackers/gb-tracker.h"

enum
{
  OPCODE_MESSAGE_INTERRUPT = 50,
  OPCODE_THREADED_DPC = 66,
  OPCODE_INTERRUPT = 67,
  OPCODE_DPC = 68,
  OPCODE_TIMER_DPC = 69,
  OPCODE_IO_TIMER = 70,
  OPCODE_FRAMEWORK_INTERRUPT = 96,
  OPCODE_FRAMEWORK_DPC = 98,
};

/* If a routine is interrupted more often than this, the earliest interruptions count as its own time. */
#define MAX_NESTED 4096

/* Routines nest no deeper than there are interrupt levels. */
#define MAX_CALLBACKS 32

typedef struct
{
  gint64 time_ns;
  guint64 address;
  gboolean is_interrupt;
} Callback;

typedef struct
{
  GbTableWriter *table_writer;
  GArray *callbacks[GB_MAX_CPUS]; /* the Callbacks whose routines have not returned, oldest first */
  GArray *finished[GB_MAX_CPUS];  /* the GbRanges of the last routines that no other enclosed */
} Tracker;

static void
add_fragments (Tracker *tracker, const GbLogged *event, GbRange time, gint64 *cells)
{
  GArray **finished = &tracker->finished[event->record->cpu];

  if (*finished == NULL)
    *finished = g_array_new (FALSE, FALSE, sizeof (GbRange));

  const GbRange *others = (gconstpointer) (*finished)->data;
  guint first = (*finished)->len;
  gint64 from_ns = time.start_ns;
  gint64 exclusive_ns = 0;

  while (first > 0 && others[first - 1].start_ns >= time.start_ns)
    first--;
  for (guint i = first; i < (*finished)->len; i++)
    {
      GbRange fragment = { from_ns, MIN (others[i].start_ns, time.end_ns) };

      from_ns = CLAMP (others[i].end_ns, from_ns, time.end_ns);
      if (gb_range_length (fragment) <= 0)
        continue;
      cells[GB_INTERRUPT_FRAGMENT]++;
      exclusive_ns += gb_range_length (fragment);
      gb_table_writer_add_with_stack (tracker->table_writer, fragment, event->actor, cells);
    }
  cells[GB_INTERRUPT_FRAGMENT]++;
  cells[GB_INTERRUPT_EXCLUSIVE] = exclusive_ns + time.end_ns - from_ns;
  gb_table_writer_add_with_stack (tracker->table_writer, (GbRange){ from_ns, time.end_ns }, event->actor,
                                  cells);

  g_array_set_size (*finished, first);
  if (first == 2 * MAX_NESTED)
    g_array_remove_range (*finished, 0, MAX_NESTED);
  g_array_append_val (*finished, time);
}

static GbRoutineKind
get_kind (guint opcode)
{
  if (opcode == OPCODE_TIMER_DPC || opcode == OPCODE_IO_TIMER)
    return GB_ROUTINE_TIMER_DPC;
  return opcode == OPCODE_DPC            ? GB_ROUTINE_DPC
         : opcode == OPCODE_THREADED_DPC ? GB_ROUTINE_THREADED_DPC
                                         : GB_ROUTINE_INTERRUPT;
}

static void
add_callback (Tracker *tracker, GbLogged *event)
{
  GArray **callbacks = &tracker->callbacks[event->record->cpu];
  Callback callback = { event->time_ns, gb_logged_pointer (event), event->id != OPCODE_FRAMEWORK_DPC };

  if (callback.address == 0)
    return;
  if (*callbacks == NULL)
    *callbacks = g_array_new (FALSE, FALSE, sizeof (Callback));
  if ((*callbacks)->len == MAX_CALLBACKS)
    g_array_remove_index (*callbacks, 0);
  g_array_append_val (*callbacks, callback);
}

/* The first callback since the routine's start, or else its own @address. */
static guint64
take_callback (GArray *callbacks, gint64 start_ns, gboolean is_interrupt, guint64 address)
{
  for (guint i = callbacks != NULL ? callbacks->len : 0; i-- > 0;)
    {
      const Callback *callback = &g_array_index (callbacks, Callback, i);

      if (callback->time_ns < start_ns)
        break;
      if (callback->is_interrupt == is_interrupt)
        {
          address = callback->address;
          g_array_remove_index (callbacks, i);
        }
    }
  return address;
}

static void
add_routine (Tracker *tracker, GbLogged *event)
{
  GbCursor *payload = &event->payload;
  GbRange time = gb_logged_read_span (event);
  gint64 cells[GB_N_INTERRUPT_CELLS] = { [GB_INTERRUPT_KIND] = get_kind (event->id),
                                         [GB_INTERRUPT_CPU] = event->record->cpu,
                                         [GB_INTERRUPT_VECTOR] = GB_NULL,
                                         [GB_INTERRUPT_RETURNED] = GB_NULL,
                                         [GB_INTERRUPT_MESSAGE] = GB_NULL,
                                         [GB_INTERRUPT_ENTERED] = time.start_ns,
                                         [GB_INTERRUPT_LEFT] = time.end_ns,
                                         [GB_INTERRUPT_EXCLUSIVE] = GB_NULL };

  cells[GB_INTERRUPT_ROUTINE] = cells[GB_INTERRUPT_ADDRESS] =
    (gint64) take_callback (tracker->callbacks[event->record->cpu], time.start_ns,
                            cells[GB_INTERRUPT_KIND] == GB_ROUTINE_INTERRUPT, gb_logged_pointer (event));
  if (cells[GB_INTERRUPT_KIND] == GB_ROUTINE_INTERRUPT)
    cells[GB_INTERRUPT_RETURNED] = gb_cursor_u8 (payload);
  if (cells[GB_INTERRUPT_KIND] == GB_ROUTINE_INTERRUPT && event->version >= 2)
    cells[GB_INTERRUPT_VECTOR] = gb_cursor_u16 (payload);
  if (event->id == OPCODE_MESSAGE_INTERRUPT && gb_cursor_take (payload, 1) != NULL)
    cells[GB_INTERRUPT_MESSAGE] = gb_cursor_u32 (payload);
  if (!payload->overrun)
    add_fragments (tracker, event, time, cells);
}

static void
add (gpointer tracker, GbLogged *event)
{
  if (event->record->cpu < GB_MAX_CPUS)
    (event->id >= OPCODE_FRAMEWORK_INTERRUPT ? add_callback : add_routine) (tracker, event);
}

static void
init (gpointer tracker, GbEtwImport *etw)
{
  ((Tracker *) tracker)->table_writer = gb_table_writer_new (etw->builder, &gb_interrupt_schema, tracker);
}

static void
clear (gpointer tracker)
{
  for (guint cpu = 0; cpu < GB_MAX_CPUS; cpu++)
    {
      g_clear_pointer (&((Tracker *) tracker)->callbacks[cpu], g_array_unref);
      g_clear_pointer (&((Tracker *) tracker)->finished[cpu], g_array_unref);
    }
}

const GbTrackerClass gb_interrupt_tracker = { sizeof (Tracker), init, add, NULL, clear };
