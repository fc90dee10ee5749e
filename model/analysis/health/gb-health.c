#include "model/analysis/health/gb-health.h"

#include "model/base/gb-sort.h"
#include "model/table/gb-format.h"
#include "model/table/gb-table.h"
#include "model/trace/gb-events.h"

#include "model/table/gb-table-registry.h"
#include "model/tables/gb-switch-columns.h"
#include "model/tables/gb-table-events.h"
#include "model/tables/gb-table-precise.h"
#include "model/tables/gb-table-sampled.h"
#include <glib/gi18n.h>

/* These thresholds are documented in docs/health.md. */
#define ENOUGH_WHOLE_STACKS 0.8
#define IDLE_SHARE 0.05
#define IDLE_PEAK_CPUS 0.5

static void
clear_observation (gpointer data)
{
  GbObservation *observation = data;

  g_free (observation->title);
  g_free (observation->text);
}

/* Takes @text. */
static void
observe (GbHealth *health, const char *name, GbGrade grade, const char *title, char *text)
{
  GbObservation observation = { name, grade, g_strdup (title), text };

  g_array_append_val (health->observations, observation);
}

static void
observe_defects (GbHealth *health)
{
  const GArray *defects = gb_trace_get_salvage (health->trace)->defects;

  for (guint i = 0; i < defects->len; i++)
    {
      const GbDefect *defect = &g_array_index (defects, GbDefect, i);
      g_autofree char *count = gb_format_count (defect->count);
      gboolean is_caution = gb_defect_get_harm (defect->kind) != GB_HARM_NONE ||
                            defect->kind == GB_DEFECT_NOT_CLOSED || defect->kind == GB_DEFECT_FILE_LEFT_OUT;
      GbObservation observation = { gb_defect_get_name (defect->kind),
                                    gb_defect_is_damage (defect->kind) ? GB_GRADE_DAMAGE
                                    : is_caution                       ? GB_GRADE_CAUTION
                                                                       : GB_GRADE_NOTE,
                                    g_strdup_printf (defect->count > 1 ? "%s (%s)" : "%s",
                                                     gb_defect_get_title (defect->kind), count),
                                    g_strdup (gb_defect_explain (defect->kind)), defect };

      g_array_append_val (health->observations, observation);
    }
  const char *intact_text = gb_trace_get_recorder (health->trace)->intact_text;

  if (!gb_trace_is_damaged (health->trace))
    observe (health, "intact", GB_GRADE_GOOD, _ ("No damage"),
             g_strdup (intact_text != NULL
                         ? _ (intact_text)
                         : _ ("No events were reported lost, and every record could be read.")));
}

/* Never rounds a share below 1 up to 100%. */
static char *
format_percent (double share)
{
  g_autofree char *number =
    gb_format_real (share < 1 ? MIN (share * 100, 99.9) : 100, share > 0 && share < 1 ? 1 : 0);

  return g_strdup_printf (_ ("%s%%"), number);
}

static void
observe_stacks (GbHealth *health)
{
  const GbCpuFigures *figures = &health->figures;
  double share = (double) figures->n_whole_stacks / (double) MAX (figures->n_samples, 1);
  g_autofree char *percent = format_percent (share);
  g_autofree char *title = g_strdup_printf (_ ("%s of samples have whole stacks"), percent);
  g_autofree char *all = gb_format_count (figures->n_samples);
  g_autofree char *none = gb_format_count (figures->n_without_stack);
  g_autofree char *cut = gb_format_count (figures->n_cut_stacks);
  g_autofree char *broken = gb_format_count (figures->n_samples - figures->n_whole_stacks -
                                             figures->n_without_stack - figures->n_cut_stacks);

  if (figures->n_samples > 0)
    observe (
      health, "stacks", share < ENOUGH_WHOLE_STACKS ? GB_GRADE_CAUTION : GB_GRADE_GOOD, title,
      figures->n_whole_stacks == figures->n_samples
        ? g_strdup_printf (
            _ ("Samples that are not idle: %s. Each has a stack that reaches the start of its thread."), all)
        : g_strdup_printf (_ ("Samples that are not idle: %s. With no stack: %s; cut at 192 frames: %s; "
                              "ending before the start of their thread: %s. Those count for their own module "
                              "and function, but not for all their callers."),
                           all, none, cut, broken));
}

