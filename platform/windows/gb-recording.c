#include "model/base/gb-platform-recording.h"

#include <windows.h>

#include <glib/gi18n.h>
#include <objbase.h>
#include <shellapi.h>

#include "model/base/gb-system.h"
#include "platform/windows/gb-arguments.h"

#define PIPE_PREFIX "\\\\.\\pipe\\goldbar-"
#define PIPE_BYTES (1 << 16)
#define CONNECT_INTERVAL_MS 20

struct GbLink
{
  HANDLE pipe;
};

struct GbChild
{
  char *program;
  wchar_t *line;
  HANDLE process;
};

static gint is_interrupted;

static void
set_error (GError **error, const char *subject)
{
  const DWORD code = GetLastError ();
  g_autofree char *cause = g_win32_error_message ((gint) code);

  g_set_error (error, G_IO_ERROR, g_io_error_from_win32_error ((gint) code), "%s: %s", subject, cause);
}

static wchar_t *
widen (const char *text)
{
  return g_utf8_to_utf16 (text, -1, NULL, NULL, NULL);
}

static void
append_argument (GString *line, const char *argument)
{
  if (line->len > 0)
    g_string_append_c (line, ' ');
  if (*argument == '\0' || strpbrk (argument, " \t\"&|<>^") != NULL)
    gb_arguments_append_quoted (line, argument);
  else
    g_string_append (line, argument);
}

static wchar_t *
join_arguments (const char *const *arguments, const char *last)
{
  g_autoptr (GString) line = g_string_new (NULL);

  for (; *arguments != NULL; arguments++)
    append_argument (line, *arguments);
  if (last != NULL)
    append_argument (line, last);
  return widen (line->str);
}

static gboolean
is_elevated (void)
{
  TOKEN_ELEVATION elevation = { 0 };
  HANDLE token;
  DWORD size;

  if (!OpenProcessToken (GetCurrentProcess (), TOKEN_QUERY, &token))
    return FALSE;
  GetTokenInformation (token, TokenElevation, &elevation, sizeof elevation, &size);
  CloseHandle (token);
  return elevation.TokenIsElevated != 0;
}

/* It gets a hidden console of its own, so Ctrl+C and the closing of ours do not reach it. */
static HANDLE
start_elevated (const char *const *arguments, const char *address, GError **error)
{
  g_autofree wchar_t *program = widen (arguments[0]);
  g_autofree wchar_t *parameters = join_arguments (arguments + 1, address);
  SHELLEXECUTEINFOW info = { .cbSize = sizeof info,
                             .fMask = SEE_MASK_NOCLOSEPROCESS | SEE_MASK_NOASYNC | SEE_MASK_FLAG_NO_UI,
                             .hwnd = GetForegroundWindow (),
                             .lpVerb = is_elevated () ? L"open" : L"runas",
                             .lpFile = program,
                             .lpParameters = parameters,
                             .nShow = SW_HIDE };
  const HRESULT com = CoInitializeEx (NULL, COINIT_APARTMENTTHREADED | COINIT_DISABLE_OLE1DDE);

  if (!ShellExecuteExW (&info) || info.hProcess == NULL)
    {
      if (GetLastError () == ERROR_CANCELLED)
        g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_PERMISSION_DENIED,
                             _ ("recording needs an administrator’s permission, which was not given"));
      else
        set_error (error, arguments[0]);
    }
  if (SUCCEEDED (com))
    CoUninitialize ();
  return info.hProcess;
}

static gboolean
await_connection (HANDLE pipe, HANDLE process)
{
  DWORD mode = PIPE_READMODE_BYTE | PIPE_WAIT;

  for (gboolean has_ended = FALSE;;
       has_ended = WaitForSingleObject (process, CONNECT_INTERVAL_MS) != WAIT_TIMEOUT)
    {
      /* With the second, it has written and gone already. */
      if (!ConnectNamedPipe (pipe, NULL) &&
          (GetLastError () == ERROR_PIPE_CONNECTED || GetLastError () == ERROR_NO_DATA))
        return SetNamedPipeHandleState (pipe, &mode, NULL, NULL);
      if (has_ended)
        return FALSE;
    }
}

/* An elevated process inherits no handles, so the pipe has a name. By default only its maker and the
 * administrators may write to it. */
