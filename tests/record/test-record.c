/* Recording with wpr, against a stand-in: no test here has met the real one. */
#include "app/record/gb-log-tail.h"
#include "app/record/gb-stop-conditions.h"
#include "app/record/gb-wpr-commands.h"
#include "model/table/gb-table-registry.h"
#include "tests/record/gb-stand-in.h"
#include "tests/support/gb-program.h"

#define SECONDS(count) ((gint64) ((count) *G_USEC_PER_SEC))
/* For the shell. It gives up after a minute. */
#define AWAIT(condition)                                                                                     \
  "n=0; until " condition "; do n=$((n + 1)); [ $n -lt 1200 ] || exit 9; sleep 0.05; done; "
#define START(options)                                                                                       \
  "\"$GOLDBAR_CLI\" record -o t.etl " options " 2>said & " AWAIT ("grep -qs Recording said")
#define HEAP "--scenario heap --process app"
#define PROFILE(name, mode) "<Profile Name=\"" name "\" LoggingMode=\"" mode "\"/>"
#define WPRP(profiles)                                                                                       \
  "<WindowsPerformanceRecorder><Profiles>" profiles "</Profiles></WindowsPerformanceRecorder>"

/* With the instance, which is random, as I. */
static char *
list_calls (void)
{
  return gb_program_run (
    0, "sed \"s/-instancename|Goldbar[0-9a-f]*\\$/I/; s,$GOLDBAR_TEST_FOLDER/,,g\" wpr/calls; : >wpr/calls");
}

/* What is left in the test's folder, on the stand-in's machine, and of the journal. */
static char *
list_remains (void)
{
  return gb_program_run (
    0, "for f in t.* wpr/running-* wpr/boot-* wpr/heap-* state/goldbar/recording state/goldbar/*.wprp; do "
       "[ ! -e \"$f\" ] || printf '%s ' \"$f\"; done | sed 's/Goldbar[0-9a-f]*/I/'");
}

static void
expect (int status, const char *line, const char *part)
{
  gb_stand_in_set_up ();
  gb_program_expect (status, line, part);
}

static void
test_command_and_marks (void)
{
  expect (0,
          "cli record -o t.etl --package p.wpapk -- sh -c 'echo -x one >>t.etl.marks; echo >>t.etl.marks; "
          "exit 7' 2>&1",
          "Stopping: the command ended with status 7.");
  assert_text (list_calls (), "-start|CPU|-filemode|-recordtempto|t.etl.recording|I\n"
                              "-marker| -x one|I\n-marker|#2|I\n-stop|t.etl|Goldbar|I\n");
  assert_text (list_remains (), "t.etl ");
  expect (0, "cli check p.wpapk", "Fit to analyse");
  expect (1, "cli record -o t.etl -- true", "a recording replaces nothing");
  expect (1, "cli record -o u.etl -- no-such-program", "there is no program");
  assert_text (list_calls (), "");
  expect (0, "cli record -o v.etl --package v.wpapk -- true 2>&1 | tail -n 1", "Saved the package v.wpapk.");
}

/* The stand-in knows only the documented profiles. */
static void
test_scenarios (void)
{
  for (const GbScenario *scenario = gb_scenarios_list (); scenario->name != NULL; scenario++)
    {
      g_autofree char *line = g_strdup_printf (
        "cli record --print --scenario %s %s >steps && sed '1,/^----- /d' steps >goldbar.wprp && "
        "wpr() { \"$GOLDBAR_WPR\" \"$@\"; } && set -e && "
        "eval \"$(sed '/^----- /q' steps | grep '^    wpr' | grep -v -e -stop)\" && echo done",
        scenario->name, scenario->traces_heap ? "--process app.exe" : "");

      expect (0, line, "done");
      assert_text (list_remains (), "");
      g_assert_nonnull (gb_tables_find (scenario->table, NULL));
    }
  gb_program_expect (0, "cli record --print --scenario leak", "Repeat the action that leaks");
  expect (0, "cli record --print --ring --seconds 1.5 -- 'my app.exe' 'a&b'",
          "start \"\" /wait \"my app.exe\" \"a&b\"\n\n4. Let it record:\n\n    timeout /t 2\n");
}

static void
test_profiles (void)
{
  g_free (gb_test_write ("two.wprp",
                         WPRP (PROFILE ("A", "File") PROFILE ("B", "File") PROFILE ("B", "Memory")), -1));
  expect (2, "cli record -o t.etl --wprp two.wprp", "has the profiles A, B");
  expect (0, "cli record -o t.etl --ring --wprp two.wprp --seconds 0.01 2>&1", "the time is up");
  assert_text (list_calls (), "-start|two.wprp!B|I\n-stop|t.etl|Goldbar|I\n");
  expect (0, "cli record --print --wprp 'two.wprp!A'", "----- two.wprp -----\n<WindowsPerformanceRecorder>");
  expect (0, "touch wpr/refuses-files; cli record -o u.etl --ring --scenario delay -- true 2>&1",
          "so this records GeneralProfile");
  assert_text (
    list_calls (),
    "-start|u.etl.recording/goldbar.wprp!Goldbar|I\n-start|GeneralProfile|I\n-stop|u.etl|Goldbar|I\n");
}

