/* A thread asked another process for something, and that process worked on it for a long time. */
#include "model/analysis/findings/gb-hot-path.h"
#include "model/analysis/findings/gb-requests.h"
#include "model/analysis/rules/gb-rules.h"
#include "model/analysis/waits/gb-chain-summary.h"
#include "model/analysis/waits/gb-table-chain.h"
#include "model/base/gb-sort.h"
#include "model/tables/gb-resource-tables.h"
#include "model/tables/gb-switch-columns.h"
#include "model/tables/gb-table-precise.h"

#define LEAST_NS (500 * GB_NS_PER_MS)
#define URGENT_NS GB_NS_PER_S
/* The share of the wait chain that must be work. If the only sign of a request is GB_SIGN_HAND_OVER, the work
 * must be the other process's own. */
#define WORK_SHARE 0.5
#define HAND_OVER_WORK_SHARE 0.8
/* A chain takes some 200 bytes for each switch, so of a longer wait only the start is followed. */
#define MOST_SWITCHES 300000

enum
{
  PROGRAM,
  VERDICT,
  REASON,
  DURATION,
  OBJECT,
  N_CELLS
};

typedef struct
{
  gint64 program;
  GbCause cause;
  gint64 time_ns;
  gint64 longest_ns;
  gint64 object; /* of the longest segment */
} Work;

typedef struct
{
  GbRuleRun *run;
  const GbRequest *request;
  GArray *works;
  GbIdMap places; /* from 1 */
  gint64 total_ns;
} Chain;

/* Not a wait for input, a time-out or more work. A server that sleeps or waits in a driver is at fault only
 * if there was certainly a request. */
static gboolean
is_work (const Chain *chain, const gint64 *cells)
{
  GbCause cause = gb_verdict_get_cause (cells[VERDICT]);

  if (chain->request->sign == GB_SIGN_HAND_OVER &&
      cells[PROGRAM] !=
        gb_trace_look_up_thread (chain->run->trace, GB_LOOKUP_THREAD_PROCESS_NAME, chain->request->waker))
    return FALSE;
  if (cause == GB_CAUSE_TIMER || cause == GB_CAUSE_UNKNOWN)
    return chain->request->sign != GB_SIGN_HAND_OVER &&
           g_str_has_suffix (gb_say_name (chain->run, cells[REASON]),
                             cause == GB_CAUSE_TIMER ? "DelayExecution" : "Executive");
  return cause == GB_CAUSE_RUNNING || cause == GB_CAUSE_READY || cause == GB_CAUSE_DISK ||
         cause == GB_CAUSE_NETWORK || cause == GB_CAUSE_GRAPHICS;
}

static void
add_segment (const gint64 *cells, gpointer user_data)
{
  Chain *chain = user_data;

  if (!is_work (chain, cells))
    return;

  Work first = { cells[PROGRAM], gb_verdict_get_cause (cells[VERDICT]), .object = GB_NULL };
  guint32 *place = gb_id_map_slot (&chain->places, gb_rank_identify (first.program, first.cause));

  if (*place == 0)
    *place = g_array_append_val (chain->works, first)->len;

  Work *work = &g_array_index (chain->works, Work, *place - 1);

  work->time_ns += cells[DURATION];
  chain->total_ns += cells[DURATION];
  if (cells[DURATION] > work->longest_ns && (work->cause == GB_CAUSE_DISK || work->cause == GB_CAUSE_NETWORK))
    {
      work->longest_ns = cells[DURATION];
      work->object = cells[OBJECT];
    }
}

static int
compare_longest_first (gconstpointer a, gconstpointer b)
{
  return GB_COMPARE (((const Work *) b)->time_ns, ((const Work *) a)->time_ns);
}

static GbScope
make_chain_scope (GbRuleRun *run, gint64 thread_id, GbRange range)
{
  g_autofree char *parameters = gb_wait_chain_make_parameters_in (run->trace, GB_NULL, thread_id, range);

  return (GbScope){ &gb_table_wait_chain, range, .parameters = gb_say (run, "%s", parameters) };
}

