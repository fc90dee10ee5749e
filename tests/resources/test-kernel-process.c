/* What a recording tells of its machine and its programs without the kernel's own session. */
#include "model/tables/gb-lifetime-rows.h"
#include "tests/etl/gb-kernel-events.h"
#include "tests/resources/gb-resource-story.h"

#define PATH "\\Device\\HarddiskVolume3\\a-long-program-name.exe"

enum
{
  START = 1,
  STOP,
  THREAD_START,
  THREAD_STOP,
  LOAD,
  UNLOAD,
  RUNDOWN = 15
};

static void
emit (GbEtlSession *session, gint64 time_ms, guint16 id, guint8 version)
{
  gb_etl_session_emit_manifested (
    session, &(GbProviderEvent){ GB_KERNEL_PROCESS_PROVIDER, MS (time_ms), 0, 4, 8, id, version });
}

static void
put_zeros (GbEtlSession *session, guint count)
{
  while (count-- > 0)
    gb_etl_session_put (session, 0, 1);
}

/* @layout is the version of a start event. */
static void
put_start (GbEtlSession *session, guint32 pid, guint8 layout)
{
  gb_etl_session_put (session, pid, 4);
  put_zeros (session, layout >= 3 ? 16 : 8);
  gb_etl_session_put (session, 40, 4);
  put_zeros (session, layout >= 3 ? 8 : 0);
  gb_etl_session_put (session, 1, 4);
  put_zeros (session, layout >= 3 ? 12 : layout >= 1 ? 4 : 0);
  if (layout >= 3)
    gb_etl_session_put_bytes (session, "\1\1\0\0\0\0\0\20\0\40\0\0", 12);
  gb_etl_session_put_utf16 (session, PATH);
  put_zeros (session, layout >= 2 ? 12 : 0);
}

static void
write_stop (GbEtlSession *session, gint64 time_ms, guint32 pid, guint8 version)
{
  gb_etl_session_put (session, pid, 4);
  put_zeros (session, (const guint[]){ 44, 72, 80 }[version]);
  gb_etl_session_put_ansi (session, "a-long-program");
  emit (session, time_ms, STOP, version);
}

static void
write_thread (GbEtlSession *session, gint64 time_ms, guint16 id)
{
  gb_etl_session_put (session, 100, 4);
  gb_etl_session_put (session, 101, 4);
  put_zeros (session, 40);
  gb_etl_session_put (session, APP, 8);
  put_zeros (session, id == THREAD_STOP ? 20 : 12);
  emit (session, time_ms, id, 1);
}

static void
write_image (GbEtlSession *session, gint64 time_ms, guint16 id)
{
  gb_etl_session_put (session, APP, 8);
  gb_etl_session_put (session, IMAGE_BYTES, 8);
  gb_etl_session_put (session, 100, 4);
  put_zeros (session, 16);
  gb_etl_session_put_utf16 (session, PATH);
  emit (session, time_ms, id, 0);
}

static void
write_life (GbEtlSession *session)
{
  put_start (session, 100, 3);
  emit (session, 10, START, 3);
  write_thread (session, 20, THREAD_START);
  write_image (session, 30, LOAD);
  write_image (session, 40, UNLOAD);
  write_thread (session, 50, THREAD_STOP);
  write_stop (session, 60, 100, 2);
}

static void
test_versions (void)
{
  g_autoptr (GbEtlWriter) writer = gb_etl_writer_new (&(GbWriterOptions){ 0 });
  g_autoptr (GbEtlSession) session = gb_etl_session_new (writer);

  for (guint8 version = 0; version <= 4; version++)
    {
      put_start (session, 100, version);
      emit (session, 10 * version + 1, START, version);
      write_stop (session, 10 * version + 2, 100, MIN (version, 2));
    }
  write_stop (session, 50, 104, 2);
  for (guint8 version = 0; version <= 1; version++)
    {
      put_start (session, 108 + 4 * version, version + 2);
      emit (session, 60, RUNDOWN, version);
    }

  g_autoptr (GbTrace) trace = gb_resource_fixture_open_session (session, 60);

  assert_listed (trace, "Processes",
                 "Process ID,Start Time,End Time,Process Name,Parent Process ID,Session ID",
                 "100 1 2 a-long-program-name.exe 40 1\n100 11 12 a-long-program-name.exe 40 1\n"
                 "100 21 22 a-long-program-name.exe 40 1\n100 31 32 a-long-program-name.exe 40 1\n"
                 "100 41 42 a-long-program-name.exe 40 1\n104 0 50 a-long-program - -\n"
                 "108 0 60 a-long-program-name.exe 40 1\n112 0 60 a-long-program-name.exe 40 1\n");
  g_assert_false (gb_trace_is_damaged (trace));
}

