#include "model/analysis/waits/gb-history.h"

#include "model/base/gb-platform.h"
#include "model/base/gb-sort.h"
#include "model/engine/gb-pass.h"
#include "model/tables/gb-table-states.h"

/* So many stored chunks take about 20 MB. */
#define CHUNKS_PER_RANGE 2

static int
compare_times (gconstpointer a, gconstpointer b)
{
  return GB_COMPARE (*(const gint64 *) a, *(const gint64 *) b);
}

GArray *
gb_history_divide (const GbSlice *states)
{
  const GArray *chunks = states->source->chunks;
  g_autoptr (GArray) ends = g_array_new (FALSE, FALSE, sizeof (gint64));
  GArray *ranges = g_array_new (FALSE, FALSE, sizeof (GbRange));
  GbRange rest = states->range;

  for (guint i = 0; i < chunks->len; i += states->table->n_parts)
    g_array_append_val (ends, g_array_index (chunks, GbChunk, i).core.end_ns);
  g_array_sort (ends, compare_times);
  for (guint i = CHUNKS_PER_RANGE; i < ends->len; i += CHUNKS_PER_RANGE)
    {
      const GbRange range = { rest.start_ns, g_array_index (ends, gint64, i) };

      if (range.end_ns > rest.start_ns && range.end_ns < rest.end_ns)
        {
          g_array_append_val (ranges, range);
          rest.start_ns = range.end_ns;
        }
    }
  return g_array_append_val (ranges, rest);
}

static gboolean
add_states (const GbBlock *block, gpointer user_data)
{
  GbHistory *history = user_data;

  for (guint32 i = 0, state = history->n_states; i < block->n_rows; i++, state++)
    {
      history->rows[state] = block->rows[i];
      history->threads[state] = block->cells[0][i];
      history->starts[state] = block->cells[1][i];
      history->ends[state] = block->cells[2][i];
      history->are_inferred[state] = block->cells[4][i] != GB_NULL;

      const gint64 waker = block->cells[history->are_inferred[state] ? 4 : 3][i];

      history->wakers[state] = waker != GB_NULL ? waker : GB_NO_WAKER;
    }
  history->n_states += block->n_rows;
  return TRUE;
}

static void
index_states (GbHistory *history)
{
  const guint32 count = history->n_states;
  g_autofree guint64 *keys = gb_platform_new_array (count, sizeof (guint64));
  g_autofree guint32 *by_time = gb_platform_new_array (count, sizeof (guint32));

  history->by_thread = gb_platform_new_array (count, sizeof (guint32));
  history->firsts = g_new0 (guint32, (gsize) history->n_threads + 1);
  for (guint32 i = 0; i < count; i++)
    {
      by_time[i] = i;
      keys[i] = gb_sort_key_signed (history->ends[i]);
      history->firsts[history->threads[i]]++;
    }
  gb_sort_by_key (keys, by_time, count);
  for (guint32 i = 0; i < history->n_threads; i++)
    history->firsts[i + 1] += history->firsts[i];
  for (guint32 i = count; i-- > 0;)
    history->by_thread[--history->firsts[history->threads[by_time[i]]]] = by_time[i];
}

gboolean
gb_history_load (GbHistory *history, GbTrace *trace, GbRange range, GCancellable *cancellable, GError **error)
{
  static const GbColumn thread = { .stored = "thread" };
  const GbTable *table = &gb_table_thread_history;
  GbSlice *slice = gb_slice_new (trace, table, range, (GbFilter){ 0 }, cancellable, error);

  *history = (GbHistory){ slice, gb_trace_get_info (trace)->n_threads };
  if (slice == NULL)
    return FALSE;
  history->rows = gb_platform_new_array (slice->n_rows, sizeof (guint32));
  history->threads = gb_platform_new_array (slice->n_rows, sizeof (guint32));
  history->starts = gb_platform_new_array (slice->n_rows, sizeof (gint64));
  history->ends = gb_platform_new_array (slice->n_rows, sizeof (gint64));
  history->wakers = gb_platform_new_array (slice->n_rows, sizeof (guint32));
  history->are_inferred = gb_platform_new_array (slice->n_rows, 1);
  if (!gb_pass_read (&(GbPass){ slice, .cancellable = cancellable },
                     (const GbColumn *const[]){ &thread, table->start, table->end, &gb_state_waker,
                                                &gb_state_likely_waker },
                     5, add_states, history, error))
    return FALSE;
  index_states (history);
  return TRUE;
}

void
gb_history_clear (GbHistory *history)
{
  g_clear_pointer (&history->slice, gb_slice_unref);
  g_free (history->rows);
  g_free (history->threads);
  g_free (history->starts);
  g_free (history->ends);
  g_free (history->wakers);
  g_free (history->are_inferred);
  g_free (history->by_thread);
  g_free (history->firsts);
}

guint32
gb_history_find (const GbHistory *history, guint32 thread, gint64 time_ns)
{
  guint32 low = history->firsts[thread];

  for (guint32 high = history->firsts[thread + 1]; low < high;)
    {
      guint32 middle = low + (high - low) / 2;

      if (history->ends[history->by_thread[middle]] <= time_ns)
        low = middle + 1;
      else
        high = middle;
    }
  return low < history->firsts[thread + 1] ? history->by_thread[low] : GB_NO_STATE;
}
