#include "model/analysis/waits/gb-table-chain.h"
#include "tests/etl/gb-kernel-events.h"
#include "tests/support/gb-schedule.h"

#define STORPORT (KERNEL + 0x200000)
#define TCPIP (KERNEL + 0x300000)
#define NTOS (KERNEL + 0x500000)
#define MOUSE (KERNEL + 0x400000)

static char *
ask_why (GbTrace *trace, gint64 tid, gint64 from_ms, gint64 to_ms, const char *columns)
{
  GbRange range = { MS (from_ms), MS (to_ms) };
  g_autofree char *parameters = gb_wait_chain_make_parameters (tid, range, NULL);

  return gb_fixture_list (trace, "Wait Chain", parameters, NULL, range, columns);
}

static void
test_outside_causes (void)
{
  const struct
  {
    guint8 reason;
    const guint64 *frames;
    const char *expected;
  } cases[] = {
    { 6, FRAMES (KERNEL + 1, STORPORT + 1, KERNEL + 2, APP),
      "Waiting: Disk DPC; storport.sys is on the readying stack" },
    { 6, FRAMES (KERNEL + 1, DRIVER + 1, TCPIP + 1, KERNEL + 2, STORPORT),
      "Waiting: Network DPC; tcpip.sys is on the readying stack" },
    { 13, FRAMES (KERNEL + 1, MOUSE + 1, KERNEL + 2),
      "Waiting: Input DPC; mouclass.sys is on the readying stack" },
    { 4, FRAMES (KERNEL + 1, TCPIP + 1), "Waiting: Timer DPC; the wait reason is DelayExecution" },
    { 6, FRAMES (NTOS + 1, NTOS + 2, APP), "Waiting: Timer DPC; no driver is on the readying stack" },
    { 9, NULL, "Waiting: Disk DPC; the wait reason is WrPageIn" },
    { 6, FRAMES (NTOS + 1, DRIVER + 1, NTOS + 2),
      "Waiting: Unknown DPC; no known driver is on the readying stack; the wait reason is UserRequest" },
    { 6, NULL,
      "Waiting: Unknown DPC; no known driver is on the readying stack; the wait reason is UserRequest" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GbEtlWriter) writer = new_schedule (2);
      g_autofree char *expected = g_strdup_printf ("10 101 %s\n", cases[i].expected);

      gb_write_image (writer, AT (0), GB_OPCODE_OPENING_RUNDOWN, 0, STORPORT, IMAGE_BYTES, "StorPort.sys");
      gb_write_image (writer, AT (0), GB_OPCODE_OPENING_RUNDOWN, 0, TCPIP, IMAGE_BYTES, "tcpip.sys");
      gb_write_image (writer, AT (0), GB_OPCODE_OPENING_RUNDOWN, 0, MOUSE, IMAGE_BYTES, "mouclass.sys");
      gb_write_image (writer, AT (0), GB_OPCODE_OPENING_RUNDOWN, 0, NTOS, IMAGE_BYTES, "ntoskrnl.exe");
      switch_to (writer, ON (1, 1), 201, 0, WAS_IDLE);
      switch_to (writer, AT (10), 0, 101, WAITS_FOR (cases[i].reason));
      gb_write_readying (writer, ON (1, 30), 101, TRUE);
      if (cases[i].frames != NULL)
        gb_write_stack (writer, ON (1, 30), (GbStackOwner){ MS (30), 200, 201 }, cases[i].frames);
      switch_to (writer, AT (31), 101, 0, WAS_IDLE);

      g_autoptr (GbTrace) trace = gb_fixture_open (writer);

      assert_text (ask_why (trace, 101, 10, 30, "Start Time,Thread Id,Cause,Evidence"), expected);
      assert_text (gb_fixture_list (trace, "CPU Usage (Precise)", NULL, "[Woken By]:\"DPC\"", ALL_TIME,
                                    "Readying Thread Id,Ready Thread In DPC"),
                   "201 True\n");
    }
}

