#pragma once

#include "model/session/gb-workspace.h"
#include "widgets/controls/gb-ui.h"

/* Gives @page the "tab.*" actions, which zoom, select and highlight. The other arguments must live as long as
 * it. With NULL for @workspace, none of them leads to another tab. */
void gb_time_actions_add (GtkWidget *page, GbWorkspace *workspace, GbTab *tab, GtkMenuButton *range_button);
