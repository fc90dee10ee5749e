/* Causes of waits that no readying states: likely wakers, locks, a window's own worker, RPC and ALPC. */
#include "app/demo/gb-etl-private.h"
#include "model/analysis/waits/gb-table-chain.h"
#include "model/tables/gb-switch.h"
#include "tests/findings/gb-case.h"

#define US(count) (GB_NS_PER_US * (count))
#define AT_US(cpu, us) ((GbMoment){ cpu, US (us) })
#define END_MS 5000
#define RPC "6ad52b32-d609-4be9-ae07-ce8dae937e39"
#define INTERFACE "11111111-1111-1111-1111-111111111111"

/* a.exe has the threads 101, 102 and 103. */
static GbCase
new_case (void)
{
  const GbCase story = gb_case_new (3);

  for (guint32 tid = 102; tid <= 103; tid++)
    gb_write_thread (story.writer, AT (0), GB_OPCODE_OPENING_RUNDOWN, &(GbWrittenThread){ 100, tid });
  return story;
}

static GbTrace *
open_case (GbCase story)
{
  static guint n_cases;
  g_autofree char *name = g_strdup_printf ("causes-%u.etl", n_cases++);
  g_autofree char *path = gb_case_save (&story, name, END_MS);

  return gb_fixture_open_path (path);
}

static char *
list_chain (GbTrace *trace, GbRange range, const char *columns)
{
  g_autofree char *parameters = gb_wait_chain_make_parameters (101, range, NULL);

  return gb_fixture_list (trace, "Wait Chain", parameters, NULL, range, columns);
}

/* 101 blocks at 100 ms, while 102 works. The members are what a case changes. */
typedef struct
{
  gint64 length_ms;
  gint64 late_start_ms; /* of the worker */
  gint64 late_stop_us;
  guint8 reason;  /* 0 for UserRequest */
  guint n_pauses; /* in which the worker blocks */
  gboolean has_second_worker;
  gboolean has_second_waiter;
  gboolean has_readyings; /* though not of this wait */
  gboolean serves_window;
} Job;

static GbCase
write_job (Job job)
{
  const GbCase story = new_case ();
  GbEtlWriter *writer = story.writer;
  const gint64 start_ms = 100 + job.late_start_ms;
  const gint64 end_ms = 100 + job.length_ms;

  switch_to (writer, AT (10), 101, 0, WAS_IDLE);
  for (gint64 ms = 20; job.serves_window && ms < 50; ms += 10)
    {
      switch_to (writer, AT (ms), 0, 101, WAITS_FOR (GB_REASON_WR_USER_REQUEST));
      switch_to (writer, AT (ms + 1), 101, 0, WAS_IDLE);
    }
  if (job.has_readyings)
    gb_write_readying (writer, AT (99), 102, FALSE);
  switch_to (writer, AT (100), 0, 101, WAITS_FOR (job.reason != 0 ? job.reason : GB_REASON_USER_REQUEST));
  switch_to (writer, AT (end_ms), 101, 0, WAS_IDLE);
  switch_to (writer, AT (end_ms + 5), 0, 101, WAITS_FOR (GB_REASON_WR_USER_REQUEST));

  switch_to (writer, ON (1, start_ms), 102, 0, WAS_IDLE);
  for (guint i = 1; i <= job.n_pauses; i++)
    {
      switch_to (writer, ON (1, start_ms + i), 0, 102, WAITS);
      switch_to (writer, AT_US (1, (start_ms + i) * 1000 + 10), 102, 0, WAS_IDLE);
    }
  switch_to (writer, AT_US (1, end_ms * 1000 + job.late_stop_us), 0, 102, WAITS_FOR (GB_REASON_WR_QUEUE));

  if (job.has_second_worker)
    {
      switch_to (writer, ON (2, 100), 201, 0, WAS_IDLE);
      switch_to (writer, ON (2, end_ms), 0, 201, WAITS);
    }
  if (job.has_second_waiter)
    {
      switch_to (writer, ON (2, 99), 201, 0, WAS_IDLE);
      switch_to (writer, ON (2, 100), 0, 201, WAITS);
      switch_to (writer, ON (2, end_ms), 201, 0, WAS_IDLE);
      switch_to (writer, ON (2, end_ms + 5), 0, 201, WAITS);
    }
  return story;
}

static gboolean
is_inferred (Job job)
{
  g_autoptr (GbTrace) trace = open_case (write_job (job));
  g_autofree char *wakers =
    gb_fixture_list (trace, "CPU Usage (Precise)", NULL, NULL, ALL_TIME, "New Thread Id,Likely Waker");

  return strstr (wakers, "a.exe") != NULL || strstr (wakers, "b.exe") != NULL;
}

