#include "widgets/table/gb-cell.h"

#include <math.h>

#include "model/base/gb-text.h"
#include "model/charts/gb-series.h"
#include "widgets/paint/gb-function-name.h"

#define SWATCH_SIZE 11
/* No cell shows more, and shaping a megabyte of text would stall the window. */
#define MAX_SHAPED_BYTES 8192

void
gb_cell_pen_init (GbCellPen *pen, GtkWidget *widget, GtkSnapshot *snapshot, double middle)
{
  *pen = (GbCellPen){ snapshot, gtk_widget_create_pango_layout (widget, NULL), gb_ui_get_theme (), middle };
  pango_layout_set_auto_dir (pen->layout, FALSE);
}

void
gb_cell_pen_clear (GbCellPen *pen)
{
  g_clear_object (&pen->layout);
}

static gboolean
is_path (const char *name)
{
  const char *root = g_ascii_isalpha (name[0]) && name[1] == ':' ? name + 2 : name;
  const gboolean has_options = strstr (name, " -") != NULL || strstr (name, " /") != NULL;

  return (*root == '\\' || *root == '/') && !has_options;
}

/* The " (100)" of a process, or the ": 101" that follows it in a thread's title; else NULL. */
static const char *
find_id (const char *name, const char **name_end)
{
  for (const char *at = strstr (name, " ("); at != NULL; at = strstr (at + 1, " ("))
    {
      const char *after = at + 2 + strspn (at + 2, "0123456789");

      *name_end = at;
      if (after > at + 2 && g_str_equal (after, ")"))
        return at;
      if (after > at + 2 && g_str_has_prefix (after, "): ") && g_ascii_isdigit (after[3]))
        return after + 1;
    }
  return NULL;
}

GbInk
gb_ink_for_name (const char *name)
{
  const char *dot = strrchr (name, '.');
  const gboolean has_extension = dot != NULL && strlen (dot) == strlen (".exe");

  if (is_path (name))
    return GB_INK_CUT_START;
  if (find_id (name, &(const char *){ NULL }) != NULL)
    return GB_INK_KEEP_ID;
  if (gb_is_function_name (name))
    return GB_INK_FUNCTION;
  /* Long names of one word, as providers have, differ only at the end. */
  return strchr (name, ' ') == NULL && !has_extension ? GB_INK_CUT_MIDDLE : GB_INK_NORMAL;
}

GbInk
gb_ink_for_frame (const char *frame)
{
  return strchr (frame, '!') != NULL || gb_is_function_name (frame) ? GB_INK_FUNCTION : GB_INK_CUT_MIDDLE;
}

static void
set_text (PangoLayout *layout, const char *text, GbInk ink, double width)
{
  g_autofree char *head = g_strndup (text, MIN (strlen (text), MAX_SHAPED_BYTES));
  g_autoptr (GString) printable = g_string_new (NULL);
  PangoAttrList *attributes = pango_attr_list_new ();

  pango_attr_list_insert (attributes, pango_attr_font_features_new (ink & GB_INK_RIGHT ? "tnum" : ""));
  if (ink & GB_INK_BOLD)
    pango_attr_list_insert (attributes, pango_attr_weight_new (PANGO_WEIGHT_BOLD));
  if (ink & GB_INK_SMALL)
    pango_attr_list_insert (attributes, pango_attr_scale_new (0.85));
  gb_text_append_as_line (printable, head);
  pango_layout_set_attributes (layout, attributes);
  pango_attr_list_unref (attributes);
  pango_layout_set_ellipsize (layout, ink & GB_INK_CUT_START    ? PANGO_ELLIPSIZE_START
                                      : ink & GB_INK_CUT_MIDDLE ? PANGO_ELLIPSIZE_MIDDLE
                                                                : PANGO_ELLIPSIZE_END);
  pango_layout_set_width (layout, (int) MAX (width, 1) * PANGO_SCALE);
  pango_layout_set_text (layout, printable->str, -1);
}

/* Moves the cut of @text in @layout to before its id, if that leaves room for some of the name. A thread
 * loses the id of its process first, then its own name, and then the end of the program's. */
