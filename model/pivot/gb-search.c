#include "model/pivot/gb-search.h"

#include "model/base/gb-platform.h"
#include "model/pivot/gb-search-list.h"

/* How deep in the tree something lies: the key's level in the high half, the frame's depth in the low. */
#define DEPTH(level, frame_depth) (((guint32) (level) + 1) << 16 | (frame_depth))

enum
{
  MATCH_UNKNOWN,
  MATCH_NO,
  MATCH_YES
};

/* The frames from the top of the tree to one node. Depths count from 1, and are 0 if no frame matches. */
typedef struct
{
  guint16 depth;
  guint16 outermost_match;
  guint16 innermost_match;
} StackMatches;

typedef struct
{
  GbPivot *pivot;
  char *folded_text;
  GbIdMap *known;        /* for each field, by cell */
  StackMatches **stacks; /* for each field that is a tree, by node */
  GArray *group_depths;  /* for each group, that of the deepest match in its rows */
  guint8 *row_matches;   /* a bit for each row of the table: it matches in a data field */
  GCancellable *cancellable;
  GError *error;
} Search;

/* A node, or the row at `place` in it. */
typedef struct
{
  GbNode *node;
  gint64 place;
} Position;

#define AT_NODE (-1)
#define MOST_OPENED_AHEAD 50000

static gboolean
is_searched (const GbLayout *layout, guint field)
{
  GbType type = layout->fields[field].column->type;

  return !gb_type_is_numeric (type) || type == GB_TYPE_ID || type == GB_TYPE_HEX;
}

static const GbTree *
get_tree (const Search *search, guint field)
{
  return gb_forest_get_tree (search->pivot->slice->forest, search->pivot->layout.fields[field].column);
}

static gboolean
text_matches (const Search *search, const char *text)
{
  g_autofree char *folded = g_utf8_casefold (text, -1);

  return strstr (folded, search->folded_text) != NULL;
}

static gboolean
cell_matches (Search *search, guint field, GbType type, gint64 cell)
{
  guint32 *result = gb_id_map_slot (&search->known[field], cell);

  if (*result == MATCH_UNKNOWN)
    {
      g_autoptr (GString) text = g_string_new (NULL);
      GbFormat format = gb_format_new (type, NULL);

      format.tree = get_tree (search, field);
      gb_format_append (text, &format, gb_value_from_cell (cell), search->pivot->slice->trace,
                        GB_NOTATION_PLAIN);
      *result = text_matches (search, text->str) ? MATCH_YES : MATCH_NO;
    }
  return *result == MATCH_YES;
}

static StackMatches *
match_stacks (Search *search, guint field)
{
  const GbTree *tree = get_tree (search, field);
  StackMatches *stacks = gb_platform_new_array (tree->n_nodes, sizeof (StackMatches));

  for (guint32 node = 0; node < tree->n_nodes; node++)
    {
      StackMatches stack =
        tree->parents[node] != GB_TREE_NONE ? stacks[tree->parents[node]] : (StackMatches){ 0 };

      stack.depth += stack.depth < G_MAXUINT16;
      if (cell_matches (search, field, GB_TYPE_TEXT, tree->names[node]))
        stack = (StackMatches){ stack.depth, stack.outermost_match > 0 ? stack.outermost_match : stack.depth,
                                stack.depth };
      stacks[node] = stack;
    }
  return stacks;
}

/* The place of the last match among the frames that the stack is shown as, from 1; 0 for none. */
static guint16
find_last_match (Search *search, guint field, const StackMatches *stacks, guint32 leaf)
{
  const GbWalker *walker = field < search->pivot->layout.n_keys ? search->pivot->walkers[field] : NULL;

  if (walker == NULL)
    return stacks[leaf].innermost_match;

  guint32 start = gb_walker_start (walker, leaf);
  StackMatches stack = stacks[start];

  if (walker->walk.kind == GB_WALK_CALLEES && stacks[leaf].innermost_match > stack.depth)
    return stacks[leaf].innermost_match - stack.depth + 1;
  if (walker->walk.kind != GB_WALK_CALLEES && stack.outermost_match > 0 &&
      stack.outermost_match < stack.depth)
    return stack.depth - stack.outermost_match + 1;
  return cell_matches (search, field, GB_TYPE_TEXT,
                       gb_walk_has_focus (walker->walk.kind) ? walker->focus_name
                                                             : walker->tree->names[start]);
}

