#include "import/formats/etl/file/gb-etl-recording.h"

#include "import/core/gb-recording-parts.h"
#include "import/formats/etl/file/gb-etl-losses.h"
#include "import/formats/etl/file/gb-etl-reader.h"
#include "model/base/gb-error.h"

/* Windows moves its boot time when the clock is set. */
#define SAME_BOOT_NS (2 * GB_NS_PER_S)

typedef struct
{
  GbEtlFile *etl; /* NULL if it was left out */
  GbEtlReader *reader;
  GbEtlRecordRef next_ref;
  GbRecord next;
  gboolean has_next;
  /* Only if there are several. */
  GbRecordingPart part;
  guint64 n_copies; /* how many of its records are also in the file `twin` */
  guint twin;
} Source;

struct GbEtlRecording
{
  const GPtrArray *inputs;
  GbDefectCounts *defect_counts;
  guint n_sources;
  Source *sources;
  GbClock *clocks;
  GbEtlHeader header;
  guint n_buffers;
  gboolean has_begun;
  Source *given;
  GbDefectCounts *findings; /* the readers' own counts, as they may run on another thread */
};

static gboolean
open_sources (GbEtlRecording *recording, GCancellable *cancellable, GError **error)
{
  g_autoptr (GError) first_refusal = NULL;
  guint n_open = 0;

  for (guint32 i = 0; i < recording->n_sources; i++)
    {
      const GbInput *input = recording->inputs->pdata[i];
      g_autoptr (GError) failure = NULL;

      recording->sources[i].etl =
        gb_etl_file_new (input->file, i, recording->defect_counts, cancellable, &failure);
      if (failure != NULL && !g_error_matches (failure, GB_ERROR, GB_ERROR_NOT_A_TRACE))
        {
          g_propagate_error (error, g_steal_pointer (&failure));
          return FALSE;
        }
      n_open += failure == NULL;
      gb_defect_counts_add (recording->defect_counts, (GbDefect){ GB_DEFECT_UNREADABLE_FILE, failure != NULL,
                                                                  GB_NULL, GB_NULL, GB_NULL, i });
      if (first_refusal == NULL)
        first_refusal = g_steal_pointer (&failure);
    }
  if (n_open == 0)
    g_propagate_error (error, g_steal_pointer (&first_refusal));
  return n_open > 0;
}

static gboolean
shares_counter (const GbEtlFile *a, const GbEtlFile *b)
{
  if (!gb_clock_accepts (&a->header.clock, b->header.clock.zero_ticks) ||
      !g_str_equal (a->header.clock_name, b->header.clock_name))
    return FALSE;
  return !b->has_own_clock || (a->header.clock.ticks_per_second == b->header.clock.ticks_per_second &&
                               a->header.boot_unix_ns != GB_NULL && b->header.boot_unix_ns != GB_NULL &&
                               ABS (a->header.boot_unix_ns - b->header.boot_unix_ns) <= SAME_BOOT_NS);
}

static gboolean
starts_earlier (const GbEtlFile *a, const GbEtlFile *b)
{
  if (a->header.start_unix_ns == GB_NULL || b->header.start_unix_ns == GB_NULL)
    return a->header.start_unix_ns != GB_NULL;
  return shares_counter (a, b) ? a->header.clock.zero_ticks < b->header.clock.zero_ticks
                               : a->header.start_unix_ns < b->header.start_unix_ns;
}

/* Aligns the clock of the file at @index with that of @first. Files of one boot stay exact among themselves,
 * even if @first is from another. FALSE if nothing relates the two. */
static gboolean
align (const GbEtlRecording *recording, guint index, const GbEtlFile *first)
{
  GbEtlFile *etl = recording->sources[index].etl;
  GbClock *clock = &etl->header.clock;
  const GbEtlFile *sibling = shares_counter (first, etl) ? first : NULL;

  for (guint i = 0; i < index && sibling == NULL; i++)
    if (recording->sources[i].etl != NULL && shares_counter (recording->sources[i].etl, etl))
      sibling = recording->sources[i].etl;
  etl->alignment = sibling == first ? GB_ALIGNMENT_COUNTER : GB_ALIGNMENT_WALL_CLOCK;
  if (sibling != NULL)
    {
      clock->ticks_per_second = sibling->header.clock.ticks_per_second;
      clock->zero_ns = gb_clock_to_ns (&sibling->header.clock, clock->zero_ticks);
    }
  else if (etl->header.start_unix_ns != GB_NULL && first->header.start_unix_ns != GB_NULL)
    clock->zero_ns = etl->header.start_unix_ns - first->header.start_unix_ns;
  else
    return FALSE;
  return ABS (clock->zero_ns) < GB_TIME_LIMIT / 2;
}

static guint32
add_without_overflow (guint32 a, guint32 b)
{
  return MIN ((guint64) a + b, G_MAXUINT32);
}

