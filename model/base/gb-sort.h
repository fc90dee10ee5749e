#pragma once

#include <gio/gio.h>

/* Sorts @keys ascending and moves @items with them. Stable, and linear: a radix sort over the bits that
 * differ. */
void gb_sort_by_key (guint64 *keys, guint32 *items, gsize count);
/* FALSE if it was cancelled. The items are then partly sorted, and those with equal keys keep their order. */
gboolean gb_sort_by_key_until (guint64 *keys, guint32 *items, gsize count, GCancellable *cancellable);

/* How many of the ascending @values are below @limit. */
gsize gb_sort_count_below (const gint64 *values, gsize count, gint64 limit);

/* An unsigned key that orders as the signed @value does. */
static inline guint64
gb_sort_key_signed (gint64 value)
{
  return (guint64) value ^ G_GUINT64_CONSTANT (1) << 63;
}

#define GB_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
