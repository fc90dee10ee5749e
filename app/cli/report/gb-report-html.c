/* One page that needs no other file, and has no script. Every text goes through append_element(), and the
 * charts are images, whose letters are outlines. */
#include "app/cli/report/gb-report-output.h"

#include <glib/gi18n.h>

#include "config.h"
#include "model/base/gb-text.h"
#include "model/table/gb-format.h"

#define MOST_FRAMES 200

static const char head[] =
  "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
  "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; style-src "
  "'unsafe-inline'\">\n"
  "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<style>\n"
  "body { font: 15px/1.45 system-ui, sans-serif; color: #2e2e32; background: #f6f5f4; max-width: 1000px;\n"
  "  margin: 0 auto; padding: 16px 20px 40px; overflow-wrap: anywhere; }\n"
  "h1 { font-size: 1.6em; margin: 28px 0 2px; } h2 { font-size: 1.15em; margin: 28px 0 8px; }\n"
  "h3 { font-size: 1.1em; margin: 0 0 6px; } p { margin: 6px 0; } a { color: #1c64c0; }\n"
  ".dim, dt, th, footer { color: #5e5c64; } footer { margin-top: 32px; font-size: .85em; }\n"
  ".card { background: #fff; border: 1px solid #deddda; border-radius: 10px; padding: 14px 18px; margin: "
  "10px 0; }\n"
  ".badge { font-size: .75em; font-weight: bold; border-radius: 99px; padding: 2px 9px; margin-right: 8px;\n"
  "  vertical-align: 2px; white-space: nowrap; background: #deddda; }\n"
  ".high { background: #c01c28; color: #fff; } .medium { background: #f9e38b; }\n"
  "dl { display: grid; grid-template-columns: max-content 1fr max-content 1fr; gap: 2px 16px; font-size: "
  ".92em; }\n"
  "dd { margin: 0; } @media (max-width: 700px) { dl { grid-template-columns: max-content 1fr; } }\n"
  "img { display: block; max-width: 100%; margin: 8px 0; }\n"
  "table { border-collapse: collapse; width: 100%; font-size: .92em; }\n"
  "th, td { text-align: left; vertical-align: top; padding: 4px 8px; } th { font-weight: 600; white-space: "
  "nowrap; }\n"
  "td { border-top: 1px solid #eeedeb; min-width: 6em; }\n"
  ".number { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums; width: 6em; }\n"
  "td summary { word-break: break-all; }\n"
  "summary { cursor: pointer; } code { display: block; font-size: .85em; padding-left: 1.2em; }\n"
  "@media print { body { background: none; } .card { break-inside: avoid; } }\n"
  "</style>\n";

static char *
escape (const char *text)
{
  g_autoptr (GString) printable = g_string_new (NULL);

  gb_text_append_printable (printable, text);
  return g_markup_escape_text (printable->str, -1);
}

/* @tag may have attributes, and is never from a trace. */
static void
append_element (GString *out, const char *tag, const char *text)
{
  g_autofree char *escaped = escape (text);

  g_string_append_printf (out, "<%s>%s</%.*s>\n", tag, escaped, (int) strcspn (tag, " "), tag);
}

static void
take_element (GString *out, const char *tag, char *owned)
{
  g_autofree char *text = owned;

  append_element (out, tag, text);
}

static void
append_badge (GString *out, GbUrgency urgency)
{
  g_autofree char *tag = g_strdup_printf ("span class=\"badge %s\"", gb_urgency_get_name (urgency));

  append_element (out, tag, gb_urgency_get_label (urgency));
}

/* With no @label, the innermost frame is the label. */
static void
append_stack (GString *out, const char *label, const GPtrArray *frames)
{
  g_autoptr (GPtrArray) names = gb_frames_shorten (frames, MOST_FRAMES);

  if (names->len == 0)
    return;
  append_element (g_string_append (out, "<details>"), "summary", label != NULL ? label : names->pdata[0]);
  for (guint i = label == NULL; i < names->len; i++)
    append_element (out, "code", names->pdata[i]);
  g_string_append (out, "</details>\n");
}

static void
append_charts (GString *out, const GbTraceReport *report, const GbFinding *finding)
{
  for (guint i = 0; i < report->charts->len; i++)
    {
      const GbTraceReportChart *chart = &g_array_index (report->charts, GbTraceReportChart, i);

      if (chart->finding != finding)
        continue;

      g_autofree char *data =
        g_base64_encode (g_bytes_get_data (chart->svg, NULL), g_bytes_get_size (chart->svg));
      g_autofree char *title = escape (chart->title);

      if (finding == NULL)
        append_element (out, "h2", chart->title);
      g_string_append_printf (out, "<div%s><img alt=\"%s\" src=\"data:image/svg+xml;base64,%s\"></div>\n",
                              finding == NULL ? " class=\"card\"" : "", title, data);
    }
}

