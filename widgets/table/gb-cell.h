/* Draws the parts of a row or a header. */
#pragma once

#include "widgets/controls/gb-ui.h"

#define GB_CELL_PADDING 7
#define GB_EXPANDER_WIDTH 18
#define GB_SWATCH_WIDTH 18

typedef enum
{
  GB_INK_NORMAL = 0,
  GB_INK_DIM = 1,
  GB_INK_BOLD = 2,
  GB_INK_RIGHT = 4,
  GB_INK_SMALL = 8,
  GB_INK_CUT_MIDDLE = 16,
  GB_INK_CUT_START = 32,
  GB_INK_KEEP_ID = 64,   /* the text names a process or a thread, and is cut before its id */
  GB_INK_FUNCTION = 128, /* gb-function-name.h */
} GbInk;

/* Where to cut @name, so that it loses what says least. */
GbInk gb_ink_for_name (const char *name);

/* The same for a node of a tree, which may be a function or a folder. */
GbInk gb_ink_for_frame (const char *frame);

typedef struct
{
  GtkSnapshot *snapshot; /* may be NULL, to measure only */
  PangoLayout *layout;
  GbTheme theme;
  double middle; /* of the line */
} GbCellPen;

void gb_cell_pen_init (GbCellPen *pen, GtkWidget *widget, GtkSnapshot *snapshot, double middle);
void gb_cell_pen_clear (GbCellPen *pen);

/* Returns the width that the text took. It is cut to @width; *@is_cut, which may be NULL, says whether it
 * was. */
int gb_cell_draw_text (const GbCellPen *pen, const char *text, GbInk ink, double x, double width,
                       gboolean *is_cut);
typedef enum
{
  GB_ARROW_RIGHT,
  GB_ARROW_DOWN,
  GB_ARROW_UP
} GbArrow;

void gb_cell_draw_arrow (const GbCellPen *pen, GbArrow arrow, double x);
/* @color is a series' color number; with GB_COLOR_OFF the box is empty. */
void gb_cell_draw_swatch (const GbCellPen *pen, int color, double x);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GbCellPen, gb_cell_pen_clear)