static void
test_likely_waker_is_marked (void)
{
  g_autoptr (GbTrace) trace = open_case (write_job ((Job){ 50, .late_stop_us = 28 }));

  assert_text (gb_fixture_list (trace, "CPU Usage (Precise)", NULL, "[Likely Waker]:~=\"exe\"", ALL_TIME,
                                "New Thread Id,Waits,Woken By,Readying Thread Id,Likely Waker"),
               "101 50 Thread (inferred) - a.exe (100): 102\n");
  assert_text (list_chain (trace, (GbRange){ MS (100), MS (152) }, "Start Time,Thread Id,Cause,Inferred"),
               "100 102 Running (likely cause) True\n150 101 Running False\n");
}

/* The samples of one function are spread over runs, in most of which another has more. */
static void
test_main_function_has_the_samples (void)
{
  const GbCase story = new_case ();

  for (gint64 start_ms = 100; start_ms < 160; start_ms += 20)
    {
      switch_to (story.writer, AT (start_ms), 101, 0, WAS_IDLE);
      for (gint64 ms = 1; ms <= 5; ms++)
        gb_fixture_add_sample (story.writer, AT (start_ms + ms), 100, 101,
                               start_ms == 100 || ms > 3 ? FRAMES (DRIVER + 4, APP + 4)
                                                         : FRAMES (KERNEL + 4, APP + 4));
      switch_to (story.writer, AT (start_ms + 10), 0, 101, WAITS);
    }

  g_autoptr (GbTrace) trace = open_case (story);
  g_autofree char *parameters = gb_wait_chain_make_parameters (101, (GbRange){ MS (100), MS (150) }, NULL);

  assert_text (gb_fixture_list (trace, "Wait Chain", parameters, "[Cause]:=Running", ALL_TIME,
                                "Start Time,Main Function,Called From"),
               "100 driver.sys a.exe\n120 driver.sys a.exe\n140 driver.sys a.exe\n");
}

static void
test_likely_waker_conditions (void)
{
  g_assert_true (is_inferred ((Job){ 5 }));
  g_assert_false (is_inferred ((Job){ 4 }));

  g_assert_true (is_inferred ((Job){ 50, .late_stop_us = -200 }));
  g_assert_true (is_inferred ((Job){ 50, .late_stop_us = 200 }));
  g_assert_false (is_inferred ((Job){ 50, .late_stop_us = -201 }));
  g_assert_false (is_inferred ((Job){ 50, .late_stop_us = 201 }));

  g_assert_true (is_inferred ((Job){ 1000, .late_start_ms = 500 }));
  g_assert_false (is_inferred ((Job){ 1000, .late_start_ms = 501 }));

  g_assert_true (is_inferred ((Job){ 50, .n_pauses = 2 }));
  g_assert_false (is_inferred ((Job){ 50, .n_pauses = 3 }));
  g_assert_false (is_inferred ((Job){ 50, .n_pauses = 3, .late_stop_us = 28 }));

  /* A worker that did not begin with the wait has only its end to go by. */
  g_assert_true (is_inferred ((Job){ 210, .late_start_ms = -5 }));
  g_assert_false (is_inferred ((Job){ 190, .late_start_ms = -5 }));
  g_assert_false (is_inferred ((Job){ 210, .late_start_ms = 5, .n_pauses = 1 }));

  g_assert_false (is_inferred ((Job){ 50, .reason = GB_REASON_DELAY_EXECUTION }));
  g_assert_false (is_inferred ((Job){ 50, .reason = GB_REASON_WR_PAGE_IN }));
  g_assert_false (is_inferred ((Job){ 50, .has_second_worker = TRUE }));
  g_assert_false (is_inferred ((Job){ 50, .has_second_waiter = TRUE }));
  g_assert_false (is_inferred ((Job){ 50, .has_readyings = TRUE }));
}

static void
test_unknown_cause_gives_its_reason (void)
{
  g_autoptr (GbTrace) trace =
    open_case (write_job ((Job){ 50, .late_stop_us = 900, .reason = GB_REASON_WR_KEYED_EVENT }));

  assert_text (list_chain (trace, (GbRange){ MS (100), MS (150) }, "Cause,Evidence"),
               "Waiting: Unknown no readying was recorded; the wait reason is WrKeyedEvent\n");
}

