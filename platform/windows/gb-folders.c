/* Where Windows, WPA and Goldbar itself keep their files. */
#include "model/base/gb-system.h"
#include "platform/windows/gb-win32.h"

#define PUBLISHERS_KEY L"SOFTWARE\\Microsoft\\Windows\\CurrentVersion\\WINEVT\\Publishers"
#define KITS_KEY L"SOFTWARE\\Microsoft\\Windows Kits\\Installed Roots"

char *
gb_system_get_program_folder (void)
{
  wchar_t path[4096];
  g_autofree char *program = GetModuleFileNameW (NULL, path, G_N_ELEMENTS (path)) > 0
                               ? g_utf16_to_utf8 (path, -1, NULL, NULL, NULL)
                               : NULL;

  return program != NULL ? g_path_get_dirname (program) : NULL;
}

char *
gb_system_get_locale_folder (void)
{
  g_autofree char *installed = g_win32_get_package_installation_directory_of_module (NULL);

  return g_build_filename (installed, "share", "locale", NULL);
}

/* Only the program's own, as any user may be able to make a folder beside it. */
char **
gb_system_list_reader_folders (void)
{
  g_autofree char *own = gb_system_get_program_folder ();

  return g_strdupv ((char *[]){ own, NULL });
}

/* Takes @path. */
static char *
keep_if_folder (char *path)
{
  if (path != NULL && !g_file_test (path, G_FILE_TEST_IS_DIR))
    g_clear_pointer (&path, g_free);
  return path;
}

char *
gb_system_find_provider (const char *guid)
{
  g_autofree char *name = g_strdup_printf ("{%s}", guid);
  g_autofree wchar_t *wide_name = g_utf8_to_utf16 (name, -1, NULL, NULL, NULL);
  HKEY publishers;

  if (RegOpenKeyExW (HKEY_LOCAL_MACHINE, PUBLISHERS_KEY, 0, KEY_READ, &publishers) != ERROR_SUCCESS)
    return gb_system_locate_recorded ("\\SystemRoot\\System32");

  g_autofree char *binary = gb_win32_read_registry (publishers, wide_name, L"ResourceFileName", 0);

  RegCloseKey (publishers);
  return gb_system_locate_recorded (binary);
}

char *
gb_system_find_shared_symbols (void)
{
  return keep_if_folder (gb_system_locate_recorded ("C:\\Symbols"));
}

static void
add_folder (GStrvBuilder *folders, const char *parent, const char *name)
{
  g_autofree char *folder = parent != NULL ? keep_if_folder (g_build_filename (parent, name, NULL)) : NULL;

  if (folder != NULL)
    g_strv_builder_add (folders, folder);
}

char **
gb_system_list_wpa_folders (void)
{
  g_autoptr (GStrvBuilder) folders = g_strv_builder_new ();
  g_autofree char *kits =
    gb_win32_read_registry (HKEY_LOCAL_MACHINE, KITS_KEY, L"KitsRoot10", RRF_SUBKEY_WOW6432KEY);

  if (kits == NULL && g_getenv ("ProgramFiles(x86)") != NULL)
    kits = g_build_filename (g_getenv ("ProgramFiles(x86)"), "Windows Kits", "10", NULL);
  add_folder (folders, g_get_user_special_dir (G_USER_DIRECTORY_DOCUMENTS), "WPA Files");
  add_folder (folders, g_getenv ("LOCALAPPDATA"), "Windows Performance Analyzer");
  add_folder (folders, kits, "Windows Performance Toolkit\\Catalog");
  return g_strv_builder_end (folders);
}
