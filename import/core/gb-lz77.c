#include "import/core/gb-lz77.h"

#include "import/core/gb-cursor.h"

#define MIN_MATCH 3

/* A length continues in ever wider fields while each is all ones. Two matches share the byte of their
 * nibbles. */
static guint64
read_long_length (GbCursor *in, int *spare_nibble)
{
  guint64 length = *spare_nibble;

  if (*spare_nibble >= 0)
    *spare_nibble = -1;
  else
    {
      guint8 nibbles = gb_cursor_u8 (in);

      length = nibbles & 15;
      *spare_nibble = nibbles >> 4;
    }
  if (length < 15)
    return length + 7;
  length = gb_cursor_u8 (in);
  if (length < 255)
    return length + 15 + 7;
  length = gb_cursor_u16 (in);
  return length != 0 ? length : gb_cursor_u32 (in);
}

gsize
gb_lz77_decode (const guint8 *in, gsize in_size, guint8 *out, gsize out_size)
{
  GbCursor input = { in, in_size };
  guint32 flags = 0;
  guint n_flags = 0;
  int spare_nibble = -1;
  gsize done = 0;

  while (done < out_size)
    {
      if (n_flags == 0)
        {
          flags = gb_cursor_u32 (&input);
          n_flags = 32;
        }
      if (input.size == 0)
        break;
      if (!(flags >> --n_flags & 1))
        {
          out[done++] = gb_cursor_u8 (&input);
          continue;
        }

      guint16 match = gb_cursor_u16 (&input);
      gsize distance = (match >> 3) + 1;
      guint64 length =
        MIN_MATCH + ((match & 7) < 7 ? (guint64) (match & 7) : read_long_length (&input, &spare_nibble));

      if (input.overrun || distance > done)
        break;
      length = MIN (length, out_size - done);
      gb_lz77_copy_match (out + done, distance, length, out_size - done);
      done += length;
    }
  return done;
}
