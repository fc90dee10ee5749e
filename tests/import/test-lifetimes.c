/* Whose sample it is: processes, threads, images and services. */
#include "tests/support/gb-fixture.h"

static void
test_reused_ids (void)
{
  g_autoptr (GbEtlWriter) writer = gb_fixture_new (NULL);
  const char *const names[] = { "cl.exe", "link.exe", "cl.exe" };

  /* Before the first start; then in each lifetime, and just after its end. */
  gb_write_sample (writer, AT (1), 101, KERNEL, 0);
  for (int i = 0; i < 3; i++)
    {
      gb_fixture_add_program (writer, AT (10 * i + 2), GB_OPCODE_START, 100, 101, names[i]);
      for (int ms = 3; ms < 6 - i; ms++)
        gb_write_sample (writer, AT (10 * i + ms), 101, APP, 0);
      gb_fixture_add_program (writer, AT (10 * i + 7), GB_OPCODE_END, 100, 101, names[i]);
      gb_write_sample (writer, AT (10 * i + 8), 101, KERNEL, 0);
    }

  g_autoptr (GbTrace) trace = gb_fixture_open (writer);

  assert_counts (trace, "Process", "cl.exe (100) = 5\nlink.exe (100) = 3\ncl.exe (100) = 2\n");
  assert_counts (
    trace, "Process Name,Module",
    "cl.exe > cl.exe = 4\ncl.exe > kernel.exe = 3\nlink.exe > link.exe = 2\nlink.exe > kernel.exe = 1\n");
  /* And thread 0, which logged the header. */
  g_assert_cmpuint (gb_trace_get_info (trace)->n_threads, ==, 4);
}

static void
test_closing_rundown_only (void)
{
  g_autoptr (GbEtlWriter) writer = gb_fixture_new (NULL);

  gb_fixture_add_sample (writer, AT (1), 100, 101, FRAMES (LIB, APP));
  gb_fixture_add_program (writer, AT (2), GB_OPCODE_END, 100, 101, "old.exe");
  /* The start of this one was lost. */
  gb_fixture_add_sample (writer, AT (5), 300, 101, FRAMES (NET, APP));
  gb_fixture_add_program (writer, AT (2000), GB_OPCODE_CLOSING_RUNDOWN, 300, 101, "new.exe");

  g_autoptr (GbTrace) trace = gb_fixture_open (writer);

  assert_counts (
    trace, "Process,Stack",
    "new.exe (300) > [Root] > new.exe > net.dll = 1\nold.exe (100) > [Root] > old.exe > lib.dll = 1\n");
}

static void
test_lost_end (void)
{
  g_autoptr (GbEtlWriter) writer = gb_fixture_new (NULL);

  gb_fixture_add_program (writer, AT (1), GB_OPCODE_START, 100, 101, "a.exe");
  gb_write_sample (writer, AT (2), 101, APP, 0);
  gb_fixture_add_program (writer, AT (3), GB_OPCODE_START, 100, 101, "b.exe");
  gb_write_sample (writer, AT (4), 101, APP, 0);

  g_autoptr (GbTrace) trace = gb_fixture_open (writer);

  assert_counts (trace, "Process,Module", "a.exe (100) > a.exe = 1\nb.exe (100) > b.exe = 1\n");
  g_assert_cmpuint (gb_fixture_count_defects (trace, GB_DEFECT_MISSING_END), ==, 2);
}

static void
test_unknown_owners (void)
{
  g_autoptr (GbEtlWriter) writer = gb_fixture_new (NULL);

  gb_write_thread (writer, AT (0), GB_OPCODE_OPENING_RUNDOWN, &(GbWrittenThread){ 11112, 5 });
  gb_write_sample (writer, AT (1), 5, APP, 0);
  gb_write_sample (writer, AT (2), 6, APP, 0);
  gb_write_sample (writer, AT (3), 0, KERNEL, 0);

  g_autoptr (GbTrace) trace = gb_fixture_open (writer);

  assert_counts (
    trace, "Process,Process Name,Module",
    "Idle (0) > Idle > kernel.exe = 1\nUnknown > Unknown > ? = 1\nUnknown (11112) > Unknown > ? = 1\n");
  g_assert_cmpuint (gb_fixture_count_defects (trace, GB_DEFECT_UNKNOWN_THREAD), ==, 1);
}

