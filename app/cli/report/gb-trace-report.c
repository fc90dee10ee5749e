#include "app/cli/report/gb-trace-report.h"

#include <glib/gi18n.h>
#include <stdio.h>

#include "app/cli/gb-cli.h"
#include "app/cli/gb-naming-options.h"
#include "app/cli/gb-trace-list.h"
#include "app/cli/report/gb-report-charts.h"
#include "model/analysis/health/gb-health.h"
#include "model/analysis/machine/gb-facts.h"
#include "model/base/gb-shell.h"
#include "model/table/gb-format.h"
#include "model/trace/gb-folds.h"

typedef struct
{
  const GbTraceReportOptions *options;
  const GPtrArray *reports;
} Work;

typedef struct
{
  GbTraceReport *report;
  const GbTraceReportOptions *options;
} Job;

static void
empty_report (GbTraceReport *report)
{
  g_clear_pointer (&report->charts, g_array_unref);
  g_clear_pointer (&report->top_lists, gb_top_lists_free);
  g_clear_pointer (&report->findings, gb_findings_unref);
  g_clear_pointer (&report->wall_time, g_free);
  g_clear_pointer (&report->cpus, g_free);
  report->info = (GbTraceInfo){ 0 };
}

static void
free_report (gpointer data)
{
  GbTraceReport *report = data;

  empty_report (report);
  g_clear_error (&report->error);
  g_free (report->name);
  g_free (report->path);
  g_free (report);
}

typedef struct
{
  GbTrace *trace;
  guint count;
  GbTopLists *lists;
  GError *error;
} Listing;

static void
make_top_lists (gpointer data)
{
  Listing *listing = data;

  listing->lists = gb_top_lists_new (listing->trace, listing->count, NULL, &listing->error);
}

static gboolean
fill_report (GbTrace *trace, gpointer user_data, GError **error)
{
  const Job *job = user_data;
  GbTraceReport *report = job->report;
  guint32 nanoseconds;
  g_autoptr (GDateTime) start = gb_trace_get_wall_time (trace, 0, &nanoseconds);

  Listing listing = { trace, job->options->top };
  /* Both have steps that use only one core. */
  GbSubtask *lister = gb_subtask_start (make_top_lists, &listing);

  report->findings = gb_findings_new (trace, NULL, error);
  gb_subtask_finish (&lister);
  report->top_lists = listing.lists;
  if (listing.error != NULL)
    g_propagate_error (report->findings != NULL ? error : NULL, listing.error);
  if (report->findings == NULL || report->top_lists == NULL ||
      (job->options->wants_charts &&
       (report->charts = gb_trace_report_charts_draw (trace, report->findings, error)) == NULL))
    {
      empty_report (report);
      return FALSE;
    }
  report->info = *gb_trace_get_info (trace);
  report->info.clock = report->info.architecture = NULL;
  report->info.session = g_string_chunk_insert (report->top_lists->texts,
                                                report->info.session != NULL ? report->info.session : "");
  report->cpus = gb_trace_describe_cpus (trace);
  if (report->info.computer != NULL)
    report->info.computer = g_string_chunk_insert (report->top_lists->texts, report->info.computer);
  report->is_damaged = gb_trace_is_damaged (trace);
  report->wall_time = start != NULL ? g_date_time_format (start, "%Y-%m-%dT%H:%M:%S%:z") : NULL;
  return TRUE;
}

static void
report_one (guint index, gpointer data)
{
  const Work *work = data;
  GbTraceReport *report = work->reports->pdata[index];

  if (report->error == NULL)
    gb_cli_with_trace (report->path, fill_report, &(Job){ report, work->options }, &report->error);
}

GPtrArray *
gb_trace_reports_make (char **operands, gboolean joins_folders, const GbTraceReportOptions *options)
{
  g_autoptr (GArray) files = gb_trace_list_new (operands, joins_folders);
  GPtrArray *reports = g_ptr_array_new_with_free_func (free_report);
  for (guint i = 0; i < files->len; i++)
    {
      GbListedTrace *file = &g_array_index (files, GbListedTrace, i);
      GbTraceReport report = { g_strdup (file->path), g_filename_display_name (file->path),
                               g_steal_pointer (&file->error) };

      g_ptr_array_add (reports, g_memdup2 (&report, sizeof report));
    }
  gb_trace_list_visit (files, options->n_jobs, TRUE, report_one, &(Work){ options, reports });
  for (guint i = files->len; i-- > 0;)
    if (gb_listed_trace_skip (&g_array_index (files, GbListedTrace, i),
                              ((const GbTraceReport *) reports->pdata[i])->error))
      g_ptr_array_remove_index (reports, i);
  return reports;
}

