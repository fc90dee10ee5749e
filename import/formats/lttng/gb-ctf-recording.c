#include "import/formats/lttng/gb-ctf-recording.h"

#include <glib/gi18n.h>

#include "import/events/gb-event-writer.h"
#include "import/formats/lttng/gb-ctf-calls.h"
#include "import/formats/lttng/gb-ctf-disks.h"
#include "import/formats/lttng/gb-ctf-interrupts.h"
#include "import/formats/lttng/gb-ctf-threads.h"
#include "model/base/gb-error.h"

#define EVENTS_PER_REPORT 65536
/* The rest is for writing the tables. */
#define TRACKING_SHARE 0.2
/* The buffers of all CPUs are made at nearly the same time. One that starts later has been overwritten. */
#define MAX_LATE_START_NS GB_NS_PER_MS

typedef struct
{
  GbTraceBuilder *builder;
  const GPtrArray *inputs;
  const GbCtfFile *files;
  GbCtfThreads *threads;
  GbCtfCalls *calls;
  GbCtfInterrupts *interrupts;
  GbCtfDisks *disks;
  GbEventWriter *events;
  GbEventFields *fields;
  GPtrArray *kinds;
  GArray *stored_kinds; /* the event writer's number of each, or GB_NO_ID */
  GHashTable *settings; /* the first value of each */
  guint64 *counts;      /* of the events of each source */

  gint64 zero_ns; /* on the trace's clock; the time of the first event */
  gint64 last_ns;
  gboolean has_wall_time;
  guint64 n_events;
  guint32 n_cpus;
  gint64 starts_ns[GB_MAX_CPUS]; /* of the kernel's streams, or GB_NULL */
} Recording;

static gint64
find_zero (GbMessages *messages)
{
  gint64 zero_ns = GB_NULL;

  for (GbMessage message; zero_ns == GB_NULL && gb_messages_next (messages, &message);)
    if (message.type == GB_CTF_EVENT)
      zero_ns = (gint64) gb_cursor_u64 (&message.body);
  messages->position = 0;
  return zero_ns;
}

static gint64
take_time (const Recording *recording, GbMessage *message)
{
  const gint64 time_ns = (gint64) gb_cursor_u64 (&message->body);

  return time_ns < recording->zero_ns
           ? 0
           : (gint64) MIN ((guint64) time_ns - (guint64) recording->zero_ns, (guint64) GB_TIME_LIMIT);
}

static guint32
take_cpu (Recording *recording, GbMessage *message)
{
  const guint64 cpu = gb_cursor_u64 (&message->body);

  if (cpu >= GB_MAX_CPUS)
    return GB_NO_ID;
  recording->n_cpus = MAX (recording->n_cpus, cpu + 1);
  return (guint32) cpu;
}

static const GbCtfFile *
take_file (const Recording *recording, GbMessage *message)
{
  static const GbCtfFile unknown = { 0 };
  const guint64 file = gb_cursor_u64 (&message->body);

  return file < recording->inputs->len && recording->files[file].source != GB_NO_ID ? &recording->files[file]
                                                                                    : &unknown;
}

/* As a trace of Windows has it, so that the runtime's manifest decodes it. */
static void
store_dotnet_event (const Recording *recording, const GbCtfEvent *event, guint32 thread)
{
  const GbCursor *payload = &gb_ctf_event_get (event, GB_CTF_PACKED)->text;
  GbEventKind kind = { GB_EVENT_MANIFESTED, .id = event->kind->dotnet_id, event->kind->dotnet_version,
                       .level = event->kind->level, .pointer_size = 8 };

  gb_guid_parse ("e13c0d23-ccbc-4e12-931b-d9cc2eee27e4", &kind.provider);
  gb_event_writer_add (recording->events,
                       &(GbEventRow){ event->time_ns, gb_event_writer_intern_kind (recording->events, &kind),
                                      event->cpu, thread, GB_NO_ID, GB_NO_ID },
                       &(GbEventBody){ .payload = payload->data, payload->size });
}

