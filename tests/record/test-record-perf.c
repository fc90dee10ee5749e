/* Recording with the real perf, and the reading of what only such recordings have. */
#include <unistd.h>

#include "tests/perf/gb-perf-fixture.h"
#include "tests/support/gb-program.h"

#define TIMED(ids, cpu, ms, text) HEAD ("app", ids, cpu, ms) "PERF_RECORD_" text "\n"
#define AS_NOBODY "setpriv --reuid=65534 --regid=65534 --clear-groups "
#define MARKING "sh -c 'echo Début >>t.data.marks; ./contended'"

/* Copies the programs to where any user can run them. Skips the test unless @probe succeeds. */
static gboolean
prepare (const char *probe)
{
  g_autofree char *built = g_test_build_filename (G_TEST_BUILT, "contended", NULL);
  g_autofree char *absolute = g_canonicalize_filename (built, NULL);
  g_autofree char *line = g_strdup_printf (
    "cp '%s' . && ln -s \"$GOLDBAR_CLI\" . && chmod 777 . && { %s; } >/dev/null 2>&1 && echo yes; true",
    absolute, probe);
  g_autofree char *answer = gb_program_run (0, line);

  g_unsetenv ("GOLDBAR_WPR");
  if (*answer == '\0')
    g_test_skip_printf ("this fails here: %s", probe);
  return *answer != '\0';
}

static gint64
ask_number (const char *start, const char *query)
{
  g_autofree char *quoted = g_shell_quote (query);
  g_autofree char *line =
    g_strdup_printf ("%s./goldbar-cli sql t.data %s --format csv | tail -1", start, quoted);
  g_autofree char *answer = gb_program_run (0, line);

  return g_ascii_strtoll (answer, NULL, 10);
}

static void
test_finds_lock (void)
{
  if (!prepare ("perf record -N -a -e sched:sched_switch -o probe true"))
    return;
  gb_program_expect (0, "cli record -o t.data --scenario delay -- " MARKING " 2>&1 || [ $? = 3 ]", "Saved");
  gb_program_expect (0, "cli pivot t.data --table Marks -k Mark", "Début");

  g_autofree char *locks = gb_program_run (
    0, "cli pivot t.data --table 'Lock Contention' --filter '[Process]:~=\"contended\"' --depth 60");

  assert_holds (locks, "contended!run_clerk");
  assert_holds (locks, "libc.so");
  g_assert_null (strstr (locks, "futex_wake"));
  gb_program_expect (0, "cli pivot t.data --table Marks -k Mark", "Command: sh (");
}

/* The stack of a wait needs permission. What is left shows that the threads wait, and what runs meanwhile. */
static void
test_unprivileged (void)
{
  const char *user = geteuid () == 0 ? AS_NOBODY "env HOME=\"$PWD\" TMPDIR=\"$PWD\" " : "";
  g_autofree char *probe =
    g_strconcat (user, "perf record -N -e cpu-clock:u -o \"$PWD/probe\" ./goldbar-cli --version && ! ", user,
                 "perf record -N -a -o probe true", NULL);
  g_autofree char *record =
    g_strconcat (user, "./goldbar-cli record -o t.data --scenario delay -- " MARKING " 2>&1", NULL);
  g_autofree char *functions = g_strconcat (user, "./goldbar-cli functions t.data --top 1", NULL);

  if (!prepare (probe))
    return;
  gb_program_expect (0, record, "With “sudo goldbar-cli record”");
  gb_program_expect (0, functions, "contended!write_ledger");
  g_assert_cmpint (ask_number (user, "SELECT count(*) FROM marks WHERE mark = 'Début'"), ==, 1);
  /* Each of the 90 turns sleeps for 2 ms. */
  g_assert_cmpint (ask_number (user, "SELECT count(*) FROM cpu_usage_precise WHERE waits >= 1900000"), >=,
                   80);
}

static void
test_ring_and_interrupt (void)
{
  if (!prepare ("perf record -N -e cpu-clock:u -o probe true"))
    return;
  gb_program_expect (
    0,
    "\"$GOLDBAR_CLI\" record -o t.data --ring --scenario delay -- sh -c './contended; kill -INT $PPID' 2>&1; "
    "ls t.data*; cli processes t.data",
    "contended");
  gb_program_expect (0, "perf evlist -v -i t.data", "write_backward: 1");
}

static void
test_half_switches (void)
{
  /* clang-format off */
  g_autoptr (GbTrace) trace = gb_perf_fixture_open (
    TIMED ("5/5", "0", "000", "SWITCH IN")
    TIMED ("5/5", "0", "002", "SWITCH OUT")
    TIMED ("5/6", "0", "003", "SWITCH IN")
    TIMED ("5/6", "0", "004", "SWITCH OUT preempt")
    TIMED ("5/6", "1", "006", "SWITCH IN")
    TIMED ("5/6", "1", "007", "EXIT(5:6):(5:5)")
    TIMED ("5/5", "1", "009", "SWITCH IN")
    TIMED ("5/5", "1", "010", "SWITCH OUT")
    "\n# goldbar mark: 70012000000 late%20one\n# goldbar mark: x\n");
  /* clang-format on */

  assert_rows (trace, PRECISE, "Switch-In Time,New Thread Id,Waits,Ready,CPU Usage (in view)",
               "0|5|||2\n3|6|||1\n6|6|0|2|1\n9|5|7||1\n");
  assert_rows (trace, "Marks", "Time,Mark", "12|late one\n");
  assert_defects (trace, "");
}

/* CPU 1 overwrote what it had before 4 ms. The switch at 1 ms is older than any sample. */
static void
test_ragged_ring (void)
{
  /* clang-format off */
  g_autoptr (GbTrace) trace = gb_perf_fixture_open (
    "# cmdline : perf record -a -g\n"
    "# event : name = cpu-clock, , write_backward = 1\n"
    TIMED ("5/5", "0", "001", "SWITCH_CPU_WIDE OUT          next pid/tid:     7/7")
    SAMPLE ("app", "7/7", "002")
    HEAD ("app", "8/8", "1", "004") "1000000 cpu-clock: \n"
    TIMED ("7/7", "0", "005", "SWITCH_CPU_WIDE OUT preempt  next pid/tid:     5/5")
    TIMED ("5/5", "0", "005", "SWITCH_CPU_WIDE IN           prev pid/tid:     7/7")
    TIMED ("5/5", "0", "008", "SWITCH_CPU_WIDE OUT          next pid/tid:     7/7")
    "\n# goldbar mark: 70001000000 gone\n# goldbar mark: 70003000000 kept\n");
  /* clang-format on */

  g_assert_cmpint (gb_trace_get_info (trace)->recorded.start_ns, ==, MS (2));
  assert_rows (trace, PRECISE, "Switch-In Time,New Thread Id,Ready", "3|5|\n6|7|3\n");
  assert_rows (trace, "Marks", "Time,Mark", "1|kept\n");
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/record-perf/finds-lock", test_finds_lock);
  gb_test_add ("/record-perf/unprivileged", test_unprivileged);
  gb_test_add ("/record-perf/ring-and-interrupt", test_ring_and_interrupt);
  gb_test_add ("/record-perf/half-switches", test_half_switches);
  gb_test_add ("/record-perf/ragged-ring", test_ragged_ring);
  return gb_test_run ();
}
