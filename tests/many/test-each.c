/* --each and sql -o, run as a script would run them. */
#include <sqlite3.h>

#include "tests/support/gb-fixture.h"
#include "tests/support/gb-program.h"

#define SAMPLED "cli pivot --each all --table 'CPU Usage (Sampled)' --format csv "
#define COUNTED SAMPLED "-d 'sum(Count)' "
#define NO_STORES "rm -r \"$XDG_CACHE_HOME/goldbar/stores\"; "
#define COUNT_STORES "ls \"$XDG_CACHE_HOME/goldbar/stores\" 2>/dev/null | wc -l"

/* One CPU, with a sample of @program in each of the first @n_busy milliseconds, and idle up to @n_all. */
static void
save_trace (const char *name, guint32 build, const char *program, guint32 pid, const guint64 *frames,
            int n_busy, int n_all)
{
  g_autoptr (GbEtlWriter) writer = gb_fixture_new (&(GbWriterOptions){ .n_cpus = 1, .os_build = build });
  g_autofree char *folder = gb_test_path ("all");
  g_autofree char *path = g_build_filename ("all", name, NULL);

  g_mkdir_with_parents (folder, 0700);
  gb_fixture_add_program (writer, AT (0), GB_OPCODE_OPENING_RUNDOWN, pid, pid + 1, program);
  for (int ms = 1; ms <= n_all; ms++)
    gb_fixture_add_sample (writer, AT (ms), ms <= n_busy ? pid : 0, ms <= n_busy ? pid + 1 : 0,
                           ms <= n_busy ? frames : FRAMES (KERNEL));
  g_free (gb_fixture_save (writer, path));
}

static void
save_three (void)
{
  save_trace ("a.etl", 19041, "app.exe", 100, FRAMES (LIB + 1, APP + 1), 10, 100);
  save_trace ("b.etl", 22621, "APP.EXE", 200, FRAMES (NET + 1, LIB + 1, APP + 1), 30, 100);
  save_trace ("c.etl", 22621, "tool.exe", 100, FRAMES (APP + 1), 20, 200);
}

static void
test_names_merge (void)
{
  save_three ();
  assert_text (gb_program_run (0, COUNTED "-k Process -k Trace --filter '[Thread ID]:>0'"),
               "Process,Trace,sum(Count)\napp.exe,,40\napp.exe,all/b.etl,30\napp.exe,all/"
               "a.etl,10\ntool.exe,,20\ntool.exe,all/c.etl,20\n");
  gb_program_expect (0, COUNTED "-k Process --keep-ids",
                     "\nAPP.EXE (200),30\ntool.exe (100),20\napp.exe (100),10\n");
  assert_text (gb_program_run (0, COUNTED "-k 'OS Build' -k 'Recording Date'"),
               "OS Build,Recording "
               "Date,sum(Count)\n22621,,300\n22621,2024-07-01,300\n19041,,100\n19041,2024-07-01,100\n");
  assert_text (gb_program_run (0, SAMPLED "-d 'sum(Count)' --filter '[OS Build]:=19041'"),
               "sum(Count)\n100\n");
  /* In one trace the stacks end in lib.dll, and in another they go on. */
  gb_program_expect (
    0, COUNTED "-k Stack",
    "lib.dll!?,40\n[Root]/app.exe!?/lib.dll!?/net.dll!?,30\n[Root]/app.exe!?/lib.dll!?<itself>,10\n");
  gb_program_expect (0, COUNTED "-k Stack --format folded",
                     "app.exe!?;lib.dll!?;net.dll!? 30\napp.exe!?;lib.dll!? 10\n");
  gb_program_expect (0, "cli pivot --each all/a.etl all/c.etl ./all/a.etl --table 'CPU Usage (Sampled)'",
                     "Traces: 2 of 2\n");
  gb_program_expect (0, "cli functions --each all -d 'sum(Count)' --skip-idle --format csv",
                     "\nnet.dll!?,net.dll,30,30\ntool.exe!?,tool.exe,20,20\nlib.dll!?,lib.dll,10,40\napp.exe!"
                     "?,app.exe,0,40\n");
  assert_text (gb_program_run (0, "cli functions --each all -d 'sum(Count)' --callers lib.dll --format csv"),
               "name,module,self,inclusive\napp.exe!?,app.exe,0,40\n");
}

