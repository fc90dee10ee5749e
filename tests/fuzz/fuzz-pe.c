/* The input is a Windows binary. */
#include "import/symbols/files/gb-pe-names.h"
#include "tests/fuzz/gb-fuzz.h"
#include "tests/symbols/gb-symbol-fixture.h"

#define N_OFFSETS 32

/* In a seed, an address is also the place in the file. */
enum
{
  SECTION = 0x200,
  EXPORTS = SECTION,
  EXPORT_TABLES = 0x230,
  IMPORTS = 0x240,
  SLOTS = 0x270,
  NAMES = 0x290,
  UNWIND_TABLE = 0x2b0,
  UNWIND_DATA = 0x2d0,
  DEBUG_ENTRY = 0x2f0,
  DEBUG_RECORD = 0x310,
  CODE = 0x340,
  END = 0x380
};

static gboolean
run (const guint8 *data, gsize size)
{
  g_autofree char *path = gb_test_write ("input", size > 0 ? data : (const guint8 *) "", (gssize) size);
  g_autoptr (GbFile) file = gb_file_open (path, NULL);
  g_autoptr (GbModuleSymbols) symbols = gb_module_symbols_new (N_OFFSETS);
  g_autoptr (GError) error = NULL;
  g_autoptr (GbPe) pe = gb_pe_open (file, &error);
  guint32 offsets[N_OFFSETS];
  gboolean has_import = FALSE;

  g_assert_true ((pe != NULL) == (error == NULL));
  if (pe == NULL)
    return FALSE;
  for (guint32 i = 0; i < N_OFFSETS; i++)
    offsets[i] = CODE + 4 * i;
  for (guint32 slot = SLOTS; slot < NAMES; slot += 4)
    {
      g_autofree char *name = gb_pe_name_import (pe, slot);

      assert_utf8 (name);
      has_import |= name != NULL;
    }

  const gboolean has_names = gb_pe_name_functions (pe, offsets, N_OFFSETS, symbols);

  for (guint i = 0; i < N_OFFSETS; i++)
    assert_utf8 (symbols->symbols[i].function);
  return gb_pe_check_identity (pe, &(GbSymbolIdentity){ "app.exe", "app.pdb", .age = 1 }, NULL) &&
         has_import && (has_names || pe->machine == GB_PE_X86);
}

static GString *
pad (GString *out, gsize length)
{
  while (out->len < length)
    g_string_append_c (out, '\0');
  return out;
}

static GBytes *
make_binary (GbPeMachine machine)
{
  const gboolean is_wide = machine != GB_PE_X86;
  const guint32 optional = 88;
  const guint32 directories = is_wide ? 112 : 96;
  GString *out = g_string_new ("MZ");

  PUT32 (pad (out, 60), 64, 'P' | 'E' << 8, machine | 1 << 16, 0, 0, 0,
         directories + 8 * GB_PE_N_DIRECTORIES);
  PUT16 (out, is_wide ? 0x20b : 0x10b);
  PUT32 (pad (out, optional + directories), EXPORTS, 40, IMPORTS, 40, 0, 0, UNWIND_TABLE,
         machine == GB_PE_X64 ? 24 : 16, 0, 0, 0, 0, DEBUG_ENTRY, 28);
  PUT32 (pad (out, optional + directories + 8 * GB_PE_N_DIRECTORIES + 12), SECTION, END - SECTION, SECTION);
  PUT32 (pad (out, EXPORTS + 20), 1, 1, EXPORT_TABLES, EXPORT_TABLES + 4, EXPORT_TABLES + 8);
  PUT32 (pad (out, EXPORT_TABLES), CODE, NAMES + 2);
  PUT32 (pad (out, IMPORTS), SLOTS, 0, 0, NAMES + 2, SLOTS);
  PUT32 (pad (out, SLOTS), NAMES, 0, 7, 1U << 31);
  g_string_append (pad (out, NAMES + 2), "?run@App@@QEAAXXZ");
  pad (out, UNWIND_TABLE);
  /* The second function is chained to the first on x64, and is not packed on ARM64. */
  if (machine == GB_PE_X64)
    PUT32 (out, CODE, CODE + 16, UNWIND_DATA, CODE + 32, END, UNWIND_DATA + 4);
  else
    PUT32 (out, CODE, 4 << 2 | 1, CODE + 32, UNWIND_DATA);
  PUT32 (pad (out, UNWIND_DATA), 1, 1 | 4 << 3, CODE, CODE + 16, UNWIND_DATA);
  PUT32 (pad (out, DEBUG_ENTRY + 12), 2, 24, DEBUG_RECORD, DEBUG_RECORD);
  g_string_append (pad (out, DEBUG_RECORD), "RSDS");
  PUT32 (out, 0, 0, 0, 0, 1);
  return g_string_free_to_bytes (pad (out, END));
}

static void
add_seeds (GPtrArray *seeds)
{
  g_ptr_array_add (seeds, make_binary (GB_PE_X64));
  g_ptr_array_add (seeds, make_binary (GB_PE_X86));
  g_ptr_array_add (seeds, make_binary (GB_PE_ARM64));
}

const GbFuzzTarget gb_fuzz_pe = { "pe", run, add_seeds, 2000, .has_offsets = TRUE };
