/* What the user does to the stacks of a GbGraph. */
#pragma once

#include "model/session/gb-graph.h"
#include "model/trace/gb-folds.h"

/* Opens the rows above @node, of the present view, and puts the selection and the cursor on it. */
void gb_graph_reveal (GbGraph *graph, const GbNode *node);

/* In the flame graph. Zooming to the root shows everything. */
void gb_graph_zoom_flame_to (GbGraph *graph, const GbNode *node);
void gb_graph_zoom_flame_back (GbGraph *graph);
/* @text may be NULL. */
void gb_graph_highlight_flame (GbGraph *graph, const char *text);
void gb_graph_set_flame_width (GbGraph *graph, guint width);

/* An edit: reads the stack that the cursor is in, or else the first, as @walk says. */
void gb_graph_set_walk (GbGraph *graph, GbWalk walk);
/* The name of the frame that the cursor is on, or of its module; NULL if it is on none that has one.
 * A frame of a module without symbols gives the module: it has the same rows, and keeps them when they load.
 */
char *gb_graph_get_cursor_focus (GbGraph *graph, gboolean of_module);

/* The "module!function", function or module that the cursor's row names, in a frame or in any cell; or NULL.
 */
char *gb_graph_name_cursor_code (GbGraph *graph);

/* Whether its folds have any stacks to work on. */
gboolean gb_graph_can_fold (GbGraph *graph);
/* An edit. */
void gb_graph_set_fold (GbGraph *graph, const char *fold, gboolean is_on);

/* The flame graph of the present view, or NULL. */
const GbFlame *gb_graph_get_flame (GbGraph *graph);
/* The node of the present view that the cursor is on, or NULL. */
const GbNode *gb_graph_find_cursor_node (GbGraph *graph);
