#include "model/trace/gb-stacks.h"

#include <glib/gi18n.h>

#include "model/base/gb-error.h"
#include "model/base/gb-parallel.h"
#include "model/base/gb-platform.h"
#include "model/trace/gb-tree-cache.h"
#include "model/trace/gb-tree-join.h"

/* With fewer stacks, building the tree is as quick as reading it. */
#define FEWEST_CACHED_STACKS 100000

typedef enum
{
  PARENTS,
  FRAMES,
  USER,
  KERNEL,
  TRUNCATED,
  N_COLUMNS
} Column;

/* What a half stack that passes through a stored node is attached to. */
typedef enum
{
  FROM_ROOT,
  FROM_TRUNCATED,
  FROM_USER_HALF,
  N_USES
} Use;

typedef struct
{
  GbStore *store;
  guint32 n_nodes;
  guint32 n_stacks;
  const gint64 *frame_names;
  guint32 *ids[N_COLUMNS]; /* GB_TREE_NONE for an empty cell; the frames become their names */
  guint8 *uses;            /* a bit for each Use */
  guint32 *named[N_USES];  /* each stored node's node in its builder */
  GbTreeBuilder user;
  GbTreeBuilder kernel;
} Loading;

static void
forget_stored_nodes (Loading *loading)
{
  for (Column column = 0; column < N_COLUMNS; column++)
    g_clear_pointer (&loading->ids[column], g_free);
  for (Use use = 0; use < N_USES; use++)
    g_clear_pointer (&loading->named[use], g_free);
  g_clear_pointer (&loading->uses, g_free);
}

static void
clear_loading (Loading *loading)
{
  forget_stored_nodes (loading);
  gb_tree_builder_clear (&loading->user);
  gb_tree_builder_clear (&loading->kernel);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Loading, clear_loading)

static gboolean
read_ids (guint column, guint thread, gpointer data)
{
  static const char *const names[N_COLUMNS] = { "parent", "frame", "user", "kernel", "truncated" };
  Loading *loading = data;
  const char *table = column <= FRAMES ? "stack_node" : "stack";
  const guint64 limit = column == FRAMES      ? gb_store_count_rows (loading->store, "frame")
                        : column == TRUNCATED ? 2
                                              : loading->n_nodes;
  guint n_chunks;
  const GbChunk *chunks = gb_store_get_chunks (loading->store, table, &n_chunks);
  g_autofree gint64 *cells = g_new (gint64, GB_CHUNK_ROWS);
  guint32 *ids = loading->ids[column] =
    gb_platform_new_array (gb_store_count_rows (loading->store, table), sizeof (guint32));

  for (const GbChunk *chunk = chunks; n_chunks-- > 0; chunk++)
    {
      gboolean is_valid = gb_store_read_chunk (loading->store, table, names[column], chunk, cells, NULL);

      for (guint32 i = 0, row = chunk->first_row; is_valid && i < chunk->n_rows; i++, row++)
        {
          is_valid = (guint64) cells[i] < (column == PARENTS ? row : limit) ||
                     (cells[i] == GB_NULL && column != FRAMES);
          ids[row] = !is_valid || cells[i] == GB_NULL ? GB_TREE_NONE
                     : column == FRAMES               ? loading->frame_names[cells[i]]
                                                      : cells[i];
        }
      if (!is_valid)
        return FALSE;
    }
  return TRUE;
}

static Use
get_user_use (const Loading *loading, guint32 stack)
{
  return loading->ids[TRUNCATED][stack] ? FROM_TRUNCATED : FROM_ROOT;
}

static void
mark_uses (Loading *loading)
{
  guint8 *uses = loading->uses = gb_platform_new_array (loading->n_nodes, 1);

  for (guint32 i = 0; i < loading->n_stacks; i++)
    {
      if (loading->ids[USER][i] != GB_TREE_NONE)
        uses[loading->ids[USER][i]] |= 1 << get_user_use (loading, i);
      if (loading->ids[KERNEL][i] != GB_TREE_NONE)
        uses[loading->ids[KERNEL][i]] |= 1 << FROM_USER_HALF;
    }
  for (guint32 i = loading->n_nodes; i-- > 0;)
    if (loading->ids[PARENTS][i] != GB_TREE_NONE)
      uses[loading->ids[PARENTS][i]] |= uses[i];
}

