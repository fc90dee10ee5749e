/* Queues the kernel's events, which come in bundles of one CPU. Only their times are read here. A bundle that
 * is in order, and overlaps few others of its CPU, is one record; any other is taken apart. */
#include "import/formats/perfetto/gb-perfetto-import.h"

/* Bundles that follow one another form a chain, and the merge holds one of each chain in memory. A CPU needs
 * several, as a few bundles are written late. */
#define N_CHAINS 8
/* Once they are decoded: of one bundle, and of the largest of each chain together. */
#define MAX_WHOLE_BYTES ((gsize) 8 << 20)
#define MAX_OPEN_BYTES ((gsize) 96 << 20)

enum
{
  BUNDLE_CPU = 1,
  BUNDLE_LOST = 3,
  BUNDLE_COMPACT,
  BUNDLE_CLOCK,
  BUNDLE_FTRACE_TIME,
  BUNDLE_BOOT_TIME,
  BUNDLE_DESCRIPTOR = 11
};
enum
{
  FTRACE_CLOCK_MONO_RAW = 4
};

typedef struct
{
  gint64 end_ns;
  gsize most_bytes;
} Chain;

typedef struct
{
  guint32 sequence; /* of its last bundle */
  guint64 n_doubts; /* at that time */
  gint64 first_ns;  /* 0 until it has a bundle */
  Chain chains[N_CHAINS];
} Cpu;

struct GbBundleState
{
  Cpu cpus[GB_MAX_CPUS];
  gsize open_bytes;       /* the sum of the chains' most_bytes */
  GbIdMap doubts;         /* sequence -> how many of its packets were lost */
  guint64 n_doubts;       /* of any sequence */
  guint64 boot_offset_ns; /* of a clock that only the bundles relate */
  GArray *fields;         /* these two are of the bundle that is being read */
  GbRecordBlock records;
};

typedef struct
{
  GbProtoField bytes;
  GbProtoField compact;
  guint16 cpu;
  guint32 clock;
  guint64 offset_ns;

  GbFtraceSurvey times;
} Bundle;

GbBundleState *
gb_bundle_state_new (void)
{
  GbBundleState *state = g_new0 (GbBundleState, 1);

  state->fields = g_array_new (FALSE, FALSE, sizeof (GbProtoField));
  return state;
}

void
gb_bundle_state_free (GbBundleState *state)
{
  gb_id_map_clear (&state->doubts);
  g_array_unref (state->fields);
  g_free (state->records.data);
  g_free (state);
}

void
gb_perfetto_doubt_ftrace (GbPerfettoImport *import, const GbSequence *sequence)
{
  if (sequence != NULL)
    ++*gb_id_map_slot (&import->bundles->doubts, sequence->id);
  else
    import->bundles->n_doubts++;
}

gint64
gb_perfetto_get_cpu_start (const GbPerfettoImport *import, guint32 cpu)
{
  return MAX (import->bundles->cpus[cpu].first_ns, 0);
}

static void
note_start (Cpu *cpu, gint64 time_ns)
{
  cpu->first_ns = cpu->first_ns > 0 ? MIN (cpu->first_ns, time_ns) : MAX (time_ns, 1);
}

static void
queue (GbPerfettoImport *import, const Bundle *bundle, guint64 timestamp, GbQueuedType type, const void *data,
       gsize size)
{
  const gint64 time_ns =
    gb_perfetto_clocks_convert (import->clocks, 0, bundle->clock, timestamp + bundle->offset_ns);

  note_start (&import->bundles->cpus[bundle->cpu], time_ns);
  gb_perfetto_queue (import, (GbSortedRecord){ time_ns, size, type, bundle->cpu }, data);
}

/* FALSE if it stopped at damage. */
static gboolean
queue_apart (GbPerfettoImport *import, const Bundle *bundle)
{
  GbRecordBlock *records = &import->bundles->records;
  gboolean is_whole = TRUE;

  for (GbFtraceListKind kind = 0; kind < GB_N_FTRACE_LISTS; kind++)
    {
      is_whole = gb_ftrace_decode (kind, bundle->bytes, bundle->compact, import->thread_names, records);
      for (gsize offset = 0; offset < records->size;)
        {
          const GbSortedRecord *record = gb_record_block_get (records, offset);

          if (record->type == GB_QUEUED_LOSS)
            return FALSE;
          queue (import, bundle, record->time_ns, record->type, record->data, record->size);
          offset += gb_sorted_record_measure (record);
        }
    }
  return is_whole;
}

/* The one that ends last, but no later than @time_ns; NULL if there is none. */
static Chain *
find_chain (Cpu *cpu, gint64 time_ns)
{
  Chain *best = NULL;

  for (Chain *chain = cpu->chains; chain < cpu->chains + N_CHAINS; chain++)
    if (chain->end_ns <= time_ns && (best == NULL || chain->end_ns > best->end_ns))
      best = chain;
  return best;
}