static void
match_field (Search *search, const GbBlock *block, guint field)
{
  const GbLayout *layout = &search->pivot->layout;
  const GbType type = layout->fields[field].column->type;
  guint32 *depths = (gpointer) search->group_depths->data;

  if (search->stacks[field] == NULL && get_tree (search, field) != NULL)
    search->stacks[field] = match_stacks (search, field);
  for (guint32 i = 0; i < block->n_rows; i++)
    {
      const gint64 cell = block->cells[field][i];
      const guint16 depth = search->stacks[field] != NULL && cell != GB_NULL
                              ? find_last_match (search, field, search->stacks[field], cell)
                              : cell_matches (search, field, type, cell);

      if (depth == 0)
        continue;
      depths[block->labels[i]] = MAX (depths[block->labels[i]], DEPTH (MIN (field, layout->n_keys), depth));
      search->row_matches[block->rows[i] / 8] |= (field >= layout->n_keys) << block->rows[i] % 8;
    }
}

static gboolean
match_block (const GbBlock *block, gpointer user_data)
{
  Search *search = user_data;

  for (guint field = 0; field < search->pivot->layout.n_fields; field++)
    if (is_searched (&search->pivot->layout, field))
      match_field (search, block, field);
  return TRUE;
}

static gboolean
find_match_depths (Search *search)
{
  const GbPivot *pivot = search->pivot;
  g_autofree const GbColumn **columns = g_new0 (const GbColumn *, pivot->layout.n_fields + 1);
  guint32 *depths = (gpointer) g_array_set_size (search->group_depths, gb_groups_count (pivot->groups))->data;
  g_auto (GbLabels) labels = { 0 };

  for (guint field = 0; field < pivot->layout.n_fields; field++)
    columns[field] = is_searched (&pivot->layout, field) ? pivot->layout.fields[field].column : NULL;
  gb_labels_init (&labels, pivot->groups);
  gb_labels_set_ids (&labels);
  if (!gb_pass_read (&(GbPass){ pivot->slice, &labels.labeler, .cancellable = search->cancellable }, columns,
                     pivot->layout.n_fields, match_block, search, &search->error))
    return FALSE;
  for (guint32 id = search->group_depths->len; id-- > 1;)
    {
      const guint32 parent = gb_groups_list (pivot->groups)[id]->parent;

      depths[parent] = MAX (depths[parent], depths[id]);
    }
  return TRUE;
}

static gboolean
holds_match (Search *search, const GbNode *node)
{
  guint32 frame_depth = 0;

  for (const GbNode *at = node; at->parent != NULL && at->level == node->level; at = at->parent)
    frame_depth++;

  guint32 depth = node->parent != NULL ? DEPTH (node->level, frame_depth) : 0;

  for (guint32 i = 0; i < node->n_groups; i++)
    {
      /* Opening a node makes new groups. */
      if (node->groups[i] >= search->group_depths->len && !find_match_depths (search))
        return FALSE;
      if (g_array_index (search->group_depths, guint32, node->groups[i]) > depth)
        return TRUE;
    }
  return FALSE;
}

static gboolean
is_match (Search *search, Position at)
{
  const GbPivot *pivot = search->pivot;
  const GbNode *node = at.node;

  if (node->custom != NULL)
    return node->kind != GB_NODE_ITSELF && text_matches (search, node->custom->name);
  if (at.place != AT_NODE)
    return search->row_matches[node->rows[at.place] / 8] >> node->rows[at.place] % 8 & 1;
  if (node->kind == GB_NODE_FRAME)
    return cell_matches (search, node->level, GB_TYPE_TEXT, node->name);
  return node->kind == GB_NODE_GROUP && is_searched (&pivot->layout, node->level) &&
         cell_matches (search, node->level, pivot->measures[node->level].type, node->key);
}

