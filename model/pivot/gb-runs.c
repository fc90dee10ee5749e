#include "model/pivot/gb-runs.h"

#include "model/base/gb-platform.h"
#include "model/base/gb-sort.h"

/* The child of @frame (or of GB_TREE_NONE) that starts with run @first. */
static GbShare
find_callee (const GbTree *tree, guint32 frame, const GbRuns *runs, guint32 first, guint32 end)
{
  if (runs->keys[first] == frame)
    return (GbShare){ GB_NODE_ITSELF, frame, first, 1, tree->names[frame] };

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
  return (
    GbShare){ GB_NODE_FRAME, callee, first, low - first, tree->names[callee], runs->keys[low - 1] != callee };
}

/* Moves the cursors on, and gives each run 1 + the name that it has reached, or 0 if it has ended. */
static guint64 *
take_step (GbRuns *runs, const GbWalker *walker, gboolean is_first, guint32 first, guint32 count)
{
  guint64 *names = gb_platform_new_array (count, sizeof (guint64));
  guint32 previous = GB_TREE_NONE;

  for (guint32 i = 0; i < count; i++)
    {
      gint64 leaf = runs->keys[first + i];
      guint32 *cursor = &runs->cursors[first + i];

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

static inline void
permute (gpointer items, gsize size, const guint32 *order, guint32 count, char *scratch)
{
  memcpy (scratch, items, count * size);
  for (guint32 i = 0; i < count; i++)
    memcpy ((char *) items + i * size, scratch + order[i] * size, size);
}

static void
permute_rows (guint32 *rows, guint32 *firsts, const guint32 *order, guint32 count)
{
  g_autofree guint32 *old_firsts = g_memdup2 (firsts, ((gsize) count + 1) * sizeof (guint32));
  g_autofree guint32 *old_rows = g_memdup2 (rows + firsts[0], (firsts[count] - firsts[0]) * sizeof (guint32));

  for (guint32 i = 0; i < count; i++)
    {
      guint32 n_rows = old_firsts[order[i] + 1] - old_firsts[order[i]];

      memcpy (rows + firsts[i], old_rows + (old_firsts[order[i]] - old_firsts[0]), n_rows * sizeof (guint32));
      firsts[i + 1] = firsts[i] + n_rows;
    }
}

static void
sort_by_name (GbRuns *runs, GbPivot *pivot, guint64 *names, guint32 first, guint32 count)
{
  guint32 n_sorted = 1;

  while (n_sorted < count && names[n_sorted - 1] <= names[n_sorted])
    n_sorted++;
  if (n_sorted >= count)
    return;

  g_autofree guint32 *order = gb_platform_new_array (count, sizeof (guint32));
  g_autofree char *scratch = gb_platform_new_array (count, sizeof (GbPartial));

  for (guint32 i = 0; i < count; i++)
    order[i] = i;
  gb_sort_by_key (names, order, count);
  permute_rows (pivot->rows, runs->firsts + first, order, count);
  permute (runs->keys + first, sizeof (gint64), order, count, scratch);
  permute (runs->cursors + first, sizeof (guint32), order, count, scratch);
  for (gsize i = 0; i < pivot->layout.n_fields - pivot->layout.n_keys; i++)
    if (gb_pivot_find_twin (pivot, i) == i)
      permute (runs->partials + i * runs->count + first, sizeof (GbPartial), order, count, scratch);
}

static void
share_out_walk (GArray *shares, GbRuns *runs, GbPivot *pivot, const GbWalker *walker, const GbNode *node,
                guint32 first, guint32 count)
{
  g_autofree guint64 *names = take_step (runs, walker, !node->has_callees, first, count);

  sort_by_name (runs, pivot, names, first, count);
  for (guint32 i = 0; i < count;)
    {
      guint64 name = names[i];
      GbShare share = { GB_NODE_FRAME, runs->cursors[first + i], first + i, 0, (guint32) (name - 1) };

      if (name == 0)
        share = node->has_callees ? (GbShare){ GB_NODE_ITSELF, node->key, first + i, 0, node->name }
                                  : (GbShare){ GB_NODE_GROUP, GB_NULL, first + i };
      for (; i < count && names[i] == name; i++, share.n_runs++)
        share.has_callees =
          share.has_callees ||
          (name != 0 && gb_walker_goes_on (walker, runs->cursors[first + i], runs->keys[first + i]));
      g_array_append_val (shares, share);
    }
}

GArray *
gb_runs_share_out (GbRuns *runs, GbPivot *pivot, const GbNode *node, guint level)
{
  GArray *shares = g_array_new (FALSE, FALSE, sizeof (GbShare));
  guint32 run = node->has_callees ? node->first_run : 0;
  guint32 end = node->has_callees ? run + node->n_runs : runs->count;

  if (runs->cursors != NULL)
    {
      share_out_walk (shares, runs, pivot, pivot->walkers[level], node, run, end - run);
      return shares;
    }
  while (run < end)
    {
      GbShare share = { GB_NODE_GROUP, runs->keys[run], run, 1 };

      if (runs->is_tree && share.key != GB_NULL)
        share = find_callee (pivot->measures[level].tree, node->has_callees ? node->key : GB_TREE_NONE, runs,
                             run, end);
      g_array_append_val (shares, share);
      run += share.n_runs;
    }
  return shares;
}
