#include "import/formats/etl/file/gb-etl-buffer.h"

#include "import/formats/etl/file/gb-stack-digest.h"
#include "model/base/gb-sort.h"

#define RECORD_ALIGNMENT 8
/* One record that lies this far from both of its neighbours has a damaged time. */
#define OUTLIER_S 3600

static gint64
get_ticks (const GbEtlBuffer *buffer, guint32 record)
{
  return (gint64) (buffer->times[record] ^ gb_sort_key_signed (0));
}

static void
note_break (GbEtlBuffer *buffer, GbDefectKind cause, gint64 before_ticks)
{
  if (buffer->n_breaks++ == 0)
    buffer->hole = (GbEtlHole){ cause, buffer->buffer_place->offset, buffer->buffer_place->cpu,
                                buffer->n_records > 0 ? get_ticks (buffer, buffer->n_records - 1) : GB_NULL };
  buffer->hole.before_ticks = before_ticks;
}

/* Returns whether all the bytes came out. */
static gboolean
decompress (GbEtlBuffer *buffer, const guint8 *stored)
{
  const GbEtlPlace *buffer_place = buffer->buffer_place;

  buffer->data = g_malloc (buffer_place->record_bytes + 1);
  buffer->size = gb_packing_decode (buffer_place->packing, stored, buffer_place->stored_bytes, buffer->data,
                                    buffer_place->record_bytes);
  if (buffer->size == buffer_place->record_bytes || buffer_place->packing != GB_PACKING_LZNT1)
    return buffer->size == buffer_place->record_bytes;
  /* Plain LZ77 can look like LZNT1 at its start, so try that too. */
  if (gb_packing_decode (GB_PACKING_LZ77, stored, buffer_place->stored_bytes, buffer->data,
                         buffer_place->record_bytes) == buffer_place->record_bytes)
    buffer->size = buffer_place->record_bytes;
  else
    gb_packing_decode (buffer_place->packing, stored, buffer_place->stored_bytes, buffer->data,
                       buffer_place->record_bytes);
  return buffer->size == buffer_place->record_bytes;
}

static guint32
step_over (guint32 offset, const GbRecord *record)
{
  return offset + (record->size + RECORD_ALIGNMENT - 1) / RECORD_ALIGNMENT * RECORD_ALIGNMENT;
}

static gboolean
is_record_soon_after (const GbEtlBuffer *buffer, const GbClock *clock, guint32 offset, gint64 ticks,
                      GbRecord *record)
{
  return gb_record_parse (buffer->data + offset, buffer->size - offset, record) == GB_RECORD_WHOLE &&
         record->has_time && gb_clock_accepts (clock, record->ticks) &&
         (ticks == GB_NULL ||
          (record->ticks >= ticks && record->ticks - ticks < OUTLIER_S * clock->ticks_per_second));
}

/* The first record from @offset on that has a fitting time, and after which comes another or the end. */
static guint32
find_record (const GbEtlBuffer *buffer, const GbClock *clock, guint32 offset, gint64 ticks, GbRecord *record)
{
  for (; offset < buffer->size; offset += RECORD_ALIGNMENT)
    if (is_record_soon_after (buffer, clock, offset, ticks, record))
      {
        guint32 next = step_over (offset, record);
        GbRecord following;

        if (next >= buffer->size || is_record_soon_after (buffer, clock, next, record->ticks, &following))
          break;
      }
  return offset;
}

/* Called where no record starts. Returns the offset to go on from. */
static guint32
recover (GbEtlBuffer *buffer, const GbClock *clock, guint32 offset, GbRecordStatus status, guint32 *searched)
{
  gboolean has_previous = buffer->n_records > 0;
  /* The fault may be a wrong size in the previous record. */
  guint32 start =
    MAX (*searched, (has_previous ? buffer->offsets[buffer->n_records - 1] : offset) + RECORD_ALIGNMENT);
  GbRecord record;
  /* After damage, whatever a decompressor puts out is made from wrong bytes. */
  guint32 found =
    buffer->buffer_place->packing != GB_PACKING_PLAIN
      ? buffer->size
      : find_record (buffer, clock, start, has_previous ? get_ticks (buffer, buffer->n_records - 1) : GB_NULL,
                     &record);

  *searched = found + RECORD_ALIGNMENT;
  if (found < buffer->size)
    {
      buffer->n_records -= has_previous && found < offset;
      note_break (buffer, GB_DEFECT_BAD_RECORD, record.ticks);
    }
  else if (status != GB_RECORD_END && !buffer->buffer_place->is_short)
    note_break (buffer, GB_DEFECT_BAD_RECORD, GB_NULL);
  return found;
}

/* Recorders add records on the machine and its images, and some give them no time. */
static gboolean
is_unstamped_metadata (const GbRecord *record)
{
  return record->ticks == 0 && (record->group == GB_GROUP_HEADER || record->group == GB_GROUP_CONFIG ||
                                (record->group == GB_GROUP_NONE && record->shape == GB_SHAPE_CLASSIC));
}

