#pragma once

#include "model/session/gb-workspace.h"
#include "widgets/controls/gb-ui.h"

/* The Diagnostic Console: the import's defects, and what profiles asked for that Goldbar lacks. */
GtkWidget *gb_console_new (GbWorkspace *workspace);
