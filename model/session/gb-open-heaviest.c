#include "model/session/gb-open-heaviest.h"

static double
weigh (const GbPivot *pivot, const GbNode *node)
{
  int field = gb_layout_find_weight (&pivot->layout);

  return field >= 0 ? gb_value_to_double (gb_pivot_get_value (pivot, node, field)) : node->n_rows;
}

static gboolean
is_worth_following (const GbPivot *pivot, const GbNode *node)
{
  const GbNode *owner = node;

  while (owner->kind == GB_NODE_FRAME)
    owner = owner->parent;
  return node->kind == GB_NODE_GROUP ||
         (node->kind == GB_NODE_FRAME && 2 * weigh (pivot, node) > weigh (pivot, owner));
}

/* Follows the heaviest open rows down, and returns the last one reached; NULL if there are no groups. */
static const GbEntry *
follow (const GbOutline *outline)
{
  const GbEntry *entry = NULL;

  while (outline->n_entries > 0 && (entry == NULL || (entry->is_open && !entry->node->holds_rows)))
    {
      guint32 line = gb_outline_find_heaviest_child (outline, entry);
      const GbEntry *child = line < outline->n_lines ? gb_outline_get_line (outline, line).entry : NULL;

      if (child == NULL || !is_worth_following (outline->pivot, child->node))
        break;
      entry = child;
    }
  return entry;
}

static void
stop (GbGraph *graph, gpointer user_data)
{
  g_signal_handlers_disconnect_by_data (graph, user_data);
}

static void
step (GbGraph *graph, gpointer user_data)
{
  const GbView *view = gb_graph_get_view (graph);

  if (gb_graph_get_selection (graph)->paths.size > 0)
    {
      stop (graph, user_data);
      return;
    }
  if (view == NULL || gb_graph_is_busy (graph))
    return;

  const GbEntry *entry = follow (view->outline);

  if (entry != NULL && !entry->is_open && !entry->node->holds_rows && gb_graph_get_error (graph) == NULL &&
      gb_id_map_get (&gb_graph_get_state (graph)->expansion, entry->node->path) == GB_EXPANSION_UNMARKED)
    {
      gb_graph_set_expansion (graph, entry, GB_EXPANSION_OPEN);
      return;
    }
  stop (graph, user_data);
  if (entry == NULL)
    return;

  guint64 path = entry->node->path;

  /* Selecting a single row would replace the finding in the Details pane. */
  if (entry->node->n_rows > 1)
    gb_selection_set (gb_graph_begin_select (graph), path, TRUE);
  gb_graph_end_select (graph);
  gb_graph_scroll_to (graph, path);
}

void
gb_graph_open_heaviest (GbGraph *graph)
{
  /* Its address identifies these handlers, for disconnecting them. */
  static const char mark;

  g_signal_connect (graph, "updated", G_CALLBACK (step), (gpointer) &mark);
  g_signal_connect (graph, "edited", G_CALLBACK (stop), (gpointer) &mark);
}
