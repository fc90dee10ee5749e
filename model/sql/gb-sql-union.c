#include "model/sql/gb-sql-union.h"

#include <glib/gi18n.h>

#include "model/base/gb-error.h"
#include "model/base/gb-hash.h"
#include "model/sql/gb-sql-catalog.h"
#include "model/sql/gb-sql-names.h"
#include "model/sql/gb-sql-rows.h"
#include "model/sql/gb-sql-split.h"
#include "model/store/gb-store-schema.h"
#include "model/table/gb-trace-columns.h"

#define TRACES "traces"
#define RESULT "earlier result"
#define RECORDED "SELECT name FROM sql_tables WHERE recorded"
/* The database is a temporary file, of which so much stays in memory. */
#define SET_UP "PRAGMA journal_mode = OFF; PRAGMA cache_size = -65536"

/* A table that the query names. */
typedef struct
{
  const GbTable *table; /* NULL for the list of traces */
  char *name;
  GPtrArray *columns;      /* names, NULL-terminated; the facts that it lacks come first */
  GPtrArray *declarations; /* of their types */
  gboolean lacks[GB_N_TRACE_FACTS];

  /* What is taken from each trace: a query around the table, and the names of its last columns. */
  char *head;
  char *tail;
  GPtrArray *taken;
} Source;

struct GbSqlUnion
{
  char *sql; /* on what was taken */
  GPtrArray *sources;
  GStrv fact_names;
  gboolean reads_catalog;
  char *summed_share;
  GbSqlQuery *shape;
};

static void
free_source (gpointer data)
{
  Source *source = data;

  g_free (source->name);
  g_ptr_array_unref (source->columns);
  g_ptr_array_unref (source->declarations);
  g_free (source->head);
  g_free (source->tail);
  g_clear_pointer (&source->taken, g_ptr_array_unref);
  g_free (source);
}

static void
add_column (const Source *source, const char *name, GbType type)
{
  g_ptr_array_add (source->columns, g_strdup (name));
  g_ptr_array_add (source->declarations, gb_sql_declare_type (type));
}

static void
add_source (GbSqlUnion *self, const GbTable *table, const char *name, GHashTable *words)
{
  Source *source = g_new (Source, 1);
  g_auto (GStrv) own =
    table != NULL ? gb_sql_name_columns (table) : g_strsplit ("recorded_time cpu_time", " ", -1);
  const gboolean sums = g_hash_table_contains (words, "sum") || g_hash_table_contains (words, "total");

  *source = (Source){ table, g_strdup (name), g_ptr_array_new_null_terminated (8, g_free, TRUE),
                      g_ptr_array_new_with_free_func (g_free) };
  for (guint i = 0; i < GB_N_TRACE_FACTS; i++)
    {
      source->lacks[i] = !g_strv_contains ((const char *const *) own, self->fact_names[i]);
      if (source->lacks[i])
        add_column (source, self->fact_names[i], gb_trace_columns[i].type);
    }
  for (guint i = 0; own[i] != NULL; i++)
    {
      const GbType type = table != NULL ? table->columns[i].type : GB_TYPE_DURATION;

      add_column (source, own[i], type);
      if (sums && gb_type_is_share (type) && g_hash_table_contains (words, own[i]) &&
          self->summed_share == NULL)
        self->summed_share = g_strdup (own[i]);
    }
  g_ptr_array_add (self->sources, source);
}

static void
take_named_columns (Source *source, GHashTable *words)
{
  GString *head = g_string_new ("SELECT ");

  source->taken = g_ptr_array_new_with_free_func (g_free);
  for (guint i = 0; i < source->columns->len; i++)
    if (g_hash_table_contains (words, "*") || g_hash_table_contains (words, source->columns->pdata[i]))
      {
        g_string_append_printf (head, "%s\"%s\"", source->taken->len > 0 ? ", " : "",
                                (const char *) source->columns->pdata[i]);
        g_ptr_array_add (source->taken, g_strdup (source->columns->pdata[i]));
      }
  /* A table needs a column. */
  if (source->taken->len == 0)
    {
      g_string_append (head, "1");
      g_ptr_array_add (source->taken, g_strdup ("_"));
    }
  source->head = g_string_free (g_string_append (head, " FROM "), FALSE);
  source->tail = g_strdup ("");
}

