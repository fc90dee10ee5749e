/* Work on another thread whose result comes back to the main loop. */
#pragma once

#include <gio/gio.h>

typedef struct GbJob GbJob;

typedef struct
{
  /* On the worker. Returns the result, or NULL; sets @error if it failed. */
  gpointer (*run) (gpointer input, GCancellable *cancellable, GError **error);
  /* On the main thread, unless the job was dropped. Takes over @result. May be NULL. */
  void (*done) (gpointer owner, gpointer input, gpointer result, const GError *error);
  GDestroyNotify free_input;  /* on the main thread, last of all; may be NULL */
  GDestroyNotify free_result; /* for a result that @done does not get; may be NULL */
  gboolean is_low_priority;   /* nobody waits for it, so it uses one core, at the lowest priority */
  gboolean delays_exit;       /* the application lives until the worker returns */
} GbJobKind;

/* Takes over @input. Drops the job in *@slot, which then holds the new one until just before its @done. The
 * owner must drop it before the slot goes away. With a NULL @slot, the job holds a reference to @owner, a
 * GObject, instead. */
void gb_job_start (GbJob **slot, const GbJobKind *kind, gpointer owner, gpointer input);
/* Cancels the job in *@slot, if any, and empties the slot. Its @done is never called. */
void gb_job_drop (GbJob **slot);
/* Cancels @job, which may be NULL. Its @done gets G_IO_ERROR_CANCELLED once the worker has returned. */
void gb_job_cancel (GbJob *job);

/* For the worker, which names its job by the @cancellable that it got: how much of its present step is done,
 * from 0 to 1. With any other cancellable, or NULL, it does nothing. */
void gb_job_report_progress (GCancellable *cancellable, double fraction);
/* The last that was reported, in percent; -1 if nothing was, or @job is NULL. */
int gb_job_get_progress (const GbJob *job);
