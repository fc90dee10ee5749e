#include "tests/support/gb-schedule.h"

#define PRECISE "CPU Usage (Precise)"
#define TIMES "Switch-In Time,Waits,Ready,Time Since Last,Count: Waits,New Switch-In Time"
#define OF_A "[New Thread Id]:=101"
#define assert_precise(trace, query, columns, expected)                                                      \
  assert_text (gb_fixture_list (trace, PRECISE, NULL, query, ALL_TIME, columns), expected)
#define assert_states(trace, query, columns, expected)                                                       \
  assert_text (gb_fixture_list (trace, "Thread States", NULL, query, ALL_TIME, columns), expected)

/* 101 runs from 10, waits from 20, is readied by 201 at 30, runs from 35, is preempted at 40, and runs from
 * 47 to 50. */
static GbTrace *
open_plain (void)
{
  g_autoptr (GbEtlWriter) writer = new_schedule (2);

  switch_to (writer, ON (1, 5), 201, 0, WAS_IDLE);
  gb_write_readying (writer, ON (1, 8), 101, FALSE);
  switch_to (writer, AT (10), 101, 0, WAS_IDLE);
  switch_to (writer, AT (20), 0, 101, WAITS);
  gb_write_readying (writer, ON (1, 30), 101, FALSE);
  gb_write_stack (writer, ON (1, 30), (GbStackOwner){ MS (30), 200, 201 },
                  FRAMES (KERNEL + 1, NET + 1, APP + 1));
  switch_to (writer, AT (35), 101, 0, WAS_IDLE);
  gb_write_stack (writer, AT (35), (GbStackOwner){ MS (35), 100, 101 },
                  FRAMES (KERNEL + 1, LIB + 1, APP + 1));
  switch_to (writer, AT (40), 301, 101, PREEMPTED);
  switch_to (writer, AT (47), 101, 301, WAITS_FOR (15));
  switch_to (writer, AT (50), 0, 101, WAITS);
  gb_write_sample (writer, ON (1, 60), 201, APP, 0);
  gb_write_sample (writer, AT (100), 0, KERNEL, 0);
  return gb_fixture_open (writer);
}

static void
test_rules (void)
{
  g_autoptr (GbTrace) trace = open_plain ();

  assert_precise (trace, OF_A, TIMES, "10 - 2 - 0 10\n35 10 5 15 1 5\n47 0 7 7 0 3\n");
  assert_precise (trace, "[New Thread Id]:=0", TIMES, "20 - - - 0 15\n50 - - - 0 50\n");
  /* An open run counts to its own CPU's last record. */
  assert_precise (trace, "[New Thread Id]:=201", TIMES, "5 - - - 0 55\n");
  assert_precise (
    trace, OF_A,
    "Switch-In Time,Last Switch-Out Time,Ready Time,Next Switch-Out Time,Readying Process,Woken By",
    "10 - 8 20 b.exe (200) Thread\n35 20 30 40 b.exe (200) Thread\n47 40 40 50 - -\n");
  assert_precise (
    trace, "[Switch-In Time]:=35ms",
    "CPU,New Thread Stack,Ready Thread Stack,New Prev Wait Reason,New State,New In Pri,New Out Pri",
    "0 [Root]/a.exe/lib.dll/kernel.exe [Root]/b.exe/net.dll/kernel.exe UserRequest Ready 9 8\n");
  assert_precise (trace, "[Switch-In Time]:=47ms",
                  "Old Thread Id,Old Process,Old State,Old Wait Reason,Old Wait Mode,Old Switch-In Time",
                  "301 c.exe (300) Waiting WrQueue UserMode 7\n");
}

static void
test_view_edges (void)
{
  g_autoptr (GbTrace) trace = open_plain ();
  const char *columns = "Switch-In Time,Waits,Waits (in view),Ready,Ready (in view),CPU Usage (in view)";

  assert_text (gb_fixture_list (trace, PRECISE, NULL, OF_A, (GbRange){ MS (22), MS (26) }, columns),
               "35 10 4 5 0 0\n");
  assert_text (gb_fixture_list (trace, PRECISE, NULL, OF_A, (GbRange){ MS (33), MS (38) }, columns),
               "35 10 0 5 2 3\n");
  assert_text (gb_fixture_list (trace, PRECISE, NULL, OF_A, (GbRange){ MS (51), MS (90) }, columns), "");
}

