/* All the CPUs were busy. */
#include "model/analysis/findings/gb-cpu-source.h"
#include "model/analysis/findings/gb-stretches.h"
#include "model/analysis/rules/gb-rules.h"
#include "model/tables/gb-table-sampled.h"

#define LEVEL 0.9
#define LEAST_NS GB_NS_PER_S
/* The share of the busy time that a program needs to be named as the cause. */
#define CULPRIT_SHARE 0.5

static void
report (GbRuleRun *run, const GbCpuSource *source, const GbStretch *stretch, gint64 least_ns)
{
  GbScope scope = gb_cpu_source_get_scope (source, stretch->range);
  g_autoptr (GbRanking) programs = gb_ranking_new (run, &scope, source->program, NULL, source->amount);
  GbRank top = gb_ranking_get (programs, 0);
  GbRank second = gb_ranking_get (programs, 1);
  const gboolean is_interrupts = gb_trace_is_idle_process (run->trace, top.key);
  const char *program = is_interrupts ? _ ("DPCs and interrupts") : gb_say_name (run, top.key);
  double share = gb_ratio (top.total, programs->all.total);
  double busy = gb_rule_run_find_share (run, stretch->amount_ns, stretch->range);
  const char *length = gb_say_duration (run, gb_range_length (stretch->range));
  GbFinding *finding = gb_rule_run_add (run, NULL, stretch->range, GB_URGENCY_HIGH,
                                        gb_ratio (gb_range_length (stretch->range), least_ns));

  finding->summary =
    gb_say (run, _ ("The CPUs were %s busy, so other work had to queue, and %s used %s of that time."),
            gb_say_percent (run, busy), program, gb_say_percent (run, share));
  gb_finding_add_duration (finding, "cpu_time", N_ ("CPU time"), stretch->amount_ns);
  gb_finding_add_percent (finding, "machine_percent", N_ ("Of all CPUs"), busy);
  gb_finding_add_text (finding, "top_program", N_ ("Top program"), program);
  gb_finding_add_percent (finding, "top_program_percent", N_ ("Its share"), share);
  gb_finding_add_text (finding, "second_program", N_ ("Next program"), gb_say_name (run, second.key));
  gb_finding_add_evidence (finding, &scope, source->program_preset);
  if (share < CULPRIT_SHARE || is_interrupts)
    {
      finding->title = gb_say (run, _ ("All CPUs were busy for %s"), length);
      finding->next_step =
        _ ("No one program is the cause. See which of the top ones could run at another time, or "
           "whether the machine needs more CPUs.");
      return;
    }
  scope = gb_scope_narrow (run, scope, source->program, program);
  finding->program = program;
  finding->title = gb_say (run, _ ("%s kept all CPUs busy for %s"), program, length);
  finding->summary =
    gb_say (run, "%s%s", finding->summary, gb_cpu_source_add_code (source, run, &scope, finding));
  finding->next_step =
    _ ("If that work is wanted, give it fewer threads or a lower priority. If not, follow its "
       "hottest stack to what asked for it.");
}

static gboolean
examine (GbRuleRun *run)
{
  const GbCpuSource *source = gb_cpu_source_choose (run->trace);

  if (source == NULL)
    return FALSE;

  GbScope scope = gb_cpu_source_get_scope (source, run->span);
  gint64 least_ns = gb_rule_run_scale_length (run, LEAST_NS);
  g_autoptr (GArray) stretches = gb_stretches_find (
    run, &scope, NULL, source->amount, LEVEL * MAX (gb_trace_get_info (run->trace)->n_cpus, 1), least_ns);

  if (stretches->len > 0)
    report (run, source, &g_array_index (stretches, GbStretch, 0), least_ns);
  return TRUE;
}

const GbRule gb_rule_busy_machine = { "busy-machine", N_ ("a saturated machine"), examine,
                                      &gb_table_sampled };
