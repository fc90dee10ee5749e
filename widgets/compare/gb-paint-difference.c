#include "widgets/compare/gb-paint-difference.h"

#include <math.h>

#include "model/analysis/compare/gb-compare-text.h"
#include "model/base/gb-text.h"
#include "widgets/table/gb-cell.h"

#define INDENT 12
#define LEAST_NAME_WIDTH 220
#define MEASURED_LINES 60
#define MARK_PADDING 6
/* Beside its title, a header has the arrow of the order. */
#define TITLE_PADDING 36

GbColor
gb_change_get_color (const GbTheme *theme, double change)
{
  return change > 0 ? gb_theme_get_red (theme) : gb_theme_new (theme->is_dark).accent;
}

void
gb_compare_columns_fit (GbCompareColumns *columns, GtkWidget *widget, const GbCompareView *view)
{
  const GbComparison *comparison = view->comparison;
  g_autoptr (GString) cell = g_string_new (NULL);
  g_auto (GbCellPen) pen = { 0 };

  gb_cell_pen_init (&pen, widget, NULL, 0);
  for (GbCompared figure = 0; figure < GB_N_COMPARED; figure++)
    {
      int width = gb_cell_draw_text (&pen, gb_figure_get_label (figure), GB_INK_BOLD, 0, G_MAXINT16, NULL) +
                  TITLE_PADDING;

      /* Any row may have grown from next to nothing. */
      if (figure == GB_COMPARED_PERCENT)
        width = MAX (width, gb_cell_draw_text (&pen, "+000,000.0 %", GB_INK_RIGHT, 0, G_MAXINT16, NULL) +
                              2 * GB_CELL_PADDING);
      for (guint32 i = 0; i <= MIN (view->lines->len, MEASURED_LINES); i++)
        {
          gb_compare_append_figure (g_string_truncate (cell, 0), comparison,
                                    i > 0 ? gb_compare_view_get_line (view, i - 1)->row : comparison->total,
                                    comparison->measure, figure, GB_NOTATION_LOCAL);
          width =
            MAX (width, gb_cell_draw_text (&pen, cell->str, GB_INK_RIGHT | GB_INK_BOLD, 0, G_MAXINT16, NULL) +
                          3 * GB_CELL_PADDING);
        }
      columns->widths[figure] = width;
    }
}

static int
get_names_end (const GbCompareColumns *columns, int width)
{
  for (GbCompared figure = 0; figure < GB_N_COMPARED; figure++)
    width -= columns->widths[figure];
  return width - GB_COMPARE_RIGHT_MARGIN;
}

guint
gb_compare_columns_find_outdent (const GbCompareColumns *columns, int width, guint deepest)
{
  guint n_fitting = (guint) MAX (get_names_end (columns, width) - LEAST_NAME_WIDTH, 0) / INDENT;

  return deepest - MIN (deepest, n_fitting);
}

static double
get_expander_x (const GbCompareLine *line, guint outdent)
{
  return 2 + (double) (line->indent - MIN (line->indent, outdent)) * INDENT;
}

gboolean
gb_compare_line_has_expander_at (const GbCompareLine *line, guint outdent, double x)
{
  return x >= get_expander_x (line, outdent) && x < get_expander_x (line, outdent) + GB_EXPANDER_WIDTH;
}

static void
fill_rounded (const GbCellPen *pen, GbColor color, double alpha, double x, double width, double height)
{
  GdkRGBA rgba = gb_ui_to_rgba (color, alpha);
  GskRoundedRect box;

  gsk_rounded_rect_init_from_rect (&box,
                                   &GRAPHENE_RECT_INIT ((float) round (x),
                                                        (float) round (pen->middle - height / 2),
                                                        (float) width, (float) height),
                                   (float) MIN (width / 2, 4));
  gtk_snapshot_push_rounded_clip (pen->snapshot, &box);
  gtk_snapshot_append_color (pen->snapshot, &rgba, &box.bounds);
  gtk_snapshot_pop (pen->snapshot);
}

