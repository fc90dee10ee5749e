/* A window left the user's input unanswered. A thread that merely does not look for messages is no issue:
 * many own a hidden window. */
#include "model/analysis/findings/gb-hold-up.h"
#include "model/analysis/findings/gb-ranking.h"
#include "model/analysis/rules/gb-rules.h"
#include "model/analysis/waits/gb-table-chain.h"
#include "model/tables/gb-resource-tables.h"

#define LEAST_NS (500 * GB_NS_PER_MS)
#define URGENT_NS (2 * GB_NS_PER_S)

static gboolean
is_still_frozen (GbRuleRun *run, const GbScope *delays, const GbRank *rank)
{
  GbScope open = gb_scope_narrow (run, *delays, "Outcome", "Still Frozen");

  open = gb_scope_narrow (run, open, "Thread Id", gb_say_id (run, rank->subkey));
  return gb_rank_first (run, &open, NULL, "Duration").most == rank->most;
}

static void
report (GbRuleRun *run, const GbScope *delays, const GbRank *rank, const char *process)
{
  GbFinding *finding = gb_rule_run_add (run, process, rank->most_at,
                                        rank->most >= URGENT_NS ? GB_URGENCY_HIGH : GB_URGENCY_MEDIUM,
                                        gb_ratio (rank->most, LEAST_NS));
  GbScope scope = gb_scope_narrow (run, *delays, "Process", process);

  scope.range = rank->most_at;
  finding->thread_id = rank->subkey;
  finding->title =
    gb_say (run,
            is_still_frozen (run, &scope, rank) ? _ ("A window of %s was still frozen after %s")
                                                : _ ("A window of %s froze for %s"),
            finding->program, gb_say_duration (run, rank->most));
  finding->summary =
    gb_say (run, _ ("The user’s input waited that long for its thread %s."), gb_say_id (run, rank->subkey));
  gb_finding_add_duration (finding, "longest_delay", N_ ("Longest input delay"), rank->most);
  gb_finding_add_count (finding, "delays", N_ ("Delays in the trace"), rank->count);
  gb_finding_add_duration (finding, "delay_time", N_ ("All of them"), rank->total);
  gb_finding_add_evidence (finding, &scope, "By Process and Thread");
  finding->next_step = _ ("Record context switches too, to see what the thread did instead.");
  if (rank->subkey > 0 && gb_range_length (scope.range) > 0 &&
      gb_table_is_recorded (&gb_table_wait_chain, run->trace))
    {
      const GbHoldUp hold_up = gb_hold_up_find (run, rank->subkey, scope.range);

      gb_hold_up_tell (run, &hold_up, finding);
    }
  if (rank->count > 1)
    finding->summary =
      gb_say (run, "%s %s", finding->summary, _ ("The window’s thread also delayed input at other times."));
}

static gboolean
examine (GbRuleRun *run)
{
  GbScope scope =
    gb_scope_narrow (run, gb_rule_run_get_scope (run, &gb_table_ui_delays), "Delay Type", "Input Delay");

  if (!gb_table_is_recorded (scope.table, run->trace))
    return FALSE;

  g_autoptr (GbRanking) threads = gb_ranking_new (run, &scope, "Process", "Thread Id", "Duration");

  for (guint i = 0; i < threads->ranks->len; i++)
    {
      GbRank rank = gb_ranking_get (threads, i);
      const char *process = gb_say_name (run, rank.key);

      if (gb_range_length (rank.most_at) >= LEAST_NS && gb_rule_run_wants (run, process, rank.most_at))
        report (run, &scope, &rank, process);
    }
  return TRUE;
}

const GbRule gb_rule_frozen_window = { "frozen-window", N_ ("frozen windows"), examine, &gb_table_ui_delays,
                                       "long-wait" };
