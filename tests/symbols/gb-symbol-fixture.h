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

/* With a new finder. If @options names no trace, it is "trace.etl" in the test's folder. */
GbModuleSymbols *gb_fixture_resolve (GbSymbolOptions options, GbSymbolIdentity identity,
                                     const guint32 *offsets, guint n_offsets);
/* A line for each symbol: "function [inlined] file:line", or "?". */
char *gb_fixture_describe_symbols (const GbModuleSymbols *symbols, guint n_offsets);
/* A line for each, with "~" for the test's folder. */
char *gb_fixture_describe_attempts (const GbModuleSymbols *symbols);

/* A copy of @original with a few bytes changed, and now and then cut short. */
GBytes *gb_fixture_mutate (GBytes *original, GRand *random);
/* What must hold whatever was in the file. */
void gb_fixture_assert_sound (const GbModuleSymbols *symbols, guint n_offsets);