static int
create_table (sqlite3 *db, const Source *source, const GPtrArray *columns)
{
  g_autoptr (GString) sql = g_string_new (NULL);

  g_string_printf (sql, "CREATE TABLE \"%s\" (", source->name);
  for (guint i = 0; i < columns->len; i++)
    {
      guint own;
      const gboolean is_own =
        g_ptr_array_find_with_equal_func (source->columns, columns->pdata[i], g_str_equal, &own);

      g_string_append_printf (sql, "\"%s\" %s%c", (const char *) columns->pdata[i],
                              is_own ? (const char *) source->declarations->pdata[own] : "",
                              i + 1 < columns->len ? ',' : ')');
    }
  return sqlite3_exec (db, sql->str, NULL, NULL, NULL);
}

static int
describe_facts (const GbSqlUnion *self, sqlite3 *db)
{
  g_autoptr (sqlite3_stmt) insert = NULL;
  int status = sqlite3_prepare_v2 (db,
                                   "INSERT INTO sql_columns SELECT name, ?1, ?2, ?3, ?4 FROM sql_tables "
                                   "WHERE name NOT IN (SELECT table_name FROM sql_columns WHERE name = ?1)",
                                   -1, &insert, NULL);

  for (guint i = 0; i < GB_N_TRACE_FACTS && status == SQLITE_OK; i++)
    {
      const GbColumn *fact = &gb_trace_columns[i];
      const char *const texts[] = { self->fact_names[i], fact->name, gb_type_get_name (fact->type),
                                    fact->help };

      for (int j = 0; j < (int) G_N_ELEMENTS (texts); j++)
        sqlite3_bind_text (insert, j + 1, texts[j], -1, SQLITE_STATIC);
      sqlite3_step (insert);
      status = sqlite3_reset (insert);
    }
  return status;
}

static sqlite3 *
check_database (sqlite3 *db, int status, GError **error)
{
  if (status == SQLITE_OK)
    return db;
  g_set_error (error, GB_ERROR, GB_ERROR_STORE,
               _ ("cannot put the traces’ rows together in the temporary folder: %s"),
               sqlite3_errstr (status));
  sqlite3_close (db);
  return NULL;
}

/* Its tables are empty, and have all their columns or only those that are taken. */
static sqlite3 *
open_database (const GbSqlUnion *self, gboolean has_all_columns, GError **error)
{
  g_autoptr (GPtrArray) tables = gb_sql_list_tables ();
  sqlite3 *db = NULL;
  int status = sqlite3_open_v2 ("", &db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL);

  if (status == SQLITE_OK)
    status = sqlite3_exec (db, SET_UP, NULL, NULL, NULL);
  if (status == SQLITE_OK)
    status = gb_sql_catalog_add (db, NULL, tables);
  if (status == SQLITE_OK)
    status = describe_facts (self, db);
  for (guint i = 0; i < self->sources->len && status == SQLITE_OK; i++)
    {
      const Source *source = self->sources->pdata[i];

      status = create_table (db, source, has_all_columns ? source->columns : source->taken);
    }
  return check_database (db, status, error);
}

static GbSqlQuery *
start_query (sqlite3 *db, const char *sql, GbSqlPlace *place, GError **error)
{
  GbSqlOptions options = GB_SQL_USUAL_OPTIONS;

  options.database = db;
  return db != NULL ? gb_sql_query_new (NULL, sql, &options, place, error) : NULL;
}

static gboolean
compiles (const GbSqlUnion *self, gboolean has_all_columns, const char *sql)
{
  g_autoptr (GbSqlQuery) query = start_query (open_database (self, has_all_columns, NULL), sql, NULL, NULL);

  return query != NULL;
}

static Source *
find_source (const GbSqlUnion *self, const char *name)
{
  for (guint i = 0; i < self->sources->len; i++)
    if (g_str_equal (((const Source *) self->sources->pdata[i])->name, name))
      return self->sources->pdata[i];
  return NULL;
}

