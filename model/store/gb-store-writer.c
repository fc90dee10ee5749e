#include "model/store/gb-store-writer.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <zstd.h>

#include "model/base/gb-error.h"

#include "model/base/gb-parallel.h"
#include "model/base/gb-platform.h"
#include "model/base/gb-system.h"
#include "model/store/gb-chunk-times.h"
#include "model/store/gb-inserts.h"
#include "model/store/gb-store-schema.h"

/* A little over a chunk, or one row's cells would all compete for one set of the cache. */
#define FULL_STRIDE (GB_CHUNK_ROWS + 24)
#define LINE_CELLS 8
#define MOST_WAITING_BLOBS 32
/* Most tables have few rows, so they start with little room. */
#define FIRST_STRIDE MIN (FULL_STRIDE, 1048)

typedef struct
{
  GbStoreWriter *writer;
  char *name;
  GMutex lock; /* for adding rows */
  GbInserts *filling;
  GbInserts *leaving;
  GbSubtask *job; /* writes those */
  guint64 checksum;
} SmallTable;

/* A chunk of a column, or a page. */
typedef struct
{
  const char *table;
  const char *column;
  guint32 first_row;
  guint64 checksum;
  const guint8 *data;
  gsize size;
} Blob;

struct GbStoreWriter
{
  char *path;
  char *temporary_path;
  GbFile *claim; /* tells others that the file is not left from a killed import */
  GMutex tables_lock;
  GHashTable *tables; /* name -> SmallTable */

  GAsyncQueue *blobs; /* copies that wait for whoever has the lock */
  GMutex lock;        /* for the rest: workers write the rows */
  sqlite3 *db;
  sqlite3_stmt *data_insert;
  GError *error;
};

typedef struct
{
  gint64 *values; /* a stride for each column, and then for the starts and the ends */
  gsize stride;
  guint32 first_row;
  guint32 n_rows;
  gboolean has_times; /* else all starts and ends are 0, and are not written */
} Rows;

struct GbChunkWriter
{
  GbStoreWriter *writer;
  const char *table;
  const char *const *columns;
  guint n_columns;
  guint32 file;
  Rows filling;
  Rows leaving;
  GbSubtask *job; /* writes the previous chunk */
};

static void
fail (GbStoreWriter *writer, const char *cause)
{
  if (writer->error == NULL)
    g_set_error (&writer->error, GB_ERROR, GB_ERROR_STORE, _ ("cannot write the store %s: %s"), writer->path,
                 cause);
}

static void
check (GbStoreWriter *writer, int status)
{
  if (status != SQLITE_OK && status != SQLITE_DONE)
    fail (writer, sqlite3_errstr (status));
}

static gboolean
report (const GbStoreWriter *writer, GError **error)
{
  if (writer->error != NULL)
    g_propagate_error (error, g_error_copy (writer->error));
  return writer->error == NULL;
}

static void
write_blob (GbStoreWriter *writer, const Blob *blob)
{
  const GbStoreCell cells[] = { GB_STORE_TEXT (blob->table),
                                GB_STORE_TEXT (blob->column),
                                { blob->first_row },
                                { (gint64) blob->checksum } };

  if (writer->error != NULL)
    return;
  sqlite3_bind_blob (writer->data_insert, G_N_ELEMENTS (cells) + 1, blob->data, (int) blob->size,
                     SQLITE_STATIC);
  check (writer, gb_inserts_run (writer->data_insert, cells, G_N_ELEMENTS (cells)));
}

/* For g_free(). */
static Blob *
copy_blob (const Blob *blob)
{
  Blob *copy = g_malloc (sizeof *copy + blob->size + strlen (blob->table) + strlen (blob->column) + 2);
  char *table = (char *) (copy + 1) + blob->size;
  char *column = g_stpcpy (table, blob->table) + 1;

  g_stpcpy (column, blob->column);
  *copy =
    (Blob){ table,     column, blob->first_row, blob->checksum, memcpy (copy + 1, blob->data, blob->size),
            blob->size };
  return copy;
}

static void
write_waiting_blobs (GbStoreWriter *writer)
{
  for (Blob *blob; (blob = g_async_queue_try_pop (writer->blobs)) != NULL; g_free (blob))
    write_blob (writer, blob);
}

