#include "import/formats/procmon/gb-pml-operations.h"
#include "model/profile/gb-library.h"
#include "model/tables/gb-table-procmon.h"
#include "tests/formats/gb-pml-story.h"
#include "tests/support/gb-program.h"
#include "tests/symbols/gb-archive-writer.h"

static void
test_rows (void)
{
  for (guint pointer_size = 4; pointer_size <= 8; pointer_size += 4)
    {
      g_autoptr (GbTrace) trace = gb_test_open_bytes (gb_pml_story_write (pointer_size, NULL));

      assert_rows (trace, PROCMON,
                   "Time,Process,Thread ID,Event Class,Operation,Path,Result,Duration,Category,Size",
                   "0|app.exe (100)|101|File System|CreateFile|C:\\Data\\ü.txt|SUCCESS|2|Write|\n"
                   "10|app.exe (100)|101|File System|ReadFile|C:\\Data\\ü.txt|SUCCESS|15|Read|1500\n"
                   "20|app.exe (100)|101|Registry|RegOpenKey|HKLM\\Gone|NAME NOT FOUND|1|Read|\n"
                   "30|app.exe (100)|101|Registry|RegQueryValue|HKLM\\V|SUCCESS|0|Read|\n"
                   "40|app.exe (100)|102|File System|NotifyChangeDirectory|C:\\Data|||Read Metadata|\n"
                   "50|app.exe (100)||Network|TCP Send|10.0.0.1:50000 -> server:https|SUCCESS|0||429\n"
                   "60|app.exe (100)|101|Process|Process Create|C:\\Programs\\tool.exe|SUCCESS|0||\n"
                   "70|tool.exe (200)|101|Process|Process Start||SUCCESS|0||\n"
                   "80|tool.exe (200)|101|Process|Thread Create||SUCCESS|0||\n"
                   "90|tool.exe (200)|201|Process|Load Image|C:\\Programs\\tool.exe|SUCCESS|0||\n"
                   "100|tool.exe (200)|201|Process|Thread Exit||SUCCESS|0||\n"
                   "110|tool.exe (200)|201|Process|Process Exit||SUCCESS|0||\n"
                   "120|app.exe (100)|101|Profiling|Thread Profiling||SUCCESS|0||\n"
                   "130|guard.exe (300)|301|Profiling|Thread Profiling||SUCCESS|0||\n"
                   "140|System (4)|8|Profiling|Thread Profiling||SUCCESS|0||\n"
                   "150|app.exe (100)||Profiling|Process Profiling||SUCCESS|0||\n");
      assert_rows (
        trace, PROCMON, "Detail",
        "Desired Access: Generic Read, Disposition: OpenIf, Options: Non-Directory File, Attributes: N, "
        "ShareMode: Read, Write, AllocationSize: 4,096, OpenResult: Created\n"
        "Offset: 1,000,000, Length: 1,500\n"
        "Desired Access: Read\n"
        "Type: REG_QWORD, Length: 8, Data: 5000000000\n"
        "Filter: FILE_NOTIFY_CHANGE_FILE_NAME\n"
        "Length: 429, seqnum: 7\n"
        "PID: 200, Command line: tool -x\n"
        "Parent PID: 100, Command line: tool -x, Current directory: C:\\, Environment: A=1\n"
        "Thread ID: 201\n"
        "Image Base: 0x400000, Image Size: 0x10000\n"
        "Thread ID: 201, User Time: 0.0000000, Kernel Time: 0.0156250\n"
        "Exit Status: -1073741819, User Time: 0.0000000 seconds, Kernel Time: 0.0000000 seconds, Private "
        "Bytes: 0, Peak Private Bytes: 0, Working Set: 0, Peak Working Set: 0\n"
        "User Time: 0.0900000, Kernel Time: 0.0100000, Context Switches: 12\n"
        "User Time: 0.0700000, Kernel Time: 0.0000000, Context Switches: 3\n"
        "User Time: 0.0000000, Kernel Time: 0.0200000, Context Switches: 1\n"
        "User Time: 1.0000000 seconds, Kernel Time: 0.0000000 seconds, Private Bytes: 1,024, Working Set: "
        "2,048\n");
      assert_defects (trace, "no-modules 1\n");
    }
}

