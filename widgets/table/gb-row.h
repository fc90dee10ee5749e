/* One visible row of a GbRowList. It is a real widget so that screen readers get its text, and is recycled.
 */
#pragma once

#include "widgets/controls/gb-ui.h"

#define GB_TYPE_ROW (gb_row_get_type ())
G_DECLARE_FINAL_TYPE (GbRow, gb_row, GB, ROW, GtkWidget)

typedef void (*GbRowSnapshotFunc) (GbRow *row, GtkSnapshot *snapshot, gpointer user_data);

GbRow *gb_row_new (GbRowSnapshotFunc func, gpointer user_data);

typedef struct
{
  guint32 index;
  const char *text;
  gboolean is_selected;
  gboolean has_expander;
  gboolean is_open;
} GbRowContent;

/* A spare row is hidden from screen readers too. */
void gb_row_set_in_use (GbRow *self, gboolean is_in_use);
void gb_row_bind (GbRow *self, const GbRowContent *content);
guint32 gb_row_get_index (GbRow *self);
/* What a screen reader is given. */
const char *gb_row_get_text (GbRow *self);
