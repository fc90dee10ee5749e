#include "model/store/gb-store.h"

#include <glib/gi18n.h>
#include <zstd.h>

#include "model/base/gb-error.h"

#include "model/base/gb-memory-cache.h"
#include "model/base/gb-platform.h"
#include "model/store/gb-store-schema.h"

/* All are opened at once, so that the store stays readable if another program drops or replaces the file. */
#define N_CONNECTIONS 4

struct GbStore
{
  char *path;
  char *source;
  guint64 cache_seed;
  GAsyncQueue *connections;
  GHashTable *chunks; /* table name -> GArray of GbChunk */
  GMutex lock;
  GHashTable *checked; /* the names of the small tables that were found whole */
};

gboolean
gb_store_fail (const GbStore *store, GError **error)
{
  g_autofree char *name = g_filename_display_name (store->path);
  g_set_error (error, GB_ERROR, GB_ERROR_STORE_DAMAGED, _ ("the store %s is damaged or out of date"), name);
  return FALSE;
}

static void
close_connection (gpointer db)
{
  sqlite3_close (db);
}

static gboolean
has_origin (sqlite3 *db, const char *source)
{
  g_autoptr (sqlite3_stmt) origin = NULL;

  return sqlite3_prepare_v2 (db, "SELECT version, source FROM origin", -1, &origin, NULL) == SQLITE_OK &&
         sqlite3_step (origin) == SQLITE_ROW && sqlite3_column_int (origin, 0) == GB_STORE_VERSION &&
         g_strcmp0 (gb_store_cell_text (origin, 1), source) == 0;
}

static void
add_chunk (sqlite3_stmt *row, gpointer user_data)
{
  GbStore *store = user_data;
  const char *table = gb_store_cell_text (row, 0);
  GArray *chunks = g_hash_table_lookup (store->chunks, table);
  GbChunk chunk = { sqlite3_column_int64 (row, 1),
                    sqlite3_column_int64 (row, 2),
                    { sqlite3_column_int64 (row, 3), sqlite3_column_int64 (row, 4) },
                    { sqlite3_column_int64 (row, 5), sqlite3_column_int64 (row, 6) },
                    sqlite3_column_int64 (row, 7),
                    sqlite3_column_int64 (row, 8) };

  if (chunks == NULL)
    {
      chunks = g_array_new (FALSE, FALSE, sizeof (GbChunk));
      g_hash_table_insert (store->chunks, g_strdup (table), chunks);
    }
  g_array_append_val (chunks, chunk);
}

GbStore *
gb_store_open (const char *path, const char *source, GError **error)
{
  g_autoptr (GbStore) store = g_new0 (GbStore, 1);

  store->path = g_strdup (path);
  store->source = g_strdup (source);
  store->cache_seed = gb_memory_cache_new_seed ();
  store->checked = g_hash_table_new (NULL, NULL);
  g_mutex_init (&store->lock);
  store->connections = g_async_queue_new_full (close_connection);
  store->chunks = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_array_unref);

  for (guint i = 0; i < N_CONNECTIONS; i++)
    {
      sqlite3 *db = NULL;
      int status = sqlite3_open_v2 (path, &db, SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX, NULL);

      if (db != NULL)
        g_async_queue_push_front (store->connections, db);
      /* Most pages are read once, and a few buffers for them stay in the processor's cache. */
      if (status != SQLITE_OK || sqlite3_exec (db, "PRAGMA cache_size = 24", NULL, NULL, NULL) != SQLITE_OK ||
          !has_origin (db, source))
        {
          gb_store_fail (store, error);
          return NULL;
        }
    }
  if (!gb_store_select (store, "SELECT * FROM chunk ORDER BY rowid", add_chunk, store, error))
    return NULL;
  return g_steal_pointer (&store);
}

void
gb_store_free (GbStore *store)
{
  g_async_queue_unref (store->connections);
  g_hash_table_unref (store->chunks);
  g_hash_table_unref (store->checked);
  g_mutex_clear (&store->lock);
  g_free (store->path);
  g_free (store->source);
  g_free (store);
}

char *
gb_store_name_companion (const GbStore *store, guint64 variant)
{
  return g_strdup_printf ("%s.%016" G_GINT64_MODIFIER "x.sqlite", store->path, variant);
}

const char *
gb_store_get_source (const GbStore *store)
{
  return store->source;
}

