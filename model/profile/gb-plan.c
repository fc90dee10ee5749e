#include "model/profile/gb-plan.h"

#include <glib/gi18n.h>

#include "model/base/gb-parallel.h"
#include "model/base/gb-text.h"
#include "model/charts/gb-buckets.h"
#include "model/profile/gb-aliases.h"
#include "model/profile/gb-annotation.h"
#include "model/profile/gb-column-options.h"
#include "model/profile/gb-preset-edit.h"
#include "model/profile/gb-rules.h"
#include "model/profile/gb-wpa-graphs.h"
#include "model/table/gb-stack-columns.h"
#include "model/tables/gb-switch.h"
#include "model/tables/gb-table-sampled.h"
#include "model/trace/gb-folds.h"

#define LEAST_UNSEEN_PERCENT 5

/* Takes @sentence. */
static void
add_note (GbPlan *plan, char *sentence, gboolean changes_numbers)
{
  g_ptr_array_add (plan->notes, sentence);
  if (changes_numbers)
    {
      g_autofree char *earlier = plan->warning;

      plan->warning = earlier != NULL ? g_strconcat (earlier, " ", sentence, NULL) : g_strdup (sentence);
    }
}

static void
add_name (GPtrArray *names, const char *name)
{
  if (!g_ptr_array_find_with_equal_func (names, name, g_str_equal, NULL))
    g_ptr_array_add (names, g_strdup (name));
}

static char *
join_names (const GPtrArray *names)
{
  g_autoptr (GPtrArray) distinct = g_ptr_array_new_null_terminated (names->len + 1, g_free, TRUE);

  for (guint i = 0; i < names->len; i++)
    add_name (distinct, names->pdata[i]);
  return g_strjoinv (", ", (char **) distinct->pdata);
}

static void
add_field (GbPlan *plan, guint index, const GbColumn *column)
{
  const GbPreset *preset = plan->preset;
  const GbPresetColumn *wanted = gb_preset_get_column (preset, index);
  GbLayout *layout = &plan->layout;
  GbZone zone = gb_preset_get_zone (preset, index);

  g_autofree char *folds = g_strdup (preset->folds);

  if (gb_column_option_is_on (wanted, GB_OPTION_FOLD_TAGS))
    gb_folds_set (&folds, GB_FOLD_TAGS_TEXT, TRUE);

  gboolean suits = gb_aggregate_suits (wanted->aggregate, column->type);
  GbAggregate aggregate = column->type == GB_TYPE_PARENT_SHARE ? GB_AGGREGATE_SUM
                          : suits                              ? wanted->aggregate
                                                               : GB_AGGREGATE_NONE;
  GbField *field = zone == GB_ZONE_KEYS
                     ? gb_layout_add (layout, gb_column_fold (column, folds), GB_AGGREGATE_NONE)
                     : gb_layout_add (layout, column, aggregate);

  if (!suits && zone != GB_ZONE_KEYS)
    add_note (
      plan,
      g_strdup_printf (_ ("Goldbar cannot aggregate %s in the way that the preset asks."), column->name),
      FALSE);
  if (gb_annotation_get_fault (column) != NULL)
    add_note (plan, g_strdup (gb_annotation_get_fault (column)), zone == GB_ZONE_KEYS);
  field->sort = wanted->sort;
  field->sort_priority = wanted->sort_priority;
  if (zone == GB_ZONE_KEYS && column->type == GB_TYPE_TREE)
    field->walk = gb_walk_new (wanted->walk, wanted->walk_focus);
  field->preset_index = index;
  field->width = wanted->width > 0 ? wanted->width : field->width;
  field->cell_format =
    gb_format_new (column->type, wanted->cell_format == NULL && gb_preset_is_from_wpa (preset)
                                   ? gb_wpa_get_usual_format (plan->table, column)
                                   : wanted->cell_format);
  field->cell_format.wall_clock = wanted->wall_clock || g_strcmp0 (wanted->name, "DateTime (Local)") == 0;
  if (field->group_format.type == column->type)
    field->group_format = field->cell_format;

  layout->n_keys += zone == GB_ZONE_KEYS;
  layout->first_graphed += zone != GB_ZONE_GRAPHED;
}