static void
observe_load (GbHealth *health)
{
  const GbCpuFigures *figures = &health->figures;
  g_autofree char *percent = format_percent (CLAMP (figures->busy_share, 0, 1));
  g_autofree char *peak = gb_format_real (figures->peak_cpus, 1);
  g_autofree char *text =
    g_strdup_printf (_ ("The CPUs were %s busy on average, and %s of %u in the busiest second."), percent,
                     peak, gb_trace_get_info (health->trace)->n_cpus);

  if (figures->busy_share < 0)
    return;
  if (gb_trace_get_info (health->trace)->is_partial)
    {
      observe (health, "some-processes", GB_GRADE_NOTE, _ ("Only some processes"),
               g_strdup_printf (_ ("Only some processes were sampled. They used %s of all CPUs; nothing "
                                   "tells how busy the machine was."),
                                percent));
      return;
    }
  health->is_idle = figures->busy_share < IDLE_SHARE && figures->peak_cpus < IDLE_PEAK_CPUS;
  if (health->is_idle)
    observe (health, "load", GB_GRADE_CAUTION, _ ("The machine was nearly idle throughout"),
             g_strjoin (" ", text,
                        _ ("If the problem is high CPU use, it did not happen during the recording; if it is "
                           "a delay, look at the waits."),
                        NULL));
  else
    observe (health, "load", GB_GRADE_GOOD, _ ("The machine was at work"), g_steal_pointer (&text));
}

static void
observe_readyings (GbHealth *health)
{
  const char *lack = gb_switches_explain_readyings (health->trace);

  if (lack != NULL)
    observe (health, "readyings", GB_GRADE_CAUTION, _ ("No readying threads"), g_strdup (lack));
}

static gboolean
has_merge_events (const GbTrace *trace)
{
  static const char *const providers[] = { "b3e675d7-2554-4f18-830b-2762732560de",
                                           "bbccf6c1-6cd1-48c4-80ff-839482e37671",
                                           "9b79ee91-b5fd-41c0-a243-4248e266e9d0", NULL };
  const GbKnownKind *known;
  char guid[GB_GUID_TEXT_SIZE];

  for (gint64 id = 0; (known = gb_events_get_kind (gb_trace_get_events (trace), id)) != NULL; id++)
    if (g_strv_contains (providers, gb_guid_format (&known->kind->provider, guid)))
      return TRUE;
  return FALSE;
}

static void
observe_merging (GbHealth *health)
{
  const GbTraceInfo *info = gb_trace_get_info (health->trace);

  health->is_merged = has_merge_events (health->trace);
  if (health->is_merged)
    observe (health, "merging", GB_GRADE_GOOD, _ ("Merged"),
             g_strdup (_ ("It has what merging adds: the identities by which symbols are found, and the "
                          "schemas of its events.")));
  else if (info->recorder->needs_merging)
    observe (health, "merging",
             health->figures.n_samples > 0 ||
                 gb_store_count_rows (gb_trace_get_store (health->trace), "stack") > 0
               ? GB_GRADE_CAUTION
               : GB_GRADE_NOTE,
             _ ("Not merged"),
             g_strdup (_ ("It lacks the identities of its images, so symbols cannot be found, and some "
                          "events may need a manifest.")));
}

static void
observe_emptiness (GbHealth *health)
{
  health->is_empty = TRUE;
  observe (health, "empty", GB_GRADE_CAUTION, _ ("No events"),
           g_strdup (_ ("The file holds little more than its header.")));
}

