#pragma once

#include "app/window/gb-compare-page.h"
#include "app/window/gb-compare-side.h"
#include "model/session/gb-compare-setup.h"

struct _GbComparePage
{
  GtkBox parent_instance;
  GbWorkspace *workspace;
  GbTab *tab;
  GbSymbolSession *symbols;
  GbComparer *comparer;
  GbCompareSetup setup;
  GbGraph *graph; /* may be NULL */
  gboolean has_started;

  GActionMap *actions;       /* "compare" */
  GActionMap *graph_actions; /* "graph" */
  GtkBuilder *menus;
  GtkWindow *editor; /* weak */
  GbCompareSide *sides[GB_N_SIDES];
  GtkWidget *table_name;
  GtkWidget *measure_button;
  GtkWidget *measure_name;
  GtkWidget *spinner;
  AdwBin *preset_button;
  AdwBin *filter_bar;
  GtkWidget *notes;
  GtkStack *stack;
  AdwStatusPage *status;
  GtkWidget *flame_scroller;
  GtkWidget *flame;
  GtkWidget *table;
};

void gb_compare_page_add_actions (GbComparePage *self);
/* Shows the setup's traces and ranges, opening those that it does not have yet. */
void gb_compare_page_show_sides (GbComparePage *self);
/* After any change: has the comparison computed, and keeps the setup with the tab. */
void gb_compare_page_apply (GbComparePage *self);
