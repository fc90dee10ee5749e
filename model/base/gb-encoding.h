/* The bytes of a text file as UTF-8. A file is UTF-8 unless it says otherwise itself; nothing is guessed. */
#pragma once

#include <glib.h>

#define GB_UTF8_MARK "\xef\xbb\xbf"

/* The encoding that the file's byte order mark or XML declaration names, for g_convert(); else NULL. */
char *gb_encoding_find (const char *data, gsize size);
/* The text without its byte order mark. @length may be NULL. The error names the line of a wrong byte. */
char *gb_encoding_decode (const char *data, gsize size, gsize *length, GError **error);
