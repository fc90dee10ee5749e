/* A hash index on some columns of a table. SQLite builds none for a virtual table, so a join would scan one
 * side for each row of the other. It gives candidates, which SQLite then compares. */
#pragma once

#include <sqlite3.h>

#include "model/sql/gb-sql-source.h"

#define GB_SQL_NO_ROW G_MAXUINT32

typedef struct GbSqlIndex GbSqlIndex;

GbSqlIndex *gb_sql_index_new (GbSqlSource *source, const guint *columns, guint n_columns);
void gb_sql_index_free (GbSqlIndex *index);

/* Rows are those of the source's slice. @values has one for each column. */
guint32 gb_sql_index_find (const GbSqlIndex *index, sqlite3_value **values);
guint32 gb_sql_index_next (const GbSqlIndex *index, guint32 row);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbSqlIndex, gb_sql_index_free)