static int
note_table (void *tables, int action, const char *table, const char *column, const char *database,
            const char *trigger)
{
  if (action == SQLITE_READ && gb_store_begin_checksum (table) != 0)
    g_ptr_array_add (tables, (gpointer) g_intern_string (table));
  return SQLITE_OK;
}

static gboolean
check_table (GbStore *store, sqlite3 *db, const char *table)
{
  g_mutex_lock (&store->lock);

  const gboolean is_checked = g_hash_table_contains (store->checked, table);

  g_mutex_unlock (&store->lock);
  if (!is_checked && !gb_store_check_table (db, table))
    return FALSE;
  g_mutex_lock (&store->lock);
  g_hash_table_add (store->checked, (gpointer) table);
  g_mutex_unlock (&store->lock);
  return TRUE;
}

/* Checks each table that @sql reads. */
static int
prepare_checked (GbStore *store, sqlite3 *db, const char *sql, sqlite3_stmt **rows)
{
  g_autoptr (GPtrArray) tables = g_ptr_array_new ();

  sqlite3_set_authorizer (db, note_table, tables);

  int status = sqlite3_prepare_v2 (db, sql, -1, rows, NULL);

  sqlite3_set_authorizer (db, NULL, NULL);
  for (guint i = 0; status == SQLITE_OK && i < tables->len; i++)
    if (!check_table (store, db, tables->pdata[i]))
      status = SQLITE_CORRUPT;
  return status;
}

gboolean
gb_store_select (GbStore *store, const char *sql, GbStoreRowFunc func, gpointer user_data, GError **error)
{
  sqlite3 *db = g_async_queue_pop (store->connections);
  sqlite3_stmt *rows = NULL;
  int status = prepare_checked (store, db, sql, &rows);

  if (status == SQLITE_OK)
    while ((status = sqlite3_step (rows)) == SQLITE_ROW)
      func (rows, user_data);
  sqlite3_finalize (rows);
  g_async_queue_push_front (store->connections, db);
  return status == SQLITE_DONE || gb_store_fail (store, error);
}

gint64
gb_store_cell_number (sqlite3_stmt *row, int column)
{
  return sqlite3_column_type (row, column) == SQLITE_NULL ? GB_NULL : sqlite3_column_int64 (row, column);
}

const char *
gb_store_cell_text (sqlite3_stmt *row, int column)
{
  return (const char *) sqlite3_column_text (row, column);
}

const GbChunk *
gb_store_get_chunks (const GbStore *store, const char *table, guint *n_chunks)
{
  GArray *chunks = g_hash_table_lookup (store->chunks, table);

  *n_chunks = chunks != NULL ? chunks->len : 0;
  return chunks != NULL ? &g_array_index (chunks, GbChunk, 0) : NULL;
}

guint32
gb_store_count_rows (const GbStore *store, const char *table)
{
  guint n_chunks;
  const GbChunk *chunks = gb_store_get_chunks (store, table, &n_chunks);

  return n_chunks > 0 ? chunks[n_chunks - 1].first_row + chunks[n_chunks - 1].n_rows : 0;
}

/* Not as a column's value, which SQLite would copy once more. */
static GBytes *
read_blob (sqlite3 *db, gint64 rowid)
{
  sqlite3_blob *blob = NULL;

  if (sqlite3_blob_open (db, "main", "chunk_data", "data", rowid, FALSE, &blob) != SQLITE_OK)
    return NULL;

  const int size = sqlite3_blob_bytes (blob);
  g_autofree guint8 *data = g_try_malloc ((gsize) size + 1);
  const gboolean is_read = data != NULL && sqlite3_blob_read (blob, data, size, 0) == SQLITE_OK;

  sqlite3_blob_close (blob);
  return is_read ? g_bytes_new_take (g_steal_pointer (&data), size) : NULL;
}

