/* A scrolling list of a graph's lines, with their selection, cursor and expansion: what the table and the
 * legend share. It costs the same at any length. A GbRowStyle gives the looks. */
#pragma once

#include "model/session/gb-graph.h"
#include "widgets/controls/gb-ui.h"

#define GB_TYPE_ROW_LIST (gb_row_list_get_type ())
G_DECLARE_FINAL_TYPE (GbRowList, gb_row_list, GB, ROW_LIST, GtkWidget)

typedef enum
{
  GB_PART_OTHER,
  GB_PART_EXPANDER,
  GB_PART_SWATCH
} GbRowPart;

typedef struct
{
  const GbView *view;
  GbLine line;
  gboolean is_first; /* of those in sight */
  int width;
  int height;
  gboolean is_open; /* in this list */
} GbRowPlace;

/* The indents of the lines in sight. */
typedef struct
{
  guint deepest;
  guint cursor; /* G_MAXUINT if it is out of sight */
} GbIndents;

typedef struct
{
  gboolean groups_only;
  const char *menu;
  /* Before rows are drawn. Returns the width that the content scrolls through. */
  int (*prepare) (gpointer data, const GbView *view, int width, GbIndents indents);
  void (*snapshot) (gpointer data, const GbRowPlace *place, GtkSnapshot *snapshot);
  GbRowPart (*find_part) (gpointer data, const GbRowPlace *place, double x);
  /* NULL if there is nothing to add to what is shown. */
  char *(*get_tooltip) (gpointer data, const GbRowPlace *place, double x);
  /* Scrolls sideways to where @line is named. May be NULL. */
  void (*reveal) (gpointer data, const GbLine *line);
  /* In place of the menu. @line may be NULL, and @x is negative for the keyboard. May be NULL. */
  GMenuModel *(*make_menu) (gpointer data, const GbView *view, const GbLine *line, double x);
} GbRowStyle;

GbRowList *gb_row_list_new (GbGraph *graph, const GbRowStyle *style, gpointer data);
/* Lays out and draws the rows again. */
void gb_row_list_refresh (GbRowList *self);
int gb_row_list_get_row_height (GtkWidget *widget);

/* The cells of @line as one text, as a screen reader gets it. */
char *gb_line_describe (const GbView *view, const GbLine *line, gboolean key_only);