/* Two samples of 20 ms outweigh ten of 1 ms. */
static void
test_samples_weigh_their_time (void)
{
  save_trace ("a.etl", 19041, "app.exe", 100, FRAMES (APP + 1), 10, 10);
  g_free (gb_test_write ("all/b.txt",
                         "slow 5/5 [000] 1.000000: 20000000 cpu-clock: \n\t 1234 work+0x4 (/bin/slow)\n\n"
                         "slow 5/5 [000] 1.020000: 20000000 cpu-clock: \n\t 1234 work+0x4 (/bin/slow)\n\n",
                         -1));
  gb_program_expect (0, "cli functions --each all --format csv",
                     "inclusive\nslow!work,slow,40000000,40000000\napp.exe!?,app.exe,10000000,");
  gb_program_expect (0, "cli functions --each all --format json", "\"amount\": \"Weight\"");
  gb_program_expect (0, SAMPLED "-k Process", "Process,sum(Weight)\nslow,40000000\n");
}

/* The last trace is long, and has a few samples of one process. */
static void
test_partial_traces_dilute_nothing (void)
{
  save_three ();
  g_free (gb_test_write ("all/d.txt",
                         "# cmdline : perf record -g ./slow\n# nrcpus online : 1\n"
                         "slow 5/5 [000] 1.000000: 50000000 cpu-clock: \n\n"
                         "slow 5/5 [000] 5.000000: 50000000 cpu-clock: \n\n"
                         "slow 5/5 [000] 11.000000: 50000000 cpu-clock: \n\n",
                         -1));
  gb_program_expect (0, SAMPLED "-d 'sum(% Weight)'", "\n99.99");
  /* By itself, it is a share of its machine, as without --each. */
  gb_program_expect (0, SAMPLED "-k Trace -d 'sum(% Weight)'", "\nall/d.txt,1.");
  gb_program_expect (0, "cli report --each all", "≥ 1.");
}

static void
test_notes_are_few (void)
{
  save_three ();
  g_free (gb_test_write (
    "all/x.log", "2024-07-01 10:00:00 one\n2024-07-01 10:00:01 two\n2024-07-01 10:00:02 three\n", -1));
  g_free (gb_program_run (0, "cp all/x.log all/y.log"));
  assert_text (
    gb_program_run (0, COUNTED "2>&1 >/dev/null"),
    "goldbar: each of all/x.log, all/y.log: what you asked about was not recorded, so it adds nothing\n");
  gb_program_expect (0, "cli functions --each all",
                     "Traces: 3 of 5; 2 lack the table, and 0 could not be read\n");
  gb_program_expect (0, "cli sql --each all 'SELECT count(*) FROM logs' 2>&1",
                     "goldbar: each of all/x.log, all/y.log: The log has no time zone");
  /* If none has the table, the user needs to know how to record it. */
  gb_program_expect (0, "cli pivot --each all --table 'Disk Usage' 2>&1", "wpr -start");
}

static void
test_traces_in_subfolders (void)
{
  save_three ();
  g_free (gb_program_run (
    0, "mkdir -p top/a none/b; cp all/a.etl top; cp all/b.etl all/c.etl top/a; cp all/a.etl none/b"));
  gb_program_expect (1, "cli sql top 'SELECT 1'",
                     "top: at least 2 more traces lie in subfolders, such as a/b.etl");
  gb_program_expect (1, "cli info none", "such as b/a.etl. Name one of them, or ask them all with --each");
  gb_program_expect (0, "cli sql top --together 'SELECT count(*) FROM cpu_usage_sampled' 2>&1",
                     "a/c.etl was left out");
  /* Symbols are no traces, and an archive may hold anything. */
  gb_program_expect (
    0, "mv top/a top/a.etl.Symbols; mkdir top/z; echo x | gzip >top/z/notes.gz; cli info top 2>&1",
    "z/notes.gz was left out");
}

