#include "model/sql/gb-sql-catalog.h"

#include "model/sql/gb-sql-names.h"

static void
append_table (sqlite3_str *script, const GbTrace *trace, const GbTable *table)
{
  g_autofree char *name = gb_sql_name_for (table->name);
  g_auto (GStrv) columns = gb_sql_name_columns (table);

  sqlite3_str_appendf (script, "INSERT INTO sql_tables VALUES (%Q, %Q, %d, %Q);", name, table->name,
                       gb_table_is_recorded (table, trace), table->help);
  for (guint i = 0; i < table->n_columns; i++)
    {
      const GbColumn *column = &table->columns[i];

      sqlite3_str_appendf (script, "INSERT INTO sql_columns VALUES (%Q, %Q, %Q, %Q, %Q);", name, columns[i],
                           column->name, gb_type_get_name (column->type), column->help);
    }
}

int
gb_sql_catalog_add (sqlite3 *db, const GbTrace *trace, const GPtrArray *tables)
{
  sqlite3_str *script = sqlite3_str_new (NULL);

  sqlite3_str_appendall (
    script,
    "BEGIN;"
    "CREATE TABLE sql_tables (name TEXT, title TEXT, recorded INTEGER, description TEXT);"
    "CREATE TABLE sql_columns (table_name TEXT, name TEXT, title TEXT, type TEXT, description TEXT);");
  for (guint i = 0; i < tables->len; i++)
    append_table (script, trace, tables->pdata[i]);
  sqlite3_str_appendall (script, "COMMIT;");

  char *text = sqlite3_str_finish (script);
  int status = text != NULL ? sqlite3_exec (db, text, NULL, NULL, NULL) : SQLITE_NOMEM;

  sqlite3_free (text);
  return status;
}
