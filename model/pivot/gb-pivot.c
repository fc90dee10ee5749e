#include "model/pivot/gb-pivot.h"

#include "model/base/gb-hash.h"
#include "model/base/gb-platform.h"
#include "model/pivot/gb-order.h"
#include "model/pivot/gb-runs.h"
#include "model/tables/gb-variant.h"
#include "model/trace/gb-stacks.h"

static guint
count_data (const GbPivot *pivot)
{
  return pivot->layout.n_fields - pivot->layout.n_keys;
}

static gpointer
allocate (GbPivot *pivot, gsize count, gsize size)
{
  gpointer memory = gb_platform_new_array (count, size);

  g_ptr_array_add (pivot->memory, memory);
  return memory;
}

static gsize
get_node_size (const GbPivot *pivot)
{
  return sizeof (GbNode) + count_data (pivot) * sizeof (GbValue);
}

static GbValue
merge_runs (const GbMeasure *measure, const GbNode *node, guint data_index)
{
  const GbPartial *partials = node->runs->partials + (gsize) data_index * node->runs->count + node->first_run;
  GbPartial total = { 0 };

  for (guint32 i = 0; i < node->n_runs; i++)
    gb_measure_merge (measure, &total, &partials[i]);
  return gb_measure_finish (measure, &total);
}

static void
measure_node (const GbPivot *pivot, GbNode *node)
{
  const guint32 *rows = pivot->rows + node->first;

  if (node->parent != NULL && node->parent->n_rows == node->n_rows)
    {
      memcpy (node->values, node->parent->values, count_data (pivot) * sizeof (GbValue));
      node->is_idle = node->parent->is_idle;
      return;
    }
  for (guint i = 0; i < count_data (pivot); i++)
    {
      const GbMeasure *measure = &pivot->measures[pivot->layout.n_keys + i];

      node->values[i] = node->runs != NULL && gb_measure_can_merge (measure)
                          ? merge_runs (measure, node, i)
                          : gb_measure_compute (measure, rows, node->n_rows);
    }

  guint32 n_idle = 0;

  while (pivot->idle != NULL && n_idle < node->n_rows && pivot->idle[rows[n_idle]] == TRUE)
    n_idle++;
  node->is_idle = n_idle == node->n_rows && n_idle > 0;
}

static gboolean
has_subjects (const GbPivot *pivot, guint32 row)
{
  for (guint i = 0; i < pivot->layout.n_keys; i++)
    if (gb_walk_has_subject (pivot->layout.fields[i].walk.kind) &&
        (pivot->measures[i].cells[row] == GB_NULL ||
         gb_walker_start (pivot->walkers[i], pivot->measures[i].cells[row]) == GB_TREE_NONE))
      return FALSE;
  return TRUE;
}

/* Returns how many the root has. The others go last, so that the rows stay a permutation of the slice. */
static guint32
list_rows (GbPivot *pivot)
{
  gboolean keeps_all = TRUE;
  guint32 count = 0;
  guint32 first_hidden = pivot->slice->n_rows;

  for (guint i = 0; i < pivot->layout.n_keys; i++)
    {
      GbWalk walk = pivot->layout.fields[i].walk;

      if (walk.kind != GB_WALK_PLAIN)
        pivot->walkers[i] = gb_walker_new (walk, pivot->measures[i].tree, pivot->measures[i].strings);
      keeps_all &= !gb_walk_has_subject (walk.kind);
    }
  pivot->rows = allocate (pivot, pivot->slice->n_rows, sizeof (guint32));
  for (guint32 row = 0; row < pivot->slice->n_rows; row++)
    if (keeps_all || has_subjects (pivot, row))
      pivot->rows[count++] = row;
    else
      pivot->rows[--first_hidden] = row;
  return count;
}

