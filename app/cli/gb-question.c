#include "app/cli/gb-question.h"

#include <glib/gi18n.h>

#include "app/cli/gb-cli.h"
#include "app/cli/gb-naming-options.h"
#include "model/analysis/tracks/gb-table-tracks.h"
#include "model/analysis/waits/gb-table-chain.h"
#include "model/base/gb-error.h"
#include "model/base/gb-shell.h"
#include "model/base/gb-suggestion.h"
#include "model/base/gb-text.h"
#include "model/profile/gb-aliases.h"
#include "model/profile/gb-library.h"
#include "model/profile/gb-preset-edit.h"
#include "model/table/gb-table-registry.h"
#include "model/tables/gb-table-sampled.h"
#include "model/trace/gb-folds.h"

void
gb_question_init (GbQuestion *question)
{
  *question = (GbQuestion) {
    .options = {
      { "table", 0, GB_OPTION_SAFE, G_OPTION_ARG_FILENAME, &question->table, N_("The table, as “tables” lists it"), N_("NAME") },
      { "preset", 0, GB_OPTION_SAFE, G_OPTION_ARG_FILENAME, &question->preset, N_("Start from this preset"), N_("NAME") },
      { "profile", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &question->profiles, N_("Start from this .wpaProfile’s graph, or find --preset in it"), N_("FILE") },
      { "key", 'k', GB_OPTION_SAFE, G_OPTION_ARG_FILENAME_ARRAY, &question->keys, N_("Group by this column; repeat it for each level"), N_("COLUMN") },
      { "data", 'd', GB_OPTION_SAFE, G_OPTION_ARG_FILENAME_ARRAY, &question->data, N_ ("Show sum, avg, wavg, min, max, count, unique, peak, median, p90, p95 or p99 of a column"), N_("'sum(COLUMN)'") },
      { "filter", 0, GB_OPTION_SAFE, G_OPTION_ARG_FILENAME_ARRAY, &question->filters, N_("Keep only the rows that match"), N_("QUERY") },
      { "range", 0, GB_OPTION_SAFE, G_OPTION_ARG_FILENAME, &question->range_text, N_("The time to look at, such as 1.5s 2s; by default all"), N_("FROM TO") },
      { "callers", 0, GB_OPTION_SAFE, G_OPTION_ARG_FILENAME, &question->callers, N_ ("Show who calls a module!function or a module"), N_ ("NAME") },
      { "callees", 0, GB_OPTION_SAFE, G_OPTION_ARG_FILENAME, &question->callees, N_ ("Show what a module!function or a module calls"), N_ ("NAME") },
      { "invert", 0, GB_OPTION_SAFE, G_OPTION_ARG_NONE, &question->inverts, N_ ("Start each stack at its innermost frame") },
      { "fold", 0, GB_OPTION_SAFE, G_OPTION_ARG_FILENAME_ARRAY, &question->folds, N_ ("Fold stacks: unnamed, recursion, system, tags, collapse:MODULE, drop:PATTERN, offsets or a pattern; it may be repeated"), N_ ("FOLD") },
    },
  };
}

void
gb_question_leave_out (GbQuestion *question, gconstpointer field)
{
  guint n_kept = 0;

  for (guint i = 0; i < G_N_ELEMENTS (question->options); i++)
    if (question->options[i].arg_data != field)
      question->options[n_kept++] = question->options[i];
}

void
gb_question_clear (GbQuestion *question)
{
  g_free (question->table);
  g_free (question->preset);
  g_strfreev (question->profiles);
  g_strfreev (question->keys);
  g_strfreev (question->data);
  g_strfreev (question->filters);
  g_free (question->range_text);
  g_free (question->callers);
  g_free (question->callees);
  g_strfreev (question->folds);
  g_free (question->chart);
  g_clear_pointer (&question->plan, gb_plan_unref);
}

/* The first graph of @table, or of any known table, in the last profile that has one. */
static const GbGraphState *
find_graph (const GPtrArray *profiles, const GbTable *table, const char *preset_name)
{
  for (guint i = profiles->len; i-- > 0;)
    {
      const GPtrArray *tabs = ((const GbProfile *) profiles->pdata[i])->tabs;

      for (guint j = 0; j < tabs->len; j++)
        {
          const GPtrArray *graphs = ((const GbTabState *) tabs->pdata[j])->graphs;

          for (guint k = 0; k < graphs->len; k++)
            {
              const GbGraphState *graph = graphs->pdata[k];
              const GbTable *its_table = gb_tables_find_by_guid (graph->guid);

              if (its_table != NULL && (table == NULL || table == its_table) &&
                  (preset_name == NULL ||
                   (graph->preset != NULL && g_str_equal (graph->preset->name, preset_name))))
                return graph;
            }
        }
    }
  return NULL;
}

