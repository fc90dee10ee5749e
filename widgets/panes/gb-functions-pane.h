/* The Functions pane: a graph's functions, and the chosen one's callers and callees. It asks for a function's
 * source with the action win.open-source. */
#pragma once

#include "model/session/gb-function-list.h"
#include "widgets/controls/gb-ui.h"

#define GB_TYPE_FUNCTIONS_PANE (gb_functions_pane_get_type ())
G_DECLARE_FINAL_TYPE (GbFunctionsPane, gb_functions_pane, GB, FUNCTIONS_PANE, GtkBox)

GtkWidget *gb_functions_pane_new (GbFunctionList *list);
GbFunctionList *gb_functions_pane_get_list (GbFunctionsPane *self);
