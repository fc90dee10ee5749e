#include "import/core/gb-text-pool.h"

#include "model/base/gb-hash.h"
#include "model/base/gb-id-map.h"

#define PAGE_BYTES (1 << 20)

/* A text that may come later. The cell that refers to it is -1 minus its index. */
typedef struct
{
  gint64 text;
  GbDescribeFunc describe;
  guint64 key;
} Promise;

struct GbTextPool
{
  GStringChunk *bytes;
  GPtrArray *texts;
  GbIdMap numbers; /* hash -> number + 1 */
  GArray *promises;
};

GbTextPool *
gb_text_pool_new (void)
{
  GbTextPool *pool = g_new0 (GbTextPool, 1);

  pool->bytes = g_string_chunk_new (1 << 16);
  pool->texts = g_ptr_array_new ();
  pool->promises = g_array_new (FALSE, FALSE, sizeof (Promise));
  return pool;
}

void
gb_text_pool_free (GbTextPool *pool)
{
  g_string_chunk_free (pool->bytes);
  g_ptr_array_unref (pool->texts);
  gb_id_map_clear (&pool->numbers);
  g_array_unref (pool->promises);
  g_free (pool);
}

gint64
gb_text_pool_add (GbTextPool *pool, const char *text)
{
  if (*text == '\0')
    return GB_NULL;

  guint32 *number = gb_id_map_slot (&pool->numbers, gb_hash (text, strlen (text), 0));

  if (*number == 0)
    {
      g_ptr_array_add (pool->texts, g_string_chunk_insert (pool->bytes, text));
      *number = pool->texts->len;
    }
  return *number - 1;
}

gint64
gb_text_pool_read (GbTextPool *pool, GbCursor *utf16)
{
  g_autofree char *text = gb_cursor_utf16 (utf16);

  return gb_text_pool_add (pool, text);
}

gint64
gb_text_pool_promise (GbTextPool *pool, GbDescribeFunc describe, guint64 key)
{
  return -(gint64) g_array_append_vals (pool->promises, &(Promise){ GB_NULL, describe, key }, 1)->len;
}

void
gb_text_pool_fulfil (GbTextPool *pool, gint64 promise, gint64 text)
{
  g_array_index (pool->promises, Promise, -1 - promise).text = text;
}

gint64
gb_text_pool_resolve (GbTextPool *pool, gint64 cell)
{
  if (cell >= 0 || cell == GB_NULL)
    return cell;

  Promise *promise = &g_array_index (pool->promises, Promise, -1 - cell);

  if (promise->text == GB_NULL && promise->describe != NULL)
    {
      g_autofree char *text = promise->describe (promise->key);

      promise->text = gb_text_pool_add (pool, text);
    }
  return promise->text;
}

const char *
gb_text_pool_get (const GbTextPool *pool, gint64 text)
{
  return text != GB_NULL ? pool->texts->pdata[text] : "";
}

void
gb_text_pool_write (const GbTextPool *pool, GbStoreWriter *writer, const char *table, guint32 *page)
{
  static const char *const columns[] = { "page", NULL };
  g_autoptr (GbChunkWriter) pages = gb_chunk_writer_new (writer, table, columns);
  g_autoptr (GByteArray) bytes = g_byte_array_new ();

  for (guint i = 0; i < pool->texts->len; i++)
    {
      g_byte_array_append (bytes, pool->texts->pdata[i], strlen (pool->texts->pdata[i]) + 1);
      if (bytes->len < PAGE_BYTES && i + 1 < pool->texts->len)
        continue;
      gb_chunk_writer_add (pages, (const gint64[]){ *page }, (GbRange){ 0 });
      gb_store_writer_add_page (writer, (*page)--, bytes);
      g_byte_array_set_size (bytes, 0);
    }
}
