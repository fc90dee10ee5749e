/* One tab: a ruler over a stack of graphs. Its actions are "tab.*". Signal: "focus-moved", to another graph.
 */
#pragma once

#include "widgets/graph/gb-graph-panel.h"

#define GB_TYPE_TAB_PAGE (gb_tab_page_get_type ())
G_DECLARE_FINAL_TYPE (GbTabPage, gb_tab_page, GB, TAB_PAGE, GtkBox)

/* What is dragged to add a graph: a GtkStringList of the table's GUID and, if there is one, the preset's
 * name. */
#define GB_TYPE_GRAPH_CHOICE GTK_TYPE_STRING_LIST

/* It is empty until it is built, which must be done before it is shown. */
GbTabPage *gb_tab_page_new (GbWorkspace *workspace, GbTab *tab);
void gb_tab_page_build (GbTabPage *self);
GbTab *gb_tab_page_get_tab (GbTabPage *self);
/* The graph that the user was last in; NULL only if there is none. */
GbGraphPanel *gb_tab_page_get_focused (GbTabPage *self);
/* Before @before, or at the end for NULL. */
void gb_tab_page_add_graph (GbTabPage *self, GtkStringList *choice, GbGraph *before);
