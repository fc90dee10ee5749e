/* The time axis. Every chart and ruler of one width has the same, to the pixel. */
#pragma once

#include "model/base/gb-range.h"

/* Room for the value axis's labels, and for a scrollbar. */
#define GB_AXIS_LEFT_MARGIN 60
#define GB_AXIS_RIGHT_MARGIN 14

typedef struct
{
  GbRange range;
  double x;
  double width;
} GbAxis;

static inline GbAxis
gb_axis_new (GbRange range, double total_width)
{
  return (GbAxis){ range, GB_AXIS_LEFT_MARGIN,
                   MAX (total_width - GB_AXIS_LEFT_MARGIN - GB_AXIS_RIGHT_MARGIN, 1) };
}

/* Far-off times are held near the axis, as cairo's coordinates have only 24 bits. */
static inline double
gb_axis_get_x (const GbAxis *axis, gint64 time_ns)
{
  double offset =
    (double) (time_ns - axis->range.start_ns) * axis->width / (double) MAX (gb_range_length (axis->range), 1);

  return axis->x + CLAMP (offset, -1e6, 1e6);
}

static inline gint64
gb_axis_get_time (const GbAxis *axis, double x)
{
  return axis->range.start_ns +
         (gint64) (CLAMP ((x - axis->x) / axis->width, 0, 1) * (double) gb_range_length (axis->range));
}

/* The smallest of 1, 2, 5, 10, 20... and 0.5, 0.2... that is not under @least. */
double gb_axis_round_step (double least);
/* The decimals that tell values @step apart. */
guint gb_axis_count_decimals (double step);
/* The time between two labelled ticks. */
gint64 gb_axis_get_tick_step (const GbAxis *axis);
/* The first multiple of @step_ns in view, counting from -@phase_ns. */
gint64 gb_axis_get_first_tick (const GbAxis *axis, gint64 step_ns, gint64 phase_ns);
