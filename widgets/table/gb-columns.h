/* Where a table's columns and bars lie. The header, the rows and the totals all draw from one of these. */
#pragma once

#include "model/profile/gb-plan.h"
#include "model/profile/gb-preset-edit.h"

#define GB_MIN_COLUMN_WIDTH 36
#define GB_MAX_COLUMN_WIDTH 4000

typedef struct
{
  GbSlot slot; /* in the preset */
  guint field; /* in the layout, for a column */
  gboolean scrolls;
  int x;
  int width;
  /* The width that a line's own key may use: it runs on over the later keys, which are blank in that line. */
  int reach;
} GbColumnPlace;

/* In pixels, with the padding. */
typedef struct
{
  int least;   /* for its numbers, which are never cut */
  int content; /* for the longest cell that was measured */
  int title;
  int short_title;    /* with the end of its name in the second line */
  gboolean is_whole;  /* no cell is longer than those that were measured */
  gboolean is_closed; /* a key of which no row is shown */
} GbColumnNeeds;

typedef struct
{
  GbPlan *plan; /* NULL until the first view */
  GArray *places;
  int scroll_start; /* scrolling columns are seen between these two */
  int scroll_end;
  int content_width;

  gboolean shows_freeze_bars;
  gboolean shows_closed_keys; /* even if there is no room for them */
  /* 1, or more for large text. A preset's widths are for text of the usual size. */
  double text_scale;
  /* GbColumnNeeds. A profile's widths were chosen for another font, screen and trace. */
  GArray *needs;
  /* While an edge is dragged, and until the plan has the result: the width of each field. Else NULL. */
  int *dragged_widths;
} GbColumns;

void gb_columns_clear (GbColumns *columns);
/* Takes @needs, a GbColumnNeeds for each field. */
void gb_columns_set_plan (GbColumns *columns, GbPlan *plan, GArray *needs);
void gb_columns_lay_out (GbColumns *columns, int width, double scroll);

static inline const GbColumnPlace *
gb_columns_get (const GbColumns *columns, guint index)
{
  return &g_array_index (columns->places, GbColumnPlace, index);
}

static inline guint
gb_columns_count (const GbColumns *columns)
{
  return columns->places != NULL ? columns->places->len : 0;
}

/* NULL if there is none at @x. */
const GbColumnPlace *gb_columns_find (const GbColumns *columns, double x);
/* The same, but the key of @level counts as far as it reaches. */
const GbColumnPlace *gb_columns_find_cell (const GbColumns *columns, double x, guint level);
const GbColumnPlace *gb_columns_find_field (const GbColumns *columns, guint field);
