/* The tables that the program knows. */
#pragma once

#include "model/table/gb-table.h"

/* @tables ends with NULL, and lives for ever. */
void gb_tables_set (const GbTable *const *tables);
/* The same for the tables that @list_all gives. As that takes long, it is called only when one is needed that
 * is not among @at_hand. */
void gb_tables_set_on_demand (const GbTable *const *at_hand, const GbTable *const *(*list_all) (void) );
const GbTable *const *gb_tables_list (void);

const GbTable *gb_tables_find_by_guid (const char *guid);
/* It forgives case, spaces and hyphens, and otherwise fails with the nearest valid name. */
const GbTable *gb_tables_find (const char *name, GError **error);
