#include "model/profile/gb-profile-layout.h"

#include "model/base/gb-text.h"
#include "model/profile/gb-aliases.h"
#include "model/profile/gb-preset-edit.h"
#include "model/table/gb-table-registry.h"

/* A process is written "name (id)", and only Idle and System always have the same id. */
#define PROCESS_ID "(?<!\\w)\\((?![04]\\))\\d+\\)"

/* A time, a hexadecimal number or a file's name may well be meant for any trace, which @only_ids allows for.
 */
static gboolean
is_about_one_recording (const GbQuery *query, gboolean only_ids)
{
  for (guint i = 0; query->operands != NULL && i < query->operands->len; i++)
    if (is_about_one_recording (query->operands->pdata[i], only_ids))
      return TRUE;
  if (query->column == NULL || *query->value == '\0')
    return FALSE;

  const gboolean has_ids =
    g_regex_match_simple ("Thread|Process|PID|Connection|Packet", query->column->name, 0, 0);

  switch (query->column->type)
    {
    case GB_TYPE_TIMESTAMP:
    case GB_TYPE_HEX:
      return !only_ids;
    case GB_TYPE_ID:
      /* Idle's ids are 0 in every recording. */
      return has_ids && !g_str_equal (query->value, "0") &&
             (!only_ids || (query->operator== GB_OPERATOR_EQUALS && !g_str_equal (query->value, "4")));
    default:
      return (has_ids || !only_ids) && g_regex_match_simple (PROCESS_ID, query->value, 0, 0);
    }
}

/* NULL if @text is, or is faulty. */
static GbQuery *
parse (const char *text, const GbPreset *preset, const GbTable *table, GbQueryTarget target)
{
  g_autoptr (GPtrArray) missing = g_ptr_array_new_with_free_func (g_free);
  GbQueryContext context = gb_preset_make_query_context (preset, table, target);

  context.missing_columns = missing;
  return text != NULL ? gb_query_parse (text, &context, NULL) : NULL;
}

static gboolean
names_one_recording (const char *text, const GbPreset *preset, const GbTable *table, GbQueryTarget target)
{
  g_autoptr (GbQuery) query = parse (text, preset, table, target);

  return query != NULL && is_about_one_recording (query, FALSE);
}

/* Rewrites the terms of @text that name a process, from the last, so that the spans of the others hold. */
static void
name_programs (GString *text, const GbQuery *query, const GbTable *table)
{
  for (guint i = query->operands != NULL ? query->operands->len : 0; i-- > 0;)
    name_programs (text, query->operands->pdata[i], table);
  if (query->column == NULL || query->operator!= GB_OPERATOR_EQUALS ||
                                 strstr (query->column->name, "Process") == NULL)
    return;

  g_auto (GStrv) parts = g_regex_split_simple (" " PROCESS_ID "(?: #\\d+)?$", query->value, 0, 0);

  if (g_strv_length (parts) != 2)
    return;

  g_autofree char *column = g_strconcat (query->column->name, " Name", NULL);
  g_autofree char *start = g_strconcat (parts[0], " (", NULL);
  g_autoptr (GString) term = g_string_new (query->is_in_parentheses ? "(" : "");

  g_string_append (term, query->negated ? "NOT " : "");
  if (gb_table_find_column (table, column, NULL) != NULL)
    gb_query_append_term (term, column, "=", parts[0]);
  else
    gb_query_append_term (term, query->column->name, "~<", start);
  g_string_append (term, query->is_in_parentheses ? ")" : "");
  g_string_erase (text, (gssize) query->span.start, (gssize) (query->span.end - query->span.start));
  g_string_insert (text, (gssize) query->span.start, term->str);
}

void
gb_preset_drop_ids (GbPreset *preset, const GbTable *table, GString *dropped)
{
  g_autoptr (GbQuery) filter = parse (preset->filter, preset, table, GB_QUERY_ABOUT_ROWS);

  if (filter == NULL)
    return;

  g_autoptr (GString) text = g_string_new (preset->filter);

  name_programs (text, filter, table);
  gb_text_set (&preset->filter, text->str);

  g_auto (GStrv) conditions = gb_preset_split_filter (preset, table);

  for (guint i = 0, n_kept = 0; conditions[i] != NULL; i++)
    {
      g_autoptr (GbQuery) query = parse (conditions[i], preset, table, GB_QUERY_ABOUT_ROWS);

      if (query == NULL || !is_about_one_recording (query, TRUE))
        {
          n_kept++;
          continue;
        }
      gb_preset_remove_filter (preset, table, n_kept);
      if (dropped != NULL)
        g_string_append (g_string_append (dropped, dropped->len > 0 ? ", " : ""), conditions[i]);
    }
}

