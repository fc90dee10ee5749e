#include "app/cli/gb-view-options.h"

#include <glib/gi18n.h>

#include "app/cli/gb-cli.h"
#include "app/cli/gb-thread-option.h"
#include "model/analysis/waits/gb-table-chain.h"
#include "model/base/gb-error.h"
#include "model/base/gb-suggestion.h"
#include "model/base/gb-text.h"
#include "model/session/gb-compare-setup.h"
#include "model/tables/gb-table-sampled.h"

void
gb_view_options_init (GbViewOptions *view)
{
  *view = (GbViewOptions) {
    .options = {
      { "chart", 0, 0, G_OPTION_ARG_FILENAME, &view->question.chart, N_ ("line, stacked-line, stacked-bars, flame, histogram or timeline; by default the preset’s"), N_ ("TYPE") },
      { "thread", 0, 0, G_OPTION_ARG_FILENAME, &view->thread, N_ ("Show the wait chain of this thread"), "TID" },
      { "sql", 0, 0, G_OPTION_ARG_FILENAME, &view->sql, N_ ("Show the result of this SELECT"), N_ ("QUERY") },
      { "compare", 0, 0, G_OPTION_ARG_FILENAME, &view->compared_path, N_ ("Compare this trace with the one that is opened"), N_ ("FILE") },
      { "baseline-range", 0, 0, G_OPTION_ARG_FILENAME, &view->range_texts[GB_SIDE_BASELINE], N_ ("With --compare, the time to look at in the baseline"), N_ ("FROM TO") },
      { "comparison-range", 0, 0, G_OPTION_ARG_FILENAME, &view->range_texts[GB_SIDE_COMPARISON], N_ ("With --compare, the time to look at in the other trace"), N_ ("FROM TO") },
      { "per-second", 0, 0, G_OPTION_ARG_NONE, &view->per_second, N_ ("Divide sums and counts by the length of their side’s range") },
      { "keep-ids", 0, 0, G_OPTION_ARG_NONE, &view->keeps_ids, N_ ("Match rows by their ids and addresses too, as suits two ranges of one trace") },
      { "function", 0, 0, G_OPTION_ARG_FILENAME, &view->function, N_ ("Show the source of this function"), N_ ("NAME") },
      { "source-path", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &view->source_folders, N_ ("Look for source files under this folder; it may be repeated"), N_ ("DIR") },
      { "show", 0, 0, G_OPTION_ARG_FILENAME, &view->part, N_ ("issues, functions, health, system or traces; shows that part of the window"), N_ ("TYPE") },
    },
  };
  gb_question_init (&view->question);
  gb_question_leave_out (&view->question, &view->question.profiles);
}

void
gb_view_options_clear (GbViewOptions *view)
{
  gb_question_clear (&view->question);
  g_free (view->thread);
  g_free (view->sql);
  g_free (view->compared_path);
  for (GbSide side = 0; side < GB_N_SIDES; side++)
    g_free (view->range_texts[side]);
  g_free (view->function);
  g_strfreev (view->source_folders);
  g_free (view->part);
}

static gboolean
has_option (const GOptionEntry *options, const char *name)
{
  while (options->long_name != NULL && !g_str_equal (options->long_name, name))
    options++;
  return options->long_name != NULL;
}

gboolean
gb_view_options_have (const char *name)
{
  GbViewOptions view;

  gb_view_options_init (&view);
  return has_option (view.options, name) || has_option (view.question.options, name);
}

static gboolean
choose_action (GbViewOptions *view, GError **error)
{
  static const char *const parts[] = { "issues", "functions", "health", "system", "traces", NULL };
  static const char *const actions[] = { "focus-issues", "focus-functions", "health", "system" };

  view->lists_traces = gb_text_names_match (view->part, "traces");
  for (gsize i = 0; i < G_N_ELEMENTS (actions); i++)
    if (gb_text_names_match (view->part, parts[i]))
      view->action = actions[i];
  if (view->action == NULL && !view->lists_traces)
    gb_set_name_error (error, GB_ERROR_USAGE, view->part, parts, _ ("%s cannot be “%s”"), "--show",
                       view->part);
  return view->action != NULL || view->lists_traces;
}

