/* A process spent its time waiting for pages. */
#include "model/analysis/findings/gb-stretches.h"
#include "model/analysis/rules/gb-rules.h"
#include "model/tables/gb-resource-tables.h"

/* The share of one thread's time that must go to faults. */
#define LEVEL 0.5
#define LEAST_NS GB_NS_PER_S
/* A few slow faults point to the disk, not to a lack of memory. */
#define LEAST_FAULTS 100

#define AMOUNT "IO Time"

static gboolean
is_page_file (const char *path)
{
  g_autofree char *folded = g_ascii_strdown (path, -1);

  return g_str_has_suffix (folded, "\\pagefile.sys") || g_str_has_suffix (folded, "\\swapfile.sys");
}

static void
consider (GbRuleRun *run, const GbStretch *stretch, const char *process)
{
  GbScope scope =
    gb_scope_narrow (run, (GbScope){ &gb_table_hard_faults, stretch->range }, "Process", process);
  g_autoptr (GbRanking) files = gb_ranking_new (run, &scope, "File Name", NULL, AMOUNT);
  const char *file = gb_say_name (run, gb_ranking_get (files, 0).key);

  if (files->all.count < LEAST_FAULTS)
    return;

  GbFinding *finding =
    gb_rule_run_add (run, process, stretch->range, is_page_file (file) ? GB_URGENCY_HIGH : GB_URGENCY_MEDIUM,
                     gb_ratio (stretch->amount_ns, LEAST_NS) / LEVEL);

  finding->title = gb_say (run, _ ("%s waited %s for hard faults"), finding->program,
                           gb_say_duration (run, files->all.total));
  finding->summary = gb_say (
    run,
    _ ("In %s its threads touched %s pages that were not in RAM, and stood still while each was read. "
       "%s of that time went to %s."),
    gb_say_duration (run, gb_range_length (stretch->range)), gb_say_count (run, files->all.count),
    gb_say_percent (run, gb_ratio (gb_ranking_get (files, 0).total, files->all.total)), file);
  finding->next_step =
    is_page_file (file)
      ? _ ("The page file means that RAM had run short. Find what uses the memory, or add more.")
      : _ ("This is usual at a program’s first start. If it happens again later, see whether RAM is short.");
  gb_finding_add_duration (finding, "io_time", N_ ("Waited"), files->all.total);
  gb_finding_add_count (finding, "faults", N_ ("Hard faults"), files->all.count);
  gb_finding_add_size (finding, "size", N_ ("Read"), gb_rank_first (run, &scope, NULL, "ByteCount").total);
  gb_finding_add_text (finding, "top_file", N_ ("Top file"), file);
  gb_finding_add_evidence (finding, &scope, "By Process and File");
}

static gboolean
examine (GbRuleRun *run)
{
  GbScope scope = gb_rule_run_get_scope (run, &gb_table_hard_faults);

  if (!gb_table_is_recorded (scope.table, run->trace))
    return FALSE;

  gb_stretches_offer_processes (run, &scope, "Process", AMOUNT, LEVEL,
                                gb_rule_run_scale_length (run, LEAST_NS), consider);
  return TRUE;
}

const GbRule gb_rule_hard_faults = { "hard-faults", N_ ("hard-fault storms"), examine,
                                     &gb_table_hard_faults };