static void
store_event (const Recording *recording, const GbCtfEvent *event, guint number, guint32 thread)
{
  guint32 *stored = &g_array_index (recording->stored_kinds, guint32, number);

  if (event->kind->dotnet_id != 0)
    {
      store_dotnet_event (recording, event, thread);
      return;
    }
  gb_ctf_event_fill (event, recording->fields);

  const GbEventBody body = gb_event_fields_get_body (recording->fields);
  /* One that is too large has lost fields, and so is of another kind. */
  const gboolean is_whole = body.payload_size < G_MAXUINT16 / 2;
  guint32 kind_number = *stored;

  if (kind_number == GB_NO_ID || !is_whole)
    {
      GbEventKind kind = gb_event_fields_get_kind (recording->fields);

      kind.level = event->kind->level;
      kind_number = gb_event_writer_intern_kind (recording->events, &kind);
      *stored = is_whole ? kind_number : *stored;
    }
  gb_event_writer_add (recording->events,
                       &(GbEventRow){ event->time_ns, kind_number, event->cpu, thread, GB_NO_ID, GB_NO_ID },
                       &body);
}

static void
add_event (Recording *recording, GbMessage *message)
{
  GbCtfEvent event;
  const gint64 time_ns = take_time (recording, message);
  const guint64 number = gb_cursor_u64 (&message->body);
  const guint32 source = take_file (recording, message)->source;

  if (number >= recording->kinds->len)
    return;
  event.kind = recording->kinds->pdata[number];
  event.cpu = take_cpu (recording, message);
  if (time_ns < recording->last_ns || time_ns == GB_TIME_LIMIT)
    gb_defect_counts_add (
      recording->builder->defect_counts,
      (GbDefect){ GB_DEFECT_BAD_TIME, 1, GB_NULL, gb_id_to_cell (event.cpu), recording->last_ns, source });
  else
    recording->last_ns = time_ns;
  event.time_ns = recording->last_ns;
  gb_ctf_event_read_values (&event, message);
  recording->has_wall_time |= event.kind->has_wall_time;
  recording->counts[source]++;
  recording->n_events++;

  const guint32 thread = gb_ctf_threads_add (recording->threads, &event);

  gb_ctf_calls_add (recording->calls, &event, thread);
  gb_ctf_interrupts_add (recording->interrupts, &event, thread);
  gb_ctf_disks_add (recording->disks, &event, thread);
  store_event (recording, &event, (guint) number, thread);
}

static void
add_gap (const Recording *recording, GbGap gap)
{
  if (gap.cpu == GB_NO_ID)
    return;
  gb_ctf_threads_lose_cpu (recording->threads, gap.cpu);
  gb_ctf_interrupts_lose_cpu (recording->interrupts, gap.cpu);
  g_array_append_val (recording->builder->gaps, gap);
}

static void
add_loss (Recording *recording, GbMessage *message, GbDefectKind cause)
{
  GbDefectCounts *counts = recording->builder->defect_counts;
  const guint32 source = take_file (recording, message)->source;
  const guint32 cpu = take_cpu (recording, message);
  const gint64 start_ns = take_time (recording, message);
  const gint64 end_ns = take_time (recording, message);
  const GbRange range = { start_ns, MAX (start_ns, end_ns) };

  gb_defect_counts_add (counts, (GbDefect){ cause, gb_cursor_u64 (&message->body), GB_NULL,
                                            gb_id_to_cell (cpu), start_ns, source });
  if (counts->n_places[cause] < GB_MAX_DEFECT_PLACES)
    gb_trace_builder_add_loss (recording->builder, &(GbLoss){ cause, source, gb_id_to_cell (cpu), range });
  add_gap (recording, (GbGap){ cpu, GB_GAP_LOST, range });
}

