#include "widgets/table/gb-paint-line.h"
#include "widgets/table/gb-cell-text.h"

#include <math.h>

#define ROOM_FOR_A_NAME 190
#define BADGE_PADDING 6
/* Less of a half-hidden column would show only scraps of its title and numbers. */
#define NARROWEST_PART 48

typedef struct
{
  const GbLinePainter *painter;
  const GbRowPlace *place;
} Drawing;

GbColor
gb_bar_get_color (const GbTheme *theme, GbBar bar)
{
  return bar == GB_BAR_GOLD   ? gb_theme_get_gold (theme)
         : bar == GB_BAR_BLUE ? theme->accent
                              : gb_theme_get_series_color (theme, GB_COLOR_OTHER);
}

/* Shades an edge that hides part of a column, so that a cut number is not taken for a whole one. */
static void
shade_edge (const GbCellPen *pen, int edge, int inwards, int height)
{
  enum
  {
    SHADE_WIDTH = 14
  };
  const GskColorStop stops[] = { { 0, gb_ui_to_rgba (pen->theme.ink, 0.16) },
                                 { 1, gb_ui_to_rgba (pen->theme.ink, 0) } };
  int end = edge + inwards * SHADE_WIDTH;

  gtk_snapshot_append_linear_gradient (
    pen->snapshot, &GRAPHENE_RECT_INIT (MIN (edge, end), 0, SHADE_WIDTH, height),
    &GRAPHENE_POINT_INIT (edge, 0), &GRAPHENE_POINT_INIT (end, 0), stops, G_N_ELEMENTS (stops));
}

/* The start of a number would pass for a smaller one. */
static gboolean
hides_digits (const GbColumns *columns, const GbColumnPlace *column)
{
  const int end = column->x + column->width;
  const int digits = column->slot.is_bar || column->field < columns->plan->layout.n_keys
                       ? 0
                       : g_array_index (columns->needs, GbColumnNeeds, column->field).least;

  return column->scrolls && digits > 0 && column->width <= columns->scroll_end - columns->scroll_start &&
         (end - GB_CELL_PADDING > columns->scroll_end ||
          end - digits + GB_CELL_PADDING < columns->scroll_start);
}

void
gb_columns_draw (const GbColumns *columns, const GbCellPen *pen, int height, double bar_alpha,
                 GbPlaceFunc draw, gconstpointer user_data)
{
  gboolean hides_left = FALSE;
  gboolean hides_right = FALSE;
  for (guint i = 0; i < gb_columns_count (columns); i++)
    {
      const GbColumnPlace *column = gb_columns_get (columns, i);
      int left = column->scrolls ? MAX (column->x, columns->scroll_start) : column->x;
      int right =
        column->scrolls ? MIN (column->x + column->reach, columns->scroll_end) : column->x + column->reach;

      hides_left |= column->scrolls && column->x < columns->scroll_start;
      hides_right |= column->scrolls && column->x + column->width > columns->scroll_end;
      if (column->width == 0 || right - left < MIN (column->width, NARROWEST_PART) ||
          hides_digits (columns, column))
        continue;
      gtk_snapshot_push_clip (pen->snapshot, &GRAPHENE_RECT_INIT (left, 0, right - left, height));
      if (column->slot.is_bar)
        gb_ui_fill (pen->snapshot, gb_bar_get_color (&pen->theme, column->slot.index), bar_alpha,
                    column->x + 2, 0, column->width - 4, height);
      else
        draw (pen, column, user_data);
      gtk_snapshot_pop (pen->snapshot);
    }
  if (hides_left)
    shade_edge (pen, columns->scroll_start, 1, height);
  if (hides_right)
    shade_edge (pen, columns->scroll_end, -1, height);
}

/* Where the names do not fit, the indents give way to them. */
static guint
count_fitting_levels (const GbColumns *columns, const GbColumnPlace *column)
{
  const gboolean is_tight =
    column->reach < g_array_index (columns->needs, GbColumnNeeds, column->field).content;

  return MAX (column->reach - MAX (ROOM_FOR_A_NAME, is_tight ? column->reach * 3 / 4 : 0), 2 * GB_INDENT) /
         GB_INDENT;
}