static GBytes *
read_data (GbStore *store, const char *table, const char *column, guint32 first_row, GError **error)
{
  static const char sql[] =
    "SELECT checksum, rowid FROM chunk_data WHERE table_name = ? AND column_name = ? AND first_row = ?";
  sqlite3 *db = g_async_queue_pop (store->connections);
  g_autoptr (GBytes) bytes = NULL;
  sqlite3_stmt *row = NULL;
  guint64 checksum = 0;

  if (sqlite3_prepare_v2 (db, sql, -1, &row, NULL) == SQLITE_OK)
    {
      sqlite3_bind_text (row, 1, table, -1, SQLITE_STATIC);
      sqlite3_bind_text (row, 2, column, -1, SQLITE_STATIC);
      sqlite3_bind_int64 (row, 3, first_row);
      if (sqlite3_step (row) == SQLITE_ROW)
        {
          checksum = sqlite3_column_int64 (row, 0);
          bytes = read_blob (db, sqlite3_column_int64 (row, 1));
        }
    }
  sqlite3_finalize (row);
  g_async_queue_push_front (store->connections, db);
  if (bytes != NULL && gb_chunk_compute_checksum (table, column, first_row, g_bytes_get_data (bytes, NULL),
                                                  g_bytes_get_size (bytes)) == checksum)
    return g_steal_pointer (&bytes);
  gb_store_fail (store, error);
  return NULL;
}

static GBytes *
read_encoded (GbStore *store, const char *table, const char *column, guint32 first_row, guint32 n_rows,
              GError **error)
{
  g_autoptr (GBytes) bytes = read_data (store, table, column, first_row, error);

  if (bytes == NULL || gb_chunk_is_whole (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), n_rows))
    return g_steal_pointer (&bytes);
  gb_store_fail (store, error);
  return NULL;
}

/* NULL if it is damaged. */
static GBytes *
unpack (GBytes *packed)
{
  enum
  {
    MOST_BYTES = 1 << 24
  };
  const guint64 size = ZSTD_getFrameContentSize (g_bytes_get_data (packed, NULL), g_bytes_get_size (packed));
  g_autofree guint8 *data = size <= MOST_BYTES ? g_malloc (size) : NULL;

  if (data == NULL ||
      ZSTD_decompress (data, size, g_bytes_get_data (packed, NULL), g_bytes_get_size (packed)) != size)
    return NULL;
  return g_bytes_new_take (g_steal_pointer (&data), size);
}

GBytes *
gb_store_read_page (GbStore *store, guint32 page, GError **error)
{
  GBytes *bytes = read_data (store, GB_STORE_PAGES, "", page, NULL);
  g_autoptr (GBytes) packed =
    bytes == NULL ? read_data (store, GB_STORE_PAGES, GB_STORE_PACKED, page, NULL) : NULL;

  if (packed != NULL)
    bytes = unpack (packed);
  if (bytes == NULL)
    gb_store_fail (store, error);
  return bytes;
}

GBytes *
gb_store_load_chunk (GbStore *store, const char *table, const char *column, const GbChunk *chunk,
                     gboolean long_rows, GError **error)
{
  g_autofree char *name = g_strconcat (long_rows ? GB_STORE_LONG_ROWS : "", column, NULL);
  const guint64 key = gb_chunk_compute_checksum (
    table, name, chunk->first_row, (const guint8 *) &store->cache_seed, sizeof store->cache_seed);
  GBytes *bytes = gb_memory_cache_find (key);

  if (bytes == NULL && (bytes = read_encoded (store, table, name, chunk->first_row,
                                              long_rows ? chunk->n_long : chunk->n_rows, error)) != NULL)
    gb_memory_cache_add (key, bytes, long_rows ? GB_CACHE_SUMMARY : GB_CACHE_DATA);
  return bytes;
}

gboolean
gb_store_read_chunk (GbStore *store, const char *table, const char *column, const GbChunk *chunk,
                     gint64 *values, GError **error)
{
  g_autoptr (GBytes) bytes = read_encoded (store, table, column, chunk->first_row, chunk->n_rows, error);

  if (bytes != NULL)
    gb_chunk_decode (g_bytes_get_data (bytes, NULL), 0, chunk->n_rows, values);
  return bytes != NULL;
}

gint64 *
gb_store_read_column (GbStore *store, const char *table, const char *column, GError **error)
{
  guint n_chunks;
  const GbChunk *chunks = gb_store_get_chunks (store, table, &n_chunks);
  g_autofree gint64 *values = gb_platform_new_array (gb_store_count_rows (store, table), sizeof (gint64));

  for (guint i = 0; i < n_chunks; i++)
    if (!gb_store_read_chunk (store, table, column, &chunks[i], values + chunks[i].first_row, error))
      return NULL;
  return g_steal_pointer (&values);
}
