#include "model/trace/gb-stacks.h"

#include "model/base/gb-platform.h"

typedef struct
{
  GbTreeBuilder builder;
  const gint64 *parents;
  const gint64 *frames;
  const gint64 *frame_names;
  guint32 *named; /* for each stored node, 1 + its node when it hangs from [Root] */
  GArray *path;
} Naming;

/* Hangs the half that ends in @leaf from @top. With @from_root, what is known of shared callers is used and
 * kept. */
static guint32
add_half (Naming *naming, guint32 top, gint64 leaf, gboolean from_root)
{
  gint64 at = leaf;

  g_array_set_size (naming->path, 0);
  for (; at != GB_NULL && !(from_root && naming->named[at] != 0); at = naming->parents[at])
    g_array_append_val (naming->path, at);

  guint32 node = at != GB_NULL ? naming->named[at] - 1 : top;

  for (guint i = naming->path->len; i-- > 0;)
    {
      at = g_array_index (naming->path, gint64, i);
      node = gb_tree_builder_add (&naming->builder, node, naming->frame_names[naming->frames[at]]);
      if (from_root)
        naming->named[at] = node + 1;
    }
  return node;
}

static gboolean
is_below (gint64 id, guint32 limit)
{
  return id == GB_NULL || (id >= 0 && id < limit);
}

GbTree *
gb_stacks_load (GbStore *store, GbStrings *strings, const gint64 *frame_names, gint64 **nodes, GError **error)
{
  guint32 n_frames = gb_store_count_rows (store, "frame");
  guint32 n_nodes = gb_store_count_rows (store, "stack_node");
  guint32 n_stacks = gb_store_count_rows (store, "stack");
  g_autofree gint64 *parents = gb_store_read_column (store, "stack_node", "parent", error);
  g_autofree gint64 *frames = parents ? gb_store_read_column (store, "stack_node", "frame", error) : NULL;
  g_autofree gint64 *user = frames ? gb_store_read_column (store, "stack", "user", error) : NULL;
  g_autofree gint64 *kernel = user ? gb_store_read_column (store, "stack", "kernel", error) : NULL;
  g_autofree gint64 *truncated = kernel ? gb_store_read_column (store, "stack", "truncated", error) : NULL;
  gboolean valid = TRUE;

  if (truncated == NULL)
    return NULL;
  for (guint32 i = 0; i < n_nodes; i++)
    valid &= is_below (parents[i], i) && frames[i] != GB_NULL && is_below (frames[i], n_frames);
  for (guint32 i = 0; i < n_stacks; i++)
    valid &= is_below (user[i], n_nodes) && is_below (kernel[i], n_nodes);
  if (!valid)
    {
      gb_store_fail (store, error);
      return NULL;
    }

  g_autofree guint32 *named = gb_platform_new_array (n_nodes, sizeof (guint32));
  g_autofree guint32 *renumbered = NULL;
  g_autoptr (GArray) path = g_array_new (FALSE, FALSE, sizeof (gint64));
  Naming naming = {
    .parents = parents, .frames = frames, .frame_names = frame_names, .named = named, .path = path
  };
  guint32 root =
    gb_tree_builder_add (&naming.builder, GB_TREE_NONE, gb_strings_intern (strings, GB_STACK_ROOT));
  guint32 cut = gb_tree_builder_add (&naming.builder, root, gb_strings_intern (strings, GB_STACK_TRUNCATED));

  *nodes = gb_platform_new_array (n_stacks, sizeof (gint64));
  for (guint32 i = 0; i < n_stacks; i++)
    {
      guint32 caller = add_half (&naming, truncated[i] ? cut : root, user[i], !truncated[i]);

      (*nodes)[i] = add_half (&naming, caller, kernel[i], caller == root);
    }

  GbTree *tree = gb_tree_builder_finish (&naming.builder, &renumbered);

  for (guint32 i = 0; i < n_stacks; i++)
    (*nodes)[i] = renumbered[(*nodes)[i]];
  gb_tree_builder_clear (&naming.builder);
  return tree;
}
