#include "import/formats/lttng/gb-ctf-kind.h"

/* LTTng counts priorities from the first that is not real-time. */
#define LTTNG_PRIORITY_BASE 100

/* clang-format off */
/* As LTTng names them, and as perf does after its colon. One that ends with "_" is the start of a name. */
static const struct
{
  const char *name;
  GbCtfMeaning meaning;
} meanings[] = {
  { "sched_switch", GB_CTF_SWITCH },
  { "sched_waking", GB_CTF_WAKING },
  { "sched_wakeup", GB_CTF_WAKEUP },
  { "sched_wakeup_new", GB_CTF_WAKEUP_NEW },
  { "sched_process_fork", GB_CTF_FORK },
  { "sched_process_exec", GB_CTF_EXEC },
  { "sched_process_exit", GB_CTF_EXIT },
  { "lttng_statedump_process_state", GB_CTF_LISTED_THREAD },
  { "irq_handler_entry", GB_CTF_INTERRUPT_ENTRY }, { "irq_handler_exit", GB_CTF_INTERRUPT_EXIT },
  { "irq_softirq_entry", GB_CTF_INTERRUPT_ENTRY }, { "irq_softirq_exit", GB_CTF_INTERRUPT_EXIT },
  { "softirq_entry", GB_CTF_INTERRUPT_ENTRY }, { "softirq_exit", GB_CTF_INTERRUPT_EXIT },
  { "timer_hrtimer_expire_entry", GB_CTF_INTERRUPT_ENTRY }, { "timer_hrtimer_expire_exit", GB_CTF_INTERRUPT_EXIT },
  { "hrtimer_expire_entry", GB_CTF_INTERRUPT_ENTRY }, { "hrtimer_expire_exit", GB_CTF_INTERRUPT_EXIT },
  { "syscall_entry_", GB_CTF_CALL_ENTRY }, { "syscall_exit_", GB_CTF_CALL_EXIT },
  { "compat_syscall_entry_", GB_CTF_CALL_ENTRY }, { "compat_syscall_exit_", GB_CTF_CALL_EXIT },
  { "sys_enter_", GB_CTF_CALL_ENTRY }, { "sys_exit_", GB_CTF_CALL_EXIT },
  { "block_rq_insert", GB_CTF_REQUEST_QUEUED }, { "block_rq_issue", GB_CTF_REQUEST_ISSUED },
  { "block_rq_complete", GB_CTF_REQUEST_DONE },
  /* Before LTTng 2.6. */
  { "sys_", GB_CTF_CALL_ENTRY }, { "compat_sys_", GB_CTF_CALL_ENTRY }, { "exit_syscall", GB_CTF_CALL_EXIT },
};

/* The first that an event has counts. A name that starts with a dot is of the context. The kernel's own
 * tracepoints, and so perf's, call a thread's id "pid". */
static const char *const role_names[GB_N_CTF_ROLES][7] = {
  [GB_CTF_AUTHOR_TID] = { ".tid", "common_pid" },
  [GB_CTF_AUTHOR_PID] = { ".pid" },
  [GB_CTF_AUTHOR_NAME] = { ".procname" },
  [GB_CTF_AUTHOR_VTID] = { ".vtid", "perf_tid" },
  [GB_CTF_AUTHOR_VPID] = { ".vpid", "perf_pid" },
  [GB_CTF_FLAGS] = { "common_flags" },
  [GB_CTF_OLD_TID] = { "prev_tid", "prev_pid" },
  [GB_CTF_OLD_NAME] = { "prev_comm" },
  [GB_CTF_OLD_PRIORITY] = { "prev_prio" },
  [GB_CTF_OLD_STATE] = { "prev_state" },
  [GB_CTF_TARGET_TID] = { "next_tid", "next_pid", "child_tid", "child_pid", "tid", "pid" },
  [GB_CTF_TARGET_PID] = { "child_pid", "pid" },
  [GB_CTF_TARGET_NAME] = { "next_comm", "child_comm", "comm", "name", "filename" },
  [GB_CTF_TARGET_PRIORITY] = { "next_prio" },
  [GB_CTF_PARENT_PID] = { "ppid", "parent_pid" },
  [GB_CTF_RESULT] = { "ret" },
  [GB_CTF_IRQ] = { "irq" },
  [GB_CTF_SOFTIRQ] = { "vec" },
  [GB_CTF_DEVICE] = { "dev" },
  [GB_CTF_SECTOR] = { "sector" },
  [GB_CTF_N_SECTORS] = { "nr_sector" },
  [GB_CTF_REQUEST_FLAGS] = { "rwbs" },
  [GB_CTF_PACKED] = { "__data__" },
};
/* clang-format on */

