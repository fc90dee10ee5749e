/* The lines of a file or a pipe, in UTF-8 or, with a byte-order mark, UTF-16. */
#pragma once

#include <gio/gio.h>

typedef struct GbPerfLines GbPerfLines;

GbPerfLines *gb_perf_lines_new (GInputStream *stream, GCancellable *cancellable);
void gb_perf_lines_free (GbPerfLines *lines);

/* With its indentation but no space at its end, and valid until the next call. A line of over 64 KB is cut.
 * NULL at the end, and on an error. */
const char *gb_perf_lines_next (GbPerfLines *lines, GError **error);
/* Where the last line began, in bytes of UTF-8. */
guint64 gb_perf_lines_get_offset (const GbPerfLines *lines);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbPerfLines, gb_perf_lines_free)
