#pragma once

#include "app/window/gb-symbol-session.h"
#include "app/window/gb-workspace-view.h"
#include "model/base/gb-job.h"
#include "widgets/controls/gb-dock.h"
#include "widgets/graph/gb-tab-page.h"
#include "widgets/panes/gb-bookmarks-pane.h"
#include "widgets/panes/gb-issues-pane.h"
#include "widgets/panes/gb-source-pane.h"
#include "widgets/panes/gb-status-bar.h"

struct _GbWorkspaceView
{
  GtkBox parent_instance;
  GbWorkspace *workspace;
  GActionMap *actions;
  GbDock *dock;
  AdwTabView *tabs;
  GtkWidget *tab_bar;
  GtkWidget *stack;
  GtkWidget *explorer;
  GtkWidget *assistant;
  GtkWidget *sql_console;
  GtkWidget *details;
  gboolean has_offered_details;
  GtkWidget *functions;
  GPtrArray *stackless_tables; /* those of which no row was found to have a stack */
  gboolean offers_functions;   /* the pane comes and goes with the tabs that have stacks */
  GbSourcePane *source;
  GSignalGroup *graph_signals;       /* of the focused graph */
  char *const *given_source_folders; /* by the command line; may be NULL */
  char *source_name;                 /* the function that the Source pane is to show, or NULL */
  GbSlice *source_slice;             /* whose rows it has */
  GbJob *source_job;
  gboolean offers_source; /* the pane opens if that job finds lines */
  GbIssuesPane *issues;
  GbBookmarksPane *bookmarks;
  GbStatusBar *status_bar;
  GbSymbolSession *symbols;
  GtkWindow *symbol_page; /* weak */

  guint n_build_steps;
  gboolean is_syncing;
  GbPlan *explained;      /* what the assistant shows; may be NULL */
  GbTab *shown_tab;       /* weak */
  GbTab *last_tab;        /* weak: the one that was shown before */
  GPtrArray *closed_tabs; /* for each closing, the latest last, an array of its tabs */
};

/* Gives the trace of @workspace the user's schema files, on a worker. */
void gb_workspace_load_schemas (GbWorkspace *workspace);

/* The graph that has the focus, or that is being compared; may be NULL. */
GbGraph *gb_workspace_view_get_graph (GbWorkspaceView *self);
void gb_workspace_view_close_tabs (GbWorkspaceView *self, const GPtrArray *tabs);
/* Adds the Issues pane to the dock, and returns its button for the status bar. */
GtkWidget *gb_workspace_view_add_issues (GbWorkspaceView *self);
void gb_workspace_view_add_bookmarks (GbWorkspaceView *self);
/* Shows their pane if the trace has any. */
void gb_workspace_view_suggest_bookmarks (GbWorkspaceView *self);
void gb_workspace_view_add_package_actions (GbWorkspaceView *self);
void gb_workspace_view_add_schema_actions (GbWorkspaceView *self);
void gb_workspace_view_add_tab_actions (GbWorkspaceView *self);
void gb_workspace_view_add_profile_actions (GbWorkspaceView *self);
void gb_workspace_view_add_symbol_actions (GbWorkspaceView *self);
void gb_workspace_view_end_symbols (GbWorkspaceView *self);

/* gb-code-actions.c */
void gb_workspace_view_add_code_panes (GbWorkspaceView *self);
void gb_workspace_view_follow_code (GbWorkspaceView *self);
void gb_workspace_view_end_code (GbWorkspaceView *self);
