/* The symbol files in a zipped trace, in whatever folder. Threads may share it. */
#pragma once

#include "import/symbols/gb-symbol-search.h"

typedef struct GbSymbolArchive GbSymbolArchive;

/* NULL if the file at @path is not an archive. */
GbSymbolArchive *gb_symbol_archive_open (const char *path);
void gb_symbol_archive_free (GbSymbolArchive *archive);

void gb_symbol_archive_search (GbSymbolArchive *archive, GbSymbolSearch *search);
