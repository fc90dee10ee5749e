#include "model/pivot/gb-pivot.h"

#include "model/base/gb-parallel.h"
#include "model/base/gb-platform.h"
#include "model/pivot/gb-grouping.h"
#include "model/pivot/gb-order.h"
#include "model/pivot/gb-runs.h"

static guint
count_data (const GbPivot *pivot)
{
  return pivot->layout.n_fields - pivot->layout.n_keys;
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

guint
gb_pivot_find_twin (const GbPivot *pivot, guint data_index)
{
  const GbMeasure *measures = pivot->measures + pivot->layout.n_keys;
  const GbMeasure *wanted = &measures[data_index];
  guint twin = 0;

  while (measures[twin].cells != wanted->cells || measures[twin].starts != wanted->starts ||
         measures[twin].ends != wanted->ends || measures[twin].aggregate != wanted->aggregate ||
         (measures[twin].type != wanted->type &&
          (wanted->aggregate != GB_AGGREGATE_SUM || wanted->type == GB_TYPE_VARIANT ||
           measures[twin].type == GB_TYPE_VARIANT)))
    twin++;
  return twin;
}

static gsize
get_node_size (const GbPivot *pivot)
{
  return sizeof (GbNode) + count_data (pivot) * sizeof (GbValue);
}

static GbValue
merge_runs (const GbPivot *pivot, const GbRuns *runs, guint32 first, guint32 count, guint data_index)
{
  const GbMeasure *measure = &pivot->measures[pivot->layout.n_keys + data_index];
  const GbPartial *partials =
    runs->partials + (gsize) gb_pivot_find_twin (pivot, data_index) * runs->count + first;
  GbPartial total = { 0 };

  for (guint32 i = 0; i < count; i++)
    gb_measure_merge (measure, &total, &partials[i]);
  return gb_measure_finish (measure, &total);
}

static void
note_idleness (const GbPivot *pivot, GbNode *node)
{
  const gboolean may_be_idle = pivot->idle != NULL && (node->parent == NULL || node->parent->has_idle_rows);
  guint seen = may_be_idle ? 0 : 1 << GB_BUSY;

  for (guint32 i = 0; may_be_idle && i < node->n_rows && (~seen & (1 << GB_BUSY | 1 << GB_IDLE)) != 0; i++)
    seen |= 1 << pivot->idle[pivot->rows[node->first + i]];
  node->has_idle_rows = (seen & 1 << GB_IDLE) != 0;
  node->has_work = (seen & ~(1 << GB_IDLE)) != 0;
  node->is_idle = node->has_idle_rows && (seen & 1 << GB_BUSY) == 0;
}

void
gb_pivot_list_work (const GbPivot *pivot, const GbNode *node, GArray *rows)
{
  for (const guint32 *row = pivot->rows + node->first; row < pivot->rows + node->first + node->n_rows; row++)
    if (!gb_pivot_is_idle (pivot, *row))
      g_array_append_val (rows, *row);
}

static void
measure_child (const GbPivot *pivot, GbNode *node, const GbRuns *runs, const GbShare *share)
{
  if (node->parent->n_rows == node->n_rows)
    {
      memcpy (node->values, node->parent->values, count_data (pivot) * sizeof (GbValue));
      node->is_idle = node->parent->is_idle;
      node->has_idle_rows = node->parent->has_idle_rows;
      node->has_work = node->parent->has_work;
      return;
    }
  for (guint i = 0; i < count_data (pivot); i++)
    {
      const GbMeasure *measure = &pivot->measures[pivot->layout.n_keys + i];

      node->values[i] = runs->partials != NULL && gb_measure_can_merge (measure)
                          ? merge_runs (pivot, runs, share->first_run, share->n_runs, i)
                          : gb_measure_compute (measure, pivot->rows + node->first, node->n_rows);
    }
  note_idleness (pivot, node);
}

static gboolean
measure_root (guint data_index, guint thread, gpointer data)
{
  const GbPivot *pivot = data;

  const GbMeasure *measure = &pivot->measures[pivot->layout.n_keys + data_index];
  const GbRuns *runs = pivot->root_runs;

  pivot->root->values[data_index] = runs != NULL && runs->partials != NULL && gb_measure_can_merge (measure)
                                      ? merge_runs (pivot, runs, 0, runs->count, data_index)
                                      : gb_measure_compute (measure, pivot->rows, pivot->root->n_rows);
  return TRUE;
}

static void
build_stack_tree (gpointer trace)
{
  gb_trace_look_up (trace, GB_LOOKUP_STACK_NODE, NULL, 0, NULL);
}

static gboolean
is_put_off (const GbPivot *pivot, guint field)
{
  return field >= pivot->n_loaded_keys && field < pivot->layout.n_keys &&
         pivot->layout.fields[field].walk.kind == GB_WALK_PLAIN;
}

static gboolean
load_fields (GbPivot *pivot, GCancellable *cancellable, GError **error)
{
  GbSlice *slice = pivot->slice;
  const GbLayout *layout = &pivot->layout;
  g_autofree const GbColumn **columns = g_new0 (const GbColumn *, layout->n_fields + 1);
  GbSubtask *building = NULL;

  /* The first use of stacks builds their tree, mostly on one core. The other columns are read meanwhile. */
  for (guint i = 0; i < layout->n_fields; i++)
    if (layout->fields[i].column->lookups[0] != GB_LOOKUP_STACK_NODE ||
        gb_trace_get_stack_tree (slice->trace) != NULL)
      columns[i] = is_put_off (pivot, i) ? NULL : layout->fields[i].column;
    else if (building == NULL && slice->n_rows > 0 && !is_put_off (pivot, i))
      building = gb_subtask_start (build_stack_tree, slice->trace);

  gboolean is_loaded = gb_slice_load_all (slice, columns, layout->n_fields, cancellable, error);

  gb_subtask_finish (&building);
  pivot->idle = gb_slice_get_idle (slice);
  for (guint i = 0; is_loaded && i < layout->n_fields; i++)
    {
      const GbField *field = &layout->fields[i];
      GbMeasure *measure = &pivot->measures[i];

      if (is_put_off (pivot, i))
        *measure = (GbMeasure){ field->aggregate, field->column->type };
      else if (measure->cells == NULL)
        is_loaded = gb_measure_init (measure, slice, field->column, field->aggregate, cancellable, error);
    }
  return is_loaded;
}

static gboolean
load_keys (GbPivot *pivot, guint count, GCancellable *cancellable, GError **error)
{
  const guint n_before = pivot->n_loaded_keys;

  if (MIN (count, pivot->layout.n_keys) <= n_before)
    return TRUE;
  pivot->n_loaded_keys = count;
  if (!load_fields (pivot, cancellable, error))
    pivot->n_loaded_keys = n_before;
  return pivot->n_loaded_keys == count;
}

gboolean
gb_pivot_load_keys (GbPivot *pivot, GCancellable *cancellable, GError **error)
{
  return load_keys (pivot, pivot->layout.n_keys, cancellable, error);
}

static gboolean
has_focus (const GbPivot *pivot, guint32 row)
{
  for (guint i = 0; i < pivot->layout.n_keys; i++)
    if (gb_walk_has_focus (pivot->layout.fields[i].walk.kind) &&
        (pivot->measures[i].cells[row] == GB_NULL ||
         gb_walker_start (pivot->walkers[i], pivot->measures[i].cells[row]) == GB_TREE_NONE))
      return FALSE;
  return TRUE;
}

static gboolean
list_chunk_of_rows (guint index, guint thread, gpointer data)
{
  const GbPivot *pivot = data;
  const GbSlice slice = *pivot->slice;
  const guint32 end = MIN (((guint64) index + 1) * GB_CHUNK_ROWS, slice.n_kept);
  guint32 *rows = pivot->rows;

  for (guint32 i = index * GB_CHUNK_ROWS; i < end; i++)
    rows[i] = gb_slice_get_kept (&slice, i);
  return TRUE;
}

/* Returns how many the root has. The others go last, so that the rows stay a permutation of the slice. */
static guint32
list_rows (GbPivot *pivot)
{
  gboolean keeps_all = TRUE;
  guint32 count = 0;
  guint32 first_hidden = pivot->slice->n_kept;

  for (guint i = 0; i < pivot->layout.n_keys; i++)
    {
      GbWalk walk = pivot->layout.fields[i].walk;

      if (walk.kind != GB_WALK_PLAIN)
        pivot->walkers[i] = gb_walker_new (walk, pivot->measures[i].tree, pivot->measures[i].strings);
      keeps_all &= !gb_walk_has_focus (walk.kind);
    }
  const GbSlice slice = *pivot->slice;

  pivot->rows = gb_pivot_allocate (pivot, slice.n_kept, sizeof (guint32));
  if (keeps_all)
    {
      gb_parallel_for_items (slice.n_kept / GB_CHUNK_ROWS + 1, slice.n_kept, list_chunk_of_rows, pivot);
      return slice.n_kept;
    }
  for (guint32 i = 0; i < slice.n_kept; i++)
    {
      const guint32 row = gb_slice_get_kept (&slice, i);

      pivot->rows[has_focus (pivot, row) ? count++ : --first_hidden] = row;
    }
  return count;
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
  gb_layout_copy (&pivot->layout, layout);
  pivot->n_loaded_keys = layout->n_keys;
  return pivot;
}

static GbPivot *
new_pivot (GbSlice *slice, const GbLayout *layout, gboolean is_lazy, GCancellable *cancellable,
           GError **error)
{
  g_autoptr (GbPivot) pivot = allocate_pivot (slice, layout);

  if (is_lazy)
    pivot->n_loaded_keys = 1;
  if (!load_fields (pivot, cancellable, error))
    return NULL;

  pivot->root = gb_pivot_allocate (pivot, 1, get_node_size (pivot));
  pivot->root->n_rows = list_rows (pivot);
  pivot->root->holds_rows = layout->n_keys == 0;
  /* The totals then come from those of the first groups, with no pass of their own. */
  if (layout->n_keys > 0 && (pivot->root_runs = gb_grouping_cut (pivot, pivot->root, 0, cancellable)) == NULL)
    {
      g_cancellable_set_error_if_cancelled (cancellable, error);
      return NULL;
    }
  gb_parallel_for_items (count_data (pivot), pivot->root->n_rows, measure_root, pivot);

  note_idleness (pivot, pivot->root);
  return g_steal_pointer (&pivot);
}

GbPivot *
gb_pivot_new (GbSlice *slice, const GbLayout *layout, GCancellable *cancellable, GError **error)
{
  return new_pivot (slice, layout, FALSE, cancellable, error);
}

GbPivot *
gb_pivot_new_lazily (GbSlice *slice, const GbLayout *layout, GCancellable *cancellable, GError **error)
{
  return new_pivot (slice, layout, TRUE, cancellable, error);
}

GbPivot *
gb_pivot_new_custom (GbCustomPivot *custom, GbNode *root, GbSlice *slice, const GbLayout *layout)
{
  GbPivot *pivot = allocate_pivot (slice, layout);

  pivot->custom = custom;
  pivot->root = root;
  return pivot;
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

static void
fill_child (const GbPivot *pivot, GbNode *child, GbRuns *runs, const GbShare *share)
{
  child->kind = share->kind;
  child->key = share->key;
  child->name = share->name;
  child->path = gb_pivot_compute_path (pivot, child);
  child->first = runs->firsts[share->first_run];
  child->n_rows = runs->firsts[share->first_run + share->n_runs] - child->first;
  child->has_callees = share->has_callees;
  child->holds_rows = !child->has_callees && child->level + 1 == pivot->layout.n_keys;
  if (runs->is_tree)
    {
      child->runs = runs;
      child->first_run = share->first_run;
      child->n_runs = share->n_runs;
    }
  measure_child (pivot, child, runs, share);
}

typedef struct
{
  GbPivot *pivot;
  GbNode **children;
  GCancellable *cancellable;
  GbRuns *runs;
  const GArray *shares;
} Family;

#define CHILDREN_PER_TASK 16

static gboolean
fill_children (guint task, guint thread, gpointer data)
{
  const Family *family = data;

  for (guint i = task * CHILDREN_PER_TASK; i < MIN ((task + 1) * CHILDREN_PER_TASK, family->shares->len); i++)
    {
      if (g_cancellable_is_cancelled (family->cancellable))
        return FALSE;
      fill_child (family->pivot, family->children[i], family->runs,
                  &g_array_index (family->shares, GbShare, i));
    }
  return TRUE;
}

static gboolean
make_children (GbPivot *pivot, GbNode *node, GCancellable *cancellable, GError **error)
{
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return FALSE;

  guint level = node->kind == GB_NODE_ROOT ? 0 : node->level + !node->has_callees;
  GbRuns *runs = node->parent == NULL ? pivot->root_runs
                 : node->has_callees  ? node->runs
                                      : gb_grouping_cut (pivot, node, level, cancellable);

  if (runs == NULL)
    return !g_cancellable_set_error_if_cancelled (cancellable, error);
  g_autoptr (GArray) shares = gb_runs_share_out (runs, pivot, node, level);
  GbNode **children = gb_pivot_allocate (pivot, shares->len, sizeof (GbNode *) + get_node_size (pivot));
  char *storage = (char *) (children + shares->len);

  for (guint i = 0; i < shares->len; i++)
    {
      children[i] = (GbNode *) (storage + i * get_node_size (pivot));
      children[i]->parent = node;
      children[i]->level = level;
    }

  /* A step of a walk cannot be taken again. */
  Family family = { pivot, children, runs->cursors == NULL ? cancellable : NULL, runs, shares };

  if (!gb_parallel_for_items ((shares->len + CHILDREN_PER_TASK - 1) / CHILDREN_PER_TASK, node->n_rows,
                              fill_children, &family))
    return !g_cancellable_set_error_if_cancelled (cancellable, error);

  gb_order_nodes (pivot, children, shares->len);
  for (guint i = 0; i < shares->len; i++)
    children[i]->place = i;
  node->children = children;
  node->n_children = shares->len;
  return TRUE;
}

gboolean
gb_pivot_open (GbPivot *pivot, GbNode *node, GCancellable *cancellable, GError **error)
{
  if (pivot->custom != NULL)
    return node->is_open || pivot->custom->open (pivot->custom, node, cancellable, error);
  if (!node->is_open &&
      (node->parent == NULL || load_keys (pivot, node->level + 1 + !node->has_callees, cancellable, error)))
    node->is_open = node->holds_rows
                      ? gb_order_rows (pivot, pivot->rows + node->first, node->n_rows, cancellable, error)
                      : make_children (pivot, node, cancellable, error);
  return node->is_open;
}

static gboolean
open_child (guint index, guint thread, gpointer data)
{
  const Family *family = data;

  return family->children[index]->holds_rows ||
         gb_pivot_open (family->pivot, family->children[index], family->cancellable, NULL);
}

gboolean
gb_pivot_open_children (GbPivot *pivot, const GbNode *node, guint32 count, GCancellable *cancellable,
                        GError **error)
{
  if (!gb_pivot_load_keys (pivot, cancellable, error))
    return FALSE;
  return gb_parallel_for_items (MIN (count, node->n_children), node->n_rows, open_child,
                                &(Family){ pivot, node->children, cancellable }) ||
         !g_cancellable_set_error_if_cancelled (cancellable, error);
}

GbValue
gb_pivot_to_base_units (const GbPivot *pivot, GbValue value, GbType type, const GbNode *parent, guint field)
{
  if (value.kind == GB_VALUE_EMPTY || !gb_type_is_share (type))
    return value;

  double whole = gb_slice_get_cpu_time_ns (pivot->slice);

  if (type == GB_TYPE_PARENT_SHARE)
    whole =
      field >= pivot->layout.n_keys ? gb_value_to_double (parent->values[field - pivot->layout.n_keys]) : 0;
  return whole != 0 ? gb_value_from_real (100 * gb_value_to_double (value) / whole)
                    : gb_value_from_cell (GB_NULL);
}

GbValue
gb_pivot_get_value (const GbPivot *pivot, const GbNode *node, guint field)
{
  const GbMeasure *measure = &pivot->measures[field];

  return gb_pivot_to_base_units (pivot, node->values[field - pivot->layout.n_keys],
                                 gb_aggregate_get_result_type (measure->aggregate, measure->type),
                                 node->parent != NULL ? node->parent : node, field);
}

GbValue
gb_pivot_get_row_value (const GbPivot *pivot, const GbNode *holder, guint32 row, guint field)
{
  return gb_pivot_to_base_units (pivot, gb_value_from_cell (pivot->measures[field].cells[row]),
                                 pivot->measures[field].type, holder, field);
}
