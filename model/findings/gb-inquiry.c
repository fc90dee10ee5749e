#include "model/findings/gb-inquiry.h"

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
gb_inquiry_wants (const GbInquiry *inquiry, const char *process, GbRange range)
{
  guint n_own = 0;

  for (guint i = 0; i < inquiry->findings->len; i++)
    {
      const GbFinding *finding = inquiry->findings->pdata[i];
      gboolean is_own = g_str_equal (finding->rule, inquiry->rule->name);

      n_own += is_own;
      if (process != NULL && is_own && g_strcmp0 (finding->process, process) == 0 &&
          tells_the_same (finding, process, range))
        return FALSE;
      if (process != NULL && g_strcmp0 (finding->rule, inquiry->rule->yields_to) == 0 &&
          tells_the_same (finding, process, range))
        return FALSE;
    }
  return inquiry->error == NULL && n_own < GB_MOST_FINDINGS_PER_RULE;
}

GbFinding *
gb_inquiry_add (GbInquiry *inquiry, const char *process, GbRange range, GbUrgency urgency, double excess)
{
  GbFinding *finding = g_new (GbFinding, 1);

  *finding = (GbFinding){ inquiry->rule->name,
                          urgency,
                          excess,
                          .process = process,
                          .program = process != NULL ? gb_say_program (inquiry, process) : NULL,
                          .thread_id = GB_NULL,
                          .range = range,
                          .figures = g_array_new (FALSE, FALSE, sizeof (GbFigure)),
                          .stack = g_ptr_array_new () };
  g_ptr_array_add (inquiry->findings, finding);
  return finding;
}

gint64
gb_inquiry_scale_length (const GbInquiry *inquiry, gint64 least_ns)
{
  return CLAMP (gb_range_length (inquiry->span) / 10, least_ns, 10 * least_ns);
}

GbScope
gb_inquiry_get_scope (const GbInquiry *inquiry, const GbTable *table)
{
  return (GbScope){ table, inquiry->span };
}

GbScope
gb_scope_narrow (GbInquiry *inquiry, GbScope scope, const char *column, const char *value)
{
  g_autoptr (GString) query = g_string_new (scope.filter);

  gb_query_append_term (g_string_append (query, query->len > 0 ? " AND " : ""), column, "=", value);
  scope.filter = g_string_chunk_insert_const (inquiry->texts, query->str);
  return scope;
}

static const char *
keep (GbInquiry *inquiry, char *owned)
{
  g_autofree char *text = owned;

  return g_string_chunk_insert_const (inquiry->texts, text);
}

const char *
gb_say (GbInquiry *inquiry, const char *format, ...)
{
  va_list values;

  va_start (values, format);

  char *text = g_strdup_vprintf (format, values);

  va_end (values);
  return keep (inquiry, text);
}

const char *
gb_say_name (GbInquiry *inquiry, gint64 cell)
{
  return cell != GB_NULL ? g_string_chunk_insert_const (
                             inquiry->texts, gb_strings_get (gb_trace_get_strings (inquiry->trace), cell))
                         : "";
}

const char *
gb_say_program (GbInquiry *inquiry, const char *process)
{
  return keep (inquiry, g_strndup (process, measure_program (process)));
}

const char *
gb_say_id (GbInquiry *inquiry, gint64 id)
{
  return id != GB_NULL ? gb_say (inquiry, "%" G_GINT64_FORMAT, id) : "";
}

const char *
gb_say_count (GbInquiry *inquiry, gint64 count)
{
  return keep (inquiry, gb_figure_format (&(GbFigure){ .kind = GB_FIGURE_COUNT, .integer = count }));
}

const char *
gb_say_duration (GbInquiry *inquiry, gint64 duration_ns)
{
  /* A sentence needs no microseconds. */
  if (duration_ns >= 10 * GB_NS_PER_MS && duration_ns < GB_NS_PER_S)
    duration_ns = (duration_ns + GB_NS_PER_MS / 2) / GB_NS_PER_MS * GB_NS_PER_MS;
  return keep (inquiry, gb_figure_format (&(GbFigure){ .kind = GB_FIGURE_DURATION, .integer = duration_ns }));
}

const char *
gb_say_size (GbInquiry *inquiry, gint64 size_bytes)
{
  return keep (inquiry, gb_figure_format (&(GbFigure){ .kind = GB_FIGURE_SIZE, .integer = size_bytes }));
}

const char *
gb_say_percent (GbInquiry *inquiry, double share)
{
  return keep (inquiry, gb_figure_format (&(GbFigure){ .kind = GB_FIGURE_PERCENT, .real = 100 * share }));
}

const char *
gb_say_real (GbInquiry *inquiry, double real)
{
  return keep (inquiry, gb_figure_format (&(GbFigure){ .kind = GB_FIGURE_REAL, .real = real }));
}