static void
start_stream (Recording *recording, GbMessage *message)
{
  const guint32 cpu = take_cpu (recording, message);
  const gint64 start_ns = take_time (recording, message);

  if (cpu != GB_NO_ID && (recording->starts_ns[cpu] == GB_NULL || start_ns < recording->starts_ns[cpu]))
    recording->starts_ns[cpu] = start_ns;
}

static void
end_stream (Recording *recording, GbMessage *message)
{
  const GbCtfFile *file = take_file (recording, message);
  const guint32 cpu = take_cpu (recording, message);

  if (file->lacks_end)
    add_gap (recording, (GbGap){ cpu, GB_GAP_LOST, { take_time (recording, message), GB_TIME_LIMIT } });
}

static void
add_setting (const Recording *recording, GbMessage *message)
{
  g_autofree char *name = gb_message_take_text (message);
  g_autofree char *text = gb_message_take_text (message);

  if (g_str_equal (name, "kernel_release") || g_str_equal (name, "release"))
    gb_ctf_threads_set_kernel (recording->threads, text);
  if (!g_hash_table_contains (recording->settings, name))
    g_hash_table_insert (recording->settings, g_steal_pointer (&name), g_steal_pointer (&text));
}

static void
add_message (Recording *recording, GbMessage *message)
{
  switch (message->type)
    {
    case GB_CTF_EVENT:
      add_event (recording, message);
      break;
    case GB_CTF_KIND:
      g_ptr_array_add (recording->kinds, gb_ctf_kind_new (message));
      g_array_append_vals (recording->stored_kinds, &(guint32){ GB_NO_ID }, 1);
      break;
    case GB_CTF_SETTING:
      add_setting (recording, message);
      break;
    case GB_CTF_STREAM:
      start_stream (recording, message);
      break;
    case GB_CTF_STREAM_END:
      end_stream (recording, message);
      break;
    case GB_CTF_LOST_EVENTS:
      add_loss (recording, message, GB_DEFECT_LOST_LTTNG_EVENTS);
      break;
    case GB_CTF_LOST_PACKETS:
      add_loss (recording, message, GB_DEFECT_LOST_STREAM_PACKETS);
      break;
    default:
      break;
    }
}

/* Returns the time from which all CPUs were recorded. */
static gint64
settle_gaps (const Recording *recording)
{
  GArray *gaps = recording->builder->gaps;
  GbDefectCounts *counts = recording->builder->defect_counts;
  gint64 start_ns = 0;

  for (guint32 cpu = 0; cpu < recording->n_cpus; cpu++)
    if (recording->starts_ns[cpu] > MAX_LATE_START_NS)
      {
        add_gap (recording, (GbGap){ cpu, GB_GAP_OVERWRITTEN, { 0, recording->starts_ns[cpu] } });
        start_ns = MAX (start_ns, recording->starts_ns[cpu]);
      }
  for (guint i = gaps->len; i-- > 0;)
    {
      GbRange *range = &g_array_index (gaps, GbGap, i).range;

      range->end_ns = MIN (range->end_ns, recording->last_ns);
      if (range->start_ns > range->end_ns)
        g_array_remove_index (gaps, i);
    }
  if (start_ns == 0 || start_ns >= recording->last_ns ||
      counts->defects[GB_DEFECT_BAD_STREAM_PACKET].count > 0)
    return 0;
  gb_defect_counts_add (counts, (GbDefect){ GB_DEFECT_RAGGED_START, 1, GB_NULL, GB_NULL, start_ns });
  return start_ns;
}

static void
add_sources (const Recording *recording, char *session)
{
  guint32 n_sources = 0;

  for (guint i = 0; i < recording->inputs->len; i++)
    {
      const GbCtfFile *file = &recording->files[i];

      if (file->source != n_sources)
        continue;
      gb_trace_builder_add_source (recording->builder,
                                   &(GbSource){ ((const GbInput *) recording->inputs->pdata[i])->name,
                                                file->is_left_out ? NULL : session, file->stream_bytes,
                                                recording->counts[n_sources], FALSE,
                                                n_sources == 0 ? GB_ALIGNMENT_FIRST : GB_ALIGNMENT_COUNTER });
      n_sources++;
    }
}

