/* Logs: one row for each entry of a log. Log Durations: those that say how long something took. */
#include "model/tables/gb-table-logs.h"

#include "model/tables/gb-resource-columns.h"
#include "model/tables/gb-stored-logs.h"

#define MAX_SHAPE_BYTES 200

static const GbColumn start = { .stored = "start" };
static const GbColumn end = { .stored = "end" };
static const GbColumn thread = { .stored = "thread" };
static const GbColumn message = { .stored = "message" };

static void
compute_message (GbBatch *batch, gint64 *cells)
{
  gb_compute_body_text (batch, &message, NULL, cells);
}

/* Keeps the first line, with # for each word that starts with a digit or is hex, and for other digits. */
static void
reduce_to_shape (GString *text)
{
  gsize length = 0;

  for (const char *next = text->str;
       *next != '\0' && *next != '\n' && (length < MAX_SHAPE_BYTES || (*next & 0xc0) == 0x80);)
    {
      const gboolean starts_word = length == 0 || !g_ascii_isalnum (text->str[length - 1]);
      const gsize n_prefix = next[0] == '0' && next[1] == 'x' ? 2 : 0;
      gsize size = starts_word ? n_prefix + strspn (next + n_prefix, "0123456789abcdefABCDEF") : 0;

      if (g_ascii_isalnum (next[size]) || strcspn (next, "0123456789") >= size)
        size = strspn (next, "0123456789");
      text->str[length++] = (char) (size > 0 ? '#' : *next);
      next += MAX (size, 1);
    }
  g_string_truncate (text, length);
}

static void
compute_shape (GbBatch *batch, gint64 *cells)
{
  gb_compute_body_text (batch, &message, reduce_to_shape, cells);
}

/* Keeps the first word that tells of a failure. One before "=" is the name of a setting. */
static void
reduce_to_failure_word (GString *text)
{
  static const char *const words[] = { "fail",      "fails",         "failed",     "failure",
                                       "error",     "fatal",         "panic",      "oops",
                                       "segfault",  "exception",     "denied",     "refused",
                                       "timed out", "out of memory", "call trace", "blocked for more than" };

  for (const char *next = text->str; *next != '\0'; next++)
    {
      const gboolean starts_word = next == text->str || !(g_ascii_isalnum (next[-1]) || next[-1] == '_');

      for (gsize i = 0; starts_word && i < G_N_ELEMENTS (words); i++)
        {
          if (g_ascii_tolower (*next) != *words[i] ||
              g_ascii_strncasecmp (next, words[i], strlen (words[i])) != 0)
            continue;

          const char after = next[strlen (words[i])];

          if (!g_ascii_isalnum (after) && after != '_' && after != '=')
            {
              g_string_assign (text, words[i]);
              return;
            }
        }
    }
  g_string_truncate (text, 0);
}

static void
compute_message_without_level (GbBatch *batch, gint64 *cells)
{
  static const GbColumn level = { .stored = "level" };
  const gint64 *levels = gb_batch_get (batch, &level);
  const gint64 *messages = gb_batch_get (batch, &message);

  for (guint32 i = 0; i < batch->n_rows; i++)
    cells[i] = levels[i] == GB_NULL || levels[i] == 0 ? messages[i] : GB_NULL;
}

static void
compute_failure_word (GbBatch *batch, gint64 *cells)
{
  static const GbColumn without_level = { .compute = compute_message_without_level };
  const gint64 none = gb_strings_intern (gb_trace_get_strings (batch->trace), "");

  gb_compute_body_text (batch, &without_level, reduce_to_failure_word, cells);
  for (guint32 i = 0; i < batch->n_rows; i++)
    cells[i] = cells[i] != none ? cells[i] : GB_NULL;
}

static void
compute_date (GbBatch *batch, gint64 *cells)
{
  const gint64 *times = gb_batch_get (batch, &start);
  GbRange day = { 0, 0 }; /* of the last date, without its end */
  gint64 date = GB_NULL;

  for (guint32 i = 0; i < batch->n_rows; i++)
    {
      guint32 nanoseconds = 0;
      const gboolean is_new = batch->error == NULL && (times[i] < day.start_ns || times[i] >= day.end_ns);
      g_autoptr (GDateTime) time =
        is_new ? gb_trace_get_wall_time (batch->trace, times[i], &nanoseconds) : NULL;

      if (time != NULL)
        {
          g_autofree char *text = g_date_time_format (time, "%F");
          const int seconds = (g_date_time_get_hour (time) * 60 + g_date_time_get_minute (time)) * 60 +
                              g_date_time_get_second (time);

          date = gb_strings_intern (gb_trace_get_strings (batch->trace), text);
          day.start_ns = times[i] - seconds * GB_NS_PER_S - nanoseconds;
          day.end_ns = day.start_ns + G_TIME_SPAN_DAY * GB_NS_PER_US;
        }
      cells[i] = is_new && time == NULL ? GB_NULL : date;
    }
}

static void
label_level (gint64 value, GString *out)
{
  gb_label_from_list (
    value,
    (const char *const[]){ "", "Verbose", "Debug", "Info", "Notice", "Warning", "Error", "Fatal", NULL },
    out);
}

