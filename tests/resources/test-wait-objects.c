/* The wait chain names the file or endpoint of a wait. */
#include "app/demo/gb-demo-story.h"
#include "app/demo/gb-demo.h"
#include "model/analysis/waits/gb-table-chain.h"
#include "model/tables/gb-stored-resources.h"
#include "tests/resources/gb-resource-story.h"

enum
{
  WAITING = 5,
  EXECUTIVE = 0,
  DELAY_EXECUTION = 4,
};

static void
block (GbEtlWriter *writer, int ms, guint8 reason)
{
  gb_write_switch (writer, AT (ms), &(GbWrittenSwitch){ 0, 101, WAITING, reason });
}

/* From a DPC, or by the thread that runs on @cpu. */
static void
wake (GbEtlWriter *writer, int ms, guint32 cpu)
{
  gb_write_readying (writer, ON (cpu, ms), 101, cpu == 0);
  gb_write_switch (writer, (GbMoment){ 0, MS (ms) + 100 }, &(GbWrittenSwitch){ 101, 0, 2 });
}

static void
complete (GbEtlWriter *writer, int from_ms, int to_ms, guint32 tid, guint64 key)
{
  gb_write_disk_completion (writer, AT (to_ms),
                            &(GbWrittenRequest){ GB_WRITE_DISK_READ, 1, MS (from_ms), tid, 1, key });
}

static void
receive (GbEtlWriter *writer, int ms, guint32 pid, const char *remote)
{
  gb_write_transfer (writer, AT (ms),
                     &(GbWrittenTransfer){ GB_NETWORK_RECEIVE, pid, 1, "192.0.2.1:1", remote });
}

static char *
list_objects (GbTrace *trace, guint32 tid, GbRange range, const char *query, const char *columns)
{
  g_autofree char *parameters = gb_wait_chain_make_parameters (tid, range, NULL);

  return gb_fixture_list (trace, "Wait Chain", parameters, query, range, columns);
}

static void
test_matching (void)
{
  g_autoptr (GbEtlWriter) writer = gb_resource_fixture_new (NULL);

  gb_write_switch (writer, AT (1), &(GbWrittenSwitch){ 101, 0, 2 });
  gb_write_switch (writer, ON (1, 1), &(GbWrittenSwitch){ 201, 0, 2 });
  block (writer, 10, EXECUTIVE);
  complete (writer, 9, 20, 201, 2);
  complete (writer, 9, 20, 101, 1);
  wake (writer, 20, 0);
  /* A sleep, during which a read that it had started happens to end. */
  block (writer, 30, DELAY_EXECUTION);
  complete (writer, 29, 40, 101, 1);
  wake (writer, 40, 0);
  block (writer, 50, EXECUTIVE);
  wake (writer, 60, 0);
  gb_write_hard_fault (writer, BY_APP (65), MS (49), 2, 0, 1);
  block (writer, 70, EXECUTIVE);
  receive (writer, 80, 200, "192.0.2.9:9");
  receive (writer, 80, 100, "192.0.2.2:80");
  wake (writer, 80, 0);
  block (writer, 90, EXECUTIVE);
  receive (writer, 95, 100, "192.0.2.2:80");
  complete (writer, 89, 95, 101, 1);
  wake (writer, 100, 0);
  /* A driver's worker thread completes this one. */
  block (writer, 110, EXECUTIVE);
  complete (writer, 109, 120, 101, 1);
  wake (writer, 120, 1);
  block (writer, 130, EXECUTIVE);
  gb_write_switch (writer, ON (1, 130), &(GbWrittenSwitch){ 0, 201, WAITING });
  gb_write_file_name (writer, AT (200), GB_WRITE_FILE_RUNDOWN, 1, "one");
  gb_write_file_name (writer, AT (200), GB_WRITE_FILE_RUNDOWN, 2, "two");

  g_autoptr (GbTrace) trace = gb_fixture_open (writer);

  assert_text (list_objects (trace, 101, (GbRange){ MS (5), MS (125) }, "[State]:=Waiting OR [Depth]:=1",
                             "Start Time,Cause,Waited For"),
               "10 Waiting: Disk one\n"
               "30 Waiting: Timer -\n"
               "50 Waiting: Disk two\n"
               "70 Waiting: Network 192.0.2.2:80\n"
               "90 Waiting: Unknown -\n"
               "110 Running one\n");
  /* The wait ends after the time that was asked about. */
  assert_text (list_objects (trace, 101, (GbRange){ MS (12), MS (13) }, NULL, "Waited For,Evidence"),
               "one a transfer for it completed as it woke\n");
}

static void
test_demo (void)
{
  g_autofree char *path = gb_test_path ("demo.etl");

  g_assert_true (gb_demo_write (path, NULL));

  g_autoptr (GbTrace) trace = gb_fixture_open_path (path);
  GbRange all = gb_trace_get_info (trace)->full;

  assert_text (list_objects (trace, GB_DEMO_EXPLORER_UI_TID, (GbRange){ MS (2300), GB_DEMO_RELEASED_NS },
                             "[State]:=Waiting", "Depth,Process Name,Waited For"),
               "1 Scanner.exe C:\\Program Files\\Gallery\\Gallery.exe\n2 Scanner.exe 203.0.113.80:443\n");
  assert_listed (trace, "UI Delays", "Start Time,End Time,Thread Id", "1985 3076 4388\n");

  g_autofree char *blocks =
    gb_fixture_list (trace, "Heap Allocations", NULL, "[Leaked]:=True", all, "Size,Process Name");
  g_autofree char *handles =
    gb_fixture_list (trace, "Handles", NULL, "[Leaked]:=True", all, "Handle Type,Process Name,Object Name");
  g_autoptr (GString) leaks = g_string_new (blocks);

  g_string_append (leaks, handles);
  g_assert_cmpuint (g_string_replace (leaks, "8192 Browser.exe\n", "", 0), >, 50);
  g_assert_cmpuint (g_string_replace (leaks, "File Sensors.exe \\Device\\FanController\n", "", 0), >, 30);
  /* The rest is what was in use at the end. */
  g_assert_cmpstr (
    leaks->str, ==,
    "16384 Browser.exe\n16384 Browser.exe\n16384 Browser.exe\n24576 Browser.exe\nEvent Sensors.exe -\n");
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/wait-objects/matching", test_matching);
  gb_test_add ("/wait-objects/demo", test_demo);
  return gb_test_run ();
}
