/* Freezes as each Windows logs them, and those that outlast the recording. */
#include "model/analysis/rules/gb-findings.h"
#include "tests/resources/gb-resource-story.h"

#define WIN32K "8c416c79-d49b-4f01-a467-e56d3aa8234c"
#define WIN32K_OF_WINDOWS_7 "e7ef96be-969f-414f-97d7-3ddb7b558ccc"
#define COLUMNS "Start Time,End Time,Thread Id,Delay Type,Outcome,Class Name,Image Path"

#define PUT_ALL(session, ...)                                                                                \
  put_all (session, (const guint32[]){ __VA_ARGS__ }, G_N_ELEMENTS (((guint32[]){ __VA_ARGS__ })))

static void
put_all (GbEtlSession *session, const guint32 *values, gsize count)
{
  for (gsize i = 0; i < count; i++)
    gb_etl_session_put (session, values[i], 4);
}

static void
emit (GbEtlSession *session, const char *provider, gint64 time_ms, guint16 id)
{
  gb_etl_session_emit_manifested (session, &(GbProviderEvent){ provider, MS (time_ms), 0, 100, 101, id });
}

static void
write_rundown (GbEtlSession *session, gint64 time_ms, guint32 tid, guint32 unchecked_ms, guint32 oldest_ms)
{
  PUT_ALL (session, tid, 0, unchecked_ms, unchecked_ms, oldest_ms);
  emit (session, WIN32K, time_ms, 36);
}

static const GbFinding *
find_freeze (const GbFindings *findings)
{
  for (guint i = 0; i < findings->items->len; i++)
    if (g_str_equal (((const GbFinding *) findings->items->pdata[i])->rule, "frozen-window"))
      return findings->items->pdata[i];
  g_assert_not_reached ();
}

static void
test_layouts (void)
{
  g_autoptr (GbEtlWriter) writer = gb_resource_fixture_new (NULL);
  g_autoptr (GbEtlSession) session = gb_etl_session_new (writer);

  PUT_ALL (session, 0, 300, 300, 250);
  emit (session, WIN32K_OF_WINDOWS_7, 1000, 38);
  PUT_ALL (session, 0, 300, 250);
  emit (session, WIN32K_OF_WINDOWS_7, 1000, 37);
  PUT_ALL (session, 101, 201);
  emit (session, WIN32K_OF_WINDOWS_7, 1500, 2);
  for (guint16 id = 172; id <= 173; id++)
    {
      gb_etl_session_put (session, 0, id == 173 ? 4 : 0);
      PUT_ALL (session, 400, 400, 350);
      for (const char *const *text = (const char *const[]){ "Core", "Frame", "Shop_1.0", "Shop!App", NULL };
           *text != NULL; text++)
        gb_etl_session_put_utf16 (session, *text);
      PUT_ALL (session, 0x100, 0, 0);
      emit (session, WIN32K, 2000, id);
    }

  g_autoptr (GbTrace) trace = gb_resource_fixture_open_session (session, 3000);

  assert_listed (trace, "UI Delays", COLUMNS ",Message Id",
                 "700 1000 101 MsgCheck Delay Ended - - -\n"
                 "750 1000 101 Input Delay Ended - - -\n"
                 "1600 2000 101 MsgCheck Delay Ended Core Shop_1.0 0x00000100\n"
                 "1650 2000 101 Input Delay Ended Core Shop_1.0 0x00000100\n");
  assert_listed (trace, "Window in Focus", "Start Time,Thread Id", "0 101\n1500 201\n");
  g_assert_false (gb_trace_is_damaged (trace));
}

static void
test_still_frozen (void)
{
  g_autoptr (GbEtlWriter) writer = gb_resource_fixture_new (NULL);
  g_autoptr (GbEtlSession) session = gb_etl_session_new (writer);

  /* One that ends after all, one that two rundowns list, an idle thread, and one that keeps up. */
  write_rundown (session, 1000, 101, 300, 300);
  gb_write_ui_delay (session, BY_APP (1100), TRUE, 400, "Edit");
  write_rundown (session, 8000, 201, 6000, 5500);
  write_rundown (session, 9000, 201, 7000, 6500);
  write_rundown (session, 9000, 101, 7000, 0);
  write_rundown (session, 9000, 105, 10, 5000);

  g_autoptr (GbTrace) trace = gb_resource_fixture_open_session (session, 9000);
  g_autoptr (GbFindings) findings = gb_findings_new (trace, NULL, NULL);

  assert_listed (trace, "UI Delays", COLUMNS,
                 "700 1100 101 Input Delay Ended Edit -\n2500 9000 201 Input Delay Still Frozen - -\n");
  assert_holds (find_freeze (findings)->title, "tool.exe was still frozen after 6.5");
}

static void
test_real_hang (void)
{
  g_autofree char *path = gb_test_find_shared ("traces/bigfiles/slow-ppt-2011.zip");

  if (path == NULL)
    return;

  g_autoptr (GbTrace) trace = gb_fixture_open_path (path);
  g_autoptr (GbFindings) findings = gb_findings_new (trace, NULL, NULL);

  assert_listed (
    trace, "UI Delays", "Duration,Thread Id,Delay Type",
    "967 5984 Input Delay\n1108 5984 MsgCheck Delay\n1154 5984 Input Delay\n1294 5984 MsgCheck Delay\n");
  assert_listed (trace, "Window in Focus", "Thread Id", "1764\n1764\n3404\n3404\n5984\n");
  g_assert_cmpint (find_freeze (findings)->thread_id, ==, 5984);
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/ui-delays/layouts", test_layouts);
  gb_test_add ("/ui-delays/still-frozen", test_still_frozen);
  gb_test_add ("/ui-delays/real-hang", test_real_hang);
  return gb_test_run ();
}
