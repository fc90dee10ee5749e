#pragma once

#include "model/engine/gb-groups.h"
#include "model/engine/gb-key-memo.h"

/* The groups that one pass made. */
typedef struct
{
  GbGroupTable table;
  guint32 first_id;
  guint level;
} GbSplit;

/* What is kept for a measure that cannot merge. A group's partial result names a stretch of `order`. */
typedef struct
{
  GArray *cells; /* GbTimedCell */
  GArray *order;
} GbKeptCells;

typedef struct
{
  GbMeasure measure;
  gint partial;     /* its place in a group; -1 if it counts rows */
  gboolean is_twin; /* of an earlier one, which fills that place */
  GbKeptCells kept;
} GbGroupMeasure;

struct GbGroups
{
  GbSlice *slice;
  GbGroupKey *keys;
  const GbColumn **steps; /* the idleness, and then each key's column */
  guint n_keys;
  GbGroupMeasure *measures;
  guint n_measures;
  guint n_partials;

  GbGroup *tops;
  GPtrArray *all;
  GArray *splits; /* a group's `split` is 1 + the index of the one that has its children */
  GArray *children;
  GHashTable *common_cells; /* by column, a GArray with an item for each group */
  guint32 *spare_rows;      /* for each key: how many rows the next split may add unasked */
};

/* Makes the children of the groups that @parents labels with their own ids. Those are the @count of @ids. */
gboolean gb_groups_add_split (GbGroups *groups, const GbLabels *parents, const guint32 *ids, guint32 count,
                              guint level, GCancellable *cancellable, GError **error);

/* Makes the groups of @table, which it takes, the children of the @n_parents. */
void gb_groups_link_children (GbGroups *groups, const GbGroupTable *table, const guint32 *parents,
                              guint32 n_parents, guint level);

/* Adds the rows of @part to @total, which keeps its key and its parent. */
void gb_groups_add_up (const GbGroups *groups, GbGroup *total, const GbGroup *part);

/* How many of the first keys gb_groups_add_by_thread() should make the groups of; 0 if that would not pay. */
guint gb_groups_count_thread_keys (const GbGroups *groups);
gboolean gb_groups_add_by_thread (GbGroups *groups, const GbGroups *by_thread, guint n_keys, GError **error);

/* A hash of the first @n_keys and of @seed, or 0 as gb_column_identify() says. */
guint64 gb_groups_identify_keys (const GbGroups *groups, guint n_keys, guint64 seed);

/* What a GbLabels does to a block. @last, which may be NULL, then takes one more step from each label, by the
 * next key. @memos has one for each step, and that of the last steps is returned. */
GbKeyMemo *gb_labels_apply (const GbLabels *labels, GbBatch *batch, guint32 *states, GbKeyMemo *memos,
                            guint n_steps, GbKeyStepFunc last, gpointer user_data);
