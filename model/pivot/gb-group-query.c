#include "model/pivot/gb-group-query.h"

#include "model/trace/gb-stacks.h"

typedef struct
{
  GbPivot *pivot;
  const GbNode *node;
} Subject;

/* NULL unless @node is a frame, or its <itself>, under a walk that is not plain. */
static char *
make_walk_path (const GbPivot *pivot, const GbNode *node)
{
  GbWalk walk = pivot->layout.fields[node->level].walk;

  if (walk.kind == GB_WALK_PLAIN || node->kind == GB_NODE_GROUP)
    return NULL;

  g_autoptr (GString) frames = g_string_new (NULL);
  GString *path = g_string_new (NULL);

  gb_pivot_append_frames (pivot, node, frames);
  gb_walk_append_head (path, walk);
  if (walk.subject == NULL)
    g_string_append (path, GB_TREE_SEPARATOR);
  g_string_append (path, frames->str + (walk.subject != NULL ? strlen (walk.subject) : 0));
  return g_string_free (path, FALSE);
}

static gboolean
get_shared_cell (const GbColumn *column, GbGroupCell *cell, gpointer user_data)
{
  const Subject *subject = user_data;
  GbPivot *pivot = subject->pivot;

  for (const GbNode *node = subject->node; node->parent != NULL; node = node->parent)
    if (pivot->layout.fields[node->level].column == column)
      {
        *cell = (GbGroupCell){ node->key, make_walk_path (pivot, node), !node->parent->has_callees };
        /* Or a query that names a frame would name its <itself> too. */
        return node != subject->node || node->kind != GB_NODE_ITSELF;
      }

  const gint64 *cells = gb_slice_load (pivot->slice, column, NULL, NULL);
  const guint32 *rows = pivot->rows + subject->node->first;

  if (cells == NULL)
    return FALSE;
  cell->cell = cells[rows[0]];
  for (guint32 i = 1; i < subject->node->n_rows; i++)
    if (cells[rows[i]] != cell->cell)
      return FALSE;
  return TRUE;
}

gboolean
gb_group_query_test (GbMatcher *matcher, GbPivot *pivot, const GbNode *node)
{
  Subject subject = { pivot, node };

  return gb_matcher_test_group (matcher, pivot->slice->forest, pivot->layout.fields[node->level].column->name,
                                get_shared_cell, &subject);
}

static void
append_cell_term (GString *out, const GbPivot *pivot, const GbColumn *column, const char *operator,
                  gint64 cell)
{
  g_autoptr (GString) value = g_string_new (NULL);
  GbFormat format = gb_format_new (column->type, NULL);
  GbValue shown = gb_value_from_cell (cell);

  if (column->type == GB_TYPE_CPU_SHARE && cell != GB_NULL)
    {
      format.decimals = 9;
      shown = gb_value_from_real (100 * (double) cell / gb_slice_get_cpu_time_ns (pivot->slice));
    }
  gb_slice_append_value (pivot->slice, column, &format, shown, GB_NOTATION_PLAIN, value);
  if (column->type == GB_TYPE_TREE && cell != GB_NULL && !g_str_has_prefix (value->str, GB_STACK_ROOT))
    g_string_prepend (value, GB_STACK_ROOT GB_TREE_SEPARATOR);
  g_string_append (value, cell != GB_NULL ? format.unit_name : "");
  gb_query_append_term (out, column->name, operator, value->str);
}

static void
append_keys (GString *out, const GbPivot *pivot, const GbNode *node, gboolean with_callees)
{
  g_autofree const GbNode **deepest = g_new0 (const GbNode *, node->level + 1);
  const char *joiner = "";

  for (const GbNode *at = node; at->parent != NULL; at = at->parent)
    if (deepest[at->level] == NULL)
      deepest[at->level] = at;
  for (guint level = 0; level <= node->level; level++)
    {
      const GbColumn *column = pivot->layout.fields[level].column;
      gboolean is_subtree = with_callees && level == node->level && node->kind == GB_NODE_FRAME;

      if (deepest[level] == NULL || column->type == GB_TYPE_PARENT_SHARE)
        continue;

      g_autofree char *walk_path = make_walk_path (pivot, deepest[level]);

      g_string_append (out, joiner);
      if (walk_path != NULL)
        gb_query_append_term (out, column->name, is_subtree ? "~<" : "=", walk_path);
      else
        append_cell_term (out, pivot, column, is_subtree ? "~<" : "=", deepest[level]->key);
      joiner = " AND ";
    }
}

void
gb_group_query_append_rows (GString *out, const GbPivot *pivot, const GbNode *node)
{
  append_keys (out, pivot, node, TRUE);
}

void
gb_group_query_append_row (GString *out, const GbPivot *pivot, guint32 row)
{
  const char *joiner = "";

  for (guint i = 0; i < pivot->layout.n_fields; i++)
    {
      const GbColumn *column = pivot->layout.fields[i].column;

      /* What depends on the view would stop matching at the next zoom. */
      if (gb_column_follows_view (column))
        continue;
      g_string_append (out, joiner);
      append_cell_term (out, pivot, column, "=", pivot->measures[i].cells[row]);
      joiner = " AND ";
    }
}

void
gb_group_query_append_node (GString *out, const GbPivot *pivot, const GbNode *node)
{
  gb_query_append_term (out, GB_QUERY_SERIES_NAME, "=", pivot->layout.fields[node->level].column->name);
  g_string_append (out, " AND ");
  append_keys (out, pivot, node, FALSE);
}