static void
test_images_by_time (void)
{
  g_autoptr (GbEtlWriter) writer = gb_fixture_new (NULL);
  const guint64 base = 0x900000;

  gb_fixture_add_program (writer, AT (0), GB_OPCODE_OPENING_RUNDOWN, 100, 101, "app.exe");
  for (int ms = 1; ms <= 9; ms++)
    if (ms % 2 == 1)
      gb_fixture_add_sample (writer, AT (ms), 100, 101, FRAMES (base + 0x1100));
    else
      gb_write_image (writer, AT (ms), ms % 4 == 2 ? GB_OPCODE_START : GB_OPCODE_END, 100,
                      ms < 6 ? base : base + 0x1000, IMAGE_BYTES, ms < 6 ? "first.dll" : "second.dll");

  g_autoptr (GbTrace) trace = gb_fixture_open (writer);

  assert_counts (trace, "Module,Image RVA,Stack",
                 "? >  > [Root] > ? = 3\nfirst.dll > 0x00001100 > [Root] > first.dll = 1\nsecond.dll > "
                 "0x00000100 > [Root] > second.dll = 1\n");
}

static void
test_many_processes_at_one_address (void)
{
  g_autoptr (GbEtlWriter) writer = gb_fixture_new (NULL);

  for (guint32 i = 0; i < 300; i++)
    {
      gb_fixture_add_program (writer, AT (i), GB_OPCODE_OPENING_RUNDOWN, 1000 + 4 * i, 9000 + 4 * i,
                              i % 2 ? "odd.exe" : "even.exe");
      gb_fixture_add_sample (writer, AT (i), 1000 + 4 * i, 9000 + 4 * i, FRAMES (APP + 4 * i));
    }

  g_autoptr (GbTrace) trace = gb_fixture_open (writer);

  assert_counts (trace, "Process Name,Stack",
                 "even.exe > [Root] > even.exe = 150\nodd.exe > [Root] > odd.exe = 150\n");
}

static void
test_names_and_services (void)
{
  g_autoptr (GbEtlWriter) writer = gb_fixture_new (NULL);

  gb_fixture_add_program (writer, AT (0), GB_OPCODE_OPENING_RUNDOWN, 100, 101, "svchost.exe");
  gb_fixture_add_program (writer, AT (0), GB_OPCODE_OPENING_RUNDOWN, 200, 201, "spool.exe");
  gb_write_thread (writer, AT (0), GB_OPCODE_OPENING_RUNDOWN,
                   &(GbWrittenThread){ 100, 102, "Wörker 😀", LIB, 8 });
  gb_write_sample (writer, AT (1), 101, APP, 0);
  gb_write_sample (writer, AT (2), 102, APP, 0);
  gb_write_sample (writer, AT (3), 201, APP, 0);
  gb_etl_writer_put (writer, 200, 4);
  gb_etl_writer_put (writer, 201, 4);
  gb_etl_writer_put_utf16 (writer, "Named later");
  gb_etl_writer_emit (writer, &(GbWriterEvent){ GB_HEADER_SYSTEM, 0x0548, 2, 0, MS (4) });
  gb_write_service (writer, AT (9), 100, 7, "Audio", "Windows Audio");
  gb_write_service (writer, AT (9), 100, 8, "Dns", "DNS Client");
  gb_write_service (writer, AT (9), 200, 9, "Spooler", "Print Spooler");
  gb_write_machine (writer, AT (9), "BOX", 12);

  g_autoptr (GbTrace) trace = gb_fixture_open (writer);

  assert_counts (trace, "Thread ID,Thread Name,Display Name,Thread Start Module",
                 "101 >  >  > svchost.exe = 1\n102 > Wörker 😀 > DNS Client > lib.dll = 1\n201 > Named later "
                 "> Print Spooler > spool.exe = 1\n");
  g_assert_cmpstr (gb_trace_get_info (trace)->computer, ==, "BOX");
  g_assert_cmpstr (gb_trace_get_info (trace)->architecture, ==, "ARM64");
}

