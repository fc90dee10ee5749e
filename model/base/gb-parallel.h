/* Work for other cores. Whoever waits for a job that no worker has begun runs it, so jobs may start jobs, and
 * all of it works with one thread. */
#pragma once

#include <gio/gio.h>

#define GB_MAX_THREADS 16

/* The number of processors, or what GOLDBAR_THREADS says; from 1 to GB_MAX_THREADS. */
guint gb_parallel_count_threads (void);

/* For a program with a window: from now on, a worker gives way to the main thread once it has called
 * gb_parallel_step_back(). Those of jobs do so themselves. */
void gb_parallel_favour_this_thread (void);
void gb_parallel_step_back (void);
/* Like g_task_run_in_thread(), for what nobody waits for: it keeps to one core, and gives way to all else. */
void gb_parallel_run_in_background (GTask *task, GTaskThreadFunc func);

typedef struct GbJob GbJob;
typedef void (*GbJobFunc) (gpointer data);

GbJob *gb_job_start (GbJobFunc func, gpointer data);
/* Returns when *@job is done, and sets it to NULL, which it may be already. */
void gb_job_finish (GbJob **job);

/* No two calls at one time have the same @thread, which is below GB_MAX_THREADS. FALSE stops the loop. */
typedef gboolean (*GbLoopFunc) (guint index, guint thread, gpointer data);

/* Calls @func for each index below @count, in any order. FALSE if any call gave that. */
gboolean gb_parallel_for (guint count, GbLoopFunc func, gpointer data);
/* The same, but on this thread alone if all the calls together handle few items. */
gboolean gb_parallel_for_items (guint count, gsize n_items, GbLoopFunc func, gpointer data);
