/* Draws one line of a table across its columns. */
#pragma once

#include "widgets/table/gb-cell.h"
#include "widgets/table/gb-columns.h"
#include "widgets/table/gb-row-list.h"

#define GB_INDENT 12

typedef struct
{
  GtkWidget *widget; /* whose font to use */
  const GbColumns *columns;
  guint outdent; /* levels that deep stacks are shifted left by */
  int bar_field; /* the one with a bar behind its numbers, or -1 */
  double bar_full;
} GbLinePainter;

void gb_line_painter_prepare (GbLinePainter *painter, const GbView *view, GbIndents indents);
/* A line of the root is the totals. */
void gb_line_painter_snapshot (const GbLinePainter *painter, const GbRowPlace *place, GtkSnapshot *snapshot);
GbRowPart gb_line_painter_find_part (const GbLinePainter *painter, const GbRowPlace *place, double x);
/* The whole text of the cell at @x if it is cut or rounded, and the remarks on a custom node; may be NULL. */
char *gb_line_painter_get_tooltip (const GbLinePainter *painter, const GbRowPlace *place, double x);

/* Calls @draw for each place that can be seen, clipped to where it can. */
typedef void (*GbPlaceFunc) (const GbCellPen *pen, const GbColumnPlace *column, gconstpointer user_data);

void gb_columns_draw (const GbColumns *columns, const GbCellPen *pen, int height, double bar_alpha,
                      GbPlaceFunc draw, gconstpointer user_data);
GbColor gb_bar_get_color (const GbTheme *theme, GbBar bar);
