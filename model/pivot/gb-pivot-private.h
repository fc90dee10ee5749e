#pragma once

#include "model/pivot/gb-pivot.h"

/* Zeroed memory that lasts as long as @pivot. */
gpointer gb_pivot_allocate (GbPivot *pivot, gsize count, gsize size);
/* @node has its parent, kind, key and name. */
guint64 gb_pivot_compute_path (const GbPivot *pivot, const GbNode *node);

/* What one child of a node covers. */
typedef struct
{
  GbNodeKind kind;
  gint64 key;
  guint32 first; /* among the groups that are divided */
  guint32 count;
  guint32 name;
  gboolean has_callees;
} GbPortion;

/* The GbPortions of @node's children, whose key is field @level. The @count @groups are sorted by that key,
 * unless it is read by a walk that is not plain. Then this reorders them, and takes their @cursors one step
 * on, so it must be called only once for a node. */
GArray *gb_pivot_divide (const GbPivot *pivot, const GbNode *node, guint level, guint32 *groups,
                         guint32 *cursors, guint32 count);

/* Gives GbNodes that hold rows their sorted rows, in one pass. */
gboolean gb_pivot_list_rows (GbPivot *pivot, const GPtrArray *holders, GCancellable *cancellable,
                             GError **error);
