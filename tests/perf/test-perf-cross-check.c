/* Records perf-workload with the installed perf, and compares with perf's own analysis. Both read the same
 * events, so the times must agree to the microsecond however busy the machine is. */
#include <json-glib/json-glib.h>

#include "model/tables/gb-switch.h"
#include "tests/perf/gb-perf-fixture.h"
#include "tests/perf/perf-workload.h"

#define ARGUMENTS(...) ((const char *const[]){ __VA_ARGS__, NULL })
#define RECORD_SWITCHES                                                                                      \
  "perf", "record", "--quiet", "--no-buildid", "--no-buildid-cache", "-e", "sched:sched_switch"
/* The kernel's constant for the first pid namespace. */
#define FIRST_PID_NAMESPACE "pid:[4026531836]"
/* A kernel may withhold the events of some threads, and with them a few of our switch-ins. */
#define MIN_ROUNDS (WORKLOAD_ROUNDS / 2)

typedef struct
{
  char *path;
  GbTrace *trace;
  gint64 waiter;
  gint64 worker;
  gint64 bystander;
} Recording;

/* A line of `perf sched timehist`: one run, with the absence before it. */
typedef struct
{
  gint64 tid;
  gint64 end_us;
  gint64 absence_us;
  gint64 delay_us;
  gint64 run_us;
} Run;

