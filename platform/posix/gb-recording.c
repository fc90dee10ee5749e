#include "model/base/gb-platform-recording.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

#include "model/base/gb-system.h"

/* Where a new process finds its end of a socket. */
#define PASSED_FD 3
/* The kernel keeps this much of a process's name. */
#define NAME_BYTES 15

struct GbLink
{
  int fd;
};

struct GbChild
{
  GSubprocess *process;
  guint32 id;
  GbLink gate;
};

static volatile sig_atomic_t is_interrupted;

static void
leave_terminal (gpointer unused)
{
  setsid ();
}

static GSubprocess *
spawn_with_socket (GSubprocessLauncher *launcher, const char *const *arguments, int *fd, GError **error)
{
  int ends[2];

  if (socketpair (AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    {
      g_set_error_literal (error, G_IO_ERROR, g_io_error_from_errno (errno), g_strerror (errno));
      return NULL;
    }
  g_subprocess_launcher_take_fd (launcher, ends[1], PASSED_FD);

  GSubprocess *process = g_subprocess_launcher_spawnv (launcher, arguments, error);

  g_subprocess_launcher_close (launcher);
  if (process != NULL)
    *fd = ends[0];
  else
    close (ends[0]);
  return process;
}

GbLink *
gb_link_start (const char *const *arguments, GError **error)
{
  g_autoptr (GSubprocessLauncher) launcher = g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDOUT_SILENCE);
  g_autoptr (GStrvBuilder) words = g_strv_builder_new ();
  GbLink link;

  g_strv_builder_addv (words, (const char **) arguments);
  g_strv_builder_add (words, G_STRINGIFY (PASSED_FD));
  g_subprocess_launcher_set_child_setup (launcher, leave_terminal, NULL, NULL);

  g_auto (GStrv) command = g_strv_builder_end (words);
  g_autoptr (GSubprocess) process =
    spawn_with_socket (launcher, (const char *const *) command, &link.fd, error);

  return process != NULL ? g_memdup2 (&link, sizeof link) : NULL;
}

GbLink *
gb_link_join (const char *address, GError **error)
{
  if (g_str_equal (address, G_STRINGIFY (PASSED_FD)) && fcntl (PASSED_FD, F_SETFD, FD_CLOEXEC) == 0)
    return g_memdup2 (&(GbLink){ PASSED_FD }, sizeof (GbLink));
  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_CONNECTED, g_strerror (ENOTCONN));
  return NULL;
}

void
gb_link_write (GbLink *link, const char *text)
{
  while (*text != '\0')
    {
      const gssize count = send (link->fd, text, strlen (text), MSG_NOSIGNAL);

      if (count < 0 && errno != EINTR)
        return;
      text += MAX (count, 0);
    }
}

gboolean
gb_link_read (GbLink *link, GString *received, guint timeout_ms)
{
  char block[4096];

  if (poll (&(struct pollfd){ link->fd, POLLIN }, 1, (int) timeout_ms) <= 0)
    return TRUE;

  const gssize count = recv (link->fd, block, sizeof block, 0);

  if (count > 0)
    g_string_append_len (received, block, count);
  return count > 0 || (count < 0 && errno == EINTR);
}

void
gb_link_free (GbLink *link)
{
  close (link->fd);
  g_free (link);
}

GbChild *
gb_child_new (const char *const *arguments, const char *typed, GError **error)
{
  g_autoptr (GSubprocessLauncher) launcher = g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDIN_INHERIT);
  g_autoptr (GStrvBuilder) words = g_strv_builder_new ();
  GbChild child = { 0 };

  /* The shell becomes the program when it gets a line, and ends if it never does. */
  g_strv_builder_add_many (words, "/bin/sh", "-c", "read -r _ <&3 && exec \"$@\" 3<&-", "goldbar", NULL);
  g_strv_builder_addv (words, (const char **) arguments);

  g_auto (GStrv) command = g_strv_builder_end (words);

  child.process = spawn_with_socket (launcher, (const char *const *) command, &child.gate.fd, error);
  if (child.process == NULL)
    return NULL;

  const char *id = g_subprocess_get_identifier (child.process);

  child.id = id != NULL ? g_ascii_strtoull (id, NULL, 10) : 0;
  return g_memdup2 (&child, sizeof child);
}

guint32
gb_child_get_id (const GbChild *child)
{
  return child->id;
}

gboolean
gb_child_run (GbChild *child, GError **error)
{
  gb_link_write (&child->gate, "\n");
  return TRUE;
}

/* As a shell gives it. */
static guint32
get_status (GSubprocess *process)
{
  return g_subprocess_get_if_exited (process) ? g_subprocess_get_exit_status (process)
                                              : 128 + g_subprocess_get_term_sig (process);
}

gboolean
gb_child_has_ended (GbChild *child, guint32 *status)
{
  if (g_subprocess_get_identifier (child->process) != NULL)
    return FALSE;
  *status = get_status (child->process);
  return TRUE;
}

