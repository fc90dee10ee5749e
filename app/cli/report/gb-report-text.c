#include "app/cli/report/gb-report-output.h"

#include <glib/gi18n.h>

#include "model/base/gb-grid.h"
#include "model/base/gb-text.h"
#include "model/table/gb-format.h"
#include "model/table/gb-trace-columns.h"

#define LINE_WIDTH 100
#define INDENT "     "
#define FINDING_FRAMES 8
#define TOP_ENTRY_FRAMES 3

static void
append_line (GString *out, const char *indent, const char *text)
{
  gb_text_append_printable (g_string_append (out, indent), text);
  g_string_append_c (out, '\n');
}

static void
append_paragraph (GString *out, const char *indent, const char *label, const char *text)
{
  g_autofree char *whole = g_strconcat (label, *label != '\0' ? " " : "", text, NULL);
  g_auto (GStrv) words = g_strsplit (whole, " ", -1);
  g_autoptr (GString) line = g_string_new (NULL);

  for (guint i = 0; words[i] != NULL; i++)
    {
      if (line->len > 0 && line->len + strlen (words[i]) + strlen (indent) >= LINE_WIDTH)
        {
          append_line (out, indent, line->str);
          g_string_truncate (line, 0);
        }
      g_string_append (g_string_append (line, line->len > 0 ? " " : ""), words[i]);
    }
  append_line (out, indent, line->str);
}

static void
append_frames (GString *out, const char *indent, const GPtrArray *frames, guint most)
{
  g_autoptr (GPtrArray) names = gb_frames_shorten (frames, most);

  for (guint i = 0; i < names->len; i++)
    append_line (out, indent, names->pdata[i]);
}

static void
append_figure (GString *out, const char *label, const char *text)
{
  g_string_append_printf (out, INDENT "%s%*s", label, (int) MAX (18 - g_utf8_strlen (label, -1), 1), "");
  append_line (out, "", text);
}

static void
append_finding (GString *out, const GbFinding *finding, guint place)
{
  g_autofree char *when = gb_finding_describe_range (finding->range);

  g_string_append_printf (out, "\n %2u. [%s] ", place, gb_urgency_get_label (finding->urgency));
  append_line (out, "", finding->title);
  append_paragraph (out, INDENT, "", finding->summary);
  append_paragraph (out, INDENT, _ ("Next step:"), finding->next_step);
  g_string_append_c (out, '\n');
  append_figure (out, _ ("When"), when);
  if (finding->process != NULL)
    append_figure (out, _ ("Process"), finding->process);
  for (guint i = 0; i < finding->figures->len; i++)
    {
      g_autofree char *text = gb_figure_format (&g_array_index (finding->figures, GbFigure, i));

      append_figure (out, g_array_index (finding->figures, GbFigure, i).label, text);
    }
  if (finding->stack->len > 0)
    append_line (out, INDENT, finding->stack_label);
  append_frames (out, INDENT "  ", finding->stack, FINDING_FRAMES);
}

static void
append_top_entries (GString *out, const char *heading, const GArray *top_lists)
{
  if (top_lists->len > 0)
    g_string_append_printf (out, "\n%s\n", heading);
  for (guint i = 0; i < top_lists->len; i++)
    {
      const GbTopEntry *top_entry = &g_array_index (top_lists, GbTopEntry, i);
      g_autofree char *time = gb_format_real ((double) top_entry->time_ns / GB_NS_PER_MS, 1);
      g_autofree char *percent = gb_format_real (100 * top_entry->share, 2);
      g_autofree char *start = gb_format_real ((double) top_entry->range.start_ns / GB_NS_PER_S, 3);
      g_autofree char *wait = top_entry->waker != NULL
                                ? g_strdup_printf (_ ("%s: %u, from %s s, ended by %s"), top_entry->process,
                                                   (guint) top_entry->thread_id, start, top_entry->waker)
                                : NULL;

      g_autofree char *title = gb_top_entry_get_title (top_entry);

      g_string_append_printf (out, "%12s ms  ", time);
      if (wait == NULL)
        g_string_append_printf (out, "%6s%%  ", percent);
      append_line (out, "", wait != NULL ? wait : title);
      if (wait == NULL)
        append_frames (out, "                            ", top_entry->frames, TOP_ENTRY_FRAMES);
    }
}

