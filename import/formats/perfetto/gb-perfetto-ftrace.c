/* Applies the kernel's events. */
#include "import/formats/perfetto/gb-perfetto-import.h"

#define CLONE_THREAD_FLAG 0x10000
/* In a hard or a soft interrupt, or an NMI. */
#define INTERRUPT_FLAGS (0x08 | 0x10 | 0x40)
#define MAX_DESCRIBED_FIELDS 256

typedef struct
{
  gint64 last_ns;
  guint8 priority; /* of the running thread */
  gboolean is_running_known;
  guint32 series[2]; /* 1 + those of its frequency and its idle state, or 0 */
} Cpu;

struct GbFtraceState
{
  Cpu cpus[GB_MAX_CPUS];
  const GbProtoType *events;
  GHashTable *described; /* the GbProtoMember of each number that the trace describes itself */
  GbIdMap kinds;         /* the shape of an event -> its kind + 1 */
};

static void
free_described (gpointer data)
{
  GbProtoMember *member = data;

  g_free (member->type->members);
  g_free ((gpointer) member->type);
  g_free (member);
}

GbFtraceState *
gb_ftrace_state_new (void)
{
  GbFtraceState *state = g_new0 (GbFtraceState, 1);

  state->events = gb_proto_type_find ("FtraceEvent");
  state->described = g_hash_table_new_full (NULL, NULL, NULL, free_described);
  return state;
}

void
gb_ftrace_state_free (GbFtraceState *state)
{
  g_hash_table_unref (state->described);
  gb_id_map_clear (&state->kinds);
  g_free (state);
}

/* Holds a DescriptorProto of protobuf's own descriptor.proto. */
void
gb_perfetto_describe_ftrace (GbPerfettoImport *import, GbProtoField descriptor)
{
  enum
  {
    EVENT_NUMBER = 1,
    MESSAGE = 2,
    NAME = 1,
    MEMBER = 2,
    NUMBER = 3,
    TYPE = 5,
    TYPE_UINT64 = 4,
    TYPE_STRING = 9,
    TYPE_UINT32 = 13
  };
  const GbProtoField message = gb_proto_find (descriptor, MESSAGE);
  GArray *members = g_array_new (FALSE, TRUE, sizeof (GbProtoMember));
  GbProtoType *type = g_new (GbProtoType, 1);

  GB_PROTO_FOR_EACH (field, message)
    {
      GB_PROTO_INDEX (fields, TYPE, field);
      const guint64 kind = fields[TYPE].value;

      if (field.number != MEMBER || fields[NUMBER].value >= MAX_DESCRIBED_FIELDS)
        continue;
      g_array_set_size (members, MAX (members->len, fields[NUMBER].value + 1));
      g_array_index (members, GbProtoMember, fields[NUMBER].value) =
        (GbProtoMember){ gb_perfetto_get_text (import, fields[NAME]),
                         kind == TYPE_STRING                          ? 's'
                         : kind == TYPE_UINT64 || kind == TYPE_UINT32 ? 'u'
                                                                      : 'i' };
    }
  type->n_members = members->len;
  type->members = (gpointer) g_array_free (members, FALSE);
  g_hash_table_insert (
    import->ftrace->described, GUINT_TO_POINTER (gb_proto_find (descriptor, EVENT_NUMBER).value),
    g_memdup2 (&(GbProtoMember){ gb_perfetto_get_text (import, gb_proto_find (message, NAME)), 0, type },
               sizeof (GbProtoMember)));
}

/* The bits above 0x20 changed their meaning in Linux 4.14. */
static char
get_state_letter (guint32 state, guint32 kernel_version)
{
  if ((state & 0x30) != 0 || (state == 0x40 && kernel_version < 414))
    return 'X';
  if (state == 0x80 || (state & 0x402) == 0x402)
    return 'I';
  if ((state & 0x0c) != 0)
    return 'T';
  if ((state & 0x03) != 0)
    return (state & 0x02) != 0 ? 'D' : 'S';
  return state == 0x40 || state == 0x200 ? 'P' : 'R';
}

