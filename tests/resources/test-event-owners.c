/* Which stack, thread, driver and block an event belongs to, where it does not say so itself. */
#include "tests/etl/gb-kernel-events.h"
#include "tests/resources/gb-resource-story.h"

#define PROVIDER "11111111-2222-3333-4444-555555555555"
#define FRAMEWORK (DRIVER + 0x100000)
#define HEAP 0x10000

static void
write_stackless_event (GbEtlWriter *writer, GbMoment at)
{
  enum
  {
    ENQUEUE = 0x053e
  };

  gb_etl_writer_put_zeros (writer, 12);
  gb_etl_writer_emit (writer, &(GbWriterEvent){ GB_HEADER_SYSTEM, ENQUEUE, 2, at.cpu, at.time_ns, 101, 100 });
}

static void
test_newest_of_a_tick_takes_the_stack (void)
{
  g_autoptr (GbEtlWriter) writer = gb_resource_fixture_new (NULL);

  write_stackless_event (writer, AT (1));
  gb_write_heap_alloc (writer, BY_APP (1, FRAMES (KERNEL)), HEAP, 0x100, 1);
  gb_write_heap_alloc (writer, BY_APP (1, FRAMES (DRIVER)), HEAP, 0x200, 2);
  gb_write_stack (writer, AT (2), (GbStackOwner){ MS (1), 100, 101 }, FRAMES (APP));
  write_stackless_event (writer, AT (3));
  gb_write_heap_alloc (writer, BY_APP (3, FRAMES (LIB)), HEAP, 0x300, 3);
  gb_write_heap_alloc (writer, BY_APP (3, FRAMES (NET)), HEAP, 0x400, 4);
  write_stackless_event (writer, AT (4));
  gb_write_virtual_alloc (writer, BY_APP (4, FRAMES (KERNEL, APP), .is_threadless = TRUE), 100, 0x10000, 4096,
                          GB_MEM_COMMIT);

  g_autoptr (GbTrace) trace = gb_fixture_open (writer);

  assert_listed (
    trace, "Heap Allocations", "Size,Stack",
    "1 [Root]/app.exe/kernel.exe\n2 [Root]/app.exe/driver.sys\n3 [Root]/lib.dll\n4 [Root]/net.dll\n");
  assert_listed (trace, "VirtualAlloc Commit LifeTimes", "Commit Stack", "[Root]/app.exe/kernel.exe\n");
}

static void
test_stack_names_the_thread (void)
{
  g_autoptr (GbEtlWriter) writer = gb_resource_fixture_new (NULL);

  gb_write_virtual_alloc (writer, BY_APP (1, FRAMES (KERNEL, APP), .is_threadless = TRUE), 100, 0x10000, 4096,
                          GB_MEM_COMMIT);
  gb_write_virtual_alloc (writer, BY_TOOL (2, FRAMES (KERNEL, APP), .is_threadless = TRUE), 100, 0x10000,
                          4096, GB_MEM_RELEASE);
  gb_write_pool (writer, BY_TOOL (3, FRAMES (DRIVER), .is_threadless = TRUE), FALSE,
                 &(GbWrittenPoolBlock){ 0x100, 8, "Test" });
  gb_write_system_call (writer, BY_APP (4, FRAMES (KERNEL, APP)), KERNEL);

  g_autoptr (GbTrace) trace = gb_fixture_open (writer);

  assert_listed (trace, "VirtualAlloc Commit LifeTimes",
                 "Process Name,Committing Thread ID,Decommitting Thread ID", "app.exe 101 201\n");
  assert_listed (trace, "Pool", "Process Name,Thread ID", "tool.exe 201\n");
  assert_listed (trace, "System Calls", "Process Name,Thread ID", "app.exe 101\n");
  assert_text (gb_fixture_list (trace, "Kernel Events", NULL, "[Task Name]:=Pool",
                                gb_trace_get_info (trace)->full, "Process Name,ThreadId"),
               "tool.exe 201\n");
}