static void
merge_header (GbEtlHeader *whole, const GbEtlHeader *part)
{
  whole->os_build = whole->os_build != 0 ? whole->os_build : part->os_build;
  whole->n_cpus = MAX (whole->n_cpus, part->n_cpus);
  whole->pointer_size = MAX (whole->pointer_size, part->pointer_size);
  whole->lost_events = add_without_overflow (whole->lost_events, part->lost_events);
  whole->lost_buffers = add_without_overflow (whole->lost_buffers, part->lost_buffers);
  whole->is_ring |= part->is_ring;
  whole->stated_end_ns = whole->stated_end_ns != GB_NULL && part->stated_end_ns != GB_NULL
                           ? MAX (whole->stated_end_ns, part->clock.zero_ns + part->stated_end_ns)
                           : GB_NULL;
}

static void
join_sources (GbEtlRecording *recording, GCancellable *cancellable)
{
  const GbEtlFile *first = NULL;

  for (guint i = 0; i < recording->n_sources; i++)
    if (recording->sources[i].etl != NULL &&
        (first == NULL || starts_earlier (recording->sources[i].etl, first)))
      first = recording->sources[i].etl;
  g_assert (first != NULL);
  recording->header = first->header;
  recording->header.clocks = recording->clocks;
  for (guint32 i = 0; i < recording->n_sources; i++)
    {
      Source *source = &recording->sources[i];

      if (source->etl != NULL && source->etl != first && !align (recording, i, first))
        {
          gb_defect_counts_add (recording->defect_counts,
                                (GbDefect){ GB_DEFECT_UNREADABLE_FILE, 1, GB_NULL, GB_NULL, GB_NULL, i });
          g_clear_pointer (&source->etl, gb_etl_file_free);
        }
      if (source->etl == NULL)
        continue;
      if (source->etl != first)
        merge_header (&recording->header, &source->etl->header);
      recording->clocks[i] = source->etl->header.clock;
      recording->n_buffers += source->etl->index.buffer_places->len;
      source->reader = gb_etl_reader_new (source->etl, recording->findings, cancellable);
    }
}

GbEtlRecording *
gb_etl_recording_new (const GPtrArray *inputs, GbDefectCounts *defect_counts, GCancellable *cancellable,
                      GError **error)
{
  g_autoptr (GbEtlRecording) recording = g_new (GbEtlRecording, 1);
  guint count = inputs->len;

  *recording = (GbEtlRecording){ inputs,
                                 defect_counts,
                                 count,
                                 g_new0 (Source, count),
                                 g_new0 (GbClock, count),
                                 .findings = g_new0 (GbDefectCounts, 1) };
  if (!open_sources (recording, cancellable, error))
    return NULL;
  join_sources (recording, cancellable);
  return g_steal_pointer (&recording);
}

void
gb_etl_recording_free (GbEtlRecording *recording)
{
  for (guint i = 0; i < recording->n_sources; i++)
    {
      g_clear_pointer (&recording->sources[i].reader, gb_etl_reader_free);
      g_clear_pointer (&recording->sources[i].etl, gb_etl_file_free);
    }
  gb_defect_counts_free (recording->findings);
  g_free (recording->clocks);
  g_free (recording->sources);
  g_free (recording);
}

const GbEtlHeader *
gb_etl_recording_get_header (const GbEtlRecording *recording)
{
  return &recording->header;
}

static void
note_record (Source *source)
{
  enum
  {
    OPCODE_SWITCH = 36,
    OPCODE_COMPACT_SWITCHES = 37,
    OPCODE_SAMPLE = 46
  };
  const GbRecord *record = &source->next;
  GbRecordingPart *part = &source->part;
  const gboolean is_switch = record->group == GB_GROUP_THREAD &&
                             (record->opcode == OPCODE_SWITCH || record->opcode == OPCODE_COMPACT_SWITCHES);

  part->range.end_ns = record->time_ns;
  if (!is_switch && (record->group != GB_GROUP_PERFINFO || record->opcode != OPCODE_SAMPLE))
    return;
  part->busy = (GbRange){ part->holdings != 0 ? part->busy.start_ns : record->time_ns, record->time_ns };
  part->holdings |= is_switch ? GB_HOLDS_SWITCHES : GB_HOLDS_SAMPLES;
}

static gboolean
is_same_record (const GbRecord *a, const GbRecord *b)
{
  return a->time_ns == b->time_ns && a->size == b->size && memcmp (a->header, b->header, a->size) == 0;
}

