#include "app/cli/report/gb-report-charts.h"

#include <glib/gi18n.h>

#include "model/analysis/findings/gb-cpu-source.h"
#include "model/session/gb-evidence.h"
#include "widgets/paint/gb-picture.h"

#define WIDTH 960
#define EVIDENCE_HEIGHT 220
#define OVERVIEW_HEIGHT 300
#define MOST_FLAME_HEIGHT 900

typedef struct
{
  GbTrace *trace;
  GbLibrary *library;
  GArray *charts;
} Drawing;

static void
clear_chart (gpointer chart)
{
  g_bytes_unref (((GbTraceReportChart *) chart)->svg);
}

static gboolean
draw (const Drawing *drawing, GbTraceReportChart chart, const GbEvidence *evidence, gboolean is_flame,
      GError **error)
{
  g_autoptr (GbPreset) preset = gb_evidence_make_preset (evidence, drawing->library);

  if (is_flame)
    preset->chart_type = GB_CHART_FLAME;

  g_autoptr (GbPlan) plan = gb_plan_new (preset, evidence->scope.table);
  GbTimelineState timeline = { drawing->trace, gb_evidence_get_view_range (evidence), GB_NO_RANGE,
                               GB_NO_RANGE, GB_NULL };
  GbViewRequest *request =
    gb_view_request_new (drawing->trace, plan, timeline.range, gb_picture_get_chart_width (WIDTH));
  GbPictureOptions options = { GB_PICTURE_SVG, WIDTH,
                               chart.finding != NULL ? EVIDENCE_HEIGHT : OVERVIEW_HEIGHT };

  request->flame.width = gb_picture_get_flame_width (WIDTH);

  g_autoptr (GbView) view = gb_view_compute (request, NULL, NULL, error);

  if (view != NULL && view->chart->flame != NULL)
    options.height = MIN (gb_picture_get_flame_height (view->chart->flame), MOST_FLAME_HEIGHT);
  if (view == NULL || (chart.svg = gb_picture_draw (view, &timeline, &options, error)) == NULL)
    return FALSE;
  g_array_append_val (drawing->charts, chart);
  return TRUE;
}

GArray *
gb_trace_report_charts_draw (GbTrace *trace, const GbFindings *findings, GError **error)
{
  const GbCpuSource *source = gb_range_length (findings->span) > 0 ? gb_cpu_source_choose (trace) : NULL;
  g_autoptr (GArray) charts = g_array_new (FALSE, FALSE, sizeof (GbTraceReportChart));
  Drawing drawing = { trace, gb_library_new (), charts };
  gboolean is_drawn = TRUE;

  g_array_set_clear_func (charts, clear_chart);
  for (guint i = 0; i < findings->items->len; i++)
    {
      const GbFinding *finding = findings->items->pdata[i];

      for (const GbEvidence *evidence = finding->evidence;
           is_drawn && evidence < finding->evidence + finding->n_evidence; evidence++)
        is_drawn = draw (&drawing, (GbTraceReportChart){ finding, evidence->scope.table->name }, evidence,
                         FALSE, error);
    }
  if (is_drawn && source != NULL)
    {
      GbEvidence whole = { gb_cpu_source_get_scope (source, findings->span), source->preset };

      is_drawn =
        draw (&drawing, (GbTraceReportChart){ NULL, _ ("CPU use by process") }, &whole, FALSE, error) &&
        (source->stack == NULL ||
         draw (&drawing, (GbTraceReportChart){ NULL, _ ("Flame graph") }, &whole, TRUE, error));
    }
  gb_library_free (drawing.library);
  return is_drawn ? g_steal_pointer (&charts) : NULL;
}
