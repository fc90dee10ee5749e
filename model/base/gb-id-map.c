#include "model/base/gb-id-map.h"

#include "model/base/gb-platform.h"

#define PAGE_BYTES 4096

void
gb_id_map_clear (GbIdMap *map)
{
  g_free (map->entries);
  *map = (GbIdMap){ 0 };
}

void
gb_id_map_empty (GbIdMap *map)
{
  if (map->size > 0)
    memset (map->entries, 0, map->capacity * sizeof (GbIdMapEntry));
  map->size = 0;
}

void
gb_id_map_copy (GbIdMap *to, const GbIdMap *from)
{
  g_free (to->entries);
  *to = *from;
  to->entries = g_memdup2 (from->entries, from->capacity * sizeof (GbIdMapEntry));
}

void
gb_id_map_grow (GbIdMap *map)
{
  GbIdMap old = *map;

  map->capacity = MAX (16, old.capacity * 2);
  map->entries = gb_platform_new_array (map->capacity, sizeof (GbIdMapEntry));
  /* A fresh page that is read before it is written costs two faults, and the second stops the other cores. */
  for (gsize i = 0; i < map->capacity; i += PAGE_BYTES / sizeof (GbIdMapEntry))
    map->entries[i].used = FALSE;
  for (gsize i = 0; i < old.capacity; i++)
    if (old.entries[i].used)
      *gb_id_map_probe (map, old.entries[i].key) = old.entries[i];
  g_free (old.entries);
}

guint32
gb_id_map_take (GbIdMap *map, guint64 key)
{
  const GbIdMapEntry *found = map->capacity > 0 ? gb_id_map_probe (map, key) : NULL;

  if (found == NULL || !found->used)
    return 0;

  guint32 value = found->value;
  gsize mask = map->capacity - 1;
  gsize hole = found - map->entries;

  /* A probe stops at an empty slot, so move back the entries whose probes pass this one. */
  for (gsize at = (hole + 1) & mask; map->entries[at].used; at = (at + 1) & mask)
    if (((at - gb_id_map_find_home (map, map->entries[at].key)) & mask) >= ((at - hole) & mask))
      {
        map->entries[hole] = map->entries[at];
        hole = at;
      }
  map->entries[hole] = (GbIdMapEntry){ 0 };
  map->size--;
  return value;
}

const GbIdMapEntry *
gb_id_map_next (const GbIdMap *map, gsize *position)
{
  while (*position < map->capacity)
    {
      const GbIdMapEntry *entry = &map->entries[(*position)++];

      if (entry->value != 0)
        return entry;
    }
  return NULL;
}

static gboolean
is_within (const GbIdMap *part, const GbIdMap *whole)
{
  const GbIdMapEntry *entry;

  for (gsize position = 0; (entry = gb_id_map_next (part, &position)) != NULL;)
    if (gb_id_map_get (whole, entry->key) != entry->value)
      return FALSE;
  return TRUE;
}

gboolean
gb_id_map_equal (const GbIdMap *a, const GbIdMap *b)
{
  return is_within (a, b) && is_within (b, a);
}
