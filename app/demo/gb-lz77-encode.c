#include "app/demo/gb-lz77-encode.h"

#define MIN_MATCH 3
#define MAX_DISTANCE 8192

typedef struct
{
  GByteArray *out;
  guint flags_at;
  guint n_flags;
  guint nibble_at; /* of a byte whose high half is free, or 0 */
} Encoder;

static void
put (Encoder *encoder, guint32 value, guint size)
{
  guint32 little = GUINT32_TO_LE (value);

  g_byte_array_append (encoder->out, (const guint8 *) &little, size);
}

static void
put_flag (Encoder *encoder, gboolean is_match)
{
  if (encoder->n_flags == 32)
    {
      encoder->flags_at = encoder->out->len;
      encoder->n_flags = 0;
      put (encoder, 0, 4);
    }

  guint bit = 31 - encoder->n_flags++;

  encoder->out->data[encoder->flags_at + bit / 8] |= is_match << bit % 8;
}

static void
put_match (Encoder *encoder, guint32 distance, guint32 length)
{
  guint32 excess = length - MIN_MATCH;

  put (encoder, (distance - 1) << 3 | MIN (excess, 7), 2);
  if (excess < 7)
    return;
  if (encoder->nibble_at != 0)
    {
      encoder->out->data[encoder->nibble_at] |= MIN (excess - 7, 15) << 4;
      encoder->nibble_at = 0;
    }
  else
    {
      encoder->nibble_at = encoder->out->len;
      put (encoder, MIN (excess - 7, 15), 1);
    }
  if (excess >= 22)
    put (encoder, MIN (excess - 22, 255), 1);
  if (excess >= 22 + 255)
    put (encoder, excess <= G_MAXUINT16 ? excess : 0, 2);
  if (excess > G_MAXUINT16)
    put (encoder, excess, 4);
}

gsize
gb_lz77_find_match (gsize *last_seen, const guint8 *in, gsize at, gsize end, gsize max_distance,
                    gsize *distance)
{
  gsize *slot =
    &last_seen[at + MIN_MATCH <= end ? (in[at] * 33 * 33 + in[at + 1] * 33 + in[at + 2]) % GB_LZ77_N_SLOTS
                                     : 0];
  gsize length = 0;

  *distance = at - *slot;
  while (*distance > 0 && *distance <= max_distance && at + length < end &&
         in[at + length] == in[at + length - *distance])
    length++;
  *slot = at;
  return length;
}

void
gb_lz77_encode (const guint8 *in, gsize size, GByteArray *out)
{
  g_autofree gsize *last_seen = g_new0 (gsize, GB_LZ77_N_SLOTS);
  Encoder encoder = { out, .n_flags = 32 };

  for (gsize at = 0; at < size;)
    {
      gsize distance;
      const gsize length = gb_lz77_find_match (last_seen, in, at, size, MAX_DISTANCE, &distance);

      put_flag (&encoder, length >= MIN_MATCH);
      if (length >= MIN_MATCH)
        put_match (&encoder, distance, length);
      else
        put (&encoder, in[at], 1);
      at += length >= MIN_MATCH ? length : 1;
    }
  /* A match with no bytes ends the stream. */
  do
    put_flag (&encoder, TRUE);
  while (encoder.n_flags < 32);
}
