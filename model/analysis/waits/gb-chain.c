#include "model/analysis/waits/gb-chain.h"

#include <glib/gi18n.h>

#include "model/base/gb-error.h"
#include "model/tables/gb-switch-columns.h"
#include "model/tables/gb-table-states.h"

/* A thread that is being explained, up to a time. */
typedef struct
{
  guint32 thread;
  guint32 wait; /* the wait that this thread holds up */
  gint64 end_ns;
} Hop;

GArray *
gb_chain_follow (const GbHistory *history, guint32 thread, GCancellable *cancellable, GError **error)
{
  g_autoptr (GArray) segments = g_array_new (FALSE, FALSE, sizeof (GbSegment));
  g_autofree Hop *hops = g_new (Hop, (gsize) history->n_threads + 1);
  g_autofree guint8 *is_on_path = g_malloc0 (history->n_threads);
  GbRange range = history->slice->range;
  guint32 depth = 0;

  hops[0] = (Hop){ thread, GB_NO_STATE, range.end_ns };
  is_on_path[thread] = TRUE;
  for (gint64 now_ns = range.start_ns, n_steps = 0; now_ns < range.end_ns; n_steps++)
    {
      if (n_steps % GB_CHUNK_ROWS == 0 && g_cancellable_set_error_if_cancelled (cancellable, error))
        return NULL;
      for (; hops[depth].end_ns <= now_ns; depth--)
        is_on_path[hops[depth].thread] = FALSE;

      const Hop *hop = &hops[depth];
      guint32 state = gb_history_find (history, hop->thread, now_ns);
      gboolean is_known = state != GB_NO_STATE && history->starts[state] <= now_ns;
      gint64 end_ns = MIN (hop->end_ns, is_known               ? history->ends[state]
                                        : state != GB_NO_STATE ? history->starts[state]
                                                               : G_MAXINT64);
      gint64 waker = is_known ? history->wakers[state] : GB_NULL;

      if (waker != GB_NULL && !is_on_path[waker])
        {
          hops[++depth] = (Hop){ waker, state, end_ns };
          is_on_path[waker] = TRUE;
          continue;
        }

      GbSegment segment = { { now_ns, end_ns },
                            hop->thread,
                            is_known ? state : GB_NO_STATE,
                            hop->wait,
                            depth > 0 ? hops[1].wait : GB_NO_STATE,
                            depth,
                            waker != GB_NULL };

      g_array_append_val (segments, segment);
      now_ns = end_ns;
    }
  return g_steal_pointer (&segments);
}

/* How likely a wait is the delay in question. One that another thread ended ranks first, then a sleep, then a
 * wait for work. */
static double
rate_wait (const GbHistory *history, guint32 state, gboolean is_idle)
{
  GbRange range = history->slice->range;
  gint64 either_ns = MAX (history->ends[state], range.end_ns) - MIN (history->starts[state], range.start_ns);
  double fit =
    (double) gb_range_overlap (range, history->starts[state], history->ends[state]) / (double) either_ns;

  return fit * (is_idle ? 0.02 : history->wakers[state] != GB_NULL ? 1 : 0.2);
}

gboolean
gb_chain_choose_thread (const GbHistory *history, gint64 tid, const char *process, guint32 *thread,
                        GCancellable *cancellable, GError **error)
{
  GbSlice *slice = history->slice;
  g_autofree gint64 *are_idle = gb_slice_read (slice, &gb_state_is_idle_wait, cancellable, error);
  g_autofree gint64 *edges =
    are_idle != NULL ? gb_slice_read (slice, &gb_switch_edge, cancellable, error) : NULL;
  gint64 title = process != NULL ? gb_strings_intern (gb_trace_get_strings (slice->trace), process) : GB_NULL;
  double best = -1;

  for (guint32 candidate = 0; edges != NULL && candidate < history->n_threads; candidate++)
    {
      double rating = 0;

      if ((tid >= 0 && gb_trace_look_up_thread (slice->trace, GB_LOOKUP_THREAD_ID, candidate) != tid) ||
          (title != GB_NULL &&
           gb_trace_look_up_thread (slice->trace, GB_LOOKUP_THREAD_PROCESS, candidate) != title) ||
          gb_trace_look_up_thread (slice->trace, GB_LOOKUP_THREAD_IS_IDLE, candidate))
        continue;
      for (guint32 i = history->firsts[candidate]; i < history->firsts[candidate + 1]; i++)
        {
          guint32 state = history->by_thread[i];

          if (tid >= 0)
            rating +=
              edges[state] == GB_EDGE_NOT_STARTED
                ? 0.5
                : (double) gb_range_overlap (slice->range, history->starts[state], history->ends[state]);
          else if (are_idle[state] != GB_NULL && edges[state] <= GB_EDGE_CLOSED)
            rating = MAX (rating, rate_wait (history, state, are_idle[state] != 0));
        }
      if (rating > best)
        {
          best = rating;
          *thread = candidate;
        }
    }
  if (edges != NULL && best < 0 && tid >= 0)
    g_set_error (error, GB_ERROR, GB_ERROR_USAGE,
                 tid == 0 ? _ ("thread %u is the idle thread, which waits for nothing")
                          : _ ("the trace has no thread %u"),
                 (guint) tid);
  else if (edges != NULL && best < 0)
    g_set_error_literal (error, GB_ERROR, GB_ERROR_USAGE, _ ("there is no thread here that could wait"));
  return best >= 0;
}
