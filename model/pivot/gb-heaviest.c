#include "model/pivot/gb-heaviest.h"

static double
weigh (const GbPivot *pivot, const GbNode *node)
{
  const int field = gb_layout_find_weight (&pivot->layout);

  return field >= 0 ? gb_value_to_double (gb_pivot_get_value (pivot, node, field)) : node->n_rows;
}

static GbNode *
find_child (const GbPivot *pivot, const GbNode *node)
{
  GbNode *heaviest = NULL;

  for (guint32 i = 0; i < node->n_children; i++)
    if ((!node->children[i]->is_idle || node->is_idle) &&
        (heaviest == NULL || weigh (pivot, node->children[i]) > weigh (pivot, heaviest)))
      heaviest = node->children[i];
  return heaviest;
}

const GbNode *
gb_pivot_find_heaviest (GbPivot *pivot, double least_share, const GbIdMap *expansion,
                        GCancellable *cancellable, GError **error)
{
  GbNode *node = pivot->root;
  double whole = 0;

  while (!node->holds_rows && gb_id_map_get (expansion, node->path) != GB_EXPANSION_CLOSED)
    {
      if (!gb_pivot_open (pivot, node, cancellable, error))
        return NULL;

      GbNode *child = find_child (pivot, node);

      if (node->kind != GB_NODE_FRAME)
        whole = weigh (pivot, node);
      /* A key that was not recorded tells nothing more, and its column would only take room. */
      if (child == NULL || (node->parent != NULL && node->n_children == 1 && child->key == GB_NULL) ||
          (node->kind == GB_NODE_FRAME && child->kind != GB_NODE_FRAME) ||
          (child->kind == GB_NODE_FRAME && weigh (pivot, child) <= least_share * whole))
        break;
      node = child;
    }
  return node;
}

void
gb_expansion_open_path (GbIdMap *expansion, const GbNode *node)
{
  for (; node->parent != NULL; node = node->parent)
    if (!node->holds_rows && gb_id_map_get (expansion, node->path) == GB_EXPANSION_UNMARKED)
      *gb_id_map_slot (expansion, node->path) = GB_EXPANSION_OPEN;
}
