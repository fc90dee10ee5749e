#include "import/symbols/gb-symbol-finder.h"

#include <glib/gi18n.h>

#include "import/symbols/gb-symbol-archive.h"
#include "import/symbols/gb-symbol-folder.h"
#include "import/symbols/gb-symbol-path.h"
#include "import/symbols/gb-symbol-server.h"

typedef struct
{
  GbSymbolResolver resolver;
  GbSymbolArchive *archive; /* NULL unless the trace is zipped */
  GPtrArray *places;
  GbSymbolServers *servers;
} Finder;

static void
search_place (const Finder *finder, const GbSymbolPlace *place, GbSymbolSearch *search)
{
  search->caches = place->caches;
  switch (place->kind)
    {
    case GB_PLACE_BESIDE_TRACE:
    case GB_PLACE_FOLDER:
      gb_symbol_folder_search (place->location, place->kind == GB_PLACE_FOLDER, search);
      break;
    case GB_PLACE_SERVER:
      gb_symbol_servers_search (finder->servers, place->location, search);
      break;
    case GB_PLACE_FOREIGN:
      gb_symbol_search_note (search, place->location, _ ("skipped, as it is a Windows path"));
      break;
    }
}

static GbModuleSymbols *
resolve (GbSymbolResolver *resolver, const GbSymbolIdentity *identity, const guint32 *offsets,
         guint n_offsets, GCancellable *cancellable)
{
  const Finder *finder = (const Finder *) resolver;
  g_autoptr (GbModuleSymbols) result = gb_module_symbols_new (n_offsets);
  g_autoptr (GError) error = NULL;
  GbSymbolSearch search = { { .offsets = offsets, .n_offsets = n_offsets, .cancellable = cancellable },
                            result };

  if (!gb_symbol_query_identify (&search.query, identity, &error))
    {
      result->state = GB_SYMBOLS_NO_IDENTITY;
      g_ptr_array_add (result->attempts, g_strdup (error->message));
      return g_steal_pointer (&result);
    }
  result->state = GB_SYMBOLS_NOT_FOUND;
  if (finder->archive != NULL)
    gb_symbol_archive_search (finder->archive, &search);
  for (guint i = 0; i < finder->places->len && !gb_symbol_search_is_over (&search); i++)
    search_place (finder, finder->places->pdata[i], &search);
  gb_symbol_query_clear (&search.query);
  return g_cancellable_is_cancelled (cancellable) ? NULL : g_steal_pointer (&result);
}

static void
free_finder (GbSymbolResolver *resolver)
{
  Finder *finder = (Finder *) resolver;

  g_clear_pointer (&finder->archive, gb_symbol_archive_free);
  g_ptr_array_unref (finder->places);
  gb_symbol_servers_free (finder->servers);
  g_free (finder);
}

GbSymbolResolver *
gb_symbol_finder_new (const GbSymbolOptions *options)
{
  Finder *finder = g_new0 (Finder, 1);

  finder->resolver = (GbSymbolResolver){ resolve, free_finder };
  finder->archive = options->trace_path != NULL ? gb_symbol_archive_open (options->trace_path) : NULL;
  finder->places = gb_symbol_path_list_places (options->symbol_path, options->trace_path);
  finder->servers = gb_symbol_servers_new (options);
  return &finder->resolver;
}
