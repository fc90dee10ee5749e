#include "model/base/gb-job.h"

#include "model/base/gb-parallel.h"

GQuark gb_job_progress_quark (void);

struct GbJob
{
  const GbJobKind *kind;
  GbJob **slot;
  gpointer owner;
  gpointer input;
  GCancellable *cancellable;
  GApplication *held; /* may be NULL */
  gboolean is_dropped;
};

G_DEFINE_QUARK (gb_job_progress, gb_job_progress)

static void
run (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const GbJob *job = data;
  GError *error = NULL;
  gpointer result = job->kind->run (job->input, cancellable, &error);

  if (error != NULL)
    g_task_return_error (task, error);
  else
    g_task_return_pointer (task, result, result != NULL ? job->kind->free_result : NULL);
}

static gpointer
run_at_low_priority (gpointer data)
{
  g_autoptr (GTask) task = data;

  gb_parallel_enter_background ();
  run (task, NULL, g_task_get_task_data (task), g_task_get_cancellable (task));
  return NULL;
}

/* A task that was cancelled gives an error, and frees its result itself. */
static void
on_returned (GObject *source, GAsyncResult *task, gpointer data)
{
  g_autofree GbJob *job = data;
  g_autoptr (GError) error = NULL;
  gpointer result = g_task_propagate_pointer (G_TASK (task), &error);

  if (!job->is_dropped && job->slot != NULL)
    *job->slot = NULL;
  if (!job->is_dropped && job->kind->done != NULL)
    job->kind->done (job->owner, job->input, result, error);
  if (job->kind->free_input != NULL)
    job->kind->free_input (job->input);
  if (job->slot == NULL)
    g_object_unref (job->owner);
  if (job->held != NULL)
    g_application_release (job->held);
  g_object_unref (job->cancellable);
}

void
gb_job_start (GbJob **slot, const GbJobKind *kind, gpointer owner, gpointer input)
{
  GbJob *job = g_new (GbJob, 1);

  *job = (GbJob){ kind,
                  slot,
                  slot != NULL ? owner : g_object_ref (owner),
                  input,
                  g_cancellable_new (),
                  kind->delays_exit ? g_application_get_default () : NULL };

  g_autoptr (GTask) task = g_task_new (NULL, job->cancellable, on_returned, job);

  g_task_set_task_data (task, job, NULL);
  g_object_set_qdata_full (G_OBJECT (job->cancellable), gb_job_progress_quark (),
                           g_memdup2 (&(gint){ -1 }, sizeof (gint)), g_free);
  if (slot != NULL)
    {
      gb_job_drop (slot);
      *slot = job;
    }
  if (job->held != NULL)
    g_application_hold (job->held);
  if (!kind->is_low_priority)
    {
      g_task_run_in_thread (task, run);
      return;
    }
  /* Not on a thread of the pool, as its priority could not be raised again. */
  g_task_set_priority (task, G_PRIORITY_LOW);
  g_thread_unref (g_thread_new ("background", run_at_low_priority, g_object_ref (task)));
}

void
gb_job_drop (GbJob **slot)
{
  if (*slot != NULL)
    (*slot)->is_dropped = TRUE;
  gb_job_cancel (g_steal_pointer (slot));
}

void
gb_job_cancel (GbJob *job)
{
  if (job != NULL)
    g_cancellable_cancel (job->cancellable);
}

void
gb_job_report_progress (GCancellable *cancellable, double fraction)
{
  gint *percent =
    cancellable != NULL ? g_object_get_qdata (G_OBJECT (cancellable), gb_job_progress_quark ()) : NULL;

  if (percent != NULL)
    g_atomic_int_set (percent, (gint) (100 * fraction));
}

int
gb_job_get_progress (const GbJob *job)
{
  return job != NULL ? g_atomic_int_get (
                         (gint *) g_object_get_qdata (G_OBJECT (job->cancellable), gb_job_progress_quark ()))
                     : -1;
}
