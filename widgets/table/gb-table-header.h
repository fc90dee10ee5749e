/* A table's column titles and bars: click to sort, drag to move or resize. Signal: "resizing".
 *
 * The columns of a custom pivot do not move, and a click on one activates "graph.sort" with its place among
 * the data columns, which is negative for a key. */
#pragma once

#include "model/session/gb-graph.h"
#include "widgets/controls/gb-ui.h"
#include "widgets/table/gb-columns.h"

#define GB_TYPE_TABLE_HEADER (gb_table_header_get_type ())
G_DECLARE_FINAL_TYPE (GbTableHeader, gb_table_header, GB, TABLE_HEADER, GtkWidget)

/* The arguments must outlive it. */
GtkWidget *gb_table_header_new (GbGraph *graph, GbColumns *columns, GtkAdjustment *scroll);
