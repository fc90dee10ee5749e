/* JSON, and the flat forms. Each part's fields are listed once, for all three. */
#include "app/cli/report/gb-report-output.h"

#include "model/base/gb-text.h"

const char *const gb_trace_report_part_names[GB_N_DIGEST_PARTS + 1] = { "findings", "traces", "processes",
                                                                        "stacks", "waits" };

typedef enum
{
  FORM_JSON,
  FORM_CSV,
  FORM_CSV_HEADER
} Form;

/* One object or line. */
typedef struct
{
  GString *out;
  Form form;
  guint n_fields;
  gboolean is_blank; /* every field is empty from here on */
} Record;

/* FALSE if no value is to follow. */
static gboolean
begin_field (Record *record, const char *name, gboolean has_value)
{
  if (record->n_fields++ > 0)
    g_string_append (record->out, record->form == FORM_JSON ? ", " : ",");
  if (record->form != FORM_CSV)
    g_string_append_printf (record->out, record->form == FORM_JSON ? "\"%s\": " : "%s", name);
  has_value = has_value && !record->is_blank;
  if (record->form == FORM_JSON && !has_value)
    g_string_append (record->out, "null");
  return has_value && record->form != FORM_CSV_HEADER;
}

static void
put_text (Record *record, const char *name, const char *text)
{
  if (!begin_field (record, name, text != NULL))
    return;
  if (record->form == FORM_JSON)
    gb_text_append_json (record->out, text);
  else
    gb_text_append_csv (record->out, text, ',', TRUE);
}

static void
put_integer (Record *record, const char *name, gint64 integer)
{
  if (begin_field (record, name, integer != GB_NULL))
    g_string_append_printf (record->out, "%" G_GINT64_FORMAT, integer);
}

/* Empty if it is negative. */
static void
put_real (Record *record, const char *name, double real)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  if (begin_field (record, name, real >= 0))
    g_string_append (record->out, g_ascii_formatd (digits, sizeof digits, "%.3f", real));
}

static void
put_boolean (Record *record, const char *name, gboolean value)
{
  if (begin_field (record, name, TRUE))
    g_string_append (record->out, value ? "true" : "false");
}

/* A list if @is_nested, else a path. */
static void
put_stack (Record *record, const GPtrArray *frames, gboolean is_nested)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; frames != NULL && i < frames->len; i++)
    if (is_nested)
      gb_text_append_json (g_string_append (text, i > 0 ? ", " : ""), frames->pdata[i]);
    else
      g_string_append (g_string_append (text, i > 0 ? GB_TREE_SEPARATOR : ""), frames->pdata[i]);
  if (!is_nested)
    put_text (record, "stack", text->len > 0 ? text->str : NULL);
  else if (begin_field (record, "stack", TRUE))
    g_string_append_printf (record->out, "[%s]", text->str);
}

static void
put_trace (Record *record, const GbTraceReport *report)
{
  const GbTraceInfo *info = &report->info;

  put_text (record, "file", report->name);
  put_text (record, "error", report->error != NULL ? report->error->message : NULL);
  record->is_blank = report->findings == NULL;
  put_text (record, "computer", info->computer);
  put_integer (record, "os_build", info->os_build);
  put_text (record, "wall_time", report->wall_time);
  put_boolean (record, "simulated", info->simulated);
  put_boolean (record, "damaged", report->is_damaged);
  put_integer (record, "cpus", info->n_cpus);
  put_integer (record, "recorded_start", info->recorded.start_ns);
  put_integer (record, "recorded_end", info->recorded.end_ns);
  put_real (record, "busy_percent", report->top_lists != NULL ? 100 * report->top_lists->busy_share : -1);
}

