#include "model/base/gb-system.h"

#include <glib-unix.h>
#include <glib/gstdio.h>
#include <locale.h>

#include "config.h"

void
gb_system_start (void)
{
}

char *
gb_system_get_program_folder (void)
{
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);

  return program != NULL ? g_path_get_dirname (program) : NULL;
}

char *
gb_system_get_locale_folder (void)
{
  return g_strdup (GB_LOCALE_DIR);
}

/* The folder beside that of the running program serves a build, and an install that was moved. */
char **
gb_system_list_reader_folders (void)
{
  g_autofree char *own = gb_system_get_program_folder ();
  g_autofree char *beside = own != NULL ? g_build_filename (own, "..", "libexec", NULL) : NULL;

  return g_strdupv ((char *[]){ beside, (char *) GB_LIBEXEC_DIR, NULL } + (beside == NULL));
}

void
gb_system_stop_translating (void)
{
  /* In the C locale, gettext ignores LANGUAGE too. */
  setlocale (LC_MESSAGES, "C");
}

void
gb_system_watch_for_end (GSourceFunc func, gpointer user_data)
{
  g_unix_signal_add (SIGINT, func, user_data);
  g_unix_signal_add (SIGTERM, func, user_data);
  /* Its terminal was closed; but under nohup it is meant to stay. */
  if (signal (SIGHUP, SIG_IGN) != SIG_IGN)
    g_unix_signal_add (SIGHUP, func, user_data);
}

void
gb_system_alert (const char *message)
{
}

void
gb_system_redirect_errors (GSubprocessLauncher *launcher, int descriptor)
{
  g_subprocess_launcher_take_stderr_fd (launcher, descriptor);
}

int
gb_system_rename (const char *from, const char *to)
{
  return g_rename (from, to);
}

gint64
gb_system_read_modified_us (const char *path)
{
  GStatBuf status;

  return path != NULL && g_stat (path, &status) == 0
           ? CLAMP (status.st_mtim.tv_sec, 0, G_MAXUINT32) * G_USEC_PER_SEC + status.st_mtim.tv_nsec / 1000
           : 0;
}

/* Here a path reaches only what has been mounted. */
gboolean
gb_system_would_contact_share (const char *path, const char *trusted_folder)
{
  return FALSE;
}

char *
gb_system_locate_recorded (const char *path)
{
  return NULL;
}

char *
gb_system_find_provider (const char *guid)
{
  return NULL;
}

char *
gb_system_find_shared_symbols (void)
{
  return NULL;
}

char **
gb_system_list_wpa_folders (void)
{
  return g_new0 (char *, 1);
}

gboolean
gb_system_prefers_dark (void)
{
  return FALSE;
}

void
gb_system_watch_style (GSourceFunc func, gpointer user_data)
{
}
