/* The segments of a wait chain, added up where they differ in nothing that a summary tells. */
#pragma once

#include "model/analysis/waits/gb-chain.h"
#include "model/analysis/waits/gb-votes.h"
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
  GbVotes sampled; /* by gb_chain_number_runs(), the functions in which samples fell */
  GbVotes callers; /* by that and such a function, the program's own ones on their stacks */
} GbChainTotals;

/* Stands for all runs of a thread that have one Cause. */
static inline guint32
gb_chain_number_runs (gint64 thread, gboolean is_inferred)
{
  return 2 * (guint32) thread + (is_inferred != FALSE);
}

void gb_chain_totals_init (GbChainTotals *totals);
void gb_chain_totals_clear (GbChainTotals *totals);
void gb_chain_totals_add (GbChainTotals *totals, const GbChainTotal *segment);

/* For each total, the main function of its thread and cause: that with the most samples of its own or, for a
 * wait, the most time. *@callers gets the program's own function that led there, if that is another. */
gint64 *gb_chain_totals_list_main_functions (const GbChainTotals *totals, gint64 **callers);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GbChainTotals, gb_chain_totals_clear)