static void
append_report (GString *out, const GbTraceReport *report)
{
  g_autofree char *facts = gb_trace_report_describe (report);
  g_autofree char *impossible = gb_findings_list_checks (report->findings, FALSE);
  const GPtrArray *items = report->findings->items;

  append_line (out, "", facts);
  g_string_append_printf (out, "\n%s\n", _ ("Issues"));
  if (items->len == 0)
    append_paragraph (out, "  ", _ ("Nothing stands out."), gb_findings_explain_silence (report->findings));
  for (guint i = 0; i < items->len; i++)
    append_finding (out, items->pdata[i], i + 1);
  if (impossible != NULL)
    append_paragraph (g_string_append_c (out, '\n'), "  ", _ ("Not looked for, for lack of events:"),
                      impossible);
  append_top_entries (out, _ ("Top processes, by CPU time and share of all CPUs"),
                      report->top_lists->processes);
  append_top_entries (out, _ ("Top stacks, the innermost frame first"), report->top_lists->stacks);
  append_top_entries (out, _ ("Longest waits that another thread ended; many are only waits for work"),
                      report->top_lists->waits);
}

void
gb_trace_reports_write_text (GString *out, const GPtrArray *reports)
{
  for (guint i = 0; i < reports->len; i++)
    {
      const GbTraceReport *report = reports->pdata[i];

      append_line (out, i > 0 ? "\n\n" : "", report->name);
      if (report->error != NULL)
        append_paragraph (out, "  ", _ ("Not read:"), report->error->message);
      else
        append_report (out, report);
    }
}

static void
append_summary (GString *out, const GbEachTrace *trace, const GbTraceSummary *summary)
{
  append_line (out, "  ", trace->name);
  if (summary == NULL)
    {
      append_paragraph (out, INDENT, _ ("Not read:"), trace->error->message);
      return;
    }

  g_autoptr (GString) facts = g_string_new (summary->verdict_title);
  g_autofree char *busy = gb_trace_summary_format_busy (summary);

  for (GbTraceFact fact = GB_FACT_TRACE + 1; fact < GB_N_TRACE_FACTS; fact++)
    if (*trace->facts[fact] != '\0')
      g_string_append_printf (g_string_append (facts, " · "),
                              fact == GB_FACT_OS_BUILD ? _ ("Windows build %s") : "%s", trace->facts[fact]);
  if (*busy != '\0')
    g_string_append_printf (g_string_append (facts, " · "), _ ("%s%% busy"), busy);
  append_paragraph (out, INDENT, "", facts->str);
  for (guint i = 0; i < summary->findings->len; i++)
    {
      const GbSummaryFinding *finding = &g_array_index (summary->findings, GbSummaryFinding, i);
      g_autofree char *label = g_strdup_printf ("[%s]", gb_urgency_get_label (finding->urgency));

      append_paragraph (out, INDENT, label, finding->title);
    }
}

/* Paths and sentences would make a grid too wide. */
static void
append_by_trace (GString *out, const GbOverview *overview, GbOverviewPart part, const GbOverviewTable *table)
{
  for (guint i = 0; i < table->traces->len; i++)
    {
      const guint index = g_array_index (table->traces, guint, i);

      if (part == GB_OVERVIEW_TRACES)
        {
          append_summary (out, gb_overview_get_trace (overview, index), overview->summaries->pdata[index]);
          continue;
        }
      if (i == 0 || index != g_array_index (table->traces, guint, i - 1))
        append_line (out, "  ", gb_overview_get_trace (overview, index)->name);
      append_paragraph (out, INDENT, "", g_array_index (overview->trends->outliers, GbOutlier, i).text);
    }
}

static void
append_grid (GString *out, const GbOverviewTable *table)
{
  g_autoptr (GbGrid) grid = gb_grid_new (table->n_columns);

  for (guint i = 0; i < table->n_numbers; i++)
    gb_grid_align_right (grid, i);
  for (guint i = 0; i < table->cells->len; i++)
    gb_grid_add (grid, table->cells->pdata[i]);
  gb_grid_append (grid, "  ", out);
}

void
gb_overview_write_text (GString *out, const GbOverview *overview)
{
  for (guint i = 0; i < GB_N_OVERVIEW_PARTS; i++)
    {
      const GbOverviewPart part = gb_overview_order[i];
      g_auto (GbOverviewTable) table = { 0 };

      gb_overview_tabulate (overview, part, &table);
      append_line (out, i > 0 ? "\n" : "", table.heading);
      if (table.traces->len == 0)
        append_line (out, "  ", table.silence);
      else if (part == GB_OVERVIEW_TRACES || part == GB_OVERVIEW_OUTLIERS)
        append_by_trace (out, overview, part, &table);
      else
        append_grid (out, &table);
      if (table.more != NULL)
        append_line (out, "  ", table.more);
    }
}
