/* The program's start and end, and its console. goldbar.manifest makes its arguments UTF-8. */
#include <fcntl.h>
#include <glib/gstdio.h>
#include <io.h>
#include <libintl.h>
#include <locale.h>
#include <sqlite3.h>

#include "config.h"
#include "model/base/gb-platform.h"
#include "model/base/gb-system.h"
#include "platform/windows/gb-win32.h"

#define CONSOLE_BUFFER_BYTES 65536
#define LOWEST_FROM_NICENESS 10

static UINT console_code_page;
static gboolean has_reader;
static GSourceFunc end_func;
static gpointer end_data;

static gboolean
is_console (DWORD stream)
{
  DWORD mode;

  return GetConsoleMode (GetStdHandle (stream), &mode);
}

static gboolean
is_open (DWORD stream)
{
  return GetFileType (GetStdHandle (stream)) != FILE_TYPE_UNKNOWN;
}

/* The window has no console of its own, but writes to that of the shell which started it. */
static void
join_console (void)
{
  const gboolean has_output = is_open (STD_OUTPUT_HANDLE);
  const gboolean has_errors = is_open (STD_ERROR_HANDLE);

  has_reader = has_errors;
  if ((has_output && has_errors) || !AttachConsole (ATTACH_PARENT_PROCESS))
    return;
  if (!has_output)
    g_freopen ("CONOUT$", "w", stdout);
  if (!has_errors)
    has_reader = g_freopen ("CONOUT$", "w", stderr) != NULL;
}

static void
restore_console (void)
{
  SetConsoleOutputCP (console_code_page);
}

static void
leave_console (void)
{
  fflush (stdout);
  restore_console ();
}

static BOOL WINAPI
on_console_event (DWORD event)
{
  if (end_func != NULL)
    return g_idle_add (end_func, end_data) > 0;
  restore_console ();
  return FALSE;
}

static void
set_up_streams (void)
{
  DWORD mode;

  join_console ();
  /* No line feed is translated, in these or in any file that is opened later. */
  _fmode = O_BINARY;
  for (int descriptor = 0; descriptor <= 2; descriptor++)
    _setmode (descriptor, O_BINARY);
  /* Unbuffered, the C library writes a byte at a time, which splits characters. */
  if (is_console (STD_OUTPUT_HANDLE))
    setvbuf (stdout, NULL, _IOFBF, CONSOLE_BUFFER_BYTES);
  /* It would hold messages back from a file or a pipe until the program ends. */
  if (!is_console (STD_ERROR_HANDLE))
    setvbuf (stderr, NULL, _IONBF, 0);
  /* The line of progress is erased with an escape sequence. */
  if (GetConsoleMode (GetStdHandle (STD_ERROR_HANDLE), &mode))
    SetConsoleMode (GetStdHandle (STD_ERROR_HANDLE), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
  /* The shell shares the console, and gets its code page back. */
  if ((console_code_page = GetConsoleOutputCP ()) != 0 && SetConsoleOutputCP (CP_UTF8))
    {
      atexit (leave_console);
      SetConsoleCtrlHandler (on_console_event, TRUE);
    }
}

/* GLib would put caches among the browser's temporary files. It reads each variable once, and the programs
 * that Goldbar starts are not to see them. */
static void
choose_folder (const char *variable, const char *(*get_folder) (void), const char *known_folder)
{
  if (g_getenv (variable) != NULL || g_getenv (known_folder) == NULL)
    return;
  g_setenv (variable, g_getenv (known_folder), TRUE);
  get_folder ();
  g_unsetenv (variable);
}

static HANDLE WINAPI
create_shared_file (const wchar_t *path, DWORD access, DWORD sharing, SECURITY_ATTRIBUTES *security,
                    DWORD disposition, DWORD flags, HANDLE model)
{
  return CreateFileW (path, access, GB_SHARE_ALL, security, disposition, flags, model);
}

/* A store that one window has open can then be replaced or cleared away by another. No database is changed
 * once it has its name, so none needs locks, with which readers in different threads would now and then turn
 * each other away. */
static void
share_databases (void)
{
  sqlite3_vfs *files = sqlite3_vfs_find ("win32-longpath-none");

  files->xSetSystemCall (files, "CreateFileW", (sqlite3_syscall_ptr) create_shared_file);
  sqlite3_vfs_register (files, TRUE);
}

static void
check_processor (void)
{
#ifdef GB_REQUIRES_AVX2
  static const char message[] =
    "This build of Goldbar needs a processor with AVX2. Its manual tells how to build one that does not.";

  if (__builtin_cpu_supports ("avx2"))
    return;
  fprintf (stderr, "goldbar: %s\n", message);
  gb_system_alert (message);
  exit (EXIT_FAILURE);
#endif
}

void
gb_system_start (void)
{
  /* Neither is a DLL taken from the folder of a trace, nor does a missing disk raise a dialog. */
  SetDllDirectoryW (L"");
  SetErrorMode (GetErrorMode () | SEM_FAILCRITICALERRORS);
  set_up_streams ();
  check_processor ();
  choose_folder ("XDG_CACHE_HOME", g_get_user_cache_dir, "LOCALAPPDATA");
  choose_folder ("XDG_STATE_HOME", g_get_user_state_dir, "LOCALAPPDATA");
  choose_folder ("XDG_CONFIG_HOME", g_get_user_config_dir, "APPDATA");
  choose_folder ("XDG_DATA_HOME", g_get_user_data_dir, "APPDATA");
  share_databases ();
  /* GLib would try to start a bus, which Goldbar has no use for. */
  g_setenv ("DBUS_SESSION_BUS_ADDRESS", "disabled:", FALSE);
}

/* Windows has no LC_MESSAGES, so gettext goes by the environment. */
void
gb_system_stop_translating (void)
{
  g_setenv ("LC_ALL", "C", TRUE);
  setlocale (LC_MESSAGES, "C");
}

void
gb_system_watch_for_end (GSourceFunc func, gpointer user_data)
{
  end_data = user_data;
  end_func = func;
}

void
gb_system_alert (const char *message)
{
  g_autofree char *valid = g_utf8_make_valid (message, -1);
  g_autofree wchar_t *wide = g_utf8_to_utf16 (valid, -1, NULL, NULL, NULL);

  if (!has_reader)
    MessageBoxW (NULL, wide, L"Goldbar", MB_OK | MB_ICONERROR);
}

/* GLib cannot redirect it here, so it stays that of Goldbar. */
void
gb_system_redirect_errors (GSubprocessLauncher *launcher, int descriptor)
{
  g_close (descriptor, NULL);
}

void
gb_platform_lower_thread_priority (int niceness)
{
  if (niceness > 0)
    SetThreadPriority (GetCurrentThread (), niceness >= LOWEST_FROM_NICENESS ? THREAD_PRIORITY_LOWEST
                                                                             : THREAD_PRIORITY_BELOW_NORMAL);
}

gboolean
gb_platform_stderr_is_terminal (void)
{
  return is_console (STD_ERROR_HANDLE);
}

/* Windows has no such limit. */
void
gb_platform_survive_size_limit (void)
{
}

void
gb_system_survive_closed_pipes (void)
{
}
