/* Small fields that share one stored number. A field holds its value plus 1, so that 0 is "not recorded". */
#pragma once

#include <glib.h>

#define GB_BITS(shift, width) ((shift) << 8 | (width))

/* A value that does not fit is not recorded. */
static inline guint32
gb_bits_pack (guint bits, gint64 value)
{
  return value >= 0 && value + 1 < G_GINT64_CONSTANT (1) << (bits & 0xff)
           ? (guint32) (value + 1) << (bits >> 8)
           : 0;
}

/* -1 if it was not recorded. */
static inline gint64
gb_bits_unpack (guint bits, gint64 packed)
{
  return (packed >> (bits >> 8) & ((G_GINT64_CONSTANT (1) << (bits & 0xff)) - 1)) - 1;
}
