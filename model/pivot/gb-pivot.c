#include "model/pivot/gb-pivot.h"

#include "model/base/gb-platform.h"
#include "model/base/gb-sort.h"
#include "model/pivot/gb-order.h"
#include "model/pivot/gb-pivot-private.h"

#define CHILDREN_PER_TASK 16
#define FETCH_DISTANCE 16

static guint
count_data (const GbPivot *pivot)
{
  return pivot->layout.n_fields - pivot->layout.n_keys;
}

static gsize
get_node_size (const GbPivot *pivot)
{
  return sizeof (GbNode) + count_data (pivot) * sizeof (GbValue);
}

gpointer
gb_pivot_allocate (GbPivot *pivot, gsize count, gsize size)
{
  gpointer memory = gb_platform_new_array (count, size);

  g_mutex_lock (&pivot->memory_lock);
  g_ptr_array_add (pivot->memory, memory);
  g_mutex_unlock (&pivot->memory_lock);
  return memory;
}

static void
count_rows (const GbPivot *pivot, GbNode *node)
{
  GbGroup *const *all = gb_groups_list (pivot->groups);
  guint32 counts[GB_N_TOP_GROUPS] = { 0 };

  for (guint32 i = 0; i < node->n_groups; i++)
    {
      __builtin_prefetch (all[node->groups[MIN (i + FETCH_DISTANCE, node->n_groups - 1)]]);
      counts[all[node->groups[i]]->idleness] += all[node->groups[i]]->n_rows;
    }
  node->n_work_rows = counts[GB_BUSY] + counts[GB_BUSY_ON_IDLE_THREAD];
  node->n_rows = node->n_work_rows + counts[GB_IDLE];
  node->has_idle_rows = counts[GB_IDLE] > 0;
  node->has_work = node->n_work_rows > 0 || node->n_rows == 0;
  node->is_idle = node->has_idle_rows && counts[GB_BUSY] == 0;
}

static void
measure_node (const GbPivot *pivot, GbNode *node)
{
  const GbNode *parent = node->parent;

  /* Most frames are their caller's only callee. */
  if (parent != NULL && parent->has_callees && parent->n_groups == node->n_groups)
    {
      node->n_rows = parent->n_rows;
      node->n_work_rows = parent->n_work_rows;
      node->has_idle_rows = parent->has_idle_rows;
      node->has_work = parent->has_work;
      node->is_idle = parent->is_idle;
    }
  else
    count_rows (pivot, node);
  for (guint i = 0; i < count_data (pivot); i++)
    node->values[i] = parent != NULL && parent->n_rows == node->n_rows
                        ? parent->values[i]
                        : gb_groups_measure (pivot->groups, i, node->groups, node->n_groups, TRUE);
}

/* The groups into which the @n_parents were split, sorted by key. */
static guint32 *
list_subgroups (GbPivot *pivot, const guint32 *parents, guint32 n_parents, guint32 *count)
{
  GbGroup *const *all = gb_groups_list (pivot->groups);

  *count = 0;
  for (guint32 i = 0; i < n_parents; i++)
    *count += all[parents[i]]->n_children;

  g_autofree guint64 *keys = gb_platform_new_array (*count, sizeof (guint64));
  guint32 *groups = gb_pivot_allocate (pivot, *count, sizeof (guint32));

  for (guint32 i = 0, done = 0; i < n_parents; done += all[parents[i++]]->n_children)
    memcpy (groups + done, gb_groups_get_children (pivot->groups, all[parents[i]]),
            all[parents[i]]->n_children * sizeof (guint32));
  /* An empty key becomes 0. The sort is fast if the keys differ in few bits. */
  for (guint32 i = 0; i < *count; i++)
    {
      const guint64 key = all[groups[i]]->key;

      keys[i] = key == (guint64) GB_NULL ? 0 : key + (key < (guint64) GB_NULL);
    }
  gb_sort_by_key (keys, groups, *count);
  return groups;
}

static GbPivot *
allocate_pivot (GbSlice *slice, const GbLayout *layout)
{
  GbPivot *pivot = g_atomic_rc_box_new0 (GbPivot);

  pivot->slice = gb_slice_ref (slice);
  pivot->memory = g_ptr_array_new_with_free_func (g_free);
  g_mutex_init (&pivot->memory_lock);
  pivot->measures = gb_pivot_allocate (pivot, layout->n_fields, sizeof (GbMeasure));
  pivot->walkers = gb_pivot_allocate (pivot, layout->n_keys, sizeof (GbWalker *));
  pivot->most_listed = G_MAXUINT32;
  gb_layout_copy (&pivot->layout, layout);
  return pivot;
}

