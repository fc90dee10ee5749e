#pragma once

#include "model/table/gb-table.h"

extern const GbTable gb_table_regions;

/* The first instance of the region that has this name or friendly name. */
gboolean gb_regions_find_span (GbTrace *trace, const char *name, GbRange *span, GError **error);