GbPivot *
gb_pivot_new (GbSlice *slice, const GbLayout *layout, GCancellable *cancellable, GError **error)
{
  g_autoptr (GbPivot) pivot = g_atomic_rc_box_new0 (GbPivot);

  pivot->slice = gb_slice_ref (slice);
  pivot->memory = g_ptr_array_new_with_free_func (g_free);
  pivot->measures = allocate (pivot, layout->n_fields, sizeof (GbMeasure));
  pivot->walkers = allocate (pivot, layout->n_keys, sizeof (GbWalker *));
  gb_layout_copy (&pivot->layout, layout);
  for (guint i = 0; i < layout->n_fields; i++)
    if (!gb_measure_init (&pivot->measures[i], slice, layout->fields[i].column, layout->fields[i].aggregate,
                          cancellable, error))
      return NULL;
  if (slice->table->idle != NULL &&
      (pivot->idle = gb_slice_load (slice, slice->table->idle, cancellable, error)) == NULL)
    return NULL;

  pivot->root = allocate (pivot, 1, get_node_size (pivot));
  pivot->root->n_rows = list_rows (pivot);
  pivot->root->holds_rows = layout->n_keys == 0;
  measure_node (pivot, pivot->root);
  return g_steal_pointer (&pivot);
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
  g_ptr_array_unref (pivot->memory);
  gb_layout_clear (&pivot->layout);
  gb_slice_unref (pivot->slice);
}

void
gb_pivot_unref (GbPivot *pivot)
{
  g_atomic_rc_box_release_full (pivot, clear_pivot);
}

static guint64
hash_text (const char *text, guint64 seed)
{
  return gb_hash (text, strlen (text), seed);
}

static guint64
make_seed (const GbNode *parent, GbNodeKind kind, const GbColumn *column, GbWalk walk)
{
  return hash_text (column->name, parent->path + kind + ((guint64) walk.kind << 8));
}

guint64
gb_pivot_predict_subject_path (const GbNode *parent, const GbColumn *column, GbWalk walk)
{
  return hash_text (walk.subject, make_seed (parent, GB_NODE_FRAME, column, walk));
}

static guint64
compute_path (const GbPivot *pivot, const GbNode *node)
{
  const GbColumn *column = pivot->layout.fields[node->level].column;
  GbStrings *strings = gb_trace_get_strings (pivot->slice->trace);
  guint64 seed = make_seed (node->parent, node->kind, column, pivot->layout.fields[node->level].walk);
  gint64 number = GINT64_TO_LE (node->key);

  if (node->key == GB_NULL || gb_type_is_numeric (column->type))
    return gb_hash (&number, sizeof number, seed);

  if (column->type == GB_TYPE_VARIANT)
    {
      g_autoptr (GString) shown = g_string_new (NULL);

      gb_variant_append (shown, strings, node->key);
      return hash_text (shown->str, seed + gb_variant_get (strings, node->key).kind);
    }

  gboolean is_subject =
    gb_walk_has_subject (pivot->layout.fields[node->level].walk.kind) && !node->parent->has_callees;
  guint32 text = column->type == GB_TYPE_TREE ? node->name : node->key;

  return hash_text (gb_strings_get (strings, text),
                    seed + (is_subject ? 0 : gb_strings_get_ordinal (strings, text)));
}

static GbRuns *
cut_into_runs (GbPivot *pivot, const GbNode *node, guint level)
{
  const GbMeasure *key = &pivot->measures[level];
  guint32 *rows = pivot->rows + node->first;
  g_autofree guint64 *sorted = gb_order_group_rows (key, rows, node->n_rows);
  GbRuns *runs = allocate (pivot, 1, sizeof (GbRuns));

  for (guint32 i = 0; i < node->n_rows; i++)
    runs->count += i == 0 || sorted[i] != sorted[i - 1];
  runs->keys = allocate (pivot, runs->count, sizeof (gint64));
  runs->firsts = allocate (pivot, (gsize) runs->count + 1, sizeof (guint32));
  for (guint32 i = 0, run = 0; i < node->n_rows; i++)
    if (i == 0 || sorted[i] != sorted[i - 1])
      {
        runs->keys[run] = key->cells[rows[i]];
        runs->firsts[run++] = node->first + i;
      }
  runs->firsts[runs->count] = node->first + node->n_rows;

  if (key->type != GB_TYPE_TREE)
    return runs;
  if (pivot->walkers[level] != NULL)
    runs->cursors = allocate (pivot, runs->count, sizeof (guint32));
  runs->partials = allocate (pivot, (gsize) runs->count * count_data (pivot), sizeof (GbPartial));
  for (guint i = 0; i < count_data (pivot); i++)
    {
      const GbMeasure *measure = &pivot->measures[pivot->layout.n_keys + i];

      for (guint32 run = 0; gb_measure_can_merge (measure) && run < runs->count; run++)
        runs->partials[(gsize) i * runs->count + run] = gb_measure_gather (
          measure, pivot->rows + runs->firsts[run], runs->firsts[run + 1] - runs->firsts[run]);
    }
  return runs;
}