static void
observe_files (GbHealth *health)
{
  const GArray *sources = gb_trace_get_salvage (health->trace)->sources;
  guint n_kernels = 0;
  gboolean uses_wall_clock = FALSE;

  for (guint i = 0; i < sources->len; i++)
    {
      n_kernels += g_array_index (sources, GbSource, i).has_kernel_events;
      uses_wall_clock |= g_array_index (sources, GbSource, i).alignment == GB_ALIGNMENT_WALL_CLOCK;
    }
  if (n_kernels > 1)
    observe (health, "several-kernels", GB_GRADE_CAUTION, _ ("Several kernel recordings"),
             g_strdup (_ ("More than one file has the kernel’s events. If they are copies or separate "
                          "recordings, events count twice or are mixed up: open each file alone.")));
  if (uses_wall_clock)
    observe (health, "wall-clock", GB_GRADE_NOTE, _ ("Aligned by wall clock"),
             g_strdup (_ ("The files do not share a counter, so times compare across them only as well as "
                          "their clocks agreed.")));
  if (gb_trace_get_info (health->trace)->n_events <= 2 * (guint64) sources->len &&
      !gb_table_is_recorded (&gb_table_generic_events, health->trace))
    observe_emptiness (health);
}

static void
observe_log (GbHealth *health)
{
  if (gb_trace_get_info (health->trace)->n_events == 0)
    observe_emptiness (health);
  else if (gb_store_count_rows (gb_trace_get_store (health->trace), "stack") == 0 &&
           !gb_trace_get_recorder (health->trace)->is_text_log)
    observe (health, "stacks", GB_GRADE_NOTE, _ ("No stacks"),
             g_strdup (_ ("No event has a stack, so the log tells what was done but not by which code.")));
}

static gboolean
is_harmed (const GbTable *table, GbHarm harm)
{
  const GbTable *like = harm == GB_HARM_SAMPLES    ? &gb_table_sampled
                        : harm == GB_HARM_SWITCHES ? &gb_table_precise
                                                   : &gb_table_generic_events;

  return harm == GB_HARM_FILE || (harm != GB_HARM_NONE && g_strcmp0 (table->stored, like->stored) == 0);
}

/* Damage to a file that has none of the kernel's events leaves the kernel's tables alone. */
static GbHarm
find_harm (const GbSalvage *salvage, const GbDefect *place)
{
  guint n_kernels = 0;

  for (guint i = 0; i < salvage->sources->len; i++)
    n_kernels += g_array_index (salvage->sources, GbSource, i).has_kernel_events;
  if (gb_defect_get_harm (place->kind) != GB_HARM_FILE || place->kind == GB_DEFECT_BAD_ARCHIVE ||
      n_kernels == 0 || place->source >= salvage->sources->len ||
      g_array_index (salvage->sources, GbSource, place->source).has_kernel_events)
    return gb_defect_get_harm (place->kind);
  return GB_HARM_EVENTS;
}

static void
list_unreliable_tables (GbHealth *health)
{
  const GbSalvage *salvage = gb_trace_get_salvage (health->trace);
  gboolean harms[GB_HARM_EVENTS + 1] = { FALSE };

  for (guint i = 0; i < salvage->places->len; i++)
    harms[find_harm (salvage, &g_array_index (salvage->places, GbDefect, i))] = TRUE;
  for (const GbTable *const *table = gb_tables_list (); *table != NULL; table++)
    for (GbHarm harm = GB_HARM_FILE; harm <= GB_HARM_EVENTS; harm++)
      if (harms[harm] && (*table)->specialize == NULL && is_harmed (*table, harm) &&
          gb_table_is_recorded (*table, health->trace))
        {
          g_ptr_array_add (health->unreliable_tables, (gpointer) *table);
          break;
        }
}

static int
compare_worst_first (gconstpointer a, gconstpointer b)
{
  return GB_COMPARE (((const GbObservation *) b)->grade, ((const GbObservation *) a)->grade);
}

