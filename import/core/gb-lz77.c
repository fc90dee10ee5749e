#include "import/core/gb-lz77.h"

#include "import/core/gb-cursor.h"

#define MIN_MATCH 3
#define FLAG_BITS 32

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
  const guint64 end_mark = G_GUINT64_CONSTANT (1) << 63;
  GbCursor input = { in, in_size };
  guint64 flags = end_mark; /* from the top: those that are left, and then a 1 */
  int spare_nibble = -1;
  gsize done = 0;

  while (done < out_size && input.size > 0)
    {
      /* All the literals before the next match are copied at once. */
      gsize n_literals = __builtin_clzll (flags);

      flags <<= n_literals;
      if (G_LIKELY (input.size > FLAG_BITS && out_size - done > FLAG_BITS))
        memcpy (out + done, input.data, FLAG_BITS);
      else
        {
          n_literals = MIN (n_literals, MIN (input.size, out_size - done));
          memcpy (out + done, input.data, n_literals);
        }
      gb_cursor_take (&input, n_literals);
      done += n_literals;
      if (flags == end_mark)
        {
          flags = (guint64) gb_cursor_u32 (&input) << FLAG_BITS | end_mark >> FLAG_BITS;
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
      flags <<= 1;
    }
  return done;
}
