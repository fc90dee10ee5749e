#include "model/base/gb-signal.h"
#include "model/base/gb-text.h"
#include "model/profile/gb-preset-adopt.h"
#include "model/session/gb-graph-private.h"
#include "model/table/gb-table-registry.h"

G_DEFINE_FINAL_TYPE (GbGraph, gb_graph, G_TYPE_OBJECT)

enum
{
  CHANGED,
  EDITED,
  RESTORED,
  STARTED,
  UPDATED,
  SEARCHED,
  SCROLLED,
  SELECTED, /* by gb_graph_end_select(), and not when the graph selects its heaviest row */
  N_SIGNALS
};

static guint signals[N_SIGNALS];

static void
on_range_changed (GbGraph *self)
{
  gb_graph_refresh (self, GB_INSTEAD_OF_THIS_JOB);
  g_signal_emit (self, signals[UPDATED], 0);
}

/* Editions can come faster than views, so the job under way is left to finish. */
static void
on_trace_changed (GbGraph *self)
{
  gb_graph_refresh (self, GB_AFTER_THIS_JOB);
}

static void
on_time_selected (GbGraph *self)
{
  if (!gb_range_is_set (gb_timeline_get (self->timeline)->selection))
    {
      self->picked = 0;
      self->picked_focus = GB_NO_FOCUS;
    }
  gb_graph_refresh (self, GB_AFTER_THIS_JOB);
}

static void
gb_graph_finalize (GObject *object)
{
  GbGraph *self = GB_GRAPH (object);

  gb_job_drop (&self->job);
  g_clear_handle_id (&self->start_source, g_source_remove);
  g_clear_pointer (&self->view, gb_view_unref);
  g_clear_pointer (&self->remap, gb_row_remap_free);
  g_clear_pointer (&self->plan, gb_plan_unref);
  g_clear_error (&self->error);
  gb_selection_clear (&self->selection);
  gb_id_map_clear (&self->shown_path);
  gb_flame_options_clear (&self->flame);
  gb_compare_input_clear (&self->compared);
  gb_graph_state_free (self->state);
  g_strfreev (self->trail);
  g_free (self->search_text);
  g_free (self->advice);
  g_object_unref (self->timeline);
  G_OBJECT_CLASS (gb_graph_parent_class)->finalize (object);
}

static void
gb_graph_class_init (GbGraphClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = gb_graph_finalize;
  signals[CHANGED] = gb_signal_new ("changed", klass);
  signals[EDITED] = gb_signal_new ("edited", klass);
  signals[RESTORED] = gb_signal_new ("restored", klass);
  signals[STARTED] = gb_signal_new ("started", klass);
  signals[UPDATED] = gb_signal_new ("updated", klass);
  signals[SEARCHED] = gb_signal_new ("searched", klass);
  signals[SCROLLED] = gb_signal_new ("scrolled", klass);
  signals[SELECTED] = gb_signal_new ("selected", klass);
}

static void
gb_graph_init (GbGraph *self)
{
  self->lane_page = GB_USUAL_LANE_PAGE;
  self->picked_focus = GB_NO_FOCUS;
}

GbGraph *
gb_graph_new (GbTimeline *timeline, const GbGraphState *state)
{
  GbGraph *self = g_object_new (GB_TYPE_GRAPH, NULL);

  self->timeline = g_object_ref (timeline);
  self->state = gb_graph_state_copy (state);
  gb_id_map_copy (&self->flame.zoom, &state->flame_zoom);
  self->flame.highlight = g_steal_pointer (&self->state->sought);
  gb_id_map_clear (&self->state->selected);
  self->table = gb_tables_find_by_guid (state->guid);
  self->plan = self->table != NULL ? gb_plan_new (state->preset, self->table) : NULL;
  if (self->plan != NULL)
    self->table = self->plan->table;
  gb_graph_load_place (self, state);
  gb_signal_follow (timeline, "trace-changed", on_trace_changed, self);
  gb_signal_follow (timeline, "range-changed", on_range_changed, self);
  gb_signal_follow (timeline, "selection-changed", on_time_selected, self);
  return self;
}

GbTimeline *
gb_graph_get_timeline (GbGraph *self)
{
  return self->timeline;
}

