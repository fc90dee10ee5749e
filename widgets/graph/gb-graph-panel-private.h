#pragma once

#include "widgets/graph/gb-graph-panel.h"

struct _GbGraphPanel
{
  GtkBox parent_instance;
  GbWorkspace *workspace;
  GbTab *tab;
  GbGraph *graph;
  GActionMap *actions;
  GtkWindow *editor; /* weak */
  gboolean is_custom;
  gboolean fills;
  gboolean shares;
  int lanes_need; /* the most height that its lanes or tracks have had; 0 with none, -1 once the user has set
                     one */
  GbChartType chart_before_flame;
  int flame_need; /* the height that its flame graph has asked for; -1 once the user has set one */
  int maximized_chart_height; /* 0 until the user sets one */
  guint spinner_source;

  GtkWidget *presets;
  GtkWidget *chart_button;
  GtkWidget *minimize_button;
  GtkWidget *maximize_button;
  GtkWidget *spinner;
  GtkWidget *progress;
  GtkWidget *body; /* all below the title bar */
  GtkWidget *warning;
  GtkWidget *warning_label;
  GtkWidget *caption;
  GtkWidget *absence;
  GtkWidget *filter_bar;
  GtkWidget *stack_bar;
  GtkWidget *find_bar;
  GtkWidget *chart_row;
  GtkWidget *legend;
  GtkWidget *chart;
  GtkWidget *flame_scroller;
  GtkWidget *flame;
  GtkWidget *histogram; /* these two are NULL until they are first shown */
  GtkWidget *tracks;
  GtkWidget *chart_grip;
  GtkWidget *table;
  GtkWidget *table_grip;
};

void gb_graph_panel_add_actions (GbGraphPanel *self);
void gb_graph_panel_update_actions (GbGraphPanel *self);
gboolean gb_graph_panel_shows_flame (GbGraphPanel *self);
/* The widget of its present type of chart. */
GtkWidget *gb_graph_panel_get_chart (GbGraphPanel *self);

/* gb-graph-actions-stacks.c */
void gb_graph_panel_add_stack_actions (GbGraphPanel *self);
void gb_graph_panel_update_stack_actions (GbGraphPanel *self);

/* gb-graph-export.c */
void gb_graph_panel_copy (GbGraphPanel *self);
void gb_graph_panel_export (GbGraphPanel *self, const char *suffix);