static void
test_progress_counts_traces (void)
{
  g_autofree char *script = g_find_program_in_path ("script");

  if (script == NULL)
    {
      g_test_skip ("“script” is missing");
      return;
    }
  save_three ();
  g_free (gb_test_write ("all/notes.txt", "no trace", -1));
  gb_program_expect (0, "script -qec '\"$GOLDBAR_CLI\" report --each all' /dev/null </dev/null",
                     "Reading traces… 3/3");
}

static void
test_aggregates_pool_rows (void)
{
  save_three ();
  /* The samples are at 1 to 10 ms, and at 1 to 30. */
  gb_program_expect (0,
                     SAMPLED "-k Process -d 'avg(TimeStamp)' -d 'median(TimeStamp)' -d 'p90(TimeStamp)' -d "
                             "'max(TimeStamp)' -d 'unique(Module)' -d 'unique(Trace)' -d 'unique(OS Build)'",
                     "\napp.exe,13000000,10000000,26000000,30000000,2,2,2\n");
  /* The ids 100 and 101 are in two traces, for other processes and threads. */
  gb_program_expect (
    0,
    SAMPLED
    "-d 'unique(Thread ID)' -d 'unique(Process)' -d 'unique(Recording Date)' --filter '[Thread ID]:>0'",
    "\n3,3,1\n");
  /* A share is of all traces, or of those that its row stands for. Each lasts a microsecond past its last
   * sample. */
  gb_program_expect (0, SAMPLED "-k Process -k Trace -d 'sum(% Weight)'",
                     "\napp.exe,,9.999925\napp.exe,all/b.etl,29.999700\napp.exe,all/a.etl,9.999900\n");
  gb_program_expect (0, SAMPLED "-k Process -k 'OS Build' -d 'sum(% Weight)'", "\napp.exe,22621,9.999933\n");
  gb_program_expect (2, SAMPLED "-d 'max(% Weight)'", "means nothing across traces");
  gb_program_expect (2, SAMPLED "-d TimeStamp", "sql --each");
}

/* With its ids, one trace must give what it gives by itself, and so must two copies where nothing adds up. */
static void
test_agrees_with_one_trace (void)
{
  static const char *const questions[] = {
    "--table 'CPU Usage (Precise)' -k 'New Process' -k 'New Thread Stack' -d 'sum(Waits)' -d 'avg(Waits)' -d "
    "'p95(Waits)' -d 'unique(CPU)' -d 'sum(% CPU Usage)'",
    "--table 'CPU Usage (Sampled)' -k Stack -k CPU --invert -d 'sum(Weight)' -d 'unique(Stack)' -d "
    "'min(TimeStamp)'",
    "--table 'Disk Usage' -k Process -d 'sum(Size)' -d 'peak(Size)' -d 'wavg(Size)' -d 'median(Size)' "
    "--range 1s 4s",
  };

  g_free (gb_program_run (0, "cli demo a.etl && cp a.etl b.etl"));
  for (gsize i = 0; i < G_N_ELEMENTS (questions); i++)
    {
      g_autofree char *line =
        g_strdup_printf ("cli pivot a.etl %s --format csv | sort >one && test $(wc -l <one) -gt 2 && cli "
                         "pivot a.etl --each --keep-ids %s --format csv | sort | diff one - >&2",
                         questions[i], questions[i]);

      g_free (gb_program_run (0, line));
    }

  g_autofree char *alone = gb_program_run (
    0, "cli pivot a.etl --table 'Disk Usage' -d 'peak(Size)' -d 'wavg(Size)' -d 'p99(Size)' --format csv");

  assert_text (gb_program_run (0, "cli pivot --each a.etl b.etl --table 'Disk Usage' -d 'peak(Size)' -d "
                                  "'wavg(Size)' -d 'p99(Size)' --format csv"),
               alone);
}