static const char *const *
list_columns (const char *name, gconstpointer self)
{
  const Source *source = find_source (self, name);

  return source != NULL && source->table != NULL ? (const char *const *) source->columns->pdata : NULL;
}

static GStrv
list_aggregates (void)
{
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();
  sqlite3 *db = NULL;
  sqlite3_stmt *rows = NULL;

  if (sqlite3_open (":memory:", &db) == SQLITE_OK)
    sqlite3_prepare_v2 (db, "SELECT lower(name) FROM pragma_function_list WHERE type <> 's'", -1, &rows,
                        NULL);
  while (rows != NULL && sqlite3_step (rows) == SQLITE_ROW)
    g_strv_builder_add (names, gb_store_cell_text (rows, 0));
  sqlite3_finalize (rows);
  sqlite3_close (db);
  return g_strv_builder_end (names);
}

/* Leaves as much of the work to each trace as it can, so that the parts are small. */
static gboolean
split_query (GbSqlUnion *self, const char *sql)
{
  g_auto (GStrv) aggregates = list_aggregates ();
  g_autoptr (GPtrArray) constants = g_ptr_array_new_null_terminated (GB_N_TRACE_FACTS, NULL, TRUE);

  for (guint i = 0; i < GB_N_TRACE_FACTS; i++)
    {
      gboolean is_constant = TRUE;

      for (guint j = 0; j < self->sources->len; j++)
        is_constant &= ((const Source *) self->sources->pdata[j])->lacks[i];
      if (is_constant)
        g_ptr_array_add (constants, self->fact_names[i]);
    }

  const GbSqlSchema schema = { list_columns, self, (const char *const *) constants->pdata,
                               (const char *const *) aggregates };
  g_autoptr (GbSqlSplit) split = aggregates[0] != NULL ? gb_sql_split_new (sql, &schema) : NULL;
  g_autofree char *inner =
    split != NULL ? g_strconcat (split->head, "\"", split->table, "\"", split->tail, NULL) : NULL;

  if (inner == NULL || !compiles (self, TRUE, inner))
    return FALSE;

  Source *source = find_source (self, split->table);

  source->taken = split->columns;

  const gboolean is_sound = compiles (
    &(GbSqlUnion){ .sources = &(GPtrArray){ (gpointer[]){ source }, 1 }, .fact_names = self->fact_names },
    FALSE, split->outer);

  source->taken = is_sound ? g_ptr_array_ref (split->columns) : NULL;
  if (!is_sound)
    return FALSE;
  source->head = g_strdup (split->head);
  source->tail = g_strdup (split->tail);
  self->sql = g_strdup (split->outer);
  for (guint i = self->sources->len; i-- > 0;)
    if (self->sources->pdata[i] != source)
      g_ptr_array_remove_index (self->sources, i);
  return TRUE;
}

GbSqlUnion *
gb_sql_union_new (const char *sql, GbSqlPlace *place, GError **error)
{
  g_autoptr (GbSqlUnion) self = g_new0 (GbSqlUnion, 1);
  g_autoptr (GHashTable) words = gb_sql_list_words (sql);
  g_autoptr (GPtrArray) tables = gb_sql_list_tables ();

  self->sources = g_ptr_array_new_with_free_func (free_source);
  self->fact_names =
    gb_sql_name_columns (&(GbTable){ .columns = gb_trace_columns, .n_columns = GB_N_TRACE_FACTS });
  self->reads_catalog = g_hash_table_contains (words, "sql_tables");
  for (guint i = 0; i < tables->len; i++)
    {
      g_autofree char *name = gb_sql_name_for (((const GbTable *) tables->pdata[i])->name);

      if (g_hash_table_contains (words, name))
        add_source (self, tables->pdata[i], name, words);
    }
  if (g_hash_table_contains (words, TRACES) && find_source (self, TRACES) == NULL)
    add_source (self, NULL, TRACES, words);
  self->shape = start_query (open_database (self, TRUE, error), sql, place, error);
  if (self->shape == NULL)
    return NULL;
  if (!split_query (self, sql))
    {
      self->sql = g_strdup (sql);
      for (guint i = 0; i < self->sources->len; i++)
        take_named_columns (self->sources->pdata[i], words);
    }
  return g_steal_pointer (&self);
}

