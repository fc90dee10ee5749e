#include "model/base/gb-platform.h"

#include "model/base/gb-error.h"
#include "model/base/gb-folders.h"
#include "model/base/gb-system.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#include <mntent.h>
#endif

#define HUGE_PAGE_BYTES ((gsize) 2 << 20)

/* A recording may have thousands of files, and a process may usually open 1,024 unless it asks for more. */
#define MANY_OPEN_FILES 200
#define MOST_OPEN_FILES 65536

struct GbFile
{
  int fd;
  char *name;
  char *path; /* NULL if it has none */
  struct stat status;
};

static gboolean
fail (const char *name, int code, GError **error)
{
  g_set_error (error, G_IO_ERROR, g_io_error_from_errno (code), "%s: %s", name, g_strerror (code));
  return FALSE;
}

static gpointer
allow_many_files (gpointer unused)
{
  struct rlimit limit;

  if (getrlimit (RLIMIT_NOFILE, &limit) == 0 && limit.rlim_cur < MOST_OPEN_FILES)
    setrlimit (RLIMIT_NOFILE, &(struct rlimit){ MIN (limit.rlim_max, MOST_OPEN_FILES), limit.rlim_max });
  return NULL;
}

static GbFile *
adopt (int fd, const char *path, GError **error)
{
  static GOnce once = G_ONCE_INIT;
  int code = errno;
  g_autoptr (GbFile) file = g_new0 (GbFile, 1);

  if (fd >= MANY_OPEN_FILES)
    g_once (&once, allow_many_files, NULL);

  file->fd = fd;
  file->name = g_filename_display_name (path);
  if (fd < 0)
    fail (file->name, code, error);
  else if (fstat (fd, &file->status) != 0)
    fail (file->name, errno, error);
  else if (S_ISDIR (file->status.st_mode))
    fail (file->name, EISDIR, error);
  else if (!S_ISREG (file->status.st_mode))
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_REGULAR_FILE, _ ("%s: not a regular file"), file->name);
  else
    return g_steal_pointer (&file);
  return NULL;
}

GbFile *
gb_file_open (const char *path, GError **error)
{
  /* O_NONBLOCK, or opening a named pipe would hang. */
  if (*path == '\0')
    {
      g_set_error_literal (error, GB_ERROR, GB_ERROR_USAGE,
                           _ ("a file’s name is empty; is a variable not set?"));
      return NULL;
    }

  GbFile *file = adopt (g_open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK, 0), path, error);

  /* That of its descriptor, as a link may have changed since it was opened. */
  g_autofree char *opened = file != NULL ? gb_file_get_path (file) : NULL;

  if (file != NULL && !gb_folders_check_reading (opened, error))
    {
      g_prefix_error (error, "%s: ", file->name);
      g_clear_pointer (&file, gb_file_close);
    }
  if (file != NULL)
    file->path = g_canonicalize_filename (path, NULL);
  return file;
}

GbFile *
gb_file_new_scratch (const char *folder, GError **error)
{
  g_autofree char *path = g_build_filename (folder, "scratch-XXXXXX", NULL);
  GbFile *file = adopt (g_mkstemp_full (path, O_RDWR | O_CLOEXEC, 0600), folder, error);

  if (file != NULL)
    g_unlink (path);
  return file;
}

void
gb_file_close (GbFile *file)
{
  if (file->fd >= 0)
    close (file->fd);
  g_free (file->path);
  g_free (file->name);
  g_free (file);
}

const char *
gb_file_get_name (const GbFile *file)
{
  return file->name;
}

guint64
gb_file_get_size (const GbFile *file)
{
  return file->status.st_size;
}

char *
gb_file_get_version (const GbFile *file)
{
  const struct stat *status = &file->status;

  /* A program can set the date of a file's contents back, but not that of its status. */
  return g_strdup_printf ("%lld %lld.%ld %lld.%ld", (long long) status->st_size,
                          (long long) status->st_mtim.tv_sec, status->st_mtim.tv_nsec,
                          (long long) status->st_ctim.tv_sec, status->st_ctim.tv_nsec);
}

gboolean
gb_file_check_unchanged (const GbFile *file, GError **error)
{
  struct stat now;

  if (fstat (file->fd, &now) != 0)
    return fail (file->name, errno, error);
  if (now.st_size == file->status.st_size && now.st_mtim.tv_sec == file->status.st_mtim.tv_sec &&
      now.st_mtim.tv_nsec == file->status.st_mtim.tv_nsec)
    return TRUE;
  g_set_error (error, G_IO_ERROR, G_IO_ERROR_BUSY,
               _ ("%s: the file changed while it was being read; wait until it is fully recorded or copied"),
               file->name);
  return FALSE;
}

char *
gb_file_get_path (const GbFile *file)
{
  return file->path != NULL ? g_strdup (file->path)
                            : g_strdup_printf ("/proc/%d/fd/%d", (int) getpid (), file->fd);
}

void
gb_file_set_name (GbFile *file, const char *name)
{
  g_free (file->name);
  file->name = g_strdup (name);
}

