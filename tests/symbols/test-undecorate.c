#include "import/symbols/files/gb-undecorate.h"
#include "tests/symbols/gb-symbol-fixture.h"

static const char *const cpp_names[][2] = {
  { "?run@App@@QEAAXH@Z", "App::run" },
  { "??0App@ui@@QEAA@XZ", "ui::App::App" },
  { "??1?$List@H@@QEAA@XZ", "List<int>::~List<int>" },
  { "??$?0H@App@@QEAA@H@Z", "App::App<int>" },
  { "??_GApp@@UEAAPEAXI@Z", "App::`scalar deleting destructor'" },
  { "??_7App@@6B@", "App::`vftable'" },
  { "??_9App@@$BA@AA", "App::`vcall'" },
  { "??2@YAPEAX_K@Z", "operator new" },
  { "??_V@YAXPEAX@Z", "operator delete[]" },
  { "??__MApp@@QEBAHAEBU0@@Z", "App::operator<=>" },
  { "??BApp@@QEBA_NXZ", "App::operator bool" },
  { "?f@?A0x1234abcd@@YAXXZ", "`anonymous namespace'::f" },
  { "?Release@App@@W7EAAKXZ", "App::Release" },
  { "?clear@?$vector@HV?$allocator@H@std@@@std@@QEAAXXZ", "std::vector<int,std::allocator<int> >::clear" },
  { "??R<lambda_1>@?1??main@@YAHXZ@QEBA@XZ", "`main'::`2'::<lambda_1>::operator()" },
  { "?dtor$0@?0???0App@@QEAA@XZ@4HA", "`App::App'::`1'::dtor$0" },
  { "??__Eglobal@ui@@YAXXZ", "`dynamic initializer for 'ui::global''" },
  { "??__F?one@App@@2U1@A@@YAXXZ", "`dynamic atexit destructor for 'App::one''" },
  { "??_C@_02DKCKIIND@?$CFs?$AA@", "`string'" },
  { "?cut@App", "?cut@App" },
  { "?f@5@YAXXZ", "?f@5@YAXXZ" },
  { "??@a6a285da2eea70dba6b578022be61d81@", "??@a6a285da2eea70dba6b578022be61d81@" },
};

static void
test_cpp (void)
{
  for (gsize i = 0; i < G_N_ELEMENTS (cpp_names); i++)
    assert_text (gb_undecorate (cpp_names[i][0], FALSE), cpp_names[i][1]);
}

static void
test_c (void)
{
  assert_text (gb_undecorate ("_memcpy", TRUE), "memcpy");
  assert_text (gb_undecorate ("_memcpy", FALSE), "_memcpy");
  assert_text (gb_undecorate ("_Sleep@4", TRUE), "Sleep");
  assert_text (gb_undecorate ("@Fast@12", TRUE), "Fast");
  assert_text (gb_undecorate ("Wide@@32", FALSE), "Wide");
  assert_text (gb_undecorate ("_Managed.Run(Int32)", TRUE), "_Managed.Run(Int32)");
  assert_text (gb_undecorate ("", TRUE), "");
}

/* Deep nesting, and references that multiply the text at each level. */
static void
test_bombs (void)
{
  static const char *const parts[][2] = { { "PEA", "" }, { "V?$a@", "V1@V1@V1@@@" } };

  for (gsize i = 0; i < G_N_ELEMENTS (parts); i++)
    {
      g_autoptr (GString) symbol = g_string_new ("Vb@@");

      for (int depth = 0; depth < (i == 0 ? 20000 : 30); depth++)
        g_string_append (g_string_prepend (symbol, parts[i][0]), parts[i][1]);
      g_string_append (g_string_prepend (symbol, "??$f@"), "@@YAXXZ");
      assert_text (gb_undecorate (symbol->str, FALSE), symbol->str);
    }
}

static void
test_mutations (void)
{
  static const char letters[] = "?@$_012689ABEPQUVXYZ";
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (gsize i = 0; i < 30000; i++)
    {
      g_autofree char *symbol = g_strdup (cpp_names[i % G_N_ELEMENTS (cpp_names)][0]);

      for (int n = g_rand_int_range (random, 1, 5); n > 0 && symbol[1] != '\0'; n--)
        symbol[g_rand_int_range (random, 1, (int) strlen (symbol))] =
          letters[g_rand_int (random) % sizeof letters];

      g_autofree char *name = gb_undecorate (symbol, TRUE);

      g_assert_cmpstr (name, !=, "");
    }
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/undecorate/cpp", test_cpp);
  gb_test_add ("/undecorate/c", test_c);
  gb_test_add ("/undecorate/bombs", test_bombs);
  gb_test_add ("/undecorate/mutations", test_mutations);
  return gb_test_run ();
}
