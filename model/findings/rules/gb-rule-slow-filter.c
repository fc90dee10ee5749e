/* A file-system filter held up a process, call after call. */
#include "model/findings/gb-stretches.h"
#include "model/findings/rules/gb-rules.h"
#include "model/tables/resources/gb-resource-tables.h"

/* Of one thread's time. */
#define LEVEL 0.5
#define LEAST_NS GB_NS_PER_S
/* A few long calls may be requests that are meant to stay pending. */
#define LEAST_CALLS 10

#define AMOUNT "Duration"

static void
consider (GbInquiry *inquiry, const GbStretch *stretch, const char *process)
{
  GbScope scope =
    gb_scope_narrow (inquiry, (GbScope){ &gb_table_filters, stretch->range }, "Process", process);
  GbRank top = gb_rank_first (inquiry, &scope, "Mini-Filter Driver", AMOUNT);
  const char *driver = gb_say_name (inquiry, top.key);

  if (top.count < LEAST_CALLS || 2 * top.most > top.total ||
      gb_ratio (top.total, gb_range_length (stretch->range)) < LEVEL)
    return;

  GbFinding *finding = gb_inquiry_add (inquiry, process, stretch->range, GB_URGENCY_MEDIUM,
                                       gb_ratio (top.total, LEAST_NS) / LEVEL);

  scope = gb_scope_narrow (inquiry, scope, "Mini-Filter Driver", driver);
  finding->title = gb_say (inquiry, _ ("%s held up %s for %s"), driver, finding->program,
                           gb_say_duration (inquiry, top.total));
  finding->summary =
    gb_say (inquiry,
            _ ("This file-system filter was called %s times in %s, and its time is added to each of the "
               "program’s file operations."),
            gb_say_count (inquiry, top.count), gb_say_duration (inquiry, gb_range_length (stretch->range)));
  finding->next_step =
    _ ("Find the product that the driver belongs to, and ask whether these files can be excluded from it.");
  gb_finding_add_duration (finding, "filter_time", N_ ("In the filter"), top.total);
  gb_finding_add_text (finding, "filter_driver", N_ ("Filter driver"), driver);
  gb_finding_add_count (finding, "calls", N_ ("Calls"), top.count);
  gb_finding_add_duration (finding, "longest_call", N_ ("Longest call"), top.most);
  gb_finding_add_text (finding, "top_file", N_ ("Top file"),
                       gb_say_name (inquiry, gb_rank_first (inquiry, &scope, "File Name", AMOUNT).key));
  gb_finding_add_proof (finding, &scope, "By Driver and Process");
}

static gboolean
examine (GbInquiry *inquiry)
{
  GbScope scope = gb_inquiry_get_scope (inquiry, &gb_table_filters);

  if (!gb_table_is_recorded (scope.table, inquiry->trace))
    return FALSE;
  gb_stretches_offer_processes (inquiry, &scope, "Process", AMOUNT, LEVEL,
                                gb_inquiry_scale_length (inquiry, LEAST_NS), consider);
  return TRUE;
}

const GbRule gb_rule_slow_filter = { "slow-filter", N_ ("slow filter drivers"), examine, &gb_table_filters,
                                     "long-wait" };
