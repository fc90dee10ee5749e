#include "tests/findings/gb-case.h"

#define IN_LIB FRAMES (LIB + 1, APP + 1)
#define IN_NET FRAMES (NET + 1, LIB + 1, APP + 1)

/* a.exe runs for @busy_ms of each 100 ms. */
static GbCase
write_duty (gint64 from_ms, gint64 to_ms, gint64 busy_ms)
{
  GbCase story = gb_case_new (4);

  for (gint64 ms = from_ms; ms < to_ms; ms += 100)
    {
      gb_case_run (&story, 0, 101, ms, ms + 60, IN_NET);
      gb_case_run (&story, 0, 101, ms + 60, ms + busy_ms, IN_LIB);
    }
  return story;
}

static void
test_busy_process (void)
{
  GbCase story = write_duty (500, 1500, 80);
  g_autoptr (GbFindings) findings = gb_case_judge (&story, 3000);
  const GbFinding *finding = gb_case_get_first (findings);

  assert_text (gb_case_list (findings), "busy-process a.exe medium 500-1500\n");
  g_assert_cmpstr (finding->title, ==, "a.exe kept a CPU busy for 1 s");
  assert_figure (findings, "cpu_time", "800 ms");
  assert_figure (findings, "machine_percent", "20%");
  assert_figure (findings, "busiest_code", "net.dll");
  assert_figure (findings, "busiest_code_percent", "75%");
  g_assert_cmpuint (finding->stack->len, ==, 3);
  g_assert_cmpstr (finding->stack->pdata[2], ==, "net.dll!?");

  story = write_duty (500, 1500, 79);
  assert_verdict (&story, 3000, "");
  story = write_duty (500, 1400, 100);
  assert_verdict (&story, 3000, "");
  /* In a long recording, a second is nothing. */
  story = write_duty (500, 2400, 100);
  assert_verdict (&story, 20000, "");
  story = write_duty (500, 2500, 100);
  assert_verdict (&story, 20000, "busy-process a.exe medium 500-2500\n");
}

static void
test_a_dip_does_not_end_a_stretch (void)
{
  for (gint64 dip_ms = 100; dip_ms <= 200; dip_ms += 100)
    {
      GbCase story = gb_case_new (4);

      gb_case_run (&story, 0, 101, 0, 700, IN_LIB);
      gb_case_run (&story, 0, 101, 700 + dip_ms, 1400 + dip_ms, IN_LIB);
      assert_verdict (&story, 2000, dip_ms == 100 ? "busy-process a.exe medium 0-1500\n" : "");
    }
}

/* Five programs use a CPU each, of sixteen. a.exe does so with @n_threads. */
static void
test_one_of_many (void)
{
  for (guint32 n_threads = 1; n_threads <= 2; n_threads++)
    {
      GbCase story = gb_case_new (16);

      gb_fixture_add_program (story.writer, AT (0), GB_OPCODE_OPENING_RUNDOWN, 500, 501, "e.exe");
      for (guint32 pid = 100; pid <= 500; pid += 100)
        gb_write_thread (story.writer, AT (0), GB_OPCODE_OPENING_RUNDOWN, &(GbWrittenThread){ pid, pid + 2 });
      for (gint64 ms = 1; ms <= 1000; ms++)
        for (guint32 cpu = 0; cpu < 5; cpu++)
          gb_write_sample (story.writer, ON (cpu, ms),
                           100 * (cpu + 1) + 1 + (cpu == 0 && n_threads == 1 ? 0 : ms % 2), APP, 0);
      assert_verdict (&story, 1000, n_threads == 1 ? "busy-process a.exe medium 0-1000\n" : "");
    }
}

static GbCase
write_load (const guint32 *tids, gint64 last_busy_ms)
{
  GbCase story = gb_case_new (4);

  for (guint32 cpu = 0; cpu < 4; cpu++)
    for (gint64 ms = 0; ms < 1200; ms += 100)
      gb_case_run (&story, cpu, tids[cpu], ms, ms + (cpu == 3 ? last_busy_ms : 100), IN_LIB);
  return story;
}

