#include "widgets/paint/gb-axis.h"

#include <math.h>

#define PIXELS_PER_TICK 100
#define PIXELS_PER_FINE_TICK 150

double
gb_axis_round_step (double least)
{
  double power = pow (10, floor (log10 (least)));
  double digit = least / power;

  return power * (digit <= 1 ? 1 : digit <= 2 ? 2 : digit <= 5 ? 5 : 10);
}

guint
gb_axis_count_decimals (double step)
{
  return (guint) CLAMP (ceil (-log10 (step) - 1e-9), 0, 9);
}

gint64
gb_axis_get_tick_step (const GbAxis *axis)
{
  double ns_per_pixel = (double) MAX (gb_range_length (axis->range), 1) / MAX (axis->width, PIXELS_PER_TICK);
  /* Labels that count microseconds are long. */
  double pixels = ns_per_pixel * PIXELS_PER_TICK < GB_NS_PER_MS ? PIXELS_PER_FINE_TICK : PIXELS_PER_TICK;

  return MAX (1, llround (gb_axis_round_step (ns_per_pixel * pixels)));
}

gint64
gb_axis_get_first_tick (const GbAxis *axis, gint64 step_ns, gint64 phase_ns)
{
  gint64 past = ((axis->range.start_ns + phase_ns) % step_ns + step_ns) % step_ns;

  return axis->range.start_ns + (past > 0 ? step_ns - past : 0);
}
