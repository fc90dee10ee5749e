/* Drivers kept a CPU in interrupts and DPCs, which no process is to blame for. */
#include "model/analysis/findings/gb-stretches.h"
#include "model/analysis/rules/gb-rules.h"
#include "model/tables/gb-table-sampled.h"

/* The share of one CPU's time that counts as busy. */
#define LEVEL 0.5
#define LEAST_NS GB_NS_PER_S
#define AMOUNT "Weight (in view)"

static gboolean
examine (GbRuleRun *run)
{
  GbScope scope = { &gb_table_sampled, run->span, "([DPC/ISR]:=\"DPC\" OR [DPC/ISR]:=\"ISR\")" };
  gint64 least_ns = gb_rule_run_scale_length (run, LEAST_NS);

  if (!gb_table_is_recorded (scope.table, run->trace) || !gb_trace_get_recorder (run->trace)->watches_cpus)
    return FALSE;

  g_autoptr (GArray) stretches = gb_stretches_find (run, &scope, "CPU", AMOUNT, LEVEL, least_ns);

  if (stretches->len == 0)
    return TRUE;

  const GbStretch *stretch = &g_array_index (stretches, GbStretch, 0);
  const char *cpu = gb_say_id (run, stretch->key);
  GbFinding *finding = gb_rule_run_add (run, NULL, stretch->range, GB_URGENCY_MEDIUM,
                                        gb_ratio (stretch->amount_ns, least_ns) / LEVEL);

  scope.range = stretch->range;
  scope = gb_scope_narrow (run, scope, "CPU", cpu);

  GbRank top = gb_rank_first (run, &scope, "Module", AMOUNT);
  double share = gb_ratio (top.total, stretch->amount_ns);

  finding->title = gb_say (run, _ ("Interrupts took %s of CPU %s for %s"),
                           gb_say_percent (run, gb_stretch_get_level (stretch)), cpu,
                           gb_say_duration (run, gb_range_length (stretch->range)));
  finding->summary =
    gb_say (run,
            _ ("No thread can run on a CPU while a driver serves an interrupt or a DPC on it. "
               "The busiest module is %s, with %s."),
            gb_say_name (run, top.key), gb_say_percent (run, share));
  finding->next_step =
    _ ("Find the device whose driver is on these stacks, and update the driver or lessen the device’s load.");
  gb_finding_add_duration (finding, "cpu_time", N_ ("CPU time"), stretch->amount_ns);
  gb_finding_add_text (finding, "busiest_code", N_ ("Busiest code"), gb_say_name (run, top.key));
  gb_finding_add_percent (finding, "busiest_code_percent", N_ ("Its share"), share);
  gb_finding_add_count (finding, "cpus_affected", N_ ("CPUs affected"), stretches->len);
  gb_finding_add_evidence (finding, &scope, "By Module and Function");
  return TRUE;
}

const GbRule gb_rule_busy_interrupts = { "busy-interrupts", N_ ("interrupt storms"), examine,
                                         &gb_table_sampled };
