#include "model/analysis/waits/gb-chain.h"

#include <glib/gi18n.h>
#include <math.h>

#include "model/base/gb-error.h"
#include "model/base/gb-text.h"
#include "model/engine/gb-pass.h"
#include "model/store/gb-chunk.h"
#include "model/tables/gb-switch-columns.h"
#include "model/tables/gb-table-states.h"

/* A thread that is being explained, up to a time. */
typedef struct
{
  guint32 thread;
  guint32 wait; /* the wait that this thread holds up */
  gint64 end_ns;
  gboolean is_inferred;
} Hop;

/* A state that reaches over the border of two histories is still one segment. */
static void
add_segment (GArray *segments, GbSegment segment, gboolean may_continue)
{
  GbSegment *last =
    may_continue && segments->len > 0 ? &g_array_index (segments, GbSegment, segments->len - 1) : NULL;

  if (last != NULL && last->thread == segment.thread && last->state == segment.state &&
      last->nearest_wait == segment.nearest_wait && last->first_wait == segment.first_wait &&
      last->depth == segment.depth)
    last->range.end_ns = segment.range.end_ns;
  else
    g_array_append_val (segments, segment);
}

static void
follow_history (const GbHistory *history, guint32 thread, GArray *segments)
{
  g_autofree Hop *hops = g_new (Hop, (gsize) history->n_threads + 1);
  g_autofree guint8 *is_on_path = g_malloc0 (history->n_threads);
  const GbRange range = history->slice->range;
  guint32 depth = 0;

  hops[0] = (Hop){ thread, GB_NO_STATE, range.end_ns };
  is_on_path[thread] = TRUE;
  for (gint64 now_ns = range.start_ns; now_ns < range.end_ns;)
    {
      for (; hops[depth].end_ns <= now_ns; depth--)
        is_on_path[hops[depth].thread] = FALSE;

      const Hop *hop = &hops[depth];
      const guint32 state = gb_history_find (history, hop->thread, now_ns);
      const gboolean is_known = state != GB_NO_STATE && history->starts[state] <= now_ns;
      const gint64 end_ns = MIN (hop->end_ns, is_known               ? history->ends[state]
                                              : state != GB_NO_STATE ? history->starts[state]
                                                                     : G_MAXINT64);
      const guint32 waker = is_known ? history->wakers[state] : GB_NO_WAKER;

      if (waker != GB_NO_WAKER && !is_on_path[waker])
        {
          hops[++depth] =
            (Hop){ waker, history->rows[state], end_ns, hop->is_inferred || history->are_inferred[state] };
          is_on_path[waker] = TRUE;
          continue;
        }
      add_segment (segments,
                   (GbSegment){ { now_ns, end_ns },
                                hop->thread,
                                is_known ? history->rows[state] : GB_NO_STATE,
                                hop->wait,
                                depth > 0 ? hops[1].wait : GB_NO_STATE,
                                depth,
                                .is_cycle = waker != GB_NO_WAKER,
                                hop->is_inferred },
                   now_ns == range.start_ns);
      now_ns = end_ns;
    }
}

static gboolean
hand_out (GArray *segments, GbSegmentsFunc func, gpointer user_data, GError **error)
{
  g_autoptr (GArray) first = g_array_append_vals (g_array_new (FALSE, FALSE, sizeof (GbSegment)),
                                                  segments->data, MIN (segments->len, GB_CHUNK_ROWS));

  g_array_remove_range (segments, 0, first->len);
  return func (first, user_data, error);
}

static void
read_end (sqlite3_stmt *row, gpointer end_ns)
{
  *(gint64 *) end_ns = gb_store_cell_number (row, 0);
}

/* A thread has no state after its end, and that is not for lack of recording. */
static gboolean
mark_exit (const GbTrace *trace, guint32 thread, GArray *segments, GError **error)
{
  g_autofree char *sql = g_strdup_printf ("SELECT end_ns FROM thread WHERE id = %u", thread);
  GbSegment *last = segments->len > 0 ? &g_array_index (segments, GbSegment, segments->len - 1) : NULL;
  gint64 end_ns = GB_NULL;

  if (last == NULL || last->state != GB_NO_STATE || last->depth > 0)
    return TRUE;
  if (!gb_store_select (gb_trace_get_store (trace), sql, read_end, &end_ns, error))
    return FALSE;
  if (end_ns == GB_NULL || end_ns >= last->range.end_ns)
    return TRUE;

  GbSegment after = *last;

  after.range.start_ns = last->range.end_ns = MAX (end_ns, last->range.start_ns);
  after.is_after_exit = TRUE;
  g_array_set_size (segments, segments->len - (gb_range_length (last->range) == 0));
  g_array_append_val (segments, after);
  return TRUE;
}

