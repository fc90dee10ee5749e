/* Connects the Functions and Source panes to the focused graph, the symbols and the settings. */
#include "app/window/gb-settings.h"
#include "app/window/gb-workspace-view-private.h"
#include "import/source/gb-listing-load.h"
#include "model/base/gb-job.h"
#include "model/base/gb-text.h"
#include "model/tables/gb-table-system.h"
#include "model/trace/gb-stacks.h"
#include "widgets/controls/gb-dialogs.h"
#include "widgets/controls/gb-room.h"
#include "widgets/panes/gb-functions-pane.h"

#define SETTINGS_GROUP "Symbols"
#define FOLDERS_KEY "source-folders"
/* In a narrower window the graphs need the room. */
#define ROOMY_WINDOW_WIDTH 1200
/* In a lower one, a third pane would leave the others only a line or two. */
#define THREE_PANES_HEIGHT 1000
/* If a zoom has so many rows and none has a stack, their stacks were not recorded. */
#define TELLING_ROWS 200

typedef struct
{
  GbWeightedStacks stacks;
  char *name;
  char *symbol_path;
  char **folders;
  GbListingOptions options;
} Job;

static void
free_job (gpointer data)
{
  Job *job = data;

  gb_slice_unref (job->stacks.slice);
  g_free (job->name);
  g_free (job->symbol_path);
  g_strfreev (job->folders);
  g_free (job);
}

static gpointer
load_listing (gpointer data, GCancellable *cancellable, GError **error)
{
  Job *job = data;
  /* A cell may name a function without its module. */
  g_autoptr (GbFunctions) functions =
    strchr (job->name, '!') == NULL ? gb_functions_new (&job->stacks, cancellable, NULL) : NULL;
  g_autofree char *name = functions != NULL ? gb_functions_resolve (functions->list, job->name) : NULL;

  job->options.symbols.symbol_path = job->symbol_path;
  job->options.symbols.trace_path = gb_trace_get_path (job->stacks.slice->trace);
  job->options.source_folders = (const char *const *) job->folders;
  return gb_listing_load (&job->stacks, name != NULL ? name : job->name, &job->options, cancellable, error);
}

static gboolean
show_source (gpointer view)
{
  GbWorkspaceView *self = view;

  if (self->workspace != NULL)
    {
      gb_source_pane_prepare (self->source);
      gb_dock_reveal (self->dock, "source");
      gtk_widget_grab_focus (GTK_WIDGET (self->source));
    }
  return G_SOURCE_REMOVE;
}

static void
on_loaded (gpointer view, gpointer job, gpointer result, const GError *error)
{
  GbWorkspaceView *self = view;
  GbListing *listing = result;
  const gboolean opens = self->offers_source && listing != NULL && g_hash_table_size (listing->files) > 0;

  self->offers_source = FALSE;
  gb_source_pane_show (self->source, listing, error != NULL ? error->message : NULL);
  if (opens)
    show_source (self);
}

/* The first graph of the current tab that has stacks in a key and is not minimized; may be NULL. */
static GbGraph *
find_stack_graph (GbWorkspaceView *self)
{
  GbTab *tab = gb_workspace_get_current (self->workspace);

  for (guint i = 0; tab != NULL && i < gb_tab_get_graphs (tab)->len; i++)
    {
      GbGraph *graph = gb_tab_get_graphs (tab)->pdata[i];
      const GbPlan *plan = gb_graph_get_plan (graph);

      if (plan != NULL && !gb_graph_get_state (graph)->is_minimized &&
          gb_layout_find_calls (&plan->layout) >= 0 &&
          !g_ptr_array_find (self->stackless_tables, plan->table, NULL))
        return graph;
    }
  return NULL;
}

/* Events and images seldom have stacks, so their tables count only with a stack key. */
static gboolean
has_stacks (const GbPlan *plan)
{
  GbWeightedStacks stacks;

  return plan->table->fields != NULL || plan->table == &gb_table_images
           ? gb_layout_find_calls (&plan->layout) >= 0
           : gb_weighted_stacks_choose (&stacks, plan);
}

/* The graph with the focus or, if that has no stacks, one beside it that has; may be NULL. */
static GbGraph *
get_code_graph (GbWorkspaceView *self)
{
  GbGraph *focused = gb_workspace_view_get_graph (self);
  GbGraph *other = find_stack_graph (self);

  return focused == NULL || other == NULL || has_stacks (gb_graph_get_plan (focused)) ? focused : other;
}

