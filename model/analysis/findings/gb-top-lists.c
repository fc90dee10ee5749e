#include "model/analysis/findings/gb-top-lists.h"

#include "model/analysis/findings/gb-cpu-source.h"
#include "model/analysis/findings/gb-hot-path.h"
#include "model/base/gb-sort.h"
#include "model/tables/gb-switch-columns.h"
#include "model/tables/gb-table-precise.h"

#include <glib/gi18n.h>

enum
{
  THREAD,
  WAKER,
  START,
  END,
  STACK,
  N_CELLS
};

typedef struct
{
  gint64 cells[N_CELLS];
} Wait;

typedef struct
{
  GbRange span;
  GArray *longest; /* a Wait for each thread */
} Waits;

static void
clear_entry (gpointer top_entry)
{
  g_ptr_array_unref (((GbTopEntry *) top_entry)->frames);
}

static GArray *
new_list (void)
{
  GArray *list = g_array_new (FALSE, FALSE, sizeof (GbTopEntry));

  g_array_set_clear_func (list, clear_entry);
  return list;
}

static GbTopEntry *
add_entry (GArray *list, GbRuleRun *run, gint64 process, gint64 node, gint64 time_ns)
{
  const char *title = gb_say_name (run, process);
  GbTopEntry top_entry = { title,
                           gb_say_program (run, title),
                           time_ns,
                           gb_rule_run_find_share (run, time_ns, run->span),
                           g_ptr_array_new (),
                           GB_NULL };

  top_entry.is_interrupts = gb_trace_is_idle_process (run->trace, process);
  gb_frames_append (run, node, top_entry.frames);
  g_array_append_val (list, top_entry);
  return &g_array_index (list, GbTopEntry, list->len - 1);
}

/* Returns the total. */
static gint64
add_cpu_entries (GArray *list, GbRuleRun *run, const GbCpuSource *source, const char *stack, guint count)
{
  GbScope scope = gb_cpu_source_get_scope (source, run->span);
  /* Each process may have a rank with no frames, and one with no stack. */
  const guint64 most = count + 2 * ((guint64) gb_trace_get_info (run->trace)->n_processes + 1);
  g_autoptr (GbRanking) ranking =
    gb_ranking_new_top (run, &scope, source->process, stack, source->amount, MIN (most, G_MAXUINT));

  for (guint i = 0; list->len < count && gb_ranking_get (ranking, i).total > 0; i++)
    {
      GbRank rank = gb_ranking_get (ranking, i);

      if (add_entry (list, run, rank.key, rank.subkey, rank.total)->frames->len == 0 && stack != NULL)
        g_array_set_size (list, list->len - 1);
    }
  return ranking->all.total;
}

static gint64
get_length (const Wait *wait)
{
  return wait->cells[END] - wait->cells[START];
}

static void
choose_waits (const GbLabeler *self, GbBatch *batch, guint32 *labels, gpointer *state)
{
  const gint64 *wakers = gb_batch_get (batch, &gb_switch_waker);
  const gint64 *are_idle = gb_batch_get (batch, &gb_switch_idle_wait);

  for (guint32 i = 0; i < batch->n_rows; i++)
    labels[i] &= (wakers[i] != GB_NULL) & (are_idle[i] == FALSE);
}

static gboolean
keep_longest (const GbBlock *block, gpointer user_data)
{
  const Waits *waits = user_data;

  for (guint32 row = 0; row < block->n_rows; row++)
    {
      const GbRange range =
        gb_range_intersect (waits->span, (GbRange){ block->cells[START][row], block->cells[END][row] });
      const gint64 thread = block->cells[THREAD][row];
      Wait *longest =
        (guint64) thread < waits->longest->len ? &g_array_index (waits->longest, Wait, thread) : NULL;

      if (longest != NULL && range.end_ns > range.start_ns && gb_range_length (range) > get_length (longest))
        *longest = (Wait){ { thread, block->cells[WAKER][row], range.start_ns, range.end_ns,
                             block->cells[STACK][row] } };
    }
  return TRUE;
}

