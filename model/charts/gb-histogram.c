#include "model/charts/gb-histogram.h"

#include "model/base/gb-sort.h"
#include "model/charts/gb-summary-groups.h"

#define MOST_BINS 128
/* Values that agree in their length and in so many more bits lie in at most two bins. */
#define CLASS_BITS 2
#define N_CLASSES (65 << CLASS_BITS)

/* An item of a chunk's summary. */
typedef struct
{
  guint64 group;
  guint32 bin;
  guint32 count;
} Tally;

typedef struct
{
  guint32 *counts; /* MOST_BINS for each line */
  GbSeenGroups seen;
  GArray *seen_counts; /* the same for each number of those */
} Worker;

typedef struct
{
  const GbSeriesRows *rows;
  const GbColumn *column;
  gint64 edges[MOST_BINS + 1];
  guint n_bins;
  guint8 first_bins[N_CLASSES];
  guint32 *lines; /* for each label, 1 + its series, or 0 */
  GbSummaryGroups groups;
  Worker workers[GB_MAX_THREADS];
} Counting;

static gboolean
has_distribution (const GbColumn *column)
{
  return column->type == GB_TYPE_DURATION || column->type == GB_TYPE_SIZE ||
         (column->type == GB_TYPE_NUMBER &&
          gb_column_find_original (column)->compute != gb_batch_compute_one);
}

const GbColumn *
gb_histogram_find_column (const GbLayout *layout)
{
  for (guint i = layout->first_graphed; i < layout->n_fields; i++)
    if (has_distribution (layout->fields[i].column))
      return layout->fields[i].column;
  for (guint i = layout->n_keys; i < layout->n_fields; i++)
    if (has_distribution (layout->fields[i].column))
      return layout->fields[i].column;
  return NULL;
}

static inline guint
classify (guint64 value)
{
  const guint shift = 63 - CLASS_BITS - __builtin_clzll (value | 1 << CLASS_BITS);

  return (shift << CLASS_BITS) + (value >> shift);
}

static void
list_first_bins (Counting *counting)
{
  for (guint shift = 0; shift < 63 - CLASS_BITS; shift++)
    for (gint64 top = shift > 0 ? 1 << CLASS_BITS : 0; top < 2 << CLASS_BITS; top++)
      counting->first_bins[classify (top << shift)] =
        gb_sort_count_below (counting->edges + 1, counting->n_bins - 1, (top << shift) + 1);
}

/* Round numbers, as they end up in filters. */
static void
list_edges (Counting *counting)
{
  const gboolean is_binary = counting->column->type == GB_TYPE_SIZE;
  const gint64 *tenths =
    is_binary ? (const gint64[]){ 10, 15, 0 } : (const gint64[]){ 10, 15, 20, 30, 50, 70, 0 };

  counting->edges[counting->n_bins++] = -G_MAXINT64;
  for (gint64 unit = 1; unit < G_MAXINT64 / 100; unit *= is_binary ? 2 : 10)
    for (const gint64 *step = tenths; *step != 0; step++)
      if (unit * *step % 10 == 0)
        counting->edges[counting->n_bins++] = unit * *step / 10;
  counting->edges[counting->n_bins] = G_MAXINT64;
}

static Worker *
get_worker (Counting *counting, guint thread)
{
  if (counting->workers[thread].counts == NULL)
    counting->workers[thread] =
      (Worker){ g_new0 (guint32, ((gsize) counting->rows->n_series + 1) * MOST_BINS),
                .seen_counts = g_array_new (FALSE, TRUE, sizeof (guint32)) };
  return &counting->workers[thread];
}

static void
count_by_line (const Counting *counting, GbBatch *batch, const guint32 *lines, guint32 *counts)
{
  const gint64 *cells = gb_batch_get (batch, counting->column);

  for (guint32 i = 0, n_rows = batch->n_rows; i < n_rows; i++)
    {
      const gint64 value = CLAMP (cells[i], 0, G_MAXINT64 - 1);
      const gsize bin = counting->first_bins[classify (value)];

      counts[(gsize) lines[i] * MOST_BINS + bin + (value >= counting->edges[bin + 1])] += cells[i] != GB_NULL;
    }
}

static void
count_rows (GbBatch *batch, const guint32 *labels, guint thread, gpointer user_data)
{
  Counting *counting = user_data;
  guint32 lines[GB_BLOCK_ROWS];

  for (guint32 i = 0; i < batch->n_rows; i++)
    lines[i] = counting->lines[labels[i]];
  count_by_line (counting, batch, lines, get_worker (counting, thread)->counts);
}

static void
count_by_group (GbBatch *batch, const guint32 *labels, guint thread, gpointer user_data)
{
  Counting *counting = user_data;
  Worker *worker = get_worker (counting, thread);
  guint32 lines[GB_BLOCK_ROWS];

  gb_seen_groups_number (&worker->seen, &counting->groups, labels, batch->n_rows, lines);
  count_by_line (
    counting, batch, lines,
    (gpointer) g_array_set_size (worker->seen_counts, (worker->seen.count + 1) * MOST_BINS)->data);
}

