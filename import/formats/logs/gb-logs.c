/* Text logs, such as those of dmesg, syslog and logcat. Patterns say what their lines look like.
 *
 * text -> lines -> the fields that a pattern finds -> entries */
#include <glib/gi18n.h>

#include "import/core/gb-line-reader.h"
#include "import/core/gb-trace-format.h"
#include "import/formats/logs/gb-log-reader.h"
#include "model/analysis/health/gb-health.h"
#include "model/base/gb-error.h"
#include "model/trace/gb-log-facts.h"

static gboolean
recognise (const guint8 *head, gsize size)
{
  g_autoptr (GbLogPatterns) patterns =
    gb_log_looks_like_text (head, size) ? gb_log_patterns_load (NULL) : NULL;
  GbLogSurvey survey;

  return patterns != NULL && gb_log_survey (patterns, head, size, &survey);
}

static gboolean
refuse (const GbFile *file, const guint8 *head, gsize size, GError **error)
{
  static const char procmon_titles[] = "\"Process Name\",\"PID\",\"Operation\"";

  if (memmem (head, size, procmon_titles, strlen (procmon_titles)) != NULL)
    {
      g_set_error (error, GB_ERROR, GB_ERROR_NOT_A_TRACE,
                   _ ("%s is a CSV export of Process Monitor. Save the log there in the native format "
                      "(.PML), and open that"),
                   gb_file_get_name (file));
      return FALSE;
    }
  g_set_error (
    error, GB_ERROR, GB_ERROR_NOT_A_TRACE,
    _ ("%s is not an ETW trace or a log: it is text, but too few of its lines start with a time in a "
       "known form. If a log is quoted in it, remove the other text. For another kind of log, give a "
       "pattern with --log-patterns"),
    gb_file_get_name (file));
  return FALSE;
}

static gboolean
is_text (const guint8 *head, gsize size)
{
  g_autoptr (GInputStream) stream = g_memory_input_stream_new_from_data (head, (gssize) size, NULL);
  g_autoptr (GbLineReader) lines = gb_line_reader_new (stream, NULL);

  if (size == 0 || memmem (head, size, "\0\0", 2) != NULL)
    return FALSE;
  for (const char *line; (line = gb_line_reader_next (lines, NULL)) != NULL;)
    for (const char *next = line; *next != '\0'; next++)
      if (g_ascii_iscntrl (*next) && !g_ascii_isspace (*next) && *next != '\033')
        return FALSE;
  return TRUE;
}

static gboolean
read_file (const GPtrArray *inputs, GbTraceBuilder *builder, GError **error)
{
  const GbFile *file = ((const GbInput *) inputs->pdata[0])->file;
  g_autofree guint8 *head = g_malloc (GB_FILE_HEAD_BYTES);
  const gsize size = gb_file_read_head (file, head, GB_FILE_HEAD_BYTES, NULL);
  GError *fault = NULL;
  g_autoptr (GbLogPatterns) patterns = gb_log_patterns_load (&fault);
  GbLogSurvey survey;

  if (fault != NULL)
    {
      g_propagate_error (error, fault);
      return FALSE;
    }
  return gb_log_survey (patterns, head, size, &survey) ? gb_log_read (file, patterns, &survey, builder, error)
                                                       : refuse (file, head, size, error);
}

static char *
explain_absence (const GbTable *table)
{
  return NULL;
}

static char *
explain_no_events (const char *path)
{
  return g_strdup_printf (_ ("%s is a text log, and dump prints ETW events; list its entries with "
                             "“goldbar-cli sql” and “SELECT * FROM logs”"),
                          path);
}

static void
advise (GbHealth *health)
{
  const GbSalvage *salvage = gb_trace_get_salvage (health->trace);

  if (gb_log_has_assumptions (health->trace))
    g_ptr_array_add (health->advice,
                     _ ("Give the year and the zone with --log-year and --log-zone, or with Year "
                        "and Zone of the Log in the main menu."));
  if (gb_salvage_count (salvage, GB_DEFECT_CUT_OFF) > 0)
    g_ptr_array_add (health->advice, _ (GB_ADVICE_CHECK_COPY));
}

const GbTraceFormat gb_logs_format = {
  .name = "logs",
  .recognise = recognise,
  .read = read_file,
  .recorder = {
    .is_linux = TRUE,
    .is_text_log = TRUE,
    .intact_text = N_ ("Every line was kept. A log does not tell what was left out of it."),
    .cut_text = N_ ("All that came after the cut is gone."),
    .explain_absence = explain_absence,
    .explain_no_events = explain_no_events,
    .advise = advise,
  },
  .can_explain = is_text,
};
