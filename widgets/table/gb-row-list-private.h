#pragma once

#include "widgets/table/gb-row-list.h"
#include "widgets/table/gb-row.h"

/* More than the tallest screen shows. */
#define GB_MAX_VISIBLE_ROWS 192

/* An index counts the list's own rows: lines in a table, entries in a legend. */
struct _GbRowList
{
  GtkWidget parent_instance;
  GbGraph *graph;
  const GbRowStyle *style;
  gpointer style_data;
  GbView *view;   /* the one that is shown; may be NULL */
  GArray *listed; /* the indexes of the entries in a legend of series; else NULL */
  GbIdMap opened; /* the GbExpansion of each path that was opened in that legend itself */

  GtkAdjustment *adjustments[2]; /* by GtkOrientation */
  GbRow *rows[GB_MAX_VISIBLE_ROWS];
  int row_height;
  gboolean is_preparing;

  guint64 cursor_path;
  guint32 cursor; /* an index, or GB_NO_LINE */
  guint32 anchor; /* where a range of selected rows starts */

  guint held_key;
  gboolean awaits_cursor; /* the flame graph moved it, perhaps to a row that is yet to be opened */
  gboolean awaits_outline;
  GArray *queued_keys;
};

guint32 gb_row_list_count (const GbRowList *self);
GbLine gb_row_list_get_line (const GbRowList *self, guint32 index);
guint32 gb_row_list_index_of_line (const GbRowList *self, guint32 line);
/* FALSE below the last row. */
gboolean gb_row_list_find_place (GbRowList *self, double y, guint32 *index, GbRowPlace *place);
/* Whether the list shows the children of @entry. */
gboolean gb_row_list_is_open (const GbRowList *self, const GbEntry *entry);
void gb_row_list_scroll_to (GbRowList *self, guint32 index);

void gb_row_list_init_input (GbRowList *self);
void gb_row_list_replay_keys (GbRowList *self);
