/* The queries that the user ran, newest first, kept for all traces in the state folder. */
#pragma once

#include <glib.h>

#define GB_SQL_HISTORY_LENGTH 20

/* Empty if there is none, or it cannot be read. */
GStrv gb_sql_history_load (void);
gboolean gb_sql_history_add (const char *sql, GError **error);
