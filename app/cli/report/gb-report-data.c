/* JSON, and the flat forms. Each part's fields are listed once, for all three. */
#include "app/cli/report/gb-report-output.h"

#include "app/cli/gb-cli.h"
#include <math.h>

const char *const gb_trace_report_part_names[GB_N_TRACE_REPORT_PARTS + 1] = { "findings", "traces",
                                                                              "processes", "stacks",
                                                                              "waits" };

/* Empty if it is negative. */
static void
put_real (GbDataWriter *writer, const char *name, double real)
{
  gb_data_add_real (writer, name, "%.3f", real >= 0 ? real : NAN);
}

/* Writes a list of frames if @is_nested, else one joined text. */
static void
put_stack (GbDataWriter *writer, const GPtrArray *frames, gboolean is_nested)
{
  if (is_nested)
    {
      gb_data_add_texts (writer, "stack", frames != NULL ? frames : &(GPtrArray){ 0 });
      return;
    }

  g_autoptr (GString) path = g_string_new (NULL);

  for (guint i = 0; frames != NULL && i < frames->len; i++)
    g_string_append (g_string_append (path, i > 0 ? GB_TREE_SEPARATOR : ""), frames->pdata[i]);
  gb_data_add_text (writer, "stack", path->len > 0 ? path->str : NULL);
}

static void
put_trace (GbDataWriter *writer, const GbTraceReport *report)
{
  const GbTraceInfo *info = &report->info;

  gb_data_add_text (writer, "file", report->name);
  gb_data_add_text (writer, "error", report->error != NULL ? report->error->message : NULL);
  writer->is_blank = report->findings == NULL;
  gb_data_add_text (writer, "computer", info->computer);
  gb_data_add_cell (writer, "os_build", info->os_build);
  gb_data_add_text (writer, "wall_time", report->wall_time);
  gb_data_add_boolean (writer, "simulated", info->simulated);
  gb_data_add_boolean (writer, "damaged", report->is_damaged);
  gb_data_add_cell (writer, "cpus", info->n_cpus > 0 ? info->n_cpus : GB_NULL);
  gb_data_add_cell (writer, "recorded_start", info->recorded.start_ns);
  gb_data_add_cell (writer, "recorded_end", info->recorded.end_ns);
  put_real (writer, "busy_percent", report->top_lists != NULL ? 100 * report->top_lists->busy_share : -1);
}

static void
put_summary (GbDataWriter *writer, const GbTraceReport *report)
{
  guint count = report->findings != NULL ? report->findings->items->len : 0;
  const GbFinding *top = count > 0 ? report->findings->items->pdata[0] : NULL;
  const GbTopEntry *top_entry = report->top_lists != NULL && report->top_lists->processes->len > 0
                                  ? (gconstpointer) report->top_lists->processes->data
                                  : NULL;

  gb_data_add_cell (writer, "events", (gint64) report->info.n_events);
  gb_data_add_cell (writer, "lost_events", report->info.lost_events);
  gb_data_add_cell (writer, "finding_count", count);
  gb_data_add_text (writer, "top_rule", top != NULL ? top->rule : NULL);
  gb_data_add_text (writer, "top_urgency", top != NULL ? gb_urgency_get_name (top->urgency) : NULL);
  gb_data_add_text (writer, "top_title", top != NULL ? top->title : NULL);
  gb_data_add_text (writer, "top_program", top_entry != NULL ? top_entry->program : NULL);
  gb_data_add_cell (writer, "top_cpu_time", top_entry != NULL ? top_entry->time_ns : GB_NULL);
}

static void
put_figure (GbDataWriter *writer, const char *name, const GbFigure *figure)
{
  if (figure->kind == GB_FIGURE_TEXT)
    gb_data_add_text (writer, name, figure->text);
  else if (figure->kind == GB_FIGURE_PERCENT || figure->kind == GB_FIGURE_REAL)
    put_real (writer, name, figure->real);
  else
    gb_data_add_cell (writer, name, figure->integer);
}

