/* The lifetimes of threads and processes. Calls come in time order; a time before the recording is GB_NULL.
 * Threads are stored ids. */
#pragma once

#include "import/core/gb-scheduler.h"
#include "import/formats/perf/gb-perf-event.h"

#define GB_PERF_IDLE_TID 0

typedef struct GbPerfTasks GbPerfTasks;

GbPerfTasks *gb_perf_tasks_new (GbTraceBuilder *builder);
void gb_perf_tasks_free (GbPerfTasks *tasks);

/* The thread that @task means now, which takes its process and its name. */
guint32 gb_perf_tasks_find (GbPerfTasks *tasks, GbPerfTask task, gint64 time_ns);
/* The same for a task that is on a CPU. Its name is perf's, which may be stale, so the kernel's is preferred.
 */
guint32 gb_perf_tasks_find_author (GbPerfTasks *tasks, GbPerfTask task, gint64 time_ns);

/* Up to three events tell of one start. @parent_pid may be GB_NO_ID. */
guint32 gb_perf_tasks_start (GbPerfTasks *tasks, GbPerfTask task, guint32 parent_pid, gint64 time_ns);
void gb_perf_tasks_exec (GbPerfTasks *tasks, GbPerfTask task, gint64 time_ns);
/* A thread runs on after its exit event. Its id is free once it @is_gone from the CPU. */
void gb_perf_tasks_end (GbPerfTasks *tasks, guint32 thread, gint64 time_ns, gboolean is_gone);

guint32 gb_perf_tasks_count (const GbPerfTasks *tasks);
guint32 gb_perf_tasks_get_tid (const GbPerfTasks *tasks, guint32 thread);
GbThreadLife gb_perf_tasks_get_life (const GbPerfTasks *tasks, guint32 thread);

void gb_perf_tasks_finish (GbPerfTasks *tasks);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbPerfTasks, gb_perf_tasks_free)
