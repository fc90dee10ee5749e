/* The words for the parts of a verdict. */
#include "model/analysis/health/gb-health.h"

#include "model/table/gb-format.h"
#include "model/table/gb-table.h"

#include <glib/gi18n.h>

const char *
gb_verdict_get_name (GbVerdict verdict)
{
  static const char *const names[] = { "fit", "limited", "damaged", "unfit" };

  return names[verdict];
}

const char *
gb_grade_get_name (GbGrade grade)
{
  static const char *const names[] = { "good", "note", "caution", "damage" };

  return names[grade];
}

const char *
gb_health_get_title (const GbHealth *health)
{
  static const char *const titles[] = { N_ ("Fit to analyse"), N_ ("Fit to analyse, with limits"),
                                        N_ ("Data was lost: analyse with care"), N_ ("Not fit to analyse") };

  return health->is_empty && health->verdict == GB_VERDICT_LIMITED ? _ ("Nothing to analyse")
                                                                   : _ (titles[health->verdict]);
}

char *
gb_health_describe_tables (const GbHealth *health)
{
  g_autoptr (GString) text = g_string_new (NULL);
  gboolean has_waits = FALSE;
  gboolean has_leaks = FALSE;

  for (guint i = 0; i < health->unreliable_tables->len; i++)
    {
      const GbTable *table = health->unreliable_tables->pdata[i];

      g_string_append_printf (text, i + 1 < health->unreliable_tables->len ? "%s, " : "%s.", table->name);
      has_waits |= table->threads.wait.start != NULL;
      has_leaks |= gb_table_find_column (table, "Impacting Size", NULL) != NULL;
    }
  if (text->len == 0)
    return NULL;
  g_string_append_printf (text, " %s",
                          gb_trace_is_damaged (health->trace) ? _ ("Their counts and sums may be too low.")
                                                              : _ ("Their CPU times may be off."));
  if (has_waits)
    g_string_append_printf (text, " %s", _ ("A wait that may reach into a gap is left empty."));
  if (has_leaks)
    g_string_append_printf (text, " %s", _ ("A block whose release was lost looks like a leak."));
  return g_strdup (text->str);
}

char *
gb_health_describe_range (GbRange range)
{
  g_autofree char *start = gb_format_real ((double) range.start_ns / GB_NS_PER_S, 6);
  g_autofree char *end = gb_format_real ((double) range.end_ns / GB_NS_PER_S, 6);

  return g_strdup_printf (_ ("%s s to %s s"), start, end);
}

/* Takes @text. */
static char *
add_file (const GbHealth *health, guint32 source, char *text)
{
  const GArray *sources = gb_trace_get_salvage (health->trace)->sources;
  g_autofree char *rest = text;

  if (sources->len < 2 || source >= sources->len)
    return g_steal_pointer (&rest);
  return g_strdup_printf (*rest != '\0' ? "%s: %s" : "%s", g_array_index (sources, GbSource, source).name,
                          rest);
}

char *
gb_health_describe_place (const GbHealth *health, const GbDefect *place)
{
  char *text = gb_defect_format_place (place);

  return gb_defect_knows_file (place) ? add_file (health, place->source, text) : text;
}

char *
gb_health_describe_loss (const GbHealth *health, const GbLoss *loss)
{
  const char *cause = gb_defect_get_title (loss->cause);

  return add_file (health, loss->source,
                   loss->cpu != GB_NULL ? g_strdup_printf (_ ("%s, on CPU %d"), cause, (int) loss->cpu)
                                        : g_strdup (cause));
}

char *
gb_health_describe_source (const GbSource *source)
{
  g_autofree char *size = g_format_size (source->size_bytes);
  g_autofree char *count = gb_format_count (source->n_events);
  g_autofree char *start = gb_format_real ((double) source->start_ns / GB_NS_PER_S, 3);

  if (source->session == NULL)
    return g_strdup_printf (_ ("%s; left out"), size);
  if (source->alignment == GB_ALIGNMENT_FIRST)
    return g_strdup_printf (_ ("%s, %s events; sets time zero"), size, count);
  return g_strdup_printf (
    source->alignment == GB_ALIGNMENT_COUNTER  ? _ ("%s, %s events; starts at %s s by the shared counter")
    : source->alignment == GB_ALIGNMENT_UPTIME ? _ ("%s, %s events; starts at %s s by the time since boot")
    : source->alignment == GB_ALIGNMENT_START  ? _ ("%s, %s events; starts at %s s, which is assumed")
    : source->alignment == GB_ALIGNMENT_MATCH  ? _ ("%s, %s events; starts at %s s by a matched event")
                                               : _ ("%s, %s events; starts at %s s by the wall clock"),
    size, count, start);
}
