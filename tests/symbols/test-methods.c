/* The names of .NET methods, from the runtime's events. */
#include "app/demo/gb-etl-providers.h"
#include "model/analysis/code/gb-code-costs.h"
#include "tests/support/gb-fixture.h"
#include "tests/symbols/gb-symbol-fixture.h"

#define RUNTIME "e13c0d23-ccbc-4e12-931b-d9cc2eee27e4"
#define RUNDOWN "a669021c-c450-4609-a035-5af59af4df18"
#define LOAD 143
#define UNLOAD 144
#define CLOSING 144
#define HEAP 0x7000000
#define METHOD_BYTES 0x40
#define ASSEMBLY 0x1234

#define EVENT(provider, event, pid, ms)                                                                      \
  (&(GbProviderEvent){ provider, MS (ms), .process_id = (pid), .id = (event) })

static void
write_method (GbEtlSession *session, const GbProviderEvent *event, guint64 address, const char *name)
{
  gb_etl_session_put (session, 1, 8);
  gb_etl_session_put (session, ASSEMBLY, 8);
  gb_etl_session_put (session, address, 8);
  gb_etl_session_put (session, METHOD_BYTES, 4);
  gb_etl_session_put (session, 0, 8);
  gb_etl_session_put_utf16 (session, "Shop.Cart");
  gb_etl_session_put_utf16 (session, name);
  gb_etl_session_put_utf16 (session, "void ()");
  gb_etl_session_emit_manifested (session, event);
}

static void
write_module (GbEtlSession *session, const GbProviderEvent *event, const char *path)
{
  gb_etl_session_put (session, ASSEMBLY, 8);
  gb_etl_session_put (session, 1, 8);
  gb_etl_session_put (session, 0, 8);
  gb_etl_session_put_utf16 (session, path);
  gb_etl_session_emit_manifested (session, event);
}

static GbEtlWriter *
new_writer (void)
{
  GbEtlWriter *writer = gb_fixture_new (NULL);

  gb_fixture_add_program (writer, AT (0), GB_OPCODE_OPENING_RUNDOWN, 100, 101, "app.exe");
  gb_fixture_add_program (writer, AT (0), GB_OPCODE_OPENING_RUNDOWN, 200, 201, "tool.exe");
  return writer;
}

static GbTrace *
open_session (GbEtlSession *session)
{
  g_autoptr (GBytes) bytes = gb_etl_session_finish (session, MS (1000));
  g_autofree char *path = gb_test_path ("trace.etl");

  gb_fixture_put_bytes ("trace.etl", bytes);
  return gb_fixture_open_path (path);
}

static char *
list_samples (GbTrace *trace, const char *columns)
{
  return gb_fixture_list (trace, "CPU Usage (Sampled)", NULL, NULL, gb_trace_get_info (trace)->full, columns);
}

/* Every sample has the very same stack record. */
static void
test_lifetimes (void)
{
  g_autoptr (GbEtlWriter) writer = new_writer ();
  g_autoptr (GbEtlSession) session = gb_etl_session_new (writer);

  for (int ms = 10; ms <= 50; ms += 10)
    gb_fixture_add_sample (writer, AT (ms), 100, 101, FRAMES (HEAP + 0x20, APP));
  write_module (session, EVENT (RUNTIME, 152, 100, 1), "C:\\Shop\\Shop.dll");
  write_method (session, EVENT (RUNTIME, UNLOAD, 100, 15), HEAP, "FromBefore");
  write_method (session, EVENT (RUNTIME, LOAD, 100, 16), HEAP + 0x10, "Overlapping");
  write_method (session, EVENT (RUNTIME, LOAD, 100, 35), HEAP + 0x10, "NoUnloadBetween");
  write_method (session, EVENT (RUNTIME, UNLOAD, 100, 45), HEAP + 0x10, "NoUnloadBetween");
  write_method (session, EVENT (RUNDOWN, CLOSING, 100, 900), HEAP + 0x18, "Last");

  g_autoptr (GbTrace) trace = open_session (session);

  assert_text (list_samples (trace, "TimeStamp,Module,Function,Image RVA"),
               "10 Shop.dll Shop.Cart::FromBefore -\n20 Shop.dll Shop.Cart::Overlapping -\n"
               "30 Shop.dll Shop.Cart::Overlapping -\n40 Shop.dll Shop.Cart::NoUnloadBetween -\n"
               "50 Shop.dll Shop.Cart::Last -\n");
  assert_text (
    list_samples (trace, "TimeStamp,Stack"),
    "10 [Root]/app.exe/Shop.dll!Shop.Cart::FromBefore\n20 [Root]/app.exe/Shop.dll!Shop.Cart::Overlapping\n"
    "30 [Root]/app.exe/Shop.dll!Shop.Cart::Overlapping\n"
    "40 [Root]/app.exe/Shop.dll!Shop.Cart::NoUnloadBetween\n50 [Root]/app.exe/Shop.dll!Shop.Cart::Last\n");

  g_autoptr (GbPreset) preset = gb_fixture_make_preset ("Stack", "Count");
  g_autoptr (GbPlan) plan = gb_plan_new (preset, &gb_table_sampled);
  g_autoptr (GbSlice) slice =
    gb_slice_new (trace, plan->table, gb_trace_get_info (trace)->full, (GbFilter){ 0 }, NULL, NULL);
  GbWeightedStacks stacks = { slice };
  g_autoptr (GError) error = NULL;

  g_assert_true (gb_weighted_stacks_choose (&stacks, plan));
  g_assert_null (gb_code_costs_new (&stacks, "Shop.dll!Shop.Cart::Last", NULL, &error));
  assert_holds (error->message, "was compiled while the program ran");
}

