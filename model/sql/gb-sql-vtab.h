/* Shows a GbTable to SQLite as a virtual table. A column is read only when the query asks for one of its
 * cells. */
#pragma once

#include <sqlite3.h>

#include "model/sql/gb-sql-budget.h"
#include "model/table/gb-table.h"

/* All three must outlive @db. Returns SQLite's status. */
int gb_sql_vtab_add (sqlite3 *db, GbTrace *trace, const GbTable *table, GbSqlBudget *budget);
