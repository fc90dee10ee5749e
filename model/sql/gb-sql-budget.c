#include "model/sql/gb-sql-budget.h"

#include <glib/gi18n.h>
#include <sqlite3.h>

#define BLOCK_OVERHEAD_BYTES 16

static sqlite3_mem_methods plain;
static _Thread_local GbSqlBudget *entered;

void
gb_sql_budget_init (GbSqlBudget *budget, GbSqlLimits limits, GCancellable *cancellable)
{
  *budget = (GbSqlBudget){ limits, .started_us = g_get_monotonic_time () };
  g_set_object (&budget->cancellable, cancellable);
}

void
gb_sql_budget_clear (GbSqlBudget *budget)
{
  g_clear_object (&budget->cancellable);
  g_clear_error (&budget->error);
}

void
gb_sql_budget_enter (GbSqlBudget *budget)
{
  entered = budget;
}

gboolean
gb_sql_budget_check (GbSqlBudget *budget)
{
  gint64 limit_s = budget->limits.time_s;

  if (budget->error != NULL || g_cancellable_set_error_if_cancelled (budget->cancellable, &budget->error))
    return FALSE;
  if (limit_s != GB_SQL_NO_TIME_LIMIT &&
      g_get_monotonic_time () - budget->started_us >= limit_s * G_USEC_PER_SEC)
    g_set_error (&budget->error, G_IO_ERROR, G_IO_ERROR_TIMED_OUT,
                 _ ("the saved query was stopped after %d s; in the SQL Console it may take longer"),
                 (int) limit_s);
  return budget->error == NULL;
}

void
gb_sql_budget_exhaust (GbSqlBudget *budget)
{
  g_autofree char *size = g_format_size_full (budget->limits.memory_bytes, G_FORMAT_SIZE_IEC_UNITS);

  g_set_error (gb_sql_budget_get_error_slot (budget), G_IO_ERROR, G_IO_ERROR_NO_SPACE,
               _ ("the query needs more than %s of memory; sort, group or join fewer rows or shorter texts"),
               size);
}

gboolean
gb_sql_budget_charge (GbSqlBudget *budget, gint64 bytes)
{
  if (budget->used_bytes + bytes > budget->limits.memory_bytes)
    {
      gb_sql_budget_exhaust (budget);
      return FALSE;
    }
  budget->used_bytes += bytes;
  return !g_cancellable_set_error_if_cancelled (budget->cancellable, gb_sql_budget_get_error_slot (budget));
}

static gint64
weigh (void *memory)
{
  return memory != NULL ? plain.xSize (memory) + BLOCK_OVERHEAD_BYTES : 0;
}

static void *
reallocate (void *memory, int size)
{
  if (entered == NULL)
    return memory != NULL ? plain.xRealloc (memory, size) : plain.xMalloc (size);

  gint64 before = weigh (memory);

  if (!gb_sql_budget_charge (entered, size - before))
    return NULL;

  void *moved = memory != NULL ? plain.xRealloc (memory, size) : plain.xMalloc (size);

  /* Count the block's real size, which exceeds the request, as that is what freeing it subtracts. */
  entered->used_bytes += (moved != NULL ? weigh (moved) : before) - size;
  return moved;
}

static void *
allocate (int size)
{
  return reallocate (NULL, size);
}

static void
release (void *memory)
{
  if (entered != NULL)
    entered->used_bytes -= weigh (memory);
  plain.xFree (memory);
}

/* SQLite takes an allocator only before its first use, which may be anywhere. */
__attribute__ ((constructor)) static void
wrap_allocator (void)
{
  if (sqlite3_config (SQLITE_CONFIG_GETMALLOC, &plain) != SQLITE_OK)
    g_error ("SQLite was in use before its memory could be limited");

  sqlite3_mem_methods counting = plain;

  counting.xMalloc = allocate;
  counting.xRealloc = reallocate;
  counting.xFree = release;
  sqlite3_config (SQLITE_CONFIG_MALLOC, &counting);
  /* Its own count takes a lock that all threads share, for each block. */
  sqlite3_config (SQLITE_CONFIG_MEMSTATUS, FALSE);
}
