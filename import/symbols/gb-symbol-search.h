/* The search for one module's symbols: what is asked, where we have looked, and the answer. */
#pragma once

#include "import/symbols/gb-symbol-query.h"
#include "model/base/gb-platform.h"

typedef struct
{
  GbSymbolQuery query;
  GbModuleSymbols *result;
} GbSymbolSearch;

/* Whether the symbols are loaded or the search is cancelled. */
gboolean gb_symbol_search_is_over (const GbSymbolSearch *search);

/* Adds a line to the attempts. @place is a path or an address. */
void gb_symbol_search_note (GbSymbolSearch *search, const char *place, const char *outcome);
void gb_symbol_search_note_error (GbSymbolSearch *search, const char *place, const GError *error);

/* These load the symbols if the file is the right one, whatever its format, and note the outcome. */
gboolean gb_symbol_search_try_file (GbSymbolSearch *search, const GbFile *file, const char *place);
gboolean gb_symbol_search_try_path (GbSymbolSearch *search, const char *path);