static void
put_summary (Record *record, const GbTraceReport *report)
{
  guint count = report->findings != NULL ? report->findings->items->len : 0;
  const GbFinding *top = count > 0 ? report->findings->items->pdata[0] : NULL;
  const GbTopEntry *top_entry = report->top_lists != NULL && report->top_lists->processes->len > 0
                                  ? (gconstpointer) report->top_lists->processes->data
                                  : NULL;

  put_integer (record, "events", (gint64) report->info.n_events);
  put_integer (record, "lost_events", report->info.lost_events);
  put_integer (record, "finding_count", count);
  put_text (record, "top_rule", top != NULL ? top->rule : NULL);
  put_text (record, "top_urgency", top != NULL ? gb_urgency_get_name (top->urgency) : NULL);
  put_text (record, "top_title", top != NULL ? top->title : NULL);
  put_text (record, "top_program", top_entry != NULL ? top_entry->program : NULL);
  put_integer (record, "top_cpu_time", top_entry != NULL ? top_entry->time_ns : GB_NULL);
}

static void
put_figure (Record *record, const char *name, const GbFigure *figure)
{
  if (figure->kind == GB_FIGURE_TEXT)
    put_text (record, name, figure->text);
  else if (figure->kind == GB_FIGURE_PERCENT || figure->kind == GB_FIGURE_REAL)
    put_real (record, name, figure->real);
  else
    put_integer (record, name, figure->integer);
}

/* @finding may be NULL. Its first figure is a whole number, and is what its rule is about. */
static void
put_finding (Record *record, const GbFinding *finding, guint place, gboolean is_nested)
{
  static const GbFinding none = { 0 };
  const GbFigure *main_figure = finding != NULL ? (gconstpointer) finding->figures->data : NULL;

  record->is_blank = finding == NULL;
  finding = finding != NULL ? finding : &none;
  put_integer (record, "rank", place);
  put_text (record, "rule", finding->rule);
  put_text (record, "urgency", gb_urgency_get_name (finding->urgency));
  put_text (record, "title", finding->title);
  put_text (record, "process", finding->process);
  put_text (record, "program", finding->program);
  put_integer (record, "thread", finding->thread_id);
  put_integer (record, "start_time", finding->range.start_ns);
  put_integer (record, "end_time", finding->range.end_ns);
  put_text (record, "measure", main_figure != NULL ? main_figure->name : NULL);
  put_integer (record, "amount", main_figure != NULL ? main_figure->integer : GB_NULL);
  put_text (record, "summary", finding->summary);
  put_text (record, "next_step", finding->next_step);
  put_stack (record, finding->stack, is_nested);
}

/* @leader may be NULL. */
static void
put_leader (Record *record, GbTraceReportPart part, const GbTopEntry *top_entry, guint place,
            gboolean is_nested)
{
  static const GbTopEntry none = { 0 };

  record->is_blank = top_entry == NULL;
  top_entry = top_entry != NULL ? top_entry : &none;
  put_integer (record, "rank", place);
  put_text (record, "process", top_entry->process);
  put_text (record, "program", top_entry->program);
  if (part == GB_TRACE_REPORT_WAITS)
    {
      put_integer (record, "thread", top_entry->thread_id);
      put_integer (record, "start_time", top_entry->range.start_ns);
      put_integer (record, "wait_time", top_entry->time_ns);
      put_text (record, "readying_thread", top_entry->waker);
    }
  else
    {
      put_integer (record, "cpu_time", top_entry->time_ns);
      put_real (record, "cpu_percent", 100 * top_entry->share);
    }
  if (part != GB_TRACE_REPORT_PROCESSES)
    put_stack (record, top_entry->frames, is_nested);
}

static const GArray *
get_leaders (const GbTraceReport *report, GbTraceReportPart part)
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
  return part == GB_TRACE_REPORT_FINDINGS ? report->findings->items->len : get_leaders (report, part)->len;
}

/* Past the last item, its fields are empty. */
static void
put_item (Record *record, const GbTraceReport *report, GbTraceReportPart part, guint index,
          gboolean is_nested)
{
  gboolean exists = index < count_items (report, part);

  if (part == GB_TRACE_REPORT_TRACES)
    put_summary (record, report);
  else if (part == GB_TRACE_REPORT_FINDINGS)
    put_finding (record, exists ? report->findings->items->pdata[index] : NULL, index + 1, is_nested);
  else
    put_leader (record, part, exists ? &g_array_index (get_leaders (report, part), GbTopEntry, index) : NULL,
                index + 1, is_nested);
}