/* LTTng's name for it, then perf's. */
static const char *
get_setting (const Recording *recording, const char *name, const char *other_name)
{
  const char *text = g_hash_table_lookup (recording->settings, name);

  return text != NULL ? text : g_hash_table_lookup (recording->settings, other_name);
}

static gboolean
finish (const Recording *recording, GError **error)
{
  g_autofree char *system =
    g_strjoin (" ", "Linux", get_setting (recording, "kernel_release", "release"), NULL);
  const GbDefect *lost = &recording->builder->defect_counts->defects[GB_DEFECT_LOST_LTTNG_EVENTS];
  const GbTraceInfo info = {
    .n_events = recording->n_events,
    .n_cpus = MAX (1, recording->n_cpus),
    .pointer_size =
      g_strcmp0 (g_hash_table_lookup (recording->settings, "architecture_bit_width"), "32") == 0 ? 4 : 8,
    .lost_events = MIN (lost->count, G_MAXUINT32),
    .start_unix_ns = recording->has_wall_time ? recording->zero_ns : GB_NULL,
    /* An event at the very end of a range is not in it. */
    .full = { 0, recording->last_ns + 1 },
    .recorded = { settle_gaps (recording), recording->last_ns + 1 },
    .clock = "ctf",
    .session = system,
    .computer = get_setting (recording, "hostname", "host"),
    .architecture = g_hash_table_lookup (recording->settings, "machine"),
  };

  add_sources (recording, system);
  return gb_ctf_threads_finish (recording->threads, recording->last_ns, error) &&
         gb_event_writer_finish (recording->events, 0, error) &&
         gb_trace_builder_finish (recording->builder, &info, error);
}

gboolean
gb_ctf_recording_write (const GPtrArray *inputs, const GbCtfFile *files, GbMessages *messages,
                        GbTraceBuilder *builder, GError **error)
{
  g_auto (GbCtfRows) rows = { 0 };

  gb_ctf_rows_init (&rows, builder);

  g_autoptr (GbCtfThreads) threads = gb_ctf_threads_new (builder);
  g_auto (GbCtfCalls) calls = { &rows };
  g_autofree GbCtfInterrupts *interrupts = gb_ctf_interrupts_new (&rows);
  g_auto (GbCtfDisks) disks = { &rows };
  g_autoptr (GbEventWriter) events = gb_event_writer_new (builder);
  g_auto (GbEventFields) fields = { 0 };
  g_autoptr (GPtrArray) kinds = g_ptr_array_new_with_free_func ((GDestroyNotify) gb_ctf_kind_free);
  g_autoptr (GArray) stored_kinds = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (GHashTable) settings = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  g_autofree guint64 *counts = g_new0 (guint64, inputs->len);
  Recording recording = { builder, inputs,  files, threads,      &calls,   interrupts, &disks,
                          events,  &fields, kinds, stored_kinds, settings, counts,     find_zero (messages) };
  guint64 n_messages = 0;

  if (recording.zero_ns == GB_NULL)
    {
      g_set_error_literal (error, GB_ERROR, GB_ERROR_NOT_A_TRACE,
                           _ ("this LTTng trace has no event that can be read"));
      return FALSE;
    }
  for (guint cpu = 0; cpu < GB_MAX_CPUS; cpu++)
    recording.starts_ns[cpu] = GB_NULL;
  for (GbMessage message; gb_messages_next (messages, &message);)
    {
      add_message (&recording, &message);
      if (++n_messages % EVENTS_PER_REPORT != 0)
        continue;
      if (g_cancellable_set_error_if_cancelled (builder->options->cancellable, error))
        return FALSE;
      gb_import_report_progress (builder->options,
                                 GB_READER_PROGRAM_SHARE + TRACKING_SHARE * (double) messages->position /
                                                             (double) gb_file_get_size (messages->file));
    }
  return gb_file_window_check (&messages->window, error) && finish (&recording, error);
}
