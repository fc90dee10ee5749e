#include "model/analysis/rules/gb-findings.h"

#include <glib/gi18n.h>

#include "model/analysis/findings/gb-recorded-command.h"
#include "model/analysis/rules/gb-rules.h"
#include "model/base/gb-sort.h"

/* A rule must come after the one that its yields_to names. */
static const GbRule *const rules[] = {
  &gb_rule_lost_data,      &gb_rule_long_wait,       &gb_rule_frozen_window, &gb_rule_blocked_window,
  &gb_rule_stutter,        &gb_rule_lock_contention, &gb_rule_busy_machine,  &gb_rule_busy_process,
  &gb_rule_starved_thread, &gb_rule_busy_interrupts, &gb_rule_busy_disk,     &gb_rule_hard_faults,
  &gb_rule_slow_filter,    &gb_rule_gc_pauses,       &gb_rule_heap_leak,     &gb_rule_commit_leak,
  &gb_rule_pool_leak,      &gb_rule_handle_leak,     &gb_rule_gdi_leak,      &gb_rule_section_leak,
  &gb_rule_commit_growth,  &gb_rule_memory_growth,   &gb_rule_slow_boot,     &gb_rule_log_errors,
};

/* What a user has felt is why the trace was recorded, and the other issues may explain it. */
static gboolean
is_symptom (const GbFinding *finding)
{
  static const GbRule *const symptoms[] = { &gb_rule_long_wait, &gb_rule_frozen_window,
                                            &gb_rule_blocked_window, &gb_rule_stutter };

  for (gsize i = 0; i < G_N_ELEMENTS (symptoms); i++)
    if (g_str_equal (finding->rule, symptoms[i]->name))
      return TRUE;
  return FALSE;
}

static int
compare_most_urgent_first (gconstpointer a, gconstpointer b)
{
  const GbFinding *first = *(GbFinding *const *) a;
  const GbFinding *second = *(GbFinding *const *) b;

  return first->urgency != second->urgency           ? GB_COMPARE (second->urgency, first->urgency)
         : is_symptom (first) != is_symptom (second) ? GB_COMPARE (is_symptom (second), is_symptom (first))
                                                     : GB_COMPARE (second->excess, first->excess);
}

/* Each computer of a joined recording is examined alone, as the rules speak of one machine. */
static gboolean
examine (GbRuleRun *run)
{
  GbTrace *whole = run->trace;
  const GbJoined *joined = gb_trace_get_joined (whole);
  gboolean was_possible = FALSE;

  if (joined == NULL || joined->computers->len == 1 || run->rule == &gb_rule_lost_data)
    return run->rule->examine (run);
  for (guint i = 0; i < joined->computers->len && run->error == NULL; i++)
    {
      const GbComputer *computer = &g_array_index (joined->computers, GbComputer, i);
      g_autoptr (GbTrace) alone = gb_trace_new_edition_of_files (whole, computer->files);
      GbRuleRun part = *run;
      const guint first = run->findings->len;

      part.trace = alone;
      part.span = computer->recorded;
      was_possible |= run->rule->examine (&part);
      run->error = part.error;
      run->near_miss = part.near_miss;
      for (guint added = first; added < run->findings->len && computer->marks_titles; added++)
        {
          GbFinding *finding = run->findings->pdata[added];

          if (finding->process == NULL)
            finding->title = gb_say (run, "%s [%s]", finding->title, computer->name);
        }
    }
  return was_possible;
}

static gboolean
is_about_other_program (const GbFinding *finding, GHashTable *command)
{
  return g_hash_table_size (command) > 0 && finding->process != NULL &&
         !g_hash_table_contains (command, finding->process);
}

static int
compare_command_first (gconstpointer a, gconstpointer b, gpointer command)
{
  return GB_COMPARE (is_about_other_program (*(GbFinding *const *) a, command),
                     is_about_other_program (*(GbFinding *const *) b, command));
}

