/* A window left the user's input unanswered. A thread that merely does not look for messages is no issue:
 * many own a hidden window. */
#include "model/analysis/gb-table-chain.h"
#include "model/findings/gb-ranking.h"
#include "model/findings/rules/gb-rules.h"
#include "model/tables/resources/gb-resource-tables.h"

#define LEAST_NS (500 * GB_NS_PER_MS)
#define URGENT_NS (2 * GB_NS_PER_S)

static gboolean
is_still_frozen (GbInquiry *inquiry, const GbScope *delays, const GbRank *rank)
{
  GbScope open = gb_scope_narrow (inquiry, *delays, "Extent", "Still Frozen");

  open = gb_scope_narrow (inquiry, open, "Thread Id", gb_say_id (inquiry, rank->subkey));
  return gb_rank_first (inquiry, &open, NULL, "Duration").most == rank->most;
}

static void
report (GbInquiry *inquiry, const GbScope *delays, const GbRank *rank, const char *process)
{
  GbFinding *finding = gb_inquiry_add (inquiry, process, rank->most_at,
                                       rank->most >= URGENT_NS ? GB_URGENCY_HIGH : GB_URGENCY_MEDIUM,
                                       gb_ratio (rank->most, LEAST_NS));
  GbScope scope = gb_scope_narrow (inquiry, *delays, "Process", process);

  scope.range = rank->most_at;
  finding->thread_id = rank->subkey;
  finding->title =
    gb_say (inquiry,
            is_still_frozen (inquiry, &scope, rank) ? _ ("A window of %s was still frozen after %s")
                                                    : _ ("A window of %s froze for %s"),
            finding->program, gb_say_duration (inquiry, rank->most));
  finding->summary = gb_say (inquiry, _ ("The user’s input waited that long for its thread %s."),
                             gb_say_id (inquiry, rank->subkey));
  gb_finding_add_duration (finding, "longest_delay", N_ ("Longest delay"), rank->most);
  gb_finding_add_count (finding, "delays", N_ ("Input delays"), rank->count);
  gb_finding_add_duration (finding, "delay_time", N_ ("All of them"), rank->total);
  gb_finding_add_proof (finding, &scope, "By Process and Thread");
  finding->next_step = _ ("Record context switches too, to see what the thread did instead.");
  if (rank->subkey <= 0 || gb_range_length (scope.range) <= 0 ||
      !gb_table_is_recorded (&gb_table_wait_chain, inquiry->trace))
    return;

  g_autofree char *subject = gb_wait_chain_make_subject (rank->subkey, scope.range, NULL);

  finding->next_step = _ ("The wait chain shows what the thread did instead. Start with its longest row.");
  gb_finding_add_proof (
    finding, &(GbScope){ &gb_table_wait_chain, scope.range, .subject = gb_say (inquiry, "%s", subject) },
    "By Thread and Cause");
}

static gboolean
examine (GbInquiry *inquiry)
{
  GbScope scope = gb_scope_narrow (inquiry, gb_inquiry_get_scope (inquiry, &gb_table_ui_delays), "Delay Type",
                                   "Input Delay");

  if (!gb_table_is_recorded (scope.table, inquiry->trace))
    return FALSE;

  g_autoptr (GbRanking) threads = gb_ranking_new (inquiry, &scope, "Process", "Thread Id", "Duration");

  for (guint i = 0; i < threads->ranks->len; i++)
    {
      GbRank rank = gb_ranking_get (threads, i);
      const char *process = gb_say_name (inquiry, rank.key);

      if (gb_range_length (rank.most_at) >= LEAST_NS && gb_inquiry_wants (inquiry, process, rank.most_at))
        report (inquiry, &scope, &rank, process);
    }
  return TRUE;
}

const GbRule gb_rule_frozen_window = { "frozen-window", N_ ("frozen windows"), examine, &gb_table_ui_delays,
                                       "long-wait" };
