/* Where a boot or a logon spent its time: the slowest phase, the slowest service and the slowest subscriber.
 */
#include "model/analysis/findings/gb-ranking.h"
#include "model/analysis/machine/gb-table-boot.h"
#include "model/analysis/rules/gb-rules.h"
#include "model/analysis/waits/gb-table-chain.h"
#include "model/table/gb-table-registry.h"
#include "model/tables/gb-table-precise.h"

#define SLOW_PHASE_NS (5 * GB_NS_PER_S)
#define URGENT_PHASE_NS (30 * GB_NS_PER_S)
/* For a service or a subscriber. */
#define SLOW_STEP_NS (2 * GB_NS_PER_S)
#define URGENT_STEP_NS (10 * GB_NS_PER_S)

static const char *
advise_on_phase (gint64 number)
{
  static const char *const steps[] = {
    N_ ("The kernel starts its drivers here. See Device I/O and Disk Usage for this time."),
    N_ ("The registry, the graphics driver and further drivers start here. See CPU usage and Disk Usage for "
        "this time."),
    N_ ("Services, the user’s profile and group policy start here. See Services and Winlogon for this time."),
    N_ ("Explorer builds the desktop here. Follow the waits of its main thread."),
    N_ ("Programs that start with the logon run here. See CPU usage, Disk Usage and Scheduled Tasks for this "
        "time."),
  };

  return _ (steps[CLAMP (number, 1, (gint64) G_N_ELEMENTS (steps)) - 1]);
}

static GbFinding *
add_finding (GbRuleRun *run, const char *name, GbRange range, gint64 time_ns, gint64 slow_ns,
             gint64 urgent_ns)
{
  GbFinding *finding =
    gb_rule_run_add (run, NULL, range, time_ns >= urgent_ns ? GB_URGENCY_HIGH : GB_URGENCY_MEDIUM,
                     gb_ratio (time_ns, slow_ns));

  finding->object = name;
  gb_finding_add_duration (finding, "duration", N_ ("Duration"), time_ns);
  return finding;
}

static void
examine_phases (GbRuleRun *run, GbScope scope)
{
  scope.filter = "NOT [Phase Name]:=\"" GB_BOOT_CREDENTIALS "\"";

  g_autoptr (GbRanking) phases = gb_ranking_new (run, &scope, "Phase Name", "Phase #", "Duration");
  const GbRank top = gb_ranking_get (phases, 0);

  if (top.total < SLOW_PHASE_NS)
    return;

  GbFinding *finding =
    add_finding (run, gb_say_name (run, top.key), top.extent, top.total, SLOW_PHASE_NS, URGENT_PHASE_NS);

  finding->title = gb_say (run, _ ("%s was the slowest phase of the boot, at %s"), finding->object,
                           gb_say_duration (run, top.total));
  finding->summary = gb_say (
    run,
    _ (
      "That is %s of the %s that the boot’s finished phases took, without the wait for the user’s password."),
    gb_say_percent (run, gb_ratio (top.total, phases->all.total)), gb_say_duration (run, phases->all.total));
  finding->next_step = advise_on_phase (top.subkey);
  gb_finding_add_text (finding, "phase", N_ ("Phase"), finding->object);
  gb_finding_add_duration (finding, "boot_time", N_ ("Whole boot"), phases->all.total);
  gb_finding_add_evidence (finding, &(GbScope){ scope.table, top.extent }, "Timeline by Phase");
}

enum
{
  NAME,
  DETAIL,
  START,
  END,
  DURATION,
  N_CELLS
};

/* A service's start, or a subscriber's turn. */
typedef struct
{
  gint64 trace_end_ns; /* GB_NULL if a missing end may have been lost */
  gint64 name;
  gint64 detail;
  GbRange time;
  gboolean is_unfinished;
} Longest;

static void
consider_row (const gint64 *cells, gpointer user_data)
{
  Longest *longest = user_data;
  const gboolean is_unfinished = cells[END] == GB_NULL;
  const GbRange time = { cells[START], is_unfinished ? longest->trace_end_ns : cells[END] };

  if ((is_unfinished ? time.end_ns : cells[DURATION]) != GB_NULL &&
      gb_range_length (time) > gb_range_length (longest->time))
    *longest = (Longest){ longest->trace_end_ns, cells[NAME], cells[DETAIL], time, is_unfinished };
}

static Longest
find_longest (GbRuleRun *run, const GbScope *scope, const char *const names[N_CELLS])
{
  Longest longest = { gb_trace_is_damaged (run->trace) ? GB_NULL : run->span.end_ns };
  const GbColumn *columns[N_CELLS];

  for (guint i = 0; i < N_CELLS; i++)
    columns[i] = gb_scope_get_column (scope, names[i]);
  gb_scan (run, scope, columns, N_CELLS, consider_row, &longest);
  return longest;
}