/* A custom node has no rows that would tell whether it holds a match, so each is entered. */
static gboolean
enter (Search *search, GbNode *node)
{
  return search->error == NULL && (node->custom != NULL || holds_match (search, node)) &&
         gb_pivot_open (search->pivot, node, search->cancellable, &search->error) &&
         node->n_children + node->n_rows > 0;
}

/* Both steps wrap around at the root. */
static Position
step_forward (Search *search, Position at)
{
  GbNode *node = at.node;

  if (at.place == AT_NODE && enter (search, node))
    return node->holds_rows ? (Position){ node, 0 } : (Position){ node->children[0], AT_NODE };
  if (at.place != AT_NODE && at.place + 1 < node->n_rows)
    return (Position){ node, at.place + 1 };
  while (node->parent != NULL && node->place + 1 == node->parent->n_children)
    node = node->parent;
  return (Position){ node->parent != NULL ? node->parent->children[node->place + 1] : node, AT_NODE };
}

static Position
step_back (Search *search, Position at)
{
  GbNode *node = at.node;

  if (at.place != AT_NODE)
    return (Position){ node, at.place - 1 };
  if (node->parent != NULL && node->place == 0)
    return (Position){ node->parent, AT_NODE };
  if (node->parent != NULL)
    node = node->parent->children[node->place - 1];
  for (; enter (search, node); node = node->children[node->n_children - 1])
    if (node->holds_rows)
      return (Position){ node, node->n_rows - 1 };
  return (Position){ node, AT_NODE };
}

static Position
locate (GbPivot *pivot, const GbLine *line)
{
  Position at = { line == NULL || line->entry == NULL ? pivot->root : line->entry->node, AT_NODE };

  if (line != NULL && line->is_row)
    for (at.place = 0; at.node->rows[at.place] != line->row;)
      at.place++;
  return at;
}

static Search
begin_search (GbPivot *pivot, const char *text, GCancellable *cancellable)
{
  return (Search){ pivot,
                   g_utf8_casefold (text, -1),
                   g_new0 (GbIdMap, pivot->layout.n_fields + 1),
                   g_new0 (StackMatches *, pivot->layout.n_fields + 1),
                   g_array_new (FALSE, TRUE, sizeof (guint32)),
                   g_malloc0 (pivot->slice->source->count / 8 + 1),
                   cancellable };
}

static gboolean
end_search (Search *search, GError **error)
{
  for (guint field = 0; field < search->pivot->layout.n_fields; field++)
    {
      gb_id_map_clear (&search->known[field]);
      g_free (search->stacks[field]);
    }
  g_free (search->folded_text);
  g_free (search->known);
  g_free (search->stacks);
  g_array_unref (search->group_depths);
  g_free (search->row_matches);
  if (search->error != NULL)
    g_propagate_error (error, search->error);
  return search->error == NULL;
}

static guint64
get_path (Position at)
{
  return at.place != AT_NODE ? gb_row_get_path (at.node->rows[at.place]) : at.node->path;
}

static double
weigh (const GbPivot *pivot, const GbNode *node)
{
  const int field = gb_layout_find_weight (&pivot->layout);

  if (node->custom != NULL)
    return node->custom->width;
  return field >= 0 && gb_field_adds_up (&pivot->layout.fields[field])
           ? gb_value_to_double (gb_pivot_measure_nodes (pivot, &node, 1, field, FALSE))
           : node->n_work_rows;
}

/* No node outweighs its parent, so only those that outweigh the best so far are entered. May give NULL. */
static GbNode *
find_heaviest_frame (Search *search, const char *name)
{
  g_autoptr (GPtrArray) pending = g_ptr_array_new ();
  GbNode *best = NULL;
  double most = 0;

  for (g_ptr_array_add (pending, search->pivot->root); pending->len > 0;)
    {
      GbNode *node = g_ptr_array_steal_index (pending, pending->len - 1);

      if (best != NULL && weigh (search->pivot, node) <= most)
        continue;
      if (node->kind == GB_NODE_FRAME && gb_frame_is_in (gb_pivot_get_frame_name (search->pivot, node), name))
        {
          best = node;
          most = weigh (search->pivot, node);
        }
      else if (!node->holds_rows && enter (search, node))
        for (guint32 i = node->n_children; i-- > 0;)
          g_ptr_array_add (pending, node->children[i]);
    }
  return best;
}

