#include "model/trace/gb-tree-cache.h"

#include <glib/gstdio.h>

#include "model/base/gb-hash.h"
#include "model/base/gb-parallel.h"
#include "model/base/gb-platform.h"
#include "model/store/gb-store-writer.h"

enum
{
  PARENT_DISTANCE,
  NAME,
  SIZE,
  N_COLUMNS
};

static const char *const node_columns[] = { "parent_distance", "name", "size", NULL };
static const char *const stack_columns[] = { "node", NULL };

/* String ids differ from run to run, so the distinct names are numbered in the order in which they come. */
typedef struct
{
  GbIdMap numbers; /* from 1 */
  GArray *names;
  char *path;
} Numbering;

static void
clear_numbering (Numbering *numbering)
{
  gb_id_map_clear (&numbering->numbers);
  g_array_unref (numbering->names);
  g_free (numbering->path);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Numbering, clear_numbering)

static Numbering
number_names (const GbStore *store, const guint32 *names, guint32 n_names)
{
  g_autofree guint32 *numbers = g_new (guint32, n_names);
  Numbering numbering = { .names = g_array_new (FALSE, FALSE, sizeof (guint32)) };

  for (guint32 i = 0; i < n_names; i++)
    {
      guint32 *number = gb_id_map_slot (&numbering.numbers, names[i]);

      if (*number == 0)
        *number = g_array_append_val (numbering.names, names[i])->len;
      numbers[i] = *number;
    }
  numbering.path = gb_store_name_companion (store, gb_hash (numbers, n_names * sizeof *numbers, 0));
  return numbering;
}

void
gb_tree_cache_save (const GbStore *store, const guint32 *names, guint32 n_names, const GbTree *tree,
                    const gint64 *nodes)
{
  g_auto (Numbering) numbering = number_names (store, names, n_names);
  g_autoptr (GbStoreWriter) writer = gb_store_writer_new (numbering.path, NULL);

  if (writer == NULL)
    return;

  GbChunkWriter *rows = gb_chunk_writer_new (writer, "node", node_columns);

  for (guint32 i = 0; i < tree->n_nodes; i++)
    gb_chunk_writer_add (rows,
                         (const gint64[]){ i - tree->parents[i],
                                           gb_id_map_get (&numbering.numbers, tree->names[i]) - 1,
                                           tree->ends[i] - i },
                         (GbRange){ 0 });
  gb_chunk_writer_close (rows);
  rows = gb_chunk_writer_new (writer, "stack", stack_columns);
  for (guint32 i = 0, count = gb_store_count_rows (store, "stack"); i < count; i++)
    gb_chunk_writer_add (rows, &nodes[i], (GbRange){ 0 });
  gb_chunk_writer_close (rows);
  gb_store_writer_commit (writer, gb_store_get_source (store), NULL);
}

typedef struct
{
  GbStore *saved;
  const GbChunk *chunks;
  const GArray *names;
  GbTree *tree;
} Loading;

static gboolean
load_chunk (guint index, guint thread, gpointer data)
{
  const Loading *loading = data;
  const GbChunk *chunk = &loading->chunks[index];
  const guint32 *names = (gconstpointer) loading->names->data;
  const guint32 last_name = loading->names->len - 1;
  const GbTree tree = *loading->tree;
  g_autofree gint64 *cells = g_new (gint64, GB_CHUNK_ROWS);

  for (guint column = 0; column < N_COLUMNS; column++)
    {
      if (!gb_store_read_chunk (loading->saved, "node", node_columns[column], chunk, cells, NULL))
        return FALSE;
      for (guint32 i = 0, node = chunk->first_row, count = chunk->n_rows; i < count; i++, node++)
        if (column == PARENT_DISTANCE)
          tree.parents[node] = node - CLAMP ((guint32) cells[i], 1, node + 1);
        else if (column == NAME)
          tree.names[node] = names[MIN ((guint32) cells[i], last_name)];
        else
          tree.ends[node] = node + CLAMP ((guint32) cells[i], 1, tree.n_nodes - node);
    }
  return TRUE;
}

GbTree *
gb_tree_cache_load (const GbStore *store, const guint32 *names, guint32 n_names, gint64 **nodes)
{
  g_auto (Numbering) numbering = number_names (store, names, n_names);
  g_autoptr (GbStore) saved = gb_store_open (numbering.path, gb_store_get_source (store), NULL);
  const guint32 n_stacks = gb_store_count_rows (store, "stack");
  guint n_chunks;

  if (saved == NULL || gb_store_count_rows (saved, "stack") != n_stacks)
    return NULL;

  g_autofree gint64 *leaves = gb_store_read_column (saved, "stack", stack_columns[0], NULL);
  Loading loading = { saved, gb_store_get_chunks (saved, "node", &n_chunks), numbering.names,
                      gb_tree_new (gb_store_count_rows (saved, "node")) };
  gboolean is_whole = leaves != NULL && gb_parallel_for (n_chunks, load_chunk, &loading);

  for (guint32 i = 0; is_whole && i < n_stacks; i++)
    is_whole = (guint64) leaves[i] < loading.tree->n_nodes;
  if (!is_whole)
    {
      gb_tree_free (loading.tree);
      return NULL;
    }
  /* The cache drops the stores that were used longest ago. */
  g_utime (numbering.path, NULL);
  *nodes = g_steal_pointer (&leaves);
  return loading.tree;
}
