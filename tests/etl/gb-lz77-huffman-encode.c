#include "tests/etl/gb-lz77-huffman-encode.h"

#include "app/demo/gb-lz77-encode.h"

#define BLOCK_BYTES 65536
#define N_SYMBOLS 512
#define FIRST_MATCH 256
#define MIN_MATCH 3
#define MAX_DISTANCE 65535

typedef struct
{
  GByteArray *out;
  guint16 codes[N_SYMBOLS];
  guint words_at[2]; /* the decoder reads two words ahead, so their places are kept free */
  guint32 word;
  guint n_bits;
} Encoder;

static guint
get_code_length (guint symbol)
{
  if (symbol < FIRST_MATCH)
    return symbol == 0 ? 2 : 9;
  return symbol < FIRST_MATCH + 60 ? 8 : symbol < FIRST_MATCH + 152 ? 13 : 14;
}

/* Returns where it went. */
static guint
put (Encoder *encoder, guint16 value, guint size)
{
  const guint16 little = GUINT16_TO_LE (value);

  return g_byte_array_append (encoder->out, (const guint8 *) &little, size)->len - size;
}

static void
store_word (Encoder *encoder, guint16 word)
{
  encoder->out->data[encoder->words_at[0]] = word & 0xff;
  encoder->out->data[encoder->words_at[0] + 1] = word >> 8;
}

static void
put_bits (Encoder *encoder, guint32 value, guint count)
{
  encoder->word = encoder->word << count | value;
  encoder->n_bits += count;
  if (encoder->n_bits <= 16)
    return;
  encoder->n_bits -= 16;
  store_word (encoder, encoder->word >> encoder->n_bits);
  encoder->words_at[0] = encoder->words_at[1];
  encoder->words_at[1] = put (encoder, 0, 2);
}

static void
put_symbol (Encoder *encoder, guint symbol)
{
  put_bits (encoder, encoder->codes[symbol], get_code_length (symbol));
}

static void
put_match (Encoder *encoder, guint32 distance, guint32 length)
{
  const guint32 excess = length - MIN_MATCH;
  const guint n_bits = g_bit_storage (distance) - 1;

  put_symbol (encoder, FIRST_MATCH + 16 * n_bits + MIN (excess, 15));
  if (excess >= 15)
    put (encoder, MIN (excess - 15, 255), 1);
  if (excess >= 15 + 255)
    put (encoder, excess, 2);
  put_bits (encoder, distance - (1u << n_bits), n_bits);
}

static void
put_block (Encoder *encoder, gsize *last_seen, const guint8 *in, gsize at, gsize size)
{
  const gsize end = MIN (at + BLOCK_BYTES, size);

  for (guint symbol = 0; symbol < N_SYMBOLS; symbol += 2)
    put (encoder, get_code_length (symbol) | get_code_length (symbol + 1) << 4, 1);
  encoder->words_at[0] = put (encoder, 0, 2);
  encoder->words_at[1] = put (encoder, 0, 2);
  encoder->n_bits = 0;
  while (at < end)
    {
      gsize distance;
      const gsize length = gb_lz77_find_match (last_seen, in, at, end, MAX_DISTANCE, &distance);

      if (length >= MIN_MATCH)
        put_match (encoder, distance, length);
      else
        put_symbol (encoder, in[at]);
      at += length >= MIN_MATCH ? length : 1;
    }
  /* The first match symbol also ends the stream. */
  if (end == size)
    put_symbol (encoder, FIRST_MATCH);
  store_word (encoder, encoder->word << (16 - encoder->n_bits));
}

void
gb_lz77_huffman_encode (const guint8 *in, gsize size, GByteArray *out)
{
  g_autofree gsize *last_seen = g_new0 (gsize, GB_LZ77_N_SLOTS);
  Encoder encoder = { out };

  for (guint length = 1, code = 0; length <= 15; length++, code <<= 1)
    for (guint symbol = 0; symbol < N_SYMBOLS; symbol++)
      if (get_code_length (symbol) == length)
        encoder.codes[symbol] = code++;
  for (gsize at = 0; at < size; at += BLOCK_BYTES)
    put_block (&encoder, last_seen, in, at, size);
}
