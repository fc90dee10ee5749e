#pragma once

#include <glib.h>

/* Each block of 64 KiB starts with the lengths of its 512 codes, in 4 bits each. */
#define GB_HUFFMAN_TABLE_BYTES 256

/* Decodes "LZ77+Huffman" (MS-XCA 2.2) until @out is full, @in ends, or a table or a match is impossible.
 * Returns the number of bytes decoded. */
gsize gb_lz77_huffman_decode (const guint8 *in, gsize in_size, guint8 *out, gsize out_size);