/* What the other side did, the longest first; NULL if too little of it was work. */
static GArray *
find_work (GbRuleRun *run, const GbRequest *request, const GbScope *scope)
{
  const GbColumn *const columns[N_CELLS] = { gb_scope_get_column (scope, "Process Name"),
                                             &gb_wait_chain_verdict,
                                             gb_scope_get_column (scope, "Wait Reason"),
                                             gb_scope_get_column (scope, "Duration"),
                                             gb_scope_get_column (scope, "Waited For") };
  g_autoptr (GArray) works = g_array_new (FALSE, FALSE, sizeof (Work));
  Chain chain = { run, request, works };

  gb_scan (run, scope, columns, N_CELLS, add_segment, &chain);
  gb_id_map_clear (&chain.places);
  g_array_sort (works, compare_longest_first);
  return gb_ratio (chain.total_ns, gb_range_length (scope->range)) >=
             (request->sign == GB_SIGN_HAND_OVER ? HAND_OVER_WORK_SHARE : WORK_SHARE)
           ? g_steal_pointer (&works)
           : NULL;
}

/* With no stacks, the filter's own events may tell. */
static const char *
name_filter (GbRuleRun *run, const GbRequest *request, gint64 thread_id)
{
  if (request->filter_driver != NULL || !gb_table_is_recorded (&gb_table_filters, run->trace))
    return request->filter_driver;

  GbScope scope = gb_scope_narrow (run, (GbScope){ &gb_table_filters, request->range }, "ThreadID",
                                   gb_say_id (run, thread_id));
  GbRank top = gb_rank_first (run, &scope, "Mini-Filter Driver", "Duration");

  return 2 * gb_range_length (top.most_at) >= gb_range_length (request->range) ? gb_say_name (run, top.key)
                                                                               : NULL;
}

static const char *
say_work (GbRuleRun *run, const Work *work)
{
  /* Translators: a program, what it did, and a duration */
  return gb_say (run, _ ("%s %s for %s"), gb_say_name (run, work->program),
                 gb_chain_describe_cause (work->cause), gb_say_duration (run, work->time_ns));
}

static const char *
say_works (GbRuleRun *run, const GbRequest *request, GbRange followed, const GArray *works)
{
  const Work *all = (gconstpointer) works->data;
  const char *text = say_work (run, &all[0]);

  if (works->len > 1 && all[1].time_ns >= gb_range_length (followed) / 10)
    text = all[1].program != all[0].program
             ? gb_say (run, _ ("%s, and %s"), text, say_work (run, &all[1]))
             : gb_say (run, _ ("%s, and %s for %s"), text, gb_chain_describe_cause (all[1].cause),
                       gb_say_duration (run, all[1].time_ns));
  return gb_range_equal (followed, request->range)
           ? gb_say (run, _ ("Meanwhile %s."), text)
           : gb_say (run, _ ("In the first %s, %s."), gb_say_duration (run, gb_range_length (followed)),
                     text);
}

static const char *
say_block (GbRuleRun *run, const GbRequest *request, const char *driver, const char *thread,
           const char *other)
{
  if (driver != NULL)
    return gb_say (run, _ ("Its thread %s was held in the file-system filter %s until %s answered."), thread,
                   driver, other);
  if (request->sign == GB_SIGN_LOCK)
    return gb_say (run, _ ("Its thread %s needed a lock in the kernel that %s held."), thread, other);
  return gb_say (run, _ ("Its thread %s sent a request to %s, and was blocked until the answer came."),
                 thread, other);
}

static const char *
advise (GbRuleRun *run, const char *driver, const char *other, const Work *work)
{
  const char *program = gb_say_name (run, work->program);

  if (driver != NULL)
    return gb_say (
      run,
      _ ("Ask the maker of %s why it takes so long, or exclude the file from it and record again. The wait "
         "chain shows what it did."),
      other);
  if (work->cause == GB_CAUSE_RUNNING)
    return gb_say (
      run, _ ("See what %s ran: select its Running row in the wait chain, and show its samples."), program);
  if (work->cause == GB_CAUSE_READY)
    return gb_say (run, _ ("See under CPU Holders in the wait chain who kept %s from running."), program);
  return gb_say (run, _ ("See in the wait chain what %s waited for, and from which stack."), program);
}

