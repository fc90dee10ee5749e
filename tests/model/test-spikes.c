/* A run of 20 microseconds leaves a mark in a picture of ten minutes, beside a thread that runs for long. */
#include "model/tables/gb-table-precise.h"
#include "tests/support/gb-schedule.h"
#include "widgets/paint/gb-paint-chart.h"
#include "widgets/paint/gb-paint-lanes.h"

#define WIDTH 800
#define HEIGHT 100
#define WHOLE ((GbRange){ 0, MS (600000) })
#define SPIKE_NS MS (400000)

static GbTrace *
open_with_spike (void)
{
  g_autoptr (GbEtlWriter) writer = new_schedule (1);

  switch_to (writer, AT (10), 101, 0, WAS_IDLE);
  switch_to (writer, AT (100000), 0, 101, WAITS);
  switch_to (writer, ((GbMoment){ 0, SPIKE_NS }), 101, 0, WAS_IDLE);
  switch_to (writer, ((GbMoment){ 0, SPIKE_NS + 20 * GB_NS_PER_US }), 0, 101, WAITS);
  gb_write_sample (writer, AT (600000), 0, KERNEL, 0);
  return gb_fixture_open (writer);
}

/* The most color that any pixel near @x has. Greys have none. */
static int
measure_color (cairo_surface_t *surface, int x)
{
  const guint8 *pixels = cairo_image_surface_get_data (surface);
  int most = 0;

  for (gsize y = 0; y < HEIGHT; y++)
    for (gsize column = x - 3; column <= (gsize) x + 3; column++)
      {
        const guint8 *pixel = pixels + y * cairo_image_surface_get_stride (surface) + 4 * column;

        most = MAX (most, ABS (pixel[0] - pixel[2]));
      }
  return most;
}

static void
assert_spike_shows (GbTrace *trace, const GbPreset *preset)
{
  const GbAxis axis = gb_axis_new (WHOLE, WIDTH);
  const GbTheme theme = gb_theme_new (FALSE);
  g_autoptr (GbPlan) plan = gb_plan_new (preset, &gb_table_precise);
  g_autoptr (GbView) view =
    gb_view_compute (gb_view_request_new (trace, plan, WHOLE, (guint) axis.width), NULL, NULL, NULL);
  cairo_surface_t *surface = cairo_image_surface_create (CAIRO_FORMAT_RGB24, WIDTH, HEIGHT);
  cairo_t *cr = cairo_create (surface);
  PangoContext *context = pango_cairo_create_context (cr);
  g_auto (GbPen) pen = { 0 };

  gb_pen_init (&pen, cr, &theme, context);
  gb_pen_fill (&pen, (GbColor){ 1, 1, 1 }, 1, 0, 0, WIDTH, HEIGHT);
  if (view->lanes != NULL)
    gb_paint_lanes (&pen, view->lanes, &axis, &(GbLaneGrid){ 20, 0, HEIGHT });
  else
    gb_paint_chart (&pen, view->chart, &axis, HEIGHT);
  cairo_surface_flush (surface);
  g_assert_cmpint (measure_color (surface, (int) gb_axis_get_x (&axis, SPIKE_NS)), >, 60);
  g_assert_cmpint (measure_color (surface, (int) gb_axis_get_x (&axis, MS (300000))), <, 20);
  g_object_unref (context);
  cairo_destroy (cr);
  cairo_surface_destroy (surface);
}

static void
test_spike (void)
{
  g_autoptr (GbTrace) trace = open_with_spike ();
  g_autoptr (GbWorkspace) workspace = gb_workspace_new (trace);
  g_autoptr (GbGraphState) lanes = gb_workspace_make_graph (workspace, &gb_table_precise, "Timeline by CPU");
  g_autoptr (GbGraphState) chart = gb_workspace_make_graph (workspace, &gb_table_precise, NULL);

  assert_spike_shows (trace, lanes->preset);
  assert_spike_shows (trace, chart->preset);
  chart->preset->chart_type = GB_CHART_STACKED_BARS;
  assert_spike_shows (trace, chart->preset);
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/spikes/visible", test_spike);
  return gb_test_run ();
}
