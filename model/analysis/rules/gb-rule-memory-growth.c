/* A process's commit only rises. Snapshots cost little, so this is the leak rule that ordinary recordings
 * have. */
#include "model/analysis/findings/gb-ranking.h"
#include "model/analysis/rules/gb-rules.h"
#include "model/tables/gb-resource-tables.h"

/* Any program grows while it starts. */
#define LEAST_NS (30 * GB_NS_PER_S)
#define LEAST_BYTES (64 * GB_MIB)
#define URGENT_BYTES (1024 * GB_MIB)
/* The least growth, as a share of the commit at the start. */
#define LEAST_SHARE 0.1
/* The process's time is cut into parts, and the lowest commit of each must be above that of the one before,
 * by a quarter of the average step. The lowest, so that a garbage collector's saw-tooth does not count. */
#define N_PARTS 10
#define STEP_SHARE 0.25
#define MOST_FLAT_PARTS 1

enum
{
  COMMIT,
  TIME,
  N_CELLS
};

typedef struct
{
  GbRange range;
  gint64 lowest[N_PARTS]; /* 0 for no snapshot */
} Floor;

static void
add_snapshot (const gint64 *cells, gpointer user_data)
{
  Floor *floor = user_data;
  double position = gb_ratio (cells[TIME] - floor->range.start_ns, gb_range_length (floor->range));
  gint64 *lowest = &floor->lowest[(guint) CLAMP (position * N_PARTS, 0, N_PARTS - 1)];

  if (cells[COMMIT] > 0 && (*lowest == 0 || cells[COMMIT] < *lowest))
    *lowest = cells[COMMIT];
}

/* Returns 0 unless the growth was steady. */
static gint64
measure_growth (const Floor *floor)
{
  gint64 growth = floor->lowest[N_PARTS - 1] - floor->lowest[0];
  guint n_flat = 0;

  for (guint i = 1; i < N_PARTS; i++)
    {
      if (floor->lowest[i - 1] == 0 || floor->lowest[i] < floor->lowest[i - 1])
        return 0;
      n_flat += gb_ratio (floor->lowest[i] - floor->lowest[i - 1], growth) * (N_PARTS - 1) < STEP_SHARE;
    }
  return n_flat <= MOST_FLAT_PARTS ? growth : 0;
}

static void
consider (GbRuleRun *run, GbRange range, const char *process)
{
  GbScope scope = gb_scope_narrow (run, (GbScope){ &gb_table_snapshots, range }, "Process", process);
  Floor floor = { range };

  gb_scan (run, &scope,
           (const GbColumn *const[]){ gb_scope_get_column (&scope, "Commit"), scope.table->start }, N_CELLS,
           add_snapshot, &floor);

  gint64 growth = measure_growth (&floor);

  if (growth < LEAST_BYTES || gb_ratio (growth, floor.lowest[0]) < LEAST_SHARE)
    return;

  GbFinding *finding =
    gb_rule_run_add (run, process, range, growth >= URGENT_BYTES ? GB_URGENCY_HIGH : GB_URGENCY_MEDIUM,
                     gb_ratio (growth, LEAST_BYTES));

  finding->title =
    gb_say (run, _ ("The memory of %s only grows: %s"), finding->program, gb_say_size (run, growth));
  finding->summary =
    gb_say (run, _ ("Over %s its commit rose steadily from %s to %s, and never came back down."),
            gb_say_duration (run, gb_range_length (range)), gb_say_size (run, floor.lowest[0]),
            gb_say_size (run, floor.lowest[N_PARTS - 1]));
  finding->next_step = _ ("Record with “wpr -start VirtualAllocation” to see which stacks commit it.");
  gb_finding_add_size (finding, "growth", N_ ("Growth"), growth);
  gb_finding_add_size (finding, "first_commit", N_ ("Commit at first"), floor.lowest[0]);
  gb_finding_add_size (finding, "last_commit", N_ ("Commit at last"), floor.lowest[N_PARTS - 1]);
  gb_finding_add_evidence (finding, &scope, "Commit by Process");
}

static gboolean
examine (GbRuleRun *run)
{
  GbScope scope = gb_rule_run_get_scope (run, &gb_table_snapshots);
  g_autoptr (GbRanking) processes = gb_ranking_new (run, &scope, "Process", NULL, "Commit");
  gboolean has_enough = FALSE;

  for (guint i = 0; i < processes->ranks->len; i++)
    {
      GbRank commit = gb_ranking_get (processes, i);

      if (commit.count < N_PARTS ||
          gb_range_length (commit.extent) < MAX (LEAST_NS, gb_range_length (run->span) / 2))
        continue;
      has_enough = TRUE;
      if (commit.least >= 0 && commit.most - commit.least >= LEAST_BYTES &&
          gb_rule_run_is_process (run, commit.key) &&
          gb_rule_run_wants (run, gb_say_name (run, commit.key), commit.extent))
        consider (run, commit.extent, gb_say_name (run, commit.key));
    }
  return has_enough;
}

const GbRule gb_rule_memory_growth = { "memory-growth", N_ ("growing processes"), examine,
                                       &gb_table_snapshots, "commit-leak" };
