#include "widgets/paint/gb-paint-flame.h"

#include <glib/gi18n.h>
#include <math.h>

#define LABEL_PADDING 4
#define LEAST_LABEL_WIDTH 22
#define CORNER_RADIUS 2.5
#define READ_OUT_PADDING 8
#define READ_OUT_GAP 24
#define MOST_READ_OUT_WIDTH 640
#define MOST_READINGS 7
#define MOST_DECIMALS 3
#define LEGEND_SWATCH 10
#define THUMBNAIL_LEVELS 19

gboolean
gb_flame_has_boxes (const GbFlame *flame)
{
  return flame->n_boxes > 1;
}

char *
gb_flame_explain_blank (const GbView *view)
{
  char *emptiness = gb_view_explain_emptiness (view);

  if (emptiness != NULL)
    return emptiness;
  return g_strdup (view->outline->pivot->root->holds_rows
                     ? _ ("A flame graph needs a column to the left of the gold bar.")
                     : _ ("The graphed column adds up to nothing in the visible time."));
}

guint32
gb_flame_grid_find (const GbFlameGrid *grid, const GbFlame *flame, double x, double y)
{
  return y >= grid->y
           ? gb_flame_find_at (flame, (guint32) ((y - grid->y) / grid->pitch), (x - grid->x) / grid->width)
           : GB_NO_BOX;
}

cairo_rectangle_t
gb_flame_grid_place (const GbFlameGrid *grid, const GbFlameBox *box)
{
  double left = round (grid->x + box->start * grid->width);
  double width = round (grid->x + (box->start + box->width) * grid->width) - left;

  return (cairo_rectangle_t){ left, grid->y + box->depth * grid->pitch,
                              width > 2 ? width - 1 : MAX (width, 1),
                              grid->pitch > 4 ? grid->pitch - 1 : grid->pitch };
}

static void
set_heat_color (const GbPen *pen, double heat, gboolean is_faded)
{
  double strength = heat != 0 ? 0.16 + (pen->theme.is_dark ? 0.42 : 0.5) * fabs (heat) : 0.1;

  gb_pen_set_color (pen, heat != 0 ? gb_theme_get_heat_color (&pen->theme, heat) : pen->theme.ink,
                    is_faded ? strength / 2 : strength);
}

/* The fills are pale enough for the theme's text to be readable on each. */
static void
set_fill (const GbPen *pen, const GbView *view, guint32 index)
{
  const GbFlame *flame = view->chart->flame;
  const GbFlameBox *box = &flame->boxes[index];
  gboolean is_faded = box->node == NULL || index < flame->zoomed || flame->has_highlight;
  double strength = pen->theme.is_dark ? 0.5 : 0.45;

  if (box->is_match)
    gb_pen_set_color (pen, gb_theme_get_gold (&pen->theme), pen->theme.is_dark ? 0.45 : 0.75);
  else if (view->outline->pivot->custom != NULL)
    set_heat_color (pen, index > 0 && box->node != NULL ? box->node->custom->heat : 0,
                    is_faded || index == 0);
  else
    gb_pen_set_color (pen, gb_theme_get_series_color (&pen->theme, box->color), is_faded ? 0.2 : strength);
}

static const GbField *
get_field (const GbView *view)
{
  return view->chart->flame->field >= 0 ? &gb_view_get_layout (view)->fields[view->chart->flame->field]
                                        : NULL;
}

/* Idle time is drawn only under a top row that has nothing else. */
static gboolean
lacks_idle_time (const GbFlame *flame)
{
  for (guint32 i = 1; i < flame->n_boxes && flame->boxes[i].depth == 1; i++)
    if (flame->boxes[i].node != NULL && !flame->boxes[i].node->has_work)
      return FALSE;
  return flame->boxes[0].node->has_idle_rows;
}

