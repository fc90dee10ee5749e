#include "model/analysis/findings/gb-hot-path.h"

#include "model/base/gb-sort.h"
#include "model/table/gb-format.h"

static int
compare_nodes (gconstpointer a, gconstpointer b)
{
  return GB_COMPARE (((const GbRank *) a)->key, ((const GbRank *) b)->key);
}

/* Nodes are in preorder, so a subtree with more than half of the total holds the weighted median. */
GbRank
gb_hot_path_find (GbRuleRun *run, const GbScope *scope, const char *stack, const char *amount)
{
  g_autoptr (GbRanking) ranking = gb_ranking_new (run, scope, stack, NULL, amount);
  const GbTree *tree = gb_trace_get_stack_tree (run->trace);
  gint64 half = ranking->all.total / 2;
  gint64 before = 0;
  guint first = 0;

  g_array_sort (ranking->ranks, compare_nodes);
  for (; first < ranking->ranks->len &&
         (before = gb_add_saturating (before, gb_ranking_get (ranking, first).total)) <= half;)
    first++;

  GbRank hot = { gb_ranking_get (ranking, first).key, GB_NULL };

  for (guint end = first; tree != NULL && hot.key != GB_NULL && hot.key != GB_TREE_NONE;
       hot.key = tree->parents[hot.key])
    {
      for (; gb_tree_contains (tree, hot.key, gb_ranking_get (ranking, end).key); end++)
        hot.total = gb_add_saturating (hot.total, gb_ranking_get (ranking, end).total);
      for (; first > 0 && gb_tree_contains (tree, hot.key, gb_ranking_get (ranking, first - 1).key); first--)
        hot.total = gb_add_saturating (hot.total, gb_ranking_get (ranking, first - 1).total);
      if (hot.total > half)
        return hot;
    }
  return (GbRank){ GB_NULL, GB_NULL };
}

void
gb_frames_append (GbRuleRun *run, gint64 node, GPtrArray *frames)
{
  const GbTree *tree = gb_trace_get_stack_tree (run->trace);
  gint place = (gint) frames->len;

  for (; tree != NULL && node != GB_NULL && tree->parents[node] != GB_TREE_NONE; node = tree->parents[node])
    g_ptr_array_insert (frames, place, (gpointer) gb_say_name (run, tree->names[node]));
}

const char *
gb_say_stack (GbRuleRun *run, gint64 node)
{
  g_autoptr (GString) path = g_string_new (NULL);
  GbFormat format = gb_format_new (GB_TYPE_TREE, NULL);

  gb_format_append (path, &format, gb_value_from_cell (node), run->trace, GB_NOTATION_PLAIN);
  return gb_say (run, "%s", path->str);
}
