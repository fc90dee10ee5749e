#include "model/session/gb-tab.h"

#include <glib/gi18n.h>

#include "model/base/gb-signal.h"
#include "model/base/gb-text.h"
#include "model/session/gb-graph-private.h"
#include "model/session/gb-state-to-query.h"
#include "model/session/gb-tab-scope.h"

#define MAX_UNDO_STEPS 200

/* It holds the graphs themselves, so that undoing a close brings back the expansion and selection too. */
typedef struct
{
  GPtrArray *graphs;
  GPtrArray *states;
  char *title;
} Snapshot;

struct _GbTab
{
  GObject parent_instance;
  GbTimeline *timeline;
  char *guid;
  GbTab *origin; /* weak */
  char *title;
  char *comparison;
  gboolean is_answer;
  gint32 top;
  GbElement *source;
  GPtrArray *graphs;
  Snapshot *present;
  GPtrArray *history[2]; /* by GbHistoryDirection */
};

G_DEFINE_FINAL_TYPE (GbTab, gb_tab, G_TYPE_OBJECT)

enum
{
  GRAPHS_CHANGED,
  CHANGED,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

static Snapshot *
take_snapshot (GbTab *self)
{
  Snapshot *snapshot = g_new (Snapshot, 1);

  snapshot->title = g_strdup (self->title);
  snapshot->graphs = g_ptr_array_copy (self->graphs, (GCopyFunc) (GCallback) g_object_ref, NULL);
  snapshot->states = g_ptr_array_new_with_free_func ((GDestroyNotify) gb_graph_state_free);
  for (guint i = 0; i < self->graphs->len; i++)
    {
      GbGraphState *state = gb_graph_state_copy (gb_graph_get_state (self->graphs->pdata[i]));

      gb_id_map_clear (&state->expansion);
      g_ptr_array_add (snapshot->states, state);
    }
  return snapshot;
}

static void
free_snapshot (gpointer data)
{
  Snapshot *snapshot = data;
  g_ptr_array_unref (snapshot->graphs);
  g_ptr_array_unref (snapshot->states);
  g_free (snapshot->title);
  g_free (snapshot);
}

static void
record_edit (GbTab *self)
{
  GPtrArray *past = self->history[GB_HISTORY_BACK];

  if (past->len == MAX_UNDO_STEPS)
    g_ptr_array_remove_index (past, 0);
  g_ptr_array_add (past, self->present);
  self->present = take_snapshot (self);
  g_ptr_array_set_size (self->history[GB_HISTORY_FORWARD], 0);
  g_signal_emit (self, signals[CHANGED], 0);
}

static void
gb_tab_finalize (GObject *object)
{
  GbTab *self = GB_TAB (object);

  g_ptr_array_unref (self->history[GB_HISTORY_BACK]);
  g_ptr_array_unref (self->history[GB_HISTORY_FORWARD]);
  free_snapshot (self->present);
  g_ptr_array_unref (self->graphs);
  g_clear_pointer (&self->source, gb_element_unref);
  g_object_unref (self->timeline);
  g_clear_weak_pointer (&self->origin);
  g_free (self->guid);
  g_free (self->comparison);
  g_free (self->title);
  G_OBJECT_CLASS (gb_tab_parent_class)->finalize (object);
}

static void
gb_tab_class_init (GbTabClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = gb_tab_finalize;
  signals[GRAPHS_CHANGED] = gb_signal_new ("graphs-changed", klass);
  signals[CHANGED] = gb_signal_new ("changed", klass);
}

static void
gb_tab_init (GbTab *self)
{
  self->graphs = g_ptr_array_new_with_free_func (g_object_unref);
  self->history[GB_HISTORY_BACK] = g_ptr_array_new_with_free_func (free_snapshot);
  self->history[GB_HISTORY_FORWARD] = g_ptr_array_new_with_free_func (free_snapshot);
}

/* Takes @graph. */
static void
insert_graph (GbTab *self, GbGraph *graph, GbGraph *before)
{
  guint index;

  g_ptr_array_insert (self->graphs, g_ptr_array_find (self->graphs, before, &index) ? (gint) index : -1,
                      graph);
}

static GbGraph *
create_graph (GbTab *self, const GbGraphState *state, GbGraph *before)
{
  GbGraph *graph = gb_graph_new (self->timeline, state);

  gb_signal_follow (graph, "edited", record_edit, self);
  insert_graph (self, graph, before);
  return graph;
}

GbTab *
gb_tab_new (GbTrace *trace, const GbTabState *state)
{
  GbTab *self = g_object_new (GB_TYPE_TAB, NULL);

  self->timeline = gb_timeline_new (trace, state->range);
  self->guid = state->guid != NULL ? g_strdup (state->guid) : g_uuid_string_random ();
  self->title = g_strdup (state->title != NULL ? state->title : _ ("Analysis"));
  self->comparison = g_strdup (state->comparison);
  self->is_answer = state->is_answer;
  self->top = state->top;
  self->source = gb_element_ref (state->source);
  gb_timeline_set_wall_clock (self->timeline, state->wall_clock);
  if (gb_range_length (state->selection) > 0)
    gb_timeline_select (self->timeline, state->selection);
  if (gb_range_length (state->highlight) > 0)
    gb_timeline_highlight (self->timeline, state->highlight);
  for (guint i = 0; i < state->graphs->len; i++)
    create_graph (self, state->graphs->pdata[i], NULL);
  self->present = take_snapshot (self);
  return self;
}

static GbGraphState *
save_graph (GbGraph *graph, GbSaveScope scope)
{
  GbGraphState *state = gb_graph_state_copy (gb_graph_get_state (graph));
  const GbView *view = gb_graph_get_view (graph);
  const GbTable *table = gb_graph_get_table (graph);

  gb_id_map_copy (&state->flame_zoom, &gb_graph_get_flame_options (graph)->zoom);
  gb_text_set (&state->sought, gb_graph_get_flame_options (graph)->highlight);
  if (scope == GB_SAVE_AS_SHOWN)
    gb_graph_save_place (graph, state);
  if (scope != GB_SAVE_FOR_ANY_TRACE)
    return state;
  if (view != NULL)
    {
      gb_expansion_to_query (state->preset, view);
      gb_series_to_query (state->preset, view);
    }
  gb_graph_state_forget_rows (state);
  g_ptr_array_set_size (state->edits, 0);
  if (table != NULL)
    gb_preset_remove_scope (state->preset, table);
  else if (state->preset != NULL)
    gb_text_set (&state->preset->parameters, NULL);
  return state;
}

GbTabState *
gb_tab_save (GbTab *self, GbSaveScope scope)
{
  const GbTimelineState *timeline = gb_timeline_get (self->timeline);
  GbTabState *state = gb_tab_state_new (self->title);

  gb_text_set (&state->guid, self->guid);
  state->source = gb_element_ref (self->source);
  state->wall_clock = timeline->wall_clock;
  state->is_answer = self->is_answer;
  state->top = scope == GB_SAVE_AS_SHOWN ? self->top : 0;
  state->comparison = scope != GB_SAVE_FOR_ANY_TRACE ? g_strdup (self->comparison) : NULL;
  if (scope != GB_SAVE_FOR_ANY_TRACE && gb_range_is_set (timeline->selection))
    state->selection = timeline->selection;
  if (scope != GB_SAVE_FOR_ANY_TRACE && gb_range_is_set (timeline->highlight))
    state->highlight = timeline->highlight;
  /* An unzoomed tab stays unzoomed if a later version finds another recorded span. */
  if (scope != GB_SAVE_FOR_ANY_TRACE &&
      !gb_range_equal (timeline->range, gb_trace_get_info (timeline->trace)->recorded))
    state->range = timeline->range;
  for (guint i = 0; i < self->graphs->len; i++)
    g_ptr_array_add (state->graphs, save_graph (self->graphs->pdata[i], scope));
  return state;
}

GbTimeline *
gb_tab_get_timeline (GbTab *self)
{
  return self->timeline;
}

const char *
gb_tab_get_guid (GbTab *self)
{
  return self->guid;
}

const char *
gb_tab_get_title (GbTab *self)
{
  return self->title;
}

void
gb_tab_set_title (GbTab *self, const char *title)
{
  if (g_str_equal (title, self->title))
    return;
  gb_text_set (&self->title, title);
  record_edit (self);
}

const char *
gb_tab_get_comparison (GbTab *self)
{
  return self->comparison;
}

void
gb_tab_set_comparison (GbTab *self, const char *comparison)
{
  gb_text_set (&self->comparison, comparison);
}

gint32 *
gb_tab_locate_top (GbTab *self)
{
  return &self->top;
}

GbTab *
gb_tab_get_origin (GbTab *self)
{
  return self->origin;
}

void
gb_tab_set_origin (GbTab *self, GbTab *origin)
{
  g_set_weak_pointer (&self->origin, origin);
}

const GPtrArray *
gb_tab_get_graphs (GbTab *self)
{
  return self->graphs;
}

static void
announce_graphs (GbTab *self)
{
  g_signal_emit (self, signals[GRAPHS_CHANGED], 0);
  record_edit (self);
}

GbGraph *
gb_tab_add_graph (GbTab *self, const GbGraphState *state, GbGraph *before)
{
  if (self->comparison != NULL)
    g_ptr_array_set_size (self->graphs, 0);

  g_autoptr (GbGraphState) scoped = gb_graph_state_copy (state);

  gb_tab_pass_on_scope (self, scoped);

  GbGraph *graph = create_graph (self, scoped, before);

  gb_graph_set_maximized (graph, FALSE);
  announce_graphs (self);
  return graph;
}

void
gb_tab_move_graph (GbTab *self, GbGraph *graph, GbGraph *before)
{
  guint index;

  if (graph == before || !g_ptr_array_find (self->graphs, graph, &index))
    return;
  insert_graph (self, g_ptr_array_steal_index (self->graphs, index), before);
  if (self->graphs->pdata[index] != graph)
    announce_graphs (self);
}

/* A closed graph lives on in the history, where it must neither compute nor light up the others. */
static void
retire (GbTab *self, GbGraph *graph)
{
  gb_graph_set_chart_width (graph, 0);
  gb_timeline_set_activity (self->timeline, graph, NULL);
  gb_timeline_set_tint (self->timeline, &(GbTint){ graph });
}

void
gb_tab_remove_graph (GbTab *self, GbGraph *graph)
{
  retire (self, graph);
  if (g_ptr_array_remove (self->graphs, graph))
    announce_graphs (self);
}

void
gb_tab_renew_graph (GbTab *self, GbGraph *graph, const GbGraphState *state)
{
  create_graph (self, state, graph);
  gb_tab_remove_graph (self, graph);
  g_ptr_array_set_size (self->history[GB_HISTORY_BACK], 0);
  g_signal_emit (self, signals[CHANGED], 0);
}

gboolean
gb_tab_can_revert (GbTab *self, GbHistoryDirection direction)
{
  return self->history[direction]->len > 0;
}

void
gb_tab_revert (GbTab *self, GbHistoryDirection direction)
{
  if (!gb_tab_can_revert (self, direction))
    return;
  g_ptr_array_add (self->history[!direction], self->present);
  self->present = g_ptr_array_steal_index (self->history[direction], self->history[direction]->len - 1);

  for (guint i = 0; i < self->graphs->len; i++)
    if (!g_ptr_array_find (self->present->graphs, self->graphs->pdata[i], NULL))
      retire (self, self->graphs->pdata[i]);
  gb_text_set (&self->title, self->present->title);
  g_ptr_array_set_size (self->graphs, 0);
  for (guint i = 0; i < self->present->graphs->len; i++)
    {
      g_ptr_array_add (self->graphs, g_object_ref (self->present->graphs->pdata[i]));
      gb_graph_restore (self->graphs->pdata[i], self->present->states->pdata[i]);
    }
  g_signal_emit (self, signals[GRAPHS_CHANGED], 0);
  g_signal_emit (self, signals[CHANGED], 0);
}