static gboolean
add_walker (GbPivot *pivot, guint level, GError **error)
{
  const GbField *key = &pivot->layout.fields[level];
  GbSlice *slice = pivot->slice;
  gint64 cell;

  /* Reading any cell builds the tree. */
  if (slice->source->count > 0 && !gb_slice_read_cell (slice, key->column, 0, &cell, error))
    return FALSE;
  pivot->walkers[level] = gb_walker_new (key->walk, gb_forest_get_tree (slice->forest, key->column),
                                         gb_trace_get_strings (slice->trace));
  return TRUE;
}

static GbGroups *
make_groups (const GbPivot *pivot, GCancellable *cancellable, GError **error)
{
  const GbLayout *layout = &pivot->layout;
  g_autofree GbGroupKey *keys = g_new0 (GbGroupKey, layout->n_keys + 1);

  for (guint i = 0; i < layout->n_keys; i++)
    keys[i] = (GbGroupKey){ layout->fields[i].column,
                            gb_walk_has_focus (layout->fields[i].walk.kind) ? pivot->walkers[i] : NULL };
  return gb_groups_new (pivot->slice, keys, MAX (layout->n_keys, 1), pivot->measures + layout->n_keys,
                        count_data (pivot), cancellable, error);
}

GbPivot *
gb_pivot_new (GbSlice *slice, const GbLayout *layout, GCancellable *cancellable, GError **error)
{
  static const guint32 tops[GB_N_TOP_GROUPS] = { 1, 2, 3 };
  g_autoptr (GbPivot) pivot = allocate_pivot (slice, layout);
  const int weight = gb_layout_find_weight (layout);

  pivot->span = gb_table_get_span (slice->table, weight >= 0 ? layout->fields[weight].column : NULL);
  for (guint i = 0; i < layout->n_fields; i++)
    {
      pivot->measures[i] =
        gb_measure_new (slice->trace, layout->fields[i].column, layout->fields[i].aggregate);
      if (i < layout->n_keys && layout->fields[i].walk.kind != GB_WALK_PLAIN && !add_walker (pivot, i, error))
        return NULL;
    }
  pivot->groups = make_groups (pivot, cancellable, error);
  if (pivot->groups == NULL)
    return NULL;
  pivot->root = gb_pivot_allocate (pivot, 1, get_node_size (pivot));
  pivot->root->holds_rows = layout->n_keys == 0;
  pivot->root->groups = list_subgroups (pivot, tops, GB_N_TOP_GROUPS, &pivot->root->n_groups);
  measure_node (pivot, pivot->root);
  return g_steal_pointer (&pivot);
}

GbPivot *
gb_pivot_new_custom (GbCustomPivot *custom, GbNode *root, GbSlice *slice, const GbLayout *layout)
{
  GbPivot *pivot = allocate_pivot (slice, layout);

  pivot->custom = custom;
  pivot->root = root;
  return pivot;
}

static void
read_keys (GbBatch *batch, const guint32 *labels, guint thread, gpointer user_data)
{
  const GbLayout *layout = user_data;

  /* One row reads its whole chunk. */
  gb_batch_move_within (batch, batch->chunk, 0, 1);
  for (guint i = 1; i < layout->n_keys; i++)
    gb_batch_get (batch, layout->fields[i].column);
}

gboolean
gb_pivot_check_keys (GbPivot *pivot, GCancellable *cancellable, GError **error)
{
  return pivot->layout.n_keys <= 1 ||
         gb_pass_run (&(GbPass){ pivot->slice, .cancellable = cancellable, .is_unordered = TRUE }, read_keys,
                      NULL, &pivot->layout, error);
}

GbPivot *
gb_pivot_ref (GbPivot *pivot)
{
  return g_atomic_rc_box_acquire (pivot);
}

static void
clear_pivot (gpointer data)
{
  GbPivot *pivot = data;

  g_clear_pointer (&pivot->groups, gb_groups_free);
  for (guint i = 0; i < pivot->layout.n_keys; i++)
    g_clear_pointer (&pivot->walkers[i], gb_walker_free);
  if (pivot->custom != NULL)
    pivot->custom->free (pivot->custom);
  g_ptr_array_unref (pivot->memory);
  g_mutex_clear (&pivot->memory_lock);
  gb_layout_clear (&pivot->layout);
  gb_slice_unref (pivot->slice);
}

void
gb_pivot_unref (GbPivot *pivot)
{
  g_atomic_rc_box_release_full (pivot, clear_pivot);
}

