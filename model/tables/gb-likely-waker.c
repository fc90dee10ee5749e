#include "model/tables/gb-likely-waker.h"

#include "model/base/gb-hash.h"
#include "model/base/gb-sort.h"
#include "model/engine/gb-pass.h"
#include "model/tables/gb-switch-columns.h"

#define MEMO_KEY "likely wakers"
#define LEAST_WAIT_NS (5 * GB_NS_PER_MS)
#define NEAR_NS (200 * GB_NS_PER_US)
/* A thread that blocks often would be near by chance. */
#define MOST_CHANCE 0.02
/* The limit for a thread that did not also begin to run as the wait began. */
#define MOST_CHANCE_BY_END_ALONE 0.002
#define MOST_WAITS_PER_SWITCH 16

enum
{
  THREAD,
  TIME,
  RUN,
  NEXT,
  WAITS,
  PREVIOUS,
  IS_IDLE,
  N_CELLS
};

typedef struct
{
  GbRange range;
  guint32 thread;
  guint32 n_wakers;
  guint32 waker;
  gboolean is_convincing;
  gint64 stop_ns; /* when the waker blocked or ended */
} Wait;

/* An end of a wait, at which the totals of a thread that may have ended it are wanted. */
typedef struct
{
  guint32 thread;
  guint32 wait;
  gint64 time_ns;
  gint64 stop_ns;
  gint64 ran_ns; /* these two since the thread's previous reading */
  gint64 n_blocks;
  gint64 running_ns; /* of a run that is under way */
  gboolean wakes;    /* the thread began, or came out of a wait, near that time */
} Reading;

typedef struct
{
  GArray *waits; /* by their ends */
  GArray *ends;
  GArray *readings; /* by thread and time */
} Inference;

static gboolean
may_end_by_thread (gint64 departure)
{
  const gint64 reason = gb_bits_unpack (GB_DEPARTURE_REASON, departure);

  return !gb_departure_is_preemption (departure) && reason != GB_REASON_DELAY_EXECUTION &&
         reason != GB_REASON_WR_DELAY_EXECUTION && reason != GB_REASON_PAGE_IN &&
         reason != GB_REASON_WR_PAGE_IN;
}

static gboolean
add_waits (const GbBlock *block, gpointer user_data)
{
  const gint64 *const *cells = block->cells;

  for (guint32 i = 0; i < block->n_rows; i++)
    if (cells[WAITS][i] >= LEAST_WAIT_NS && cells[IS_IDLE][i] == FALSE &&
        may_end_by_thread (cells[PREVIOUS][i]))
      g_array_append_vals (((Inference *) user_data)->waits,
                           &(Wait){ { cells[TIME][i] - cells[WAITS][i], cells[TIME][i] }, cells[THREAD][i] },
                           1);
  return TRUE;
}

static gboolean
is_run (const GbBlock *block, guint32 row)
{
  return block->cells[RUN][row] != GB_NULL && block->cells[IS_IDLE][row] == FALSE;
}

static gboolean
ends_by_blocking (const GbBlock *block, guint32 row)
{
  const gint64 state = gb_bits_unpack (GB_DEPARTURE_STATE, block->cells[NEXT][row]);

  return state == GB_THREAD_WAITING || state == GB_THREAD_TERMINATED;
}

static gboolean
add_departures (const GbBlock *block, gpointer user_data)
{
  const Inference *inference = user_data;

  for (guint32 i = 0; i < block->n_rows; i++)
    {
      if (!is_run (block, i) || !ends_by_blocking (block, i))
        continue;

      const guint32 thread = block->cells[THREAD][i];
      const GbRange run = { block->cells[TIME][i], block->cells[TIME][i] + block->cells[RUN][i] };
      const gsize first = gb_sort_count_below ((gconstpointer) inference->ends->data, inference->ends->len,
                                               MAX (run.end_ns - NEAR_NS, run.start_ns));

      for (gsize at = first; at < MIN (inference->waits->len, first + MOST_WAITS_PER_SWITCH); at++)
        {
          const Wait *wait = &g_array_index (inference->waits, Wait, at);

          if (wait->range.end_ns > run.end_ns + NEAR_NS)
            break;
          if (wait->thread != thread)
            g_array_append_vals (inference->readings,
                                 (Reading[]){ { thread, at, wait->range.start_ns },
                                              { thread, at, wait->range.end_ns, run.end_ns } },
                                 2);
        }
    }
  return TRUE;
}

