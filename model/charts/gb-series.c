#include "model/charts/gb-series.h"

#include <glib/gi18n.h>
#include <math.h>

#include "model/base/gb-sort.h"
#include "model/charts/gb-buckets.h"
#include "model/charts/gb-flame.h"
#include "model/charts/gb-lanes.h"
#include "model/pivot/gb-group-query.h"

#define MAX_PLOTS 4
/* Where there are more series than colors, one under this share of the largest adds to Other, unless the user
 * switched it on. */
#define SMALL_SHARE 0.015
#define MAX_CHOSEN_SERIES 64

typedef struct
{
  const GbNode *node;
  gboolean is_chosen;
  double size;
  guint series;
  int color; /* that a rule gives it, or GB_COLOR_OFF */
} Candidate;

typedef struct
{
  GbPivot *pivot;
  const GbChartRequest *request;
  GbChartData *data;
  GArray *candidates;
  GbBuckets buckets[MAX_PLOTS];
  GbOverTime over_time[MAX_PLOTS];
  GCancellable *cancellable;
} Charter;

static void
clear_series (gpointer series)
{
  g_free (((GbSeries *) series)->label);
  g_free (((GbSeries *) series)->values);
}

static void
clear_plot (gpointer plot)
{
  g_free (((GbPlot *) plot)->title);
}

static char *
make_title (const GbField *field, GbOverTime over_time)
{
  g_autofree char *title = gb_field_get_title (field);

  if (over_time == GB_OVER_TIME_RATE)
    /* Translators: the name of a column */
    return g_strdup_printf (_ ("%s per second"), title);
  if (over_time == GB_OVER_TIME_CUMULATIVE)
    /* Translators: the name of a column */
    return g_strdup_printf (_ ("%s, cumulative"), title);
  if (gb_field_charts_level (field) && field->column->usual_aggregate == GB_AGGREGATE_SUM)
    /* Translators: the name of a column, whose chart is not of its sum as the table is */
    return g_strdup_printf (_ ("%s, outstanding"), title);
  return g_steal_pointer (&title);
}

static void
add_plots (Charter *charter)
{
  const GbLayout *layout = charter->request->layout;
  GArray *plots = charter->data->plots;

  for (guint i = layout->first_graphed; i < layout->n_fields && plots->len < MAX_PLOTS; i++)
    {
      const GbField *field = &layout->fields[i];
      GbBuckets *buckets = &charter->buckets[plots->len];

      if (!gb_buckets_can_chart (field))
        continue;
      *buckets = gb_buckets_new (charter->pivot, field, charter->data->n_buckets, charter->cancellable);
      charter->over_time[plots->len] =
        gb_buckets_can_accrue (field) ? charter->request->over_time : GB_OVER_TIME_CURRENT;

      GbPlot plot = { make_title (field, charter->over_time[plots->len]), field->group_format };

      g_array_append_val (plots, plot);
    }
}

static gboolean
find_candidates (Charter *charter, const GbOutline *outline, GCancellable *cancellable, GError **error)
{
  GbPivot *pivot = charter->pivot;
  g_autoptr (GbMatcher) initially_on =
    gb_matcher_new (charter->request->initially_on, pivot->slice->trace, pivot->slice->range);
  g_autoptr (GPtrArray) parents = g_ptr_array_new ();
  g_auto (GbIdMap) shown_open = { 0 };
  Candidate everything = { pivot->root, TRUE };

  if (pivot->root->holds_rows && pivot->root->n_rows > 0)
    g_array_append_val (charter->candidates, everything);
  for (guint32 i = 0; initially_on != NULL && i < outline->n_entries; i++)
    if (outline->entries[i].is_open)
      *gb_id_map_slot (&shown_open, outline->entries[i].node->path) = TRUE;

  g_ptr_array_add (parents, pivot->root);
  for (guint i = 0; i < parents->len; i++)
    {
      GbNode *parent = parents->pdata[i];

      if (!gb_pivot_open (pivot, parent, cancellable, error))
        return FALSE;
      for (guint32 child = 0; child < parent->n_children; child++)
        {
          GbNode *node = parent->children[child];
          guint32 mark = gb_id_map_get (charter->request->marks, node->path);
          Candidate candidate = { node, (mark & GB_SERIES_ON) != 0 };

          if (candidate.is_chosen || (!(mark & GB_SERIES_OFF) &&
                                      (initially_on != NULL ? gb_group_query_test (initially_on, pivot, node)
                                                            : parent == pivot->root && node->has_work)))
            g_array_append_val (charter->candidates, candidate);
          if (!node->holds_rows && (mark & GB_SERIES_ON_BELOW || gb_id_map_get (&shown_open, node->path)))
            g_ptr_array_add (parents, node);
        }
    }
  return TRUE;
}