/* clang-format off */
#define ENTRY_COLUMNS \
  { "Level", GB_OWN_GUID (01), GB_TYPE_TEXT, \
    N_ ("Verbose, Debug, Info, Notice, Warning, Error or Fatal; empty if the log does not say."), \
    .stored = "level", .label = label_level, .usual_width = 90 }, \
  GB_TEXT_COLUMN ("Source", GB_OWN_GUID (02), N_ ("The tag, module, driver or program that wrote it."), "source", 180), \
  { "Process", GB_OWN_GUID (03), GB_TYPE_TEXT, N_ ("The process, with its id."), .stored = "process", \
    .lookups = { GB_LOOKUP_PROCESS }, .usual_width = 200 }, \
  { "Process Name", GB_OWN_GUID (04), GB_TYPE_TEXT, N_ ("The program. All of its instances group together."), \
    .stored = "process", .lookups = { GB_LOOKUP_PROCESS_NAME }, .usual_width = 180 }, \
  { "Process Id", GB_OWN_GUID (05), GB_TYPE_ID, N_ ("The id of that process."), .stored = "process", \
    .lookups = { GB_LOOKUP_PROCESS_ID }, .usual_width = 100 }, \
  GB_THREAD_ID_COLUMNS ("Thread Id", GB_OWN_GUID (06), N_ ("The thread’s id.")), \
  { "Message", GB_OWN_GUID (07), GB_TYPE_TEXT, N_ ("The text, with the lines that follow it and have no time."), \
    .compute = compute_message, .usual_width = 640 }, \
  { "Message Shape", GB_OWN_GUID (08), GB_TYPE_TEXT, \
    N_ ("The start of the message, with # for each number. Group by it to see what repeats."), \
    .compute = compute_shape, .usual_width = 520 }, \
  GB_TEXT_COLUMN ("Channel", GB_OWN_GUID (09), N_ ("The facility of syslog or dmesg, or the buffer of Android’s log."), \
                  "channel", 100), \
  GB_TEXT_COLUMN ("Host", GB_OWN_GUID (18), N_ ("The computer that the line names, as in syslog."), "host", 140), \
  { "Line", GB_OWN_GUID (10), GB_TYPE_ID, N_ ("The line of the file on which the entry starts."), .stored = "line", \
    .usual_width = 80 }
/* clang-format on */

static const GbColumn entry_columns[] = {
  { "Time", GB_OWN_GUID (11), GB_TYPE_TIMESTAMP, N_ ("When it was logged."), .from = &start,
    .usual_width = 150 },
  { "Date", GB_OWN_GUID (19), GB_TYPE_TEXT, N_ ("The day on which it was logged, if the log has dates."),
    .compute = compute_date, .usual_width = 110 },
  ENTRY_COLUMNS,
  { "Failure Word", GB_OWN_GUID (20), GB_TYPE_TEXT,
    N_ ("In an entry with no level, the first word that tells of a failure, such as “failed” or “panic”."),
    .compute = compute_failure_word, .usual_width = 120 },
  { "Gap", GB_OWN_GUID (12), GB_TYPE_DURATION,
    N_ ("How long the log had been silent: the time since the latest entry above this one."), .stored = "gap",
    .usual_aggregate = GB_AGGREGATE_MAX, .usual_width = 120 },
  GB_COUNT_COLUMN (GB_OWN_GUID (13), N_ ("The number of entries.")),
};

static const GbQuickFilter chatter = {
  N_ ("Hide Debug"),
  N_ ("Hide the entries whose level is Verbose or Debug"),
  "[Level]:=\"Verbose\" OR [Level]:=\"Debug\"",
};

const GbTable gb_table_logs = {
  .name = "Logs",
  .guid = "4b7e2a90-6c1d-4f35-8e52-a93d0c7f1b64",
  .category = N_ ("System Activity"),
  .help = N_ ("Each entry of a text log, such as dmesg, syslog or logcat."),
  .absence = N_ ("It needs a text log, such as that of dmesg or logcat."),
  .stored = GB_LOG_TABLE,
  .columns = entry_columns,
  .n_columns = G_N_ELEMENTS (entry_columns),
  .start = &start,
  .end = &end,
  .threads = { &thread },
  .quick_filter = &chatter,
  .has_long_texts = TRUE,
};

static const GbColumn duration_columns[] = {
  GB_TEXT_COLUMN ("Name", GB_OWN_GUID (14),
                  N_ ("What took that long; the source if the message does not say."), "name", 320),
  ENTRY_COLUMNS,
  { "Start Time", GB_OWN_GUID (15), GB_TYPE_TIMESTAMP, N_ ("The time of the entry, less the duration."),
    .from = &start, .usual_width = 130 },
  { "End Time", GB_OWN_GUID (16), GB_TYPE_TIMESTAMP, N_ ("When it was logged."), .from = &end,
    .usual_width = 130 },
  GB_DURATION_COLUMN ("Duration", GB_OWN_GUID (17), N_ ("How long the message says that it took.")),
  GB_COUNT_COLUMN (GB_OWN_GUID (13), N_ ("The number of entries.")),
};

const GbTable gb_table_log_durations = {
  .name = "Log Durations",
  .guid = "d15c83f7-20ab-4e96-b7c4-5f68e1a2093d",
  .category = N_ ("System Activity"),
  .help = N_ ("The entries of a log that say how long something took, as spans that end at the entry."),
  .absence = N_ ("It needs a text log whose messages say how long something took."),
  .stored = GB_LOG_DURATION_TABLE,
  .columns = duration_columns,
  .n_columns = G_N_ELEMENTS (duration_columns),
  .start = &start,
  .end = &end,
  .threads = { &thread },
};
