/* Turns SQLite's refusal of a query into an error that says where it is, and what was probably meant. */
#pragma once

#include <sqlite3.h>

#include "model/sql/gb-sql-token.h"

/* Bytes of a query. */
typedef struct
{
  gboolean is_known;
  gsize start;
  gsize end;
} GbSqlPlace;

/* Each sets a GB_ERROR_QUERY. @place may be NULL. */
void gb_sql_mistake_report (const char *sql, GbSqlToken token, const char *message, GbSqlPlace *place,
                            GError **error);
void gb_sql_mistake_report_writing (const char *sql, GbSqlPlace *place, GError **error);
/* The last failure of @db, a sandbox, which is unfit for queries afterwards. */
void gb_sql_mistake_explain (sqlite3 *db, const char *sql, GbSqlPlace *place, GError **error);