static void
bind_columns (GbPlan *plan)
{
  enum
  {
    MISSING_KEY,
    MISSING_SHOWN,
    MISSING_HIDDEN,
    N_MISSING
  };
  GPtrArray *missing[N_MISSING];
  char *names[N_MISSING];

  for (int kind = 0; kind < N_MISSING; kind++)
    missing[kind] = g_ptr_array_new_with_free_func (g_free);
  for (guint i = 0; i < plan->preset->columns->len; i++)
    {
      const GbPresetColumn *wanted = gb_preset_get_column (plan->preset, i);
      const GbColumn *column = gb_preset_column_resolve (wanted, plan->table);

      if (column == NULL)
        g_ptr_array_add (missing[!wanted->is_visible                                    ? MISSING_HIDDEN
                                 : gb_preset_get_zone (plan->preset, i) == GB_ZONE_KEYS ? MISSING_KEY
                                                                                        : MISSING_SHOWN],
                         gb_preset_column_get_title (wanted));
      else if (wanted->is_visible)
        add_field (plan, i, column);
    }
  for (int kind = 0; kind < N_MISSING; kind++)
    {
      names[kind] = join_names (missing[kind]);
      g_ptr_array_unref (missing[kind]);
    }

  if (*names[MISSING_KEY] != '\0')
    add_note (plan,
              g_strdup_printf (_ ("Rows are not grouped by %s, which Goldbar lacks."), names[MISSING_KEY]),
              TRUE);
  if (*names[MISSING_SHOWN] != '\0')
    {
      add_note (plan,
                g_strdup_printf (_ ("Columns that Goldbar lacks are not shown: %s."), names[MISSING_SHOWN]),
                FALSE);
      plan->lacking_shown = plan->notes->pdata[plan->notes->len - 1];
    }
  if (*names[MISSING_HIDDEN] != '\0')
    add_note (plan, g_strdup_printf (_ ("Hidden columns that Goldbar lacks: %s."), names[MISSING_HIDDEN]),
              FALSE);
  for (int kind = 0; kind < N_MISSING; kind++)
    g_free (names[kind]);
}

/* A query about groups names them as they are shown. */
static void
fold_terms (GbQuery *query, const GbLayout *layout)
{
  for (guint i = 0; query->operands != NULL && i < query->operands->len; i++)
    fold_terms (query->operands->pdata[i], layout);
  for (guint i = 0; query->column != NULL && i < layout->n_keys; i++)
    if (layout->fields[i].column->unfolded == query->column)
      query->column = layout->fields[i].column;
}

static GbQuery *
bind_query (GbPlan *plan, const char *text, GbQueryTarget target)
{
  g_autoptr (GPtrArray) missing = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GError) error = NULL;
  GbQueryContext context = gb_preset_make_query_context (plan->preset, plan->table, target);
  gboolean is_filter = target == GB_QUERY_ABOUT_ROWS;

  if (text == NULL || text[strspn (text, " \t\r\n")] == '\0')
    return NULL;

  context.missing_columns = missing;

  GbQuery *query = gb_query_parse (text, &context, &error);
  g_autofree char *names = join_names (missing);

  if (query == NULL)
    add_note (plan,
              g_strdup_printf (is_filter ? _ ("The filter is not applied: %s.")
                                         : _ ("An expansion or selection query is not applied: %s."),
                               error->message),
              is_filter);
  else if (missing->len > 0)
    add_note (plan,
              g_strdup_printf (is_filter
                                 ? _ ("The filter’s conditions on %s, which Goldbar lacks, are left out.")
                                 : _ ("An expansion or selection query names %s, which Goldbar lacks."),
                               names),
              is_filter);
  if (query != NULL && !is_filter)
    fold_terms (query, &plan->layout);
  if (query != NULL && !gb_query_has_terms (query))
    g_clear_pointer (&query, gb_query_free);
  return query;
}

/* A limit on a column that is not shown goes by the one that weighs the rows. */
static void
bind_limit (GbPlan *plan)
{
  const GbPreset *preset = plan->preset;
  const GbLayout *layout = &plan->layout;
  const GbColumn *column = gb_table_find_column_by_guid (plan->table, preset->limit_column);

  plan->limit =
    (GbSeriesLimit){ gb_layout_find_weight (layout), MAX (preset->limit_count, 0),
                     preset->limit_threshold != NULL ? g_ascii_strtod (preset->limit_threshold, NULL) : 0 };
  for (guint i = layout->n_keys; i < layout->n_fields; i++)
    if (layout->fields[i].column == column && layout->fields[i].aggregate != GB_AGGREGATE_NONE)
      {
        plan->limit.field = (int) i;
        return;
      }
  if (plan->limit.threshold != 0 && preset->limit_column != NULL)
    {
      add_note (
        plan,
        g_strdup (_ ("The threshold on the chart’s series is not applied, as its column is not shown.")),
        FALSE);
      plan->limit.threshold = 0;
    }
}

static const GbColumn *
find_time (const GbTable *table, const GbElement *rule, const char *guid_attribute,
           const char *name_attribute)
{
  const char *name = gb_element_get (rule, name_attribute);
  const GbColumn *column = gb_table_find_column_by_guid (table, gb_element_get (rule, guid_attribute));

  if (column == NULL && name != NULL)
    column = gb_table_find_aliased_column (table, name);
  return column != NULL && column->type == GB_TYPE_TIMESTAMP ? column : NULL;
}

