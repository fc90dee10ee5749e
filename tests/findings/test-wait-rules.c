#include "app/demo/gb-demo.h"
#include "model/session/gb-evidence.h"
#include "model/table/gb-rows.h"
#include "model/tables/gb-switch.h"
#include "tests/etl/gb-kernel-events.h"
#include "tests/findings/gb-case.h"

#define FILTER_MANAGER (KERNEL + 0x200000)
#define FILE_SYSTEM (KERNEL + 0x300000)
#define EXECUTIVE 0
#define FOUND "long-wait a.exe medium 100-700\n"

/* 101 blocks at 100 ms, and 201 releases it. The members are what a case changes. */
typedef struct
{
  guint8 reason;
  gint64 length_ms;
  gboolean hands_over;   /* it wakes 201 just before */
  gboolean is_reply;     /* 201 had woken it before that */
  gboolean starts_child; /* 201 is a new thread instead */
  guint8 server_waits;   /* for most of the time, with this reason; else it runs */
  gboolean is_own;       /* the releasing thread is of a.exe */
  const guint64 *stack;
} Wait;

static GbCase
write_wait (Wait wait)
{
  GbCase story = gb_case_new (2);
  GbEtlWriter *writer = story.writer;
  gint64 end_ms = 100 + (wait.length_ms > 0 ? wait.length_ms : 600);
  guint32 server = wait.is_own ? 102 : wait.starts_child ? 202 : 201;

  gb_write_image (writer, AT (0), GB_OPCODE_OPENING_RUNDOWN, 0, FILTER_MANAGER, IMAGE_BYTES, "FLTMGR.SYS");
  gb_write_image (writer, AT (0), GB_OPCODE_OPENING_RUNDOWN, 0, FILE_SYSTEM, IMAGE_BYTES, "Ntfs.sys");
  gb_write_thread (writer, AT (0), GB_OPCODE_OPENING_RUNDOWN, &(GbWrittenThread){ 100, 102 });
  switch_to (writer, AT (10), 101, 0, WAS_IDLE);
  if (wait.is_reply)
    {
      switch_to (writer, ON (1, 15), server, 0, WAS_IDLE);
      switch_to (writer, AT (20), 0, 101, WAITS);
      gb_write_readying (writer, ON (1, 30), 101, FALSE);
      switch_to (writer, AT (31), 101, 0, WAS_IDLE);
      switch_to (writer, ON (1, 32), 0, server, WAITS);
    }
  if (wait.starts_child)
    gb_write_thread (writer, AT (98), GB_OPCODE_START, &(GbWrittenThread){ 200, server });
  if (wait.hands_over)
    gb_write_readying (writer, AT (99), server, FALSE);
  switch_to (writer, AT (100), 0, 101, WAITS_FOR (wait.reason));
  switch_to (writer, ON (1, 100), server, 0, WAS_IDLE);
  if (wait.server_waits != 0)
    {
      switch_to (writer, ON (1, 110), 0, server, WAITS_FOR (wait.server_waits));
      gb_write_readying (writer, ON (1, end_ms - 11), server, TRUE);
      switch_to (writer, ON (1, end_ms - 10), server, 0, WAS_IDLE);
    }
  gb_write_readying (writer, ON (1, end_ms), 101, FALSE);
  switch_to (writer, AT (end_ms + 1), 101, 0, WAS_IDLE);
  if (wait.stack != NULL)
    gb_write_stack (writer, AT (end_ms + 1), (GbStackOwner){ MS (end_ms + 1), 100, 101 }, wait.stack);
  switch_to (writer, ON (1, end_ms + 2), 0, server, WAITS);
  switch_to (writer, AT (end_ms + 3), 0, 101, WAITS);
  return story;
}

#define assert_wait(expected, ...)                                                                           \
  G_STMT_START                                                                                               \
  {                                                                                                          \
    GbCase written = write_wait ((Wait){ __VA_ARGS__ });                                                     \
    assert_verdict (&written, 20000, expected);                                                              \
  }                                                                                                          \
  G_STMT_END

