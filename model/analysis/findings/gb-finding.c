#include "model/analysis/findings/gb-finding.h"

#include <glib/gi18n.h>

#include "model/base/gb-text.h"
#include "model/table/gb-detail.h"
#include "model/table/gb-format.h"
#include "model/table/gb-short-number.h"

void
gb_finding_free (GbFinding *finding)
{
  g_array_unref (finding->figures);
  g_ptr_array_unref (finding->stack);
  g_free (finding);
}

static void
add_figure (GbFinding *finding, GbFigure figure)
{
  figure.label = _ (figure.label);
  g_array_append_val (finding->figures, figure);
}

void
gb_finding_add_text (GbFinding *finding, const char *name, const char *label, const char *text)
{
  if (!gb_text_is_empty (text))
    add_figure (finding, (GbFigure){ name, label, GB_FIGURE_TEXT, .text = text });
}

void
gb_finding_add_duration (GbFinding *finding, const char *name, const char *label, gint64 duration_ns)
{
  add_figure (finding, (GbFigure){ name, label, GB_FIGURE_DURATION, .integer = duration_ns });
}

void
gb_finding_add_count (GbFinding *finding, const char *name, const char *label, gint64 count)
{
  add_figure (finding, (GbFigure){ name, label, GB_FIGURE_COUNT, .integer = count });
}

void
gb_finding_add_size (GbFinding *finding, const char *name, const char *label, gint64 size_bytes)
{
  add_figure (finding, (GbFigure){ name, label, GB_FIGURE_SIZE, .integer = size_bytes });
}

void
gb_finding_add_real (GbFinding *finding, const char *name, const char *label, double real)
{
  add_figure (finding, (GbFigure){ name, label, GB_FIGURE_REAL, .real = real });
}

void
gb_finding_add_percent (GbFinding *finding, const char *name, const char *label, double share)
{
  add_figure (finding, (GbFigure){ name, label, GB_FIGURE_PERCENT, .real = 100 * share });
}

void
gb_finding_add_evidence (GbFinding *finding, const GbScope *scope, const char *preset)
{
  g_assert (finding->n_evidence < GB_MOST_EVIDENCE);
  finding->evidence[finding->n_evidence++] = (GbEvidence){ *scope, preset };
}

const GbFigure *
gb_finding_get_figure (const GbFinding *finding, const char *name)
{
  for (guint i = 0; i < finding->figures->len; i++)
    if (g_str_equal (g_array_index (finding->figures, GbFigure, i).name, name))
      return &g_array_index (finding->figures, GbFigure, i);
  return NULL;
}

char *
gb_figure_format (const GbFigure *figure)
{
  g_autofree char *number = NULL;

  switch (figure->kind)
    {
    case GB_FIGURE_COUNT:
      return gb_format_count (MAX (figure->integer, 0));
    case GB_FIGURE_DURATION:
      return gb_format_duration (figure->integer);
    case GB_FIGURE_SIZE:
      return gb_short_number_format_size ((double) MAX (figure->integer, 0));
    case GB_FIGURE_PERCENT:
      number = gb_format_real (figure->real, figure->real < 10 ? 1 : 0);
      return g_strdup_printf (_ ("%s%%"), number);
    case GB_FIGURE_REAL:
      return gb_format_real (figure->real, 1);
    default:
      return g_strdup (figure->text);
    }
}

char *
gb_finding_describe_range (GbRange range)
{
  g_autofree char *start = gb_format_real ((double) range.start_ns / GB_NS_PER_S, 3);
  g_autofree char *end = gb_format_real ((double) range.end_ns / GB_NS_PER_S, 3);

  return gb_range_length (range) == 0 ? g_strdup_printf (_ ("%s s"), start)
                                      : g_strdup_printf (_ ("%s s to %s s"), start, end);
}

GArray *
gb_finding_describe (const GbFinding *finding)
{
  GArray *details = gb_details_new ();

  gb_details_add (details, GB_DETAIL_HEADING, finding->title);
  gb_details_add (details, GB_DETAIL_PARAGRAPH, finding->summary);
  gb_details_add (details, GB_DETAIL_HEADING, _ ("Next Step"));
  gb_details_add (details, GB_DETAIL_PARAGRAPH, finding->next_step);
  gb_details_add (details, GB_DETAIL_HEADING, _ ("Measured"));
  gb_details_take_value (details, 0, _ ("When"), gb_finding_describe_range (finding->range));
  gb_details_take_value (details, 0, _ ("Process"), g_strdup (finding->process));
  for (guint i = 0; i < finding->figures->len; i++)
    {
      const GbFigure *figure = &g_array_index (finding->figures, GbFigure, i);

      gb_details_take_value (details, 0, figure->label, gb_figure_format (figure));
    }
  if (finding->stack->len > 0)
    gb_details_add (details, GB_DETAIL_HEADING, finding->stack_label);
  for (guint i = finding->stack->len; i-- > 0;)
    gb_details_add (details, GB_DETAIL_LINE, finding->stack->pdata[i]);
  return details;
}

const char *
gb_urgency_get_name (GbUrgency urgency)
{
  static const char *const names[] = { "low", "medium", "high" };

  return names[urgency];
}

const char *
gb_urgency_get_label (GbUrgency urgency)
{
  static const char *const labels[] = { N_ ("Low"), N_ ("Medium"), N_ ("High") };

  return _ (labels[urgency]);
}

char *
gb_finding_identify (const GbFinding *finding)
{
  const char *owner = finding->process != NULL ? finding->process : finding->object;

  return g_strdup_printf ("%s %" G_GINT64_FORMAT " %" G_GINT64_FORMAT " %s", finding->rule,
                          finding->range.start_ns, finding->range.end_ns, owner != NULL ? owner : "");
}