static void
test_bad_traces_are_named (void)
{
  save_three ();
  g_free (gb_test_write ("all/bad.etl", "not a trace", -1));
  g_free (gb_test_write ("all/notes.txt", "nor is this", -1));

  g_autofree char *errors = gb_program_run (1, SAMPLED "-d 'sum(Count)' >out");

  assert_holds (errors, "all/bad.etl");
  g_assert_null (strstr (errors, "notes.txt"));
  assert_text (gb_program_run (0, "cat out"), "sum(Count)\n400\n");
  gb_program_expect (0, SAMPLED "-d 'sum(Count)' --format json; true",
                     "{\"trace\": \"all/bad.etl\", \"computer\": null, \"os_build\": null, "
                     "\"recording_date\": null, \"error\": \"");
  gb_program_expect (1, "mkdir empty; cli sql --each empty 'SELECT 1'", "holds no trace");
  gb_program_expect (2, "cli sql --each all", "needs TRACE QUERY");
  gb_program_expect (2, "cli report --each all --shift a.etl=1s", "keeps the traces apart");
  assert_text (
    gb_program_run (
      0, "cli sql --each --together all/a.etl all/b.etl 'SELECT count(*) AS n FROM traces' --format csv"),
    "n\n2\n");
}

static void
test_only_new_files_are_read (void)
{
  save_three ();
  g_free (gb_program_run (0, SAMPLED "-d 'sum(Count)'"));
  assert_text (gb_program_run (0, NO_STORES SAMPLED "-d 'sum(Count)'; " COUNT_STORES),
               "sum(Count)\n400\n0\n");
  save_trace ("a.etl", 19041, "app.exe", 100, FRAMES (APP), 10, 50);
  save_trace ("d.etl", 19041, "app.exe", 100, FRAMES (APP), 10, 10);
  assert_text (gb_program_run (0, SAMPLED "-d 'sum(Count)'; " COUNT_STORES), "sum(Count)\n360\n2\n");
  /* Neither another question nor a damaged file gives an old answer. */
  assert_text (gb_program_run (0, SAMPLED "-d 'sum(Count)' --filter '[Thread ID]:>0'"), "sum(Count)\n70\n");
  assert_text (gb_program_run (0, "for f in \"$XDG_CACHE_HOME\"/goldbar/answers/*; do printf 123456789 "
                                  ">>\"$f\"; done; GOLDBAR_MEMORY_MB=1 " SAMPLED "-d 'sum(Count)'"),
               "sum(Count)\n360\n");
}

static void
test_new_symbols_are_noticed (void)
{
  const char *line = "cli functions --each a.etl --symbol-path \"$PWD/symbols\" --format csv | grep -c '!?'";

  g_free (gb_program_run (0, "cli demo a.etl && mv a.etl.Symbols later && mkdir symbols"));

  g_autofree char *before = gb_program_run (0, line);

  g_free (gb_program_run (0, "cp -r later/* symbols"));
  gb_program_expect (0, "cli functions --each a.etl --symbol-path \"$PWD/symbols\" --format csv",
                     "\nntoskrnl.exe!Ki");
  g_assert_cmpuint (g_ascii_strtoull (before, NULL, 10), >, 3);
}

static char *
ask (const char *sql)
{
  g_autofree char *quoted = g_shell_quote (sql);
  g_autofree char *line =
    g_strdup_printf ("cli sql --each all %s --format csv >out && tail -n +2 out", quoted);

  return gb_program_run (0, line);
}

