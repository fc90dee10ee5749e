/* The lines of a file or a pipe of any size, in UTF-8 unless its start names another encoding. */
#pragma once

#include <gio/gio.h>

/* A line is cut at this length. */
#define GB_MAX_LINE_BYTES ((gsize) 1 << 20)

typedef struct GbLineReader GbLineReader;

GbLineReader *gb_line_reader_new (GInputStream *stream, GCancellable *cancellable);
GbLineReader *gb_line_reader_open (const char *path, GCancellable *cancellable, GError **error);
void gb_line_reader_free (GbLineReader *lines);

/* With its indentation but no space at its end, and the caller's to change until the next call. NULL at the
 * end, and on an error. */
char *gb_line_reader_next (GbLineReader *lines, GError **error);
/* Of the last line: where it began, in bytes of UTF-8, and whether it was too long. */
guint64 gb_line_reader_get_offset (const GbLineReader *lines);
gboolean gb_line_reader_was_cut (const GbLineReader *lines);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbLineReader, gb_line_reader_free)
