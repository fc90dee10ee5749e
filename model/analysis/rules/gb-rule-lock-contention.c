/* The threads of a process lost much time to each other's locks. */
#include "model/analysis/findings/gb-hot-path.h"
#include "model/analysis/rules/gb-rules.h"
#include "model/analysis/waits/gb-table-locks.h"
#include "model/table/gb-rows.h"
#include "model/tables/gb-switch-columns.h"
#include "model/tables/gb-table-precise.h"
#include "model/trace/gb-folds.h"

#define LEAST_NS (500 * GB_NS_PER_MS)
#define URGENT_NS (5 * GB_NS_PER_S)
/* How many threads must be waiting on average, from the first such wait to the last. */
#define LEAST_LEVEL 0.25
/* A thread that lost less than this share of what the first did met some other lock, by chance. */
#define LEAST_WAITER_SHARE 0.01
#define AMOUNT "Duration (in view)"

static void
report (GbRuleRun *run, const GbScope *all, const GbRank *rank, const char *process)
{
  const GbScope scope = gb_scope_narrow (run, (GbScope){ all->table, rank->extent }, "Process", process);
  g_autoptr (GbRanking) waiters = gb_ranking_new (run, &scope, "Thread", NULL, AMOUNT);
  guint n_waiters = 0;

  for (guint i = 0; i < waiters->ranks->len; i++)
    n_waiters +=
      gb_ratio (gb_ranking_get (waiters, i).total, gb_ranking_get (waiters, 0).total) >= LEAST_WAITER_SHARE;
  GbFinding *finding = gb_rule_run_add (run, process, rank->extent,
                                        rank->total >= URGENT_NS ? GB_URGENCY_HIGH : GB_URGENCY_MEDIUM,
                                        gb_ratio (rank->total, LEAST_NS));

  finding->title = gb_say (run, _ ("The threads of %s lost %s to locks"), finding->program,
                           gb_say_duration (run, rank->total));
  finding->summary =
    gb_say (run,
            ngettext ("%u thread waited for a lock that another of the process held, for up to %s at once.",
                      "%u threads waited for a lock that another of the process held, for up to %s at once.",
                      n_waiters),
            n_waiters, gb_say_duration (run, rank->most));
  finding->next_step = _ ("Open the waiter’s stack to see which lock it is, and the releaser’s to see where "
                          "it is held. Hold it for less time, or split it.");
  gb_finding_add_duration (finding, "lost_time", N_ ("Time lost"), rank->total);
  gb_finding_add_count (finding, "waits", N_ ("Such waits"), rank->count);
  gb_finding_add_count (finding, "waiters", N_ ("Waiting threads"), n_waiters);
  gb_finding_add_duration (finding, "longest_wait_time", N_ ("Longest at once"), rank->most);
  finding->stack_label = _ ("Blocked Stack");
  gb_frames_append (run, gb_hot_path_find (run, &scope, "Waiter Stack", AMOUNT).key, finding->stack);
  while (finding->stack->len > 1 && gb_frame_is_scheduler (finding->stack->pdata[finding->stack->len - 1]))
    g_ptr_array_remove_index (finding->stack, finding->stack->len - 1);
  gb_finding_add_evidence (finding, &scope, "By Waiter and Releaser");
}

static gboolean
examine (GbRuleRun *run)
{
  const GbScope scope = gb_rule_run_get_scope (run, &gb_table_locks);

  if (!gb_table_is_recorded (scope.table, run->trace) || gb_switches_explain_readyings (run->trace) != NULL)
    return FALSE;

  g_autoptr (GbRanking) processes = gb_ranking_new (run, &scope, "Process", NULL, AMOUNT);
  g_autoptr (GbSlice) slice = run->error == NULL
                                ? gb_slice_new_unchosen (run->trace, scope.table, scope.range,
                                                         (GbFilter){ 0 }, run->cancellable, &run->error)
                                : NULL;

  if (slice != NULL && slice->source->caption != NULL && run->near_miss == NULL)
    run->near_miss = gb_say (run, "%s", slice->source->caption);

  for (guint i = 0; i < processes->ranks->len; i++)
    {
      const GbRank rank = gb_ranking_get (processes, i);

      if (rank.total >= LEAST_NS && gb_ratio (rank.total, gb_range_length (rank.extent)) >= LEAST_LEVEL &&
          gb_rule_run_is_process (run, rank.key) &&
          gb_rule_run_wants (run, gb_say_name (run, rank.key), rank.extent))
        report (run, &scope, &rank, gb_say_name (run, rank.key));
    }
  return TRUE;
}

const GbRule gb_rule_lock_contention = { "lock-contention", N_ ("lock contention"), examine,
                                         &gb_table_precise };