static void
write_leaving (gpointer data)
{
  SmallTable *table = data;
  GbStoreWriter *writer = table->writer;

  table->checksum += gb_inserts_compute_checksum (table->leaving, table->name);
  g_mutex_lock (&writer->lock);
  gb_inserts_omit_ids (table->leaving, writer->db, table->name);
  if (writer->error == NULL)
    check (writer, gb_inserts_write (table->leaving, writer->db, table->name));
  write_waiting_blobs (writer);
  g_mutex_unlock (&writer->lock);
  g_clear_pointer (&table->leaving, gb_inserts_free);
}

static void
swap_inserts (SmallTable *table)
{
  gb_subtask_finish (&table->job);
  table->leaving = table->filling;
  table->filling = gb_inserts_new (table->leaving->n_columns);
}

static void
free_table (gpointer data)
{
  SmallTable *table = data;

  gb_subtask_finish (&table->job);
  gb_inserts_free (table->filling);
  g_mutex_clear (&table->lock);
  g_free (table->name);
  g_free (table);
}

GbStoreWriter *
gb_store_writer_new (const char *path, GError **error)
{
  g_autoptr (GbStoreWriter) writer = g_new0 (GbStoreWriter, 1);

  g_mutex_init (&writer->lock);
  writer->blobs = g_async_queue_new_full (g_free);
  writer->path = g_strdup (path);
  writer->temporary_path = g_strconcat (path, ".partial-XXXXXX", NULL);
  g_mutex_init (&writer->tables_lock);
  writer->tables = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, free_table);

  int fd = g_mkstemp_full (writer->temporary_path, O_RDWR, 0600);

  if (fd < 0)
    fail (writer, g_strerror (errno));
  else
    {
      g_close (fd, NULL);
      if ((writer->claim = gb_file_open (writer->temporary_path, NULL)) != NULL)
        gb_file_try_lock (writer->claim);
      check (writer, sqlite3_open_v2 (writer->temporary_path, &writer->db,
                                      SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL));
      /* No journal and no sync: the checksums catch a store that a power cut tore. */
      check (writer, sqlite3_exec (
                       writer->db,
                       "PRAGMA page_size = 16384; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN",
                       NULL, NULL, NULL));
      check (writer, sqlite3_exec (writer->db, gb_store_schema, NULL, NULL, NULL));
      check (writer, gb_inserts_prepare (writer->db, "chunk_data", 5, 1, &writer->data_insert));
    }
  return report (writer, error) ? g_steal_pointer (&writer) : NULL;
}

static void
close_database (GbStoreWriter *writer)
{
  g_hash_table_remove_all (writer->tables);
  sqlite3_finalize (g_steal_pointer (&writer->data_insert));
  check (writer, sqlite3_close (g_steal_pointer (&writer->db)));
}

void
gb_store_writer_free (GbStoreWriter *writer)
{
  close_database (writer);
  if (writer->temporary_path != NULL)
    g_unlink (writer->temporary_path);
  g_clear_pointer (&writer->claim, gb_file_close);
  g_hash_table_unref (writer->tables);
  g_async_queue_unref (writer->blobs);
  g_mutex_clear (&writer->tables_lock);
  g_clear_error (&writer->error);
  g_free (writer->temporary_path);
  g_free (writer->path);
  g_mutex_clear (&writer->lock);
  g_free (writer);
}

static void
insert_data (GbStoreWriter *writer, const char *table, const char *column, guint32 first_row,
             const GByteArray *data)
{
  if (writer == NULL)
    return;

  const Blob blob = { table,      column,
                      first_row,  gb_chunk_compute_checksum (table, column, first_row, data->data, data->len),
                      data->data, data->len };

  /* A million rows of a small table hold the lock for a second, in which other work should go on. */
  if (g_async_queue_length (writer->blobs) >= MOST_WAITING_BLOBS)
    g_mutex_lock (&writer->lock);
  else if (!g_mutex_trylock (&writer->lock))
    {
      g_async_queue_push (writer->blobs, copy_blob (&blob));
      return;
    }
  write_blob (writer, &blob);
  write_waiting_blobs (writer);
  g_mutex_unlock (&writer->lock);
}

static SmallTable *
find_table (GbStoreWriter *writer, const char *name, guint n_columns)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&writer->tables_lock);
  SmallTable *table = g_hash_table_lookup (writer->tables, name);

  if (table == NULL)
    {
      table = g_memdup2 (&(SmallTable){ writer, g_strdup (name), .filling = gb_inserts_new (n_columns) },
                         sizeof *table);
      g_mutex_init (&table->lock);
      g_hash_table_insert (writer->tables, table->name, table);
    }
  return table;
}

