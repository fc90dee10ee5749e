/* PDBs from our own writer, and the real ones in a PerfView zip. */
#include "tests/symbols/gb-pdb-writer.h"

#define NO_OPTIONS ((GbSymbolOptions){ 0 })
#define STORY_OFFSETS                                                                                        \
  OFFSETS (0xfff, 0x1000, 0x10ff, 0x1100, 0x123f, 0x1240, 0x1304, 0x2004, 0x2800, 0x3000, 0x3010)
#define STORY_NAMES "?\nApp::run\nApp::run\nsecond\nhot\nsecond\njump\nhot\n?\n?\ndata\n"

static char *
assert_story (GbPdbRecipe recipe)
{
  gb_pdb_write ("app.pdb", recipe);

  g_autoptr (GbModuleSymbols) symbols = gb_fixture_resolve (NO_OPTIONS, APP_PDB, STORY_OFFSETS);

  assert_text (gb_fixture_describe_symbols (symbols, 11), STORY_NAMES);
  return gb_fixture_describe_attempts (symbols);
}

static void
test_page_sizes (void)
{
  for (guint32 page_bytes = 512; page_bytes <= 65536; page_bytes *= 2)
    assert_text (assert_story ((GbPdbRecipe){ page_bytes }), "~/app.pdb: loaded\n");
}

/* With 512-byte pages, 9 MB need a map of more than one page. The gap is a hole in the file. */
static void
test_large_files (void)
{
  assert_has (assert_story ((GbPdbRecipe){ .padding_bytes = 9 << 20 }), "loaded");
  assert_has (assert_story ((GbPdbRecipe){ 8192, G_GUINT64_CONSTANT (5) << 30 }), "loaded");
}

static void
test_section_map (void)
{
  assert_has (assert_story ((GbPdbRecipe){ .has_section_map_only = TRUE }), "loaded");
}

static void
test_omap (void)
{
  gb_pdb_write ("app.pdb", (GbPdbRecipe){ .has_omap = TRUE });

  g_autoptr (GbModuleSymbols) symbols = gb_fixture_resolve (
    NO_OPTIONS, APP_PDB, OFFSETS (0x1000, 0x4000, 0x4104, 0x4800, 0x5000, 0x5100, 0x5200));

  assert_text (gb_fixture_describe_symbols (symbols, 7), "?\nhot\njump\n?\nApp::run\nsecond\n?\n");
}

static void
test_damage_is_counted (void)
{
  assert_has (assert_story ((GbPdbRecipe){ .has_damaged_record = TRUE }),
              "loaded; 1 damaged record was skipped");
}

static void
test_refusals (void)
{
  g_autoptr (GBytes) whole = gb_pdb_make ((GbPdbRecipe){ 0 });
  g_autoptr (GBytes) cut = g_bytes_new_from_bytes (whole, 0, 1000);

  gb_pdb_write ("app.pdb", (GbPdbRecipe){ .age = 0x18 });
  assert_has (gb_fixture_search (NO_OPTIONS, APP_PDB, GB_SYMBOLS_MISMATCHED),
              "wrong age: it has 18, and the trace needs 1A");
  assert_has (
    gb_fixture_search (NO_OPTIONS, gb_fixture_identify ("app.pdb", "F" APP_GUID), GB_SYMBOLS_MISMATCHED),
    "from another build");
  gb_fixture_put_bytes ("app.pdb", cut);
  assert_has (gb_fixture_search (NO_OPTIONS, APP_PDB, GB_SYMBOLS_DAMAGED), "cut off");
  gb_fixture_put ("app.pdb", "Microsoft MSFZ Container\r\n");
  assert_has (gb_fixture_search (NO_OPTIONS, APP_PDB, GB_SYMBOLS_UNSUPPORTED), "MSFZ");
}

static void
test_portable (void)
{
  gb_fixture_put ("trace.etl.EmbeddedPdbs/app.pdb/" APP_GUID "FFFFFFFF/app.pdb", "BSJB\1");
  assert_has (gb_fixture_search (NO_OPTIONS, APP_PDB, GB_SYMBOLS_UNSUPPORTED), "a Portable PDB");
}

