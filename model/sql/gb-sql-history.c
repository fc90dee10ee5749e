#include "model/sql/gb-sql-history.h"

#include <glib/gstdio.h>

#define GROUP "History"
#define KEY "Queries"

static char *
get_path (void)
{
  return g_build_filename (g_get_user_state_dir (), "goldbar", "sql-history.ini", NULL);
}

GStrv
gb_sql_history_load (void)
{
  g_autofree char *path = get_path ();
  g_autoptr (GKeyFile) file = g_key_file_new ();
  g_auto (GStrv) saved = g_key_file_load_from_file (file, path, G_KEY_FILE_NONE, NULL)
                           ? g_key_file_get_string_list (file, GROUP, KEY, NULL, NULL)
                           : NULL;
  g_autoptr (GStrvBuilder) queries = g_strv_builder_new ();

  for (guint i = 0; saved != NULL && saved[i] != NULL && i < GB_SQL_HISTORY_LENGTH; i++)
    g_strv_builder_add (queries, saved[i]);
  return g_strv_builder_end (queries);
}

gboolean
gb_sql_history_add (const char *sql, GError **error)
{
  static GMutex lock;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  g_autofree char *path = get_path ();
  g_autofree char *folder = g_path_get_dirname (path);
  g_auto (GStrv) earlier = gb_sql_history_load ();
  g_autoptr (GKeyFile) file = g_key_file_new ();
  const char *queries[GB_SQL_HISTORY_LENGTH] = { sql };
  gsize count = 1;

  for (guint i = 0; earlier[i] != NULL && count < GB_SQL_HISTORY_LENGTH; i++)
    if (!g_str_equal (earlier[i], sql))
      queries[count++] = earlier[i];
  g_key_file_set_string_list (file, GROUP, KEY, queries, count);
  g_mkdir_with_parents (folder, 0700);
  return g_key_file_save_to_file (file, path, error);
}