static char *
make_label (const GbView *view, const GbFlameBox *box)
{
  if (box->node == NULL)
    {
      g_autofree char *count = gb_format_count (box->n_narrow);

      return g_strdup_printf (ngettext ("%s narrow row", "%s narrow rows", box->n_narrow), count);
    }
  if (box->node->parent == NULL && view->outline->pivot->custom != NULL)
    return g_strdup (view->outline->pivot->custom->flame_title);
  if (box->node->parent == NULL)
    return g_strdup_printf (view->chart->flame->n_left_out > 0     ? _ ("All charted rows, by %s")
                            : lacks_idle_time (view->chart->flame) ? _ ("All but idle time, by %s")
                                                                   : _ ("All rows, by %s"),
                            get_field (view) != NULL ? get_field (view)->column->name : _ ("their number"));

  const GbField *key = &gb_view_get_layout (view)->fields[box->node->level];
  GString *label = g_string_new (NULL);

  /* A bare number says little. */
  if (gb_type_is_numeric (key->column->type))
    g_string_printf (label, "%s ", key->column->name);
  gb_pivot_append_key (view->outline->pivot, box->node, &key->cell_format, GB_NOTATION_LOCAL, label);
  if (box->node->key == GB_NULL && key->column->type != GB_TYPE_TREE)
    g_string_append (label, _ ("(none)"));
  return g_string_free (label, FALSE);
}

/* At the right of the total's box. Returns the width that is left. */
static double
paint_legend (const GbPen *pen, const GbCustomPivot *custom, cairo_rectangle_t place)
{
  double middle = place.y + place.height / 2;
  double x = place.x + place.width;

  for (int heat = 1; heat >= -1; heat--)
    {
      x -= gb_pen_set_text (pen, custom->heat_labels[heat + 1], -1) + 2 * LABEL_PADDING;
      gb_pen_show_text (pen, pen->theme.ink, 0.8, x, middle);
      x -= LEGEND_SWATCH + LABEL_PADDING;
      set_heat_color (pen, heat, FALSE);
      cairo_rectangle (pen->cr, x, round (middle - LEGEND_SWATCH / 2.0), LEGEND_SWATCH, LEGEND_SWATCH);
      cairo_fill (pen->cr);
    }
  return x - place.x;
}

static void
paint_label (const GbPen *pen, const GbView *view, guint32 index, cairo_rectangle_t place)
{
  const GbFlame *flame = view->chart->flame;
  const GbFlameBox *box = &flame->boxes[index];
  g_autofree char *label = make_label (view, box);
  gboolean is_dim = !box->is_match && (box->node == NULL || index < flame->zoomed || flame->has_highlight);
  int room = (int) place.width - 2 * LABEL_PADDING;

  if (box->node != NULL && box->node->kind == GB_NODE_FRAME)
    gb_pen_set_function (pen, label, room);
  else
    gb_pen_set_text (pen, label, room);
  gb_pen_show_text (pen, pen->theme.ink, is_dim ? 0.7 : 1, place.x + LABEL_PADDING,
                    place.y + place.height / 2);
}

void
gb_paint_flame (const GbPen *pen, const GbView *view, const GbFlameGrid *grid)
{
  const GbFlame *flame = view->chart->flame;

  if (!gb_flame_has_boxes (flame))
    {
      g_autofree char *explanation = gb_flame_explain_blank (view);
      int width = gb_pen_set_text (pen, explanation, (int) grid->width);

      gb_pen_show_text (pen, pen->theme.ink, 0.65, grid->x + (grid->width - width) / 2, grid->height / 2);
      return;
    }
  for (guint32 i = 0; i < flame->n_boxes; i++)
    {
      cairo_rectangle_t place = gb_flame_grid_place (grid, &flame->boxes[i]);

      if (place.y + place.height <= 0 || place.y >= grid->height)
        continue;
      if (place.width > 3 * CORNER_RADIUS)
        gb_pen_trace_rounded (pen, place.x, place.y, place.width, place.height, CORNER_RADIUS);
      else
        cairo_rectangle (pen->cr, place.x, place.y, place.width, place.height);
      set_fill (pen, view, i);
      cairo_fill (pen->cr);
      if (i == 0 && view->outline->pivot->custom != NULL)
        place.width = paint_legend (pen, view->outline->pivot->custom, place);
      if (place.width >= LEAST_LABEL_WIDTH + 2 * LABEL_PADDING)
        paint_label (pen, view, i, place);
    }
}

