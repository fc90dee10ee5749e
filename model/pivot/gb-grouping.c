/* Where the keys are few and near each other, as those of processes are, each row is counted and added to its
 * run in the order of the table, a stripe of the rows on each core. Otherwise the rows are sorted, and each
 * run gathers its cells. */
#include "model/pivot/gb-grouping.h"

#include "model/base/gb-parallel.h"
#include "model/base/gb-platform.h"
#include "model/pivot/gb-order.h"

#define MAX_KEY_SPAN (1 << 18)
#define MAX_COUNTED_RUNS 16384
#define FEWEST_COUNTED_ROWS (GB_CHUNK_ROWS / 64)
#define MAX_STRIPES 16
/* So many rows go through all the fields while they are in the processor's cache. */
#define BLOCK_ROWS 4096

typedef struct
{
  guint32 first;
  guint32 end;
  guint32 low; /* of its keys' numbers */
  guint32 high;
  guint32 *places; /* for each number: how many rows have it, and then where the next of them goes */
  GbPartial *partials;
} Stripe;

typedef struct
{
  const GbPivot *pivot;
  const GbMeasure *key;
  GbRuns *runs;
  guint32 *rows;
  guint32 n_rows;
  GCancellable *cancellable;

  /* The rest only where rows are counted. */
  guint n_stripes;
  Stripe stripes[MAX_STRIPES];
  guint64 origin;   /* the key whose number would be 0, which stands for no key */
  guint32 low;      /* the lowest number but that */
  guint32 span;     /* the places that the numbers need */
  guint32 *numbers; /* of each row */
  guint32 *place_runs;
  guint32 *regrouped;
} Grouping;

static guint
count_data (const GbPivot *pivot)
{
  return pivot->layout.n_fields - pivot->layout.n_keys;
}

/* NULL if the field has no partial results, or shares those of an earlier one. */
static const GbMeasure *
get_own_measure (const GbPivot *pivot, guint data_index)
{
  const GbMeasure *measure = &pivot->measures[pivot->layout.n_keys + data_index];

  return gb_measure_can_merge (measure) && gb_pivot_find_twin (pivot, data_index) == data_index ? measure
                                                                                                : NULL;
}

static void
allocate_runs (GbPivot *pivot, GbRuns *runs, gboolean has_partials)
{
  runs->keys = gb_pivot_allocate (pivot, runs->count, sizeof (gint64));
  runs->firsts = gb_pivot_allocate (pivot, (gsize) runs->count + 1, sizeof (guint32));
  if (has_partials)
    runs->partials = gb_pivot_allocate (pivot, (gsize) runs->count * count_data (pivot), sizeof (GbPartial));
}

static gboolean
visit_stripes (Grouping *grouping, GbLoopFunc func)
{
  return gb_parallel_for_items (grouping->n_stripes, grouping->n_rows, func, grouping);
}

/* FALSE if a key is too far from the origin. */
static gboolean
number_keys (guint index, guint thread, gpointer data)
{
  Grouping *grouping = data;
  Stripe *stripe = &grouping->stripes[index];
  const gint64 *cells = grouping->key->cells;
  const guint32 *rows = grouping->rows;
  const guint64 origin = grouping->origin;
  guint32 *numbers = grouping->numbers;
  guint32 low = MAX_KEY_SPAN;
  guint32 high = MAX_KEY_SPAN;

  for (guint32 i = stripe->first, end = stripe->end; i < end; i++)
    {
      const gint64 cell = gb_measure_fetch (cells, rows, i, end);
      const guint64 number = cell != GB_NULL ? (guint64) cell - origin : MAX_KEY_SPAN;

      if (number == 0 || number >= 2 * (guint64) MAX_KEY_SPAN)
        return FALSE;
      numbers[i] = cell != GB_NULL ? number : 0;
      low = MIN (low, number);
      high = MAX (high, number);
    }
  stripe->low = low;
  stripe->high = high;
  return TRUE;
}

static inline guint32
find_place (guint32 number, guint32 low)
{
  return number != 0 ? number - low + 1 : 0;
}

static gboolean
count_numbers (guint index, guint thread, gpointer data)
{
  Grouping *grouping = data;
  Stripe *stripe = &grouping->stripes[index];
  guint32 *counts = stripe->places = g_new0 (guint32, grouping->span);
  const guint32 *numbers = grouping->numbers;

  for (guint32 i = stripe->first, end = stripe->end, low = grouping->low; i < end; i++)
    counts[find_place (numbers[i], low)]++;
  return TRUE;
}

