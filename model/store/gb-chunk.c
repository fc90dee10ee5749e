#include "model/store/gb-chunk.h"

#include "model/base/gb-hash.h"
#include "model/base/gb-simd.h"
#include <string.h>

#define HEADER_BYTES 9

GB_SIMD static guint8
choose_width (const gint64 *values, guint32 n_rows, gint64 *base)
{
  gint64 low = G_MAXINT64;
  gint64 high = G_MININT64;
  gint64 n_empty = 0;

  for (guint32 i = 0; i < n_rows; i++)
    {
      const gint64 is_empty = values[i] == GB_NULL;
      /* Not gb_blend(), of which GCC makes no vector code here. */
      const gint64 for_low = gb_pick (is_empty, G_MAXINT64, values[i]);

      n_empty += is_empty;
      low = MIN (low, for_low);
      /* An empty cell is less than nearly any value, and else only makes the codes wider. */
      high = MAX (high, values[i]);
    }

  guint64 span = (guint64) high - (guint64) low;

  *base = n_empty == n_rows ? GB_NULL : low;
  if (n_empty == n_rows || (n_empty == 0 && span == 0))
    return 0;
  return span < G_MAXUINT8 ? 1 : span < G_MAXUINT16 ? 2 : span < G_MAXUINT32 ? 4 : 8;
}

#define ENCODE(Code)                                                                                         \
  for (gsize i = 0; i < n_rows; i++)                                                                         \
    {                                                                                                        \
      Code code = (Code) gb_pick (values[i] == GB_NULL, 0, (gint64) ((guint64) values[i] - base + 1));       \
      memcpy (codes + i * sizeof code, &code, sizeof code);                                                  \
    }

#define DECODE(Code, place, choose)                                                                          \
  for (gsize i = 0; i < count; i++)                                                                          \
    {                                                                                                        \
      Code code;                                                                                             \
      memcpy (&code, codes + (place) * sizeof code, sizeof code);                                            \
      values[i] = sizeof code == sizeof base                                                                 \
                    ? (gint64) code                                                                          \
                    : choose (code == 0, GB_NULL, (gint64) ((guint64) base + code - 1));                     \
    }

#define DECODE_ANY_WIDTH(place, choose)                                                                      \
  const guint8 *codes = data + HEADER_BYTES;                                                                 \
  gint64 base;                                                                                               \
                                                                                                             \
  memcpy (&base, data, sizeof base);                                                                         \
  switch (data[sizeof base])                                                                                 \
    {                                                                                                        \
    case 0:                                                                                                  \
      for (gsize i = 0; i < count; i++)                                                                      \
        values[i] = base;                                                                                    \
      break;                                                                                                 \
    case 1:                                                                                                  \
      DECODE (guint8, place, choose);                                                                        \
      break;                                                                                                 \
    case 2:                                                                                                  \
      DECODE (guint16, place, choose);                                                                       \
      break;                                                                                                 \
    case 4:                                                                                                  \
      DECODE (guint32, place, choose);                                                                       \
      break;                                                                                                 \
    default:                                                                                                 \
      DECODE (guint64, place, choose);                                                                       \
    }

GB_SIMD void
gb_chunk_encode (const gint64 *values, guint32 n_rows, GByteArray *out)
{
  gint64 lowest;
  const guint8 width = choose_width (values, n_rows, &lowest);
  const gint64 base = lowest;

  g_byte_array_set_size (out, HEADER_BYTES + n_rows * width);
  memcpy (out->data, &base, sizeof base);
  out->data[sizeof base] = width;

  guint8 *codes = out->data + HEADER_BYTES;

  switch (width)
    {
    case 1:
      ENCODE (guint8);
      break;
    case 2:
      ENCODE (guint16);
      break;
    case 4:
      ENCODE (guint32);
      break;
    default:
      memcpy (codes, values, (gsize) n_rows * width);
    }
}

gboolean
gb_chunk_is_whole (const guint8 *data, gsize size, guint32 n_rows)
{
  const guint8 width = size >= HEADER_BYTES ? data[HEADER_BYTES - 1] : 0;

  return size == HEADER_BYTES + (gsize) n_rows * width && width <= sizeof (gint64) &&
         (width & (width - 1)) == 0;
}

GB_SIMD void
gb_chunk_decode (const guint8 *restrict data, guint32 first, guint32 count, gint64 *restrict values)
{
  DECODE_ANY_WIDTH (first + i, gb_blend);
}

void
gb_chunk_gather (const guint8 *restrict data, const guint16 *places, guint32 count, gint64 *restrict values)
{
  DECODE_ANY_WIDTH (places[i], gb_pick);
}

guint64
gb_chunk_compute_checksum (const char *table, const char *column, guint32 first_row, const guint8 *data,
                           gsize size)
{
  return gb_hash (data, size, gb_hash (table, strlen (table), gb_hash (column, strlen (column), first_row)));
}
