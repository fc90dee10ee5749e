/* The pivot table: header, rows and totals. */
#pragma once

#include "model/session/gb-graph.h"
#include "widgets/controls/gb-ui.h"
#include "widgets/table/gb-columns.h"

#define GB_TYPE_TABLE_VIEW (gb_table_view_get_type ())
G_DECLARE_FINAL_TYPE (GbTableView, gb_table_view, GB, TABLE_VIEW, GtkBox)

GtkWidget *gb_table_view_new (GbGraph *graph);

const GbColumns *gb_table_view_get_columns (GbTableView *self);
void gb_table_view_show_freeze_bars (GbTableView *self, gboolean shown);
/* While it has no height-request, it asks for the height of its lines, and insists on up to @most_kept pixels
 * of that. With 0 it asks for nothing. */
void gb_table_view_fit_height (GbTableView *self, int most_kept);
void gb_table_view_focus_header (GbTableView *self);
