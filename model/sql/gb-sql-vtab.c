#include "model/sql/gb-sql-vtab.h"

#include "model/sql/gb-sql-index.h"
#include "model/sql/gb-sql-names.h"
#include "model/sql/gb-sql-value.h"
#include "model/table/gb-batch.h"

#define MOST_KEYS 4
/* For SQLite's planner, which only has to prefer a look-up to a scan, and more keys to fewer. */
#define LEAST_SCAN_ROWS 1000
#define LOOKUP_ROWS 32U

typedef struct
{
  GbSqlSource source;
  GHashTable *indexes; /* by their list of columns */
} Module;

typedef struct
{
  sqlite3_vtab base;
  Module *module;
} Table;

typedef struct
{
  sqlite3_vtab_cursor base;
  Module *module;
  gboolean is_at_end;
  const GbSqlIndex *index; /* NULL in a scan */
  guint32 row;             /* of the slice; in a scan, of the batch */
  GbBatch batch;
  guint next_chunk;
  const gint64 *present;
} Cursor;

static int
on_connect (sqlite3 *db, void *data, int argc, const char *const *argv, sqlite3_vtab **vtab, char **message)
{
  Module *module = data;
  const GbTable *table = module->source.table;
  g_auto (GStrv) names = gb_sql_name_columns (table);
  g_autoptr (GString) schema = g_string_new ("CREATE TABLE x (");

  for (guint i = 0; i < table->n_columns; i++)
    {
      g_autofree char *type = gb_sql_declare_type (table->columns[i].type);

      g_string_append_printf (schema, "\"%s\" %s%c", names[i], type, i + 1 < table->n_columns ? ',' : ')');
    }

  int status = sqlite3_declare_vtab (db, schema->str);

  if (status == SQLITE_OK)
    *vtab = g_memdup2 (&(Table){ .module = module }, sizeof (Table));
  return status;
}

static int
on_disconnect (sqlite3_vtab *vtab)
{
  g_free (vtab);
  return SQLITE_OK;
}

/* A comparison with a constant is made once, for which a scan is cheaper than building an index. */
static gboolean
is_join_key (sqlite3_index_info *info, int i)
{
  const struct sqlite3_index_constraint *constraint = &info->aConstraint[i];
  sqlite3_value *constant;

  return constraint->usable && constraint->op == SQLITE_INDEX_CONSTRAINT_EQ && constraint->iColumn >= 0 &&
         sqlite3_vtab_rhs_value (info, i, &constant) != SQLITE_OK && !sqlite3_vtab_in (info, i, -1) &&
         g_ascii_strcasecmp (sqlite3_vtab_collation (info, i), "BINARY") == 0;
}

static int
on_best_index (sqlite3_vtab *vtab, sqlite3_index_info *info)
{
  const GbSqlSource *source = &((Table *) vtab)->module->source;
  const char *stored = source->table->stored;
  guint32 n_rows = stored != NULL ? gb_store_count_rows (gb_trace_get_store (source->trace), stored) : 0;
  g_autoptr (GString) keys = g_string_new (NULL);
  int n_keys = 0;

  for (int i = 0; i < info->nConstraint && n_keys < MOST_KEYS; i++)
    if (is_join_key (info, i))
      {
        g_string_append_printf (keys, "%d ", info->aConstraint[i].iColumn);
        info->aConstraintUsage[i].argvIndex = ++n_keys;
      }
  info->estimatedRows = n_keys > 0 ? LOOKUP_ROWS >> n_keys : MAX (n_rows, LEAST_SCAN_ROWS);
  info->estimatedCost = (double) info->estimatedRows;
  info->idxStr = sqlite3_mprintf ("%s", keys->str);
  info->needToFreeIdxStr = TRUE;
  return info->idxStr != NULL ? SQLITE_OK : SQLITE_NOMEM;
}

static int
on_open (sqlite3_vtab *vtab, sqlite3_vtab_cursor **cursor)
{
  *cursor = g_memdup2 (&(Cursor){ .module = ((Table *) vtab)->module }, sizeof (Cursor));
  return SQLITE_OK;
}

static int
on_close (sqlite3_vtab_cursor *base)
{
  gb_batch_clear (&((Cursor *) base)->batch);
  g_free (base);
  return SQLITE_OK;
}

/* The store is read through SQLite too, and that must neither be charged to the query nor fail with it. */
static void
begin_reading (void)
{
  gb_sql_budget_enter (NULL);
}

static int
end_reading (const Cursor *cursor)
{
  GbSqlBudget *budget = cursor->module->source.budget;

  if (cursor->batch.error != NULL)
    gb_batch_check (&cursor->batch, gb_sql_budget_get_error_slot (budget));
  gb_sql_budget_enter (budget);
  return budget->error == NULL ? SQLITE_OK : SQLITE_ABORT;
}

