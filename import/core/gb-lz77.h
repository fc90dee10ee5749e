#pragma once

#include <glib.h>
#include <string.h>

/* Decodes "Plain LZ77" (MS-XCA 2.4) until @out is full, @in ends or a match is impossible.
 * Returns the number of bytes decoded. */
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

  if (distance >= WIDE_COPY && length + WIDE_COPY <= room)
    for (gsize i = 0; i < length; i += WIDE_COPY)
      memcpy (to + i, from + i, WIDE_COPY);
  else
    for (gsize i = 0; i < length; i++)
      to[i] = from[i];
}
