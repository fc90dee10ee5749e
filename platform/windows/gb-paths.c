/* Which paths stay on this machine. Windows sends the user's credentials to any server that a path names, so
 * only what is known to be local passes: a path from the letter of a local drive, through no link to another.
 */
#include "model/base/gb-platform.h"
#include "model/base/gb-system.h"
#include "platform/windows/gb-win32.h"

#define MAX_LINKS 8
#define VOLUME_PREFIX "\\Device\\HarddiskVolume"

static gboolean
starts_at_drive (const char *path)
{
  return g_ascii_isalpha (path[0]) && path[1] == ':' && G_IS_DIR_SEPARATOR (path[2]);
}

static gboolean
is_local_drive (char letter)
{
  const UINT type = GetDriveTypeW ((const wchar_t[]){ letter, L':', L'\\', L'\0' });

  return type == DRIVE_FIXED || type == DRIVE_REMOVABLE || type == DRIVE_CDROM || type == DRIVE_RAMDISK;
}

/* Each folder is looked at before the next is, and a link is read without being followed. */
static gboolean
is_local (const char *path, guint n_links)
{
  if (n_links > MAX_LINKS || !starts_at_drive (path) || !is_local_drive (path[0]))
    return FALSE;

  g_autofree char *whole = g_canonicalize_filename (path, NULL);

  for (const char *end = whole + 2; *end != '\0';)
    {
      end += 1 + strcspn (end + 1, "\\");

      g_autofree char *part = g_strndup (whole, end - whole);
      g_autofree wchar_t *wide = gb_win32_widen_path (part);
      const DWORD attributes = wide != NULL ? GetFileAttributesW (wide) : INVALID_FILE_ATTRIBUTES;

      if (attributes == INVALID_FILE_ATTRIBUTES)
        return wide != NULL;

      g_autofree char *link =
        (attributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 ? g_file_read_link (part, NULL) : NULL;

      if (link == NULL || *link == '\0')
        continue;

      g_autofree char *folder = g_path_get_dirname (part);
      g_autofree char *target = g_canonicalize_filename (link, folder);
      g_autofree char *rest = g_strconcat (target, end, NULL);

      /* GLib takes the \??\ off the target of a link to a share. */
      return g_ascii_strncasecmp (link, "UNC\\", 4) != 0 && is_local (rest, n_links + 1);
    }
  return TRUE;
}

gboolean
gb_platform_is_remote (const char *path)
{
  return !is_local (path, 0);
}

/* Such as \\server\share\ or N:\, in lower case. */
static char *
get_root (const char *path)
{
  g_autofree char *whole = g_canonicalize_filename (path, NULL);
  const char *rest = g_path_skip_root (whole);
  g_autofree char *root = g_strndup (whole, rest != NULL ? rest - whole : 0);
  g_autofree char *ended = g_build_filename (root, "\\", NULL);

  return g_ascii_strdown (ended, -1);
}

char *
gb_system_complete_path (const char *path, const char *folder)
{
  g_autofree char *base = g_canonicalize_filename (".", folder);

  if (!G_IS_DIR_SEPARATOR (path[0]) || G_IS_DIR_SEPARATOR (path[1]))
    return g_canonicalize_filename (path, base);

  g_autofree char *root = g_strndup (base, g_path_skip_root (base) - base);

  return g_canonicalize_filename (path + 1, root);
}

gboolean
gb_system_would_contact_share (const char *path, const char *trusted_folder)
{
  if (is_local (path, 0))
    return FALSE;
  if (trusted_folder == NULL || !g_path_is_absolute (path))
    return TRUE;

  g_autofree char *root = get_root (path);
  g_autofree char *trusted_root = get_root (trusted_folder);
  /* The "server" of \\?\UNC\ and \\.\UNC\ stands for all servers. */
  const gboolean is_share = starts_at_drive (root)
                              ? !is_local_drive (root[0])
                              : g_str_has_prefix (root, "\\\\") && g_ascii_isalnum (root[2]);

  return !is_share || !g_str_equal (root, trusted_root);
}

static gboolean
has_prefix (const char *path, const char *prefix)
{
  return g_ascii_strncasecmp (path, prefix, strlen (prefix)) == 0;
}

static char *
get_windows_folder (void)
{
  wchar_t folder[MAX_PATH] = L"";

  GetSystemWindowsDirectoryW (folder, G_N_ELEMENTS (folder));
  return g_utf16_to_utf8 (folder, -1, NULL, NULL, NULL);
}

/* Another machine numbers its volumes in its own way, so an unknown one is taken for the system's. */
static char
find_drive (const char *volume, char system_drive)
{
  for (char letter = 'A'; letter <= 'Z'; letter++)
    {
      char device[MAX_PATH];

      if (QueryDosDeviceA ((const char[]){ letter, ':', '\0' }, device, sizeof device) > 0 &&
          g_ascii_strcasecmp (device, volume) == 0)
        return letter;
    }
  return system_drive;
}

static char *
spell_for_this_machine (const char *path)
{
  g_autofree char *windows = get_windows_folder ();

  if (has_prefix (path, "\\SystemRoot\\"))
    return g_strconcat (windows, path + strlen ("\\SystemRoot"), NULL);
  if (has_prefix (path, "\\??\\") || has_prefix (path, "\\\\?\\"))
    return g_strdup (path + 4);
  if (has_prefix (path, VOLUME_PREFIX))
    {
      const char *rest = path + strlen (VOLUME_PREFIX) + strspn (path + strlen (VOLUME_PREFIX), "0123456789");
      g_autofree char *volume = g_strndup (path, rest - path);
      const char drive = has_prefix (rest, "\\Windows\\") ? windows[0] : find_drive (volume, windows[0]);

      return g_strdup_printf ("%c:%s", drive, rest);
    }
  /* Older systems leave the volume out. */
  if (path[0] == '\\' && g_ascii_isalnum (path[1]) && !has_prefix (path, "\\Device\\"))
    return g_strdup_printf ("%c:%s", windows[0], path);
  return g_strdup (path);
}

char *
gb_system_locate_recorded (const char *path)
{
  g_autofree char *own = path != NULL ? spell_for_this_machine (path) : NULL;

  return own != NULL && is_local (own, 0) ? g_canonicalize_filename (own, NULL) : NULL;
}
