#include "widgets/paint/gb-paint-histogram.h"

#include <glib/gi18n.h>
#include <math.h>

#include "model/table/gb-short-number.h"
#include "widgets/paint/gb-axis.h"

#define TOP_MARGIN 20
#define LABEL_HEIGHT 20
#define LABEL_GAP 14
/* So that the few slowest rows can be seen beside many quick ones. */
#define LEAST_BAR_HEIGHT 3

guint
gb_histogram_find_bin (const GbHistogram *histogram, double width, double x)
{
  const GbAxis axis = gb_axis_new ((GbRange){ 0 }, width);

  return (guint) CLAMP ((x - axis.x) / axis.width * histogram->n_bins, 0, histogram->n_bins - 1);
}

char *
gb_histogram_label_edge (const GbHistogram *histogram, guint bin)
{
  const GbType type = histogram->column->type;

  if (!gb_type_has_short_form (type))
    return gb_format_count (MAX (histogram->edges[bin], 0));

  /* The bins widen, so a unit from near the end keeps the labels at both ends short. */
  const guint telling_bin = histogram->n_bins * 2 / 3;
  const GbFormat format = gb_short_number_choose_unit (type, (double) histogram->edges[telling_bin]);
  const double edge = (double) MAX (histogram->edges[bin], 0) / (double) format.unit;
  guint decimals = edge > 0 ? gb_axis_count_decimals (edge / 100) : 0;

  while (decimals > 0 && llround (edge * pow (10, decimals)) % 10 == 0)
    decimals--;

  g_autofree char *number = gb_format_real (edge, decimals);

  return g_strconcat (number, " ", format.unit_name, NULL);
}

static void
paint_bar (const GbPen *pen, const GbChartData *data, guint bin, cairo_rectangle_t place, double alpha)
{
  const GbHistogram *histogram = data->histogram;
  const double count = (double) gb_histogram_count (histogram, bin);
  double bottom = place.y + place.height;

  for (gsize series = 0; count > 0 && series < histogram->n_series; series++)
    {
      const double height = histogram->counts[series * histogram->n_bins + bin] / count * place.height;

      gb_pen_fill (
        pen, gb_theme_get_series_color (&pen->theme, g_array_index (data->series, GbSeries, series).color),
        alpha, place.x, bottom -= height, place.width, height);
    }
}

static guint64
count_fullest (const GbHistogram *histogram)
{
  guint64 most = 1;

  for (guint bin = 0; bin < histogram->n_bins; bin++)
    most = MAX (most, gb_histogram_count (histogram, bin));
  return most;
}

void
gb_paint_histogram_thumbnail (const GbPen *pen, const GbChartData *data, double width, double height)
{
  const GbHistogram *histogram = data->histogram;
  const double most = (double) count_fullest (histogram);

  for (guint bin = 0; bin < histogram->n_bins; bin++)
    {
      const double pitch = width / histogram->n_bins;
      const double bar = MAX ((double) gb_histogram_count (histogram, bin) / most * height, 1);

      paint_bar (pen, data, bin, (cairo_rectangle_t){ bin * pitch, height - bar, pitch, bar }, 0.9);
    }
}

static void
paint_bins (const GbPen *pen, const GbChartData *data, const GbSelection *selection, const GbAxis *axis,
            double height)
{
  const GbHistogram *histogram = data->histogram;
  const gboolean has_selection = selection != NULL && selection->column == histogram->column;
  const double pitch = axis->width / histogram->n_bins;
  const double floor_y = height - LABEL_HEIGHT;
  const guint64 most = count_fullest (histogram);
  double free_x = 0;
  g_autofree char *top = gb_format_count (most);
  g_autofree char *title = g_strdup_printf (_ ("Rows by %s"), histogram->column->name);

  gb_pen_show_text (pen, pen->theme.ink, 0.65, axis->x - 6 - gb_pen_set_text (pen, top, -1), TOP_MARGIN);
  gb_pen_set_text (pen, title, (int) axis->width);
  gb_pen_show_text (pen, pen->theme.ink, 0.65, axis->x, TOP_MARGIN / 2.0);
  gb_pen_fill (pen, pen->theme.ink, 0.1, axis->x, TOP_MARGIN, axis->width, 1);
  gb_pen_fill (pen, pen->theme.ink, 0.3, axis->x, floor_y, axis->width, 1);
  for (guint bin = 0; bin < histogram->n_bins; bin++)
    {
      const gboolean is_selected = has_selection && histogram->edges[bin] >= selection->least &&
                                   histogram->edges[bin] <= selection->most;
      const double bar =
        MAX ((double) gb_histogram_count (histogram, bin) / (double) most * (floor_y - TOP_MARGIN),
             LEAST_BAR_HEIGHT);
      const double left = round (axis->x + bin * pitch);
      const double width = round (axis->x + (bin + 1) * pitch) - left;
      g_autofree char *edge = gb_histogram_label_edge (histogram, bin);
      const int label_width = gb_pen_set_text (pen, edge, -1);

      if (is_selected)
        gb_pen_fill (pen, pen->theme.accent, 0.15, left, 0, width, floor_y);
      paint_bar (pen, data, bin, (cairo_rectangle_t){ left, floor_y - bar, MAX (width - 1, 1), bar },
                 is_selected || !has_selection ? 0.9 : 0.4);
      if (left - label_width / 2.0 < free_x)
        continue;
      gb_pen_fill (pen, pen->theme.ink, 0.3, left, floor_y, 1, 4);
      gb_pen_show_text (pen, pen->theme.ink, 0.65, left - label_width / 2.0,
                        floor_y + LABEL_HEIGHT / 2.0 + 1);
      free_x = left + label_width / 2.0 + LABEL_GAP;
    }
}

void
gb_paint_histogram (const GbPen *pen, const GbView *view, const GbSelection *selection, double width,
                    double height)
{
  const GbHistogram *histogram = view->chart->histogram;
  const GbAxis axis = gb_axis_new ((GbRange){ 0 }, width);
  g_autofree char *emptiness = gb_view_explain_emptiness (view);
  const char *blank = emptiness != NULL   ? emptiness
                      : histogram == NULL ? _ ("A histogram needs a column of durations, sizes or numbers.")
                                          : _ ("No charted row has a value in this column.");

  if (emptiness == NULL && histogram != NULL && histogram->n_bins > 0)
    paint_bins (pen, view->chart, selection, &axis, height);
  else
    gb_pen_show_text (pen, pen->theme.ink, 0.65,
                      axis.x + (axis.width - gb_pen_set_text (pen, blank, (int) axis.width)) / 2, height / 2);
}

GPtrArray *
gb_histogram_describe (const GbHistogram *histogram, guint bin)
{
  GPtrArray *lines = g_ptr_array_new_with_free_func (g_free);
  guint64 n_from_here = 0;

  for (guint i = bin; i < histogram->n_bins; i++)
    n_from_here += gb_histogram_count (histogram, i);

  g_autofree char *least = gb_histogram_label_edge (histogram, bin);
  g_autofree char *limit = gb_histogram_label_edge (histogram, bin + 1);
  g_autofree char *count = gb_format_count (gb_histogram_count (histogram, bin));
  g_autofree char *tail = gb_format_count (n_from_here);

  g_ptr_array_add (lines, g_strdup_printf (_ ("From %s to under %s"), least, limit));
  g_ptr_array_add (lines, g_strdup_printf (_ ("Rows in this bin: %s"), count));
  g_ptr_array_add (lines, g_strdup_printf (_ ("Rows of %s or more: %s"), least, tail));
  return lines;
}
