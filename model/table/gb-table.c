#include "model/table/gb-table.h"

#include <glib/gi18n.h>

#include "model/base/gb-error.h"
#include "model/base/gb-suggestion.h"
#include "model/base/gb-text.h"
#include "model/table/gb-origin-columns.h"
#include "model/table/gb-trace-columns.h"

/* Older profiles write "Weight (ms)", and a process without its id is queried as "Process (Name)". */
static char *
modernize_column_name (const char *name)
{
  static const char *const units[] = { " (s)", " (ms)", " (us)", " (µs)", " (ns)", " (B)", " (KB)", " (MB)" };
  GString *modern = g_string_new (name);

  g_string_replace (modern, "(Name)", "Name", 1);
  for (gsize i = 0; i < G_N_ELEMENTS (units); i++)
    if (g_str_has_suffix (modern->str, units[i]))
      g_string_truncate (modern, modern->len - strlen (units[i]));
  return g_string_free (modern, FALSE);
}

const GbColumn *
gb_table_find_column (const GbTable *table, const char *name, GError **error)
{
  g_autofree char *modern = modernize_column_name (name);
  g_autofree const char **names = g_new0 (const char *, table->n_columns + 1);

  for (guint i = 0; i < table->n_columns; i++)
    {
      if (gb_text_names_match (table->columns[i].name, modern))
        return &table->columns[i];
      names[i] = table->columns[i].name;
    }
  for (const GbColumn *column = gb_origin_columns; column < gb_origin_columns + GB_N_ORIGIN_COLUMNS; column++)
    if (gb_text_names_match (column->name, modern))
      return column;
  if (gb_trace_columns_find (modern) != NULL)
    return gb_trace_columns_find (modern);
  gb_set_name_error (error, GB_ERROR_USAGE, name, names, _ ("%s has no column “%s”"), table->name, name);
  return NULL;
}

const GbColumn *
gb_table_find_column_by_guid (const GbTable *table, const char *guid)
{
  for (guint i = 0; guid != NULL && i < table->n_columns + GB_N_ORIGIN_COLUMNS; i++)
    if (g_ascii_strcasecmp (gb_table_get_column (table, i)->guid, guid) == 0)
      return gb_table_get_column (table, i);
  return gb_trace_columns_find_by_guid (guid);
}

GbSpan
gb_table_get_span (const GbTable *table, const GbColumn *column)
{
  return column != NULL && column->span.start != NULL ? column->span : (GbSpan){ table->start, table->end };
}

const GbColumn *
gb_table_find_thread_column (const GbTable *table, GbLookup lookup)
{
  for (guint i = 0; table->threads.thread != NULL && i < table->n_columns; i++)
    if (table->columns[i].lookups[0] == lookup &&
        g_strcmp0 (table->columns[i].stored, table->threads.thread->stored) == 0)
      return &table->columns[i];
  return NULL;
}

void
gb_label_from_list (gint64 value, const char *const *names, GString *out)
{
  if ((guint64) value < g_strv_length ((char **) names))
    g_string_append (out, names[value]);
  else
    g_string_append_printf (out, "%" G_GINT64_FORMAT, value);
}

void
gb_label_boolean (gint64 value, GString *out)
{
  g_string_append (out, value != 0 ? "True" : "False");
}

gboolean
gb_table_is_recorded (const GbTable *table, const GbTrace *trace)
{
  if (table->is_recorded != NULL)
    return table->is_recorded (table, trace);
  return table->stored == NULL || gb_store_count_rows (gb_trace_get_store (trace), table->stored) > 0;
}

const char *
gb_table_get_record_command (const GbTable *table, const GbTrace *trace)
{
  const GbRecorder *recorder = gb_trace_get_recorder (trace);

  return recorder->get_command != NULL ? recorder->get_command (table) : NULL;
}

