#include "config.h"

#include "app/cli/report/gb-overview.h"

#include <glib/gi18n.h>

#include "model/base/gb-sort.h"
#include "model/table/gb-format.h"
#include "model/table/gb-trace-columns.h"

#define USUAL_PROGRAMS 10

typedef struct
{
  GbEachTrace *trace;
  GbTraceSummary *summary;
} Entry;

const GbOverviewPart gb_overview_order[GB_N_OVERVIEW_PARTS] = { GB_OVERVIEW_OUTLIERS, GB_OVERVIEW_RECURRING,
                                                                GB_OVERVIEW_PROGRAMS, GB_OVERVIEW_TRACES };

static GVariant *
summarize (GbTrace *trace, gconstpointer data, GError **error)
{
  return gb_trace_summary_make (trace, NULL, error);
}

GbOverview *
gb_overview_ask (char **operands, const GbEachOptions *each, GError **error)
{
  GPtrArray *traces =
    gb_each_ask (operands, each, &(GbEachQuestion){ GB_SUMMARY_QUESTION, summarize }, error);

  return traces != NULL ? gb_overview_new (traces) : NULL;
}

static int
rate_urgency (const Entry *entry)
{
  const GbSummaryFinding *top = gb_trace_summary_get_top (entry->summary);

  return top != NULL ? 2 + (int) top->urgency : entry->summary != NULL;
}

static int
compare_most_urgent_first (gconstpointer a, gconstpointer b)
{
  return GB_COMPARE (rate_urgency (b), rate_urgency (a));
}

GbOverview *
gb_overview_new (GPtrArray *traces)
{
  GPtrArray *summaries = g_ptr_array_new_with_free_func ((GDestroyNotify) gb_trace_summary_free);
  g_autoptr (GArray) entries = g_array_new (FALSE, FALSE, sizeof (Entry));

  for (guint i = 0; i < traces->len; i++)
    {
      GbEachTrace *trace = traces->pdata[i];

      g_array_append_vals (
        entries, &(Entry){ trace, trace->answer != NULL ? gb_trace_summary_read (trace->answer) : NULL }, 1);
    }
  g_array_sort (entries, compare_most_urgent_first);
  for (guint i = 0; i < traces->len; i++)
    {
      traces->pdata[i] = g_array_index (entries, Entry, i).trace;
      g_ptr_array_add (summaries, g_array_index (entries, Entry, i).summary);
    }
  return g_memdup2 (&(GbOverview){ traces, summaries, gb_trends_new (summaries) }, sizeof (GbOverview));
}

void
gb_overview_free (GbOverview *overview)
{
  gb_trends_free (overview->trends);
  g_ptr_array_unref (overview->summaries);
  g_ptr_array_unref (overview->traces);
  g_free (overview);
}

guint
gb_overview_count (const GbOverview *overview, GbOverviewPart part, guint *n_left_out)
{
  const GbTrends *trends = overview->trends;
  const guint counts[GB_N_OVERVIEW_PARTS] = { overview->traces->len, trends->outliers->len,
                                              trends->recurrences->len, trends->programs->len };
  const guint most = overview->top > 0              ? overview->top
                     : part == GB_OVERVIEW_PROGRAMS ? USUAL_PROGRAMS
                                                    : G_MAXUINT;

  *n_left_out = counts[part] - MIN (counts[part], most);
  return counts[part] - *n_left_out;
}

const GbEachTrace *
gb_overview_get_trace (const GbOverview *overview, guint index)
{
  return overview->traces->pdata[index];
}

static void
add_row (GbOverviewTable *table, const char *const *cells)
{
  table->n_columns = g_strv_length ((char **) cells);
  for (; *cells != NULL; cells++)
    g_ptr_array_add (table->cells, g_strdup (*cells));
}

#define ADD_ROW(table, ...) add_row (table, (const char *const[]){ __VA_ARGS__, NULL })

