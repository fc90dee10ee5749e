#include "app/cli/gb-each-functions.h"

typedef struct
{
  const GbQuestion *question;
  const GbWeightedStacks *stacks;
  const char *focus; /* NULL for all functions */
} Job;

/* Whether modules' names have no case, the total, the names one after the other, and two amounts for each. */
static GVariant *
answer (GbTrace *trace, gconstpointer data, GError **error)
{
  const Job *job = data;
  g_autoptr (GbFunctions) functions = gb_code_question_answer (job->question, job->stacks, trace, error);
  g_auto (GbNeighbours) neighbours = { 0 };
  g_autoptr (GString) names = g_string_new (NULL);
  g_autoptr (GArray) amounts = g_array_new (FALSE, FALSE, sizeof (double));

  if (functions == NULL)
    return NULL;
  if (job->focus != NULL)
    gb_functions_find_neighbours (functions, job->focus, &neighbours);

  const GArray *list = job->focus == NULL               ? functions->list
                       : job->question->callers != NULL ? neighbours.callers
                                                        : neighbours.callees;

  for (guint i = 0; i < list->len; i++)
    {
      const GbFunction *function = &g_array_index (list, GbFunction, i);

      g_string_append_len (names, function->name, (gssize) strlen (function->name) + 1);
      g_array_append_vals (amounts, (const double[]){ function->self, function->inclusive }, 2);
    }
  return g_variant_new (
    "(bd@ay@ad)", !gb_trace_get_recorder (trace)->is_linux, functions->total,
    g_variant_new_fixed_array (G_VARIANT_TYPE_BYTE, names->str, names->len, 1),
    g_variant_new_fixed_array (G_VARIANT_TYPE_DOUBLE, amounts->data, amounts->len, sizeof (double)));
}

static void
add_part (GbEachFunctions *result, GHashTable *places, GVariant *part)
{
  g_autoptr (GVariant) names = NULL;
  g_autoptr (GVariant) amount_list = NULL;
  g_autoptr (GString) match = g_string_new (NULL);
  gboolean folds_case;
  double total;
  gsize n_amounts;

  g_variant_get (part, "(bd@ay@ad)", &folds_case, &total, &names, &amount_list);
  result->total += total;

  const double *amounts = g_variant_get_fixed_array (amount_list, &n_amounts, sizeof (double));
  const char *name = g_variant_get_data (names);

  for (gsize i = 0; i < n_amounts; i += 2, name += strlen (name) + 1)
    {
      g_string_assign (match, name);
      for (char *letter = match->str; folds_case && *letter != '\0' && *letter != '!'; letter++)
        *letter = g_ascii_tolower (*letter);

      guint place = GPOINTER_TO_UINT (g_hash_table_lookup (places, match->str));

      if (place == 0)
        {
          place = g_array_append_vals (result->list, &(GbFunction){ name }, 1)->len;
          g_hash_table_insert (places, g_strdup (match->str), GUINT_TO_POINTER (place));
        }
      g_array_index (result->list, GbFunction, place - 1).self += amounts[i];
      g_array_index (result->list, GbFunction, place - 1).inclusive += amounts[i + 1];
    }
}

static gboolean
ask (GbEachFunctions *result, char **operands, const GbEachOptions *each, const Job *job, GError **error)
{
  g_autofree char *asked = gb_each_identify_question (job->question);
  g_autofree char *identity = g_strdup_printf ("functions %d %s\n%s", job->stacks->skips_idle,
                                               job->focus != NULL ? job->focus : "", asked);
  g_autoptr (GHashTable) places = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  *result =
    (GbEachFunctions){ gb_each_ask (operands, each,
                                    &(GbEachQuestion){ identity, answer, job, TRUE, job->focus != NULL,
                                                       &job->question->plan->table, 1 },
                                    error),
                       g_array_new (FALSE, FALSE, sizeof (GbFunction)) };
  for (guint i = 0; result->traces != NULL && i < result->traces->len; i++)
    if (((const GbEachTrace *) result->traces->pdata[i])->answer != NULL)
      add_part (result, places, ((const GbEachTrace *) result->traces->pdata[i])->answer);
  return result->traces != NULL;
}

gboolean
gb_each_functions_ask (GbEachFunctions *result, char **operands, const GbEachOptions *each,
                       const GbQuestion *question, const GbWeightedStacks *stacks, GError **error)
{
  const char *typed = question->callers != NULL ? question->callers : question->callees;

  if (!ask (result, operands, each, &(Job){ question, stacks }, error))
    return FALSE;
  if (typed == NULL)
    return TRUE;

  /* A name without its module must mean the same function in every trace. */
  g_autofree char *focus = gb_code_question_resolve (&(GbFunctions){ .list = result->list }, typed, error);

  gb_each_functions_clear (result);
  return focus != NULL && ask (result, operands, each, &(Job){ question, stacks, focus }, error);
}

void
gb_each_functions_clear (GbEachFunctions *result)
{
  g_clear_pointer (&result->list, g_array_unref);
  g_clear_pointer (&result->traces, g_ptr_array_unref);
}