static char *
summarize_damage (const GbHealth *health)
{
  const GbSalvage *salvage = gb_trace_get_salvage (health->trace);
  g_autofree char *kept = gb_format_count (gb_trace_get_info (health->trace)->n_events);
  g_autofree char *length = gb_format_duration (health->lost_ns);
  g_autofree char *whole = gb_format_duration (gb_range_length (gb_trace_get_info (health->trace)->full));
  GString *text = g_string_new (NULL);

  g_string_printf (text, _ ("Events that could be read: %s."), kept);
  if (health->verdict == GB_VERDICT_UNFIT)
    g_string_append_printf (text, " %s", _ ("Most of the recording is lost."));
  if (health->lost_ns > 0)
    g_string_append_printf (g_string_append_c (text, ' '),
                            _ ("Some are missing during %s of its %s; timelines hatch those stretches."),
                            length, whole);
  const char *cut_text = gb_trace_get_recorder (health->trace)->cut_text;

  if (gb_salvage_count (salvage, GB_DEFECT_CUT_OFF) > 0)
    g_string_append_printf (
      text, " %s",
      cut_text != NULL ? _ (cut_text)
                       : _ ("All that came after the cut is gone, and with it the closing rundown, which "
                            "names stacks, files and .NET methods."));
  if (gb_salvage_count (salvage, GB_DEFECT_LOST_EVENTS) + gb_salvage_count (salvage, GB_DEFECT_LOST_BUFFERS) >
        0 &&
      gb_salvage_count (salvage, GB_DEFECT_BUFFER_REPORTS_LOSS) == 0)
    g_string_append_printf (text, " %s",
                            _ ("Windows did not note when it dropped events, so any time may be affected."));
  return g_string_free (text, FALSE);
}

static void
judge (GbHealth *health)
{
  const GbSalvage *salvage = gb_trace_get_salvage (health->trace);
  const GbTraceInfo *info = gb_trace_get_info (health->trace);
  GbGrade worst = g_array_index (health->observations, GbObservation, 0).grade;
  guint64 n_unread = gb_salvage_count (salvage, GB_DEFECT_UNKNOWN_COMPRESSION);

  for (guint i = 0; i < salvage->lost_time->len; i++)
    health->lost_ns += gb_range_length (g_array_index (salvage->lost_time, GbRange, i));
  if (worst < GB_GRADE_DAMAGE)
    {
      health->verdict = worst == GB_GRADE_CAUTION ? GB_VERDICT_LIMITED : GB_VERDICT_FIT;
      health->summary = g_strdup (
        health->is_empty            ? _ ("The file is not damaged, but next to nothing was recorded.")
        : worst == GB_GRADE_CAUTION ? _ ("The file is not damaged, but it may not answer every question.")
                                    : _ ("Nothing was lost, and the numbers can be trusted."));
      return;
    }
  /* Unfit if most of the data was lost, or the files hold little more than their headers. */
  health->verdict = info->lost_events > info->n_events ||
                        (n_unread > 0 && health->lost_ns >= gb_range_length (info->full)) ||
                        info->n_events <= 2 * (guint64) salvage->sources->len
                      ? GB_VERDICT_UNFIT
                      : GB_VERDICT_DAMAGED;
  health->summary = summarize_damage (health);
}

GbHealth *
gb_health_assess (GbTrace *trace, GCancellable *cancellable, GError **error)
{
  g_autoptr (GbHealth) health = g_new (GbHealth, 1);

  *health =
    (GbHealth){ gb_trace_ref (trace), .observations = g_array_new (FALSE, FALSE, sizeof (GbObservation)),
                .unreliable_tables = g_ptr_array_new (), .advice = g_ptr_array_new (),
                .commands = g_ptr_array_new_with_free_func (g_free) };
  g_array_set_clear_func (health->observations, clear_observation);
  if (!gb_cpu_figures_measure (&health->figures, trace, cancellable, error))
    return NULL;
  observe_defects (health);
  if (!gb_trace_get_recorder (trace)->watches_cpus)
    observe_log (health);
  else
    {
      observe_files (health);
      observe_stacks (health);
      observe_merging (health);
      observe_load (health);
      observe_readyings (health);
    }
  g_array_sort (health->observations, compare_worst_first);
  list_unreliable_tables (health);
  judge (health);
  if (health->verdict != GB_VERDICT_FIT || gb_trace_get_salvage (trace)->defects->len > 0)
    gb_trace_get_recorder (trace)->advise (health);
  return g_steal_pointer (&health);
}

void
gb_health_free (GbHealth *health)
{
  g_ptr_array_unref (health->commands);
  g_ptr_array_unref (health->advice);
  g_ptr_array_unref (health->unreliable_tables);
  g_array_unref (health->observations);
  g_free (health->summary);
  gb_trace_unref (health->trace);
  g_free (health);
}