void
gb_child_free (GbChild *child)
{
  close (child->gate.fd);
  g_object_unref (child->process);
  g_free (child);
}

char *
gb_platform_run_tool (const char *const *arguments, guint32 *status, GError **error)
{
  g_autoptr (GSubprocess) process =
    g_subprocess_newv (arguments, G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_MERGE, error);
  g_autoptr (GBytes) output = NULL;

  if (process == NULL || !g_subprocess_communicate (process, NULL, NULL, &output, NULL, error))
    return NULL;

  gsize size;
  const char *text = g_bytes_get_data (output, &size);

  *status = get_status (process);
  return g_utf8_make_valid (size > 0 ? text : "", (gssize) size);
}

char *
gb_platform_find_own_program (const char *name)
{
  g_autofree char *folder = gb_system_get_program_folder ();
  g_autofree char *beside = folder != NULL ? g_build_filename (folder, name, NULL) : NULL;

  return beside != NULL && g_file_test (beside, G_FILE_TEST_IS_EXECUTABLE) ? g_steal_pointer (&beside)
                                                                           : g_find_program_in_path (name);
}

char *
gb_platform_find_wpr (void)
{
  return NULL;
}

static void
note_interrupt (int number)
{
  is_interrupted = TRUE;
}

void
gb_platform_catch_interrupts (gboolean catches)
{
  const struct sigaction action = { .sa_handler = catches ? note_interrupt : SIG_DFL,
                                    .sa_flags = SA_RESTART };
  struct sigaction hang_up;

  sigaction (SIGINT, &action, NULL);
  sigaction (SIGTERM, &action, NULL);
  /* Under nohup it is meant to go on. */
  if (sigaction (SIGHUP, NULL, &hang_up) == 0 && hang_up.sa_handler != SIG_IGN)
    sigaction (SIGHUP, &action, NULL);
}

gboolean
gb_platform_was_interrupted (void)
{
  return is_interrupted;
}

char *
gb_platform_read_typed_line (void)
{
  char line[4096];
  /* A job in the background would be stopped for reading. A terminal gives a line at a time. */
  const gssize count = tcgetpgrp (STDIN_FILENO) == getpgrp () ? read (STDIN_FILENO, line, sizeof line) : 0;

  return count > 0 ? g_utf8_make_valid (line, count) : NULL;
}

gboolean
gb_platform_read_cpu_times (GbCpuTimes *times)
{
  /* The fields of the first line: user, nice, system, idle, iowait, irq, softirq and steal. */
  enum
  {
    IDLE = 3,
    IOWAIT,
    N_FIELDS = 8
  };
  g_autofree char *text = NULL;

  if (!g_file_get_contents ("/proc/stat", &text, NULL, NULL) || !g_str_has_prefix (text, "cpu "))
    return FALSE;

  char *at = text + strlen ("cpu");

  *times = (GbCpuTimes){ 0 };
  for (guint i = 0; i < N_FIELDS; i++)
    {
      const guint64 ticks = g_ascii_strtoull (at, &at, 10);

      times->total += ticks;
      times->busy += i != IDLE && i != IOWAIT ? ticks : 0;
    }
  return TRUE;
}

static gboolean
is_own_process (const char *id, const char *name)
{
  g_autofree char *link = g_build_filename ("/proc", id, "exe", NULL);
  g_autofree char *name_path = g_build_filename ("/proc", id, "comm", NULL);
  /* The kernel asks the same for this link as for recording the process. */
  g_autofree char *program = g_file_read_link (link, NULL);
  g_autofree char *own_name = NULL;

  if (program == NULL || g_ascii_strtoll (id, NULL, 10) == getpid ())
    return FALSE;
  return name == NULL || g_str_equal (id, name) ||
         (g_file_get_contents (name_path, &own_name, NULL, NULL) &&
          strncmp (g_strchomp (own_name), name, NAME_BYTES) == 0);
}

char *
gb_platform_list_own_processes (const char *name)
{
  g_autoptr (GDir) folder = g_dir_open ("/proc", 0, NULL);
  GString *ids = g_string_new (NULL);

  for (const char *id; folder != NULL && (id = g_dir_read_name (folder)) != NULL;)
    if (g_ascii_isdigit (*id) && is_own_process (id, name))
      g_string_append_printf (ids, "%s%s", ids->len > 0 ? "," : "", id);
  return g_string_free (ids, FALSE);
}

static gboolean
read_id (const char *variable, guint64 *id)
{
  const char *text = g_getenv (variable);

  return text != NULL && g_ascii_string_to_unsigned (text, 10, 0, G_MAXINT32, id, NULL);
}

void
gb_platform_give_to_caller (const char *path)
{
  guint64 user;
  guint64 group;

  if (geteuid () == 0 && read_id ("SUDO_UID", &user) && read_id ("SUDO_GID", &group) &&
      lchown (path, user, group) != 0)
    g_debug ("%s stays root's: %s", path, g_strerror (errno));
}
