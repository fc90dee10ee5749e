/* The parameters of an SQL Result: the query, after a line for each column of its result, such as
 *
 *   --column duration sum(weight)
 *
 * With those lines a graph knows its columns without compiling a query that may be anyone's. */
#pragma once

#include "model/table/gb-table.h"

typedef struct
{
  GbType type;      /* no share */
  gboolean is_real; /* variants that are all numbers */
  char *name;
} GbSqlHeading;

/* An empty array of GbSqlHeadings. */
GArray *gb_sql_headings_new (void);
/* Makes @name fit for a header and a filter, and unlike the earlier ones. */
void gb_sql_headings_add (GArray *headings, GbType type, gboolean is_real, const char *name);

char *gb_sql_parameters_make (const GArray *headings, const char *sql);
/* Returns the query, a part of @parameters, and adds to @headings unless that is NULL. */
const char *gb_sql_parameters_parse (const char *parameters, GArray *headings);
