/* How many rows each table has. */
#pragma once

#include "model/table/gb-table.h"

/* A count for each of gb_tables_list(), for g_free(). */
guint32 *gb_row_counts_new (GbTrace *trace, GError **error);
/* "CPU Usage (Sampled): 79,528 rows", or why it has none. */
char *gb_row_counts_describe (const GbTrace *trace, const GbTable *table, guint32 n_rows);
/* For people: the tables that have rows, and then how to record the others. */
void gb_row_counts_print (const GbTrace *trace, const guint32 *counts);