static GbPreset *
choose_preset (const GbQuestion *question, const GbTable **table, GError **error)
{
  g_autoptr (GPtrArray) profiles = gb_profiles_load ((const char *const *) question->profiles, error);
  for (guint i = 0; profiles != NULL && i < profiles->len; i++)
    gb_naming_options_add_profile (profiles->pdata[i]);

  if (profiles == NULL ||
      (question->table != NULL && (*table = gb_tables_find (question->table, error)) == NULL))
    return NULL;

  g_autoptr (GbLibrary) library = gb_library_new_for (*table);
  for (guint i = 0; i < profiles->len; i++)
    gb_library_add_profile (library, profiles->pdata[i]);

  const GbGraphState *graph = find_graph (profiles, *table, question->preset);

  if (graph != NULL)
    {
      *table = gb_tables_find_by_guid (graph->guid);
      return gb_preset_copy (gb_library_complete (library, *table, graph->preset, NULL));
    }
  if (profiles->len > 0 && question->preset == NULL)
    {
      g_set_error (error, GB_ERROR, GB_ERROR_PROFILE, _ ("%s shows no graph of %s"),
                   question->profiles[profiles->len - 1],
                   *table != NULL ? (*table)->name : _ ("a table that Goldbar has"));
      return NULL;
    }
  if (*table == NULL)
    {
      g_autofree char *message =
        g_strdup_printf (_ ("--table is needed, such as --table '%s'"), gb_tables_list ()[0]->name);

      gb_shell_set_usage_error (error, message);
      return NULL;
    }
  if (question->preset == NULL && (question->keys != NULL || question->data != NULL))
    return gb_preset_new (_ ("Custom"));
  if (library->user_error != NULL)
    gb_cli_complain (library->user_error->message);

  const GbPreset *preset = gb_library_find (library, *table, question->preset, NULL, error);

  return preset != NULL ? gb_preset_copy (preset) : NULL;
}

static gboolean
replace_keys (GbPreset *preset, const GbTable *table, char **keys, GError **error)
{
  while (preset->bars[GB_BAR_GOLD] > 0)
    gb_preset_remove_column (preset, 0);
  for (; *keys != NULL; keys++)
    {
      const GbColumn *column = gb_table_find_column (table, *keys, error);

      if (column == NULL)
        return FALSE;
      gb_preset_add_column (preset, column, G_MAXUINT, GB_ZONE_KEYS);
    }
  return TRUE;
}

static gboolean
replace_data (GbQuestion *question, GbPreset *preset, const GbTable *table, const char *const *data,
              GError **error)
{
  guint n_keys = preset->bars[GB_BAR_GOLD];

  while (preset->columns->len > n_keys)
    gb_preset_remove_column (preset, n_keys);
  question->totals_only = TRUE;
  for (guint i = 0; i < n_keys; i++)
    question->totals_only &= !gb_preset_get_column (preset, i)->is_visible;

  gboolean has_keys = !question->totals_only;

  for (; *data != NULL; data++)
    {
      GbAggregate aggregate;
      const GbColumn *column = gb_table_parse_measure (table, *data, &aggregate, error);

      if (column == NULL)
        return FALSE;

      guint index = gb_preset_add_column (preset, column, G_MAXUINT, GB_ZONE_GRAPHED);

      gb_preset_get_column (preset, index)->aggregate =
        aggregate == GB_AGGREGATE_NONE && has_keys ? column->usual_aggregate : aggregate;
      question->totals_only &= aggregate != GB_AGGREGATE_NONE;
    }
  gb_preset_sort_by (preset, n_keys, GB_SORT_DESCENDING, FALSE);
  return TRUE;
}

static gboolean
add_filter (GbPreset *preset, const GbTable *table, const char *text, GError **error)
{
  GbQueryContext context = gb_preset_make_query_context (preset, table, GB_QUERY_ABOUT_ROWS);
  g_autoptr (GError) fault = NULL;
  g_autoptr (GbQuery) query = gb_query_parse (text, &context, &fault);

  if (query == NULL)
    {
      g_autofree char *pointer = gb_query_point_at (text, context.fault);

      g_set_error (error, GB_ERROR, GB_ERROR_QUERY, "--filter: %s\n%s", fault->message, pointer);
      return FALSE;
    }
  gb_preset_add_filter (preset, table, text, TRUE);
  return TRUE;
}