static void
name_nodes (Loading *loading, Use use, GbTreeBuilder *builder, guint32 top)
{
  const guint32 *parents = loading->ids[PARENTS];
  guint32 *named = loading->named[use] = gb_platform_new_array (loading->n_nodes, sizeof (guint32));

  for (guint32 i = 0; i < loading->n_nodes; i++)
    if (loading->uses[i] >> use & 1)
      named[i] = gb_tree_builder_add (builder, parents[i] != GB_TREE_NONE ? named[parents[i]] : top,
                                      loading->ids[FRAMES][i]);
}

static void
name_kernel_halves (gpointer loading)
{
  name_nodes (loading, FROM_USER_HALF, &((Loading *) loading)->kernel, GB_TREE_NONE);
}

static GbStackHalves *
name_halves (Loading *loading, GbStrings *strings)
{
  const guint32 root =
    gb_tree_builder_add (&loading->user, GB_TREE_NONE, gb_strings_intern (strings, GB_STACK_ROOT));
  const guint32 tops[] = { root, gb_tree_builder_add (&loading->user, root,
                                                      gb_strings_intern (strings, GB_STACK_TRUNCATED)) };
  GbStackHalves *joins = gb_platform_new_array (loading->n_stacks, sizeof (GbStackHalves));
  GbSubtask *kernel_job = gb_subtask_start (name_kernel_halves, loading);

  for (Use use = FROM_ROOT; use <= FROM_TRUNCATED; use++)
    name_nodes (loading, use, &loading->user, tops[use]);
  gb_subtask_finish (&kernel_job);

  for (guint32 i = 0; i < loading->n_stacks; i++)
    {
      const guint32 user = loading->ids[USER][i];
      const guint32 kernel = loading->ids[KERNEL][i];
      const Use use = get_user_use (loading, i);

      joins[i] =
        (GbStackHalves){ user != GB_TREE_NONE ? loading->named[use][user] : tops[use],
                         kernel != GB_TREE_NONE ? loading->named[FROM_USER_HALF][kernel] : GB_TREE_NONE };
    }
  return joins;
}

static GbTree *
build_tree (GbStore *store, GbStrings *strings, const gint64 *frame_names, gint64 **nodes, GError **error)
{
  g_auto (Loading) loading = { store, gb_store_count_rows (store, "stack_node"),
                               gb_store_count_rows (store, "stack"), frame_names };

  if (!gb_parallel_for_items (N_COLUMNS, loading.n_nodes, read_ids, &loading))
    {
      gb_store_fail (store, error);
      return NULL;
    }
  mark_uses (&loading);

  g_autofree GbStackHalves *joins = name_halves (&loading, strings);
  forget_stored_nodes (&loading);

  g_autofree gint64 *leaves = gb_platform_new_array (loading.n_stacks, sizeof (gint64));
  GbTree *tree = gb_tree_join (&loading.user, &loading.kernel, joins, loading.n_stacks, leaves);

  if (tree != NULL)
    *nodes = g_steal_pointer (&leaves);
  else
    g_set_error_literal (error, GB_ERROR, GB_ERROR_STORE, _ ("a table has more than 4 billion rows"));
  return tree;
}

GbTree *
gb_stacks_load (GbStore *store, GbStrings *strings, const gint64 *frame_names, gint64 **nodes, GError **error)
{
  if (gb_store_count_rows (store, "stack") < FEWEST_CACHED_STACKS)
    return build_tree (store, strings, frame_names, nodes, error);

  const guint32 n_frames = gb_store_count_rows (store, "frame");
  g_autofree guint32 *names = g_new (guint32, (gsize) n_frames + 2);

  for (guint32 i = 0; i < n_frames; i++)
    names[i] = frame_names[i];
  names[n_frames] = gb_strings_intern (strings, GB_STACK_ROOT);
  names[n_frames + 1] = gb_strings_intern (strings, GB_STACK_TRUNCATED);

  GbTree *tree = gb_tree_cache_load (store, names, n_frames + 2, nodes);

  if (tree == NULL && (tree = build_tree (store, strings, frame_names, nodes, error)) != NULL)
    gb_tree_cache_save (store, names, n_frames + 2, tree, *nodes);
  return tree;
}
