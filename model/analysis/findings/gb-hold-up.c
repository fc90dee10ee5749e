#include "model/analysis/findings/gb-hold-up.h"

#include <glib/gi18n.h>

#include "model/analysis/waits/gb-chain-summary.h"
#include "model/analysis/waits/gb-table-chain.h"
#include "model/query/gb-frame-names.h"
#include "model/tables/gb-table-sampled.h"
#include "model/trace/gb-walk.h"

enum
{
  THREAD,
  VERDICT,
  DURATION,
  FUNCTION,
  N_CELLS
};

typedef struct
{
  GbHoldUp *hold_up;
  GbIdMap places;
  GArray *totals;
  gint64 most_ns;
} Tally;

/* Returns whether @key now has the most. */
static gboolean
add_time (Tally *tally, guint64 key, gint64 time_ns)
{
  guint32 *place = gb_id_map_slot (&tally->places, key);

  if (*place == 0)
    *place = g_array_set_size (tally->totals, tally->totals->len + 1)->len;

  const gint64 total_ns = g_array_index (tally->totals, gint64, *place - 1) += time_ns;

  tally->most_ns = MAX (tally->most_ns, total_ns);
  return total_ns == tally->most_ns;
}

static void
add_cause (const gint64 *cells, gpointer user_data)
{
  Tally *tally = user_data;
  GbHoldUp *hold_up = tally->hold_up;
  const GbCause cause = gb_verdict_get_cause (cells[VERDICT]);

  if (cause == GB_CAUSE_RUNNING || cause == GB_CAUSE_READY || cause == GB_CAUSE_DISK ||
      cause == GB_CAUSE_NETWORK)
    hold_up->work_ns += cells[DURATION];
  if (add_time (tally, gb_id_pair (cells[THREAD], cause), cells[DURATION]))
    *hold_up =
      (GbHoldUp){ hold_up->chain, cells[THREAD], cause,           (cells[VERDICT] & GB_VERDICT_INFERRED) != 0,
                  tally->most_ns, GB_NULL,       hold_up->work_ns };
}

static void
add_function (const gint64 *cells, gpointer user_data)
{
  Tally *tally = user_data;

  if (cells[THREAD] == tally->hold_up->thread &&
      gb_verdict_get_cause (cells[VERDICT]) == tally->hold_up->cause && cells[FUNCTION] != GB_NULL &&
      add_time (tally, cells[FUNCTION], cells[DURATION]))
    tally->hold_up->function = cells[FUNCTION];
}

GbHoldUp
gb_hold_up_find (GbRuleRun *run, gint64 thread_id, GbRange range)
{
  static const GbScanFunc steps[] = { add_cause, add_function };
  g_autofree char *parameters = gb_wait_chain_make_parameters_in (run->trace, GB_NULL, thread_id, range);
  GbHoldUp hold_up = { { &gb_table_wait_chain, range, .parameters = gb_say (run, "%s", parameters) },
                       GB_NULL,
                       .function = GB_NULL };
  const GbColumn *const columns[N_CELLS] = { gb_table_wait_chain.threads.thread, &gb_wait_chain_verdict,
                                             gb_scope_get_column (&hold_up.chain, "Duration"),
                                             gb_scope_get_column (&hold_up.chain, "Function") };

  for (gsize i = 0; i < G_N_ELEMENTS (steps); i++)
    {
      g_autoptr (GArray) totals = g_array_new (FALSE, TRUE, sizeof (gint64));
      Tally tally = { &hold_up, .totals = totals };

      gb_scan (run, &hold_up.chain, columns, N_CELLS, steps[i], &tally);
      gb_id_map_clear (&tally.places);
    }
  return hold_up;
}

/* The module in which the running thread was sampled most, unless @function is in it; else "". */
static const char *
find_sampled_module (GbRuleRun *run, const GbHoldUp *hold_up, const char *function)
{
  if (hold_up->cause != GB_CAUSE_RUNNING || *function == '\0')
    return "";

  const GbScope samples = gb_scope_narrow (
    run, (GbScope){ &gb_table_sampled, hold_up->chain.range }, "Thread ID",
    gb_say_id (run, gb_trace_look_up_thread (run->trace, GB_LOOKUP_THREAD_ID, hold_up->thread)));
  const char *module = gb_say_name (run, gb_rank_first (run, &samples, "Module", "Count").key);

  return gb_frame_is_in (function, module) ? "" : module;
}

void
gb_hold_up_tell (GbRuleRun *run, const GbHoldUp *hold_up, GbFinding *finding)
{
  const char *thread =
    gb_say_name (run, gb_trace_look_up_thread (run->trace, GB_LOOKUP_THREAD_TITLE, hold_up->thread));
  const char *function = gb_say_name (run, hold_up->function);
  const char *deed = gb_say (run, _ ("%s %s for %s"), thread, gb_chain_describe_cause (hold_up->cause),
                             gb_say_duration (run, hold_up->time_ns));

  /* Of code without symbols, only the module is known. */
  const int length =
    (int) (strlen (function) -
           (g_str_has_suffix (function, GB_UNNAMED_FUNCTION) ? strlen (GB_UNNAMED_FUNCTION) : 0));

  if (length > 0)
    /* Translators: what a thread did, and a function or module */
    deed =
      gb_say (run, _ ("%s, most often in %s or what it calls"), deed, gb_say (run, "%.*s", length, function));
  finding->summary = gb_say (run, "%s %s", finding->summary, gb_say (run, _ ("Meanwhile %s."), deed));
  const char *sampled = find_sampled_module (run, hold_up, function);

  if (*sampled != '\0')
    finding->summary =
      gb_say (run, "%s %s", finding->summary,
              gb_say (run, _ ("The module with the most samples of that thread is %s."), sampled));
  if (hold_up->is_inferred)
    finding->summary =
      gb_say (run, "%s %s", finding->summary,
              _ ("The trace does not record who ended each wait, so that is inferred from the schedule."));
  gb_finding_add_text (finding, "held_up_by",
                       hold_up->is_inferred ? N_ ("Held up by (inferred)") : N_ ("Held up by"), thread);
  gb_finding_add_text (finding, "function", N_ ("In or called from"), function);
  gb_finding_add_text (finding, "sampled_module", N_ ("Most samples in"), sampled);
  finding->next_step = _ ("The wait chain shows what the thread did instead. Start with its longest row.");
  gb_finding_add_evidence (finding, &hold_up->chain, "Timeline by Thread");
}
