/* _NT_SYMBOL_PATH, as a flat list of places. */
#pragma once

#include <glib.h>

typedef enum
{
  GB_PLACE_BESIDE_TRACE, /* a folder that is trusted no more than the trace */
  GB_PLACE_FOLDER,
  GB_PLACE_SERVER,
  GB_PLACE_FOREIGN, /* a Windows path, on another system */
} GbSymbolPlaceKind;

typedef struct
{
  GbSymbolPlaceKind kind;
  char *location;
  GPtrArray *caches; /* the stores that get a copy of what is found here */
} GbSymbolPlace;

/* The GbSymbolPlace items to search, in order: those that go with the trace, then those of the path.
 * Either argument may be NULL. */
GPtrArray *gb_symbol_path_list_places (const char *symbol_path, const char *trace_path);

gboolean gb_symbol_path_is_url (const char *location);
gboolean gb_symbol_path_is_foreign (const char *location);
