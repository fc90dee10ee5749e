/* One buffer of an .etl file: where it lies, and its records in time order once it is loaded. */
#pragma once

#include "import/etl/gb-etl-header.h"

#define GB_ETL_BUFFER_HEADER_BYTES 0x48

typedef struct
{
  guint64 offset;
  guint32 stored_bytes; /* after the header, as far as the file goes */
  guint32 record_bytes; /* after the header, decompressed */
  guint16 cpu;
  guint8 compressed;
  guint8 cut_off;
  gint64 first_ticks;
} GbEtlSpot;

typedef struct
{
  const GbEtlSpot *spot;
  guint8 *data;
  guint32 size;

  guint32 n_records;
  guint64 *times; /* ticks, as sort keys */
  guint32 *offsets;

  guint32 defect_counts[GB_N_DEFECT_KINDS];
  GError *error;
} GbEtlBuffer;

/* Fills a zeroed @buffer whose spot is set. It runs on any thread, so what it finds is reported in @buffer.
 */
void gb_etl_buffer_load (GbEtlBuffer *buffer, const GbFile *file, const GbClock *clock);
void gb_etl_buffer_clear (GbEtlBuffer *buffer);
