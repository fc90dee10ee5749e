/* Folders and local stores, searched without regard to letter case. */
#pragma once

#include "import/symbols/gb-symbol-search.h"

/* Looks for the file itself in @folder, and then where a store would have it. A file.ptr can lead anywhere,
 * so it is followed only with @follow_pointers. */
void gb_symbol_folder_search (const char *folder, gboolean follow_pointers, GbSymbolSearch *search);
