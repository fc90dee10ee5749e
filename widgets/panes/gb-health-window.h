#pragma once

#include "model/session/gb-workspace.h"

#include <adwaita.h>

/* Trace Health: the verdict on the workspace's trace. Choosing a lost stretch zooms the current tab to it. */
void gb_health_window_present (GtkWindow *parent, GbWorkspace *workspace);
