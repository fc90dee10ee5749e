/* What questions gave for single traces, kept in the cache folder. An answer is far smaller than its trace's
 * store, and outlives it. Thread-safe. */
#pragma once

#include <glib.h>

/* @key names all that the answer depends on. NULL if none is kept, or it is damaged. */
GVariant *gb_answers_find (const char *key, const GVariantType *type);
/* Takes over @answer, and returns an equal one. A large one then lies in its file, and not in memory. */
GVariant *gb_answers_keep (const char *key, GVariant *answer);
/* Drops those that were used longest ago, past 2 GiB beside those that were used since it was last called. */
void gb_answers_trim (void);