void
gb_sql_union_free (GbSqlUnion *self)
{
  g_clear_pointer (&self->shape, gb_sql_query_free);
  g_ptr_array_unref (self->sources);
  g_strfreev (self->fact_names);
  g_free (self->summed_share);
  g_free (self->sql);
  g_free (self);
}

const GbSqlQuery *
gb_sql_union_get_shape (const GbSqlUnion *self)
{
  return self->shape;
}

char *
gb_sql_union_identify (const GbSqlUnion *self)
{
  GString *text = g_string_new (self->reads_catalog ? RECORDED : "");

  for (guint i = 0; i < self->sources->len; i++)
    {
      const Source *source = self->sources->pdata[i];

      g_string_append_printf (text, "\n%u %s%s%s", source->taken->len, source->head, source->name,
                              source->tail);
    }
  return g_string_free (text, FALSE);
}

static char *
write_inner (const GbSqlUnion *self, const Source *source, const GbTrace *trace)
{
  const GbTraceInfo *info = gb_trace_get_info (trace);
  GString *sql = g_string_append (g_string_new (source->head), "(SELECT ");

  for (guint i = 0; i < GB_N_TRACE_FACTS; i++)
    if (source->lacks[i])
      {
        g_autofree char *text = gb_trace_describe_fact (trace, i);
        g_autoptr (GString) quoted = g_string_new (text);

        g_string_replace (quoted, "'", "''", 0);
        /* With a cast, it compares as a column of that type does. */
        g_string_append_printf (sql, "CAST(nullif('%s', '') AS %s) AS %s, ", quoted->str,
                                gb_type_is_numeric (gb_trace_columns[i].type) ? "INTEGER" : "TEXT",
                                self->fact_names[i]);
      }
  if (source->table != NULL)
    g_string_append_printf (sql, "* FROM \"%s\")", source->name);
  else
    g_string_append_printf (sql, "%" G_GINT64_FORMAT " AS recorded_time, %" G_GINT64_FORMAT " AS cpu_time)",
                            gb_range_length (info->recorded),
                            (gint64) gb_coverage_measure (gb_trace_get_coverage (trace), info->full));
  return g_string_free (g_string_append (sql, source->tail), FALSE);
}

static gboolean
add_rows (GVariantBuilder *part, GbTrace *trace, const char *sql, guint n_columns, GError **error)
{
  g_autoptr (GbSqlQuery) query = gb_sql_query_new (trace, sql, &GB_SQL_USUAL_OPTIONS, NULL, error);
  GVariant *rows = query != NULL ? gb_sql_rows_collect (query, n_columns, error) : NULL;

  if (rows != NULL)
    g_variant_builder_add_value (part, rows);
  return rows != NULL;
}

GVariant *
gb_sql_union_make_part (const GbSqlUnion *self, GbTrace *trace, GError **error)
{
  g_auto (GVariantBuilder) part = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("a" GB_SQL_ROWS_TYPE));

  for (guint i = 0; i < self->sources->len; i++)
    {
      const Source *source = self->sources->pdata[i];
      g_autofree char *inner = write_inner (self, source, trace);

      if (!add_rows (&part, trace, inner, source->taken->len, error))
        return NULL;
    }
  return !self->reads_catalog || add_rows (&part, trace, RECORDED, 1, error) ? g_variant_builder_end (&part)
                                                                             : NULL;
}

static char *
write_insert (const char *table, guint n_columns)
{
  GString *sql = g_string_new (NULL);

  g_string_printf (sql, "INSERT INTO \"%s\" VALUES (", table);
  for (guint i = 0; i < n_columns; i++)
    g_string_append (sql, i + 1 < n_columns ? "?, " : "?)");
  return g_string_free (sql, FALSE);
}

static int
load (sqlite3 *db, const char *sql, const GPtrArray *parts, guint index)
{
  g_autoptr (sqlite3_stmt) insert = NULL;
  int status = sqlite3_prepare_v2 (db, sql, -1, &insert, NULL);

  for (guint i = 0; i < parts->len && status == SQLITE_OK; i++)
    {
      g_autoptr (GVariant) rows = g_variant_get_child_value (parts->pdata[i], index);

      status = gb_sql_rows_insert (rows, insert);
    }
  return status;
}

