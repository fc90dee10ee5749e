/* The names that other versions of WPA, and presets themselves, give to columns. */
#pragma once

#include "model/profile/gb-preset.h"
#include "model/query/gb-query.h"

/* By its name, an older one, or a name with a mode such as "Stack (Frame Tags)". NULL if there is none. */
const GbColumn *gb_table_find_aliased_column (const GbTable *table, const char *name);

/* For queries that also know the columns of @preset, which may be NULL, by the names that they have there. */
GbQueryContext gb_preset_make_query_context (const GbPreset *preset, const GbTable *table,
                                             GbQueryTarget target);
