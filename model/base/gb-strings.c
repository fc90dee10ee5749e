#include "model/base/gb-strings.h"

typedef struct
{
  const char *text;
  guint32 ordinal;
  guint32 n_distinct; /* kept in the first entry of a text */
} Entry;

struct GbStrings
{
  GMutex lock;
  GStringChunk *texts;
  GHashTable *ids;
  GArray *entries;
};

GbStrings *
gb_strings_new (void)
{
  GbStrings *strings = g_new0 (GbStrings, 1);

  g_mutex_init (&strings->lock);
  strings->texts = g_string_chunk_new (1 << 16);
  strings->ids = g_hash_table_new (g_str_hash, g_str_equal);
  strings->entries = g_array_new (FALSE, FALSE, sizeof (Entry));
  return strings;
}

void
gb_strings_free (GbStrings *strings)
{
  g_array_unref (strings->entries);
  g_hash_table_unref (strings->ids);
  g_string_chunk_free (strings->texts);
  g_mutex_clear (&strings->lock);
  g_free (strings);
}

static guint32
add (GbStrings *strings, const char *text, gboolean distinct)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&strings->lock);
  Entry entry = { 0 };
  gpointer found;

  if (!g_hash_table_lookup_extended (strings->ids, text, NULL, &found))
    {
      char *copy = g_string_chunk_insert (strings->texts, text);

      entry = (Entry){ copy, 0, distinct != FALSE };
      g_hash_table_insert (strings->ids, copy, GUINT_TO_POINTER (strings->entries->len));
    }
  /* The first distinct id is the interned one, whichever is asked for first. */
  else if (distinct && g_array_index (strings->entries, Entry, GPOINTER_TO_UINT (found)).n_distinct++ > 0)
    {
      const Entry *first = &g_array_index (strings->entries, Entry, GPOINTER_TO_UINT (found));

      entry = (Entry){ first->text, first->n_distinct - 1 };
    }
  else
    return GPOINTER_TO_UINT (found);

  g_array_append_val (strings->entries, entry);
  return strings->entries->len - 1;
}

guint32
gb_strings_intern (GbStrings *strings, const char *text)
{
  return add (strings, text, FALSE);
}

guint32
gb_strings_add_distinct (GbStrings *strings, const char *text)
{
  return add (strings, text, TRUE);
}

static Entry
get_entry (GbStrings *strings, guint32 id)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&strings->lock);

  g_assert (id < strings->entries->len);
  return g_array_index (strings->entries, Entry, id);
}

const char *
gb_strings_get (GbStrings *strings, guint32 id)
{
  return get_entry (strings, id).text;
}

guint32
gb_strings_get_ordinal (GbStrings *strings, guint32 id)
{
  return get_entry (strings, id).ordinal;
}
