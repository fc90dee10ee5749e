#pragma once

#include "model/charts/gb-series.h"
#include "widgets/paint/gb-axis.h"
#include "widgets/paint/gb-pen.h"

/* Paints each plot with its value axis, one under the other. @axis may show another range than @data's, while
 * newer data is on its way. */
void gb_paint_chart (const GbPen *pen, const GbChartData *data, const GbAxis *axis, double height);
/* The first plot alone, with no axes. */
void gb_paint_thumbnail (const GbPen *pen, const GbChartData *data, double width, double height);
/* A box that lists the series' values at @time_ns, for the plot at @y. Each line is appended to @words too.
 */
void gb_paint_read_out (const GbPen *pen, const GbChartData *data, const GbAxis *axis, double height,
                        const char *heading, gint64 time_ns, double y, GString *words);
