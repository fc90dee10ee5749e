/* Draws one line of a comparison: its name and marks, then its four figures at the right edge. */
#pragma once

#include "model/analysis/compare/gb-compare-view.h"
#include "widgets/controls/gb-ui.h"

/* Room for the scrollbar. */
#define GB_COMPARE_RIGHT_MARGIN 12

typedef struct
{
  int widths[GB_N_COMPARED];
} GbCompareColumns;

/* Wide enough for the titles, the total and the first lines, in the font of @widget. */
void gb_compare_columns_fit (GbCompareColumns *columns, GtkWidget *widget, const GbCompareView *view);
/* The levels by which to shift all lines left, so that one that is @deepest has room for its name. */
guint gb_compare_columns_find_outdent (const GbCompareColumns *columns, int width, guint deepest);

void gb_paint_difference (GtkWidget *widget, GtkSnapshot *snapshot, const GbCompareColumns *columns,
                          const GbCompareView *view, const GbCompareLine *line, guint outdent);
gboolean gb_compare_line_has_expander_at (const GbCompareLine *line, guint outdent, double x);
/* NULL if there is nothing to add to what is shown at @x. */
char *gb_compare_line_get_tooltip (GtkWidget *widget, const GbCompareColumns *columns,
                                   const GbCompareView *view, const GbCompareLine *line, guint outdent,
                                   double x);

/* Red for more and blue for less, which colour-blind people can tell apart. */
GbColor gb_change_get_color (const GbTheme *theme, double change);
