/* The input is a linker symbol. */
#include "import/symbols/files/gb-undecorate.h"
#include "tests/fuzz/gb-fuzz.h"

static gboolean
run (const guint8 *data, gsize size)
{
  g_autofree char *symbol = g_strndup ((const char *) data, size);
  g_autofree char *name = gb_undecorate (symbol, size % 2 == 0);

  g_assert_true ((*name == '\0') == (*symbol == '\0'));
  return !g_str_equal (name, symbol);
}

static void
add_seeds (GPtrArray *seeds)
{
  static const char *const symbols[] = {
    "?run@App@@QEAAXH@Z",
    "??1?$List@H@@QEAA@XZ",
    "??_9App@@$BA@AA",
    "??BApp@@QEBA_NXZ",
    "??__MApp@@QEBAHAEBU0@@Z",
    "?f@?A0x1234abcd@@YAXXZ",
    "?clear@?$vector@HV?$allocator@H@std@@@std@@QEAAXXZ",
    "??R<lambda_1>@?1??main@@YAHXZ@QEBA@XZ",
    "??$f@P6AXPEAH0ZZY01H$0A@$1?g@@YAXXZ$$V@@YAXXZ",
    "??__F?one@App@@2U1@A@@YAXXZ",
    "??_C@_02DKCKIIND@?$CFs?$AA@",
    "_Sleep@4",
    "Wide@@32",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (symbols); i++)
    gb_fuzz_add_text (seeds, symbols[i]);
}

const GbFuzzTarget gb_fuzz_undecorator = { "undecorator", run, add_seeds, 20000 };
