/* Finds the group of each row, a key at a time. */
#include "model/base/gb-simd.h"
#include "model/engine/gb-groups-private.h"

/* In a group's label: some group below it has another. */
#define LEADS_ON (1u << 31)
/* In place of a row's group: the rest is its label. */
#define IS_SETTLED (1u << 31)
/* Most rows of a block repeat a few keys, whose labels are remembered. */
#define MEMO_BITS 9

/* Goes on at @id, or settles. */
static inline guint32
settle (guint32 id, guint32 label)
{
  return label & LEADS_ON ? id : label != 0 ? label | IS_SETTLED : 0;
}

GB_SIMD static void
choose_by_idleness (const gint64 *idle, const guint32 tops[GB_N_TOP_GROUPS], guint32 n_rows, guint32 *ids)
{
  const guint32 if_busy = tops[GB_BUSY];
  const guint32 if_idle = tops[GB_IDLE];
  const guint32 if_on_idle_thread = tops[GB_BUSY_ON_IDLE_THREAD];

  for (guint32 i = 0; idle == NULL && i < n_rows; i++)
    ids[i] = if_busy;
  for (guint32 i = 0; idle != NULL && i < n_rows; i++)
    ids[i] = if_busy ^ ((if_busy ^ if_idle) & -(guint32) (idle[i] == GB_IDLE)) ^
             ((if_busy ^ if_on_idle_thread) & -(guint32) (idle[i] == GB_BUSY_ON_IDLE_THREAD));
}

static void
start_at_top (const GbLabels *labels, GbBatch *batch, guint32 *ids)
{
  const GbGroups *groups = labels->groups;
  const guint32 n_rows = batch->n_rows;
  guint32 tops[GB_N_TOP_GROUPS];

  for (guint32 id = 1; id <= GB_N_TOP_GROUPS; id++)
    tops[id - 1] = settle (id, g_array_index (labels->by_group, guint32, id));
  choose_by_idleness (batch->table->idle != NULL ? gb_batch_get (batch, batch->table->idle) : NULL, tops,
                      n_rows, ids);
  for (const GbGroupKey *key = groups->keys; key < groups->keys + groups->n_keys; key++)
    {
      const gint64 *stacks = key->walker != NULL ? gb_batch_get (batch, key->column) : NULL;

      for (guint32 i = 0; stacks != NULL && i < n_rows; i++)
        if (stacks[i] == GB_NULL || gb_walker_start (key->walker, stacks[i]) == GB_TREE_NONE)
          ids[i] = 0;
    }
}

/* 0 if there is none. */
static inline guint32
find_child (const GbGroups *groups, guint32 parent, gint64 key)
{
  const guint32 number = ((const GbGroup *) groups->all->pdata[parent])->split;

  if (number == 0)
    return 0;

  const GbSplit *split = &g_array_index (groups->splits, GbSplit, number - 1);
  const guint32 index = *gb_group_table_probe (&split->table, gb_group_hash (parent, key), parent, key);

  return index != 0 ? split->first_id + index - 1 : 0;
}

static guint32
step_down (const GbLabels *labels, guint32 parent, gint64 key)
{
  const guint32 *by_group = (gconstpointer) labels->by_group->data;
  const guint32 child = find_child (labels->groups, parent, key);
  const guint32 own = child < labels->by_group->len ? by_group[child] : 0;

  return settle (child, own != 0 ? own : by_group[parent] & ~LEADS_ON);
}

static void
follow_key (const GbLabels *labels, const gint64 *keys, guint32 n_rows, guint32 *ids)
{
  struct
  {
    gint64 key;
    guint32 parent;
    guint32 next;
  } memos[1 << MEMO_BITS];

  memset (memos, 0, sizeof memos);
  for (guint32 i = 0; i < n_rows; i++)
    {
      const guint32 parent = ids[i];
      const gint64 key = keys != NULL ? keys[i] : GB_NULL;
      const guint32 at = ((guint32) key + (parent << 20)) * 0x9e3779b1U >> (32 - MEMO_BITS);

      if (parent & IS_SETTLED)
        continue;
      if (memos[at].key != key || memos[at].parent != parent)
        {
          memos[at].key = key;
          memos[at].parent = parent;
          memos[at].next = step_down (labels, parent, key);
        }
      ids[i] = memos[at].next;
    }
}

GB_SIMD static void
clear_marks (guint32 *ids, guint32 n_rows)
{
  for (guint32 i = 0; i < n_rows; i++)
    ids[i] &= ~IS_SETTLED;
}

static void
label_rows (const GbLabeler *labeler, GbBatch *batch, guint32 *ids)
{
  const GbLabels *labels = (const GbLabels *) labeler;

  start_at_top (labels, batch, ids);
  gb_batch_keep_labelled (batch, ids);
  for (guint level = 0; level < labels->n_levels && batch->n_rows > 0; level++)
    {
      const GbColumn *column = labels->groups->keys[level].column;

      follow_key (labels, column != NULL ? gb_batch_get (batch, column) : NULL, batch->n_rows, ids);
      gb_batch_keep_labelled (batch, ids);
    }
  clear_marks (ids, batch->n_rows);
}

guint32
gb_groups_find_row (const GbGroups *groups, guint32 row, guint level)
{
  gint64 cell;

  if (!gb_slice_has_row (groups->slice, row) ||
      !gb_slice_read_cell (groups->slice, groups->slice->table->idle, row, &cell, NULL))
    return 0;

  guint32 id = 1 + ((guint64) cell < GB_N_TOP_GROUPS ? cell : GB_BUSY);

  for (guint i = 0; i <= level && id != 0; i++)
    id = gb_slice_read_cell (groups->slice, groups->keys[i].column, row, &cell, NULL)
           ? find_child (groups, id, cell)
           : 0;
  return id;
}

void
gb_labels_init (GbLabels *labels, const GbGroups *groups)
{
  *labels = (GbLabels){ { label_rows }, groups, g_array_new (FALSE, TRUE, sizeof (guint32)) };
  g_array_set_size (labels->by_group, GB_N_TOP_GROUPS + 1);
}

void
gb_labels_clear (GbLabels *labels)
{
  g_clear_pointer (&labels->by_group, g_array_unref);
}

/* Marks the way to the children of @id. Returns how many keys lie above them. */
static guint
lead_through (GbLabels *labels, guint32 id)
{
  const guint32 parent = ((const GbGroup *) labels->groups->all->pdata[id])->parent;
  const guint n_above = parent != 0 ? lead_through (labels, parent) + 1 : 0;
  guint32 *by_group = (gpointer) labels->by_group->data;

  by_group[id] = (by_group[id] != 0 ? by_group[id] : by_group[parent]) | LEADS_ON;
  return n_above;
}

void
gb_labels_set (GbLabels *labels, guint32 id, guint32 label)
{
  if (id >= labels->by_group->len)
    g_array_set_size (labels->by_group, gb_groups_count (labels->groups));

  guint32 *by_group = (gpointer) labels->by_group->data;
  const guint32 parent =
    id > GB_N_TOP_GROUPS ? ((const GbGroup *) labels->groups->all->pdata[id])->parent : 0;

  by_group[id] = (by_group[id] & LEADS_ON) | label;
  if (parent != 0 && !(by_group[parent] & LEADS_ON))
    {
      const guint n_levels = lead_through (labels, parent) + 1;

      labels->n_levels = MAX (labels->n_levels, n_levels);
    }
}

void
gb_labels_set_ids (GbLabels *labels)
{
  for (guint32 id = 1, count = gb_groups_count (labels->groups); id < count; id++)
    gb_labels_set (labels, id, id);
}
