/* Several files on one timeline. */
#include "app/demo/gb-demo.h"
#include "import/gb-sets.h"
#include "model/analysis/rules/gb-findings.h"
#include "model/session/gb-workspace.h"
#include "model/table/gb-origin-columns.h"
#include "model/table/gb-table-registry.h"
#include "tests/formats/gb-ctf-writer.h"
#include "tests/formats/gb-evtx-writer.h"
#include "tests/formats/gb-perfetto-writer.h"
#include "tests/formats/gb-pml-story.h"
#include "tests/support/gb-ask-sql.h"
#include "tests/support/gb-program.h"
#include "tests/support/gb-schedule.h"

typedef struct
{
  const char *name;
  const char *computer; /* may be NULL */
  guint32 n_cpus;
  gint64 delay_ms;
  gint64 length_ms;
} Recorded;

/* app.exe (100) keeps CPU 0 busy, and the others are idle. */
static void
write_trace (Recorded recorded)
{
  g_autoptr (GbEtlWriter) writer =
    gb_fixture_new (&(GbWriterOptions){ recorded.n_cpus, .delay_ns = MS (recorded.delay_ms) });

  if (recorded.computer != NULL)
    gb_write_machine (writer, AT (0), recorded.computer, 9);
  gb_fixture_add_program (writer, AT (0), GB_OPCODE_OPENING_RUNDOWN, 100, 101, "app.exe");
  for (gint64 ms = 1; ms <= recorded.length_ms; ms++)
    {
      gb_fixture_add_sample (writer, AT (ms), 100, 101, FRAMES (APP + 16));
      for (guint32 cpu = 1; cpu < recorded.n_cpus; cpu++)
        gb_write_sample (writer, ON (cpu, ms), 0, KERNEL + 16, 0);
    }
  g_free (gb_fixture_save (writer, recorded.name));
}

static void
write_client_and_server (void)
{
  write_trace ((Recorded){ "client.etl", "CLIENT", 2, 0, 1000 });
  write_trace ((Recorded){ "server.etl", "SERVER", 4, 500, 1000 });
}

static void
expect_answer (const char *files, const char *sql, const char *rows)
{
  g_autofree char *line =
    g_strdup_printf ("cli sql --together %s \"%s\" --format csv | tail -n +2 | tr -d '\\r'", files, sql);

  assert_text (gb_program_run (0, line), rows);
}

#define BY_PROCESS                                                                                           \
  "SELECT trace_file, computer, process, count (*), min (timestamp) / 1000000 FROM cpu_usage_sampled WHERE " \
  "process_name = 'app.exe' GROUP BY 1, 2, 3"

static void
test_two_computers (void)
{
  write_client_and_server ();
  expect_answer ("client.etl server.etl", BY_PROCESS,
                 "client.etl,CLIENT,app.exe (100) [CLIENT],1000,1\n"
                 "server.etl,SERVER,app.exe (100) [SERVER],1000,501\n");
  /* The first file sets time zero. */
  expect_answer ("server.etl client.etl", "SELECT min (timestamp) / 1000000 FROM cpu_usage_sampled",
                 "-499\n");
  gb_program_expect (0, "cli processes --together client.etl server.etl", "app.exe [SERVER]");
  gb_program_expect (0, "cli processes --together client.etl server.etl --format csv", ",0,SERVER");
  gb_program_expect (2, "cli info client.etl server.etl", "--together");
  gb_program_expect (0, "cli info --together client.etl server.etl",
                     "SERVER; 0.500 s to 1.500 s; by the wall clock");
}

static char *
ask_shares (GbTrace *trace, GbRange range)
{
  g_autoptr (GbPreset) preset = gb_fixture_make_preset ("Computer", "% Weight");

  gb_preset_add_filter (preset, &gb_table_sampled, "[Process Name]:=\"app.exe\"", TRUE);
  return gb_fixture_ask (trace, preset, range);
}

static GbTrace *
open_set (const char *text)
{
  g_autofree char *path = gb_test_write ("case.gbset", text, -1);

  return gb_fixture_open_path (path);
}