/* FALSE if there is no thread, or the trace has no switches. */
static gboolean
add_chain (GbRuleRun *run, GbFinding *finding, gint64 thread_id, GbRange time)
{
  if (thread_id == GB_NULL || !gb_table_is_recorded (&gb_table_precise, run->trace))
    return FALSE;

  g_autofree char *parameters = gb_wait_chain_make_parameters_in (run->trace, GB_NULL, thread_id, time);

  gb_finding_add_evidence (
    finding, &(GbScope){ &gb_table_wait_chain, time, .parameters = gb_say (run, "%s", parameters) },
    "Timeline by Thread");
  return TRUE;
}

static gint64
find_busiest_thread (GbRuleRun *run, const char *process, GbRange time)
{
  if (*process == '\0' || !gb_table_is_recorded (&gb_table_precise, run->trace))
    return GB_NULL;

  const GbScope scope = gb_scope_narrow (run, (GbScope){ &gb_table_precise, time }, "New Process", process);

  return gb_rank_first (run, &scope, "New Thread Id", "CPU Usage (in view)").key;
}

static void
examine_services (GbRuleRun *run, GbScope scope)
{
  scope = gb_scope_narrow (run, scope, "Transition", "Start");

  const Longest top = find_longest (
    run, &scope,
    (const char *const[]){ "Service", "Container", "Started At", "Ended At", "Service Init Time" });
  const gint64 time_ns = gb_range_length (top.time);

  if (time_ns < SLOW_STEP_NS)
    return;

  GbFinding *finding =
    add_finding (run, gb_say_name (run, top.name), top.time, time_ns, SLOW_STEP_NS, URGENT_STEP_NS);

  finding->title = gb_say (run,
                           top.is_unfinished ? _ ("The service %s was still starting after %s")
                                             : _ ("The service %s took %s to start"),
                           finding->object, gb_say_duration (run, time_ns));
  finding->summary =
    _ ("No service took longer. Those that depend on it, and later load groups, wait until it runs.");
  gb_finding_add_text (finding, "service", N_ ("Service"), finding->object);
  gb_finding_add_text (finding, "container", N_ ("Its process"), gb_say_name (run, top.detail));
  scope.range = top.time;
  gb_finding_add_evidence (finding, &scope, "Slowest Services");
  finding->next_step =
    add_chain (run, finding, find_busiest_thread (run, gb_say_name (run, top.detail), top.time), top.time)
      ? _ ("The wait chain shows what the busiest thread of its process did. If nothing needs the service "
           "early, give it a delayed start.")
      : _ ("Record context switches too, to see what its process waited for. If nothing needs the service "
           "early, give it a delayed start.");
}

static void
examine_subscribers (GbRuleRun *run, GbScope scope)
{
  const Longest top = find_longest (run, &scope,
                                    (const char *const[]){ "Subscriber", "Notification", "Subs. Started At",
                                                           "Subs. Ended At", "Subscriber Time" });
  const gint64 time_ns = gb_range_length (top.time);

  if (time_ns < SLOW_STEP_NS)
    return;

  GbFinding *finding =
    add_finding (run, gb_say_name (run, top.name), top.time, time_ns, SLOW_STEP_NS, URGENT_STEP_NS);
  const char *notification = gb_say_name (run, top.detail);

  finding->title = gb_say (run,
                           top.is_unfinished ? _ ("After %s, Winlogon still waited for the subscriber %s")
                                             : _ ("Winlogon waited %s for the subscriber %s"),
                           gb_say_duration (run, time_ns), finding->object);
  finding->summary =
    gb_say (run, _ ("It was handling the notification %s. No subscriber took longer."), notification);
  finding->next_step = _ ("Follow the wait of Winlogon’s thread. GPClient applies group policy and Profiles "
                          "loads the user’s profile; both may wait for a server.");
  gb_finding_add_text (finding, "subscriber", N_ ("Subscriber"), finding->object);
  gb_finding_add_text (finding, "notification", N_ ("Notification"), notification);
  scope = gb_scope_narrow (run, (GbScope){ scope.table, top.time }, "Subscriber", finding->object);
  gb_finding_add_evidence (finding, &scope, "Slowest Subscribers");

  add_chain (run, finding, gb_rank_first (run, &scope, "Thread ID", "Count").key, top.time);
}

static gboolean
examine (GbRuleRun *run)
{
  static void (*const steps[]) (GbRuleRun *, GbScope) = { examine_phases, examine_services,
                                                          examine_subscribers };
  const GbTable *const tables[] = { &gb_table_boot_phases, gb_tables_find ("Services", NULL),
                                    gb_tables_find ("Winlogon", NULL) };
  gboolean is_possible = FALSE;

  /* A boot begins before all of its CPUs are recording. */
  for (gsize i = 0; i < G_N_ELEMENTS (tables); i++)
    if (gb_table_is_recorded (tables[i], run->trace))
      {
        steps[i](run, (GbScope){ tables[i], gb_trace_get_info (run->trace)->full });
        is_possible = TRUE;
      }
  return is_possible;
}

const GbRule gb_rule_slow_boot = { "slow-boot", N_ ("slow boots and logons"), examine,
                                   &gb_table_boot_phases };