static void
put_command_first (GbRuleRun *run)
{
  g_autoptr (GHashTable) command = gb_recorded_command_list_processes (run->trace, &run->error);

  if (command == NULL)
    return;
  g_ptr_array_sort_with_data (run->findings, compare_command_first, command);
  for (guint i = 0; i < run->findings->len; i++)
    {
      GbFinding *finding = run->findings->pdata[i];

      if (is_about_other_program (finding, command))
        finding->title = gb_say (run, _ ("Beside your command: %s"), finding->title);
    }
}

static gboolean
is_foreign (const GbRule *rule, const GbTrace *trace)
{
  const GbRecorder *recorder = gb_trace_get_recorder (trace);
  g_autofree char *advice = rule->needs != NULL ? recorder->explain_absence (rule->needs) : NULL;

  if (rule->needs == NULL)
    return recorder->is_linux || !recorder->watches_cpus;
  return advice == NULL && gb_table_get_record_command (rule->needs, trace) == NULL &&
         !gb_table_is_recorded (rule->needs, trace);
}

GbFindings *
gb_findings_new (GbTrace *trace, GCancellable *cancellable, GError **error)
{
  g_autoptr (GbFindings) findings = g_atomic_rc_box_new (GbFindings);

  *findings = (GbFindings){ gb_trace_get_info (trace)->recorded,
                            g_ptr_array_new_with_free_func ((GDestroyNotify) gb_finding_free),
                            g_array_new (FALSE, FALSE, sizeof (GbCheck)), g_string_chunk_new (1024) };

  GbRuleRun run = { trace, findings->span, cancellable, .texts = findings->texts,
                    .findings = findings->items };

  for (gsize i = 0; i < G_N_ELEMENTS (rules) && run.error == NULL; i++)
    {
      const GbRule *rule = run.rule = rules[i];
      GbCheck check = { rule->name, _ (rule->title), examine (&run),
                        rule->needs != NULL ? gb_table_get_record_command (rule->needs, trace) : NULL,
                        is_foreign (rule, trace) };

      g_array_append_val (findings->checks, check);
    }
  g_ptr_array_sort (findings->items, compare_most_urgent_first);
  if (run.error == NULL)
    put_command_first (&run);
  if (run.error != NULL)
    {
      g_propagate_error (error, run.error);
      return NULL;
    }
  findings->near_miss = run.near_miss;
  return g_cancellable_set_error_if_cancelled (cancellable, error) ? NULL : g_steal_pointer (&findings);
}

GbFindings *
gb_findings_ref (GbFindings *findings)
{
  return g_atomic_rc_box_acquire (findings);
}

static void
clear_findings (gpointer data)
{
  GbFindings *findings = data;

  g_ptr_array_unref (findings->items);
  g_array_unref (findings->checks);
  g_string_chunk_free (findings->texts);
}

void
gb_findings_unref (GbFindings *findings)
{
  g_atomic_rc_box_release_full (findings, clear_findings);
}

const GbFinding *
gb_findings_find (const GbFindings *findings, const char *identity)
{
  for (guint i = 0; i < findings->items->len; i++)
    {
      g_autofree char *own = gb_finding_identify (findings->items->pdata[i]);

      if (g_str_equal (own, identity))
        return findings->items->pdata[i];
    }
  return NULL;
}

char *
gb_findings_list_checks (const GbFindings *findings, gboolean possible)
{
  GString *list = g_string_new (NULL);

  for (guint i = 0; i < findings->checks->len; i++)
    {
      const GbCheck *check = &g_array_index (findings->checks, GbCheck, i);

      if (check->was_possible == possible && (possible || !check->is_foreign))
        g_string_append (g_string_append (list, list->len > 0 ? ", " : ""), check->title);
    }
  return g_string_free (list, list->len == 0);
}

const char *
gb_findings_explain_silence (const GbFindings *findings)
{
  guint n_possible = 0;

  if (findings->near_miss != NULL)
    return findings->near_miss;

  for (guint i = 0; i < findings->checks->len; i++)
    n_possible += g_array_index (findings->checks, GbCheck, i).was_possible;
  /* The lost-data check is possible on any trace, so it does not count. */
  return n_possible > 1
           ? _ ("No rule’s threshold was reached. A short or unusual problem may still be in the graphs.")
           : _ ("No rule reads the kinds of events that this trace has. Look at its graphs.");
}
