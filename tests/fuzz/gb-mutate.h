/* Seeded damage, of the sorts that copying, cutting and a hostile author do to a file. */
#pragma once

#include <glib.h>

/* A copy of @original, which is not empty, with one to four changes. It is in a block of exactly its size, so
 * that a sanitizer sees a read past its end. */
GBytes *gb_mutate (GBytes *original, GRand *random);