static int
compare_waits (gconstpointer a, gconstpointer b)
{
  return GB_COMPARE (((const Wait *) a)->range.end_ns, ((const Wait *) b)->range.end_ns);
}

static int
compare_readings (gconstpointer first, gconstpointer second)
{
  const Reading *a = first;
  const Reading *b = second;

  return a->thread != b->thread ? GB_COMPARE (a->thread, b->thread) : GB_COMPARE (a->time_ns, b->time_ns);
}

static gboolean
add_runs (const GbBlock *block, gpointer user_data)
{
  const GArray *readings = ((const Inference *) user_data)->readings;
  Reading *all = (gpointer) readings->data;

  for (guint32 i = 0; i < block->n_rows; i++)
    {
      const Reading start = { block->cells[THREAD][i], .time_ns = block->cells[TIME][i] };
      const gint64 run_ns = block->cells[RUN][i];
      guint at = 0;

      if (!is_run (block, i))
        continue;
      for (guint high = readings->len; at < high;)
        if (compare_readings (&all[at + (high - at) / 2], &start) <= 0)
          at += (high - at) / 2 + 1;
        else
          high = at + (high - at) / 2;
      if (!gb_departure_is_preemption (block->cells[PREVIOUS][i]))
        for (guint near = at - MIN (at, MOST_WAITS_PER_SWITCH);
             near < MIN (readings->len, at + MOST_WAITS_PER_SWITCH); near++)
          all[near].wakes |=
            all[near].thread == start.thread && ABS (all[near].time_ns - start.time_ns) <= NEAR_NS;
      for (; at < readings->len && all[at].thread == start.thread && all[at].time_ns < start.time_ns + run_ns;
           at++)
        all[at].running_ns = all[at].time_ns - start.time_ns;
      if (at < readings->len && all[at].thread == start.thread)
        {
          all[at].ran_ns += run_ns;
          all[at].n_blocks += ends_by_blocking (block, i);
        }
    }
  return TRUE;
}

/* @first and @last are a thread's running totals at the two ends of @wait. */
static void
consider (Wait *wait, const Reading *first, const Reading *last)
{
  const gint64 length_ns = gb_range_length (wait->range);
  const gint64 ran_ns = last->ran_ns + last->running_ns - first->ran_ns - first->running_ns;
  const gint64 n_other_blocks = last->n_blocks - first->n_blocks - (last->stop_ns <= last->time_ns);
  const double chance_per_block = 2.0 * NEAR_NS / (double) length_ns;

  if (2 * ran_ns < length_ns || (double) n_other_blocks * chance_per_block > MOST_CHANCE)
    return;
  wait->n_wakers++;
  wait->waker = last->thread;
  wait->stop_ns = last->stop_ns;
  wait->is_convincing =
    first->wakes || (double) (n_other_blocks + 1) * chance_per_block <= MOST_CHANCE_BY_END_ALONE;
}

static void
judge (const Inference *inference)
{
  Reading *all = (gpointer) inference->readings->data;
  g_auto (GbIdMap) starts = { 0 };

  for (guint i = 0; i < inference->readings->len; i++)
    {
      Wait *wait = &g_array_index (inference->waits, Wait, all[i].wait);
      guint32 *start = gb_id_map_slot (&starts, gb_id_pair (all[i].thread, all[i].wait));

      if (i > 0 && all[i - 1].thread == all[i].thread)
        {
          all[i].ran_ns += all[i - 1].ran_ns;
          all[i].n_blocks += all[i - 1].n_blocks;
        }
      if (all[i].time_ns == wait->range.start_ns)
        *start = i + 1;
      else if (*start != 0)
        {
          consider (wait, &all[*start - 1], &all[i]);
          *start = 0;
        }
    }
}

static guint64
identify_switch (gint64 thread, gint64 time_ns)
{
  return gb_hash (&time_ns, sizeof time_ns, thread);
}

/* Of several waits that end at one stop, most often only one was ended by that thread, and the others were
 * merely due a CPU. */
