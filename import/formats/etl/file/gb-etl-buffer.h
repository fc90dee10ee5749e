/* The records of one buffer, in time order. */
#pragma once

#include "import/formats/etl/file/gb-etl-header.h"
#include "import/formats/etl/file/gb-etl-index.h"

typedef struct
{
  const GbEtlPlace *buffer_place;
  guint8 *data;
  guint32 size;
  guint32 n_records;
  guint64 *times; /* ticks, as sort keys */
  guint32 *offsets;
  guint64 *digests;
  gint64 longest_pause_ticks;
  guint32 n_inversions;
  guint32 n_bad_times;
  guint32 n_breaks; /* places where the records stop making sense */
  GbEtlHole hole;   /* from the first of those to the last */
  GError *error;
} GbEtlBuffer;

/* Fills a zeroed @buffer whose place is set. It runs on any thread, so what it finds is reported in @buffer.
 */
void gb_etl_buffer_load (GbEtlBuffer *buffer, const GbFile *file, const GbClock *clock);
void gb_etl_buffer_clear (GbEtlBuffer *buffer);