/* In a comparison, those of the side that is compared with the baseline. */
static gboolean
find_stacks (GbWorkspaceView *self, GbWeightedStacks *stacks)
{
  GbGraph *graph = get_code_graph (self);
  const GbView *view = graph != NULL ? gb_graph_get_view (graph) : NULL;

  if (view == NULL)
    return FALSE;
  stacks->slice =
    (view->comparison != NULL ? view->comparison->pair->pivots[GB_SIDE_COMPARISON] : view->outline->pivot)
      ->slice;
  return gb_weighted_stacks_choose (stacks,
                                    view->comparison != NULL ? view->request->compared.plan : view->plan);
}

static char **
list_source_folders (const GbWorkspaceView *self)
{
  g_auto (GStrv) saved = gb_settings_list_paths (SETTINGS_GROUP, FOLDERS_KEY, TRUE);
  g_autoptr (GStrvBuilder) all = g_strv_builder_new ();

  if (self->given_source_folders != NULL)
    g_strv_builder_addv (all, (const char **) self->given_source_folders);
  if (saved != NULL)
    g_strv_builder_addv (all, (const char **) saved);
  return g_strv_builder_end (all);
}

static void
load_source (GbWorkspaceView *self, gboolean downloads)
{
  static const GbJobKind kind = { load_listing, on_loaded, free_job, (GDestroyNotify) gb_listing_free };
  Job job = { { .skips_idle = TRUE }, .options = { .downloads_source = downloads, .disassembles = TRUE } };

  if (self->source_name == NULL)
    return;
  if (!find_stacks (self, &job.stacks))
    {
      gb_job_drop (&self->source_job);
      gb_source_pane_show (self->source, NULL, _ ("The source needs a graph with a stack among its keys."));
      return;
    }
  gb_slice_ref (job.stacks.slice);
  job.name = g_strdup (self->source_name);
  job.symbol_path = gb_symbol_session_make_path (self->symbols, &job.options.symbols.use_network);
  job.folders = list_source_folders (self);
  g_clear_pointer (&self->source_slice, gb_slice_unref);
  self->source_slice = gb_slice_ref (job.stacks.slice);
  gb_job_start (&self->source_job, &kind, self, g_memdup2 (&job, sizeof job));
}

/* The source follows the zoom, the filter and the symbols of the graph that it was asked of. */
static void
on_graph_updated (GbWorkspaceView *self)
{
  GbWeightedStacks stacks;

  if (self->source_name == NULL || !find_stacks (self, &stacks))
    return;
  /* With no slice, it was asked for before the graph was ready. */
  if (self->source_slice == NULL ||
      (gb_dock_is_shown (self->dock, "source") && stacks.slice != self->source_slice &&
       stacks.slice->table == self->source_slice->table))
    load_source (self, FALSE);
}

static void
follow_graph (GbWorkspaceView *self)
{
  GbGraph *graph = get_code_graph (self);

  gb_function_list_follow (gb_functions_pane_get_list (GB_FUNCTIONS_PANE (self->functions)),
                           gb_dock_is_shown (self->dock, "functions") ? graph : NULL);
  g_signal_group_set_target (self->graph_signals, graph);
}

/* By the tab and not by the focus, or a click on another graph would move it from under the pointer. */
static gboolean
offer_functions (gpointer view)
{
  GbWorkspaceView *self = view;

  if (self->is_syncing)
    return G_SOURCE_REMOVE;
  const int n_others = gb_dock_is_shown (self->dock, "issues") + gb_dock_is_shown (self->dock, "details") +
                       gb_dock_is_shown (self->dock, "bookmarks");
  const gboolean is_crowded = n_others >= (gb_room_measure (self).height < THREE_PANES_HEIGHT ? 2 : 3);

  gb_dock_suggest (self->dock, "functions",
                   self->offers_functions && !is_crowded && find_stack_graph (self) != NULL);
  follow_graph (self);
  return G_SOURCE_REMOVE;
}

void
gb_workspace_view_follow_code (GbWorkspaceView *self)
{
  if (self->is_syncing)
    return;
  follow_graph (self);
  /* Deferred: it moves other panes, which may still be handling a click or key. */
  if (self->offers_functions)
    g_idle_add_full (G_PRIORITY_HIGH_IDLE, offer_functions, g_object_ref (self), g_object_unref);
}

