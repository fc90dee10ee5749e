#include "import/formats/etl/trackers/gb-names.h"

#include "model/base/gb-id-map.h"

typedef struct
{
  gint64 text;    /* of the last thing that was named */
  gint64 promise; /* given out since that ended, or before any was named; else GB_NULL */
  gboolean has_ended;
} Key;

struct GbNames
{
  GbTextPool *pool;
  GbDescribeFunc describe;
  GbIdMap indices; /* key -> index + 1 */
  GArray *keys;
};

GbNames *
gb_names_new (GbTextPool *pool, GbDescribeFunc describe)
{
  GbNames names = { pool, describe, .keys = g_array_new (FALSE, FALSE, sizeof (Key)) };

  return g_memdup2 (&names, sizeof names);
}

void
gb_names_free (GbNames *names)
{
  gb_id_map_clear (&names->indices);
  g_array_unref (names->keys);
  g_free (names);
}

static Key *
get_key (GbNames *names, guint64 key)
{
  guint32 *index = gb_id_map_slot (&names->indices, key);

  if (*index == 0)
    *index = g_array_append_vals (names->keys, &(Key){ GB_NULL, GB_NULL }, 1)->len;
  return &g_array_index (names->keys, Key, *index - 1);
}

void
gb_names_tell (GbNames *names, guint64 key, GbNameNews news, gint64 text)
{
  Key *known = get_key (names, key);

  if (text == GB_NULL)
    return;
  /* Events between a key's end and its next beginning belong to the old thing, so they do not get the new
   * name. */
  if (known->promise != GB_NULL && (news != GB_NAME_BEGINS || !known->has_ended))
    gb_text_pool_fulfil (names->pool, known->promise, text);
  *known = (Key){ text, GB_NULL, news == GB_NAME_ENDS };
}

gint64
gb_names_find (const GbNames *names, guint64 key)
{
  guint32 index = gb_id_map_get (&names->indices, key);
  const Key *known = index != 0 ? &g_array_index (names->keys, Key, index - 1) : NULL;

  return known != NULL && !known->has_ended ? known->text : GB_NULL;
}

gint64
gb_names_refer (GbNames *names, guint64 key)
{
  Key *known = get_key (names, key);

  if (known->text != GB_NULL && !known->has_ended)
    return known->text;
  if (known->promise == GB_NULL)
    {
      known->promise = gb_text_pool_promise (names->pool, names->describe, key);
      gb_text_pool_fulfil (names->pool, known->promise, known->text);
    }
  return known->promise;
}

char *
gb_describe_unknown_key (guint64 key)
{
  return g_strdup_printf ("Unknown (0x%" G_GINT64_MODIFIER "X)", key);
}
