#include "app/window/gb-loader.h"

#include "app/demo/gb-demo.h"
#include "import/archive/gb-unpack.h"
#include "import/gb-import.h"

#define PROGRESS_STEPS 1000

struct GbLoader
{
  char *path;
  GbImportOptions options;
  gint progress; /* atomic */
  GbLoadedFunc done;
  gpointer user_data;
  GApplication *application;
  GBytes *packaged;
};

static void
note_progress (double fraction, gpointer loader)
{
  g_atomic_int_set (&((GbLoader *) loader)->progress, (int) (fraction * PROGRESS_STEPS));
}

static void
load (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  GbLoader *loader = data;
  GError *error = NULL;
  g_autofree char *path = loader->path != NULL ? g_strdup (loader->path) : gb_demo_ensure (&error);
  GbTrace *trace = path != NULL ? gb_import_open (path, &loader->options, &error) : NULL;

  g_autoptr (GbFile) file = trace != NULL ? gb_file_open (path, NULL) : NULL;

  if (file != NULL)
    loader->packaged = gb_unpack_profile (file);
  if (trace != NULL)
    g_task_return_pointer (task, trace, (GDestroyNotify) gb_trace_unref);
  else
    g_task_return_error (task, error);
}

static void
on_loaded (GObject *source, GAsyncResult *result, gpointer user_data)
{
  GbLoader *loader = user_data;
  g_autoptr (GError) error = NULL;
  g_autoptr (GbTrace) trace = g_task_propagate_pointer (G_TASK (result), &error);

  if (!g_cancellable_is_cancelled (loader->options.cancellable))
    loader->done (trace, loader->packaged, error, loader->user_data);
  g_application_release (loader->application);
  g_object_unref (loader->options.cancellable);
  g_clear_pointer (&loader->packaged, g_bytes_unref);
  g_strfreev ((char **) loader->options.dumps);
  g_free (loader->path);
  g_free (loader);
}

GbLoader *
gb_loader_start (const char *path, gboolean rebuild, GbLoadedFunc done, gpointer user_data)
{
  return gb_loader_start_with_dumps (path, rebuild, NULL, done, user_data);
}

GbLoader *
gb_loader_start_with_dumps (const char *path, gboolean rebuild, const char *const *dumps, GbLoadedFunc done,
                            gpointer user_data)
{
  GbLoader *loader = g_new (GbLoader, 1);

  *loader = (GbLoader){ g_strdup (path),
                        { rebuild, note_progress, loader, g_cancellable_new (),
                          (const char *const *) g_strdupv ((char **) dumps) },
                        0,
                        done,
                        user_data,
                        g_application_get_default () };

  g_autoptr (GTask) task = g_task_new (NULL, loader->options.cancellable, on_loaded, loader);

  g_application_hold (loader->application);
  g_task_set_task_data (task, loader, NULL);
  g_task_run_in_thread (task, load);
  return loader;
}

void
gb_loader_cancel (GbLoader *loader)
{
  g_cancellable_cancel (loader->options.cancellable);
}

double
gb_loader_get_progress (const GbLoader *loader)
{
  return (double) g_atomic_int_get (&loader->progress) / PROGRESS_STEPS;
}