static char *
judge (GbCase story)
{
  g_autoptr (GbFindings) findings = gb_case_judge (&story, END_MS);

  return gb_case_list (findings);
}

static void
test_window_waits_for_its_worker (void)
{
  GbCase story = write_job ((Job){ 600, .serves_window = TRUE });

  for (gint64 ms = 101; ms < 700; ms += 10)
    gb_fixture_add_sample (story.writer, ON (1, ms), 100, 102, FRAMES (LIB + 1, APP + 1));

  g_autoptr (GbFindings) findings = gb_case_judge (&story, END_MS);

  assert_text (gb_case_list (findings), "blocked-window a.exe medium 100-700\n");
  /* lib.dll is part of Windows. */
  assert_holds (gb_case_get_first (findings)->summary,
                "102 ran for 600 ms, most often in a.exe or what it calls.");
  assert_holds (gb_case_get_first (findings)->summary, "inferred");
  assert_figure (findings, "held_up_by", "a.exe (100): 102");

  assert_text (judge (write_job ((Job){ 499, .serves_window = TRUE })), "");
  assert_text (judge (write_job ((Job){ 600 })), "");
  assert_text (judge (write_job ((Job){ 600, .serves_window = TRUE, .late_stop_us = 900 })), "");
  assert_text (judge (write_job ((Job){ 600, .serves_window = TRUE, .reason = GB_REASON_WR_QUEUE })), "");
}

static GbCase
write_last_wait (guint8 reason)
{
  const GbCase story = new_case ();

  for (gint64 ms = 10; ms <= 40; ms += 10)
    {
      switch_to (story.writer, AT (ms), 101, 0, WAS_IDLE);
      switch_to (story.writer, AT (ms + 1), 0, 101, WAITS_FOR (ms < 40 ? GB_REASON_WR_USER_REQUEST : reason));
    }
  return story;
}

static void
test_window_is_still_blocked (void)
{
  assert_text (judge (write_last_wait (GB_REASON_USER_REQUEST)), "blocked-window a.exe medium 41-5000\n");
  assert_text (judge (write_last_wait (GB_REASON_WR_USER_REQUEST)), "");
  assert_text (judge (write_last_wait (GB_REASON_SUSPENDED)), "");
}

/* From 100 ms on, 101 and 102 take @n_turns turns of 100 ms. Each wakes the other and then blocks, 101 in
 * lib.dll and 102 at @place. */
static GbCase
write_turns (guint n_turns, guint64 place)
{
  const GbCase story = new_case ();

  switch_to (story.writer, AT (90), 101, 0, WAS_IDLE);
  switch_to (story.writer, ON (1, 90), 102, 0, WAS_IDLE);
  for (guint i = 0; i < n_turns; i++)
    {
      const guint32 cpu = i % 2;
      const guint32 tid = 101 + cpu;
      const gint64 end_ms = 200 + 100 * (gint64) i;

      switch_to (story.writer, ON (cpu, end_ms - 100 + (i > 0)), 0, tid,
                 WAITS_FOR (GB_REASON_WR_ALERT_BY_THREAD_ID));
      gb_write_readying (story.writer, ON (1 - cpu, end_ms - 1), tid, FALSE);
      gb_write_stack (story.writer, ON (1 - cpu, end_ms - 1),
                      (GbStackOwner){ MS (end_ms - 1), 100, 102 - cpu }, FRAMES (NET + 1, APP + 1));
      switch_to (story.writer, ON (cpu, end_ms), tid, 0, WAS_IDLE);
      gb_write_stack (story.writer, ON (cpu, end_ms), (GbStackOwner){ MS (end_ms), 100, tid },
                      FRAMES (cpu == 0 ? LIB + 1 : place, APP + 1));
    }
  for (guint32 cpu = 0; cpu < 2; cpu++)
    switch_to (story.writer, ON (cpu, 110 + 100 * (gint64) n_turns), 0, 101 + cpu, ENDS);
  return story;
}

static void
test_lock_table (void)
{
  g_autoptr (GbTrace) lock = open_case (write_turns (3, LIB + 1));
  g_autoptr (GbTrace) queue = open_case (write_turns (3, APP + 2));

  assert_text (
    gb_fixture_list (lock, "Lock Contention", NULL, NULL, ALL_TIME, "Start Time,Duration,Thread Id,Releaser"),
    "100 99 101 a.exe (100): 102\n201 98 102 a.exe (100): 101\n301 98 101 a.exe (100): 102\n");
  assert_text (gb_fixture_list (lock, "Lock Contention", NULL, "[Thread Id]:=102", ALL_TIME,
                                "Waiter Stack,Releaser Stack,Evidence"),
               "[Root]/a.exe/lib.dll [Root]/a.exe/net.dll the threads wake each other at one place\n");
  assert_text (gb_fixture_list (queue, "Lock Contention", NULL, NULL, ALL_TIME, "Start Time"), "");
}

