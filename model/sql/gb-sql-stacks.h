/* Finds the stack that a path spells, so that a stack which went through a query is a tree again. */
#pragma once

#include "model/base/gb-id-map.h"
#include "model/trace/gb-trace.h"

/* Fills @stacks, which must be empty, with all the stacks of @trace. */
gboolean gb_sql_stacks_load (GbIdMap *stacks, GbTrace *trace, GCancellable *cancellable, GError **error);
/* A node of the trace's stack tree, or GB_NULL. */
gint64 gb_sql_stacks_find (const GbIdMap *stacks, const char *path);
