/* The answer to a query, kept in the cache folder so that a large or packed file need not be read again. */
#pragma once

#include "import/symbols/files/gb-symbol-query.h"
#include "model/base/gb-platform.h"

/* The path changes with the offsets, and with @source, so a fuller PDB replaces the answer of a stripped one.
 * @member is the file inside @source, or "". NULL if @source cannot be read. */
char *gb_symbol_digest_get_path (const GbSymbolQuery *query, const GbFile *source, const char *member);

/* FALSE, with @symbols as they were, if there is no digest or it is damaged. These accept a NULL @path. */
gboolean gb_symbol_digest_load (const char *path, GbModuleSymbols *symbols, guint n_offsets);
void gb_symbol_digest_save (const char *path, const GbModuleSymbols *symbols, guint n_offsets);
