/* The instances of regions, as the cells of their table. */
#pragma once

#include "model/table/gb-rows.h"

#define GB_N_REGION_FIELDS 12

GbRows *gb_region_rows_derive (const GbTable *table, GbTrace *trace, const char *parameters,
                               GCancellable *cancellable, GError **error);
