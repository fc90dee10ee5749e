#include "model/store/gb-store-schema.h"

#include "model/base/gb-hash.h"
#include "model/store/gb-chunk.h"

/* Ids count from 0 without gaps. A NULL start or end lies outside the recording.
 * Chunked tables: sample, those of gb-switch.h, gb-events.h, gb-stored-resources.h and gb-texts.h, and the
 * three that hold stacks (see gb-stacks.h). */
const char gb_store_schema[] =
  "CREATE TABLE seal (version, source, checksum);"
  "CREATE TABLE recording (events, os_build, cpus, pointer_size, lost_events, lost_buffers, cpu_mhz, clock,"
  "  start_unix_ns, utc_offset_s, first_ns, last_ns, recorded_start_ns, recorded_end_ns, simulated, session,"
  "  computer, architecture, format);"
  "CREATE TABLE source (name, session, size, events, has_kernel_events, alignment, start_ns);"
  "CREATE TABLE defect (name, count, file_offset, cpu, time_ns, source);"
  "CREATE TABLE defect_place (name, count, file_offset, cpu, time_ns, source);"
  "CREATE TABLE gap (cpu, kind, start_ns, end_ns);"
  "CREATE TABLE loss (cause, source, cpu, start_ns, end_ns);"
  "CREATE TABLE process (id INTEGER PRIMARY KEY, pid, parent_pid, session_id, name, command_line, start_ns,"
  "  end_ns, samples);"
  "CREATE TABLE thread (id INTEGER PRIMARY KEY, tid, process, name, start_frame, start_ns, end_ns);"
  "CREATE TABLE module (id INTEGER PRIMARY KEY, name, path, size, checksum, time_date_stamp);"
  "CREATE TABLE module_pdb (module, path, guid, age);"
  "CREATE TABLE frame_name (frame, name);"
  "CREATE TABLE image (process, module, base, start_ns, end_ns);"
  "CREATE TABLE service (id INTEGER PRIMARY KEY, process, tag, name, display_name);"
  "CREATE TABLE event_kind (id INTEGER PRIMARY KEY, bytes_base64, count);"
  "CREATE TABLE chunk (table_name, first_row, n_rows, start_ns, end_ns);"
  "CREATE TABLE chunk_data (table_name, column_name, first_row, checksum, data,"
  "  UNIQUE (table_name, column_name, first_row));";

static const char *const sealed_tables[] = { "recording", "source",     "defect",     "defect_place",
                                             "loss",      "gap",        "process",    "thread",
                                             "module",    "module_pdb", "frame_name", "image",
                                             "service",   "event_kind", "chunk",      NULL };

guint64
gb_store_seal_table (const char *table)
{
  return g_strv_contains (sealed_tables, table) ? XXH3_64bits (table, strlen (table)) | 1 : 0;
}

guint64
gb_store_seal_cell (guint64 seal, gint64 number, const char *text)
{
  seal = (seal ^ (text != NULL ? XXH3_64bits (text, strlen (text)) : (guint64) number)) *
         G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);
  seal = (seal ^ seal >> 32) * G_GUINT64_CONSTANT (0xbf58476d1ce4e5b9);
  return seal ^ seal >> 29;
}

static gboolean
add_table (sqlite3 *db, const char *table, guint64 *hash)
{
  g_autofree char *sql = g_strconcat ("SELECT * FROM ", table, NULL);
  g_autoptr (sqlite3_stmt) rows = NULL;
  const guint64 start = gb_store_seal_table (table);
  int status;

  if (sqlite3_prepare_v2 (db, sql, -1, &rows, NULL) != SQLITE_OK)
    return FALSE;
  for (const int n_columns = sqlite3_column_count (rows); (status = sqlite3_step (rows)) == SQLITE_ROW;)
    {
      guint64 seal = start;

      for (int i = 0; i < n_columns; i++)
        {
          sqlite3_value *cell = sqlite3_column_value (rows, i);
          const int type = sqlite3_value_type (cell);

          if (type == SQLITE_BLOB || type == SQLITE_FLOAT)
            return FALSE;
          seal = gb_store_seal_cell (seal, type == SQLITE_INTEGER ? sqlite3_value_int64 (cell) : GB_NULL,
                                     type == SQLITE_TEXT ? (const char *) sqlite3_value_text (cell) : NULL);
        }
      *hash += seal;
    }
  return status == SQLITE_DONE;
}

gboolean
gb_store_compute_seal (sqlite3 *db, gint64 *seal)
{
  guint64 hash = 0;

  for (gsize i = 0; sealed_tables[i] != NULL; i++)
    if (!add_table (db, sealed_tables[i], &hash))
      return FALSE;
  *seal = (gint64) hash;
  return TRUE;
}