void
gb_store_writer_add_row (GbStoreWriter *writer, const char *table, const GbStoreCell *cells, guint n_cells)
{
  if (writer == NULL)
    return;

  SmallTable *own = find_table (writer, table, n_cells);
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&own->lock);
  if (gb_inserts_add (own->filling, cells))
    {
      swap_inserts (own);
      own->job = gb_subtask_start (write_leaving, own);
    }
}

void
gb_store_writer_add_page (GbStoreWriter *writer, guint32 page, const GByteArray *bytes)
{
  insert_data (writer, GB_STORE_PAGES, "", page, bytes);
}

void
gb_store_writer_pack_page (GbStoreWriter *writer, guint32 page, const GByteArray *bytes)
{
  enum
  {
    QUICK_LEVEL = -3
  };

  if (writer == NULL)
    return;

  g_autoptr (GByteArray) packed =
    g_byte_array_set_size (g_byte_array_new (), ZSTD_compressBound (bytes->len));
  const gsize size = ZSTD_compress (packed->data, packed->len, bytes->data, bytes->len, QUICK_LEVEL);

  if (ZSTD_isError (size) || size > bytes->len / 2)
    gb_store_writer_add_page (writer, page, bytes);
  else
    insert_data (writer, GB_STORE_PAGES, GB_STORE_PACKED, page, g_byte_array_set_size (packed, size));
}

/* Returns its checksum. */
static guint64
flush_table (const GbStoreWriter *writer, const char *name)
{
  SmallTable *table = g_hash_table_lookup (writer->tables, name);

  swap_inserts (table);
  write_leaving (table);
  return table->checksum;
}

gboolean
gb_store_writer_commit (GbStoreWriter *writer, const char *source, GError **error)
{
  g_autofree const char **tables = (const char **) g_hash_table_get_keys_as_array (writer->tables, NULL);

  for (const char **table = tables; *table != NULL; table++)
    {
      const GbStoreCell cells[] = { GB_STORE_TEXT (*table), { (gint64) flush_table (writer, *table) } };

      gb_store_writer_insert (writer, "checksum", cells);
    }
  if (*tables != NULL)
    flush_table (writer, "checksum");
  gb_store_writer_insert (writer, "origin",
                          ((const GbStoreCell[]){ { GB_STORE_VERSION }, GB_STORE_TEXT (source) }));
  flush_table (writer, "origin");
  check (writer, sqlite3_exec (writer->db, "COMMIT", NULL, NULL, NULL));
  close_database (writer);

  if (writer->error == NULL && gb_system_rename (writer->temporary_path, writer->path) != 0)
    fail (writer, g_strerror (errno));
  if (writer->error == NULL)
    g_clear_pointer (&writer->temporary_path, g_free);
  return report (writer, error);
}

GbChunkWriter *
gb_chunk_writer_new (GbStoreWriter *writer, const char *table, const char *const *columns)
{
  GbChunkWriter *chunks = g_new0 (GbChunkWriter, 1);

  chunks->writer = writer;
  chunks->table = table;
  chunks->columns = columns;
  while (columns[chunks->n_columns] != NULL)
    chunks->n_columns++;

  return chunks;
}

static void
write_column (const GbChunkWriter *chunks, const char *name, const gint64 *values, guint32 count,
              GByteArray *encoded)
{
  gb_chunk_encode (values, count, encoded);
  insert_data (chunks->writer, chunks->table, name, chunks->leaving.first_row, encoded);
}

static void
write_long_rows (const GbChunkWriter *chunks, const gint64 *places, guint32 count, GByteArray *encoded)
{
  gint64 values[GB_MOST_LONG_ROWS];

  write_column (chunks, GB_STORE_LONG_ROWS, places, count, encoded);
  for (gsize column = 0; column < chunks->n_columns; column++)
    {
      g_autofree char *name = g_strconcat (GB_STORE_LONG_ROWS, chunks->columns[column], NULL);

      for (guint32 i = 0; i < count; i++)
        values[i] = chunks->leaving.values[column * chunks->leaving.stride + places[i]];
      write_column (chunks, name, values, count, encoded);
    }
}