static void
test_holders_and_stacks (void)
{
  g_autoptr (GbEtlWriter) writer = new_schedule (2);

  gb_write_switch (writer, ON (1, 1), &(GbWrittenSwitch){ 401, 0, WAS_IDLE, 13 });
  switch_to (writer, AT (10), 201, 101, WAITS);
  gb_write_switch (writer, AT (20), &(GbWrittenSwitch){ 301, 201, PREEMPTED, 15, 8 });
  switch_to (writer, AT (26), 201, 301, WAITS);
  gb_write_readying (writer, AT (30), 101, FALSE);
  gb_write_stack (writer, AT (30), (GbStackOwner){ MS (30), 200, 201 }, FRAMES (NET + 1, APP + 1));
  switch_to (writer, AT (32), 101, 201, WAITS);
  gb_write_stack (writer, AT (32), (GbStackOwner){ MS (32), 100, 101 }, FRAMES (LIB + 1, APP + 1));
  switch_to (writer, ON (1, 25), 0, 401, WAITS);
  switch_to (writer, ON (1, 33), 401, 0, WAS_IDLE);

  g_autoptr (GbTrace) trace = gb_fixture_open (writer);

  assert_text (ask_why (trace, 101, 15, 32, "Start Time,Thread Id,State,Depth,CPU Holders"),
               "15 201 Running 1 -\n20 201 Ready 1 c.exe (300) at priority 15, d.exe (400) at priority "
               "13\n26 201 Running 1 -\n"
               "30 101 Ready 0 b.exe (200) at priority 9; other CPUs were idle\n");
  assert_text (ask_why (trace, 101, 12, 18, "Start Time,Wait Stack,Readying Stack,Blocked Stack"),
               "12 [Root]/a.exe/lib.dll [Root]/b.exe/net.dll [Root]/a.exe/lib.dll\n");
  /* With no thread named, 101's wait fits. */
  assert_text (ask_why (trace, -1, 9, 29, "Start Time,Thread Id"), "9 101\n10 201\n20 201\n26 201\n");
}

static void
test_starts_gaps_and_hangs (void)
{
  g_autoptr (GbEtlWriter) writer = new_schedule (2);

  switch_to (writer, AT (10), 101, 0, WAS_IDLE);
  gb_write_thread (writer, AT (20), GB_OPCODE_START, &(GbWrittenThread){ 200, 205 });
  gb_write_readying (writer, AT (22), 205, FALSE);
  switch_to (writer, ON (1, 23), 205, 0, WAS_IDLE);
  switch_to (writer, ON (1, 30), 0, 205, WAITS);
  gb_write_sample (writer, AT (50), 101, APP, 0);

  g_autoptr (GbTrace) trace = gb_fixture_open (writer);

  assert_text (
    ask_why (trace, 205, 0, 60, "Start Time,End Time,Thread Id,Cause"),
    "0 10 205 Not recorded\n10 20 101 Running\n20 22 101 Running\n22 23 205 Ready\n23 30 205 Running\n"
    "30 50 205 Waiting: Unknown\n50 60 205 Not recorded\n");
}

static void
test_cut_file (void)
{
  g_autoptr (GbEtlWriter) writer = new_schedule (2);

  switch_to (writer, ON (1, 5), 201, 0, WAS_IDLE);
  switch_to (writer, AT (10), 101, 0, WAS_IDLE);
  switch_to (writer, ON (1, 10), 0, 201, WAITS);
  gb_write_sample (writer, ON (1, 20), 0, APP, 0);
  gb_write_sample (writer, AT (50), 101, APP, 0);

  g_autofree char *path = gb_fixture_save (writer, "cut.etl");
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GFileOutputStream) tail = g_file_append_to (file, G_FILE_CREATE_NONE, NULL, NULL);

  g_assert_cmpint (g_output_stream_write (G_OUTPUT_STREAM (tail), "\1\2\3\4", 4, NULL, NULL), ==, 4);

  g_autoptr (GbTrace) trace = gb_fixture_open_path (path);

  assert_text (ask_why (trace, 201, 10, 50, "Start Time,End Time,Cause"),
               "10 20 Waiting: Unknown\n20 50 Not recorded\n");
}

/* Only lost switches can make two waiting threads ready each other. */
static void
test_cycle (void)
{
  g_autoptr (GbEtlWriter) writer = new_schedule (2);

  switch_to (writer, AT (10), 0, 101, WAITS);
  switch_to (writer, ON (1, 10), 0, 201, WAITS);
  for (guint32 cpu = 0; cpu < 2; cpu++)
    {
      gb_etl_writer_put (writer, 101 + 100 * cpu, 8);
      gb_etl_writer_emit (writer, &(GbWriterEvent){ GB_HEADER_SYSTEM, 0x0532, 2, cpu, MS (20),
                                                    201 - 100 * cpu, 200 - 100 * cpu });
      switch_to (writer, ON (cpu, 21), 101 + 100 * cpu, 0, WAS_IDLE);
    }

  g_autoptr (GbTrace) trace = gb_fixture_open (writer);

  assert_text (
    ask_why (trace, 101, 10, 21, "Start Time,Thread Id,Cause,Evidence"),
    "10 201 Waiting: Unknown its readying thread was waiting for it; events may be lost\n20 101 Ready -\n");
}

