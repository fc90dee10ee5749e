#include "model/pivot/gb-group-query.h"

#include "model/query/gb-frame-names.h"
#include "model/query/gb-row-terms.h"
#include "model/trace/gb-stacks.h"

typedef struct
{
  GbPivot *pivot;
  const GbNode *node;
} Target;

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
  if (walk.focus == NULL)
    g_string_append (path, GB_TREE_SEPARATOR);
  g_string_append (path, frames->str + (walk.focus != NULL ? strlen (walk.focus) : 0));
  return g_string_free (path, FALSE);
}

/* How many of the first @n_keys have the column of the key @level. */
static guint
count_twins (const GbLayout *layout, guint level, guint n_keys)
{
  guint count = 0;

  for (guint i = 0; i < n_keys; i++)
    count += g_str_equal (layout->fields[i].column->name, layout->fields[level].column->name);
  return count;
}

static guint
number_key (const GbLayout *layout, guint level)
{
  return count_twins (layout, level, level + 1);
}

static gboolean
get_shared_cell (const GbQuery *term, GbGroupCell *cell, gpointer user_data)
{
  const GbColumn *column = term->column;
  const Target *target = user_data;
  GbPivot *pivot = target->pivot;

  for (const GbNode *node = target->node; node->parent != NULL; node = node->parent)
    if (pivot->layout.fields[node->level].column == column &&
        (term->key_number == 0 || term->key_number == number_key (&pivot->layout, node->level)))
      {
        *cell = (GbGroupCell){ node->key, make_walk_path (pivot, node), !node->parent->has_callees };
        /* Or a query that names a frame would name its <itself> too. */
        return node != target->node || node->kind != GB_NODE_ITSELF;
      }

  return gb_groups_find_common_cell (pivot->groups, column, target->node->groups, target->node->n_groups,
                                     &cell->cell);
}

gboolean
gb_group_query_test (GbMatcher *matcher, GbPivot *pivot, const GbNode *node)
{
  Target target = { pivot, node };

  return gb_matcher_test_group (matcher, pivot->slice->forest, pivot->layout.fields[node->level].column->name,
                                number_key (&pivot->layout, node->level), get_shared_cell, &target);
}

static void
add_cell_term (GArray *terms, const GbPivot *pivot, const GbColumn *column, const char *comparison,
               gint64 cell)
{
  GString *value = g_string_new (NULL);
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
  g_array_append_vals (terms, &(GbRowTerm){ column, cell, comparison, g_string_free (value, FALSE) }, 1);
}

static GArray *
list_keys (const GbPivot *pivot, const GbNode *node, gboolean with_callees)
{
  g_autofree const GbNode **deepest = g_new0 (const GbNode *, node->level + 1);
  GArray *terms = gb_row_terms_new ();

  for (const GbNode *at = node; at->parent != NULL; at = at->parent)
    if (deepest[at->level] == NULL)
      deepest[at->level] = at;
  for (guint level = 0; level <= node->level; level++)
    {
      const GbColumn *column = pivot->layout.fields[level].column;
      const char *comparison =
        with_callees && level == node->level && node->kind == GB_NODE_FRAME ? "~<" : "=";

      if (deepest[level] == NULL || column->type == GB_TYPE_PARENT_SHARE)
        continue;

      char *walk_path = make_walk_path (pivot, deepest[level]);

      if (walk_path != NULL)
        g_array_append_vals (terms, &(GbRowTerm){ column, deepest[level]->key, comparison, walk_path }, 1);
      else
        add_cell_term (terms, pivot, column, comparison, deepest[level]->key);
    }
  return terms;
}

void
gb_group_query_append_rows (GString *out, const GbPivot *pivot, const GbNode *node)
{
  g_autoptr (GArray) terms = list_keys (pivot, node, TRUE);

  gb_row_terms_pin (terms, pivot->slice->trace, pivot->slice->table);
  gb_row_terms_append (out, terms);
}

void
gb_group_query_append_row (GString *out, const GbPivot *pivot, guint32 row)
{
  g_autoptr (GArray) terms = gb_row_terms_new ();

  for (guint i = 0; i < pivot->layout.n_fields; i++)
    {
      const GbColumn *column = pivot->layout.fields[i].column;
      gint64 cell;

      /* What depends on the view would stop matching at the next zoom. */
      if (!gb_column_follows_view (column) && gb_slice_read_cell (pivot->slice, column, row, &cell, NULL))
        add_cell_term (terms, pivot, column, "=", cell);
    }
  gb_row_terms_pin (terms, pivot->slice->trace, pivot->slice->table);
  gb_row_terms_append (out, terms);
}

/* The next recording gives the program another id. Where it has one process, its name alone tells the row. */
static void
drop_process_id (GbRowTerm *term, GbTrace *trace, gboolean takes_namesakes)
{
  GbStrings *strings = gb_trace_get_strings (trace);
  const guint32 n_processes = term->column->type == GB_TYPE_TEXT ? gb_trace_get_info (trace)->n_processes : 0;
  gint64 name = GB_NULL;
  guint n_namesakes = 0;

  for (guint32 id = 0; id < n_processes && name == GB_NULL; id++)
    if (gb_trace_look_up_thread (trace, GB_LOOKUP_PROCESS, id) == term->cell)
      name = gb_trace_look_up_thread (trace, GB_LOOKUP_PROCESS_NAME, id);
  for (guint32 id = 0; name != GB_NULL && id < n_processes; id++)
    n_namesakes += gb_trace_look_up_thread (trace, GB_LOOKUP_PROCESS_NAME, id) == name;
  if (n_namesakes == 0 || (n_namesakes > 1 && !takes_namesakes) || !g_str_has_suffix (term->value, ")"))
    return;
  g_free (term->value);
  term->value = g_strconcat (gb_strings_get (strings, name), " (", NULL);
  term->comparison = "~<";
}

