/* Text logs: their forms, times, patterns and limits, and the real ones in ../shared. */
#include <utime.h>

#include "import/core/gb-log-settings.h"
#include "model/analysis/rules/gb-findings.h"
#include "model/session/gb-row-details.h"
#include "model/table/gb-table-registry.h"
#include "model/trace/gb-log-facts.h"
#include "tests/formats/gb-log-forms.h"
#include "tests/support/gb-ask-sql.h"
#include "tests/support/gb-program.h"

#define ROWS "SELECT time / 1000, level, source, process, thread_id, message FROM logs"
#define TIMES "SELECT group_concat (time / 1000000000, ' ') FROM logs"
#define JUNE_2024 1717200000
#define YEARLESS "May  9 02:04:59 box app[20]: one\nMay  9 02:05:00 box app[20]: two\n"

static char *
save (const char *text, gssize size)
{
  char *path = gb_test_write ("a.log", text, size);

  g_assert_cmpint (g_utime (path, &(struct utimbuf){ JUNE_2024, JUNE_2024 }), ==, 0);
  return path;
}

static GbTrace *
open_with (const char *text, gssize size, guint32 year, const char *zone)
{
  g_autofree char *path = save (text, size);
  g_autoptr (GError) error = NULL;
  GbTrace *trace =
    gb_import_open (path, &(GbImportOptions){ .rebuild = TRUE, .log_year = year, .log_zone = zone }, &error);

  g_assert_no_error (error);
  return trace;
}

static GbTrace *
open_text (const char *text)
{
  return open_with (text, -1, 0, NULL);
}

static char *
format_start (const GbTrace *trace, const char *format)
{
  const gint64 start_ns = gb_trace_get_info (trace)->start_unix_ns;
  g_autoptr (GDateTime) start =
    start_ns != GB_NULL ? g_date_time_new_from_unix_utc (start_ns / GB_NS_PER_S) : NULL;

  return start != NULL ? g_date_time_format (start, format) : NULL;
}

static void
test_forms (void)
{
  for (gsize i = 0; i < G_N_ELEMENTS (gb_log_forms); i++)
    {
      g_autoptr (GbTrace) trace = open_text (gb_log_forms[i].text);

      assert_sql (trace, ROWS, gb_log_forms[i].rows);
      g_assert_cmpstr (gb_trace_get_info (trace)->session, ==, gb_log_forms[i].kind);
      assert_text (format_start (trace, "%m-%d %T"), gb_log_forms[i].start);
      assert_text (format_start (trace, "%Y"), gb_log_forms[i].start != NULL ? "2024" : NULL);
    }
}

static void
test_untimed_lines (void)
{
  g_autoptr (GbTrace) trace = open_text ("Case 12\nfrom Tuesday\n\n"
                                         "2024-05-09T10:00:00Z ERROR broke\n  at a()\n\n  at b()\n\n"
                                         "2024-13-45T10:00:00Z no date\n"
                                         "2024-05-09T10:00:03Z INFO fine\n\n");

  assert_sql (trace, "SELECT line, gap / 1000000000, message FROM logs",
              "4|-|broke\n  at a()\n\n  at b()\n\n2024-13-45T10:00:00Z no date\n10|3|fine\n");
  g_assert_cmpstr (gb_trace_get_log_facts (trace)->heading, ==, "Case 12\nfrom Tuesday");
  g_assert_cmpuint (gb_fixture_count_defects (trace, GB_DEFECT_UNTIMED_LINE), ==, 5);
  g_assert_false (gb_trace_is_damaged (trace) || gb_log_has_assumptions (trace));
}

