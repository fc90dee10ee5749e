/* The segments of a wait chain, added up where they differ in nothing that a summary tells. */
#pragma once

#include "model/analysis/waits/gb-chain.h"
#include "model/base/gb-id-map.h"

typedef struct
{
  gint64 thread;
  gint64 verdict; /* with GB_VERDICT_INFERRED */
  gint64 object;
  gint64 function;
  gint64 is_lock;
  gint64 time_ns;
} GbChainTotal;

typedef struct
{
  GArray *totals;
  GArray *of_segments; /* the index of each one's total */
  GbIdMap places;
} GbChainTotals;

void gb_chain_totals_init (GbChainTotals *totals);
void gb_chain_totals_clear (GbChainTotals *totals);
void gb_chain_totals_add (GbChainTotals *totals, const GbChainTotal *segment);

/* For each total, the function that has the most time among those of its thread and cause. */
gint64 *gb_chain_totals_list_main_functions (const GbChainTotals *totals);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GbChainTotals, gb_chain_totals_clear)