static void
clear_recording (Recording *recording)
{
  g_free (recording->path);
  g_clear_pointer (&recording->trace, gb_trace_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Recording, clear_recording)

static char *
try_command (const char *const *arguments, GError **error)
{
  g_autofree char *output = NULL;
  g_autofree char *complaints = NULL;
  int status;

  if (!g_spawn_sync (NULL, (char **) arguments, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &output, &complaints,
                     &status, error))
    return NULL;
  if (g_spawn_check_wait_status (status, error))
    return g_utf8_make_valid (output, -1);
  g_prefix_error (error, "%.200s: ", g_strdelimit (complaints, "\n", ' '));
  return NULL;
}

static char *
run_command (const char *const *arguments)
{
  g_autoptr (GError) error = NULL;
  char *output = try_command (arguments, &error);

  g_assert_no_error (error);
  return output;
}

/* Skips the test and returns FALSE where it cannot. */
static gboolean
record (Recording *recording, const char *scope)
{
  g_autofree char *namespace = g_file_read_link ("/proc/self/ns/pid", NULL);
  g_autofree char *probe = gb_test_path ("probe.data");
  g_autoptr (GError) error = NULL;
  g_autofree char *probed =
    try_command (ARGUMENTS (RECORD_SWITCHES, "-a", "-m", "8M", "-o", probe, "true"), &error);

  if (probed == NULL)
    {
      g_test_skip_printf ("perf is absent or may not trace: %s", error->message);
      return FALSE;
    }
  if (g_strcmp0 (namespace, FIRST_PID_NAMESPACE) != 0)
    {
      g_test_skip ("in a pid namespace, the program's ids are not the scheduler's");
      return FALSE;
    }
  recording->path = gb_test_path ("perf.data");

  g_autofree char *ids =
    run_command (ARGUMENTS (RECORD_SWITCHES, "-e", "sched:sched_waking", "-e", "sched:sched_wakeup_new", "-e",
                            "cpu-clock/period=1000000/", "-g", scope, "-m", "8M", "-o", recording->path,
                            g_test_get_filename (G_TEST_BUILT, "perf-workload", NULL)));
  char *next = ids;

  recording->waiter = g_ascii_strtoll (next, &next, 10);
  recording->worker = g_ascii_strtoll (next, &next, 10);
  recording->bystander = g_ascii_strtoll (next, &next, 10);
  g_assert_cmpint (recording->bystander, >, 0);
  recording->trace = gb_fixture_open_path (recording->path);
  g_assert_cmpuint (gb_fixture_count_defects (recording->trace, GB_DEFECT_UNREADABLE_LINE), ==, 0);
  if (gb_trace_get_info (recording->trace)->lost_events == 0)
    return TRUE;
  g_test_skip ("the machine is so busy that perf lost events");
  return FALSE;
}

static gint64
fetch_number (const GMatchInfo *match, int group)
{
  g_autofree char *text = g_match_info_fetch (match, group);
  g_autoptr (GString) digits = g_string_new (text);

  g_string_replace (digits, ".", "", 0);
  return g_ascii_strtoll (digits->str, NULL, 10);
}

static GArray *
ask_timehist (const Recording *recording)
{
  g_autofree char *text =
    run_command (ARGUMENTS ("perf", "sched", "timehist", "--no-call-graph", "-i", recording->path));
  g_autoptr (GRegex) line = g_regex_new (
    "^ *(\\d+\\.\\d{6}) \\[\\d+\\] .*\\[(\\d+)\\] +(\\d+\\.\\d{3}) +(\\d+\\.\\d{3}) +(\\d+\\.\\d{3})",
    G_REGEX_MULTILINE, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  GArray *runs = g_array_new (FALSE, FALSE, sizeof (Run));

  for (g_regex_match (line, text, 0, &match); g_match_info_matches (match); g_match_info_next (match, NULL))
    {
      Run run = { fetch_number (match, 2), fetch_number (match, 1), fetch_number (match, 3),
                  fetch_number (match, 4), fetch_number (match, 5) };

      if (run.tid == recording->waiter || run.tid == recording->worker || run.tid == recording->bystander)
        g_array_append_val (runs, run);
    }
  return runs;
}

/* On perf's clock. */
static gint64
ask_time_zero (const Recording *recording)
{
  g_autofree char *times =
    run_command (ARGUMENTS ("perf", "script", "--ns", "-F", "time", "-i", recording->path));
  gint64 earliest_ns = G_MAXINT64;

  for (char *at = times; strchr (at, '.') != NULL; at++)
    {
      gint64 seconds = g_ascii_strtoll (at, &at, 10);
      gint64 time_ns = seconds * GB_NS_PER_S + g_ascii_strtoll (at + 1, &at, 10);

      earliest_ns = MIN (earliest_ns, time_ns);
    }
  return earliest_ns;
}

static const Run *
find_run (const GArray *runs, gint64 tid, gint64 end_us)
{
  for (guint i = 0; i < runs->len; i++)
    if (g_array_index (runs, Run, i).tid == tid && g_array_index (runs, Run, i).end_us == end_us)
      return &g_array_index (runs, Run, i);
  g_error ("perf knows no run of thread %" G_GINT64_FORMAT " that ends at %" G_GINT64_FORMAT, tid, end_us);
}

static void
compare_with_timehist (const Recording *recording, GbSlice *slice)
{
  static const GbColumn next_state = { .stored = "next", .bits = GB_DEPARTURE_STATE };
  g_autoptr (GArray) runs = ask_timehist (recording);
  gint64 zero_ns = ask_time_zero (recording);
  const gint64 *tids = gb_perf_fixture_load (slice, "New Thread Id");
  const gint64 *starts = gb_perf_fixture_load (slice, "Switch-In Time");
  const gint64 *ends = gb_perf_fixture_load (slice, "Next Switch-Out Time");
  const gint64 *states = gb_slice_load (slice, &next_state, NULL, NULL);
  const gint64 *waits = gb_perf_fixture_load (slice, "Waits");
  const gint64 *readies = gb_perf_fixture_load (slice, "Ready");
  guint n_runs = 0;
  guint n_delays = 0;

  for (guint32 row = 0; row < slice->n_rows; row++)
    {
      /* perf prints a run at its end, and has no id for a thread that is gone by then. */
      if ((tids[row] != recording->waiter && tids[row] != recording->worker &&
           tids[row] != recording->bystander) ||
          states[row] == GB_NULL || states[row] == GB_THREAD_TERMINATED || waits[row] == GB_NULL)
        continue;

      const Run *run = find_run (runs, tids[row], (zero_ns + ends[row]) / GB_NS_PER_US);

      g_assert_cmpint ((ends[row] - starts[row]) / GB_NS_PER_US, ==, run->run_us);
      g_assert_cmpint ((waits[row] + (readies[row] != GB_NULL ? readies[row] : 0)) / GB_NS_PER_US, ==,
                       run->absence_us);
      n_runs++;
      /* perf has a delay only after a wake that follows the switch-out. */
      if (waits[row] == 0 || readies[row] == GB_NULL)
        continue;
      g_assert_cmpint (readies[row] / GB_NS_PER_US, ==, run->delay_us);
      n_delays++;
    }
  g_test_message ("Of perf's %u runs, %u agree in run time and Waits + Ready, and %u of those in Ready",
                  runs->len, n_runs, n_delays);
  g_assert_cmpuint (n_delays, >=, MIN_ROUNDS);
}

/* From the first to the last of the waiter's waits for an answer, bar one at either end. */
static GbRange
find_rounds (const Recording *recording, GbSlice *slice)
{
  const gint64 *tids = gb_perf_fixture_load (slice, "New Thread Id");
  const gint64 *wakers = gb_perf_fixture_load (slice, "Readying Thread Id");
  const gint64 *starts = gb_perf_fixture_load (slice, "Switch-In Time");
  const gint64 *waits = gb_perf_fixture_load (slice, "Waits");
  g_autoptr (GArray) answers = g_array_new (FALSE, FALSE, sizeof (gint64));

  for (guint32 row = 0; row < slice->n_rows; row++)
    if (tids[row] == recording->waiter && wakers[row] == recording->worker && waits[row] >= WORKLOAD_SLEEP_NS)
      g_array_append_val (answers, starts[row]);
  g_test_message ("The worker ended %u of the waiter's waits, in %u rounds", answers->len, WORKLOAD_ROUNDS);
  g_assert_cmpuint (answers->len, >=, MIN_ROUNDS);
  return (GbRange){ g_array_index (answers, gint64, 1), g_array_index (answers, gint64, answers->len - 3) };
}

static void
check_chain (const Recording *recording, GbRange range)
{
  g_autofree char *tid = g_strdup_printf ("%" G_GINT64_FORMAT, recording->waiter);
  g_autofree char *from = g_strdup_printf ("%" G_GINT64_FORMAT "ns", range.start_ns);
  g_autofree char *to = g_strdup_printf ("%" G_GINT64_FORMAT "ns", range.end_ns);
  g_autofree char *worker = g_strdup_printf (WORKLOAD_WORKER " (%" G_GINT64_FORMAT ")", recording->worker);
  g_autofree char *text = run_command (ARGUMENTS (g_getenv ("GOLDBAR_CLI"), "why", recording->path,
                                                  "--thread", tid, "--range", from, to, "--format", "json"));
  g_autoptr (JsonNode) root = json_from_string (text, NULL);
  JsonArray *segments = json_object_get_array_member (json_node_get_object (root), "segments");
  gint64 at_ns = range.start_ns;
  gint64 worker_ns = 0;
  gint64 working_ns = 0;
  gint64 bystander_ns = 0;

  for (guint i = 0; i < json_array_get_length (segments); i++)
    {
      JsonObject *segment = json_array_get_object_element (segments, i);
      gint64 length_ns = json_object_get_int_member (segment, "end") - at_ns;

      g_assert_cmpint (json_object_get_int_member (segment, "start"), ==, at_ns);
      at_ns += length_ns;
      if (json_object_get_int_member (segment, "thread") == recording->bystander)
        bystander_ns += length_ns;
      if (g_strcmp0 (json_object_get_string_member (segment, "process"), worker) != 0)
        continue;
      worker_ns += length_ns;
      if (g_str_equal (json_object_get_string_member (segment, "state"), "running"))
        working_ns += length_ns;
    }
  g_test_message (
    "Of a chain of %.3f ms, the worker has %.3f ms and runs for %.3f ms; the bystander has %.3f ms",
    (double) gb_range_length (range) / GB_NS_PER_MS, (double) worker_ns / GB_NS_PER_MS,
    (double) working_ns / GB_NS_PER_MS, (double) bystander_ns / GB_NS_PER_MS);
  g_assert_cmpint (at_ns, ==, range.end_ns);
  g_assert_cmpint (working_ns, >=, (gint64) MIN_ROUNDS / 2 * WORKLOAD_WORK_NS);
  /* Without the kernel's symbols, nothing shows that a wake came from an interrupt. */
  if (strstr (text, "!try_to_wake_up") != NULL)
    g_assert_cmpint (bystander_ns, <, working_ns / 10);
}

static void
test_system_wide (void)
{
  g_auto (Recording) recording = { 0 };

  if (!record (&recording, "--all-cpus"))
    return;

  g_autoptr (GbSlice) slice = gb_perf_fixture_slice (recording.trace, PRECISE);
  g_autofree char *sampled = gb_fixture_count (recording.trace, "Process Name");

  g_assert_cmpuint (gb_fixture_count_defects (recording.trace, GB_DEFECT_NOT_SYSTEM_WIDE), ==, 0);
  assert_holds (sampled, WORKLOAD_WORKER " =");
  compare_with_timehist (&recording, slice);
  check_chain (&recording, find_rounds (&recording, slice));
}

static void
test_one_program (void)
{
  g_auto (Recording) recording = { 0 };

  if (!record (&recording, "--no-bpf-event"))
    return;

  g_autoptr (GbSlice) slice = gb_perf_fixture_slice (recording.trace, PRECISE);
  const gint64 *tids = gb_perf_fixture_load (slice, "New Thread Id");
  const gint64 *waits = gb_perf_fixture_load (slice, "Waits");
  const gint64 *usages = gb_perf_fixture_load (slice, "CPU Usage (in view)");
  g_autofree char *sampled = gb_fixture_count (recording.trace, "Process Name");

  assert_holds (sampled, WORKLOAD_WORKER " =");
  g_assert_cmpuint (slice->n_rows, >=, WORKLOAD_ROUNDS);
  /* Of any other thread the recording shows only that it entered a CPU. */
  for (guint32 row = 0; row < slice->n_rows; row++)
    if (tids[row] != recording.waiter && tids[row] != recording.worker && tids[row] != recording.bystander)
      {
        g_assert_cmpint (waits[row], ==, GB_NULL);
        g_assert_cmpint (usages[row], <=, 0);
      }
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/perf/cross-check/system-wide", test_system_wide);
  gb_test_add ("/perf/cross-check/one-program", test_one_program);
  return gb_test_run ();
}