/* The children of one node, while they are made. */
typedef struct
{
  const GbPivot *pivot;
  GbNode **children;
  guint32 *groups;
  guint32 *cursors;
  const GArray *portions;
} Siblings;

static gboolean
fill_children (guint task, guint thread, gpointer data)
{
  const Siblings *siblings = data;

  for (guint i = task * CHILDREN_PER_TASK; i < MIN ((task + 1) * CHILDREN_PER_TASK, siblings->portions->len);
       i++)
    {
      const GbPortion *portion = &g_array_index (siblings->portions, GbPortion, i);
      GbNode *child = siblings->children[i];

      child->kind = portion->kind;
      child->key = portion->key;
      child->name = portion->name;
      child->path = gb_pivot_compute_path (siblings->pivot, child);
      child->has_callees = portion->has_callees;
      child->holds_rows = !child->has_callees && child->level + 1 == siblings->pivot->layout.n_keys;
      child->groups = siblings->groups + portion->first;
      child->cursors = siblings->cursors != NULL ? siblings->cursors + portion->first : NULL;
      child->n_groups = portion->count;
      measure_node (siblings->pivot, child);
    }
  return TRUE;
}

/* Whether its children are by the next key. */
static gboolean
needs_subgroups (const GbNode *node)
{
  return node->parent != NULL && !node->has_callees && !node->holds_rows;
}

static void
add_up_idle_children (GbPivot *pivot, GbNode *node)
{
  if (!node->has_idle_rows || node->is_idle)
    return;
  node->idle_amounts = gb_pivot_allocate (pivot, count_data (pivot) + 1, sizeof (double));
  for (guint32 i = 0; i < node->n_children; i++)
    for (guint field = 0; node->children[i]->is_idle && field < count_data (pivot); field++)
      node->idle_amounts[field] += gb_value_to_double (node->children[i]->values[field]);
}

static void
make_children (GbPivot *pivot, GbNode *node)
{
  const guint level = node->level + needs_subgroups (node);
  Siblings siblings = { pivot, NULL, node->groups, node->cursors };
  guint32 n_groups = node->n_groups;

  if (needs_subgroups (node))
    siblings.groups = list_subgroups (pivot, node->groups, node->n_groups, &n_groups);
  if (!node->has_callees)
    siblings.cursors =
      pivot->walkers[level] != NULL ? gb_pivot_allocate (pivot, n_groups, sizeof (guint32)) : NULL;

  g_autoptr (GArray) portions =
    gb_pivot_divide (pivot, node, level, siblings.groups, siblings.cursors, n_groups);
  GbNode **children = gb_pivot_allocate (pivot, portions->len, sizeof (GbNode *) + get_node_size (pivot));
  char *storage = (char *) (children + portions->len);

  for (guint i = 0; i < portions->len; i++)
    {
      children[i] = (GbNode *) (storage + i * get_node_size (pivot));
      children[i]->parent = node;
      children[i]->level = level;
    }
  siblings.children = children;
  siblings.portions = portions;
  gb_parallel_for_items ((portions->len + CHILDREN_PER_TASK - 1) / CHILDREN_PER_TASK, n_groups, fill_children,
                         &siblings);
  gb_order_nodes (pivot, children, portions->len);
  for (guint i = 0; i < portions->len; i++)
    children[i]->place = i;
  node->children = children;
  node->n_children = portions->len;
  add_up_idle_children (pivot, node);
  node->is_open = TRUE;
}

gboolean
gb_pivot_needs_pass (const GbPivot *pivot, const GbNode *node)
{
  if (node->is_open || pivot->custom != NULL)
    return FALSE;
  for (guint32 i = 0; needs_subgroups (node) && i < node->n_groups; i++)
    if (gb_groups_list (pivot->groups)[node->groups[i]]->split == 0)
      return TRUE;
  return node->holds_rows;
}

static gboolean
split_groups (const GbPivot *pivot, const GPtrArray *nodes, GCancellable *cancellable, GError **error)
{
  g_autoptr (GArray) ids = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint level = 0; level + 1 < pivot->layout.n_keys; level++)
    {
      for (guint i = 0; i < nodes->len; i++)
        {
          const GbNode *node = nodes->pdata[i];

          if (node->level == level && needs_subgroups (node))
            g_array_append_vals (ids, node->groups, node->n_groups);
        }
      if (!gb_groups_split (pivot->groups, (gconstpointer) ids->data, ids->len, level, cancellable, error))
        return FALSE;
      g_array_set_size (ids, 0);
    }
  return TRUE;
}

typedef struct
{
  GbPivot *pivot;
  const GPtrArray *parents;
  GCancellable *cancellable;
} Opening;