static void
test_digest (void)
{
  gb_pdb_write ("app.pdb", (GbPdbRecipe){ 4096, 32 << 20 });
  assert_text (gb_fixture_search (NO_OPTIONS, APP_PDB, GB_SYMBOLS_LOADED), "~/app.pdb: loaded\n");
  assert_has (gb_fixture_search (NO_OPTIONS, APP_PDB, GB_SYMBOLS_LOADED), "kept from last time");

  g_autofree char *name = g_strchomp (gb_fixture_list_folder ("cache/goldbar/symbol-digests"));
  g_autofree char *digest = g_strconcat ("cache/goldbar/symbol-digests/", name, NULL);

  gb_fixture_put (digest, "damaged, and long enough to hold a row and its texts");
  assert_text (gb_fixture_search (NO_OPTIONS, APP_PDB, GB_SYMBOLS_LOADED), "~/app.pdb: loaded\n");
  for (int round = 0; round < 2; round++)
    {
      g_autoptr (GbModuleSymbols) symbols = gb_fixture_resolve (NO_OPTIONS, APP_PDB, STORY_OFFSETS);

      assert_text (gb_fixture_describe_symbols (symbols, 11), STORY_NAMES);
    }
  gb_pdb_write ("app.pdb", (GbPdbRecipe){ 4096, 32 << 20, .age = 1 });
  assert_has (gb_fixture_search (NO_OPTIONS, APP_PDB, GB_SYMBOLS_MISMATCHED), "wrong age");
}

/* llvm-pdbutil lists these names at these places in section 3, which starts at 0x2b4000. */
static void
test_real_ngen (void)
{
  g_autofree char *zip = gb_test_find_shared ("traces/perfview/net.4.5.x86.etl.zip");
  GbSymbolIdentity identity = gb_fixture_identify ("mscorlib.ni.pdb", "51E2934144BA15628BA5A31BE2DAE7DC1");

  for (int round = 0; zip != NULL && round < 2; round++)
    {
      g_autoptr (GbModuleSymbols) symbols =
        gb_fixture_resolve ((GbSymbolOptions){ .trace_path = zip }, identity,
                            OFFSETS (0x2b4000 + 286976, 0x2b4000 + 738256 + 1, 0x2b4000 + 11109236));

      assert_text (gb_fixture_describe_symbols (symbols, 3),
                   "System.Text.Encoding.GetDataItem()\nSystem.Decimal..ctor(Int32[])\nSystem.Threading."
                   "Tasks.Task.Finish(Boolean)\n");
      assert_has (gb_fixture_describe_attempts (symbols),
                  round == 0 ? "/mscorlib.ni.pdb: loaded\n" : "kept from last time");
    }
}

static void
test_mutations (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (int i = 0; i < 600; i++)
    {
      g_autoptr (GBytes) original =
        gb_pdb_make ((GbPdbRecipe){ .has_omap = i % 3 == 1, .has_section_map_only = i % 3 == 2 });
      g_autoptr (GBytes) bytes = gb_fixture_mutate (original, random);

      gb_fixture_put_bytes ("app.pdb", bytes);

      g_autoptr (GbModuleSymbols) symbols = gb_fixture_resolve (
        NO_OPTIONS, APP_PDB, OFFSETS (0x1000, 0x1204, 0x2004, 0x4000, 0x5000, G_MAXUINT32));

      gb_fixture_assert_sound (symbols, 6);
    }
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/pdb/page-sizes", test_page_sizes);
  gb_test_add ("/pdb/large-files", test_large_files);
  gb_test_add ("/pdb/section-map", test_section_map);
  gb_test_add ("/pdb/omap", test_omap);
  gb_test_add ("/pdb/damage-is-counted", test_damage_is_counted);
  gb_test_add ("/pdb/refusals", test_refusals);
  gb_test_add ("/pdb/portable", test_portable);
  gb_test_add ("/pdb/digest", test_digest);
  gb_test_add ("/pdb/real-ngen", test_real_ngen);
  gb_test_add ("/pdb/mutations", test_mutations);
  return gb_test_run ();
}