static void
test_states_and_hangs (void)
{
  g_autoptr (GbTrace) trace = open_plain ();
  const char *columns = "Start Time,End Time,State,Open At,Open Duration";

  assert_states (trace, "[Thread Id]:=101", columns,
                 "5 8 Waiting Start at least 3 ms\n8 10 Ready - -\n10 20 Running - -\n20 30 Waiting - -\n30 "
                 "35 Ready - -\n35 40 Running - -\n"
                 "40 47 Ready - -\n47 50 Running - -\n50 100 Waiting End at least 50 ms\n");
  assert_states (trace, "[Thread Id]:=401", columns, "5 100 Waiting Both ends at least 95 ms\n");
  assert_states (trace, "[Idle Wait]:=\"True\"", "Thread Id,Start Time,Wait Reason,Evidence",
                 "301 47 WrQueue still waiting when the recording ended; the wait reason is WrQueue\n");
  assert_states (trace, "[Thread Id]:=0", columns, "");
}

static void
test_no_readyings (void)
{
  for (guint16 version = 2; version <= 5; version++)
    {
      g_autoptr (GbEtlWriter) writer = new_schedule (1);

      gb_write_switch (writer, AT (10), &(GbWrittenSwitch){ 201, 101, WAITS, .version = version });
      gb_write_switch (writer, AT (25), &(GbWrittenSwitch){ 101, 201, WAITS, .version = version });

      g_autoptr (GbTrace) trace = gb_fixture_open (writer);

      assert_precise (trace, OF_A, TIMES ",Ready Time,Wait End Time,Woken By",
                      "25 15 - 15 1 0 - 25 Thread (inferred)\n");
    }
}

static void
test_thread_id_reuse (void)
{
  g_autoptr (GbEtlWriter) writer = new_schedule (2);

  switch_to (writer, ON (1, 1), 301, 0, WAS_IDLE);
  switch_to (writer, AT (10), 101, 0, WAS_IDLE);
  gb_write_thread (writer, AT (19), GB_OPCODE_END, &(GbWrittenThread){ 100, 101 });
  switch_to (writer, AT (20), 0, 101, ENDS);
  gb_write_thread (writer, ON (1, 50), GB_OPCODE_START, &(GbWrittenThread){ 200, 101 });
  gb_write_readying (writer, ON (1, 52), 101, FALSE);
  switch_to (writer, AT (55), 101, 0, WAS_IDLE);
  switch_to (writer, AT (60), 0, 101, WAITS);

  g_autoptr (GbTrace) trace = gb_fixture_open (writer);

  assert_precise (trace, OF_A, TIMES ",New Process", "10 - - - 0 10 a.exe (100)\n55 - 3 - 0 5 b.exe (200)\n");
  assert_states (trace, "[Thread Id]:=101 AND [Start Time]:>=10ms", "Start Time,End Time,Process Name,State",
                 "10 20 a.exe Running\n50 52 b.exe Waiting\n52 55 b.exe Ready\n55 60 b.exe Running\n");
}

static void
test_broken_chain (void)
{
  g_autoptr (GbEtlWriter) writer = new_schedule (2);

  switch_to (writer, AT (10), 101, 0, WAS_IDLE);
  switch_to (writer, AT (20), 301, 201, WAITS);
  switch_to (writer, AT (30), 101, 301, WAITS);
  switch_to (writer, ON (1, 40), 101, 0, WAS_IDLE);
  switch_to (writer, ON (1, 45), 201, 101, WAITS);

  g_autoptr (GbTrace) trace = gb_fixture_open (writer);

  assert_precise (trace, OF_A, TIMES ",CPU Usage (in view)",
                  "10 - - - 0 - -\n30 - - - 0 - -\n40 - - - 0 5 5\n");
  assert_precise (trace, "[New Thread Id]:=201", "Waits", "25\n");
  g_assert_cmpuint (gb_fixture_count_defects (trace, GB_DEFECT_BROKEN_SWITCH_CHAIN), ==, 2);
}

