/* One query on separate traces, in which a table has the rows of all of them, and the columns of
 * gb-trace-columns.h before its own. Each trace gives only what the query needs of it, as a part. The parts
 * go into a temporary database, on which the query runs. */
#pragma once

#include "model/sql/gb-sql-query.h"

typedef struct GbSqlUnion GbSqlUnion;

/* It checks the query, as gb_sql_query_new() does. */
GbSqlUnion *gb_sql_union_new (const char *sql, GbSqlPlace *place, GError **error);
void gb_sql_union_free (GbSqlUnion *self);

/* A query with no rows, whose columns have the names and types of the result. */
const GbSqlQuery *gb_sql_union_get_shape (const GbSqlUnion *self);

/* A text that is equal for queries whose parts are. */
char *gb_sql_union_identify (const GbSqlUnion *self);
/* Any thread may call it. */
GVariant *gb_sql_union_make_part (const GbSqlUnion *self, GbTrace *trace, GError **error);
/* @parts holds GVariants. */
GbSqlQuery *gb_sql_union_start (const GbSqlUnion *self, const GPtrArray *parts, GError **error);

/* A text that is equal for queries and @parts that have the same result; NULL if that may change by itself.
 */
char *gb_sql_union_identify_result (const GbSqlUnion *self, const GPtrArray *parts);
/* A query that gives an earlier result again, from its @rows of gb-sql-rows.h. */
GbSqlQuery *gb_sql_union_repeat (const GbSqlUnion *self, GVariant *rows, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbSqlUnion, gb_sql_union_free)
