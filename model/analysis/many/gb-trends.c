#include "model/analysis/many/gb-trends.h"

#include <glib/gi18n.h>
#include <math.h>

#include "model/analysis/findings/gb-scan.h"
#include "model/base/gb-sort.h"
#include "model/table/gb-format.h"

/* A finding is rare in up to one trace in so many. */
#define RARE_ONE_IN 10
/* Of the median absolute deviation, this is about 3.5 standard deviations. */
#define DEVIATIONS 5
/* In percentage points: of all CPUs, and of one. */
#define LEAST_BUSY_EXCESS 15
#define LEAST_PROGRAM_EXCESS 20
/* Most traces lack most programs, so the same excess says little of one that seldom runs. */
#define LEAST_RARE_PROGRAM_PERCENT 50
/* In a trace of a moment, any program may have a large share. */
#define LEAST_PROGRAM_NS (250 * GB_NS_PER_MS)

static void
clear_outlier (gpointer outlier)
{
  g_free (((GbOutlier *) outlier)->text);
}

static void
clear_recurrence (gpointer recurrence)
{
  g_array_unref (((GbRecurrence *) recurrence)->traces);
}

static void
count_finding (GArray *recurrences, GHashTable *places, const GbSummaryFinding *finding, const char *program,
               guint trace)
{
  g_autofree char *joined = g_strjoin ("\n", finding->rule, program, NULL);
  char *key = g_ascii_strdown (joined, -1);
  guint place = GPOINTER_TO_UINT (g_hash_table_lookup (places, key));

  if (place == 0)
    place = g_array_append_vals (recurrences,
                                 &(GbRecurrence){ finding->rule, finding->rule_title, program,
                                                  .traces = g_array_new (FALSE, FALSE, sizeof (guint)) },
                                 1)
              ->len;
  g_hash_table_insert (places, key, GUINT_TO_POINTER (place));

  GbRecurrence *recurrence = &g_array_index (recurrences, GbRecurrence, place - 1);
  GArray *traces = recurrence->traces;

  recurrence->urgency = MAX (recurrence->urgency, finding->urgency);
  if (traces->len == 0 || g_array_index (traces, guint, traces->len - 1) != trace)
    g_array_append_val (traces, trace);
}

static void
count_findings (GArray *recurrences, const GPtrArray *summaries)
{
  g_autoptr (GHashTable) places = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < summaries->len; i++)
    {
      const GbTraceSummary *summary = summaries->pdata[i];

      for (guint j = 0; summary != NULL && j < summary->findings->len; j++)
        {
          const GbSummaryFinding *finding = &g_array_index (summary->findings, GbSummaryFinding, j);

          count_finding (recurrences, places, finding, NULL, i);
          if (*finding->program != '\0')
            count_finding (recurrences, places, finding, finding->program, i);
        }
    }
  for (guint i = 0; i < recurrences->len; i++)
    for (guint j = 0; j < summaries->len; j++)
      {
        GbRecurrence *recurrence = &g_array_index (recurrences, GbRecurrence, i);
        const GbTraceSummary *summary = summaries->pdata[j];

        recurrence->n_checked +=
          summary != NULL && g_strv_contains (summary->checked_rules, recurrence->rule);
      }
}

static guint
count_read (const GPtrArray *summaries)
{
  guint count = 0;

  for (guint i = 0; i < summaries->len; i++)
    count += summaries->pdata[i] != NULL;
  return count;
}

static void
add_rare_findings (const GbTrends *trends, const GbRecurrence *rule, const GPtrArray *summaries)
{
  if (rule->program != NULL || count_read (summaries) < GB_FEWEST_COMPARED ||
      rule->traces->len > MAX (rule->n_checked / RARE_ONE_IN, 1))
    return;
  for (guint i = 0; i < rule->traces->len; i++)
    {
      const guint trace = g_array_index (rule->traces, guint, i);
      const GbSummaryFinding *finding = gb_trace_summary_get_top (summaries->pdata[trace]);

      while (!g_str_equal (finding->rule, rule->rule))
        finding++;
      if (finding->urgency > GB_URGENCY_LOW)
        g_array_append_vals (
          trends->outliers,
          &(GbOutlier){ trace, "finding", rule->rule, NAN, NAN,
                        g_strdup_printf (_ ("%s (in %u of %u traces that could show it)"), finding->title,
                                         rule->traces->len, rule->n_checked) },
          1);
    }
}