/* Windows 7 on x86, under classic headers: version 3 processes, with no SID, and no priorities. */
static void
test_windows_7_on_x86 (void)
{
  static const guint8 process_guid[] = { 0xd0, 0xa8, 0x6f, 0x3d, 0x05, 0xfe, 0xd0, 0x11,
                                         0x9d, 0xda, 0x00, 0xc0, 0x4f, 0xd7, 0xba, 0x7c };
  g_autoptr (GbEtlWriter) writer = gb_fixture_new (&(GbWriterOptions){ .pointer_size = 4, .os_build = 7601 });

  gb_etl_writer_put_pointer (writer, 0);
  gb_etl_writer_put (writer, 100, 4);
  gb_etl_writer_put_zeros (writer, 20);
  gb_etl_writer_put_ansi (writer, "caf\xe9.exe");
  gb_etl_writer_put_utf16 (writer, "café");
  gb_etl_writer_emit (
    writer, &(GbWriterEvent){ GB_HEADER_CLASSIC, GB_OPCODE_OPENING_RUNDOWN, 3, .guid = process_guid });
  gb_write_thread (writer, AT (0), GB_OPCODE_OPENING_RUNDOWN, &(GbWrittenThread){ 100, 101 });
  gb_write_image (writer, AT (0), GB_OPCODE_OPENING_RUNDOWN, 0, 0x82000000, IMAGE_BYTES, "kernel.exe");
  gb_write_image (writer, AT (0), GB_OPCODE_OPENING_RUNDOWN, 100, LIB, IMAGE_BYTES, "lib.dll");
  gb_fixture_add_sample (writer, AT (1), 100, 101, FRAMES (0x82000010));
  gb_write_stack (writer, AT (2), (GbStackOwner){ MS (1), 100, 101 }, FRAMES (LIB));

  g_autoptr (GbTrace) trace = gb_fixture_open (writer);

  assert_counts (trace, "Process,Priority,Stack", "café.exe (100) >  > [Root] > lib.dll > kernel.exe = 1\n");
}

static void
test_32_bit_record_on_x64 (void)
{
  g_autoptr (GbEtlWriter) writer = gb_fixture_new (NULL);

  gb_fixture_add_program (writer, AT (0), GB_OPCODE_OPENING_RUNDOWN, 100, 101, "app.exe");
  gb_etl_writer_set_pointer_size (writer, 4);
  gb_write_image (writer, AT (1), GB_OPCODE_START, 100, 0xd0000000, IMAGE_BYTES, "high.dll");
  gb_etl_writer_set_pointer_size (writer, 8);
  gb_fixture_add_sample (writer, AT (2), 100, 101, FRAMES (0xd0000010));
  gb_fixture_add_sample (writer, AT (3), 200, 201, FRAMES (0xd0000010));

  g_autoptr (GbTrace) trace = gb_fixture_open (writer);

  assert_counts (trace, "Process,Module", "app.exe (100) > high.dll = 1\nUnknown (200) > ? = 1\n");
}

static void
test_weight_follows_the_period (void)
{
  g_autoptr (GbEtlWriter) writer = gb_etl_writer_new (&(GbWriterOptions){ 0 });
  g_autoptr (GbPreset) preset = gb_fixture_make_preset ("DPC/ISR,Priority", "Weight");

  gb_write_sample (writer, AT (10), 0, KERNEL, 1);
  gb_write_sample_period (writer, AT (11), 125000, 0);
  gb_write_sample (writer, AT (12), 0, KERNEL, 2 | 31 << 3);
  gb_write_sample_period (writer, AT (13), MS (4), 125000);
  gb_write_sample (writer, AT (20), 0, KERNEL, 9 << 3);

  g_autoptr (GbTrace) trace = gb_fixture_open (writer);

  assert_text (gb_fixture_ask (trace, preset, gb_trace_get_info (trace)->full),
               "Regular CPU Usage > 9 = 4.000000\nDPC > 0 = 0.125000\nISR > 31 = 0.125000\n");
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/lifetimes/reused-ids", test_reused_ids);
  gb_test_add ("/lifetimes/closing-rundown-only", test_closing_rundown_only);
  gb_test_add ("/lifetimes/lost-end", test_lost_end);
  gb_test_add ("/lifetimes/unknown-owners", test_unknown_owners);
  gb_test_add ("/lifetimes/images-by-time", test_images_by_time);
  gb_test_add ("/lifetimes/many-processes-at-one-address", test_many_processes_at_one_address);
  gb_test_add ("/lifetimes/names-and-services", test_names_and_services);
  gb_test_add ("/lifetimes/windows-7-on-x86", test_windows_7_on_x86);
  gb_test_add ("/lifetimes/32-bit-record-on-x64", test_32_bit_record_on_x64);
  gb_test_add ("/lifetimes/weight-follows-the-period", test_weight_follows_the_period);
  return gb_test_run ();
}