gboolean
gb_chain_follow (const GbSlice *states, guint32 thread, GbSegmentsFunc func, gpointer user_data,
                 GCancellable *cancellable, GError **error)
{
  g_autoptr (GArray) segments = g_array_new (FALSE, FALSE, sizeof (GbSegment));
  g_autoptr (GArray) ranges = gb_history_divide (states);

  for (guint i = 0; i < ranges->len; i++)
    {
      g_auto (GbHistory) history = { 0 };

      if (!gb_history_load (&history, states->trace, g_array_index (ranges, GbRange, i), cancellable, error))
        return FALSE;
      follow_history (&history, thread, segments);
      if (i + 1 == ranges->len && !mark_exit (states->trace, thread, segments, error))
        return FALSE;
      /* The last one may go on in the next range. */
      while (segments->len > (i + 1 < ranges->len ? GB_CHUNK_ROWS : 0))
        if (!hand_out (segments, func, user_data, error))
          return FALSE;
    }
  return TRUE;
}

enum
{
  THREAD,
  START,
  END,
  WAKER,
  LIKELY_WAKER,
  IS_IDLE_WAIT,
  EDGE,
  N_CELLS
};

typedef struct
{
  GbLabeler labeler;
  GbRange range;
  gboolean is_by_id;
  guint8 *are_candidates;
  double *ratings;
} Choice;

static void
label_candidates (const GbLabeler *labeler, GbBatch *batch, guint32 *labels, gpointer *state)
{
  const gint64 *threads = gb_batch_get (batch, &gb_switch_thread);

  for (guint32 i = 0; batch->error == NULL && i < batch->n_rows; i++)
    labels[i] = labels[i] != 0 && ((const Choice *) labeler)->are_candidates[threads[i]];
}

/* How likely a wait is the delay in question. One that another thread ended ranks first, then a sleep, then a
 * wait for work. */
static double
rate_wait (GbRange range, GbRange wait, gboolean is_idle, gboolean has_waker)
{
  const gint64 either_ns = MAX (wait.end_ns, range.end_ns) - MIN (wait.start_ns, range.start_ns);
  const double fit = (double) gb_range_overlap (range, wait.start_ns, wait.end_ns) / (double) either_ns;

  return fit * (is_idle ? 0.02 : has_waker ? 1 : 0.2);
}

static gboolean
rate_states (const GbBlock *block, gpointer user_data)
{
  const Choice *choice = user_data;
  const gint64 *const *cells = block->cells;

  for (guint32 i = 0; i < block->n_rows; i++)
    {
      double *rating = &choice->ratings[cells[THREAD][i]];

      if (choice->is_by_id)
        *rating += cells[EDGE][i] == GB_EDGE_NOT_STARTED
                     ? 0.5
                     : (double) gb_range_overlap (choice->range, cells[START][i], cells[END][i]);
      else if (cells[IS_IDLE_WAIT][i] != GB_NULL && cells[EDGE][i] <= GB_EDGE_CLOSED)
        *rating = fmax (*rating, rate_wait (choice->range, (GbRange){ cells[START][i], cells[END][i] },
                                            cells[IS_IDLE_WAIT][i] != 0,
                                            cells[WAKER][i] != GB_NULL || cells[LIKELY_WAKER][i] != GB_NULL));
    }
  return TRUE;
}

/* NULL unless the trace was joined. */
static const GbComputer *
find_computer (const GbTrace *trace, guint32 thread)
{
  const GbJoined *joined = gb_trace_get_joined (trace);
  const gint64 file = gb_joined_find_file (joined, GB_FILE_OF_THREAD, thread);

  return file != GB_NULL ? gb_joined_get_computer (joined, file) : NULL;
}

static gboolean
is_on_computer (const GbTrace *trace, guint32 thread, const char *name)
{
  const GbComputer *computer = find_computer (trace, thread);
  const char *own = computer != NULL ? computer->name : gb_trace_get_info (trace)->computer;

  return own != NULL && g_ascii_strcasecmp (own, name) == 0;
}

/* A computer with no CPU time, such as that of a log, has no waits to follow. */
static gboolean
check_one_computer (const GbTrace *trace, guint32 tid, const guint8 *are_candidates, GError **error)
{
  g_autoptr (GPtrArray) computers = g_ptr_array_new ();
  g_autoptr (GString) choices = g_string_new (NULL);

  for (guint32 i = 0; i < gb_trace_get_info (trace)->n_threads; i++)
    {
      const GbComputer *computer = are_candidates[i] ? find_computer (trace, i) : NULL;

      if (computer == NULL || computer->n_cpus == 0 || g_ptr_array_find (computers, computer, NULL))
        continue;
      const char *quote = strchr (computer->name, ' ') != NULL ? "\"" : "";

      g_string_append_printf (choices, "%s--thread %s%u@", computers->len > 0 ? ", " : "", quote, tid);
      gb_text_append_printable (choices, computer->name);
      g_string_append (choices, quote);
      g_ptr_array_add (computers, (gpointer) computer);
    }
  if (computers->len > 1)
    g_set_error (error, GB_ERROR, GB_ERROR_USAGE, _ ("several computers have a thread %u; give one of %s"),
                 tid, choices->str);
  return computers->len <= 1;
}

