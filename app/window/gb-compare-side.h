/* One side of a Compare tab: which trace, and which range of it. Its menu activates "compare.use-trace" and
 * "compare.choose-trace".
 *
 * Signal: "changed" when its trace or range did. */
#pragma once

#include "app/window/gb-compare-source.h"
#include "model/analysis/compare/gb-compare-pair.h"
#include "widgets/controls/gb-ui.h"

#define GB_TYPE_COMPARE_SIDE (gb_compare_side_get_type ())
G_DECLARE_FINAL_TYPE (GbCompareSide, gb_compare_side, GB, COMPARE_SIDE, GtkBox)

/* @workspace, the window's, must outlive it. */
GbCompareSide *gb_compare_side_new (GbSide side, GbWorkspace *workspace);

/* A @range of no length stands for the recorded span, here and below. This emits no signal. */
void gb_compare_side_show (GbCompareSide *self, GbCompareSource *source, GbRange range);
void gb_compare_side_set_plan (GbCompareSide *self, GbPlan *plan);
/* NULL until one is shown. */
GbCompareSource *gb_compare_side_get_source (GbCompareSide *self);
GbRange gb_compare_side_get_range (GbCompareSide *self);
/* The widget that has its "tab.*" actions. */
GtkWidget *gb_compare_side_get_target (GbCompareSide *self);