static void
test_details (void)
{
  g_autoptr (GbTrace) trace = open_text ("[ 1.0] broke\n  at a()\n");
  g_autoptr (GbSlice) slice = gb_slice_new (trace, gb_tables_find ("Logs", NULL),
                                            gb_trace_get_info (trace)->full, (GbFilter){ 0 }, NULL, NULL);
  g_autoptr (GArray) details = gb_row_describe (slice, 0, NULL, NULL);
  const GbDetail *last = &g_array_index (details, GbDetail, details->len - 1);

  g_assert_cmpint (last->kind, ==, GB_DETAIL_PARAGRAPH);
  g_assert_cmpstr (last->text, ==, "broke\n  at a()");
}

static void
assert_reads_as_clean (const char *text, gssize size)
{
  g_autoptr (GbTrace) trace = open_with (text, size, 0, NULL);

  assert_sql (trace, ROWS, "0|Info|Tag|Unknown (1)|2|grüß\n\n  more\n1000000|Error|Tag|Unknown (1)|2|end\n");
}

static void
test_saved_and_pasted (void)
{
  static const struct
  {
    const char *before;
    const char *from;
    const char *to;
    const char *after;
  } changes[] = {
    { "", "\n", "\r\n", "\r\n" },
    { "", "\n", "\r\r\n", "" },
    { "", "\n", "\r", "\r" },
    { "\xef\xbb\xbf", "\n", " \t\n", "\n\n" },
    { "> ", "\n", "\n> ", "\n>\n" },
    { "See below:\n\n    ", "\n", "\n    ", "" },
    { "", " ", "\xc2\xa0", "\n" },
    { "Hi\n```text\n", "\n", "\n", "\n```\n" },
    { "\n\n{code}\n", "\n", "\n", "\n{code}" },
    { "\033[32m", "\n", "\033[0m\n\033[1;31m", "\033[0m" },
  };
  const char *clean = "05-09 10:00:00.000 1 2 I Tag: grüß\n\n  more\n05-09 10:00:01.000 1 2 E Tag: end";
  gsize size = 0;
  g_autofree char *wide = g_convert (clean, -1, "UTF-16", "UTF-8", NULL, &size, NULL);

  assert_reads_as_clean (wide, (gssize) size);
  for (gsize i = 0; i < G_N_ELEMENTS (changes); i++)
    {
      g_autoptr (GString) text = g_string_new (clean);

      g_string_replace (text, changes[i].from, changes[i].to, 0);
      g_string_append (g_string_prepend (text, changes[i].before), changes[i].after);
      assert_reads_as_clean (text->str, -1);
    }

  g_autoptr (GbTrace) cut = open_with (wide, (gssize) size - 1, 0, NULL);
  g_autoptr (GbTrace) latin = open_text ("[ 1.0] gr\xfc\n");

  g_assert_cmpuint (gb_fixture_count_defects (cut, GB_DEFECT_CUT_OFF), ==, 1);
  assert_sql (cut, "SELECT min (level) FROM logs WHERE line = 1", "Info\n");
  assert_sql (latin, "SELECT message FROM logs", "gr\xef\xbf\xbd\n");
  g_assert_cmpuint (gb_fixture_count_defects (latin, GB_DEFECT_NOT_UTF8), ==, 1);
}

static void
assert_times (const char *text, guint32 year, const char *zone, const char *start, const char *times)
{
  g_autoptr (GbTrace) trace = open_with (text, -1, year, zone);

  assert_text (format_start (trace, "%F %T"), start);
  assert_sql (trace, TIMES, times);
}