static void
test_keys_in_extended_items (void)
{
  static const struct
  {
    guint64 key;
    guint64 match_id;
  } items[] = { { 1 }, { 2 }, { 3, 77 }, { 1, 77 } };
  g_autoptr (GbEtlWriter) writer = gb_resource_fixture_new (NULL);
  g_autoptr (GbEtlSession) session = gb_etl_session_new (writer);

  for (gsize i = 0; i < G_N_ELEMENTS (items); i++)
    gb_etl_session_emit_manifested (session, &(GbProviderEvent){ PROVIDER, MS ((gint64) i + 1), 0, 100, 101,
                                                                 .stack_match_id = items[i].match_id,
                                                                 .stack_key = items[i].key });
  gb_write_stack_definition (writer, AT (9), TRUE, 1, FRAMES (LIB, APP));
  gb_write_stack_definition (writer, AT (9), TRUE, 2, FRAMES (DRIVER, KERNEL, APP));
  gb_write_stack_definition (writer, AT (9), TRUE, 3, FRAMES (KERNEL));

  g_autoptr (GbTrace) trace = gb_resource_fixture_open_session (session, 10);

  assert_listed (trace, "Generic Events", "Time,Stack",
                 "1 [Root]/app.exe/lib.dll\n2 [Root]/app.exe/kernel.exe/driver.sys\n3 "
                 "[Root]/app.exe/lib.dll/kernel.exe\n4 -\n");
  g_assert_cmpuint (gb_fixture_count_defects (trace, GB_DEFECT_UNDEFINED_STACK_KEY), ==, 0);
}

static void
write_callback (GbEtlWriter *writer, GbMoment at, gboolean is_dpc, guint64 address)
{
  gb_etl_writer_put_pointer (writer, address);
  gb_etl_writer_emit (
    writer, &(GbWriterEvent){ GB_HEADER_PERFINFO, is_dpc ? 0x0f62 : 0x0f60, 2, at.cpu, at.time_ns });
}

static void
test_framework_routines (void)
{
  g_autoptr (GbEtlWriter) writer = gb_resource_fixture_new (NULL);

  gb_write_image (writer, AT (0), GB_OPCODE_OPENING_RUNDOWN, 0, FRAMEWORK, IMAGE_BYTES, "Wdf01000.sys");
  /* A DPC, and within it an interrupt of another driver. */
  write_callback (writer, AT (11), TRUE, DRIVER);
  write_callback (writer, AT (13), FALSE, KERNEL);
  gb_write_routine (writer, AT (14), GB_WRITE_INTERRUPT, MS (12), FRAMEWORK);
  gb_write_routine (writer, AT (15), GB_WRITE_DPC, MS (10), FRAMEWORK);
  /* Neither an earlier callback counts, nor one on another CPU. */
  write_callback (writer, AT (19), TRUE, DRIVER);
  write_callback (writer, ON (1, 21), TRUE, DRIVER);
  gb_write_routine (writer, AT (22), GB_WRITE_DPC, MS (20), FRAMEWORK);

  g_autoptr (GbTrace) trace = gb_fixture_open (writer);

  assert_listed (trace, "DPC/ISR", "Fragment Enter Time,Module",
                 "10 driver.sys\n12 kernel.exe\n14 driver.sys\n20 Wdf01000.sys\n");
}

static void
test_old_address_is_reused_before_the_realloc_event (void)
{
  g_autoptr (GbEtlWriter) writer = gb_resource_fixture_new (NULL);

  gb_write_heap_alloc (writer, BY_APP (1), HEAP, 0x5000, 32);
  gb_write_heap_alloc (writer, BY_APP (2), HEAP, 0x6000, 64);
  gb_write_heap_free (writer, BY_APP (3), HEAP, 0x5000);
  gb_write_heap_alloc (writer, (GbAuthor){ AT (4), 100, 105 }, HEAP, 0x5000, 16);
  gb_write_heap_realloc (writer, BY_APP (5), HEAP, 0x5000, 0x6000, 64);

  g_autoptr (GbTrace) trace = gb_fixture_open (writer);

  assert_listed (trace, "Heap Allocations", "Size,Release", "16 Not Freed\n32 Freed\n64 Not Freed\n");
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/event-owners/newest-of-a-tick-takes-the-stack", test_newest_of_a_tick_takes_the_stack);
  gb_test_add ("/event-owners/stack-names-the-thread", test_stack_names_the_thread);
  gb_test_add ("/event-owners/keys-in-extended-items", test_keys_in_extended_items);
  gb_test_add ("/event-owners/framework-routines", test_framework_routines);
  gb_test_add ("/event-owners/old-address-is-reused-before-the-realloc-event",
               test_old_address_is_reused_before_the_realloc_event);
  return gb_test_run ();
}
