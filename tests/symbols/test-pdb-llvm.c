/* Our answers for PDBs from clang and lld-link, against those of LLVM's own readers. */
#include "import/archive/gb-archive.h"
#include "model/base/gb-sort.h"
#include "tests/symbols/gb-llvm.h"

#define X64 "--target=x86_64-pc-windows-msvc"
#define X86 "--target=i686-pc-windows-msvc"
#define DEBUG " -gdwarf -gcodeview -gno-column-info"
#define TEXT_START 0x1000

static guint32
to_number (const char *text, guint base)
{
  return g_ascii_strtoull (text, NULL, base);
}

/* Every byte of every procedure, with that procedure's name in @names. */
static GArray *
list_procedure_bytes (GPtrArray *names)
{
  g_autofree char *dump = gb_llvm_run ("llvm-pdbutil dump -symbols app.pdb", "");
  g_autoptr (GPtrArray) procedures =
    gb_llvm_match ("S_[GL]PROC32 .*?`(.*)`\\n.*addr = 0001:(\\d+), code size = (\\d+)", dump);
  GArray *offsets = g_array_new (FALSE, FALSE, sizeof (guint32));

  g_assert_cmpuint (procedures->len, >, 20);
  for (guint32 offset = TEXT_START; offset < 2 * TEXT_START; offset++)
    for (guint i = 0; i < procedures->len; i++)
      {
        char **groups = procedures->pdata[i];

        if (offset - TEXT_START - to_number (groups[2], 10) < to_number (groups[3], 10))
          {
            g_array_append_val (offsets, offset);
            g_ptr_array_add (names, g_strdup (groups[1]));
          }
      }
  return offsets;
}

/* @answer has two lines for each frame, the innermost first: the function, and "file:line:column".
 * LLVM 14 reads the lines of a PDB's inline sites one entry late, so those are taken from @dwarf_answer,
 * which is for the same code. Only DWARF can say that code has no line. */
static void
assert_same_frames (const GbSymbol *symbol, const char *answer, const char *dwarf_answer)
{
  g_auto (GStrv) lines = g_strsplit (answer, "\n", -1);
  g_auto (GStrv) dwarf_lines = g_strsplit (dwarf_answer, "\n", -1);
  g_autoptr (GString) inlined = g_string_new (NULL);
  g_autofree char *place = g_strdup_printf ("%s:%u:0", symbol->source_file, symbol->line);

  for (int i = (int) g_strv_length (lines) - 4; i >= 0; i -= 2)
    g_string_append_printf (inlined, "%s%s", inlined->len > 0 ? " > " : "", lines[i]);
  g_assert_cmpstr (symbol->inlined != NULL ? symbol->inlined : "", ==, inlined->str);
  if (symbol->inlined == NULL)
    g_assert_cmpstr (place, ==, lines[1]);
  else if (!g_str_has_suffix (dwarf_lines[1], ":0:0"))
    g_assert_cmpstr (place, ==, dwarf_lines[1]);
}