static void
add_part (GString *text, char *owned)
{
  g_autofree char *part = owned;

  g_string_append (g_string_append (text, text->len > 0 ? " · " : ""), part);
}

char *
gb_trace_report_describe (const GbTraceReport *report)
{
  const GbTraceInfo *info = &report->info;
  GString *text = g_string_new (info->computer);
  g_autofree char *length = gb_format_duration (gb_range_length (info->recorded));
  g_autofree char *range = gb_health_describe_range (info->recorded);
  g_autofree char *busy =
    gb_figure_format (&(GbFigure){ .kind = GB_FIGURE_PERCENT, .real = 100 * report->top_lists->busy_share });

  if (info->recorder->is_text_log)
    add_part (text, g_strdup (_ ("Text log")));
  else if (info->recorder->is_linux)
    add_part (text, *info->session != '\0' ? g_strndup (info->session, strcspn (info->session, " "))
                                           : g_strdup (info->recorder->name));
  else if (info->os_build > 0)
    add_part (text, g_strdup_printf (_ ("Windows build %u"), info->os_build));
  if (report->wall_time != NULL)
    add_part (text, g_strdelimit (g_strdup (report->wall_time), "T", ' '));
  add_part (text, g_strdup_printf (_ ("%s recorded (%s)"), length, range));
  if (report->cpus != NULL)
    add_part (text, g_strdup (report->cpus));
  if (report->top_lists->busy_share >= 0)
    add_part (text, g_strdup_printf (
                      info->is_partial ? _ ("only some processes, which used %s") : _ ("%s busy"), busy));
  if (info->simulated)
    add_part (text, g_strdup (_ ("simulated")));
  return g_string_free (text, FALSE);
}

static void
append_word (GString *command, const char *option, const char *word)
{
  g_autofree char *quoted = gb_shell_quote (word);

  g_string_append_printf (command, "%s %s", option, quoted);
}

char *
gb_trace_report_make_command (const GbTraceReport *report, const GbFinding *finding,
                              const GbEvidence *evidence)
{
  const GbScope *scope = &evidence->scope;
  GString *command = g_string_new (NULL);

  append_word (command, scope->parameters != NULL ? "goldbar-cli why" : "goldbar-cli pivot", report->name);
  if (scope->parameters != NULL)
    {
      const char *computer = strchr (scope->parameters, '@');
      g_autofree char *quoted = computer != NULL ? gb_shell_quote (computer) : g_strdup ("");

      g_string_append_printf (command, " --thread %" G_GINT64_FORMAT "%s", finding->thread_id, quoted);
    }
  else
    {
      append_word (command, " --table", scope->table->name);
      append_word (command, " --preset", evidence->preset);
    }
  if (scope->filter != NULL)
    append_word (command, " --filter", scope->filter);
  /* A filter may name functions, which needs symbols. The symbol path is left out, as the page may be
   * shared. */
  if (gb_naming_options_ask_for_symbols ())
    g_string_append (command, " --symbols");
  g_string_append_printf (command, " --range %" G_GINT64_FORMAT "ns %" G_GINT64_FORMAT "ns",
                          scope->range.start_ns, scope->range.end_ns);
  return g_string_free (command, FALSE);
}

GPtrArray *
gb_frames_shorten (const GPtrArray *frames, guint most)
{
  GPtrArray *names = g_ptr_array_new ();
  guint end = frames->len;

  while (end > 1 && gb_frame_is_scheduler (frames->pdata[end - 1]))
    end--;
  for (guint i = end; i-- > 0 && names->len <= most;)
    if (i + 1 == end || !g_str_equal (frames->pdata[i], frames->pdata[i + 1]))
      g_ptr_array_add (names, names->len < most ? frames->pdata[i] : (gpointer) "…");
  return names;
}
