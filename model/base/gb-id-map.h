/* A hash table from 64-bit keys to 32-bit values, in one flat array. GHashTable would box each key and take
 * several cache misses a look-up, and the import does several look-ups for each record.
 * A zeroed GbIdMap is empty. A key that was never set has the value 0. */
#pragma once

#include <glib.h>

typedef struct
{
  guint64 key;
  guint32 value;
  guint32 used; /* not 0; a caller may keep any other number of its own here */
} GbIdMapEntry;

typedef struct
{
  GbIdMapEntry *entries;
  gsize capacity; /* a power of two, or 0 */
  gsize size;
} GbIdMap;

void gb_id_map_clear (GbIdMap *map);
/* Removes all keys, and keeps the room. */
void gb_id_map_empty (GbIdMap *map);
void gb_id_map_copy (GbIdMap *to, const GbIdMap *from);
void gb_id_map_grow (GbIdMap *map);
/* Removes @key, and returns the value that it had. */
guint32 gb_id_map_take (GbIdMap *map, guint64 key);
gboolean gb_id_map_equal (const GbIdMap *a, const GbIdMap *b);

/* Steps through the keys whose value is not 0. Start with *@position at 0. */
const GbIdMapEntry *gb_id_map_next (const GbIdMap *map, gsize *position);

static inline guint64
gb_id_pair (guint32 high, guint32 low)
{
  return (guint64) high << 32 | low;
}

static inline gsize
gb_id_map_find_home (const GbIdMap *map, guint64 key)
{
  guint64 hash = (key ^ key >> 32) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);

  return (hash ^ hash >> 29) & (map->capacity - 1);
}

static inline GbIdMapEntry *
gb_id_map_probe (const GbIdMap *map, guint64 key)
{
  gsize at = gb_id_map_find_home (map, key);

  while (map->entries[at].used && map->entries[at].key != key)
    at = (at + 1) & (map->capacity - 1);
  return &map->entries[at];
}

static inline guint32
gb_id_map_get (const GbIdMap *map, guint64 key)
{
  return map->capacity > 0 ? gb_id_map_probe (map, key)->value : 0;
}

/* For a key that will soon be looked up in a big map. GCC drops a call to a function that only prefetches. */
__attribute__ ((always_inline)) static inline void
gb_id_map_prefetch (const GbIdMap *map, guint64 key)
{
  if (map->capacity > 0)
    __builtin_prefetch (&map->entries[gb_id_map_find_home (map, key)]);
}

/* The entry of @key, added if need be, and valid until the next call that adds a key. */
static inline GbIdMapEntry *
gb_id_map_add (GbIdMap *map, guint64 key)
{
  if (G_UNLIKELY (map->size * 8 >= map->capacity * 5))
    gb_id_map_grow (map);

  GbIdMapEntry *entry = gb_id_map_probe (map, key);

  if (!entry->used)
    {
      *entry = (GbIdMapEntry){ .key = key, .used = TRUE };
      map->size++;
    }
  return entry;
}

static inline guint32 *
gb_id_map_slot (GbIdMap *map, guint64 key)
{
  return &gb_id_map_add (map, key)->value;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GbIdMap, gb_id_map_clear)