static void
append_finding (GString *out, const GbTraceReport *report, const GbFinding *finding)
{
  append_badge (g_string_append (out, "<article class=\"card\">\n<h3>"), finding->urgency);
  append_element (out, "span", finding->title);
  append_element (g_string_append (out, "</h3>\n"), "p", finding->summary);
  append_element (g_string_append (out, "<p>"), "b", _ ("Next step:"));
  append_element (out, "span", finding->next_step);
  append_element (g_string_append (out, "</p>\n<dl>\n"), "dt", _ ("When"));
  take_element (out, "dd", gb_finding_describe_range (finding->range));
  if (finding->process != NULL)
    {
      append_element (out, "dt", _ ("Process"));
      append_element (out, "dd", finding->process);
    }
  for (guint i = 0; i < finding->figures->len; i++)
    {
      append_element (out, "dt", g_array_index (finding->figures, GbFigure, i).label);
      take_element (out, "dd", gb_figure_format (&g_array_index (finding->figures, GbFigure, i)));
    }
  append_charts (g_string_append (out, "</dl>\n"), report, finding);
  append_stack (out, finding->stack_label, finding->stack);
  if (finding->n_evidence > 0)
    append_element (g_string_append (out, "<details>"), "summary", _ ("Command That Prints These Rows"));
  for (guint i = 0; i < finding->n_evidence; i++)
    take_element (out, "code", gb_trace_report_make_command (report, finding, &finding->evidence[i]));
  g_string_append (out, finding->n_evidence > 0 ? "</details>\n</article>\n" : "</article>\n");
}

/* @headers ends with NULL. The first @n_numbers columns are numeric. */
static void
begin_table (GString *out, const char *const *headers, guint n_numbers)
{
  g_string_append (out, "<div class=\"card\"><table>\n<tr>");
  for (guint i = 0; headers[i] != NULL; i++)
    append_element (out, i < n_numbers ? "th class=\"number\"" : "th", headers[i]);
  g_string_append (out, "</tr>\n");
}

static void
append_top_entries (GString *out, const char *heading, const char *note, const GArray *top_lists,
                    const char *const *headers)
{
  if (top_lists->len == 0)
    return;
  append_element (out, "h2", heading);
  if (note != NULL)
    append_element (out, "p class=\"dim\"", note);
  begin_table (out, headers, 2);
  for (guint i = 0; i < top_lists->len; i++)
    {
      const GbTopEntry *top_entry = &g_array_index (top_lists, GbTopEntry, i);

      take_element (g_string_append (out, "<tr>"), "td class=\"number\"",
                    gb_format_real ((double) top_entry->time_ns / GB_NS_PER_MS, 1));
      take_element (out, "td class=\"number\"",
                    top_entry->waker != NULL
                      ? gb_format_real ((double) top_entry->range.start_ns / GB_NS_PER_S, 3)
                      : gb_format_real (100 * top_entry->share, 2));
      take_element (out, "td",
                    top_entry->waker != NULL
                      ? g_strdup_printf ("%s: %u", top_entry->process, (guint) top_entry->thread_id)
                      : gb_top_entry_get_title (top_entry));
      if (top_entry->waker != NULL)
        append_element (out, "td", top_entry->waker);
      if (headers[3] != NULL)
        append_stack (g_string_append (out, "<td>"), NULL, top_entry->frames);
      g_string_append (out, headers[3] != NULL ? "</td></tr>\n" : "</tr>\n");
    }
  g_string_append (out, "</table></div>\n");
}

static void
append_report (GString *out, const GbTraceReport *report)
{
  const GPtrArray *items = report->findings->items;
  g_autofree char *possible = gb_findings_list_checks (report->findings, TRUE);
  g_autofree char *impossible = gb_findings_list_checks (report->findings, FALSE);

  take_element (out, "p class=\"dim\"", gb_trace_report_describe (report));
  append_element (out, "h2", _ ("Issues"));
  if (items->len == 0)
    take_element (
      out, "p class=\"card\"",
      g_strjoin (" ", _ ("Nothing stands out."), gb_findings_explain_silence (report->findings), NULL));
  for (guint i = 0; i < items->len; i++)
    append_finding (out, report, items->pdata[i]);
  take_element (out, "p class=\"dim\"", g_strdup_printf ("%s %s.", _ ("Looked for:"), possible));
  if (impossible != NULL)
    take_element (out, "p class=\"dim\"",
                  g_strdup_printf ("%s %s.", _ ("Not looked for, for lack of events:"), impossible));
  append_charts (out, report, NULL);
  append_top_entries (
    out, _ ("Top processes"), NULL, report->top_lists->processes,
    (const char *const[]){ _ ("CPU time (ms)"), _ ("Of all CPUs (%)"), _ ("Process"), NULL });
  append_top_entries (
    out, _ ("Top stacks"), NULL, report->top_lists->stacks,
    (const char *const[]){ _ ("CPU time (ms)"), _ ("Of all CPUs (%)"), _ ("Process"), _ ("Stack"), NULL });
  append_top_entries (
    out, _ ("Longest waits"),
    _ ("Each thread’s longest wait that another thread ended. Many are only waits for work."),
    report->top_lists->waits,
    (const char *const[]){ _ ("Wait (ms)"), _ ("From (s)"), _ ("Thread"), _ ("Ended by"), _ ("Stack"),
                           NULL });
}