static void
apply_scheduling (GbPerfettoImport *import, guint32 index, const GbQueuedScheduling *queued, gint64 time_ns)
{
  Cpu *cpu = &import->ftrace->cpus[index];
  const gboolean is_switch = queued->kind == GB_LINUX_SWITCH;
  const guint32 author =
    queued->author == GB_NO_ID && cpu->is_running_known
      ? gb_linux_switches_get_running (import->switches, index)
      : gb_linux_tasks_find_author (import->tasks,
                                    (GbLinuxTask){ GB_NO_ID, queued->author, queued->author_name }, time_ns);
  GbLinuxEvent event = { queued->kind,
                         time_ns,
                         index,
                         GB_NO_ID,
                         { GB_NO_ID, queued->tid, queued->name },
                         .is_in_interrupt = !is_switch && (queued->state & INTERRUPT_FLAGS) != 0 };

  if (is_switch)
    {
      event.departure = gb_linux_pack_state (get_state_letter (queued->state, import->kernel_version));
      if (queued->author_priority != GB_NO_ID || cpu->is_running_known)
        event.departure |=
          gb_bits_pack (GB_DEPARTURE_PRIORITY,
                        queued->author_priority != GB_NO_ID ? queued->author_priority : cpu->priority);
      event.entry = gb_bits_pack (GB_ENTRY_PRIORITY, queued->priority);
      cpu->priority = queued->priority;
      cpu->is_running_known = TRUE;
    }
  import->cpu_time = (GbRange){ MIN (import->cpu_time.start_ns, time_ns), time_ns };
  gb_linux_switches_add (import->switches, &event, author);
}

static void
apply_loss (GbPerfettoImport *import, guint32 index, GbQueuedLoss loss, gint64 time_ns)
{
  const gboolean is_certain = loss == GB_LOSS_CERTAIN;
  Cpu *cpu = &import->ftrace->cpus[index];
  const GbGap gap = { index, is_certain ? GB_GAP_LOST : GB_GAP_POSSIBLE, { cpu->last_ns, time_ns } };
  GbDefectCounts *defect_counts = import->builder->defect_counts;

  cpu->is_running_known = FALSE;
  g_array_append_val (import->builder->gaps, gap);
  if (loss != GB_LOSS_POSSIBLE)
    gb_defect_counts_add (defect_counts,
                          (GbDefect){ is_certain ? GB_DEFECT_LOST_FTRACE_EVENTS : GB_DEFECT_BAD_TRACE_PACKET,
                                      1, GB_NULL, index, time_ns });
  if (is_certain && defect_counts->defects[GB_DEFECT_LOST_FTRACE_EVENTS].count <= GB_MAX_DEFECT_PLACES)
    gb_trace_builder_add_loss (import->builder,
                               &(GbLoss){ GB_DEFECT_LOST_FTRACE_EVENTS, 0, index, gap.range });
}

G_GNUC_NO_INLINE static void
apply_task_event (GbPerfettoImport *import, GbProtoField body, guint32 author, gint64 time_ns)
{
  enum
  {
    NEW_TID = 1,
    NEW_NAME,
    NEW_FLAGS,
    RENAMED_TID = 1,
    RENAMED_NAME = 3
  };
  GB_PROTO_INDEX (fields, NEW_FLAGS, body);
  const guint32 pid = gb_linux_tasks_get_pid (import->tasks, author);
  const gboolean is_thread = (fields[NEW_FLAGS].value & CLONE_THREAD_FLAG) != 0;
  const guint32 tid = (guint32) fields[NEW_TID].value;

  if (body.number == GB_FTRACE_NEW_TASK)
    gb_linux_tasks_start (
      import->tasks,
      (GbLinuxTask){ is_thread ? pid : tid, tid, gb_perfetto_get_text (import, fields[NEW_NAME]) },
      is_thread ? GB_NO_ID : pid, time_ns);
  else if (body.number == GB_FTRACE_RENAME)
    gb_linux_tasks_find (
      import->tasks,
      (GbLinuxTask){ GB_NO_ID,
                     fields[RENAMED_TID].number != 0 ? tid : gb_linux_tasks_get_tid (import->tasks, author),
                     gb_perfetto_get_text (import, fields[RENAMED_NAME]) },
      time_ns);
  else
    gb_linux_tasks_end (import->tasks, author, time_ns, FALSE);
}

