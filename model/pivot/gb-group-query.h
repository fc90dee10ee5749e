/* Queries about a pivot's group rows: testing them, and writing the ones that name a row. */
#pragma once

#include "model/pivot/gb-pivot.h"
#include "model/query/gb-matcher.h"

/* A term on a column holds only if all the node's rows agree in it. It may read columns, so it belongs on a
 * worker. */
gboolean gb_group_query_test (GbMatcher *matcher, GbPivot *pivot, const GbNode *node);

/* Appends a filter that keeps the rows under @node. */
void gb_group_query_append_rows (GString *out, const GbPivot *pivot, const GbNode *node);
/* Appends a filter that keeps @row, and any other row that is alike in all the shown columns. */
void gb_group_query_append_row (GString *out, const GbPivot *pivot, guint32 row);
/* Appends a query about groups that holds for @node alone. */
void gb_group_query_append_node (GString *out, const GbPivot *pivot, const GbNode *node);
