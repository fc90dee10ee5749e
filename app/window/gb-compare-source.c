#include "app/window/gb-compare-source.h"

#include "app/window/gb-loader.h"
#include "app/window/gb-workspace-view-private.h"
#include "model/analysis/regions/gb-region-rules.h"

#define PROGRESS_INTERVAL_MS 100

struct _GbCompareSource
{
  GObject parent_instance;
  GbWorkspace *main_workspace;
  GbSymbolSession *main_symbols;
  char *path;
  GbLoader *loader;
  guint progress_source;
  GError *error;
  GbWorkspace *workspace; /* for another trace: has no tabs, and only holds the trace */
  GbSymbolSession *symbols;
};

G_DEFINE_FINAL_TYPE (GbCompareSource, gb_compare_source, G_TYPE_OBJECT)

static guint changed_signal;

static gboolean
announce (gpointer self)
{
  g_signal_emit (self, changed_signal, 0);
  return G_SOURCE_CONTINUE;
}

static void
follow_regions (GbCompareSource *self)
{
  GbRegionRules *rules = gb_trace_get_regions (gb_workspace_get_trace (self->main_workspace));
  const GbTrace *trace = gb_workspace_get_trace (self->workspace);

  if (rules == gb_trace_get_regions (trace))
    return;

  g_autoptr (GbTrace) edition = gb_trace_new_edition (trace);

  gb_trace_set_regions (edition, rules);
  gb_workspace_set_trace (self->workspace, edition);
}

static void
on_loaded (GbTrace *trace, GBytes *packaged, const GError *error, gpointer user_data)
{
  GbCompareSource *self = user_data;

  self->loader = NULL;
  g_clear_handle_id (&self->progress_source, g_source_remove);
  self->error = error != NULL ? g_error_copy (error) : NULL;
  if (trace != NULL)
    {
      self->workspace = gb_workspace_new (trace);
      self->symbols = gb_symbol_session_new (self->workspace);
      gb_symbol_session_follow (self->symbols, self->main_symbols);
      gb_workspace_load_schemas (self->workspace);
      follow_regions (self);
      gb_signal_follow (self->main_workspace, "trace-changed", follow_regions, self);
      gb_signal_follow (self->workspace, "trace-changed", announce, self);
      gb_signal_follow (self->symbols, "changed", announce, self);
    }
  announce (self);
}

const char *
gb_compare_source_get_path (GbCompareSource *self)
{
  return self->path;
}

char *
gb_compare_source_get_name (GbCompareSource *self)
{
  return g_filename_display_basename (
    self->path != NULL ? self->path : gb_trace_get_path (gb_compare_source_get_trace (self)));
}

GbTrace *
gb_compare_source_get_trace (GbCompareSource *self)
{
  return self->workspace != NULL ? gb_workspace_get_trace (self->workspace) : NULL;
}

const GError *
gb_compare_source_get_error (GbCompareSource *self)
{
  return self->error;
}

double
gb_compare_source_get_progress (GbCompareSource *self)
{
  return self->loader != NULL ? gb_loader_get_progress (self->loader) : 1;
}

gboolean
gb_compare_source_is_loading_symbols (GbCompareSource *self)
{
  return self->symbols != NULL && gb_symbol_session_is_loading (self->symbols);
}

static void
gb_compare_source_finalize (GObject *object)
{
  GbCompareSource *self = GB_COMPARE_SOURCE (object);

  g_clear_pointer (&self->loader, gb_loader_cancel);
  g_clear_handle_id (&self->progress_source, g_source_remove);
  g_clear_error (&self->error);
  g_clear_object (&self->symbols);
  g_clear_object (&self->workspace);
  g_object_unref (self->main_symbols);
  g_object_unref (self->main_workspace);
  g_free (self->path);
  G_OBJECT_CLASS (gb_compare_source_parent_class)->finalize (object);
}

static void
gb_compare_source_class_init (GbCompareSourceClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = gb_compare_source_finalize;
  changed_signal = gb_signal_new ("changed", klass);
}

static void
gb_compare_source_init (GbCompareSource *self)
{
}

GbCompareSource *
gb_compare_source_new (GbWorkspace *workspace, GbSymbolSession *symbols, const char *path)
{
  GbCompareSource *self = g_object_new (GB_TYPE_COMPARE_SOURCE, NULL);

  self->main_workspace = g_object_ref (workspace);
  self->main_symbols = g_object_ref (symbols);
  self->path = g_strdup (path);
  if (path != NULL)
    {
      self->loader = gb_loader_start (path, FALSE, on_loaded, self);
      self->progress_source = g_timeout_add (PROGRESS_INTERVAL_MS, announce, self);
    }
  else
    {
      self->workspace = g_object_ref (workspace);
      gb_signal_follow (workspace, "trace-changed", announce, self);
    }
  return self;
}
