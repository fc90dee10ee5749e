/* Folders and local stores, searched without regard to letter case. */
#pragma once

#include "import/symbols/gb-symbol-search.h"

/* The path of @name in @folder as the disk spells it, or NULL. @folder may be NULL. */
char *gb_symbol_folder_find (const char *folder, const char *name);

/* Looks for the file itself in @folder, and then where a store would have it. */
void gb_symbol_folder_search (const char *folder, GbSymbolSearch *search);
