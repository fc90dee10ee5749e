#pragma once

#include "model/trace/gb-trace.h"

#define GB_NO_PARENT G_MAXUINT32

/* For each stored process, its parent or GB_NO_PARENT. Ids are reused, so a parent must have been there when
 * its child started, and no chain loops. */
GArray *gb_process_tree_find_parents (GbTrace *trace, GError **error);
