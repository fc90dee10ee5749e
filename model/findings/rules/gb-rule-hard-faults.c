/* A process spent its time waiting for pages. */
#include "model/findings/gb-stretches.h"
#include "model/findings/rules/gb-rules.h"
#include "model/tables/resources/gb-resource-tables.h"

/* Of one thread's time. */
#define LEVEL 0.5
#define LEAST_NS GB_NS_PER_S
/* A few slow ones are the disk's doing. */
#define LEAST_FAULTS 100

#define AMOUNT "IO Time"

static gboolean
is_page_file (const char *path)
{
  g_autofree char *folded = g_ascii_strdown (path, -1);

  return g_str_has_suffix (folded, "\\pagefile.sys") || g_str_has_suffix (folded, "\\swapfile.sys");
}

static void
consider (GbInquiry *inquiry, const GbStretch *stretch, const char *process)
{
  GbScope scope =
    gb_scope_narrow (inquiry, (GbScope){ &gb_table_hard_faults, stretch->range }, "Process", process);
  g_autoptr (GbRanking) files = gb_ranking_new (inquiry, &scope, "File Name", NULL, AMOUNT);
  const char *file = gb_say_name (inquiry, gb_ranking_get (files, 0).key);

  if (files->all.count < LEAST_FAULTS)
    return;

  GbFinding *finding = gb_inquiry_add (inquiry, process, stretch->range,
                                       is_page_file (file) ? GB_URGENCY_HIGH : GB_URGENCY_MEDIUM,
                                       gb_ratio (stretch->amount_ns, LEAST_NS) / LEVEL);

  finding->title = gb_say (inquiry, _ ("%s waited %s for hard faults"), finding->program,
                           gb_say_duration (inquiry, files->all.total));
  finding->summary = gb_say (
    inquiry,
    _ ("In %s its threads touched %s pages that were not in RAM, and stood still while each was read. "
       "%s of that time went to %s."),
    gb_say_duration (inquiry, gb_range_length (stretch->range)), gb_say_count (inquiry, files->all.count),
    gb_say_percent (inquiry, gb_ratio (gb_ranking_get (files, 0).total, files->all.total)), file);
  finding->next_step =
    is_page_file (file)
      ? _ ("The page file means that RAM had run short. Find what uses the memory, or add more.")
      : _ ("This is usual at a program’s first start. If it happens again later, see whether RAM is short.");
  gb_finding_add_duration (finding, "io_time", N_ ("Waited"), files->all.total);
  gb_finding_add_count (finding, "faults", N_ ("Hard faults"), files->all.count);
  gb_finding_add_size (finding, "size", N_ ("Read"),
                       gb_rank_first (inquiry, &scope, NULL, "ByteCount").total);
  gb_finding_add_text (finding, "top_file", N_ ("Top file"), file);
  gb_finding_add_proof (finding, &scope, "By Process and File");
}

static gboolean
examine (GbInquiry *inquiry)
{
  GbScope scope = gb_inquiry_get_scope (inquiry, &gb_table_hard_faults);

  if (!gb_table_is_recorded (scope.table, inquiry->trace))
    return FALSE;

  gb_stretches_offer_processes (inquiry, &scope, "Process", AMOUNT, LEVEL,
                                gb_inquiry_scale_length (inquiry, LEAST_NS), consider);
  return TRUE;
}

const GbRule gb_rule_hard_faults = { "hard-faults", N_ ("hard-fault storms"), examine,
                                     &gb_table_hard_faults };
