#pragma once

#include "model/analysis/waits/gb-chain.h"

/* Gives each ready segment a text that names who had the CPUs meanwhile, and the others an empty cell. */
gboolean gb_holders_name (const GbHistory *history, const GArray *segments, gint64 *cells,
                          GCancellable *cancellable, GError **error);
