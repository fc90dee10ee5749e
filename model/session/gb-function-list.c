#include "model/session/gb-function-list.h"

#include "model/base/gb-job.h"
#include "model/base/gb-signal.h"
#include "model/base/gb-text.h"
#include "model/session/gb-graph-stacks.h"

struct _GbFunctionList
{
  GObject parent_instance;
  GbGraph *graph;
  GbView *source;  /* of the view, or of the job under way */
  guint64 cursor;  /* the graph's, when it was last seen */
  char *chosen;    /* NULL for the largest */
  gboolean lights; /* the user chose it here */
  GPtrArray *history[2];
  GbFunctionView *view;
  GError *error;
  GbJob *job;
  gboolean is_stale;
};

G_DEFINE_FINAL_TYPE (GbFunctionList, gb_function_list, G_TYPE_OBJECT)

static guint changed_signal;

typedef struct
{
  GbWeightedStacks stacks[GB_N_SIDES];
  GbFunctionView *view; /* it starts with what can be kept of the last */
  char *chosen;
  guint n_buckets; /* 0 lights nothing up */
} Job;

static void
free_view (GbFunctionView *view)
{
  for (GbSide side = 0; side < GB_N_SIDES; side++)
    g_clear_pointer (&view->sides[side], gb_functions_unref);
  g_clear_pointer (&view->list, g_array_unref);
  g_clear_pointer (&view->activity, gb_activity_unref);
  gb_neighbours_clear (&view->chosen);
  g_free (view);
}

static void
free_job (gpointer data)
{
  Job *job = data;

  for (GbSide side = 0; side < GB_N_SIDES; side++)
    g_clear_pointer (&job->stacks[side].slice, gb_slice_unref);
  g_clear_pointer (&job->view, free_view);
  g_free (job->chosen);
  g_free (job);
}

/* The comparison's list less the baseline's. Modules match in any case. */
static GArray *
subtract (const GbFunctionView *view, GArray *const *lists, gboolean by_inclusive)
{
  g_autoptr (GHashTable) places = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  if (lists[GB_SIDE_BASELINE] == NULL)
    return g_array_ref (lists[GB_SIDE_COMPARISON]);

  GArray *changes = g_array_new (FALSE, FALSE, sizeof (GbFunction));

  for (GbSide side = GB_N_SIDES; side-- > 0;)
    for (guint i = 0; i < lists[side]->len; i++)
      {
        const GbFunction *function = &g_array_index (lists[side], GbFunction, i);
        char *key = g_strdup (function->name);

        for (char *at = key; *at != '\0' && *at != '!'; at++)
          *at = g_ascii_tolower (*at);

        guint place = GPOINTER_TO_UINT (g_hash_table_lookup (places, key));

        place = place != 0 ? place : g_array_append_vals (changes, &(GbFunction){ function->name }, 1)->len;
        g_hash_table_insert (places, key, GUINT_TO_POINTER (place));
        g_array_index (changes, GbFunction, place - 1).self += view->scales[side] * function->self;
        g_array_index (changes, GbFunction, place - 1).inclusive += view->scales[side] * function->inclusive;
      }
  gb_functions_sort (changes, by_inclusive);
  return changes;
}

static void
add_neighbours (GbFunctionView *view, const char *name)
{
  g_auto (GbNeighbours) baseline = { 0 };
  g_auto (GbNeighbours) own = { 0 };

  if (view->sides[GB_SIDE_BASELINE] != NULL)
    gb_functions_find_neighbours (view->sides[GB_SIDE_BASELINE], name, &baseline);
  gb_functions_find_neighbours (view->sides[GB_SIDE_COMPARISON], name, &own);
  view->chosen =
    (GbNeighbours){ { own.itself.name,
                      view->scales[1] * own.itself.self + view->scales[0] * baseline.itself.self,
                      view->scales[1] * own.itself.inclusive + view->scales[0] * baseline.itself.inclusive },
                    subtract (view, (GArray *const[]){ baseline.callers, own.callers }, TRUE),
                    subtract (view, (GArray *const[]){ baseline.callees, own.callees }, TRUE) };
}