/* Returns whether the name is cut. */
static gboolean
draw_name (const GbCellPen *pen, const GbCompareLine *line, guint outdent, double end, GbInk ink)
{
  const char *label = gb_compare_row_get_label (line->row);
  const char *mark = gb_compare_row_get_mark (line->row);
  GbCellPen ruler = { NULL, pen->layout };
  double x = get_expander_x (line, outdent) + GB_EXPANDER_WIDTH;
  int mark_width =
    mark != NULL ? gb_cell_draw_text (&ruler, mark, GB_INK_SMALL, 0, G_MAXINT16, NULL) + 2 * MARK_PADDING : 0;
  gboolean is_cut = FALSE;

  x += gb_cell_draw_text (pen, label, ink | gb_ink_for_name (label), x,
                          end - x - mark_width - GB_CELL_PADDING, &is_cut) +
       GB_CELL_PADDING;
  if (mark != NULL && pen->snapshot != NULL && x + mark_width <= end + 1)
    {
      double sign = gb_compare_row_get_only_side (line->row) == GB_SIDE_COMPARISON ? 1 : -1;

      fill_rounded (pen, gb_change_get_color (&pen->theme, sign), ink & GB_INK_DIM ? 0.12 : 0.25, x,
                    mark_width, 2 * pen->middle - 7);
      gb_cell_draw_text (pen, mark, GB_INK_SMALL | (ink & GB_INK_DIM), x + MARK_PADDING, mark_width, NULL);
    }
  return is_cut;
}

void
gb_paint_difference (GtkWidget *widget, GtkSnapshot *snapshot, const GbCompareColumns *columns,
                     const GbCompareView *view, const GbCompareLine *line, guint outdent)
{
  const GbComparison *comparison = view->comparison;
  gboolean is_total = line->row->parent == NULL;
  gboolean is_noise = gb_comparison_is_noise (comparison, line->row, comparison->measure);
  double change = gb_comparison_get_change (comparison, line->row);
  GbInk ink = is_total ? GB_INK_BOLD : is_noise ? GB_INK_DIM : GB_INK_NORMAL;
  int height = gtk_widget_get_height (widget);
  double x = get_names_end (columns, gtk_widget_get_width (widget));
  g_autoptr (GString) cell = g_string_new (NULL);
  g_auto (GbCellPen) pen = { 0 };

  gb_cell_pen_init (&pen, widget, snapshot, height / 2.0);
  if (line->row->has_children && !is_total)
    gb_cell_draw_arrow (&pen, line->is_open ? GB_ARROW_DOWN : GB_ARROW_RIGHT, get_expander_x (line, outdent));
  draw_name (&pen, line, outdent, x, ink);
  for (GbCompared figure = 0; figure < GB_N_COMPARED; x += columns->widths[figure++])
    {
      double width = columns->widths[figure];
      double bar =
        view->largest_change > 0 ? round (MIN (fabs (change) / view->largest_change, 1) * (width - 6)) : 0;
      gboolean is_dim = figure >= GB_COMPARED_DIFFERENCE && (is_noise || change == 0);

      if (figure == GB_COMPARED_DIFFERENCE && !is_total && !is_noise && !line->row->is_idle && bar >= 1)
        fill_rounded (&pen, gb_change_get_color (&pen.theme, change), 0.25, x + width - 3 - bar, bar,
                      height - 5);
      gb_compare_append_figure (g_string_truncate (cell, 0), comparison, line->row, comparison->measure,
                                figure, GB_NOTATION_LOCAL);
      gb_cell_draw_text (&pen, cell->str, GB_INK_RIGHT | ink | (is_dim ? GB_INK_DIM : 0), x + GB_CELL_PADDING,
                         width - 2 * GB_CELL_PADDING, NULL);
    }
}

char *
gb_compare_line_get_tooltip (GtkWidget *widget, const GbCompareColumns *columns, const GbCompareView *view,
                             const GbCompareLine *line, guint outdent, double x)
{
  double end = get_names_end (columns, gtk_widget_get_width (widget));
  g_auto (GbCellPen) pen = { 0 };

  if (x >= end)
    return gb_comparison_is_noise (view->comparison, line->row, view->comparison->measure)
             ? g_strdup (_ ("Within sampling noise: two runs of the same work often differ by this much."))
             : NULL;
  gb_cell_pen_init (&pen, widget, NULL, 0);
  return draw_name (&pen, line, outdent, end, GB_INK_NORMAL) || gb_compare_row_get_mark (line->row) != NULL
           ? gb_compare_describe_row (view->comparison, line->row, "\n")
           : NULL;
}