static char *
summarize_chain (GbTrace *trace, GbRange range)
{
  g_autofree char *parameters = gb_wait_chain_make_parameters (101, range, NULL);
  g_autoptr (GbSlice) slice =
    gb_slice_new (trace, &gb_table_wait_chain, range, (GbFilter){ .parameters = parameters }, NULL, NULL);

  return g_strdup (slice->source->caption);
}

static void
test_lock_in_chain (void)
{
  g_autoptr (GbTrace) lock = open_case (write_turns (3, LIB + 1));
  g_autoptr (GbTrace) queue = open_case (write_turns (3, APP + 2));
  const GbRange range = { MS (95), MS (150) };
  g_autofree char *summary = summarize_chain (lock, range);

  assert_text (list_chain (lock, range, "Start Time,Thread Id,Lock"), "95 101 False\n100 102 True\n");
  assert_text (list_chain (queue, range, "Start Time,Thread Id,Lock"), "95 101 False\n100 102 False\n");
  assert_holds (summary, "Waiting for a lock took 50 ms of that time.");
}

static void
test_namesakes_stay_apart (void)
{
  const GbCase story = new_case ();

  gb_fixture_add_program (story.writer, AT (0), GB_OPCODE_OPENING_RUNDOWN, 500, 501, "a.exe");
  switch_to (story.writer, AT (10), 101, 0, WAS_IDLE);
  switch_to (story.writer, ON (1, 10), 501, 0, WAS_IDLE);
  switch_to (story.writer, AT (100), 0, 101, WAITS);
  gb_write_readying (story.writer, ON (1, 200), 101, FALSE);
  switch_to (story.writer, AT (200), 101, 0, WAS_IDLE);

  g_autoptr (GbTrace) trace = open_case (story);
  g_autofree char *summary = summarize_chain (trace, (GbRange){ MS (60), MS (200) });

  assert_holds (summary, "a.exe (500) ran for 100 ms; a.exe (100) ran for 40 ms.");
}

static void
test_lock_rule (void)
{
  GbCase story = write_turns (6, LIB + 1);
  g_autoptr (GbFindings) findings = gb_case_judge (&story, END_MS);

  assert_text (gb_case_list (findings), "lock-contention a.exe medium 100-699\n");
  assert_figure (findings, "lost_time", "589 ms");
  assert_figure (findings, "waits", "6");
  assert_figure (findings, "waiters", "2");
  assert_figure (findings, "longest_wait_time", "99 ms");

  assert_text (judge (write_turns (5, LIB + 1)), "");
  /* A producer and its consumer. */
  assert_text (judge (write_turns (8, APP + 2)), "");
}

/* 101 gives work to 102 and 103 in turn, which wait for it at one place. */
static void
test_pool_is_no_lock (void)
{
  const GbCase story = new_case ();

  switch_to (story.writer, AT (90), 101, 0, WAS_IDLE);
  for (guint32 i = 0; i < 8; i++)
    {
      const gint64 ms = 100 + 100 * (gint64) i;
      const guint32 tid = 102 + i % 2;

      gb_write_readying (story.writer, AT (ms), tid, FALSE);
      switch_to (story.writer, ON (1, ms + 1), tid, 0, WAS_IDLE);
      gb_write_stack (story.writer, ON (1, ms + 1), (GbStackOwner){ MS (ms + 1), 100, tid },
                      FRAMES (LIB + 1, APP + 1));
      switch_to (story.writer, ON (1, ms + 2), 0, tid, WAITS_FOR (GB_REASON_WR_ALERT_BY_THREAD_ID));
    }
  switch_to (story.writer, AT (900), 0, 101, ENDS);
  assert_text (judge (story), "");
}

static void
write_message (GbEtlWriter *writer, GbAuthor by, guint8 opcode)
{
  gb_etl_writer_put (writer, 7, 4);
  gb_etl_writer_emit (writer, &(GbWriterEvent){ GB_HEADER_SYSTEM, 0x1a00 | opcode, 2, by.at.cpu,
                                                by.at.time_ns, by.tid, by.pid });
}