void
gb_line_painter_prepare (GbLinePainter *painter, const GbView *view, GbIndents indents)
{
  const GbLayout *layout = gb_view_get_layout (view);
  const GbPivot *pivot = view->outline->pivot;

  painter->outdent = 0;
  for (guint i = 0; i < layout->n_keys; i++)
    if (layout->fields[i].column->type == GB_TYPE_TREE)
      {
        guint n_fitting =
          count_fitting_levels (painter->columns, gb_columns_find_field (painter->columns, i));

        painter->outdent = MIN (MAX (indents.deepest, n_fitting) - n_fitting, MAX (indents.cursor, 2) - 2);
      }

  if (pivot->custom != NULL)
    {
      painter->bar_field = (int) pivot->custom->bar_field;
      painter->bar_full = pivot->custom->full_bar;
      return;
    }
  painter->bar_field = gb_layout_find_weight (layout);
  if (painter->bar_field >= 0 && layout->fields[painter->bar_field].sort == GB_SORT_NONE)
    painter->bar_field = -1;
  /* Scale the bars without Idle, which would make all others too short. Sorted rows have their extremes at
   * the ends. */
  painter->bar_full = 0;
  for (guint32 i = 0; painter->bar_field >= 0 && i < MIN (pivot->root->n_children, 8); i++)
    for (int end = 0; end < 2; end++)
      {
        const GbNode *node = pivot->root->children[end ? pivot->root->n_children - 1 - i : i];

        if (!node->is_idle)
          painter->bar_full =
            MAX (painter->bar_full,
                 fabs (gb_value_to_double (gb_pivot_get_value (pivot, node, painter->bar_field))));
      }
}

static double
get_expander_x (const GbLinePainter *painter, const GbColumnPlace *column, const GbEntry *entry)
{
  guint levels = MIN (MAX (entry->indent, painter->outdent) - painter->outdent,
                      count_fitting_levels (painter->columns, column));

  /* Signed: a column that is scrolled out starts left of 0. */
  return column->x + 3 + GB_INDENT * (int) levels;
}

static gboolean
is_own_key (const GbLine *line, guint field)
{
  return !line->is_row && line->entry != NULL && line->node->level == field;
}

/* The first line in sight repeats the keys above it, so that a deep scroll never loses its process. */
static const GbNode *
find_repeated_key (const GbRowPlace *place, guint field)
{
  const GbNode *node = place->line.node;

  while (place->is_first && node->parent != NULL && node->level > field)
    node = node->parent;
  return place->is_first && node->parent != NULL && node->level == field ? node : NULL;
}

static void
draw_key_marks (const Drawing *drawing, const GbCellPen *pen, const GbColumnPlace *column, int color)
{
  const GbEntry *entry = drawing->place->line.entry;
  double x = get_expander_x (drawing->painter, column, entry);

  for (int guide = column->x + 3; guide < x; guide += GB_INDENT)
    gb_ui_fill (pen->snapshot, pen->theme.ink, 0.1, guide + GB_EXPANDER_WIDTH / 2.0, 0, 1,
                drawing->place->height);
  if (entry->has_expander)
    gb_cell_draw_arrow (pen, entry->is_open ? GB_ARROW_DOWN : GB_ARROW_RIGHT, x);
  if (color != GB_COLOR_OFF)
    gb_cell_draw_swatch (pen, color, x + GB_EXPANDER_WIDTH);
}

static void
draw_bar (const Drawing *drawing, const GbCellPen *pen, const GbColumnPlace *column)
{
  const GbLine *line = &drawing->place->line;
  const GbCustomNode *custom = line->node->custom;
  double weight =
    custom != NULL
      ? custom->weight
      : gb_value_to_double (gb_line_get_value (drawing->place->view->outline->pivot, line, column->field));
  double width = round (MIN (fabs (weight) / drawing->painter->bar_full, 1) * (column->width - 6));
  double alpha = custom != NULL ? 0.25 : pen->theme.is_dark ? 0.2 : 0.13;

  if (!line->is_row && line->entry != NULL && !line->node->is_idle && (custom == NULL || !custom->is_dim))
    gb_ui_fill (pen->snapshot,
                custom != NULL ? gb_theme_get_heat_color (&pen->theme, weight) : pen->theme.accent, alpha,
                column->x + column->width - 3 - width, 3, width, drawing->place->height - 6);
}