/* FALSE if it must be taken apart. */
static gboolean
queue_whole (GbPerfettoImport *import, const Bundle *bundle)
{
  GbBundleState *state = import->bundles;
  Cpu *cpu = &state->cpus[bundle->cpu];
  const GbProtoField bytes = bundle->bytes;
  const gsize decoded_bytes =
    bytes.size + bundle->times.n_events * (sizeof (GbSortedRecord) + sizeof (GbQueuedScheduling));
  guint64 shift_ns;

  if (bundle->times.is_irregular || bundle->times.n_events == 0 || decoded_bytes > MAX_WHOLE_BYTES ||
      !gb_perfetto_clocks_find_shift (import->clocks, bundle->clock, bundle->times.first + bundle->offset_ns,
                                      bundle->times.last + bundle->offset_ns, &shift_ns))
    return FALSE;
  shift_ns += bundle->offset_ns;

  const gint64 first_ns = (gint64) (bundle->times.first + shift_ns);
  Chain *chain = find_chain (cpu, first_ns);
  const gsize growth = chain != NULL ? MAX (decoded_bytes, chain->most_bytes) - chain->most_bytes : 0;

  if (chain == NULL || state->open_bytes + growth > MAX_OPEN_BYTES)
    return FALSE;

  const gsize copied = import->packet == NULL ? bytes.size + GB_FTRACE_SLACK : 0;
  const gsize size = sizeof (GbQueuedBundle) + copied;

  gb_record_block_reserve (&state->records, size);

  GbQueuedBundle *queued = memset (state->records.data, 0, sizeof *queued);

  queued->last_ns = (gint64) (bundle->times.last + shift_ns);
  queued->shift_ns = shift_ns;
  queued->offset =
    import->packet != NULL ? (gint64) import->packet_offset + (bytes.data - import->packet) : GB_NULL;
  queued->size = bytes.size;
  queued->compact_start = bundle->compact.size > 0 ? bundle->compact.data - bytes.data : 0;
  queued->compact_size = bundle->compact.size;
  memcpy (queued->bytes, bytes.data, copied);
  if (!gb_perfetto_queue_bundle (import, (GbSortedRecord){ first_ns, size, GB_QUEUED_BUNDLE, bundle->cpu },
                                 queued, bundle->times.n_events))
    return FALSE;
  note_start (cpu, first_ns);
  chain->end_ns = queued->last_ns;
  chain->most_bytes += growth;
  state->open_bytes += growth;
  return TRUE;
}

static void
note_loss (GbPerfettoImport *import, const Bundle *bundle, const GbSequence *sequence, gboolean is_marked)
{
  GbBundleState *state = import->bundles;
  Cpu *cpu = &state->cpus[bundle->cpu];
  const guint64 n_doubts = state->n_doubts + gb_id_map_get (&state->doubts, sequence->id);
  const gboolean is_doubted = cpu->n_doubts != n_doubts && cpu->sequence == sequence->id;

  cpu->n_doubts = n_doubts;
  cpu->sequence = sequence->id;
  /* What was lost before a CPU's first bundle is from before the recording. */
  if (cpu->first_ns > 0 && (is_marked || is_doubted) && bundle->times.first != 0)
    queue (import, bundle, bundle->times.first, GB_QUEUED_LOSS,
           &(guint8){ is_marked ? GB_LOSS_CERTAIN : GB_LOSS_POSSIBLE }, 1);
}

void
gb_perfetto_read_bundle (GbPerfettoImport *import, const GbTracePacket *packet)
{
  GbBundleState *state = import->bundles;
  GbProtoField fields[BUNDLE_BOOT_TIME + 1] = { 0 };
  Bundle bundle = { packet->data };

  gb_ftrace_survey_events (&bundle.times, bundle.bytes, g_array_set_size (state->fields, 0));
  for (guint i = 0; i < state->fields->len; i++)
    {
      const GbProtoField *field = &g_array_index (state->fields, GbProtoField, i);

      if (field->number < G_N_ELEMENTS (fields))
        fields[field->number] = *field;
      else if (field->number == BUNDLE_DESCRIPTOR)
        gb_perfetto_describe_ftrace (import, *field);
    }
  bundle.compact = fields[BUNDLE_COMPACT];
  gb_ftrace_survey_columns (&bundle.times, bundle.compact);

  const guint64 clock = fields[BUNDLE_CLOCK].value;

  if (fields[BUNDLE_FTRACE_TIME].number != 0 && fields[BUNDLE_BOOT_TIME].number != 0)
    state->boot_offset_ns = fields[BUNDLE_BOOT_TIME].value - fields[BUNDLE_FTRACE_TIME].value;
  bundle.cpu = (guint16) fields[BUNDLE_CPU].value;
  bundle.clock =
    clock == FTRACE_CLOCK_MONO_RAW ? GB_PERFETTO_CLOCK_MONOTONIC_RAW : GB_PERFETTO_CLOCK_BOOTTIME;
  bundle.offset_ns = clock != 0 && clock != FTRACE_CLOCK_MONO_RAW ? state->boot_offset_ns : 0;
  if (gb_perfetto_is_cpu (fields[BUNDLE_CPU].value))
    {
      import->n_cpus = MAX (import->n_cpus, bundle.cpu + 1U);
      note_loss (import, &bundle, packet->sequence, fields[BUNDLE_LOST].value != 0);
      if (queue_whole (import, &bundle) || queue_apart (import, &bundle))
        return;
    }
  gb_perfetto_note (import, GB_DEFECT_BAD_TRACE_PACKET, 1);
  gb_perfetto_doubt_ftrace (import, packet->sequence);
}