static void
keep_id (PangoLayout *layout, const char *text, GbInk ink, double width)
{
  const char *name_end = text;
  const char *id = find_id (text, &name_end);

  if (id == NULL)
    return;

  const int id_length = 2 + (int) strcspn (id + 2, " ");
  g_autofree char *name = g_strndup (text, name_end - text);
  g_autofree char *kept = g_strdup_printf ("…%.*s%s", id_length, id, id[id_length] != '\0' ? " …" : "");
  int id_width;
  int n_kept;
  int trailing;

  set_text (layout, kept, ink, width);
  pango_layout_get_pixel_size (layout, &id_width, NULL);
  if (width < id_width + GB_SWATCH_WIDTH)
    {
      set_text (layout, text, ink, width);
      return;
    }
  set_text (layout, name, ink, GB_SWATCH_WIDTH * (double) MAX_SHAPED_BYTES);
  if (!pango_layout_xy_to_index (layout, (int) (width - id_width - 2) * PANGO_SCALE, 0, &n_kept, &trailing))
    n_kept = (int) strlen (pango_layout_get_text (layout));

  g_autofree char *shortened = g_strdup_printf ("%.*s…%s", n_kept, pango_layout_get_text (layout), id);

  set_text (layout, shortened, ink, width);
}

int
gb_cell_draw_text (const GbCellPen *pen, const char *text, GbInk ink, double x, double width,
                   gboolean *is_cut)
{
  GdkRGBA color = gb_ui_to_rgba (pen->theme.ink, ink & GB_INK_DIM ? 0.6 : 1);
  int text_width;
  int text_height;

  if (*text == '\0')
    return 0;
  set_text (pen->layout, text, ink, width);
  const gboolean is_shortened = ink & GB_INK_FUNCTION ? gb_function_name_fit (pen->layout, (int) width)
                                                      : pango_layout_is_ellipsized (pen->layout);

  if (is_cut != NULL)
    *is_cut = is_shortened;
  if (ink & GB_INK_KEEP_ID && is_shortened)
    keep_id (pen->layout, text, ink, width);
  pango_layout_get_pixel_size (pen->layout, &text_width, &text_height);
  if (pen->snapshot == NULL || text_width > width + 1)
    return text_width;
  gtk_snapshot_save (pen->snapshot);
  gtk_snapshot_translate (
    pen->snapshot, &GRAPHENE_POINT_INIT ((float) round (ink & GB_INK_RIGHT ? x + width - text_width : x),
                                         (float) round (pen->middle - text_height / 2.0)));
  gtk_snapshot_append_layout (pen->snapshot, pen->layout, &color);
  gtk_snapshot_restore (pen->snapshot);
  return text_width;
}

void
gb_cell_draw_arrow (const GbCellPen *pen, GbArrow arrow, double x)
{
  double top = round (pen->middle - GB_EXPANDER_WIDTH / 2.0);
  cairo_t *cr = gtk_snapshot_append_cairo (
    pen->snapshot, &GRAPHENE_RECT_INIT ((float) x, (float) top, GB_EXPANDER_WIDTH, GB_EXPANDER_WIDTH));

  cairo_translate (cr, x + GB_EXPANDER_WIDTH / 2.0, top + GB_EXPANDER_WIDTH / 2.0);
  cairo_rotate (cr, arrow == GB_ARROW_DOWN ? G_PI_2 : arrow == GB_ARROW_UP ? -G_PI_2 : 0);
  cairo_move_to (cr, -1.75, -3.5);
  cairo_line_to (cr, 1.75, 0);
  cairo_line_to (cr, -1.75, 3.5);
  cairo_set_source_rgba (cr, pen->theme.ink.red, pen->theme.ink.green, pen->theme.ink.blue,
                         gb_theme_adapt_alpha (&pen->theme, pen->theme.ink, 0.7));
  cairo_set_line_width (cr, 1.6);
  cairo_set_line_cap (cr, CAIRO_LINE_CAP_ROUND);
  cairo_set_line_join (cr, CAIRO_LINE_JOIN_ROUND);
  cairo_stroke (cr);
  cairo_destroy (cr);
}

void
gb_cell_draw_swatch (const GbCellPen *pen, int color, double x)
{
  gboolean is_on = color != GB_COLOR_OFF;
  GdkRGBA rgba = is_on ? gb_ui_to_rgba (gb_theme_get_series_color (&pen->theme, color), 1)
                       : gb_ui_to_rgba (pen->theme.ink, 0.35);
  GskRoundedRect box;

  gsk_rounded_rect_init_from_rect (&box,
                                   &GRAPHENE_RECT_INIT ((float) x + 1,
                                                        (float) round (pen->middle - SWATCH_SIZE / 2.0),
                                                        SWATCH_SIZE, SWATCH_SIZE),
                                   3);
  if (!is_on)
    {
      gtk_snapshot_append_border (pen->snapshot, &box, (float[]){ 1, 1, 1, 1 },
                                  (GdkRGBA[]){ rgba, rgba, rgba, rgba });
      return;
    }
  gtk_snapshot_push_rounded_clip (pen->snapshot, &box);
  gtk_snapshot_append_color (pen->snapshot, &rgba, &box.bounds);
  gtk_snapshot_pop (pen->snapshot);
}
