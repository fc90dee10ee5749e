/* What the parts of the Perfetto reader share. A trace is read in two steps.
 *
 * 1. In file order, each part *reads* its packets. Interned data and clocks are only known then, so it
 * resolves them, and queues records that need neither.
 *    A bundle of ftrace events is queued as one record, and decoded when its time has come.
 * 2. In time order, each part *applies* its records to the threads, the scheduler and the tables.
 *
 * Field numbers are those of protos/perfetto/trace/ in Perfetto's source. */
#pragma once

#include "import/core/gb-counter-writer.h"
#include "import/core/gb-input.h"
#include "import/core/gb-linux-switches.h"
#include "import/core/gb-log-writer.h"
#include "import/events/gb-event-writer.h"
#include "import/formats/perfetto/gb-ftrace-list.h"
#include "import/formats/perfetto/gb-perfetto-clocks.h"
#include "import/formats/perfetto/gb-perfetto-schema.h"

/* The fields of TracePacket that hold its data. */
enum
{
  GB_PACKET_FTRACE = 1,
  GB_PACKET_PROCESS_TREE = 2,
  GB_PACKET_CHROME_EVENTS = 5,
  GB_PACKET_CLOCK_SNAPSHOT = 6,
  GB_PACKET_SYSTEM_STATS = 7,
  GB_PACKET_PROCESS_STATS = 9,
  GB_PACKET_TRACK_EVENT = 11,
  GB_PACKET_TRACE_CONFIG = 33,
  GB_PACKET_FTRACE_STATS = 34,
  GB_PACKET_TRACE_STATS = 35,
  GB_PACKET_SYNC_MARKER = 36,
  GB_PACKET_BATTERY = 38,
  GB_PACKET_ANDROID_LOG = 39,
  GB_PACKET_PROCESS_DESCRIPTOR = 43,
  GB_PACKET_THREAD_DESCRIPTOR = 44,
  GB_PACKET_SYSTEM_INFO = 45,
  GB_PACKET_TRIGGER = 46,
  GB_PACKET_DEFLATED = 50,
  GB_PACKET_GPU_COUNTERS = 52,
  GB_PACKET_TRACK_DESCRIPTOR = 60,
  GB_PACKET_MODULE_SYMBOLS = 61,
  GB_PACKET_PERF_SAMPLE = 66,
  GB_PACKET_CPU_INFO = 67,
  GB_PACKET_SERVICE_EVENT = 69,
  GB_PACKET_GPU_MEMORY = 71,
  GB_PACKET_EXTENSIONS = 72,
  GB_PACKET_FRAME_TIMELINE = 76,
  GB_PACKET_TRACE_UUID = 89,
  GB_PACKET_ZSTD = 133,
};

/* The fields of InternedData. */
typedef enum
{
  GB_INTERNED_CATEGORY = 1,
  GB_INTERNED_EVENT_NAME = 2,
  GB_INTERNED_ANNOTATION_NAME = 3,
  GB_INTERNED_SOURCE_LOCATION = 4,
  GB_INTERNED_FUNCTION = 5,
  GB_INTERNED_FRAME = 6,
  GB_INTERNED_CALLSTACK = 7,
  GB_INTERNED_BUILD_ID = 16,
  GB_INTERNED_PATH = 17,
  GB_INTERNED_MAPPING = 19,
  GB_INTERNED_LOG_BODY = 20,
  GB_INTERNED_ANNOTATION_TEXT = 29,
  GB_INTERNED_GPU_COUNTERS = 47,
} GbInternedKind;

typedef struct
{
  GbProtoField message;
  guint32 made; /* 1 + what a reader made of it, or 0 */
} GbInterned;

/* The packets of one writer. */
typedef struct
{
  guint32 id;
  guint32 generation; /* changes whenever its state is cleared */
  gboolean has_state; /* nothing was lost since then */
  gboolean has_packets;
  guint64 n_damages;    /* of the file, at its last packet */
  GHashTable *interned; /* NULL while it has none */
  GBytes *defaults;     /* TracePacketDefaults; may be NULL */
  guint32 default_clock;
  guint32 pid; /* these three are from a thread descriptor, for the oldest form of track events */
  guint32 tid;
  guint64 reference_us;
} GbSequence;