static void
test_lifetimes (void)
{
  g_autoptr (GbTrace) trace = gb_test_open_bytes (gb_pml_story_write (8, NULL));

  assert_selected (
    trace, "SELECT pid, parent_pid, command_line, start_ns / 1000000, end_ns / 1000000 FROM process",
    "4|0|System /run||\n100|4|app.exe /run||\n200|100|tool.exe /run|60|110\n300|4|guard.exe /run||\n");
  assert_rows (trace, "Thread Lifetimes", "Process,Thread ID,Start Time,End Time",
               "app.exe (100)|101|0|150\napp.exe (100)|102|0|150\ntool.exe (200)|201|80|100\n"
               "guard.exe (300)|301|0|150\nSystem (4)|8|0|150\n");
  assert_rows (trace, "Images", "Process,Image Name,Start Time,End Time,File Version,Company Name",
               "System (4)|ntoskrnl.exe|0|150|2.0|Vendor\n"
               "app.exe (100)|app.exe|0|150|2.0|Vendor\n"
               "app.exe (100)|lib.dll|0|150|2.0|Vendor\n"
               "tool.exe (200)|lib.dll|60|110|2.0|Vendor\n"
               "tool.exe (200)|tool.exe|90|110||\n");
}

static void
test_samples (void)
{
  for (guint pointer_size = 4; pointer_size <= 8; pointer_size += 4)
    {
      g_autoptr (GbTrace) trace = gb_test_open_bytes (gb_pml_story_write (pointer_size, NULL));

      assert_rows (trace, SAMPLED, "TimeStamp,Weight,Process,Module,Stack",
                   "120|100|app.exe (100)|lib.dll|[Root]/app.exe!?/lib.dll!?/ntoskrnl.exe!?\n"
                   "130|70|guard.exe (300)|?|[Root]/?!?/?!?/?!?/ntoskrnl.exe!?\n"
                   "140|20|System (4)|ntoskrnl.exe|[Root]/ntoskrnl.exe!?\n");
    }
}

static void
test_address_reused (void)
{
  GbPmlWriter *writer = gb_pml_story_begin (8);

  gb_pml_story_add_key (writer, 0, "A", FRAMES (LIB + 0x2000));
  gb_pml_writer_add_event (
    writer, &(GbTestEvent){ IN_PROGRAM, 101, 1, GB_PML_PROCESS, 5,
                            gb_pack (NULL, "qdwwu", (guint64) LIB + 0x1000, 0x4000, 7, 0, "new.dll") });
  gb_pml_story_add_key (writer, 2, "A", FRAMES (LIB + 0x2000));
  gb_pml_story_add_key (writer, 3, "A", FRAMES (LIB + 0x5000));

  g_autoptr (GbTrace) trace = gb_test_open_bytes (gb_pml_writer_finish (writer));

  assert_rows (trace, PROCMON, "Stack", "[Root]/lib.dll!?\n\n[Root]/new.dll!?\n[Root]/?!?\n");
}

