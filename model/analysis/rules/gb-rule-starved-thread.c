/* A thread was ready to run, and other programs had the CPUs. */
#include "model/analysis/findings/gb-stretches.h"
#include "model/analysis/rules/gb-rules.h"
#include "model/tables/gb-table-precise.h"

/* The share of the thread's time in which it must be ready. */
#define LEVEL 0.5
#define LEAST_NS (500 * GB_NS_PER_MS)
#define URGENT_NS (2 * GB_NS_PER_S)
/* The share that other programs must have of the CPUs that the thread ran on. With less, its own program
 * crowded it out, or the CPUs were idle and events are missing. */
#define RIVAL_SHARE 0.5
#define NORMAL_ON_WINDOWS 8
#define NORMAL_ON_LINUX 120

#define AMOUNT "Ready (in view)"

/* A background thread is meant to wait. The priority of a starved thread is boosted, so its lowest counts. */
static gboolean
is_background (GbRuleRun *run, const GbScope *own, gint64 *priority)
{
  GbRank priorities = gb_rank_first (run, own, NULL, "New In Pri");
  gboolean is_linux = gb_trace_get_recorder (run->trace)->is_linux;

  *priority = priorities.count == 0 ? GB_NULL : is_linux ? priorities.most : priorities.least;
  return *priority != GB_NULL && (is_linux ? *priority > NORMAL_ON_LINUX : *priority < NORMAL_ON_WINDOWS);
}

/* All the rows of the CPUs that @own ran on. */
static GbScope
widen_to_cpus (GbRuleRun *run, const GbScope *own, guint *n_cpus)
{
  g_autoptr (GbRanking) cpus = gb_ranking_new (run, own, "CPU", NULL, "Count");
  g_autoptr (GString) query = g_string_new (NULL);

  *n_cpus = cpus->ranks->len;
  for (guint i = 0; i < *n_cpus && *n_cpus < gb_trace_get_info (run->trace)->n_cpus; i++)
    g_string_append_printf (query, "%s[CPU]:=\"%s\"", i > 0 ? " OR " : "",
                            gb_say_id (run, gb_ranking_get (cpus, i).key));
  return (GbScope){ own->table, own->range, query->len > 0 ? gb_say (run, "%s", query->str) : NULL,
                    .skips_idle = TRUE };
}

static void
consider (GbRuleRun *run, const GbStretch *stretch, const char *process)
{
  gint64 thread_id = gb_trace_look_up_thread (run->trace, GB_LOOKUP_THREAD_ID, stretch->key);
  gint64 program = gb_trace_look_up_thread (run->trace, GB_LOOKUP_THREAD_PROCESS_NAME, stretch->key);
  GbScope own = gb_scope_narrow (run, (GbScope){ &gb_table_precise, stretch->range }, "New Thread Id",
                                 gb_say_id (run, thread_id));
  gint64 length_ns = gb_range_length (stretch->range);
  gint64 priority;
  guint n_cpus;

  if (is_background (run, &own, &priority))
    return;

  GbScope cpus = widen_to_cpus (run, &own, &n_cpus);
  g_autoptr (GbRanking) holders =
    gb_ranking_new (run, &cpus, "New Process Name", NULL, "CPU Usage (in view)");
  GbRank rival = gb_ranking_get (holders, gb_ranking_get (holders, 0).key == program);
  gint64 rivals_ns = holders->all.total;

  for (guint i = 0; i < holders->ranks->len; i++)
    rivals_ns -= gb_ranking_get (holders, i).key == program ? gb_ranking_get (holders, i).total : 0;
  if (n_cpus == 0 || gb_ratio (rivals_ns, length_ns) / n_cpus < RIVAL_SHARE)
    return;

  GbFinding *finding = gb_rule_run_add (run, process, stretch->range,
                                        stretch->amount_ns >= URGENT_NS ? GB_URGENCY_HIGH : GB_URGENCY_MEDIUM,
                                        gb_ratio (length_ns, LEAST_NS));
  double rival_share = gb_ratio (rival.total, length_ns) / n_cpus;

  finding->thread_id = thread_id;
  finding->title = gb_say (run, _ ("%s was starved of CPU for %s"), finding->program,
                           gb_say_duration (run, stretch->amount_ns));
  finding->summary = gb_say (
    run,
    _ ("Its thread %s was ready to run but had no CPU for %s of %s. Meanwhile %s had %s of "
       "the CPUs that it ran on."),
    gb_say_id (run, thread_id), gb_say_percent (run, gb_stretch_get_level (stretch)),
    gb_say_duration (run, length_ns), gb_say_name (run, rival.key), gb_say_percent (run, rival_share));
  finding->next_step =
    _ ("Compare the priorities and CPU affinities of the two, and see whether the other’s work can wait.");
  gb_finding_add_duration (finding, "ready_time", N_ ("Without a CPU"), stretch->amount_ns);
  gb_finding_add_duration (finding, "longest_ready_time", N_ ("Longest at once"),
                           gb_rank_first (run, &own, NULL, AMOUNT).most);
  if (priority != GB_NULL)
    gb_finding_add_count (finding, "priority", N_ ("Priority"), priority);
  gb_finding_add_text (finding, "cpu_holder", N_ ("CPUs held by"), gb_say_name (run, rival.key));
  gb_finding_add_percent (finding, "cpu_holder_percent", N_ ("Its share"), rival_share);
  gb_finding_add_evidence (finding, &own, "Ready Time");
  gb_finding_add_evidence (finding, &cpus, "Utilization by Process and Thread");
}

static gboolean
examine (GbRuleRun *run)
{
  GbScope scope = { &gb_table_precise, run->span, .skips_idle = TRUE };

  if (!gb_table_is_recorded (scope.table, run->trace))
    return FALSE;

  g_autoptr (GArray) stretches = gb_stretches_find (run, &scope, GB_OWN_THREAD, AMOUNT, LEVEL, LEAST_NS);
  g_auto (GbIdMap) suspects = { 0 };

  for (guint i = 0; i < stretches->len && suspects.size < GB_MOST_SUSPECTS; i++)
    {
      const GbStretch *stretch = &g_array_index (stretches, GbStretch, i);
      gint64 process = gb_trace_look_up_thread (run->trace, GB_LOOKUP_THREAD_PROCESS, stretch->key);
      gint64 program = gb_trace_look_up_thread (run->trace, GB_LOOKUP_THREAD_PROCESS_NAME, stretch->key);

      /* Examine only one thread of each program, so that a thread pool does not crowd out other programs. */
      if (gb_rule_run_is_process (run, process) && !gb_rule_run_lost_time (run, stretch->range) &&
          gb_rule_run_wants (run, gb_say_name (run, process), stretch->range) &&
          (*gb_id_map_slot (&suspects, program))++ == 0)
        consider (run, stretch, gb_say_name (run, process));
    }
  return TRUE;
}

const GbRule gb_rule_starved_thread = { "starved-thread", N_ ("starved threads"), examine,
                                        &gb_table_precise };
