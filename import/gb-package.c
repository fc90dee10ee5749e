#include "import/gb-package.h"

#include <glib/gi18n.h>

#include "import/archive/gb-archive.h"
#include "model/base/gb-error.h"
#include "model/base/gb-files.h"
#include "model/store/gb-cache.h"

/* In a zip file, the name of the first member starts here. */
#define FIRST_NAME_OFFSET 30
#define MAX_FILES 1000
#define MAX_PART_BYTES ((guint64) 256 << 20)

const char *
gb_package_get_folder (GbReferenceKind kind)
{
  static const char *const folders[GB_N_PACKAGED_KINDS] = { GB_PACKAGE_FOLDER "stack-tags/",
                                                            GB_PACKAGE_FOLDER "regions/",
                                                            GB_PACKAGE_FOLDER "tables/" };

  return folders[kind];
}

static GbFile *
open_package (const char *path)
{
  g_autoptr (GbFile) file = gb_file_open (path, NULL);
  char name[sizeof GB_PACKAGE_FOLDER] = "";

  return file != NULL && gb_file_get_kind (file) == GB_FILE_ZIP &&
             gb_file_read (file, FIRST_NAME_OFFSET, name, sizeof name - 1, NULL) &&
             g_str_equal (name, GB_PACKAGE_FOLDER)
           ? g_steal_pointer (&file)
           : NULL;
}

static GBytes *
read_member (const GbFile *package, const GbArchiveMember *member, guint64 *budget_bytes, GError **error)
{
  g_autoptr (GbFile) file = gb_archive_open_member (package, member, NULL, error);

  if (file == NULL)
    return NULL;

  const guint64 size = gb_file_get_size (file);

  if (size > *budget_bytes)
    {
      g_set_error (error, GB_ERROR, GB_ERROR_NOT_A_TRACE, _ ("%s is past a limit: %s"),
                   gb_file_get_name (package), _ ("it holds too much beside its trace"));
      return NULL;
    }

  g_autofree char *data = g_malloc0 (size + 1);

  *budget_bytes -= size;
  return gb_file_read (file, 0, data, size, error) ? g_bytes_new_take (g_steal_pointer (&data), size) : NULL;
}

GBytes *
gb_package_read_part (const char *path, const char *part, GError **error)
{
  g_autoptr (GbFile) package = open_package (path);
  g_autoptr (GPtrArray) members = package != NULL ? gb_archive_list (package, NULL, error) : NULL;

  for (guint i = 0; members != NULL && i < members->len; i++)
    if (g_str_equal (((const GbArchiveMember *) members->pdata[i])->name, part))
      return read_member (package, members->pdata[i], &(guint64){ MAX_PART_BYTES }, error);
  return NULL;
}

/* The path follows from the contents, so saved tabs find the file again after the cache was emptied. */
static char *
copy_to_cache (const GbArchiveMember *member, GBytes *bytes, GError **error)
{
  g_autofree char *cache = gb_cache_get_folder ();
  g_autofree char *digest = g_compute_checksum_for_bytes (G_CHECKSUM_SHA256, bytes);
  g_autofree char *name =
    g_strcanon (g_strdup (member->base_name), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS " .-", '_');
  g_autofree char *path =
    g_build_filename (cache, "packaged", digest, *name == '.' || *name == '\0' ? "file" : name, NULL);

  return gb_files_replace (path, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), error)
           ? g_steal_pointer (&path)
           : NULL;
}

static gboolean
add_files (GbProfile *tabs, const char *path, GError **error)
{
  g_autoptr (GbFile) package = gb_file_open (path, error);
  g_autoptr (GPtrArray) members = package != NULL ? gb_archive_list (package, NULL, error) : NULL;
  guint64 budget_bytes = MAX_PART_BYTES;

  for (guint i = 0; members != NULL && i < MIN (members->len, MAX_FILES); i++)
    for (GbReferenceKind kind = 0; kind < GB_N_PACKAGED_KINDS; kind++)
      {
        const GbArchiveMember *member = members->pdata[i];

        if (!g_str_has_prefix (member->name, gb_package_get_folder (kind)))
          continue;

        g_autoptr (GBytes) bytes = read_member (package, member, &budget_bytes, error);
        g_autofree char *copy = bytes != NULL ? copy_to_cache (member, bytes, error) : NULL;

        if (copy == NULL)
          return FALSE;
        gb_profile_add_file (tabs, kind, copy);
      }
  return members != NULL;
}

GbProfile *
gb_package_read_tabs (const char *path, GError **error)
{
  g_autoptr (GBytes) text = gb_package_read_part (path, GB_PACKAGE_TABS, error);
  g_autoptr (GbProfile) tabs =
    text != NULL ? gb_profile_parse (g_bytes_get_data (text, NULL), g_bytes_get_size (text), error) : NULL;

  return tabs != NULL && add_files (tabs, path, error) ? g_steal_pointer (&tabs) : NULL;
}