static void
test_sql (void)
{
  save_three ();
  assert_text (ask ("SELECT count(*), avg(timestamp), count(DISTINCT trace) FROM cpu_usage_sampled WHERE "
                    "process_name LIKE 'app%'"),
               "40,13000000,2\n");
  assert_text (ask ("SELECT trace, os_build, recording_date, cpu_time FROM traces LIMIT 1"),
               "all/a.etl,19041,2024-07-01,100001000\n");
  assert_text (ask ("SELECT t.trace, count(*) FROM traces t JOIN cpu_usage_sampled USING (trace) WHERE "
                    "thread_id = 101 GROUP BY 1"),
               "all/a.etl,10\nall/c.etl,20\n");
  assert_text (
    ask ("SELECT recorded FROM sql_tables WHERE name IN ('cpu_usage_sampled', 'file_io') ORDER BY name"),
    "1\n0\n");
  gb_program_expect (0, "cli sql --each all 'SELECT * FROM cpu_usage_sampled LIMIT 1' --format csv",
                     "trace,computer,os_build,recording_date,");
  gb_program_expect (2, "cli sql --each all 'SELECT sum(percent_weight) FROM cpu_usage_sampled'",
                     "share of each row’s own trace");
  gb_program_expect (2, "cli sql --each all 'SELECT wieght FROM cpu_usage_sampled'",
                     "the nearest is “weight”");
  gb_program_expect (2, "cli sql --each all 'DELETE FROM cpu_usage_sampled'", "can only read");
}

static void
test_joins_are_remembered (void)
{
  const char *sql = "SELECT trace, max(address), avg(timestamp), NULL, min(-timestamp) FROM traces JOIN "
                    "(SELECT * FROM cpu_usage_sampled) USING (trace) GROUP BY 1";

  save_three ();

  g_autofree char *first = ask (sql);

  assert_holds (first, ",50500000,,-100000000\n");
  /* One answer for each trace, and the result; an old one that is too large goes. */
  assert_text (
    gb_program_run (0, "cd \"$XDG_CACHE_HOME/goldbar\"; rm -r stores; ls answers | wc -l; truncate -s 3G "
                       "answers/old.answer; touch -d 2020-01-01 answers/old.answer"),
    "4\n");
  assert_text (ask (sql), first);
  assert_text (gb_program_run (0, COUNT_STORES "; ls \"$XDG_CACHE_HOME/goldbar/answers\" | wc -l"), "0\n4\n");
  save_trace ("d.etl", 19041, "app.exe", 100, FRAMES (APP), 10, 10);

  g_autofree char *longer = ask (sql);
  g_autofree char *chance = ask ("SELECT random() FROM traces LIMIT 1");
  g_autofree char *other_chance = ask ("SELECT random() FROM traces LIMIT 1");

  assert_holds (longer, "all/d.etl,");
  g_assert_cmpstr (chance, !=, other_chance);
  /* A result that was cut short is not the result. */
  assert_text (
    gb_program_run (
      0, "for top in 1 9; do cli sql --each all 'SELECT trace FROM traces' --top $top | wc -l; done"),
    "2\n5\n");
}

