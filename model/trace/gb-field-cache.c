#include "model/trace/gb-field-cache.h"

#define MAX_BYTES (512 << 20)

struct GbFieldCache
{
  GMutex lock;
  GHashTable *chunks;
  gsize size;
};

GbFieldCache *
gb_field_cache_new (void)
{
  GbFieldCache *cache = g_new0 (GbFieldCache, 1);

  g_mutex_init (&cache->lock);
  cache->chunks = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, (GDestroyNotify) g_bytes_unref);
  return cache;
}

void
gb_field_cache_free (GbFieldCache *cache)
{
  g_hash_table_unref (cache->chunks);
  g_mutex_clear (&cache->lock);
  g_free (cache);
}

GBytes *
gb_field_cache_find (GbFieldCache *cache, gint64 key)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&cache->lock);
  GBytes *fields = g_hash_table_lookup (cache->chunks, &key);

  return fields != NULL ? g_bytes_ref (fields) : NULL;
}

/* When full, it keeps what it has. Columns are read from first chunk to last, so evicting would never give a
 * hit. */
void
gb_field_cache_add (GbFieldCache *cache, gint64 key, GBytes *fields)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&cache->lock);

  if (cache->size < MAX_BYTES &&
      g_hash_table_insert (cache->chunks, g_memdup2 (&key, sizeof key), g_bytes_ref (fields)))
    cache->size += g_bytes_get_size (fields);
}
