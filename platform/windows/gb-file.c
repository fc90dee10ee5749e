/* Files are opened so that others can rename and delete them meanwhile, as on POSIX. */
#include <errno.h>
#include <glib/gi18n.h>

#include "model/base/gb-error.h"
#include "model/base/gb-folders.h"
#include "model/base/gb-platform.h"
#include "model/base/gb-system.h"
#include "platform/windows/gb-win32.h"

#include <winternl.h>

#define MAX_TRANSFER_BYTES ((gsize) 64 << 20)
/* Locks are binding on Windows, so the claim is on a byte that no file has. */
#define CLAIM_OFFSET (G_GUINT64_CONSTANT (1) << 62)
#define TICKS_PER_US 10
#define UNIX_EPOCH_TICKS G_GINT64_CONSTANT (116444736000000000)

typedef NTSTATUS (NTAPI *Transfer) (HANDLE file, HANDLE event, void *routine, void *context,
                                    IO_STATUS_BLOCK *outcome, void *data, ULONG size, LARGE_INTEGER *offset,
                                    ULONG *key);

typedef struct
{
  guint64 size;
  gint64 written_ticks;
  gint64 changed_ticks;
  gboolean is_folder;
} Status;

struct GbFile
{
  HANDLE handle;
  char *name;
  char *path;
  Status status;
};

static gboolean
fail (const char *name, GError **error)
{
  const DWORD code = GetLastError ();
  const int number = gb_win32_get_errno (code);
  /* The usual faults read as they do on Linux. */
  g_autofree char *reason = number == EIO || number == EBUSY || number == EINVAL
                              ? g_win32_error_message ((int) code)
                              : g_strdup (g_strerror (number));

  if (g_str_has_suffix (reason, "."))
    reason[strlen (reason) - 1] = '\0';
  g_set_error (error, G_IO_ERROR, g_io_error_from_errno (number), "%s: %s", name, reason);
  return FALSE;
}

static gboolean
read_status (HANDLE handle, Status *status)
{
  FILE_BASIC_INFO times;
  FILE_STANDARD_INFO sizes;

  if (!GetFileInformationByHandleEx (handle, FileBasicInfo, &times, sizeof times) ||
      !GetFileInformationByHandleEx (handle, FileStandardInfo, &sizes, sizeof sizes))
    return FALSE;
  *status = (Status){ sizes.EndOfFile.QuadPart, times.LastWriteTime.QuadPart, times.ChangeTime.QuadPart,
                      sizes.Directory };
  return TRUE;
}

static GbFile *
open_file (const char *path, const char *name, DWORD access, DWORD disposition, DWORD flags, GError **error)
{
  g_autoptr (GbFile) file = g_new0 (GbFile, 1);

  file->name = g_filename_display_name (name);
  file->path = gb_system_complete_path (path, NULL);
  file->handle = gb_win32_open (path, access, disposition, flags);
  if (file->handle != INVALID_HANDLE_VALUE && GetFileType (file->handle) != FILE_TYPE_DISK)
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_REGULAR_FILE, _ ("%s: not a regular file"), file->name);
  else if (file->handle == INVALID_HANDLE_VALUE || !read_status (file->handle, &file->status))
    fail (file->name, error);
  else if (file->status.is_folder)
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_IS_DIRECTORY, "%s: %s", file->name, g_strerror (EISDIR));
  else
    return g_steal_pointer (&file);
  return NULL;
}

GbFile *
gb_file_open (const char *path, GError **error)
{
  if (*path == '\0')
    {
      g_set_error_literal (error, GB_ERROR, GB_ERROR_USAGE,
                           _ ("a file’s name is empty; is a variable not set?"));
      return NULL;
    }

  /* The flag opens a folder too, so that the message can say what it is. */
  GbFile *file = open_file (path, path, GENERIC_READ, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, error);

  if (file != NULL && !gb_folders_check_reading (path, error))
    {
      g_prefix_error (error, "%s: ", file->name);
      g_clear_pointer (&file, gb_file_close);
    }
  return file;
}

GbFile *
gb_file_new_scratch (const char *folder, GError **error)
{
  g_autofree char *unique = g_uuid_string_random ();
  g_autofree char *path = g_strconcat (folder, "\\scratch-", unique, NULL);

  return open_file (path, folder, GENERIC_READ | GENERIC_WRITE, CREATE_NEW,
                    FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE, error);
}

void
gb_file_close (GbFile *file)
{
  if (file->handle != INVALID_HANDLE_VALUE)
    CloseHandle (file->handle);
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
  return file->status.size;
}

char *
gb_file_get_version (const GbFile *file)
{
  return g_strdup_printf ("%" G_GUINT64_FORMAT " %" G_GINT64_FORMAT " %" G_GINT64_FORMAT, file->status.size,
                          file->status.written_ticks, file->status.changed_ticks);
}

gboolean
gb_file_check_unchanged (const GbFile *file, GError **error)
{
  Status now;

  if (!read_status (file->handle, &now))
    return fail (file->name, error);
  if (now.size == file->status.size && now.written_ticks == file->status.written_ticks)
    return TRUE;
  g_set_error (error, G_IO_ERROR, G_IO_ERROR_BUSY,
               _ ("%s: the file changed while it was being read; wait until it is fully recorded or copied"),
               file->name);
  return FALSE;
}

char *
gb_file_get_path (const GbFile *file)
{
  return g_strdup (file->path);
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
  OVERLAPPED place = { .OffsetHigh = CLAIM_OFFSET >> 32 };

  return LockFileEx (file->handle, LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0, &place);
}

