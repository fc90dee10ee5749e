#include <glib/gi18n.h>

#include "app/cli/gb-question.h"
#include "app/cli/gb-report.h"

typedef struct
{
  const GbQuestion *question;
  GbOutput output;
  GbLimits limits;
} Job;

static gboolean
answer (GbTrace *trace, gpointer user_data, GError **error)
{
  const Job *job = user_data;

  return gb_report_answer (trace, job->question->plan, gb_question_get_range (job->question, trace),
                           job->output, &job->limits, error);
}

static gboolean
run (char **arguments, GError **error)
{
  g_auto (GbQuestion) question = { 0 };
  g_autofree char *depth = NULL;
  g_autofree char *top = NULL;
  const GOptionEntry options[] = {
    { "depth", 0, 0, G_OPTION_ARG_FILENAME, &depth,
      N_ ("Show this many levels; each frame of a stack is one"), "N" },
    { "top", 0, 0, G_OPTION_ARG_FILENAME, &top, N_ ("Show the first N rows of each level"), "N" },
    { NULL },
  };
  Job job = { &question, .limits = { GB_NO_LIMIT, GB_NO_LIMIT } };

  gb_question_init (&question);

  g_autofree char *path =
    gb_cli_parse (&gb_command_pivot, arguments,
                  (const GOptionEntry *const[]){ question.options, options, NULL }, &job.output, error);

  if (path == NULL || !gb_cli_parse_number ("--depth", depth, 0, G_MAXINT32, &job.limits.depth, error) ||
      !gb_cli_parse_number ("--top", top, 0, G_MAXINT32, &job.limits.top, error) ||
      !gb_question_settle (&question, error))
    return FALSE;
  job.limits.top_below = job.limits.top;
  if (job.output == GB_OUTPUT_TEXT && top == NULL && depth == NULL)
    job.limits = gb_limits_for_reading;
  else if (job.output == GB_OUTPUT_TEXT && top == NULL)
    job.limits = (GbLimits){ job.limits.depth, gb_limits_for_reading.top, gb_limits_for_reading.top_below };
  if (question.totals_only)
    job.limits.depth = 0;
  return gb_cli_with_trace (path, answer, &job, error);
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
      "Name]:=\"dwm.exe\"'\n"),
  run,
};
