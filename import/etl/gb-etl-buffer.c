#include "import/etl/gb-etl-buffer.h"

#include "import/etl/gb-lz77.h"
#include "import/etl/gb-record.h"
#include "model/base/gb-sort.h"

#define RECORD_ALIGNMENT 8

static void
read_bytes (GbEtlBuffer *buffer, const GbFile *file)
{
  const GbEtlSpot *spot = buffer->spot;
  guint32 size = spot->compressed ? spot->stored_bytes : MIN (spot->stored_bytes, spot->record_bytes);
  g_autofree guint8 *stored = g_malloc (size + 1);

  if (!gb_file_read (file, spot->offset + GB_ETL_BUFFER_HEADER_BYTES, stored, size, &buffer->error))
    return;
  if (!spot->compressed)
    {
      buffer->data = g_steal_pointer (&stored);
      buffer->size = size;
      return;
    }

  buffer->data = g_malloc (spot->record_bytes);
  buffer->size = gb_lz77_decode (stored, size, buffer->data, spot->record_bytes);
  if (buffer->size != spot->record_bytes && !spot->cut_off)
    {
      buffer->defect_counts[GB_DEFECT_BAD_COMPRESSION]++;
      buffer->size = 0;
    }
}

static void
find_records (GbEtlBuffer *buffer, const GbClock *clock)
{
  gint64 ticks = buffer->spot->first_ticks;
  guint32 capacity = 0;

  for (guint32 offset = 0; offset < buffer->size;)
    {
      GbRecord record;
      GbRecordStatus status = gb_record_parse (buffer->data + offset, buffer->size - offset, &record);

      if (status != GB_RECORD_WHOLE)
        {
          buffer->defect_counts[GB_DEFECT_BAD_RECORD] += status != GB_RECORD_END && !buffer->spot->cut_off;
          return;
        }
      if (record.has_time && !gb_clock_accepts (clock, record.ticks))
        buffer->defect_counts[GB_DEFECT_BAD_TIME]++;
      else if (record.has_time)
        {
          buffer->defect_counts[GB_DEFECT_TIME_INVERSION] += record.ticks < ticks && offset > 0;
          ticks = record.ticks;
        }

      if (buffer->n_records == capacity)
        {
          capacity = MAX (1024, capacity * 2);
          buffer->times = g_renew (guint64, buffer->times, capacity);
          buffer->offsets = g_renew (guint32, buffer->offsets, capacity);
        }
      buffer->times[buffer->n_records] = gb_sort_key_signed (ticks);
      buffer->offsets[buffer->n_records++] = offset;
      offset += (record.size + RECORD_ALIGNMENT - 1) / RECORD_ALIGNMENT * RECORD_ALIGNMENT;
    }
}

void
gb_etl_buffer_load (GbEtlBuffer *buffer, const GbFile *file, const GbClock *clock)
{
  read_bytes (buffer, file);
  find_records (buffer, clock);
  if (buffer->defect_counts[GB_DEFECT_TIME_INVERSION] > 0)
    gb_sort_by_key (buffer->times, buffer->offsets, buffer->n_records);
}

void
gb_etl_buffer_clear (GbEtlBuffer *buffer)
{
  g_free (buffer->data);
  g_free (buffer->times);
  g_free (buffer->offsets);
  g_clear_error (&buffer->error);
}