/* ReadFile() and WriteFile() take an offset only with a request for a notice of completion, which under Wine
 * costs a round trip to its server. */
static gboolean
transfer (const GbFile *file, gboolean is_write, guint64 offset, void *data, gsize size, gsize *count)
{
  static gsize is_loaded;
  static Transfer read_file, write_file;
  static ULONG (NTAPI * get_error) (NTSTATUS);
  IO_STATUS_BLOCK outcome = { 0 };

  if (g_once_init_enter (&is_loaded))
    {
      HMODULE system = GetModuleHandleW (L"ntdll.dll");

      read_file = (Transfer) (GCallback) GetProcAddress (system, "NtReadFile");
      write_file = (Transfer) (GCallback) GetProcAddress (system, "NtWriteFile");
      get_error = (ULONG (NTAPI *) (NTSTATUS)) (GCallback) GetProcAddress (system, "RtlNtStatusToDosError");
      g_once_init_leave (&is_loaded, TRUE);
    }

  const NTSTATUS status = (is_write ? write_file : read_file) (
    file->handle, NULL, NULL, NULL, &outcome, data, MIN (size, MAX_TRANSFER_BYTES),
    &(LARGE_INTEGER){ .QuadPart = (LONGLONG) MIN (offset, G_MAXINT64) }, NULL);

  *count = status >= 0 ? outcome.Information : 0;
  if (status < 0)
    SetLastError (get_error (status));
  return status >= 0;
}

gboolean
gb_file_read (const GbFile *file, guint64 offset, void *data, gsize size, GError **error)
{
  for (gsize done = 0, count; done < size;)
    {
      if (!transfer (file, FALSE, offset + done, (char *) data + done, size - done, &count) &&
          GetLastError () != ERROR_HANDLE_EOF)
        return fail (file->name, error);
      if (count == 0)
        {
          g_set_error (error, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT,
                       _ ("%s: the file shrank while it was being read"), file->name);
          return FALSE;
        }
      done += count;
    }
  return TRUE;
}

gboolean
gb_file_write (const GbFile *file, guint64 offset, const void *data, gsize size, GError **error)
{
  for (gsize done = 0, count; done < size; done += count)
    if (!transfer (file, TRUE, offset + done, (char *) data + done, size - done, &count))
      return fail (file->name, error);
  return TRUE;
}

gboolean
gb_file_append (GbFile *file, const void *data, gsize size, GError **error)
{
  file->status.size += size;
  return gb_file_write (file, file->status.size - size, data, size, error);
}

/* An open file cannot be replaced, but it can be renamed, and deleted for when it is closed. */
static DWORD
replace_open_file (const wchar_t *from, const wchar_t *to, const char *to_path)
{
  g_autofree char *aside_path = g_strdup_printf ("%s.old-%08x", to_path, g_random_int ());
  g_autofree wchar_t *aside = gb_win32_widen_path (aside_path);

  if (aside == NULL || !MoveFileExW (to, aside, 0))
    return GetLastError ();

  const DWORD code = MoveFileExW (from, to, MOVEFILE_REPLACE_EXISTING) ? ERROR_SUCCESS : GetLastError ();

  /* It cannot go back if another process has put its own file there meanwhile. */
  if (code == ERROR_SUCCESS || (!MoveFileExW (aside, to, 0) && GetLastError () == ERROR_ALREADY_EXISTS))
    DeleteFileW (aside);
  return code;
}

char *
gb_system_resolve_path (const char *path)
{
  HANDLE handle = gb_win32_open (path, 0, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);

  if (handle == INVALID_HANDLE_VALUE)
    return NULL;

  const DWORD size = GetFinalPathNameByHandleW (handle, NULL, 0, VOLUME_NAME_DOS);
  g_autofree wchar_t *real_path = g_new0 (wchar_t, size + 1);
  const DWORD length = GetFinalPathNameByHandleW (handle, real_path, size + 1, VOLUME_NAME_DOS);

  CloseHandle (handle);
  return length > 0 && length <= size ? g_utf16_to_utf8 (real_path, -1, NULL, NULL, NULL) : NULL;
}

int
gb_system_rename (const char *from, const char *to)
{
  /* Replacing an open file takes two steps. */
  static GMutex lock;
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&lock);
  g_autofree wchar_t *wide_from = gb_win32_widen_path (from);
  g_autofree wchar_t *wide_to = gb_win32_widen_path (to);
  DWORD code = wide_from == NULL || wide_to == NULL                          ? ERROR_INVALID_NAME
               : MoveFileExW (wide_from, wide_to, MOVEFILE_REPLACE_EXISTING) ? ERROR_SUCCESS
                                                                             : GetLastError ();

  if ((code == ERROR_ACCESS_DENIED || code == ERROR_SHARING_VIOLATION) &&
      (GetFileAttributesW (wide_to) & (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_READONLY)) == 0)
    code = replace_open_file (wide_from, wide_to, to);
  if (code == ERROR_SUCCESS)
    return 0;
  errno = gb_win32_get_errno (code);
  return -1;
}

gint64
gb_system_read_modified_us (const char *path)
{
  g_autoptr (GbFile) file = path != NULL ? gb_file_open (path, NULL) : NULL;

  return file != NULL ? MAX (file->status.written_ticks - UNIX_EPOCH_TICKS, 0) / TICKS_PER_US : 0;
}