/* Moves on to the first row that is present, which may be this one. */
static void
settle_scan (Cursor *cursor)
{
  GbBatch *batch = &cursor->batch;

  for (;; cursor->row = 0)
    {
      for (; cursor->next_chunk > 0 && cursor->row < batch->n_rows; cursor->row++)
        if (cursor->present == NULL || cursor->present[cursor->row] != 0)
          return;
      cursor->is_at_end = cursor->next_chunk == batch->rows->chunks->len ||
                          !gb_sql_budget_check (cursor->module->source.budget);
      if (cursor->is_at_end)
        return;
      gb_batch_move_to (batch, &g_array_index (batch->rows->chunks, GbChunk, cursor->next_chunk++));
      cursor->present = batch->table->present != NULL ? gb_batch_get (batch, batch->table->present) : NULL;
    }
}

static void
start_scan (Cursor *cursor)
{
  GbSqlSource *source = &cursor->module->source;

  if (gb_sql_source_get_rows (source) == NULL)
    return;
  if (cursor->batch.rows == NULL)
    {
      gb_batch_init (&cursor->batch, source->trace, source->table, source->rows,
                     gb_trace_get_info (source->trace)->full);
      gb_batch_use_forest (&cursor->batch, source->forest);
    }
  cursor->next_chunk = 0;
  settle_scan (cursor);
}

static const GbSqlIndex *
get_index (Module *module, const char *keys, guint n_keys)
{
  GbSqlIndex *index = g_hash_table_lookup (module->indexes, keys);
  guint columns[MOST_KEYS] = { 0 };
  char *rest = (char *) keys;

  if (index != NULL)
    return index;
  for (guint i = 0; i < n_keys; i++)
    columns[i] = g_ascii_strtoull (rest, &rest, 10);
  index = gb_sql_index_new (&module->source, columns, n_keys);
  if (index != NULL)
    g_hash_table_insert (module->indexes, g_strdup (keys), index);
  return index;
}

static int
on_filter (sqlite3_vtab_cursor *base, int plan, const char *keys, int n_keys, sqlite3_value **values)
{
  Cursor *cursor = (Cursor *) base;

  begin_reading ();
  cursor->index = n_keys > 0 ? get_index (cursor->module, keys, n_keys) : NULL;
  if (n_keys == 0)
    start_scan (cursor);

  int status = end_reading (cursor);

  if (cursor->index != NULL)
    {
      cursor->row = gb_sql_index_find (cursor->index, values);
      cursor->is_at_end = cursor->row == GB_SQL_NO_ROW;
    }
  return status;
}

static int
on_next (sqlite3_vtab_cursor *base)
{
  Cursor *cursor = (Cursor *) base;

  if (cursor->index != NULL)
    {
      cursor->row = gb_sql_index_next (cursor->index, cursor->row);
      cursor->is_at_end = cursor->row == GB_SQL_NO_ROW;
      return SQLITE_OK;
    }
  begin_reading ();
  cursor->row++;
  settle_scan (cursor);
  return end_reading (cursor);
}

static int
on_eof (sqlite3_vtab_cursor *base)
{
  return ((Cursor *) base)->is_at_end;
}

static int
on_column (sqlite3_vtab_cursor *base, sqlite3_context *context, int column)
{
  Cursor *cursor = (Cursor *) base;
  GbSqlSource *source = &cursor->module->source;
  GbVariant value = { GB_VARIANT_EMPTY };

  /* One row may read a chunk of each of many columns, with no step of SQLite's in between. */
  if (cursor->row == 0 && !gb_sql_budget_check (source->budget))
    return SQLITE_ABORT;
  begin_reading ();

  const gint64 *cells = cursor->index != NULL
                          ? gb_sql_source_load (source, column)
                          : gb_batch_get (&cursor->batch, &source->table->columns[column]);

  if (cells != NULL && cursor->batch.error == NULL)
    gb_sql_source_convert (source, column, cells[cursor->row], &value);

  int status = end_reading (cursor);

  gb_sql_value_return (context, &value);
  return status;
}

static int
on_rowid (sqlite3_vtab_cursor *base, sqlite3_int64 *rowid)
{
  const Cursor *cursor = (Cursor *) base;

  *rowid = cursor->index != NULL ? cursor->module->source.slice->table_rows[cursor->row]
                                 : cursor->batch.chunk->first_row + cursor->row;
  return SQLITE_OK;
}

static void
free_module (void *data)
{
  Module *module = data;

  g_hash_table_unref (module->indexes);
  gb_sql_source_clear (&module->source);
  g_free (module);
}

int
gb_sql_vtab_add (sqlite3 *db, GbTrace *trace, const GbTable *table, GbSqlBudget *budget)
{
  /* With no xCreate the table exists under the module's name; with no xUpdate it cannot be written. */
  static const sqlite3_module methods = {
    .xConnect = on_connect,
    .xBestIndex = on_best_index,
    .xDisconnect = on_disconnect,
    .xOpen = on_open,
    .xClose = on_close,
    .xFilter = on_filter,
    .xNext = on_next,
    .xEof = on_eof,
    .xColumn = on_column,
    .xRowid = on_rowid,
  };
  g_autofree char *name = gb_sql_name_for (table->name);
  Module *module = g_new (Module, 1);

  gb_sql_source_init (&module->source, trace, table, budget);
  module->indexes =
    g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) gb_sql_index_free);
  return sqlite3_create_module_v2 (db, name, &methods, module, free_module);
}