typedef struct
{
  GbSequence *sequence;
  gint64 time_ns; /* on the trace's clock; GB_NULL if it has none */
  GbProtoField data;
} GbTracePacket;

typedef struct GbBundleState GbBundleState;
typedef struct GbFtraceState GbFtraceState;
typedef struct GbTrackState GbTrackState;
typedef struct GbSampleState GbSampleState;

typedef struct
{
  GbTraceBuilder *builder;
  GbRecordSorter *queue;
  GbThreadNames *thread_names;
  GbPerfettoClocks *clocks;
  GHashTable *sequences;
  GbBundleState *bundles;
  GbFtraceState *ftrace;
  GbTrackState *tracks;
  GbSampleState *samples;

  GbLinuxTasks *tasks;
  GbLinuxSwitches *switches;
  GbEventWriter *events;
  GbSliceWriter *slices;
  GbCounterWriter *counters;
  GbLogWriter *logs;

  GbIdMap text_cells; /* hash of a text's bytes -> cell + 1 */
  GbIdMap gpu_names;  /* id of a counter -> cell + 1 */
  GbEventFields fields;
  GString *scratch;
  gint64 offset;        /* in the file, of the packet that is being read */
  const guint8 *packet; /* its bytes and their offset; NULL while it is an inflated one */
  guint64 packet_offset;
  guint64 n_damages;
  guint64 n_records;       /* with the events of bundles */
  guint64 n_polls;         /* the records that hold the values of counters, */
  guint64 n_polled_values; /* each of which counts as an event */
  guint32 n_generations;
  GbRange time;         /* of the queued records, on the trace's clock. Its start becomes time zero */
  GbRange cpu_time;     /* of the switches and samples */
  gint64 strays_end_ns; /* from time zero */
  gboolean was_overwritten;
  guint32 n_cpus;
  gboolean tells_cpus; /* else n_cpus only reaches the last that has events */
  gboolean has_process_tree;
  guint32 kernel_version; /* 414 for 4.14; 0 if it is not known */
  gint32 utc_offset_s;
  const char *system;
  const char *computer;
  const char *architecture;
} GbPerfettoImport;

static inline gboolean
gb_perfetto_is_cpu (guint64 cpu)
{
  return cpu < GB_MAX_CPUS;
}

/* gb-perfetto-import.c */
GbPerfettoImport *gb_perfetto_import_new (GbTraceBuilder *builder);
void gb_perfetto_import_free (GbPerfettoImport *import);
void gb_perfetto_note (GbPerfettoImport *import, GbDefectKind kind, guint64 count);
/* For a number of CPUs that the trace states. */
void gb_perfetto_tell_cpus (GbPerfettoImport *import, guint64 count);
/* A record with no time gets the latest so far, and does not widen the trace. */
void gb_perfetto_queue (GbPerfettoImport *import, GbSortedRecord head, const void *data);
/* The same for a bundle of @count events. FALSE, and nothing is done, if a time is not possible. */
gboolean gb_perfetto_queue_bundle (GbPerfettoImport *import, GbSortedRecord head,
                                   const GbQueuedBundle *bundle, guint64 count);
/* A cell of the builder's texts, and the same as a text that lasts, or NULL if it is empty. */
gint64 gb_perfetto_intern (GbPerfettoImport *import, GbProtoField text);
gint64 gb_perfetto_intern_text (GbPerfettoImport *import, const char *text);
const char *gb_perfetto_get_text (GbPerfettoImport *import, GbProtoField text);
/* The owner that stands for a process. */
GbTrackOwner gb_perfetto_find_process (GbPerfettoImport *import, guint32 pid, gint64 time_ns);
/* Writes `fields` as a Generic Event. The row's kind is not read, but returned. */
guint32 gb_perfetto_write_event (GbPerfettoImport *import, GbEventRow row);

/* gb-perfetto-file.c */
gboolean gb_perfetto_recognise (const guint8 *head, gsize size);
gboolean gb_perfetto_read_file (GbPerfettoImport *import, const GbFile *file, double share, GError **error);

