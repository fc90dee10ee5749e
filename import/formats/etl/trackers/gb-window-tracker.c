/* The focus and the stalls of windows, from the Win32k provider. A stall is logged by its own thread when
 * that answers again, and tells in milliseconds how long it lasted. One that is not over shows in the rundown
 * of threads, which a recorder asks for as it saves. */
#include "import/formats/etl/trackers/gb-tracker.h"
#include "model/base/gb-id-map.h"

enum
{
  EVENT_FOCUS_CHANGE = 2,
  EVENT_THREAD_RUNDOWN = 36,
  EVENT_INPUT_DELAY = 37,
  EVENT_MESSAGE_CHECK_DELAY = 38,
  EVENT_PACKAGED_INPUT_DELAY = 172,
  EVENT_PACKAGED_MESSAGE_CHECK_DELAY = 173,
};

#define FOCUS_KEY 0
/* The rundown lists every thread that has windows. Input that has waited less is no stall. */
#define LEAST_OPEN_DELAY_NS (200 * GB_NS_PER_MS)

enum
{
  IS_MESSAGE_CHECK = GB_N_ROW_CELLS,
  FLAGS,
  SINCE_INPUT_REMOVE,
  SINCE_OLDEST_INPUT,
  CLASS,
  TOP_CLASS,
  PATH,
  MESSAGE,
  WPARAM,
  IS_OPEN,
  IS_REPLACED,
  N_CELLS
};

static const GbTableWriterColumn delay_columns[N_CELLS] = {
  [IS_MESSAGE_CHECK] = { "is_message_check" },
  [FLAGS] = { "flags" },
  [SINCE_INPUT_REMOVE] = { "since_input_remove" },
  [SINCE_OLDEST_INPUT] = { "since_oldest_input" },
  [CLASS] = { "class", GB_CELL_TEXT },
  [TOP_CLASS] = { "top_class", GB_CELL_TEXT },
  [PATH] = { "path", GB_CELL_PATH },
  [MESSAGE] = { "message" },
  [WPARAM] = { "wparam" },
  [IS_OPEN] = { "is_open" },
};

static gboolean
is_kept (gpointer tracker, guint32 row, gint64 *cells)
{
  return !cells[IS_REPLACED];
}

static const GbTableWriterSchema delay_schema = { GB_DELAY_TABLE, delay_columns, N_CELLS, is_kept };
static const GbTableWriterSchema focus_schema = { GB_FOCUS_TABLE, NULL, GB_N_ROW_CELLS };

typedef struct
{
  gint64 seen_ns;
  guint32 row;
} OpenDelay;

typedef struct
{
  GbTableWriter *focus;
  GbTableWriter *delays;
  gboolean has_changed_focus;
  GArray *open_delays;
  GbIdMap open_links; /* thread -> index in open_delays + 1 */
} Tracker;

static void
add_focus_change (Tracker *tracker, GbLogged *event)
{
  guint32 old_tid = gb_cursor_u32 (&event->payload);
  guint32 new_tid = gb_cursor_u32 (&event->payload);

  if (event->payload.overrun)
    return;
  if (!tracker->has_changed_focus && old_tid != 0)
    gb_table_writer_add (tracker->focus, (GbRange){ GB_NULL, event->time_ns },
                         gb_logged_find_thread (event, old_tid, event->time_ns), NULL);
  tracker->has_changed_focus = TRUE;
  gb_table_writer_end_held (tracker->focus, FOCUS_KEY, event->time_ns);
  if (new_tid != 0)
    gb_table_writer_hold (tracker->focus, FOCUS_KEY,
                          gb_table_writer_add (tracker->focus, (GbRange){ event->time_ns, GB_NULL },
                                               gb_logged_find_thread (event, new_tid, event->time_ns), NULL));
}

/* An unfinished delay is replaced by a later report of the same delay: one that starts before it was seen. */
static void
replace_open_delay (Tracker *tracker, guint32 thread, gint64 start_ns)
{
  const guint32 link = gb_id_map_take (&tracker->open_links, thread);
  const OpenDelay *open = link != 0 ? &g_array_index (tracker->open_delays, OpenDelay, link - 1) : NULL;

  if (open != NULL && start_ns < open->seen_ns)
    gb_table_writer_set (tracker->delays, open->row, IS_REPLACED, TRUE);
}

