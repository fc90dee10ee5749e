#include "import/formats/etl/file/gb-etl-buffer.h"

#include "import/formats/etl/file/gb-stack-digest.h"
#include "model/base/gb-sort.h"

#ifdef __x86_64__
#include <emmintrin.h>
#endif

#define RECORD_ALIGNMENT 8
#define USUAL_RECORD_BYTES 96
#define MOST_FIRST_ENTRIES 16384
/* One record that lies this far from both of its neighbours has a damaged time. */
#define OUTLIER_S 3600

static gint64
get_ticks (const GbEtlBuffer *buffer, guint32 record)
{
  return buffer->entries[record].ticks;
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

  buffer->data = g_malloc (buffer_place->record_bytes + GB_RECORD_LEAD_BYTES);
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

static inline guint32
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
  guint32 start = MAX (*searched, (has_previous ? buffer->entries[buffer->n_records - 1].offset : offset) +
                                    RECORD_ALIGNMENT);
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
static inline gboolean
is_unstamped_metadata (const GbRecord *record)
{
  return record->ticks == 0 && (record->group == GB_GROUP_HEADER || record->group == GB_GROUP_CONFIG ||
                                (record->group == GB_GROUP_NONE && record->shape == GB_SHAPE_CLASSIC));
}

static inline void
fill_entry (GbEtlEntry *entry, const GbRecord *record, guint32 offset, gint64 ticks)
{
  entry->ticks = ticks;
  entry->digest = record->digest;
  memcpy (entry->lead, record->payload.data, sizeof entry->lead);
  entry->offset = offset;
  entry->thread_id = record->thread_id;
  entry->process_id = record->process_id;
  entry->size = record->size;
  entry->group = record->group;
  entry->version = record->version;
  entry->header_size = record->size - record->payload.size;
  entry->shape = record->shape;
  entry->opcode = record->opcode;
  entry->pointer_size = record->pointer_size;
  entry->has_time = record->has_time;
  entry->stack_ends = record->stack_ends;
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
      GbRecord record; /* only inline functions get its address, so that it stays in registers */

      if (G_UNLIKELY (is_suspect || gb_record_parse_kernel (buffer->data + offset, buffer->size - offset,
                                                            &record) != GB_RECORD_WHOLE))
        {
          GbRecord other;
          const GbRecordStatus status =
            gb_record_parse (buffer->data + offset, buffer->size - offset, &other);

          if (is_suspect && !(status == GB_RECORD_WHOLE && is_unstamped_metadata (&other)) &&
              !is_record_soon_after (buffer, clock, offset, ticks, &other))
            return;
          if (status != GB_RECORD_WHOLE)
            {
              offset = recover (buffer, clock, offset, status, &searched);
              continue;
            }
          record = other;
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
          capacity = MAX (MIN (buffer->size / USUAL_RECORD_BYTES, MOST_FIRST_ENTRIES) + 1, capacity * 2);
          buffer->entries = g_renew (GbEtlEntry, buffer->entries, capacity);
        }
      gb_stack_digest_record (&record);
      fill_entry (&buffer->entries[buffer->n_records++], &record, offset, ticks);
      buffer->has_kernel_events |= record.shape == GB_SHAPE_PERFINFO || record.group == GB_GROUP_THREAD;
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
          buffer->entries[i].ticks = before;
          buffer->n_bad_times++;
          buffer->n_inversions -= buffer->n_inversions > 0;
        }
    }
}

static int
compare_entries (gconstpointer a, gconstpointer b, gpointer user_data)
{
  return GB_COMPARE (((const GbEtlEntry *) a)->ticks, ((const GbEtlEntry *) b)->ticks);
}

/* Memory for entries was last read by the trackers' core. If that shares no cache with this one, each usual
 * write to it waits for that core, which doubles the time of loading. So they are built elsewhere, and then
 * copied with writes that bypass the cache. */
static void
publish_entries (GbEtlBuffer *buffer)
{
  g_autofree GbEtlEntry *built = buffer->entries;
  const gsize size = buffer->n_records * sizeof *built;
  guint8 *to = g_malloc (size);
  gsize done = 0;

  buffer->entries = (gpointer) to;
  buffer->ticks = g_new (gint64, buffer->n_records);
  for (guint32 i = 0; i < buffer->n_records; i++)
    buffer->ticks[i] = built[i].ticks;
#ifdef __x86_64__
  for (; done + sizeof (__m128i) <= size; done += sizeof (__m128i))
    _mm_stream_si128 ((gpointer) (to + done),
                      _mm_loadu_si128 ((gconstpointer) ((const guint8 *) built + done)));
  _mm_sfence ();
#endif
  if (done < size)
    memcpy (to + done, (const guint8 *) built + done, size - done);
}

void
gb_etl_buffer_load (GbEtlBuffer *buffer, const GbFile *file)
{
  const GbEtlPlace *buffer_place = buffer->buffer_place;
  const GbClock *clock = buffer->clock;
  guint32 size = buffer_place->packing != GB_PACKING_PLAIN
                   ? buffer_place->stored_bytes
                   : MIN (buffer_place->stored_bytes, buffer_place->record_bytes);
  g_autofree guint8 *stored = g_malloc (size + GB_RECORD_LEAD_BYTES); /* so that the last record has a lead */
  gboolean is_suspect = FALSE;

  buffer->cpu = buffer_place->cpu;
  buffer->file_offset = buffer_place->offset;
  if (!gb_file_read (file, buffer_place->offset + GB_ETL_BUFFER_HEADER_BYTES, stored, size, &buffer->error))
    return;
  if (buffer_place->packing == GB_PACKING_PLAIN)
    {
      buffer->data = g_steal_pointer (&stored);
      buffer->size = size;
    }
  else
    is_suspect = !decompress (buffer, stored) && !buffer_place->is_short;
  /* In a copy: another core keeps reading the buffers that lie beside this one, and would slow every write.
   */
  GbEtlBuffer own = *buffer;

  find_records (&own, clock, is_suspect);
  *buffer = own;
  if (is_suspect)
    {
      /* The damage may start inside the last one. */
      buffer->n_records -= buffer->n_records > 0;
      note_break (buffer, GB_DEFECT_BAD_COMPRESSION, GB_NULL);
    }
  if (buffer->n_inversions > 0)
    {
      pull_in_outliers (buffer, clock);
      g_qsort_with_data (buffer->entries, (gint) buffer->n_records, sizeof (GbEtlEntry), compare_entries,
                         NULL);
    }
  publish_entries (buffer);
}

void
gb_etl_buffer_clear (GbEtlBuffer *buffer)
{
  g_free (buffer->data);
  g_free (buffer->entries);
  g_free (buffer->ticks);
  g_clear_error (&buffer->error);
}