/* An idle state of -1 means that the CPU woke. */
static void
apply_cpu_counter (GbPerfettoImport *import, GbProtoField body, gint64 time_ns)
{
  enum
  {
    STATE = 1,
    CPU
  };
  const gboolean is_idle = body.number == GB_FTRACE_CPU_IDLE;
  guint32 cpu = 0;
  gint32 state = 0;

  GB_PROTO_FOR_EACH (field, body)
    if (field.number == STATE)
      state = (gint32) field.value;
    else if (field.number == CPU)
      cpu = (guint32) field.value;

  guint32 *series = gb_perfetto_is_cpu (cpu) ? &import->ftrace->cpus[cpu].series[is_idle] : &(guint32){ 0 };

  if (*series == 0)
    {
      GbCounter counter = gb_perfetto_make_counter (import, GB_SYSTEM_OWNER, "CPU",
                                                    is_idle ? "cpuidle" : "cpufreq", is_idle ? NULL : "kHz");

      counter.cpu = cpu;
      *series = gb_counter_writer_find_series (import->counters, &counter) + 1;
      if (gb_perfetto_is_cpu (cpu))
        import->n_cpus = MAX (import->n_cpus, cpu + 1);
    }
  gb_counter_writer_add_to_series (import->counters, *series - 1, time_ns, state);
}

static void
apply_gpu_frequency (GbPerfettoImport *import, GbProtoField body, gint64 time_ns)
{
  enum
  {
    GPU = 1,
    STATE
  };
  GbCounter counter = gb_perfetto_make_counter (import, GB_SYSTEM_OWNER, "GPU", "gpufreq", "kHz");

  counter.instance = gb_proto_find (body, GPU).value;
  gb_counter_writer_add (import->counters, &counter, time_ns, (guint32) gb_proto_find (body, STATE).value);
}

/* An event that Perfetto has no message for carries its own names. */
G_GNUC_NO_INLINE static void
list_generic_fields (GbPerfettoImport *import, GbProtoField body)
{
  enum
  {
    NAME = 1,
    FIELD = 2,
    TEXT = 3,
    SIGNED,
    UNSIGNED
  };
  const char *name = gb_perfetto_get_text (import, gb_proto_find (body, NAME));

  gb_event_fields_begin (&import->fields, "ftrace", name != NULL ? name : "generic");
  GB_PROTO_FOR_EACH (field, body)
    {
      GB_PROTO_INDEX (fields, UNSIGNED, field);
      const guint kind = fields[TEXT].number != 0 ? TEXT : fields[SIGNED].number != 0 ? SIGNED : UNSIGNED;

      if (field.number == FIELD && (name = gb_perfetto_get_text (import, fields[NAME])) != NULL)
        gb_proto_sink_add ((GbProtoSink){ &import->fields }, name,
                           &(GbProtoMember){ name, "siu"[kind - TEXT] }, fields[kind]);
    }
}

static const GbProtoMember *
find_member (const GbFtraceState *state, guint32 number)
{
  const GbProtoMember *member = gb_proto_type_get_member (state->events, number);
  const GbProtoMember *described =
    member->name == NULL ? g_hash_table_lookup (state->described, GUINT_TO_POINTER (number)) : NULL;

  return described != NULL ? described : member;
}

static void
list_fields (GbPerfettoImport *import, const GbProtoMember *member, GbProtoField body)
{
  if (member->name == NULL)
    g_string_printf (import->scratch, "event_%u", body.number);
  gb_event_fields_begin (&import->fields, "ftrace",
                         member->name != NULL ? member->name : import->scratch->str);
  gb_proto_sink_add_all ((GbProtoSink){ &import->fields }, NULL, member->type, body);
}