static void
compare_procedures (const char *compiler_options, const char *linker_options)
{
  GbSymbolIdentity identity = gb_llvm_build (SAMPLE_PATH, compiler_options, linker_options);
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GArray) offsets = list_procedure_bytes (names);
  g_autoptr (GbModuleSymbols) symbols =
    gb_fixture_resolve ((GbSymbolOptions){ 0 }, identity, (const guint32 *) offsets->data, offsets->len);
  g_autoptr (GString) input = g_string_new (NULL);

  for (guint i = 0; i < offsets->len; i++)
    g_string_append_printf (input, "0x%x\n", g_array_index (offsets, guint32, i));

  g_free (gb_llvm_run ("lld-link /debug:dwarf /ignore:longsections /nodefaultlib /entry:start "
                       "/subsystem:console app.obj /out:dwarf.exe",
                       ""));

  g_autofree char *output = gb_llvm_run ("llvm-symbolizer --relative-address --obj=app.exe", input->str);
  g_autofree char *dwarf_output =
    gb_llvm_run ("llvm-symbolizer --relative-address --obj=dwarf.exe", input->str);
  g_auto (GStrv) dwarf_answers = g_strsplit (dwarf_output, "\n\n", -1);
  g_auto (GStrv) answers = g_strsplit (output, "\n\n", -1);
  g_autofree char *all = gb_fixture_describe_symbols (symbols, offsets->len);

  assert_text (gb_fixture_describe_attempts (symbols), "~/app.pdb: loaded\n");
  g_assert_cmpuint (g_strv_length (answers), ==, offsets->len + 1);
  for (guint i = 0; i < offsets->len; i++)
    {
      g_assert_cmpstr (symbols->symbols[i].function, ==, names->pdata[i]);
      assert_same_frames (&symbols->symbols[i], answers[i], dwarf_answers[i]);
    }
  assert_holds (all, "::sum > math::mix > math::twice]");
  assert_holds (all, "[app::Bits::store]");
  assert_holds (all, "[app::Large::touch]");
  assert_holds (all, "other.h:5001");
}

static void
test_procedures (void)
{
  if (!gb_llvm_is_present ())
    return;
  compare_procedures (X64 DEBUG, "/opt:noicf");
  compare_procedures (X86 DEBUG, "/pdbpagesize:16384");
}

/* llvm-undname spaces its text differently, gives each class its keyword, and shows a scope's whole function.
 */
static char *
normalize (const char *name)
{
  g_autoptr (GRegex) noise = g_regex_new (
    "\\b(class|struct|union|enum) |(?<=[`&])public: int __\\w+ |(?<=::run)\\(int\\)(?=['>])| ", 0, 0, NULL);

  return g_regex_replace_literal (noise, name, -1, 0, "", 0, NULL);
}

static void
assert_same_name (const char *ours, const char *symbol)
{
  g_autofree char *input = g_strconcat (symbol, "\n", NULL);
  g_autofree char *output = gb_llvm_run ("llvm-undname", input);
  g_autofree char *theirs = normalize (strchr (output, '\n'));
  g_autofree char *name = normalize (ours);
  g_autofree char *escaped = g_regex_escape_string (name, -1);
  g_autofree char *pattern = g_strdup_printf ("(__cdecl|__thiscall|public:|\\n)%s\\(", escaped);

  if (!g_regex_match_simple (pattern, theirs, 0, 0))
    g_error ("%s is not the name in %s", ours, output);
}

static void
compare_publics (const char *compiler_options)
{
  GbSymbolIdentity identity = gb_llvm_build (SAMPLE_PATH, compiler_options, "/opt:noicf");
  g_autofree char *dump = gb_llvm_run ("llvm-pdbutil dump -publics app.pdb", "");
  g_autoptr (GPtrArray) publics = gb_llvm_match ("S_PUB32 .*?`(.*)`\\n.*addr = 0001:(\\d+)", dump);
  guint n_c_names = 0;

  g_assert_cmpuint (publics->len, >, 20);
  for (guint i = 0; i < publics->len; i++)
    {
      char **groups = publics->pdata[i];
      g_autoptr (GbModuleSymbols) symbols = gb_fixture_resolve (
        (GbSymbolOptions){ 0 }, identity, OFFSETS (TEXT_START + to_number (groups[2], 10) + 1));
      const char *name = symbols->symbols[0].function;

      g_assert_nonnull (name);
      if (*groups[1] == '?')
        assert_same_name (name, groups[1]);
      else
        n_c_names += g_regex_match_simple ("^(start|(plain|standard|fast|vector)_c)$", name, 0, 0);
    }
  g_assert_cmpuint (n_c_names, ==, 5);
}

static void
test_publics (void)
{
  if (!gb_llvm_is_present ())
    return;
  compare_publics (X64);
  compare_publics (X86);
}

static int
compare_offsets (gconstpointer a, gconstpointer b)
{
  return GB_COMPARE (*(const guint32 *) a, *(const guint32 *) b);
}

