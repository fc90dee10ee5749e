#include "import/formats/etl/trackers/gb-process-tracker.h"

#include "import/formats/etl/trackers/gb-lifetimes.h"
#include "import/formats/etl/trackers/gb-resources.h"
#include "import/formats/etl/trackers/gb-span-tracker.h"
#include "import/formats/etl/trackers/gb-stack-table.h"
#include "import/formats/etl/trackers/gb-stack-tracker.h"

enum
{
  OPCODE_TAG_CHANGED = 69,
  OPCODE_SET_NAME = 72
};

typedef struct
{
  GbLifetime lifetime;
  gboolean has_parent;
  guint32 parent_pid;
  guint32 session_id;
  const char *name;
  const char *command_line;
} Process;

typedef struct
{
  GbLifetime lifetime;
  gboolean has_process;
  guint32 process;
  guint32 service_tag;
  gboolean tag_changed;
  guint32 changed_tag;
  guint64 start_address;
  gint64 described_ns;
  const char *name;
} Thread;

struct GbProcessTracker
{
  GbEtwImport *etw;
  GbLifetimes processes;
  GbLifetimes threads;
  GStringChunk *texts;
  gboolean kernel_logs_processes;
  gboolean kernel_logs_threads;
  gboolean has_changed_tags; /* spares each sample a cache miss */
};

static Process *
get_process (const GbProcessTracker *tracker, guint32 index)
{
  return gb_lifetimes_get (&tracker->processes, index);
}

static Thread *
get_thread (const GbProcessTracker *tracker, guint32 index)
{
  return gb_lifetimes_get (&tracker->threads, index);
}

GbProcessTracker *
gb_process_tracker_new (GbEtwImport *etw)
{
  GbProcessTracker *tracker = g_new0 (GbProcessTracker, 1);

  tracker->etw = etw;
  tracker->texts = g_string_chunk_new (1 << 16);
  gb_lifetimes_init (&tracker->processes, sizeof (Process));
  gb_lifetimes_init (&tracker->threads, sizeof (Thread));
  return tracker;
}

void
gb_process_tracker_free (GbProcessTracker *tracker)
{
  gb_lifetimes_clear (&tracker->processes);
  gb_lifetimes_clear (&tracker->threads);
  g_string_chunk_free (tracker->texts);
  g_free (tracker);
}

static gboolean
is_lifetime_event (const GbRecord *record)
{
  return record->opcode >= GB_OPCODE_START && record->opcode <= GB_OPCODE_CLOSING_RUNDOWN;
}

static guint32
describe (const GbProcessTracker *tracker, GbLifetimes *lifetimes, guint32 os_id, const GbRecord *record,
          guint64 identity)
{
  gboolean missing_end;
  guint32 index = gb_lifetimes_describe (lifetimes, os_id, record, identity, &missing_end);

  if (missing_end)
    gb_etw_import_note (tracker->etw, GB_DEFECT_MISSING_END, record);
  return index;
}

/* Later events may lack a text that an earlier one had. */
static void
keep_text (GbProcessTracker *tracker, const char **field, const char *text)
{
  if (text != NULL && *text != '\0' && g_strcmp0 (*field, text) != 0)
    *field = g_string_chunk_insert_const (tracker->texts, text);
}

/* Windows may cut the name to its first 14 characters in some events and not in others. */
static guint64
identify_name (const char *name)
{
  char start[15] = { 0 };

  for (gsize i = 0; i < sizeof start - 1 && name[i] != '\0'; i++)
    start[i] = g_ascii_tolower (name[i]);
  return g_str_hash (start);
}

void
gb_process_tracker_describe_process (GbProcessTracker *tracker, const GbRecord *record,
                                     const GbProcessFacts *facts)
{
  if (gb_record_is_repeat (record, &tracker->kernel_logs_processes))
    return;

  guint32 index = describe (tracker, &tracker->processes, facts->pid, record, identify_name (facts->name));
  Process *process = get_process (tracker, index);

  if (record->opcode == GB_OPCODE_END)
    gb_resources_end_process (tracker->etw->resources, index, record->time_ns);
  if (facts->parent_pid != GB_NO_ID)
    {
      process->has_parent = TRUE;
      process->parent_pid = facts->parent_pid;
      process->session_id = facts->session_id;
    }
  if (process->name == NULL || strlen (facts->name) > strlen (process->name))
    keep_text (tracker, &process->name, facts->name);
  keep_text (tracker, &process->command_line, facts->command_line);
}