/* With no start, the row's whole time. With only a start, that moment. */
static GbSpan
find_highlighted_span (const GbTable *table, const GbElement *rule)
{
  const GbColumn *start = find_time (table, rule, "StartTimeColumnGuid", "StartTimeColumnName");

  return start != NULL ? (GbSpan){ start, find_time (table, rule, "EndTimeColumnGuid", "EndTimeColumnName") }
                       : gb_table_get_span (table, NULL);
}

static void
clear_color_rule (gpointer rule)
{
  gb_query_free (((GbColorRule *) rule)->query);
}

static GArray *
bind_color_rules (GbPlan *plan, GbRuleKind kind)
{
  g_autoptr (GArray) rules = gb_preset_list_rules (plan->preset, kind);
  g_autoptr (GArray) bound = g_array_new (FALSE, FALSE, sizeof (GbColorRule));

  g_array_set_clear_func (bound, clear_color_rule);
  for (guint i = 0; i < rules->len; i++)
    {
      const GbRule *rule = &g_array_index (rules, GbRule, i);
      GbQueryContext context = gb_preset_make_query_context (
        plan->preset, plan->table, kind == GB_RULE_COLOR ? GB_QUERY_ABOUT_GROUPS : GB_QUERY_ABOUT_ROWS);
      GbColorRule usable = { NULL, gb_rule_parse_color (rule->value),
                             find_highlighted_span (plan->table, rule->source) };
      g_autoptr (GError) error = NULL;

      if (rule->query == NULL)
        continue;
      if (usable.color == GB_COLOR_OFF)
        add_note (plan,
                  g_strdup_printf (_ ("A rule is not applied, as “%s” is no color of the form #AARRGGBB."),
                                   rule->value),
                  FALSE);
      else if ((usable.query = gb_query_parse (rule->query, &context, &error)) == NULL)
        add_note (plan,
                  g_strdup_printf (_ ("A highlight or a series’ color is not applied: %s."), error->message),
                  FALSE);
      else
        g_array_append_val (bound, usable);
      if (usable.query != NULL && kind == GB_RULE_COLOR)
        fold_terms (usable.query, &plan->layout);
    }
  return bound->len > 0 ? g_steal_pointer (&bound) : NULL;
}

/* @written is the profile's word, which stands for as long as the preset names no other way. */
static void
check_over_time (GbPlan *plan, const char *written)
{
  const GbLayout *layout = &plan->layout;
  gboolean has_level = FALSE;

  for (guint i = layout->first_graphed; i < layout->n_fields; i++)
    has_level |= layout->fields[i].column->is_level;
  if (plan->preset->over_time != GB_OVER_TIME_CURRENT)
    {
      if (!gb_buckets_can_accrue_any (layout))
        add_note (plan,
                  g_strdup (_ (
                    "No graphed column is a sum or a count, so the chart shows no rate or running total.")),
                  FALSE);
    }
  else if (written != NULL && g_str_has_prefix (written, "Outstanding") && !has_level)
    add_note (
      plan,
      g_strdup_printf (_ ("Goldbar cannot chart %s over time, and draws the values themselves."), written),
      FALSE);
}

GbPlan *
gb_plan_new (const GbPreset *preset, const GbTable *table)
{
  GbPlan *plan = g_atomic_rc_box_new0 (GbPlan);
  const char *chart = gb_element_get (preset->source, "GraphChartType");

  plan->table = table->specialize != NULL ? table->specialize (preset->parameters) : table;
  plan->preset = gb_preset_copy (preset);
  plan->notes = g_ptr_array_new_with_free_func (g_free);
  bind_columns (plan);
  bind_limit (plan);
  plan->filter = bind_query (plan, preset->filter, GB_QUERY_ABOUT_ROWS);
  plan->initially_open = bind_query (plan, preset->expansion_query, GB_QUERY_ABOUT_GROUPS);
  plan->initially_on = bind_query (plan, preset->selection_query, GB_QUERY_ABOUT_GROUPS);
  if (preset->chart_type == GB_CHART_LINE && !gb_text_is_empty (chart) && !g_str_equal (chart, "Line") &&
      !g_str_equal (chart, "Flame") && !g_str_has_prefix (chart, "Stacked"))
    add_note (plan, g_strdup_printf (_ ("Goldbar lacks the chart type %s, and draws lines."), chart), FALSE);
  check_over_time (plan, gb_element_get (preset->source, "AggregationOverTime"));
  plan->highlights = bind_color_rules (plan, GB_RULE_HIGHLIGHT);
  plan->colors = bind_color_rules (plan, GB_RULE_COLOR);
  if (gb_preset_has_unread_colors (preset))
    add_note (
      plan,
      g_strdup (_ ("A column has colors in a form that Goldbar does not know, so they are not applied.")),
      FALSE);
  return plan;
}

