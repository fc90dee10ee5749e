/* The encoding of one column of one chunk:
 *
 *   base i64, width u8, then one code of `width` bytes for each row, in this machine's byte order
 *
 * A value is base + code - 1, and code 0 is an empty cell. With width 0 every value is base; with width 8 the
 * codes are the values themselves. */
#pragma once

#include <glib.h>

#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
/* So that a tiny trace has several chunks, and costs no large allocations, which are slow under ASan. */
#define GB_CHUNK_ROWS 8
#else
#define GB_CHUNK_ROWS 65536
#endif

/* The most long rows that a chunk has; gb-store.h. */
#define GB_MOST_LONG_ROWS MAX (GB_CHUNK_ROWS / 64, 1)

/* An empty cell. Not G_MININT64, which is a common event keyword; this is no time, size, id or valid address.
 */
#define GB_NULL (G_MININT64 + 0x6e756c6c)

void gb_chunk_encode (const gint64 *values, guint32 n_rows, GByteArray *out);
gboolean gb_chunk_is_whole (const guint8 *data, gsize size, guint32 n_rows);
/* These two take @count values from a chunk that is whole: those from @first on, or those at @places. */
void gb_chunk_decode (const guint8 *data, guint32 first, guint32 count, gint64 *values);
void gb_chunk_gather (const guint8 *data, const guint16 *places, guint32 count, gint64 *values);

/* It covers the chunk's place too, as a damaged index could lead to another chunk that is whole. */
guint64 gb_chunk_compute_checksum (const char *table, const char *column, guint32 first_row,
                                   const guint8 *data, gsize size);