static void
test_years (void)
{
  const char *new_year = "Dec 31 23:59:58 a b: c\nJan  1 00:00:01 a b: c\nDec 31 23:59:59 a b: c\n"
                         "Jan  1 00:00:02 a b: c\n";

  assert_times (new_year, 0, NULL, "2023-12-31 23:59:58", "0 3 1 4\n");
  assert_times (new_year, 2019, NULL, "2019-12-31 23:59:58", "0 3 1 4\n");
  assert_times ("Feb 28 00:00:00 a b: c\nMar  1 00:00:00 a b: c\n", 0, NULL, "2024-02-28 00:00:00",
                "0 172800\n");
  assert_times ("Feb 28 00:00:00 a b: c\nFeb 29 00:00:00 a b: c\n", 2023, NULL, "2023-02-28 00:00:00",
                "0 86400\n");
  assert_times ("2020-01-01 00:00:00 own year\n", 2019, NULL, "2020-01-01 00:00:00", "0\n");
  /* A machine that boots with no clock. */
  assert_times (
    "1970-01-01 00:00:05 a\n2024-01-01 00:00:00 b\n2024-01-01 00:00:07 c\n2099-01-01 00:00:00 d\n", 0, NULL,
    "2024-01-01 00:00:00", "0 0 7 7\n");
}

static void
test_dates (void)
{
  g_autoptr (GbTrace) trace =
    open_text ("2024-05-09 23:59:59.9 PDT a\n2024-05-10 00:00:00 PDT b\n2024-05-12 09:00:00 PDT c\n");

  assert_sql (trace, "SELECT date FROM logs", "2024-05-09\n2024-05-10\n2024-05-12\n");
  assert_text (format_start (trace, "%F %T"), "2024-05-10 06:59:59");
  gb_program_expect (0, "cli pivot a.log --table Logs", "2024-05-12 09:00:00");
}

static void
test_zones (void)
{
  g_autoptr (GTimeZone) berlin = g_time_zone_new_identifier ("Europe/Berlin");

  assert_times (YEARLESS, 0, "UTC+2", "2024-05-09 00:04:59", "0 1\n");
  assert_times (YEARLESS, 0, " -0730 ", "2024-05-09 09:34:59", "0 1\n");
  assert_times ("2024-05-09T10:00:00+05:30 own zone\n", 0, "+2", "2024-05-09 04:30:00", "0\n");
  for (const char *const *name = (const char *const[]){ "CET+1", "/etc/localtime", "+25", "+1:5", "", NULL };
       *name != NULL; name++)
    g_assert_null (gb_log_zone_parse (*name, NULL));
  if (berlin == NULL)
    g_test_skip ("the time zones are not installed");
  else
    assert_times ("2024-10-27 02:50:00 summer\n2024-10-27 02:10:00 winter\n2024-10-27 02:55:00 winter\n", 0,
                  "Europe/Berlin", "2024-10-27 00:50:00", "0 1200 3900\n");
}

static void
test_assumed_aloud (void)
{
  g_free (save (YEARLESS, -1));
  gb_program_expect (0, "cli sql a.log 'SELECT 1' 2>&1",
                     "a.log: The log has no year or time zone, so 2024 and UTC");
  gb_program_expect (0, "cli check a.log", "--log-year");
  gb_program_expect (0, "cli info a.log --log-zone +2 2>&1", "The log has no year, so 2024 is assumed");
  gb_program_expect (0, "cli info a.log --log-year 2019 --log-zone +2", "2019-05-09 02:04:59 +02:00");
  assert_text (gb_program_run (0, "cli info a.log --log-year 2019 --log-zone +2 2>&1 >/dev/null"), "");
  gb_program_expect (0, "cli info a.log", "2024-05-09 02:04:59 +00:00");
  gb_program_expect (0, "cli package a.log --log-year 2019 --log-zone +2 -o a.wpapk && cli info a.wpapk",
                     "2019-05-09 02:04:59 +02:00");
  gb_program_expect (2, "cli info a.log --log-year 19", "“19” is no year");
  gb_program_expect (2, "cli info a.log --log-zone Mars/Olympus", "“Mars/Olympus” is no time zone");
}

