#include "app/cli/report/gb-trace-list.h"

#include "import/archive/gb-file-kind.h"
#include "import/gb-formats.h"
#include "model/base/gb-text.h"

#define HEAD_BYTES 512

static gsize
read_head (const char *path, guint8 *head)
{
  g_autoptr (GbFile) file = g_file_test (path, G_FILE_TEST_IS_REGULAR) ? gb_file_open (path, NULL) : NULL;
  return file != NULL ? gb_file_read_head (file, head, HEAD_BYTES, NULL) : 0;
}

gboolean
gb_path_looks_like_trace (const char *path)
{
  g_autofree char *name = g_path_get_basename (path);
  g_autofree char *folded = g_ascii_strdown (name, -1);
  guint8 head[HEAD_BYTES] = { 0 };

  return gb_formats_is_trace (path, head, read_head (path, head)) ||
         (strstr (folded, ".etl.") != NULL && gb_path_is_packed (path));
}

gboolean
gb_path_is_packed (const char *path)
{
  guint8 head[HEAD_BYTES] = { 0 };

  return gb_file_kind_is_packed (gb_file_kind_of_head (head, read_head (path, head)));
}

static void
clear_listed (gpointer data)
{
  GbListedTrace *listed = data;

  g_free (listed->path);
  g_clear_error (&listed->error);
}

static int
compare_names (gconstpointer a, gconstpointer b)
{
  return gb_text_compare (*(char *const *) a, *(char *const *) b);
}

/* Links to folders are not followed, as they may make a loop. */
static void
add_folder (GArray *list, const char *path)
{
  GError *error = NULL;
  g_autoptr (GDir) folder = g_dir_open (path, 0, &error);
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);

  if (folder == NULL)
    g_array_append_vals (list, &(GbListedTrace){ g_strdup (path), error }, 1);
  for (const char *name; folder != NULL && (name = g_dir_read_name (folder)) != NULL;)
    if (name[0] != '.' && !g_str_has_suffix (name, ".Symbols"))
      g_ptr_array_add (paths, g_build_filename (path, name, NULL));
  g_ptr_array_sort (paths, compare_names);
  for (guint i = 0; i < paths->len; i++)
    {
      const char *file = paths->pdata[i];

      if (!g_file_test (file, G_FILE_TEST_IS_DIR))
        {
          gboolean is_guess = !gb_path_looks_like_trace (file);

          if (!is_guess || g_file_test (file, G_FILE_TEST_IS_REGULAR))
            g_array_append_vals (list, &(GbListedTrace){ g_strdup (file), NULL, is_guess }, 1);
        }
      else if (!g_file_test (file, G_FILE_TEST_IS_SYMLINK))
        add_folder (list, file);
    }
}

GArray *
gb_trace_list_new (char **operands, gboolean joins_folders)
{
  GArray *list = g_array_new (FALSE, FALSE, sizeof (GbListedTrace));

  g_array_set_clear_func (list, clear_listed);
  for (; *operands != NULL; operands++)
    if (!joins_folders && g_file_test (*operands, G_FILE_TEST_IS_DIR))
      add_folder (list, *operands);
    else
      g_array_append_vals (list, &(GbListedTrace){ g_strdup (*operands) }, 1);
  return list;
}