static void
test_shares_are_per_computer (void)
{
  write_client_and_server ();

  g_autoptr (GbTrace) trace = open_set ("[a]\r\nPath=client.etl\r\n[b]\r\nPath=server.etl\r\n");
  g_autoptr (GbPreset) preset = gb_fixture_make_preset ("Process", "% Weight");
  g_autoptr (GbPlan) plan = gb_plan_new (preset, &gb_table_sampled);
  g_autoptr (GbView) view =
    gb_view_compute (gb_view_request_new (trace, plan, (GbRange){ 0, MS (1500) }, 300), NULL, NULL, NULL);
  g_autoptr (GbFindings) findings = gb_findings_new (trace, NULL, NULL);

  /* One CPU of two, and one of four, whatever part of the view each was recorded for. */
  assert_text (ask_shares (trace, (GbRange){ 0, MS (1500) }), "CLIENT = 50.00\nSERVER = 25.00\n");
  assert_text (ask_shares (trace, (GbRange){ MS (400), MS (700) }), "CLIENT = 50.00\nSERVER = 25.00\n");
  g_assert_cmpuint (view->chart->series->len, ==, 2);
  for (guint i = 0; i < 2; i++)
    {
      const GbSeries *series = &g_array_index (view->chart->series, GbSeries, i);

      g_assert_cmpfloat_with_epsilon (series->values[view->chart->n_buckets / 2],
                                      strstr (series->label, "CLIENT") != NULL ? 50 : 25, 0.01);
    }

  /* The rules see each computer alone. */
  const GbFinding *first = findings->items->pdata[0];

  g_assert_cmpstr (first->rule, ==, "busy-process");
  assert_holds (first->process, "app.exe (100) [");
}

static void
test_stacks_of_two_computers (void)
{
  write_client_and_server ();
  assert_text (gb_program_run (0, "cli pivot --together client.etl server.etl --table 'CPU Usage (Sampled)' "
                                  "-k Process -d '% Weight' --format folded | grep app.exe"),
               "app.exe (100) [CLIENT] 1000000000\napp.exe (100) [SERVER] 1000000000\n");
  gb_program_expect (0, "cli functions --together client.etl server.etl", "added up over the computers");
}

/* Thread 101 waits for @waker, for long enough to be a finding. */
static void
write_wait (const char *name, const char *computer, guint32 waker)
{
  g_autoptr (GbEtlWriter) writer = new_schedule (1);

  gb_write_machine (writer, AT (0), computer, 9);
  switch_to (writer, AT (1), 101, 0, WAS_IDLE);
  switch_to (writer, AT (10), waker, 101, WAITS);
  gb_write_readying (writer, AT (1999), 101, FALSE);
  switch_to (writer, AT (2000), 101, waker, WAITS);
  switch_to (writer, AT (2010), 0, 101, WAITS);
  g_free (gb_fixture_save (writer, name));
}

static void
test_one_thread_id (void)
{
  write_wait ("client.etl", "CLIENT", 201);
  write_wait ("server.etl", "SERVER", 301);
  g_free (gb_test_write ("app.log", "2024-07-01T12:00:00.250Z INFO one\n", -1));
  gb_program_expect (2, "cli why --together client.etl server.etl --thread 101",
                     "give one of --thread 101@CLIENT, --thread 101@SERVER");
  gb_program_expect (0, "cli why --together client.etl server.etl --thread 101@CLIENT",
                     "b.exe (200) [CLIENT]");
  gb_program_expect (0, "cli why --together client.etl server.etl --thread 101@server",
                     "c.exe (300) [SERVER]");
  gb_program_expect (2, "cli why --together client.etl server.etl --thread 101@OTHER",
                     "no thread 101 on a computer “OTHER”");
  gb_program_expect (0, "cli why --together client.etl app.log --thread 101", "b.exe (200)");
}

/* The evidence of a finding is shown in the whole recording, where the other computer has the same ids. */
static void
test_evidence_keeps_its_computer (void)
{
  g_free (gb_program_run (0, "cli demo a.etl && cp a.etl b.etl"));

  g_autoptr (GbTrace) trace = open_set ("[a]\nPath=a.etl\nComputer=A\n[b]\nPath=b.etl\nComputer=B\n");
  g_autoptr (GbFindings) findings = gb_findings_new (trace, NULL, NULL);
  guint n_chains[2] = { 0 };

  for (guint i = 0; i < findings->items->len; i++)
    {
      const GbFinding *finding = findings->items->pdata[i];

      for (const GbEvidence *evidence = finding->evidence; evidence < finding->evidence + finding->n_evidence;
           evidence++)
        if (evidence->scope.parameters != NULL)
          {
            const gboolean is_of_b = g_str_has_suffix (finding->process, "[B]");
            g_autoptr (GbRows) rows =
              gb_rows_open (evidence->scope.table, trace, evidence->scope.parameters, NULL, NULL);

            g_assert_nonnull (rows);
            assert_holds (rows->caption, is_of_b ? "[B]" : "[A]");
            n_chains[is_of_b]++;
          }
    }
  g_assert_cmpuint (n_chains[0], >, 0);
  g_assert_cmpuint (n_chains[1], ==, n_chains[0]);
}

