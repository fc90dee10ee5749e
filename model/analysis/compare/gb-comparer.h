/* Keeps a GbCompareView of what the user has chosen up to date on a worker, and holds the old one until the
 * new is ready.
 *
 * Signal: "updated" when there is a new view, error or cursor, or it starts or stops working. */
#pragma once

#include "model/analysis/compare/gb-compare-view.h"

#define GB_TYPE_COMPARER (gb_comparer_get_type ())
G_DECLARE_FINAL_TYPE (GbComparer, gb_comparer, GB, COMPARER, GObject)

GbComparer *gb_comparer_new (void);

/* With a NULL @input it stops, and drops its view. */
void gb_comparer_set_input (GbComparer *self, const GbCompareInput *input);
void gb_comparer_set_options (GbComparer *self, const GbCompareOptions *options);
void gb_comparer_set_expansion (GbComparer *self, const GbCompareRow *row, GbExpansion expansion);
void gb_comparer_collapse_all (GbComparer *self);
void gb_comparer_set_flame_width (GbComparer *self, guint width);
void gb_comparer_zoom_to (GbComparer *self, const GbCompareRow *row);

/* The path of the row that the keyboard is on, shared by table and flame graph; 0 for none. */
guint64 gb_comparer_get_cursor (GbComparer *self);
/* Puts the cursor on @row, and opens the rows above it. */
void gb_comparer_reveal (GbComparer *self, const GbCompareRow *row);

/* Each may be NULL. */
GbCompareView *gb_comparer_get_view (GbComparer *self);
const GError *gb_comparer_get_error (GbComparer *self);
gboolean gb_comparer_is_busy (GbComparer *self);
