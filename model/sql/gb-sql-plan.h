/* How one loop of a query reads a table: all of it, all of it in order, or through an index. */
#pragma once

#include <sqlite3.h>

#include "model/sql/gb-sql-sorted.h"

#define GB_SQL_MOST_KEYS 4
#define GB_SQL_MOST_TERMS 8

typedef struct
{
  /* A look-up gets a value for each key, and then the bounds that it has. */
  guint keys[GB_SQL_MOST_KEYS];
  guint n_keys;
  int bounded; /* a column, or -1 */
  gboolean has_low;
  gboolean has_high;

  GbSqlOrderTerm terms[GB_SQL_MOST_TERMS];
  guint n_terms;
  guint64 used;
} GbSqlPlan;

/* Answers SQLite's xBestIndex, but for the number of the plan. */
GbSqlPlan gb_sql_plan_choose (const GbSqlSource *source, sqlite3_index_info *info);
