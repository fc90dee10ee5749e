/* Where the keys are few and near each other, as those of processes are, each row is counted and added to its
 * run in the order of the table. Otherwise the rows are sorted, and each run gathers its cells. */
#include "model/pivot/gb-grouping.h"

#include "model/base/gb-parallel.h"
#include "model/base/gb-platform.h"
#include "model/pivot/gb-order.h"

#define MAX_KEY_SPAN (1 << 18)
#define MAX_COUNTED_RUNS 16384
#define FEWEST_COUNTED_ROWS (GB_CHUNK_ROWS / 64)

typedef struct
{
  const GbPivot *pivot;
  GbRuns *runs;
  guint32 *rows;
  guint32 n_rows;
  GCancellable *cancellable;
  guint32 *row_runs; /* these two only where rows are counted */
  guint32 *regrouped;
} Grouping;

static guint
count_data (const GbPivot *pivot)
{
  return pivot->layout.n_fields - pivot->layout.n_keys;
}

static void
allocate_runs (GbPivot *pivot, GbRuns *runs)
{
  runs->keys = gb_pivot_allocate (pivot, runs->count, sizeof (gint64));
  runs->firsts = gb_pivot_allocate (pivot, (gsize) runs->count + 1, sizeof (guint32));
}

/* Gives each row 1 + the distance of its key from *@lowest, or 0 for none; returns how many such numbers
 * there could be, or 0 if too many. */
static guint32
number_keys (Grouping *grouping, const gint64 *cells, gint64 *lowest)
{
  const guint32 *rows = grouping->rows;
  const guint32 n_rows = grouping->n_rows;
  guint32 *numbers = grouping->row_runs = gb_platform_new_array (n_rows, sizeof (guint32));
  guint32 first = 0;
  guint32 low = MAX_KEY_SPAN;
  guint32 high = MAX_KEY_SPAN;

  while (first + 1 < n_rows && cells[rows[first]] == GB_NULL)
    first++;

  /* The first key is taken for the middle, so that one pass will do. */
  const guint64 origin = (guint64) cells[rows[first]] - MAX_KEY_SPAN;

  for (guint32 i = 0; i < n_rows; i++)
    {
      const gint64 cell = gb_measure_fetch (cells, rows, i, n_rows);
      const guint64 number = (guint64) cell - origin;

      if (cell == GB_NULL)
        continue;
      if (number == 0 || number >= 2 * (guint64) MAX_KEY_SPAN)
        return 0;
      numbers[i] = number;
      low = MIN (low, number);
      high = MAX (high, number);
    }
  for (guint32 i = 0; i < n_rows; i++)
    numbers[i] -= numbers[i] != 0 ? low - 1 : 0;
  *lowest = (gint64) (origin + low);
  return high - low < 4 * (guint64) n_rows ? high - low + 2 : 0;
}

static gboolean
count_runs (Grouping *grouping, GbPivot *pivot, const GbMeasure *key, guint32 first_row)
{
  GbRuns *runs = grouping->runs;
  gint64 lowest = 0;
  const guint32 span = number_keys (grouping, key->cells, &lowest);
  g_autofree guint32 *slots = g_new0 (guint32, span + 1); /* each number's rows, and then its run */
  guint32 *numbers = grouping->row_runs;
  guint32 count = 0;

  for (guint32 i = 0, n_rows = span > 0 ? grouping->n_rows : 0; i < n_rows; i++)
    slots[numbers[i]]++;
  for (guint32 number = 0; number < span; number++)
    count += slots[number] > 0;
  if (count == 0 || count > MAX_COUNTED_RUNS)
    return FALSE;

  runs->count = count;
  allocate_runs (pivot, runs);
  runs->firsts[0] = first_row;
  for (guint32 number = 0, run = 0; number < span; number++)
    if (slots[number] > 0)
      {
        runs->keys[run] = number > 0 ? (gint64) ((guint64) lowest + number - 1) : GB_NULL;
        runs->firsts[run + 1] = runs->firsts[run] + slots[number];
        slots[number] = run++;
      }
  for (guint32 i = 0, n_rows = grouping->n_rows; i < n_rows; i++)
    numbers[i] = slots[numbers[i]];
  return TRUE;
}