static void
fill_child (const GbPivot *pivot, GbNode *child, GbRuns *runs, const GbShare *share)
{
  child->kind = share->kind;
  child->key = share->key;
  child->name = share->name;
  child->path = compute_path (pivot, child);
  child->first = runs->firsts[share->first_run];
  child->n_rows = runs->firsts[share->first_run + share->n_runs] - child->first;
  child->has_callees = share->has_callees;
  child->holds_rows = !child->has_callees && child->level + 1 == pivot->layout.n_keys;
  if (runs->partials != NULL)
    {
      child->runs = runs;
      child->first_run = share->first_run;
      child->n_runs = share->n_runs;
    }
  measure_node (pivot, child);
}

static gboolean
make_children (GbPivot *pivot, GbNode *node, GCancellable *cancellable, GError **error)
{
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return FALSE;

  guint level = node->kind == GB_NODE_ROOT ? 0 : node->level + !node->has_callees;
  GbRuns *runs = node->has_callees ? node->runs : cut_into_runs (pivot, node, level);
  g_autoptr (GArray) shares = gb_runs_share_out (runs, pivot, node, level);
  GbNode **children = allocate (pivot, shares->len, sizeof (GbNode *) + get_node_size (pivot));
  char *storage = (char *) (children + shares->len);

  for (guint i = 0; i < shares->len; i++)
    {
      /* A step of a walk cannot be taken again. */
      if (runs->cursors == NULL && g_cancellable_set_error_if_cancelled (cancellable, error))
        return FALSE;
      children[i] = (GbNode *) (storage + i * get_node_size (pivot));
      children[i]->parent = node;
      children[i]->level = level;
      fill_child (pivot, children[i], runs, &g_array_index (shares, GbShare, i));
    }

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
  if (!node->is_open)
    node->is_open = node->holds_rows
                      ? gb_order_rows (pivot, pivot->rows + node->first, node->n_rows, cancellable, error)
                      : make_children (pivot, node, cancellable, error);
  return node->is_open;
}

static GbValue
to_base_units (const GbPivot *pivot, GbValue value, GbType type, const GbNode *parent, guint field)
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

  return to_base_units (pivot, node->values[field - pivot->layout.n_keys],
                        gb_aggregate_get_result_type (measure->aggregate, measure->type),
                        node->parent != NULL ? node->parent : node, field);
}

GbValue
gb_pivot_get_row_value (const GbPivot *pivot, const GbNode *holder, guint32 row, guint field)
{
  return to_base_units (pivot, gb_value_from_cell (pivot->measures[field].cells[row]),
                        pivot->measures[field].type, holder, field);
}

guint64
gb_pivot_get_row_path (const GbPivot *pivot, guint32 row)
{
  /* Far from any node's hash, and from the root's 0. */
  return (guint64) pivot->slice->table_rows[row] + 1;
}

void
gb_pivot_append_key (const GbPivot *pivot, const GbNode *node, const GbFormat *format, GbNotation notation,
                     GString *out)
{
  const GbTrace *trace = pivot->slice->trace;

  if (node->kind == GB_NODE_GROUP)
    {
      gb_format_append (
        out, format,
        to_base_units (pivot, gb_value_from_cell (node->key), format->type, node->parent, node->level), trace,
        notation);
      return;
    }
  g_string_append (out, gb_strings_get (gb_trace_get_strings (trace), node->name));
  if (node->kind == GB_NODE_ITSELF)
    g_string_append (out, GB_STACK_ITSELF);
}

void
gb_pivot_append_frames (const GbPivot *pivot, const GbNode *node, GString *out)
{
  g_autoptr (GArray) names = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (const GbNode *at = node; at->parent != NULL && at->level == node->level; at = at->parent)
    if (at->kind == GB_NODE_FRAME)
      g_array_append_val (names, at->name);
  for (guint i = names->len; i-- > 0;)
    {
      g_string_append (
        out, gb_strings_get (gb_trace_get_strings (pivot->slice->trace), g_array_index (names, guint32, i)));
      g_string_append (out, i > 0 ? GB_TREE_SEPARATOR : "");
    }
}