/* @finding may be NULL. Its first figure is a whole number, and is what its rule is about. */
static void
put_finding (GbDataWriter *writer, const GbFinding *finding, guint place, gboolean is_nested)
{
  static const GbFinding none = { 0 };
  const GbFigure *main_figure = finding != NULL ? (gconstpointer) finding->figures->data : NULL;

  writer->is_blank = finding == NULL;
  finding = finding != NULL ? finding : &none;
  gb_data_add_cell (writer, "rank", place);
  gb_data_add_text (writer, "rule", finding->rule);
  gb_data_add_text (writer, "urgency", gb_urgency_get_name (finding->urgency));
  gb_data_add_text (writer, "title", finding->title);
  gb_data_add_text (writer, "process", finding->process);
  gb_data_add_text (writer, "program", finding->program);
  gb_data_add_cell (writer, "thread", finding->thread_id);
  gb_data_add_cell (writer, "start_time", finding->range.start_ns);
  gb_data_add_cell (writer, "end_time", finding->range.end_ns);
  gb_data_add_text (writer, "measure", main_figure != NULL ? main_figure->name : NULL);
  gb_data_add_cell (writer, "amount", main_figure != NULL ? main_figure->integer : GB_NULL);
  gb_data_add_text (writer, "summary", finding->summary);
  gb_data_add_text (writer, "next_step", finding->next_step);
  put_stack (writer, finding->stack, is_nested);
}

/* @top_entry may be NULL. */
static void
put_top_entry (GbDataWriter *writer, GbTraceReportPart part, const GbTopEntry *top_entry, guint place,
               gboolean is_nested)
{
  static const GbTopEntry none = { 0 };

  writer->is_blank = top_entry == NULL;
  top_entry = top_entry != NULL ? top_entry : &none;
  gb_data_add_cell (writer, "rank", place);
  gb_data_add_text (writer, "process", top_entry->process);
  gb_data_add_text (writer, "program", top_entry->program);
  if (part == GB_TRACE_REPORT_WAITS)
    {
      gb_data_add_cell (writer, "thread", top_entry->thread_id);
      gb_data_add_cell (writer, "start_time", top_entry->range.start_ns);
      gb_data_add_cell (writer, "wait_time", top_entry->time_ns);
      gb_data_add_text (writer, "readying_thread", top_entry->waker);
    }
  else
    {
      gb_data_add_cell (writer, "cpu_time", top_entry->time_ns);
      put_real (writer, "cpu_percent", 100 * top_entry->share);
    }
  if (is_nested && top_entry->is_interrupts && part != GB_TRACE_REPORT_WAITS)
    gb_data_add_text (writer, "note", "DPCs and interrupts");
  if (part != GB_TRACE_REPORT_PROCESSES)
    put_stack (writer, top_entry->frames, is_nested);
}

static const GArray *
get_top_entries (const GbTraceReport *report, GbTraceReportPart part)
{
  return part == GB_TRACE_REPORT_PROCESSES ? report->top_lists->processes
         : part == GB_TRACE_REPORT_STACKS  ? report->top_lists->stacks
                                           : report->top_lists->waits;
}

static guint
count_items (const GbTraceReport *report, GbTraceReportPart part)
{
  if (report->findings == NULL || part == GB_TRACE_REPORT_TRACES)
    return 0;
  return part == GB_TRACE_REPORT_FINDINGS ? report->findings->items->len
                                          : get_top_entries (report, part)->len;
}

/* Past the last item, its fields are empty. */
static void
put_item (GbDataWriter *writer, const GbTraceReport *report, GbTraceReportPart part, guint index,
          gboolean is_nested)
{
  gboolean exists = index < count_items (report, part);

  if (part == GB_TRACE_REPORT_TRACES)
    put_summary (writer, report);
  else if (part == GB_TRACE_REPORT_FINDINGS)
    put_finding (writer, exists ? report->findings->items->pdata[index] : NULL, index + 1, is_nested);
  else
    put_top_entry (writer, part,
                   exists ? &g_array_index (get_top_entries (report, part), GbTopEntry, index) : NULL,
                   index + 1, is_nested);
}

