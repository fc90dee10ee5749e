/* The Graph Explorer: each table and preset, with a thumbnail of the current tab's range.
 * Signal: "chosen", with a GB_TYPE_GRAPH_CHOICE. */
#pragma once

#include "model/session/gb-workspace.h"
#include "widgets/controls/gb-ui.h"

#define GB_TYPE_EXPLORER (gb_explorer_get_type ())
G_DECLARE_FINAL_TYPE (GbExplorer, gb_explorer, GB, EXPLORER, GtkBox)

/* Empty until it is filled. */
GtkWidget *gb_explorer_new (GbWorkspace *workspace);
void gb_explorer_fill (GbExplorer *self);
void gb_explorer_expand_all (GbExplorer *self);