void
gb_process_tracker_add_process (GbProcessTracker *tracker, GbRecord *record)
{
  GbCursor *payload = &record->payload;
  guint pointer_size = record->pointer_size;
  guint id_size = record->version == 0 ? pointer_size : 4;

  if (!is_lifetime_event (record))
    return;
  gb_cursor_take (payload, record->version >= 1 ? pointer_size : 0);

  guint32 pid = gb_cursor_pointer (payload, id_size);
  guint32 parent_pid = gb_cursor_pointer (payload, id_size);
  guint32 session_id = record->version >= 1 ? gb_cursor_u32 (payload) : GB_NO_ID;

  /* Exit status, page directory, flags. */
  gb_cursor_take (payload, (record->version >= 1 ? 4 : 0) + (record->version >= 3 ? pointer_size : 0) +
                             (record->version >= 4 ? 4 : 0));
  gb_cursor_skip_sid (payload, pointer_size);
  if (payload->overrun)
    return;

  g_autofree char *name = gb_cursor_ansi (payload);
  g_autofree char *command_line = record->version >= 2 ? gb_cursor_utf16 (payload) : NULL;

  gb_process_tracker_describe_process (tracker, record,
                                       &(GbProcessFacts){ pid, parent_pid, session_id, name, command_line });
}

static void
add_thread_lifetime (GbProcessTracker *tracker, GbRecord *record)
{
  GbCursor *payload = &record->payload;
  gsize pointer_size = record->pointer_size;
  guint32 first_id = gb_cursor_u32 (payload);
  guint32 second_id = gb_cursor_u32 (payload);
  guint32 pid = record->version == 0 ? second_id : first_id;
  guint32 tid = record->version == 0 ? first_id : second_id;

  gb_span_tracker_add_thread (tracker->etw->span, record);

  if (payload->overrun || gb_record_is_repeat (record, &tracker->kernel_logs_threads))
    return;

  guint32 process = gb_process_tracker_process_at (tracker->etw->processes, pid, record->time_ns);
  Thread *thread = get_thread (tracker, describe (tracker, &tracker->threads, tid, record, pid));

  if (!thread->has_process || thread->described_ns == 0)
    {
      thread->has_process = process != GB_NO_ID;
      thread->process = process;
      thread->described_ns = record->time_ns;
    }
  if (record->opcode == GB_OPCODE_START || record->opcode == GB_OPCODE_END)
    gb_stack_tracker_stop_waiting (tracker->etw->stacks, tid);

  /* The ids are what matters: an event that ends after them still counts. */
  GbCursor rest = *payload;

  gb_cursor_take (&rest, 5 * pointer_size);

  guint64 start_address = gb_cursor_pointer (&rest, pointer_size);

  if (thread->start_address == 0)
    thread->start_address = start_address;
  gb_cursor_take (&rest, pointer_size);

  guint32 tag = gb_cursor_u32 (&rest);

  if (thread->service_tag == 0 && !thread->tag_changed)
    thread->service_tag = tag;
  gb_cursor_take (&rest, 4);

  /* Windows 10 appended the name without raising the version. */
  g_autofree char *name = record->version >= 3 ? gb_cursor_utf16 (&rest) : NULL;

  keep_text (tracker, &thread->name, name);
}

static void
add_thread_name (GbProcessTracker *tracker, GbRecord *record)
{
  guint32 pid = gb_cursor_u32 (&record->payload);
  guint32 tid = gb_cursor_u32 (&record->payload);
  g_autofree char *name = gb_cursor_utf16 (&record->payload);

  if (record->payload.overrun)
    return;
  gb_process_tracker_link_thread (tracker, pid, tid, record->time_ns);
  keep_text (tracker,
             &get_thread (tracker, gb_process_tracker_thread_at (tracker, tid, record->time_ns))->name, name);
}

static void
add_tag_change (GbProcessTracker *tracker, GbRecord *record)
{
  guint32 old_tag = gb_cursor_u32 (&record->payload);
  guint32 new_tag = gb_cursor_u32 (&record->payload);

  if (record->payload.overrun || record->thread_id == GB_NO_ID)
    return;

  Thread *thread =
    get_thread (tracker, gb_process_tracker_thread_at (tracker, record->thread_id, record->time_ns));

  if (!thread->tag_changed)
    thread->service_tag = old_tag;
  thread->tag_changed = tracker->has_changed_tags = TRUE;
  thread->changed_tag = new_tag;
}

void
gb_process_tracker_add_thread (GbProcessTracker *tracker, GbRecord *record)
{
  if (is_lifetime_event (record))
    add_thread_lifetime (tracker, record);
  else if (record->opcode == OPCODE_SET_NAME)
    add_thread_name (tracker, record);
  else if (record->opcode == OPCODE_TAG_CHANGED)
    add_tag_change (tracker, record);
}

guint32
gb_process_tracker_process_at (GbProcessTracker *tracker, guint32 pid, gint64 time_ns)
{
  return pid != GB_NO_ID ? gb_lifetimes_at (&tracker->processes, pid, time_ns) : GB_NO_ID;
}

guint32
gb_process_tracker_thread_at (GbProcessTracker *tracker, guint32 tid, gint64 time_ns)
{
  guint32 index = gb_lifetimes_at (&tracker->threads, tid, time_ns);
  Thread *thread = get_thread (tracker, index);

  if (tid == GB_IDLE_ID && !thread->has_process)
    {
      thread->has_process = TRUE;
      thread->process = gb_process_tracker_process_at (tracker, GB_IDLE_ID, time_ns);
    }
  return index;
}

