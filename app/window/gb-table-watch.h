/* Keeps a workspace's tables up to date with the user's definition files. */
#pragma once

#include <gtk/gtk.h>

#include "model/session/gb-workspace.h"

/* Watches until @view is destroyed. Faults in a saved file are shown in @view. */
void gb_table_watch_start (GtkWidget *view, GbWorkspace *workspace);