static int
compare_largest_first (gconstpointer first, gconstpointer second)
{
  const Candidate *a = first;
  const Candidate *b = second;

  return a->size != b->size ? GB_COMPARE (b->size, a->size) : GB_COMPARE (a->node->path, b->node->path);
}

static char *
make_label (const Charter *charter, const GbNode *node)
{
  if (node->kind == GB_NODE_ROOT)
    return g_strdup (_ ("All rows"));

  const GbField *field = &charter->request->layout->fields[node->level];
  GString *label = g_string_new (NULL);

  /* A bare number says little. */
  if (gb_type_is_numeric (field->column->type) || node->key == GB_NULL)
    g_string_printf (label, node->key == GB_NULL ? "%s: " : "%s ", field->column->name);
  gb_pivot_append_key (charter->pivot, node, &field->cell_format, GB_NOTATION_LOCAL, label);
  if (node->key == GB_NULL && field->column->type != GB_TYPE_TREE)
    g_string_append (label, _ ("none"));
  if (node->is_idle && node->has_work)
    g_string_append_printf (label, ": %s", _ ("DPCs and interrupts"));
  return g_string_free (label, FALSE);
}

static void
add_series (const Charter *charter, char *label, guint64 path, int color)
{
  const GbChartData *data = charter->data;
  GbSeries series = { label, path, color, g_new0 (double, (gsize) data->n_buckets * data->plots->len + 1) };

  g_array_append_val (data->series, series);
}

/* Of the rows that its series would draw, which are not the idle ones if it has others. */
static double
measure_charted (const GbPivot *pivot, const GbNode *node, guint field)
{
  const GbMeasure *measure = &pivot->measures[field];

  return gb_value_to_double (
    gb_pivot_to_base_units (pivot, gb_pivot_measure_nodes (pivot, &node, 1, field, !node->has_work),
                            gb_aggregate_get_result_type (measure->aggregate, measure->type),
                            node->parent != NULL ? node->parent : node, field));
}

static void
limit_candidates (const Charter *charter)
{
  GbSeriesLimit limit = charter->request->limit;
  Candidate *all = (gpointer) charter->candidates->data;
  guint n_kept = 0;

  if (limit.count == 0 && limit.threshold == 0)
    return;
  for (guint i = 0; i < charter->candidates->len; i++)
    all[i].size =
      limit.field >= 0 ? measure_charted (charter->pivot, all[i].node, limit.field) : all[i].node->n_rows;
  g_array_sort (charter->candidates, compare_largest_first);
  for (guint i = 0; i < charter->candidates->len; i++)
    if (all[i].is_chosen ||
        ((limit.count == 0 || i < limit.count) && (limit.threshold == 0 || all[i].size >= limit.threshold)))
      all[n_kept++] = all[i];
  g_array_set_size (charter->candidates, n_kept);
}

int *
gb_color_rules_match (const GArray *rules, GbPivot *pivot, const GPtrArray *nodes)
{
  int *colors = g_new (int, nodes->len + 1);

  for (guint i = 0; i < nodes->len; i++)
    colors[i] = GB_COLOR_OFF;
  for (guint index = 0; rules != NULL && index < rules->len; index++)
    {
      const GbColorRule *rule = &g_array_index (rules, GbColorRule, index);
      g_autoptr (GbMatcher) matcher = gb_matcher_new (rule->query, pivot->slice->trace, pivot->slice->range);

      for (guint i = 0; matcher != NULL && i < nodes->len; i++)
        if (colors[i] == GB_COLOR_OFF && nodes->pdata[i] != pivot->root &&
            gb_group_query_test (matcher, pivot, nodes->pdata[i]))
          colors[i] = rule->color;
    }
  return colors;
}

/* A group with a color of its own does not vanish in Other. */
static void
apply_color_rules (const Charter *charter)
{
  Candidate *all = (gpointer) charter->candidates->data;
  g_autoptr (GPtrArray) nodes = g_ptr_array_new ();

  for (guint i = 0; i < charter->candidates->len; i++)
    g_ptr_array_add (nodes, (gpointer) all[i].node);

  g_autofree int *colors = gb_color_rules_match (charter->request->colors, charter->pivot, nodes);

  for (guint i = 0; i < nodes->len; i++)
    {
      all[i].color = colors[i];
      all[i].is_chosen |= colors[i] != GB_COLOR_OFF;
    }
}