static void
test_same_samples_count_once (void)
{
  write_trace ((Recorded){ "a.etl", "PC", 2, 0, 1000 });
  write_trace ((Recorded){ "b.etl", "pc.example.com", 2, 600, 1000 });
  write_trace ((Recorded){ "nameless.etl", NULL, 2, 600, 1000 });
  g_free (gb_program_run (0, "cp a.etl copy.etl"));
  expect_answer ("a.etl b.etl", BY_PROCESS,
                 "a.etl,PC,app.exe (100),1000,1\nb.etl,PC,app.exe (100),600,1001\n");
  /* Its processes tell that it is of the same computer. */
  expect_answer ("a.etl nameless.etl", "SELECT count (*), count (DISTINCT process) FROM cpu_usage_sampled",
                 "3200,2\n");
  expect_answer ("a.etl copy.etl", BY_PROCESS, "a.etl,PC,app.exe (100),1000,1\n");
  expect_answer ("a.etl b.etl --computer b.etl=OTHER", "SELECT count (*) FROM cpu_usage_sampled", "4000\n");
  gb_program_expect (0, "cli info --together a.etl b.etl 2>&1", "b.etl repeats what another file has");
}

static void
test_files_apart (void)
{
  write_trace ((Recorded){ "a.etl", "PC", 2, 0, 1000 });
  write_trace ((Recorded){ "late.etl", "PC", 2, 7200000, 1000 });
  gb_program_expect (
    1, "cli info --together a.etl late.etl",
    "do not overlap in time: a.etl runs from 2024-07-01 12:00:00 UTC to 2024-07-01 12:00:01 UTC; "
    "late.etl runs from 2024-07-01 14:00:00 UTC");
  /* The two hours between them are no CPU time. */
  expect_answer ("a.etl late.etl --anyway",
                 "SELECT round (sum (percent_weight)) FROM cpu_usage_sampled WHERE process_name = 'app.exe'",
                 "50\n");
  expect_answer ("a.etl late.etl --shift late.etl=-2h --shift late.etl=+1s", BY_PROCESS,
                 "a.etl,PC,app.exe (100),1000,1\nlate.etl,PC,app.exe (100),1000,1001\n");
  gb_program_expect (2, "cli info --together a.etl late.etl --shift other.etl=1s",
                     "the files are a.etl, late.etl");
  gb_program_expect (2, "cli info --together a.etl late.etl --shift late.etl=5", "is not a shift");
}

static void
test_match (void)
{
  write_client_and_server ();
  g_free (gb_test_write_bytes ("log.pml", gb_pml_story_write (8, NULL)));
  expect_answer ("client.etl server.etl --match server.etl@100ms --with client.etl@300ms",
                 "SELECT min (timestamp) / 1000000 FROM cpu_usage_sampled WHERE computer = 'SERVER'",
                 "201\n");
  /* The log is four years older. */
  expect_answer ("client.etl log.pml --match 'log.pml@Process Monitor Events:[Event Class]:=\"Registry\"' "
                 "--with client.etl@250ms",
                 "SELECT min (time) FROM process_monitor_events WHERE event_class = 'Registry'",
                 "250000000\n");
  gb_program_expect (
    1,
    "cli info --together client.etl log.pml --match 'log.pml@Process Monitor Events:[Path]:=\"x\"' "
    "--with client.etl@0s",
    "no row of log.pml matches");
}

static void
write_perf (const char *name, const char *time)
{
  g_autofree char *text =
    g_strdup_printf ("app 700/700 [000] %s: 1000000 cpu-clock:\n\t401000 main+0x0 (/bin/app)\n\n", time);

  g_free (gb_test_write (name, text, -1));
}

