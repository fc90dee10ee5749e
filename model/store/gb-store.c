#include "model/store/gb-store.h"

#include <glib/gi18n.h>

#include "model/base/gb-error.h"

#include "model/base/gb-memory-cache.h"
#include "model/base/gb-platform.h"
#include "model/store/gb-store-schema.h"

/* All are opened at once, so that the store stays readable if another program drops or replaces the file. */
#define N_CONNECTIONS 4

struct GbStore
{
  char *path;
  guint64 cache_seed;
  GAsyncQueue *connections;
  GHashTable *chunks; /* table name -> GArray of GbChunk */
};

gboolean
gb_store_fail (const GbStore *store, GError **error)
{
  g_set_error (error, GB_ERROR, GB_ERROR_STORE_DAMAGED, _ ("the store %s is damaged or out of date"),
               store->path);
  return FALSE;
}

static void
close_connection (gpointer db)
{
  sqlite3_close (db);
}

static gboolean
is_sealed (sqlite3 *db, const char *source, gboolean check_contents)
{
  g_autoptr (sqlite3_stmt) seal = NULL;
  gint64 checksum;

  if (sqlite3_prepare_v2 (db, "SELECT version, source, checksum FROM seal", -1, &seal, NULL) != SQLITE_OK ||
      sqlite3_step (seal) != SQLITE_ROW || sqlite3_column_int (seal, 0) != GB_STORE_VERSION ||
      g_strcmp0 (gb_store_cell_text (seal, 1), source) != 0)
    return FALSE;
  return !check_contents ||
         (gb_store_compute_seal (db, &checksum) && checksum == sqlite3_column_int64 (seal, 2));
}

static void
add_chunk (sqlite3_stmt *row, gpointer user_data)
{
  GbStore *store = user_data;
  const char *table = gb_store_cell_text (row, 0);
  GArray *chunks = g_hash_table_lookup (store->chunks, table);
  GbChunk chunk = { sqlite3_column_int64 (row, 1),
                    sqlite3_column_int64 (row, 2),
                    { sqlite3_column_int64 (row, 3), sqlite3_column_int64 (row, 4) } };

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

  store->path = g_filename_display_name (path);
  store->cache_seed = gb_memory_cache_new_seed ();
  store->connections = g_async_queue_new_full (close_connection);
  store->chunks = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_array_unref);

  for (guint i = 0; i < N_CONNECTIONS; i++)
    {
      sqlite3 *db = NULL;
      int status = sqlite3_open_v2 (path, &db, SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX, NULL);

      if (db != NULL)
        g_async_queue_push (store->connections, db);
      if (status != SQLITE_OK || !is_sealed (db, source, i == 0))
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
  g_free (store->path);
  g_free (store);
}

gboolean
gb_store_select (GbStore *store, const char *sql, GbStoreRowFunc func, gpointer user_data, GError **error)
{
  sqlite3 *db = g_async_queue_pop (store->connections);
  sqlite3_stmt *rows = NULL;
  int status = sqlite3_prepare_v2 (db, sql, -1, &rows, NULL);

  if (status == SQLITE_OK)
    while ((status = sqlite3_step (rows)) == SQLITE_ROW)
      func (rows, user_data);
  sqlite3_finalize (rows);
  g_async_queue_push (store->connections, db);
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

/* NULL unless the data, in the second column, matches its checksum. */
static sqlite3_stmt *
find_data (sqlite3 *db, const char *table, const char *column, guint32 first_row)
{
  static const char sql[] =
    "SELECT checksum, data FROM chunk_data WHERE table_name = ? AND column_name = ? AND first_row = ?";
  g_autoptr (sqlite3_stmt) row = NULL;

  if (sqlite3_prepare_v2 (db, sql, -1, &row, NULL) != SQLITE_OK)
    return NULL;
  sqlite3_bind_text (row, 1, table, -1, SQLITE_STATIC);
  sqlite3_bind_text (row, 2, column, -1, SQLITE_STATIC);
  sqlite3_bind_int64 (row, 3, first_row);
  if (sqlite3_step (row) != SQLITE_ROW)
    return NULL;

  const guint8 *data = sqlite3_column_blob (row, 1);

  return gb_chunk_compute_checksum (table, column, first_row, data, sqlite3_column_bytes (row, 1)) ==
             (guint64) sqlite3_column_int64 (row, 0)
           ? g_steal_pointer (&row)
           : NULL;
}

static sqlite3_stmt *
find_chunk (sqlite3 *db, const char *table, const char *column, const GbChunk *chunk)
{
  g_autoptr (sqlite3_stmt) row = find_data (db, table, column, chunk->first_row);

  return row != NULL &&
             gb_chunk_is_whole (sqlite3_column_blob (row, 1), sqlite3_column_bytes (row, 1), chunk->n_rows)
           ? g_steal_pointer (&row)
           : NULL;
}

/* Takes @row, which may be NULL, and gives @db back. */
static GBytes *
take_data (GbStore *store, sqlite3 *db, sqlite3_stmt *row, GError **error)
{
  GBytes *bytes =
    row != NULL ? g_bytes_new (sqlite3_column_blob (row, 1), sqlite3_column_bytes (row, 1)) : NULL;

  sqlite3_finalize (row);
  g_async_queue_push (store->connections, db);
  if (bytes == NULL)
    gb_store_fail (store, error);
  return bytes;
}

GBytes *
gb_store_read_page (GbStore *store, guint32 page, GError **error)
{
  sqlite3 *db = g_async_queue_pop (store->connections);

  return take_data (store, db, find_data (db, GB_STORE_PAGES, "", page), error);
}

GBytes *
gb_store_load_chunk (GbStore *store, const char *table, const char *column, const GbChunk *chunk,
                     GError **error)
{
  const guint64 key = gb_chunk_compute_checksum (
    table, column, chunk->first_row, (const guint8 *) &store->cache_seed, sizeof store->cache_seed);
  GBytes *bytes = gb_memory_cache_find (key);

  if (bytes != NULL)
    return bytes;

  sqlite3 *db = g_async_queue_pop (store->connections);

  bytes = take_data (store, db, find_chunk (db, table, column, chunk), error);
  if (bytes != NULL)
    gb_memory_cache_add (key, bytes);
  return bytes;
}

gboolean
gb_store_read_chunk (GbStore *store, const char *table, const char *column, const GbChunk *chunk,
                     gint64 *values, GError **error)
{
  sqlite3 *db = g_async_queue_pop (store->connections);
  sqlite3_stmt *row = find_chunk (db, table, column, chunk);
  const gboolean is_whole = row != NULL;

  if (is_whole)
    gb_chunk_decode (sqlite3_column_blob (row, 1), 0, chunk->n_rows, values);
  sqlite3_finalize (row);
  g_async_queue_push (store->connections, db);
  return is_whole || gb_store_fail (store, error);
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