static void
test_call (void)
{
  GbCase story = write_wait ((Wait){ GB_REASON_WR_LPC_REPLY, 1000 });
  g_autoptr (GbFindings) findings = gb_case_judge (&story, 20000);

  assert_text (gb_case_list (findings), "long-wait a.exe high 100-1100\n");
  g_assert_cmpstr (gb_case_get_first (findings)->title, ==, "a.exe waited 1 s for b.exe");
  assert_holds (gb_case_get_first (findings)->summary, "Meanwhile b.exe ran for 1 s.");
  assert_figure (findings, "readying_thread", "b.exe (200): 201");
  assert_figure (findings, "filter_driver", NULL);

  assert_wait ("long-wait a.exe medium 100-600\n", GB_REASON_WR_LPC_REPLY, 500);
  assert_wait ("", GB_REASON_WR_LPC_REPLY, 499);
  assert_wait (FOUND, GB_REASON_WR_LPC_REPLY, .server_waits = GB_REASON_DELAY_EXECUTION);
  /* The server only held the call until it had news. */
  assert_wait ("", GB_REASON_WR_LPC_REPLY, .server_waits = GB_REASON_WR_QUEUE);
}

static void
test_lock (void)
{
  assert_wait (FOUND, GB_REASON_WR_RESOURCE);
  assert_wait ("lock-contention a.exe medium 100-700\n", GB_REASON_WR_RESOURCE, .is_own = TRUE);
}

static void
test_idle_workers (void)
{
  assert_wait (FOUND, GB_REASON_USER_REQUEST, .hands_over = TRUE);

  assert_wait ("", GB_REASON_USER_REQUEST);
  assert_wait ("", GB_REASON_USER_REQUEST, .hands_over = TRUE, .is_reply = TRUE);
  assert_wait ("", GB_REASON_USER_REQUEST, .hands_over = TRUE, .starts_child = TRUE);
  assert_wait ("", GB_REASON_USER_REQUEST, .hands_over = TRUE, .server_waits = GB_REASON_DELAY_EXECUTION);
  assert_wait ("", GB_REASON_WR_QUEUE, .hands_over = TRUE);
  assert_wait ("", GB_REASON_WR_USER_REQUEST, .hands_over = TRUE);
  assert_wait ("", GB_REASON_WR_LPC_RECEIVE, .hands_over = TRUE);
  assert_wait ("", GB_REASON_SUSPENDED, .hands_over = TRUE);
}

static void
test_filter_driver (void)
{
  GbCase story = write_wait ((Wait){
    EXECUTIVE, .stack = FRAMES (KERNEL + 1, FILTER_MANAGER + 2, DRIVER + 1, FILTER_MANAGER + 1, APP + 1) });
  g_autoptr (GbFindings) findings = gb_case_judge (&story, 20000);

  assert_text (gb_case_list (findings), FOUND);
  assert_figure (findings, "filter_driver", "driver.sys");
  assert_holds (gb_case_get_first (findings)->summary, "filter driver.sys");

  /* The filter only passed the request on, or is no filter. */
  assert_wait ("", EXECUTIVE,
               .stack = FRAMES (KERNEL + 1, FILE_SYSTEM + 1, FILTER_MANAGER + 2, DRIVER + 1,
                                FILTER_MANAGER + 1, APP + 1));
  assert_wait ("", EXECUTIVE, .stack = FRAMES (KERNEL + 1, DRIVER + 1, KERNEL + 2, APP + 1));
}

static void
test_filter_named_by_its_events (void)
{
  GbCase story = write_wait ((Wait){ EXECUTIVE, .hands_over = TRUE });

  gb_write_filter (story.writer, BY (100, 704), GB_WRITE_FILTER_COMPLETION,
                   &(GbWrittenCallback){ DRIVER + 1, MS (98) });

  g_autoptr (GbFindings) findings = gb_case_judge (&story, 20000);

  assert_text (gb_case_list (findings), FOUND);
  assert_figure (findings, "filter_driver", "driver.sys");
}

