#include <glib/gi18n.h>

#include "app/cli/gb-each-pivot.h"
#include "app/cli/gb-pivot-output.h"
#include "app/cli/gb-question.h"
#include "model/base/gb-error.h"

typedef struct
{
  const GbQuestion *question;
  GbOutput output;
  GbLimits limits;
  gboolean has_stacks;
  GbStackFormat stack_format;
} Job;

static gboolean
answer (GbTrace *trace, gpointer user_data, GError **error)
{
  const Job *job = user_data;
  const GbPlan *plan = job->question->plan;
  const GbRange range = gb_question_get_range (job->question, trace);

  if (!gb_cli_check_range (trace, range, error))
    return FALSE;
  if (job->has_stacks ? !gb_pivot_output_stacks (trace, plan, range, job->stack_format, error)
                      : !gb_pivot_output_answer (trace, plan, range, job->output, &job->limits, error))
    return FALSE;

  gb_report_filter (trace, plan, range);
  return TRUE;
}

static gboolean
parse_format (Job *job, const char *name, GError **error)
{
  /* The GbOutputs, and then the GbStackFormats. */
  static const char *const names[] = { "text", "csv", "json", "folded", "speedscope", NULL };

  guint index;

  if (!gb_cli_parse_format (name, names, &index, error))
    return FALSE;
  job->has_stacks = index > GB_OUTPUT_JSON;
  job->output = MIN (index, GB_OUTPUT_JSON);
  job->stack_format = job->has_stacks ? index - GB_OUTPUT_JSON - 1 : GB_STACKS_FOLDED;
  return TRUE;
}

static gboolean
check_stacks (const Job *job, gboolean has_limits, GError **error)
{
  const char *fault =
    has_limits ? _ ("folded and speedscope output is always whole, so it takes no --depth or --top")
    : job->question->plan->layout.n_keys == 0 ? _ ("folded and speedscope output needs a key, as in -k Stack")
                                              : NULL;

  if (fault != NULL)
    g_set_error_literal (error, GB_ERROR, GB_ERROR_USAGE, fault);
  return fault == NULL;
}

static gboolean
answer_for_each (const Job *job, char **paths, const GbEachOptions *each, gboolean keeps_ids, GError **error)
{
  if (!job->has_stacks || job->stack_format == GB_STACKS_FOLDED)
    return gb_each_pivot_run (
      paths, each, &(GbEachPivot){ job->question, job->output, job->limits, job->has_stacks, keeps_ids },
      error);
  g_set_error_literal (error, GB_ERROR, GB_ERROR_USAGE,
                       _ ("with --each, take --format folded, which speedscope reads too"));
  return FALSE;
}

static gboolean
run (char **arguments, GError **error)
{
  g_auto (GbQuestion) question = { 0 };
  g_autofree char *depth = NULL;
  g_autofree char *top = NULL;
  g_autofree char *format = NULL;
  g_auto (GbEachOptions) each = { 0 };
  gboolean keeps_ids = FALSE;
  const GOptionEntry options[] = {
    { "depth", 0, GB_OPTION_SAFE, G_OPTION_ARG_FILENAME, &depth,
      N_ ("Show this many levels; each frame of a stack is one"), "N" },
    { "top", 0, GB_OPTION_SAFE, G_OPTION_ARG_FILENAME, &top, N_ ("Show the first N rows of each level"),
      "N" },
    { "format", 0, 0, G_OPTION_ARG_FILENAME, &format,
      N_ ("text (the default), csv, json, folded or speedscope"), N_ ("FORMAT") },
    { "keep-ids", 0, GB_OPTION_SAFE, G_OPTION_ARG_NONE, &keeps_ids,
      N_ ("With --each, match rows by their ids and addresses too") },
    { NULL },
  };
  Job job = { &question };

  gb_question_init (&question);
  gb_each_options_init (&each);

  g_auto (GStrv) paths = gb_cli_parse_traces (
    &gb_command_pivot, arguments,
    (const GOptionEntry *const[]){ question.options, options, each.options, NULL }, NULL, NULL, error);

  question.is_for_each = each.is_on;
  if (paths == NULL || !parse_format (&job, format, error) ||
      !gb_limits_parse (&job.limits, depth, top, job.output, error) ||
      !gb_question_settle (&question, error) ||
      (job.has_stacks && !check_stacks (&job, depth != NULL || top != NULL, error)))
    return FALSE;
  if (question.totals_only)
    job.limits.depth = 0;
  return each.is_on ? answer_for_each (&job, paths, &each, keeps_ids, error)
                    : gb_cli_with_trace (paths[0], answer, &job, error);
}

const GbCommand gb_command_pivot = {
  "pivot",
  "TRACE",
  N_ ("Group a table’s rows and aggregate them."),
  N_ ("-k or -d without --preset or --profile start from the bare table. Rows sort by the first -d, largest "
      "first.\n"
      "Text is cut to what a person reads. CSV and JSON are whole unless --top or --depth is given,\n"
      "and hold nanoseconds and bytes.\n\n"
      "Examples:\n"
      "  goldbar-cli pivot trace.etl --table 'CPU Usage (Sampled)'\n"
      "  goldbar-cli pivot trace.etl --table 'CPU Usage (Sampled)' -k Process -k Module -d 'sum(Count)' "
      "--range 2s 3s\n"
      "  goldbar-cli pivot trace.etl --table 'CPU Usage (Sampled)' -k Stack --filter '[Process "
      "Name]:=\"dwm.exe\"'\n"
      "  goldbar-cli pivot trace.etl --table 'CPU Usage (Sampled)' -k Stack --callers ntdll.dll\n"
      "  goldbar-cli pivot trace.etl --table 'CPU Usage (Sampled)' -k Process -k Stack --format folded\n"
      "  goldbar-cli pivot --each traces/ --table 'CPU Usage (Sampled)' -k Module -k Trace\n"),
  run,
};
