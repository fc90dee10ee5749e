#include "model/pivot/gb-pivot.h"

#include "model/base/gb-hash.h"
#include "model/base/gb-platform.h"
#include "model/pivot/gb-order.h"
#include "model/tables/gb-variant.h"
#include "model/trace/gb-stacks.h"

/* A group's rows, sorted by a key and cut where it changes. Under a tree key each run is one distinct stack,
 * and is aggregated once: the frames above it only merge those results. */
struct GbRuns
{
  guint32 count;
  gint64 *keys;
  guint32 *firsts;     /* count + 1 */
  GbPartial *partials; /* count for each data field; only under a tree key */
};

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

GbPivot *
gb_pivot_new (GbSlice *slice, const GbLayout *layout, GCancellable *cancellable, GError **error)
{
  g_autoptr (GbPivot) pivot = g_atomic_rc_box_new0 (GbPivot);

  pivot->slice = gb_slice_ref (slice);
  pivot->memory = g_ptr_array_new_with_free_func (g_free);
  pivot->measures = allocate (pivot, layout->n_fields, sizeof (GbMeasure));
  gb_layout_copy (&pivot->layout, layout);
  for (guint i = 0; i < layout->n_fields; i++)
    if (!gb_measure_init (&pivot->measures[i], slice, layout->fields[i].column, layout->fields[i].aggregate,
                          cancellable, error))
      return NULL;
  if (slice->table->idle != NULL &&
      (pivot->idle = gb_slice_load (slice, slice->table->idle, cancellable, error)) == NULL)
    return NULL;

  pivot->rows = allocate (pivot, slice->n_rows, sizeof (guint32));
  for (guint32 i = 0; i < slice->n_rows; i++)
    pivot->rows[i] = i;
  pivot->root = allocate (pivot, 1, get_node_size (pivot));
  pivot->root->n_rows = slice->n_rows;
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
compute_path (const GbPivot *pivot, const GbNode *node)
{
  const GbColumn *column = pivot->layout.fields[node->level].column;
  GbStrings *strings = gb_trace_get_strings (pivot->slice->trace);
  guint64 seed = hash_text (column->name, node->parent->path + node->kind);
  gint64 number = GINT64_TO_LE (node->key);

  if (node->key == GB_NULL || gb_type_is_numeric (column->type))
    return gb_hash (&number, sizeof number, seed);

  if (column->type == GB_TYPE_VARIANT)
    {
      g_autoptr (GString) shown = g_string_new (NULL);

      gb_variant_append (shown, strings, node->key);
      return hash_text (shown->str, seed + gb_variant_get (strings, node->key).kind);
    }

  guint32 text =
    column->type == GB_TYPE_TREE ? pivot->measures[node->level].tree->names[node->key] : node->key;

  return hash_text (gb_strings_get (strings, text), seed + gb_strings_get_ordinal (strings, text));
}

static const GbRuns *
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

/* What one child of a node covers. */
typedef struct
{
  GbNodeKind kind;
  gint64 key;
  guint32 first_run;
  guint32 n_runs;
} Share;

/* The child of @frame (or of GB_TREE_NONE) that starts with run @first. */
static Share
find_callee (const GbTree *tree, guint32 frame, const GbRuns *runs, guint32 first, guint32 end)
{
  if (runs->keys[first] == frame)
    return (Share){ GB_NODE_ITSELF, frame, first, 1 };

  guint32 callee = gb_tree_child_toward (tree, frame, runs->keys[first]);
  guint32 low = first + 1;

  while (low < end)
    {
      guint32 middle = low + (end - low) / 2;

      if (gb_tree_contains (tree, callee, runs->keys[middle]))
        low = middle + 1;
      else
        end = middle;
    }
  return (Share){ GB_NODE_FRAME, callee, first, low - first };
}

static GArray *
share_out (const GbTree *tree, const GbNode *node, const GbRuns *runs)
{
  GArray *shares = g_array_new (FALSE, FALSE, sizeof (Share));
  guint32 run = node->has_callees ? node->first_run : 0;
  guint32 end = node->has_callees ? run + node->n_runs : runs->count;

  while (run < end)
    {
      Share share = { GB_NODE_GROUP, runs->keys[run], run, 1 };

      if (runs->partials != NULL && share.key != GB_NULL)
        share = find_callee (tree, node->has_callees ? node->key : GB_TREE_NONE, runs, run, end);
      g_array_append_val (shares, share);
      run += share.n_runs;
    }
  return shares;
}

static void
fill_child (const GbPivot *pivot, GbNode *child, const GbRuns *runs, const Share *share)
{
  child->kind = share->kind;
  child->key = share->key;
  child->path = compute_path (pivot, child);
  child->first = runs->firsts[share->first_run];
  child->n_rows = runs->firsts[share->first_run + share->n_runs] - child->first;
  child->has_callees =
    share->kind == GB_NODE_FRAME && runs->keys[share->first_run + share->n_runs - 1] != share->key;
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
  guint level = node->kind == GB_NODE_ROOT ? 0 : node->level + !node->has_callees;
  const GbRuns *runs = node->has_callees ? node->runs : cut_into_runs (pivot, node, level);
  g_autoptr (GArray) shares = share_out (pivot->measures[level].tree, node, runs);
  GbNode **children = allocate (pivot, shares->len, sizeof (GbNode *) + get_node_size (pivot));
  char *storage = (char *) (children + shares->len);

  for (guint i = 0; i < shares->len; i++)
    {
      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return FALSE;
      children[i] = (GbNode *) (storage + i * get_node_size (pivot));
      children[i]->parent = node;
      children[i]->level = level;
      fill_child (pivot, children[i], runs, &g_array_index (shares, Share, i));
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
  g_string_append (
    out, gb_strings_get (gb_trace_get_strings (trace), pivot->measures[node->level].tree->names[node->key]));
  if (node->kind == GB_NODE_ITSELF)
    g_string_append (out, GB_STACK_ITSELF);
}