static void
tabulate_traces (const GbOverview *overview, guint n_rows, GbOverviewTable *table)
{
  table->heading = _ ("All traces");
  table->n_numbers = 2;
  ADD_ROW (table, _ ("Issues"), _ ("% Busy"), _ ("Trace"), _ ("Computer"), _ ("Build"), _ ("Date"),
           _ ("Verdict"), _ ("Most urgent"));
  for (guint i = 0; i < n_rows; i++)
    {
      const GbEachTrace *trace = overview->traces->pdata[i];
      const GbTraceSummary *summary = overview->summaries->pdata[i];
      const GbSummaryFinding *top = gb_trace_summary_get_top (summary);

      g_array_append_val (table->traces, i);
      if (summary == NULL)
        {
          ADD_ROW (table, "", "", trace->name, "", "", "", _ ("Not read"), trace->error->message);
          continue;
        }

      g_autofree char *count = gb_format_count (summary->findings->len);
      g_autofree char *busy = gb_trace_summary_format_busy (summary);

      ADD_ROW (table, count, busy, trace->name, trace->facts[GB_FACT_COMPUTER],
               trace->facts[GB_FACT_OS_BUILD], trace->facts[GB_FACT_DATE], summary->verdict_title,
               top != NULL ? top->title : "");
    }
}

/* Notes it as the trace of the row. */
static const char *
name_trace (const GbOverview *overview, guint index, const GbOverviewTable *table)
{
  g_array_append_val (table->traces, index);
  return gb_overview_get_trace (overview, index)->name;
}

static void
tabulate_outliers (const GbOverview *overview, guint n_rows, GbOverviewTable *table)
{
  table->heading = _ ("Traces that stand out");
  table->silence = overview->traces->len < GB_FEWEST_COMPARED
                     ? _ ("It takes three traces to tell.")
                     : _ ("None has a rare finding, or far more CPU use than the rest.");
  ADD_ROW (table, _ ("Trace"), _ ("Why"));
  for (guint i = 0; i < n_rows; i++)
    {
      const GbOutlier *outlier = &g_array_index (overview->trends->outliers, GbOutlier, i);

      ADD_ROW (table, name_trace (overview, outlier->trace, table), outlier->text);
    }
}

static void
tabulate_recurrences (const GbOverview *overview, guint n_rows, GbOverviewTable *table)
{
  table->heading = _ ("Findings that recur");
  table->silence = _ ("None is in more than one trace.");
  table->n_numbers = 1;
  ADD_ROW (table, _ ("Traces"), _ ("Urgency"), _ ("Finding"), _ ("Program"), _ ("For example"));
  for (guint i = 0; i < n_rows; i++)
    {
      const GbRecurrence *recurrence = &g_array_index (overview->trends->recurrences, GbRecurrence, i);
      g_autofree char *count =
        g_strdup_printf (_ ("%u of %u"), recurrence->traces->len, recurrence->n_checked);

      ADD_ROW (table, count, gb_urgency_get_label (recurrence->urgency), recurrence->title,
               recurrence->program != NULL ? recurrence->program : "",
               name_trace (overview, g_array_index (recurrence->traces, guint, 0), table));
    }
}

static void
tabulate_programs (const GbOverview *overview, guint n_rows, GbOverviewTable *table)
{
  table->heading = _ ("CPU time over all traces");
  table->silence = _ ("No trace has samples or context switches.");
  table->n_numbers = 3;
  ADD_ROW (table, _ ("CPU time"), "%", _ ("Traces"), _ ("Program"), _ ("Most in"));
  for (guint i = 0; i < n_rows; i++)
    {
      const GbProgramTotal *total = &g_array_index (overview->trends->programs, GbProgramTotal, i);
      g_autofree char *time = gb_format_duration (total->time_ns);
      g_autofree char *percent = gb_format_real (total->percent, 1);
      g_autofree char *count = gb_format_count (total->n_traces);

      ADD_ROW (table, time, percent, count, total->program,
               name_trace (overview, total->busiest_trace, table));
    }
}

void
gb_overview_tabulate (const GbOverview *overview, GbOverviewPart part, GbOverviewTable *table)
{
  static void (*const makers[GB_N_OVERVIEW_PARTS]) (
    const GbOverview *overview, guint n_rows,
    GbOverviewTable *table) = { tabulate_traces, tabulate_outliers, tabulate_recurrences, tabulate_programs };
  guint n_left_out;
  const guint n_rows = gb_overview_count (overview, part, &n_left_out);

  *table = (GbOverviewTable){ .cells = g_ptr_array_new_with_free_func (g_free),
                              .traces = g_array_new (FALSE, FALSE, sizeof (guint)) };
  table->more = n_left_out > 0 ? g_strdup_printf (_ ("… %u more; --top shows more"), n_left_out) : NULL;
  makers[part](overview, n_rows, table);
}

void
gb_overview_table_clear (GbOverviewTable *table)
{
  g_free (table->more);
  g_array_unref (table->traces);
  g_ptr_array_unref (table->cells);
}
