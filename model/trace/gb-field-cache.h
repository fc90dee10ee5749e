/* The fields of whole chunks of events. A chunk is decoded once for all of its Field columns. Thread-safe. */
#pragma once

#include <glib.h>

typedef struct GbFieldCache GbFieldCache;

GbFieldCache *gb_field_cache_new (void);
void gb_field_cache_free (GbFieldCache *cache);

/* A new reference, or NULL. */
GBytes *gb_field_cache_find (GbFieldCache *cache, gint64 key);
void gb_field_cache_add (GbFieldCache *cache, gint64 key, GBytes *fields);
