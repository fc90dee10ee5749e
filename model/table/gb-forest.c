#include "model/table/gb-forest.h"

typedef struct
{
  GbTree *tree;
  GArray *nodes; /* by id */
} Mapping;

struct GbForest
{
  GbTrace *trace;
  GMutex lock;          /* never held while building, as the main thread takes it to draw */
  GHashTable *mappings; /* GbTreeFunc -> GBytes of a Mapping */
};

GbForest *
gb_forest_new (GbTrace *trace)
{
  GbForest *forest = g_atomic_rc_box_new0 (GbForest);

  forest->trace = trace;
  g_mutex_init (&forest->lock);
  forest->mappings = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_bytes_unref);
  return forest;
}

GbForest *
gb_forest_ref (GbForest *forest)
{
  return g_atomic_rc_box_acquire (forest);
}

static void
clear_forest (gpointer data)
{
  GbForest *forest = data;

  g_hash_table_unref (forest->mappings);
  g_mutex_clear (&forest->lock);
}

void
gb_forest_unref (GbForest *forest)
{
  g_atomic_rc_box_release_full (forest, clear_forest);
}

static void
free_mapping (gpointer data)
{
  Mapping *mapping = data;

  gb_tree_free (mapping->tree);
  g_array_unref (mapping->nodes);
  g_free (mapping);
}

static GBytes *
build_mapping (GbTrace *trace, GbTreeFunc build, GError **error)
{
  g_auto (GbTreeBuilder) builder = { 0 };
  g_autoptr (GArray) nodes = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autofree guint32 *renumbered = NULL;

  if (!build (trace, &builder, nodes, error))
    return NULL;

  Mapping *mapping = g_new (Mapping, 1);

  *mapping = (Mapping){ gb_tree_builder_finish (&builder, &renumbered), g_array_ref (nodes) };
  for (guint i = 0; i < nodes->len; i++)
    {
      guint32 *node = &g_array_index (nodes, guint32, i);

      *node = *node < mapping->tree->n_nodes ? renumbered[*node] : GB_TREE_NONE;
    }
  return g_bytes_new_with_free_func (mapping, sizeof *mapping, free_mapping, mapping);
}

static const Mapping *
find_mapping (GbForest *forest, GbTreeFunc build)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&forest->lock);
  GBytes *bytes = g_hash_table_lookup (forest->mappings, (gpointer) build);

  return bytes != NULL ? g_bytes_get_data (bytes, NULL) : NULL;
}

/* The trace remembers it too, so that a zoom does not build it again. */
static const Mapping *
load_mapping (GbForest *forest, GbTreeFunc build, GError **error)
{
  g_autofree char *key = g_strdup_printf ("tree %p", (gpointer) build);
  g_autoptr (GBytes) bytes = gb_trace_recall (forest->trace, key);

  if (bytes == NULL)
    {
      if ((bytes = build_mapping (forest->trace, build, error)) == NULL)
        return NULL;
      gb_trace_remember (forest->trace, key, bytes);
    }
  g_mutex_lock (&forest->lock);
  if (!g_hash_table_contains (forest->mappings, (gpointer) build))
    g_hash_table_insert (forest->mappings, (gpointer) build, g_bytes_ref (bytes));
  g_mutex_unlock (&forest->lock);
  return find_mapping (forest, build);
}

gboolean
gb_forest_look_up (GbForest *forest, GbTreeFunc build, gint64 *cells, gsize count, GError **error)
{
  const Mapping *mapping = find_mapping (forest, build);

  if (mapping == NULL && (mapping = load_mapping (forest, build, error)) == NULL)
    return FALSE;
  for (gsize i = 0; i < count; i++)
    {
      guint32 node = (guint64) cells[i] < mapping->nodes->len
                       ? g_array_index (mapping->nodes, guint32, cells[i])
                       : GB_TREE_NONE;

      cells[i] = node != GB_TREE_NONE ? (gint64) node : GB_NULL;
    }
  return TRUE;
}

const GbTree *
gb_forest_get_tree (GbForest *forest, const GbColumn *column)
{
  if (column->type != GB_TYPE_TREE)
    return NULL;
  while (column->build_tree == NULL && column->from != NULL && column->from->type == GB_TYPE_TREE)
    column = column->from;
  if (column->build_tree == NULL)
    return gb_trace_get_stack_tree (forest->trace);

  const Mapping *mapping = find_mapping (forest, column->build_tree);

  return mapping != NULL ? mapping->tree : NULL;
}