gboolean
gb_file_try_lock (const GbFile *file)
{
  return flock (file->fd, LOCK_EX | LOCK_NB) == 0;
}

gboolean
gb_file_read (const GbFile *file, guint64 offset, void *data, gsize size, GError **error)
{
  for (gsize done = 0; done < size;)
    {
      gssize count = pread (file->fd, (char *) data + done, size - done, (off_t) (offset + done));

      if (count < 0 && errno != EINTR)
        return fail (file->name, errno, error);
      if (count == 0)
        {
          g_set_error (error, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT,
                       _ ("%s: the file shrank while it was being read"), file->name);
          return FALSE;
        }
      done += MAX (count, 0);
    }
  return TRUE;
}

gboolean
gb_file_write (const GbFile *file, guint64 offset, const void *data, gsize size, GError **error)
{
  for (gsize done = 0; done < size;)
    {
      gssize count = pwrite (file->fd, (const char *) data + done, size - done, (off_t) (offset + done));

      if (count < 0 && errno != EINTR)
        return fail (file->name, errno, error);
      done += MAX (count, 0);
    }
  return TRUE;
}

gboolean
gb_file_append (GbFile *file, const void *data, gsize size, GError **error)
{
  file->status.st_size += (off_t) size;
  return gb_file_write (file, file->status.st_size - size, data, size, error);
}

void *
gb_platform_new_array (gsize n_items, gsize item_size)
{
  char *memory = g_malloc0_n (MAX (n_items, 1), item_size);

#ifdef MADV_HUGEPAGE
  gsize size = n_items * item_size;
  gsize skip = -(guintptr) memory % HUGE_PAGE_BYTES;

  if (size >= 2 * HUGE_PAGE_BYTES)
    madvise (memory + skip, (size - skip) / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES, MADV_HUGEPAGE);
#endif
  return memory;
}

void
gb_platform_tune_allocator (void)
{
#ifdef __GLIBC__
  mallopt (M_MMAP_THRESHOLD, 2 << 20);
  mallopt (M_TRIM_THRESHOLD, 16 << 20);
  mallopt (M_TOP_PAD, 1 << 20);
#endif
}

void
gb_platform_keep_free_memory (void)
{
#ifdef __GLIBC__
  mallopt (M_MMAP_THRESHOLD, 32 << 20);
  mallopt (M_TRIM_THRESHOLD, 128 << 20);
  /* A thread's heap of 64 MiB is unmapped once it is empty, unless the one before it has less room than this.
   */
  mallopt (M_TOP_PAD, 64 << 20);
#endif
}

void
gb_platform_release_free_memory (void)
{
#ifdef __GLIBC__
  malloc_trim (0);
#endif
}

guint64
gb_platform_measure_memory (void)
{
  return (guint64) MAX (sysconf (_SC_PHYS_PAGES), 0) * (guint64) MAX (sysconf (_SC_PAGESIZE), 0);
}

void
gb_platform_lower_thread_priority (int niceness)
{
  /* Only on Linux does a thread have a niceness of its own. */
#ifdef __linux__
  setpriority (PRIO_PROCESS, 0, MAX (niceness, getpriority (PRIO_PROCESS, 0)));
#endif
}

gboolean
gb_platform_stderr_is_terminal (void)
{
  return isatty (STDERR_FILENO);
}

void
gb_platform_survive_size_limit (void)
{
  signal (SIGXFSZ, SIG_IGN);
}

void
gb_system_survive_closed_pipes (void)
{
  signal (SIGPIPE, SIG_IGN);
}

char *
gb_system_complete_path (const char *path, const char *folder)
{
  return g_canonicalize_filename (path, folder);
}

char *
gb_system_resolve_path (const char *path)
{
  const int fd = g_open (path, O_PATH | O_CLOEXEC, 0);

  if (fd < 0)
    return NULL;

  /* Unlike realpath(), this also places a scratch file that has lost its name. */
  g_autofree char *link = g_strdup_printf ("/proc/self/fd/%d", fd);
  char *real_path = g_file_read_link (link, NULL);

  close (fd);
  return real_path;
}

gboolean
gb_platform_is_remote (const char *path)
{
  FILE *mounts = setmntent ("/proc/self/mounts", "r");
  gboolean is_remote = FALSE;
  gsize longest = 0;
  struct mntent mount;
  char texts[4096];

  while (mounts != NULL && getmntent_r (mounts, &mount, texts, sizeof texts) != NULL)
    {
      const gsize length = strlen (mount.mnt_dir);

      if (length >= longest && g_str_has_prefix (path, mount.mnt_dir) && (length == 1 || path[length] == '/'))
        {
          longest = length;
          is_remote =
            g_regex_match_simple ("^(nfs|cifs|smb|afs|autofs|ceph|davfs|fuse\\.)", mount.mnt_type, 0, 0);
        }
    }
  if (mounts != NULL)
    endmntent (mounts);
  return is_remote || g_str_has_prefix (path, "//");
}
