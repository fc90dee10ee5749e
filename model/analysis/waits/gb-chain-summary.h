#pragma once

#include "model/analysis/waits/gb-chain-totals.h"
#include "model/tables/gb-cause.h"

/* What a program did, translated: "waited for the network". */
const char *gb_chain_describe_cause (GbCause cause);

/* A sentence on where most of the time of @thread went. @totals has GbChainTotals. */
char *gb_chain_summarize (GbTrace *trace, guint32 thread, gboolean is_guess, const GArray *totals);
