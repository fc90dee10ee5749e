#pragma once

#include "import/symbols/files/gb-symbol-query.h"
#include "model/base/gb-platform.h"

/* Names the query's offsets in @symbols from a Windows PDB. Damaged records are counted there. */
gboolean gb_pdb_read (const GbFile *file, const GbSymbolQuery *query, GbModuleSymbols *symbols,
                      GError **error);