const GbGraphState *
gb_graph_get_state (GbGraph *self)
{
  return self->state;
}

const GbTable *
gb_graph_get_table (GbGraph *self)
{
  return self->table;
}

GbPlan *
gb_graph_get_plan (GbGraph *self)
{
  return self->plan;
}

GbView *
gb_graph_get_view (GbGraph *self)
{
  return self->view;
}

guint32
gb_graph_follow_line (GbGraph *self, const GbOutline *old, guint32 line)
{
  const GbOutline *outline = self->view->outline;
  guint32 found = GB_NO_LINE;

  if (self->remap == NULL || old == outline || line >= old->n_lines)
    return gb_outline_follow (outline, old, line);

  GbLine was = gb_outline_get_line (old, line);

  if (was.is_row)
    found = gb_outline_find (outline, was.path);
  for (const GbNode *node = was.node; found == GB_NO_LINE && node->parent != NULL; node = node->parent)
    found = gb_outline_find (outline, gb_row_remap_find_new_path (self->remap, node->path));
  return found;
}

const GError *
gb_graph_get_error (GbGraph *self)
{
  return self->error;
}

const char *
gb_graph_get_advice (GbGraph *self)
{
  return self->advice;
}

gboolean
gb_graph_is_busy (GbGraph *self)
{
  return self->job != NULL || self->start_source != 0;
}

int
gb_graph_get_progress (GbGraph *self)
{
  return gb_job_get_progress (self->job);
}

void
gb_graph_set_chart_width (GbGraph *self, guint width)
{
  if (width == self->chart_width)
    return;
  self->chart_width = width;
  gb_graph_refresh (self, GB_AFTER_THIS_JOB);
}

void
gb_graph_put_idle_last (GbGraph *self)
{
  self->puts_idle_last = TRUE;
}

void
gb_graph_set_comparison (GbGraph *self, const GbCompareInput *input, const GbCompareOptions *options)
{
  gboolean has_same_input = gb_compare_input_equal (&self->compared, input);

  gb_compare_input_copy (&self->compared, input);
  self->compare_options = *options;
  gb_graph_refresh (self, has_same_input ? GB_AFTER_THIS_JOB : GB_INSTEAD_OF_THIS_JOB);
}

/* Takes @preset. */
static void
replace_preset (GbGraph *self, GbPreset *preset)
{
  gb_graph_end_heaviest (self);
  if (self->selection.column != NULL && preset->chart_type != GB_CHART_HISTOGRAM)
    gb_selection_clear (&self->selection);
  gb_preset_free (self->state->preset);
  self->state->preset = preset;
  gb_plan_unref (self->plan);
  self->plan = gb_plan_new (preset, self->table);
  self->table = self->plan->table;
  gb_graph_refresh (self, GB_INSTEAD_OF_THIS_JOB);
}

static void
announce_edit (GbGraph *self)
{
  g_signal_emit (self, signals[CHANGED], 0);
  g_signal_emit (self, signals[UPDATED], 0);
  g_signal_emit (self, signals[EDITED], 0);
}

GbPreset *
gb_graph_begin_edit (GbGraph *self)
{
  return gb_preset_copy (self->state->preset);
}

static const GbColumn *
get_first_key (const GbPlan *plan)
{
  return plan->layout.n_keys > 0 ? plan->layout.fields[0].column : NULL;
}

void
gb_graph_end_edit (GbGraph *self, GbPreset *edited)
{
  if (gb_preset_equal (edited, self->state->preset))
    {
      gb_preset_free (edited);
      return;
    }

  g_autoptr (GbPlan) plan = gb_plan_new (edited, self->table);

  /* A selection query names the rows of one grouping, and would leave the chart of another empty. */
  if (get_first_key (plan) != get_first_key (self->plan) &&
      g_strcmp0 (edited->selection_query, self->state->preset->selection_query) == 0)
    gb_text_set (&edited->selection_query, NULL);
  replace_preset (self, edited);
  announce_edit (self);
}

void
gb_graph_take_preset (GbGraph *self, GbPreset *preset)
{
  replace_preset (self, preset);
  announce_edit (self);
}

