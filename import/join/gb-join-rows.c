/* Copies the rows of the chunked tables, file by file, without those that another file has too. */
#include "import/join/gb-cell-meanings.h"
#include "import/join/gb-join-private.h"
#include "model/base/gb-hash.h"
#include "model/base/gb-sort.h"
#include "model/tables/gb-stored-procmon.h"
#include "model/tables/gb-stored-resources.h"
#include "model/tables/gb-switch.h"
#include "model/tables/gb-table-counters.h"
#include "model/trace/gb-event-body.h"
#include "model/trace/gb-owners.h"
#include "model/trace/gb-texts.h"

#define SAMPLE_TABLE "sample"
#define NO_COLUMN (-1)

/* The columns that say when a row is, and what it is of. */
enum
{
  TIME,
  START,
  END,
  WEIGHT,
  WAITS,
  READY,
  RUN,
  THREAD,
  PROCESS,
  OPERATION,
  KIND,
  N_ROLES
};

typedef struct
{
  GbJoin *join;
  const char *name;
  GPtrArray *columns; /* their names, and then NULL */
  GArray *kinds;
  int places[N_ROLES];
  gint64 *cells; /* of the chunk at hand, column by column */
  gint64 *row;
  gint64 *firsts; /* for a column of serial numbers, the first of the file at hand */
  gint64 *nexts;  /* and that of the next file */
  GbChunkWriter *writer;
} Table;

/* What a file that takes precedence has of a table. */
typedef struct
{
  GbRange range;
  gboolean has_all; /* else only the topics below */
  GbIdMap topics;
} Cover;

static void
list_name (sqlite3_stmt *row, gpointer names)
{
  if (!g_ptr_array_find_with_equal_func (names, gb_store_cell_text (row, 0), g_str_equal, NULL))
    g_ptr_array_add (names, g_strdup (gb_store_cell_text (row, 0)));
}

static gboolean
has_rows (const GbJoinPart *part, const char *table)
{
  return !part->is_copy && gb_store_count_rows (part->store, table) > 0;
}

static gboolean
describe_table (Table *table, GbStore *store, GError **error)
{
  static const char *const roles[N_ROLES] = { "time", "start",  "end",     "weight",    "waits", "ready",
                                              "run",  "thread", "process", "operation", "kind" };
  g_autofree char *sql =
    g_strdup_printf ("SELECT column_name FROM chunk_data WHERE table_name = '%s' AND first_row = 0 AND "
                     "column_name NOT LIKE '+%%' ORDER BY rowid",
                     table->name);

  if (!gb_store_select (store, sql, list_name, table->columns, error))
    return FALSE;
  g_array_set_size (table->kinds, table->columns->len);
  for (guint i = 0; i < table->columns->len; i++)
    if (!gb_cell_meaning_find (store, table->name, table->columns->pdata[i],
                               &g_array_index (table->kinds, GbCellKind, i), error))
      return FALSE;
  for (guint role = 0, place; role < N_ROLES; role++)
    table->places[role] = g_ptr_array_find_with_equal_func (table->columns, roles[role], g_str_equal, &place)
                            ? (int) place
                            : NO_COLUMN;
  table->cells = g_new (gint64, (gsize) table->columns->len * GB_CHUNK_ROWS);
  table->row = g_new (gint64, table->columns->len);
  table->firsts = g_new0 (gint64, table->columns->len);
  table->nexts = g_new0 (gint64, table->columns->len);
  table->writer = gb_chunk_writer_new (table->join->builder->writer, table->name,
                                       (const char *const *) table->columns->pdata);
  return TRUE;
}

static void
clear_table (Table *table)
{
  g_clear_pointer (&table->writer, gb_chunk_writer_close);
  g_ptr_array_unref (table->columns);
  g_array_unref (table->kinds);
  g_free (table->cells);
  g_free (table->row);
  g_free (table->firsts);
  g_free (table->nexts);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Table, clear_table)

static void
map_cells (const Table *table, const GbJoinPart *part, guint column, gint64 *cells, guint32 count)
{
  const GbCellKind kind = g_array_index (table->kinds, GbCellKind, column);
  if (kind == GB_CELL_BODY)
    for (guint32 i = 0; i < count; i++)
      cells[i] = cells[i] == GB_NULL
                   ? GB_NULL
                   : gb_body_place (gb_id_map_get (&part->pages, cells[i] / GB_PAGE_BYTES) - 1,
                                    cells[i] % GB_PAGE_BYTES);
  else if (kind == GB_CELL_SERIAL)
    for (guint32 i = 0; i < count; i++)
      cells[i] += cells[i] != GB_NULL ? table->firsts[column] : 0;
  else if (kind != GB_CELL_NUMBER)
    for (guint32 i = 0; i < count; i++)
      cells[i] = gb_join_part_map (part, kind, cells[i]);
}

