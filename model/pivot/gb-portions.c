/* Divides a node's groups among its children. Under a tree key each group is one distinct stack, and a frame
 * has all the stacks that pass through it. */
#include "model/base/gb-platform.h"
#include "model/base/gb-sort.h"
#include "model/pivot/gb-pivot-private.h"

typedef struct
{
  GbGroup *const *all;
  guint32 *groups;
  guint32 *cursors;
  guint32 count;
} Division;

static inline gint64
get_key (const Division *division, guint32 index)
{
  return division->all[division->groups[index]]->key;
}

static GbPortion
find_equals (const Division *division, guint32 first)
{
  GbPortion portion = { GB_NODE_GROUP, get_key (division, first), first, 1 };

  while (first + portion.count < division->count && get_key (division, first + portion.count) == portion.key)
    portion.count++;
  return portion;
}

/* The child of @frame (or of GB_TREE_NONE) that starts with @equals. */
static GbPortion
find_callee (const Division *division, const GbTree *tree, guint32 frame, GbPortion equals)
{
  if (equals.key == frame)
    return (GbPortion){ GB_NODE_ITSELF, frame, equals.first, equals.count, tree->names[frame] };

  const guint32 callee = gb_tree_child_toward (tree, frame, equals.key);
  guint32 low = equals.first + 1;

  for (guint32 high = division->count; low < high;)
    {
      const guint32 middle = low + (high - low) / 2;

      if (gb_tree_contains (tree, callee, get_key (division, middle)))
        low = middle + 1;
      else
        high = middle;
    }
  return (GbPortion){ GB_NODE_FRAME,       callee,
                      equals.first,        low - equals.first,
                      tree->names[callee], get_key (division, low - 1) != callee };
}

/* Moves the cursors on, and gives each group 1 + the name that it has reached, or 0 if it has ended. */
static guint64 *
take_step (const Division *division, const GbWalker *walker, gboolean is_first)
{
  guint64 *names = gb_platform_new_array (division->count, sizeof (guint64));
  guint32 previous = GB_TREE_NONE;

  for (guint32 i = 0; i < division->count; i++)
    {
      const gint64 leaf = get_key (division, i);
      guint32 *cursor = &division->cursors[i];

      if (leaf == GB_NULL || (!is_first && !gb_walker_goes_on (walker, *cursor, leaf)))
        *cursor = GB_TREE_NONE;
      else
        {
          previous = *cursor =
            is_first ? gb_walker_start (walker, leaf) : gb_walker_step (walker, *cursor, leaf, previous);
          names[i] =
            1 + (guint64) (is_first && gb_walk_has_focus (walker->walk.kind) ? walker->focus_name
                                                                             : walker->tree->names[*cursor]);
        }
    }
  return names;
}

static void
permute (guint32 *items, const guint32 *order, guint32 count)
{
  g_autofree guint32 *before = g_memdup2 (items, count * sizeof (guint32));

  for (guint32 i = 0; i < count; i++)
    items[i] = before[order[i]];
}

static void
sort_by_name (const Division *division, guint64 *names)
{
  guint32 n_sorted = 1;

  while (n_sorted < division->count && names[n_sorted - 1] <= names[n_sorted])
    n_sorted++;
  if (n_sorted >= division->count)
    return;

  g_autofree guint32 *order = gb_platform_new_array (division->count, sizeof (guint32));

  for (guint32 i = 0; i < division->count; i++)
    order[i] = i;
  gb_sort_by_key (names, order, division->count);
  permute (division->groups, order, division->count);
  permute (division->cursors, order, division->count);
}

static void
divide_by_walk (GArray *portions, const Division *division, const GbWalker *walker, const GbNode *node)
{
  g_autofree guint64 *names = take_step (division, walker, !node->has_callees);

  sort_by_name (division, names);
  for (guint32 i = 0; i < division->count;)
    {
      const guint64 name = names[i];
      GbPortion portion = { GB_NODE_FRAME, division->cursors[i], i, 0, (guint32) (name - 1) };

      if (name == 0)
        portion = node->has_callees ? (GbPortion){ GB_NODE_ITSELF, node->key, i, 0, node->name }
                                    : (GbPortion){ GB_NODE_GROUP, GB_NULL, i };
      for (; i < division->count && names[i] == name; i++, portion.count++)
        portion.has_callees =
          portion.has_callees ||
          (name != 0 && gb_walker_goes_on (walker, division->cursors[i], get_key (division, i)));
      g_array_append_val (portions, portion);
    }
}

GArray *
gb_pivot_divide (const GbPivot *pivot, const GbNode *node, guint level, guint32 *groups, guint32 *cursors,
                 guint32 count)
{
  const Division division = { gb_groups_list (pivot->groups), groups, cursors, count };
  const GbTree *tree = gb_forest_get_tree (pivot->slice->forest, pivot->layout.fields[level].column);
  GArray *portions = g_array_new (FALSE, FALSE, sizeof (GbPortion));

  if (cursors != NULL)
    divide_by_walk (portions, &division, pivot->walkers[level], node);
  for (guint32 first = 0; cursors == NULL && first < count;)
    {
      GbPortion portion = find_equals (&division, first);

      if (tree != NULL && portion.key != GB_NULL)
        portion = find_callee (&division, tree, node->has_callees ? node->key : GB_TREE_NONE, portion);
      g_array_append_val (portions, portion);
      first += portion.count;
    }
  return portions;
}
