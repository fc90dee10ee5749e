#pragma once

#include "app/window/gb-workspace-view.h"

/* The command palette, and the actions that its entries need. */
void gb_workspace_view_add_palette_actions (GbWorkspaceView *self);
