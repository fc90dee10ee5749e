/* Where the result of a query goes. */
#pragma once

#include "model/session/gb-workspace.h"

/* The query of @graph; NULL if it has none, or is NULL. */
const char *gb_sql_tab_get_query (GbGraph *graph);
/* The first SQL Result of @tab; NULL if it has none, or is NULL. */
GbGraph *gb_sql_tab_find_result (GbTab *tab);

/* Shows @parameters, from gb_sql_run(), in the result that @tab has, or else in a new tab. @tab may be NULL,
 * or closed. A result that has the same columns as before keeps its layout. */
GbGraph *gb_sql_tab_show (GbWorkspace *workspace, GbTab *tab, const char *parameters);
