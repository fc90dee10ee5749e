/* Colors and text for the painters. */
#pragma once

#include <pango/pangocairo.h>

typedef struct
{
  double red;
  double green;
  double blue;
} GbColor;

typedef struct
{
  gboolean is_dark;
  GbColor ink;
  GbColor paper;
  GbColor accent;
  gboolean is_high_contrast;
} GbTheme;

GbTheme gb_theme_new (gboolean is_dark);
GbTheme gb_theme_new_high_contrast (gboolean is_dark);
/* @alpha, but with high contrast dim text is solid and faint lines are twice as strong. */
double gb_theme_adapt_alpha (const GbTheme *theme, GbColor color, double alpha);
/* @color is a series' color number. */
GbColor gb_theme_get_series_color (const GbTheme *theme, int color);
GbColor gb_theme_get_gold (const GbTheme *theme);
GbColor gb_theme_get_red (const GbTheme *theme);
/* Red above 0 and blue below, which color-blind people can tell apart. */
GbColor gb_theme_get_heat_color (const GbTheme *theme, double heat);

typedef struct
{
  cairo_t *cr;
  GbTheme theme;
  PangoLayout *layout;
} GbPen;

/* Text is a little smaller than @context's, in tabular figures. */
void gb_pen_init (GbPen *pen, cairo_t *cr, const GbTheme *theme, PangoContext *context);
void gb_pen_clear (GbPen *pen);

void gb_pen_set_color (const GbPen *pen, GbColor color, double alpha);
void gb_pen_fill (const GbPen *pen, GbColor color, double alpha, double x, double y, double width,
                  double height);
void gb_pen_trace_rounded (const GbPen *pen, double x, double y, double width, double height, double radius);

/* The background box of a read-out. */
void gb_pen_draw_box (const GbPen *pen, double x, double y, double width, double height);

/* Sets the text to draw next, cut to @max_width unless that is negative, and returns its width. */
int gb_pen_set_text (const GbPen *pen, const char *text, int max_width);
/* The same for the name of a function, which is cut where it says least. */
void gb_pen_set_function (const GbPen *pen, const char *name, int max_width);
int gb_pen_get_line_height (const GbPen *pen);
/* @y is the middle of the line. */
void gb_pen_show_text (const GbPen *pen, GbColor color, double alpha, double x, double y);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GbPen, gb_pen_clear)