/* The caller has begun the row; this fills and ends it. */
static void
fill_row (GbDataWriter *writer, const GbTraceReport *report, GbTraceReportPart part, guint index)
{
  put_trace (writer, report);
  put_item (writer, report, part, index, FALSE);
  gb_data_end (writer);
}

void
gb_trace_reports_write_flat (GString *out, const GPtrArray *reports, GbTraceReportPart part, gboolean is_csv)
{
  g_autoptr (GbDataWriter) writer = gb_data_writer_new (is_csv ? GB_DATA_CSV : GB_DATA_JSON, out);

  if (is_csv)
    {
      gb_data_begin_header (writer);
      fill_row (writer, &(GbTraceReport){ 0 }, part, 0);
    }
  for (guint i = 0; i < reports->len; i++)
    for (guint index = 0; index < MAX (count_items (reports->pdata[i], part), 1); index++)
      {
        gb_data_begin_row (writer);
        fill_row (writer, reports->pdata[i], part, index);
      }
}

static void
write_evidence (GbDataWriter *json, const GbTraceReport *report, const GbFinding *finding)
{
  gb_data_begin_object (json, "figures");
  for (guint i = 0; i < finding->figures->len; i++)
    put_figure (json, g_array_index (finding->figures, GbFigure, i).name,
                &g_array_index (finding->figures, GbFigure, i));
  gb_data_end (json);
  gb_data_begin_array (json, "views");
  for (guint i = 0; i < finding->n_evidence; i++)
    {
      const GbEvidence *evidence = &finding->evidence[i];
      g_autofree char *command = gb_trace_report_make_command (report, finding, evidence);

      gb_data_begin_row (json);
      gb_data_add_text (json, "table", evidence->scope.table->name);
      gb_data_add_text (json, "preset", evidence->preset);
      gb_data_add_text (json, "filter", evidence->scope.filter);
      gb_data_add_cell (json, "start_time", evidence->scope.range.start_ns);
      gb_data_add_cell (json, "end_time", evidence->scope.range.end_ns);
      gb_data_add_text (json, "command", command);
      gb_data_end (json);
    }
  gb_data_end (json);
}

static void
write_part (GbDataWriter *json, const GbTraceReport *report, GbTraceReportPart part)
{
  gb_data_begin_array (json, gb_trace_report_part_names[part]);
  for (guint i = 0; i < count_items (report, part); i++)
    {
      gb_data_begin_row (json);
      put_item (json, report, part, i, TRUE);
      if (part == GB_TRACE_REPORT_FINDINGS)
        write_evidence (json, report, report->findings->items->pdata[i]);
      gb_data_end (json);
    }
  gb_data_end (json);
}

static void
write_checks (GbDataWriter *json, const GbFindings *findings)
{
  gb_data_begin_array (json, "rules");
  for (guint i = 0; findings != NULL && i < findings->checks->len; i++)
    {
      const GbCheck *check = &g_array_index (findings->checks, GbCheck, i);

      gb_data_begin_row (json);
      gb_data_add_text (json, "rule", check->rule);
      gb_data_add_boolean (json, "checked", check->was_possible);
      gb_data_add_text (json, "record_with", check->record_command);
      gb_data_end (json);
    }
  gb_data_end (json);
}

void
gb_trace_reports_write_json (GString *out, const GPtrArray *reports)
{
  g_autoptr (GbDataWriter) json = gb_data_writer_new (GB_DATA_JSON, out);

  gb_data_begin_object (json, NULL);
  gb_data_begin_array (json, "traces");
  for (guint i = 0; i < reports->len; i++)
    {
      const GbTraceReport *report = reports->pdata[i];

      gb_data_begin_row (json);
      put_trace (json, report);
      put_summary (json, report);
      for (GbTraceReportPart part = 0; part < GB_N_TRACE_REPORT_PARTS; part++)
        if (part != GB_TRACE_REPORT_TRACES)
          write_part (json, report, part);
      write_checks (json, report->findings);
      gb_data_end (json);
    }
  gb_data_end (json);
  gb_data_end (json);
}
