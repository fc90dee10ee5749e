/* The few system calls that GLib does not wrap. A port replaces this one file. */
#pragma once

#include <gio/gio.h>

/* A file for positioned reads and writes, which any number of threads may share. Errors name the file. */
typedef struct GbFile GbFile;

GbFile *gb_file_open (const char *path, GError **error);
/* A nameless file in @folder, which is gone once it is closed, or the process is killed. */
GbFile *gb_file_new_scratch (const char *folder, GError **error);
void gb_file_close (GbFile *file);

const char *gb_file_get_name (const GbFile *file);
guint64 gb_file_get_size (const GbFile *file);
/* A text that differs once the file has been written to or replaced. */
char *gb_file_get_version (const GbFile *file);
/* Fails if the file has been written to since it was opened. */
gboolean gb_file_check_unchanged (const GbFile *file, GError **error);
/* A path that another program can open, even if the file has no name. */
char *gb_file_get_path (const GbFile *file);
/* For messages. */
void gb_file_set_name (GbFile *file, const char *name);
/* Claims the file until it is closed or the process dies. FALSE if another claim holds. */
gboolean gb_file_try_lock (const GbFile *file);

/* Fails unless all @size bytes are there. */
gboolean gb_file_read (const GbFile *file, guint64 offset, void *data, gsize size, GError **error);
gboolean gb_file_write (const GbFile *file, guint64 offset, const void *data, gsize size, GError **error);
/* For a scratch file that is not shared yet. */
gboolean gb_file_append (GbFile *file, const void *data, gsize size, GError **error);

/* Zeroed memory for g_free(), in huge pages if it is large: page faults are most of the cost of a big array.
 */
void *gb_platform_new_array (gsize n_items, gsize item_size);

guint64 gb_platform_measure_memory (void);
/* From now on, large arrays go back to the system when they are freed, and small ones are kept for reuse. */
void gb_platform_tune_allocator (void);
/* For a program that does the same work over and over: from now on, all but huge arrays are kept for reuse.
 */
void gb_platform_keep_free_memory (void);
/* Gives the system the pages of freed blocks, which the allocator keeps for the thread that made them. */
void gb_platform_release_free_memory (void);
/* From 0 to 19, for good. */
void gb_platform_lower_thread_priority (int niceness);

/* Whether the absolute @path lies on a network share, or where one is mounted on demand. It is not touched.
 */
gboolean gb_platform_is_remote (const char *path);

gboolean gb_platform_stderr_is_terminal (void);
/* Makes a write past the user's limit on file sizes an error, and not the end of the process. */
void gb_platform_survive_size_limit (void);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbFile, gb_file_close)