/* Section 3 holds the code. Several methods may share an address. */
static void
compare_precompiled (const char *zip, const GbArchiveMember *member)
{
  g_autofree char *dump = gb_llvm_run ("llvm-pdbutil dump -section-map -publics real.pdb", "");
  g_autoptr (GPtrArray) sections = gb_llvm_match ("offset = 0, size = (\\d+)", dump);
  g_autoptr (GPtrArray) publics =
    gb_llvm_match ("S_PUB32 .*?`(?:\\[COLD\\] )?(.*)`\\n.*addr = 0003:(\\d+)", dump);
  g_autoptr (GHashTable) known = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GArray) offsets = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_auto (GStrv) parts = g_strsplit (member->name, "/", -1);
  guint32 start = TEXT_START;

  g_assert_cmpuint (publics->len, >, 10000);
  for (guint i = 0; i < 2; i++)
    start += (to_number (((char **) sections->pdata[i])[1], 10) + 0xfff) & ~0xfffU;
  for (guint i = 0; i < publics->len; i++)
    {
      char **groups = publics->pdata[i];
      guint32 offset = start + to_number (groups[2], 10);

      g_array_append_val (offsets, offset);
      g_hash_table_add (known, g_strdup_printf ("%x %s", offset, groups[1]));
    }
  g_array_sort (offsets, compare_offsets);

  g_autoptr (GbModuleSymbols) symbols = gb_fixture_resolve ((GbSymbolOptions){ .trace_path = zip },
                                                            gb_fixture_identify (member->base_name, parts[2]),
                                                            (const guint32 *) offsets->data, offsets->len);

  for (guint i = 0; i < offsets->len; i++)
    {
      g_autofree char *ours =
        g_strdup_printf ("%x %s", g_array_index (offsets, guint32, i), symbols->symbols[i].function);

      g_assert_cmpstr (g_hash_table_lookup (known, ours), ==, ours);
    }
}

static void
test_real_precompiled (void)
{
  g_autofree char *zip = gb_test_find_shared ("traces/perfview/net.4.5.x86.etl.zip");

  if (zip == NULL || !gb_llvm_is_present ())
    return;

  g_autoptr (GbFile) file = gb_file_open (zip, NULL);
  g_autoptr (GPtrArray) members = gb_archive_list (file, NULL, NULL);
  g_autofree char *path = gb_test_path ("real.pdb");

  for (guint i = 1; i <= 3; i++)
    {
      g_assert_true (gb_archive_extract (file, members->pdata[i], path, NULL, NULL));
      compare_precompiled (zip, members->pdata[i]);
    }
}

static void
test_mutations (void)
{
  if (!gb_llvm_is_present ())
    return;

  GbSymbolIdentity identity =
    gb_llvm_build (SAMPLE_PATH, X64 DEBUG " -fdebug-compilation-dir=.", "/opt:noicf");
  g_autoptr (GBytes) original = gb_fixture_read ("app.pdb");
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  guint32 offsets[200];

  for (guint i = 0; i < G_N_ELEMENTS (offsets); i++)
    offsets[i] = TEXT_START + 7 * i;
  for (int i = 0; i < (g_test_slow () ? 30000 : 600); i++)
    {
      g_autoptr (GBytes) bytes = gb_fixture_mutate (original, random);

      gb_fixture_put_bytes ("app.pdb", bytes);

      g_autoptr (GbModuleSymbols) symbols =
        gb_fixture_resolve ((GbSymbolOptions){ 0 }, identity, offsets, G_N_ELEMENTS (offsets));

      gb_fixture_assert_sound (symbols, G_N_ELEMENTS (offsets));
    }
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/pdb-llvm/procedures", test_procedures);
  gb_test_add ("/pdb-llvm/publics", test_publics);
  gb_test_add ("/pdb-llvm/real-precompiled", test_real_precompiled);
  gb_test_add ("/pdb-llvm/mutations", test_mutations);
  return gb_test_run ();
}
