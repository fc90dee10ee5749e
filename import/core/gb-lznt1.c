#include "import/core/gb-lznt1.h"

#include "import/core/gb-cursor.h"

#define CHUNK_BYTES 4096
#define MIN_MATCH 3

enum
{
  CHUNK_SIZE_MASK = 0x0fff,
  CHUNK_SIGNATURE_MASK = 0x7000,
  CHUNK_SIGNATURE = 0x3000,
  CHUNK_IS_COMPRESSED = 0x8000
};

/* A match's 16 bits give the distance as many as it can need this far into the chunk, and the length the
 * rest. */
static gsize
decode_chunk (GbCursor *in, guint8 *out, gsize room)
{
  gsize done = 0;

  while (in->size > 0 && done < room)
    for (guint flags = gb_cursor_u8 (in) | 0x100; flags > 1 && in->size > 0 && done < room; flags >>= 1)
      {
        if (!(flags & 1))
          {
            out[done++] = gb_cursor_u8 (in);
            continue;
          }

        guint length_bits = 16 - MAX (4, done > 0 ? g_bit_storage (done - 1) : 0);
        guint16 match = gb_cursor_u16 (in);
        gsize distance = (match >> length_bits) + 1;
        gsize length = (match & ((1u << length_bits) - 1)) + MIN_MATCH;

        in->overrun |= distance > done;
        if (in->overrun)
          return done;
        for (gsize end = MIN (done + length, room); done < end; done++)
          out[done] = out[done - distance];
      }
  return done;
}

gsize
gb_lznt1_decode (const guint8 *in, gsize in_size, guint8 *out, gsize out_size)
{
  GbCursor input = { in, in_size };
  gsize done = 0;

  while (done < out_size)
    {
      guint16 header = gb_cursor_u16 (&input);
      gsize stored = MIN ((gsize) (header & CHUNK_SIZE_MASK) + 1, input.size);
      GbCursor chunk = { gb_cursor_take (&input, stored), stored };
      gsize room = MIN (CHUNK_BYTES, out_size - done);

      if ((header & CHUNK_SIGNATURE_MASK) != CHUNK_SIGNATURE || stored == 0)
        break;
      if (header & CHUNK_IS_COMPRESSED)
        done += decode_chunk (&chunk, out + done, room);
      else
        {
          memcpy (out + done, chunk.data, MIN (stored, room));
          done += MIN (stored, room);
        }
      if (chunk.overrun)
        break;
    }
  return done;
}
