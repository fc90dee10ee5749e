#pragma once

#include "model/view/gb-workspace.h"
#include "widgets/gb-ui.h"

/* The Diagnostic Console: the import's defects, and what profiles asked for that Goldbar lacks. */
GtkWidget *gb_console_new (GbWorkspace *workspace);
