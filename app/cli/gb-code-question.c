#include "app/cli/gb-code-question.h"

#include <glib/gi18n.h>

#include "app/cli/gb-pivot-output.h"
#include "model/base/gb-error.h"
#include "model/base/gb-suggestion.h"
#include "model/table/gb-table-registry.h"
#include "model/tables/gb-table-sampled.h"

gboolean
gb_code_question_settle (GbQuestion *question, GbWeightedStacks *stacks, GError **error)
{
  const gboolean has_preset = question->preset != NULL || question->profiles != NULL;
  const char *fault = NULL;

  if (question->table == NULL && question->profiles == NULL)
    question->table = g_strdup (gb_table_sampled.name);
  if (question->data == NULL && !has_preset)
    question->data =
      g_strsplit (gb_question_get_usual_data (question, gb_tables_find (question->table, NULL)), "\n", -1);
  if (!gb_question_settle (question, error))
    return FALSE;

  const GbLayout *layout = &question->plan->layout;
  const GbField *asked =
    question->data != NULL && layout->n_keys < layout->n_fields ? &layout->fields[layout->n_keys] : NULL;

  if (!gb_weighted_stacks_choose (stacks, question->plan))
    fault = _ ("this needs a stack among the keys, as in -k 'New Thread Stack'");
  else if (asked != NULL && asked->aggregate != GB_AGGREGATE_COUNT &&
           (asked->column != stacks->amount || asked->aggregate != GB_AGGREGATE_SUM))
    fault = _ ("-d must be a sum or a count that is no percentage, such as 'sum(Weight)'");
  if (fault != NULL)
    g_set_error_literal (error, GB_ERROR, GB_ERROR_USAGE, fault);
  return fault == NULL;
}

GbFunctions *
gb_code_question_answer (const GbQuestion *question, const GbWeightedStacks *stacks, GbTrace *trace,
                         GError **error)
{
  const GbPlan *plan = question->plan;
  const GbRange range = gb_question_get_range (question, trace);
  g_autoptr (GbSlice) slice =
    gb_cli_check_range (trace, range, error)
      ? gb_slice_new (trace, plan->table, range, gb_plan_get_filter (plan), NULL, error)
      : NULL;
  GbFunctions *functions = slice != NULL
                             ? gb_functions_new (&(GbWeightedStacks){ slice, stacks->stack, stacks->amount,
                                                                      stacks->format, stacks->skips_idle },
                                                 NULL, error)
                             : NULL;
  if (functions != NULL)
    gb_report_rows (trace, plan, range);
  return functions;
}

char *
gb_code_question_resolve (const GbFunctions *functions, const char *typed, GError **error)
{
  char *name = gb_functions_resolve (functions->list, typed);
  g_autoptr (GPtrArray) names = g_ptr_array_new_null_terminated (functions->list->len + 1, NULL, TRUE);

  if (name != NULL)
    return name;
  for (guint i = 0; i < functions->list->len; i++)
    g_ptr_array_add (names, (gpointer) g_array_index (functions->list, GbFunction, i).name);
  gb_set_name_error (error, GB_ERROR_USAGE, typed, (const char *const *) names->pdata,
                     _ ("no stack of these rows has “%s”"), typed);
  return NULL;
}

void
gb_code_question_add_amount (GbGrid *grid, const GbFormat *format, gint64 amount, const GbTrace *trace)
{
  g_autoptr (GString) text = g_string_new (NULL);

  if (amount != 0)
    gb_format_append (text, format, gb_value_from_cell (amount), trace, GB_NOTATION_LOCAL);
  gb_grid_add (grid, text->str);
}
