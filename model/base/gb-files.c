#include "model/base/gb-files.h"

#include "model/base/gb-error.h"
#include "model/base/gb-platform.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

#define MAX_READ_BYTES (64u << 20)

#define MAX_LINKS 8

/* People keep their settings in a repository and link to them; replacing the link would cut that tie. */
static char *
follow_links (const char *path)
{
  char *target = g_canonicalize_filename (path, NULL);

  for (guint i = 0; i < MAX_LINKS; i++)
    {
      g_autofree char *link = g_file_read_link (target, NULL);
      g_autofree char *folder = g_path_get_dirname (target);

      if (link == NULL)
        break;
      g_free (target);
      target = g_canonicalize_filename (link, folder);
    }
  return target;
}

gboolean
gb_files_replace (const char *path, const char *contents, gsize size, GError **error)
{
  g_autofree char *target = follow_links (path);
  g_autofree char *folder = g_path_get_dirname (target);
  g_autofree char *name = g_filename_display_name (path);
  GStatBuf status;
  int mode = g_stat (target, &status) == 0 ? (int) (status.st_mode & 0777) : 0666;

  g_mkdir_with_parents (folder, 0700);
  /* Renaming over a device, such as /dev/stdout, would replace the device. */
  GFileSetContentsFlags flags =
    g_file_test (target, G_FILE_TEST_EXISTS) && !g_file_test (target, G_FILE_TEST_IS_REGULAR)
      ? G_FILE_SET_CONTENTS_NONE
      : G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE;

  if (g_file_set_contents_full (target, contents, (gssize) size, flags, mode, error))
    return TRUE;
  g_prefix_error (error, _ ("cannot save %s: "), name);
  return FALSE;
}

char *
gb_files_read (const char *path, gsize *size, GError **error)
{
  g_autoptr (GbFile) file = gb_file_open (path, error);

  if (file == NULL)
    return NULL;
  if (gb_file_get_size (file) > MAX_READ_BYTES)
    {
      g_set_error (error, GB_ERROR, GB_ERROR_PROFILE,
                   _ ("%s: it is larger than 64 MB, which no such file is"), gb_file_get_name (file));
      return NULL;
    }

  g_autofree char *data = g_malloc0 (gb_file_get_size (file) + 1);

  *size = gb_file_get_size (file);
  return gb_file_read (file, 0, data, *size, error) ? g_steal_pointer (&data) : NULL;
}
