/* Where the window looks for symbols, and which stack tags it uses. They are remembered in the settings. */
#pragma once

#include "model/trace/gb-stack-tags.h"

#define GB_MICROSOFT_SYMBOL_SERVER "https://msdl.microsoft.com/download/symbols"

/* All of its texts are UTF-8. */
typedef struct
{
  GPtrArray *places; /* folders, addresses of servers, or elements of a symbol path */
  char *cache;       /* NULL for Goldbar's own */
  gboolean use_microsoft;
  GPtrArray *tag_files;
} GbSymbolSettings;

GbSymbolSettings *gb_symbol_settings_load (void);
void gb_symbol_settings_save (const GbSymbolSettings *settings);
void gb_symbol_settings_free (GbSymbolSettings *settings);

char *gb_symbol_settings_get_cache (const GbSymbolSettings *settings);
/* The symbol path: the places, then @inherited, which may be NULL, then Microsoft's server if it is on. */
char *gb_symbol_settings_make_path (const GbSymbolSettings *settings, const char *inherited);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbSymbolSettings, gb_symbol_settings_free)
