#include "import/events/gb-value-map.h"

/* Limited, as each value is tested against every mask. */
#define MAX_MASKS 256

typedef struct
{
  guint64 value;
  const char *name;
} Entry;

struct GbValueMap
{
  GHashTable *entries; /* by value */
  GPtrArray *masks;    /* the entries that name bits, in the order given */
};

GbValueMap *
gb_value_map_new (void)
{
  GbValueMap *map = g_new (GbValueMap, 1);

  map->entries = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
  map->masks = g_ptr_array_new ();
  return map;
}

void
gb_value_map_free (GbValueMap *map)
{
  g_hash_table_unref (map->entries);
  g_ptr_array_unref (map->masks);
  g_free (map);
}

void
gb_value_map_add (GbValueMap *map, gboolean is_bits, guint64 value, const char *name)
{
  if (name == NULL || g_hash_table_contains (map->entries, &value))
    return;

  Entry *entry = g_memdup2 (&(Entry){ value, name }, sizeof (Entry));

  g_hash_table_add (map->entries, entry);
  if (is_bits && value != 0 && map->masks->len < MAX_MASKS)
    g_ptr_array_add (map->masks, entry);
}

gboolean
gb_value_map_append (const GbValueMap *map, guint64 value, GString *out)
{
  const Entry *exact = g_hash_table_lookup (map->entries, &value);
  guint64 unnamed = value;

  if (exact != NULL)
    {
      g_string_append (out, exact->name);
      return TRUE;
    }
  for (guint i = 0; i < map->masks->len; i++)
    {
      const Entry *mask = map->masks->pdata[i];

      if ((value & mask->value) != mask->value || (unnamed & mask->value) == 0)
        continue;
      if (unnamed != value)
        g_string_append (out, " | ");
      g_string_append (out, mask->name);
      unnamed &= ~mask->value;
    }
  if (unnamed != value && unnamed != 0)
    g_string_append_printf (out, " | 0x%" G_GINT64_MODIFIER "X", unnamed);
  return unnamed != value;
}