static gboolean
weigh_candidates (const Charter *charter, GError **error)
{
  Candidate *all = (gpointer) charter->candidates->data;
  g_autoptr (GPtrArray) nodes = g_ptr_array_new ();
  g_autofree double *weights = g_new0 (double, charter->candidates->len + 1);

  for (guint i = 0; i < charter->candidates->len; i++)
    {
      g_ptr_array_add (nodes, (gpointer) all[i].node);
      weights[i] = all[i].node->n_rows;
    }
  if (charter->data->plots->len > 0 && !gb_buckets_weigh (&charter->buckets[0], nodes, weights, error))
    return FALSE;
  for (guint i = 0; i < nodes->len; i++)
    all[i].size = weights[i];
  return TRUE;
}

/* The largest candidates get series of their own, and the rest share the last. */
static void
choose_series (Charter *charter)
{
  GArray *candidates = charter->candidates;
  GbChartData *data = charter->data;

  g_array_sort (candidates, compare_largest_first);

  double small = -1;

  for (guint i = 0; i < candidates->len; i++)
    {
      Candidate *candidate = &g_array_index (candidates, Candidate, i);
      gboolean would_be_alone = i + 1 == candidates->len && data->n_in_other == 0;

      if (small < 0 && candidate->node->has_work && candidates->len > GB_N_SERIES_COLORS)
        small = candidate->size * SMALL_SHARE;
      if (would_be_alone || (candidate->is_chosen ? data->series->len < MAX_CHOSEN_SERIES
                                                  : data->series->len < GB_N_SERIES_COLORS &&
                                                      (small < 0 || candidate->size >= small)))
        {
          candidate->series = data->series->len;
          add_series (charter, make_label (charter, candidate->node), candidate->node->path,
                      candidate->color);
        }
      else
        {
          candidate->series = G_MAXUINT;
          data->n_in_other++;
        }
    }
  if (data->n_in_other > 0)
    add_series (charter, g_strdup (_ ("Other")), 0, GB_COLOR_OTHER);
  for (guint i = 0; i < candidates->len; i++)
    g_array_index (candidates, Candidate, i).series =
      MIN (g_array_index (candidates, Candidate, i).series, data->series->len - 1);
}

static GbSeries *
get_series (const Charter *charter, const Candidate *candidate)
{
  return &g_array_index (charter->data->series, GbSeries, candidate->series);
}

typedef enum
{
  WISH_PROCESS,
  WISH_PREVIOUS,
  WISH_ANY,
  N_WISHES
} Wish;

static int
wish_color (const Charter *charter, const Candidate *candidate, Wish wish, guint32 taken)
{
  const GbNode *node = candidate->node;

  if (wish == WISH_PROCESS)
    {
      gboolean is_text = node->kind == GB_NODE_GROUP && node->key != GB_NULL &&
                         charter->pivot->measures[node->level].type == GB_TYPE_TEXT;

      return is_text
               ? gb_trace_get_process_rank (charter->pivot->slice->trace, node->key) % GB_N_SERIES_COLORS
               : GB_COLOR_OFF;
    }
  if (wish == WISH_PREVIOUS)
    {
      const GbChartData *previous = charter->request->previous;
      const int color = previous != NULL ? gb_chart_data_get_color (previous, node->path) : GB_COLOR_OFF;

      return color < GB_COLOR_EXACT ? color : GB_COLOR_OFF;
    }

  int first_free = g_bit_nth_lsf (~taken, -1);

  return first_free < GB_N_SERIES_COLORS ? first_free : (int) (candidate->series % GB_N_SERIES_COLORS);
}

/* A process has its own color, and any other series keeps the one it had, unless a larger series has taken
 * it. */
static void
choose_colors (const Charter *charter)
{
  guint32 taken = 1u << GB_COLOR_OTHER;

  for (Wish wish = 0; wish < N_WISHES; wish++)
    for (guint i = 0; i < charter->candidates->len; i++)
      {
        const Candidate *candidate = &g_array_index (charter->candidates, Candidate, i);
        GbSeries *series = get_series (charter, candidate);
        int color =
          series->color == GB_COLOR_OFF ? wish_color (charter, candidate, wish, taken) : GB_COLOR_OFF;

        if (color != GB_COLOR_OFF && (wish == WISH_ANY || !(taken >> color & 1)))
          {
            series->color = color;
            taken |= 1u << color;
          }
        if (wish == WISH_ANY)
          *gb_id_map_slot (&charter->data->colors, candidate->node->path) = series->color + 1;
      }
}