/* gb-perfetto-packets.c. It returns the field of a packet that holds others, and reads any other packet. */
GbProtoField gb_perfetto_read_packet (GbPerfettoImport *import, GbProtoField packet);
void gb_sequence_free (gpointer sequence);
/* Never NULL: an id that is not known has an empty message. */
GbInterned *gb_sequence_find (GbSequence *sequence, GbInternedKind kind, guint64 id);
GbProtoField gb_sequence_find_text (GbSequence *sequence, GbInternedKind kind, guint64 id);
/* A field of its defaults. */
GbProtoField gb_sequence_get_default (const GbSequence *sequence, guint32 number);

/* gb-perfetto-bundles.c */
GbBundleState *gb_bundle_state_new (void);
void gb_bundle_state_free (GbBundleState *state);
void gb_perfetto_read_bundle (GbPerfettoImport *import, const GbTracePacket *packet);
/* Any CPU may lack events before its next bundle from @sequence, or from any if that is NULL. */
void gb_perfetto_doubt_ftrace (GbPerfettoImport *import, const GbSequence *sequence);
/* The time of its first event, on the trace's clock, or 0. */
gint64 gb_perfetto_get_cpu_start (const GbPerfettoImport *import, guint32 cpu);

/* gb-perfetto-ftrace.c */
GbFtraceState *gb_ftrace_state_new (void);
void gb_ftrace_state_free (GbFtraceState *state);
void gb_perfetto_describe_ftrace (GbPerfettoImport *import, GbProtoField descriptor);
void gb_perfetto_apply_ftrace (GbPerfettoImport *import, const GbSortedRecord *record, gint64 time_ns);
/* Adds the gaps at the start of a ring buffer. Returns when the last CPU began, or 0. */
gint64 gb_perfetto_finish_ftrace (GbPerfettoImport *import);

/* gb-perfetto-atrace.c. FALSE if @text is no slice or counter. */
gboolean gb_perfetto_apply_atrace (GbPerfettoImport *import, GbProtoField text, guint32 thread,
                                   gint64 time_ns);

/* gb-perfetto-tracks.c */
GbTrackState *gb_track_state_new (void);
void gb_track_state_free (GbTrackState *state);
void gb_perfetto_read_descriptor (GbPerfettoImport *import, const GbTracePacket *packet);
void gb_perfetto_read_track_event (GbPerfettoImport *import, const GbTracePacket *packet);
void gb_perfetto_apply_track_event (GbPerfettoImport *import, const GbSortedRecord *record, gint64 time_ns);
void gb_perfetto_finish_tracks (GbPerfettoImport *import, gint64 end_ns);

/* gb-perfetto-arguments.c. A place for gb-slice-writer.h. */
gint64 gb_perfetto_read_arguments (GbPerfettoImport *import, GbSequence *sequence, GbProtoField event);

/* gb-perfetto-samples.c */
GbSampleState *gb_sample_state_new (void);
void gb_sample_state_free (GbSampleState *state);
void gb_perfetto_read_sample (GbPerfettoImport *import, const GbTracePacket *packet);
void gb_perfetto_read_symbols (GbPerfettoImport *import, GbProtoField symbols);
void gb_perfetto_apply_sample (GbPerfettoImport *import, const GbSortedRecord *record, gint64 time_ns);
void gb_perfetto_finish_samples (GbPerfettoImport *import);

/* gb-perfetto-system.c: every other packet. */
void gb_perfetto_read_other (GbPerfettoImport *import, const GbTracePacket *packet);
void gb_perfetto_keep_unknown (GbPerfettoImport *import, const GbTracePacket *packet);
void gb_perfetto_apply_other (GbPerfettoImport *import, const GbSortedRecord *record, gint64 time_ns);

/* gb-perfetto-counters.c. FALSE if @data is no packet of counters. */
gboolean gb_perfetto_apply_counters (GbPerfettoImport *import, GbProtoField data, gint64 time_ns);
void gb_perfetto_read_gpu_names (GbPerfettoImport *import, const GbTracePacket *packet);
/* @unit may be NULL. */
GbCounter gb_perfetto_make_counter (GbPerfettoImport *import, GbTrackOwner owner, const char *category,
                                    const char *name, const char *unit);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbPerfettoImport, gb_perfetto_import_free)