static gboolean
read_chunk (const Table *table, const GbJoinPart *part, const GbChunk *chunk, GError **error)
{
  if (g_cancellable_set_error_if_cancelled (table->join->builder->options->cancellable, error))
    return FALSE;
  for (guint column = 0; column < table->columns->len; column++)
    {
      gint64 *cells = table->cells + (gsize) column * chunk->n_rows;

      if (!gb_store_read_chunk (part->store, table->name, table->columns->pdata[column], chunk, cells, error))
        return FALSE;
      map_cells (table, part, column, cells, chunk->n_rows);
    }
  return TRUE;
}

static void
load_row (const Table *table, const GbChunk *chunk, guint32 row)
{
  for (gsize column = 0; column < table->columns->len; column++)
    table->row[column] = table->cells[column * chunk->n_rows + row];
}

static gint64
get_cell (const Table *table, guint role, gint64 otherwise)
{
  return table->places[role] != NO_COLUMN && table->row[table->places[role]] != GB_NULL
           ? table->row[table->places[role]]
           : otherwise;
}

static GbRange
get_extent (const Table *table)
{
  const gint64 time_ns = get_cell (table, TIME, GB_NULL);

  if (time_ns == GB_NULL)
    return (GbRange){ get_cell (table, START, -GB_TIME_LIMIT), get_cell (table, END, GB_TIME_LIMIT) };
  return (GbRange){ time_ns - get_cell (table, WEIGHT, 0) - get_cell (table, WAITS, 0) -
                      get_cell (table, READY, 0),
                    time_ns + get_cell (table, RUN, 0) };
}

/* A recording may be of some processes or some operations only, so a row is taken for a repeat only if the
 * other file has such rows of its process. */
static guint64
get_topic (const Table *table)
{
  const GArray *threads = table->join->builder->threads;
  const gint64 thread = get_cell (table, THREAD, GB_NULL);
  const gint64 parts[] = { get_cell (table, PROCESS,
                                     thread != GB_NULL ? g_array_index (threads, GbThreadRow, thread).process
                                                       : GB_NULL),
                           get_cell (table, OPERATION, get_cell (table, KIND, 0)) };

  return gb_hash (parts, sizeof parts, 0);
}

static gboolean
has_cpu_time (const char *table)
{
  return g_strv_contains ((const char *const[]){ SAMPLE_TABLE, GB_SWITCH_TABLE, GB_SWITCH_EDGE_TABLE, NULL },
                          table);
}

/* Whether it is what the system itself saw, which is the same for all who record it. The lines of two logs
 * are not, and the events of two sessions are compared one by one. */
static gboolean
can_repeat (const char *table)
{
  static const char *const tables[] = { GB_KERNEL_EVENT_TABLE, GB_PROCMON_TABLE,  GB_COMMIT_TABLE,
                                        GB_HEAP_TABLE,         GB_POOL_TABLE,     GB_HANDLE_TABLE,
                                        GB_DISK_TABLE,         GB_FILE_TABLE,     GB_FILTER_TABLE,
                                        GB_FAULT_TABLE,        GB_REGISTRY_TABLE, GB_NETWORK_TABLE,
                                        GB_INTERRUPT_TABLE,    GB_MEMORY_TABLE,   GB_SNAPSHOT_TABLE,
                                        GB_FOCUS_TABLE,        GB_DELAY_TABLE,    GB_SYSTEM_CALL_TABLE,
                                        GB_COLLECTION_TABLE,   GB_SECTION_TABLE,  GB_GDI_TABLE,
                                        GB_CYCLE_TABLE,        GB_ROLLOVER_TABLE, NULL };

  return has_cpu_time (table) || g_strv_contains (tables, table);
}

static gboolean
takes_precedence (const GbJoinPart *part, const GbJoinPart *other)
{
  const gboolean sees_all = gb_join_part_sees_all_cpus (part);

  return sees_all != gb_join_part_sees_all_cpus (other) ? sees_all : part->index < other->index;
}