void
gb_paint_flame_thumbnail (const GbPen *pen, const GbFlame *flame, double width, double height)
{
  GbFlameGrid grid = { 0, 0, width, MAX (floor (height / CLAMP (flame->n_levels, 5, THUMBNAIL_LEVELS)), 1),
                       height };

  /* A thumbnail leaves out the total's box. */
  grid.y = -grid.pitch;
  for (guint32 i = 1; i < flame->n_boxes && grid.y + flame->boxes[i].depth * grid.pitch < height; i++)
    {
      cairo_rectangle_t place = gb_flame_grid_place (&grid, &flame->boxes[i]);

      gb_pen_fill (pen, gb_theme_get_series_color (&pen->theme, flame->boxes[i].color), 0.8, place.x, place.y,
                   place.width, place.height);
    }
}

void
gb_paint_flame_outline (const GbPen *pen, const GbFlameGrid *grid, const GbFlameBox *box, GbColor color,
                        double thickness)
{
  cairo_rectangle_t place = gb_flame_grid_place (grid, box);
  double width = MAX (place.width - thickness, 1);

  gb_pen_trace_rounded (pen, place.x + thickness / 2, place.y + thickness / 2, width,
                        place.height - thickness, MIN (CORNER_RADIUS, width / 2));
  gb_pen_set_color (pen, color, 1);
  cairo_set_line_width (pen->cr, thickness);
  cairo_stroke (pen->cr);
}

/* Takes @name and @value. */
static void
add_reading (GPtrArray *readings, char *name, char *value)
{
  g_ptr_array_add (readings, name);
  g_ptr_array_add (readings, value);
}

static void
add_share (GPtrArray *readings, const char *name, double part, double whole)
{
  g_autofree char *percent = gb_format_real (whole > 0 ? 100 * part / whole : 0, 2);

  add_reading (readings, g_strdup (name), g_strconcat (percent, " %", NULL));
}

static void
append_amount (const GbView *view, const GbNode *node, guint field, GString *out)
{
  GbLayout layout = *gb_view_get_layout (view);
  g_autofree GbField *fields = g_memdup2 (layout.fields, layout.n_fields * sizeof (GbField));

  fields[field].group_format.decimals = MIN (fields[field].group_format.decimals, MOST_DECIMALS);
  layout.fields = fields;
  gb_line_append_cell (view->outline->pivot, &layout, &(GbLine){ .node = node }, field, GB_NOTATION_LOCAL,
                       out);
}

/* Name, value, name, value... */
static GPtrArray *
take_readings (const GbView *view, const GbFlameBox *box, guint most)
{
  const GbFlame *flame = view->chart->flame;
  const GbLayout *layout = gb_view_get_layout (view);
  GPtrArray *readings = g_ptr_array_new_with_free_func (g_free);
  /* If top rows or idle rows are left out, the table's total differs from this box's. */
  gboolean has_row =
    box->node != NULL && !box->node->has_idle_rows && (box->depth > 0 || flame->n_left_out == 0);
  const GbCustomNode *custom = box->node != NULL ? box->node->custom : NULL;

  if (custom == NULL)
    add_share (readings, _ ("Of the whole graph"), box->amount, flame->boxes[0].amount);
  if (custom == NULL && flame->zoomed > 0 && box->depth > flame->zoomed)
    add_share (readings, _ ("Of the zoomed frame"), box->amount, flame->boxes[flame->zoomed].amount);
  for (guint i = layout->n_keys;
       (has_row || custom != NULL) && i < layout->n_fields && readings->len / 2 < most; i++)
    if (layout->fields[i].aggregate != GB_AGGREGATE_NONE || custom != NULL)
      {
        const GbField *field = &layout->fields[i];
        g_autofree char *title = gb_field_get_title (field);
        GString *value = g_string_new (NULL);

        append_amount (view, box->node, i, value);
        add_reading (readings,
                     field->aggregate == GB_AGGREGATE_SUM || custom != NULL
                       ? g_strdup (title)
                       : g_strjoin (" ", title, gb_aggregate_get_label (field->aggregate), NULL),
                     g_string_free (value, FALSE));
      }
  for (guint i = 0; custom != NULL && custom->remarks[i] != NULL && readings->len / 2 < most; i++)
    add_reading (readings, g_strdup (custom->remarks[i]), g_strdup (""));
  return readings;
}

