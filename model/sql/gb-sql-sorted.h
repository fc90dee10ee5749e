/* A table's rows, sorted by columns that have few values. With it, GROUP BY needs no sort by SQLite, which
 * would copy every row. One pass counts the rows of each group, and each later pass fetches the next few
 * million rows. Whatever fails leaves its error in the source's budget. */
#pragma once

#include "model/sql/gb-sql-source.h"

typedef struct
{
  guint column;
  gboolean descends;
} GbSqlOrderTerm;

typedef struct GbSqlSorted GbSqlSorted;

gboolean gb_sql_sorted_suits (const GbColumn *column);
/* @used has a bit for each column that will be read, and its last bit for all later ones. It starts before
 * the first row. */
GbSqlSorted *gb_sql_sorted_new (GbSqlSource *source, const GbSqlOrderTerm *terms, guint n_terms,
                                guint64 used);
void gb_sql_sorted_free (GbSqlSorted *sorted);
/* FALSE after the last row, or on failure. */
gboolean gb_sql_sorted_step (GbSqlSorted *sorted);
gint64 gb_sql_sorted_get_cell (const GbSqlSorted *sorted, guint column);
/* Its number in the table. */
guint32 gb_sql_sorted_get_row (const GbSqlSorted *sorted);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbSqlSorted, gb_sql_sorted_free)
