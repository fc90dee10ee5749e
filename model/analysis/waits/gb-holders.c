#include "model/analysis/waits/gb-holders.h"

#include "model/base/gb-sort.h"
#include "model/tables/gb-switch-columns.h"
#include "model/tables/gb-table-precise.h"
#include "model/tables/gb-table-states.h"

#define MAX_NAMED 3

typedef struct
{
  gint64 process;
  gint64 priority;
  gint64 time_ns;
} Holder;

/* A sweep over the runs, as the segments come in time order. */
typedef struct
{
  const GbHistory *history;
  const gint64 *priorities;
  GArray *runs; /* states, by start */
  guint next;
  GArray *active;
  GArray *holders;
} Sweep;

static GArray *
list_runs (const GbHistory *history, const gint64 *strokes)
{
  GArray *runs = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (GArray) starts = g_array_new (FALSE, FALSE, sizeof (guint64));

  for (guint32 state = 0; state < history->slice->n_rows; state++)
    if (strokes[state] == GB_STROKE_SOLID)
      {
        g_array_append_val (runs, state);
        g_array_append_vals (starts, &(guint64){ gb_sort_key_signed (history->starts[state]) }, 1);
      }
  gb_sort_by_key ((gpointer) starts->data, (gpointer) runs->data, runs->len);
  return runs;
}

static void
add_holder (GArray *holders, Holder holder)
{
  for (guint i = 0; i < holders->len; i++)
    {
      Holder *known = &g_array_index (holders, Holder, i);

      if (known->process == holder.process && known->priority == holder.priority)
        {
          known->time_ns += holder.time_ns;
          return;
        }
    }
  if (holder.time_ns > 0)
    g_array_append_val (holders, holder);
}

static int
compare_longest_first (gconstpointer a, gconstpointer b)
{
  return GB_COMPARE (((const Holder *) b)->time_ns, ((const Holder *) a)->time_ns);
}

static void
find_holders (Sweep *sweep, GbRange range)
{
  const GbHistory *history = sweep->history;
  GbTrace *trace = history->slice->trace;

  g_array_set_size (sweep->holders, 0);
  for (; sweep->next < sweep->runs->len &&
         history->starts[g_array_index (sweep->runs, guint32, sweep->next)] < range.end_ns;
       sweep->next++)
    g_array_append_val (sweep->active, g_array_index (sweep->runs, guint32, sweep->next));
  for (guint i = sweep->active->len; i-- > 0;)
    {
      guint32 run = g_array_index (sweep->active, guint32, i);
      gint64 time_ns = gb_range_overlap (range, history->starts[run], history->ends[run]);

      if (time_ns > 0)
        add_holder (sweep->holders, (Holder){ gb_trace_look_up_thread (trace, GB_LOOKUP_THREAD_PROCESS,
                                                                       history->threads[run]),
                                              sweep->priorities[run], time_ns });

      if (history->ends[run] <= range.end_ns)
        g_array_remove_index_fast (sweep->active, i);
    }
  g_array_sort (sweep->holders, compare_longest_first);
}

/* For each segment, how long the idle threads ran in it. A CPU of which nothing is known is not idle. */
static gint64 *
measure_idle_time (const GbSlice *states, const GArray *segments, GCancellable *cancellable, GError **error)
{
  static const GbColumn *const columns[] = { &gb_switch_time, &gb_switch_run, &gb_switch_is_idle };
  g_autoptr (GbSlice) slice =
    gb_slice_new (states->trace, &gb_table_precise, states->range, (GbFilter){ 0 }, cancellable, error);
  const GbSegment *all = (gconstpointer) segments->data;
  const gint64 *cells[G_N_ELEMENTS (columns)];

  for (gsize i = 0; i < G_N_ELEMENTS (columns); i++)
    if (slice == NULL || (cells[i] = gb_slice_load (slice, columns[i], cancellable, error)) == NULL)
      return NULL;

  gint64 *idle_ns = g_new0 (gint64, segments->len + 1);

  for (guint32 row = 0; row < slice->n_rows; row++)
    {
      if (cells[2][row] != TRUE || cells[1][row] == GB_NULL)
        continue;

      GbRange run = { cells[0][row], cells[0][row] + cells[1][row] };
      guint first = 0;

      for (guint end = segments->len; first < end;)
        if (all[(first + end) / 2].range.end_ns <= run.start_ns)
          first = (first + end) / 2 + 1;
        else
          end = (first + end) / 2;
      /* Capped at the segment's length, as callers only ask whether some CPU was idle. */
      for (guint i = first; i < segments->len && all[i].range.start_ns < run.end_ns; i++)
        idle_ns[i] = MIN (idle_ns[i] + gb_range_overlap (all[i].range, run.start_ns, run.end_ns),
                          gb_range_length (all[i].range));
    }
  return idle_ns;
}

static gint64
describe_holders (const GArray *holders, gboolean has_idle, GbStrings *strings)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < MIN (holders->len, MAX_NAMED); i++)
    {
      const Holder *holder = &g_array_index (holders, Holder, i);

      g_string_append (text, i > 0 ? ", " : "");
      g_string_append (text, gb_strings_get (strings, holder->process));
      if (holder->priority != GB_NULL)
        g_string_append_printf (text, " at priority %d", (int) holder->priority);
    }
  if (holders->len > MAX_NAMED)
    g_string_append_printf (text, " and %u more", holders->len - MAX_NAMED);
  if (has_idle)
    g_string_append (text, holders->len > 0 ? "; other CPUs were idle" : "the CPUs were idle");
  return text->len > 0 ? gb_strings_intern (strings, text->str) : GB_NULL;
}

gboolean
gb_holders_name (const GbHistory *history, const GArray *segments, gint64 *cells, GCancellable *cancellable,
                 GError **error)
{
  g_autofree gint64 *strokes = gb_slice_read (history->slice, &gb_state_stroke, cancellable, error);
  g_autofree gint64 *priorities =
    strokes != NULL ? gb_slice_read (history->slice, &gb_state_priority, cancellable, error) : NULL;

  g_autofree gint64 *idle_ns =
    priorities != NULL ? measure_idle_time (history->slice, segments, cancellable, error) : NULL;

  if (idle_ns == NULL)
    return FALSE;

  g_autoptr (GArray) runs = list_runs (history, strokes);
  g_autoptr (GArray) active = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (GArray) holders = g_array_new (FALSE, FALSE, sizeof (Holder));
  Sweep sweep = { history, priorities, runs, 0, active, holders };

  for (guint i = 0; i < segments->len; i++)
    {
      const GbSegment *segment = &g_array_index (segments, GbSegment, i);

      cells[i] = GB_NULL;
      if (segment->state == GB_NO_STATE || strokes[segment->state] != GB_STROKE_WARNING)
        continue;
      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return FALSE;
      find_holders (&sweep, segment->range);
      /* With a CPU idle for most of the time, affinity or wake-up latency held the thread back. */
      cells[i] = describe_holders (holders, idle_ns[i] * 2 >= gb_range_length (segment->range),
                                   gb_trace_get_strings (history->slice->trace));
    }
  return TRUE;
}
