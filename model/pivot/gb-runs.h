/* A group's rows, sorted by a key and cut where it changes. Under a tree key each run is one distinct stack,
 * and is aggregated once: the frames above it only merge those results. For the pivot alone. */
#pragma once

#include "model/pivot/gb-pivot.h"

struct GbRuns
{
  guint32 count;
  gint64 *keys;
  guint32 *firsts; /* count + 1 */
  gboolean is_tree;
  GbPartial *partials; /* count for each data field that is its own twin; may be NULL unless it is a tree */
  /* Only under a walk that is not plain: the tree node that each run has reached, or GB_TREE_NONE. */
  guint32 *cursors;
};

/* Zeroed memory that lasts as long as @pivot. */
gpointer gb_pivot_allocate (GbPivot *pivot, gsize count, gsize size);
/* The first data field that aggregates the same cells in the same way, as a weight and its percentage do. */
guint gb_pivot_find_twin (const GbPivot *pivot, guint data_index);

/* @node has its parent, kind, key and name. */
guint64 gb_pivot_compute_path (const GbPivot *pivot, const GbNode *node);
/* A share becomes a percentage. */
GbValue gb_pivot_to_base_units (const GbPivot *pivot, GbValue value, GbType type, const GbNode *parent,
                                guint field);

/* What one child of a node covers. */
typedef struct
{
  GbNodeKind kind;
  gint64 key;
  guint32 first_run;
  guint32 n_runs;
  guint32 name;
  gboolean has_callees;
} GbShare;

/* The GbShares of @node's children, whose key is field @level. Under a walk that is not plain this reorders
 * @node's runs and rows and takes each run one step on, so it must be called only once for a node. */
GArray *gb_runs_share_out (GbRuns *runs, GbPivot *pivot, const GbNode *node, guint level);