static void
test_processes_and_hosts (void)
{
  g_autoptr (GbTrace) android =
    open_text ("05-09 10:00:00.000 7 7 I App: early\n"
               "05-09 10:00:00.010 1 1 I ActivityManager: Start proc 7:com.a/u0a1 for x\n"
               "05-09 10:09:00.000 1 1 I ActivityManager: Start proc 7:com.b/u0a2 for x\n"
               "05-09 10:09:00.010 7 7 I App: again\n");
  g_autoptr (GbTrace) one = open_text (YEARLESS);
  g_autoptr (GbTrace) two = open_text (YEARLESS "May  9 02:05:01 other app[20]: three\n");

  assert_sql (android, "SELECT process FROM logs WHERE source = 'App'", "com.a (7)\ncom.b (7)\n");
  g_assert_cmpstr (gb_trace_get_info (one)->computer, ==, "box");
  g_assert_null (gb_trace_get_info (two)->computer);
  g_assert_cmpuint (gb_trace_get_info (two)->n_processes, ==, 2);
  assert_sql (two, "SELECT host FROM logs", "box\nbox\nother\n");
}

static void
test_durations_and_shapes (void)
{
  g_autoptr (GbTrace) trace =
    open_text ("05-09 10:00:00.000 1 1 I init: Service 'vold' (pid 2) took 0.015000 seconds\n"
               "05-09 10:00:03.000 1 1 I AM: Displayed com.a/.Main: +1s234ms\n"
               "05-09 10:00:04.000 1 1 I Looper: took 7us\n"
               "05-09 10:00:05.000 1 1 I Job: took 3 samples at 0xffe0 of sda1, id 9f3a\n");

  assert_sql (trace, "SELECT name, start_time / 1000, duration / 1000 FROM log_durations",
              "vold|-15000|15000\nDisplayed com.a/.Main|1766000|1234000\nLooper|3999993|7\n");
  assert_sql (trace, "SELECT message_shape FROM logs WHERE source = 'Job'",
              "took # samples at # of sda#, id #\n");
}

static void
test_own_patterns (void)
{
  g_free (save ("09.05.24 10:00:00|7|E|db|query ran 12 ms\n09.05.24 10:00:02|7|I|db|ok\n", -1));
  g_free (gb_test_write (
    "my.gblog",
    "\xef\xbb\xbf# Ours\r\n[Shop]\r\n"
    "Entry = (?<day>\\d+)\\.(?<month>\\d+)\\.(?<year>\\d+) %{time}\\|(?<pid>\\d+)\\|(?<level>.)\\|"
    "(?<source>\\w+)\\|\r\nzone=+01:00\r\nDuration = (?<name>\\w+) ran %{duration}\r\n",
    -1));
  gb_program_expect (1, "cli info a.log", "a.log is not an ETW trace or a log: it is text");
  assert_text (
    gb_program_run (0, "cli sql a.log --log-patterns my.gblog --format csv 2>&1 "
                       "'SELECT level, name, duration FROM log_durations' | tr -d '\\r' | tail -n +2"),
    "Error,query,12000000\n");
  gb_program_expect (1, "cli info a.log", "--log-patterns");
  gb_program_expect (0,
                     "mkdir -p \"$XDG_DATA_HOME/goldbar/logs\" && cp my.gblog "
                     "\"$XDG_DATA_HOME/goldbar/logs\" && cli info a.log",
                     "2024-05-09 10:00:00 +01:00");
  gb_program_expect (0, "sed -i s/+01:00/+03:00/ \"$XDG_DATA_HOME\"/goldbar/logs/my.gblog && cli info a.log",
                     "2024-05-09 10:00:00 +03:00");
}

