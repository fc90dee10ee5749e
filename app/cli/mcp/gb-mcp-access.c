#include "app/cli/mcp/gb-mcp-access.h"

#include <glib/gi18n.h>

#include "app/cli/gb-naming-options.h"
#include "app/cli/gb-schema-options.h"
#include "app/cli/gb-trace-list.h"
#include "import/core/gb-log-settings.h"
#include "import/symbols/gb-symbol-path.h"
#include "model/base/gb-error.h"
#include "model/base/gb-folders.h"
#include "model/base/gb-suggestion.h"
#include "model/base/gb-system.h"
#include "model/definitions/gb-table-files.h"
#include "model/store/gb-cache.h"

/* A client starts the server with no shell, so nothing has replaced a tilde. */
static char *
make_absolute (const char *path, const char *folder)
{
  return g_str_has_prefix (path, "~/") ? g_canonicalize_filename (path + 2, g_get_home_dir ())
                                       : gb_system_complete_path (path, folder);
}

static gboolean
settle_folders (char **folders, GError **error)
{
  for (; folders != NULL && *folders != NULL; folders++)
    {
      g_autofree char *typed = *folders;

      *folders = make_absolute (typed, NULL);
      if (*typed == '\0' || !g_file_test (*folders, G_FILE_TEST_IS_DIR))
        {
          g_set_error (error, GB_ERROR, GB_ERROR_USAGE, _ ("“%s” is not a folder"), typed);
          return FALSE;
        }
    }
  return TRUE;
}

static char **
list_readable (const GbMcpAccess *access)
{
  const GbNamingOptions *naming = gb_naming_options_get ();
  const GbSchemaFiles *schemas = gb_schema_options_get ();
  const char *const homes[] = { g_get_user_cache_dir (), g_get_user_config_dir (), g_get_user_data_dir () };
  g_auto (GStrv) table_files = gb_table_files_list_paths ();
  g_auto (GStrv) log_patterns = gb_log_pattern_files_list ();
  char **const lists[] = { access->trace_folders, access->source_folders,
                           naming->tag_files,     naming->region_files,
                           naming->dump_files,    schemas->manifests,
                           schemas->format_files, table_files,
                           log_patterns };
  g_autoptr (GPtrArray) symbol_places =
    gb_symbol_path_list_places (gb_naming_options_get_symbol_path (), NULL);
  g_autoptr (GStrvBuilder) places = g_strv_builder_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (lists); i++)
    if (lists[i] != NULL)
      g_strv_builder_addv (places, (const char **) lists[i]);
  for (gsize i = 0; i < G_N_ELEMENTS (homes); i++)
    {
      g_autofree char *own = g_build_filename (homes[i], "goldbar", NULL);

      g_strv_builder_add (places, own);
    }
  for (guint i = 0; i < symbol_places->len; i++)
    if (((const GbSymbolPlace *) symbol_places->pdata[i])->kind == GB_PLACE_FOLDER)
      g_strv_builder_add (places, ((const GbSymbolPlace *) symbol_places->pdata[i])->location);
  return g_strv_builder_end (places);
}

gboolean
gb_mcp_access_apply (GbMcpAccess *access, GError **error)
{
  if (!settle_folders (access->trace_folders, error) || !settle_folders (access->source_folders, error))
    return FALSE;
  if (access->trace_folders[0] == NULL)
    return TRUE;

  g_autofree char *cache = gb_cache_get_folder ();
  g_autofree char *scratch = gb_cache_get_scratch_folder ();
  g_auto (GStrv) places = list_readable (access);

  /* Imports would then go to the folder of temporary files, which is everybody's. */
  if (!g_str_equal (cache, scratch))
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_READ_ONLY,
                   _ ("the cache %s cannot be written; set XDG_CACHE_HOME to another folder"), cache);
      return FALSE;
    }
  gb_folders_limit_reading ((const char *const *) places);
  return TRUE;
}

void
gb_mcp_access_clear (GbMcpAccess *access)
{
  g_strfreev (access->trace_folders);
  g_strfreev (access->source_folders);
}

static gboolean
would_contact_share (const GbMcpAccess *access, const char *path)
{
  for (char **folder = access->trace_folders; *folder != NULL; folder++)
    if (!gb_system_would_contact_share (path, *folder))
      return FALSE;
  return gb_system_would_contact_share (path, NULL);
}

/* Only among the traces that may be read. A name is often right, and its folder missing. */
static char *
suggest_trace (const GbMcpAccess *access, const char *typed)
{
  g_autoptr (GArray) traces = gb_trace_list_new (access->trace_folders, FALSE);
  g_autoptr (GPtrArray) names = g_ptr_array_new_null_terminated (traces->len + 1, NULL, TRUE);
  g_autofree char *name = g_path_get_basename (typed);
  g_autofree char *first = g_strconcat (access->trace_folders[0], G_DIR_SEPARATOR_S, NULL);

  for (guint i = 0; i < traces->len; i++)
    {
      const GbListedTrace *trace = &g_array_index (traces, GbListedTrace, i);

      if (trace->is_counted && gb_folders_hold ((const char *const *) access->trace_folders, trace->path))
        g_ptr_array_add (names, trace->path + (g_str_has_prefix (trace->path, first) ? strlen (first) : 0));
    }
  return gb_suggestion_write (name, (const char *const *) names->pdata, NULL);
}

char *
gb_mcp_access_find_trace (const GbMcpAccess *access, const char *typed, GError **error)
{
  g_autofree char *path = make_absolute (typed, access->trace_folders[0]);
  g_autofree char *folders = g_strjoinv (", ", access->trace_folders);

  if (would_contact_share (access, path))
    {
      g_set_error (error, GB_ERROR, GB_ERROR_USAGE,
                   "%s lies on a network share that the server was not given", path);
      return NULL;
    }
  if (*folders == '\0' || gb_folders_hold ((const char *const *) access->trace_folders, path))
    return g_steal_pointer (&path);
  g_autofree char *suggestion = suggest_trace (access, typed);

  /* One message, so that it does not tell which files are outside. */
  g_set_error (error, GB_ERROR, GB_ERROR_USAGE,
               "%s is not there, or lies outside the folders that may be read: %s. Of their traces, %s", path,
               folders, suggestion);
  return NULL;
}

gboolean
gb_mcp_access_uses_network (const GbMcpAccess *access)
{
  return access->downloads_source || gb_naming_options_ask_for_symbols ();
}
