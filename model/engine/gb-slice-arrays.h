/* A slice's columns as arrays, with a cell for each of its rows in order. They take memory for every row, so
 * they are for work that must look rows up in any order. All else uses a pass. */
#pragma once

#include "model/engine/gb-slice.h"

/* For g_free(). */
gint64 *gb_slice_read (GbSlice *slice, const GbColumn *column, GCancellable *cancellable, GError **error);
/* These two keep the array with @slice, and so are for one thread at a time. */
const gint64 *gb_slice_load (GbSlice *slice, const GbColumn *column, GCancellable *cancellable,
                             GError **error);
/* The number of each row in the whole table. */
const guint32 *gb_slice_list_rows (GbSlice *slice);
