#pragma once

#include <glib.h>

/* Appends @in as "Plain LZ77" (MS-XCA 2.3). */
void gb_lz77_encode (const guint8 *in, gsize size, GByteArray *out);

#define GB_LZ77_N_SLOTS 4096

/* Returns the length of a repeat at @at, up to @end. @last_seen has GB_LZ77_N_SLOTS, which start at 0. */
gsize gb_lz77_find_match (gsize *last_seen, const guint8 *in, gsize at, gsize end, gsize max_distance,
                          gsize *distance);