gboolean
gb_search (GbPivot *pivot, const char *text, const GbLine *from, GbSearchStep step, GbMatch *match,
           GCancellable *cancellable, GError **error)
{

  Search search = begin_search (pivot, text, cancellable);
  const Position start = locate (pivot, from);
  Position at = start;

  gboolean found = pivot->custom != NULL || holds_match (&search, pivot->root);

  if (step == GB_SEARCH_HEAVIEST_FRAME)
    {
      const GbNode *frame = found ? find_heaviest_frame (&search, text) : NULL;

      *match = (GbMatch){ frame, FALSE, frame != NULL ? frame->path : 0 };
      return end_search (&search, error);
    }
  if (found && (step != GB_SEARCH_FROM_HERE || !is_match (&search, at)))
    do
      at = step == GB_SEARCH_PREVIOUS ? step_back (&search, at) : step_forward (&search, at);
    while (search.error == NULL && !is_match (&search, at) &&
           (at.node != start.node || at.place != start.place));
  found = found && is_match (&search, at);
  if (!end_search (&search, error))
    return FALSE;
  *match = (GbMatch){ found ? at.node : NULL, at.place != AT_NODE, get_path (at) };
  return TRUE;
}

/* A whole level takes one pass over the rows, as a single node does. */
static void
open_ahead (Search *search)
{
  g_autoptr (GPtrArray) level = g_ptr_array_new ();

  if (holds_match (search, search->pivot->root))
    g_ptr_array_add (level, search->pivot->root);
  for (guint n_opened = 0; search->error == NULL && level->len > 0 &&
                           (n_opened += level->len) < MOST_OPENED_AHEAD &&
                           gb_pivot_open_all (search->pivot, level, search->cancellable, &search->error);)
    {
      g_autoptr (GPtrArray) parents = g_steal_pointer (&level);

      level = g_ptr_array_new ();
      for (guint i = 0; i < parents->len; i++)
        {
          const GbNode *parent = parents->pdata[i];

          for (guint32 j = 0; !parent->holds_rows && j < parent->n_children && search->error == NULL; j++)
            if (holds_match (search, parent->children[j]) && !parent->children[j]->holds_rows)
              g_ptr_array_add (level, parent->children[j]);
        }
    }
}

GArray *
gb_search_list (GbPivot *pivot, const char *text, guint most, GCancellable *cancellable, GError **error)
{
  g_autoptr (GArray) paths = g_array_new (FALSE, FALSE, sizeof (guint64));
  Search search = begin_search (pivot, text, cancellable);
  Position at = { pivot->root, AT_NODE };

  open_ahead (&search);
  do
    {
      at = step_forward (&search, at);
      if (search.error == NULL && is_match (&search, at))
        g_array_append_vals (paths, (const guint64[]){ get_path (at) }, 1);
    }
  while (search.error == NULL && paths->len < most && (at.node != pivot->root || at.place != AT_NODE));
  return end_search (&search, error) ? g_steal_pointer (&paths) : NULL;
}

char *
gb_search_to_query (const GbLayout *layout, const char *text)
{
  GString *query = g_string_new (NULL);

  for (guint i = 0; i < layout->n_fields; i++)
    if (is_searched (layout, i))
      {
        g_string_append (query, query->len > 0 ? " OR " : "");
        gb_query_append_term (query, layout->fields[i].column->name, "~=", text);
      }
  return g_string_free (query, query->len == 0);
}

void
gb_match_reveal (const GbMatch *match, GbIdMap *expansion)
{
  if (match->node == NULL)
    return;
  for (const GbNode *node = match->is_row ? match->node : match->node->parent; node->parent != NULL;
       node = node->parent)
    if (gb_id_map_get (expansion, node->path) != GB_EXPANSION_ALL_OPEN)
      *gb_id_map_slot (expansion, node->path) = GB_EXPANSION_OPEN;
}