static void
write_rpc_call (GbEtlSession *session, gint64 from_ms, gint64 to_ms)
{
  GbProviderEvent event = { RPC, MS (from_ms), 0,
                            100, 101,          5,
                            1,   .opcode = 1,  .activity_id = "22222222-2222-2222-2222-222222222222" };

  for (guint i = 0; i < 16; i++)
    gb_etl_session_put (session, 0x11, 1);
  GB_ETL_PUT_ALL (session, 4, 9, 3);
  gb_etl_session_put_utf16 (session, "NULL");
  gb_etl_session_put_utf16 (session, "port");
  gb_etl_session_put_utf16 (session, "NULL");
  GB_ETL_PUT_ALL (session, 4, 0, 0, 0);
  gb_etl_session_emit_manifested (session, &event);

  event.time_ns = MS (to_ms);
  event.id = 7;
  event.opcode = 2;
  gb_etl_session_put (session, 0, 4);
  gb_etl_session_emit_manifested (session, &event);
}

/* 101 waits for a reply from 100 to 150 ms, while 201 runs. */
typedef struct
{
  gint64 rpc_from_ms;
  gint64 rpc_to_ms;
  gboolean has_message;
  gboolean has_readying;
} Call;

static char *
name_call (Call call)
{
  const GbCase story = new_case ();

  switch_to (story.writer, AT (10), 101, 0, WAS_IDLE);
  switch_to (story.writer, ON (1, 10), 201, 0, WAS_IDLE);
  if (call.has_message)
    {
      write_message (story.writer, (GbAuthor){ AT_US (0, 99900), 100, 101 }, 33);
      write_message (story.writer, (GbAuthor){ ON (1, 101), 200, 201 }, 34);
      /* The reply has the same id. */
      write_message (story.writer, (GbAuthor){ ON (1, 149), 200, 201 }, 33);
    }
  switch_to (story.writer, AT (100), 0, 101, WAITS_FOR (GB_REASON_WR_LPC_REPLY));
  if (call.has_readying)
    gb_write_readying (story.writer, ON (1, 150), 101, FALSE);
  switch_to (story.writer, AT (150), 101, 0, WAS_IDLE);
  switch_to (story.writer, AT (160), 0, 101, WAITS);
  switch_to (story.writer, ON (1, 160), 0, 201, WAITS);
  if (call.rpc_to_ms > 0)
    write_rpc_call (story.session, call.rpc_from_ms, call.rpc_to_ms);

  g_autoptr (GbTrace) trace = open_case (story);

  return list_chain (trace, (GbRange){ MS (110), MS (140) }, "Thread Id,Waited For");
}

static void
test_calls (void)
{
  assert_text (name_call ((Call){ 99, 151 }), "101 RPC " INTERFACE " procedure 9 at port\n");
  assert_text (name_call ((Call){ 99, 151, .has_message = TRUE }),
               "101 RPC " INTERFACE " procedure 9 at port, served by b.exe (200)\n");
  assert_text (name_call ((Call){ 99, 151, .has_readying = TRUE }),
               "201 RPC " INTERFACE " procedure 9 at port, served by b.exe (200)\n");
  assert_text (name_call ((Call){ .has_message = TRUE }), "101 ALPC to b.exe (200)\n");
  assert_text (name_call ((Call){ .has_message = TRUE, .has_readying = TRUE }), "201 ALPC to b.exe (200)\n");
  assert_text (name_call ((Call){ 90, 99 }), "101 -\n");
  assert_text (name_call ((Call){ 151, 155 }), "101 -\n");
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/wait-causes/likely-waker/marked", test_likely_waker_is_marked);
  gb_test_add ("/wait-causes/likely-waker/conditions", test_likely_waker_conditions);
  gb_test_add ("/wait-causes/unknown", test_unknown_cause_gives_its_reason);
  gb_test_add ("/wait-causes/window/own-worker", test_window_waits_for_its_worker);
  gb_test_add ("/wait-causes/window/still-blocked", test_window_is_still_blocked);
  gb_test_add ("/wait-causes/locks/table", test_lock_table);
  gb_test_add ("/wait-causes/locks/chain", test_lock_in_chain);
  gb_test_add ("/wait-causes/namesakes-stay-apart", test_namesakes_stay_apart);
  gb_test_add ("/wait-causes/locks/rule", test_lock_rule);
  gb_test_add ("/wait-causes/locks/pool", test_pool_is_no_lock);
  gb_test_add ("/wait-causes/calls", test_calls);
  gb_test_add ("/wait-causes/main-function-has-the-samples", test_main_function_has_the_samples);
  return gb_test_run ();
}
