#include "import/symbols/gb-symbol-folder.h"

#include <glib/gi18n.h>

static char *
fold_case (const char *name)
{
  return g_utf8_validate (name, -1, NULL) ? g_utf8_casefold (name, -1) : g_strdup (name);
}

char *
gb_symbol_folder_find (const char *folder, const char *name)
{
  if (folder == NULL)
    return NULL;

  g_autofree char *exact = g_build_filename (folder, name, NULL);

  if (g_file_test (exact, G_FILE_TEST_EXISTS))
    return g_steal_pointer (&exact);

  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  g_autofree char *wanted = fold_case (name);

  for (const char *entry; dir != NULL && (entry = g_dir_read_name (dir)) != NULL;)
    {
      g_autofree char *folded = fold_case (entry);

      if (g_str_equal (folded, wanted))
        return g_build_filename (folder, entry, NULL);
    }
  return NULL;
}

static char *
get_breakpad_name (const char *name)
{
  const char *dot = strrchr (name, '.');

  return g_strdup_printf ("%.*s.sym", (int) (dot != NULL ? (gsize) (dot - name) : strlen (name)), name);
}

static void
try_name (const char *folder, const char *name, GbSymbolSearch *search)
{
  g_autofree char *path = gb_symbol_search_is_over (search) ? NULL : gb_symbol_folder_find (folder, name);

  if (path != NULL && !g_file_test (path, G_FILE_TEST_IS_DIR))
    gb_symbol_search_try_path (search, path);
}

void
gb_symbol_folder_search (const char *folder, GbSymbolSearch *search)
{
  const GbSymbolQuery *query = &search->query;
  guint n_attempts = search->result->attempts->len;
  g_autofree char *breakpad_name = get_breakpad_name (query->name);
  g_autofree char *versions = gb_symbol_folder_find (folder, query->name);
  g_autofree char *version = gb_symbol_folder_find (versions, query->id);

  try_name (folder, breakpad_name, search);
  try_name (version, breakpad_name, search);
  if (search->result->attempts->len == n_attempts)
    gb_symbol_search_note (search, folder,
                           g_file_test (folder, G_FILE_TEST_IS_DIR) ? _ ("not found") : _ ("no such folder"));
}
