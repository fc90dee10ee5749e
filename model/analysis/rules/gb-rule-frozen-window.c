/* A window left the user's input unanswered. A thread that merely does not look for messages is no issue:
 * many own a hidden window. */
#include "model/analysis/findings/gb-hold-up.h"
#include "model/analysis/findings/gb-ranking.h"
#include "model/analysis/rules/gb-rules.h"
#include "model/analysis/waits/gb-table-chain.h"
#include "model/tables/gb-resource-tables.h"
#include "model/tables/gb-table-states.h"

#define LEAST_NS (500 * GB_NS_PER_MS)
#define URGENT_NS (2 * GB_NS_PER_S)

static gboolean
is_still_frozen (GbRuleRun *run, const GbScope *delays, const GbRank *rank)
{
  GbScope open = gb_scope_narrow (run, *delays, "Outcome", "Still Frozen");

  open = gb_scope_narrow (run, open, "Thread Id", gb_say_id (run, rank->subkey));
  return gb_rank_first (run, &open, NULL, "Duration").most == rank->most;
}

/* The whole length of the longest row of @table that the frozen thread has during the input delay. */
static gint64
measure_longest (GbRuleRun *run, const GbRank *delay, const GbTable *table, const char *column,
                 const char *value)
{
  GbScope rows = gb_scope_narrow (run, (GbScope){ table, delay->most_at }, column, value);

  rows = gb_scope_narrow (run, rows, "Thread Id", gb_say_id (run, delay->subkey));
  return gb_table_is_recorded (table, run->trace) ? gb_rank_first (run, &rows, NULL, "Duration").most : 0;
}

/* Other graphs show the same freeze with other lengths, as it began before the input came. */
static void
tell_other_lengths (GbRuleRun *run, const GbRank *delay, GbFinding *finding)
{
  const gint64 unchecked_ns =
    measure_longest (run, delay, &gb_table_ui_delays, "Delay Type", "MsgCheck Delay");
  const gint64 wait_ns = measure_longest (run, delay, &gb_table_thread_states, "State", "Waiting");

  if (unchecked_ns > delay->most)
    {
      finding->summary =
        gb_say (run, "%s %s", finding->summary,
                gb_say (run, _ ("The window’s thread did not look for messages for %s (MsgCheck Delay)."),
                        gb_say_duration (run, unchecked_ns)));
      gb_finding_add_duration (finding, "message_check_delay", N_ ("MsgCheck delay"), unchecked_ns);
    }
  if (wait_ns > delay->most)
    {
      finding->summary = gb_say (run, "%s %s", finding->summary,
                                 gb_say (run, _ ("Its whole wait took %s."), gb_say_duration (run, wait_ns)));
      gb_finding_add_duration (finding, "whole_wait", N_ ("Whole wait"), wait_ns);
    }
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
  finding->summary = gb_say (run, _ ("The user’s input waited that long for its thread %s (Input Delay)."),
                             gb_say_id (run, rank->subkey));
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
  if (rank->subkey > 0)
    tell_other_lengths (run, rank, finding);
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