/* NULL if it has no preset, or Goldbar lacks it. */
static const GbTable *
find_table (const GbGraphState *graph)
{
  const GbTable *table = graph->preset != NULL ? gb_tables_find_by_guid (graph->guid) : NULL;

  return table != NULL && table->specialize != NULL ? table->specialize (graph->preset->parameters) : table;
}

static void
strip_preset (GbPreset *preset, const GbTable *table)
{
  g_auto (GStrv) conditions = gb_preset_split_filter (preset, table);

  for (guint i = g_strv_length (conditions); i-- > 0;)
    if (names_one_recording (conditions[i], preset, table, GB_QUERY_ABOUT_ROWS))
      gb_preset_remove_filter (preset, table, i);
  if (names_one_recording (preset->expansion_query, preset, table, GB_QUERY_ABOUT_GROUPS))
    gb_text_set (&preset->expansion_query, NULL);
  if (names_one_recording (preset->selection_query, preset, table, GB_QUERY_ABOUT_GROUPS))
    gb_text_set (&preset->selection_query, NULL);
}

static void
strip_graph (GbGraphState *graph)
{
  const GbTable *table = find_table (graph);

  gb_graph_state_forget_rows (graph);
  if (table == NULL)
    return;
  strip_preset (graph->preset, table);
  for (guint i = 0; i < graph->edits->len; i++)
    strip_graph (graph->edits->pdata[i]);
}

static gboolean
suits_one_recording (const GbGraphState *graph, gboolean is_answer)
{
  const GbTable *table = gb_tables_find_by_guid (graph->guid);

  if (table == NULL || graph->preset == NULL)
    return FALSE;
  if (graph->preset->parameters != NULL)
    return !table->parameters_suit_any_trace;
  return is_answer && names_one_recording (graph->preset->filter, graph->preset, table, GB_QUERY_ABOUT_ROWS);
}

static void
drop_answers (GbProfile *profile)
{
  for (guint i = profile->tabs->len; i-- > 0;)
    {
      GbTabState *tab = profile->tabs->pdata[i];
      const gboolean had_graphs = tab->graphs->len > 0;

      for (guint j = tab->graphs->len; j-- > 0;)
        if (suits_one_recording (tab->graphs->pdata[j], tab->is_answer))
          g_ptr_array_remove_index (tab->graphs, j);
      tab->is_answer = FALSE;
      if (!had_graphs || tab->graphs->len > 0)
        continue;
      /* An answer follows the tab that it was asked of. */
      if (tab->is_current && profile->tabs->len > 1)
        ((GbTabState *) profile->tabs->pdata[i > 0 ? i - 1 : 1])->is_current = TRUE;
      g_ptr_array_remove_index (profile->tabs, i);
    }
}

void
gb_profile_fit_any_trace (GbProfile *profile)
{
  drop_answers (profile);
  for (guint i = 0; i < profile->tabs->len; i++)
    {
      const GPtrArray *graphs = ((const GbTabState *) profile->tabs->pdata[i])->graphs;

      for (guint j = 0; j < graphs->len; j++)
        {
          const GbGraphState *graph = graphs->pdata[j];
          const GbTable *table = find_table (graph);

          if (table != NULL)
            gb_preset_drop_ids (graph->preset, table, NULL);
        }
    }
}

void
gb_profile_keep_layout (GbProfile *profile)
{
  drop_answers (profile);
  for (guint i = profile->tabs->len; i-- > 0;)
    {
      GbTabState *tab = profile->tabs->pdata[i];
      tab->range = tab->selection = tab->highlight = (GbRange){ 0 };
      gb_text_set (&tab->comparison, NULL);
      for (guint j = 0; j < tab->graphs->len; j++)
        strip_graph (tab->graphs->pdata[j]);
    }
}
