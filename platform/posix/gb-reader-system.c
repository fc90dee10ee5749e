#include "libexec/gb-reader-system.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>

static void (*report_crash) (void);

static void
on_signal (int signal_number)
{
  report_crash ();
}

void
gb_reader_guard (void (*report) (void))
{
  static const int signals[] = { SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGPROF, SIGSEGV, SIGTRAP };
  /* The crash may be an overflow of the usual stack. */
  static guint8 stack[1 << 16];

  report_crash = report;
  sigaltstack (&(stack_t){ .ss_sp = stack, .ss_size = sizeof stack }, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (signals); i++)
    sigaction (signals[i], &(struct sigaction){ .sa_handler = on_signal, .sa_flags = SA_ONSTACK }, NULL);
  setrlimit (RLIMIT_CORE, &(struct rlimit){ 0, 0 });
  /* The sanitizers reserve terabytes. */
  if (!GB_IS_SANITIZED)
    setrlimit (RLIMIT_DATA, &(struct rlimit){ GB_READER_MAX_MEMORY_BYTES, GB_READER_MAX_MEMORY_BYTES });
  gb_reader_renew_patience ();
}

void
gb_reader_renew_patience (void)
{
  setitimer (ITIMER_PROF, &(struct itimerval){ .it_value.tv_sec = GB_READER_PATIENCE_S }, NULL);
}

int
gb_reader_open (const char *path)
{
  return open (path, O_RDONLY);
}

int
gb_reader_make_file (char **path)
{
  const int descriptor = memfd_create ("part", 0);

  *path = g_strdup_printf ("/proc/self/fd/%d", descriptor);
  return descriptor;
}