void
gb_paint_flame_read_out (const GbPen *pen, const GbView *view, const GbFlameGrid *grid, const GbFlameBox *box,
                         double x)
{
  g_autofree char *label = make_label (view, box);
  int most_width = (int) CLAMP (grid->width - 2 * READ_OUT_PADDING, 0, MOST_READ_OUT_WIDTH);
  int width = gb_pen_set_text (pen, label, most_width);
  int pitch = gb_pen_get_line_height (pen) + 1;
  g_autoptr (GPtrArray) readings = take_readings (
    view, box, (guint) CLAMP ((grid->height - 2 * READ_OUT_PADDING) / pitch - 1, 1, MOST_READINGS));
  guint n_lines = readings->len / 2 + 1;

  for (guint i = 0; i < readings->len; i += 2)
    width = MAX (width, gb_pen_set_text (pen, readings->pdata[i], -1) + READ_OUT_GAP +
                          gb_pen_set_text (pen, readings->pdata[i + 1], -1));

  double box_width = width + 2 * READ_OUT_PADDING;
  double box_height = n_lines * pitch + READ_OUT_PADDING;
  double below = grid->y + (box->depth + 1) * grid->pitch + 3;
  double left =
    round (x + 14 + box_width <= grid->x + grid->width ? x + 14 : MAX (x - 14 - box_width, grid->x));
  double top =
    round (below + box_height < grid->height ? below : MAX (below - grid->pitch - 7 - box_height, 1));
  double line = top + (READ_OUT_PADDING + pitch) / 2.0;

  /* Labels would show through a box that is not opaque. */
  gb_pen_trace_rounded (pen, left + 0.5, top + 0.5, box_width, box_height, 7);
  gb_pen_set_color (pen, pen->theme.paper, 1);
  cairo_fill (pen->cr);
  gb_pen_draw_box (pen, left, top, box_width, box_height);
  left += READ_OUT_PADDING;
  gb_pen_set_text (pen, label, most_width);
  gb_pen_show_text (pen, pen->theme.ink, 1, left, line);
  for (guint i = 0; i < readings->len; i += 2)
    {
      line += pitch;
      gb_pen_set_text (pen, readings->pdata[i], -1);
      gb_pen_show_text (pen, pen->theme.ink, 0.65, left, line);
      gb_pen_show_text (pen, pen->theme.ink, 1,
                        left + width - gb_pen_set_text (pen, readings->pdata[i + 1], -1), line);
    }
}

char *
gb_flame_describe (const GbView *view, const GbFlameBox *box)
{
  g_autofree char *label = make_label (view, box);
  g_autoptr (GPtrArray) readings = take_readings (view, box, MOST_READINGS);
  GString *text = g_string_new (label);

  for (guint i = 0; i < readings->len; i += 2)
    g_string_append_printf (text, "; %s %s", (const char *) readings->pdata[i],
                            (const char *) readings->pdata[i + 1]);
  return g_string_free (text, FALSE);
}
