#include "model/analysis/many/gb-trace-summary.h"

#include "model/analysis/findings/gb-top-lists.h"
#include "model/analysis/rules/gb-findings.h"
#include "model/base/gb-sort.h"
#include "model/table/gb-format.h"
#include <glib/gi18n.h>

/* Those that are left out use under a hundredth of a percent each. */
#define MOST_PROCESSES 10000

static GVariant *
pack_text (const char *text)
{
  return g_variant_new_take_string (g_utf8_make_valid (text != NULL ? text : "", -1));
}

static GVariant *
pack_findings (const GbFindings *findings)
{
  GVariantBuilder list;

  g_variant_builder_init (&list, G_VARIANT_TYPE ("a(ssuss)"));
  for (guint i = 0; i < findings->items->len; i++)
    {
      const GbFinding *finding = findings->items->pdata[i];
      const char *rule_title = finding->rule;

      for (guint j = 0; j < findings->checks->len; j++)
        if (g_str_equal (g_array_index (findings->checks, GbCheck, j).rule, finding->rule))
          rule_title = g_array_index (findings->checks, GbCheck, j).title;
      g_variant_builder_add (&list, "(ssu@s@s)", finding->rule, rule_title, finding->urgency,
                             pack_text (finding->title), pack_text (finding->program));
    }
  return g_variant_builder_end (&list);
}

static GVariant *
pack_checks (const GbFindings *findings)
{
  GVariantBuilder list;

  g_variant_builder_init (&list, G_VARIANT_TYPE_STRING_ARRAY);
  for (guint i = 0; i < findings->checks->len; i++)
    if (g_array_index (findings->checks, GbCheck, i).was_possible)
      g_variant_builder_add (&list, "s", g_array_index (findings->checks, GbCheck, i).rule);
  return g_variant_builder_end (&list);
}

static int
compare_busiest_first (gconstpointer a, gconstpointer b)
{
  return GB_COMPARE (((const GbSummaryProgram *) b)->time_ns, ((const GbSummaryProgram *) a)->time_ns);
}

static GVariant *
pack_programs (const GArray *processes)
{
  g_autoptr (GArray) programs = g_array_new (FALSE, FALSE, sizeof (GbSummaryProgram));
  g_autoptr (GHashTable) places = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  GVariantBuilder list;

  for (guint i = 0; i < processes->len; i++)
    {
      const GbTopEntry *process = &g_array_index (processes, GbTopEntry, i);
      const char *name = process->is_interrupts     ? _ ("DPCs and interrupts")
                         : process->program != NULL ? process->program
                                                    : "";
      char *folded = g_ascii_strdown (name, -1);
      guint place = GPOINTER_TO_UINT (g_hash_table_lookup (places, folded));

      if (place == 0)
        place = g_array_append_vals (programs, &(GbSummaryProgram){ name }, 1)->len;
      g_hash_table_insert (places, folded, GUINT_TO_POINTER (place));
      g_array_index (programs, GbSummaryProgram, place - 1).time_ns += process->time_ns;
    }
  g_array_sort (programs, compare_busiest_first);
  g_variant_builder_init (&list, G_VARIANT_TYPE ("a(sx)"));
  for (guint i = 0; i < programs->len; i++)
    g_variant_builder_add (&list, "(@sx)", pack_text (g_array_index (programs, GbSummaryProgram, i).program),
                           g_array_index (programs, GbSummaryProgram, i).time_ns);
  return g_variant_builder_end (&list);
}

GVariant *
gb_trace_summary_make (GbTrace *trace, GCancellable *cancellable, GError **error)
{
  const GbTraceInfo *info = gb_trace_get_info (trace);
  g_autoptr (GbHealth) health = gb_health_assess (trace, cancellable, error);
  g_autoptr (GbFindings) findings = health != NULL ? gb_findings_new (trace, cancellable, error) : NULL;
  g_autoptr (GbTopLists) lists =
    findings != NULL ? gb_top_lists_new_of_processes (trace, MOST_PROCESSES, cancellable, error) : NULL;

  if (lists == NULL)
    return NULL;
  return g_variant_new ("(usxudd@a(ssuss)@a(sx)@as)", health->verdict, gb_health_get_title (health),
                        gb_range_length (info->recorded), info->n_cpus,
                        info->is_partial ? -1.0 : 100 * lists->busy_share,
                        info->is_partial ? 100 * lists->busy_share : -1.0, pack_findings (findings),
                        pack_programs (lists->processes), pack_checks (findings));
}

GbTraceSummary *
gb_trace_summary_read (GVariant *variant)
{
  GbTraceSummary *summary = g_new (GbTraceSummary, 1);
  g_autoptr (GVariantIter) findings = NULL;
  g_autoptr (GVariantIter) programs = NULL;
  GbSummaryFinding finding;
  GbSummaryProgram program;

  *summary =
    (GbTraceSummary){ g_variant_ref (variant), .findings = g_array_new (FALSE, FALSE, sizeof finding),
                      .programs = g_array_new (FALSE, FALSE, sizeof program) };
  g_variant_get (variant, "(u&sxudda(ssuss)a(sx)^a&s)", &summary->verdict, &summary->verdict_title,
                 &summary->recorded_ns, &summary->n_cpus, &summary->busy_percent,
                 &summary->least_busy_percent, &findings, &programs, &summary->checked_rules);
  while (g_variant_iter_next (findings, "(&s&su&s&s)", &finding.rule, &finding.rule_title, &finding.urgency,
                              &finding.title, &finding.program))
    g_array_append_val (summary->findings, finding);
  while (g_variant_iter_next (programs, "(&sx)", &program.program, &program.time_ns))
    {
      program.percent = 100.0 * (double) program.time_ns / (double) MAX (summary->recorded_ns, 1);
      g_array_append_val (summary->programs, program);
    }
  return summary;
}

void
gb_trace_summary_free (GbTraceSummary *summary)
{
  if (summary == NULL)
    return;
  g_array_unref (summary->findings);
  g_array_unref (summary->programs);
  g_free (summary->checked_rules);
  g_variant_unref (summary->variant);
  g_free (summary);
}

char *
gb_trace_summary_format_busy (const GbTraceSummary *summary)
{
  const double percent = MAX (summary->busy_percent, summary->least_busy_percent);
  g_autofree char *number = percent >= 0 ? gb_format_real (percent, 1) : NULL;

  return g_strconcat (summary->least_busy_percent >= 0 ? "≥ " : "", number, NULL);
}

const GbSummaryFinding *
gb_trace_summary_get_top (const GbTraceSummary *summary)
{
  return summary != NULL && summary->findings->len > 0 ? (gconstpointer) summary->findings->data : NULL;
}
