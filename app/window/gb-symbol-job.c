#include "app/window/gb-symbol-job.h"

#include "import/symbols/gb-symbol-load.h"
#include "model/base/gb-job.h"

struct GbSymbolJob
{
  GbTrace *trace;
  GPtrArray *modules; /* the worker's */
  gboolean searches;
  char *symbol_path;
  GbSymbolOptions options;
  GbJob *worker;

  GMutex lock; /* guards these two */
  GbSymbolProgress progress;
  gboolean has_news;
};

void
gb_symbol_progress_clear (GbSymbolProgress *progress)
{
  g_clear_pointer (&progress->modules, g_ptr_array_unref);
  g_clear_pointer (&progress->searches, g_byte_array_unref);
  g_clear_error (&progress->error);
}

static void
clear_job (gpointer data)
{
  GbSymbolJob *job = data;

  gb_symbol_progress_clear (&job->progress);
  g_mutex_clear (&job->lock);
  g_free (job->symbol_path);
  g_clear_pointer (&job->modules, g_ptr_array_unref);
  gb_trace_unref (job->trace);
}

static void
release_job (gpointer job)
{
  g_atomic_rc_box_release_full (job, clear_job);
}

static void
report_list (GbSymbolJob *job)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&job->lock);

  job->progress.modules = gb_code_modules_copy (job->modules);
  job->progress.searches = g_byte_array_new ();
  for (guint i = 0; i < job->modules->len; i++)
    {
      guint8 state = job->searches && gb_code_module_get_state (job->modules->pdata[i]) != GB_SYMBOLS_LOADED
                       ? GB_SEARCH_WAITING
                       : GB_SEARCH_NONE;

      g_byte_array_append (job->progress.searches, &state, 1);
    }
  job->has_news = TRUE;
}

static void
report_start (guint index, gpointer user_data)
{
  GbSymbolJob *job = user_data;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&job->lock);

  job->progress.searches->data[index] = GB_SEARCH_RUNNING;
  job->has_news = TRUE;
}

static void
report_module (guint index, GbCodeModule *module, gpointer user_data)
{
  GbSymbolJob *job = user_data;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&job->lock);

  gb_code_module_unref (job->progress.modules->pdata[index]);
  job->progress.modules->pdata[index] = gb_code_module_ref (module);
  job->progress.searches->data[index] = GB_SEARCH_NONE;
  job->has_news = TRUE;
}

static gpointer
work (gpointer data, GCancellable *cancellable, GError **unused)
{
  GbSymbolJob *job = data;
  GError *error = NULL;

  if (job->modules == NULL)
    job->modules = gb_code_modules_list (gb_trace_get_store (job->trace), &error);
  if (job->modules != NULL)
    report_list (job);
  if (job->modules != NULL && job->searches)
    gb_symbol_load (job->modules, &job->options, &(GbSymbolListener){ report_start, report_module, job },
                    cancellable);
  g_mutex_lock (&job->lock);
  job->progress.error = error;
  job->progress.is_over = job->has_news = TRUE;
  g_mutex_unlock (&job->lock);
  return NULL;
}

GbSymbolJob *
gb_symbol_job_start (GbTrace *trace, const GPtrArray *modules, const GbSymbolOptions *options)
{
  static const GbJobKind kind = { work, NULL, release_job, .delays_exit = TRUE };
  GbSymbolJob *job = g_atomic_rc_box_new0 (GbSymbolJob);

  job->trace = gb_trace_ref (trace);
  job->modules = modules != NULL ? gb_code_modules_copy (modules) : NULL;
  g_mutex_init (&job->lock);
  if (options != NULL)
    {
      job->searches = TRUE;
      job->options = *options;
      job->options.symbol_path = job->symbol_path = g_strdup (options->symbol_path);
      job->options.trace_path = gb_trace_get_path (trace);
    }
  gb_job_start (&job->worker, &kind, NULL, g_atomic_rc_box_acquire (job));
  return job;
}

gboolean
gb_symbol_job_collect (GbSymbolJob *job, GbSymbolProgress *progress)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&job->lock);
  const GbSymbolProgress *latest = &job->progress;

  if (!job->has_news)
    return FALSE;
  job->has_news = FALSE;
  gb_symbol_progress_clear (progress);
  progress->is_over = latest->is_over;
  progress->error = latest->error != NULL ? g_error_copy (latest->error) : NULL;
  if (latest->modules != NULL)
    {
      progress->modules = gb_code_modules_copy (latest->modules);
      progress->searches =
        g_byte_array_append (g_byte_array_new (), latest->searches->data, latest->searches->len);
    }
  return TRUE;
}

void
gb_symbol_job_drop (GbSymbolJob *job)
{
  gb_job_drop (&job->worker);
  release_job (job);
}
