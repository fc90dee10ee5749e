/* What one query may spend, and why it had to stop.
 *
 * SQLite's own heap limit is one for the whole process, so a greedy query would make the store's reads fail.
 * Its allocator is wrapped instead, and charges the budget that the calling thread has entered. That also
 * bounds the compiling of a query, which no progress handler sees. */
#pragma once

#include <gio/gio.h>

typedef struct
{
  gint64 memory_bytes;
  gint64 time_s; /* GB_SQL_NO_TIME_LIMIT, or from the start of the query */
} GbSqlLimits;

#define GB_SQL_MEMORY_BYTES (G_GINT64_CONSTANT (1) << 30)
#define GB_SQL_NO_TIME_LIMIT (-1)
/* A query that comes with a file runs unasked, so it must end by itself. */
#define GB_SQL_SAVED_QUERY_LIMIT_S 30

typedef struct
{
  GbSqlLimits limits;
  GCancellable *cancellable;
  gint64 started_us;
  gint64 used_bytes;
  GError *error; /* the first reason to stop */
} GbSqlBudget;

void gb_sql_budget_init (GbSqlBudget *budget, GbSqlLimits limits, GCancellable *cancellable);
void gb_sql_budget_clear (GbSqlBudget *budget);

/* Charges this thread's SQLite memory to @budget from now on; with NULL, to none. */
void gb_sql_budget_enter (GbSqlBudget *budget);

/* Both tell whether the query may go on. */
gboolean gb_sql_budget_check (GbSqlBudget *budget);
gboolean gb_sql_budget_charge (GbSqlBudget *budget, gint64 bytes);
void gb_sql_budget_exhaust (GbSqlBudget *budget);

/* Where to put an error: NULL if there already is one. */
static inline GError **
gb_sql_budget_get_error_slot (GbSqlBudget *budget)
{
  return budget->error == NULL ? &budget->error : NULL;
}
