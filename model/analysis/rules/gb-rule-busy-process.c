/* A process kept a CPU busy, or several. */
#include "model/analysis/findings/gb-cpu-source.h"
#include "model/analysis/findings/gb-stretches.h"
#include "model/analysis/rules/gb-rules.h"
#include "model/tables/gb-table-sampled.h"

/* How many CPUs a process must keep busy. */
#define LEVEL 0.8
#define LEAST_NS GB_NS_PER_S
/* A process is reported only if it has this share of the busy time, or one of its threads reaches LEVEL. */
#define DOMINANT_SHARE 0.25
#define URGENT_MACHINE_SHARE 0.5
#define SEVERAL_CPUS 1.5

static void
consider (GbRuleRun *run, const GbStretch *stretch, const char *process)
{
  const GbCpuSource *source = gb_cpu_source_choose (run->trace);
  GbScope machine = gb_cpu_source_get_scope (source, stretch->range);
  GbScope scope = gb_scope_narrow (run, machine, source->process, process);
  GbRank thread = gb_rank_first (run, &scope, GB_OWN_THREAD, source->amount);
  gint64 length_ns = gb_range_length (stretch->range);
  double busy_share =
    gb_ratio (stretch->amount_ns, gb_rank_first (run, &machine, NULL, source->amount).total);
  double cpus = gb_stretch_get_level (stretch);
  double machine_share = gb_rule_run_find_share (run, stretch->amount_ns, stretch->range);

  if (busy_share < DOMINANT_SHARE && gb_ratio (thread.total, length_ns) < LEVEL)
    return;

  GbFinding *finding = gb_rule_run_add (
    run, process, stretch->range,
    cpus >= SEVERAL_CPUS && machine_share >= URGENT_MACHINE_SHARE ? GB_URGENCY_HIGH : GB_URGENCY_MEDIUM,
    gb_ratio (stretch->amount_ns, LEAST_NS) / LEVEL);
  const char *length = gb_say_duration (run, length_ns);

  gb_finding_add_duration (finding, "cpu_time", N_ ("CPU time"), stretch->amount_ns);
  gb_finding_add_real (finding, "cpus", N_ ("CPUs kept busy"), cpus);
  gb_finding_add_percent (finding, "machine_percent", N_ ("Of all CPUs"), machine_share);
  gb_finding_add_duration (finding, "recording_cpu_time", N_ ("In the recording"), stretch->total_ns);
  gb_finding_add_text (
    finding, "busiest_thread", N_ ("Busiest thread"),
    gb_say_id (run, gb_trace_look_up_thread (run->trace, GB_LOOKUP_THREAD_ID, thread.key)));
  gb_finding_add_duration (finding, "busiest_thread_time", N_ ("Its CPU time"), thread.total);
  gb_finding_add_evidence (finding, &scope, source->preset);
  finding->title =
    cpus < SEVERAL_CPUS
      ? gb_say (run, _ ("%s kept a CPU busy for %s"), finding->program, length)
      : gb_say (run, _ ("%s kept %s CPUs busy for %s"), finding->program, gb_say_real (run, cpus), length);
  const char *used = gb_say_duration (run, stretch->amount_ns);
  const char *code = gb_cpu_source_add_code (source, run, &scope, finding);

  finding->summary =
    gb_trace_get_info (run->trace)->is_partial
      ? gb_say (run, _ ("It used %s of CPU time. What else the machine did was not recorded.%s"), used, code)
      : gb_say (run, _ ("It used %s of CPU time, which is %s of all that the machine did meanwhile.%s"), used,
                gb_say_percent (run, busy_share), code);
  if (source->stack == NULL)
    finding->next_step = _ ("Record CPU samples too, to see which code it ran.");
  else if (finding->stack->len > 0 && g_str_has_suffix (finding->stack->pdata[finding->stack->len - 1], "!?"))
    finding->next_step =
      _ ("Load symbols to name its functions, then follow the hottest stack down to where the time splits.");
  else
    finding->next_step =
      _ ("Follow the hottest stack down to where the time splits, and ask whether that work is needed.");
}

static gboolean
examine (GbRuleRun *run)
{
  const GbCpuSource *source = gb_cpu_source_choose (run->trace);

  if (source == NULL)
    return FALSE;

  GbScope scope = gb_cpu_source_get_scope (source, run->span);

  gb_stretches_offer_processes (run, &scope, source->process, source->amount, LEVEL,
                                gb_rule_run_scale_length (run, LEAST_NS), consider);
  return TRUE;
}

const GbRule gb_rule_busy_process = { "busy-process", N_ ("busy processes"), examine, &gb_table_sampled,
                                      "busy-machine" };