/* Most events have the shape of an earlier one, and so its kind. */
static void
write_event (GbPerfettoImport *import, const GbProtoField *body, GbEventRow *row)
{
  const GbProtoMember *member = find_member (import->ftrace, body->number);
  const guint64 shape =
    body->number != GB_FTRACE_GENERIC ? gb_proto_list_values (&import->fields, member->type, body) : 0;
  guint32 *kind = shape != 0 ? gb_id_map_slot (&import->ftrace->kinds, shape) : &(guint32){ 0 };

  if (*kind != 0)
    {
      const GbEventBody values = gb_event_fields_get_body (&import->fields);

      row->kind = *kind - 1;
      gb_event_writer_add (import->events, row, &values);
      return;
    }
  if (body->number == GB_FTRACE_GENERIC)
    list_generic_fields (import, *body);
  else
    list_fields (import, member, *body);
  *kind = gb_perfetto_write_event (import, *row) + 1;
}

G_GNUC_NO_INLINE static void
apply_event (GbPerfettoImport *import, const GbSortedRecord *record, gint64 time_ns)
{
  enum
  {
    PRINT_TEXT = 2
  };
  const GbQueuedFtrace *event = (gconstpointer) record->data;
  const GbProtoField body = { event->number, GB_PROTO_BYTES, 0, event->body, record->size - sizeof *event };
  const guint32 author =
    gb_linux_tasks_find_author (import->tasks, (GbLinuxTask){ GB_NO_ID, event->tid }, time_ns);

  gb_linux_switches_add (import->switches, &(GbLinuxEvent){ GB_LINUX_OTHER, time_ns, record->detail },
                         author);
  if (body.number == GB_FTRACE_PRINT &&
      gb_perfetto_apply_atrace (import, gb_proto_find (body, PRINT_TEXT), author, time_ns))
    return;
  if (body.number == GB_FTRACE_NEW_TASK || body.number == GB_FTRACE_RENAME || body.number == GB_FTRACE_EXIT)
    apply_task_event (import, body, author, time_ns);
  else if (body.number == GB_FTRACE_CPU_FREQUENCY || body.number == GB_FTRACE_CPU_IDLE)
    apply_cpu_counter (import, body, time_ns);
  else if (body.number == GB_FTRACE_GPU_FREQUENCY)
    apply_gpu_frequency (import, body, time_ns);
  else if (body.number == GB_FTRACE_GPU_MEMORY)
    gb_perfetto_apply_counters (
      import, (GbProtoField){ GB_PACKET_GPU_MEMORY, body.wire, 0, body.data, body.size }, time_ns);
  write_event (import, &body, &(GbEventRow){ time_ns, 0, record->detail, author, GB_NO_ID, GB_NO_ID });
}

void
gb_perfetto_apply_ftrace (GbPerfettoImport *import, const GbSortedRecord *record, gint64 time_ns)
{
  if (record->type == GB_QUEUED_FTRACE)
    apply_event (import, record, time_ns);
  else if (record->type == GB_QUEUED_LOSS)
    apply_loss (import, record->detail, *record->data, time_ns);
  else
    apply_scheduling (import, record->detail, (gconstpointer) record->data, time_ns);
  import->ftrace->cpus[record->detail].last_ns = time_ns;
}

gint64
gb_perfetto_finish_ftrace (GbPerfettoImport *import)
{
  gint64 latest_ns = 0;

  for (guint32 i = 0; import->was_overwritten && i < import->n_cpus; i++)
    {
      const Cpu *cpu = &import->ftrace->cpus[i];
      const GbGap gap = { i,
                          GB_GAP_OVERWRITTEN,
                          { 0, MIN (gb_perfetto_get_cpu_start (import, i) - import->time.start_ns,
                                    cpu->last_ns) } };

      if (gap.range.end_ns <= 0)
        continue;
      g_array_prepend_val (import->builder->gaps, gap);
      latest_ns = MAX (latest_ns, gap.range.end_ns);
    }
  return latest_ns;
}
