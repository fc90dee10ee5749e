/* Applies a list of folds (gb-folds.h) to a tree of stacks. */
#pragma once

#include "model/trace/gb-trace.h"

/* Adds the folded stacks to @builder, and appends the guint32 node there of each node of @tree to @nodes. */
gboolean gb_tree_fold (GbTrace *trace, const GbTree *tree, const char *folds, GbTreeBuilder *builder,
                       GArray *nodes, GError **error);

/* Whether one of @folds splits frames by offset. The tree must then be made from the stored stacks. */
gboolean gb_folds_split_frames (const char *folds);
/* That way, and @nodes is by stored stack. */
gboolean gb_stacks_fold (GbTrace *trace, const char *folds, GbTreeBuilder *builder, GArray *nodes,
                         GError **error);

/* A sentence on a fold whose pattern matches no frame, or NULL. */
char *gb_folds_explain (const char *folds, GbTrace *trace);
