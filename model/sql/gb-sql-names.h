/* What SQL calls tables, columns and types. Scripts rely on these names; docs/sql.md has the rule. */
#pragma once

#include "model/table/gb-table.h"

/* "count_waits" for "Count: Waits". */
char *gb_sql_name_for (const char *title);
/* One for each column of @table, all different. */
GStrv gb_sql_name_columns (const GbTable *table);
/* The GbTables that SQL can read: those that need no parameters. */
GPtrArray *gb_sql_list_tables (void);

/* The type as a column declares it, such as "duration INTEGER". */
char *gb_sql_declare_type (GbType type);
/* The reverse, which also reads the bare "duration". @declared may be NULL. */
gboolean gb_sql_parse_type (const char *declared, GbType *type);