#define MOST_NAMED_THREADS 12

/* People often give the id of a process. */
static void
refuse_thread (GbTrace *trace, guint tid, GError **error)
{
  g_autofree char *ending = g_strdup_printf (" (%u)", tid);
  g_autoptr (GString) threads = g_string_new (NULL);
  const char *process = NULL;
  guint count = 0;

  for (guint32 i = 0; i < gb_trace_get_info (trace)->n_threads; i++)
    {
      const char *title = gb_strings_get (gb_trace_get_strings (trace),
                                          gb_trace_look_up_thread (trace, GB_LOOKUP_THREAD_PROCESS, i));

      if (strstr (title, ending) == NULL)
        continue;
      process = title;
      if (count++ < MOST_NAMED_THREADS)
        g_string_append_printf (threads, "%s%u", count > 1 ? ", " : "",
                                (guint) gb_trace_look_up_thread (trace, GB_LOOKUP_THREAD_ID, i));
    }
  if (count > MOST_NAMED_THREADS)
    g_string_append_printf (threads, _ (" and %u more"), count - MOST_NAMED_THREADS);
  if (process != NULL)
    g_set_error (error, GB_ERROR, GB_ERROR_USAGE,
                 _ ("the trace has no thread %u; that is the process %s, with the threads %s"), tid, process,
                 threads->str);
  else
    g_set_error (error, GB_ERROR, GB_ERROR_USAGE, _ ("the trace has no thread %u"), tid);
}

gboolean
gb_chain_choose_thread (GbSlice *states, gint64 tid, const char *owner, guint32 *thread,
                        GCancellable *cancellable, GError **error)
{
  const GbColumn *const columns[N_CELLS] = { &gb_switch_thread,      states->table->start,
                                             states->table->end,     &gb_state_waker,
                                             &gb_state_likely_waker, &gb_state_is_idle_wait,
                                             &gb_switch_edge };
  GbTrace *trace = states->trace;
  const guint32 n_threads = gb_trace_get_info (trace)->n_threads;
  const char *computer = owner != NULL && tid >= 0 && *owner == '@' ? owner + 1 : NULL;
  const gint64 title =
    owner != NULL && computer == NULL ? gb_strings_intern (gb_trace_get_strings (trace), owner) : GB_NULL;
  g_autofree guint8 *are_candidates = g_malloc0 (n_threads + 1);
  g_autofree double *ratings = g_new0 (double, n_threads + 1);
  Choice choice = { { label_candidates }, states->range, tid >= 0, are_candidates, ratings };
  guint32 n_candidates = 0;
  double best = -1;

  for (guint32 i = 0; i < n_threads; i++)
    n_candidates += are_candidates[i] =
      (tid < 0 || gb_trace_look_up_thread (trace, GB_LOOKUP_THREAD_ID, i) == tid) &&
      (title == GB_NULL || gb_trace_look_up_thread (trace, GB_LOOKUP_THREAD_PROCESS, i) == title) &&
      (computer == NULL || is_on_computer (trace, i, computer)) &&
      !gb_trace_look_up_thread (trace, GB_LOOKUP_THREAD_IS_IDLE, i);
  if (n_candidates > 1 && tid >= 0 && !check_one_computer (trace, tid, are_candidates, error))
    return FALSE;
  if (n_candidates > 1 && !gb_pass_read (&(GbPass){ states, &choice.labeler, .cancellable = cancellable },
                                         columns, N_CELLS, rate_states, &choice, error))
    return FALSE;
  for (guint32 i = 0; i < n_threads; i++)
    if (are_candidates[i] && ratings[i] > best)
      best = ratings[ *thread = i];
  if (n_candidates == 0 && tid > 0 && computer != NULL)
    g_set_error (error, GB_ERROR, GB_ERROR_USAGE, _ ("the trace has no thread %u on a computer “%s”"),
                 (guint) tid, computer);
  else if (n_candidates == 0 && tid == 0)
    g_set_error (error, GB_ERROR, GB_ERROR_USAGE, _ ("thread %u is the idle thread, which waits for nothing"),
                 0);
  else if (n_candidates == 0 && tid > 0)
    refuse_thread (trace, (guint) tid, error);
  else if (n_candidates == 0)
    g_set_error_literal (error, GB_ERROR, GB_ERROR_USAGE, _ ("there is no thread here that could wait"));
  return n_candidates > 0;
}