static void
add_figures (GbRuleRun *run, GbFinding *finding, const GbRequest *request, const char *driver,
             const GArray *works)
{
  g_autoptr (GString) reason = g_string_new (NULL);
  gint64 object = GB_NULL;

  if (request->reason >= 0)
    gb_label_wait_reason (request->reason, reason);
  for (guint i = MIN (works->len, 2); i-- > 0;)
    object =
      g_array_index (works, Work, i).object != GB_NULL ? g_array_index (works, Work, i).object : object;
  gb_finding_add_duration (finding, "wait_time", N_ ("Waited"), gb_range_length (request->range));
  gb_finding_add_text (
    finding, "thread", N_ ("Thread"),
    gb_say_name (run, gb_trace_look_up_thread (run->trace, GB_LOOKUP_THREAD_TITLE, request->thread)));
  gb_finding_add_text (finding, "wait_reason", N_ ("Wait reason"), gb_say (run, "%s", reason->str));
  gb_finding_add_text (
    finding, "readying_thread", N_ ("Ended by"),
    gb_say_name (run, gb_trace_look_up_thread (run->trace, GB_LOOKUP_THREAD_TITLE, request->waker)));
  gb_finding_add_text (finding, "filter_driver", N_ ("Filter driver"), driver);
  gb_finding_add_text (finding, "waited_for", N_ ("Chain waited for"), gb_say_name (run, object));
  gb_finding_add_count (finding, "waits", N_ ("Such waits"), request->count);
  if (request->count > 1)
    gb_finding_add_duration (finding, "total_wait_time", N_ ("All of them"), request->total_ns);
  finding->stack_label = _ ("Blocked Stack");
  gb_frames_append (run, request->stack, finding->stack);
}

static gboolean
consider (GbRuleRun *run, const GbRequest *request, const char *process)
{
  gint64 thread_id = gb_trace_look_up_thread (run->trace, GB_LOOKUP_THREAD_ID, request->thread);
  gint64 length_ns = gb_range_length (request->range);
  GbRange followed = request->range;

  if (request->n_switches > MOST_SWITCHES)
    followed.end_ns = followed.start_ns + 1 + length_ns / request->n_switches * MOST_SWITCHES;

  GbScope scope = make_chain_scope (run, thread_id, followed);
  g_autoptr (GArray) works = thread_id > 0 ? find_work (run, request, &scope) : NULL;

  if (works == NULL)
    return FALSE;

  const char *driver = name_filter (run, request, thread_id);
  const char *other =
    gb_say_name (run, gb_trace_look_up_thread (run->trace, GB_LOOKUP_THREAD_PROCESS_NAME, request->waker));
  GbFinding *finding = gb_rule_run_add (run, process, request->range,
                                        length_ns >= URGENT_NS ? GB_URGENCY_HIGH : GB_URGENCY_MEDIUM,
                                        gb_ratio (length_ns, LEAST_NS));

  finding->thread_id = thread_id;
  finding->title =
    gb_say (run, _ ("%s waited %s for %s"), finding->program, gb_say_duration (run, length_ns), other);
  finding->summary =
    gb_say (run, "%s %s", say_block (run, request, driver, gb_say_id (run, thread_id), other),
            say_works (run, request, followed, works));
  finding->next_step = advise (run, driver, other, &g_array_index (works, Work, 0));
  add_figures (run, finding, request, driver, works);
  scope = make_chain_scope (run, thread_id, request->range);
  gb_finding_add_evidence (finding, &scope, "Timeline by Thread");
  return TRUE;
}

/* Whether @request is part of the wait chain of a request in @told, which are already reported. */
static gboolean
is_within (const GPtrArray *told, const GbRequest *request)
{
  for (guint i = 0; i < told->len; i++)
    {
      const GbRequest *outer = told->pdata[i];

      if (outer->waker == request->thread &&
          gb_range_overlap (outer->range, request->range.start_ns, request->range.end_ns) > 0)
        return TRUE;
    }
  return FALSE;
}

static gboolean
examine (GbRuleRun *run)
{
  g_autoptr (GArray) requests = gb_requests_find (run, LEAST_NS);
  g_autoptr (GPtrArray) told = g_ptr_array_new ();

  for (guint i = 0, n_suspects = 0; requests != NULL && i < requests->len && n_suspects < GB_MOST_SUSPECTS;
       i++)
    {
      GbRequest *request = &g_array_index (requests, GbRequest, i);
      gint64 process = gb_trace_look_up_thread (run->trace, GB_LOOKUP_THREAD_PROCESS, request->thread);

      if (is_within (told, request))
        g_ptr_array_add (told, request);
      else if (gb_rule_run_is_process (run, process) &&
               gb_rule_run_is_process (
                 run, gb_trace_look_up_thread (run->trace, GB_LOOKUP_THREAD_PROCESS, request->waker)) &&
               !gb_rule_run_lost_time (run, request->range) &&
               gb_rule_run_wants (run, gb_say_name (run, process), request->range))
        {
          n_suspects++;
          if (consider (run, request, gb_say_name (run, process)))
            g_ptr_array_add (told, request);
        }
    }
  return requests != NULL;
}

const GbRule gb_rule_long_wait = { "long-wait", N_ ("long waits"), examine, &gb_table_precise };
