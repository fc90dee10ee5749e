/* One graph: its title bar, legend, chart and table. Its actions are "graph.*". */
#pragma once

#include "model/session/gb-workspace.h"
#include "widgets/controls/gb-ui.h"

#define GB_TYPE_GRAPH_PANEL (gb_graph_panel_get_type ())
G_DECLARE_FINAL_TYPE (GbGraphPanel, gb_graph_panel, GB, GRAPH_PANEL, GtkBox)

GbGraphPanel *gb_graph_panel_new (GbWorkspace *workspace, GbTab *tab, GbGraph *graph);
/* What stands in the title bar of a graph whose pivot is custom. */
typedef struct
{
  GtkWidget *title;
  GtkWidget *after_presets;
  GtkWidget *tools;
  GMenuModel *menu;
} GbPanelParts;

/* For such a graph, alone in its tab. Its chart is always a flame graph. */
GbGraphPanel *gb_graph_panel_new_custom (GbWorkspace *workspace, GbTab *tab, GbGraph *graph,
                                         const GbPanelParts *parts);
GActionMap *gb_graph_panel_get_actions (GbGraphPanel *self);
GbGraph *gb_graph_panel_get_graph (GbGraphPanel *self);

/* Whether the trace lacks the graph's data. Beside other graphs, it is then just a line that says so.
 * The signal "vacancy-changed" tells when a view has changed that. */
gboolean gb_graph_panel_is_vacant (GbGraphPanel *self);
/* With @fills, its lowest part takes the room that the tab has left. With @shares, its table first gets a
 * part of the tab's height by the number of its lines. */
void gb_graph_panel_set_room (GbGraphPanel *self, gboolean fills, gboolean shares);

/* Whether it is just its title bar. */
gboolean gb_graph_panel_is_minimized (GbGraphPanel *self);
gboolean gb_graph_panel_is_maximized (GbGraphPanel *self);
void gb_graph_panel_set_maximized (GbGraphPanel *self, gboolean maximized); /* emits "maximized" */