static gboolean
open_parent (guint index, guint thread, gpointer data)
{
  const Opening *opening = data;

  make_children (opening->pivot, opening->parents->pdata[index]);
  return !g_cancellable_is_cancelled (opening->cancellable);
}

gboolean
gb_pivot_open_all (GbPivot *pivot, const GPtrArray *nodes, GCancellable *cancellable, GError **error)
{
  g_autoptr (GPtrArray) parents = g_ptr_array_new ();
  g_autoptr (GPtrArray) holders = g_ptr_array_new ();
  gsize n_groups = 0;

  for (guint i = 0; i < nodes->len; i++)
    {
      GbNode *node = nodes->pdata[i];

      if (node->is_open)
        continue;
      if (pivot->custom == NULL)
        g_ptr_array_add (node->holds_rows ? holders : parents, node);
      else if (!pivot->custom->open (pivot->custom, node, cancellable, error))
        return FALSE;
      n_groups += needs_subgroups (node) ? node->n_rows : node->n_groups;
    }
  if (!split_groups (pivot, parents, cancellable, error) ||
      (holders->len > 0 && !gb_pivot_list_rows (pivot, holders, cancellable, error)))
    return FALSE;
  gb_parallel_for_items (parents->len, n_groups, open_parent, &(Opening){ pivot, parents, cancellable });
  return !g_cancellable_set_error_if_cancelled (cancellable, error);
}

gboolean
gb_pivot_open (GbPivot *pivot, GbNode *node, GCancellable *cancellable, GError **error)
{
  return node->is_open ||
         gb_pivot_open_all (pivot, &(GPtrArray){ (gpointer[]){ node }, 1 }, cancellable, error);
}

GbValue
gb_pivot_to_base_units (const GbPivot *pivot, GbValue value, GbType type, const GbNode *parent, guint field)
{
  if (value.kind == GB_VALUE_EMPTY || !gb_type_is_share (type))
    return value;

  double whole = gb_slice_get_cpu_time_ns (pivot->slice);

  if (type == GB_TYPE_PARENT_SHARE)
    whole = field < pivot->layout.n_keys
              ? 0
              : gb_value_to_double (parent->values[field - pivot->layout.n_keys]) -
                  (parent->idle_amounts != NULL ? parent->idle_amounts[field - pivot->layout.n_keys] : 0);
  return whole != 0 ? gb_value_from_real (100 * gb_value_to_double (value) / whole)
                    : gb_value_from_cell (GB_NULL);
}

GbValue
gb_pivot_get_value (const GbPivot *pivot, const GbNode *node, guint field)
{
  const GbMeasure *measure = &pivot->measures[field];

  if (node->parent == NULL && node->n_children > 1 && measure->column->has_no_total &&
      !gb_measure_counts_rows (measure))
    return gb_value_from_cell (GB_NULL);
  const GbType type = gb_aggregate_get_result_type (measure->aggregate, measure->type);
  const GbValue value = node->values[field - pivot->layout.n_keys];

  /* Beside rows that work, those of Idle have no share of their parent, and do not lessen the others'. */
  if (type == GB_TYPE_PARENT_SHARE && node->parent == NULL)
    return gb_value_to_double (value) != 0 ? gb_value_from_real (100) : gb_value_from_cell (GB_NULL);
  if (type == GB_TYPE_PARENT_SHARE && node->is_idle && !node->parent->is_idle)
    return gb_value_from_cell (GB_NULL);
  return gb_pivot_to_base_units (pivot, value, type, node->parent, field);
}

GbValue
gb_pivot_measure_nodes (const GbPivot *pivot, const GbNode *const *nodes, guint count, guint field,
                        gboolean with_idle)
{
  if (count == 1 && (with_idle || !nodes[0]->has_idle_rows))
    return nodes[0]->values[field - pivot->layout.n_keys];

  g_autoptr (GArray) ids = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint i = 0; i < count; i++)
    g_array_append_vals (ids, nodes[i]->groups, nodes[i]->n_groups);
  return gb_groups_measure (pivot->groups, field - pivot->layout.n_keys, (gconstpointer) ids->data, ids->len,
                            with_idle);
}

void
gb_node_label_rows (const GbNode *node, GbLabels *labels, guint32 label)
{
  /* That needs no key to be read. */
  for (guint32 top = 1; node->parent == NULL && top <= GB_N_TOP_GROUPS; top++)
    gb_labels_set (labels, top, label);
  for (guint32 i = 0; node->parent != NULL && i < node->n_groups; i++)
    gb_labels_set (labels, node->groups[i], label);
}
