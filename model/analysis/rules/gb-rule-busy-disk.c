/* A disk had no pause, and its requests were slow. */
#include "model/analysis/findings/gb-stretches.h"
#include "model/analysis/rules/gb-rules.h"
#include "model/tables/gb-resource-tables.h"

#define LEVEL 0.9
#define LEAST_NS GB_NS_PER_S
/* The average time of a request. A fast disk can be busy all the time and keep no one waiting. */
#define SLOW_NS (20 * GB_NS_PER_MS)
#define URGENT_NS (100 * GB_NS_PER_MS)

#define AMOUNT "Disk Service Time"

static void
consider (GbRuleRun *run, const GbStretch *stretch)
{
  const char *disk = gb_say_id (run, stretch->key);
  GbScope scope = gb_scope_narrow (run, (GbScope){ &gb_table_disk, stretch->range }, "Disk", disk);
  /* Background requests are meant to wait. */
  GbScope foreground = { scope.table, scope.range,
                         gb_say (run, "%s AND [Priority]:<>\"Very Low\"", scope.filter) };
  GbRank requests = gb_rank_first (run, &foreground, NULL, "IO Time");
  gint64 mean_ns = requests.total / MAX (requests.count, 1);

  if (mean_ns < SLOW_NS)
    return;

  g_autoptr (GbRanking) processes = gb_ranking_new (run, &scope, "Process", NULL, AMOUNT);
  const char *process = gb_say_name (run, gb_ranking_get (processes, 0).key);
  double share = gb_ratio (gb_ranking_get (processes, 0).total, processes->all.total);
  GbFinding *finding =
    gb_rule_run_add (run, NULL, stretch->range, mean_ns >= URGENT_NS ? GB_URGENCY_HIGH : GB_URGENCY_MEDIUM,
                     gb_ratio (gb_range_length (stretch->range), LEAST_NS));

  finding->object = disk;
  finding->title = gb_say (run, _ ("Disk %s was saturated for %s"), disk,
                           gb_say_duration (run, gb_range_length (stretch->range)));
  finding->summary =
    gb_say (run, _ ("It was %s busy, and a request took %s on average. %s caused %s of the load."),
            gb_say_percent (run, gb_stretch_get_level (stretch)), gb_say_duration (run, mean_ns), process,
            gb_say_percent (run, share));
  finding->next_step =
    _ ("See which files the top process used, and whether that can be spread out or moved to another "
       "disk. If the requests were few and small, check the disk’s health.");
  gb_finding_add_duration (finding, "busy_time", N_ ("Busy"), processes->all.total);
  gb_finding_add_count (finding, "requests", N_ ("Requests"), processes->all.count);
  gb_finding_add_size (finding, "size", N_ ("Transferred"), gb_rank_first (run, &scope, NULL, "Size").total);
  gb_finding_add_duration (finding, "average_io_time", N_ ("Average IO Time"), mean_ns);
  gb_finding_add_duration (finding, "longest_io_time", N_ ("Longest IO Time"), requests.most);
  gb_finding_add_text (finding, "top_process", N_ ("Top process"), process);
  gb_finding_add_text (finding, "top_file", N_ ("Top file"),
                       gb_say_name (run, gb_rank_first (run, &scope, "Path Name", AMOUNT).key));
  gb_finding_add_evidence (finding, &scope, "Service Time by Process and File");
}

static gboolean
examine (GbRuleRun *run)
{
  GbScope scope = gb_rule_run_get_scope (run, &gb_table_disk);

  if (!gb_table_is_recorded (scope.table, run->trace))
    return FALSE;

  g_autoptr (GArray) stretches =
    gb_stretches_find (run, &scope, "Disk", AMOUNT, LEVEL, gb_rule_run_scale_length (run, LEAST_NS));

  for (guint i = 0; i < MIN (stretches->len, GB_MOST_SUSPECTS) && gb_rule_run_wants (run, NULL, run->span);
       i++)
    consider (run, &g_array_index (stretches, GbStretch, i));
  return TRUE;
}

const GbRule gb_rule_busy_disk = { "busy-disk", N_ ("saturated disks"), examine, &gb_table_disk };