static void
test_races (void)
{
  g_autoptr (GbEtlWriter) writer = new_schedule (3);

  /* CPU 0's buffer comes first, so at 20 the thread seems to enter before it leaves and is readied. */
  switch_to (writer, ON (2, 1), 201, 0, WAS_IDLE);
  switch_to (writer, ON (1, 10), 101, 0, WAS_IDLE);
  switch_to (writer, ON (1, 20), 0, 101, WAITS);
  gb_write_readying (writer, ON (2, 20), 101, FALSE);
  switch_to (writer, AT (20), 101, 0, WAS_IDLE);
  /* Readied on its way off the CPU. */
  gb_write_readying (writer, (GbMoment){ 2, MS (30) - 1000 }, 101, FALSE);
  switch_to (writer, AT (30), 0, 101, WAITS);
  switch_to (writer, AT (33), 101, 0, WAS_IDLE);
  /* A readying long before it blocks is not for that wait. */
  gb_write_readying (writer, ON (2, 35), 101, FALSE);
  switch_to (writer, AT (40), 0, 101, WAITS);
  switch_to (writer, AT (48), 101, 0, WAS_IDLE);

  g_autoptr (GbTrace) trace = gb_fixture_open (writer);

  assert_precise (trace, OF_A, "Switch-In Time,Waits,Ready,Readying Thread Id",
                  "10 - - -\n20 0 0 201\n33 0 3 201\n48 8 - -\n");
  g_assert_cmpuint (gb_fixture_count_defects (trace, GB_DEFECT_BROKEN_SWITCH_CHAIN), ==, 0);
}

typedef struct
{
  gint64 time_ns;
  guint32 leaving;
  guint8 state;
  guint8 reason;
} Step;

/* In batches, each logged well after its last switch. The threads' base priority is 6, and they leave with 8.
 */
static void
write_compact (GbEtlWriter *writer, guint32 cpu, const Step *steps, guint count, GRand *random)
{
  enum
  {
    N_REASONS = 42,
    PER_BATCH = 7
  };

  for (guint first = 0; first < count; first += PER_BATCH)
    {
      gint64 ticks = gb_etl_writer_to_ticks (writer, steps[first].time_ns) - 3;

      gb_etl_writer_put (writer, ticks, 8);
      for (guint i = 0; i < 16; i++)
        gb_etl_writer_put (writer, 100 * i + 1, 4);
      for (guint i = 0; i < 16; i++)
        gb_etl_writer_put (writer, 6, 1);
      for (const Step *step = steps + first; step < steps + MIN (first + PER_BATCH, count); step++)
        {
          guint64 delta = gb_etl_writer_to_ticks (writer, step->time_ns) - ticks;
          guint64 code = step->state == 5 ? step->reason : N_REASONS + step->state;
          guint64 index = step->leaving / 100;

          ticks += (gint64) delta;
          if (step->leaving == 0)
            gb_etl_writer_put (writer, delta << 2 | (delta >= 1 << 14), delta >= 1 << 14 ? 4 : 2);
          else if (delta < 1 << 17 && g_rand_boolean (random))
            gb_etl_writer_put (writer, 2 | index << 2 | 2 << 6 | code << 9 | delta << 15, 4);
          else
            gb_etl_writer_put (writer, 3 | delta << 2 | (index | code << 4 | 8 << 10) << 32, 8);
        }
      gb_etl_writer_emit (
        writer, &(GbWriterEvent){ GB_HEADER_PERFINFO, 0x0525, 2, cpu, MS (5000) + first * GB_NS_PER_US });
    }
}

/* Four threads on two CPUs, at random. Readyings are logged on a third, so that each CPU's records are in
 * order. */
