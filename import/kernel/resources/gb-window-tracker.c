/* The focus and the stalls of windows, from the Win32k provider. A stall is logged by its own thread when
 * that answers again, and tells in milliseconds how long it lasted. */
#include "import/kernel/resources/gb-tracker.h"

enum
{
  EVENT_FOCUS_CHANGE = 2,
  EVENT_INPUT_DELAY = 37,
  EVENT_MESSAGE_CHECK_DELAY = 38,
};

#define FOCUS_KEY 0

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
  N_CELLS
};

static const GbJournalColumn delay_columns[N_CELLS] = {
  [IS_MESSAGE_CHECK] = { "is_message_check" },
  [FLAGS] = { "flags" },
  [SINCE_INPUT_REMOVE] = { "since_input_remove" },
  [SINCE_OLDEST_INPUT] = { "since_oldest_input" },
  [CLASS] = { "class", GB_CELL_TEXT },
  [TOP_CLASS] = { "top_class", GB_CELL_TEXT },
  [PATH] = { "path", GB_CELL_PATH },
  [MESSAGE] = { "message" },
  [WPARAM] = { "wparam" },
};
static const GbJournalSchema delay_schema = { GB_DELAY_TABLE, delay_columns, N_CELLS };
static const GbJournalSchema focus_schema = { GB_FOCUS_TABLE, NULL, GB_N_ROW_CELLS };

typedef struct
{
  GbJournal *focus;
  GbJournal *delays;
  gboolean has_changed_focus;
} Tracker;

static void
add_focus_change (Tracker *tracker, GbLogged *event)
{
  guint32 old_tid = gb_cursor_u32 (&event->payload);
  guint32 new_tid = gb_cursor_u32 (&event->payload);

  if (event->payload.overrun)
    return;
  if (!tracker->has_changed_focus && old_tid != 0)
    gb_journal_add (tracker->focus, (GbRange){ GB_NULL, event->time_ns },
                    gb_logged_find_thread (event, old_tid, event->time_ns), NULL);
  tracker->has_changed_focus = TRUE;
  gb_journal_end_held (tracker->focus, FOCUS_KEY, event->time_ns);
  if (new_tid != 0)
    gb_journal_hold (tracker->focus, FOCUS_KEY,
                     gb_journal_add (tracker->focus, (GbRange){ event->time_ns, GB_NULL },
                                     gb_logged_find_thread (event, new_tid, event->time_ns), NULL));
}

static void
add_delay (Tracker *tracker, GbLogged *event)
{
  GbResources *resources = event->kernel->resources;
  GbCursor *payload = &event->payload;
  gint64 cells[N_CELLS] = { [IS_MESSAGE_CHECK] = event->id == EVENT_MESSAGE_CHECK_DELAY };

  cells[FLAGS] = gb_cursor_u32 (payload);

  gint64 unchecked_ns = cells[IS_MESSAGE_CHECK] ? gb_cursor_u32 (payload) * GB_NS_PER_MS : 0;

  cells[SINCE_INPUT_REMOVE] = gb_cursor_u32 (payload) * GB_NS_PER_MS;
  cells[SINCE_OLDEST_INPUT] = gb_cursor_u32 (payload) * GB_NS_PER_MS;
  cells[CLASS] = gb_text_pool_read (resources->texts, payload);
  cells[TOP_CLASS] = gb_text_pool_read (resources->texts, payload);
  cells[PATH] = gb_text_pool_read (resources->paths, payload);
  cells[MESSAGE] = gb_cursor_u32 (payload);
  cells[WPARAM] = (gint64) gb_cursor_u64 (payload);

  gint64 length_ns = cells[IS_MESSAGE_CHECK] ? unchecked_ns : cells[SINCE_OLDEST_INPUT];

  if (!payload->overrun)
    gb_journal_add_with_stack (tracker->delays, (GbRange){ event->time_ns - length_ns, event->time_ns },
                               event->actor, cells);
}

static void
add (gpointer tracker, GbLogged *event)
{
  (event->id == EVENT_FOCUS_CHANGE ? add_focus_change : add_delay) (tracker, event);
}

static void
init (gpointer tracker, GbKernel *kernel)
{
  ((Tracker *) tracker)->focus = gb_journal_new (kernel, &focus_schema, tracker);
  ((Tracker *) tracker)->delays = gb_journal_new (kernel, &delay_schema, tracker);
}

const GbTrackerClass gb_window_tracker = { sizeof (Tracker), init, add };