static gboolean
take_earliest (GbEtlRecording *recording, GbEtlRecordRef *ref, GError **error)
{
  Source *earliest = NULL;
  GError *failure = NULL;

  for (Source *source = recording->sources;
       source < recording->sources + recording->n_sources && failure == NULL; source++)
    {
      if (source->reader != NULL && (source == recording->given || !recording->has_begun))
        {
          source->has_next = gb_etl_reader_next (source->reader, &source->next_ref, 1, &failure) > 0;
          if (source->has_next)
            gb_etl_record_ref_read (&source->next_ref, &source->next);
        }
      if (source->has_next && earliest != NULL && is_same_record (&source->next, &earliest->next))
        {
          source->n_copies++;
          source->twin = earliest - recording->sources;
        }
      if (source->has_next && (earliest == NULL || source->next.time_ns < earliest->next.time_ns))
        earliest = source;
    }
  recording->has_begun = TRUE;
  recording->given = earliest;
  if (failure != NULL)
    g_propagate_error (error, failure);
  else if (earliest != NULL)
    {
      *ref = earliest->next_ref;
      note_record (earliest);
    }
  return failure == NULL && earliest != NULL;
}

guint
gb_etl_recording_next (GbEtlRecording *recording, GbEtlRecordRef *refs, guint most, GError **error)
{
  return recording->n_sources == 1 ? gb_etl_reader_next (recording->sources[0].reader, refs, most, error)
                                   : (guint) take_earliest (recording, refs, error);
}

void
gb_etl_recording_hand_over (GbEtlRecording *recording, GPtrArray *spent)
{
  for (guint i = 0; i < recording->n_sources; i++)
    if (recording->sources[i].reader != NULL)
      gb_etl_reader_hand_over (recording->sources[i].reader, spent);
}

double
gb_etl_recording_get_progress (const GbEtlRecording *recording)
{
  guint n_joined = 0;

  for (guint i = 0; i < recording->n_sources; i++)
    n_joined +=
      recording->sources[i].reader != NULL ? gb_etl_reader_count_joined (recording->sources[i].reader) : 0;
  return (double) n_joined / MAX (recording->n_buffers, 1);
}

gboolean
gb_etl_recording_check_parts (const GbEtlRecording *recording, GError **error)
{
  enum
  {
    COPY_SHARE = 4
  };
  g_autoptr (GArray) parts = g_array_new (FALSE, FALSE, sizeof (GbRecordingPart));
  const GbInput *const *inputs = (gconstpointer) recording->inputs->pdata;

  for (guint i = 0; i < recording->n_sources; i++)
    {
      const Source *source = &recording->sources[i];
      GbRecordingPart part = source->part;

      if (source->etl == NULL)
        continue;

      const GbEtlHeader *header = &source->etl->header;

      part.name = inputs[i]->name;
      part.session = header->session;
      part.range =
        (GbRange){ header->clock.zero_ns,
                   MAX (part.range.end_ns, header->clock.zero_ns + MAX (header->stated_end_ns, 0)) };
      if (source->n_copies > 1 &&
          source->n_copies * COPY_SHARE >
            MIN (source->etl->n_records, recording->sources[source->twin].etl->n_records))
        part.copy_of = inputs[source->twin]->name;
      g_array_append_val (parts, part);
    }
  return gb_recording_parts_check (parts, error);
}

/* From time zero, or the first record if that is earlier, to the last. */
static GbRange
find_full_range (const GbEtlRecording *recording)
{
  GbRange full = { 0 };

  for (guint i = 0; i < recording->n_sources; i++)
    {
      const GbEtlFile *etl = recording->sources[i].etl;

      if (etl != NULL && etl->n_records > 0)
        full = (GbRange){ MIN (full.start_ns, gb_clock_to_ns (&etl->header.clock, etl->first_ticks)),
                          MAX (full.end_ns, gb_clock_to_ns (&etl->header.clock, etl->last_ticks)) };
    }
  return full;
}

void
gb_etl_recording_finish (const GbEtlRecording *recording, GbTraceBuilder *builder)
{
  static const GbEtlFile left_out = { .header.clock.zero_ns = GB_NULL };
  g_autoptr (GArray) losses = g_array_new (FALSE, FALSE, sizeof (GbLoss));
  const GbRange full = find_full_range (recording);

  gb_defect_counts_add_all (recording->defect_counts, recording->findings);

  for (guint i = 0; i < recording->n_sources; i++)
    {
      const GbInput *input = recording->inputs->pdata[i];
      const GbEtlFile *etl = recording->sources[i].etl != NULL ? recording->sources[i].etl : &left_out;
      const guint n_gaps = builder->gaps->len;

      gb_trace_builder_add_source (builder, &(GbSource){ input->name, etl->header.session,
                                                         gb_file_get_size (input->file), etl->n_records,
                                                         etl->has_kernel_events, etl->alignment,
                                                         etl->header.clock.zero_ns });

      if (etl != &left_out)
        gb_etl_file_find_losses (etl, full, recording->defect_counts, losses, builder->gaps);
      if (!etl->has_kernel_events && recording->n_sources > 1)
        g_array_set_size (builder->gaps, n_gaps);
    }
  for (guint i = 0; i < losses->len; i++)
    gb_trace_builder_add_loss (builder, &g_array_index (losses, GbLoss, i));
}
