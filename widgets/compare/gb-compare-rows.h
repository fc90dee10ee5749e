/* The scrolling lines of a comparison, with their cursor and expansion. It costs the same at any length. */
#pragma once

#include "model/analysis/compare/gb-comparer.h"
#include "widgets/compare/gb-paint-difference.h"

#define GB_TYPE_COMPARE_ROWS (gb_compare_rows_get_type ())
G_DECLARE_FINAL_TYPE (GbCompareRows, gb_compare_rows, GB, COMPARE_ROWS, GtkWidget)

/* @columns must outlive it. @menu opens on a row. */
GtkWidget *gb_compare_rows_new (GbComparer *comparer, const GbCompareColumns *columns, GtkAdjustment *scroll,
                                GMenuModel *menu);