static void
test_no_wall_clock (void)
{
  write_trace ((Recorded){ "a.etl", "PC", 2, 0, 1000 });
  write_perf ("one.txt", "5000.250000");
  write_perf ("two.txt", "5000.750000");
  expect_answer (
    "a.etl one.txt two.txt",
    "SELECT trace_file, timestamp / 1000000 FROM cpu_usage_sampled WHERE trace_file LIKE '%.txt' ORDER BY 1",
    "one.txt,0\ntwo.txt,500\n");
  gb_program_expect (0, "cli info --together a.etl one.txt 2>&1",
                     "one.txt has no wall clock, so it is taken to start");
}

static void
test_text_logs (void)
{
  write_trace ((Recorded){ "a.etl", "PC", 2, 0, 1000 });
  write_perf ("perf.txt", "5000.250000");
  g_free (
    gb_test_write ("app.log", "2024-07-01 14:00:00.250 INFO one\n2024-07-01 14:00:00.750 ERROR two\n", -1));
  g_free (gb_test_write ("dmesg", "[ 5000.000000] one\n[ 5001.000000] two\n", -1));
  g_free (gb_test_write ("far.log", "2024-07-01 17:00:00 INFO one\n", -1));
  gb_program_expect (1, "cli info --together a.etl far.log",
                     "far.log runs from 2024-07-01 17:00:00 UTC to 2024-07-01 17:00:00 UTC, if its zone is "
                     "UTC. Give the zone with --log-zone");
  expect_answer ("a.etl far.log --log-zone +05:00", "SELECT time FROM logs", "0\n");
  gb_program_expect (0, "cli sql --together a.etl app.log 'SELECT computer FROM logs'",
                     "Computer of app.log");
  gb_program_expect (0, "cli info --together a.etl app.log", "Computer of app.log; 0.250 s");
  expect_answer ("a.etl app.log", "SELECT trace_file, time / 1000000, message FROM logs",
                 "app.log,250,one\napp.log,750,two\n");
  expect_answer ("a.etl app.log", "SELECT DISTINCT process FROM cpu_usage_sampled WHERE thread_id = 101",
                 "app.exe (100)\n");
  expect_answer ("perf.txt dmesg", "SELECT time / 1000000 FROM logs", "-250\n750\n");
}

/* A log with no zone is in that of another file, unless only UTC fits. */
static void
test_zone_of_another_file (void)
{
  g_free (
    gb_test_write ("zoned.log", "2024-07-01T14:00:00+02:00 INFO a\n2024-07-01T14:00:09+02:00 INFO b\n", -1));
  g_free (gb_test_write ("local.log", "2024-07-01 14:00:03 INFO local\n", -1));
  g_free (gb_test_write ("utc.log", "2024-07-01 12:00:05 INFO utc\n", -1));
  expect_answer ("zoned.log local.log utc.log", "SELECT message, time / 1000000 FROM logs ORDER BY 2",
                 "a,0\nlocal,3000\nutc,5000\nb,9000\n");
  expect_answer ("local.log zoned.log", "SELECT min(time) / 1000000 FROM logs", "-3000\n");
  expect_answer ("zoned.log local.log --shift local.log=-2h",
                 "SELECT time / 1000000 FROM logs WHERE message = 'local'", "3000\n");
  gb_program_expect (
    0, "cli info --together zoned.log local.log utc.log 2>&1",
    "goldbar: local.log has no time zone, so UTC+02:00 is assumed; utc.log has no time zone, so UTC is");

  /* Rows that no column orders are in the order of time, whatever their file. */
  gb_program_expect (0, "cli pivot --together local.log zoned.log --table Logs", "Time (UTC+02:00)");
  assert_text (
    gb_program_run (0, "cli pivot --together zoned.log local.log --table Logs -d Level -d Message --format "
                       "csv | tail -n +2 | tr -d '\\r' | grep -o '[a-z]*$'"),
    "a\nlocal\nb\n");
}

