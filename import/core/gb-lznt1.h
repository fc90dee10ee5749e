#pragma once

#include <glib.h>

/* Decodes LZNT1 (MS-XCA 2.5) until @out is full, @in ends or a chunk is impossible. Returns the number of
 * bytes decoded. */
gsize gb_lznt1_decode (const guint8 *in, gsize in_size, guint8 *out, gsize out_size);
