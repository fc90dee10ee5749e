/* Saves and restores the user's place among a graph's rows. */
#include "model/session/gb-graph-private.h"

static const GbSelectedMark top_marks[] = { GB_MARK_TABLE_TOP, GB_MARK_LEGEND_TOP };

void
gb_graph_load_place (GbGraph *self, const GbGraphState *state)
{
  const GbIdMapEntry *entry;

  if (state->selected.size > 0)
    gb_graph_restore_place (self, state, NULL);
  for (gsize position = 0; (entry = gb_id_map_next (&state->selected, &position)) != NULL;)
    for (gsize i = 0; i < G_N_ELEMENTS (top_marks); i++)
      if (entry->value & top_marks[i])
        self->tops[i] = self->wanted_tops[i] = entry->key;
  memcpy (self->offsets, state->offsets, sizeof self->offsets);
  memset (self->state->offsets, 0, sizeof self->state->offsets);
}

void
gb_graph_set_top (GbGraph *self, gboolean of_legend, guint64 path)
{
  if (self->wanted_tops[of_legend] != 0 && !gb_graph_is_busy (self) &&
      gb_outline_find (self->view->outline, self->wanted_tops[of_legend]) != GB_NO_LINE)
    self->wanted_tops[of_legend] = 0;
  self->tops[of_legend] = path;
}

guint64
gb_graph_get_wanted_top (GbGraph *self, gboolean of_legend)
{
  return self->wanted_tops[of_legend];
}

gint32 *
gb_graph_locate_offset (GbGraph *self, GbOffset offset)
{
  return &self->offsets[offset];
}

void
gb_graph_save_place (GbGraph *self, GbGraphState *state)
{
  const GbIdMapEntry *entry;

  for (gsize position = 0; (entry = gb_id_map_next (&self->shown_path, &position)) != NULL;)
    *gb_id_map_slot (&state->expansion, entry->key) = entry->value;
  for (gsize position = 0;
       !self->selection.inverted && (entry = gb_id_map_next (&self->selection.paths, &position)) != NULL;)
    *gb_id_map_slot (&state->selected, entry->key) = GB_MARK_SELECTED;
  if (self->cursor != 0)
    *gb_id_map_slot (&state->selected, self->cursor) |= GB_MARK_CURSOR;
  for (gsize i = 0; i < G_N_ELEMENTS (top_marks); i++)
    if (self->tops[i] != 0)
      *gb_id_map_slot (&state->selected, self->tops[i]) |= top_marks[i];
  memcpy (state->offsets, self->offsets, sizeof state->offsets);
}

void
gb_graph_restore_place (GbGraph *self, const GbGraphState *state, char *const *trail)
{
  GbSelection *selection = gb_graph_begin_select (self);
  const GbIdMapEntry *entry;

  gb_id_map_clear (&self->state->expansion);
  gb_id_map_copy (&self->state->expansion, &state->expansion);
  gb_selection_clear (selection);
  for (gsize position = 0; (entry = gb_id_map_next (&state->selected, &position)) != NULL;)
    {
      if (entry->value & GB_MARK_SELECTED)
        gb_selection_set (selection, entry->key, TRUE);
      if (entry->value & GB_MARK_CURSOR)
        self->cursor = entry->key;
    }
  g_strfreev (self->trail);
  self->trail = trail != NULL ? g_strdupv ((char **) trail) : g_new0 (char *, 1);
  /* With none, it must not take the tint of the selected rows from another graph. */
  if (!gb_selection_is_empty (selection))
    gb_timeline_claim_activity (self->timeline, self);
  gb_graph_refresh (self, GB_AFTER_THIS_JOB);
}

gboolean
gb_graph_accept_place (GbGraph *self)
{
  const GbNode *found = self->view->trail_end;

  if (self->trail == NULL || self->is_stale)
    return FALSE;
  g_clear_pointer (&self->trail, g_strfreev);
  if (found != NULL)
    {
      gb_id_map_clear (&self->state->expansion);
      gb_id_map_copy (&self->state->expansion, &self->view->request->expansion);
      if (gb_outline_find (self->view->outline, self->cursor) == GB_NO_LINE)
        self->cursor = found->path;
      gb_selection_clear (&self->selection);
      gb_selection_set (&self->selection, self->cursor, TRUE);
      self->is_stale = TRUE;
    }
  return gb_outline_find (self->view->outline, self->cursor) != GB_NO_LINE;
}