static void
test_lifetimes_end_with_their_files (void)
{
  static const char sql[] = "SELECT start_time / 1000000, end_time / 1000000 FROM processes WHERE "
                            "process_name = 'app.exe' ORDER BY 1";

  write_client_and_server ();
  write_trace ((Recorded){ "later.etl", "CLIENT", 2, 200, 1000 });
  expect_answer ("client.etl server.etl", sql, "0,1000\n500,1500\n");
  expect_answer ("client.etl server.etl later.etl", sql, "0,1200\n500,1500\n");
  expect_answer ("client.etl server.etl",
                 "SELECT end_time / 1000000 FROM thread_lifetimes WHERE thread_id = 101 ORDER BY 1",
                 "1000\n1500\n");
}

/* Its graphs that show their tables, each with the columns that relate its rows to those of other files. */
static char *
describe_first_view (const char *set)
{
  g_autoptr (GbTrace) trace = open_set (set);
  g_autoptr (GbWorkspace) workspace = gb_workspace_new (trace);
  GString *text = g_string_new (NULL);

  gb_workspace_start (workspace, NULL);

  const GPtrArray *graphs = gb_tab_get_graphs (gb_workspace_get_current (workspace));

  for (guint i = 0; i < graphs->len; i++)
    {
      const GbGraphState *state = gb_graph_get_state (graphs->pdata[i]);

      g_assert_cmpint (state->display, ==, GB_DISPLAY_BOTH);
      g_string_append (text, gb_graph_get_table (graphs->pdata[i])->name);
      for (guint j = 0; j < state->preset->columns->len; j++)
        if (g_strv_contains ((const char *const[]){ "Time", "Trace File", NULL },
                             gb_preset_get_column (state->preset, j)->name))
          g_string_append_printf (text, "|%s", gb_preset_get_column (state->preset, j)->name);
      g_string_append_c (text, '\n');
    }
  return g_string_free (text, FALSE);
}

static void
test_first_view (void)
{
  write_trace ((Recorded){ "a.etl", "PC", 2, 0, 1000 });
  g_free (gb_test_write ("a.log", "2024-07-01T12:00:00.250Z INFO one\n", -1));
  g_free (gb_test_write ("b.log", "2024-07-01T12:00:00.500Z INFO two\n", -1));
  g_free (gb_test_write_bytes ("log.pml", gb_pml_story_write (8, NULL)));
  assert_text (describe_first_view ("[a]\nPath=a.log\n[b]\nPath=a.etl\n[c]\nPath=b.log\n"),
               "CPU Usage (Sampled)\nLogs|Time|Time|Trace File\n");
  assert_text (describe_first_view ("[a]\nPath=log.pml\n[b]\nPath=a.log\nFollows=log.pml\n"),
               "Process Monitor Events|Time\nLogs|Time|Time\n");
}

static void
test_two_logs (void)
{
  g_free (
    gb_test_write ("syslog", "May  9 02:04:59 box app[20]: one\nMay  9 02:05:01 box app[20]: three\n", -1));
  g_free (gb_test_write ("app.log", "2019-05-09T00:05:00Z INFO two\n", -1));

  static const char sql[] = "SELECT trace_file, time / 1000000, message FROM logs ORDER BY time";
  static const char rows[] = "syslog,0,one\napp.log,1000,two\nsyslog,2000,three\n";

  expect_answer ("syslog app.log --log-year 2019 --log-zone +02:00", sql, rows);
  /* With any other year or zone, the two would not overlap. */
  g_free (gb_program_run (0, "cli package --together syslog app.log --log-year 2019 --log-zone +02:00 -o "
                             "logs.wpapk && rm syslog app.log && cli package logs.wpapk -o again.wpapk"));
  expect_answer ("logs.wpapk", sql, rows);
  expect_answer ("again.wpapk", sql, rows);
}

static void
test_package (void)
{
  write_client_and_server ();
  g_free (
    gb_program_run (0, "mkdir s; mv server.etl s/client.etl; cli package --together client.etl s/client.etl "
                       "--shift s/client.etl=1ms -o case.wpapk && rm -r s client.etl && "
                       "cli package case.wpapk -o again.wpapk"));
  expect_answer ("again.wpapk", BY_PROCESS,
                 "client.etl,CLIENT,app.exe (100) [CLIENT],1000,1\n"
                 "s/client.etl,SERVER,app.exe (100) [SERVER],1000,502\n");
}

