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
gint64 gb_file_get_modified_ns (const GbFile *file);

/* Fails unless all @size bytes are there. */
gboolean gb_file_read (const GbFile *file, guint64 offset, void *data, gsize size, GError **error);
gboolean gb_file_write (const GbFile *file, guint64 offset, const void *data, gsize size, GError **error);

/* Zeroed memory for g_free(), in huge pages if it is large: page faults are most of the cost of a big array.
 */
void *gb_platform_new_array (gsize n_items, gsize item_size);

gboolean gb_platform_stderr_is_terminal (void);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbFile, gb_file_close)
