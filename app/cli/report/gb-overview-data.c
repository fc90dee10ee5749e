/* JSON, and the flat forms, of `report --each`. */
#include <math.h>

#include "app/cli/gb-cli.h"
#include "app/cli/report/gb-overview.h"

const char *const gb_overview_part_names[GB_N_OVERVIEW_PARTS + 1] = { "traces", "outliers", "recurring",
                                                                      "programs" };

static void
put_findings (GbDataWriter *json, const GbTraceSummary *summary)
{
  gb_data_begin_array (json, "findings");
  for (guint i = 0; summary != NULL && i < summary->findings->len; i++)
    {
      const GbSummaryFinding *finding = &g_array_index (summary->findings, GbSummaryFinding, i);

      gb_data_begin_row (json);
      gb_data_add_text (json, "rule", finding->rule);
      gb_data_add_text (json, "urgency", gb_urgency_get_name (finding->urgency));
      gb_data_add_text (json, "title", finding->title);
      gb_data_add_text (json, "program", *finding->program != '\0' ? finding->program : NULL);
      gb_data_end (json);
    }
  gb_data_end (json);
}

static void
put_trace (GbDataWriter *writer, const GbEachTrace *trace, const GbTraceSummary *summary)
{
  const GbSummaryFinding *top = gb_trace_summary_get_top (summary);
  const GbTraceSummary shown = summary != NULL ? *summary : (GbTraceSummary){ 0 };

  gb_each_add_facts (writer, trace);
  writer->is_blank = summary == NULL;
  gb_data_add_text (writer, "verdict", gb_verdict_get_name (shown.verdict));
  gb_data_add_integer (writer, "cpus", shown.n_cpus);
  gb_data_add_integer (writer, "recorded_time", shown.recorded_ns);
  gb_data_add_real (writer, "busy_percent", "%.3f", shown.busy_percent >= 0 ? shown.busy_percent : NAN);
  gb_data_add_integer (writer, "finding_count", summary != NULL ? summary->findings->len : 0);
  gb_data_add_text (writer, "top_rule", top != NULL ? top->rule : NULL);
  gb_data_add_text (writer, "top_urgency", top != NULL ? gb_urgency_get_name (top->urgency) : NULL);
  gb_data_add_text (writer, "top_title", top != NULL ? top->title : NULL);
}

static void
put_outlier (GbDataWriter *writer, const char *name, const GbOutlier *outlier)
{
  gb_data_add_text (writer, "trace", name);
  gb_data_add_text (writer, "measure", outlier->measure);
  gb_data_add_text (writer, "subject", outlier->subject);
  gb_data_add_real (writer, "value", "%.3f", outlier->value);
  gb_data_add_real (writer, "median", "%.3f", outlier->median);
  gb_data_add_text (writer, "text", outlier->text);
}

static void
put_recurrence (GbDataWriter *writer, const GbRecurrence *recurrence)
{
  gb_data_add_text (writer, "rule", recurrence->rule);
  gb_data_add_text (writer, "title", recurrence->title);
  gb_data_add_text (writer, "program", recurrence->program);
  gb_data_add_text (writer, "urgency", gb_urgency_get_name (recurrence->urgency));
  gb_data_add_integer (writer, "trace_count", recurrence->traces != NULL ? recurrence->traces->len : 0);
  gb_data_add_integer (writer, "checked_count", recurrence->n_checked);
}

static const char *
get_name (const GbOverview *overview, guint trace)
{
  return gb_overview_get_trace (overview, trace)->name;
}

static void
put_program (GbDataWriter *writer, const char *busiest_trace, const GbProgramTotal *total)
{
  gb_data_add_text (writer, "program", total->program);
  gb_data_add_integer (writer, "cpu_time", total->time_ns);
  gb_data_add_real (writer, "percent", "%.3f", total->percent);
  gb_data_add_integer (writer, "trace_count", total->n_traces);
  gb_data_add_text (writer, "busiest_trace", busiest_trace);
}

static void
put_names (GbDataWriter *json, const GbOverview *overview, const GArray *traces)
{
  gb_data_begin_array (json, "traces");
  for (guint i = 0; i < traces->len; i++)
    gb_data_add_text (json, NULL, get_name (overview, g_array_index (traces, guint, i)));
  gb_data_end (json);
}

/* Returns how many are left out. */
static guint
put_rows (GbDataWriter *writer, const GbOverview *overview, GbOverviewPart part, gboolean is_nested)
{
  const GArray *outliers = overview->trends->outliers;
  const GArray *recurrences = overview->trends->recurrences;
  const GArray *programs = overview->trends->programs;
  guint n_left_out;
  const guint count = gb_overview_count (overview, part, &n_left_out);

  for (guint i = 0; i < count; i++)
    {
      gb_data_begin_row (writer);
      if (part == GB_OVERVIEW_TRACES)
        put_trace (writer, overview->traces->pdata[i], overview->summaries->pdata[i]);
      else if (part == GB_OVERVIEW_OUTLIERS)
        put_outlier (writer, get_name (overview, g_array_index (outliers, GbOutlier, i).trace),
                     &g_array_index (outliers, GbOutlier, i));
      else if (part == GB_OVERVIEW_PROGRAMS)
        put_program (writer, get_name (overview, g_array_index (programs, GbProgramTotal, i).busiest_trace),
                     &g_array_index (programs, GbProgramTotal, i));
      else
        put_recurrence (writer, &g_array_index (recurrences, GbRecurrence, i));
      if (is_nested && part == GB_OVERVIEW_TRACES)
        put_findings (writer, overview->summaries->pdata[i]);
      else if (is_nested && part == GB_OVERVIEW_RECURRING)
        put_names (writer, overview, g_array_index (recurrences, GbRecurrence, i).traces);
      gb_data_end (writer);
    }
  return n_left_out;
}

void
gb_overview_write_json (GString *out, const GbOverview *overview)
{
  g_autoptr (GbDataWriter) json = gb_data_writer_new (GB_DATA_JSON, out);

  gb_data_begin_object (json, NULL);
  for (guint i = 0; i < GB_N_OVERVIEW_PARTS; i++)
    {
      const char *name = gb_overview_part_names[gb_overview_order[i]];
      g_autofree char *more_name = g_strconcat ("more_", name, NULL);

      gb_data_begin_array (json, name);

      const guint n_left_out = put_rows (json, overview, gb_overview_order[i], TRUE);

      gb_data_end (json);
      gb_cli_add_more (json, more_name, n_left_out);
    }
  gb_data_end (json);
}

void
gb_overview_write_flat (GString *out, const GbOverview *overview, GbOverviewPart part, gboolean is_csv)
{
  g_autoptr (GbDataWriter) writer = gb_data_writer_new (is_csv ? GB_DATA_CSV : GB_DATA_JSON, out);

  if (is_csv)
    {
      gb_data_begin_header (writer);
      if (part == GB_OVERVIEW_TRACES)
        put_trace (writer, &(GbEachTrace){ 0 }, NULL);
      else if (part == GB_OVERVIEW_OUTLIERS)
        put_outlier (writer, NULL, &(GbOutlier){ 0 });
      else if (part == GB_OVERVIEW_PROGRAMS)
        put_program (writer, NULL, &(GbProgramTotal){ 0 });
      else
        put_recurrence (writer, &(GbRecurrence){ 0 });
      gb_data_end (writer);
    }
  put_rows (writer, overview, part, FALSE);
}