static gpointer
run_job (gpointer data, GCancellable *cancellable, GError **error)
{
  Job *job = data;
  GbFunctionView *view = job->view;
  GArray *lists[GB_N_SIDES] = { NULL };

  gb_parallel_step_back ();
  for (GbSide side = 0; side < GB_N_SIDES; side++)
    if (job->stacks[side].slice != NULL)
      {
        if (view->sides[side] == NULL &&
            (view->sides[side] = gb_functions_new (&job->stacks[side], cancellable, error)) == NULL)
          return NULL;
        lists[side] = view->sides[side]->list;
      }
  view->list = subtract (view, lists, FALSE);
  view->total = view->sides[GB_SIDE_COMPARISON]->total * view->scales[GB_SIDE_COMPARISON];

  g_autofree char *resolved = job->chosen != NULL ? gb_functions_resolve (view->list, job->chosen) : NULL;
  const char *name = resolved != NULL      ? resolved
                     : job->n_buckets > 0  ? job->chosen
                     : view->list->len > 0 ? g_array_index (view->list, GbFunction, 0).name
                                           : NULL;

  if (name != NULL)
    add_neighbours (view, name);
  if (name != NULL && job->n_buckets > 0 && lists[GB_SIDE_BASELINE] == NULL &&
      (view->activity = gb_functions_find_activity (view->sides[GB_SIDE_COMPARISON], name, job->n_buckets,
                                                    cancellable, error)) == NULL)
    return NULL;
  return g_steal_pointer (&job->view);
}

static void refresh (GbFunctionList *self);

static void
show (GbFunctionList *self, GbFunctionView *view)
{
  GbFunctionView *old = self->view;

  self->view = view;
  if (self->graph != NULL)
    gb_timeline_set_activity (gb_graph_get_timeline (self->graph), self,
                              view != NULL ? view->activity : NULL);
  g_signal_emit (self, changed_signal, 0);
  g_clear_pointer (&old, free_view);
}

static void
on_job_done (gpointer owner, gpointer data, gpointer result, const GError *error)
{
  GbFunctionList *self = owner;

  g_clear_error (&self->error);
  self->error = error != NULL ? g_error_copy (error) : NULL;
  show (self, result);
  if (self->is_stale)
    refresh (self);
}

static gboolean
weigh_alike (const GbWeightedStacks *a, const GbWeightedStacks *b)
{
  return a->slice == b->slice && a->stack == b->stack && a->amount == b->amount &&
         a->format.unit == b->format.unit;
}

static void
refresh (GbFunctionList *self)
{
  static const GbJobKind kind = { run_job, on_job_done, free_job, (GDestroyNotify) free_view };
  GbWeightedStacks stacks = { .skips_idle = TRUE };
  const GbView *source = self->source;

  if ((self->is_stale = self->job != NULL))
    return;
  if (source == NULL || !gb_weighted_stacks_choose (&stacks, source->request->compared.plan != NULL
                                                               ? source->request->compared.plan
                                                               : source->plan))
    {
      show (self, NULL);
      return;
    }

  const GbComparison *comparison = source->comparison;
  Job job = { .view = g_new0 (GbFunctionView, 1),
              .chosen = g_strdup (self->chosen),
              .n_buckets = self->lights ? source->request->chart_width : 0 };

  for (GbSide side = comparison != NULL ? GB_SIDE_BASELINE : GB_SIDE_COMPARISON; side < GB_N_SIDES; side++)
    {
      stacks.slice =
        gb_slice_ref ((comparison != NULL ? comparison->pair->pivots[side] : source->outline->pivot)->slice);
      job.stacks[side] = stacks;
      job.view->scales[side] = (side == GB_SIDE_BASELINE ? -1 : 1) *
                               (comparison != NULL && comparison->options.per_second
                                  ? GB_NS_PER_S / gb_compare_pair_measure_length (comparison->pair, side)
                                  : 1);
      if (self->view != NULL && self->view->sides[side] != NULL &&
          weigh_alike (&self->view->sides[side]->stacks, &stacks))
        job.view->sides[side] = gb_functions_ref (self->view->sides[side]);
    }
  gb_job_start (&self->job, &kind, self, g_memdup2 (&job, sizeof job));
  if (self->view == NULL)
    g_signal_emit (self, changed_signal, 0);
}

static gboolean
has_same_rows (const GbView *a, const GbView *b)
{
  return a == b || (a != NULL && b != NULL && a->plan == b->plan &&
                    a->outline->pivot->slice == b->outline->pivot->slice);
}

