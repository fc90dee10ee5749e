#pragma once

#include "model/table/gb-table.h"
/* The name of a graph of WPA's, for telling the user which one Goldbar lacks; @guid itself if it is unknown.
 */
const char *gb_wpa_graph_get_name (const char *guid);

/* The CellFormat that a preset of WPA's means by giving none, where that is not Goldbar's usual; else NULL.
 */
const char *gb_wpa_get_usual_format (const GbTable *table, const GbColumn *column);
