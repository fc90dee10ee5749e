#pragma once

#include "model/analysis/waits/gb-chain.h"

/* Gives each ready segment a text that names who had the CPUs meanwhile, and the others an empty cell. */
gboolean gb_holders_name (const GbSlice *states, const GArray *segments, const gint64 *strokes, gint64 *cells,
                          GCancellable *cancellable, GError **error);