static GBytes *
summarize (guint thread, gpointer user_data)
{
  Counting *counting = user_data;
  Worker *worker = get_worker (counting, thread);
  const guint32 *counts = (gconstpointer) worker->seen_counts->data;
  g_autoptr (GArray) tallies = g_array_new (FALSE, FALSE, sizeof (Tally));

  for (guint32 group = 0; group < worker->seen.count; group++)
    for (guint32 bin = 0, i = (group + 1) * MOST_BINS; bin < MOST_BINS; bin++, i++)
      if (counts[i] > 0)
        g_array_append_vals (
          tallies,
          &(Tally){ gb_seen_groups_identify (&worker->seen, &counting->groups, group), bin, counts[i] }, 1);
  gb_seen_groups_empty (&worker->seen);
  g_array_set_size (worker->seen_counts, 0);
  return g_bytes_new (tallies->data, tallies->len * sizeof (Tally));
}

static void
add_summary (GBytes *summary, guint thread, gpointer user_data)
{
  Counting *counting = user_data;
  guint32 *counts = get_worker (counting, thread)->counts;
  const Tally *tallies = g_bytes_get_data (summary, NULL);

  for (gsize i = 0, count = g_bytes_get_size (summary) / sizeof (Tally); i < count; i++)
    counts[(gsize) counting->lines[gb_id_map_get (&counting->groups.labels, tallies[i].group)] * MOST_BINS +
           tallies[i].bin] += tallies[i].count;
}

/* The series are stacked, so a row has at most one. */
static guint32 *
list_lines (const GbSeriesRows *rows)
{
  guint32 *lines = g_new0 (guint32, rows->firsts->len);

  for (guint32 label = 1; label + 1 < rows->firsts->len; label++)
    if (gb_series_rows_find (rows, label) < gb_series_rows_find (rows, label + 1))
      lines[label] = *gb_series_rows_find (rows, label) + 1;
  return lines;
}

static gboolean
is_empty (const guint32 *counts, guint32 n_series, guint bin)
{
  for (gsize series = 0; series < n_series; series++)
    if (counts[series * MOST_BINS + bin] > 0)
      return FALSE;
  return TRUE;
}

/* The bin of the zeros grows over the empty ones after it, which would take half of the axis. */
static GbHistogram *
trim (const Counting *counting, const guint32 *counts)
{
  const guint32 n_series = counting->rows->n_series;
  const gboolean has_zeros = !is_empty (counts, n_series, 0);
  guint first = 1;
  guint end = counting->n_bins;

  while (end > 1 && is_empty (counts, n_series, end - 1))
    end--;
  while (first < end && is_empty (counts, n_series, first))
    first++;
  first -= has_zeros;

  const gsize n_bins = end - first;
  GbHistogram histogram = { counting->column, n_bins,
                            g_memdup2 (counting->edges + first, (n_bins + 1) * sizeof (gint64)),
                            g_new0 (guint32, n_series * n_bins + 1), n_series };

  for (gsize series = 0; series < n_series; series++)
    for (gsize bin = 0; bin < n_bins; bin++)
      histogram.counts[series * n_bins + bin] =
        counts[series * MOST_BINS + (has_zeros && bin == 0 ? 0 : first + bin)];
  if (has_zeros)
    histogram.edges[0] = counting->edges[0];
  return g_memdup2 (&histogram, sizeof histogram);
}

GbHistogram *
gb_histogram_new (const GbColumn *column, const GbSeriesRows *rows, GCancellable *cancellable, GError **error)
{
  GbSlice *slice = rows->pivot->slice;
  g_autofree guint32 *counts = g_new0 (guint32, (gsize) rows->n_series * MOST_BINS + 1);
  g_autofree guint32 *lines = list_lines (rows);
  Counting counting = { rows, column, .lines = lines };

  list_edges (&counting);
  list_first_bins (&counting);
  gb_summary_groups_init (&counting.groups, slice, &rows->labels, gb_column_identify (column, MOST_BINS));

  const GbReuse reuse = { counting.groups.identity, G_MAXINT64, &counting.groups.by_group.labeler,
                          count_by_group,           summarize,  add_summary };
  const GbPass pass = { slice, &rows->labels.labeler, NULL, cancellable, TRUE, &reuse };
  const gboolean is_read = rows->n_series == 0 || gb_pass_run (&pass, count_rows, NULL, &counting, error);

  for (Worker *worker = counting.workers; worker < counting.workers + GB_MAX_THREADS; worker++)
    {
      for (gsize i = 0; worker->counts != NULL && i < (gsize) rows->n_series * MOST_BINS; i++)
        counts[i] += worker->counts[MOST_BINS + i];
      g_free (worker->counts);
      gb_seen_groups_clear (&worker->seen);
      g_clear_pointer (&worker->seen_counts, g_array_unref);
    }
  gb_summary_groups_clear (&counting.groups);
  return is_read ? trim (&counting, counts) : NULL;
}

void
gb_histogram_free (GbHistogram *histogram)
{
  g_free (histogram->edges);
  g_free (histogram->counts);
  g_free (histogram);
}

guint64
gb_histogram_count (const GbHistogram *histogram, guint bin)
{
  guint64 count = 0;

  for (gsize series = 0; series < histogram->n_series; series++)
    count += histogram->counts[series * histogram->n_bins + bin];
  return count;
}