static void
write_line (GString *out, Form form, const GbTraceReport *report, GbTraceReportPart part, guint index)
{
  Record record = { g_string_append (out, form == FORM_JSON ? "{" : ""), form };

  put_trace (&record, report);
  put_item (&record, report, part, index, FALSE);
  g_string_append (out, form == FORM_JSON ? "}\n" : "\n");
}

void
gb_digests_write_flat (GString *out, const GPtrArray *reports, GbTraceReportPart part, gboolean is_csv)
{
  if (is_csv)
    write_line (out, FORM_CSV_HEADER, &(GbTraceReport){ 0 }, part, 0);
  for (guint i = 0; i < reports->len; i++)
    for (guint index = 0; index < MAX (count_items (reports->pdata[i], part), 1); index++)
      write_line (out, is_csv ? FORM_CSV : FORM_JSON, reports->pdata[i], part, index);
}

static Record
begin_object (GString *out, guint index)
{
  return (Record){ g_string_append (out, index > 0 ? ",\n{" : "\n{"), FORM_JSON };
}

static void
write_evidence (GString *out, const GbTraceReport *report, const GbFinding *finding)
{
  Record figures = { g_string_append (out, ", \"figures\": {"), FORM_JSON };

  for (guint i = 0; i < finding->figures->len; i++)
    put_figure (&figures, g_array_index (finding->figures, GbFigure, i).name,
                &g_array_index (finding->figures, GbFigure, i));
  g_string_append (out, "}, \"views\": [");
  for (guint i = 0; i < finding->n_proofs; i++)
    {
      const GbEvidence *evidence = &finding->evidence[i];
      g_autofree char *command = gb_trace_report_make_command (report, finding, evidence);
      Record view = begin_object (out, i);

      put_text (&view, "table", evidence->scope.table->name);
      put_text (&view, "preset", evidence->preset);
      put_text (&view, "filter", evidence->scope.filter);
      put_integer (&view, "start_time", evidence->scope.range.start_ns);
      put_integer (&view, "end_time", evidence->scope.range.end_ns);
      put_text (&view, "command", command);
      g_string_append_c (out, '}');
    }
  g_string_append_c (out, ']');
}

static void
write_part (GString *out, const GbTraceReport *report, GbTraceReportPart part)
{
  g_string_append_printf (out, ",\n\"%s\": [", gb_trace_report_part_names[part]);
  for (guint i = 0; i < count_items (report, part); i++)
    {
      Record record = begin_object (out, i);

      put_item (&record, report, part, i, TRUE);
      if (part == GB_TRACE_REPORT_FINDINGS)
        write_evidence (out, report, report->findings->items->pdata[i]);
      g_string_append_c (out, '}');
    }
  g_string_append_c (out, ']');
}

static void
write_checks (GString *out, const GbFindings *findings)
{
  g_string_append (out, ",\n\"rules\": [");
  for (guint i = 0; findings != NULL && i < findings->checks->len; i++)
    {
      const GbCheck *check = &g_array_index (findings->checks, GbCheck, i);
      Record record = begin_object (out, i);

      put_text (&record, "rule", check->rule);
      put_boolean (&record, "checked", check->was_possible);
      put_text (&record, "record_with", check->record_command);
      g_string_append_c (out, '}');
    }
  g_string_append_c (out, ']');
}

void
gb_digests_write_json (GString *out, const GPtrArray *reports)
{
  g_string_append (out, "{\"traces\": [");
  for (guint i = 0; i < reports->len; i++)
    {
      const GbTraceReport *report = reports->pdata[i];
      Record record = begin_object (out, i);

      put_trace (&record, report);
      put_summary (&record, report);
      for (GbTraceReportPart part = 0; part < GB_N_DIGEST_PARTS; part++)
        if (part != GB_TRACE_REPORT_TRACES)
          write_part (out, report, part);
      write_checks (out, report->findings);
      g_string_append_c (out, '}');
    }
  g_string_append (out, "]}\n");
}