void
gb_graph_set_preset (GbGraph *self, const GbPreset *preset)
{
  G_GNUC_UNUSED g_autoptr (GbGraphState) dropped = gb_graph_state_take_edits (self->state, preset->name);

  gb_id_map_clear (&self->state->series);
  gb_graph_take_preset (self, gb_preset_adopt (preset, self->table, self->state->preset->parameters));
}

void
gb_graph_set_maximized (GbGraph *self, gboolean maximized)
{
  self->state->is_maximized = maximized;
}

void
gb_graph_set_minimized (GbGraph *self, gboolean minimized)
{
  if (minimized == self->state->is_minimized)
    return;
  self->state->is_minimized = minimized;
  announce_edit (self);
}

void
gb_graph_set_display (GbGraph *self, GbDisplay display)
{
  if (display == self->state->display)
    return;
  self->state->display = display;
  announce_edit (self);
}

void
gb_graph_set_heights (GbGraph *self, gint32 graph_height, gint32 table_height)
{
  if (graph_height == self->state->graph_height && table_height == self->state->table_height)
    return;
  self->state->graph_height = graph_height;
  self->state->table_height = table_height;
  announce_edit (self);
}

void
gb_graph_set_series (GbGraph *self, const GPtrArray *on, const GPtrArray *off)
{
  for (guint i = 0; i < on->len + off->len; i++)
    {
      const GbNode *node = i < on->len ? on->pdata[i] : off->pdata[i - on->len];
      guint32 *mark = gb_id_map_slot (&self->state->series, node->path);

      *mark = (*mark & GB_SERIES_ON_BELOW) | (i < on->len ? GB_SERIES_ON : GB_SERIES_OFF);
      for (const GbNode *above = node->parent; i < on->len && above->parent != NULL; above = above->parent)
        *gb_id_map_slot (&self->state->series, above->path) |= GB_SERIES_ON_BELOW;
    }
  gb_graph_refresh (self, GB_AFTER_THIS_JOB);
  if (on->len + off->len > 0)
    announce_edit (self);
}

void
gb_graph_restore (GbGraph *self, const GbGraphState *state)
{
  if (self->table == NULL)
    return;
  const gboolean has_same_preset = gb_preset_equal (state->preset, self->state->preset);
  const gboolean is_same = has_same_preset && self->state->display == state->display &&
                           self->state->is_minimized == state->is_minimized &&
                           self->state->graph_height == state->graph_height &&
                           self->state->table_height == state->table_height &&
                           gb_id_map_equal (&self->state->series, &state->series);

  self->state->display = state->display;
  self->state->is_minimized = state->is_minimized;
  self->state->graph_height = state->graph_height;
  self->state->table_height = state->table_height;
  gb_id_map_copy (&self->state->series, &state->series);
  gb_graph_state_copy_edits (self->state, state);
  if (!has_same_preset)
    replace_preset (self, gb_preset_copy (state->preset));
  gb_graph_refresh (self, GB_AFTER_THIS_JOB);
  g_signal_emit (self, signals[CHANGED], 0);
  if (!is_same)
    g_signal_emit (self, signals[RESTORED], 0);
}

/* A selected row that is out of sight would still be copied and filtered; select the closed row instead.
 */
static void
move_selection_up (GbGraph *self, const GbEntry *entry)
{
  const GbOutline *outline = self->view->outline;
  guint32 next = gb_outline_find_end (outline, entry);
  gboolean had_selection = FALSE;

  for (guint32 i = entry->line + 1;
       self->selection.paths.size > 0 &&
       i < (next < outline->n_entries ? outline->entries[next].line : outline->n_lines);
       i++)
    {
      guint64 path = gb_outline_get_line (outline, i).path;

      if (path == self->cursor)
        self->cursor = entry->node->path;
      if (!self->selection.inverted && gb_selection_has (&self->selection, path))
        {
          gb_selection_set (&self->selection, path, FALSE);
          had_selection = TRUE;
        }
    }
  if (had_selection)
    gb_selection_set (&self->selection, entry->node->path, TRUE);
}

void
gb_graph_set_expansion (GbGraph *self, const GbEntry *entry, GbExpansion expansion)
{
  gb_graph_end_heaviest (self);
  *gb_id_map_slot (&self->state->expansion, entry->node->path) = expansion;
  if (expansion == GB_EXPANSION_CLOSED)
    move_selection_up (self, entry);
  self->was_expanded = TRUE;
  gb_graph_refresh (self, GB_AFTER_THIS_JOB);
}