static void
test_rename_and_listing (void)
{
  for (guint pointer_size = 4; pointer_size <= 8; pointer_size += 4)
    {
      GbPmlWriter *writer = gb_pml_story_begin (pointer_size);
      GByteArray *rename = gb_pml_writer_make_file_request (writer, 10, NULL, "C:\\a");
      GByteArray *list = gb_pml_writer_make_file_request (writer, 1, (const guint64[6]){ 0, 0, 12 }, "C:\\");

      gb_pml_writer_add_event (
        writer, &(GbTestEvent){ IN_PROGRAM, 101, 0, GB_PML_FILE_SYSTEM, GB_PML_SET_INFORMATION,
                                gb_pack (rename, "bzdu", 1, 2 * pointer_size - 1, 8, "C:\\b") });
      gb_pml_writer_add_event (
        writer, &(GbTestEvent){ IN_PROGRAM, 101, 1, GB_PML_FILE_SYSTEM, GB_PML_DIRECTORY_CONTROL,
                                gb_pack (list, "wu", 2, "b*"),
                                gb_pack (NULL, "ddduzdddu", 16, 0, 2, "b", 2, 0, 0, 4, "bc") });

      g_autoptr (GbTrace) trace = gb_test_open_bytes (gb_pml_writer_finish (writer));

      assert_rows (trace, PROCMON, "Operation,Path,Category,Detail",
                   "SetRenameInformationFile|C:\\a|Write|ReplaceIfExists: True, FileName: C:\\b\n"
                   "QueryDirectory|C:\\b*|Read Metadata|Filter: b*, 1: b, 2: bc\n");
    }
}

static GByteArray *
write_part (gint64 time_ms, const char *path)
{
  GbPmlWriter *writer = gb_pml_story_begin (8);

  gb_pml_story_add_key (writer, time_ms, path, FRAMES (APP));
  return gb_pml_writer_finish (writer);
}

static void
test_several_files (void)
{
  g_autofree char *folder = gb_test_path ("parts");
  GByteArray *foreign = write_part (5, "foreign");

  g_assert_cmpint (g_mkdir (folder, 0700), ==, 0);
  g_free (gb_test_write_bytes ("parts/log.pml", write_part (0, "first")));
  g_free (gb_test_write_bytes ("parts/log-2.pml", write_part (10, "second")));
  g_free (gb_test_write_bytes ("parts/log-10.pml", write_part (20, "third")));
  foreign->data[0xc] = 'X';
  g_free (gb_test_write_bytes ("parts/other.pml", foreign));

  g_autoptr (GbTrace) trace = gb_fixture_open_path (folder);

  assert_rows (trace, PROCMON, "Time,Path", "0|first\n10|second\n20|third\n");
  g_assert_cmpuint (gb_trace_get_info (trace)->n_processes, ==, 4);
  g_assert_cmpuint (gb_trace_get_info (trace)->n_images, ==, 4);
  assert_defects (trace, "log-left-out 1\n");
}

static void
test_archives (void)
{
  g_autoptr (GBytes) log = g_byte_array_free_to_bytes (gb_pml_story_write (8, NULL));
  g_autoptr (GBytes) note = g_bytes_new_static ("read me", 7);
  g_autofree char *story = gb_fixture_save_story ();
  g_autoptr (GMappedFile) mapped = g_mapped_file_new (story, FALSE, NULL);
  g_autoptr (GBytes) etl = g_mapped_file_get_bytes (mapped);
  g_autofree char *alone = gb_archive_write ("alone.zip", "note.txt", note, "Logfile.PML", log, NULL);
  g_autofree char *mixed = gb_archive_write ("mixed.zip", "Logfile.PML", log, "trace.etl", etl, NULL);
  g_autoptr (GbTrace) from_log = gb_fixture_open_path (alone);
  g_autoptr (GbTrace) from_etl = gb_fixture_open_path (mixed);

  g_assert_cmpuint (gb_trace_get_info (from_log)->n_events, ==, GB_PML_STORY_EVENTS);
  g_assert_true (gb_trace_get_recorder (from_etl)->has_events);
  g_assert_false (gb_trace_is_damaged (from_etl));
}

