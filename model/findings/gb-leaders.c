#include "model/findings/gb-leaders.h"

#include "model/base/gb-sort.h"
#include "model/findings/gb-cpu-source.h"
#include "model/findings/gb-hot-path.h"
#include "model/tables/gb-switch-columns.h"
#include "model/tables/gb-table-precise.h"

#include <glib/gi18n.h>

enum
{
  THREAD,
  WAKER,
  IS_IDLE_WAIT,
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
clear_leader (gpointer leader)
{
  g_ptr_array_unref (((GbLeader *) leader)->frames);
}

static GArray *
new_list (void)
{
  GArray *list = g_array_new (FALSE, FALSE, sizeof (GbLeader));

  g_array_set_clear_func (list, clear_leader);
  return list;
}

static GbLeader *
add_leader (GArray *list, GbInquiry *inquiry, gint64 process, gint64 node, gint64 time_ns)
{
  const char *title = gb_say_name (inquiry, process);
  GbLeader leader = { title,
                      gb_say_program (inquiry, title),
                      time_ns,
                      gb_inquiry_find_share (inquiry, time_ns, inquiry->span),
                      g_ptr_array_new (),
                      GB_NULL };

  leader.is_interrupts = gb_trace_is_idle_process (inquiry->trace, process);
  gb_frames_append (inquiry, node, leader.frames);
  g_array_append_val (list, leader);
  return &g_array_index (list, GbLeader, list->len - 1);
}

/* Returns the total. */
static gint64
add_cpu_leaders (GArray *list, GbInquiry *inquiry, const GbCpuSource *source, const char *stack, guint count)
{
  GbScope scope = gb_cpu_source_get_scope (source, inquiry->span);
  g_autoptr (GbRanking) ranking = gb_ranking_new (inquiry, &scope, source->process, stack, source->amount);

  for (guint i = 0; list->len < count && gb_ranking_get (ranking, i).total > 0; i++)
    {
      GbRank rank = gb_ranking_get (ranking, i);

      if (add_leader (list, inquiry, rank.key, rank.subkey, rank.total)->frames->len == 0 && stack != NULL)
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
keep_longest (const gint64 *cells, gpointer user_data)
{
  const Waits *waits = user_data;

  if (cells[WAKER] == GB_NULL || cells[IS_IDLE_WAIT] || (guint64) cells[THREAD] >= waits->longest->len)
    return;

  Wait *longest = &g_array_index (waits->longest, Wait, cells[THREAD]);

  if (gb_range_overlap (waits->span, cells[START], cells[END]) <= get_length (longest))
    return;
  memcpy (longest->cells, cells, sizeof longest->cells);
  longest->cells[START] = MAX (cells[START], waits->span.start_ns);
  longest->cells[END] = MIN (cells[END], waits->span.end_ns);
}

static int
compare_longest_first (gconstpointer a, gconstpointer b)
{
  return GB_COMPARE (get_length (b), get_length (a));
}

static void
add_waits (GArray *list, GbInquiry *inquiry, guint count)
{
  GbTrace *trace = inquiry->trace;
  GbScope scope = gb_inquiry_get_scope (inquiry, &gb_table_precise);
  const GbColumn *const columns[N_CELLS] = {
    &gb_switch_thread, &gb_switch_waker,       &gb_switch_idle_wait,
    &gb_switch_start,  &gb_switch_ready_start, gb_scope_get_column (&scope, "New Thread Stack")
  };
  g_autoptr (GArray) longest = g_array_new (FALSE, TRUE, sizeof (Wait));

  g_array_set_size (longest, gb_trace_get_info (trace)->n_threads);
  gb_scan (inquiry, &scope, columns, N_CELLS, keep_longest, &(Waits){ inquiry->span, longest });
  g_array_sort (longest, compare_longest_first);
  for (guint i = 0; i < MIN (longest->len, count) && get_length (&g_array_index (longest, Wait, i)) > 0; i++)
    {
      const gint64 *cells = g_array_index (longest, Wait, i).cells;
      GbLeader *leader =
        add_leader (list, inquiry, gb_trace_look_up_thread (trace, GB_LOOKUP_THREAD_PROCESS, cells[THREAD]),
                    cells[STACK], cells[END] - cells[START]);

      leader->thread_id = gb_trace_look_up_thread (trace, GB_LOOKUP_THREAD_ID, cells[THREAD]);
      leader->waker =
        gb_say_name (inquiry, gb_trace_look_up_thread (trace, GB_LOOKUP_THREAD_TITLE, cells[WAKER]));
      leader->range = (GbRange){ cells[START], cells[END] };
    }
}

GbLeaders *
gb_leaders_new (GbTrace *trace, guint count, GCancellable *cancellable, GError **error)
{
  const GbTraceInfo *info = gb_trace_get_info (trace);
  const GbCpuSource *source = gb_cpu_source_choose (trace);
  g_autoptr (GbLeaders) leaders = g_new (GbLeaders, 1);

  *leaders = (GbLeaders){ -1, new_list (), new_list (), new_list (), g_string_chunk_new (1024) };

  GbInquiry inquiry = { trace, info->recorded, cancellable, .texts = leaders->texts };

  if (source != NULL)
    leaders->busy_share = gb_inquiry_find_share (
      &inquiry, add_cpu_leaders (leaders->processes, &inquiry, source, NULL, count), inquiry.span);
  if (source != NULL && source->stack != NULL)
    add_cpu_leaders (leaders->stacks, &inquiry, source, source->stack, count);
  add_waits (leaders->waits, &inquiry, count);
  if (inquiry.error == NULL)
    return g_steal_pointer (&leaders);
  g_propagate_error (error, inquiry.error);
  return NULL;
}

void
gb_leaders_free (GbLeaders *leaders)
{
  g_array_unref (leaders->processes);
  g_array_unref (leaders->stacks);
  g_array_unref (leaders->waits);
  g_string_chunk_free (leaders->texts);
  g_free (leaders);
}

char *
gb_leader_get_title (const GbLeader *leader)
{
  return leader->is_interrupts ? g_strdup_printf ("%s: %s", leader->process, _ ("DPCs and interrupts"))
                               : g_strdup (leader->process);
}