/* A profile may group by stacks that were not recorded, and then the pane has nothing to say. */
static void
on_functions_listed (GbWorkspaceView *self, GbFunctionList *list)
{
  const GbFunctionView *functions = gb_function_list_get_view (list);
  GbWeightedStacks stacks;

  if (self->is_syncing || functions == NULL || gb_function_list_is_busy (list) || functions->list->len != 1 ||
      functions->sides[GB_SIDE_BASELINE] != NULL ||
      !g_str_equal (g_array_index (functions->list, GbFunction, 0).name, GB_STACK_NONE) ||
      !find_stacks (self, &stacks))
    return;

  const GbSlice *slice = stacks.slice;

  if (slice->n_rows < slice->n_rows_in_view ||
      (slice->n_rows < TELLING_ROWS &&
       gb_range_length (slice->range) < gb_range_length (gb_trace_get_info (slice->trace)->recorded)) ||
      g_ptr_array_find (self->stackless_tables, slice->table, NULL))
    return;
  g_ptr_array_add (self->stackless_tables, (gpointer) slice->table);
  gb_workspace_view_follow_code (self);
}

static void
seek_source (GbWorkspaceView *self, const char *name, gboolean is_offer)
{
  self->offers_source = is_offer;
  gb_text_set (&self->source_name, name);
  gb_source_pane_show (self->source, NULL, _ ("Looking for the source…"));
  load_source (self, FALSE);
}

/* Deferred: showing a pane moves the list, which is still handling the click or key. */
static void
on_open_source (GSimpleAction *action, GVariant *name, gpointer view)
{
  seek_source (view, g_variant_get_string (name, NULL), FALSE);
  g_idle_add_full (G_PRIORITY_HIGH_IDLE, show_source, g_object_ref (view), g_object_unref);
}

/* Leaves the pane and the focus where they are. */
static void
on_load_source (GSimpleAction *action, GVariant *name, gpointer view)
{
  seek_source (view, g_variant_get_string (name, NULL), FALSE);
}

static void
on_show_in_stack (GSimpleAction *action, GVariant *name, gpointer view)
{
  GbGraph *graph = get_code_graph (view);

  if (graph != NULL && gb_layout_find_calls (&gb_graph_get_plan (graph)->layout) >= 0)
    gb_graph_search (graph, g_variant_get_string (name, NULL), GB_SEARCH_HEAVIEST_FRAME);
  else
    gb_tell (view, _ ("The graph has no stack among its keys"), NULL);
}

/* With no lines to show, the Source pane would only take the room of the stack. */
static void
on_go_to_function (GSimpleAction *action, GVariant *name, gpointer view)
{
  GbGraph *graph = get_code_graph (view);

  if (graph == NULL || gb_layout_find_calls (&gb_graph_get_plan (graph)->layout) < 0)
    {
      on_open_source (action, name, view);
      return;
    }
  on_show_in_stack (action, name, view);
  seek_source (view, g_variant_get_string (name, NULL), TRUE);
}

static void
on_focus_functions (GSimpleAction *action, GVariant *name, gpointer view)
{
  GbWorkspaceView *self = view;

  gb_dock_show (self->dock, "functions", TRUE);
  gb_workspace_view_follow_code (self);
  if (name != NULL)
    gb_function_list_choose (gb_functions_pane_get_list (GB_FUNCTIONS_PANE (self->functions)),
                             g_variant_get_string (name, NULL));
  gtk_widget_grab_focus (self->functions);
}

static void
add_folder (gpointer view, const char *path)
{
  g_autoptr (GKeyFile) settings = gb_settings_load ();
  g_auto (GStrv) earlier = g_key_file_get_string_list (settings, SETTINGS_GROUP, FOLDERS_KEY, NULL, NULL);
  g_autofree char *uri = g_filename_to_uri (path, NULL, NULL);
  g_autoptr (GPtrArray) uris = g_ptr_array_new ();

  if (uri == NULL)
    return;
  g_ptr_array_add (uris, uri);
  for (guint i = 0; earlier != NULL && earlier[i] != NULL; i++)
    if (!g_str_equal (earlier[i], uri))
      g_ptr_array_add (uris, earlier[i]);
  g_key_file_set_string_list (settings, SETTINGS_GROUP, FOLDERS_KEY, (const char *const *) uris->pdata,
                              uris->len);
  gb_settings_save (settings);
  load_source (view, FALSE);
}