static gboolean
asks_for_graph (const GbQuestion *question)
{
  return question->table != NULL || question->preset != NULL || question->keys != NULL ||
         question->data != NULL || question->filters != NULL || question->callers != NULL ||
         question->callees != NULL || question->inverts || question->folds != NULL || question->chart != NULL;
}

static const char *
find_clash (const GbViewOptions *view)
{
  if (view->compared_path == NULL &&
      (view->per_second || view->keeps_ids || view->range_texts[GB_SIDE_BASELINE] != NULL ||
       view->range_texts[GB_SIDE_COMPARISON] != NULL))
    return _ ("--baseline-range, --comparison-range, --per-second and --keep-ids need --compare");
  if ((view->thread != NULL) + (view->sql != NULL) + (view->question.table != NULL) > 1)
    return _ ("give only one of --table, --thread and --sql");
  if ((view->sql != NULL && !g_utf8_validate (view->sql, -1, NULL)) ||
      (view->function != NULL && !g_utf8_validate (view->function, -1, NULL)))
    return _ ("--sql and --function need a text in UTF-8");
  return NULL;
}

gboolean
gb_view_options_settle (GbViewOptions *view, char **profile_paths, GError **error)
{
  GbQuestion *question = &view->question;
  const char *clash = find_clash (view);

  if (clash != NULL)
    {
      g_set_error_literal (error, GB_ERROR, GB_ERROR_USAGE, clash);
      return FALSE;
    }
  for (GbSide side = 0; side < GB_N_SIDES; side++)
    if (view->range_texts[side] != NULL &&
        !gb_cli_parse_range (view->range_texts[side], &view->ranges[side], error))
      return FALSE;
  if (!gb_thread_option_parse (view->thread, &view->tid, error) ||
      (view->part != NULL && !choose_action (view, error)))
    return FALSE;
  question->has_thread = view->thread != NULL;
  if (view->thread != NULL)
    question->table = g_strdup (gb_table_wait_chain.name);
  else if (question->table == NULL && (view->compared_path != NULL || view->function != NULL))
    question->table = g_strdup (gb_table_sampled.name);
  if (question->preset != NULL)
    question->profiles = g_strdupv (profile_paths);
  if (asks_for_graph (question))
    return gb_question_settle (question, error);
  return question->range_text == NULL || gb_cli_parse_range (question->range_text, &question->range, error);
}

static char *
describe_comparison (const GbViewOptions *view, const GbTrace *trace)
{
  g_autofree char *own = g_canonicalize_filename (gb_trace_get_path (trace), NULL);
  g_auto (GbCompareSetup) setup = { { NULL, g_canonicalize_filename (view->compared_path, NULL) },
                                    .options = { view->per_second },
                                    .keeps_ids = view->keeps_ids };

  if (g_str_equal (own, setup.paths[GB_SIDE_COMPARISON]))
    g_clear_pointer (&setup.paths[GB_SIDE_COMPARISON], g_free);
  for (GbSide side = 0; side < GB_N_SIDES; side++)
    setup.ranges[side] = view->range_texts[side] != NULL ? view->ranges[side] : view->question.range;
  return gb_compare_setup_to_text (&setup);
}

GbProfile *
gb_view_options_make_profile (const GbViewOptions *view, const GbTrace *trace)
{
  const GbPlan *plan = view->question.plan;

  if (plan == NULL)
    return NULL;

  GbProfile *profile = gb_profile_new ();
  GbTabState *tab = gb_tab_state_new (view->compared_path != NULL ? _ ("Compare") : plan->table->name);
  GbGraphState *graph = gb_graph_state_new (plan->table->guid);

  tab->range = gb_question_get_range (&view->question, trace);
  tab->comparison = view->compared_path != NULL ? describe_comparison (view, trace) : NULL;
  graph->preset = gb_preset_copy (plan->preset);
  if (view->thread != NULL)
    {
      g_free (graph->preset->parameters);
      graph->preset->parameters =
        gb_wait_chain_make_parameters (view->tid, tab->range, strchr (view->thread, '@'));
    }
  g_ptr_array_add (tab->graphs, graph);
  g_ptr_array_add (profile->tabs, tab);
  return profile;
}
