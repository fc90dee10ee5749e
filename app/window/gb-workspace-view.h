/* An open trace: its tabs, the panes around them, and the status bar. */
#pragma once

#include "app/cli/gb-view-options.h"
#include "model/session/gb-workspace.h"
#include "widgets/controls/gb-ui.h"

#define GB_TYPE_WORKSPACE_VIEW (gb_workspace_view_get_type ())
G_DECLARE_FINAL_TYPE (GbWorkspaceView, gb_workspace_view, GB, WORKSPACE_VIEW, GtkBox)

/* Adds its actions to the window's @actions. They hold no reference to the view, so a view may only be
 * destroyed when another replaces it. */
GbWorkspaceView *gb_workspace_view_new (GbWorkspace *workspace, GActionMap *actions);
/* A new one lacks its tabs and thumbnails. Call this until it returns FALSE. */
gboolean gb_workspace_view_build_further (GbWorkspaceView *self);
GbWorkspace *gb_workspace_view_get_workspace (GbWorkspaceView *self);
/* If the focused graph has stacks, shows its functions and, if its tab @is_fresh, its hottest path. */
void gb_workspace_view_show_hot_code (GbWorkspaceView *self, gboolean is_fresh);
/* @asked must outlive it. */
void gb_workspace_view_show_asked (GbWorkspaceView *self, const GbViewOptions *asked);

/* The focused graph, else the current tab, else itself. */
GtkWidget *gb_workspace_view_get_target (GbWorkspaceView *self);
/* Also shows their graph in the current tab of the GbWorkspaceView @view. */
void gb_workspace_view_add_regions (gpointer view, const char *path);
void gb_workspace_view_apply_profile (GbWorkspaceView *self, const char *path);
/* If the tabs are those of a package, opens the panes that were open with them. */
void gb_workspace_view_show_packaged_panes (GbWorkspaceView *self);
void gb_workspace_view_save_panes (GbWorkspaceView *self, GKeyFile *settings);
/* Load Symbols, with its progress and its menu. */
GtkWidget *gb_workspace_view_make_symbol_button (GbWorkspaceView *self);