static void
test_busy_machine (void)
{
  GbCase story = write_load ((const guint32[]){ 101, 101, 101, 201 }, 60);
  g_autoptr (GbFindings) findings = gb_case_judge (&story, 2000);

  /* And a.exe is not told twice. */
  assert_text (gb_case_list (findings), "busy-machine a.exe high 0-1200\n");
  assert_figure (findings, "machine_percent", "90%");
  assert_figure (findings, "second_program", "b.exe");

  story = write_load ((const guint32[]){ 101, 101, 101, 201 }, 59);
  assert_verdict (&story, 2000, "busy-process a.exe high 0-1200\n");
  /* No rule gives more than three. */
  story = write_load ((const guint32[]){ 101, 201, 301, 401 }, 100);
  assert_verdict (&story, 2000,
                  "busy-machine - high 0-1200\nbusy-process a.exe medium 0-1200\n"
                  "busy-process b.exe medium 0-1200\nbusy-process c.exe medium 0-1200\n");
}

static void
test_switches_stand_in_for_samples (void)
{
  GbCase story = gb_case_new (2);

  switch_to (story.writer, AT (100), 101, 0, WAS_IDLE);
  switch_to (story.writer, AT (1600), 0, 101, WAITS);
  assert_verdict (&story, 2000, "busy-process a.exe medium 100-1600\n");
}

static void
test_busy_interrupts (void)
{
  for (gint64 percent = 49; percent <= 50; percent++)
    {
      GbCase story = gb_case_new (2);

      for (gint64 ms = 0; ms < 1000; ms++)
        gb_write_sample (story.writer, ON (1, ms + 1), 0, DRIVER + 1, ms % 100 < percent ? 1 + ms % 2 : 0);

      g_autoptr (GbFindings) findings = gb_case_judge (&story, 1000);

      assert_text (gb_case_list (findings), percent == 50 ? "busy-interrupts - medium 0-1000\n" : "");
      if (percent == 50)
        assert_figure (findings, "busiest_code", "driver.sys");
    }
}

/* On CPU 0, @rival takes @ready_ms of each 100 ms from 101, and has no samples. */
static GbCase
write_crowding (guint32 rival, guint8 priority, gint64 ready_ms, gint64 length_ms)
{
  GbCase story = gb_case_new (2);

  gb_write_thread (story.writer, AT (0), GB_OPCODE_OPENING_RUNDOWN, &(GbWrittenThread){ 100, 102 });
  gb_write_switch (story.writer, AT (50), &(GbWrittenSwitch){ 101, 0, WAS_IDLE, priority });
  for (gint64 ms = 100; ms < 100 + length_ms; ms += 100)
    {
      gb_write_switch (story.writer, AT (ms), &(GbWrittenSwitch){ rival, 101, PREEMPTED, 15, priority });
      gb_write_switch (story.writer, AT (ms + ready_ms),
                       &(GbWrittenSwitch){ 101, rival, WAITS_FOR (4), priority, 15 });
    }
  switch_to (story.writer, AT (100 + length_ms), 0, 101, WAITS);
  return story;
}

static void
test_starved_thread (void)
{
  GbCase story = write_crowding (201, 8, 50, 500);
  g_autoptr (GbFindings) findings = gb_case_judge (&story, 1000);

  assert_text (gb_case_list (findings), "starved-thread a.exe medium 100-600\n");
  assert_figure (findings, "ready_time", "250 ms");
  assert_figure (findings, "cpu_holder", "b.exe");
  g_assert_cmpint (gb_case_get_first (findings)->thread_id, ==, 101);

  story = write_crowding (201, 8, 49, 500);
  assert_verdict (&story, 1000, "");
  story = write_crowding (201, 8, 90, 400);
  assert_verdict (&story, 1000, "");
  /* A background thread; one that its own program crowds out; and one whose CPU was idle. */
  story = write_crowding (201, 7, 90, 800);
  assert_verdict (&story, 1000, "");
  story = write_crowding (102, 8, 90, 800);
  assert_verdict (&story, 1000, "");
  story = write_crowding (0, 8, 90, 800);
  assert_verdict (&story, 1000, "");
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/cpu-rules/busy-process", test_busy_process);
  gb_test_add ("/cpu-rules/dip", test_a_dip_does_not_end_a_stretch);
  gb_test_add ("/cpu-rules/one-of-many", test_one_of_many);
  gb_test_add ("/cpu-rules/busy-machine", test_busy_machine);
  gb_test_add ("/cpu-rules/switches", test_switches_stand_in_for_samples);
  gb_test_add ("/cpu-rules/busy-interrupts", test_busy_interrupts);
  gb_test_add ("/cpu-rules/starved-thread", test_starved_thread);
  return gb_test_run ();
}
