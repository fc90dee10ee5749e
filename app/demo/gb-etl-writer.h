/* Writes .etl files, for the demo and the tests. It shares no code with the importer, so that one's mistake
 * does not hide the other's. A payload is built with the put functions, and then emitted. */
#pragma once

#include <glib.h>

typedef enum
{
  GB_WRITER_CLOCK_COUNTER = 1,
  GB_WRITER_CLOCK_SYSTEM_TIME,
  GB_WRITER_CLOCK_CYCLES
} GbWriterClock;

typedef void (*GbEncodeFunc) (const guint8 *in, gsize size, GByteArray *out);

/* A member that is 0 gets the default in its comment. */
typedef struct
{
  guint32 n_cpus;       /* 2 */
  guint32 pointer_size; /* 8 */
  guint32 os_build;     /* 22621 */
  guint32 buffer_bytes; /* 65536 */
  GbWriterClock clock;  /* the counter */
  gint64 counter_hz;    /* 10 MHz */
  gboolean compressed;
  gboolean is_ring;
  guint32 lost_events;
  GbEncodeFunc encode; /* if compressed: plain LZ77 */
  gint64 delay_ns;     /* how much later than usual its time zero is */
  gint64 reboot_s;     /* the machine started this much later than usual */
} GbWriterOptions;

typedef enum
{
  GB_HEADER_PERFINFO,
  GB_HEADER_SYSTEM,
  GB_HEADER_COMPACT,
  GB_HEADER_CLASSIC,
  GB_HEADER_INSTANCE,
  GB_HEADER_EVENT,
  GB_HEADER_MESSAGE,
} GbHeaderKind;

typedef struct
{
  GbHeaderKind header;
  guint16 hook; /* the group in the high byte, the opcode in the low */
  guint16 version;
  guint32 cpu;
  gint64 time_ns;
  guint32 thread_id;
  guint32 process_id;
  const guint8 *guid; /* 16 bytes; may be NULL */
} GbWriterEvent;

typedef struct GbEtlWriter GbEtlWriter;

/* The file is marked as simulated. Time zero is 2024-07-01 12:00:00 UTC, on a machine in Central Europe. */
GbEtlWriter *gb_etl_writer_new (const GbWriterOptions *options);
void gb_etl_writer_free (GbEtlWriter *writer);

/* Of the records from here on. */
void gb_etl_writer_set_pointer_size (GbEtlWriter *writer, guint32 pointer_size);
guint32 gb_etl_writer_get_pointer_size (const GbEtlWriter *writer);
gint64 gb_etl_writer_to_ticks (const GbEtlWriter *writer, gint64 time_ns);
/* The performance counter, whatever the clock. */
gint64 gb_etl_writer_read_counter (const GbEtlWriter *writer, gint64 time_ns);

void gb_etl_writer_put (GbEtlWriter *writer, guint64 value, guint size);
void gb_etl_writer_put_pointer (GbEtlWriter *writer, guint64 value);
void gb_etl_writer_put_zeros (GbEtlWriter *writer, guint size);
void gb_etl_writer_put_ansi (GbEtlWriter *writer, const char *text);
void gb_etl_writer_put_utf16 (GbEtlWriter *writer, const char *text);
void gb_etl_writer_emit (GbEtlWriter *writer, const GbWriterEvent *event);

/* Writes out the buffer of @cpu, full or not. */
void gb_etl_writer_flush (GbEtlWriter *writer, guint32 cpu);
guint64 gb_etl_writer_count_records (const GbEtlWriter *writer);
/* For a file too big for memory: removes the buffers that were written out since the last call. They belong
 * after the first buffer of what gb_etl_writer_finish() gives. */
GBytes *gb_etl_writer_take_buffers (GbEtlWriter *writer);

/* The whole file. @stated_end_ns goes in its header; 0 leaves it as if it was never closed. */
GBytes *gb_etl_writer_finish (GbEtlWriter *writer, gint64 stated_end_ns);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbEtlWriter, gb_etl_writer_free)

/* Writes the low @size bytes of @value, the lowest first. */
void gb_etl_store (guint8 *at, guint64 value, guint size);
