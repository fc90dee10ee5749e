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
/* Gives the panel "graph.sort", and the sides all its actions, for the shortcuts. */
void gb_compare_page_share_panel_actions (GbComparePage *self);
/* Shows the setup's traces and ranges, opening those that it does not have yet. */
void gb_compare_page_show_sides (GbComparePage *self);
/* After any change: has the comparison computed, and keeps the setup with the tab. */
void gb_compare_page_apply (GbComparePage *self);
