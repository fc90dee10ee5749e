#include "model/analysis/waits/gb-chain-totals.h"

#include "model/base/gb-hash.h"
#include "model/tables/gb-cause.h"

void
gb_chain_totals_init (GbChainTotals *totals)
{
  *totals = (GbChainTotals){ g_array_new (FALSE, FALSE, sizeof (GbChainTotal)),
                             g_array_new (FALSE, FALSE, sizeof (guint32)) };
}

void
gb_chain_totals_clear (GbChainTotals *totals)
{
  g_clear_pointer (&totals->totals, g_array_unref);
  g_clear_pointer (&totals->of_segments, g_array_unref);
  gb_id_map_clear (&totals->places);
  gb_votes_clear (&totals->sampled);
  gb_votes_clear (&totals->callers);
}

void
gb_chain_totals_add (GbChainTotals *totals, const GbChainTotal *segment)
{
  guint32 *place = gb_id_map_slot (&totals->places, gb_hash (segment, offsetof (GbChainTotal, time_ns), 0));

  if (*place == 0)
    *place = g_array_append_vals (totals->totals, segment, 1)->len;
  else
    g_array_index (totals->totals, GbChainTotal, *place - 1).time_ns += segment->time_ns;
  g_array_append_vals (totals->of_segments, &(guint32){ *place - 1 }, 1);
}

gint64 *
gb_chain_totals_list_main_functions (const GbChainTotals *totals, gint64 **callers)
{
  const guint count = totals->totals->len;
  g_auto (GbIdMap) groups = { 0 }; /* by thread and cause, 1 + its first total */
  g_auto (GbIdMap) parts = { 0 };  /* the same by group and function */
  g_autofree guint32 *firsts = g_new (guint32, count + 1);
  g_autofree gint64 *part_ns = g_new0 (gint64, count + 1);
  g_autofree gint64 *most_ns = g_new0 (gint64, count + 1);
  gint64 *functions = g_new (gint64, count + 1);

  for (guint i = 0; i < count; i++)
    {
      const GbChainTotal *total = &g_array_index (totals->totals, GbChainTotal, i);
      guint32 *group =
        gb_id_map_slot (&groups, gb_id_pair (total->thread, 2 * gb_verdict_get_cause (total->verdict) +
                                                              ((total->verdict & GB_VERDICT_INFERRED) != 0)));

      *group = *group != 0 ? *group : i + 1;
      firsts[i] = *group - 1;
      functions[i] = GB_NULL;
      if (total->function == GB_NULL)
        continue;

      guint32 *part = gb_id_map_slot (&parts, gb_id_pair (firsts[i], total->function));

      *part = *part != 0 ? *part : i + 1;
      part_ns[*part - 1] += total->time_ns;
      if (part_ns[*part - 1] > most_ns[firsts[i]])
        {
          most_ns[firsts[i]] = part_ns[*part - 1];
          functions[firsts[i]] = total->function;
        }
    }
  for (guint i = 0; i < count; i++)
    functions[i] = functions[firsts[i]];
  *callers = g_new (gint64, count + 1);
  for (guint i = 0; i < count; i++)
    {
      const GbChainTotal *total = &g_array_index (totals->totals, GbChainTotal, i);
      const guint32 runs = gb_chain_number_runs (total->thread, (total->verdict & GB_VERDICT_INFERRED) != 0);
      const gint64 sampled = gb_verdict_get_cause (total->verdict) == GB_CAUSE_RUNNING
                               ? gb_votes_get_winner (&totals->sampled, runs)
                               : GB_NULL;
      const gint64 caller =
        sampled != GB_NULL ? gb_votes_get_winner (&totals->callers, gb_id_pair (runs, sampled)) : GB_NULL;

      functions[i] = sampled != GB_NULL ? sampled : functions[i];
      (*callers)[i] = caller != sampled ? caller : GB_NULL;
    }
  return functions;
}
