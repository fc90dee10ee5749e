/* Numbers the modules, frames, stacks, texts, kinds of events and pages of all files anew. */
#include "import/join/gb-join-private.h"
#include "model/store/gb-store-schema.h"
#include "model/trace/gb-events.h"

typedef struct
{
  const GbJoin *join;
  GbJoinPart *part;
  GHashTable *kind_ids; /* base64 -> id + 1 */
  GPtrArray *kinds;     /* the same, by id */
  GArray *kind_counts;
} Adding;

static void
add_module (sqlite3_stmt *row, gpointer user_data)
{
  const Adding *adding = user_data;
  const char *path = gb_store_cell_text (row, 1);
  /* Drive letters differ between computers. */
  g_autofree char *lettered = path != NULL && adding->join->computers->len > 1
                                ? gb_events_translate_path (gb_trace_get_events (adding->part->trace), path)
                                : NULL;
  const GbModuleRow module = { gb_store_cell_text (row, 0), lettered != NULL ? lettered : path,
                               gb_store_cell_number (row, 2), gb_store_cell_number (row, 3),
                               gb_store_cell_number (row, 4) };

  gb_join_part_add_id (adding->part, GB_CELL_MODULE,
                       gb_trace_builder_add_module (adding->join->builder, &module));
}

static guint32
map_id (const GbJoinPart *part, GbCellKind kind, gint64 cell)
{
  return gb_id_from_cell (gb_join_part_map (part, kind, cell));
}

static gboolean
read_columns (const GbJoinPart *part, const char *table, const char *const *names, GPtrArray *columns,
              GError **error)
{
  g_ptr_array_set_size (columns, 0);
  for (; *names != NULL; names++)
    {
      gint64 *cells = gb_store_count_rows (part->store, table) > 0
                        ? gb_store_read_column (part->store, table, *names, error)
                        : g_new0 (gint64, 1);

      if (cells == NULL)
        return FALSE;
      g_ptr_array_add (columns, cells);
    }
  return TRUE;
}

static gint64
get_cell (const GPtrArray *columns, guint column, guint32 row)
{
  return ((const gint64 *) columns->pdata[column])[row];
}

static guint32
map_node (const GArray *nodes, gint64 cell)
{
  return (guint64) cell < nodes->len ? g_array_index (nodes, guint32, cell) : GB_TREE_NONE;
}

static gboolean
add_stacks (GbStackWriter *stacks, GbJoinPart *part, GError **error)
{
  g_autoptr (GPtrArray) read = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GArray) nodes = g_array_new (FALSE, FALSE, sizeof (guint32));

  if (!read_columns (part, "frame", (const char *const[]){ "module", "offset", NULL }, read, error))
    return FALSE;
  for (guint32 i = 0, count = gb_store_count_rows (part->store, "frame"); i < count; i++)
    gb_join_part_add_id (part, GB_CELL_ROUTINE,
                         gb_stack_writer_add_frame (stacks,
                                                    map_id (part, GB_CELL_MODULE, get_cell (read, 0, i)),
                                                    get_cell (read, 1, i)));
  if (!read_columns (part, "stack_node", (const char *const[]){ "parent", "frame", NULL }, read, error))
    return FALSE;
  for (guint32 i = 0, count = gb_store_count_rows (part->store, "stack_node"); i < count; i++)
    {
      const guint32 node = gb_tree_builder_add (&stacks->nodes, map_node (nodes, get_cell (read, 0, i)),
                                                map_id (part, GB_CELL_ROUTINE, get_cell (read, 1, i)));

      g_array_append_val (nodes, node);
    }
  if (!read_columns (part, "stack", (const char *const[]){ "user", "kernel", "truncated", NULL }, read,
                     error))
    return FALSE;
  for (guint32 i = 0, count = gb_store_count_rows (part->store, "stack"); i < count; i++)
    gb_join_part_add_id (part, GB_CELL_STACK,
                         gb_stack_writer_intern_stack (stacks, map_node (nodes, get_cell (read, 0, i)),
                                                       map_node (nodes, get_cell (read, 1, i)),
                                                       get_cell (read, 2, i) != 0));
  return TRUE;
}