void
gb_group_query_append_level (GString *out, const GbLayout *layout, guint level)
{
  g_autoptr (GString) name = g_string_new (layout->fields[level].column->name);

  if (count_twins (layout, level, layout->n_keys) > 1)
    g_string_append_printf (name, GB_QUERY_KEY_MARK "%u", number_key (layout, level));
  gb_query_append_term (out, GB_QUERY_SERIES_NAME, "=", name->str);
}

/* A term is about the innermost key of its column, so that for an outer one needs its number. Only in a tree
 * can the two have different values. */
static void
append_key_term (GString *out, const GArray *terms, guint index)
{
  const GbRowTerm *term = &g_array_index (terms, GbRowTerm, index);
  g_autoptr (GString) name = g_string_new (term->column->name);
  guint number = 0;
  guint count = 0;

  for (guint i = 0; i < terms->len; i++)
    {
      count += g_str_equal (g_array_index (terms, GbRowTerm, i).column->name, name->str);
      number = i == index ? count : number;
    }
  if (term->column->type == GB_TYPE_TREE && number < count)
    g_string_append_printf (name, GB_QUERY_KEY_MARK "%u", number);
  gb_query_append_term (out, name->str, term->comparison, term->value);
}

void
gb_group_query_append_node (GString *out, const GbPivot *pivot, const GbNode *node)
{
  g_autoptr (GArray) terms = list_keys (pivot, node, FALSE);

  gb_group_query_append_level (out, &pivot->layout, node->level);
  for (guint i = 0; i < terms->len; i++)
    {
      drop_process_id (&g_array_index (terms, GbRowTerm, i), pivot->slice->trace, FALSE);
      append_key_term (g_string_append (out, " AND "), terms, i);
    }
}

void
gb_group_query_append_matched (GString *out, const GbPivot *pivot, const GbNode *node, gboolean with_callees,
                               gboolean keeps_ids)
{
  g_autoptr (GArray) terms = list_keys (pivot, node, with_callees);

  for (guint i = 0; !keeps_ids && i < terms->len; i++)
    drop_process_id (&g_array_index (terms, GbRowTerm, i), pivot->slice->trace, TRUE);
  gb_row_terms_pin (terms, pivot->slice->trace, pivot->slice->table);
  gb_row_terms_append (out, terms);
}

static GbCellReach
add_key_term (GArray *terms, const GbPivot *pivot, const GbNode *node, guint field, GString *shown)
{
  const GbField *key = &pivot->layout.fields[field];

  while (node->parent != NULL && node->level != field)
    node = node->parent;
  if (node->kind == GB_NODE_GROUP)
    add_cell_term (terms, pivot, key->column, "=", node->key);
  if (node->parent == NULL || node->kind == GB_NODE_GROUP)
    return GB_CELL_VALUE;

  const char *name = gb_pivot_get_frame_name (pivot, node);

  if (node->kind == GB_NODE_FRAME)
    {
      /* Every stack has the root, and the focus of a walk. */
      if (!g_str_equal (name, GB_STACK_ROOT) && g_strcmp0 (name, key->walk.focus) != 0)
        g_array_append_vals (terms, &(GbRowTerm){ key->column, node->key, "=", g_strdup (name) }, 1);
      return GB_CELL_ANY_FRAME;
    }
  /* Read towards the callers, a stack's list ends at its root. */
  if (key->walk.kind == GB_WALK_PLAIN || key->walk.kind == GB_WALK_CALLEES)
    {
      GString *path = g_string_new (NULL);

      gb_walk_append_head (path, (GbWalk){ GB_WALK_INVERTED });
      g_string_append_printf (
        path, GB_TREE_SEPARATOR "%s%s", name,
        strchr (name, '!') == NULL && g_strcmp0 (name, key->walk.focus) == 0 ? GB_ANY_FUNCTION : "");
      g_array_append_vals (terms, &(GbRowTerm){ key->column, node->key, "~<", g_string_free (path, FALSE) },
                           1);
      g_string_append (shown, name);
    }
  return GB_CELL_LAST_FRAME;
}

char *
gb_group_query_write_cell (const GbPivot *pivot, const GbLine *line, guint field, GString *shown,
                           GbCellReach *reach)
{
  const GbColumn *column = pivot->layout.fields[field].column;
  g_autoptr (GArray) terms = gb_row_terms_new ();
  gint64 cell;

  *reach = GB_CELL_VALUE;
  if (pivot->custom != NULL || gb_column_follows_view (column) || gb_type_is_share (column->type))
    return NULL;
  if (field < pivot->layout.n_keys)
    *reach = add_key_term (terms, pivot, line->node, field, shown);
  else if (line->is_row && gb_slice_read_cell (pivot->slice, column, line->row, &cell, NULL))
    add_cell_term (terms, pivot, column, "=", cell);
  else if (!line->is_row && pivot->measures[field].aggregate == GB_AGGREGATE_NONE &&
           gb_line_get_value (pivot, line, field).kind == GB_VALUE_INTEGER)
    add_cell_term (terms, pivot, column, "=", gb_line_get_value (pivot, line, field).integer);
  if (terms->len == 0)
    return NULL;

  GString *query = g_string_new (NULL);

  if (*reach != GB_CELL_LAST_FRAME)
    g_string_append (shown, g_array_index (terms, GbRowTerm, 0).value);
  gb_row_terms_pin (terms, pivot->slice->trace, pivot->slice->table);
  gb_row_terms_append (query, terms);
  return g_string_free (query, FALSE);
}
