/* A chunk starts with format u8 (1), major and minor version u8, 0x5B, number of chunks u16 and its own
 * number u16. Processes with different versions of one provider log theirs at the same moment, so each is
 * joined apart. */
#include "import/events/gb-manifest-chunks.h"

#include "import/core/gb-cursor.h"

#define ENVELOPE_BYTES 8
#define FORMAT_XML 1
#define MAGIC 0x5b
#define MAX_CHUNKS 256

struct GbManifestChunks
{
  GHashTable *pending; /* by provider, process and number of chunks: GPtrArray of GBytes or NULL */
};

GbManifestChunks *
gb_manifest_chunks_new (void)
{
  GbManifestChunks *chunks = g_new (GbManifestChunks, 1);

  chunks->pending =
    g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_ptr_array_unref);
  return chunks;
}

void
gb_manifest_chunks_free (GbManifestChunks *chunks)
{
  g_hash_table_unref (chunks->pending);
  g_free (chunks);
}

static GByteArray *
join (const GPtrArray *pieces)
{
  GByteArray *whole = g_byte_array_new ();

  for (guint i = 0; i < pieces->len; i++)
    g_byte_array_append (whole, g_bytes_get_data (pieces->pdata[i], NULL),
                         g_bytes_get_size (pieces->pdata[i]));
  return whole;
}

gboolean
gb_manifest_chunks_add (GbManifestChunks *chunks, const GbGuid *provider, guint32 process_id,
                        const guint8 *payload, gsize size, GByteArray **whole)
{
  if (size <= ENVELOPE_BYTES || payload[0] != FORMAT_XML || payload[3] != MAGIC)
    return FALSE;

  const guint16 n_chunks = gb_read_u16 (payload + 4);
  const guint16 number = gb_read_u16 (payload + 6);

  if (number >= n_chunks || n_chunks > MAX_CHUNKS)
    return FALSE;

  char guid[GB_GUID_TEXT_SIZE];
  g_autofree char *key = g_strdup_printf ("%s %u %u", gb_guid_format (provider, guid), process_id, n_chunks);
  GPtrArray *pieces = g_hash_table_lookup (chunks->pending, key);

  if (pieces == NULL)
    {
      pieces = g_ptr_array_new_with_free_func ((GDestroyNotify) g_bytes_unref);
      g_ptr_array_set_size (pieces, n_chunks);
      g_hash_table_insert (chunks->pending, g_strdup (key), pieces);
    }
  g_bytes_unref (pieces->pdata[number]);
  pieces->pdata[number] = g_bytes_new (payload + ENVELOPE_BYTES, size - ENVELOPE_BYTES);
  if (!g_ptr_array_find (pieces, NULL, NULL))
    {
      *whole = join (pieces);
      g_hash_table_remove (chunks->pending, key);
    }
  return TRUE;
}
