/* The garbage collector stopped a .NET program for long, or for much of its time. */
#include "model/analysis/findings/gb-ranking.h"
#include "model/analysis/rules/gb-rules.h"
#include "model/tables/gb-resource-tables.h"

#define LONG_PAUSE_NS (200 * GB_NS_PER_MS)
#define URGENT_PAUSE_NS GB_NS_PER_S
/* The pauses' share of the time from the first collection to the last. It counts only if they add up to
 * LEAST_TOTAL_NS. */
#define HIGH_SHARE 0.2
#define URGENT_SHARE 0.5
#define LEAST_TOTAL_NS (500 * GB_NS_PER_MS)

static void
consider (GbRuleRun *run, const GbRank *pauses, const char *process)
{
  double share = MIN (gb_ratio (pauses->total, gb_range_length (pauses->extent)), 1);
  gboolean is_frequent =
    pauses->total >= LEAST_TOTAL_NS && share >= HIGH_SHARE && 2 * pauses->most < pauses->total;

  if (pauses->most < LONG_PAUSE_NS && !is_frequent)
    return;

  /* A single collection would fill the whole chart, so show the recorded span instead. */
  GbRange range = pauses->count > 1 ? pauses->extent : run->span;
  GbScope scope = gb_scope_narrow (run, (GbScope){ &gb_table_collections, range }, "Process", process);
  g_autoptr (GbRanking) kinds = gb_ranking_new (run, &scope, "Generation", "Reason", "Pause");
  GbRank top = gb_ranking_get (kinds, 0);
  const char *reason = gb_say_name (run, top.subkey);
  gboolean is_urgent = pauses->most >= URGENT_PAUSE_NS || (is_frequent && share >= URGENT_SHARE);
  GbFinding *finding =
    gb_rule_run_add (run, process, range, is_urgent ? GB_URGENCY_HIGH : GB_URGENCY_MEDIUM,
                     MAX (gb_ratio (pauses->most, LONG_PAUSE_NS), is_frequent ? share / HIGH_SHARE : 0));

  finding->title = is_frequent ? gb_say (run, _ ("Garbage collection paused %s for %s of the time"),
                                         finding->program, gb_say_percent (run, share))
                               : gb_say (run, _ ("A garbage collection paused %s for %s"), finding->program,
                                         gb_say_duration (run, pauses->most));
  finding->summary =
    gb_say (run,
            _ ("All of its managed threads stood still for %s in all. Collections of generation %s with the "
               "reason %s took %s of that."),
            gb_say_duration (run, pauses->total), gb_say_id (run, top.key), reason,
            gb_say_percent (run, gb_ratio (top.total, pauses->total)));
  finding->next_step = g_str_has_prefix (reason, "Induced")
                         ? _ ("The program asked for these collections itself. Find its calls of GC.Collect.")
                         : _ ("A pause grows with what survives. See in Allocation Ticks which types are "
                              "made most, and by what code.");
  gb_finding_add_duration (finding, "pause_time", N_ ("All pauses"), pauses->total);
  gb_finding_add_duration (finding, "longest_pause", N_ ("Longest pause"), pauses->most);
  gb_finding_add_count (finding, "collections", N_ ("Collections"), pauses->count);
  gb_finding_add_size (finding, "heap_size", N_ ("Largest heap"),
                       gb_rank_first (run, &scope, NULL, "Heap Size").most);
  gb_finding_add_evidence (finding, &scope, "Pauses by Process and Generation");
}

static gboolean
examine (GbRuleRun *run)
{
  GbScope scope = gb_rule_run_get_scope (run, &gb_table_collections);

  if (!gb_table_is_recorded (scope.table, run->trace))
    return FALSE;

  g_autoptr (GbRanking) processes = gb_ranking_new (run, &scope, "Process", NULL, "Pause");

  for (guint i = 0; i < processes->ranks->len; i++)
    {
      GbRank pauses = gb_ranking_get (processes, i);

      if (gb_rule_run_is_process (run, pauses.key) && gb_rule_run_wants (run, NULL, pauses.extent) &&
          !gb_rule_run_lost_time (run, pauses.most_at))
        consider (run, &pauses, gb_say_name (run, pauses.key));
    }
  return TRUE;
}

const GbRule gb_rule_gc_pauses = { "gc-pauses", N_ ("garbage-collection pauses"), examine,
                                   &gb_table_collections };