static int
compare_longest_first (gconstpointer a, gconstpointer b)
{
  return GB_COMPARE (get_length (b), get_length (a));
}

static void
add_waits (GArray *list, GbRuleRun *run, guint count)
{
  static const GbColumn stack = { .stored = "stack" };
  GbTrace *trace = run->trace;
  GbScope scope = gb_rule_run_get_scope (run, &gb_table_precise);
  const GbColumn *const columns[N_CELLS] = { &gb_switch_thread, &gb_switch_waker, &gb_switch_start,
                                             &gb_switch_ready_start, &stack };
  g_autoptr (GArray) longest = g_array_new (FALSE, TRUE, sizeof (Wait));

  g_array_set_size (longest, gb_trace_get_info (trace)->n_threads);
  gb_scan_blocks (run, &scope, &(GbLabeler){ choose_waits }, columns, N_CELLS, keep_longest,
                  &(Waits){ run->span, longest });
  g_array_sort (longest, compare_longest_first);
  for (guint i = 0; i < MIN (longest->len, count) && get_length (&g_array_index (longest, Wait, i)) > 0; i++)
    {
      gint64 *cells = g_array_index (longest, Wait, i).cells;

      if (run->error != NULL ||
          !gb_trace_look_up (trace, GB_LOOKUP_STACK_NODE, &cells[STACK], 1, &run->error))
        return;
      GbTopEntry *top_entry =
        add_entry (list, run, gb_trace_look_up_thread (trace, GB_LOOKUP_THREAD_PROCESS, cells[THREAD]),
                   cells[STACK], cells[END] - cells[START]);

      top_entry->thread_id = gb_trace_look_up_thread (trace, GB_LOOKUP_THREAD_ID, cells[THREAD]);
      top_entry->waker =
        gb_say_name (run, gb_trace_look_up_thread (trace, GB_LOOKUP_THREAD_TITLE, cells[WAKER]));
      top_entry->range = (GbRange){ cells[START], cells[END] };
    }
}

static GbTopLists *
make_lists (GbTrace *trace, guint count, gboolean has_stacks, GCancellable *cancellable, GError **error)
{
  const GbTraceInfo *info = gb_trace_get_info (trace);
  const GbCpuSource *source = gb_cpu_source_choose (trace);
  g_autoptr (GbTopLists) top_lists = g_new (GbTopLists, 1);

  *top_lists = (GbTopLists){ -1, new_list (), new_list (), new_list (), g_string_chunk_new (1024) };

  GbRuleRun run = { trace, info->recorded, cancellable, .texts = top_lists->texts };

  if (source != NULL)
    top_lists->busy_share = gb_rule_run_find_share (
      &run, add_cpu_entries (top_lists->processes, &run, source, NULL, count), run.span);
  if (has_stacks && source != NULL && source->stack != NULL)
    add_cpu_entries (top_lists->stacks, &run, source, source->stack, count);
  if (has_stacks)
    add_waits (top_lists->waits, &run, count);
  if (run.error == NULL)
    return g_steal_pointer (&top_lists);
  g_propagate_error (error, run.error);
  return NULL;
}

GbTopLists *
gb_top_lists_new (GbTrace *trace, guint count, GCancellable *cancellable, GError **error)
{
  return make_lists (trace, count, TRUE, cancellable, error);
}

GbTopLists *
gb_top_lists_new_of_processes (GbTrace *trace, guint count, GCancellable *cancellable, GError **error)
{
  return make_lists (trace, count, FALSE, cancellable, error);
}

void
gb_top_lists_free (GbTopLists *top_lists)
{
  g_array_unref (top_lists->processes);
  g_array_unref (top_lists->stacks);
  g_array_unref (top_lists->waits);
  g_string_chunk_free (top_lists->texts);
  g_free (top_lists);
}

char *
gb_top_entry_get_title (const GbTopEntry *top_entry)
{
  return top_entry->is_interrupts ? g_strdup_printf ("%s: %s", top_entry->process, _ ("DPCs and interrupts"))
                                  : g_strdup (top_entry->process);
}