/* Of the texts of @column in the rows of one file, in any order. */
static guint64
digest_column (GbSlice *slice, const GbColumn *column, gint64 file, gint64 offset_ns)
{
  const gint64 *files = gb_slice_load (slice, &gb_column_file_index, NULL, NULL);
  g_autofree gint64 *cells = gb_slice_read (slice, column, NULL, NULL);
  const GbFormat format = gb_format_new_exact (column->type);
  g_autoptr (GString) text = g_string_new (NULL);
  g_auto (GbIdMap) hashes = { 0 };
  guint64 digest = 0;

  g_assert_nonnull (cells);
  for (guint32 i = 0; i < slice->n_rows; i++)
    {
      if (files[i] != file || cells[i] == GB_NULL)
        continue;
      if (gb_type_is_numeric (column->type))
        {
          digest += (guint64) cells[i] + 1 - (column->type == GB_TYPE_TIMESTAMP ? offset_ns : 0);
          continue;
        }

      guint32 *hash = gb_id_map_slot (&hashes, cells[i]);

      if (*hash == 0)
        {
          gb_slice_append_value (slice, column, &format, gb_value_from_cell (cells[i]), GB_NOTATION_PLAIN,
                                 g_string_truncate (text, 0));
          g_string_replace (text, " [OWN]", "", 0);
          *hash = g_str_hash (text->str) | 1;
        }
      digest += *hash;
    }
  return digest;
}

static GbSlice *
slice_all (GbTrace *trace, const GbTable *table)
{
  return gb_slice_new (trace, table, gb_trace_get_info (trace)->full, (GbFilter){ 0 }, NULL, NULL);
}

/* After two other files, whose ids and times it must move past, it shows what it does alone. */
static void
assert_unchanged_in_a_set (const char *path)
{
  g_autoptr (GbTrace) alone = gb_fixture_open_path (path);
  const gint64 offset_ns = -MS (1) - gb_trace_get_info (alone)->full.start_ns;
  g_autofree char *text =
    g_strdup_printf ("[a]\nPath=short.etl\n[b]\nPath=short.pml\nFollows=short.etl\n"
                     "[c]\nPath=%s\nComputer=OWN\nFollows=short.etl\nShiftNs=%" G_GINT64_FORMAT "\n",
                     path, offset_ns);
  GbPmlWriter *log = gb_pml_story_begin (8);

  gb_pml_story_add_key (log, 0, "HKLM\\A", FRAMES (KERNEL + 32));
  g_free (gb_test_write_bytes ("short.pml", gb_pml_writer_finish (log)));
  write_trace ((Recorded){ "short.etl", "OTHER", 2, 0, 2 });

  g_autoptr (GbTrace) joined = open_set (text);

  for (const GbTable *const *table = gb_tables_list (); *table != NULL; table++)
    {
      if ((*table)->parameters_help != NULL || !gb_table_is_recorded (*table, alone))
        continue;

      g_autoptr (GbSlice) before = slice_all (alone, *table);
      g_autoptr (GbSlice) after = slice_all (joined, *table);

      for (const GbColumn *column = (*table)->columns; column < (*table)->columns + (*table)->n_columns;
           column++)
        /* A date moves with the shift. */
        if (column->type != GB_TYPE_CPU_SHARE && !g_str_equal (column->name, "Date") &&
            digest_column (before, column, 0, 0) != digest_column (after, column, 2, offset_ns))
          {
            g_test_message ("%s: %s of %s differs", path, column->name, (*table)->name);
            g_test_fail ();
          }
    }
}

static void
test_every_column (void)
{
  g_autofree char *log = gb_test_write_bytes ("log.pml", gb_pml_story_write (8, NULL));

  assert_unchanged_in_a_set (log);
  for (const GbDemo *demo = gb_demos_list (); demo->name != NULL; demo++)
    {
      g_autofree char *path = gb_demo_ensure (demo, NULL);

      assert_unchanged_in_a_set (path);
    }
}

static gboolean
has_readers (void)
{
  g_autofree char *found = gb_program_run (
    0, "cd \"$GOLDBAR_LIBEXEC\" && test -x goldbar-read-ctf && test -x goldbar-read-evtx && echo yes; true");

  if (*found == '\0')
    g_test_skip ("this build lacks libbabeltrace2 or libevtx");
  return *found != '\0';
}

