#pragma once

#include "model/pivot/gb-pivot.h"

/* The guint64 paths of the first @most lines that gb_search() stops at, in order. It opens nodes. */
GArray *gb_search_list (GbPivot *pivot, const char *text, guint most, GCancellable *cancellable,
                        GError **error);