/* a.exe calls b.exe, which calls c.exe. */
static void
test_a_chain_is_told_once (void)
{
  GbCase story = gb_case_new (1);

  switch_to (story.writer, AT (10), 101, 0, WAS_IDLE);
  switch_to (story.writer, AT (100), 201, 101, WAITS_FOR (GB_REASON_WR_LPC_REPLY));
  switch_to (story.writer, AT (110), 301, 201, WAITS_FOR (GB_REASON_WR_LPC_REPLY));
  gb_write_readying (story.writer, AT (690), 201, FALSE);
  switch_to (story.writer, AT (691), 201, 301, WAITS);
  gb_write_readying (story.writer, AT (700), 101, FALSE);
  switch_to (story.writer, AT (701), 101, 201, WAITS);
  switch_to (story.writer, AT (702), 0, 101, WAITS);

  g_autoptr (GbFindings) findings = gb_case_judge (&story, 20000);

  assert_text (gb_case_list (findings), FOUND);
  assert_holds (gb_case_get_first (findings)->summary, "Meanwhile c.exe ran for 580 ms.");
}

static void
test_frozen_window (void)
{
  const struct
  {
    gboolean is_input;
    guint32 length_ms;
    const char *expected;
  } cases[] = { { TRUE, 500, "frozen-window a.exe medium 2500-3000\n" },
                { TRUE, 2000, "frozen-window a.exe high 1000-3000\n" },
                { TRUE, 499, "" },
                { FALSE, 2000, "" } };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      GbCase story = gb_case_new (2);

      switch_to (story.writer, AT (10), 101, 0, WAS_IDLE);
      switch_to (story.writer, AT (20), 0, 101, WAITS);
      gb_write_ui_delay (story.session, BY (100, 3000), cases[i].is_input, cases[i].length_ms, "Edit");
      assert_verdict (&story, 4000, cases[i].expected);
    }

  /* The wait that froze it says more. */
  GbCase story = write_wait ((Wait){ GB_REASON_WR_LPC_REPLY });

  gb_write_ui_delay (story.session, BY (100, 702), TRUE, 590, "Edit");
  assert_verdict (&story, 20000, FOUND);
}

static void
test_lengths_of_one_freeze (void)
{
  GbCase story = gb_case_new (2);

  switch_to (story.writer, AT (10), 101, 0, WAS_IDLE);
  switch_to (story.writer, AT (2000), 0, 101, WAITS);
  switch_to (story.writer, AT (2990), 101, 0, WAS_IDLE);
  gb_write_ui_delay (story.session, BY (100, 1500), FALSE, 1200, "Edit");
  gb_write_ui_delay (story.session, BY (100, 3000), FALSE, 900, "Edit");
  gb_write_ui_delay (story.session, BY (100, 3000), TRUE, 600, "Edit");

  g_autoptr (GbFindings) findings = gb_case_judge (&story, 4000);

  assert_holds (gb_case_get_first (findings)->title, "froze for 600 ms");
  assert_holds (gb_case_get_first (findings)->summary, "thread 101 (Input Delay).");
  assert_holds (gb_case_get_first (findings)->summary,
                "did not look for messages for 900 ms (MsgCheck Delay). Its whole wait took 990 ms.");
}

/* The busy process is further over its threshold. */
static void
test_a_freeze_comes_first (void)
{
  GbCase story = gb_case_new (2);

  gb_case_run (&story, 1, 201, 0, 8000, FRAMES (APP));
  gb_write_ui_delay (story.session, BY (100, 8600), TRUE, 500, "Edit");

  g_autoptr (GbFindings) findings = gb_case_judge (&story, 9000);
  const GbFinding *second = findings->items->pdata[findings->items->len - 1];

  g_assert_cmpstr (gb_case_get_first (findings)->rule, ==, "frozen-window");
  g_assert_cmpstr (second->rule, ==, "busy-process");
  g_assert_cmpint (second->urgency, ==, gb_case_get_first (findings)->urgency);
  g_assert_cmpfloat (second->excess, >, gb_case_get_first (findings)->excess);
}

