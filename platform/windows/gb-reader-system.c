#include "libexec/gb-reader-system.h"

#include <fcntl.h>
#include <io.h>
#include <signal.h>
#include <stdio.h>

#include "platform/windows/gb-win32.h"

#define TICKS_PER_S 10000000
#define WATCH_INTERVAL_MS 1000
#define REPORT_STACK_BYTES (1 << 16)

static void (*report_crash) (void);
static gint deadline_s;

static gint
read_cpu_time_s (void)
{
  FILETIME unused, kernel, user;

  GetProcessTimes (GetCurrentProcess (), &unused, &unused, &kernel, &user);
  return (gint) (((((guint64) kernel.dwHighDateTime + user.dwHighDateTime) << 32) + kernel.dwLowDateTime +
                  user.dwLowDateTime) /
                 TICKS_PER_S);
}

static DWORD WINAPI
watch (void *reading_thread)
{
  while (read_cpu_time_s () <= g_atomic_int_get (&deadline_s))
    Sleep (WATCH_INTERVAL_MS);
  SuspendThread (reading_thread);
  report_crash ();
  return 0;
}

static LONG WINAPI
on_exception (EXCEPTION_POINTERS *exception)
{
  report_crash ();
  return EXCEPTION_EXECUTE_HANDLER;
}

static void
on_signal (int signal_number)
{
  report_crash ();
}

void
gb_reader_guard (void (*report) (void))
{
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = { { .LimitFlags = JOB_OBJECT_LIMIT_PROCESS_MEMORY },
                                                  .ProcessMemoryLimit = GB_READER_MAX_MEMORY_BYTES };
  HANDLE job = CreateJobObjectW (NULL, NULL);

  report_crash = report;
  _setmode (_fileno (stdout), O_BINARY);
  /* The crash may be an overflow of the stack. */
  SetThreadStackGuarantee (&(ULONG){ REPORT_STACK_BYTES });
  SetUnhandledExceptionFilter (on_exception);
  signal (SIGABRT, on_signal);
  SetInformationJobObject (job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
  AssignProcessToJobObject (job, GetCurrentProcess ());
  gb_reader_renew_patience ();
  CreateThread (NULL, 0, watch, OpenThread (THREAD_SUSPEND_RESUME, FALSE, GetCurrentThreadId ()), 0, NULL);
}

void
gb_reader_renew_patience (void)
{
  g_atomic_int_set (&deadline_s, read_cpu_time_s () + GB_READER_PATIENCE_S);
}

static int
make_descriptor (HANDLE handle)
{
  return handle != INVALID_HANDLE_VALUE ? _open_osfhandle ((intptr_t) handle, O_BINARY) : -1;
}

int
gb_reader_open (const char *path)
{
  return make_descriptor (gb_win32_open (path, GENERIC_READ, OPEN_EXISTING, 0));
}

int
gb_reader_make_file (char **path)
{
  g_autofree char *unique = g_uuid_string_random ();

  *path = g_strconcat (g_get_tmp_dir (), "\\goldbar-", unique, NULL);
  return make_descriptor (gb_win32_open (*path, GENERIC_READ | GENERIC_WRITE, CREATE_NEW,
                                         FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE));
}