static void
keep_sole_waits (const GArray *waits, GbIdMap *wakers)
{
  const Wait *all = (gconstpointer) waits->data;
  g_auto (GbIdMap) counts = { 0 };

  for (guint i = 0; i < waits->len; i++)
    if (all[i].n_wakers == 1)
      ++*gb_id_map_slot (&counts, identify_switch (all[i].waker, all[i].stop_ns));
  for (guint i = 0; i < waits->len; i++)
    if (all[i].n_wakers == 1 && all[i].is_convincing &&
        gb_id_map_get (&counts, identify_switch (all[i].waker, all[i].stop_ns)) == 1)
      *gb_id_map_slot (wakers, identify_switch (all[i].thread, all[i].range.end_ns)) = all[i].waker + 1;
}

static gboolean
infer (GbTrace *trace, GbIdMap *wakers, GError **error)
{
  static const GbTable switches = { .stored = GB_SWITCH_TABLE,
                                    .start = &gb_switch_time,
                                    .end = &gb_switch_time };
  static const GbColumn next = { .stored = "next" };
  const GbColumn *const columns[N_CELLS] = { &gb_switch_thread, &gb_switch_time,     &gb_switch_run,    &next,
                                             &gb_switch_waits,  &gb_switch_previous, &gb_switch_is_idle };
  g_autoptr (GbSlice) slice = gb_slice_new_unchosen (
    trace, &switches, (GbRange){ -GB_TIME_LIMIT, GB_TIME_LIMIT }, (GbFilter){ 0 }, NULL, error);
  g_autoptr (GArray) waits = g_array_new (FALSE, FALSE, sizeof (Wait));
  g_autoptr (GArray) ends = g_array_new (FALSE, FALSE, sizeof (gint64));
  g_autoptr (GArray) readings = g_array_new (FALSE, FALSE, sizeof (Reading));
  Inference inference = { waits, ends, readings };
  const GbPass pass = { slice };

  if (slice == NULL || !gb_pass_read (&pass, columns, N_CELLS, add_waits, &inference, error))
    return FALSE;
  g_array_sort (waits, compare_waits);
  for (guint i = 0; i < waits->len; i++)
    g_array_append_val (ends, g_array_index (waits, Wait, i).range.end_ns);
  if (!gb_pass_read (&pass, columns, N_CELLS, add_departures, &inference, error))
    return FALSE;
  g_array_sort (readings, compare_readings);
  if (!gb_pass_read (&pass, columns, N_CELLS, add_runs, &inference, error))
    return FALSE;

  judge (&inference);
  keep_sole_waits (waits, wakers);
  return TRUE;
}

static void
free_map (gpointer map)
{
  gb_id_map_clear (map);
  g_free (map);
}

/* Holds a GbIdMap. */
static GBytes *
load_wakers (GbTrace *trace, GError **error)
{
  g_autoptr (GBytes) memo = gb_trace_recall (trace, MEMO_KEY);

  if (memo == NULL)
    {
      GbIdMap *wakers = g_new0 (GbIdMap, 1);

      memo = g_bytes_new_with_free_func (wakers, sizeof *wakers, free_map, wakers);
      if (gb_switches_explain_readyings (trace) != NULL && !infer (trace, wakers, error))
        return NULL;
      gb_trace_remember (trace, MEMO_KEY, memo);
    }
  return g_steal_pointer (&memo);
}

static void
compute_likely_waker (GbBatch *batch, gint64 *cells)
{
  g_autoptr (GBytes) memo = batch->error == NULL ? load_wakers (batch->trace, &batch->error) : NULL;
  const GbIdMap *wakers = memo != NULL ? g_bytes_get_data (memo, NULL) : NULL;

  gb_batch_fill (batch, GB_NULL, cells);
  if (wakers == NULL || wakers->size == 0)
    return;

  const gint64 *threads = gb_batch_get (batch, &gb_switch_thread);
  const gint64 *times = gb_batch_get (batch, &gb_switch_time);
  const gint64 *waits = gb_batch_get (batch, &gb_switch_waits);
  const gint64 *recorded = gb_batch_get (batch, &gb_switch_waker);

  for (guint32 i = 0; i < batch->n_rows; i++)
    {
      const guint32 waker = waits[i] >= LEAST_WAIT_NS && recorded[i] == GB_NULL
                              ? gb_id_map_get (wakers, identify_switch (threads[i], times[i]))
                              : 0;

      cells[i] = waker != 0 ? (gint64) waker - 1 : GB_NULL;
    }
}

const GbColumn gb_switch_likely_waker = { .compute = compute_likely_waker };
