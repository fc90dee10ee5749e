#include <glib/gi18n.h>
#include <stdio.h>

#include "app/cli/gb-cli.h"
#include "app/cli/gb-locale.h"
#include "app/cli/gb-naming-options.h"
#include "app/cli/gb-trace-list.h"
#include "app/cli/report/gb-report-output.h"
#include "model/base/gb-error.h"
#include "model/base/gb-files.h"
#include "model/base/gb-suggestion.h"

#define USUAL_TOP 10
#define TOP_FOR_READING 5

typedef enum
{
  FORMAT_TEXT,
  FORMAT_JSON,
  FORMAT_HTML,
  FORMAT_CSV,
  FORMAT_JSONL,
  N_FORMATS
} Format;

static const char *const format_names[N_FORMATS + 1] = { "text", "json", "html", "csv", "jsonl" };

typedef struct
{
  char *format_name;
  char *part_name;
  char *top;
  char *output_path;
  GbEachOptions each;

  guint format;
  guint part;
  GbTraceReportOptions report;
} Request;

static void
clear_request (Request *request)
{
  g_free (request->format_name);
  g_free (request->part_name);
  g_free (request->top);
  gb_each_options_clear (&request->each);
  g_free (request->output_path);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Request, clear_request)

/* A NULL @typed leaves @index alone. */
static gboolean
choose (const char *option, const char *typed, const char *const *names, guint *index, GError **error)
{
  for (guint i = 0; typed != NULL && names[i] != NULL; i++)
    if (g_ascii_strcasecmp (typed, names[i]) == 0)
      {
        *index = i;
        return TRUE;
      }
  if (typed != NULL)
    gb_set_name_error (error, GB_ERROR_USAGE, typed, names, _ ("%s cannot be “%s”"), option, typed);
  return typed == NULL;
}

static gboolean
settle (Request *request, GError **error)
{
  const char *extension = request->output_path != NULL ? strrchr (request->output_path, '.') : NULL;

  if (extension != NULL)
    choose ("", extension + 1, format_names, &request->format, NULL);
  if (!choose ("--format", request->format_name, format_names, &request->format, error) ||
      !choose ("--rows", request->part_name,
               request->each.is_on ? gb_overview_part_names : gb_trace_report_part_names, &request->part,
               error))
    return FALSE;
  if (request->format != FORMAT_TEXT && request->format != FORMAT_HTML)
    gb_locale_use_plain ();
  request->report = (GbTraceReportOptions){ request->format == FORMAT_TEXT ? TOP_FOR_READING : USUAL_TOP,
                                            request->format == FORMAT_HTML };
  if (request->part_name != NULL && request->format < FORMAT_CSV)
    g_set_error_literal (error, GB_ERROR, GB_ERROR_USAGE, _ ("--rows needs --format csv or jsonl"));
  else
    return (request->output_path == NULL || gb_files_check_target (request->output_path, error)) &&
           gb_cli_parse_number ("--top", request->top, request->each.is_on ? 1 : 0, 100000,
                                &request->report.top, error) &&
           gb_cli_parse_number ("--jobs", request->each.n_jobs, 1, GB_MOST_JOBS, &request->report.n_jobs,
                                error) &&
           (request->each.is_on || gb_naming_options_load_files (NULL, error));
  return FALSE;
}

static gboolean
put_out (const Request *request, const GString *out, GError **error)
{
  if (request->output_path != NULL)
    return gb_files_replace (request->output_path, out->str, out->len, error);
  fwrite (out->str, 1, out->len, stdout);
  return TRUE;
}

static gboolean
write_overview (const Request *request, char **operands, GError **error)
{
  g_autoptr (GbOverview) overview = gb_overview_ask (operands, &request->each, error);
  g_autoptr (GString) out = g_string_new (NULL);

  if (overview == NULL)
    return FALSE;
  overview->top = request->top != NULL ? request->report.top : 0;
  if (request->format == FORMAT_TEXT)
    gb_overview_write_text (out, overview);
  else if (request->format == FORMAT_JSON)
    gb_overview_write_json (out, overview);
  else if (request->format == FORMAT_HTML)
    gb_overview_write_html (out, overview);
  else
    gb_overview_write_flat (out, overview, request->part, request->format == FORMAT_CSV);
  return put_out (request, out, error);
}

static gboolean
write_reports (const Request *request, const GPtrArray *reports, GError **error)
{
  g_autoptr (GString) out = g_string_new (NULL);

  if (request->format == FORMAT_TEXT)
    gb_trace_reports_write_text (out, reports);
  else if (request->format == FORMAT_JSON)
    gb_trace_reports_write_json (out, reports);
  else if (request->format == FORMAT_HTML)
    gb_trace_reports_write_html (out, reports);
  else
    gb_trace_reports_write_flat (out, reports, request->part, request->format == FORMAT_CSV);
  return put_out (request, out, error);
}

static gboolean
run (char **arguments, GError **error)
{
  g_auto (Request) request = { 0 };
  const GOptionEntry options[] = {
    { "format", 0, 0, G_OPTION_ARG_FILENAME, &request.format_name,
      N_ ("text (the default), json, html, csv or jsonl"), N_ ("FORMAT") },
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &request.output_path,
      N_ ("Write this file; its extension gives the format"), N_ ("FILE") },
    { "rows", 0, 0, G_OPTION_ARG_FILENAME, &request.part_name,
      N_ ("For csv and jsonl: findings (the default), traces, processes, stacks or waits; with --each, "
          "traces, outliers, recurring or programs"),
      N_ ("KIND") },
    { "top", 0, GB_OPTION_SAFE, G_OPTION_ARG_FILENAME, &request.top,
      N_ ("So many processes, stacks and waits; by default 10, and 5 in text. With --each, so many rows of "
          "each list"),
      "N" },
    { NULL },
  };

  gb_each_options_init (&request.each);
  g_auto (GStrv) operands =
    gb_cli_parse_many (&gb_command_report, arguments,
                       (const GOptionEntry *const[]){ options, request.each.options, NULL }, error);

  if (operands == NULL || !settle (&request, error))
    return FALSE;

  if (request.each.is_on)
    return write_overview (&request, operands, error);

  g_autoptr (GPtrArray) reports =
    gb_trace_reports_make (operands, gb_naming_options_get ()->joins_any_files, &request.report);
  guint n_read = 0;

  if (reports->len == 0)
    {
      g_set_error (error, GB_ERROR, GB_ERROR_NOT_A_TRACE, _ ("%s: the folder holds no trace"), operands[0]);
      return FALSE;
    }
  for (guint i = 0; i < reports->len; i++)
    {
      const GbTraceReport *report = reports->pdata[i];

      n_read += report->error == NULL;
      if (report->error != NULL)
        gb_cli_complain (report->error->message);
    }
  gb_cli_set_status (n_read < reports->len ? GB_EXIT_FAILED : GB_EXIT_DONE);
  return n_read == 0 || write_reports (&request, reports, error);
}

const GbCommand gb_command_report = {
  "report",
  "TRACE...",
  N_ ("List what stands out, with the top processes, stacks and waits."),
  N_ ("Each trace in a folder, or below it, is reported by itself. A file that cannot be read is named, the\n"
      "others are reported, and the exit status is 1. With --each, it says which traces stand out from\n"
      "the rest, and which findings recur.\n\n"
      "Examples:\n"
      "  goldbar-cli report trace.etl\n"
      "  goldbar-cli report trace.etl --symbols -o ticket.html\n"
      "  goldbar-cli report traces/ -o findings.csv\n"
      "  goldbar-cli report --each traces/\n"),
  run,
};
