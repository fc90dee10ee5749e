/* Opens a graph at its heaviest row. */
#include "model/session/gb-graph-private.h"

#define SELECTED_SHARE 0.5
#define SHOWN_SHARE 0.2

void
gb_graph_open_heaviest (GbGraph *self)
{
  self->heaviest = GB_HEAVIEST_SELECT;
  gb_graph_refresh (self, GB_AFTER_THIS_JOB);
}

void
gb_graph_select_heaviest (GbGraph *self)
{
  self->heaviest = GB_HEAVIEST_SELECT_ANY;
  gb_graph_refresh (self, GB_AFTER_THIS_JOB);
}

void
gb_graph_show_hot_path (GbGraph *self)
{
  self->heaviest = GB_HEAVIEST_SHOW;
  gb_graph_refresh (self, GB_AFTER_THIS_JOB);
}

static void
add_marks (GbIdMap *expansion, const GbIdMap *marks)
{
  gsize position = 0;

  for (const GbIdMapEntry *entry; (entry = gb_id_map_next (marks, &position)) != NULL;)
    *gb_id_map_slot (expansion, entry->key) = entry->value;
}

void
gb_graph_request_heaviest (GbGraph *self, GbViewRequest *request)
{
  if (self->heaviest == GB_HEAVIEST_SHOWN && self->view->request->trace != request->trace)
    self->heaviest = GB_HEAVIEST_SHOW;
  if (self->heaviest == GB_HEAVIEST_SHOWN)
    add_marks (&request->expansion, &self->shown_path);
  else if (self->heaviest == GB_HEAVIEST_SELECT || self->heaviest == GB_HEAVIEST_SELECT_ANY)
    request->heaviest_share = SELECTED_SHARE;
  /* Reading the stacks takes longer than the first level, which can be shown meanwhile. */
  else if (self->heaviest == GB_HEAVIEST_SHOW && self->view != NULL)
    request->heaviest_share = SHOWN_SHARE;
}

gboolean
gb_graph_accept_heaviest (GbGraph *self)
{
  const GbNode *node = self->view->heaviest;

  const gboolean selects_any = self->heaviest == GB_HEAVIEST_SELECT_ANY;

  if (self->heaviest == GB_HEAVIEST_NONE || self->heaviest == GB_HEAVIEST_SHOWN)
    return FALSE;
  if (node == NULL || self->view->request->plan != self->plan)
    {
      self->is_stale = TRUE;
      return FALSE;
    }

  self->cursor = node->path;
  gb_id_map_copy (&self->shown_path, &self->view->request->expansion);
  if (self->heaviest == GB_HEAVIEST_SHOW)
    {
      self->heaviest = GB_HEAVIEST_SHOWN;
      return TRUE;
    }

  gb_graph_end_heaviest (self);
  if (node->parent != NULL && (node->n_rows > 1 || selects_any))
    {
      gb_selection_set (&self->selection, node->path, TRUE);
      gb_timeline_claim_activity (self->timeline, self);
      self->is_stale = TRUE;
    }
  return TRUE;
}

void
gb_graph_end_heaviest (GbGraph *self)
{
  add_marks (&self->state->expansion, &self->shown_path);
  gb_id_map_clear (&self->shown_path);
  self->heaviest = GB_HEAVIEST_NONE;
}