char *
gb_table_explain_absence (const GbTable *table, const GbTrace *trace)
{
  if (table->absence != NULL)
    return g_strdup_printf ("%s: %s", table->name, _ (table->absence));
  char *text = gb_trace_get_recorder (trace)->explain_absence (table);

  return text != NULL ? text : g_strdup_printf (_ ("%s is not in recordings of this kind."), table->name);
}

const char *
gb_type_get_name (GbType type)
{
  static const char *const names[] = { "text",     "stack", "id",      "address", "number", "timestamp",
                                       "duration", "size",  "percent", "percent", "field" };

  return names[type];
}

const char *
gb_aggregate_get_name (GbAggregate aggregate)
{
  static const char *const names[GB_N_AGGREGATES] = { "",      "sum",    "avg",  "min",  "max",
                                                      "count", "unique", "peak", "wavg", "median",
                                                      "p90",   "p95",    "p99" };

  return names[aggregate];
}

const char *
gb_aggregate_get_label (GbAggregate aggregate)
{
  static const char *const labels[GB_N_AGGREGATES] = {
    N_ ("None"),         N_ ("Sum"),  N_ ("Average"),          N_ ("Min"),    N_ ("Max"), N_ ("Count"),
    N_ ("Unique Count"), N_ ("Peak"), N_ ("Weighted Average"), N_ ("Median"), N_ ("P90"), N_ ("P95"),
    N_ ("P99")
  };

  return _ (labels[aggregate]);
}

static gboolean
counts (GbAggregate aggregate)
{
  return aggregate == GB_AGGREGATE_COUNT || aggregate == GB_AGGREGATE_UNIQUE;
}

gboolean
gb_aggregate_suits (GbAggregate aggregate, GbType type)
{
  if (aggregate == GB_AGGREGATE_NONE)
    return TRUE;
  if (type == GB_TYPE_PARENT_SHARE)
    return aggregate == GB_AGGREGATE_SUM;
  if (type == GB_TYPE_HEX)
    return counts (aggregate) || aggregate == GB_AGGREGATE_MIN || aggregate == GB_AGGREGATE_MAX;
  return counts (aggregate) || gb_type_is_numeric (type) ||
         (type == GB_TYPE_VARIANT && aggregate != GB_AGGREGATE_PEAK);
}

GbType
gb_aggregate_get_result_type (GbAggregate aggregate, GbType type)
{
  return counts (aggregate) || (type == GB_TYPE_VARIANT && aggregate != GB_AGGREGATE_NONE) ? GB_TYPE_NUMBER
                                                                                           : type;
}

const GbColumn *
gb_table_parse_measure (const GbTable *table, const char *typed, GbAggregate *aggregate, GError **error)
{
  g_autofree char *text = g_strstrip (g_strdup (typed));
  const char *names[GB_N_AGGREGATES] = { NULL };
  const GbColumn *column = gb_table_find_column (table, text, NULL);
  char *opening = strchr (text, '(');

  *aggregate = GB_AGGREGATE_NONE;
  if (column != NULL || opening == NULL || !g_str_has_suffix (text, ")"))
    return gb_table_find_column (table, text, error);
  *opening = opening[strlen (opening) - 1] = '\0';
  for (GbAggregate known = GB_AGGREGATE_SUM; known < GB_N_AGGREGATES; known++)
    {
      names[known - 1] = gb_aggregate_get_name (known);
      if (gb_text_names_match (text, names[known - 1]))
        *aggregate = known;
    }
  if (*aggregate == GB_AGGREGATE_NONE)
    gb_set_name_error (error, GB_ERROR_USAGE, text, names, _ ("there is no aggregate “%s”"), text);
  else if ((column = gb_table_find_column (table, opening + 1, error)) != NULL &&
           !gb_aggregate_suits (*aggregate, column->type))
    g_set_error (error, GB_ERROR, GB_ERROR_USAGE, _ ("%s has no %s; try “%s”"), column->name, text,
                 column->type == GB_TYPE_PARENT_SHARE ? "sum" : "unique");
  else
    return column;
  return NULL;
}
