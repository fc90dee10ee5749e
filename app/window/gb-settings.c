#include "app/window/gb-settings.h"

#include "model/base/gb-encoding.h"
#include "model/base/gb-files.h"

#define RECENT_GROUP "Recent"
#define RECENT_KEY "traces"
#define MOST_RECENT 10
#define MOST_LINES 1000

static char *
get_path (void)
{
  return g_build_filename (g_get_user_config_dir (), "goldbar", "settings.ini", NULL);
}

static GRecMutex file_lock;

/* A mistake in one line must not cost all the other settings. */
static void
load_valid_lines (GKeyFile *settings, const char *text)
{
  g_auto (GStrv) lines = g_strsplit_set (text, "\r\n", MOST_LINES);
  g_autoptr (GString) valid = g_string_new (NULL);

  for (guint i = 0; lines[i] != NULL; i++)
    {
      const gsize length = valid->len;

      g_string_append_printf (valid, "%s\n", lines[i]);
      if (*lines[i] == '\0' ||
          !g_key_file_load_from_data (settings, valid->str, valid->len, G_KEY_FILE_NONE, NULL))
        g_string_truncate (valid, length);
    }
  g_key_file_load_from_data (settings, valid->str, valid->len, G_KEY_FILE_KEEP_COMMENTS, NULL);
}

GKeyFile *
gb_settings_load (void)
{
  G_GNUC_UNUSED g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&file_lock);
  g_autofree char *path = get_path ();
  g_autofree char *aside = g_strconcat (path, ".damaged", NULL);
  g_autoptr (GError) error = NULL;
  GKeyFile *settings = g_key_file_new ();
  gsize size;
  g_autofree char *data = gb_files_read (path, &size, NULL);

  if (data == NULL || g_key_file_load_from_data (settings, data, size, G_KEY_FILE_KEEP_COMMENTS, &error))
    return settings;

  g_autofree char *text = gb_encoding_decode (data, size, NULL, NULL);

  load_valid_lines (settings, text != NULL ? text : data);
  /* Keep a copy of the faulty file, as the next save would overwrite the user's edits. */
  if (gb_files_replace (aside, data, size, NULL))
    {
      g_message ("%s: %s; the file as it was is now %s", path, error->message, aside);
      gb_settings_save (settings);
    }
  return settings;
}

void
gb_settings_save (GKeyFile *settings)
{
  G_GNUC_UNUSED g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&file_lock);
  g_autofree char *path = get_path ();
  g_autofree char *text = g_key_file_to_data (settings, NULL, NULL);
  g_autofree char *present = NULL;
  g_autoptr (GError) error = NULL;

  /* Skip an unchanged file. Never overwrite an unreadable one, whose settings would be lost. */
  if (g_file_get_contents (path, &present, NULL, NULL) ? g_str_equal (present, text)
                                                       : g_file_test (path, G_FILE_TEST_EXISTS))
    return;
  if (!gb_files_replace (path, text, strlen (text), &error))
    g_message ("%s", error->message);
}

char **
gb_settings_list_paths (const char *group, const char *key, gboolean must_exist)
{
  g_autoptr (GKeyFile) settings = gb_settings_load ();
  g_auto (GStrv) uris = g_key_file_get_string_list (settings, group, key, NULL, NULL);
  g_autoptr (GStrvBuilder) paths = g_strv_builder_new ();

  for (guint i = 0; uris != NULL && uris[i] != NULL; i++)
    {
      g_autofree char *path = g_filename_from_uri (uris[i], NULL, NULL);

      if (path != NULL && (!must_exist || g_file_test (path, G_FILE_TEST_EXISTS)))
        g_strv_builder_add (paths, path);
    }
  return g_strv_builder_end (paths);
}

char **
gb_settings_list_recent (void)
{
  return gb_settings_list_paths (RECENT_GROUP, RECENT_KEY, TRUE);
}

static void
change_recent (const char *path, gboolean is_added)
{
  G_GNUC_UNUSED g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&file_lock);
  g_autoptr (GKeyFile) settings = gb_settings_load ();
  g_auto (GStrv) earlier = g_key_file_get_string_list (settings, RECENT_GROUP, RECENT_KEY, NULL, NULL);
  g_autofree char *absolute = g_canonicalize_filename (path, NULL);
  g_autofree char *uri = g_filename_to_uri (absolute, NULL, NULL);
  const char *uris[MOST_RECENT] = { uri };
  gsize count = is_added ? 1 : 0;

  for (guint i = 0; earlier != NULL && earlier[i] != NULL && count < MOST_RECENT; i++)
    if (!g_str_equal (earlier[i], uri))
      uris[count++] = earlier[i];
  g_key_file_set_string_list (settings, RECENT_GROUP, RECENT_KEY, uris, count);
  gb_settings_save (settings);
}

void
gb_settings_add_recent (const char *path)
{
  change_recent (path, TRUE);
}

void
gb_settings_remove_recent (const char *path)
{
  change_recent (path, FALSE);
}

void
gb_settings_clear_recent (void)
{
  g_autoptr (GKeyFile) settings = gb_settings_load ();

  g_key_file_remove_group (settings, RECENT_GROUP, NULL);
  gb_settings_save (settings);
}
