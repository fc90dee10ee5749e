/* Going from one preset of a graph to another. */
#pragma once

#include "model/profile/gb-library.h"
#include "model/session/gb-graph.h"

/* Shows the preset @name of @library, with the edits that it had when the graph last left it. The conditions
 * that the user added to the filter come along; those that are a preset's own stay with it. */
void gb_graph_switch_preset (GbGraph *graph, const GbLibrary *library, const char *name);
