/* The records of one buffer, in time order. */
#pragma once

#include "import/formats/etl/file/gb-etl-header.h"
#include "import/formats/etl/file/gb-etl-index.h"

/* A parsed record, in so few bytes that it is cheap to pass to another core. */
typedef struct
{
  gint64 ticks;
  guint64 digest;
  guint8 lead[GB_RECORD_LEAD_BYTES];
  guint32 offset;
  guint32 thread_id;
  guint32 process_id;
  guint16 size;
  guint16 group;
  guint16 version;
  guint8 header_size;
  guint8 shape;
  guint8 opcode;
  guint8 pointer_size;
  guint8 has_time;
  guint8 stack_ends;
} GbEtlEntry;

typedef struct
{
  const GbEtlPlace *buffer_place;
  const GbClock *clock;
  guint8 *data;
  guint64 file_offset;
  guint32 size;
  guint32 n_records;
  guint32 source; /* which file of the recording */
  guint32 cpu;
  gboolean has_kernel_events;
  GbEtlEntry *entries;
  gint64 *ticks; /* those of the entries once more, which is all that merging reads */
  gint64 longest_pause_ticks;
  guint32 n_inversions;
  guint32 n_bad_times;
  guint32 n_breaks; /* places where the records stop making sense */
  GbEtlHole hole;   /* from the first of those to the last */
  GError *error;
} GbEtlBuffer;

/* A record in a loaded buffer. */
typedef struct
{
  const GbEtlBuffer *buffer;
  const GbEtlEntry *entry;
} GbEtlRecordRef;

/* Fills a zeroed @buffer whose place, clock and source are set. It runs on any thread, so what it finds is
 * reported in @buffer. */
void gb_etl_buffer_load (GbEtlBuffer *buffer, const GbFile *file);
void gb_etl_buffer_clear (GbEtlBuffer *buffer);

static inline void
gb_etl_record_ref_read (const GbEtlRecordRef *ref, GbRecord *record)
{
  const GbEtlBuffer *buffer = ref->buffer;
  const GbEtlEntry *entry = ref->entry;

  record->shape = entry->shape;
  record->header = buffer->data + entry->offset;
  record->size = entry->size;
  record->group = entry->group;
  record->opcode = entry->opcode;
  record->pointer_size = entry->pointer_size;
  record->version = entry->version;
  record->thread_id = entry->thread_id;
  record->process_id = entry->process_id;
  record->has_time = entry->has_time;
  record->ticks = entry->ticks;
  record->payload =
    (GbCursor){ record->header + entry->header_size, (gsize) entry->size - entry->header_size };
  record->time_ns = gb_clock_to_ns (buffer->clock, entry->ticks);
  record->cpu = buffer->cpu;
  record->buffer_offset = buffer->file_offset;
  record->source = buffer->source;
  record->digest = entry->digest;
  record->stack_ends = entry->stack_ends;
  record->lead = entry->lead;
}
