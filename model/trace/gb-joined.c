#include "model/trace/gb-joined.h"

#define OS_ID_BITS 40

typedef struct
{
  GbJoined *joined;
  GArray *first_cpus;
} Loading;

static void
load_computer (sqlite3_stmt *row, gpointer user_data)
{
  const Loading *loading = user_data;
  const GbComputer computer = { g_strdup (gb_store_cell_text (row, 0)),
                                sqlite3_column_int (row, 1),
                                sqlite3_column_int (row, 2),
                                .n_cpus = sqlite3_column_int (row, 4),
                                sqlite3_column_int (row, 5),
                                { sqlite3_column_int64 (row, 6), sqlite3_column_int64 (row, 7) } };

  g_array_append_val (loading->joined->computers, computer);
  g_array_append_vals (loading->first_cpus, &(guint32){ sqlite3_column_int (row, 3) }, 1);
  loading->joined->n_measured += computer.n_cpus > 0;
}

static void
load_file (sqlite3_stmt *row, gpointer user_data)
{
  GbJoined *joined = user_data;
  const GbJoinedFile file = { g_strdup (gb_store_cell_text (row, 0)),
                              (guint) sqlite3_column_int (row, 1) % joined->computers->len,
                              (guint) sqlite3_column_int (row, 2) % GB_N_ALIGNMENTS,
                              sqlite3_column_int64 (row, 3),
                              { sqlite3_column_int64 (row, 4), sqlite3_column_int64 (row, 5) },
                              sqlite3_column_int64 (row, 6),
                              sqlite3_column_int64 (row, 7),
                              sqlite3_column_int (row, 8),
                              sqlite3_column_int (row, 9),
                              g_strdup (gb_store_cell_text (row, 10)) };

  g_array_index (joined->computers, GbComputer, file.computer).files |= G_GUINT64_CONSTANT (1)
                                                                        << joined->files->len % 64;
  g_array_append_val (joined->files, file);
}

static gboolean
load_parts (const Loading *loading, GbStore *store, GError **error)
{
  static const char *const tables[GB_N_FILE_OF] = { GB_THREAD_FILE_TABLE, GB_PROCESS_FILE_TABLE,
                                                    GB_MODULE_FILE_TABLE };
  GbJoined *joined = loading->joined;

  if (!gb_store_select (store, "SELECT * FROM joined_file ORDER BY rowid", load_file, joined, error))
    return FALSE;
  for (guint i = 0; i < joined->computers->len; i++)
    {
      GbComputer *computer = &g_array_index (joined->computers, GbComputer, i);

      if (!gb_coverage_load (&computer->coverage, store, g_array_index (loading->first_cpus, guint32, i),
                             computer->n_cpus, computer->recorded, error))
        return FALSE;
    }
  for (GbFileOf kind = 0; kind < GB_N_FILE_OF; kind++)
    {
      joined->n_origins[kind] = gb_store_count_rows (store, tables[kind]);
      if (joined->n_origins[kind] > 0 &&
          (joined->origins[kind] = gb_store_read_column (store, tables[kind], "files", error)) == NULL)
        return FALSE;
    }
  return joined->files->len > 0 || gb_store_fail (store, error);
}

gboolean
gb_joined_load (GbStore *store, GbJoined **joined, GError **error)
{
  g_autoptr (GbJoined) loaded = g_new0 (GbJoined, 1);
  g_autoptr (GArray) first_cpus = g_array_new (FALSE, FALSE, sizeof (guint32));
  Loading loading = { loaded, first_cpus };

  loaded->files = g_array_new (FALSE, FALSE, sizeof (GbJoinedFile));
  loaded->computers = g_array_new (FALSE, FALSE, sizeof (GbComputer));
  if (!gb_store_select (store, "SELECT * FROM computer ORDER BY rowid", load_computer, &loading, error) ||
      (loaded->computers->len > 0 && !load_parts (&loading, store, error)))
    return FALSE;
  *joined = loaded->computers->len > 0 ? g_steal_pointer (&loaded) : NULL;
  return TRUE;
}

void
gb_joined_free (GbJoined *joined)
{
  for (guint i = 0; i < joined->files->len; i++)
    {
      g_free (g_array_index (joined->files, GbJoinedFile, i).name);
      g_free (g_array_index (joined->files, GbJoinedFile, i).assumed_zone);
    }
  for (guint i = 0; i < joined->computers->len; i++)
    {
      g_free (g_array_index (joined->computers, GbComputer, i).name);
      gb_coverage_clear (&g_array_index (joined->computers, GbComputer, i).coverage);
    }
  for (GbFileOf kind = 0; kind < GB_N_FILE_OF; kind++)
    g_free (joined->origins[kind]);
  g_array_unref (joined->files);
  g_array_unref (joined->computers);
  g_free (joined);
}

static guint64
get_files (const GbJoined *joined, GbFileOf kind, gint64 id)
{
  return joined != NULL && (guint64) id < joined->n_origins[kind] ? (guint64) joined->origins[kind][id] : 0;
}

gint64
gb_joined_find_file (const GbJoined *joined, GbFileOf kind, gint64 id)
{
  const guint64 files = get_files (joined, kind, id);

  return files != 0 ? __builtin_ctzll (files) : GB_NULL;
}

/* A file that has only ids, such as an event log of a year, does not tell how long one process had its id. */
GbRange
gb_joined_find_extent (const GbJoined *joined, GbFileOf kind, gint64 id)
{
  GbRange extents[2] = { { GB_NULL, GB_NULL }, { GB_NULL, GB_NULL } };

  for (guint64 files = get_files (joined, kind, id); files != 0; files &= files - 1)
    {
      const GbJoinedFile *file = gb_joined_get_file (joined, __builtin_ctzll (files));
      GbRange *extent = &extents[file->lists_processes != FALSE];

      *extent = extent->start_ns != GB_NULL ? gb_range_hull (*extent, file->range) : file->range;
    }
  return extents[extents[TRUE].start_ns != GB_NULL];
}

gint64
gb_joined_qualify_id (const GbJoined *joined, gint64 file, gint64 os_id)
{
  return joined != NULL && file != GB_NULL && os_id > 0
           ? os_id ^ (gint64) gb_joined_get_file (joined, file)->computer << OS_ID_BITS
           : os_id;
}
