#pragma once

#include <glib.h>

/* Appends @in as "LZ77+Huffman" (MS-XCA 2.1), with one fixed table that has short codes and long ones. */
void gb_lz77_huffman_encode (const guint8 *in, gsize size, GByteArray *out);