static int
load_all (const GbSqlUnion *self, sqlite3 *db, const GPtrArray *parts)
{
  int status = sqlite3_exec (db, "BEGIN", NULL, NULL, NULL);

  for (guint i = 0; i < self->sources->len && status == SQLITE_OK; i++)
    {
      const Source *source = self->sources->pdata[i];
      g_autofree char *sql = write_insert (source->name, source->taken->len);

      status = load (db, sql, parts, i);
    }
  if (status == SQLITE_OK && self->reads_catalog)
    status = load (db, "UPDATE sql_tables SET recorded = 1 WHERE name = ?", parts, self->sources->len);
  return status == SQLITE_OK ? sqlite3_exec (db, "COMMIT", NULL, NULL, NULL) : status;
}

GbSqlQuery *
gb_sql_union_start (const GbSqlUnion *self, const GPtrArray *parts, GError **error)
{
  if (self->summed_share != NULL && parts->len > 1)
    {
      g_set_error (error, GB_ERROR, GB_ERROR_QUERY,
                   _ ("%s is a share of each row’s own trace, so it cannot be in a query that adds up "
                      "several; add up the times, and divide by cpu_time of the table “traces”"),
                   self->summed_share);
      return NULL;
    }

  sqlite3 *db = open_database (self, FALSE, error);

  GbSqlQuery *query =
    db != NULL ? start_query (check_database (db, load_all (self, db, parts), error), self->sql, NULL, error)
               : NULL;

  if (query != NULL)
    gb_sql_query_copy_types (query, self->shape);
  return query;
}

char *
gb_sql_union_identify_result (const GbSqlUnion *self, const GPtrArray *parts)
{
  static const char *const unsteady[] = { "random",   "randomblob",   "date",         "time",
                                          "datetime", "julianday",    "unixepoch",    "strftime",
                                          "timediff", "current_date", "current_time", "current_timestamp" };
  g_autoptr (GHashTable) words = gb_sql_list_words (self->sql);
  g_autofree char *taken = gb_sql_union_identify (self);
  guint64 hash = 0;

  for (gsize i = 0; i < G_N_ELEMENTS (unsteady); i++)
    if (g_hash_table_contains (words, unsteady[i]))
      return NULL;
  for (guint i = 0; i < parts->len; i++)
    hash = gb_hash (g_variant_get_data (parts->pdata[i]), g_variant_get_size (parts->pdata[i]), hash);
  return g_strdup_printf ("%s\n%s\n%u %" G_GUINT64_FORMAT, self->sql, taken, parts->len, hash);
}

GbSqlQuery *
gb_sql_union_repeat (const GbSqlUnion *self, GVariant *rows, GError **error)
{
  const guint n_columns = gb_sql_query_count_columns (self->shape);
  g_autoptr (GPtrArray) columns = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) typed = g_ptr_array_new ();
  g_autofree char *sql = write_insert (RESULT, n_columns);
  sqlite3 *db = open_database (self, FALSE, error);
  sqlite3_stmt *insert = NULL;

  if (db == NULL)
    return NULL;
  for (guint i = 0; i < n_columns; i++)
    g_ptr_array_add (columns, g_strdup_printf ("c%u", i));

  int status =
    create_table (db, &(Source){ .name = (char *) RESULT, .columns = typed, .declarations = typed }, columns);

  if (status == SQLITE_OK)
    status = sqlite3_exec (db, "BEGIN", NULL, NULL, NULL);
  if (status == SQLITE_OK)
    status = sqlite3_prepare_v2 (db, sql, -1, &insert, NULL);
  if (status == SQLITE_OK)
    status = gb_sql_rows_insert (rows, insert);
  sqlite3_finalize (insert);
  if (status == SQLITE_OK)
    status = sqlite3_exec (db, "COMMIT", NULL, NULL, NULL);

  GbSqlQuery *query = start_query (check_database (db, status, error),
                                   "SELECT * FROM \"" RESULT "\" ORDER BY rowid", NULL, error);

  if (query != NULL)
    gb_sql_query_copy_types (query, self->shape);
  return query;
}