guint32
gb_process_tracker_link_thread (GbProcessTracker *tracker, guint32 pid, guint32 tid, gint64 time_ns)
{
  const guint32 index = gb_process_tracker_thread_at (tracker, tid, time_ns);
  const guint32 process = gb_process_tracker_process_at (tracker, pid, time_ns);
  GbLiving *living = gb_lifetimes_get_living (&tracker->threads, tid);
  Thread *thread = get_thread (tracker, index);

  if (process == GB_NO_ID)
    return thread->has_process ? thread->process : GB_NO_ID;
  /* The mark says that it has a process, and spares a cache miss. */
  if ((guint32) living->link == index + 1 && living->is_marked)
    return process;
  living->is_marked |= (guint32) living->link == index + 1;
  if (!thread->has_process)
    {
      thread->has_process = TRUE;
      thread->process = process;
    }
  return process;
}

gboolean
gb_process_tracker_has_ended (const GbProcessTracker *tracker, guint32 process)
{
  return process != GB_NO_ID &&
         get_process (tracker, gb_lifetimes_resolve (&tracker->processes, process))->lifetime.end_ns !=
           GB_NULL;
}

guint32
gb_process_tracker_get_changed_tag (const GbProcessTracker *tracker, guint32 thread)
{
  return tracker->has_changed_tags && get_thread (tracker, thread)->tag_changed
           ? get_thread (tracker, thread)->changed_tag
           : GB_NO_ID;
}

void
gb_process_tracker_settle (GbProcessTracker *tracker)
{
  gb_lifetimes_settle (&tracker->processes);
  gb_lifetimes_settle (&tracker->threads);
}

guint32
gb_process_tracker_stored_process (const GbProcessTracker *tracker, guint32 process)
{
  return process != GB_NO_ID ? tracker->processes.stored_ids[process] : GB_NO_ID;
}

guint32
gb_process_tracker_stored_thread (const GbProcessTracker *tracker, guint32 thread)
{
  return thread != GB_NO_ID ? tracker->threads.stored_ids[thread] : GB_NO_ID;
}

void
gb_process_tracker_describe_threads (const GbProcessTracker *tracker, GbScheduler *scheduler)
{
  for (guint32 i = 0; i < tracker->threads.items->len; i++)
    {
      const Thread *thread = get_thread (tracker, i);
      const GbLifetime *lifetime = &thread->lifetime;

      if (gb_lifetimes_resolve (&tracker->threads, i) == i)
        gb_scheduler_describe_thread (
          scheduler, tracker->threads.stored_ids[i],
          (GbThreadLife){
            lifetime->start_ns, lifetime->end_ns,
            lifetime->os_id == GB_IDLE_ID || lifetime->os_id == GB_NO_ID,
            gb_trace_builder_count_samples (tracker->etw->builder, tracker->threads.stored_ids[i]) > 0,
            lifetime->described });
    }
}

GbOwner
gb_process_tracker_get_owner (const GbProcessTracker *tracker, guint32 thread)
{
  if (thread == GB_NO_ID)
    return (GbOwner){ GB_NO_ID, GB_NO_ID, 0 };

  const Thread *owner = get_thread (tracker, gb_lifetimes_resolve (&tracker->threads, thread));

  return (GbOwner){ tracker->threads.stored_ids[thread],
                    owner->has_process ? gb_process_tracker_stored_process (tracker, owner->process)
                                       : GB_NO_ID,
                    owner->service_tag };
}

static void
write_process (const GbProcessTracker *tracker, const Process *process)
{
  const GbLifetime *lifetime = &process->lifetime;
  const GbProcessRow row = { lifetime->os_id,
                             process->has_parent ? process->parent_pid : GB_NULL,
                             process->has_parent ? gb_id_to_cell (process->session_id) : GB_NULL,
                             lifetime->os_id == GB_IDLE_ID ? "Idle" : process->name,
                             process->command_line,
                             { lifetime->start_ns, lifetime->end_ns } };

  gb_trace_builder_add_process (tracker->etw->builder, &row);
}

static void
write_thread (const GbProcessTracker *tracker, const Thread *thread)
{
  const GbLifetime *lifetime = &thread->lifetime;
  guint32 process =
    thread->has_process ? gb_process_tracker_stored_process (tracker, thread->process) : GB_NO_ID;
  guint32 start_frame = thread->start_address != 0
                          ? gb_stack_table_get_start_frame (tracker->etw->stack_table, process,
                                                            thread->start_address, thread->described_ns)
                          : GB_NO_ID;
  const GbThreadRow row = {
    lifetime->os_id, process, start_frame, thread->name, { lifetime->start_ns, lifetime->end_ns }
  };

  gb_trace_builder_add_thread (tracker->etw->builder, &row);
}

void
gb_process_tracker_finish (GbProcessTracker *tracker)
{
  for (guint32 i = 0; i < tracker->processes.items->len; i++)
    if (gb_lifetimes_resolve (&tracker->processes, i) == i)
      write_process (tracker, get_process (tracker, i));
  for (guint32 i = 0; i < tracker->threads.items->len; i++)
    if (gb_lifetimes_resolve (&tracker->threads, i) == i)
      write_thread (tracker, get_thread (tracker, i));
}
