/* Finds when the rows of a chunk lie, and which of them are long. */
#pragma once

#include "model/store/gb-store.h"

/* Sets all but first_row. @long_places has room for GB_MOST_LONG_ROWS, and gets them in order. */
GbChunk gb_chunk_measure (const gint64 *starts, const gint64 *ends, guint32 n_rows, gint64 *long_places);
