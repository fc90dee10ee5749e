#include "import/core/gb-linux-tasks.h"

#define N_RECENT 4096

typedef struct
{
  guint32 tid;
  guint32 process; /* GB_NO_ID until a line gives the pid */
  guint32 parent_pid;
  const char *name;
  gboolean is_named_by_kernel;
  gboolean has_run;
  gboolean is_gone;
  gint64 first_seen_ns;
  gint64 start_ns;
  gint64 end_ns;
} Thread;

typedef struct
{
  guint32 pid;
  guint32 leader;      /* the thread whose id is the pid, or GB_NO_ID */
  const char *program; /* its name at the last exec */
  const char *command_line;

  /* From its threads, at the end. */
  const char *thread_name;
  gboolean has_live_thread;
  gint64 end_ns;
} Process;

struct GbLinuxTasks
{
  GbTraceBuilder *builder;
  GArray *threads;
  GArray *processes;
  GbIdMap latest_threads;   /* tid -> thread + 1 */
  GbIdMap latest_processes; /* pid -> process + 1 */
  guint32 recent[N_RECENT]; /* values of latest_threads, by the low bits of the tid */
};

GbLinuxTasks *
gb_linux_tasks_new (GbTraceBuilder *builder)
{
  GbLinuxTasks *tasks = g_new0 (GbLinuxTasks, 1);

  tasks->builder = builder;
  tasks->threads = g_array_new (FALSE, FALSE, sizeof (Thread));
  tasks->processes = g_array_new (FALSE, FALSE, sizeof (Process));
  return tasks;
}

void
gb_linux_tasks_free (GbLinuxTasks *tasks)
{
  gb_id_map_clear (&tasks->latest_threads);
  gb_id_map_clear (&tasks->latest_processes);
  g_array_unref (tasks->threads);
  g_array_unref (tasks->processes);
  g_free (tasks);
}

static Thread *
get_thread (const GbLinuxTasks *tasks, guint32 id)
{
  return &g_array_index (tasks->threads, Thread, id);
}

static Process *
get_process (const GbLinuxTasks *tasks, guint32 id)
{
  return &g_array_index (tasks->processes, Process, id);
}

static gboolean
is_real (guint32 tid)
{
  return tid != GB_LINUX_IDLE_TID && tid != GB_NO_ID;
}

static void
join_process (GbLinuxTasks *tasks, guint32 id, guint32 pid)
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

static inline gboolean
is_another (const GbLinuxTasks *tasks, const Thread *thread, GbLinuxTask task, gboolean is_starting)
{
  return is_real (task.tid) && (thread->is_gone || (is_starting && thread->has_run) ||
                                (is_real (task.pid) && thread->process != GB_NO_ID &&
                                 get_process (tasks, thread->process)->pid != task.pid));
}