/* With @is_suspect, the bytes are wrong from some point on, so the first odd time ends them. */
static void
find_records (GbEtlBuffer *buffer, const GbClock *clock, gboolean is_suspect)
{
  gint64 ticks = buffer->buffer_place->first_ticks;
  guint32 capacity = 0;
  guint32 searched = 0;

  for (guint32 offset = 0; offset < buffer->size;)
    {
      GbRecord record;
      GbRecordStatus status = gb_record_parse (buffer->data + offset, buffer->size - offset, &record);

      if (is_suspect && !(status == GB_RECORD_WHOLE && is_unstamped_metadata (&record)) &&
          !is_record_soon_after (buffer, clock, offset, ticks, &record))
        return;
      if (status != GB_RECORD_WHOLE)
        {
          offset = recover (buffer, clock, offset, status, &searched);
          continue;
        }
      if (record.has_time && !gb_clock_accepts (clock, record.ticks))
        buffer->n_bad_times += !is_unstamped_metadata (&record);
      else if (record.has_time)
        {
          buffer->n_inversions += record.ticks < ticks && buffer->n_records > 0;
          buffer->longest_pause_ticks = MAX (buffer->longest_pause_ticks, record.ticks - ticks);
          ticks = record.ticks;
        }
      if (buffer->n_records == capacity)
        {
          capacity = MAX (1024, capacity * 2);
          buffer->times = g_renew (guint64, buffer->times, capacity);
          buffer->offsets = g_renew (guint32, buffer->offsets, capacity);
          buffer->digests = g_renew (guint64, buffer->digests, capacity);
        }
      buffer->digests[buffer->n_records] = gb_stack_digest_record (&record);
      buffer->times[buffer->n_records] = gb_sort_key_signed (ticks);
      buffer->offsets[buffer->n_records++] = offset;
      offset = step_over (offset, &record);
    }
}

/* One flipped bit would otherwise stretch the trace over years. Merging stamps its own records with time
 * zero. */
static void
pull_in_outliers (GbEtlBuffer *buffer, const GbClock *clock)
{
  gint64 far_ticks = OUTLIER_S * clock->ticks_per_second;

  for (guint32 i = 1; i + 1 < buffer->n_records; i++)
    {
      gint64 before = get_ticks (buffer, i - 1);
      gint64 ticks = get_ticks (buffer, i);
      gint64 after = get_ticks (buffer, i + 1);

      if (before <= after && ticks != clock->zero_ticks &&
          (before - ticks > far_ticks || ticks - after > far_ticks))
        {
          buffer->times[i] = buffer->times[i - 1];
          buffer->n_bad_times++;
          buffer->n_inversions -= buffer->n_inversions > 0;
        }
    }
}

static void
sort_records (GbEtlBuffer *buffer)
{
  gb_sort_by_key (buffer->times, buffer->offsets, buffer->n_records);
  for (guint32 i = 0; i < buffer->n_records; i++)
    {
      GbRecord record;

      gb_record_parse (buffer->data + buffer->offsets[i], buffer->size - buffer->offsets[i], &record);
      buffer->digests[i] = gb_stack_digest_record (&record);
    }
}

void
gb_etl_buffer_load (GbEtlBuffer *buffer, const GbFile *file, const GbClock *clock)
{
  const GbEtlPlace *buffer_place = buffer->buffer_place;
  guint32 size = buffer_place->packing != GB_PACKING_PLAIN
                   ? buffer_place->stored_bytes
                   : MIN (buffer_place->stored_bytes, buffer_place->record_bytes);
  g_autofree guint8 *stored = g_malloc (size + 1);
  gboolean is_suspect = FALSE;

  if (!gb_file_read (file, buffer_place->offset + GB_ETL_BUFFER_HEADER_BYTES, stored, size, &buffer->error))
    return;
  if (buffer_place->packing == GB_PACKING_PLAIN)
    {
      buffer->data = g_steal_pointer (&stored);
      buffer->size = size;
    }
  else
    is_suspect = !decompress (buffer, stored) && !buffer_place->is_short;
  find_records (buffer, clock, is_suspect);
  if (is_suspect)
    {
      /* The damage may start inside the last one. */
      buffer->n_records -= buffer->n_records > 0;
      note_break (buffer, GB_DEFECT_BAD_COMPRESSION, GB_NULL);
    }
  if (buffer->n_inversions > 0)
    {
      pull_in_outliers (buffer, clock);
      sort_records (buffer);
    }
}

void
gb_etl_buffer_clear (GbEtlBuffer *buffer)
{
  g_free (buffer->data);
  g_free (buffer->times);
  g_free (buffer->offsets);
  g_free (buffer->digests);
  g_clear_error (&buffer->error);
}