static void
on_add_folder (GSimpleAction *action, GVariant *parameter, gpointer view)
{
  gb_ask_for_folder (view, _ ("Add a Source Folder"), add_folder);
}

static void
on_download (GSimpleAction *action, GVariant *parameter, gpointer view)
{
  load_source (view, TRUE);
}

static void
show_hot_path_if_closed (GbGraph *graph)
{
  const GbView *view = gb_graph_get_view (graph);

  if (view == NULL)
    return;
  g_signal_handlers_disconnect_by_func (graph, show_hot_path_if_closed, NULL);
  for (guint32 i = 0; i < view->outline->n_entries; i++)
    if (view->outline->entries[i].is_open)
      return;
  if (gb_graph_get_state (graph)->expansion.size == 0 &&
      gb_selection_is_empty (gb_graph_get_selection (graph)))
    gb_graph_show_hot_path (graph);
}

/* The rows that a profile opens may be those of another trace. */
static void
replace_absent_rows (GbGraph *graph)
{
  if (gb_graph_get_state (graph)->preset->expansion_query == NULL)
    return;
  g_signal_connect (graph, "updated", G_CALLBACK (show_hot_path_if_closed), NULL);
  show_hot_path_if_closed (graph);
}

void
gb_workspace_view_show_hot_code (GbWorkspaceView *self, gboolean is_fresh)
{
  g_autoptr (GKeyFile) settings = gb_settings_load ();
  g_autofree char *wish = g_key_file_get_string (settings, "Window", "open-at-hot-path", NULL);
  GbGraph *graph = gb_workspace_view_get_graph (self);

  if (g_strcmp0 (wish, "false") == 0 ||
      gb_store_count_rows (gb_trace_get_store (gb_workspace_get_trace (self->workspace)), "stack") == 0)
    return;
  if (graph != NULL && gb_layout_find_calls (&gb_graph_get_plan (graph)->layout) >= 0)
    (is_fresh ? gb_graph_show_hot_path : replace_absent_rows) (graph);
  self->offers_functions = gb_room_measure (self).width >= ROOMY_WINDOW_WIDTH;
  offer_functions (self);
}

void
gb_workspace_view_add_code_panes (GbWorkspaceView *self)
{
  static const GActionEntry entries[] = {
    { "focus-functions", on_focus_functions },  { "open-function", on_focus_functions, "s" },
    { "open-source", on_open_source, "s" },     { "load-source", on_load_source, "s" },
    { "show-in-stack", on_show_in_stack, "s" }, { "go-to-function", on_go_to_function, "s" },
    { "add-source-folder", on_add_folder },     { "download-source", on_download }
  };
  g_autoptr (GbFunctionList) list = gb_function_list_new ();

  self->functions = gb_functions_pane_new (list);
  self->source = gb_source_pane_new ();
  self->stackless_tables = g_ptr_array_new ();
  gb_signal_follow (list, "changed", on_functions_listed, self);
  self->graph_signals = g_signal_group_new (GB_TYPE_GRAPH);
  g_signal_group_connect_object (self->graph_signals, "updated", G_CALLBACK (on_graph_updated), self,
                                 G_CONNECT_SWAPPED);
  gb_dock_add (self->dock, "functions", _ ("Functions"), self->functions, GB_EDGE_RIGHT, FALSE,
               self->actions);
  gb_dock_add (self->dock, "source", _ ("Source"), GTK_WIDGET (self->source), GB_EDGE_BOTTOM, FALSE,
               self->actions);
  gb_signal_follow (self->dock, "rearranged", gb_workspace_view_follow_code, self);
  g_action_map_add_action_entries (self->actions, entries, G_N_ELEMENTS (entries), self);
}

void
gb_workspace_view_end_code (GbWorkspaceView *self)
{
  gb_job_drop (&self->source_job);
  g_clear_object (&self->graph_signals);
  g_clear_pointer (&self->stackless_tables, g_ptr_array_unref);
  g_clear_pointer (&self->source_slice, gb_slice_unref);
  g_clear_pointer (&self->source_name, g_free);
}
