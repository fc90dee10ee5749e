#pragma once

/* The name of a graph of WPA's, for telling the user which one Goldbar lacks; @guid itself if it is unknown.
 */
const char *gb_wpa_graph_get_name (const char *guid);
