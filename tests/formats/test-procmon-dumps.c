#include "tests/formats/gb-pml-story.h"
#include "tests/support/gb-program.h"

#define GUARD_FUNCTIONS                                                                                      \
  "cli pivot log.pml --table 'CPU Usage (Sampled)' -k Stack -d 'sum(Count)' --format csv"

/* Takes @dump. */
static GbTrace *
open_with (GByteArray *dump)
{
  g_autofree char *log = gb_test_write_bytes ("log.pml", gb_pml_story_write (8, NULL));
  g_autofree char *path = gb_test_write_bytes ("guard.dmp", dump);
  g_autoptr (GError) error = NULL;
  GbTrace *trace =
    gb_import_open (log, &(GbImportOptions){ .dumps = (const char *const[]){ path, NULL } }, &error);

  g_assert_no_error (error);
  return trace;
}

static void
test_same_run (void)
{
  g_autoptr (GbTrace) trace = open_with (gb_dump_write (300, gb_pml_story_guard_modules));
  g_autofree char *samples = gb_perf_fixture_list (trace, SAMPLED, "Process,Module,Stack");

  assert_holds (samples,
                "guard.exe (300)|engine.dll|[Root]/GUARD.EXE!?/lib.dll!?/engine.dll!?/ntoskrnl.exe!?\n");
  assert_selected (trace,
                   "SELECT name, module_pdb.path, guid, age FROM module_pdb JOIN module ON id = module",
                   "lib.dll|lib.pdb|22222222-2222-2222-2222-222222222222|1\n"
                   "GUARD.EXE|D:\\build\\guard.pdb|33333333-3333-3333-3333-333333333333|1\n");
  assert_defects (trace, "");
}

static void
test_other_run (void)
{
  g_autoptr (GbTrace) trace = open_with (gb_dump_write (304, gb_pml_story_guard_modules));

  assert_rows (trace, SAMPLED, "Module", "lib.dll\nengine.dll\nntoskrnl.exe\n");
  assert_defects (trace, "dump-of-other-run 1\n");
}

/* Its id is that of guard.exe. Only the same build of a file gets an identity. */
static void
test_other_process (void)
{
  static const GbTestModule modules[] = { { APP, IMAGE_BYTES, "C:\\other.exe", 0x55, "other.pdb" },
                                          { NET, IMAGE_BYTES, "C:\\app.exe", 0x12, "newer.pdb" },
                                          { LIB, IMAGE_BYTES, "C:\\lib.dll", 0x22, "lib.pdb" },
                                          { 0 } };
  g_autoptr (GbTrace) trace = open_with (gb_dump_write (300, modules));

  assert_selected (trace, "SELECT path FROM module_pdb", "lib.pdb\n");
  assert_defects (trace, "no-modules 1\ndump-of-other-process 1\n");
}

static void
test_cut_dump (void)
{
  GByteArray *dump = gb_dump_write (300, gb_pml_story_guard_modules);
  g_autoptr (GbTrace) trace = open_with (g_byte_array_set_size (dump, dump->len - 20));
  g_autofree char *samples = gb_perf_fixture_list (trace, SAMPLED, "Stack");

  assert_holds (samples, "[Root]/GUARD.EXE!?/lib.dll!?/?!?/ntoskrnl.exe!?\n");
  assert_defects (trace, "bad-dump 1\n");
}

static void
test_symbols (void)
{
  g_autofree char *folder = gb_test_path ("symbols/lib.pdb/222222222222222222222222222222221");

  g_assert_cmpint (g_mkdir_with_parents (folder, 0700), ==, 0);
  g_free (gb_test_write (
    "symbols/lib.pdb/222222222222222222222222222222221/lib.sym",
    "MODULE windows x86_64 222222222222222222222222222222221 lib.pdb\nFUNC 10 40 0 Scan\n", -1));
  g_free (gb_test_write_bytes ("log.pml", gb_pml_story_write (8, NULL)));
  g_free (gb_test_write_bytes ("guard.dmp", gb_dump_write (300, gb_pml_story_guard_modules)));
  gb_program_expect (0, GUARD_FUNCTIONS " --modules guard.dmp --symbol-path \"srv*$PWD/symbols\"",
                     "lib.dll!Scan");

  /* The store that was made with the dump does not answer for the log alone. */
  g_autofree char *without = gb_program_run (0, GUARD_FUNCTIONS);

  g_assert_null (strstr (without, "engine.dll"));
  gb_program_expect (0, GUARD_FUNCTIONS " --modules guard.dmp", "engine.dll");
}

static void
test_refusals (void)
{
  g_free (gb_test_write_bytes ("log.pml", gb_pml_story_write (8, NULL)));
  g_free (gb_test_write_bytes ("stub.dmp",
                               g_byte_array_set_size (gb_dump_write (300, gb_pml_story_guard_modules), 90)));
  g_free (gb_test_write ("kernel.dmp", "PAGEDU64", -1));
  gb_program_expect (1, "cli info log.pml --modules absent.dmp", "absent.dmp");
  gb_program_expect (1, "cli info log.pml --modules log.pml", "not the memory dump of a process");
  gb_program_expect (1, "cli info log.pml --modules kernel.dmp", "kernel.dmp: it is a dump of the kernel");
  gb_program_expect (1, "cli info log.pml --modules stub.dmp",
                     "stub.dmp: the dump’s list of modules is missing");
  gb_program_expect (2, "cli demo demo.etl >/dev/null && cli info demo.etl --modules stub.dmp",
                     "only a Process Monitor log");
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/procmon-dumps/same-run", test_same_run);
  gb_test_add ("/procmon-dumps/other-run", test_other_run);
  gb_test_add ("/procmon-dumps/other-process", test_other_process);
  gb_test_add ("/procmon-dumps/cut-dump", test_cut_dump);
  gb_test_add ("/procmon-dumps/symbols", test_symbols);
  gb_test_add ("/procmon-dumps/refusals", test_refusals);
  return gb_test_run ();
}