G_GNUC_NO_INLINE static guint32
look_up (GbLinuxTasks *tasks, GbLinuxTask task, gint64 time_ns, gboolean is_starting)
{
  guint32 *latest = gb_id_map_slot (&tasks->latest_threads, task.tid);
  Thread *known = *latest != 0 ? get_thread (tasks, *latest - 1) : NULL;

  if (known == NULL || is_another (tasks, known, task, is_starting))
    {
      Thread thread = { task.tid,
                        GB_NO_ID,
                        GB_NO_ID,
                        .first_seen_ns = time_ns,
                        .start_ns = known != NULL ? time_ns : GB_NULL,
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
  tasks->recent[task.tid % N_RECENT] = *latest;
  return *latest - 1;
}

static inline guint32
identify (GbLinuxTasks *tasks, GbLinuxTask task, gint64 time_ns, gboolean is_starting)
{
  const guint32 id = tasks->recent[task.tid % N_RECENT] - 1;

  return id != GB_NO_ID && task.pid == GB_NO_ID && !is_starting && get_thread (tasks, id)->tid == task.tid &&
             !get_thread (tasks, id)->is_gone
           ? id
           : look_up (tasks, task, time_ns, is_starting);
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
gb_linux_tasks_find (GbLinuxTasks *tasks, GbLinuxTask task, gint64 time_ns)
{
  guint32 id = identify (tasks, task, time_ns, FALSE);

  set_name (get_thread (tasks, id), task.name, TRUE);
  return id;
}

guint32
gb_linux_tasks_find_author (GbLinuxTasks *tasks, GbLinuxTask task, gint64 time_ns)
{
  guint32 id = identify (tasks, task, time_ns, FALSE);

  set_name (get_thread (tasks, id), task.name, FALSE);
  get_thread (tasks, id)->has_run = TRUE;
  return id;
}

guint32
gb_linux_tasks_start (GbLinuxTasks *tasks, GbLinuxTask task, guint32 parent_pid, gint64 time_ns)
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
gb_linux_tasks_exec (GbLinuxTasks *tasks, GbLinuxTask task, gint64 time_ns)
{
  const Thread *thread = get_thread (tasks, gb_linux_tasks_find (tasks, task, time_ns));

  if (thread->process != GB_NO_ID)
    get_process (tasks, thread->process)->program = task.name;
}

void
gb_linux_tasks_exec_file (GbLinuxTasks *tasks, guint32 tid, const char *path, gint64 time_ns)
{
  const char *slash = path != NULL ? strrchr (path, '/') : NULL;
  /* A thread that runs a new program becomes the first of its process. */
  const GbLinuxTask task = { tid, tid, slash != NULL ? slash + 1 : path };
  const guint32 id = gb_linux_tasks_find (tasks, task, time_ns);
  Thread *thread = get_thread (tasks, id);

  gb_linux_tasks_describe_process (tasks, id, task.name, path, GB_NO_ID);
  if (is_real (tid) && thread->start_ns == GB_NULL && thread->first_seen_ns == time_ns)
    thread->start_ns = time_ns;
}

guint32
gb_linux_tasks_list (GbLinuxTasks *tasks, GbLinuxTask task, gint64 time_ns)
{
  guint32 id = gb_id_map_get (&tasks->latest_threads, task.tid) - 1;

  if (id == GB_NO_ID || !get_thread (tasks, id)->is_gone)
    id = identify (tasks, task, time_ns, FALSE);
  else if (is_real (task.pid) && get_thread (tasks, id)->process == GB_NO_ID)
    join_process (tasks, id, task.pid);
  set_name (get_thread (tasks, id), task.name, FALSE);
  return id;
}

void
gb_linux_tasks_describe_process (GbLinuxTasks *tasks, guint32 thread, const char *name,
                                 const char *command_line, guint32 parent_pid)
{
  Thread *member = get_thread (tasks, thread);

  if (member->process == GB_NO_ID)
    return;

  Process *process = get_process (tasks, member->process);

  process->program = name != NULL ? name : process->program;
  process->command_line = command_line != NULL ? command_line : process->command_line;
  member->parent_pid = parent_pid != GB_NO_ID ? parent_pid : member->parent_pid;
}

void
gb_linux_tasks_end (GbLinuxTasks *tasks, guint32 thread, gint64 time_ns, gboolean is_gone)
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
gb_linux_tasks_count (const GbLinuxTasks *tasks)
{
  return tasks->threads->len;
}

guint32
gb_linux_tasks_get_tid (const GbLinuxTasks *tasks, guint32 thread)
{
  return get_thread (tasks, thread)->tid;
}

guint32
gb_linux_tasks_get_pid (const GbLinuxTasks *tasks, guint32 thread)
{
  const guint32 process = get_thread (tasks, thread)->process;

  return process != GB_NO_ID ? get_process (tasks, process)->pid : GB_NO_ID;
}

GbThreadLife
gb_linux_tasks_get_life (const GbLinuxTasks *tasks, guint32 thread)
{
  const Thread *known = get_thread (tasks, thread);

  return (GbThreadLife){ known->start_ns, known->end_ns, !is_real (known->tid) };
}

static void
write_thread (GbLinuxTasks *tasks, guint32 id)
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
write_process (const GbLinuxTasks *tasks, guint32 id)
{
  const Process *process = get_process (tasks, id);
  const Thread *leader = process->leader != GB_NO_ID ? get_thread (tasks, process->leader) : NULL;
  const char *name = process->program != NULL ? process->program : process->thread_name;
  const GbProcessRow row = {
    .pid = process->pid,
    .parent_pid = leader != NULL ? gb_id_to_cell (leader->parent_pid) : GB_NULL,
    .session_id = GB_NULL,
    .command_line = process->command_line,
    .name = process->pid == GB_LINUX_IDLE_TID ? "Idle" : name,
    .life = { leader != NULL ? leader->start_ns : GB_NULL,
              leader != NULL && !process->has_live_thread ? process->end_ns : GB_NULL },
  };

  gb_trace_builder_add_process (tasks->builder, &row);
}

void
gb_linux_tasks_finish (GbLinuxTasks *tasks)
{
  for (guint32 id = 0; id < tasks->threads->len; id++)
    write_thread (tasks, id);
  for (guint32 id = 0; id < tasks->processes->len; id++)
    write_process (tasks, id);
}