static void
test_frozen_window_leaves_room_for_its_chain (void)
{
  GbCase story = gb_case_new (2);

  switch_to (story.writer, AT (10), 101, 0, WAS_IDLE);
  switch_to (story.writer, AT (20), 0, 101, WAITS);
  gb_write_ui_delay (story.session, BY (100, 3000), TRUE, 500, "Edit");

  g_autofree char *path = gb_case_save (&story, "frozen.etl", 4000);
  g_autoptr (GbTrace) trace = gb_fixture_open_path (path);
  g_autoptr (GbFindings) findings = gb_case_judge_trace (trace);
  g_autoptr (GbWorkspace) workspace = gb_workspace_new (trace);
  const GPtrArray *graphs = gb_tab_get_graphs (gb_evidence_open (workspace, gb_case_get_first (findings)));

  g_assert_cmpuint (graphs->len, ==, 2);
  g_assert_cmpint (gb_graph_get_state (graphs->pdata[0])->display, ==, GB_DISPLAY_GRAPH);
  g_assert_cmpint (gb_graph_get_state (graphs->pdata[1])->display, ==, GB_DISPLAY_BOTH);
}

static void
test_boot_demo (void)
{
  g_autofree char *path = gb_test_path ("boot.etl");

  g_assert_true (gb_demo_save (gb_demos_find ("boot", NULL), path, NULL));

  g_autoptr (GbTrace) trace = gb_fixture_open_path (path);
  g_autoptr (GbFindings) findings = gb_findings_new (trace, NULL, NULL);
  const GbFinding *service = findings->items->pdata[1];
  g_autofree char *functions =
    gb_fixture_list (trace, "Wait Chain", gb_case_get_first (findings)->evidence[1].scope.parameters, NULL,
                     ALL_TIME, "Cause,Function");
  g_autofree char *endings =
    gb_fixture_list (trace, "Boot Phases", NULL, "[Phase Name]:=\"Winlogon Init\"", ALL_TIME, "Ends When");

  assert_holds (functions, "gpsvc.dll!ApplyGroupPolicy");
  g_assert_null (strstr (functions, "SwapContext"));
  g_assert_cmpstr (endings, ==, "explorer.exe starts\nexplorer.exe starts\n");
  g_assert_cmpuint (service->n_evidence, ==, 2);
  g_assert_true (g_str_has_prefix (service->evidence[1].scope.parameters, "2104 "));

  /* After a restart, a finding goes to the tab that it had. */
  for (guint round = 0; round < 2; round++)
    {
      g_autoptr (GbWorkspace) workspace = gb_workspace_new (trace);

      gb_workspace_start (workspace, NULL);
      gb_evidence_open (workspace, service);
      g_assert_cmpuint (gb_workspace_get_tabs (workspace)->len, ==, 3);
      g_assert_true (gb_workspace_remember (workspace, NULL));
    }
}

static void
test_real_freeze (void)
{
  g_autofree char *path = gb_test_find_shared ("traces/bigfiles/slow-ppt-2011.zip");

  if (path == NULL)
    return;

  g_autoptr (GbTrace) trace = gb_fixture_open_path (path);
  g_autoptr (GbFindings) findings = gb_findings_new (trace, NULL, NULL);
  const GbFinding *freeze = findings->items->pdata[0];
  g_autoptr (GbRows) chain =
    gb_rows_open (freeze->evidence[1].scope.table, trace, "5984 0 17000000000", NULL, NULL);

  assert_holds (freeze->summary, "also delayed input at other times");
  assert_holds (freeze->summary,
                "in GFX.DLL or what it calls. The module with the most samples of that thread is ");
  assert_holds (chain->caption, ": POWERPNT.EXE waited for a window message for 1");
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/wait-rules/call", test_call);
  gb_test_add ("/wait-rules/lock", test_lock);
  gb_test_add ("/wait-rules/idle-workers", test_idle_workers);
  gb_test_add ("/wait-rules/filter-driver", test_filter_driver);
  gb_test_add ("/wait-rules/filter-events", test_filter_named_by_its_events);
  gb_test_add ("/wait-rules/chain", test_a_chain_is_told_once);
  gb_test_add ("/wait-rules/frozen-window", test_frozen_window);
  gb_test_add ("/wait-rules/lengths-of-one-freeze", test_lengths_of_one_freeze);
  gb_test_add ("/wait-rules/a-freeze-comes-first", test_a_freeze_comes_first);
  gb_test_add ("/wait-rules/room-for-the-chain", test_frozen_window_leaves_room_for_its_chain);
  gb_test_add ("/wait-rules/boot-demo", test_boot_demo);
  gb_test_add ("/wait-rules/real-freeze", test_real_freeze);
  return gb_test_run ();
}