static gboolean
set_walk (const GbQuestion *question, GbPreset *preset, const GbTable *table, GError **error)
{
  int n_asked = (question->callers != NULL) + (question->callees != NULL) + question->inverts;
  const char *focus = question->callers != NULL ? question->callers : question->callees;
  GbWalkKind kind = question->inverts           ? GB_WALK_INVERTED
                    : question->callers != NULL ? GB_WALK_CALLERS
                                                : GB_WALK_CALLEES;

  if (n_asked == 0)
    return TRUE;

  g_autoptr (GbPlan) plan = gb_plan_new (preset, table);
  int field = gb_layout_find_stack (&plan->layout);
  const char *fault = NULL;

  if (n_asked > 1)
    fault = _ ("give only one of --callers, --callees and --invert");
  else if (focus != NULL && (*focus == '\0' || !g_utf8_validate (focus, -1, NULL)))
    fault = _ ("--callers and --callees need a name in UTF-8, such as 'ntdll.dll!RtlAllocateHeap'");
  else if (field < 0)
    fault = _ ("--callers, --callees and --invert need a stack among the keys, as in -k Stack");
  else
    gb_preset_set_walk (preset, plan->layout.fields[field].preset_index, gb_walk_new (kind, focus));
  if (fault != NULL)
    gb_shell_set_usage_error (error, fault);
  return fault == NULL;
}

static gboolean
add_folds (const GbQuestion *question, GbPreset *preset, GError **error)
{
  for (guint i = 0; question->folds != NULL && question->folds[i] != NULL; i++)
    {
      if (*question->folds[i] == '\0' || !g_utf8_validate (question->folds[i], -1, NULL) ||
          i >= GB_MOST_FOLDS)
        {
          g_set_error_literal (
            error, GB_ERROR, GB_ERROR_USAGE,
            _ ("--fold needs unnamed, recursion, system or a pattern in UTF-8, up to 64 times"));
          return FALSE;
        }
      gb_folds_set (&preset->folds, question->folds[i], TRUE);
    }
  return TRUE;
}

static gboolean
set_chart_type (const char *name, GbPreset *preset, GError **error)
{
  static const char *const names[GB_N_CHART_TYPES + 1] = { "line",  "stacked-line", "stacked-bars",
                                                           "flame", "histogram",    "timeline" };

  for (preset->chart_type = 0; preset->chart_type < GB_N_CHART_TYPES; preset->chart_type++)
    if (gb_text_names_match (name, names[preset->chart_type]))
      return TRUE;
  gb_set_name_error (error, GB_ERROR_USAGE, name, names, _ ("there is no chart “%s”"), name);
  return FALSE;
}

/* The samples of different traces stand for different lengths of time. */
const char *
gb_question_get_usual_data (const GbQuestion *question, const GbTable *table)
{
  return question->is_for_each && table == &gb_table_sampled ? "sum(Weight)" : "sum(Count)";
}

/* A script may go through all tables, so only an assistant is refused. */
static gboolean
check_chain (const GbQuestion *question, GError **error)
{
  const char *fault =
    _ ("Wait Chain has rows only for one thread and time, so ask “why” with --thread and --range");

  if (question->plan->table != &gb_table_wait_chain || question->plan->preset->parameters != NULL ||
      question->has_thread)
    return TRUE;
  if (gb_cli_is_serving ())
    g_set_error_literal (error, GB_ERROR, GB_ERROR_USAGE, fault);
  else
    gb_cli_complain (fault);
  return !gb_cli_is_serving ();
}

gboolean
gb_question_settle (GbQuestion *question, GError **error)
{
  const GbTable *table = NULL;

  if (question->range_text != NULL && !gb_cli_parse_range (question->range_text, &question->range, error))
    return FALSE;
  if (question->chart != NULL && gb_text_names_match (question->chart, "timeline") &&
      question->table == NULL && question->profiles == NULL)
    question->table = g_strdup (gb_table_tracks.name);

  g_autoptr (GbPreset) preset = choose_preset (question, &table, error);

  if (preset == NULL)
    return FALSE;

  const char *const usual_data[] = { gb_question_get_usual_data (question, table), NULL };
  const char *const *data = question->data != NULL      ? (const char *const *) question->data
                            : preset->columns->len == 0 ? usual_data
                                                        : NULL;

  if ((question->keys != NULL && !replace_keys (preset, table, question->keys, error)) ||
      (data != NULL && !replace_data (question, preset, table, data, error)))
    return FALSE;
  if (question->keys != NULL)
    gb_text_set (&preset->selection_query, NULL);
  for (guint i = 0; question->filters != NULL && question->filters[i] != NULL; i++)
    if (!add_filter (preset, table, question->filters[i], error))
      return FALSE;

  if (!set_walk (question, preset, table, error) || !add_folds (question, preset, error) ||
      (question->chart != NULL && !set_chart_type (question->chart, preset, error)))
    return FALSE;
  question->plan = gb_plan_new (preset, table);
  if (question->plan->warning != NULL)
    gb_cli_complain (question->plan->warning);
  return check_chain (question, error);
}

GbRange
gb_question_get_range (const GbQuestion *question, const GbTrace *trace)
{
  return question->range_text != NULL ? question->range : gb_trace_get_info (trace)->full;
}
