#pragma once

#include <glib.h>

/* Appends @in as "Plain LZ77" (MS-XCA 2.3). */
void gb_lz77_encode (const guint8 *in, gsize size, GByteArray *out);
