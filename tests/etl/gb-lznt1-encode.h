#pragma once

#include <glib.h>

/* Appends @in as LZNT1 (MS-XCA 2.5). */
void gb_lznt1_encode (const guint8 *in, gsize size, GByteArray *out);
