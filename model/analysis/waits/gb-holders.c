#include "model/analysis/waits/gb-holders.h"

#include "model/base/gb-hash.h"
#include "model/base/gb-sort.h"
#include "model/engine/gb-pass.h"
#include "model/tables/gb-switch-columns.h"
#include "model/tables/gb-table-precise.h"
#include "model/tables/gb-table-states.h"

#define MAX_NAMED 3

enum
{
  START,
  LENGTH,
  THREAD,
  PRIORITY,
  N_CELLS
};

typedef struct
{
  guint32 ready; /* the index of the ready segment */
  gint64 process;
  gint64 priority;
  gint64 time_ns;
} Holder;

/* Finds the runs that meet a ready segment. */
typedef struct
{
  GbLabeler labeler;
  GbTrace *trace;
  const GbColumn *columns[N_CELLS];
  const GbColumn *kind; /* a row is a run if it has the wanted cell in this */
  gint64 wanted;
  GArray *starts; /* of the ready segments */
  GArray *ends;
  gint64 *idle_ns;
  GArray *holders;
  GbIdMap places; /* from 1 */
} Search;

static GbRange
get_ready (const Search *search, guint32 index)
{
  return (GbRange){ g_array_index (search->starts, gint64, index),
                    g_array_index (search->ends, gint64, index) };
}

/* A run's label is 1 + the index of the first ready segment that it meets. */
static void
label_runs (const GbLabeler *labeler, GbBatch *batch, guint32 *labels, gpointer *state)
{
  const Search *search = (const Search *) labeler;
  const gint64 *ready_ends = (gconstpointer) search->ends->data;
  const guint32 n_ready = search->ends->len;
  const gint64 *kinds = gb_batch_get (batch, search->kind);
  const gint64 *starts = gb_batch_get (batch, search->columns[START]);
  const gint64 *lengths = gb_batch_get (batch, search->columns[LENGTH]);

  for (guint32 i = 0, next = 0; i < batch->n_rows; i++)
    {
      const gboolean is_run = labels[i] != 0 && kinds[i] == search->wanted && lengths[i] > 0;

      if (is_run && ((next > 0 && ready_ends[next - 1] > starts[i]) ||
                     (next < n_ready && ready_ends[next] <= starts[i])))
        next = gb_sort_count_below (ready_ends, n_ready, starts[i] + 1);
      labels[i] =
        is_run && next < n_ready && get_ready (search, next).start_ns < starts[i] + lengths[i] ? next + 1 : 0;
    }
}

static void
add_holder (Search *search, Holder holder)
{
  guint32 *place =
    gb_id_map_slot (&search->places, gb_hash ((const gint64[]){ holder.process, holder.priority },
                                              2 * sizeof (gint64), holder.ready));

  if (*place == 0)
    *place = g_array_append_val (search->holders, holder)->len;
  else
    g_array_index (search->holders, Holder, *place - 1).time_ns += holder.time_ns;
}

static gboolean
add_runs (const GbBlock *block, gpointer user_data)
{
  Search *search = user_data;

  for (guint32 row = 0; row < block->n_rows; row++)
    {
      const GbRange run = { block->cells[START][row], block->cells[START][row] + block->cells[LENGTH][row] };

      for (guint32 i = block->labels[row] - 1;
           i < search->starts->len && get_ready (search, i).start_ns < run.end_ns; i++)
        {
          const gint64 time_ns = gb_range_overlap (get_ready (search, i), run.start_ns, run.end_ns);

          /* Capped at the segment's length, as it only matters whether some CPU was idle. */
          if (search->columns[THREAD] == NULL)
            search->idle_ns[i] = MIN (search->idle_ns[i] + time_ns, gb_range_length (get_ready (search, i)));
          else
            add_holder (search, (Holder){ i,
                                          gb_trace_look_up_thread (search->trace, GB_LOOKUP_THREAD_PROCESS,
                                                                   block->cells[THREAD][row]),
                                          block->cells[PRIORITY][row], time_ns });
        }
    }
  return TRUE;
}

