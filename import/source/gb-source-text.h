/* A source file's bytes and lines. */
#pragma once

#include <glib.h>

#define GB_MOST_SOURCE_BYTES (16 << 20)

GBytes *gb_source_text_read (const char *path, GError **error);

/* @checksum is in hex, and its length tells its kind. The file may have been checked out with other line
 * ends. */
gboolean gb_source_text_has_checksum (GBytes *bytes, const char *checksum);

/* Sets @lines to printable UTF-8. Fails, and leaves them, if it is no text. */
gboolean gb_source_text_split (GBytes *bytes, GPtrArray *lines, GError **error);
