/* Seeded damage, of the sorts that copying, cutting and a hostile author do to a file. */
#pragma once

#include <glib.h>

/* A copy of @original, which is not empty, with one to four changes. It is in a block of exactly its size, so
 * that a sanitizer sees a read past its end. */
GBytes *gb_mutate (GBytes *original, GRand *random);
/* Writes an extreme number of 2, 4 or 8 bytes over the aligned ones at @place. */
void gb_mutate_number (guint8 *data, gsize size, gsize place, GRand *random);
