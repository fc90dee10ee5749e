/* The orders that a pivot needs. Empty cells are the smallest. */
#pragma once

#include "model/pivot/gb-pivot.h"

/* Brings rows with equal cells together, in ascending order of the cell as a number, keeping their order.
 * Returns a number for each row that is equal where the cells are, for g_free(); NULL if it was cancelled. */
guint64 *gb_order_group_rows (const GbMeasure *key, guint32 *rows, guint32 n_rows, GCancellable *cancellable);

/* These two sort for showing, by the layout's sorted fields. Ties go by key, or by the table's own order. */
void gb_order_nodes (const GbPivot *pivot, GbNode **siblings, guint32 count);
gboolean gb_order_rows (const GbPivot *pivot, guint32 *rows, guint32 n_rows, GCancellable *cancellable,
                        GError **error);
