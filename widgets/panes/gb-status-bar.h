#pragma once

#include "model/session/gb-workspace.h"
#include "widgets/controls/gb-ui.h"

#define GB_TYPE_STATUS_BAR (gb_status_bar_get_type ())
G_DECLARE_FINAL_TYPE (GbStatusBar, gb_status_bar, GB, STATUS_BAR, GtkBox)

/* Counts the console's notes, and describes the current tab's selected rows and time. @workspace must outlive
 * it. */
GbStatusBar *gb_status_bar_new (GbWorkspace *workspace, const char *console_action);
/* @graph may be NULL. */
void gb_status_bar_set_graph (GbStatusBar *self, GbGraph *graph);