static void
test_processes_and_images (void)
{
  g_autoptr (GbEtlWriter) writer = new_writer ();
  g_autoptr (GbEtlSession) session = gb_etl_session_new (writer);

  gb_fixture_add_sample (writer, AT (10), 100, 101, FRAMES (HEAP));
  gb_fixture_add_sample (writer, AT (20), 200, 201, FRAMES (HEAP));
  gb_fixture_add_sample (writer, AT (30), 100, 101, FRAMES (HEAP + METHOD_BYTES));
  gb_fixture_add_sample (writer, AT (40), 100, 101, FRAMES (LIB + 4));
  write_method (session, EVENT (RUNDOWN, CLOSING, 100, 900), HEAP, "Add");
  write_method (session, EVENT (RUNDOWN, CLOSING, 100, 901), LIB, "Precompiled");
  write_method (session, EVENT (RUNDOWN, CLOSING, 200, 902), HEAP, "OfNoModule");
  write_module (session, EVENT (RUNDOWN, 154, 100, 903), "C:\\Shop\\Shop.dll");

  g_autoptr (GbTrace) trace = open_session (session);
  g_autoptr (GPtrArray) modules = gb_code_modules_list (gb_trace_get_store (trace), NULL);

  assert_text (
    list_samples (trace, "TimeStamp,Module,Function"),
    "10 Shop.dll Shop.Cart::Add\n20 ? Shop.Cart::OfNoModule\n30 ? ?\n40 lib.dll Shop.Cart::Precompiled\n");
  /* Only the two programs, where the threads start, are left in need of symbols. */
  g_assert_cmpuint (modules->len, ==, 2);
}

static void
test_damage (void)
{
  g_autoptr (GbEtlWriter) writer = new_writer ();
  g_autoptr (GbEtlSession) session = gb_etl_session_new (writer);

  gb_fixture_add_sample (writer, AT (10), 100, 101, FRAMES (HEAP));
  gb_etl_session_put (session, HEAP, 8);
  gb_etl_session_emit_manifested (session, EVENT (RUNTIME, LOAD, 100, 1));
  write_method (session, EVENT (RUNTIME, LOAD, 100, 2), G_MAXUINT64 - 1, "PastTheEnd");
  write_method (session, EVENT (RUNTIME, LOAD, 100, 3), HEAP, "");
  write_method (session, EVENT (RUNTIME, LOAD, 100, 20), HEAP, "TooLate");

  g_autoptr (GbTrace) trace = open_session (session);

  assert_counts (trace, "Function", "? = 1\n");
  g_assert_cmpuint (gb_fixture_count_defects (trace, GB_DEFECT_SHORT_PAYLOAD), ==, 1);
}

static void
test_real_trace (void)
{
  g_autofree char *path = gb_test_find_shared ("traces/perfview/net.4.5.2.x64.etl");
  g_autoptr (GbTrace) trace = path != NULL ? gb_fixture_open_path (path) : NULL;

  if (trace != NULL)
    assert_has (gb_fixture_count (trace, "Process Name,Module,Function"),
                "Test.x64.exe > mscorlib.dll > System.DateTime::GetDatePart = 1856\n");
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/methods/lifetimes", test_lifetimes);
  gb_test_add ("/methods/processes-and-images", test_processes_and_images);
  gb_test_add ("/methods/damage", test_damage);
  gb_test_add ("/methods/real-trace", test_real_trace);
  return gb_test_run ();
}
