/* One tab: a ruler over a stack of graphs. Its actions are "tab.*". Signal: "focus-moved", to another graph.
 */
#pragma once

#include "widgets/gb-graph-panel.h"

#define GB_TYPE_ANALYSIS_PAGE (gb_analysis_page_get_type ())
G_DECLARE_FINAL_TYPE (GbAnalysisPage, gb_analysis_page, GB, ANALYSIS_PAGE, GtkBox)

/* What is dragged to add a graph: a GtkStringList of the table's GUID and, if there is one, the preset's
 * name. */
#define GB_TYPE_GRAPH_CHOICE GTK_TYPE_STRING_LIST

GbAnalysisPage *gb_analysis_page_new (GbWorkspace *workspace, GbAnalysis *analysis);
GbAnalysis *gb_analysis_page_get_analysis (GbAnalysisPage *self);
/* The graph that the user was last in; NULL only if there is none. */
GbGraphPanel *gb_analysis_page_get_focused (GbAnalysisPage *self);
/* Before @before, or at the end for NULL. */
void gb_analysis_page_add_graph (GbAnalysisPage *self, GtkStringList *choice, GbGraph *before);