static void
test_faulty_patterns (void)
{
  static const char *const faults[][2] = {
    { "[A]\nEntry = (?<secnds>\\d+)", "line 2: there is no field “secnds”; the nearest is “seconds”" },
    { "[A]\nEntry = (?<seconds>\\d+", "line 2: the regular expression is faulty" },
    { "[A]\nEntry = (?<level>\\w+)", "line 2: an Entry needs a time" },
    { "[A]\nEntri = %{iso}", "the nearest is “Entry”" },
    { "[A]\nEntry = %{isa}", "no line above defines “isa”" },
    { "Entry = %{iso}", "line 1: a name in brackets must come first" },
    { "[A]\nZone = Nowhere", "“Nowhere” is no time zone" },
    { "%a = %{iso}%{iso}%{iso}\n%b = %{a}%{a}%{a}\n%c = %{b}%{b}%{b}", "too long" },
  };

  g_free (save ("plain words\n", -1));
  for (gsize i = 0; i < G_N_ELEMENTS (faults); i++)
    {
      g_free (gb_test_write ("bad.gblog", faults[i][0], -1));
      gb_program_expect (1, "cli info a.log --log-patterns bad.gblog", faults[i][1]);
    }
}

static void
test_other_texts (void)
{
  static const char *const texts[] = {
    "name,count\na,1\n",
    "{\"time\": \"2024-05-09T10:00:00Z\"}\n",
    "# Notes\nWe met.\nIt said\n2024-05-09 10:00:00 boom\nand then\nnothing.\n",
    "2024-05-09\n2024-05-10\n",
    "1.5 2.5\n3.5 4.5\n",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      g_autofree char *path = save (texts[i], -1);
      g_autoptr (GError) error = NULL;

      g_assert_null (gb_import_open (path, NULL, &error));
      assert_holds (error->message, "too few of its lines start with a time");
    }
  g_free (save ("\"Time of Day\",\"Process Name\",\"PID\",\"Operation\",\"Path\"\r\n", -1));
  gb_program_expect (1, "cli info a.log", "native format (.PML)");
}

static void
test_long_messages (void)
{
  g_autofree char *words = g_strnfill (40000, 'x');
  g_autofree char *text =
    g_strdup_printf ("[ 1.0] %s\n%s\n[ 2.0] %s%s\n[ 3.0] end\n", words, words, words, words);
  g_autoptr (GbTrace) trace = open_text (text);

  assert_sql (trace, "SELECT line, time / 1000000000, length (message) FROM logs",
              "1|1|40000\n2|1|40000\n3|2|65535\n4|3|3\n");
  g_assert_cmpuint (gb_fixture_count_defects (trace, GB_DEFECT_LONG_LINE), ==, 1);
}

static void
test_errors (void)
{
  g_autoptr (GbTrace) trace =
    open_text ("05-09 10:00:00.000 1 1 E net: lost 1\n05-09 10:00:01.000 2 2 E disk: full\n"
               "05-09 10:00:02.000 1 1 E net: lost 2\n05-09 10:00:03.000 3 3 F app: abort 6\n");
  g_autoptr (GbFindings) findings = gb_findings_new (trace, NULL, NULL);
  g_autoptr (GbLibrary) library = gb_library_new ();
  const GbTable *table = gb_tables_find ("Logs", NULL);
  g_autoptr (GbPlan) plan =
    gb_plan_new (gb_library_find (library, table, "Warnings and Errors", NULL, NULL), table);
  g_autoptr (GbView) view = gb_view_compute (
    gb_view_request_new (trace, plan, gb_trace_get_info (trace)->full, 300), NULL, NULL, NULL);

  g_assert_cmpuint (findings->items->len, ==, 2);
  g_assert_cmpstr (((const GbFinding *) findings->items->pdata[0])->summary, ==, "1 × app: abort 6");
  g_assert_cmpstr (((const GbFinding *) findings->items->pdata[1])->summary, ==,
                   "The most frequent is 2 × net: lost #");
  g_assert_cmphex (g_array_index (view->chart->series, GbSeries, 0).color, ==, GB_COLOR_EXACT | 0xD62F2F);
  g_assert_cmphex (g_array_index (view->chart->series, GbSeries, 1).color, ==, GB_COLOR_EXACT | 0x8B1A4F);
  gb_program_expect (0, "cli info a.log", "3; the table lists the 0 that the log names");

  const GbFinding *errors = findings->items->pdata[1];
  const GbScope *before = &((const GbFinding *) findings->items->pdata[0])->evidence[1].scope;

  g_assert_true (gb_range_equal (errors->range, (GbRange){ 0, 2 * GB_NS_PER_S }));
  assert_text (gb_finding_describe_range (((const GbFinding *) findings->items->pdata[0])->range), "3.000 s");
  assert_text (gb_fixture_list (trace, "Logs", NULL, before->filter, before->range, "Message"),
               "lost 1\nfull\nlost 2\nabort 6\n");
  g_assert_null (gb_findings_list_checks (findings, FALSE));
}

