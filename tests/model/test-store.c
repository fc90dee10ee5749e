/* The store as a cache. */
#include <utime.h>

#include "import/core/gb-spool.h"
#include "model/store/gb-cache.h"
#include "model/store/gb-store-writer.h"
#include "tests/support/gb-fixture.h"

static void
count_calls (double fraction, gpointer count)
{
  ++*(int *) count;
}

static gboolean
is_imported_on_opening (const char *path)
{
  int n_reports = 0;
  g_autoptr (GbTrace) trace =
    gb_import_open (path, &(GbImportOptions){ .progress = count_calls, .progress_data = &n_reports }, NULL);

  g_assert_nonnull (trace);
  return n_reports > 0;
}

static char *
get_store_path (const char *path)
{
  g_autofree char *folder = gb_cache_get_folder ();

  return gb_cache_get_store_path (folder, path);
}

static void
tamper (const char *path, const char *sql)
{
  g_autofree char *store = get_store_path (path);
  sqlite3 *db;

  sqlite3_open (store, &db);
  g_assert_cmpint (sqlite3_exec (db, sql, NULL, NULL, NULL), ==, SQLITE_OK);
  sqlite3_close (db);
}

static void
test_reuse_and_rebuild (void)
{
  g_autofree char *path = gb_fixture_save_story ();
  g_autofree char *store = get_store_path (path);

  g_assert_true (is_imported_on_opening (path));
  g_assert_false (is_imported_on_opening (path));
  g_utime (path, &(struct utimbuf){ 1000, 1000 });
  g_assert_true (is_imported_on_opening (path));
  tamper (path, "UPDATE origin SET version = version + 1");
  g_assert_true (is_imported_on_opening (path));
  tamper (path, "UPDATE recording SET computer = 'other'");
  g_assert_true (is_imported_on_opening (path));
  g_file_set_contents (store, "no database", -1, NULL);
  g_assert_true (is_imported_on_opening (path));
  g_assert_false (is_imported_on_opening (path));
}

static void
test_damaged_chunk_is_noticed (void)
{
  g_autofree char *path = gb_fixture_save_story ();
  g_autoptr (GError) error = NULL;

  is_imported_on_opening (path);
  tamper (path, "UPDATE chunk_data SET data = zeroblob(length(data)) WHERE column_name = 'cpu'");
  tamper (path, "UPDATE process SET name = 'other.exe'");

  g_autoptr (GbTrace) trace = gb_fixture_open_path (path);

  g_assert_false (gb_store_select (gb_trace_get_store (trace), "SELECT pid FROM process", NULL, NULL, NULL));
  g_assert_null (gb_store_read_column (gb_trace_get_store (trace), "sample", "cpu", &error));
  g_assert_error (error, GB_ERROR, GB_ERROR_STORE_DAMAGED);
}

static void
test_open_trace_outlives_its_file (void)
{
  g_autofree char *path = gb_fixture_save_story ();
  g_autofree char *store = get_store_path (path);
  g_autoptr (GbTrace) trace = gb_fixture_open_path (path);

  g_assert_cmpint (g_unlink (store), ==, 0);
  assert_counts (trace, "CPU", "0 = 1000\n1 = 1000\n");
}

static void
cancel (double fraction, gpointer cancellable)
{
  g_cancellable_cancel (cancellable);
}

