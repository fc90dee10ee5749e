#pragma once

#include "import/etl/gb-etl-buffer.h"

/* The first step of an import: finds the buffers. Returns GbEtlSpots, ordered by the time of their first
 * record and then by their place in the file. */
GArray *gb_etl_index (const GbFile *file, const GbClock *clock, GbTally *tally, GCancellable *cancellable,
                      GError **error);