static void
test_threads_and_images (void)
{
  g_autoptr (GbEtlWriter) writer = gb_etl_writer_new (&(GbWriterOptions){ 0 });
  g_autoptr (GbEtlSession) session = gb_etl_session_new (writer);

  write_life (session);

  g_autoptr (GbTrace) trace = gb_resource_fixture_open_session (session, 70);

  assert_text (gb_fixture_list (trace, "Thread Lifetimes", NULL, "[Thread ID]:=101",
                                gb_trace_get_info (trace)->full,
                                "Process,Start Time,End Time,Thread Start Module"),
               "a-long-program-name.exe (100) 20 50 a-long-program-name.exe\n");
  assert_listed (trace, "Images", "Process,Image Name,Start Time,End Time",
                 "a-long-program-name.exe (100) a-long-program-name.exe 30 40\n");
}

/* With no opening rundown, as in a ring buffer, either may come first. */
static void
test_kernel_logs_them_too (void)
{
  for (gint64 lag_ms = -1; lag_ms <= 1; lag_ms += 2)
    {
      g_autoptr (GbEtlWriter) writer = gb_etl_writer_new (&(GbWriterOptions){ 0 });
      g_autoptr (GbEtlSession) session = gb_etl_session_new (writer);

      write_life (session);
      gb_write_process (writer, AT (10 + lag_ms), GB_OPCODE_START, 100, "a-long-program-name.exe");
      gb_write_thread (writer, AT (20 + lag_ms), GB_OPCODE_START, &(GbWrittenThread){ 100, 101 });
      gb_write_thread (writer, AT (50 + lag_ms), GB_OPCODE_END, &(GbWrittenThread){ 100, 101 });
      gb_write_process (writer, AT (60 + lag_ms), GB_OPCODE_END, 100, "a-long-program-name.exe");

      g_autoptr (GbTrace) trace = gb_resource_fixture_open_session (session, 70);

      assert_listed (trace, "Processes", "Start Time,End Time", lag_ms < 0 ? "9 59\n" : "11 61\n");
      assert_text (gb_fixture_list (trace, "Thread Lifetimes", NULL, "[Thread ID]:=101",
                                    gb_trace_get_info (trace)->full, "Duration"),
                   "30\n");
      g_assert_cmpuint (gb_fixture_count_defects (trace, GB_DEFECT_MISSING_END), ==, 0);
    }
}

/* The stack of a 32-bit program may lie above 2 GB there. */
static void
test_32_bit_recorder_on_64_bit_machine (void)
{
  const guint64 high = 0xe0000000;
  g_autoptr (GbEtlWriter) writer = gb_etl_writer_new (&(GbWriterOptions){ .pointer_size = 4 });

  gb_etl_writer_set_pointer_size (writer, 8);
  gb_fixture_add_program (writer, AT (0), GB_OPCODE_OPENING_RUNDOWN, 100, 101, "app.exe");
  gb_write_image (writer, AT (0), GB_OPCODE_OPENING_RUNDOWN, 100, high, IMAGE_BYTES, "high.dll");
  gb_write_image (writer, AT (0), GB_OPCODE_OPENING_RUNDOWN, 0, KERNEL, IMAGE_BYTES, "kernel.exe");
  gb_fixture_add_sample (writer, AT (1), 100, 101, FRAMES (KERNEL));
  gb_etl_writer_set_pointer_size (writer, 4);
  gb_write_stack (writer, AT (2), (GbStackOwner){ MS (1), 100, 101 }, FRAMES (high, APP));

  g_autoptr (GbTrace) trace = gb_fixture_open (writer);

  g_assert_cmpstr (gb_trace_get_info (trace)->architecture, ==, "64-bit");
  assert_counts (trace, "Stack", "[Root] > app.exe > high.dll > kernel.exe = 1\n");
}

static void
test_real_files (void)
{
  g_autofree char *provider_path = gb_test_find_shared ("traces/simpleeventviewer/kernel-process.etl");
  g_autofree char *gpu_path = gb_test_find_shared ("traces/gpuvis/dxgkrnl.zip");
  g_autofree char *narrow_path = gb_test_find_shared ("traces/sawbuck/image_data_32_v2.etl");

  if (provider_path == NULL || gpu_path == NULL || narrow_path == NULL)
    return;

  g_autoptr (GbTrace) provider = gb_fixture_open_path (provider_path);
  g_autoptr (GbTrace) gpu = gb_fixture_open_path (gpu_path);
  g_autoptr (GbTrace) narrow = gb_fixture_open_path (narrow_path);

  assert_listed (provider, "Processes", "Process ID,Process Name,Parent Process ID",
                 "15308 logman.exe 54584\n29628 dllhost.exe 2628\n42068 logman.exe -\n");
  g_assert_false (gb_trace_is_damaged (provider));
  g_assert_cmpstr (gb_trace_get_info (gpu)->architecture, ==, "64-bit");
  g_assert_null (gb_trace_get_info (narrow)->architecture);
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/kernel-process/versions", test_versions);
  gb_test_add ("/kernel-process/threads-and-images", test_threads_and_images);
  gb_test_add ("/kernel-process/kernel-logs-them-too", test_kernel_logs_them_too);
  gb_test_add ("/kernel-process/32-bit-recorder-on-64-bit-machine", test_32_bit_recorder_on_64_bit_machine);
  gb_test_add ("/kernel-process/real-files", test_real_files);
  return gb_test_run ();
}