static void
test_cancel_leaves_nothing (void)
{
  g_autofree char *path = gb_fixture_save_story ();
  g_autofree char *folder = gb_cache_get_folder ();
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;

  g_assert_null (
    gb_import_open (path, &(GbImportOptions){ FALSE, cancel, cancellable, cancellable }, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_assert_cmpint (g_rmdir (folder), ==, 0);
}

static void
test_no_cache_folder (void)
{
  g_free (gb_test_write ("cache", "a file", -1));
  g_autoptr (GbTrace) trace = gb_fixture_open_story ();

  assert_counts (trace, "CPU", "0 = 1000\n1 = 1000\n");
}

static void
test_trim (void)
{
  static const char *const names[] = { "kept.sqlite", "old.sqlite", "new.sqlite", "dead.sqlite.partial-x",
                                       "other.txt" };
  g_autofree char *folder = gb_test_path ("");
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_ptr_array_add (paths, gb_test_write (names[i], "0123456789", -1));
      g_utime (paths->pdata[i], &(struct utimbuf){ 1000, (time_t) (1000 + i) });
    }
  gb_cache_trim (folder, paths->pdata[0], 25);
  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    g_assert_cmpint (g_file_test (paths->pdata[i], G_FILE_TEST_EXISTS), ==, i % 2 == 0);
}

static void
test_chunk_widths (void)
{
  static const gint64 spans[] = { 0, 254, 255, 65534, 65535, G_MAXUINT32 - 1, G_MAXUINT32, G_MAXINT64 };
  g_autoptr (GByteArray) encoded = g_byte_array_new ();

  for (gsize i = 0; i < 4 * G_N_ELEMENTS (spans); i++)
    {
      gint64 low = i & 1 ? G_MININT64 : -7;
      const gint64 values[] = { low, low + spans[i / 4], i & 2 ? GB_NULL : low };
      gint64 decoded[3];

      gb_chunk_encode (values, 3, encoded);
      g_assert_true (gb_chunk_is_whole (encoded->data, encoded->len, 3));
      gb_chunk_decode (encoded->data, 0, 1, decoded);
      gb_chunk_decode (encoded->data, 1, 1, decoded + 1);
      gb_chunk_gather (encoded->data, (const guint16[]){ 2 }, 1, decoded + 2);
      g_assert_cmpmem (decoded, sizeof decoded, values, sizeof values);
      g_assert_false (gb_chunk_is_whole (encoded->data, encoded->len - 1, 3));
    }
}

static void
check_next_name (sqlite3_stmt *row, gpointer count)
{
  const int number = (*(int *) count)++;
  g_autofree char *name = number % 3 == 0 ? NULL : g_strdup_printf ("%d", number);

  g_assert_cmpint (sqlite3_column_int (row, 0), ==, number);
  g_assert_cmpstr (gb_store_cell_text (row, 1), ==, name);
}

static void
test_many_small_rows (void)
{
  const int n_rows = 40007;
  g_autofree char *folder = gb_cache_get_scratch_folder ();
  g_autofree char *path = g_build_filename (folder, "rows.sqlite", NULL);
  g_autoptr (GbStoreWriter) writer = gb_store_writer_new (path, NULL);
  int count = 0;

  for (int i = 0; i < n_rows; i++)
    {
      g_autofree char *name = i % 3 == 0 ? NULL : g_strdup_printf ("%d", i);
      const GbStoreCell cells[] = { { i }, GB_STORE_TEXT (name) };

      gb_store_writer_insert (writer, "frame_name", cells);
    }
  g_assert_true (gb_store_writer_commit (writer, "source", NULL));

  g_autoptr (GbStore) store = gb_store_open (path, "source", NULL);

  g_assert_true (
    gb_store_select (store, "SELECT * FROM frame_name ORDER BY rowid", check_next_name, &count, NULL));
  g_assert_cmpint (count, ==, n_rows);
}

static gint64
make_id (gint64 row)
{
  return row < 40000 ? row : row + 1;
}

static void
check_id (sqlite3_stmt *row, gpointer count)
{
  g_assert_cmpint (sqlite3_column_int64 (row, 0), ==, make_id ((*(gint64 *) count)++));
}

/* Many rows keep their ids, whether or not those are the next ones. */
static void
test_many_ids (void)
{
  const gint64 n_rows = 70000;
  g_autofree char *folder = gb_cache_get_scratch_folder ();
  g_autofree char *path = g_build_filename (folder, "ids.sqlite", NULL);
  g_autoptr (GbStoreWriter) writer = gb_store_writer_new (path, NULL);
  gint64 count = 0;

  for (gint64 i = 0; i < n_rows; i++)
    gb_store_writer_insert (writer, "event_kind",
                            ((const GbStoreCell[]){ { make_id (i) }, GB_STORE_TEXT (""), { i } }));
  g_assert_true (gb_store_writer_commit (writer, "source", NULL));

  g_autoptr (GbStore) store = gb_store_open (path, "source", NULL);

  g_assert_true (gb_store_select (store, "SELECT id FROM event_kind ORDER BY count", check_id, &count, NULL));
  g_assert_cmpint (count, ==, n_rows);
}

static void
test_packed_pages (void)
{
  g_autofree char *folder = gb_cache_get_scratch_folder ();
  g_autofree char *path = g_build_filename (folder, "pages.sqlite", NULL);
  g_autoptr (GbStoreWriter) writer = gb_store_writer_new (path, NULL);
  g_autoptr (GByteArray) even = g_byte_array_set_size (g_byte_array_new (), 300000);
  g_autoptr (GByteArray) noise = g_byte_array_set_size (g_byte_array_new (), 1000);
  g_autoptr (GError) error = NULL;
  GStatBuf status;

  for (guint i = 0; i < even->len; i++)
    even->data[i] = i % 251;
  for (guint i = 0; i < noise->len; i++)
    noise->data[i] = g_test_rand_int ();
  for (guint32 page = 0; page < 20; page++)
    gb_store_writer_pack_page (writer, page, page > 0 ? even : noise);
  g_assert_true (gb_store_writer_commit (writer, "source", NULL));
  g_assert_cmpint (g_stat (path, &status), ==, 0);
  g_assert_cmpint (status.st_size, <, 1000000);

  g_autoptr (GbStore) store = gb_store_open (path, "source", NULL);

  for (guint32 page = 0; page < 2; page++)
    {
      g_autoptr (GBytes) bytes = gb_store_read_page (store, page, NULL);
      const GByteArray *expected = page > 0 ? even : noise;

      g_assert_cmpmem (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), expected->data,
                       expected->len);
    }
  g_assert_null (gb_store_read_page (store, 20, &error));
  g_assert_error (error, GB_ERROR, GB_ERROR_STORE_DAMAGED);
}