/* Paths come with the drive letters of their own file. */
static gboolean
add_texts (GbTextPool *pool, GbJoinPart *part, GbCellKind kind, GError **error)
{
  for (gint64 number = 0;; number++)
    {
      gint64 cell = number;

      if (!gb_trace_look_up (part->trace, kind == GB_CELL_PATH ? GB_LOOKUP_PATH : GB_LOOKUP_TEXT, &cell, 1,
                             error))
        return FALSE;
      if (cell == GB_NULL)
        return TRUE;
      gb_join_part_add_id (
        part, kind, gb_text_pool_add (pool, gb_strings_get (gb_trace_get_strings (part->trace), cell)));
    }
}

static void
add_kind (sqlite3_stmt *row, gpointer user_data)
{
  const Adding *adding = user_data;
  const char *bytes = gb_join_keep (adding->join, gb_store_cell_text (row, 0));
  guint link = GPOINTER_TO_UINT (g_hash_table_lookup (adding->kind_ids, bytes));

  if (link == 0)
    {
      g_ptr_array_add (adding->kinds, (gpointer) bytes);
      link = g_array_set_size (adding->kind_counts, adding->kinds->len)->len;
      g_hash_table_insert (adding->kind_ids, (gpointer) bytes, GUINT_TO_POINTER (link));
    }
  g_array_index (adding->kind_counts, gint64, link - 1) +=
    sqlite3_column_int64 (row, 1) -
    gb_id_map_get (&adding->part->repeats_by_kind, adding->part->ids[GB_CELL_EVENT_KIND]->len);
  gb_join_part_add_id (adding->part, GB_CELL_EVENT_KIND, link - 1);
}

static void
list_page (sqlite3_stmt *row, gpointer pages)
{
  g_array_append_vals (pages, &(guint32){ sqlite3_column_int64 (row, 0) }, 1);
}

/* Those of the pools of texts count down from the top, and are written anew. */
static gboolean
add_pages (const GbJoin *join, GbJoinPart *part, guint32 *n_pages, GError **error)
{
  g_autoptr (GArray) pages = g_array_new (FALSE, FALSE, sizeof (guint32));

  if (!gb_store_select (part->store,
                        "SELECT first_row FROM chunk_data WHERE table_name = '" GB_STORE_PAGES
                        "' AND first_row < 7 << 28 ORDER BY 1",
                        list_page, pages, error))
    return FALSE;
  for (guint i = 0; i < pages->len; i++)
    {
      const guint32 page = g_array_index (pages, guint32, i);
      g_autoptr (GBytes) bytes =
        g_cancellable_set_error_if_cancelled (join->builder->options->cancellable, error)
          ? NULL
          : gb_store_read_page (part->store, page, error);

      if (bytes == NULL)
        return FALSE;

      g_autoptr (GByteArray) data = g_bytes_unref_to_array (g_steal_pointer (&bytes));

      gb_store_writer_add_page (join->builder->writer, *n_pages, data);
      *gb_id_map_slot (&part->pages, page) = ++*n_pages;
    }
  return TRUE;
}

gboolean
gb_join_add_code (GbJoin *join, GError **error)
{
  GbTraceBuilder *builder = join->builder;
  g_autoptr (GHashTable) kind_ids = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GPtrArray) kinds = g_ptr_array_new ();
  g_autoptr (GArray) counts = g_array_new (FALSE, TRUE, sizeof (gint64));
  guint32 n_pages = 0;

  for (GbJoinPart *part = join->parts; part < join->parts + join->n_parts; part++)
    {
      Adding adding = { join, part, kind_ids, kinds, counts };

      if (!part->is_copy &&
          (!gb_store_select (part->store,
                             "SELECT name, path, size, checksum, time_date_stamp FROM module ORDER BY id",
                             add_module, &adding, error) ||
           !add_stacks (&builder->stacks, part, error) ||
           !add_texts (builder->texts, part, GB_CELL_TEXT, error) ||
           !add_texts (builder->paths, part, GB_CELL_PATH, error) ||
           !gb_store_select (part->store, "SELECT bytes_base64, count FROM event_kind ORDER BY id", add_kind,
                             &adding, error) ||
           !add_pages (join, part, &n_pages, error)))
        return FALSE;
    }
  for (guint i = 0; i < kinds->len; i++)
    {
      const GbStoreCell cells[] = { { i },
                                    GB_STORE_TEXT (kinds->pdata[i]),
                                    { g_array_index (counts, gint64, i) } };

      gb_store_writer_insert (builder->writer, "event_kind", cells);
    }
  gb_join_write_origins (join, GB_CELL_MODULE, GB_MODULE_FILE_TABLE);
  return TRUE;
}
