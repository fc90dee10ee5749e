/* SQL Result: the rows of a query, as a table like any other. gb-sql-parameters.h has the form of its
 * parameters.
 */
#pragma once

#include "model/sql/gb-sql-mistake.h"
#include "model/table/gb-table.h"

extern const GbTable gb_table_sql_result;

/* Runs a query that the user gave, with no time limit, and returns the parameters under which the table has
 * its rows. */
char *gb_sql_run (GbTrace *trace, const char *sql, guint32 *n_rows, GbSqlPlace *place,
                  GCancellable *cancellable, GError **error);
