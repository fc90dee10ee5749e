#include "import/formats/perf/gb-perf-tasks.h"

typedef struct
{
  guint32 tid;
  guint32 process; /* GB_NO_ID until a line gives the pid */
  guint32 parent_pid;
  const char *name;
  gboolean is_named_by_kernel;
  gboolean has_run;
  gboolean is_gone;
  gint64 start_ns;
  gint64 end_ns;
} Thread;

typedef struct
{
  guint32 pid;
  guint32 leader;      /* the thread whose id is the pid, or GB_NO_ID */
  const char *program; /* its name at the last exec */

  /* From its threads, at the end. */
  const char *thread_name;
  gboolean has_live_thread;
  gint64 end_ns;
} Process;

struct GbPerfTasks
{
  GbTraceBuilder *builder;
  GArray *threads;
  GArray *processes;
  GbIdMap latest_threads;   /* tid -> thread + 1 */
  GbIdMap latest_processes; /* pid -> process + 1 */
};

GbPerfTasks *
gb_perf_tasks_new (GbTraceBuilder *builder)
{
  GbPerfTasks *tasks = g_new0 (GbPerfTasks, 1);

  tasks->builder = builder;
  tasks->threads = g_array_new (FALSE, FALSE, sizeof (Thread));
  tasks->processes = g_array_new (FALSE, FALSE, sizeof (Process));
  return tasks;
}

void
gb_perf_tasks_free (GbPerfTasks *tasks)
{
  gb_id_map_clear (&tasks->latest_threads);
  gb_id_map_clear (&tasks->latest_processes);
  g_array_unref (tasks->threads);
  g_array_unref (tasks->processes);
  g_free (tasks);
}

static Thread *
get_thread (const GbPerfTasks *tasks, guint32 id)
{
  return &g_array_index (tasks->threads, Thread, id);
}

static Process *
get_process (const GbPerfTasks *tasks, guint32 id)
{
  return &g_array_index (tasks->processes, Process, id);
}

static gboolean
is_real (guint32 tid)
{
  return tid != GB_PERF_IDLE_TID && tid != GB_NO_ID;
}

static void
join_process (GbPerfTasks *tasks, guint32 id, guint32 pid)
{
  Thread *thread = get_thread (tasks, id);
  guint32 *latest = gb_id_map_slot (&tasks->latest_processes, pid);

  /* A second thread whose id is the pid means that the pid was reused. */
  if (*latest == 0 || (thread->tid == pid && get_process (tasks, *latest - 1)->leader != GB_NO_ID))
    {
      Process process = { pid, GB_NO_ID, .end_ns = GB_NULL };

      g_array_append_val (tasks->processes, process);
      *latest = tasks->processes->len;
    }
  thread->process = *latest - 1;
  if (thread->tid == pid)
    get_process (tasks, thread->process)->leader = id;
}

static gboolean
is_another (const GbPerfTasks *tasks, const Thread *thread, GbPerfTask task, gboolean is_starting)
{
  return is_real (task.tid) && (thread->is_gone || (is_starting && thread->has_run) ||
                                (is_real (task.pid) && thread->process != GB_NO_ID &&
                                 get_process (tasks, thread->process)->pid != task.pid));
}

static guint32
identify (GbPerfTasks *tasks, GbPerfTask task, gint64 time_ns, gboolean is_starting)
{
  guint32 *latest = gb_id_map_slot (&tasks->latest_threads, task.tid);
  Thread *known = *latest != 0 ? get_thread (tasks, *latest - 1) : NULL;

  if (known == NULL || is_another (tasks, known, task, is_starting))
    {
      Thread thread = { task.tid, GB_NO_ID, GB_NO_ID, .start_ns = known != NULL ? time_ns : GB_NULL,
                        .end_ns = GB_NULL };

      if (known != NULL && known->end_ns == GB_NULL && !known->is_gone)
        {
          known->end_ns = time_ns;
          gb_defect_counts_add (tasks->builder->defect_counts,
                                (GbDefect){ GB_DEFECT_MISSING_END, 1, GB_NULL, GB_NULL, time_ns });
        }
      g_array_append_val (tasks->threads, thread);
      *latest = tasks->threads->len;
    }
  if (is_real (task.tid) && is_real (task.pid) && get_thread (tasks, *latest - 1)->process == GB_NO_ID)
    join_process (tasks, *latest - 1, task.pid);
  return *latest - 1;
}

static void
set_name (Thread *thread, const char *name, gboolean is_from_kernel)
{
  if (name == NULL || !is_real (thread->tid) || (thread->is_named_by_kernel && !is_from_kernel))
    return;
  thread->name = name;
  thread->is_named_by_kernel = is_from_kernel;
}

