#include "model/analysis/findings/gb-rule-run.h"

#include "model/query/gb-query.h"

static gsize
measure_program (const char *process)
{
  const char *id = g_strrstr (process, " (");

  return id != NULL && g_str_has_suffix (id, ")") ? (gsize) (id - process) : strlen (process);
}

static gboolean
tells_the_same (const GbFinding *finding, const char *process, GbRange range)
{
  g_autofree char *program = g_strndup (process, measure_program (process));

  return g_strcmp0 (finding->program, program) == 0 &&
         2 * gb_range_overlap (range, finding->range.start_ns, finding->range.end_ns) >=
           gb_range_length (range);
}

gboolean
gb_rule_run_wants (const GbRuleRun *run, const char *process, GbRange range)
{
  guint n_own = 0;

  for (guint i = 0; i < run->findings->len; i++)
    {
      const GbFinding *finding = run->findings->pdata[i];
      gboolean is_own = g_str_equal (finding->rule, run->rule->name);

      n_own += is_own;
      if (process != NULL && is_own && g_strcmp0 (finding->process, process) == 0 &&
          tells_the_same (finding, process, range))
        return FALSE;
      if (process != NULL && g_strcmp0 (finding->rule, run->rule->yields_to) == 0 &&
          tells_the_same (finding, process, range))
        return FALSE;
    }
  return run->error == NULL && n_own < GB_MOST_FINDINGS_PER_RULE;
}

GbFinding *
gb_rule_run_add (GbRuleRun *run, const char *process, GbRange range, GbUrgency urgency, double excess)
{
  GbFinding *finding = g_new (GbFinding, 1);

  *finding = (GbFinding){ run->rule->name,
                          urgency,
                          excess,
                          .process = process,
                          .program = process != NULL ? gb_say_program (run, process) : NULL,
                          .thread_id = GB_NULL,
                          .range = range,
                          .figures = g_array_new (FALSE, FALSE, sizeof (GbFigure)),
                          .stack = g_ptr_array_new () };
  g_ptr_array_add (run->findings, finding);
  return finding;
}

gint64
gb_rule_run_scale_length (const GbRuleRun *run, gint64 least_ns)
{
  return CLAMP (gb_range_length (run->span) / 10, least_ns, 10 * least_ns);
}

GbScope
gb_rule_run_get_scope (const GbRuleRun *run, const GbTable *table)
{
  return (GbScope){ table, run->span };
}

GbScope
gb_scope_narrow (GbRuleRun *run, GbScope scope, const char *column, const char *value)
{
  g_autoptr (GString) query = g_string_new (scope.filter);

  gb_query_append_term (g_string_append (query, query->len > 0 ? " AND " : ""), column, "=", value);
  scope.filter = g_string_chunk_insert_const (run->texts, query->str);
  return scope;
}

static const char *
keep (GbRuleRun *run, char *owned)
{
  g_autofree char *text = owned;

  return g_string_chunk_insert_const (run->texts, text);
}

const char *
gb_say (GbRuleRun *run, const char *format, ...)
{
  va_list values;

  va_start (values, format);

  char *text = g_strdup_vprintf (format, values);

  va_end (values);
  return keep (run, text);
}

const char *
gb_say_name (GbRuleRun *run, gint64 cell)
{
  return cell != GB_NULL ? g_string_chunk_insert_const (
                             run->texts, gb_strings_get (gb_trace_get_strings (run->trace), cell))
                         : "";
}

const char *
gb_say_program (GbRuleRun *run, const char *process)
{
  return keep (run, g_strndup (process, measure_program (process)));
}

const char *
gb_say_id (GbRuleRun *run, gint64 id)
{
  return id != GB_NULL ? gb_say (run, "%" G_GINT64_FORMAT, id) : "";
}

const char *
gb_say_count (GbRuleRun *run, gint64 count)
{
  return keep (run, gb_figure_format (&(GbFigure){ .kind = GB_FIGURE_COUNT, .integer = count }));
}

const char *
gb_say_duration (GbRuleRun *run, gint64 duration_ns)
{
  /* A sentence needs no microseconds. */
  if (duration_ns >= 10 * GB_NS_PER_MS && duration_ns < GB_NS_PER_S)
    duration_ns = (duration_ns + GB_NS_PER_MS / 2) / GB_NS_PER_MS * GB_NS_PER_MS;
  return keep (run, gb_figure_format (&(GbFigure){ .kind = GB_FIGURE_DURATION, .integer = duration_ns }));
}

const char *
gb_say_size (GbRuleRun *run, gint64 size_bytes)
{
  return keep (run, gb_figure_format (&(GbFigure){ .kind = GB_FIGURE_SIZE, .integer = size_bytes }));
}

const char *
gb_say_percent (GbRuleRun *run, double share)
{
  return keep (run, gb_figure_format (&(GbFigure){ .kind = GB_FIGURE_PERCENT, .real = 100 * share }));
}

const char *
gb_say_real (GbRuleRun *run, double real)
{
  return keep (run, gb_figure_format (&(GbFigure){ .kind = GB_FIGURE_REAL, .real = real }));
}