static gboolean
find_cover (const Table *table, const GbJoinPart *part, Cover *cover, GError **error)
{
  guint n_chunks;
  const GbChunk *chunks = gb_store_get_chunks (part->store, table->name, &n_chunks);
  GbRange range = GB_EMPTY_HULL;

  cover->has_all = has_cpu_time (table->name) && gb_join_part_sees_all_cpus (part);
  for (const GbChunk *chunk = chunks; chunk < chunks + n_chunks; chunk++)
    {
      range = gb_range_hull (range, chunk->extent);
      if (cover->has_all)
        continue;
      if (!read_chunk (table, part, chunk, error))
        return FALSE;
      for (guint32 row = 0; row < chunk->n_rows; row++)
        {
          load_row (table, chunk, row);
          *gb_id_map_slot (&cover->topics, get_topic (table)) = TRUE;
        }
    }
  /* Both tables of switches must yield the same time. */
  cover->range = gb_join_part_move (part, table->places[WAITS] != NO_COLUMN
                                            ? part->info->full
                                            : gb_range_intersect (range, part->info->full));
  return TRUE;
}

static void
shorten (const Table *table, guint role, gint64 most_ns)
{
  if (table->places[TIME] != NO_COLUMN && get_cell (table, role, 0) > most_ns)
    table->row[table->places[role]] = most_ns;
}

/* Takes the time of @covered out of the row at hand. FALSE if the row lies there. */
static gboolean
yield_to (const Table *table, const GbJoinPart *part, GbRange covered)
{
  const GbRange own = gb_join_part_move (part, part->info->full);
  const gint64 time_ns = get_cell (table, TIME, get_cell (table, START, own.start_ns));

  if (time_ns < covered.start_ns)
    shorten (table, RUN, covered.start_ns - time_ns);
  else if (time_ns > covered.end_ns)
    {
      shorten (table, READY, time_ns - covered.end_ns);
      shorten (table, WAITS, time_ns - covered.end_ns - get_cell (table, READY, 0));
    }
  else
    return FALSE;
  return TRUE;
}

static void
clear_cover (gpointer cover)
{
  gb_id_map_clear (&((Cover *) cover)->topics);
}

static GArray *
list_covers (const Table *table, const GbJoinPart *part, GError **error)
{
  const GbJoin *join = table->join;
  g_autoptr (GArray) covers = g_array_new (FALSE, TRUE, sizeof (Cover));

  g_array_set_clear_func (covers, clear_cover);
  for (const GbJoinPart *other = join->parts; can_repeat (table->name) && other < join->parts + join->n_parts;
       other++)
    {
      if (other->computer != part->computer || !has_rows (other, table->name) ||
          !takes_precedence (other, part) ||
          gb_range_length (gb_range_intersect (gb_join_part_move (other, other->info->full),
                                               gb_join_part_move (part, part->info->full))) < 0)
        continue;
      g_array_set_size (covers, covers->len + 1);
      if (!find_cover (table, other, &g_array_index (covers, Cover, covers->len - 1), error))
        return NULL;
    }
  return g_steal_pointer (&covers);
}

static gboolean
keeps_row (const Table *table, const GbJoinPart *part, const GArray *covers)
{
  for (guint i = 0; i < covers->len; i++)
    {
      const Cover *cover = &g_array_index (covers, Cover, i);

      if ((cover->has_all || gb_id_map_get (&cover->topics, get_topic (table))) &&
          !yield_to (table, part, cover->range))
        return FALSE;
    }
  return TRUE;
}

static void
note_serials (const Table *table, const GbChunk *chunk)
{
  for (gsize column = 0; column < table->columns->len; column++)
    for (guint32 row = 0;
         g_array_index (table->kinds, GbCellKind, column) == GB_CELL_SERIAL && row < chunk->n_rows; row++)
      table->nexts[column] = MAX (table->nexts[column], table->cells[column * chunk->n_rows + row] + 1);
}

