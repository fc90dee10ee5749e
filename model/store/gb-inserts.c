#include "model/store/gb-inserts.h"

#include "model/store/gb-store-schema.h"
#include "model/store/gb-store.h"

#define ROWS_PER_STATEMENT 32
#define ROWS_PER_WRITE (512 * ROWS_PER_STATEMENT)

GbInserts *
gb_inserts_new (guint n_columns)
{
  const GbInserts inserts = { n_columns, g_array_new (FALSE, FALSE, sizeof (GbStoreCell)),
                              g_string_chunk_new (4096) };

  return g_memdup2 (&inserts, sizeof inserts);
}

void
gb_inserts_free (GbInserts *inserts)
{
  g_array_unref (inserts->cells);
  g_string_chunk_free (inserts->texts);
  g_free (inserts);
}

gboolean
gb_inserts_add (GbInserts *inserts, const GbStoreCell *cells)
{
  const guint first = inserts->cells->len;
  GbStoreCell *own =
    &g_array_index (g_array_append_vals (inserts->cells, cells, inserts->n_columns), GbStoreCell, first);

  for (guint i = 0; i < inserts->n_columns; i++)
    if (own[i].text != NULL)
      own[i].text = g_string_chunk_insert (inserts->texts, own[i].text);
  return inserts->cells->len >= ROWS_PER_WRITE * inserts->n_columns;
}

guint64
gb_inserts_compute_checksum (const GbInserts *inserts, const char *table)
{
  const guint64 start = gb_store_begin_checksum (table);
  const GbStoreCell *cells = (gconstpointer) inserts->cells->data;
  guint64 total = 0;

  for (guint first = 0; start != 0 && first < inserts->cells->len; first += inserts->n_columns)
    {
      guint64 checksum = start;

      for (guint i = first; i < first + inserts->n_columns; i++)
        checksum = gb_store_add_to_checksum (checksum, cells[i].number, cells[i].text);
      total += checksum;
    }
  return total;
}

void
gb_inserts_omit_ids (GbInserts *inserts, sqlite3 *db, const char *table)
{
  GbStoreCell *cells = (gpointer) inserts->cells->data;
  g_autofree char *sql = g_strconcat ("SELECT max (id) + 1 FROM ", table, NULL);
  int is_key = FALSE;
  g_autoptr (sqlite3_stmt) next = NULL;

  if (inserts->cells->len < ROWS_PER_WRITE * inserts->n_columns ||
      sqlite3_table_column_metadata (db, NULL, table, "id", NULL, NULL, NULL, &is_key, NULL) != SQLITE_OK ||
      !is_key || sqlite3_prepare_v2 (db, sql, -1, &next, NULL) != SQLITE_OK ||
      sqlite3_step (next) != SQLITE_ROW)
    return;

  gint64 id = gb_store_cell_number (next, 0);

  for (guint i = 0; i < inserts->cells->len; i += inserts->n_columns)
    if (cells[i].number != id++)
      return;
  for (guint i = 0; i < inserts->cells->len; i += inserts->n_columns)
    cells[i].number = GB_NULL;
}

int
gb_inserts_prepare (sqlite3 *db, const char *table, guint n_columns, guint n_rows, sqlite3_stmt **statement)
{
  g_autoptr (GString) sql = g_string_new (NULL);

  /* FAIL keeps no journal for undoing the statement. */
  g_string_printf (sql, "INSERT OR FAIL INTO %s VALUES (?", table);
  for (guint i = 1; i < n_rows * n_columns; i++)
    g_string_append (sql, i % n_columns == 0 ? "), (?" : ", ?");
  return sqlite3_prepare_v2 (db, g_string_append_c (sql, ')')->str, -1, statement, NULL);
}

int
gb_inserts_run (sqlite3_stmt *statement, const GbStoreCell *cells, guint n_cells)
{
  for (int i = 0; i < (int) n_cells; i++)
    if (cells[i].text != NULL)
      sqlite3_bind_text (statement, i + 1, cells[i].text, -1, SQLITE_STATIC);
    else if (cells[i].number != GB_NULL)
      sqlite3_bind_int64 (statement, i + 1, cells[i].number);
    else
      sqlite3_bind_null (statement, i + 1);
  sqlite3_step (statement);
  return sqlite3_reset (statement);
}

int
gb_inserts_write (const GbInserts *inserts, sqlite3 *db, const char *table)
{
  const GbStoreCell *next = (gconstpointer) inserts->cells->data;
  guint n_left = inserts->cells->len / inserts->n_columns;
  int status = SQLITE_OK;

  while (n_left > 0 && status == SQLITE_OK)
    {
      const guint n_rows = n_left >= ROWS_PER_STATEMENT ? ROWS_PER_STATEMENT : 1;
      const guint n_cells = n_rows * inserts->n_columns;
      g_autoptr (sqlite3_stmt) statement = NULL;

      for (status = gb_inserts_prepare (db, table, inserts->n_columns, n_rows, &statement);
           status == SQLITE_OK && n_left >= n_rows; n_left -= n_rows, next += n_cells)
        status = gb_inserts_run (statement, next, n_cells);
    }
  return status;
}
