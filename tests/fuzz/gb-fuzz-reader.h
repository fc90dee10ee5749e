#pragma once

#include <glib.h>

/* Gives @data to the reader of @format, with a builder that stores nothing. If the format has parts, the text
 * GB_FUZZ_SEPARATOR ends one file and begins the next. */
gboolean gb_fuzz_read (const char *format, const guint8 *data, gsize size);

#define GB_FUZZ_SEPARATOR "-- next file --"
