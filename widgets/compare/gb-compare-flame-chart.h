/* A comparison's flame graph, with its hover and zoom. Its cursor is the table's. */
#pragma once

#include "model/analysis/compare/gb-comparer.h"
#include "widgets/controls/gb-ui.h"

#define GB_TYPE_COMPARE_FLAME_CHART (gb_compare_flame_chart_get_type ())
G_DECLARE_FINAL_TYPE (GbCompareFlameChart, gb_compare_flame_chart, GB, COMPARE_FLAME_CHART, GtkWidget)

/* It is as tall as its levels, and draws the part that @scroller, whose child it becomes, has in sight. The
 * flame graph is computed only while it is mapped. @menu opens on a box. */
GtkWidget *gb_compare_flame_chart_new (GbComparer *comparer, GtkScrolledWindow *scroller, GMenuModel *menu);
