/* The input is a symbol file: a PDB, or Breakpad's text. */
#include "import/symbols/files/gb-msf.h"
#include "import/symbols/files/gb-symbol-file.h"
#include "tests/fuzz/gb-fuzz.h"
#include "tests/symbols/gb-llvm.h"
#include "tests/symbols/gb-pdb-writer.h"

/* The age that a linker gives a new PDB. */
#define ID APP_GUID "1"
#define N_OFFSETS 96
#define FIRST_OFFSET 0x1000
#define INFO_STREAM 1
#define INFO_GUID_OFFSET 12
#define MAX_STREAMS 32

static const char breakpad_file[] = "MODULE windows x86_64 " ID " app.pdb\n"
                                    "FILE 0 C:\\my code\\main.cpp\n"
                                    "FILE 7 list.h\n"
                                    "INLINE_ORIGIN 0 List::sum() const\n"
                                    "INLINE_ORIGIN 1 add<int>(int, int)\n"
                                    "FUNC 1000 40 0 App::operator()(int, char**)\n"
                                    "INLINE 0 12 0 0 1010 10 1030 8\n"
                                    "INLINE 1 30 7 1 1018 4\n"
                                    "1000 10 11 0\n"
                                    "1010 30 29 7\n"
                                    "FUNC m 1100 10 8 folded()\n"
                                    "INLINE 0 3 1 1104 4\n"
                                    "PUBLIC m 2000 0 memcpy\n"
                                    "STACK CFI INIT 1000 40 .cfa: $rsp 8 +\n";

static gboolean
run (const guint8 *data, gsize size)
{
  g_autofree char *path = gb_test_write ("input", size > 0 ? data : (const guint8 *) "", (gssize) size);
  g_autoptr (GbFile) file = gb_file_open (path, NULL);
  g_autoptr (GbModuleSymbols) symbols = gb_module_symbols_new (N_OFFSETS);
  g_autoptr (GError) error = NULL;
  guint32 offsets[N_OFFSETS];
  char id[] = ID;

  /* Close together in the seeds' code, and then ever further apart. */
  for (guint32 i = 0; i < N_OFFSETS; i++)
    offsets[i] = FIRST_OFFSET + 4 * i + i * i * i / 48;

  const gboolean was_read = gb_symbol_file_read (
    file, &(GbSymbolQuery){ .id = id, .offsets = offsets, .n_offsets = N_OFFSETS }, symbols, &error);

  g_assert_true (was_read == (error == NULL));
  for (guint i = 0; i < N_OFFSETS; i++)
    {
      assert_utf8 (symbols->symbols[i].function);
      assert_utf8 (symbols->symbols[i].source_file);
      assert_utf8 (symbols->symbols[i].inlined);
    }
  return was_read;
}

/* Our writer has no lines, inlined functions or types. The linker's pages are mostly padding, so its streams
 * go into small ones, with our GUID. */
static GBytes *
link_sample (const char *compiler_options)
{
  const GbSymbolIdentity identity = APP_PDB;
  g_autofree char *path = gb_test_path ("app.pdb");
  GString *streams[MAX_STREAMS];

  gb_llvm_build (SAMPLE_PATH, compiler_options, "");

  g_autoptr (GbFile) file = gb_file_open (path, NULL);
  g_autoptr (GbMsf) msf = gb_msf_open (file, NULL, NULL);

  for (guint32 i = 0; i < MAX_STREAMS; i++)
    {
      GbCursor cursor;
      g_autofree guint8 *data = gb_msf_load (msf, i, 0, gb_msf_get_size (msf, i), &cursor);

      streams[i] = g_string_new_len ((const char *) data, (gssize) cursor.size);
    }
  g_string_overwrite_len (streams[INFO_STREAM], INFO_GUID_OFFSET, (const char *) identity.guid.bytes,
                          sizeof identity.guid);
  gb_pdb_write_streams ("small.pdb", (GbPdbRecipe){ 0 }, streams, MAX_STREAMS);
  return gb_fixture_read ("small.pdb");
}

static void
add_seeds (GPtrArray *seeds)
{
  g_ptr_array_add (seeds, gb_pdb_make ((GbPdbRecipe){ .age = 1 }));
  g_ptr_array_add (seeds, gb_pdb_make ((GbPdbRecipe){ .age = 1, .has_omap = TRUE }));
  g_ptr_array_add (seeds, gb_pdb_make ((GbPdbRecipe){ .age = 1, .has_section_map_only = TRUE }));
  gb_fuzz_add_text (seeds, breakpad_file);
  gb_fuzz_add_utf16 (seeds, breakpad_file);
  if (gb_llvm_is_present ())
    {
      g_ptr_array_add (seeds, link_sample ("--target=x86_64-pc-windows-msvc -g -gcodeview"));
      g_ptr_array_add (seeds, link_sample ("--target=i686-pc-windows-msvc -gline-tables-only -gcodeview"));
    }
}

const GbFuzzTarget gb_fuzz_pdb = { "pdb", run, add_seeds, 3000, .has_offsets = TRUE };
