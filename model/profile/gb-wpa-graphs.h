#pragma once

#include "model/table/gb-table.h"
/* The name of a graph of WPA's, for telling the user which one Goldbar lacks; @guid itself if it is unknown.
 */
const char *gb_wpa_graph_get_name (const char *guid);

/* The CellFormat that WPA implies when a preset gives none, if that differs from Goldbar's default; else
 * NULL. */
const char *gb_wpa_get_usual_format (const GbTable *table, const GbColumn *column);
