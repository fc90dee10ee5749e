#include "tests/fuzz/gb-mutate.h"

#include <string.h>

#define MAX_CHANGES 4
#define MAX_STRETCH_BITS 16
#define HEAD_BYTES 512
#define SECTOR_BYTES 4096
#define SECTOR_HEAD_BYTES 128

static guint
pick (GRand *random, guint count)
{
  return g_rand_int (random) % count;
}

/* Headers are at the start of a file and of its buffers or pages, and an archive's list is at its end. Evenly
 * spread changes would seldom hit them. */
static guint
pick_place (GRand *random, const GByteArray *data)
{
  const guint anywhere = pick (random, data->len);

  switch (pick (random, 8))
    {
    case 0:
      return anywhere % HEAD_BYTES;
    case 1:
      return data->len - 1 - anywhere % HEAD_BYTES;
    case 2:
      return anywhere - anywhere % SECTOR_BYTES + anywhere % SECTOR_HEAD_BYTES;
    default:
      return anywhere;
    }
}

/* From 1 to @max; short ones as often as long ones. */
static guint
pick_length (GRand *random, guint max)
{
  const guint scale = 1U << pick (random, MAX_STRETCH_BITS + 1);

  return 1 + pick (random, MIN (scale, max));
}

static void
flip_bits (GRand *random, GByteArray *data)
{
  for (guint n = pick_length (random, 1 + data->len / 1024); n > 0; n--)
    {
      const guint at = pick_place (random, data);

      data->data[at] ^= 1U << pick (random, 8);
    }
}

static void
overwrite_stretch (GRand *random, GByteArray *data)
{
  const guint start = pick_place (random, data);
  const guint end = start + pick_length (random, data->len - start);
  const guint filling = pick (random, 3);

  for (guint i = start; i < end; i++)
    data->data[i] = filling == 0 ? 0 : filling == 1 ? 0xff : (guint8) g_rand_int (random);
}

void
gb_mutate_number (guint8 *data, gsize size, gsize place, GRand *random)
{
  const guint width = 2U << pick (random, 3);
  const guint64 top_bit = G_GUINT64_CONSTANT (1) << (8 * width - 1);
  const guint64 extremes[] = { 0, 1, top_bit - 1, top_bit, G_MAXUINT64 - 7, G_MAXUINT64, size + 1 };
  const guint64 number = extremes[pick (random, G_N_ELEMENTS (extremes))];
  const gsize start = place / width * width;

  for (guint i = 0; i < width && start + i < size; i++)
    data[start + i] = (guint8) (number >> 8 * i);
}

static void
write_hostile_size (GRand *random, GByteArray *data)
{
  gb_mutate_number (data->data, data->len, pick_place (random, data), random);
}

static void
cut_end (GRand *random, GByteArray *data)
{
  g_byte_array_set_size (data, 1 + pick_place (random, data));
}

static void
remove_stretch (GRand *random, GByteArray *data)
{
  const guint start = pick_place (random, data);

  if (start > 0)
    g_byte_array_remove_range (data, start, pick_length (random, data->len - start));
}

/* Copies a stretch over another place, or inserts it there. */
static void
splice (GRand *random, GByteArray *data)
{
  const guint from = pick_place (random, data);
  const guint to = pick_place (random, data);
  const guint length = pick_length (random, data->len - from);
  const guint n_after = data->len - to;
  g_autofree guint8 *stretch = g_memdup2 (data->data + from, length);

  if (g_rand_boolean (random))
    {
      g_byte_array_set_size (data, data->len + length);
      memmove (data->data + to + length, data->data + to, n_after);
    }
  memcpy (data->data + to, stretch, MIN (length, data->len - to));
}

GBytes *
gb_mutate (GBytes *original, GRand *random)
{
  /* Those that move no byte leave more of the file readable, so they come more often. */
  static void (*const changes[]) (GRand *, GByteArray *) = {
    flip_bits,      flip_bits, flip_bits, overwrite_stretch, write_hostile_size, write_hostile_size, cut_end,
    remove_stretch, splice,    splice,
  };
  g_autoptr (GByteArray) data = g_bytes_unref_to_array (g_bytes_ref (original));

  for (guint n = 1 + pick (random, MAX_CHANGES); n > 0; n--)
    changes[pick (random, G_N_ELEMENTS (changes))](random, data);
  return g_bytes_new (data->data, data->len);
}
