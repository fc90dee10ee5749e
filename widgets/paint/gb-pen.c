#include "widgets/paint/gb-pen.h"

#include <math.h>

#include "model/base/gb-text.h"
#include "model/charts/gb-series.h"
#include "widgets/paint/gb-function-name.h"

#define SMALL_TEXT_SCALE 0.85

static GbColor
from_hex (guint32 rgb)
{
  return (GbColor){ (rgb >> 16 & 0xff) / 255.0, (rgb >> 8 & 0xff) / 255.0, (rgb & 0xff) / 255.0 };
}

GbTheme
gb_theme_new (gboolean is_dark)
{
  return (GbTheme){ is_dark, from_hex (is_dark ? 0xffffff : 0x2e2e32),
                    from_hex (is_dark ? 0x1e1e1e : 0xffffff), from_hex (is_dark ? 0x78aeed : 0x1c71d8) };
}

GbTheme
gb_theme_new_high_contrast (gboolean is_dark)
{
  return (GbTheme){ is_dark, from_hex (is_dark ? 0xffffff : 0x000000), gb_theme_new (is_dark).paper,
                    from_hex (is_dark ? 0x99c1f1 : 0x1a5fb4), TRUE };
}

double
gb_theme_adapt_alpha (const GbTheme *theme, GbColor color, double alpha)
{
  gboolean is_ink =
    color.red == theme->ink.red && color.green == theme->ink.green && color.blue == theme->ink.blue;

  return theme->is_high_contrast && is_ink ? MIN (2 * alpha, 1) : alpha;
}

GbColor
gb_theme_get_series_color (const GbTheme *theme, int color)
{
  /* Light and dark. The first seven follow Okabe and Ito's palette for color-blind readers, and the rest Paul
   * Tol's. */
  static const guint32 palette[GB_N_SERIES_COLORS + 1][2] = {
    { 0x0072b2, 0x2f8fd0 },
    { 0xe69f00, 0xe69f00 },
    { 0x009e73, 0x10ad82 },
    { 0xcc79a7, 0xd98bb6 },
    { 0x56b4e9, 0x8fd0f5 },
    { 0xd55e00, 0xe8701a },
    { 0xddcc2a, 0xf0e442 },
    { 0x443399, 0x8877dd },
    { 0x882255, 0xb8487f },
    { 0x6cc9b8, 0x7fd6c6 },
    { 0x999933, 0xa8a840 },
    { 0xee99aa, 0xffbbcc },
    { 0x117733, 0x3d8f55 },
    { 0xaa4499, 0xc262b2 },
    { 0x997700, 0xb08a55 },
    { 0x99aaee, 0xbbccee },
    [GB_COLOR_OTHER] = { 0xb0b0b4, 0x77777c },
  };

  if (color >= GB_COLOR_EXACT)
    return from_hex (color - GB_COLOR_EXACT);
  return from_hex (palette[CLAMP (color, 0, GB_COLOR_OTHER)][theme->is_dark != FALSE]);
}

GbColor
gb_theme_get_gold (const GbTheme *theme)
{
  return from_hex (theme->is_dark ? 0xf5c211 : 0xe5a50a);
}

GbColor
gb_theme_get_red (const GbTheme *theme)
{
  return from_hex (theme->is_dark ? 0xf66151 : 0xe01b24);
}

GbColor
gb_theme_get_heat_color (const GbTheme *theme, double heat)
{
  return heat > 0 ? gb_theme_get_red (theme) : gb_theme_new (theme->is_dark).accent;
}

void
gb_pen_init (GbPen *pen, cairo_t *cr, const GbTheme *theme, PangoContext *context)
{
  PangoAttrList *attributes = pango_attr_list_new ();

  *pen = (GbPen){ cr, *theme, pango_layout_new (context) };
  pango_attr_list_insert (attributes, pango_attr_scale_new (SMALL_TEXT_SCALE));
  pango_attr_list_insert (attributes, pango_attr_font_features_new ("tnum"));
  pango_layout_set_attributes (pen->layout, attributes);
  pango_layout_set_ellipsize (pen->layout, PANGO_ELLIPSIZE_END);
  pango_layout_set_auto_dir (pen->layout, FALSE);
  pango_attr_list_unref (attributes);
}

void
gb_pen_clear (GbPen *pen)
{
  g_clear_object (&pen->layout);
}

void
gb_pen_set_color (const GbPen *pen, GbColor color, double alpha)
{
  cairo_set_source_rgba (pen->cr, color.red, color.green, color.blue,
                         gb_theme_adapt_alpha (&pen->theme, color, alpha));
}

void
gb_pen_fill (const GbPen *pen, GbColor color, double alpha, double x, double y, double width, double height)
{
  gb_pen_set_color (pen, color, alpha);
  cairo_rectangle (pen->cr, x, y, width, height);
  cairo_fill (pen->cr);
}

void
gb_pen_trace_rounded (const GbPen *pen, double x, double y, double width, double height, double radius)
{
  cairo_new_sub_path (pen->cr);
  cairo_arc (pen->cr, x + width - radius, y + radius, radius, -G_PI_2, 0);
  cairo_arc (pen->cr, x + width - radius, y + height - radius, radius, 0, G_PI_2);
  cairo_arc (pen->cr, x + radius, y + height - radius, radius, G_PI_2, G_PI);
  cairo_arc (pen->cr, x + radius, y + radius, radius, G_PI, 3 * G_PI_2);
  cairo_close_path (pen->cr);
}

void
gb_pen_draw_box (const GbPen *pen, double x, double y, double width, double height)
{
  gb_pen_trace_rounded (pen, x + 0.5, y + 0.5, width, height, 7);
  gb_pen_set_color (pen, pen->theme.paper, 0.95);
  cairo_fill_preserve (pen->cr);
  gb_pen_set_color (pen, pen->theme.ink, 0.25);
  cairo_set_line_width (pen->cr, 1);
  cairo_stroke (pen->cr);
}

int
gb_pen_set_text (const GbPen *pen, const char *text, int max_width)
{
  g_autoptr (GString) printable = g_string_new (NULL);
  int width;

  gb_text_append_as_line (printable, text);
  pango_layout_set_width (pen->layout, max_width >= 0 ? max_width * PANGO_SCALE : -1);
  pango_layout_set_text (pen->layout, printable->str, -1);
  pango_layout_get_pixel_size (pen->layout, &width, NULL);
  return width;
}

void
gb_pen_set_function (const GbPen *pen, const char *name, int max_width)
{
  gb_pen_set_text (pen, name, -1);
  gb_function_name_fit (pen->layout, max_width);
}

int
gb_pen_get_line_height (const GbPen *pen)
{
  int height;

  pango_layout_get_pixel_size (pen->layout, NULL, &height);
  return height;
}

void
gb_pen_show_text (const GbPen *pen, GbColor color, double alpha, double x, double y)
{
  gb_pen_set_color (pen, color, alpha);
  cairo_move_to (pen->cr, round (x), round (y - gb_pen_get_line_height (pen) / 2.0));
  pango_cairo_show_layout (pen->cr, pen->layout);
  cairo_new_path (pen->cr);
}