static void
test_commands (void)
{
  g_free (gb_test_write_bytes ("any-name", gb_pml_story_write (8, NULL)));
  gb_program_expect (0, "cli info any-name", "Process Monitor");
  gb_program_expect (0, "cli info any-name --format json", "2020-07-12T01:18:10.000000+00:00");
  gb_program_expect (0, "cli check any-name", "--modules");
  gb_program_expect (0, "cli report any-name --format json", "\"busy-interrupts\", \"checked\": false");
  gb_program_expect (0, "cli pivot any-name --table 'Process Monitor Events' --preset Failures",
                     "NAME NOT FOUND");
  gb_program_expect (0,
                     "cli sql any-name --format csv \"SELECT user, integrity, session, company, architecture "
                     "FROM process_monitor_events WHERE operation = 'Load Image'\"",
                     "BOX\\user,Medium,1,Maker,64-bit");

  g_autofree char *verdict = gb_program_run (0, "cli check any-name");

  g_assert_null (strstr (verdict, "wpr"));
}

static void
test_first_view (void)
{
  g_autoptr (GbTrace) trace = gb_test_open_bytes (gb_pml_story_write (8, NULL));
  g_autoptr (GbWorkspace) workspace = gb_workspace_new (trace);
  g_autoptr (GbProfile) profile = NULL;

  gb_workspace_start (workspace, NULL);
  profile = gb_workspace_save (workspace, GB_SAVE_FOR_THIS_TRACE);

  const GPtrArray *graphs = ((GbTabState *) profile->tabs->pdata[0])->graphs;

  g_assert_cmpuint (graphs->len, ==, 2);
  g_assert_cmpstr (((GbGraphState *) graphs->pdata[0])->guid, ==, gb_table_procmon.guid);
  g_assert_cmpstr (((GbGraphState *) graphs->pdata[1])->guid, ==, gb_table_sampled.guid);
}

static void
cancel_midway (double fraction, gpointer cancellable)
{
  if (fraction > 0.1 && fraction < 0.9)
    g_cancellable_cancel (cancellable);
}

/* It fills several chunks, and several pages of details. */
static void
test_large (void)
{
  const guint n_events = GB_CHUNK_ROWS + 5000;
  GbPmlWriter *writer = gb_pml_story_begin (8);

  for (guint i = 0; i < n_events; i++)
    gb_pml_writer_add_event (writer, &(GbTestEvent){ IN_PROGRAM, 101, i, GB_PML_REGISTRY, 5,
                                                     gb_pack (NULL, "wwddu", 1, 0, 16, 2, "V"),
                                                     gb_pack (NULL, "dddd", 0, 4, 4, i / 2) });

  g_autofree char *path = gb_test_write_bytes ("large.pml", gb_pml_writer_finish (writer));
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;

  g_assert_null (
    gb_import_open (path, &(GbImportOptions){ FALSE, cancel_midway, cancellable, cancellable }, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);

  g_autoptr (GbTrace) trace = gb_fixture_open_path (path);
  g_autoptr (GbSlice) slice = gb_perf_fixture_slice (trace, PROCMON);
  const gint64 *details = gb_perf_fixture_load (slice, "Detail");

  g_assert_cmpuint (slice->n_rows, ==, n_events);
  for (guint i = 0; i < n_events; i++)
    assert_text (g_strdup_printf ("Type: REG_DWORD, Length: 4, Data: %u", i / 2),
                 gb_strings_get (gb_trace_get_strings (trace), details[i]));
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/procmon/rows", test_rows);
  gb_test_add ("/procmon/lifetimes", test_lifetimes);
  gb_test_add ("/procmon/samples", test_samples);
  gb_test_add ("/procmon/address-reused", test_address_reused);
  gb_test_add ("/procmon/rename-and-listing", test_rename_and_listing);
  gb_test_add ("/procmon/several-files", test_several_files);
  gb_test_add ("/procmon/archives", test_archives);
  gb_test_add ("/procmon/commands", test_commands);
  gb_test_add ("/procmon/first-view", test_first_view);
  gb_test_add ("/procmon/large", test_large);
  return gb_test_run ();
}
