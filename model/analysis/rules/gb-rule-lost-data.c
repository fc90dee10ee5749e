/* The recording is damaged, or Windows dropped events. */
#include "model/analysis/health/gb-health.h"
#include "model/analysis/rules/gb-rules.h"

/* The share of the events or of the time that was lost. A smaller loss is only mentioned. */
#define NOTABLE_SHARE 0.01

static gboolean
examine (GbRuleRun *run)
{
  g_autoptr (GbHealth) health =
    gb_trace_is_damaged (run->trace) ? gb_health_assess (run->trace, run->cancellable, &run->error) : NULL;

  if (health == NULL)
    return TRUE;

  const GbTraceInfo *info = gb_trace_get_info (run->trace);
  const GbSalvage *salvage = gb_trace_get_salvage (run->trace);
  double share = MAX (gb_ratio (info->lost_events, (gint64) info->n_events + info->lost_events),
                      gb_ratio (health->lost_ns, gb_range_length (info->full)));
  gboolean is_unfit = health->verdict == GB_VERDICT_UNFIT;
  gboolean is_notable =
    share >= NOTABLE_SHARE || info->lost_buffers > 0 || gb_salvage_count (salvage, GB_DEFECT_CUT_OFF) > 0;
  GbFinding *finding = gb_rule_run_add (run, NULL, run->span,
                                        is_unfit     ? GB_URGENCY_HIGH
                                        : is_notable ? GB_URGENCY_MEDIUM
                                                     : GB_URGENCY_LOW,
                                        is_unfit ? G_MAXDOUBLE : share / NOTABLE_SHARE);
  g_autoptr (GString) damage = g_string_new (NULL);

  for (guint i = 0; i < health->observations->len; i++)
    if (g_array_index (health->observations, GbObservation, i).grade == GB_GRADE_DAMAGE)
      g_string_append (g_string_append (damage, damage->len > 0 ? "; " : ""),
                       g_array_index (health->observations, GbObservation, i).title);
  finding->title = is_unfit ? _ ("Most of the recording is lost") : _ ("The recording lost data");
  finding->summary =
    gb_say (run, _ ("%s. Counts and sums may be too low, and other issues may be missed."), damage->str);
  finding->next_step = health->advice->len > 0 ? gb_say (run, "%s", (const char *) health->advice->pdata[0])
                                               : _ ("See in Trace Health which tables are affected.");
  gb_finding_add_count (finding, "lost_events", N_ ("Events dropped"), info->lost_events);
  gb_finding_add_count (finding, "events", N_ ("Events read"), (gint64) info->n_events);
  gb_finding_add_count (finding, "lost_buffers", N_ ("Buffers dropped"), info->lost_buffers);
  if (health->lost_ns > 0)
    gb_finding_add_duration (finding, "lost_time", N_ ("Time with gaps"), health->lost_ns);
  return TRUE;
}

const GbRule gb_rule_lost_data = { "lost-data", N_ ("lost data"), examine };