static void
test_wrong_choices (void)
{
  static const char *const cases[][2] = {
    { "cli record", "-o must name" },
    { "cli record -o t.etl app", "comes after “--”" },
    { "cli record -o t.etl --scenario heap", "give the name of the program" },
    { "cli record --print --scenario leaks", "pool          A pool leak. If memory runs out" },
    { "cli record --print -- /bin/true", "/bin/true is no path on Windows" },
    { "cli record -o t.etl --scenario boot --ring", "stopped by hand" },
    { "cli record -o t.etl --cpu-above 150%", "below 100" },
    { "cli record -o t.etl --log a --pattern '('", "not a regular expression" },
    { "cli record --print --cpu-above 80", "wpr alone cannot stop" },
    { "GOLDBAR_WPR= cli record -o t.etl --scenario pool", "only Windows can record this" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    expect (2, cases[i][0], cases[i][1]);
  assert_text (list_remains (), "");
}

static void
test_heap_setting (void)
{
  /* The simulated boot has no heap events. */
  expect (3, "printf boot >wpr/demo; cli record -o t.etl " HEAP " -- test -e wpr/heap-app.exe 2>&1",
          "must be repeated");
  assert_text (list_remains (), "t.etl ");
  expect (3, "rm t.etl; touch wpr/heap-app.exe; cli record -o t.etl " HEAP " -- true 2>&1",
          "It has no Heap Allocations");
  assert_text (list_remains (), "t.etl wpr/heap-app.exe ");
}

static void
test_others_recordings (void)
{
  expect (1, "touch wpr/running-default wpr/busy; cli record -o t.etl " HEAP, "another recording is running");
  assert_text (list_calls (),
               "-HeapTracingConfig|app.exe\n-HeapTracingConfig|app.exe|enable\n-HeapTracingConfig|app.exe\n"
               "-start|Heap|-start|VirtualAllocation|-filemode|-recordtempto|t.etl.recording|I\n"
               "-HeapTracingConfig|app.exe|disable\n");
  assert_text (list_remains (), "wpr/running-default ");
  expect (
    0, "rm wpr/busy; " START ("") "cli record -o u.etl 2>&1; cli record --finish 2>&1; kill -INT $!; wait $!",
    "stop that first\ngoldbar: another Goldbar is recording");
  assert_text (list_remains (), "t.etl wpr/running-default ");
}

static void
test_killed (void)
{
  expect (0, START (HEAP) "kill -KILL $!; " AWAIT ("[ ! -e t.etl.marks ]") "cli check t.etl",
          "Fit to analyse");
  assert_text (list_remains (), "t.etl ");
  /* The agent is its only child. */
  expect (0, "rm t.etl said; " START (HEAP) "kill -KILL $(cat /proc/$!/task/*/children); wait $!; cat said",
          "Another stops the recording");
  assert_text (list_remains (), "t.etl ");
}

static void
test_failing_stop (void)
{
  expect (0, "printf x >wpr/fails-stop; cli record -o t.etl -- true 2>&1", "state/goldbar/Goldbar");
  assert_text (list_remains (), "");
  expect (1, "printf xx >wpr/fails-stop; cli record -o t.etl " HEAP " -- true", "not enough space");
  assert_text (list_remains (), "");
  expect (1, "printf xx >wpr/fails-stop; printf x >wpr/fails-cancel; cli record -o t.etl -- true",
          "could not be stopped");
  expect (1, "cli record -o u.etl", "is not finished");
  expect (0, "cli record --finish 2>&1", "Saved");
  assert_text (list_remains (), "t.etl ");
}

static void
test_full_disk (void)
{
  expect (1, "cli record -o t.etl --keep-free 9000000GB", "the disk is nearly full");
  assert_text (list_calls (), "");
  expect (0, "touch wpr/huge; cli record -o t.etl 2>&1", "Stopping: the disk is nearly full");
  assert_text (list_remains (), "t.etl ");
}

static void
test_boot (void)
{
  expect (0, "cli record -o t.etl --scenario boot 2>&1", "Choose Restart");
  assert_text (list_remains (), "wpr/boot-I state/goldbar/recording state/goldbar/goldbar.wprp ");
  expect (
    0,
    "xmllint state/goldbar/goldbar.wprp | grep -c 'MaximumFileSize Value=.[1-9][0-9]*. FileMode=.Sequential'",
    "2");
  expect (1, "cli record --finish", "has not restarted");
  assert_text (list_remains (), "");
  expect (0, "cli record -o t.etl --scenario boot 2>&1; touch wpr/restarted; cli record --finish 2>&1",
          "Fit to analyse");
  assert_text (list_calls (), "-boottrace|-addboot|state/goldbar/"
                              "goldbar.wprp!Goldbar|-filemode|I\n-boottrace|-stopboot|t.etl|Goldbar|I\n");
  assert_text (list_remains (), "t.etl ");
}

static void
test_boot_limit (void)
{
  g_autoptr (GBytes) xml = gb_wpr_make_boot_profile (G_GUINT64_CONSTANT (6) << 30);

  assert_holds ((const char *) g_bytes_get_data (xml, NULL), "Value=\"3072\"");
  expect (0, "touch wpr/refuses-files; cli record -o t.etl --scenario boot 2>&1",
          "so this records GeneralProfile");
  assert_text (list_calls (), "-boottrace|-addboot|state/goldbar/goldbar.wprp!Goldbar|-filemode|I\n"
                              "-boottrace|-addboot|GeneralProfile|-filemode|I\n");
}

static void
test_log (void)
{
  expect (
    0,
    "echo 'ERROR 1' >log; " START (
      "--log log --pattern 'ERROR [0-9]'") "printf 'fine\\r\\nERROR 2\\r\\n' >>log; wait $!; cat wpr/calls",
    "-marker|the log says “ERROR 2”|");
}

static char *
read_lines (GbLogTail *tail, gint64 now_us)
{
  g_auto (GStrv) lines = gb_log_tail_read (tail, now_us);

  return g_strjoinv ("|", lines);
}

static void
test_log_tail (void)
{
  g_autofree char *path = gb_test_path ("log");
  g_autoptr (GbLogTail) tail = gb_log_tail_new (path);

  assert_text (read_lines (tail, 0), "");
  g_free (gb_test_write ("log", "a\xff\nb", -1));
  assert_text (read_lines (tail, 0), "a�");
  g_free (gb_test_write ("log", "a\xff\nbc", -1));
  assert_text (read_lines (tail, SECONDS (0.5)), "");
  assert_text (read_lines (tail, SECONDS (1.5)), "bc");
  /* Replaced by a longer one, as PowerShell writes it, that ends in half a character. */
  g_free (gb_test_write ("log", "\xff\xfex\0\r\0\n\0\xe9", 9));
  assert_text (read_lines (tail, SECONDS (2)), "x");
  g_free (gb_test_write ("log", "\xff\xfex\0\r\0\n\0\xe9\0\n\0", 12));
  assert_text (read_lines (tail, SECONDS (2)), "é");
}

static GbCpuTimes simulated_times;

static gboolean
read_simulated_times (GbCpuTimes *times)
{
  *times = simulated_times;
  return TRUE;
}

static void
test_cpu_level (void)
{
  /* For each half second. A dip, or a step at the level, starts the count anew. */
  static const guint percents[] = { 10, 95, 95, 95, 80, 95, 95, 95, 81 };
  g_autoptr (GbRecordPlan) plan = gb_record_plan_new (
    &(GbRecordChoices){ .cpu_percent = (char *) "80 %", .cpu_seconds = (char *) "2" }, TRUE, NULL);
  g_autoptr (GbStopConditions) conditions = gb_stop_conditions_new (plan, read_simulated_times, 0);
  GbCpuTimes real;
  gboolean is_event;

  for (gsize i = 0; i < G_N_ELEMENTS (percents); i++)
    {
      simulated_times = (GbCpuTimes){ simulated_times.busy + percents[i], simulated_times.total + 100 };
      assert_text (gb_stop_conditions_check (conditions, SECONDS (0.5 * (double) (i + 1)), &is_event),
                   i + 1 == G_N_ELEMENTS (percents) ? "CPU use stayed above 80% for 2 s" : NULL);
    }
  g_assert_true (is_event);
  g_assert_true (gb_platform_read_cpu_times (&real));
  g_assert_true (real.busy > 0 && real.busy <= real.total);
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/record/command-and-marks", test_command_and_marks);
  gb_test_add ("/record/scenarios", test_scenarios);
  gb_test_add ("/record/profiles", test_profiles);
  gb_test_add ("/record/wrong-choices", test_wrong_choices);
  gb_test_add ("/record/heap-setting", test_heap_setting);
  gb_test_add ("/record/others-recordings", test_others_recordings);
  gb_test_add ("/record/killed", test_killed);
  gb_test_add ("/record/failing-stop", test_failing_stop);
  gb_test_add ("/record/full-disk", test_full_disk);
  gb_test_add ("/record/boot", test_boot);
  gb_test_add ("/record/boot-limit", test_boot_limit);
  gb_test_add ("/record/log", test_log);
  gb_test_add ("/record/log-tail", test_log_tail);
  gb_test_add ("/record/cpu-level", test_cpu_level);
  return gb_test_run ();
}