static void
write_chunk (gpointer data)
{
  const GbChunkWriter *chunks = data;
  const Rows *rows = &chunks->leaving;
  const gint64 *starts = rows->values + chunks->n_columns * rows->stride;
  g_autoptr (GByteArray) encoded = g_byte_array_new ();
  gint64 long_places[GB_MOST_LONG_ROWS];
  const GbChunk chunk = rows->has_times
                          ? gb_chunk_measure (starts, starts + rows->stride, rows->n_rows, long_places)
                          : (GbChunk){ 0 };
  const GbStoreCell cells[] = {
    GB_STORE_TEXT (chunks->table), { rows->first_row },     { rows->n_rows },
    { chunk.extent.start_ns },     { chunk.extent.end_ns }, { chunk.core.start_ns },
    { chunk.core.end_ns },         { chunk.n_long },        { chunks->file }
  };

  if (rows->n_rows > G_MAXUINT32 - 1 - rows->first_row)
    {
      g_mutex_lock (&chunks->writer->lock);
      fail (chunks->writer, _ ("a table has more than 4 billion rows"));
      g_mutex_unlock (&chunks->writer->lock);
    }
  gb_store_writer_insert (chunks->writer, "chunk", cells);
  for (gsize i = 0; i < chunks->n_columns; i++)
    write_column (chunks, chunks->columns[i], rows->values + i * rows->stride, rows->n_rows, encoded);
  if (chunk.n_long > 0)
    write_long_rows (chunks, long_places, chunk.n_long, encoded);
}

static void
swap_rows (GbChunkWriter *chunks)
{
  gb_subtask_finish (&chunks->job);

  const Rows full = chunks->filling;

  chunks->filling = (Rows){ chunks->leaving.values, chunks->leaving.stride, full.first_row + full.n_rows };
  chunks->leaving = full;
}

static void
make_room (Rows *rows, gsize n_columns)
{
  const gsize n_arrays = n_columns + 2;
  const gsize stride = rows->stride == 0 ? FIRST_STRIDE : FULL_STRIDE;
  gint64 *values = g_new (gint64, n_arrays * stride + 2 * (gsize) LINE_CELLS);

  for (gsize i = 0; rows->n_rows > 0 && i < (rows->has_times ? n_arrays : n_columns); i++)
    memcpy (values + i * stride, rows->values + i * rows->stride, rows->n_rows * sizeof *values);
  g_free (rows->values);
  rows->values = values;
  rows->stride = stride;
}

static void
begin_times (Rows *rows, gsize n_columns)
{
  for (gsize i = n_columns; i < n_columns + 2; i++)
    memset (rows->values + i * rows->stride, 0, rows->n_rows * sizeof *rows->values);
  rows->has_times = TRUE;
}

void
gb_chunk_writer_add (GbChunkWriter *chunks, const gint64 *values, GbRange extent)
{
  Rows *rows = &chunks->filling;
  const gsize n_columns = chunks->n_columns;

  if (chunks->writer == NULL)
    return;

  if (G_UNLIKELY (rows->n_rows == rows->stride))
    make_room (rows, n_columns);

  const gsize stride = rows->stride;
  gint64 *cells = rows->values + rows->n_rows;

  /* The processor follows fewer streams than a table has columns. */
  for (gsize i = 0; rows->n_rows % LINE_CELLS == 0 && i < n_columns; i++)
    __builtin_prefetch (cells + i * stride + 2 * (gsize) LINE_CELLS, 1);
  for (gsize i = 0; i < n_columns; i++)
    cells[i * stride] = values[i];
  if (G_UNLIKELY (!rows->has_times && (extent.start_ns | extent.end_ns) != 0))
    begin_times (rows, n_columns);
  if (rows->has_times)
    {
      cells[n_columns * stride] = extent.start_ns;
      cells[(n_columns + 1) * stride] = extent.end_ns;
    }
  if (++rows->n_rows < GB_CHUNK_ROWS)
    return;
  swap_rows (chunks);
  chunks->job = gb_subtask_start (write_chunk, chunks);
}

void
gb_chunk_writer_flush (GbChunkWriter *chunks)
{
  swap_rows (chunks);
  if (chunks->leaving.n_rows > 0)
    write_chunk (chunks);
}

void
gb_chunk_writer_set_file (GbChunkWriter *chunks, guint32 file)
{
  gb_chunk_writer_flush (chunks);
  chunks->file = file;
}

void
gb_chunk_writer_close (GbChunkWriter *chunks)
{
  gb_chunk_writer_flush (chunks);
  g_free (chunks->filling.values);
  g_free (chunks->leaving.values);
  g_free (chunks);
}
