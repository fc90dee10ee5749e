/* An index on some columns of a table. SQLite builds none for a virtual table, so a join would scan one side
 * for each row of the other. It gives candidates, which SQLite then compares. */
#pragma once

#include <sqlite3.h>

#include "model/sql/gb-sql-source.h"

typedef struct GbSqlIndex GbSqlIndex;

/* It finds equal values in the @keys, and then a range of the integers in column @bounded, unless that is -1.
 */
GbSqlIndex *gb_sql_index_new (GbSqlSource *source, const guint *keys, guint n_keys, int bounded);
void gb_sql_index_free (GbSqlIndex *index);

typedef struct
{
  const guint32 *next;
  const guint32 *end;
} GbSqlCandidates;

/* Rows are places in the source's arrays. @values has one for each key. Either bound may be NULL. */
GbSqlCandidates gb_sql_index_find (const GbSqlIndex *index, sqlite3_value **values, sqlite3_value *low,
                                   sqlite3_value *high);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbSqlIndex, gb_sql_index_free)