static gboolean
search_table (Search *search, const GbTable *table, GCancellable *cancellable, GError **error)
{
  const GbRange range = { get_ready (search, 0).start_ns, get_ready (search, search->ends->len - 1).end_ns };
  g_autoptr (GbSlice) slice =
    gb_slice_new_unchosen (search->trace, table, range, (GbFilter){ 0 }, cancellable, error);

  return slice != NULL && gb_pass_read (&(GbPass){ slice, &search->labeler, .cancellable = cancellable },
                                        search->columns, N_CELLS, add_runs, search, error);
}

static int
compare_holders (gconstpointer first, gconstpointer second)
{
  const Holder *a = first;
  const Holder *b = second;

  return a->ready != b->ready ? GB_COMPARE (a->ready, b->ready) : GB_COMPARE (b->time_ns, a->time_ns);
}

static gint64
describe_holders (const Holder *holders, guint count, gboolean has_idle, GbStrings *strings)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < MIN (count, MAX_NAMED); i++)
    {
      g_string_append (text, i > 0 ? ", " : "");
      g_string_append (text, gb_strings_get (strings, holders[i].process));
      if (holders[i].priority != GB_NULL)
        g_string_append_printf (text, " at priority %d", (int) holders[i].priority);
    }
  if (count > MAX_NAMED)
    g_string_append_printf (text, " and %u more", count - MAX_NAMED);
  if (has_idle)
    g_string_append (text, count > 0 ? "; other CPUs were idle" : "the CPUs were idle");
  return text->len > 0 ? gb_strings_intern (strings, text->str) : GB_NULL;
}

gboolean
gb_holders_name (const GbSlice *states, const GArray *segments, const gint64 *strokes, gint64 *cells,
                 GCancellable *cancellable, GError **error)
{
  g_autoptr (GArray) starts = g_array_new (FALSE, FALSE, sizeof (gint64));
  g_autoptr (GArray) ends = g_array_new (FALSE, FALSE, sizeof (gint64));
  g_autoptr (GArray) holders = g_array_sized_new (FALSE, FALSE, sizeof (Holder), 1);
  g_autofree gint64 *idle_ns = g_new0 (gint64, segments->len + 1);
  Search runs = { { label_runs },
                  states->trace,
                  { &gb_switch_time, &gb_switch_run, &gb_switch_thread, &gb_state_priority },
                  &gb_state_stroke,
                  GB_STROKE_SOLID,
                  starts,
                  ends,
                  .holders = holders };
  /* A CPU of which nothing is known is not idle. */
  Search idle_runs = {
    { label_runs }, states->trace, { &gb_switch_time, &gb_switch_run }, &gb_switch_is_idle, TRUE, starts,
    ends,           idle_ns
  };

  for (guint i = 0; i < segments->len; i++)
    {
      cells[i] = GB_NULL;
      if (strokes[i] == GB_STROKE_WARNING)
        {
          g_array_append_val (starts, g_array_index (segments, GbSegment, i).range.start_ns);
          g_array_append_val (ends, g_array_index (segments, GbSegment, i).range.end_ns);
        }
    }

  const gboolean is_read =
    starts->len == 0 || (search_table (&runs, states->table, cancellable, error) &&
                         search_table (&idle_runs, &gb_table_precise, cancellable, error));

  gb_id_map_clear (&runs.places);
  g_array_sort (holders, compare_holders);
  for (guint i = 0, ready = 0, end = 0; is_read && i < segments->len; i++)
    if (strokes[i] == GB_STROKE_WARNING)
      {
        const guint first = end;

        while (end < holders->len && g_array_index (holders, Holder, end).ready == ready)
          end++;
        /* With a CPU idle for most of the time, affinity or wake-up latency held the thread back. */
        cells[i] = describe_holders (&g_array_index (holders, Holder, first), end - first,
                                     idle_ns[ready] * 2 >= gb_range_length (get_ready (&runs, ready)),
                                     gb_trace_get_strings (states->trace));
        ready++;
      }
  return is_read;
}
