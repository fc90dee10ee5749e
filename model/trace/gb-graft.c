#include "model/trace/gb-graft.h"

#include "model/base/gb-platform.h"
#include "model/base/gb-sort.h"

#define N_NAME_MARKS 65536

typedef struct
{
  const GbTree *stocks;
  const GbTree *scions;
  const guint64 *keys; /* sorted: the stock, then 1 + the scion */
  const guint32 *order;
  guint32 count;
} Grafts;

/* A path that starts like a child of its stock is hung lower, so that no two siblings have one name. */
static void
slide_down (const GbTreeBuilder *stocks, GbTreeBuilder *scions, GbGraft *graft, GArray *names)
{
  g_array_set_size (names, 0);
  for (guint32 at = graft->scion; at != GB_TREE_NONE; at = scions->nodes[at].parent)
    g_array_append_val (names, scions->nodes[at].name);

  guint left = names->len;

  for (; left > 0; left--)
    {
      const guint32 child =
        gb_tree_builder_find (stocks, graft->stock, g_array_index (names, guint32, left - 1));

      if (child == GB_TREE_NONE)
        break;
      graft->stock = child;
    }
  for (graft->scion = GB_TREE_NONE; left > 0; left--)
    graft->scion = gb_tree_builder_add (scions, graft->scion, g_array_index (names, guint32, left - 1));
}

static void
avoid_twins (const GbTreeBuilder *stocks, GbTreeBuilder *scions, GbGraft *grafts, guint32 n_grafts)
{
  g_autofree guint8 *may_be_in_stocks = g_malloc0 (N_NAME_MARKS);
  g_autofree guint32 *first_names = gb_platform_new_array (scions->count, sizeof (guint32));
  g_autoptr (GArray) names = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint32 i = 0; i < stocks->count; i++)
    may_be_in_stocks[stocks->nodes[i].name % N_NAME_MARKS] = TRUE;
  for (guint32 i = 0; i < scions->count; i++)
    first_names[i] =
      scions->nodes[i].parent != GB_TREE_NONE ? first_names[scions->nodes[i].parent] : scions->nodes[i].name;

  for (GbGraft *graft = grafts; graft < grafts + n_grafts; graft++)
    if (graft->scion != GB_TREE_NONE && may_be_in_stocks[first_names[graft->scion] % N_NAME_MARKS] &&
        gb_tree_builder_find (stocks, graft->stock, first_names[graft->scion]) != GB_TREE_NONE)
      slide_down (stocks, scions, graft, names);
}

static guint32
get_scion (const Grafts *grafts, guint32 index)
{
  return (guint32) grafts->keys[index] - 1;
}

/* How many nodes at the end of a graft's path the one before it did not have. */
static guint32
count_new_nodes (const Grafts *grafts, guint32 index)
{
  const gboolean shares_stock = index > 0 && grafts->keys[index - 1] >> 32 == grafts->keys[index] >> 32;
  const guint32 previous = shares_stock ? get_scion (grafts, index - 1) : GB_TREE_NONE;
  guint32 count = 0;

  /* In preorder, an ancestor that is not after the previous scion is one of its ancestors too. */
  for (guint32 at = get_scion (grafts, index);
       at != GB_TREE_NONE && (previous == GB_TREE_NONE || at > previous); at = grafts->scions->parents[at])
    count++;
  return count;
}

static void
find_ends (GbTree *tree)
{
  for (guint32 i = tree->n_nodes; i-- > 0;)
    {
      tree->ends[i] = MAX (tree->ends[i], i + 1);
      if (tree->parents[i] != GB_TREE_NONE)
        tree->ends[tree->parents[i]] = MAX (tree->ends[tree->parents[i]], tree->ends[i]);
    }
}

static void
fill_tree (GbTree *tree, const Grafts *grafts, const guint32 *n_new, gint64 *nodes)
{
  const GbTree *scions = grafts->scions;
  g_autofree guint32 *stock_places = gb_platform_new_array (grafts->stocks->n_nodes, sizeof (guint32));
  g_autofree guint32 *scion_places =
    gb_platform_new_array (scions->n_nodes, sizeof (guint32)); /* the latest */
  guint32 n_placed = 0;

  for (guint32 stock = 0, i = 0; stock < grafts->stocks->n_nodes; stock++)
    {
      const guint32 parent = grafts->stocks->parents[stock];

      tree->parents[n_placed] = parent != GB_TREE_NONE ? stock_places[parent] : GB_TREE_NONE;
      tree->names[n_placed] = grafts->stocks->names[stock];
      stock_places[stock] = n_placed++;
      for (; i < grafts->count && grafts->keys[i] >> 32 == stock; n_placed += n_new[i++])
        {
          const guint32 leaf = get_scion (grafts, i);
          guint32 at = leaf;

          for (guint32 place = n_placed + n_new[i]; place-- > n_placed; at = scions->parents[at])
            {
              scion_places[at] = place;
              tree->names[place] = scions->names[at];
              tree->parents[place] = place - 1;
            }
          if (n_new[i] > 0)
            tree->parents[n_placed] = at != GB_TREE_NONE ? scion_places[at] : stock_places[stock];
          nodes[grafts->order[i]] = leaf != GB_TREE_NONE ? scion_places[leaf] : stock_places[stock];
        }
    }
  find_ends (tree);
}

static GbTree *
join (const Grafts *grafts, gint64 *nodes)
{
  g_autofree guint32 *n_new = gb_platform_new_array (grafts->count, sizeof (guint32));
  guint64 n_nodes = grafts->stocks->n_nodes;

  for (guint32 i = 0; i < grafts->count; i++)
    n_nodes += n_new[i] = count_new_nodes (grafts, i);
  if (n_nodes >= GB_TREE_NONE)
    return NULL;

  GbTree *tree = gb_tree_new (n_nodes);

  fill_tree (tree, grafts, n_new, nodes);
  return tree;
}

GbTree *
gb_graft_trees (GbTreeBuilder *stocks, GbTreeBuilder *scions, GbGraft *grafts, guint32 n_grafts,
                gint64 *nodes)
{
  g_autofree guint32 *stock_numbers = NULL;
  g_autofree guint32 *scion_numbers = NULL;
  g_autofree guint64 *keys = gb_platform_new_array (n_grafts, sizeof (guint64));
  g_autofree guint32 *order = gb_platform_new_array (n_grafts, sizeof (guint32));

  avoid_twins (stocks, scions, grafts, n_grafts);

  GbTree *stock_tree = gb_tree_builder_finish (stocks, &stock_numbers);
  GbTree *scion_tree = gb_tree_builder_finish (scions, &scion_numbers);

  gb_tree_builder_clear (stocks);
  gb_tree_builder_clear (scions);
  for (guint32 i = 0; i < n_grafts; i++)
    {
      keys[i] = gb_id_pair (stock_numbers[grafts[i].stock],
                            grafts[i].scion != GB_TREE_NONE ? scion_numbers[grafts[i].scion] + 1 : 0);
      order[i] = i;
    }
  gb_sort_by_key (keys, order, n_grafts);

  GbTree *tree = join (&(Grafts){ stock_tree, scion_tree, keys, order, n_grafts }, nodes);

  gb_tree_free (stock_tree);
  gb_tree_free (scion_tree);
  return tree;
}