static void
test_failures_without_levels (void)
{
  g_autoptr (GbTrace) trace = open_text ("[ 1.0] Command line: panic=-1\n[ 2.0] calling memory_failure_init\n"
                                         "[ 3.0] module verification FAILED: no key\n[ 4.0] done\n");
  g_autoptr (GbFindings) findings = gb_findings_new (trace, NULL, NULL);

  assert_sql (trace, "SELECT failure_word FROM logs", "-\n-\nfailed\n-\n");
  g_assert_cmpuint (findings->items->len, ==, 1);
  g_assert_cmpstr (((const GbFinding *) findings->items->pdata[0])->title, ==,
                   "1 entry with no level tells of a failure");
  gb_program_expect (0, "cli pivot a.log --table Logs --preset 'Warnings and Errors' --depth 3", "no key");
}

static void
test_short_paste (void)
{
  g_autoptr (GbTrace) trace =
    open_text ("Ticket 7\nHello,\nit hangs.\nPlease help.\nThe log:\n\n2024-05-09 10:00:00 one\n"
               "2024-05-09 10:00:01 two\n\nThanks,\nSupport\nContoso\n");

  assert_sql (trace, "SELECT count(*) FROM logs", "2\n");
  gb_program_expect (0, "cli sql a.log 'SELECT message FROM logs'", "two Thanks, Support Contoso");
  assert_text (gb_program_run (0, "cli tables a.log | grep -e '^Logs' -e Weight -e '^  Pool$'"),
               "Logs: 2 rows\n  Pool\n");
}

static void
test_presets (void)
{
  g_autoptr (GbTrace) trace =
    open_text ("05-09 10:00:00.000 1 1 I A: x\n05-09 10:00:03.000 1 1 E B: y took 2 s\n");
  g_autoptr (GbLibrary) library = gb_library_new ();

  for (const char *const *name = (const char *const[]){ "Logs", "Log Durations", NULL }; *name != NULL;
       name++)
    {
      const GbTable *table = gb_tables_find (*name, NULL);
      g_autoptr (GPtrArray) presets = gb_library_list (library, table, GB_ORIGIN_BUILT_IN);

      g_assert_cmpuint (presets->len, >=, 2);
      for (guint i = 0; i < presets->len; i++)
        {
          g_autoptr (GbPlan) plan = gb_plan_new (presets->pdata[i], table);
          g_autoptr (GbView) view = gb_view_compute (
            gb_view_request_new (trace, plan, gb_trace_get_info (trace)->full, 300), NULL, NULL, NULL);

          g_assert_cmpuint (plan->notes->len, ==, 0);
          g_assert_cmpuint (view->outline->n_lines, >, 0);
        }
    }
}

static GbTrace *
open_shared (const char *name)
{
  g_autofree char *place = g_strconcat ("traces/linux-android/", name, NULL);
  g_autofree char *path = gb_test_find_shared (place);

  return path != NULL ? gb_fixture_open_path (path) : NULL;
}