GbLink *
gb_link_start (const char *const *arguments, GError **error)
{
  g_autofree char *unique = g_uuid_string_random ();
  g_autofree char *name = g_strconcat (PIPE_PREFIX, unique, NULL);
  g_autofree wchar_t *wide = widen (name);
  g_autoptr (GbLink) link = g_new (GbLink, 1);

  link->pipe = CreateNamedPipeW (wide, PIPE_ACCESS_DUPLEX | FILE_FLAG_FIRST_PIPE_INSTANCE,
                                 PIPE_TYPE_BYTE | PIPE_NOWAIT | PIPE_REJECT_REMOTE_CLIENTS, 1, PIPE_BYTES,
                                 PIPE_BYTES, 0, NULL);
  if (link->pipe == INVALID_HANDLE_VALUE)
    {
      set_error (error, name);
      return NULL;
    }

  HANDLE process = start_elevated (arguments, unique, error);

  if (process == NULL)
    return NULL;

  const gboolean is_connected = await_connection (link->pipe, process);

  if (!is_connected)
    set_error (error, arguments[0]);
  CloseHandle (process);
  return is_connected ? g_steal_pointer (&link) : NULL;
}

GbLink *
gb_link_join (const char *address, GError **error)
{
  g_autofree char *name = g_strconcat (PIPE_PREFIX, g_uuid_string_is_valid (address) ? address : "", NULL);
  g_autofree wchar_t *wide = widen (name);
  /* The other side has fewer rights, and must not borrow ours. */
  const GbLink link = { CreateFileW (wide, GENERIC_READ | GENERIC_WRITE, 0, NULL, OPEN_EXISTING,
                                     SECURITY_SQOS_PRESENT | SECURITY_ANONYMOUS, NULL) };

  if (link.pipe != INVALID_HANDLE_VALUE)
    return g_memdup2 (&link, sizeof link);
  set_error (error, name);
  return NULL;
}

void
gb_link_write (GbLink *link, const char *text)
{
  DWORD count;

  WriteFile (link->pipe, text, (DWORD) strlen (text), &count, NULL);
}

gboolean
gb_link_read (GbLink *link, GString *received, guint timeout_ms)
{
  char block[4096];
  DWORD count = 0;

  if (!PeekNamedPipe (link->pipe, NULL, 0, NULL, &count, NULL))
    return FALSE;
  if (count == 0)
    Sleep (timeout_ms);
  else if (!ReadFile (link->pipe, block, MIN (count, sizeof block), &count, NULL))
    return FALSE;
  g_string_append_len (received, block, count);
  return TRUE;
}

void
gb_link_free (GbLink *link)
{
  if (link->pipe != INVALID_HANDLE_VALUE)
    CloseHandle (link->pipe);
  g_free (link);
}

static HANDLE
start_process (const char *program, wchar_t *line, DWORD flags, STARTUPINFOW *startup, GError **error)
{
  PROCESS_INFORMATION started;

  startup->cb = sizeof *startup;
  if (!CreateProcessW (NULL, line, NULL, NULL, TRUE, flags, NULL, NULL, startup, &started))
    {
      set_error (error, program);
      return NULL;
    }
  CloseHandle (started.hThread);
  return started.hProcess;
}

/* A process takes its heap tracing setting when it is made, so it cannot be made ahead. */
GbChild *
gb_child_new (const char *const *arguments, const char *typed, GError **error)
{
  const GbChild child = { g_strdup (arguments[0]),
                          typed != NULL ? widen (typed) : join_arguments (arguments, NULL) };

  return g_memdup2 (&child, sizeof child);
}

guint32
gb_child_get_id (const GbChild *child)
{
  return 0;
}

gboolean
gb_child_run (GbChild *child, GError **error)
{
  child->process = start_process (child->program, child->line, 0, &(STARTUPINFOW){ 0 }, error);
  return child->process != NULL;
}

gboolean
gb_child_has_ended (GbChild *child, guint32 *status)
{
  DWORD code;

  if (child->process == NULL || WaitForSingleObject (child->process, 0) != WAIT_OBJECT_0 ||
      !GetExitCodeProcess (child->process, &code))
    return FALSE;
  *status = code;
  return TRUE;
}

