/* Keeps a workspace's tables up to date with the user's definition files. */
#pragma once

#include <gtk/gtk.h>

#include "model/session/gb-workspace.h"

/* Until @view is destroyed. A fault in a saved file is told there. */
void gb_table_watch_start (GtkWidget *view, GbWorkspace *workspace);
