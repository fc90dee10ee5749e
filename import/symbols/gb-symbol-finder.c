#include "import/symbols/gb-symbol-finder.h"

#include "import/symbols/gb-symbol-folder.h"

typedef struct
{
  GbSymbolResolver resolver;
  GPtrArray *folders;
} Finder;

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
  for (guint i = 0; i < finder->folders->len && !gb_symbol_search_is_over (&search); i++)
    gb_symbol_folder_search (finder->folders->pdata[i], &search);
  gb_symbol_query_clear (&search.query);
  return g_cancellable_is_cancelled (cancellable) ? NULL : g_steal_pointer (&result);
}

static void
free_finder (GbSymbolResolver *resolver)
{
  Finder *finder = (Finder *) resolver;

  g_ptr_array_unref (finder->folders);
  g_free (finder);
}

static void
add_trace_folders (Finder *finder, const char *trace_path)
{
  static const char *const suffixes[] = { ".NGENPDB", ".EmbeddedPdbs", ".Symbols" };
  g_autofree char *path = g_canonicalize_filename (trace_path, NULL);
  g_autofree char *trace_name = g_path_get_basename (path);
  char *folder = g_path_get_dirname (path);

  g_ptr_array_add (finder->folders, folder);
  for (gsize i = 0; i < G_N_ELEMENTS (suffixes); i++)
    {
      g_autofree char *name = g_strconcat (trace_name, suffixes[i], NULL);
      char *sibling = gb_symbol_folder_find (folder, name);

      if (sibling != NULL)
        g_ptr_array_add (finder->folders, sibling);
    }
}

GbSymbolResolver *
gb_symbol_finder_new (const GbSymbolOptions *options)
{
  Finder *finder = g_new0 (Finder, 1);
  g_auto (GStrv) elements = g_strsplit (options->symbol_path != NULL ? options->symbol_path : "", ";", -1);

  finder->resolver = (GbSymbolResolver){ resolve, free_finder };
  finder->folders = g_ptr_array_new_with_free_func (g_free);
  if (options->trace_path != NULL)
    add_trace_folders (finder, options->trace_path);
  for (gsize i = 0; elements[i] != NULL; i++)
    if (*g_strstrip (elements[i]) != '\0')
      g_ptr_array_add (finder->folders, g_canonicalize_filename (elements[i], NULL));
  return &finder->resolver;
}