/* At the right end of the cell. Returns the width that it takes. */
static int
draw_badge (const GbCellPen *pen, const GbCustomNode *custom, const GbColumnPlace *column)
{
  GbCellPen measuring = { NULL, pen->layout };
  int width = gb_cell_draw_text (&measuring, custom->badge, GB_INK_SMALL, 0, GB_MAX_COLUMN_WIDTH, NULL) +
              2 * BADGE_PADDING;
  int x = column->x + column->reach - width - 3;

  if (pen->snapshot != NULL)
    gb_ui_fill (pen->snapshot, gb_theme_get_heat_color (&pen->theme, custom->badge_heat),
                custom->is_dim ? 0.12 : 0.25, x, 3, width, 2 * pen->middle - 6);
  gb_cell_draw_text (pen, custom->badge, GB_INK_SMALL | (custom->is_dim ? GB_INK_DIM : 0), x + BADGE_PADDING,
                     width, NULL);
  return width;
}

/* Returns the cell's text. With no snapshot in @pen it only measures. */
static GString *
draw_cell (const Drawing *drawing, const GbCellPen *pen, const GbColumnPlace *column, gboolean *is_cut)
{
  const GbRowPlace *place = drawing->place;
  const GbLayout *layout = gb_view_get_layout (place->view);
  const GbField *field = &layout->fields[column->field];
  const GbLine *line = &place->line;
  const GbPivot *pivot = place->view->outline->pivot;
  gboolean is_total = !line->is_row && line->entry == NULL;
  GString *text = g_string_new (NULL);
  GbInk ink = is_total ? GB_INK_BOLD : GB_INK_NORMAL;
  const GbCustomNode *custom = line->node->custom;
  double x = column->x + GB_CELL_PADDING;
  double end = column->x + column->width - GB_CELL_PADDING;

  ink |= (custom != NULL ? custom->is_dim : line->node->is_idle && !is_total) ? GB_INK_DIM : 0;
  gb_cell_text_append (text, place->view, line, column->field);
  if (column->field >= layout->n_keys)
    {
      GbType type = line->is_row ? field->cell_format.type : field->group_format.type;

      /* Variants that are aggregated are numbers, and line up with their total. */
      if (type == GB_TYPE_VARIANT)
        type = field->group_format.type;
      ink |= gb_type_is_numeric (type) ? GB_INK_RIGHT
             : type == GB_TYPE_TREE    ? GB_INK_CUT_MIDDLE
                                       : gb_ink_for_name (text->str);
      if (pen->snapshot != NULL && (int) column->field == drawing->painter->bar_field &&
          drawing->painter->bar_full > 0)
        draw_bar (drawing, pen, column);
    }
  else if (is_own_key (line, column->field))
    {
      int color = gb_chart_data_get_color (place->view->chart, line->path);

      end += column->reach - column->width;

      if (pen->snapshot != NULL)
        draw_key_marks (drawing, pen, column, color);
      x = get_expander_x (drawing->painter, column, line->entry) + GB_EXPANDER_WIDTH +
          (color != GB_COLOR_OFF ||
               (line->entry->parent == GB_NO_LINE && place->view->lanes == NULL && custom == NULL)
             ? GB_SWATCH_WIDTH
             : 1);
      ink |= field->column->type == GB_TYPE_TEXT   ? gb_ink_for_name (text->str)
             : field->column->type == GB_TYPE_TREE ? gb_ink_for_frame (text->str)
                                                   : 0;
      ink |= line->node->kind == GB_NODE_ITSELF || line->node->key == GB_NULL ? GB_INK_DIM : 0;
      if (text->len == 0)
        g_string_assign (text, _ ("(none)"));
      if (custom != NULL && custom->badge != NULL)
        end -= draw_badge (pen, custom, column);
    }
  else if (find_repeated_key (place, column->field) != NULL)
    {
      gb_pivot_append_key (pivot, find_repeated_key (place, column->field), &field->cell_format,
                           GB_NOTATION_LOCAL, text);
      x = column->x + 3 + GB_EXPANDER_WIDTH;
      ink |= GB_INK_DIM | (gb_type_is_numeric (field->column->type) ? 0 : gb_ink_for_name (text->str));
    }
  if (is_total && column->field == 0 && (text->len == 0 || field->aggregate == GB_AGGREGATE_NONE))
    {
      gb_cell_text_write_total (text, place->view);
      ink = GB_INK_BOLD;
      end += column->reach - column->width;
    }
  gb_cell_draw_text (pen, text->str, ink, x, end - x, is_cut);
  return text;
}

