#pragma once

#include "model/engine/gb-slice.h"
#include "model/table/gb-detail.h"

/* GbDetails on all of one row: its fields if it has any, every column, and its stacks. It only reads @slice,
 * so any thread may call it. */
GArray *gb_row_describe (const GbSlice *slice, guint32 row, GCancellable *cancellable, GError **error);
