#pragma once

#include "model/session/gb-graph.h"

/* Opens the heaviest row of @graph level by level as its views arrive, and in a stack each frame with more
 * than half of it. The last is selected. It stops if the user selects or edits first. */
void gb_graph_open_heaviest (GbGraph *graph);
