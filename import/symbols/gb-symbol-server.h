/* Symbol servers, over HTTP and HTTPS. Threads may share this. */
#pragma once

#include "import/symbols/gb-symbol-finder.h"
#include "import/symbols/gb-symbol-search.h"

typedef struct GbSymbolServers GbSymbolServers;

GbSymbolServers *gb_symbol_servers_new (const GbSymbolOptions *options);
void gb_symbol_servers_free (GbSymbolServers *servers);

/* Asks the server at @url for the file, then its compressed form, then a file.ptr; then for the first two in
 * lower case. */
void gb_symbol_servers_search (GbSymbolServers *servers, const char *url, GbSymbolSearch *search);
