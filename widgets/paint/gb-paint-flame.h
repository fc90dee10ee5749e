/* Flame graphs, which hang from the top as the table's rows do. */
#pragma once

#include "model/session/gb-view.h"
#include "widgets/paint/gb-pen.h"

/* Where the boxes go. */
typedef struct
{
  double x;
  double y; /* of the first level, which may be scrolled out of sight */
  double width;
  double pitch;
  double height; /* of what is in sight, from 0 */
} GbFlameGrid;

/* Whether there is more to draw than a total. If not, gb_flame_explain_blank() says why. */
gboolean gb_flame_has_boxes (const GbFlame *flame);
char *gb_flame_explain_blank (const GbView *view);

/* The box at a point, or GB_NO_BOX. */
guint32 gb_flame_grid_find (const GbFlameGrid *grid, const GbFlame *flame, double x, double y);
cairo_rectangle_t gb_flame_grid_place (const GbFlameGrid *grid, const GbFlameBox *box);

/* @view must have a flame graph. */
void gb_paint_flame (const GbPen *pen, const GbView *view, const GbFlameGrid *grid);
/* With no text, so it needs no pivot. */
void gb_paint_flame_thumbnail (const GbPen *pen, const GbFlame *flame, double width, double height);
void gb_paint_flame_outline (const GbPen *pen, const GbFlameGrid *grid, const GbFlameBox *box, GbColor color,
                             double thickness);
/* Beside @box, near @x. */
void gb_paint_flame_read_out (const GbPen *pen, const GbView *view, const GbFlameGrid *grid,
                              const GbFlameBox *box, double x);

/* The read-out as one text. */
char *gb_flame_describe (const GbView *view, const GbFlameBox *box);
