/* How sched_switch and the wakes become CPU Usage (Precise). */
#include "model/analysis/rules/gb-findings.h"
#include "model/table/gb-rows.h"
#include "model/tables/gb-switch.h"
#include "tests/perf/gb-perf-fixture.h"
#include "tests/support/gb-program.h"

#define TIMES "New Thread Id,Switch-In Time,Waits,Ready,CPU Usage (in view)"

/* The texts have one event to a line. */
/* clang-format off */
static void
test_wait_and_ready (void)
{
  g_autoptr (GbTrace) trace = gb_perf_fixture_open (
    SWITCH ("0", "000", "app", "1", "S", "db", "2") IN_KERNEL ("schedule") IN_APP ("query") "\n"
    WAKE ("waking", "0", "005", "db", "2", "app", "1") IN_KERNEL ("pipe_write") "\n"
    WAKE ("wakeup", "1", "006", "swapper", "0", "app", "1")
    SWITCH ("0", "007", "db", "2", "S", "app", "1") IN_KERNEL ("other") "\n"
    SAMPLE ("app", "1/1", "010"));

  assert_rows (trace, PRECISE, TIMES, "2|0|||7\n1|7|5|2|3\n");
  assert_rows (trace, PRECISE, "New Thread Stack,Readying Process,Ready Thread Stack,New In Pri,Old Out Pri",
               "|||110|120\n[Root]/app!query/kernel!schedule|db (2)|[Root]/kernel!pipe_write|110|120\n");
  assert_defects (trace, "");
}

static void
test_wakeup_serves_without_waking (void)
{
  g_autoptr (GbTrace) trace = gb_perf_fixture_open (
    SWITCH ("0", "000", "app", "1", "D", "db", "2")
    WAKE ("wakeup", "0", "006", "db", "2", "app", "1")
    SWITCH ("0", "007", "db", "2", "S", "app", "1"));

  assert_rows (trace, PRECISE, TIMES, "2|0|||7\n1|7|6|1|0\n");
}

static void
test_plug_in_format (void)
{
  g_autoptr (GbTrace) trace = gb_perf_fixture_open (
    "a:b 1 [000] 5.000000: sched:sched_switch: a:b:1 [120] S ==> kworker/0:1:2 [100]\n"
    "kworker/0:1 2 [000] 5.002000: sched:sched_wakeup: a:b:1 [120] success=1 CPU:000\n"
    "kworker/0:1 2 [000] 5.003000: sched:sched_switch: kworker/0:1:2 [100] R ==> a:b:1 [120]\n");

  assert_rows (trace, PRECISE, "New Process,Waits,Ready", "kworker/0:1 (2)||\na:b (1)|2|1\n");
  assert_defects (trace, "");
}

