/* More memory is committed than is given back, at a steady pace and to the end. Unlike a leak it may come
 * from any number of stacks and processes, which also free much of what they take. */
#include "model/analysis/findings/gb-ranking.h"
#include "model/analysis/rules/gb-rules.h"
#include "model/tables/gb-block-columns.h"

#define LEAST_NS (2 * GB_NS_PER_S)
/* Any program grows while it starts, so a short recording must show a lot of growth. */
#define LEAST_BYTES (256 * GB_MIB)
#define URGENT_BYTES (1024 * GB_MIB)
/* The span is cut into parts. All but one must add to the commit, and none more than this share of the
 * growth. */
#define N_PARTS 10
#define LEAST_PART_SHARE 0.025
#define MOST_PART_SHARE (1 / 3.0)
/* If one process has this share of the machine's growth, the machine as a whole is not reported. */
#define LEADING_SHARE 0.5

enum
{
  SIZE,
  START,
  END,
  N_CELLS
};

typedef struct
{
  GbRange range;
  gint64 parts[N_PARTS]; /* committed, less decommitted */
} Growth;

static void
add_change (Growth *growth, gint64 time_ns, gint64 bytes)
{
  if (time_ns <= growth->range.start_ns || time_ns >= growth->range.end_ns)
    return;

  const double position = gb_ratio (time_ns - growth->range.start_ns, gb_range_length (growth->range));
  gint64 *part = &growth->parts[(guint) MIN (position * N_PARTS, N_PARTS - 1)];

  *part = gb_add_saturating (*part, bytes);
}

static void
add_block (const gint64 *cells, gpointer growth)
{
  if (cells[SIZE] <= 0)
    return;
  add_change (growth, cells[START], cells[SIZE]);
  add_change (growth, cells[END], -cells[SIZE]);
}

static gboolean
is_steady (GbRuleRun *run, const GbScope *scope, gint64 total_bytes)
{
  Growth growth = { scope->range };
  guint n_flat = 0;

  gb_scan (
    run, scope,
    (const GbColumn *const[]){ gb_scope_get_column (scope, "Size"), scope->table->start, scope->table->end },
    N_CELLS, add_block, &growth);
  for (guint i = 0; i < N_PARTS; i++)
    {
      const double share = gb_ratio (growth.parts[i], total_bytes);

      if (share < 0 || share > MOST_PART_SHARE)
        return FALSE;
      n_flat += share < LEAST_PART_SHARE;
    }
  return n_flat <= 1 && gb_ratio (growth.parts[N_PARTS - 1], total_bytes) >= LEAST_PART_SHARE;
}

/* @process is NULL for the whole machine. */
static GbFinding *
consider (GbRuleRun *run, const GbScope *scope, const char *process, gint64 bytes)
{
  if (bytes < LEAST_BYTES || !gb_rule_run_wants (run, process, scope->range) ||
      !is_steady (run, scope, bytes))
    return NULL;

  GbFinding *finding =
    gb_rule_run_add (run, process, scope->range, bytes >= URGENT_BYTES ? GB_URGENCY_HIGH : GB_URGENCY_MEDIUM,
                     gb_ratio (bytes, LEAST_BYTES));
  const char *amount = gb_say_size (run, bytes);

  finding->title = process != NULL
                     ? gb_say (run, _ ("The memory of %s only grows: %s"), finding->program, amount)
                     : gb_say (run, _ ("The machine’s committed memory only grows: %s"), amount);
  finding->summary = gb_say (
    run, _ ("For %s more was committed than given back, at a steady pace and to the end of the recording."),
    gb_say_duration (run, gb_range_length (scope->range)));
  finding->next_step = _ ("See which stacks hold the most. A cache that is still "
                          "filling looks the same: a longer recording tells them apart.");
  gb_finding_add_size (finding, "growth", N_ ("Growth"), bytes);
  gb_finding_add_evidence (finding, scope, "By Type, Process and Stack");
  return finding;
}

static gboolean
examine (GbRuleRun *run)
{
  GbScope scope = gb_rule_run_get_scope (run, &gb_table_commit);

  /* A block whose release was lost looks like growth. */
  if (!gb_table_is_recorded (&gb_table_commit, run->trace) || gb_trace_is_damaged (run->trace))
    return FALSE;
  if (gb_range_length (scope.range) < LEAST_NS)
    return TRUE;

  g_autoptr (GbRanking) processes = gb_ranking_new (run, &scope, "Process", NULL, "Impacting Size");
  const GbRank top = gb_ranking_get (processes, 0);

  for (guint i = 0; i < MIN (processes->ranks->len, GB_MOST_SUSPECTS); i++)
    {
      const GbRank rank = gb_ranking_get (processes, i);
      const char *process = gb_say_name (run, rank.key);
      const GbScope own = gb_scope_narrow (run, scope, "Process", process);

      if (gb_rule_run_is_process (run, rank.key))
        consider (run, &own, process, rank.total);
    }

  GbFinding *finding =
    gb_ratio (top.total, processes->all.total) < LEADING_SHARE || !gb_rule_run_is_process (run, top.key)
      ? consider (run, &scope, NULL, processes->all.total)
      : NULL;

  if (finding != NULL)
    {
      gb_finding_add_text (finding, "top_process", N_ ("Top process"), gb_say_name (run, top.key));
      gb_finding_add_size (finding, "top_growth", N_ ("Its growth"), top.total);
    }
  return TRUE;
}

const GbRule gb_rule_commit_growth = { "commit-growth", N_ ("growing commit"), examine, &gb_table_commit,
                                       "commit-leak" };