static int
compare_reals (gconstpointer a, gconstpointer b)
{
  return GB_COMPARE (*(const double *) a, *(const double *) b);
}

static double
find_median (GArray *numbers)
{
  g_array_sort (numbers, compare_reals);
  return (g_array_index (numbers, double, (numbers->len - 1) / 2) +
          g_array_index (numbers, double, numbers->len / 2)) /
         2;
}

/* @values has one for each trace, which is negative if the trace does not tell. */
static void
add_high_values (const GbTrends *trends, const GPtrArray *summaries, const double *values,
                 const GbProgramTotal *total)
{
  const char *program = total != NULL ? total->program : NULL;
  const guint count = summaries->len;
  g_autoptr (GArray) numbers = g_array_new (FALSE, FALSE, sizeof (double));

  for (guint i = 0; i < count; i++)
    if (values[i] >= 0)
      g_array_append_val (numbers, values[i]);
  if (numbers->len < GB_FEWEST_COMPARED)
    return;

  const double median = find_median (numbers);

  for (guint i = 0; i < numbers->len; i++)
    g_array_index (numbers, double, i) = fabs (g_array_index (numbers, double, i) - median);

  const double spread = DEVIATIONS * find_median (numbers);
  const gboolean is_rare = total != NULL && 2 * total->n_traces <= numbers->len;
  const double least = is_rare           ? LEAST_RARE_PROGRAM_PERCENT
                       : program != NULL ? MAX (LEAST_PROGRAM_EXCESS, median)
                                         : LEAST_BUSY_EXCESS;
  g_autofree char *usual = gb_format_real (median, 0);

  for (guint i = 0; i < count; i++)
    if (values[i] >= median + MAX (spread, least) &&
        (program == NULL ||
         values[i] / 100 * (double) ((const GbTraceSummary *) summaries->pdata[i])->recorded_ns >=
           LEAST_PROGRAM_NS))
      {
        g_autofree char *own = gb_format_real (values[i], 0);
        char *text =
          is_rare ? g_strdup_printf (_ ("%s used %s%% of one CPU, and ran in %u of %u traces"), program, own,
                                     total->n_traces, numbers->len)
          : program != NULL
            ? g_strdup_printf (_ ("%s used %s%% of one CPU; the median is %s%%"), program, own, usual)
            : g_strdup_printf (_ ("The CPUs were %s%% busy; the median is %s%%"), own, usual);

        g_array_append_vals (trends->outliers,
                             &(GbOutlier){ i, program != NULL ? "program_percent" : "busy_percent", program,
                                           values[i], median, text },
                             1);
      }
}

/* With a NULL @program, of all CPUs. One that a trace of the whole machine lacks used nothing. */
static double
get_percent (const GbTraceSummary *summary, const char *program)
{
  if (summary == NULL || program == NULL)
    return summary != NULL ? summary->busy_percent : -1;
  for (guint i = 0; i < summary->programs->len; i++)
    if (g_ascii_strcasecmp (g_array_index (summary->programs, GbSummaryProgram, i).program, program) == 0)
      return g_array_index (summary->programs, GbSummaryProgram, i).percent;
  return summary->busy_percent >= 0 ? 0 : -1;
}

/* With a NULL @total, of all CPUs. */
static void
compare_cpu_use (const GbTrends *trends, const GPtrArray *summaries, const GbProgramTotal *total)
{
  g_autofree double *values = g_new (double, (gsize) summaries->len + 1);

  for (guint i = 0; i < summaries->len; i++)
    values[i] = get_percent (summaries->pdata[i], total != NULL ? total->program : NULL);
  add_high_values (trends, summaries, values, total);
}

static int
compare_busiest_first (gconstpointer a, gconstpointer b)
{
  return GB_COMPARE (((const GbProgramTotal *) b)->time_ns, ((const GbProgramTotal *) a)->time_ns);
}

