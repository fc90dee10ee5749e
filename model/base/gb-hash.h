#pragma once

#include <glib.h>
#include <xxhash.h>

/* A hash of @data and @salt that is good enough to use in their place. XXH3's own seed is too weak: with
 * short data it is little more than XORed in, so that near addresses in near processes collide. */
static inline guint64
gb_hash (const void *data, gsize size, guint64 salt)
{
  guint64 little_salt = GUINT64_TO_LE (salt);

  return XXH3_64bits (data, size) +
         G_GUINT64_CONSTANT (0x9e3779b97f4a7c15) * XXH3_64bits (&little_salt, sizeof little_salt);
}