static void
snapshot_cell (const GbCellPen *pen, const GbColumnPlace *column, gconstpointer drawing)
{
  g_string_free (draw_cell (drawing, pen, column, NULL), TRUE);
}

void
gb_line_painter_snapshot (const GbLinePainter *painter, const GbRowPlace *place, GtkSnapshot *snapshot)
{
  g_auto (GbCellPen) pen = { 0 };

  gb_cell_pen_init (&pen, painter->widget, snapshot, place->height / 2.0);
  gb_columns_draw (painter->columns, &pen, place->height, 0.55, snapshot_cell, &(Drawing){ painter, place });
}

GbRowPart
gb_line_painter_find_part (const GbLinePainter *painter, const GbRowPlace *place, double x)
{
  const GbColumnPlace *column = gb_columns_find_cell (painter->columns, x, place->line.node->level);

  if (column == NULL || column->slot.is_bar || !is_own_key (&place->line, column->field) ||
      !place->line.entry->has_expander)
    return GB_PART_OTHER;
  return fabs (x - get_expander_x (painter, column, place->line.entry) - GB_EXPANDER_WIDTH / 2.0) <=
             GB_EXPANDER_WIDTH / 2.0 + 1
           ? GB_PART_EXPANDER
           : GB_PART_OTHER;
}

static void
write_every_digit (const GbRowPlace *place, guint field, GString *text)
{
  const GbLayout *layout = gb_view_get_layout (place->view);
  const GbFormat *format =
    place->line.is_row ? &layout->fields[field].cell_format : &layout->fields[field].group_format;

  gb_line_append_cell (place->view->outline->pivot, layout, &place->line, field, GB_NOTATION_LOCAL,
                       g_string_truncate (text, 0));
  if (text->len > 0 && *format->unit_name != '\0' && !format->unit_in_cell && !format->wall_clock)
    g_string_append_printf (text, " %s", format->unit_name);
}

static gboolean
is_partly_hidden (const GbColumns *columns, const GbColumnPlace *column)
{
  return column->scrolls &&
         (column->x < columns->scroll_start || column->x + column->width > columns->scroll_end);
}

char *
gb_line_painter_get_tooltip (const GbLinePainter *painter, const GbRowPlace *place, double x)
{
  const GbColumnPlace *column = gb_columns_find_cell (painter->columns, x, place->line.node->level);
  gboolean is_cut = FALSE;
  g_auto (GbCellPen) pen = { 0 };

  if (column == NULL || column->slot.is_bar)
    return NULL;
  gb_cell_pen_init (&pen, painter->widget, NULL, 0);

  GString *text = draw_cell (&(Drawing){ painter, place }, &pen, column, &is_cut);
  const GbCustomNode *custom = place->line.node->custom;

  if (text->len > 0 && gb_cell_text_is_short (place->view, column->field))
    write_every_digit (place, column->field, text);
  else if (!is_cut && !is_partly_hidden (painter->columns, column))
    g_string_truncate (text, 0);
  for (guint i = 0; custom != NULL && custom->remarks[i] != NULL; i++)
    g_string_append_printf (text, "%s%s", text->len > 0 ? "\n" : "", custom->remarks[i]);
  return g_string_free (text, text->len == 0);
}
