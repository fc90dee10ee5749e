#pragma once

#include "import/symbols/files/gb-symbol-query.h"
#include "model/base/gb-platform.h"

/* Names the query's offsets in @symbols from a Breakpad .sym file. */
gboolean gb_breakpad_read (const GbFile *file, const GbSymbolQuery *query, GbModuleSymbols *symbols,
                           GError **error);