/* Windows 7 logs none of this. */
static void
read_window (GbLogged *event, gint64 *cells)
{
  GbCursor *payload = &event->payload;

  cells[CLASS] = gb_text_pool_read (event->etw->builder->texts, payload);
  cells[TOP_CLASS] = gb_text_pool_read (event->etw->builder->texts, payload);
  /* A packaged program has its package and its application id in place of a path. */
  cells[PATH] = gb_text_pool_read (event->etw->builder->paths, payload);
  if (event->id >= EVENT_PACKAGED_INPUT_DELAY)
    g_free (gb_cursor_utf16 (payload));
  cells[MESSAGE] = gb_cursor_u32 (payload);
  cells[WPARAM] = (gint64) gb_cursor_u64 (payload);
}

/* Returns the time since the thread looked for messages, if the event @tells_check. */
static gint64
read_times (GbCursor *payload, gboolean tells_check, gint64 *cells)
{
  for (guint cell = CLASS; cell <= WPARAM; cell++)
    cells[cell] = GB_NULL;
  cells[FLAGS] = gb_cursor_u32 (payload);

  const gint64 unchecked_ns = tells_check ? gb_cursor_u32 (payload) * GB_NS_PER_MS : 0;

  cells[SINCE_INPUT_REMOVE] = gb_cursor_u32 (payload) * GB_NS_PER_MS;
  cells[SINCE_OLDEST_INPUT] = gb_cursor_u32 (payload) * GB_NS_PER_MS;
  return unchecked_ns;
}

static void
add_delay (Tracker *tracker, GbLogged *event)
{
  const gboolean is_check =
    event->id == EVENT_MESSAGE_CHECK_DELAY || event->id == EVENT_PACKAGED_MESSAGE_CHECK_DELAY;
  gint64 cells[N_CELLS] = { [IS_MESSAGE_CHECK] = is_check };
  const gint64 unchecked_ns = read_times (&event->payload, is_check, cells);
  const GbRange time = { event->time_ns - (is_check ? unchecked_ns : cells[SINCE_OLDEST_INPUT]),
                         event->time_ns };

  if (event->payload.size > 0)
    read_window (event, cells);
  if (event->payload.overrun)
    return;
  if (!is_check)
    replace_open_delay (tracker, event->actor.thread, time.start_ns);
  gb_table_writer_add_with_stack (tracker->delays, time, event->actor, cells);
}

/* An idle thread also goes long without looking for messages, so only waiting input counts as a stall. */
static void
add_rundown (Tracker *tracker, GbLogged *event)
{
  const guint32 tid = gb_cursor_u32 (&event->payload);
  gint64 cells[N_CELLS] = { [IS_OPEN] = TRUE };
  const gint64 unchecked_ns = read_times (&event->payload, TRUE, cells);
  const GbRange time = { event->time_ns - MIN (unchecked_ns, cells[SINCE_OLDEST_INPUT]), event->time_ns };

  if (event->payload.overrun || gb_range_length (time) < LEAST_OPEN_DELAY_NS)
    return;

  const GbActor actor = gb_logged_find_thread (event, tid, event->time_ns);
  const OpenDelay open = { event->time_ns, gb_table_writer_add (tracker->delays, time, actor, cells) };

  replace_open_delay (tracker, actor.thread, time.start_ns);
  *gb_id_map_slot (&tracker->open_links, actor.thread) = g_array_append_val (tracker->open_delays, open)->len;
}

static void
add (gpointer tracker, GbLogged *event)
{
  if (event->id == EVENT_FOCUS_CHANGE)
    add_focus_change (tracker, event);
  else if (event->id == EVENT_THREAD_RUNDOWN)
    add_rundown (tracker, event);
  else
    add_delay (tracker, event);
}

static void
init (gpointer tracker, GbEtwImport *etw)
{
  ((Tracker *) tracker)->focus = gb_table_writer_new (etw->builder, &focus_schema, tracker);
  ((Tracker *) tracker)->delays = gb_table_writer_new (etw->builder, &delay_schema, tracker);
  ((Tracker *) tracker)->open_delays = g_array_new (FALSE, FALSE, sizeof (OpenDelay));
}

static void
clear (gpointer tracker)
{
  g_array_unref (((Tracker *) tracker)->open_delays);
  gb_id_map_clear (&((Tracker *) tracker)->open_links);
}

const GbTrackerClass gb_window_tracker = { sizeof (Tracker), init, add, NULL, clear };
