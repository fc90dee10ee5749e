#include "import/gb-package.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include "import/archive/gb-archive.h"
#include "model/base/gb-error.h"
#include "model/base/gb-files.h"
#include "model/store/gb-cache.h"

/* In a zip file, the name of the first member starts here. */
#define MAX_WORD_BYTES 100
#define FIRST_NAME_OFFSET 30
#define MAX_FILES 1000
#define COPIES_KEPT_S ((gint64) 30 * 24 * 60 * 60)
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

gboolean
gb_path_is_package (const char *path)
{
  g_autoptr (GbFile) package = g_file_test (path, G_FILE_TEST_IS_REGULAR) ? open_package (path) : NULL;

  return package != NULL;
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

typedef struct
{
  const GbFile *archive;
  const GPtrArray *members;
  char *folder; /* of the copies */
  guint64 budget_bytes;
  guint n_copied;
  GError *error; /* the first, after which nothing is copied */
} Copier;

/* Opening an archive writes its copies anew, so the old ones are those of archives that nobody opens. */
static void
remove_old_copies (const char *folder)
{
  g_autoptr (GDir) digests = g_dir_open (folder, 0, NULL);

  for (const char *digest; digests != NULL && (digest = g_dir_read_name (digests)) != NULL;)
    {
      g_autofree char *path = g_build_filename (folder, digest, NULL);
      GStatBuf status;

      if (g_lstat (path, &status) != 0 || !S_ISDIR (status.st_mode) ||
          g_get_real_time () / G_USEC_PER_SEC - status.st_mtime < COPIES_KEPT_S)
        continue;

      g_autoptr (GDir) copies = g_dir_open (path, 0, NULL);

      for (const char *name; copies != NULL && (name = g_dir_read_name (copies)) != NULL;)
        {
          g_autofree char *copy = g_build_filename (path, name, NULL);

          g_unlink (copy);
        }
      g_rmdir (path);
    }
}

/* The path follows from the contents, so saved tabs find the file again after the cache was emptied. */
static char *
copy_to_cache (Copier *copier, const GbArchiveMember *member)
{
  g_autoptr (GBytes) bytes = copier->error == NULL && copier->n_copied++ < MAX_FILES
                               ? read_member (copier->archive, member, &copier->budget_bytes, &copier->error)
                               : NULL;

  if (bytes == NULL)
    return NULL;

  g_autofree char *digest = g_compute_checksum_for_bytes (G_CHECKSUM_SHA256, bytes);
  g_autofree char *name =
    g_strcanon (g_strdup (member->base_name), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS " .-", '_');
  g_autofree char *path =
    g_build_filename (copier->folder, digest, *name == '.' || *name == '\0' ? "file" : name, NULL);

  return gb_files_replace (path, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), &copier->error)
           ? g_steal_pointer (&path)
           : NULL;
}

static char *
copy_by_name (const char *name, gpointer user_data)
{
  Copier *copier = user_data;
  g_autofree char *slashed = g_strdelimit (g_strdup (name), "\\", '/');
  g_autofree char *base_name = g_path_get_basename (slashed);

  for (guint i = 0; i < copier->members->len; i++)
    if (g_ascii_strcasecmp (((const GbArchiveMember *) copier->members->pdata[i])->base_name, base_name) == 0)
      return copy_to_cache (copier, copier->members->pdata[i]);
  return NULL;
}

static gboolean
is_of_kind (const GbArchiveMember *member, GbReferenceKind kind, gboolean is_package)
{
  if (is_package)
    return g_str_has_prefix (member->name, gb_package_get_folder (kind));
  return kind == GB_REFERENCE_TABLES && *member->base_name != '.' &&
         gb_is_table_file_name (member->base_name);
}

static gboolean
add_files (GbProfile *tabs, const GbFile *archive, gboolean is_package, GError **error)
{
  g_autoptr (GPtrArray) members = gb_archive_list (archive, NULL, error);
  g_autofree char *cache = gb_cache_get_folder ();
  g_autofree char *folder = g_build_filename (cache, "packaged", NULL);
  Copier copier = { archive, members, folder, MAX_PART_BYTES };

  if (members == NULL)
    return FALSE;
  remove_old_copies (folder);
  if (!is_package)
    gb_profile_find_files (tabs, copy_by_name, &copier);
  for (GbReferenceKind kind = 0; kind < GB_N_PACKAGED_KINDS; kind++)
    {
      /* A package has all that its tabs need, and must not lead to the files of this machine. */
      if (is_package)
        gb_profile_remove_files (tabs, kind);
      for (guint i = 0; i < members->len; i++)
        {
          g_autofree char *copy = is_of_kind (members->pdata[i], kind, is_package)
                                    ? copy_to_cache (&copier, members->pdata[i])
                                    : NULL;

          if (copy != NULL)
            gb_profile_add_file (tabs, kind, copy);
        }
    }
  if (copier.error == NULL)
    return TRUE;
  g_propagate_error (error, copier.error);
  return FALSE;
}

GbProfile *
gb_package_read_tabs (const char *path, GError **error)
{
  const gboolean is_package = gb_path_is_package (path);
  g_autoptr (GbFile) archive = g_file_test (path, G_FILE_TEST_IS_REGULAR) ? gb_file_open (path, NULL) : NULL;
  g_autoptr (GBytes) text = archive == NULL ? NULL
                            : is_package    ? gb_package_read_part (path, GB_PACKAGE_TABS, error)
                                            : gb_unpack_profile (archive);
  g_autoptr (GbProfile) tabs =
    text != NULL ? gb_profile_parse (g_bytes_get_data (text, NULL), g_bytes_get_size (text), error) : NULL;

  return tabs != NULL && add_files (tabs, archive, is_package, error) ? g_steal_pointer (&tabs) : NULL;
}

char *
gb_package_read_text (const char *path, const char *part, gsize max_bytes)
{
  g_autoptr (GBytes) bytes = gb_package_read_part (path, part, NULL);
  const gsize size = bytes != NULL ? MIN (g_bytes_get_size (bytes), max_bytes) : 0;

  return size > 0 ? g_utf8_make_valid (g_bytes_get_data (bytes, NULL), (gssize) size) : NULL;
}

char *
gb_package_read_word (const char *path, const char *part)
{
  return gb_package_read_text (path, part, MAX_WORD_BYTES);
}