void
gb_child_free (GbChild *child)
{
  if (child->process != NULL)
    CloseHandle (child->process);
  g_free (child->program);
  g_free (child->line);
  g_free (child);
}

/* A console program prints in the OEM code page. */
static char *
read_to_end (HANDLE pipe)
{
  g_autoptr (GString) bytes = g_string_new (NULL);
  char block[4096];

  for (DWORD count; ReadFile (pipe, block, sizeof block, &count, NULL);)
    g_string_append_len (bytes, block, count);

  g_autofree wchar_t *wide = g_new0 (wchar_t, bytes->len + 1);

  MultiByteToWideChar (CP_OEMCP, 0, bytes->str, (int) bytes->len, wide, (int) bytes->len);
  return g_utf16_to_utf8 (wide, -1, NULL, NULL, NULL);
}

char *
gb_platform_run_tool (const char *const *arguments, guint32 *status, GError **error)
{
  HANDLE reading;
  HANDLE writing;
  DWORD code = 1;

  if (!CreatePipe (&reading, &writing, NULL, 0))
    {
      set_error (error, arguments[0]);
      return NULL;
    }
  SetHandleInformation (writing, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);

  g_autofree wchar_t *line = join_arguments (arguments, NULL);
  HANDLE process = start_process (
    arguments[0], line, CREATE_NO_WINDOW,
    &(STARTUPINFOW){ .dwFlags = STARTF_USESTDHANDLES, .hStdOutput = writing, .hStdError = writing }, error);

  CloseHandle (writing);

  char *output = process != NULL ? read_to_end (reading) : NULL;

  CloseHandle (reading);
  if (process == NULL)
    return NULL;
  WaitForSingleObject (process, INFINITE);
  GetExitCodeProcess (process, &code);
  CloseHandle (process);
  *status = code;
  return output != NULL ? output : g_strdup ("");
}

/* Never from the search path, as it may be elevated. */
char *
gb_platform_find_own_program (const char *name)
{
  g_autofree char *folder = gb_system_get_program_folder ();
  g_autofree char *beside = folder != NULL ? g_strconcat (folder, "\\", name, ".exe", NULL) : NULL;

  return beside != NULL && g_file_test (beside, G_FILE_TEST_IS_REGULAR) ? g_steal_pointer (&beside) : NULL;
}

char *
gb_platform_find_wpr (void)
{
  wchar_t wide[MAX_PATH + 1] = { 0 };

  GetSystemDirectoryW (wide, MAX_PATH);

  g_autofree char *folder = g_utf16_to_utf8 (wide, -1, NULL, NULL, NULL);

  return g_build_filename (folder, "wpr.exe", NULL);
}

static BOOL WINAPI
note_interrupt (DWORD event)
{
  g_atomic_int_set (&is_interrupted, TRUE);
  /* After any other event, Windows ends the process when this returns, or else a few seconds later. */
  if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT)
    Sleep (INFINITE);
  return TRUE;
}

void
gb_platform_catch_interrupts (gboolean catches)
{
  SetConsoleCtrlHandler (note_interrupt, catches);
}

gboolean
gb_platform_was_interrupted (void)
{
  return g_atomic_int_get (&is_interrupted);
}

char *
gb_platform_read_typed_line (void)
{
  wchar_t line[1024];
  DWORD count = 0;

  if (!ReadConsoleW (GetStdHandle (STD_INPUT_HANDLE), line, G_N_ELEMENTS (line), &count, NULL) || count == 0)
    return NULL;
  return g_utf16_to_utf8 (line, count, NULL, NULL, NULL);
}

static guint64
count_ticks (FILETIME time)
{
  return (guint64) time.dwHighDateTime << 32 | time.dwLowDateTime;
}

gboolean
gb_platform_read_cpu_times (GbCpuTimes *times)
{
  FILETIME idle;
  FILETIME kernel;
  FILETIME user;

  if (!GetSystemTimes (&idle, &kernel, &user))
    return FALSE;
  /* The kernel's time includes the idle time. */
  times->total = count_ticks (kernel) + count_ticks (user);
  times->busy = times->total - count_ticks (idle);
  return TRUE;
}

char *
gb_platform_list_own_processes (const char *name)
{
  return g_strdup ("");
}

void
gb_platform_give_to_caller (const char *path)
{
}
