#include "model/store/gb-store-schema.h"

#include "model/base/gb-hash.h"
#include "model/store/gb-chunk.h"

/* Ids count from 0 without gaps. A NULL start or end lies outside the recording.
 * Chunked tables: sample, those of gb-switch.h, gb-events.h, gb-stored-resources.h, gb-texts.h and
 * gb-owners.h, and the three that hold stacks (see gb-stacks.h). */
const char gb_store_schema[] =
  "CREATE TABLE origin (version, source);"
  "CREATE TABLE checksum (table_name, checksum);"
  "CREATE TABLE recording (events, os_build, cpus, pointer_size, lost_events, lost_buffers, cpu_mhz, clock,"
  "  start_unix_ns, utc_offset_s, first_ns, last_ns, recorded_start_ns, recorded_end_ns, simulated, session,"
  " computer, architecture, format, images, uptime_ns);"
  "CREATE TABLE joined_file (name, computer, alignment, shift_ns, start_ns, end_ns, left_out, zero_ns,"
  " lists_processes, assumed_year, assumed_zone);"
  "CREATE TABLE computer (name, is_named, marks_titles, first_cpu, cpus, is_partial, start_ns, end_ns);"
  "CREATE TABLE cell_kind (table_name, column_name, kind);"
  "CREATE TABLE log (year, zone, heading, settings);"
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
  "CREATE TABLE build_id (path, id);"
  "CREATE TABLE frame_name (frame, name);"
  "CREATE TABLE image (process, module, base, start_ns, end_ns);"
  "CREATE TABLE service (id INTEGER PRIMARY KEY, process, tag, name, display_name);"
  "CREATE TABLE event_kind (id INTEGER PRIMARY KEY, bytes_base64, count);"
  "CREATE TABLE chunk (table_name, first_row, n_rows, start_ns, end_ns, core_start_ns, core_end_ns, n_long,"
  "  file);"
  "CREATE TABLE chunk_data (table_name, column_name, first_row, checksum, data,"
  "  UNIQUE (table_name, column_name, first_row));";

guint64
gb_store_begin_checksum (const char *table)
{
  static const char *const unchecked[] = { "origin", "checksum", "chunk_data", "sqlite_master", NULL };

  return g_strv_contains (unchecked, table) ? 0 : XXH3_64bits (table, strlen (table)) | 1;
}

guint64
gb_store_add_to_checksum (guint64 checksum, gint64 number, const char *text)
{
  checksum = (checksum ^ (text != NULL ? XXH3_64bits (text, strlen (text)) : (guint64) number)) *
             G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);
  checksum = (checksum ^ checksum >> 32) * G_GUINT64_CONSTANT (0xbf58476d1ce4e5b9);
  return checksum ^ checksum >> 29;
}

static gboolean
add_table (sqlite3 *db, const char *table, guint64 *hash)
{
  g_autofree char *sql = g_strconcat ("SELECT * FROM ", table, NULL);
  g_autoptr (sqlite3_stmt) rows = NULL;
  const guint64 start = gb_store_begin_checksum (table);
  int status;

  if (sqlite3_prepare_v2 (db, sql, -1, &rows, NULL) != SQLITE_OK)
    return FALSE;
  for (const int n_columns = sqlite3_column_count (rows); (status = sqlite3_step (rows)) == SQLITE_ROW;)
    {
      guint64 checksum = start;

      for (int i = 0; i < n_columns; i++)
        {
          sqlite3_value *cell = sqlite3_column_value (rows, i);
          const int type = sqlite3_value_type (cell);

          if (type == SQLITE_BLOB || type == SQLITE_FLOAT)
            return FALSE;
          checksum =
            gb_store_add_to_checksum (checksum, type == SQLITE_INTEGER ? sqlite3_value_int64 (cell) : GB_NULL,
                                      type == SQLITE_TEXT ? (const char *) sqlite3_value_text (cell) : NULL);
        }
      *hash += checksum;
    }
  return status == SQLITE_DONE;
}

gboolean
gb_store_check_table (sqlite3 *db, const char *table)
{
  g_autoptr (sqlite3_stmt) stored = NULL;
  guint64 hash = 0;

  if (!add_table (db, table, &hash) ||
      sqlite3_prepare_v2 (db, "SELECT sum (checksum) FROM checksum WHERE table_name = ?", -1, &stored,
                          NULL) != SQLITE_OK)
    return FALSE;
  sqlite3_bind_text (stored, 1, table, -1, SQLITE_STATIC);
  return sqlite3_step (stored) == SQLITE_ROW && (guint64) sqlite3_column_int64 (stored, 0) == hash;
}
