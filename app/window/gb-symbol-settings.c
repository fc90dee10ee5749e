#include "app/window/gb-symbol-settings.h"

#include "app/window/gb-settings.h"
#include "import/symbols/gb-symbol-path.h"
#include "import/symbols/gb-symbol-store.h"
#include "model/base/gb-text.h"

#define GROUP "Symbols"

static GPtrArray *
read_list (GKeyFile *file, const char *key)
{
  g_auto (GStrv) texts = g_key_file_get_string_list (file, GROUP, key, NULL, NULL);
  GPtrArray *list = g_ptr_array_new_null_terminated (4, g_free, TRUE);

  for (guint i = 0; texts != NULL && texts[i] != NULL; i++)
    if (*texts[i] != '\0')
      g_ptr_array_add (list, g_strdup (texts[i]));
  return list;
}

GbSymbolSettings *
gb_symbol_settings_load (void)
{
  g_autoptr (GKeyFile) file = gb_settings_load ();
  g_autofree char *cache = g_key_file_get_string (file, GROUP, "cache", NULL);
  GbSymbolSettings *settings = g_new (GbSymbolSettings, 1);

  *settings =
    (GbSymbolSettings){ read_list (file, "places"), gb_text_is_empty (cache) ? NULL : g_strdup (cache),
                        g_key_file_get_boolean (file, GROUP, "microsoft", NULL),
                        read_list (file, "stack-tags") };
  return settings;
}

static void
write_list (GKeyFile *file, const char *key, const GPtrArray *list)
{
  g_key_file_set_string_list (file, GROUP, key, (const char *const *) list->pdata, list->len);
}

void
gb_symbol_settings_save (const GbSymbolSettings *settings)
{
  g_autoptr (GKeyFile) file = gb_settings_load ();

  write_list (file, "places", settings->places);
  g_key_file_set_string (file, GROUP, "cache", settings->cache != NULL ? settings->cache : "");
  g_key_file_set_boolean (file, GROUP, "microsoft", settings->use_microsoft);
  write_list (file, "stack-tags", settings->tag_files);
  gb_settings_save (file);
}

void
gb_symbol_settings_free (GbSymbolSettings *settings)
{
  g_ptr_array_unref (settings->places);
  g_ptr_array_unref (settings->tag_files);
  g_free (settings->cache);
  g_free (settings);
}

char *
gb_symbol_settings_get_cache (const GbSymbolSettings *settings)
{
  return settings->cache != NULL ? g_strdup (settings->cache) : gb_symbol_store_get_default ();
}

/* Returns whether it goes through the cache. */
static gboolean
append_place (GString *path, const GbSymbolSettings *settings, const char *place)
{
  gboolean is_server = gb_symbol_path_is_url (place);

  if (path->len > 0)
    g_string_append_c (path, ';');
  if (is_server)
    g_string_append_printf (path, "srv*%s*", settings->cache != NULL ? settings->cache : "");
  g_string_append (path, place);
  return is_server;
}

char *
gb_symbol_settings_make_path (const GbSymbolSettings *settings, const char *inherited)
{
  g_autofree char *cache = gb_symbol_settings_get_cache (settings);
  GString *path = g_string_new (NULL);
  gboolean has_cache = FALSE;

  for (guint i = 0; i < settings->places->len; i++)
    has_cache |= append_place (path, settings, settings->places->pdata[i]);
  if (!gb_text_is_empty (inherited))
    append_place (path, settings, inherited);
  if (settings->use_microsoft)
    has_cache |= append_place (path, settings, GB_MICROSOFT_SYMBOL_SERVER);
  /* Symbols that were downloaded earlier are still used when their server is switched off. */
  if (!has_cache && g_file_test (cache, G_FILE_TEST_IS_DIR))
    append_place (path, settings, cache);
  return g_string_free (path, FALSE);
}
