/* The processes and threads of a recording. Their indices are their stored ids. */
#pragma once

#include "import/core/gb-trace-builder.h"
#include "import/formats/procmon/gb-pml-meaning.h"
#include "model/tables/gb-stored-procmon.h"

typedef struct
{
  gint64 pid; /* any of the numbers may be GB_NULL */
  gint64 parent_pid;
  gint64 session;
  gint64 start_ticks;
  gint64 end_ticks;
  gint64 name; /* this and the next are cells of the text pool */
  gint64 texts[GB_PROCMON_N_PROCESS_TEXTS];
  guint64 n_events;
} GbPmlProcess;

typedef struct
{
  GbTraceBuilder *builder;
  gint64 zero_ticks;
  GArray *processes;
  GbIdMap process_ids; /* hash of the id and start -> process + 1 */
  GbIdMap thread_ids;  /* (process, tid) -> its latest thread + 1; with GB_NO_ID, that of any process */
} GbPmlTasks;

void gb_pml_tasks_init (GbPmlTasks *tasks, GbTraceBuilder *builder, gint64 zero_ticks);
void gb_pml_tasks_clear (GbPmlTasks *tasks);

static inline GbPmlProcess *
gb_pml_tasks_get (const GbPmlTasks *tasks, guint32 process)
{
  return &g_array_index (tasks->processes, GbPmlProcess, process);
}

/* One that an earlier file of the recording has listed stays one process. */
guint32 gb_pml_tasks_add_process (GbPmlTasks *tasks, const GbPmlProcess *process);
/* The process that @log calls @index; a nameless one if it does not list it. */
guint32 gb_pml_tasks_find_process (GbPmlTasks *tasks, GbPmlLog *log, guint32 index);
/* Applies what @event says of starts and ends, and returns its thread, or GB_NO_ID. */
guint32 gb_pml_tasks_follow (GbPmlTasks *tasks, GbPmlLog *log, const GbPmlEvent *event, guint32 process,
                             const GbPmlMeaning *meaning);

/* Each end is GB_NULL unless it lies in @full. */
GbRange gb_pml_tasks_get_lifetime (const GbPmlTasks *tasks, guint32 process, GbRange full);
void gb_pml_tasks_write (const GbPmlTasks *tasks, GbRange full);