GbPlan *
gb_plan_new_custom (GbPivot *pivot)
{
  GbPlan *plan = g_atomic_rc_box_new (GbPlan);

  *plan = (GbPlan){ pivot->slice->table, gb_preset_new (""), .notes = g_ptr_array_new (),
                    .custom = gb_pivot_ref (pivot) };
  gb_layout_copy (&plan->layout, &pivot->layout);
  for (guint i = 0; i < plan->layout.n_fields; i++)
    {
      plan->layout.fields[i].preset_index = i;
      g_array_append_vals (plan->preset->columns, &(GbPresetColumn){ .is_visible = TRUE }, 1);
    }
  plan->preset->bars[GB_BAR_GOLD] = plan->preset->bars[GB_BAR_RIGHT_FREEZE] = plan->layout.n_keys;
  plan->preset->bars[GB_BAR_BLUE] = plan->layout.n_fields;
  return plan;
}

GbPlan *
gb_plan_ref (GbPlan *plan)
{
  return g_atomic_rc_box_acquire (plan);
}

static void
clear_plan (gpointer data)
{
  GbPlan *plan = data;

  gb_preset_free (plan->preset);
  gb_layout_clear (&plan->layout);
  g_clear_pointer (&plan->filter, gb_query_free);
  g_clear_pointer (&plan->initially_open, gb_query_free);
  g_clear_pointer (&plan->initially_on, gb_query_free);
  g_clear_pointer (&plan->highlights, g_array_unref);
  g_clear_pointer (&plan->colors, g_array_unref);
  g_ptr_array_unref (plan->notes);
  g_free (plan->warning);
  g_clear_pointer (&plan->custom, gb_pivot_unref);
}

void
gb_plan_unref (GbPlan *plan)
{
  g_atomic_rc_box_release_full (plan, clear_plan);
}

gboolean
gb_plan_check (const GbPlan *plan, GError **error)
{
  for (guint i = 0; plan->colors != NULL && i < plan->colors->len; i++)
    if (!gb_query_check (g_array_index (plan->colors, GbColorRule, i).query, error))
      return FALSE;
  return gb_query_check (plan->initially_open, error) && gb_query_check (plan->initially_on, error);
}

GbPivot *
gb_plan_make_pivot (const GbPlan *plan, GbTrace *trace, GbRange range, GError **error)
{
  const int stack = gb_layout_find_stack (&plan->layout);
  /* That is mostly the work of one core, so the first key is grouped meanwhile. */
  GbSubtask *building =
    stack > 0 && gb_column_unfold (plan->layout.fields[stack].column)->lookups[0] == GB_LOOKUP_STACK_NODE
      ? gb_trace_start_naming_stacks (trace)
      : NULL;
  g_autoptr (GbSlice) slice =
    gb_slice_new_unchosen (trace, plan->table, range, gb_plan_get_filter (plan), NULL, error);
  GbPivot *pivot = slice != NULL ? gb_pivot_new (slice, &plan->layout, NULL, error) : NULL;

  gb_subtask_finish (&building);
  return pivot;
}

int
gb_plan_measure_unseen_time (const GbPlan *plan, const GbPivot *pivot)
{
  /* Samples too leave time out: they may start late, end early, and skip ticks. */
  if (pivot->custom != NULL || plan->filter != NULL || !pivot->root->has_idle_rows ||
      (g_strcmp0 (plan->table->stored, GB_SWITCH_TABLE) != 0 && plan->table != &gb_table_sampled) ||
      gb_walk_has_focus (gb_layout_get_walk (&pivot->layout).kind))
    return 0;
  for (guint i = pivot->layout.n_keys; i < pivot->layout.n_fields; i++)
    if (pivot->layout.fields[i].column->type == GB_TYPE_CPU_SHARE &&
        pivot->layout.fields[i].aggregate == GB_AGGREGATE_SUM)
      {
        const double percent = 100 - gb_value_to_double (gb_pivot_get_value (pivot, pivot->root, i));

        return percent >= LEAST_UNSEEN_PERCENT ? (int) (percent + 0.5) : 0;
      }
  return 0;
}

char *
gb_plan_describe (const GbPlan *plan, const GbTrace *trace)
{
  g_autofree char *name = g_filename_display_basename (gb_trace_get_path (trace));
  g_autofree char *walk = gb_walk_get_title (gb_layout_get_walk (&plan->layout));

  return g_strjoin (", ", plan->table->name, name, walk, NULL);
}