static void
test_states (void)
{
  static const GbColumn state = { .stored = "old", .bits = GB_DEPARTURE_STATE };
  static const GbColumn reason = { .stored = "old", .bits = GB_DEPARTURE_REASON };
  static const struct
  {
    const char *letters;
    GbKernelState state;
    gint64 reason;
    const char *absence;
  } cases[] = {
    { "R", GB_THREAD_READY, GB_NULL, "|\n0|4\n" },
    { "R+", GB_THREAD_READY, GB_NULL, "|\n0|4\n" },
    { "S", GB_THREAD_WAITING, GB_REASON_INTERRUPTIBLE, "|\n4|\n" },
    { "D", GB_THREAD_WAITING, GB_REASON_UNINTERRUPTIBLE, "|\n4|\n" },
    { "D|K", GB_THREAD_WAITING, GB_REASON_UNINTERRUPTIBLE, "|\n4|\n" },
    { "I", GB_THREAD_WAITING, GB_REASON_IDLE_KERNEL_THREAD, "|\n4|\n" },
    { "T", GB_THREAD_WAITING, GB_REASON_STOPPED, "|\n4|\n" },
    { "P", GB_THREAD_WAITING, GB_NULL, "|\n4|\n" },
    { "Z", GB_THREAD_TERMINATED, GB_NULL, "|\n|\n" },
    { "X", GB_THREAD_TERMINATED, GB_NULL, "|\n|\n" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *text = g_strdup_printf (
        SWITCH ("0", "000", "app", "1", "%s", "db", "2")
        SWITCH ("0", "004", "db", "2", "S", "app", "1"), cases[i].letters);
      g_autoptr (GbTrace) trace = gb_perf_fixture_open (text);
      g_autoptr (GbSlice) slice = gb_perf_fixture_slice (trace, PRECISE);

      assert_rows (trace, PRECISE, "Waits,Ready", cases[i].absence);
      g_assert_cmpint (gb_slice_load (slice, &state, NULL, NULL)[0], ==, cases[i].state);
      g_assert_cmpint (gb_slice_load (slice, &reason, NULL, NULL)[0], ==, cases[i].reason);
    }
}

static void
test_wake_from_interrupt (void)
{
  static const GbColumn in_dpc = { .stored = "readying", .bits = GB_READYING_IN_DPC };
  static const struct
  {
    const char *wake;
    gboolean is_in_dpc;
  } cases[] = {
    { WAKE ("waking", "0", "001", "db", "2", "app", "1") IN_KERNEL ("futex_wake"), FALSE },
    { WAKE ("waking", "0", "001", "db", "2", "app", "1") IN_APP ("do_softirq"), FALSE },
    { WAKE ("waking", "1", "001", "swapper", "0", "app", "1"), TRUE },
    { WAKE ("waking", "0", "001", "db", "2", "app", "1") IN_KERNEL ("handle_softirqs"), TRUE },
    { WAKE ("waking", "0", "001", "db", "2", "app", "1")
      IN_KERNEL ("hrtimer_wakeup") IN_KERNEL ("asm_sysvec_apic_timer_interrupt") IN_APP ("main"), TRUE },
    { WAKE ("waking", "0", "001", "db", "2", "app", "1")
      IN_KERNEL ("do_exit") IN_KERNEL ("irqentry_exit") IN_KERNEL ("asm_sysvec_reschedule_ipi"), FALSE },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *text = g_strconcat (
        SWITCH ("0", "000", "app", "1", "S", "db", "2"),
        cases[i].wake,
        SWITCH ("0", "002", "db", "2", "R", "app", "1"), NULL);
      g_autoptr (GbTrace) trace = gb_perf_fixture_open (text);
      g_autoptr (GbSlice) slice = gb_perf_fixture_slice (trace, PRECISE);

      g_assert_cmpint (gb_slice_load (slice, &in_dpc, NULL, NULL)[1], ==, cases[i].is_in_dpc);
    }
}

static void
test_id_reuse (void)
{
  g_autoptr (GbTrace) trace = gb_perf_fixture_open (
    SWITCH ("0", "000", "make", "1", "S", "cc", "2")
    SWITCH ("0", "001", "cc", "2", "Z", "make", "1")
    HEAD ("make", "1/1", "0", "002") "sched:sched_process_fork: comm=make pid=1 child_comm=make child_pid=2\n"
    WAKE ("wakeup_new", "0", "003", "make", "1", "make", "2")
    SWITCH ("0", "005", "make", "1", "S", "make", "2")
    SWITCH ("0", "006", "ld", "2", "S", "make", "1"));

  assert_rows (trace, PRECISE, "New Process,Waits,Ready,Readying Thread Id",
               "cc (2)|||\nmake (1)|1||\nld (2)||2|1\nmake (1)|1||\n");
  assert_selected (trace, "SELECT start_ns, end_ns FROM thread WHERE tid = 2", "|1000000\n2000000|\n");
  assert_defects (trace, "");
}

static void
test_waker_that_is_nearly_gone (void)
{
  g_autoptr (GbTrace) trace = gb_perf_fixture_open (
    SWITCH ("0", "000", "app", "1", "S", "db", "2")
    WAKE ("waking", "0", "001", ":-1", "-1", "app", "1")
    HEAD (":-1", "-1/-1", "0", "002") "sched:sched_switch: prev_comm=db prev_pid=2 prev_prio=120 "
      "prev_state=X ==> next_comm=app next_pid=1 next_prio=120\n");

  assert_rows (trace, PRECISE, "Readying Process,Old Process", "|app (1)\ndb (2)|db (2)\n");
}

static void
test_pid_namespace (void)
{
  g_autoptr (GbTrace) trace = gb_perf_fixture_open (
    HEAD ("app", "1/1", "0", "000") "sched:sched_switch: prev_comm=app prev_pid=501 prev_prio=120 "
      "prev_state=S ==> next_comm=db next_pid=502 next_prio=120\n"
    WAKE ("waking", "0", "001", "db", "2", "app", "501")
    HEAD ("db", "2/2", "0", "002") "sched:sched_switch: prev_comm=db prev_pid=502 prev_prio=120 "
      "prev_state=S ==> next_comm=app next_pid=501 next_prio=120\n");

  assert_rows (trace, PRECISE, "New Process,Readying Process", "db (502)|\napp (501)|db (502)\n");
}

static void
test_out_of_order (void)
{
  g_autoptr (GbTrace) trace = gb_perf_fixture_open (
    WAKE ("waking", "0", "005", "db", "2", "app", "1")
    SWITCH ("0", "007", "db", "2", "S", "app", "1")
    SWITCH ("0", "000", "app", "1", "S", "db", "2"));

  assert_rows (trace, PRECISE, TIMES, "2|0|||7\n1|7|5|2|0\n");
  assert_defects (trace, "time-inversion 1\n");
}

static void
test_one_program (void)
{
  g_autoptr (GbTrace) trace = gb_perf_fixture_open (
    SWITCH ("0", "000", "app", "1", "S", "stranger", "7")
    WAKE ("waking", "0", "010", "app", "1", "sleeper", "8")
    SWITCH ("0", "020", "app", "1", "S", "stranger", "7")
    SAMPLE ("app", "1/1", "030"));

  /* Nothing says when app came back, when the stranger left, or whether the sleeper ran. */
  assert_rows (trace, PRECISE, TIMES, "7|0|||\n7|20|||0\n");
  assert_rows (trace, STATES, "Thread Id,State", "");
  assert_defects (trace, "broken-switch-chain 1\nnot-system-wide 1\n");
}

static void
test_hung_thread (void)
{
  g_autoptr (GbTrace) trace = gb_perf_fixture_open (
    "hung 0/0 [000] 0.000000000: PERF_RECORD_COMM: hung:9/9\n"
    SWITCH ("0", "000", "swapper", "0", "R", "app", "1")
    SAMPLE ("app", "1/1", "030"));
  g_autofree char *states = gb_perf_fixture_list (trace, STATES, "Process,State,Duration");

  assert_holds (states, "hung (9)|Waiting|30\n");
}

static void
test_thread_that_never_left (void)
{
  g_autoptr (GbTrace) trace = gb_perf_fixture_open (
    SWITCH ("0", "000", "app", "1", "S", "swapper", "0")
    WAKE ("waking", "1", "030", "poller", "9", "app", "1"));
  g_autofree char *states = gb_perf_fixture_list (trace, STATES, "Process,State,Duration");

  assert_holds (states, "poller (9)|Running|30\n");
}

#define IN_LIBC(function) "\t            5678 " function "+0x4 (/usr/lib/x86_64-linux-gnu/libc.so.6)\n"
#define HAND_OVER(ms, old_tid, tid, frames) \
  HEAD ("app", "1/" old_tid, "0", ms) "sched:sched_waking: comm=app pid=" tid " prio=120 target_cpu=000\n" \
  HEAD ("app", "1/" old_tid, "0", ms) "sched:sched_switch: prev_comm=app prev_pid=" old_tid \
  " prev_prio=120 prev_state=S ==> next_comm=app next_pid=" tid " next_prio=120\n" \
  IN_KERNEL ("futex_wait") frames "\n"
#define TURNS(frames) \
  HAND_OVER ("000", "1", "2", frames) HAND_OVER ("010", "2", "1", frames) HAND_OVER ("030", "1", "2", frames)

static char *
list_lock_waits (const char *text)
{
  g_autoptr (GbTrace) trace = gb_perf_fixture_open (text);

  return gb_perf_fixture_list (trace, "Lock Contention", "Duration,Evidence");
}

static void
test_locks (void)
{
  assert_text (list_lock_waits (TURNS (IN_LIBC ("__GI___lll_lock_wait"))),
               "10|a lock’s function is on the stack\n20|a lock’s function is on the stack\n");
  assert_text (list_lock_waits (TURNS (IN_LIBC ("syscall") IN_APP ("work"))),
               "10|the threads wake each other at one place\n20|the threads wake each other at one place\n");
  assert_text (list_lock_waits (TURNS (IN_LIBC ("pthread_cond_wait") IN_APP ("work"))), "");
  /* As without frame pointers: it may be two places. */
  assert_text (list_lock_waits (TURNS (IN_LIBC ("syscall"))), "");
}

/* Each of @order, digits that are threads, wakes the next and waits, for a tenth of a second. */
static GbTrace *
open_turns (const char *start, const char *order, const char *wake_frames)
{
  g_autoptr (GString) text = g_string_new (start);

  for (guint i = 0; order[i + 1] != '\0'; i++)
    g_string_append_printf (text,
      "app 1/%c [000] %u.%u00000: sched:sched_waking: comm=app pid=%c prio=120 target_cpu=000\n%s\n"
      "app 1/%c [000] %u.%u00000: sched:sched_switch: prev_comm=app prev_pid=%c prev_prio=120 prev_state=S ==> "
      "next_comm=app next_pid=%c next_prio=120\n" IN_KERNEL ("futex_wait") IN_LIBC ("__futex_abstimed_wait_common") "\n",
      order[i], 1 + i / 10, i % 10, order[i + 1], wake_frames, order[i], 1 + i / 10, i % 10, order[i], order[i + 1]);
  return gb_perf_fixture_open (text->str);
}

#define ROUNDS "12312312312312312312"

/* As Python's locks are, with no frame pointers. */
static void
test_turns (void)
{
  g_autoptr (GbTrace) lock = open_turns ("", ROUNDS, IN_LIBC ("sem_post"));
  g_autoptr (GbFindings) findings = gb_findings_new (lock, NULL, NULL);
  const GbFinding *finding = NULL;

  for (guint i = 0; i < findings->items->len; i++)
    if (g_str_equal (((const GbFinding *) findings->items->pdata[i])->rule, "lock-contention"))
      finding = findings->items->pdata[i];
  g_assert_nonnull (finding);
  g_assert_cmpint (gb_finding_get_figure (finding, "waiters")->integer, ==, 3);
  g_assert_true (g_str_has_prefix (finding->stack->pdata[finding->stack->len - 1], "libc.so.6!"));
}

static void
test_queues_take_no_turns (void)
{
  static const char *const orders[] = { "12121212121212121212", "12131213121312131213", "12321232123212321232" };

  for (gsize i = 0; i < G_N_ELEMENTS (orders); i++)
    {
      g_autoptr (GbTrace) trace = open_turns ("", orders[i], IN_LIBC ("sem_post"));
      g_autoptr (GbSlice) slice = gb_perf_fixture_slice (trace, "Lock Contention");

      g_assert_cmpuint (slice->n_rows, ==, 0);
      assert_holds (slice->source->caption, "do not tell whether that is a lock or a queue");
    }
}

static void
test_command_comes_first (void)
{
  g_autoptr (GbTrace) trace = open_turns ("tool 7/7 [001] 0.900000: 1000 cpu-clock: \n\n", ROUNDS, "");
  g_autofree char *line = g_strdup_printf ("for id in 1 7; do { cat '%s'; printf '\\n# goldbar mark: 1100000000 Command: x (%%d)\\n' $id; } >$id.txt; "
                                           "cli report $id.txt | grep ' 1\\. '; done", gb_trace_get_path (trace));

  assert_text (gb_program_run (0, line), "  1. [Medium] The threads of app lost 3.4 s to locks\n"
                                         "  1. [Medium] Beside your command: The threads of app lost 3.4 s to locks\n");
}
/* clang-format on */

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/perf/switches/wait-and-ready", test_wait_and_ready);
  gb_test_add ("/perf/switches/wakeup-serves-without-waking", test_wakeup_serves_without_waking);
  gb_test_add ("/perf/switches/plug-in-format", test_plug_in_format);
  gb_test_add ("/perf/switches/states", test_states);
  gb_test_add ("/perf/switches/wake-from-interrupt", test_wake_from_interrupt);
  gb_test_add ("/perf/switches/id-reuse", test_id_reuse);
  gb_test_add ("/perf/switches/waker-that-is-nearly-gone", test_waker_that_is_nearly_gone);
  gb_test_add ("/perf/switches/pid-namespace", test_pid_namespace);
  gb_test_add ("/perf/switches/out-of-order", test_out_of_order);
  gb_test_add ("/perf/switches/one-program", test_one_program);
  gb_test_add ("/perf/switches/hung-thread", test_hung_thread);
  gb_test_add ("/perf/switches/thread-that-never-left", test_thread_that_never_left);
  gb_test_add ("/perf/switches/locks", test_locks);
  gb_test_add ("/perf/switches/turns", test_turns);
  gb_test_add ("/perf/switches/queues-take-no-turns", test_queues_take_no_turns);
  gb_test_add ("/perf/switches/command-comes-first", test_command_comes_first);
  return gb_test_run ();
}