/* A query in parentheses is never split, and so runs on all the rows. */
static void
test_split_queries_agree (void)
{
  static const char *const queries[][2] = {
    { "count(*), sum(weight), avg(timestamp), min(module), max(address), total(count)", "" },
    { "count(*), sum(weight), avg(weight), count(module)", "WHERE cpu > 5" },
    { "1, count(*)", "WHERE cpu > 5 GROUP BY 1" },
    { "lower(process_name) AS p, sum(weight) AS weight, count(DISTINCT module)",
      "GROUP BY p HAVING count(*) > 20 ORDER BY weight DESC" },
    { "s.os_build, timestamp / 50000000, max(sum(s.count), 60), count(*) count",
      "AS s WHERE os_build = '22621' GROUP BY 1, 2" },
    { "trace, max(timestamp), count(*)", "" },
    { "-timestamp AS timestamp, trace", "ORDER BY timestamp, 2 LIMIT 4" },
    { "timestamp, trace", "ORDER BY 1, 2 LIMIT 2 OFFSET 4" },
    { "DISTINCT os_build", "LIMIT 2" },
    { "length(group_concat(module)), sum(DISTINCT thread_id)", "" },
    { "timestamp * 2 AS twice", "WHERE twice < 3000000" },
    { "*", "WHERE thread_id > 0 -- busy\nORDER BY timestamp DESC, trace LIMIT 3" },
  };

  save_three ();
  for (gsize i = 0; i < G_N_ELEMENTS (queries); i++)
    {
      g_autofree char *plain =
        g_strdup_printf ("SELECT %s FROM cpu_usage_sampled %s;", queries[i][0], queries[i][1]);
      g_autofree char *whole =
        g_strdup_printf ("SELECT %s FROM (SELECT * FROM cpu_usage_sampled) %s", queries[i][0], queries[i][1]);
      g_autofree char *expected = ask (whole);

      assert_text (ask (plain), expected);
    }
}

static int
append_row (void *text, int count, char **cells, char **names)
{
  for (int i = 0; i < count; i++)
    g_string_append_printf (text, "%s%c", cells[i], i + 1 < count ? ' ' : '\n');
  return 0;
}

static void
test_sql_files (void)
{
#define VALUES                                                                                               \
  "cli sql story.etl \"SELECT 1 AS n, 2.0 AS r, 3 AS N, 4 AS mixed UNION ALL SELECT NULL, 5, 6, 'x'\" "
  g_autofree char *path = gb_test_path ("out.sqlite");
  g_autoptr (GString) text = g_string_new (NULL);
  sqlite3 *db = NULL;

  g_free (gb_fixture_save_story ());
  assert_text (gb_program_run (0, VALUES "-o out.csv && cat out.csv"), "n,r,N_2,mixed\n1,2.0,3,4\n,5,6,x\n");
  assert_text (gb_program_run (0, VALUES "-o out.JSONL && head -1 out.JSONL"),
               "{\"n\": 1, \"r\": 2.0, \"N_2\": 3, \"mixed\": 4}\n");
  assert_text (gb_program_run (0, "cli sql story.etl 'SELECT NULL AS a' -o out.csv && cat out.csv"),
               "a\n\"\"\n");
  g_free (gb_program_run (0, VALUES "-o out.sqlite && " VALUES "-o out.sqlite"));
  g_assert_cmpint (sqlite3_open (path, &db), ==, SQLITE_OK);
  sqlite3_exec (db, "SELECT sql FROM sqlite_master; SELECT typeof(n), quote(r), quote(mixed) FROM result",
                append_row, text, NULL);
  sqlite3_close (db);
  g_assert_cmpstr (text->str, ==,
                   "CREATE TABLE result (\"n\" INTEGER, \"r\" REAL, \"N_2\" INTEGER, \"mixed\" "
                   "TEXT)\ninteger 2.0 '4'\nnull 5.0 'x'\n");
  /* An address is the number that it is in SQL, however large. */
  gb_program_expect (
    0, "cli sql story.etl 'SELECT address FROM cpu_usage_sampled ORDER BY 1' -o a.csv && cat a.csv",
    "address\n-");
  gb_program_expect (2, VALUES "-o out.xlsx", ".sqlite, .csv");
  gb_program_expect (2, VALUES "--format sqlite", "needs -o");
  gb_program_expect (1, VALUES "--format csv -o story.etl", "never replaced");
  /* A query that fails leaves the old file. */
  assert_text (gb_program_run (0, "cli sql story.etl 'SELECT randomblob(2000000)' -o out.csv; cat out.csv"),
               "a\n\"\"\n");
}