static void
accrue (const GbChartData *data, GbOverTime over_time, double *values)
{
  const double buckets_per_second =
    (double) data->n_buckets * GB_NS_PER_S / (double) MAX (gb_range_length (data->range), 1);

  for (gsize i = 0; i < (gsize) data->series->len * data->n_buckets; i++)
    if (over_time == GB_OVER_TIME_RATE)
      values[i] *= buckets_per_second;
    else if (over_time == GB_OVER_TIME_CUMULATIVE && i % data->n_buckets > 0)
      values[i] += values[i - 1];
}

static gboolean
fill_series (const Charter *charter, GError **error)
{
  GbChartData *data = charter->data;
  const GbColumn *counted =
    data->type == GB_CHART_HISTOGRAM ? gb_histogram_find_column (charter->request->layout) : NULL;
  const gboolean is_stacked = data->type != GB_CHART_LINE;
  g_autoptr (GArray) charted = g_array_new (FALSE, FALSE, sizeof (GbCharted));
  g_auto (GbSeriesRows) rows = { 0 };

  if (data->type != GB_CHART_HISTOGRAM && (data->plots->len == 0 || data->series->len == 0))
    return TRUE;
  for (guint i = 0; i < charter->candidates->len; i++)
    {
      const Candidate *candidate = &g_array_index (charter->candidates, Candidate, i);

      g_array_append_vals (charted, &(GbCharted){ candidate->node, candidate->series }, 1);
    }
  gb_series_rows_init (&rows, charter->pivot, charted, data->series->len, is_stacked);
  if (counted != NULL)
    return (data->histogram = gb_histogram_new (counted, &rows, charter->cancellable, error)) != NULL;
  for (gsize plot = 0; plot < data->plots->len; plot++)
    {
      g_autofree double *values = g_new0 (double, (gsize) data->series->len * data->n_buckets);

      if (!gb_buckets_fill (&charter->buckets[plot], &rows, is_stacked, values, error))
        return FALSE;
      accrue (data, charter->over_time[plot], values);
      /* Other has no line where it would mix different things. */
      for (guint i = 0; !is_stacked && data->n_in_other > 0 &&
                        charter->buckets[plot].measure.column->has_no_total && i < data->n_buckets;
           i++)
        values[(gsize) (data->series->len - 1) * data->n_buckets + i] = NAN;
      for (gsize i = 0; i < data->series->len; i++)
        memcpy (g_array_index (data->series, GbSeries, i).values + plot * data->n_buckets,
                values + i * data->n_buckets, data->n_buckets * sizeof (double));
    }
  return TRUE;
}

GbChartData *
gb_chart_data_new (const GbOutline *outline, const GbChartRequest *request, GCancellable *cancellable,
                   GError **error)
{
  g_autoptr (GbChartData) data = g_atomic_rc_box_new0 (GbChartData);
  g_autoptr (GArray) candidates = g_array_new (FALSE, FALSE, sizeof (Candidate));
  Charter charter = { outline->pivot, request, data, candidates, .cancellable = cancellable };

  data->range = outline->pivot->slice->range;
  data->type = request->type;
  data->n_buckets = CLAMP (gb_range_length (data->range), 1, MAX (request->n_buckets, 1));
  data->plots = g_array_new (FALSE, FALSE, sizeof (GbPlot));
  data->series = g_array_new (FALSE, FALSE, sizeof (GbSeries));
  g_array_set_clear_func (data->plots, clear_plot);
  g_array_set_clear_func (data->series, clear_series);

  if (outline->pivot->custom != NULL || request->type == GB_CHART_TIMELINE ||
      (request->type < GB_CHART_FLAME && gb_lanes_find_span (request->layout, &(GbSpan){ 0 })))
    return g_steal_pointer (&data);
  if (request->type < GB_CHART_FLAME)
    add_plots (&charter);
  if (!find_candidates (&charter, outline, cancellable, error))
    return NULL;
  limit_candidates (&charter);
  apply_color_rules (&charter);
  if (!weigh_candidates (&charter, error))
    return NULL;
  choose_series (&charter);
  choose_colors (&charter);
  return fill_series (&charter, error) ? g_steal_pointer (&data) : NULL;
}

GbChartData *
gb_chart_data_ref (GbChartData *data)
{
  return g_atomic_rc_box_acquire (data);
}

static void
clear_chart_data (gpointer pointer)
{
  GbChartData *data = pointer;

  g_array_unref (data->plots);
  g_array_unref (data->series);
  gb_id_map_clear (&data->colors);
  g_clear_pointer (&data->flame, gb_flame_free);
  g_clear_pointer (&data->histogram, gb_histogram_free);
}

void
gb_chart_data_unref (GbChartData *data)
{
  g_atomic_rc_box_release_full (data, clear_chart_data);
}
