/* The rows of a query in a form that needs no trace and can be kept in a file. */
#pragma once

#include <sqlite3.h>

#include "model/sql/gb-sql-query.h"

#define GB_SQL_ROWS_TYPE "(ayay)"

typedef struct GbSqlRows GbSqlRows;

GbSqlRows *gb_sql_rows_new (guint n_columns, gsize most_bytes);
void gb_sql_rows_free (GbSqlRows *rows);
/* FALSE once they are too large. */
gboolean gb_sql_rows_add (GbSqlRows *rows, const GbVariant *row);
/* NULL if they are too large. */
GVariant *gb_sql_rows_pack (const GbSqlRows *rows);

/* The last @n_columns of each row. */
GVariant *gb_sql_rows_collect (GbSqlQuery *query, guint n_columns, GError **error);
/* Runs @insert, which has a parameter for each column, on each row. Returns SQLite's status. */
int gb_sql_rows_insert (GVariant *rows, sqlite3_stmt *insert);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbSqlRows, gb_sql_rows_free)
