/* Prints the rows of a query, or writes them to a file. */
#pragma once

#include "model/sql/gb-sql-rows.h"

typedef struct GbSqlOutput GbSqlOutput;

/* From the values of --format and -o, which may be NULL. It takes the first @top rows, or all for 0. */
GbSqlOutput *gb_sql_output_new (const char *format, const char *path, guint32 top, GError **error);
void gb_sql_output_free (GbSqlOutput *output);

/* Writes all rows of @query, under the columns of @shape, which may be the same. If it fails it may be
 * repeated with the query run anew, and goes on where it stopped. */
gboolean gb_sql_output_write (GbSqlOutput *output, const GbSqlQuery *shape, GbSqlQuery *query,
                              GError **error);

/* The rows that are written go to @copy too. */
void gb_sql_output_copy_to (GbSqlOutput *output, GbSqlRows *copy);
/* Whether those were all that the query has. */
gboolean gb_sql_output_is_whole (const GbSqlOutput *output);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbSqlOutput, gb_sql_output_free)