/* A chunk has no times until a row brings some, and the rows before that one lie at 0. */
static void
test_times_that_begin_late (void)
{
  static const char *const columns[] = { "value", NULL };
  g_autofree char *folder = gb_cache_get_scratch_folder ();
  g_autofree char *path = g_build_filename (folder, "times.sqlite", NULL);
  g_autoptr (GbStoreWriter) writer = gb_store_writer_new (path, NULL);
  GbChunkWriter *rows = gb_chunk_writer_new (writer, "late", columns);
  guint n_chunks;

  for (gint64 i = 0; i < 2 * (gint64) GB_CHUNK_ROWS + 9; i++)
    gb_chunk_writer_add (rows, &i, i >= 5 && i < GB_CHUNK_ROWS + 5 ? (GbRange){ i, i + 1 } : (GbRange){ 0 });
  gb_chunk_writer_close (rows);
  g_assert_true (gb_store_writer_commit (writer, "source", NULL));

  g_autoptr (GbStore) store = gb_store_open (path, "source", NULL);
  const GbChunk *chunks = gb_store_get_chunks (store, "late", &n_chunks);

  g_assert_cmpuint (n_chunks, ==, 3);
  g_assert_true (gb_range_equal (chunks[0].extent, (GbRange){ 0, GB_CHUNK_ROWS }));
  g_assert_true (gb_range_equal (chunks[1].extent, (GbRange){ 0, GB_CHUNK_ROWS + 5 }));
  g_assert_true (gb_range_equal (chunks[2].extent, (GbRange){ 0 }));
}

/* Its rows are so wide that each block has a scratch file of its own. */
static void
test_spool_of_several_files (void)
{
  const guint32 n_rows = 4 * GB_CHUNK_ROWS + 1;
  guint32 row[65] = { 0 };
  g_autoptr (GbSpool) spool = gb_spool_new (NULL, sizeof row);
  guint32 count = 0;

  for (row[0] = 0; row[0] < n_rows; row[0]++)
    gb_spool_append (spool, row);
  for (guint32 i = 0; i < n_rows; i += 1000)
    gb_spool_patch (spool, i, sizeof row - sizeof *row, i);
  for (const guint32 *read; (read = gb_spool_next (spool)) != NULL; count++)
    {
      g_assert_cmpuint (read[0], ==, count);
      g_assert_cmpuint (read[G_N_ELEMENTS (row) - 1], ==, count % 1000 == 0 ? count : 0);
    }
  g_assert_cmpuint (count, ==, n_rows);
  g_assert_true (gb_spool_check (spool, NULL));
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/store/reuse-and-rebuild", test_reuse_and_rebuild);
  gb_test_add ("/store/damaged-chunk-is-noticed", test_damaged_chunk_is_noticed);
  gb_test_add ("/store/open-trace-outlives-its-file", test_open_trace_outlives_its_file);
  gb_test_add ("/store/cancel-leaves-nothing", test_cancel_leaves_nothing);
  gb_test_add ("/store/no-cache-folder", test_no_cache_folder);
  gb_test_add ("/store/trim", test_trim);
  gb_test_add ("/store/many-small-rows", test_many_small_rows);
  gb_test_add ("/store/chunk-widths", test_chunk_widths);
  gb_test_add ("/store/many-ids", test_many_ids);
  gb_test_add ("/store/packed-pages", test_packed_pages);
  gb_test_add ("/store/times-that-begin-late", test_times_that_begin_late);
  gb_test_add ("/store/spool-of-several-files", test_spool_of_several_files);
  return gb_test_run ();
}
