/* A Compare tab: the two sides, above an ordinary graph panel. Its GbTab has one graph, which shows their
 * comparison. */
#pragma once

#include "app/window/gb-symbol-session.h"
#include "model/session/gb-workspace.h"
#include "widgets/controls/gb-ui.h"

#define GB_TYPE_COMPARE_PAGE (gb_compare_page_get_type ())
G_DECLARE_FINAL_TYPE (GbComparePage, gb_compare_page, GB, COMPARE_PAGE, GtkBox)

/* Nothing is opened or computed until it is first shown. */
GtkWidget *gb_compare_page_new (GbWorkspace *workspace, GbTab *tab, GbSymbolSession *symbols);
GbTab *gb_compare_page_get_tab (GbComparePage *self);
/* NULL if the tab has no graph that Goldbar knows. */
GbGraph *gb_compare_page_get_graph (GbComparePage *self);
/* The widget that shortcuts are activated on: of the side that has the focus, or else of the comparison. */
GtkWidget *gb_compare_page_get_target (GbComparePage *self);