void
gb_graph_collapse_all (GbGraph *self)
{
  gb_graph_end_heaviest (self);
  gb_id_map_clear (&self->state->expansion);
  for (guint32 i = 0; self->view != NULL && i < self->view->outline->n_entries; i++)
    {
      const GbEntry *entry = &self->view->outline->entries[i];

      if (entry->is_open && entry->parent == GB_NO_LINE)
        gb_graph_set_expansion (self, entry, GB_EXPANSION_CLOSED);
    }
}

void
gb_graph_set_track_expansion (GbGraph *self, guint64 path, GbExpansion expansion)
{
  *gb_id_map_slot (&self->state->expansion, path) = expansion;
  gb_graph_refresh (self, GB_AFTER_THIS_JOB);
}

const GbSelection *
gb_graph_get_selection (GbGraph *self)
{
  return &self->selection;
}

GbSelection *
gb_graph_begin_select (GbGraph *self)
{
  /* Rows take the place of a histogram's bins. */
  if (self->selection.column != NULL)
    gb_selection_clear (&self->selection);
  gb_graph_end_heaviest (self);
  memset (self->wanted_tops, 0, sizeof self->wanted_tops);
  return &self->selection;
}

void
gb_graph_end_select (GbGraph *self)
{
  self->picked = 0;
  self->picked_focus = GB_NO_FOCUS;
  gb_timeline_claim_activity (self->timeline, self);
  gb_graph_refresh (self, GB_AFTER_THIS_JOB);
  g_signal_emit (self, signals[SELECTED], 0);
  g_signal_emit (self, signals[UPDATED], 0);
}

void
gb_graph_pick (GbGraph *self, guint32 row)
{
  gb_selection_clear (&self->selection);
  gb_graph_end_select (self);
  gb_timeline_select (self->timeline, gb_view_get_bar (self->view, row));
  self->picked = gb_row_get_path (row);
}

void
gb_graph_pick_focus (GbGraph *self, GbRange time, const GbFocus *focus)
{
  gb_selection_clear (gb_graph_begin_select (self));
  gb_graph_end_select (self);
  gb_timeline_select (self->timeline, time);
  self->picked_focus = *focus;
}

void
gb_graph_scroll_lanes (GbGraph *self, guint32 first, guint32 last)
{
  enum
  {
    STEP = 16
  };
  const guint32 start = (MAX (first / STEP, 1) - 1) * STEP;
  const GbLanePage page = { start, MAX ((last / STEP + 2) * STEP - start, GB_USUAL_LANE_PAGE.count) };

  if (page.first == self->lane_page.first && page.count <= self->lane_page.count)
    return;
  self->lane_page = page;
  gb_graph_refresh (self, GB_AFTER_THIS_JOB);
}

const GbFlameOptions *
gb_graph_get_flame_options (GbGraph *self)
{
  return &self->flame;
}

void
gb_graph_set_flame_options (GbGraph *self, const GbFlameOptions *options)
{
  if (gb_flame_options_equal (&self->flame, options))
    return;
  gb_flame_options_copy (&self->flame, options);
  gb_graph_refresh (self, GB_AFTER_THIS_JOB);
}

guint64
gb_graph_get_cursor (GbGraph *self)
{
  return self->cursor;
}

void
gb_graph_set_cursor (GbGraph *self, guint64 path)
{
  self->cursor = path;
}

void
gb_graph_scroll_to (GbGraph *self, guint64 path)
{
  self->cursor = path;
  g_signal_emit (self, signals[UPDATED], 0);
  g_signal_emit (self, signals[SCROLLED], 0);
}

void
gb_graph_search (GbGraph *self, const char *text, GbSearchStep step)
{
  gboolean was_searching = self->search_text != NULL;

  gb_graph_end_heaviest (self);

  gb_text_set (&self->search_text, gb_text_is_empty (text) ? NULL : text);
  self->search_step = step;
  self->search_serial++;
  gb_graph_refresh (self, was_searching ? GB_INSTEAD_OF_THIS_JOB : GB_AFTER_THIS_JOB);
}