#define N_PLANTED 6
#define DECOY N_PLANTED

/* Thread 1000 + N has CPU N to itself. The decoy runs all the time. */
typedef struct
{
  GbEtlWriter *writer;
  GRand *random;
  GString *expected;
  gint64 now_ms;
  guint on_path;
} Plot;

static void
pass (Plot *plot, guint thread, const char *state)
{
  g_string_append_printf (plot->expected, "%d %u %s\n", (int) plot->now_ms, 1000 + thread, state);
  plot->now_ms += g_rand_int_range (plot->random, 1, 4);
}

static void
leave (const Plot *plot, guint thread, guint8 state, guint8 reason)
{
  gb_write_switch (plot->writer, ON (thread, plot->now_ms),
                   &(GbWrittenSwitch){ 0, 1000 + thread, state, reason });
}

/* While it is ready, the decoy may ready it again. */
static void
resume (Plot *plot, guint thread)
{
  if (g_rand_boolean (plot->random))
    gb_write_readying (plot->writer, (GbMoment){ DECOY, MS (plot->now_ms) + MS (1) / 2 }, 1000 + thread,
                       FALSE);
  pass (plot, thread, "Ready");
  switch_to (plot->writer, ON (thread, plot->now_ms), 1000 + thread, 0, WAS_IDLE);
}

static void
hand_over (Plot *plot, guint from, guint to)
{
  gb_write_readying (plot->writer, ON (from, plot->now_ms), 1000 + to, FALSE);
  leave (plot, from, WAITS);
  resume (plot, to);
}

static void
plant (Plot *plot, guint thread, int n_steps)
{
  plot->on_path |= 1u << thread;
  pass (plot, thread, "Running");
  for (int step = 0; step < n_steps; step++)
    {
      guint other = g_rand_int_range (plot->random, 0, N_PLANTED);

      if (!(plot->on_path >> other & 1))
        {
          hand_over (plot, thread, other);
          plant (plot, other, g_rand_int_range (plot->random, 0, 3));
          hand_over (plot, other, thread);
        }
      else if (g_rand_boolean (plot->random))
        {
          leave (plot, thread, PREEMPTED);
          resume (plot, thread);
        }
      else
        {
          leave (plot, thread, WAITS);
          pass (plot, thread, "Waiting");
          gb_write_readying (plot->writer, ON (DECOY, plot->now_ms), 1000 + thread, TRUE);
          resume (plot, thread);
        }
      pass (plot, thread, "Running");
    }
  plot->on_path &= ~(1u << thread);
}

static void
check_planted (guint32 seed, int n_steps)
{
  g_autoptr (GbEtlWriter) writer = new_schedule (N_PLANTED + 1);
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  g_autoptr (GString) expected = g_string_new (NULL);
  Plot plot = { writer, random, expected, 5 };

  for (guint32 thread = 0; thread <= DECOY; thread++)
    gb_write_thread (writer, AT (0), GB_OPCODE_OPENING_RUNDOWN,
                     &(GbWrittenThread){ 100 * (thread % 4 + 1), 1000 + thread });
  switch_to (writer, ON (DECOY, 1), 1000 + DECOY, 0, WAS_IDLE);
  switch_to (writer, AT (5), 1000, 0, WAS_IDLE);
  plant (&plot, 0, n_steps);
  leave (&plot, 0, WAITS);

  g_autoptr (GbTrace) trace = gb_fixture_open (writer);

  assert_text (ask_why (trace, 1000, 5, plot.now_ms, "Start Time,Thread Id,State"), expected->str);
}

static void
test_planted (void)
{
  for (guint32 seed = 1; seed <= 25; seed++)
    check_planted (seed, 12);
}

/* Past one history of switches, and one chunk of segments. With -m slow, over a million hops. */
static void
test_many_hops (void)
{
  check_planted (99, g_test_slow () ? 250000 : 20000);
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/chain/outside-causes", test_outside_causes);
  gb_test_add ("/chain/holders-and-stacks", test_holders_and_stacks);
  gb_test_add ("/chain/starts-gaps-and-hangs", test_starts_gaps_and_hangs);
  gb_test_add ("/chain/cut-file", test_cut_file);
  gb_test_add ("/chain/cycle", test_cycle);
  gb_test_add ("/chain/planted", test_planted);
  gb_test_add ("/chain/many-hops", test_many_hops);
  return gb_test_run ();
}
