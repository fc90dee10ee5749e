/* Tells the formats of symbol files apart by their content. */
#pragma once

#include "import/symbols/files/gb-symbol-query.h"
#include "model/base/gb-platform.h"

/* Names the query's offsets in @symbols. On failure they are all unknown. */
gboolean gb_symbol_file_read (const GbFile *file, const GbSymbolQuery *query, GbModuleSymbols *symbols,
                              GError **error);
