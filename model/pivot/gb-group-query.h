/* Queries about a pivot's group rows: testing them, and writing the ones that name a row. */
#pragma once

#include "model/pivot/gb-outline.h"
#include "model/query/gb-matcher.h"

/* A term on a column holds only if all the node's rows agree in it. It may read columns, so it belongs on a
 * worker. */
gboolean gb_group_query_test (GbMatcher *matcher, GbPivot *pivot, const GbNode *node);

/* Appends a filter that keeps the rows under @node. */
void gb_group_query_append_rows (GString *out, const GbPivot *pivot, const GbNode *node);
/* The same for a comparison. Unless it @keeps_ids, a process stands for all those of its program. */
void gb_group_query_append_matched (GString *out, const GbPivot *pivot, const GbNode *node,
                                    gboolean with_callees, gboolean keeps_ids);
/* Appends a filter that keeps @row, and any other row that is alike in all the shown columns. */
void gb_group_query_append_row (GString *out, const GbPivot *pivot, guint32 row);
/* Appends a query about groups that holds for all those of the key @level. */
void gb_group_query_append_level (GString *out, const GbLayout *layout, guint level);
/* Appends a query about groups that holds for @node alone. */
void gb_group_query_append_node (GString *out, const GbPivot *pivot, const GbNode *node);

typedef enum
{
  GB_CELL_VALUE,
  GB_CELL_ANY_FRAME,  /* the stacks that hold a frame */
  GB_CELL_LAST_FRAME, /* those that end in it, for its <itself> */
} GbCellReach;

/* A filter that keeps the rows with the value that @line has in @field, wherever they are grouped. It appends
 * the value to @shown. NULL if the cell is no value of a row, as a sum is not. */
char *gb_group_query_write_cell (const GbPivot *pivot, const GbLine *line, guint field, GString *shown,
                                 GbCellReach *reach);
