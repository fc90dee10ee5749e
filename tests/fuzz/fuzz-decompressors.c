/* The input is the size to decode, as a u16, and the compressed bytes. Each decoder gets it. */
#include "app/demo/gb-lz77-encode.h"
#include "import/core/gb-cursor.h"
#include "import/core/gb-lz77-huffman.h"
#include "import/core/gb-lz77.h"
#include "import/core/gb-lznt1.h"
#include "tests/etl/gb-lz77-huffman-encode.h"
#include "tests/etl/gb-lznt1-encode.h"
#include "tests/fuzz/gb-fuzz-trace.h"
#include "tests/fuzz/gb-fuzz.h"

#define SIZE_BYTES 2

typedef struct
{
  void (*encode) (const guint8 *in, gsize size, GByteArray *out);
  gsize (*decode) (const guint8 *in, gsize in_size, guint8 *out, gsize out_size);
} Codec;

static const Codec codecs[] = { { gb_lz77_encode, gb_lz77_decode },
                                { gb_lznt1_encode, gb_lznt1_decode },
                                { gb_lz77_huffman_encode, gb_lz77_huffman_decode } };

/* What was in the buffer before must not show in the result. Returns whether the buffer was filled. */
static gboolean
decode_twice (const Codec *codec, const guint8 *in, gsize in_size, gsize out_size)
{
  g_autofree guint8 *over_zeros = g_malloc0 (out_size);
  g_autofree guint8 *over_ones = memset (g_malloc (out_size), 0xff, out_size);
  const gsize n_decoded = codec->decode (in, in_size, over_zeros, out_size);
  const gsize n_decoded_again = codec->decode (in, in_size, over_ones, out_size);

  g_assert_cmpuint (n_decoded, <=, out_size);
  g_assert_cmpmem (over_zeros, n_decoded, over_ones, n_decoded_again);
  return n_decoded == out_size;
}

static void
check_round_trip (const Codec *codec, const guint8 *data, gsize size)
{
  g_autoptr (GByteArray) packed = g_byte_array_new ();
  g_autofree guint8 *unpacked = g_malloc (size);

  codec->encode (data, size, packed);

  const gsize n_decoded = codec->decode (packed->data, packed->len, unpacked, size);

  g_assert_cmpmem (unpacked, n_decoded, data, size);
}

static gboolean
run (const guint8 *data, gsize size)
{
  gboolean is_accepted = FALSE;

  if (size < SIZE_BYTES || gb_read_u16 (data) == 0)
    return FALSE;
  for (gsize i = 0; i < G_N_ELEMENTS (codecs); i++)
    {
      is_accepted |= decode_twice (&codecs[i], data + SIZE_BYTES, size - SIZE_BYTES, gb_read_u16 (data));
      check_round_trip (&codecs[i], data, size);
    }
  return is_accepted;
}

static void
add_seeds (GPtrArray *seeds)
{
  g_autoptr (GBytes) trace = gb_fuzz_trace_write ((GbWriterOptions){ 0 });

  for (gsize i = 0; i < G_N_ELEMENTS (codecs); i++)
    for (gsize size = 100; size <= MIN (g_bytes_get_size (trace), G_MAXUINT16); size *= 3)
      {
        GByteArray *seed = g_byte_array_set_size (g_byte_array_new (), SIZE_BYTES);

        gb_etl_store (seed->data, size, SIZE_BYTES);
        codecs[i].encode (g_bytes_get_data (trace, NULL), size, seed);
        g_ptr_array_add (seeds, g_byte_array_free_to_bytes (seed));
      }
}

const GbFuzzTarget gb_fuzz_decompressors = { "decompressors", run, add_seeds, 3000 };
