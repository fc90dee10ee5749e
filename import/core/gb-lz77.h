#pragma once

#include <glib.h>
#include <string.h>

/* Decodes "Plain LZ77" (MS-XCA 2.4) until @out is full, @in ends or a match is impossible.
 * Returns the number of bytes decoded. The rest of @out may have changed too. */
gsize gb_lz77_decode (const guint8 *in, gsize in_size, guint8 *out, gsize out_size);

/* It may write on after the match, within @room. */
static inline void
gb_lz77_copy_match (guint8 *to, gsize distance, gsize length, gsize room)
{
  enum
  {
    WIDE_COPY = 16
  };
  const guint8 *from = to - distance;

  if (distance >= MIN (length, WIDE_COPY) && length + WIDE_COPY <= room)
    for (gsize i = 0; i < length; i += WIDE_COPY)
      {
        guint8 piece[WIDE_COPY];

        memcpy (piece, from + i, sizeof piece);
        memcpy (to + i, piece, sizeof piece);
      }
  else
    for (gsize i = 0; i < length; i++)
      to[i] = from[i];
}
