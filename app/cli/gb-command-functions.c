#include <glib/gi18n.h>
#include <stdio.h>

#include "app/cli/gb-code-question.h"
#include "app/cli/gb-each-functions.h"
#include "model/trace/gb-stacks.h"

#define FUNCTIONS_FOR_READING 30

typedef struct
{
  const GbQuestion *question;
  GbWeightedStacks stacks;
  GbOutput output;
  guint32 top;
  gboolean by_inclusive;
} Job;

static void
print_for_programs (const Job *job, const GArray *list, const GPtrArray *traces)
{
  g_autoptr (GbDataWriter) writer = gb_cli_new_writer (job->output);

  gb_data_add_csv_row (writer, "name", "module", "self", "inclusive", NULL);
  gb_data_begin_object (writer, NULL);
  if (traces != NULL && job->output == GB_OUTPUT_JSON)
    {
      gb_each_add_traces (writer, traces);
      gb_data_add_text (writer, "amount", job->stacks.amount != NULL ? job->stacks.amount->name : "Count");
    }
  gb_data_begin_array (writer, "functions");
  for (guint i = 0; i < MIN (list->len, job->top); i++)
    {
      const GbFunction *function = &g_array_index (list, GbFunction, i);
      g_autofree char *module = gb_frame_get_module (function->name);

      gb_data_begin_row (writer);
      gb_data_add_text (writer, "name", function->name);
      gb_data_add_text (writer, "module", module);
      gb_data_add_real (writer, "self", "%.0f", function->self);
      gb_data_add_real (writer, "inclusive", "%.0f", function->inclusive);
      gb_data_end (writer);
    }
  gb_data_end (writer);
  gb_cli_add_more (writer, "more_functions", list->len - MIN (list->len, job->top));
  gb_data_end (writer);
}

static void
print_for_people (const Job *job, const GbWeightedStacks *stacks, double total, const GArray *list)
{
  g_autoptr (GbGrid) grid = gb_grid_new (5);
  g_autofree char *title = gb_weighted_stacks_describe (stacks);
  guint n_more = 0;

  gb_grid_add_all (grid, _ ("Self"), "%", _ ("Inclusive"), "%", _ ("Function"), NULL);
  for (guint column = 0; column < 4; column++)
    gb_grid_align_right (grid, column);
  for (guint i = 0; i < list->len; i++)
    {
      const GbFunction *function = &g_array_index (list, GbFunction, i);

      /* The rows with no stack come last, and are in the percentages. */
      if (i >= job->top && !g_str_equal (function->name, GB_STACK_NONE))
        {
          n_more++;
          continue;
        }
      for (guint column = 0; column < 2; column++)
        {
          const double amount = column == 0 ? function->self : function->inclusive;
          g_autofree char *share = gb_format_real (total != 0 ? 100 * amount / total : 0, 1);

          gb_code_question_add_amount (grid, &stacks->format, (gint64) CLAMP (amount, -9e18, 9e18), NULL);
          gb_grid_add (grid, amount != 0 ? share : NULL);
        }
      gb_grid_add (grid, function->name);
    }
  printf ("%s\n\n", title);
  gb_grid_print (grid, "");
  if (n_more > 0)
    printf (ngettext ("\n%u more function; --top shows more.\n", "\n%u more functions; --top shows more.\n",
                      n_more),
            n_more);
}

static gboolean
answer (GbTrace *trace, gpointer user_data, GError **error)
{
  const Job *job = user_data;
  const char *focus = job->question->callers != NULL ? job->question->callers : job->question->callees;
  g_autoptr (GbFunctions) functions = gb_code_question_answer (job->question, &job->stacks, trace, error);
  g_autofree char *name =
    functions != NULL && focus != NULL ? gb_code_question_resolve (functions, focus, error) : NULL;
  g_auto (GbNeighbours) neighbours = { 0 };

  if (functions == NULL || (focus != NULL && name == NULL))
    return FALSE;
  if (name != NULL)
    gb_functions_find_neighbours (functions, name, &neighbours);

  g_autoptr (GArray) list = g_array_copy (name == NULL                     ? functions->list
                                          : job->question->callers != NULL ? neighbours.callers
                                                                           : neighbours.callees);

  gb_functions_sort (list, job->by_inclusive);
  if (job->output == GB_OUTPUT_TEXT)
    print_for_people (job, &functions->stacks, functions->total, list);
  else
    print_for_programs (job, list, NULL);
  return TRUE;
}

static gboolean
answer_for_each (const Job *job, char **paths, const GbEachOptions *each, GError **error)
{
  g_auto (GbEachFunctions) all = { 0 };

  if (!gb_each_functions_ask (&all, paths, each, job->question, &job->stacks, error))
    return FALSE;
  gb_functions_sort (all.list, job->by_inclusive);
  if (job->output == GB_OUTPUT_TEXT)
    {
      print_for_people (job, &job->stacks, all.total, all.list);
      gb_each_print_count (all.traces);
    }
  else
    print_for_programs (job, all.list, all.traces);
  return TRUE;
}

static gboolean
run (char **arguments, GError **error)
{
  g_auto (GbQuestion) question = { 0 };
  g_auto (GbEachOptions) each = { 0 };
  g_autofree char *top = NULL;
  Job job = { &question };
  const GOptionEntry options[] = {
    { "top", 0, GB_OPTION_SAFE, G_OPTION_ARG_FILENAME, &top, N_ ("Show the first N functions"), "N" },
    { "inclusive", 0, GB_OPTION_SAFE, G_OPTION_ARG_NONE, &job.by_inclusive,
      N_ ("Sort by the inclusive amount, not the own") },
    { "skip-idle", 0, GB_OPTION_SAFE, G_OPTION_ARG_NONE, &job.stacks.skips_idle,
      N_ ("Leave out the rows in which a CPU did nothing") },
    { NULL },
  };

  gb_question_init (&question);
  gb_question_leave_out (&question, &question.inverts);
  gb_each_options_init (&each);

  g_auto (GStrv) paths = gb_cli_parse_traces (
    &gb_command_functions, arguments,
    (const GOptionEntry *const[]){ question.options, options, each.options, NULL }, &job.output, NULL, error);

  question.is_for_each = each.is_on;
  job.top = job.output == GB_OUTPUT_TEXT ? FUNCTIONS_FOR_READING : G_MAXUINT32;
  /* Callers and callees need a stack among the keys. */
  if (question.keys == NULL && question.table == NULL && question.preset == NULL && question.profiles == NULL)
    question.keys = g_strsplit ("Stack", "\n", -1);
  return paths != NULL && gb_cli_parse_number ("--top", top, 1, G_MAXUINT32, &job.top, error) &&
         gb_code_question_settle (&question, &job.stacks, error) &&
         (each.is_on ? answer_for_each (&job, paths, &each, error)
                     : gb_cli_with_trace (paths[0], answer, &job, error));
}

const GbCommand gb_command_functions = {
  "functions",
  "TRACE",
  N_ ("List functions by their own and their inclusive amounts."),
  N_ ("By default of CPU Usage (Sampled) and sum(Count), or with --each sum(Weight).\n"
      "A stack counts once for each function in it. With --callers or --callees, it lists\nthose of one "
      "function or module.\n\n"
      "Examples:\n"
      "  goldbar-cli functions trace.etl --symbols --skip-idle --fold system\n"
      "  goldbar-cli functions trace.etl --table 'CPU Usage (Precise)' -k 'New Thread Stack' -d "
      "'sum(Waits)'\n"),
  run,
};
