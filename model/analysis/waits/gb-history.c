#include "model/analysis/waits/gb-history.h"

#include "model/base/gb-platform.h"
#include "model/base/gb-sort.h"
#include "model/tables/gb-table-states.h"

static void
index_states (GbHistory *history)
{
  guint32 count = history->slice->n_rows;
  g_autofree guint64 *keys = gb_platform_new_array (count, sizeof (guint64));

  history->by_thread = gb_platform_new_array (count, sizeof (guint32));
  history->firsts = g_new0 (guint32, (gsize) history->n_threads + 1);
  for (guint32 i = 0; i < count; i++)
    {
      history->by_thread[i] = i;
      keys[i] = gb_sort_key_signed (history->ends[i]);
      history->firsts[history->threads[i] + 1]++;
    }
  gb_sort_by_key (keys, history->by_thread, count);
  for (guint32 i = 0; i < count; i++)
    keys[i] = history->threads[history->by_thread[i]];
  gb_sort_by_key (keys, history->by_thread, count);
  for (guint32 i = 0; i < history->n_threads; i++)
    history->firsts[i + 1] += history->firsts[i];
}

gboolean
gb_history_load (GbHistory *history, GbTrace *trace, GbRange range, GCancellable *cancellable, GError **error)
{
  static const GbColumn thread = { .stored = "thread" };
  const GbTable *table = &gb_table_thread_history;
  GbSlice *slice = gb_slice_new (trace, table, range, (GbFilter){ 0 }, cancellable, error);

  *history = (GbHistory){ slice, gb_trace_get_info (trace)->n_threads };
  if (slice == NULL || (history->threads = gb_slice_load (slice, &thread, cancellable, error)) == NULL ||
      (history->starts = gb_slice_load (slice, table->start, cancellable, error)) == NULL ||
      (history->ends = gb_slice_load (slice, table->end, cancellable, error)) == NULL ||
      (history->wakers = gb_slice_load (slice, &gb_state_waker, cancellable, error)) == NULL)
    return FALSE;
  index_states (history);
  return TRUE;
}

void
gb_history_clear (GbHistory *history)
{
  g_clear_pointer (&history->slice, gb_slice_unref);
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