static void
test_report (void)
{
  save_three ();
  save_trace ("hog.etl", 22621, "hog.exe", 100, FRAMES (APP), 3000, 3125);
  gb_program_expect (0, "cli report --each all --format csv --rows outliers",
                     "\nall/hog.etl,program_percent,hog.exe,96.000,0.000,");
  assert_text (
    gb_program_run (0, "cli report --each all --format csv --rows outliers | grep -v b.etl | cut -d, -f1,2"),
    "trace,measure\nall/hog.etl,finding\nall/hog.etl,busy_percent\nall/hog.etl,program_percent\n");
  gb_program_expect (0, "cli report --each all", "None is in more than one trace.");
  gb_program_expect (0, "cli report --each all", "Traces that stand out\n  all/hog.etl\n");
  gb_program_expect (0, "cli report --each all", "hog.exe used 96% of one CPU, and ran in 1 of 4 traces");
  gb_program_expect (0, "cli report --each all --top 1", "  … 3 more; --top shows more\n");
  assert_text (gb_program_run (0, "cli report --each all --top 2 --format csv --rows programs"),
               "program,cpu_time,percent,trace_count,busiest_trace\nhog.exe,3000000000,98.039,1,all/"
               "hog.etl\napp.exe,40000000,1.307,2,all/b.etl\n");
  save_trace ("hog2.etl", 22621, "HOG.exe", 100, FRAMES (APP), 3000, 3125);
  gb_program_expect (
    0, "cli report --each all --format json",
    "\"trace_count\": 2, \"checked_count\": 5, \"traces\": [\"all/hog.etl\", \"all/hog2.etl\"]");
  gb_program_expect (0, "cli report --each all --format html", "<td class=\"number\">2 of 5</td>");
  gb_program_expect (0, "cli report --each all --format csv", "\nall/a.etl,,19041,2024-07-01,,");
}

static void
test_real_folder (void)
{
  g_autofree char *folder = gb_test_find_shared ("traces");

  if (folder == NULL)
    return;

  g_autofree char *line =
    g_strdup_printf ("cd '%s'; cli report --each bigfiles/slow-ppt-2011.zip wooengine "
                     "perfview/net.4.5.2.x64.etl perfview/net.4.5.x86.etl.zip s4/CldFlt2-unflushed.etl",
                     folder);
  g_autofree char *report = gb_program_run (0, line);

  assert_holds (report, "froze for 1.154 s (in 1 of");
  assert_holds (report, "WooEngineCore.exe used 61% of one CPU");
  assert_holds (report, "Nothing to analyse");
  g_assert_null (strstr (report, "PerfView.exe used"));
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/each/names-merge", test_names_merge);
  gb_test_add ("/each/aggregates-pool-rows", test_aggregates_pool_rows);
  gb_test_add ("/each/agrees-with-one-trace", test_agrees_with_one_trace);
  gb_test_add ("/each/bad-traces-are-named", test_bad_traces_are_named);
  gb_test_add ("/each/only-new-files-are-read", test_only_new_files_are_read);
  gb_test_add ("/each/new-symbols-are-noticed", test_new_symbols_are_noticed);
  gb_test_add ("/each/sql", test_sql);
  gb_test_add ("/each/split-queries-agree", test_split_queries_agree);
  gb_test_add ("/each/sql-files", test_sql_files);
  gb_test_add ("/each/report", test_report);
  gb_test_add ("/each/real-folder", test_real_folder);
  gb_test_add ("/each/samples-weigh-their-time", test_samples_weigh_their_time);
  gb_test_add ("/each/partial-traces-dilute-nothing", test_partial_traces_dilute_nothing);
  gb_test_add ("/each/notes-are-few", test_notes_are_few);
  gb_test_add ("/each/traces-in-subfolders", test_traces_in_subfolders);
  gb_test_add ("/each/progress-counts-traces", test_progress_counts_traces);
  gb_test_add ("/each/joins-are-remembered", test_joins_are_remembered);
  return gb_test_run ();
}
