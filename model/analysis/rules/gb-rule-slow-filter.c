/* A file-system filter held up a process, call after call. */
#include "model/analysis/findings/gb-stretches.h"
#include "model/analysis/rules/gb-rules.h"
#include "model/tables/gb-resource-tables.h"

/* The share of one thread's time that must go to the filter. */
#define LEVEL 0.5
#define LEAST_NS GB_NS_PER_S
/* A few long calls may be requests that are meant to stay pending. */
#define LEAST_CALLS 10

#define AMOUNT "Duration"

static void
consider (GbRuleRun *run, const GbStretch *stretch, const char *process)
{
  GbScope scope = gb_scope_narrow (run, (GbScope){ &gb_table_filters, stretch->range }, "Process", process);
  GbRank top = gb_rank_first (run, &scope, "Mini-Filter Driver", AMOUNT);
  const char *driver = gb_say_name (run, top.key);

  if (top.count < LEAST_CALLS || 2 * top.most > top.total ||
      gb_ratio (top.total, gb_range_length (stretch->range)) < LEVEL)
    return;

  GbFinding *finding =
    gb_rule_run_add (run, process, stretch->range, GB_URGENCY_MEDIUM, gb_ratio (top.total, LEAST_NS) / LEVEL);

  scope = gb_scope_narrow (run, scope, "Mini-Filter Driver", driver);
  finding->title =
    gb_say (run, _ ("%s held up %s for %s"), driver, finding->program, gb_say_duration (run, top.total));
  finding->summary =
    gb_say (run,
            _ ("This file-system filter was called %s times in %s, and its time is added to each of the "
               "program’s file operations."),
            gb_say_count (run, top.count), gb_say_duration (run, gb_range_length (stretch->range)));
  finding->next_step =
    _ ("Find the product that the driver belongs to, and ask whether these files can be excluded from it.");
  gb_finding_add_duration (finding, "filter_time", N_ ("In the filter"), top.total);
  gb_finding_add_text (finding, "filter_driver", N_ ("Filter driver"), driver);
  gb_finding_add_count (finding, "calls", N_ ("Calls"), top.count);
  gb_finding_add_duration (finding, "longest_call", N_ ("Longest call"), top.most);
  gb_finding_add_text (finding, "top_file", N_ ("Top file"),
                       gb_say_name (run, gb_rank_first (run, &scope, "File Name", AMOUNT).key));
  gb_finding_add_evidence (finding, &scope, "By Driver and Process");
}

static gboolean
examine (GbRuleRun *run)
{
  GbScope scope = gb_rule_run_get_scope (run, &gb_table_filters);

  if (!gb_table_is_recorded (scope.table, run->trace))
    return FALSE;
  gb_stretches_offer_processes (run, &scope, "Process", AMOUNT, LEVEL,
                                gb_rule_run_scale_length (run, LEAST_NS), consider);
  return TRUE;
}

const GbRule gb_rule_slow_filter = { "slow-filter", N_ ("slow filter drivers"), examine, &gb_table_filters,
                                     "long-wait" };
