#include "model/sql/gb-sql-index.h"

#include <xxhash.h>

#include "model/sql/gb-sql-value.h"

#define ROWS_PER_CHECK 1024

struct GbSqlIndex
{
  guint n_columns;
  guint32 n_buckets;
  guint32 *first; /* of each bucket */
  guint32 *next;  /* of each row */
};

/* SQLite may find 5, 5.0 and '5' equal, by the types of the columns, so all three hash alike. */
static guint64
add_to_hash (guint64 hash, const GbVariant *value)
{
  double number = value->kind == GB_VARIANT_INTEGER ? (double) value->integer : value->real;

  if (value->kind == GB_VARIANT_TEXT)
    {
      char *end;

      number = g_ascii_strtod (value->text, &end);
      if (end == value->text || end[strspn (end, " \t\n\v\f\r")] != '\0')
        return XXH3_64bits_withSeed (value->text, strlen (value->text), hash);
    }
  if (number == 0)
    number = 0; /* not -0 */
  return XXH3_64bits_withSeed (&number, sizeof number, hash);
}

static gboolean
add_row (GbSqlIndex *index, GbSqlSource *source, const guint *columns, guint32 row)
{
  guint64 hash = 0;

  for (guint i = 0; i < index->n_columns; i++)
    {
      const gint64 *cells = gb_sql_source_load (source, columns[i]);
      GbVariant value;

      if (cells == NULL || !gb_sql_source_convert (source, columns[i], cells[row], &value))
        return FALSE;
      if (value.kind == GB_VARIANT_EMPTY)
        return TRUE;
      hash = add_to_hash (hash, &value);
    }
  index->next[row] = index->first[hash % index->n_buckets];
  index->first[hash % index->n_buckets] = row;
  return TRUE;
}

GbSqlIndex *
gb_sql_index_new (GbSqlSource *source, const guint *columns, guint n_columns)
{
  if (gb_sql_source_load (source, columns[0]) == NULL ||
      !gb_sql_budget_charge (source->budget, (gint64) (sizeof (guint32) * 2 * source->slice->n_rows)))
    return NULL;

  guint32 size = MAX (source->slice->n_rows, 1);
  g_autoptr (GbSqlIndex) index = g_new (GbSqlIndex, 1);

  *index = (GbSqlIndex){ n_columns, size, g_new (guint32, size), g_new (guint32, size) };
  for (guint32 bucket = 0; bucket < size; bucket++)
    index->first[bucket] = GB_SQL_NO_ROW;
  /* Backwards, so that each bucket is in the table's order. */
  for (guint32 row = source->slice->n_rows; row-- > 0;)
    if (!add_row (index, source, columns, row) ||
        (row % ROWS_PER_CHECK == 0 && !gb_sql_budget_check (source->budget)))
      return NULL;
  return g_steal_pointer (&index);
}

void
gb_sql_index_free (GbSqlIndex *index)
{
  g_free (index->first);
  g_free (index->next);
  g_free (index);
}

guint32
gb_sql_index_find (const GbSqlIndex *index, sqlite3_value **values)
{
  guint64 hash = 0;

  for (guint i = 0; i < index->n_columns; i++)
    {
      /* Reading a blob as text would change it for SQLite too, and no cell equals one. */
      if (sqlite3_value_type (values[i]) == SQLITE_NULL || sqlite3_value_type (values[i]) == SQLITE_BLOB)
        return GB_SQL_NO_ROW;

      GbVariant value = gb_sql_value_read (values[i]);

      hash = add_to_hash (hash, &value);
    }
  return index->first[hash % index->n_buckets];
}

guint32
gb_sql_index_next (const GbSqlIndex *index, guint32 row)
{
  return index->next[row];
}
