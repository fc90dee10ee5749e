/* A thread that serves a window was blocked by a worker of its own process, or still is at the end. It needs
 * no events of the window manager: such a thread is known by its waits for messages. */
#include "model/analysis/findings/gb-hold-up.h"
#include "model/analysis/rules/gb-rules.h"
#include "model/base/gb-sort.h"
#include "model/tables/gb-switch-columns.h"
#include "model/tables/gb-table-precise.h"

#define LEAST_NS (500 * GB_NS_PER_MS)
#define URGENT_NS (2 * GB_NS_PER_S)
#define LEAST_MESSAGE_WAITS 3
#define WORK_SHARE 0.8

enum
{
  THREAD,
  START,
  END,
  REASON,
  WAKER,
  LIKELY_WAKER,
  EDGE,
  N_CELLS
};

typedef struct
{
  guint32 n_message_waits;
  guint32 n_long_waits; /* for something else */
  GbRange longest;      /* of those that the process itself ended, or that never end */
  gboolean is_open;
  guint32 id;
} Thread;

typedef struct
{
  GbTrace *trace;
  Thread *threads;
} Search;

static const GbColumn reason = { .from = &gb_switch_previous, .bits = GB_DEPARTURE_REASON };

static void
label_waits (const GbLabeler *labeler, GbBatch *batch, guint32 *labels, gpointer *state)
{
  const gint64 *waits = gb_batch_get (batch, &gb_switch_waits);
  const gint64 *reasons = gb_batch_get (batch, &reason);

  for (guint32 i = 0; i < batch->n_rows; i++)
    labels[i] &= waits[i] >= (reasons[i] == GB_REASON_WR_USER_REQUEST ? 1 : LEAST_NS);
}

static gboolean
add_waits (const GbBlock *block, gpointer user_data)
{
  const Search *search = user_data;
  const gint64 *const *cells = block->cells;

  for (guint32 i = 0; i < block->n_rows; i++)
    {
      Thread *thread = &search->threads[cells[THREAD][i]];
      const GbRange wait = { cells[START][i], cells[END][i] };
      const gint64 waker = cells[cells[WAKER][i] != GB_NULL ? WAKER : LIKELY_WAKER][i];
      const gboolean is_open = cells[EDGE][i] == GB_EDGE_OPEN_AT_END && waker == GB_NULL;

      thread->id = cells[THREAD][i];
      if (cells[EDGE][i] == GB_EDGE_NOT_STARTED)
        continue;
      if (cells[REASON][i] == GB_REASON_WR_USER_REQUEST)
        {
          thread->n_message_waits++;
          continue;
        }
      thread->n_long_waits++;
      if (gb_range_length (wait) > gb_range_length (thread->longest) &&
          cells[REASON][i] != GB_REASON_WR_QUEUE && cells[REASON][i] != GB_REASON_SUSPENDED &&
          cells[REASON][i] != GB_REASON_WR_SUSPENDED &&
          (is_open ? gb_range_length (wait) >= URGENT_NS
                   : gb_trace_look_up_thread (search->trace, GB_LOOKUP_THREAD_PROCESS, waker) ==
                       gb_trace_look_up_thread (search->trace, GB_LOOKUP_THREAD_PROCESS, thread->id)))
        {
          thread->longest = wait;
          thread->is_open = is_open;
        }
    }
  return TRUE;
}

static int
compare_longest_first (const void *a, const void *b)
{
  return GB_COMPARE (gb_range_length (((const Thread *) b)->longest),
                     gb_range_length (((const Thread *) a)->longest));
}

static void
consider (GbRuleRun *run, const Thread *thread, const char *process)
{
  const gint64 thread_id = gb_trace_look_up_thread (run->trace, GB_LOOKUP_THREAD_ID, thread->id);
  const gint64 length_ns = gb_range_length (thread->longest);
  const GbHoldUp hold_up = gb_hold_up_find (run, thread_id, thread->longest);

  if (!thread->is_open && gb_ratio (hold_up.work_ns, length_ns) < WORK_SHARE)
    return;

  GbFinding *finding =
    gb_rule_run_add (run, process, thread->longest,
                     length_ns >= URGENT_NS && !thread->is_open ? GB_URGENCY_HIGH : GB_URGENCY_MEDIUM,
                     gb_ratio (length_ns, LEAST_NS));

  finding->thread_id = thread_id;
  finding->title = gb_say (run,
                           thread->is_open ? _ ("A window’s thread of %s was still blocked after %s")
                                           : _ ("A window’s thread of %s waited %s for its own worker"),
                           finding->program, gb_say_duration (run, length_ns));
  finding->summary =
    gb_say (run, _ ("Its thread %s usually waits for window messages, and took none in that time."),
            gb_say_id (run, thread_id));
  gb_finding_add_duration (finding, "wait_time", N_ ("Waited"), length_ns);
  gb_hold_up_tell (run, &hold_up, finding);
}

static gboolean
examine (GbRuleRun *run)
{
  const GbColumn *const columns[N_CELLS] = { &gb_switch_thread,      &gb_switch_start,
                                             &gb_switch_ready_start, &reason,
                                             &gb_switch_waker,       gb_table_precise.threads.likely_waker,
                                             &gb_switch_edge };
  const guint32 n_threads = gb_trace_get_info (run->trace)->n_threads;

  if (!gb_table_is_recorded (&gb_table_precise, run->trace))
    return FALSE;

  g_autofree Thread *threads = g_new0 (Thread, n_threads + 1);

  gb_scan_blocks (run, &(GbScope){ &gb_table_all_switches, run->span }, &(GbLabeler){ label_waits }, columns,
                  N_CELLS, add_waits, &(Search){ run->trace, threads });
  qsort (threads, n_threads, sizeof *threads, compare_longest_first);
  for (guint32 i = 0, n_suspects = 0;
       gb_range_length (threads[i].longest) > 0 && n_suspects < GB_MOST_SUSPECTS; i++)
    {
      const Thread *thread = &threads[i];
      const gint64 process = gb_trace_look_up_thread (run->trace, GB_LOOKUP_THREAD_PROCESS, thread->id);

      /* If it has had other long waits, the last is likely one more in which it is idle. */
      if (thread->n_message_waits >= LEAST_MESSAGE_WAITS && (!thread->is_open || thread->n_long_waits == 1) &&
          gb_rule_run_is_process (run, process) && !gb_rule_run_lost_time (run, thread->longest) &&
          gb_rule_run_wants (run, gb_say_name (run, process), thread->longest))
        {
          n_suspects++;
          consider (run, thread, gb_say_name (run, process));
        }
    }
  return TRUE;
}

const GbRule gb_rule_blocked_window = { "blocked-window", N_ ("blocked windows"), examine, &gb_table_precise,
                                        "frozen-window" };
