#include "import/gb-sets.h"

#include "import/gb-package.h"
#include "model/base/gb-files.h"
#include "model/store/gb-cache.h"

#define DIGEST_LENGTH 16
#define LONGEST_NAME 50

gboolean
gb_sets_read (const char *path, GbFileSet **set, GError **error)
{
  g_autoptr (GBytes) packaged = gb_package_read_part (path, GB_PACKAGE_SET, NULL);

  *set = NULL;
  if (packaged != NULL)
    *set =
      gb_file_set_parse (g_bytes_get_data (packaged, NULL), g_bytes_get_size (packaged), path, TRUE, error);
  else if (gb_path_is_file_set (path))
    *set = gb_file_set_load (path, error);
  else
    return TRUE;
  return *set != NULL;
}

gboolean
gb_sets_add_path (GbFileSet *set, const char *path, GError **error)
{
  g_autoptr (GbFileSet) own = NULL;

  if (!gb_sets_read (path, &own, error))
    return FALSE;
  if (own == NULL)
    return gb_file_set_add (set, &(GbSetFile){ .path = (char *) path }, error);
  set->allows_gaps |= own->allows_gaps;
  for (guint i = 0; i < own->files->len; i++)
    if (!gb_file_set_add (set, own->files->pdata[i], error))
      return FALSE;
  return TRUE;
}

/* Its name is what titles and the list of recent files show. */
static char *
make_path (const GbFileSet *set, const char *folder, const char *identity)
{
  g_autofree char *digest = g_compute_checksum_for_string (G_CHECKSUM_SHA256, identity, -1);
  g_autofree char *first = g_utf8_substring (
    ((const GbSetFile *) set->files->pdata[0])->name, 0,
    MIN (g_utf8_strlen (((const GbSetFile *) set->files->pdata[0])->name, -1), LONGEST_NAME));
  g_autofree char *name =
    g_strdup_printf ("%s + %u" GB_FILE_SET_SUFFIX, g_strdelimit (first, "/", '_'), set->files->len - 1);

  digest[DIGEST_LENGTH] = '\0';
  return g_build_filename (folder, "sets", digest, name, NULL);
}

char *
gb_sets_get_kept_path (const GbFileSet *set)
{
  g_autofree char *folder = g_build_filename (g_get_user_state_dir (), "goldbar", NULL);
  g_autoptr (GString) identity = g_string_new (NULL);

  for (guint i = 0; i < set->files->len; i++)
    {
      const GbSetFile *file = set->files->pdata[i];

      g_string_append_printf (identity, "%s\n%s\n", file->path, file->within != NULL ? file->within : "");
    }
  return make_path (set, folder, identity->str);
}

gboolean
gb_sets_is_kept_path (const char *path)
{
  g_autofree char *folder = g_build_filename (g_get_user_state_dir (), "goldbar", "sets", NULL);

  return g_str_has_prefix (path, folder);
}

char *
gb_sets_get_cached_path (const GbFileSet *set)
{
  g_autofree char *folder = gb_cache_get_scratch_folder ();
  g_autofree char *text = gb_file_set_to_text (set, FALSE);

  return make_path (set, folder, text);
}

gboolean
gb_sets_save (const GbFileSet *set, const char *path, GError **error)
{
  g_autofree char *text = gb_file_set_to_text (set, FALSE);

  return gb_files_replace (path, text, strlen (text), error);
}
