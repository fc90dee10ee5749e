#include "tests/symbols/gb-symbol-fixture.h"

GbSymbolIdentity
gb_fixture_identify (const char *pdb_path, const char *id)
{
  static const guint8 text_order[16] = { 3, 2, 1, 0, 5, 4, 7, 6, 8, 9, 10, 11, 12, 13, 14, 15 };
  GbSymbolIdentity identity = { "app.exe", pdb_path, .age = g_ascii_strtoull (id + 32, NULL, 16) };
  guint8 *guid = (guint8 *) &identity.guid;

  for (gsize i = 0; i < sizeof text_order; i++)
    guid[text_order[i]] = g_ascii_xdigit_value (id[2 * i]) * 16 + g_ascii_xdigit_value (id[2 * i + 1]);
  return identity;
}

void
gb_fixture_put (const char *name, const char *text)
{
  g_free (gb_test_write (name, text, -1));
}

GbModuleSymbols *
gb_fixture_resolve (GbSymbolOptions options, GbSymbolIdentity identity, const guint32 *offsets,
                    guint n_offsets)
{
  g_autofree char *trace_path = gb_test_path ("trace.etl");

  if (options.trace_path == NULL)
    options.trace_path = trace_path;

  GbSymbolResolver *finder = gb_symbol_finder_new (&options);
  GbModuleSymbols *symbols = finder->resolve (finder, &identity, offsets, n_offsets, NULL);

  finder->free (finder);
  return symbols;
}

char *
gb_fixture_describe_symbols (const GbModuleSymbols *symbols, guint n_offsets)
{
  GString *text = g_string_new (NULL);

  for (const GbSymbol *symbol = symbols->symbols; symbol < symbols->symbols + n_offsets; symbol++)
    {
      g_string_append (text, symbol->function != NULL ? symbol->function : "?");
      if (symbol->inlined != NULL)
        g_string_append_printf (text, " [%s]", symbol->inlined);
      if (symbol->source_file != NULL)
        g_string_append_printf (text, " %s:%u", symbol->source_file, symbol->line);
      g_string_append_c (text, '\n');
    }
  return g_string_free (text, FALSE);
}

char *
gb_fixture_describe_attempts (const GbModuleSymbols *symbols)
{
  g_autofree char *folder = gb_test_path ("");
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < symbols->attempts->len; i++)
    g_string_append_printf (text, "%s\n", (const char *) symbols->attempts->pdata[i]);
  g_string_replace (text, folder, "~", 0);
  return g_string_free (text, FALSE);
}

GBytes *
gb_fixture_mutate (GBytes *original, GRand *random)
{
  static const guint8 extremes[] = { 0, 1, 0x7f, 0x80, 0xff, ' ', '\n' };
  gsize size = g_bytes_get_size (original);
  guint8 *data = g_memdup2 (g_bytes_get_data (original, NULL), size);

  for (int n = g_rand_int_range (random, 1, 8); n > 0; n--)
    {
      gsize at = g_rand_int (random) % size;

      /* A PDB is mostly padding. */
      for (int tries = 0; tries < 50 && data[at] == 0; tries++)
        at = g_rand_int (random) % size;
      at = MIN (at + g_rand_int (random) % 4, size - 1);
      data[at] = g_rand_boolean (random) ? extremes[g_rand_int (random) % sizeof extremes]
                                         : (guint8) g_rand_int (random);
    }
  return g_bytes_new_take (data, g_rand_int (random) % 16 == 0 ? g_rand_int (random) % size : size);
}

void
gb_fixture_assert_sound (const GbModuleSymbols *symbols, guint n_offsets)
{
  g_autofree char *names = gb_fixture_describe_symbols (symbols, n_offsets);
  g_autofree char *attempts = gb_fixture_describe_attempts (symbols);

  g_assert_true (g_utf8_validate (names, -1, NULL));
  g_assert_true (g_utf8_validate (attempts, -1, NULL));
  g_assert_cmpuint (symbols->attempts->len, >, 0);
  if (symbols->state != GB_SYMBOLS_LOADED)
    g_assert_cmpuint (strspn (names, "?\n"), ==, strlen (names));
}
