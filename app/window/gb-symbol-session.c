#include "app/window/gb-symbol-session.h"

#include <glib/gi18n.h>

#include "app/cli/gb-naming-options.h"
#include "app/window/gb-symbol-settings.h"
#include "model/base/gb-signal.h"
#include "model/base/gb-text.h"

#define POLL_INTERVAL_MS 100
/* New symbols rearrange the tables, so apply them at most this often to keep the tables readable. */
#define EDITION_INTERVAL_US G_TIME_SPAN_SECOND

struct _GbSymbolSession
{
  GObject parent_instance;
  GbWorkspace *workspace;
  GbSymbolSession *leader; /* may be NULL */
  GSList *followers;
  GbSymbolJob *job;
  guint poll_source;
  GbSymbolProgress progress;
  gboolean is_loading;
  gboolean has_loaded; /* the user asked for it, which allows the network */
  gboolean has_reloaded;
  gboolean is_quiet; /* the job looks only where the trace is, unasked */
  gint64 last_edition_us;
};

G_DEFINE_FINAL_TYPE (GbSymbolSession, gb_symbol_session, G_TYPE_OBJECT)

enum
{
  CHANGED,
  FINISHED,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

/* It grows whenever a module gets better names. */
static guint
rate_names (const GPtrArray *modules)
{
  guint rating = modules != NULL ? gb_code_modules_count_loaded (modules) : 0;

  for (guint i = 0; modules != NULL && i < modules->len; i++)
    rating += gb_code_module_get_state (modules->pdata[i]) == GB_SYMBOLS_LOADED;
  return rating;
}

static void
publish_names (GbSymbolSession *self)
{
  const GbTrace *trace = gb_workspace_get_trace (self->workspace);
  const GPtrArray *shown = gb_trace_get_modules (trace);

  if (self->progress.modules == NULL || rate_names (self->progress.modules) == rate_names (shown))
    return;

  g_autoptr (GbTrace) edition = gb_trace_new_edition (trace);

  gb_trace_set_modules (edition, self->progress.modules);
  gb_workspace_set_trace (self->workspace, edition);
  self->last_edition_us = g_get_monotonic_time ();
}

static void
end_job (GbSymbolSession *self)
{
  g_clear_pointer (&self->job, gb_symbol_job_drop);
  g_clear_handle_id (&self->poll_source, g_source_remove);
  g_clear_pointer (&self->progress.searches, g_byte_array_unref);
  self->progress.is_over = self->is_loading = self->is_quiet = FALSE;
}

static gboolean
poll_job (gpointer user_data)
{
  GbSymbolSession *self = user_data;
  gboolean has_news = gb_symbol_job_collect (self->job, &self->progress);
  gboolean has_finished = self->progress.is_over && self->is_loading;

  if (self->progress.error != NULL)
    gb_workspace_add_note (self->workspace, GB_SEVERITY_WARNING, _ ("Symbols"),
                           self->progress.error->message);
  if (self->progress.is_over || g_get_monotonic_time () - self->last_edition_us >= EDITION_INTERVAL_US)
    publish_names (self);
  if (self->progress.is_over && self->is_quiet && rate_names (self->progress.modules) == 0)
    g_clear_pointer (&self->progress.modules, g_ptr_array_unref);
  if (self->progress.is_over)
    end_job (self);
  if (has_news)
    g_signal_emit (self, signals[CHANGED], 0);
  if (has_finished)
    g_signal_emit (self, signals[FINISHED], 0);
  return G_SOURCE_CONTINUE;
}

static void
start_job (GbSymbolSession *self, const GbSymbolOptions *options)
{
  end_job (self);
  self->job = gb_symbol_job_start (gb_workspace_get_trace (self->workspace), self->progress.modules, options);
  self->poll_source = g_timeout_add (POLL_INTERVAL_MS, poll_job, self);
  self->is_quiet = options != NULL && options->symbol_path == NULL;
  self->is_loading = options != NULL && !self->is_quiet;
  g_signal_emit (self, signals[CHANGED], 0);
}

/* The path of the command line or the environment; else the one that the trace's symbols were loaded with. */
static char *
get_inherited_path (GbSymbolSession *self)
{
  const GbSavedWork *work =
    gb_workspace_get_saved_work ((self->leader != NULL ? self->leader : self)->workspace);
  g_auto (GStrv) saved = work != NULL ? gb_saved_work_get_paths (work, GB_SAVED_SYMBOL_PATH) : NULL;
  const char *given = gb_naming_options_get_symbol_path ();

  return g_strdup (gb_text_is_empty (given) && saved != NULL ? saved[0] : given);
}

void
gb_symbol_session_load (GbSymbolSession *self)
{
  for (const GSList *follower = self->followers; follower != NULL; follower = follower->next)
    gb_symbol_session_load (follower->data);
  if (self->is_loading && self->has_loaded)
    return;

  g_autoptr (GbSymbolSettings) settings = gb_symbol_settings_load ();
  g_autofree char *path = gb_symbol_settings_make_path (settings, gb_naming_options_get_symbol_path ());
  g_autofree char *inherited = get_inherited_path (self);
  const GbSavedWork *work = gb_workspace_get_saved_work (self->workspace);

  if (work != NULL)
    gb_saved_work_set_paths (work, GB_SAVED_SYMBOL_PATH, (const char *[]){ inherited, NULL }, NULL);
  /* Loading a second time also retries the files that servers recently lacked. */
  start_job (self, &(GbSymbolOptions){ path, .use_network = TRUE, .retry_misses = self->has_loaded });
  self->has_loaded = TRUE;
}

/* Loads what is on this machine. */
static void
reload (GbSymbolSession *self)
{
  g_autofree char *path = gb_symbol_session_make_path (self, &(gboolean){ FALSE });

  start_job (self, &(GbSymbolOptions){ path, .use_network = FALSE });
  self->has_reloaded = TRUE;
}

char *
gb_symbol_session_make_path (GbSymbolSession *self, gboolean *uses_network)
{
  g_autoptr (GbSymbolSettings) settings = gb_symbol_settings_load ();
  g_autofree char *inherited = get_inherited_path (self);

  *uses_network = self->has_loaded;
  return gb_symbol_settings_make_path (settings, inherited);
}

static gboolean
had_symbols (GbSymbolSession *self)
{
  const GbSavedWork *work = gb_workspace_get_saved_work (self->workspace);
  g_auto (GStrv) saved = work != NULL ? gb_saved_work_get_paths (work, GB_SAVED_SYMBOL_PATH) : NULL;

  return saved != NULL;
}

void
gb_symbol_session_follow (GbSymbolSession *self, GbSymbolSession *leader)
{
  self->leader = g_object_ref (leader);
  leader->followers = g_slist_prepend (leader->followers, self);
  gb_symbol_session_apply_tags (self);
  if (leader->has_loaded)
    gb_symbol_session_load (self);
  else if (leader->has_reloaded)
    reload (self);
}

void
gb_symbol_session_stop (GbSymbolSession *self)
{
  for (const GSList *follower = self->followers; follower != NULL; follower = follower->next)
    gb_symbol_session_stop (follower->data);
  if (!self->is_loading)
    return;
  gb_symbol_job_collect (self->job, &self->progress);
  publish_names (self);
  end_job (self);
  g_signal_emit (self, signals[CHANGED], 0);
}

gboolean
gb_symbol_session_is_loading (GbSymbolSession *self)
{
  return self->is_loading;
}

double
gb_symbol_session_get_fraction (GbSymbolSession *self)
{
  const GByteArray *searches = self->progress.searches;
  guint n_done = 0;

  for (guint i = 0; searches != NULL && i < searches->len; i++)
    n_done += searches->data[i] == GB_SEARCH_NONE;
  return n_done > 0 ? (double) n_done / searches->len : 0;
}

void
gb_symbol_session_list (GbSymbolSession *self)
{
  self->is_quiet = FALSE;
  if (self->progress.modules == NULL && self->job == NULL)
    start_job (self, NULL);
}

const GPtrArray *
gb_symbol_session_get_modules (GbSymbolSession *self)
{
  return self->progress.modules;
}

GbSearchState
gb_symbol_session_get_search (GbSymbolSession *self, guint index)
{
  return self->progress.searches != NULL ? self->progress.searches->data[index] : GB_SEARCH_NONE;
}

guint32
gb_symbol_session_count_samples (GbSymbolSession *self)
{
  return gb_store_count_rows (gb_trace_get_store (gb_workspace_get_trace (self->workspace)), "sample");
}

static void
add_tag_files (GbSymbolSession *self, GbStackTags *tags, char *const *paths)
{
  for (guint i = 0; paths != NULL && paths[i] != NULL; i++)
    {
      g_autoptr (GError) error = NULL;

      if (!gb_stack_tags_add_file (tags, paths[i], &error))
        gb_workspace_add_note (self->workspace, GB_SEVERITY_WARNING, _ ("Stack tags"), error->message);
    }
}

void
gb_symbol_session_apply_tags (GbSymbolSession *self)
{
  g_autoptr (GbSymbolSettings) settings = gb_symbol_settings_load ();
  g_autoptr (GbStackTags) tags = gb_stack_tags_new_default ();
  g_auto (GStrv) referenced =
    gb_workspace_list_tag_files ((self->leader != NULL ? self->leader : self)->workspace);
  g_autoptr (GbTrace) edition = gb_trace_new_edition (gb_workspace_get_trace (self->workspace));

  add_tag_files (self, tags, (char *const *) settings->tag_files->pdata);
  add_tag_files (self, tags, referenced);
  add_tag_files (self, tags, gb_naming_options_get ()->tag_files);
  gb_trace_set_stack_tags (edition, tags);
  gb_workspace_set_trace (self->workspace, edition);
  for (const GSList *follower = self->followers; follower != NULL; follower = follower->next)
    gb_symbol_session_apply_tags (follower->data);
}

static void
gb_symbol_session_finalize (GObject *object)
{
  GbSymbolSession *self = GB_SYMBOL_SESSION (object);

  end_job (self);
  if (self->leader != NULL)
    self->leader->followers = g_slist_remove (self->leader->followers, self);
  g_clear_object (&self->leader);
  gb_symbol_progress_clear (&self->progress);
  g_object_unref (self->workspace);
  G_OBJECT_CLASS (gb_symbol_session_parent_class)->finalize (object);
}

static void
gb_symbol_session_class_init (GbSymbolSessionClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = gb_symbol_session_finalize;
  signals[CHANGED] = gb_signal_new ("changed", klass);
  signals[FINISHED] = gb_signal_new ("finished", klass);
}

static void
gb_symbol_session_init (GbSymbolSession *self)
{
}

GbSymbolSession *
gb_symbol_session_new (GbWorkspace *workspace)
{
  GbSymbolSession *self = g_object_new (GB_TYPE_SYMBOL_SESSION, NULL);
  const GPtrArray *modules = gb_trace_get_modules (gb_workspace_get_trace (workspace));
  g_autoptr (GbSymbolSettings) settings = gb_symbol_settings_load ();

  g_auto (GStrv) referenced = gb_workspace_list_tag_files (workspace);

  self->workspace = g_object_ref (workspace);
  gb_signal_follow (workspace, "tag-files-changed", gb_symbol_session_apply_tags, self);
  self->progress.modules = modules != NULL ? gb_code_modules_copy (modules) : NULL;
  if (settings->tag_files->len > 0 || referenced[0] != NULL || gb_naming_options_get ()->tag_files != NULL)
    gb_symbol_session_apply_tags (self);
  if (gb_naming_options_ask_for_symbols ())
    gb_symbol_session_load (self);
  else if (had_symbols (self))
    reload (self);
  else if (modules == NULL && !gb_trace_get_recorder (gb_workspace_get_trace (workspace))->is_linux)
    start_job (self, &(GbSymbolOptions){ NULL });
  return self;
}