/* All but the Perfetto trace are of the computer "box", in one second. */
static void
write_other_formats (void)
{
  static const char *const lines[] = {
    "lttng_statedump_process_state 10 10 1 shell",
    "sched_switch swapper/0 0 20 0 shell 10 20",
    "syscall_entry_read 3 100",
    "block_rq_issue 8 100 16 1",
    "sched_switch shell 10 20 2 kworker/0 11 20",
    "irq_softirq_entry 4",
    "block_rq_complete 8 100 16 1",
    "sched_waking shell 10 20 0",
    "irq_softirq_exit 4",
    "sched_switch kworker/0 11 20 1 shell 10 20",
    "syscall_exit_read -9 0x10",
  };
  static const char *const events[] = {
    "<Event><System><Provider Name='Shop'/><EventID>7</EventID><TimeCreated "
    "SystemTime='2020-09-13T12:26:41.004Z'/>"
    "<Computer>box</Computer></System><EventData><Data>tea</Data></EventData></Event>",
    NULL
  };
  g_autofree char *folder = gb_test_path ("lttng");
  g_autoptr (GbCtfWriter) writer = gb_ctf_writer_new (folder, "6.1.0");

  for (guint i = 0; i < G_N_ELEMENTS (lines); i++)
    gb_ctf_writer_add (writer, 0, MS (1000 + i), lines[i]);
  g_free (gb_test_write_bytes ("shop.evtx", gb_evtx_write (events)));
  g_free (gb_test_write_bytes ("phone.pftrace", gb_perfetto_write_story ()));
  g_free (gb_test_write ("app.log",
                         "2020-09-13T12:26:41.007000+00:00 box shell[10]: late\n"
                         "2020-09-13T12:26:41.020000+00:00 box shell[10]: later\n",
                         -1));
}

static void
test_every_format (void)
{
  if (!has_readers ())
    return;
  write_other_formats ();
  write_trace ((Recorded){ "a.etl", "PC", 2, 0, 1000 });
  g_free (gb_test_write_bytes ("log.pml", gb_pml_story_write (8, NULL)));
  expect_answer (
    "lttng shop.evtx app.log",
    "SELECT trace_file, computer, time / 1000000 FROM generic_events WHERE provider_name = 'Shop' UNION ALL "
    "SELECT trace_file, process, time / 1000000 FROM logs",
    "shop.evtx,box,4\napp.log,shell (10),7\napp.log,shell (10),20\n");
  write_perf ("perf.txt", "5000.250000");
  g_free (gb_program_run (0, "cli package --together a.etl log.pml app.log lttng shop.evtx phone.pftrace "
                             "perf.txt --anyway -o all.wpapk"));
  expect_answer (
    "all.wpapk",
    "SELECT 'samples', trace_file FROM cpu_usage_sampled WHERE process_name = 'app.exe' AND computer = 'PC' "
    "UNION SELECT 'operations', trace_file FROM process_monitor_events UNION SELECT 'logs', trace_file FROM "
    "logs "
    "UNION SELECT 'calls', trace_file FROM system_calls UNION SELECT 'slices', trace_file FROM slices "
    "UNION SELECT 'events', trace_file FROM generic_events WHERE provider_name = 'Shop'",
    "calls,lttng\nevents,shop.evtx\nlogs,app.log\nlogs,phone.pftrace\noperations,log.pml\nsamples,a."
    "etl\nslices,phone.pftrace\n");
  gb_program_expect (1, "cli dump phone.pftrace", "phone.pftrace is no .etl file");
}

static void
write_event_log (const char *name, const char *computer, const char *const *words)
{
  g_autoptr (GPtrArray) events = g_ptr_array_new_null_terminated (4, g_free, TRUE);

  for (; *words != NULL; words++)
    g_ptr_array_add (
      events, g_strdup_printf ("<Event><System><Provider Name='Shop'/><EventID>7</EventID><TimeCreated "
                               "SystemTime='2020-09-13T12:26:41Z'/><Computer>%s</Computer></System>"
                               "<EventData><Data>%s</Data></EventData></Event>",
                               computer, *words));
  g_free (gb_test_write_bytes (name, gb_evtx_write ((const char *const *) events->pdata)));
}