guint32
gb_perf_tasks_find (GbPerfTasks *tasks, GbPerfTask task, gint64 time_ns)
{
  guint32 id = identify (tasks, task, time_ns, FALSE);

  set_name (get_thread (tasks, id), task.name, TRUE);
  return id;
}

guint32
gb_perf_tasks_find_author (GbPerfTasks *tasks, GbPerfTask task, gint64 time_ns)
{
  guint32 id = identify (tasks, task, time_ns, FALSE);

  set_name (get_thread (tasks, id), task.name, FALSE);
  get_thread (tasks, id)->has_run = TRUE;
  return id;
}

guint32
gb_perf_tasks_start (GbPerfTasks *tasks, GbPerfTask task, guint32 parent_pid, gint64 time_ns)
{
  guint32 id = identify (tasks, task, time_ns, TRUE);
  Thread *thread = get_thread (tasks, id);

  /* The name is still the parent's. */
  set_name (thread, task.name, FALSE);
  if (thread->start_ns == GB_NULL && is_real (task.tid))
    thread->start_ns = time_ns;
  if (parent_pid != GB_NO_ID)
    thread->parent_pid = parent_pid;
  return id;
}

void
gb_perf_tasks_exec (GbPerfTasks *tasks, GbPerfTask task, gint64 time_ns)
{
  const Thread *thread = get_thread (tasks, gb_perf_tasks_find (tasks, task, time_ns));

  if (thread->process != GB_NO_ID)
    get_process (tasks, thread->process)->program = task.name;
}

void
gb_perf_tasks_end (GbPerfTasks *tasks, guint32 thread, gint64 time_ns, gboolean is_gone)
{
  Thread *ended = get_thread (tasks, thread);

  if (!is_real (ended->tid))
    return;
  /* One that ended before the recording must not seem to sleep through it. */
  ended->end_ns = time_ns != GB_NULL ? time_ns : 0;
  ended->has_run = TRUE;
  ended->is_gone |= is_gone;
}

guint32
gb_perf_tasks_count (const GbPerfTasks *tasks)
{
  return tasks->threads->len;
}

guint32
gb_perf_tasks_get_tid (const GbPerfTasks *tasks, guint32 thread)
{
  return get_thread (tasks, thread)->tid;
}

GbThreadLife
gb_perf_tasks_get_life (const GbPerfTasks *tasks, guint32 thread)
{
  const Thread *known = get_thread (tasks, thread);

  return (GbThreadLife){ known->start_ns, known->end_ns, !is_real (known->tid) };
}

static void
write_thread (GbPerfTasks *tasks, guint32 id)
{
  const Thread *thread = get_thread (tasks, id);

  /* With no pid in the text, a thread stands for its process. */
  if (thread->process == GB_NO_ID && thread->tid != GB_NO_ID)
    join_process (tasks, id, thread->tid);
  if (thread->process != GB_NO_ID)
    {
      Process *process = get_process (tasks, thread->process);

      if (thread->name != NULL && (process->thread_name == NULL || process->leader == id))
        process->thread_name = thread->name;
      process->has_live_thread |= thread->end_ns == GB_NULL;
      process->end_ns = MAX (process->end_ns, thread->end_ns);
    }

  gb_trace_builder_add_thread (
    tasks->builder,
    &(GbThreadRow){
      thread->tid, thread->process, GB_NO_ID, thread->name, { thread->start_ns, thread->end_ns } });
}

static void
write_process (const GbPerfTasks *tasks, guint32 id)
{
  const Process *process = get_process (tasks, id);
  const Thread *leader = process->leader != GB_NO_ID ? get_thread (tasks, process->leader) : NULL;
  const char *name = process->program != NULL ? process->program : process->thread_name;
  const GbProcessRow row = {
    .pid = process->pid,
    .parent_pid = leader != NULL ? gb_id_to_cell (leader->parent_pid) : GB_NULL,
    .session_id = GB_NULL,
    .name = process->pid == GB_PERF_IDLE_TID ? "Idle" : name,
    .life = { leader != NULL ? leader->start_ns : GB_NULL,
              leader != NULL && !process->has_live_thread ? process->end_ns : GB_NULL },
  };

  gb_trace_builder_add_process (tasks->builder, &row);
}

void
gb_perf_tasks_finish (GbPerfTasks *tasks)
{
  for (guint32 id = 0; id < tasks->threads->len; id++)
    write_thread (tasks, id);
  for (guint32 id = 0; id < tasks->processes->len; id++)
    write_process (tasks, id);
}
