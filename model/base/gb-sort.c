#include "model/base/gb-sort.h"

#include <string.h>

#include "model/base/gb-platform.h"

#define DIGIT_BITS 11
#define N_DIGITS (1 << DIGIT_BITS)
#define INSERTION_LIMIT 64

static void
insertion_sort (guint64 *keys, guint32 *items, gsize count)
{
  for (gsize i = 1; i < count; i++)
    {
      guint64 key = keys[i];
      guint32 item = items[i];
      gsize at = i;

      for (; at > 0 && keys[at - 1] > key; at--)
        {
          keys[at] = keys[at - 1];
          items[at] = items[at - 1];
        }
      keys[at] = key;
      items[at] = item;
    }
}

typedef struct
{
  guint64 *keys;
  guint32 *items;
} Pairs;

static void
sort_by_digit (Pairs from, Pairs to, gsize count, guint shift)
{
  gsize starts[N_DIGITS] = { 0 };

  for (gsize i = 0; i < count; i++)
    starts[(from.keys[i] >> shift) % N_DIGITS]++;
  for (gsize digit = 0, total = 0; digit < N_DIGITS; digit++)
    {
      total += starts[digit];
      starts[digit] = total - starts[digit];
    }
  for (gsize i = 0; i < count; i++)
    {
      gsize at = starts[(from.keys[i] >> shift) % N_DIGITS]++;

      to.keys[at] = from.keys[i];
      to.items[at] = from.items[i];
    }
}

gboolean
gb_sort_by_key_until (guint64 *keys, guint32 *items, gsize count, GCancellable *cancellable)
{
  guint64 differing = 0;
  gboolean sorted = TRUE;

  if (count <= INSERTION_LIMIT)
    {
      insertion_sort (keys, items, count);
      return TRUE;
    }
  for (gsize i = 1; i < count; i++)
    {
      differing |= keys[i] ^ keys[0];
      sorted &= keys[i - 1] <= keys[i];
    }
  if (sorted)
    return TRUE;

  g_autofree guint64 *spare_keys = gb_platform_new_array (count, sizeof *keys);
  g_autofree guint32 *spare_items = gb_platform_new_array (count, sizeof *items);
  Pairs sides[2] = { { keys, items }, { spare_keys, spare_items } };
  guint side = 0;

  while (differing != 0 && !g_cancellable_is_cancelled (cancellable))
    {
      guint shift = __builtin_ctzll (differing);

      sort_by_digit (sides[side], sides[!side], count, shift);
      differing &= ~((guint64) (N_DIGITS - 1) << shift);
      side = !side;
    }
  if (side != 0)
    {
      memcpy (keys, spare_keys, count * sizeof *keys);
      memcpy (items, spare_items, count * sizeof *items);
    }
  return differing == 0;
}

void
gb_sort_by_key (guint64 *keys, guint32 *items, gsize count)
{
  gb_sort_by_key_until (keys, items, count, NULL);
}

gsize
gb_sort_count_below (const gint64 *values, gsize count, gint64 limit)
{
  gsize low = 0;

  for (gsize high = count; low < high;)
    {
      gsize middle = low + (high - low) / 2;

      if (values[middle] < limit)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}