static void
test_same_events_count_once (void)
{
  static const char sql[] = "SELECT field_1, count(*) FROM generic_events GROUP BY 1 ORDER BY 1";

  if (!has_readers ())
    return;
  write_event_log ("a.evtx", "box", (const char *const[]){ "tea", "tea", "rye", NULL });
  write_event_log ("b.evtx", "box", (const char *const[]){ "tea", "jam", "tea", "tea", NULL });
  write_event_log ("c.evtx", "other", (const char *const[]){ "tea", NULL });
  expect_answer ("a.evtx b.evtx", sql, "jam,1\nrye,1\ntea,3\n");
  expect_answer ("a.evtx c.evtx", sql, "rye,1\ntea,3\n");
  gb_program_expect (0, "cli info --together a.evtx b.evtx 2>&1", "counts once. Rows left out: 2.");
}

static void
test_real_trace_and_event_log (void)
{
  g_autofree char *trace_path = gb_test_find_shared ("traces/tx/HTTP_Server.etl");
  g_autofree char *log_path = gb_test_find_shared ("traces/tx/HTTP_Server.evtx");

  if (trace_path == NULL || log_path == NULL || !has_readers ())
    return;

  g_autofree char *set =
    g_strdup_printf ("[a]\nPath=%s\n[b]\nPath=%s\n[c]\nPath=app.log\n", trace_path, log_path);

  g_free (gb_test_write ("app.log", "2011-01-23 14:07:27.500 INFO connected\n", -1));

  g_autoptr (GbTrace) trace = open_set (set);

  assert_sql (trace, "SELECT count(*), count(DISTINCT trace_file) FROM generic_events", "2041|1\n");
  g_assert_cmpuint (gb_joined_get_file (gb_trace_get_joined (trace), 0)->computer, ==,
                    gb_joined_get_file (gb_trace_get_joined (trace), 1)->computer);
  assert_text (describe_first_view (set), "Logs|Time|Time\nGeneric Events|Time|Time\n");
  gb_program_expect (0, "cli info case.gbset", "known only by the ids in events");
}

static void
test_every_column_of_other_formats (void)
{
  static const char *const names[] = { "phone.pftrace", "lttng", "shop.evtx", "app.log" };

  if (!has_readers ())
    return;
  write_other_formats ();
  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autofree char *path = gb_test_path (names[i]);

      assert_unchanged_in_a_set (path);
    }
}

static void
test_every_column_of_real_files (void)
{
  static const char *const names[] = {
    "traces/procmon-parser/LogFileUTC64Process.PML",
    "traces/filtrace/diskio.etl",
    "traces/demikernel/PktMon.etl",
    "traces/tx/HTTP_Server.etl",
    "traces/tx/KernelNetwork.etl",
    "traces/linux-android/AndroidLogcatWSA.log",
    "traces/linux-android/test_trace.perfetto-trace",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autofree char *path = gb_test_find_shared (names[i]);

      if (path == NULL)
        return;
      assert_unchanged_in_a_set (path);
    }
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/together/two-computers", test_two_computers);
  gb_test_add ("/together/shares-are-per-computer", test_shares_are_per_computer);
  gb_test_add ("/together/same-samples-count-once", test_same_samples_count_once);
  gb_test_add ("/together/files-apart", test_files_apart);
  gb_test_add ("/together/match", test_match);
  gb_test_add ("/together/no-wall-clock", test_no_wall_clock);
  gb_test_add ("/together/text-logs", test_text_logs);
  gb_test_add ("/together/stacks-of-two-computers", test_stacks_of_two_computers);
  gb_test_add ("/together/one-thread-id", test_one_thread_id);
  gb_test_add ("/together/evidence-keeps-its-computer", test_evidence_keeps_its_computer);
  gb_test_add ("/together/zone-of-another-file", test_zone_of_another_file);
  gb_test_add ("/together/lifetimes-end-with-their-files", test_lifetimes_end_with_their_files);
  gb_test_add ("/together/first-view", test_first_view);
  gb_test_add ("/together/same-events-count-once", test_same_events_count_once);
  gb_test_add ("/together/real-trace-and-event-log", test_real_trace_and_event_log);
  gb_test_add ("/together/two-logs", test_two_logs);
  gb_test_add ("/together/every-format", test_every_format);
  gb_test_add ("/together/every-column-of-other-formats", test_every_column_of_other_formats);
  gb_test_add ("/together/package", test_package);
  gb_test_add ("/together/every-column", test_every_column);
  gb_test_add ("/together/real-files", test_every_column_of_real_files);
  return gb_test_run ();
}
