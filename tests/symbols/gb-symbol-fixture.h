/* Short ways to ask a symbol finder questions. */
#pragma once

#include "import/symbols/gb-symbol-finder.h"
#include "tests/support/gb-fixture.h"

#define APP_GUID "0123456789ABCDEF0011223344556677"
#define APP_ID APP_GUID "1A"
#define OFFSETS(...)                                                                                         \
  (const guint32[]){ __VA_ARGS__ }, (guint) (sizeof ((const guint32[]){ __VA_ARGS__ }) / sizeof (guint32))

/* @id is the GUID and age, as a store spells them. */
GbSymbolIdentity gb_fixture_identify (const char *pdb_path, const char *id);
void gb_fixture_put (const char *name, const char *text);
void gb_fixture_put_bytes (const char *name, GBytes *bytes);
GBytes *gb_fixture_read (const char *name);
/* All that is under the folder @name: a line for each file, and for each folder that is empty, in order. */
char *gb_fixture_list_folder (const char *name);

/* These append little-endian numbers. */
#define PUT16(out, ...) gb_fixture_append (out, 2, OFFSETS (__VA_ARGS__))
#define PUT32(out, ...) gb_fixture_append (out, 4, OFFSETS (__VA_ARGS__))
void gb_fixture_append (GString *out, guint width, const guint32 *values, guint n_values);

/* With a new finder. If @options names no trace, it is "trace.etl" in the test's folder, for which "~" stands
 * in the symbol path. */
GbModuleSymbols *gb_fixture_resolve (GbSymbolOptions options, GbSymbolIdentity identity,
                                     const guint32 *offsets, guint n_offsets);
/* A line for each symbol: "function [inlined] file:line", or "?". */
char *gb_fixture_describe_symbols (const GbModuleSymbols *symbols, guint n_offsets);
/* A line for each, with "~" for the test's folder. */
char *gb_fixture_describe_attempts (const GbModuleSymbols *symbols);

/* Asserts the state that the search ends in, and that a loaded file has App::run at 0x1004. Returns the
 * attempts. */
char *gb_fixture_search (GbSymbolOptions options, GbSymbolIdentity identity, GbSymbolState state);

/* A copy of @original with a few bytes changed, and now and then cut short. */
GBytes *gb_fixture_mutate (GBytes *original, GRand *random);
/* What must hold whatever was in the file. */
void gb_fixture_assert_sound (const GbModuleSymbols *symbols, guint n_offsets);

#define assert_has(owned, part)                                                                              \
  G_STMT_START                                                                                               \
  {                                                                                                          \
    g_autofree char *searched = (owned);                                                                     \
    assert_holds (searched, part);                                                                           \
  }                                                                                                          \
  G_STMT_END
