#include "tests/etl/gb-lznt1-encode.h"

#define CHUNK_BYTES 4096
#define MIN_MATCH 3
#define N_SLOTS 1024

static void
put (GByteArray *out, guint16 value, guint size)
{
  guint16 little = GUINT16_TO_LE (value);

  g_byte_array_append (out, (const guint8 *) &little, size);
}

static void
encode_chunk (const guint8 *in, guint size, GByteArray *out)
{
  guint last_seen[N_SLOTS] = { 0 };
  guint flags_at = 0;

  for (guint at = 0, n_tokens = 0; at < size; n_tokens++)
    {
      guint *slot =
        &last_seen[at + MIN_MATCH <= size ? (in[at] * 33 * 33 + in[at + 1] * 33 + in[at + 2]) % N_SLOTS : 0];
      guint distance = at - *slot;
      guint length_bits = 12;
      guint length = 0;

      for (guint reach = 16; reach < at; reach *= 2)
        length_bits--;
      while (distance > 0 && at + length < size && length < (1u << length_bits) + MIN_MATCH - 1 &&
             in[at + length] == in[at + length - distance])
        length++;
      *slot = at;
      if (n_tokens % 8 == 0)
        {
          flags_at = out->len;
          put (out, 0, 1);
        }
      out->data[flags_at] |= (length >= MIN_MATCH) << n_tokens % 8;
      if (length >= MIN_MATCH)
        put (out, (distance - 1) << length_bits | (length - MIN_MATCH), 2);
      else
        put (out, in[at], 1);
      at += length >= MIN_MATCH ? length : 1;
    }
}

void
gb_lznt1_encode (const guint8 *in, gsize size, GByteArray *out)
{
  g_autoptr (GByteArray) packed = g_byte_array_new ();

  for (gsize at = 0; at < size; at += CHUNK_BYTES)
    {
      guint plain_size = MIN (CHUNK_BYTES, size - at);

      encode_chunk (in + at, plain_size, g_byte_array_set_size (packed, 0));

      gboolean shrinks = packed->len < plain_size;

      put (out, (shrinks ? 0xb000 : 0x3000) | (MIN (packed->len, plain_size) - 1), 2);
      g_byte_array_append (out, shrinks ? packed->data : in + at, MIN (packed->len, plain_size));
    }
}
