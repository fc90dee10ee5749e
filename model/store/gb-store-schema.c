#include "model/store/gb-store-schema.h"

#include "model/base/gb-hash.h"

/* Ids count from 0 without gaps. A NULL start or end lies outside the recording.
 * Chunked tables: sample, those of gb-switch.h, gb-events.h, gb-stored-resources.h and gb-texts.h, and the
 * three that hold stacks (see gb-stacks.h). */
const char gb_store_schema[] =
  "CREATE TABLE seal (version, source, checksum);"
  "CREATE TABLE recording (events, os_build, cpus, pointer_size, lost_events, lost_buffers, cpu_mhz, clock,"
  "  start_unix_ns, utc_offset_s, first_ns, last_ns, recorded_start_ns, recorded_end_ns, simulated, session,"
  "  computer, architecture);"
  "CREATE TABLE source (name, session, size, events, has_kernel_events, alignment, start_ns);"
  "CREATE TABLE defect (name, count, file_offset, cpu, time_ns, source);"
  "CREATE TABLE defect_place (name, count, file_offset, cpu, time_ns, source);"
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

static gboolean
add_table (sqlite3 *db, const char *table, guint64 *hash)
{
  g_autofree char *sql = g_strconcat ("SELECT * FROM ", table, NULL);
  g_autoptr (sqlite3_stmt) rows = NULL;
  int status;

  if (sqlite3_prepare_v2 (db, sql, -1, &rows, NULL) != SQLITE_OK)
    return FALSE;
  while ((status = sqlite3_step (rows)) == SQLITE_ROW)
    for (int i = 0; i < sqlite3_column_count (rows); i++)
      {
        int type = sqlite3_column_type (rows, i);

        if (type == SQLITE_TEXT)
          {
            const void *text = sqlite3_column_text (rows, i);

            *hash = gb_hash (text, sqlite3_column_bytes (rows, i), *hash);
          }
        else
          {
            gint64 number = sqlite3_column_int64 (rows, i);

            *hash = gb_hash (&number, sizeof number, *hash + type);
          }
      }
  return status == SQLITE_DONE;
}

gboolean
gb_store_compute_seal (sqlite3 *db, gint64 *seal)
{
  static const char *const tables[] = { "recording", "source",  "defect",     "defect_place", "loss",
                                        "process",   "thread",  "module",     "module_pdb",   "frame_name",
                                        "image",     "service", "event_kind", "chunk" };
  guint64 hash = 0;

  for (gsize i = 0; i < G_N_ELEMENTS (tables); i++)
    if (!add_table (db, tables[i], &hash))
      return FALSE;
  *seal = (gint64) hash;
  return TRUE;
}
