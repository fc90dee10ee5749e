#pragma once

#include "app/window/gb-compare-page.h"
#include "app/window/gb-compare-side.h"
#include "model/session/gb-compare-setup.h"
#include "widgets/graph/gb-graph-panel.h"

struct _GbComparePage
{
  GtkBox parent_instance;
  GbWorkspace *workspace;
  GbTab *tab;
  GbSymbolSession *symbols;
  GbCompareSetup setup;
  GbGraph *graph; /* may be NULL */
  gboolean has_started;

  GActionMap *actions; /* "compare" */
  GtkBuilder *menus;

  GbCompareSide *sides[GB_N_SIDES];
  GtkScrolledWindow *scroller;
  GbGraphPanel *panel; /* these two are NULL with the graph */
  GtkWidget *measure_name;
  AdwStatusPage *status;
};

void gb_compare_page_add_actions (GbComparePage *self);
/* Adds "graph.sort" to the panel, and shares the panel's actions with both sides so that shortcuts work
 * there. */
void gb_compare_page_share_panel_actions (GbComparePage *self);
/* Shows the setup's traces and ranges, opening those that it does not have yet. */
void gb_compare_page_show_sides (GbComparePage *self);
/* Call after any change: starts computing the comparison, and saves the setup with the tab. */
void gb_compare_page_apply (GbComparePage *self);
