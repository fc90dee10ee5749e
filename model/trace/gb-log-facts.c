#include "model/trace/gb-log-facts.h"

#include <glib/gi18n.h>

typedef struct
{
  GbStrings *strings;
  GbLogFacts *facts;
} Load;

void
gb_log_facts_write (const GbLogFacts *facts, GbStoreWriter *writer)
{
  const GbStoreCell cells[] = { { facts->year },
                                GB_STORE_TEXT (facts->zone),
                                GB_STORE_TEXT (facts->heading),
                                GB_STORE_TEXT (facts->settings) };

  gb_store_writer_insert (writer, "log", cells);
}

static const char *
keep_text (const Load *load, sqlite3_stmt *row, int column)
{
  const char *text = gb_store_cell_text (row, column);

  return text != NULL && *text != '\0'
           ? gb_strings_get (load->strings, gb_strings_intern (load->strings, text))
           : NULL;
}

static void
load_row (sqlite3_stmt *row, gpointer data)
{
  const Load *load = data;
  GbLogFacts *facts = load->facts;
  const gboolean is_first = facts->settings == NULL;

  /* A recording of several logs has a row for each. */
  facts->year = facts->year != 0 ? facts->year : sqlite3_column_int64 (row, 0);
  facts->zone = facts->zone != NULL ? facts->zone : keep_text (load, row, 1);
  facts->heading = is_first ? keep_text (load, row, 2) : NULL;
  facts->settings = keep_text (load, row, 3);
}

gboolean
gb_log_facts_load (const GbTrace *trace, GbLogFacts *facts, GError **error)
{
  return gb_store_select (gb_trace_get_store (trace),
                          "SELECT year, zone, heading, settings FROM log ORDER BY year, zone", load_row,
                          &(Load){ gb_trace_get_strings (trace), facts }, error);
}

static gboolean
has_defect (const GbTrace *trace, GbDefectKind kind)
{
  return gb_salvage_count (gb_trace_get_salvage (trace), kind) > 0;
}

guint32
gb_log_get_given_year (const GbTrace *trace)
{
  return has_defect (trace, GB_DEFECT_ASSUMED_YEAR) ? 0 : gb_trace_get_log_facts (trace)->year;
}

const char *
gb_log_get_given_zone (const GbTrace *trace)
{
  return has_defect (trace, GB_DEFECT_ASSUMED_ZONE) ? NULL : gb_trace_get_log_facts (trace)->zone;
}

gboolean
gb_log_has_assumptions (const GbTrace *trace)
{
  return has_defect (trace, GB_DEFECT_ASSUMED_YEAR) || has_defect (trace, GB_DEFECT_ASSUMED_ZONE);
}

const char *
gb_log_get_assumed_zone (const GbTrace *trace)
{
  const GbJoined *joined = gb_trace_get_joined (trace);

  for (guint i = 0; joined != NULL && i < joined->files->len; i++)
    if (*gb_joined_get_file (joined, i)->assumed_zone != '\0')
      return gb_joined_get_file (joined, i)->assumed_zone;
  return has_defect (trace, GB_DEFECT_ASSUMED_ZONE) ? "UTC" : NULL;
}

/* @year is 0, and @zone empty, unless it is assumed. */
static void
append_assumptions (GString *text, const char *log, guint32 year, const char *zone)
{
  if (year == 0 && *zone == '\0')
    return;
  g_string_append (text, text->len > 0 ? "; " : "");
  if (year == 0)
    g_string_append_printf (text, _ ("%s has no time zone, so %s is assumed"), log, zone);
  else if (*zone == '\0')
    g_string_append_printf (text, _ ("%s has no year, so %u is assumed"), log, year);
  else
    g_string_append_printf (text, _ ("%s has no year or time zone, so %u and %s are assumed"), log, year,
                            zone);
}

char *
gb_log_describe_assumptions (const GbTrace *trace)
{
  const GbJoined *joined = gb_trace_get_joined (trace);
  GString *text = g_string_new (NULL);

  if (joined == NULL)
    append_assumptions (text, _ ("The log"),
                        has_defect (trace, GB_DEFECT_ASSUMED_YEAR) ? gb_trace_get_log_facts (trace)->year : 0,
                        has_defect (trace, GB_DEFECT_ASSUMED_ZONE) ? "UTC" : "");
  for (guint i = 0; joined != NULL && i < joined->files->len; i++)
    {
      const GbJoinedFile *file = gb_joined_get_file (joined, i);

      append_assumptions (text, file->name, file->assumed_year, file->assumed_zone);
    }
  return g_string_free (text, text->len == 0);
}
