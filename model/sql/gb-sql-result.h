/* All the rows of a query, held to become a table. */
#pragma once

#include "model/sql/gb-sql-query.h"

#define GB_SQL_MOST_CELLS 10000000
#define GB_SQL_MOST_TEXT_BYTES (64 << 20)

typedef struct
{
  GArray *headings; /* GbSqlHeadings, with the types that suit the values */
  guint n_columns;
  guint32 n_rows;
  GArray *cells; /* variants, row by row */
  /* Not the trace's strings, which are never freed: those of a result that is too large must be. */
  GbStrings *strings;
  GbIdMap stacks; /* as in gb-sql-stacks.h; empty until a column needs it */
} GbSqlResult;

GbSqlResult *gb_sql_result_collect (GbTrace *trace, const char *sql, const GbSqlOptions *options,
                                    GbSqlPlace *place, GError **error);
void gb_sql_result_free (GbSqlResult *result);

/* Fills @cells, one for each row, as a column of @type has them. Fails on a value that it cannot hold. */
gboolean gb_sql_result_read (GbSqlResult *result, guint column, GbType type, GbTrace *trace, gint64 *cells,
                             GCancellable *cancellable, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbSqlResult, gb_sql_result_free)
