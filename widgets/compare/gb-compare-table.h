/* A comparison's headers, lines and total. A header activates "compare.order" with its GbCompareOrder. */
#pragma once

#include "model/analysis/compare/gb-comparer.h"
#include "widgets/controls/gb-ui.h"

#define GB_TYPE_COMPARE_TABLE (gb_compare_table_get_type ())
G_DECLARE_FINAL_TYPE (GbCompareTable, gb_compare_table, GB, COMPARE_TABLE, GtkBox)

GtkWidget *gb_compare_table_new (GbComparer *comparer, GMenuModel *row_menu);
