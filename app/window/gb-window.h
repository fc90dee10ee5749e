#pragma once

#include "app/cli/gb-view-options.h"
#include "app/demo/gb-demo.h"
#include "model/session/gb-workspace.h"
#include "widgets/controls/gb-ui.h"

#define GB_TYPE_WINDOW (gb_window_get_type ())
G_DECLARE_FINAL_TYPE (GbWindow, gb_window, GB, WINDOW, AdwApplicationWindow)

/* The first trace that it opens gets the tabs of @profiles, GbProfiles, which may be NULL. */
GbWindow *gb_window_new (GtkApplication *application, GPtrArray *profiles);
/* It opens the next trace at this view. @asked must outlive the window. */
void gb_window_ask_for_view (GbWindow *self, const GbViewOptions *asked);
/* Lists the traces in and below a folder: in the GbWindow @window, or in a new one if that has a trace. */
void gb_window_list_folder (gpointer window, const char *path);
/* The trace that is open stays until this one is ready. */
void gb_window_open (GbWindow *self, const char *path);
/* Puts the recordings at @paths on one timeline with what is open. */
void gb_window_add_files (GbWindow *self, char **paths);
void gb_window_open_demo (GbWindow *self, const GbDemo *demo);
/* The same for a Process Monitor log with the paths of minidumps, which may be NULL. */
void gb_window_open_with_dumps (GbWindow *self, const char *path, char **dumps);
/* It saves its tabs if it can, and asks nothing. */
void gb_window_close_at_once (GbWindow *self);
/* NULL until a trace is open. */
GbWorkspace *gb_window_get_workspace (GbWindow *self);
/* By its name: whether a file that is dropped or handed over is a profile, and not a trace. */
gboolean gb_window_takes_as_profile (const char *path);