static gboolean
copy_rows (const Table *table, GbJoinPart *part, GError **error)
{
  g_autoptr (GArray) covers = list_covers (table, part, error);
  const gboolean has_events = g_str_equal (table->name, GB_EVENT_TABLE);
  guint n_chunks;
  const GbChunk *chunks = gb_store_get_chunks (part->store, table->name, &n_chunks);

  if (covers == NULL)
    return FALSE;
  memcpy (table->firsts, table->nexts, table->columns->len * sizeof (gint64));
  gb_chunk_writer_set_file (table->writer, part->index);
  for (const GbChunk *chunk = chunks; chunk < chunks + n_chunks; chunk++)
    {
      if (!read_chunk (table, part, chunk, error))
        return FALSE;
      note_serials (table, chunk);
      for (guint32 row = 0; row < chunk->n_rows; row++)
        {
          load_row (table, chunk, row);
          if (keeps_row (table, part, covers) &&
              !(has_events && gb_join_part_repeats_event (part, chunk->first_row + row)))
            gb_chunk_writer_add (table->writer, table->row, get_extent (table));
          else
            part->n_left_out++;
        }
    }
  return TRUE;
}

/* For a table with a row for each id of @kind. An id that no such file has gets empty cells. */
static gboolean
copy_by_id (const Table *table, GbCellKind kind, GError **error)
{
  const gsize width = table->columns->len;
  g_autoptr (GArray) all = g_array_new (FALSE, FALSE, sizeof (gint64));

  for (const GbJoinPart *part = table->join->parts; part < table->join->parts + table->join->n_parts; part++)
    {
      guint n_chunks;
      const GbChunk *chunks = gb_store_get_chunks (part->store, table->name, &n_chunks);

      for (guint i = 0; i < n_chunks; i++)
        {
          if (!read_chunk (table, part, &chunks[i], error))
            return FALSE;
          for (guint32 row = 0; row < chunks[i].n_rows; row++)
            {
              const gint64 id = gb_join_part_map (part, kind, (gint64) chunks[i].first_row + row);

              if (id == GB_NULL)
                continue;
              while (all->len < (id + 1) * width)
                g_array_append_vals (all, &(gint64){ GB_NULL }, 1);
              load_row (table, &chunks[i], row);
              memcpy (&g_array_index (all, gint64, id * width), table->row, width * sizeof (gint64));
            }
        }
    }
  for (gsize at = 0; at < all->len; at += width)
    gb_chunk_writer_add (table->writer, &g_array_index (all, gint64, at), (GbRange){ 0 });
  return TRUE;
}

static gboolean
copy_table (GbJoin *join, const GPtrArray *parts, const char *name, GError **error)
{
  g_auto (Table) table = { join, name, g_ptr_array_new_null_terminated (16, g_free, TRUE),
                           g_array_new (FALSE, TRUE, sizeof (GbCellKind)) };
  const GbCellKind row_kind = gb_cell_meaning_of_rows (name);

  for (guint i = 0; i < parts->len; i++)
    {
      GbJoinPart *part = parts->pdata[i];

      if (!has_rows (part, name))
        continue;
      if (table.writer == NULL && !describe_table (&table, part->store, error))
        return FALSE;
      if (row_kind != GB_CELL_NUMBER)
        return copy_by_id (&table, row_kind, error);
      if (!copy_rows (&table, part, error))
        return FALSE;
    }
  return TRUE;
}

static int
compare_starts (gconstpointer a, gconstpointer b)
{
  const GbJoinPart *first = *(GbJoinPart *const *) a;
  const GbJoinPart *second = *(GbJoinPart *const *) b;

  return GB_COMPARE (first->offset_ns + first->info->full.start_ns,
                     second->offset_ns + second->info->full.start_ns);
}

gboolean
gb_join_add_rows (GbJoin *join, GError **error)
{
  static const char *const made_anew[] = { "frame",
                                           "stack_node",
                                           "stack",
                                           GB_TEXT_TABLE,
                                           GB_PATH_TABLE,
                                           GB_NAME_TABLE,
                                           GB_PROCESS_CELLS_TABLE,
                                           GB_THREAD_CELLS_TABLE,
                                           NULL };
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) parts = g_ptr_array_new ();

  for (GbJoinPart *part = join->parts; part < join->parts + join->n_parts; part++)
    {
      g_ptr_array_add (parts, part);
      if (!gb_store_select (part->store, "SELECT DISTINCT table_name FROM chunk ORDER BY 1", list_name, names,
                            error))
        return FALSE;
    }
  /* So that the rows of a thread, or of a CPU, stay in the order of time. */
  g_ptr_array_sort (parts, compare_starts);
  for (guint i = 0; i < names->len; i++)
    {
      if (!g_strv_contains (made_anew, names->pdata[i]) && !copy_table (join, parts, names->pdata[i], error))
        return FALSE;
      gb_import_report_progress (join->builder->options, (i + 1.0) / names->len);
    }
  return TRUE;
}
