#pragma once

#include "model/session/gb-view.h"
#include "widgets/paint/gb-axis.h"
#include "widgets/paint/gb-pen.h"

/* Where the lanes lie: the first is at -scroll. */
typedef struct
{
  double pitch;
  double scroll;
  double height;
} GbLaneGrid;

static inline guint32
gb_lane_grid_find (const GbLaneGrid *grid, double y)
{
  return (guint32) (MAX (y + grid->scroll, 0) / grid->pitch);
}

void gb_paint_lanes (const GbPen *pen, const GbLanes *lanes, const GbAxis *axis, const GbLaneGrid *grid);
/* An arrow to the focused wait's end, from the thread that ended it. */
void gb_paint_focused_wake (const GbPen *pen, const GbView *view, const GbAxis *axis, const GbLaneGrid *grid);
/* A box on the bar or mark at @time_ns and @y, if there is one. Each line is appended to @words too. */
void gb_paint_lane_read_out (const GbPen *pen, const GbView *view, const GbAxis *axis, const GbLaneGrid *grid,
                             gint64 time_ns, double y, GString *words);

void gb_paint_arrow (const GbPen *pen, GbColor color, double x, double from_y, double to_y);
/* Says whose the arrow at @x is, when it comes from out of sight. */
void gb_paint_arrow_name (const GbPen *pen, const char *name, const GbAxis *axis, double x, double y);
/* A box with @lines beside the point, within @width and @height. Each is appended to @words too. */
void gb_paint_lines (const GbPen *pen, const GPtrArray *lines, double x, double y, double width,
                     double height, GString *words);