static GbTrace *
open_random (guint32 seed, gboolean is_compact)
{
  g_autoptr (GbEtlWriter) writer = new_schedule (3);
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  enum
  {
    N_STEPS = 400
  };
  Step steps[2][N_STEPS];
  guint counts[2] = { 0 };
  guint32 running[2] = { 0 };
  gint64 now_ns = MS (1);

  for (guint step = 0; step < N_STEPS; step++)
    {
      guint32 cpu = step < N_STEPS - 4 ? g_rand_int_range (random, 0, 2) : (int) step % 2;
      guint32 next = step < N_STEPS - 4 ? 100 * g_rand_int_range (random, 0, 5) + 1 : 1;
      Step leaving = { now_ns += G_GINT64_CONSTANT (200) * g_rand_int_range (random, 1, 20000), running[cpu],
                       running[cpu] == 0         ? 2
                       : g_rand_boolean (random) ? 5
                                                 : 1,
                       g_rand_int_range (random, 0, 42) };

      next = next == 1 || next == running[0] || next == running[1] ? 0 : next;
      if (next != 0 && g_rand_boolean (random))
        gb_write_readying (writer, (GbMoment){ 2, now_ns - 100 }, next, TRUE);
      if (!is_compact)
        gb_write_switch (writer, (GbMoment){ cpu, now_ns },
                         &(GbWrittenSwitch){ next, leaving.leaving, leaving.state, leaving.reason, 8, 8 });
      steps[cpu][counts[cpu]++] = leaving;
      running[cpu] = next;
    }
  for (guint32 cpu = 0; is_compact && cpu < 2; cpu++)
    write_compact (writer, cpu, steps[cpu], counts[cpu], random);
  return gb_fixture_open (writer);
}

static void
test_compact_equals_full (void)
{
  for (guint32 seed = 1; seed <= 5; seed++)
    {
      g_autoptr (GbTrace) full = open_random (seed, FALSE);
      g_autoptr (GbTrace) compact = open_random (seed, TRUE);
      const char *columns = TIMES ",CPU,New Thread Id,Old Thread Id,New State,New Out Pri";
      g_autofree char *expected =
        gb_fixture_list (full, PRECISE, NULL, "[New Thread Id]:>0", ALL_TIME, columns);
      g_autofree char *reasons = gb_fixture_list (full, PRECISE, NULL, "[Count: Waits]:=1", ALL_TIME,
                                                  "Switch-In Time,New Prev Wait Reason");

      g_assert_cmpuint (strlen (expected), >, 5000);
      assert_precise (compact, "[New Thread Id]:>0", columns, expected);
      assert_precise (compact, "[Count: Waits]:=1", "Switch-In Time,New Prev Wait Reason", reasons);
      g_assert_false (gb_trace_is_damaged (compact));
    }
}

static void
test_times_add_up (void)
{
  for (guint32 seed = 1; seed <= 20; seed++)
    {
      g_autoptr (GbTrace) trace = open_random (seed, FALSE);
      g_autofree char *rows =
        gb_fixture_list (trace, PRECISE, NULL, "[Waits]:>=0 AND [Ready]:>=0", ALL_TIME,
                         "Switch-In Time,Last Switch-Out Time,Waits,Ready,Time Since Last");
      guint count = 0;

      for (char *at = rows; *at != '\0'; at++, count++)
        {
          double cells[5];

          for (gsize i = 0; i < G_N_ELEMENTS (cells); i++)
            cells[i] = g_ascii_strtod (at, &at);
          g_assert_cmpfloat_with_epsilon (cells[2] + cells[3], cells[4], 1e-6);
          g_assert_cmpfloat_with_epsilon (cells[0] - cells[1], cells[4], 1e-6);
        }
      g_assert_cmpuint (count, >, 50);
    }
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/switches/rules", test_rules);
  gb_test_add ("/switches/view-edges", test_view_edges);
  gb_test_add ("/switches/states-and-hangs", test_states_and_hangs);
  gb_test_add ("/switches/no-readyings", test_no_readyings);
  gb_test_add ("/switches/thread-id-reuse", test_thread_id_reuse);
  gb_test_add ("/switches/broken-chain", test_broken_chain);
  gb_test_add ("/switches/races", test_races);
  gb_test_add ("/switches/compact-equals-full", test_compact_equals_full);
  gb_test_add ("/switches/times-add-up", test_times_add_up);
  return gb_test_run ();
}