static void
append_index (GString *out, const GPtrArray *reports)
{
  take_element (out, "h1", g_strdup_printf (ngettext ("%u trace", "%u traces", reports->len), reports->len));
  begin_table (out, (const char *const[]){ _ ("Issues"), _ ("Trace"), _ ("Most urgent"), NULL }, 1);
  for (guint i = 0; i < reports->len; i++)
    {
      const GbTraceReport *report = reports->pdata[i];
      guint count = report->findings != NULL ? report->findings->items->len : 0;
      const GbFinding *top = count > 0 ? report->findings->items->pdata[0] : NULL;
      g_autofree char *link = g_strdup_printf ("a href=\"#trace-%u\"", i + 1);

      take_element (g_string_append (out, "<tr>"), "td class=\"number\"",
                    report->findings != NULL ? gb_format_count (count) : g_strdup (""));
      append_element (g_string_append (out, "<td>"), link, report->name);
      g_string_append (out, "</td><td>");
      if (top != NULL)
        append_badge (out, top->urgency);
      append_element (out, "span", top != NULL ? top->title : report->error != NULL ? _ ("Not read") : "");
      g_string_append (out, "</td></tr>\n");
    }
  g_string_append (out, "</table></div>\n");
}

void
gb_trace_reports_write_html (GString *out, const GPtrArray *reports)
{
  append_element (g_string_append (out, head), "title",
                  reports->len == 1 ? ((const GbTraceReport *) reports->pdata[0])->name
                                    : _ ("Goldbar report"));
  g_string_append (out, "</head>\n<body>\n");
  if (reports->len > 1)
    append_index (out, reports);
  for (guint i = 0; i < reports->len; i++)
    {
      const GbTraceReport *report = reports->pdata[i];

      g_string_append_printf (out, "<section id=\"trace-%u\">\n", i + 1);
      append_element (out, "h1", report->name);
      if (report->error != NULL)
        take_element (out, "p class=\"card\"",
                      g_strjoin (" ", _ ("Not read:"), report->error->message, NULL));
      else
        append_report (out, report);
      g_string_append (out, "</section>\n");
    }
  take_element (
    out, "footer",
    g_strdup_printf (_ ("Made by Goldbar %s. Times count from the start of the trace."), GB_VERSION));
  g_string_append (out, "</body>\n</html>\n");
}

static void
append_overview_table (GString *out, const GbOverview *overview, GbOverviewPart part)
{
  g_auto (GbOverviewTable) table = { 0 };

  gb_overview_tabulate (overview, part, &table);
  append_element (out, "h2", table.heading);
  if (table.cells->len == table.n_columns)
    {
      append_element (out, "p class=\"card\"", table.silence);
      return;
    }
  g_string_append (out, "<div class=\"card\"><table>\n");
  for (guint i = 0; i < table.cells->len; i++)
    {
      static const char *const tags[2][2] = { { "td", "td class=\"number\"" },
                                              { "th", "th class=\"number\"" } };
      const guint column = i % table.n_columns;

      g_string_append (out, column == 0 ? "<tr>" : "");
      append_element (out, tags[i < table.n_columns][column < table.n_numbers], table.cells->pdata[i]);
      g_string_append (out, column + 1 == table.n_columns ? "</tr>\n" : "");
    }
  g_string_append (out, "</table></div>\n");
  if (table.more != NULL)
    append_element (out, "p", table.more);
}

void
gb_overview_write_html (GString *out, const GbOverview *overview)
{
  append_element (g_string_append (out, head), "title", _ ("Goldbar report"));
  append_element (g_string_append (out, "</head>\n<body>\n"), "h1", _ ("Goldbar report"));
  for (guint i = 0; i < GB_N_OVERVIEW_PARTS; i++)
    append_overview_table (out, overview, gb_overview_order[i]);
  g_string_append (out, "</body>\n</html>\n");
}