static void
test_real_linux (void)
{
  static const struct
  {
    const char *name;
    const char *kind;
    guint n_entries;
    guint n_lines;
    const char *start;
  } logs[] = { { "dmesg.iso.log", "dmesg", 1867, 1871, "2019-05-09 20:02:30" },
               { "cloud-init.log", "cloud-init", 937, 937, "2019-05-09 20:02:38" },
               { "waagent.log", "waagent", 773, 793, "2019-05-09 20:02:40" } };

  for (gsize i = 0; i < G_N_ELEMENTS (logs); i++)
    {
      g_autoptr (GbTrace) trace = open_shared (logs[i].name);
      g_autofree char *counts = g_strdup_printf ("%u|%u\n", logs[i].n_entries, logs[i].n_lines);

      if (trace == NULL)
        return;
      assert_sql (
        trace,
        "SELECT count (*), sum (1 + length (message) - length (replace (message, char (10), ''))) FROM logs",
        counts);
      g_assert_cmpstr (gb_trace_get_info (trace)->session, ==, logs[i].kind);
      assert_text (format_start (trace, "%F %T"), logs[i].start);
    }
}

static void
test_real_logcat (void)
{
  g_autoptr (GbTrace) trace = open_shared ("AndroidLogcatWSA.log");

  if (trace == NULL)
    return;
  assert_sql (trace, "SELECT count (*), max (line) FROM logs", "6056|6061\n");
  assert_sql (trace, "SELECT time, level, source, process_id FROM logs WHERE line IN (2, 7)",
              "0|Info|auditd|20\n1248000000|Info|Command line|0\n");
  assert_sql (
    trace, "SELECT name, duration / 1000000 FROM log_durations WHERE source = 'init' ORDER BY line LIMIT 2",
    "exec 1 (/system/bin/linkerconfig --target /linkerconfig/bootstrap)|15\napexd-bootstrap|53\n");
  assert_sql (trace,
              "SELECT duration / 1000000 FROM log_durations "
              "WHERE name IN ('MakeWindowManagerServiceReady', 'main h=android.app.ActivityThread$H')",
              "3\n2033\n");
  /* docs/logs.md says how these two make Microsoft's 1,039. */
  assert_sql (trace,
              "SELECT count (*), sum (source IN ('init', 'Zygote', 'netd', 'Looper', 'SurfaceFlinger', "
              "'OpenGLRenderer', "
              "'RenderEngine', 'ServiceManager', 'PackageManager', 'dex2oat32') OR source LIKE '%Timing%') "
              "FROM log_durations",
              "1082|1038\n");
  assert_sql (trace,
              "SELECT (max (time) - min (time)) / 1000000 FROM logs "
              "WHERE message LIKE 'Linux version%' OR message = 'init first stage started!'",
              "1906\n");
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/logs/forms", test_forms);
  gb_test_add ("/logs/untimed-lines", test_untimed_lines);
  gb_test_add ("/logs/saved-and-pasted", test_saved_and_pasted);
  gb_test_add ("/logs/details", test_details);
  gb_test_add ("/logs/years", test_years);
  gb_test_add ("/logs/dates", test_dates);
  gb_test_add ("/logs/zones", test_zones);
  gb_test_add ("/logs/assumed-aloud", test_assumed_aloud);
  gb_test_add ("/logs/processes-and-hosts", test_processes_and_hosts);
  gb_test_add ("/logs/durations-and-shapes", test_durations_and_shapes);
  gb_test_add ("/logs/own-patterns", test_own_patterns);
  gb_test_add ("/logs/faulty-patterns", test_faulty_patterns);
  gb_test_add ("/logs/other-texts", test_other_texts);
  gb_test_add ("/logs/long-messages", test_long_messages);
  gb_test_add ("/logs/errors", test_errors);
  gb_test_add ("/logs/failures-without-levels", test_failures_without_levels);
  gb_test_add ("/logs/short-paste", test_short_paste);
  gb_test_add ("/logs/presets", test_presets);
  gb_test_add ("/logs/real-linux", test_real_linux);
  gb_test_add ("/logs/real-logcat", test_real_logcat);
  return gb_test_run ();
}