static void
add_up_programs (GArray *totals, const GPtrArray *summaries)
{
  g_autoptr (GHashTable) places = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  double all_ns = 0;

  for (guint i = 0; i < summaries->len; i++)
    {
      const GbTraceSummary *summary = summaries->pdata[i];

      for (guint j = 0; summary != NULL && j < summary->programs->len; j++)
        {
          const GbSummaryProgram *program = &g_array_index (summary->programs, GbSummaryProgram, j);
          char *key = g_ascii_strdown (program->program, -1);
          guint place = GPOINTER_TO_UINT (g_hash_table_lookup (places, key));

          if (place == 0)
            place = g_array_append_vals (totals, &(GbProgramTotal){ program->program }, 1)->len;
          g_hash_table_insert (places, key, GUINT_TO_POINTER (place));

          GbProgramTotal *total = &g_array_index (totals, GbProgramTotal, place - 1);

          total->time_ns = gb_add_saturating (total->time_ns, program->time_ns);
          total->n_traces++;
          total->busiest_trace = program->time_ns > total->most_ns ? i : total->busiest_trace;
          total->most_ns = MAX (total->most_ns, program->time_ns);
          all_ns += (double) program->time_ns;
        }
    }
  for (guint i = 0; i < totals->len; i++)
    g_array_index (totals, GbProgramTotal, i).percent =
      100 * (double) g_array_index (totals, GbProgramTotal, i).time_ns / all_ns;
  g_array_sort (totals, compare_busiest_first);
}

/* The rule as a whole says nothing more if one program has all its traces. */
static gboolean
is_worth_listing (const GArray *recurrences, const GbRecurrence *recurrence)
{
  for (guint i = 0; recurrence->program == NULL && i < recurrences->len; i++)
    {
      const GbRecurrence *other = &g_array_index (recurrences, GbRecurrence, i);

      if (other->program != NULL && other->traces->len == recurrence->traces->len &&
          g_str_equal (other->rule, recurrence->rule))
        return FALSE;
    }
  return recurrence->traces->len > 1;
}

static int
compare_most_urgent_first (gconstpointer first, gconstpointer second)
{
  const GbRecurrence *a = first;
  const GbRecurrence *b = second;

  return a->urgency != b->urgency ? GB_COMPARE (b->urgency, a->urgency)
                                  : GB_COMPARE (b->traces->len, a->traces->len);
}

static int
compare_traces (gconstpointer a, gconstpointer b)
{
  return GB_COMPARE (((const GbOutlier *) a)->trace, ((const GbOutlier *) b)->trace);
}

GbTrends *
gb_trends_new (const GPtrArray *summaries)
{
  GbTrends *trends = g_new (GbTrends, 1);
  GArray *recurrences = g_array_new (FALSE, FALSE, sizeof (GbRecurrence));

  *trends = (GbTrends){ g_array_new (FALSE, FALSE, sizeof (GbOutlier)), recurrences,
                        g_array_new (FALSE, FALSE, sizeof (GbProgramTotal)) };
  g_array_set_clear_func (trends->outliers, clear_outlier);
  g_array_set_clear_func (recurrences, clear_recurrence);
  count_findings (recurrences, summaries);
  for (guint i = 0; i < recurrences->len; i++)
    add_rare_findings (trends, &g_array_index (recurrences, GbRecurrence, i), summaries);
  for (guint i = recurrences->len; i-- > 0;)
    if (!is_worth_listing (recurrences, &g_array_index (recurrences, GbRecurrence, i)))
      g_array_remove_index (recurrences, i);
  compare_cpu_use (trends, summaries, NULL);
  add_up_programs (trends->programs, summaries);
  for (guint i = 0; i < trends->programs->len; i++)
    if (g_array_index (trends->programs, GbProgramTotal, i).most_ns >= LEAST_PROGRAM_NS)
      compare_cpu_use (trends, summaries, &g_array_index (trends->programs, GbProgramTotal, i));
  g_array_sort (recurrences, compare_most_urgent_first);
  g_array_sort (trends->outliers, compare_traces);
  return trends;
}

void
gb_trends_free (GbTrends *trends)
{
  g_array_unref (trends->programs);
  g_array_unref (trends->outliers);
  g_array_unref (trends->recurrences);
  g_free (trends);
}
