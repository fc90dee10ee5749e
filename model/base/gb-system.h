/* What differs between systems, besides files and memory: starting a program, its folders, and what the
 * system has to offer. platform/ has the code. */
#pragma once

#include <gio/gio.h>

/* The first call of a program. It sets up the standard streams and the user's folders. */
void gb_system_start (void);
/* NULL if it is not known. */
char *gb_system_get_program_folder (void);
char *gb_system_get_locale_folder (void);
/* Where the programs of libexec/ may be, the likeliest first. */
char **gb_system_list_reader_folders (void);
/* From now on, texts are not translated. */
void gb_system_stop_translating (void);
/* Calls @func in the main loop when the program is asked to end, as by Ctrl+C. */
void gb_system_watch_for_end (GSourceFunc func, gpointer user_data);
/* Shows why the window cannot start, if nobody can read standard error. */
void gb_system_alert (const char *message);
/* Takes @descriptor, as the standard error of the programs that @launcher starts. */
void gb_system_redirect_errors (GSubprocessLauncher *launcher, int descriptor);

/* Makes a write to a pipe that nobody reads any more an error, and not the end of the process. */
void gb_system_survive_closed_pipes (void);

/* g_canonicalize_filename(), which on Windows also gives a path such as \a the drive of @folder. */
char *gb_system_complete_path (const char *path, const char *folder);
/* Absolute, and with no symbolic link in it; NULL if there is no such file. */
char *gb_system_resolve_path (const char *path);
/* g_rename(), which also replaces a file that Goldbar has open. */
int gb_system_rename (const char *from, const char *to);
/* When the file was last written, as g_get_real_time() counts; 0 if that cannot be read. */
gint64 gb_system_read_modified_us (const char *path);

/* Whether merely looking for the absolute @path could make the system log on to a server that it names, with
 * the user's credentials. The share of @trusted_folder, which may be NULL, does not count. Nothing is
 * contacted to find out. */
gboolean gb_system_would_contact_share (const char *path, const char *trusted_folder);
/* Where a file of a Windows trace, such as \Device\HarddiskVolume3\a.dll, would be on this machine's own
 * disks. NULL if it cannot be there. */
char *gb_system_locate_recorded (const char *path);

/* The binary with the schemas of the event provider @guid; or System32, on a Windows with no register of
 * them. NULL if there is none. */
char *gb_system_find_provider (const char *guid);
/* The store of symbols that WPA fills, or NULL. */
char *gb_system_find_shared_symbols (void);
/* Those of an installed WPA that exist: the user's own, and its catalog. */
char **gb_system_list_wpa_folders (void);

/* FALSE too where the toolkit follows the system's style itself. */
gboolean gb_system_prefers_dark (void);
/* Calls @func in the main loop whenever that may have changed. */
void gb_system_watch_style (GSourceFunc func, gpointer user_data);