static void
sort_into_runs (const Grouping *grouping, GbPivot *pivot, const GbMeasure *key, guint32 first_row)
{
  GbRuns *runs = grouping->runs;
  const guint32 n_rows = grouping->n_rows;
  g_autofree guint64 *sorted = gb_order_group_rows (key, grouping->rows, n_rows, grouping->cancellable);
  guint32 count = 0;

  if (sorted == NULL)
    return;
  for (guint32 i = 0; i < n_rows; i++)
    count += i == 0 || sorted[i] != sorted[i - 1];
  runs->count = count;
  allocate_runs (pivot, runs);
  for (guint32 i = 0, run = 0; i < n_rows; i++)
    if (i == 0 || sorted[i] != sorted[i - 1])
      runs->firsts[run++] = first_row + i;
  runs->firsts[count] = first_row + n_rows;
  for (guint32 run = 0; run < count; run++)
    runs->keys[run] = key->cells[pivot->rows[runs->firsts[run]]];
}

static void
regroup_rows (Grouping *grouping)
{
  const GbRuns *runs = grouping->runs;
  g_autofree guint32 *places = g_new (guint32, runs->count);
  guint32 *regrouped = grouping->regrouped = gb_platform_new_array (grouping->n_rows, sizeof (guint32));

  for (guint32 run = 0; run < runs->count; run++)
    places[run] = runs->firsts[run] - runs->firsts[0];
  for (guint32 i = 0, n_rows = grouping->n_rows; i < n_rows; i++)
    regrouped[places[grouping->row_runs[i]]++] = grouping->rows[i];
}

/* The first task regroups counted rows, and each other aggregates one field. */
static gboolean
run_task (guint task, guint thread, gpointer data)
{
  Grouping *grouping = data;
  const GbRuns *runs = grouping->runs;

  if (task == 0)
    {
      if (grouping->row_runs != NULL)
        regroup_rows (grouping);
      return TRUE;
    }

  const GbMeasure *measure = &grouping->pivot->measures[grouping->pivot->layout.n_keys + task - 1];
  GbPartial *partials = runs->partials + (gsize) (task - 1) * runs->count;

  if (!gb_measure_can_merge (measure) || gb_pivot_find_twin (grouping->pivot, task - 1) != task - 1)
    return TRUE;
  if (grouping->row_runs != NULL && !gb_measure_counts_rows (measure))
    gb_measure_scatter (measure, grouping->rows, grouping->row_runs, grouping->n_rows, partials);
  else
    gb_measure_gather_runs (measure, grouping->pivot->rows, runs->firsts, runs->count, partials);
  return !g_cancellable_is_cancelled (grouping->cancellable);
}

GbRuns *
gb_grouping_cut (GbPivot *pivot, const GbNode *node, guint level, GCancellable *cancellable)
{
  const GbMeasure *key = &pivot->measures[level];
  GbRuns *runs = gb_pivot_allocate (pivot, 1, sizeof (GbRuns));
  Grouping grouping = { pivot, runs, pivot->rows + node->first, node->n_rows, cancellable };

  runs->is_tree = key->type == GB_TYPE_TREE;
  if (node->n_rows < FEWEST_COUNTED_ROWS || runs->is_tree || !count_runs (&grouping, pivot, key, node->first))
    {
      g_clear_pointer (&grouping.row_runs, g_free);
      sort_into_runs (&grouping, pivot, key, node->first);
    }
  if (runs->firsts != NULL && runs->is_tree && pivot->walkers[level] != NULL)
    runs->cursors = gb_pivot_allocate (pivot, runs->count, sizeof (guint32));
  if (runs->firsts != NULL && (runs->is_tree || grouping.row_runs != NULL))
    runs->partials = gb_pivot_allocate (pivot, (gsize) runs->count * count_data (pivot), sizeof (GbPartial));

  const gboolean is_whole =
    runs->firsts != NULL &&
    (runs->partials == NULL ||
     gb_parallel_for_items (count_data (pivot) + 1, node->n_rows, run_task, &grouping));

  if (is_whole && grouping.regrouped != NULL)
    memcpy (grouping.rows, grouping.regrouped, node->n_rows * sizeof (guint32));
  g_free (grouping.regrouped);
  g_free (grouping.row_runs);
  return is_whole ? runs : NULL;
}