/* The stripes do not depend on the number of cores, so neither do sums of real numbers. */
static void
cut_stripes (Grouping *grouping)
{
  grouping->n_stripes = CLAMP (grouping->n_rows / GB_CHUNK_ROWS, 1, MAX_STRIPES);
  for (guint i = 0; i < grouping->n_stripes; i++)
    grouping->stripes[i] = (Stripe){ (guint64) grouping->n_rows * i / grouping->n_stripes,
                                     (guint64) grouping->n_rows * (i + 1) / grouping->n_stripes };
}

/* How many different keys there are, or 0 if they lie too far apart. */
static guint32
count_keys (Grouping *grouping)
{
  const gint64 *cells = grouping->key->cells;
  guint32 first = 0;
  guint32 high = MAX_KEY_SPAN;
  guint32 count = 0;

  while (first + 1 < grouping->n_rows && cells[grouping->rows[first]] == GB_NULL)
    first++;
  /* The first key is taken for the middle, so that one pass will do. */
  grouping->origin = (guint64) cells[grouping->rows[first]] - MAX_KEY_SPAN;
  grouping->numbers = gb_platform_new_array (grouping->n_rows, sizeof (guint32));
  grouping->low = MAX_KEY_SPAN;
  cut_stripes (grouping);
  if (!visit_stripes (grouping, number_keys))
    return 0;
  for (guint i = 0; i < grouping->n_stripes; i++)
    {
      grouping->low = MIN (grouping->low, grouping->stripes[i].low);
      high = MAX (high, grouping->stripes[i].high);
    }
  grouping->span = high - grouping->low + 2;
  if ((guint64) grouping->span * grouping->n_stripes / 4 > grouping->n_rows)
    return 0;
  visit_stripes (grouping, count_numbers);
  for (guint32 place = 0; place < grouping->span; place++)
    for (guint i = 0; i < grouping->n_stripes; i++)
      if (grouping->stripes[i].places[place] > 0)
        {
          count++;
          break;
        }
  return count;
}

static void
lay_out_runs (Grouping *grouping, guint32 first_row)
{
  GbRuns *runs = grouping->runs;
  guint32 n_before = 0;

  grouping->place_runs = g_new0 (guint32, grouping->span);
  runs->firsts[0] = first_row;
  for (guint32 place = 0, run = 0; place < grouping->span; place++)
    {
      for (Stripe *stripe = grouping->stripes; stripe < grouping->stripes + grouping->n_stripes; stripe++)
        {
          const guint32 count = stripe->places[place];

          stripe->places[place] = n_before;
          n_before += count;
        }
      if (first_row + n_before == runs->firsts[run])
        continue;
      grouping->place_runs[place] = run;
      runs->keys[run] = place > 0 ? (gint64) (grouping->origin + grouping->low + place - 1) : GB_NULL;
      runs->firsts[++run] = first_row + n_before;
    }
}

static gboolean
share_out_rows (guint index, guint thread, gpointer data)
{
  Grouping *grouping = data;
  Stripe *stripe = &grouping->stripes[index];
  const guint32 *place_runs = grouping->place_runs;
  const gsize n_runs = grouping->runs->count;
  guint32 *regrouped = grouping->regrouped;
  guint32 *places = stripe->places;
  guint32 row_runs[BLOCK_ROWS];

  stripe->partials = g_new0 (GbPartial, n_runs * count_data (grouping->pivot) + 1);
  for (guint32 first = stripe->first, count; first < stripe->end; first += count)
    {
      const guint32 *rows = grouping->rows + first;
      const guint32 *numbers = grouping->numbers + first;

      count = MIN (stripe->end - first, BLOCK_ROWS);
      for (guint32 i = 0, low = grouping->low; i < count; i++)
        {
          const guint32 place = find_place (numbers[i], low);

          row_runs[i] = place_runs[place];
          regrouped[places[place]++] = rows[i];
        }
      for (guint field = 0; field < count_data (grouping->pivot); field++)
        {
          const GbMeasure *measure = get_own_measure (grouping->pivot, field);

          if (measure != NULL && !gb_measure_counts_rows (measure))
            gb_measure_scatter (measure, rows, row_runs, count, stripe->partials + field * n_runs);
        }
    }
  return !g_cancellable_is_cancelled (grouping->cancellable);
}

