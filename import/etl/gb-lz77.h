#pragma once

#include <glib.h>

/* Decodes "Plain LZ77" (MS-XCA 2.4) until @out is full, @in ends or a match is impossible.
 * Returns the number of bytes decoded. */
gsize gb_lz77_decode (const guint8 *in, gsize in_size, guint8 *out, gsize out_size);