static void
find_meaning (GbCtfKind *kind)
{
  /* perf's two events for all system calls have only numbers, and would count the named ones twice. */
  if (!kind->is_of_kernel || g_str_equal (kind->provider, "raw_syscalls"))
    return;
  for (gsize i = 0; i < G_N_ELEMENTS (meanings); i++)
    if (g_str_has_suffix (meanings[i].name, "_") ? g_str_has_prefix (kind->name, meanings[i].name)
                                                 : g_str_equal (kind->name, meanings[i].name))
      {
        kind->meaning = meanings[i].meaning;
        kind->call = kind->name + strlen (meanings[i].name);
        return;
      }
}

/* LTTng takes ten fields at most, so the runtime packs those of its larger events. */
static void
find_dotnet_event (GbCtfKind *kind)
{
  static const struct
  {
    const char *name;
    guint16 id;
    guint16 version;
  } packed[] = { { "MethodLoadVerbose_V1", 143, 1 },
                 { "MethodLoadVerbose_V2", 143, 2 },
                 { "ModuleLoad_V2", 152, 2 } };

  if (!g_str_equal (kind->provider, "DotNETRuntime") || kind->roles[GB_CTF_PACKED] < 0)
    return;
  for (gsize i = 0; i < G_N_ELEMENTS (packed); i++)
    if (g_str_equal (kind->name, packed[i].name))
      {
        kind->dotnet_id = packed[i].id;
        kind->dotnet_version = packed[i].version;
      }
}

static gint
find_field (const GbCtfKind *kind, const char *name)
{
  const gboolean is_context = *name == '.';

  for (guint i = 0; i < kind->fields->len; i++)
    {
      const GbCtfField *field = &g_array_index (kind->fields, GbCtfField, i);

      if (field->is_context == is_context && g_str_equal (field->name, name + is_context))
        return (gint) i;
    }
  return -1;
}

static void
find_roles (GbCtfKind *kind)
{
  for (GbCtfRole role = 0; role < GB_N_CTF_ROLES; role++)
    {
      kind->roles[role] = -1;
      for (const char *const *name = role_names[role]; *name != NULL && kind->roles[role] < 0; name++)
        kind->roles[role] = find_field (kind, *name);
      if (role <= GB_CTF_AUTHOR_VPID && kind->roles[role] >= 0)
        g_array_index (kind->fields, GbCtfField, kind->roles[role]).is_hidden = TRUE;
    }
  if (kind->roles[GB_CTF_TARGET_PID] == kind->roles[GB_CTF_TARGET_TID])
    kind->roles[GB_CTF_TARGET_PID] = -1;
}

static void
clear_field (gpointer field)
{
  g_free (((GbCtfField *) field)->name);
}

/* From LTTng's + 1: those of syslog, with eight for debugging. */
static guint8
convert_level (guint64 level)
{
  static const guint8 levels[] = { 0, 1, 1, 1, 2, 3, 4, 4, 5 };

  return levels[MIN (level, G_N_ELEMENTS (levels) - 1)];
}