static void
merge_stripes (const Grouping *grouping)
{
  const GbRuns *runs = grouping->runs;

  for (gsize field = 0; field < count_data (grouping->pivot); field++)
    {
      const GbMeasure *measure = get_own_measure (grouping->pivot, field);
      GbPartial *partials = runs->partials + field * runs->count;

      if (measure != NULL && gb_measure_counts_rows (measure))
        gb_measure_gather_runs (measure, grouping->pivot->rows, runs->firsts, runs->count, partials);
      else
        for (guint i = 0; measure != NULL && i < grouping->n_stripes; i++)
          for (guint32 run = 0; run < runs->count; run++)
            gb_measure_merge (measure, &partials[run],
                              &grouping->stripes[i].partials[field * runs->count + run]);
    }
}

static gboolean
count_into_runs (Grouping *grouping, GbPivot *pivot, const GbNode *node)
{
  guint32 *rows = grouping->rows;
  /* The slice may have the root's rows in the same order, which spares a copy. A cancelled root is not kept.
   */
  const gboolean has_twin =
    node->parent == NULL && pivot->slice->kept != NULL && node->n_rows == pivot->slice->n_kept;
  g_autofree guint32 *spare = has_twin ? NULL : gb_platform_new_array (node->n_rows, sizeof (guint32));

  allocate_runs (pivot, grouping->runs, TRUE);
  lay_out_runs (grouping, node->first);
  grouping->rows = has_twin ? pivot->slice->kept : rows;
  grouping->regrouped = has_twin ? rows : spare;
  if (!visit_stripes (grouping, share_out_rows))
    return FALSE;
  merge_stripes (grouping);
  if (spare != NULL)
    memcpy (rows, spare, node->n_rows * sizeof (guint32));
  return TRUE;
}

static void
forget_counts (Grouping *grouping)
{
  for (guint i = 0; i < grouping->n_stripes; i++)
    {
      g_free (grouping->stripes[i].places);
      g_free (grouping->stripes[i].partials);
    }
  g_free (grouping->numbers);
  g_free (grouping->place_runs);
}

static gboolean
gather_field (guint field, guint thread, gpointer data)
{
  const Grouping *grouping = data;
  const GbRuns *runs = grouping->runs;
  const GbMeasure *measure = get_own_measure (grouping->pivot, field);

  if (measure != NULL)
    gb_measure_gather_runs (measure, grouping->pivot->rows, runs->firsts, runs->count,
                            runs->partials + (gsize) field * runs->count);
  return !g_cancellable_is_cancelled (grouping->cancellable);
}

static gboolean
sort_into_runs (Grouping *grouping, GbPivot *pivot, guint32 first_row)
{
  GbRuns *runs = grouping->runs;
  const guint32 n_rows = grouping->n_rows;
  g_autofree guint64 *sorted =
    gb_order_group_rows (grouping->key, grouping->rows, n_rows, grouping->cancellable);
  guint32 count = 0;

  if (sorted == NULL)
    return FALSE;
  for (guint32 i = 0; i < n_rows; i++)
    count += i == 0 || sorted[i] != sorted[i - 1];
  runs->count = count;
  allocate_runs (pivot, runs, runs->is_tree);
  for (guint32 i = 0, run = 0; i < n_rows; i++)
    if (i == 0 || sorted[i] != sorted[i - 1])
      runs->firsts[run++] = first_row + i;
  runs->firsts[count] = first_row + n_rows;
  for (guint32 run = 0; run < count; run++)
    runs->keys[run] = grouping->key->cells[pivot->rows[runs->firsts[run]]];
  return !runs->is_tree || gb_parallel_for_items (count_data (pivot), n_rows, gather_field, grouping);
}

GbRuns *
gb_grouping_cut (GbPivot *pivot, const GbNode *node, guint level, GCancellable *cancellable)
{
  GbRuns *runs = gb_pivot_allocate (pivot, 1, sizeof (GbRuns));
  Grouping grouping = { pivot,      &pivot->measures[level], runs, pivot->rows + node->first, node->n_rows,
                        cancellable };

  runs->is_tree = grouping.key->type == GB_TYPE_TREE;
  runs->count = node->n_rows >= FEWEST_COUNTED_ROWS && !runs->is_tree ? count_keys (&grouping) : 0;

  const gboolean is_counted = runs->count > 0 && runs->count <= MAX_COUNTED_RUNS;
  gboolean is_whole = is_counted && count_into_runs (&grouping, pivot, node);

  forget_counts (&grouping);
  if (!is_counted)
    is_whole = sort_into_runs (&grouping, pivot, node->first);
  if (is_whole && runs->is_tree && pivot->walkers[level] != NULL)
    runs->cursors = gb_pivot_allocate (pivot, runs->count, sizeof (guint32));
  return is_whole ? runs : NULL;
}