/* The list also goes to the function that the table's cursor has moved to. */
static void
on_graph_updated (GbFunctionList *self)
{
  GbView *source = self->graph != NULL ? gb_graph_get_view (self->graph) : NULL;
  g_autofree char *name = source != NULL && gb_graph_get_cursor (self->graph) != self->cursor &&
                              !gb_selection_is_empty (gb_graph_get_selection (self->graph))
                            ? gb_graph_name_cursor_code (self->graph)
                            : NULL;

  self->cursor = source != NULL ? gb_graph_get_cursor (self->graph) : 0;
  if (name != NULL)
    {
      gb_text_set (&self->chosen, name);
      self->lights = FALSE;
    }
  else if (has_same_rows (source, self->source))
    return;
  g_clear_pointer (&self->source, gb_view_unref);
  self->source = source != NULL ? gb_view_ref (source) : NULL;
  refresh (self);
}

void
gb_function_list_follow (GbFunctionList *self, GbGraph *graph)
{
  if (graph == self->graph)
    return;
  if (self->graph != NULL)
    {
      g_signal_handlers_disconnect_by_data (self->graph, self);
      gb_timeline_set_activity (gb_graph_get_timeline (self->graph), self, NULL);
    }
  gb_job_drop (&self->job);
  self->is_stale = FALSE;
  g_clear_pointer (&self->source, gb_view_unref);
  g_set_object (&self->graph, graph);
  self->lights = FALSE;
  show (self, NULL);
  if (graph != NULL)
    gb_signal_follow (graph, "updated", on_graph_updated, self);
  on_graph_updated (self);
}

const GbFunctionView *
gb_function_list_get_view (GbFunctionList *self)
{
  return self->view;
}

gboolean
gb_function_list_is_busy (GbFunctionList *self)
{
  return self->job != NULL || self->is_stale || (self->graph != NULL && self->source == NULL);
}

const GError *
gb_function_list_get_error (GbFunctionList *self)
{
  return self->error;
}

static void
move (GbFunctionList *self, const char *name, GbHistoryDirection left_in)
{
  const char *present = self->chosen != NULL ? self->chosen
                        : self->view != NULL ? self->view->chosen.itself.name
                                             : NULL;

  if (present != NULL && !g_str_equal (present, name))
    g_ptr_array_add (self->history[left_in], g_strdup (present));
  gb_text_set (&self->chosen, name);
  self->lights = TRUE;
  if (self->graph != NULL)
    gb_timeline_claim_activity (gb_graph_get_timeline (self->graph), self);
  refresh (self);
}

void
gb_function_list_choose (GbFunctionList *self, const char *name)
{
  g_ptr_array_set_size (self->history[GB_HISTORY_FORWARD], 0);
  move (self, name, GB_HISTORY_BACK);
}

gboolean
gb_function_list_can_go (GbFunctionList *self, GbHistoryDirection direction)
{
  return self->history[direction]->len > 0;
}

void
gb_function_list_go (GbFunctionList *self, GbHistoryDirection direction)
{
  g_autofree char *name =
    gb_function_list_can_go (self, direction)
      ? g_ptr_array_steal_index (self->history[direction], self->history[direction]->len - 1)
      : NULL;

  if (name != NULL)
    move (self, name, !direction);
}

static void
gb_function_list_finalize (GObject *object)
{
  GbFunctionList *self = GB_FUNCTION_LIST (object);

  gb_job_drop (&self->job);
  g_clear_pointer (&self->view, free_view);
  g_clear_pointer (&self->source, gb_view_unref);
  g_clear_object (&self->graph);
  g_clear_error (&self->error);
  g_ptr_array_unref (self->history[GB_HISTORY_BACK]);
  g_ptr_array_unref (self->history[GB_HISTORY_FORWARD]);
  g_free (self->chosen);
  G_OBJECT_CLASS (gb_function_list_parent_class)->finalize (object);
}

static void
gb_function_list_class_init (GbFunctionListClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = gb_function_list_finalize;
  changed_signal = gb_signal_new ("changed", klass);
}

static void
gb_function_list_init (GbFunctionList *self)
{
  self->history[GB_HISTORY_BACK] = g_ptr_array_new_with_free_func (g_free);
  self->history[GB_HISTORY_FORWARD] = g_ptr_array_new_with_free_func (g_free);
}

GbFunctionList *
gb_function_list_new (void)
{
  return g_object_new (GB_TYPE_FUNCTION_LIST, NULL);
}
