/* SQL Result: the rows of a query, as a table like any other. gb-sql-subject.h has the form of its subject.
 */
#pragma once

#include "model/sql/gb-sql-mistake.h"
#include "model/tables/gb-table.h"

extern const GbTable gb_table_sql_result;

/* Runs a query that the user gave, with no time limit, and returns the subject under which the table has its
 * rows. */
char *gb_sql_run (GbTrace *trace, const char *sql, guint32 *n_rows, GbSqlPlace *place,
                  GCancellable *cancellable, GError **error);