GbCtfKind *
gb_ctf_kind_new (GbMessage *message)
{
  GbCtfKind *kind = g_new0 (GbCtfKind, 1);
  g_autofree char *name = gb_message_take_text (message);
  g_autofree char *tracer = gb_message_take_text (message);
  const char *colon = strrchr (name, ':');
  const gboolean is_perf = g_str_equal (tracer, "perf");

  kind->provider =
    colon != NULL ? g_strndup (name, colon - name) : g_strdup (*tracer != '\0' ? tracer : "CTF");
  kind->name = g_strdup (colon != NULL ? colon + 1 : name);
  kind->is_of_kernel = is_perf || g_str_equal (tracer, "lttng-modules");
  kind->priority_base = is_perf ? 0 : LTTNG_PRIORITY_BASE;
  kind->level = convert_level (gb_cursor_u64 (&message->body));
  kind->has_wall_time = gb_cursor_u64 (&message->body) != 0;
  kind->fields = g_array_new (FALSE, FALSE, sizeof (GbCtfField));
  g_array_set_clear_func (kind->fields, clear_field);
  while (message->body.size > 0 && kind->fields->len < GB_CTF_MAX_FIELDS)
    {
      GbCtfField field = { gb_message_take_text (message) };

      field.type = (GbCtfType) gb_cursor_u64 (&message->body);
      field.is_context = gb_cursor_u64 (&message->body) != 0;
      field.is_hidden = is_perf && (g_str_has_prefix (field.name, "common_") ||
                                    (colon != NULL && g_str_has_prefix (field.name, "perf_") &&
                                     !g_str_equal (field.name, "perf_callchain")));
      g_array_append_val (kind->fields, field);
    }
  find_meaning (kind);
  find_roles (kind);
  find_dotnet_event (kind);
  return kind;
}

void
gb_ctf_kind_free (GbCtfKind *kind)
{
  g_array_unref (kind->fields);
  g_free (kind->provider);
  g_free (kind->name);
  g_free (kind);
}

void
gb_ctf_event_read_values (GbCtfEvent *event, GbMessage *message)
{
  for (guint i = 0; i < event->kind->fields->len; i++)
    {
      const GbCtfType type = g_array_index (event->kind->fields, GbCtfField, i).type;
      GbCtfValue *value = &event->values[i];

      value->number = type != GB_CTF_TEXT && type != GB_CTF_BYTES ? gb_cursor_u64 (&message->body) : 0;
      value->text = type >= GB_CTF_TEXT ? gb_message_take_bytes (message) : (GbCursor){ (const guint8 *) "" };
    }
}

static void
add_field (GbEventFields *fields, const GbCtfField *field, const GbCtfValue *value)
{
  const union
  {
    guint64 bits;
    double real;
  } number = { value->number };

  if (field->type == GB_CTF_SIGNED)
    gb_event_fields_add_signed (fields, field->name, (gint64) number.bits);
  else if (field->type == GB_CTF_UNSIGNED)
    gb_event_fields_add_unsigned (fields, field->name, number.bits);
  else if (field->type == GB_CTF_HEX)
    gb_event_fields_add_hex (fields, field->name, number.bits);
  else if (field->type == GB_CTF_REAL)
    gb_event_fields_add_real (fields, field->name, number.real);
  else if (field->type == GB_CTF_BYTES)
    gb_event_fields_add_bytes (fields, field->name, value->text.data, value->text.size);
  else
    gb_event_fields_add_text (fields, field->name, (const char *) value->text.data, value->text.size);
}

void
gb_ctf_event_fill (const GbCtfEvent *event, GbEventFields *fields)
{
  const GbCtfKind *kind = event->kind;

  gb_event_fields_begin (fields, kind->provider, kind->name);
  for (guint i = 0; i < kind->fields->len; i++)
    if (!g_array_index (kind->fields, GbCtfField, i).is_hidden)
      add_field (fields, &g_array_index (kind->fields, GbCtfField, i), &event->values[i]);
}
