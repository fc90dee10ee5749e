/* Work for other cores. Whoever waits for a subtask that no worker has begun runs it, so subtasks may start
 * subtasks, and all of it works with one thread. */
#pragma once

#include <gio/gio.h>

#define GB_MAX_THREADS 16

/* The number of processors, or what GOLDBAR_THREADS says; from 1 to GB_MAX_THREADS. */
guint gb_parallel_count_threads (void);

/* For a program with a window: from now on, a worker that calls gb_parallel_step_back() gets a lower priority
 * than the main thread. Subtask workers call it themselves. */
void gb_parallel_favour_this_thread (void);
void gb_parallel_step_back (void);
/* For the rest of its life, this thread has the lowest priority and runs its subtasks itself. */
void gb_parallel_enter_background (void);

typedef struct GbSubtask GbSubtask;
typedef void (*GbSubtaskFunc) (gpointer data);

GbSubtask *gb_subtask_start (GbSubtaskFunc func, gpointer data);
/* Returns when *@subtask is done, and sets it to NULL, which it may be already. */
void gb_subtask_finish (GbSubtask **subtask);

/* No two calls at one time have the same @thread, which is below GB_MAX_THREADS. FALSE stops the loop. */
typedef gboolean (*GbLoopFunc) (guint index, guint thread, gpointer data);

/* Calls @func for each index below @count, in any order. FALSE if any call gave that. */
gboolean gb_parallel_for (guint count, GbLoopFunc func, gpointer data);
/* The same, but on this thread alone if all the calls together handle few items. */
gboolean gb_parallel_for_items (guint count, gsize n_items, GbLoopFunc func, gpointer data);
