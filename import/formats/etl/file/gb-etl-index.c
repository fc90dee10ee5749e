/* Each buffer's size leads to the next. A size is believed if it is the usual one or leads to a likely
 * buffer; else the bytes that it spans are searched, so that one wrong size costs no other buffer. */
#include "import/formats/etl/file/gb-etl-index.h"

#include "model/base/gb-hash.h"
#include "model/base/gb-id-map.h"
#include "model/base/gb-sort.h"
#include "model/store/gb-chunk.h"

#define SCAN_BYTES ((gsize) 1 << 18)
/* The largest buffer that Windows writes, and a little. */
#define PROBE_BYTES ((guint64) 17 << 20)

typedef struct
{
  const GbFile *file;
  guint64 file_bytes;
  GCancellable *cancellable;
  GbEtlIndex *index;
  guint32 usual_bytes;
  gboolean searches_compressed;
  GArray *sequences; /* of each buffer */
  GbIdMap seen;      /* a hash of a buffer's start -> 1 + the index of its place, or G_MAXUINT32 */
  guint8 *window;
  guint64 window_offset;
  guint8 peeked[GB_ETL_PEEK_BYTES]; /* the bytes at peeked_end - GB_ETL_PEEK_BYTES */
  guint64 peeked_end;
  GError *error;
} Indexer;

static void
clear_indexer (Indexer *indexer)
{
  g_free (indexer->window);
  g_clear_pointer (&indexer->sequences, g_array_unref);
  gb_id_map_clear (&indexer->seen);
  g_clear_error (&indexer->error);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Indexer, clear_indexer)

/* Bytes past the end of the file, or after a failure, read as zeros. */
static void
read_padded (Indexer *indexer, guint64 offset, guint8 *data, gsize size)
{
  gsize available = MIN (size, indexer->file_bytes - MIN (offset, indexer->file_bytes));

  if (indexer->error != NULL ||
      g_cancellable_set_error_if_cancelled (indexer->cancellable, &indexer->error) ||
      !gb_file_read (indexer->file, offset, data, available, &indexer->error))
    available = 0;
  memset (data + available, 0, size - available);
}

/* Valid until the next call. The start of each buffer is asked for twice in a row, and read once. */
static const guint8 *
peek (Indexer *indexer, guint64 offset)
{
  if (indexer->peeked_end != offset + GB_ETL_PEEK_BYTES)
    read_padded (indexer, offset, indexer->peeked, GB_ETL_PEEK_BYTES);
  indexer->peeked_end = offset + GB_ETL_PEEK_BYTES;
  return indexer->peeked;
}

static gboolean
is_followed_by_buffer (Indexer *indexer, guint64 offset, const guint8 *bytes)
{
  guint64 next = offset + gb_etl_place_read_size (bytes);
  return next == indexer->file_bytes || gb_etl_place_is_likely (peek (indexer, next));
}

/* The bytes before any record can look like the header of an uncompressed buffer, so those need more
 * checks. */
static gboolean
is_buffer (Indexer *indexer, guint64 offset, const guint8 *bytes)
{
  return gb_etl_place_is_likely (bytes) && (gb_etl_place_read_size (bytes) == indexer->usual_bytes ||
                                            gb_etl_place_read (bytes, 0, 0).packing != GB_PACKING_PLAIN ||
                                            is_followed_by_buffer (indexer, offset, bytes));
}

/* The index of the first of @count bytes where a buffer's size could start, or @count. Those before it are
 * ORed into *@seen. */
static gsize
find_size (const guint8 *bytes, gsize count, guint8 *seen)
{
  for (gsize at = 0; at < count;)
    {
      const guint64 word = gb_read_u64 (bytes + at);

      if ((guint32) word - GB_ETL_BUFFER_HEADER_BYTES <= GB_ETL_MAX_BUFFER_BYTES - GB_ETL_BUFFER_HEADER_BYTES)
        return at;
      *seen |= (guint8) word;
      /* Padding is all zeros or all ones, and neither is a size. */
      at += word + 1 <= 1 ? 5 : 1;
    }
  return count;
}

/* The offset of the first buffer from @offset on, or @limit. *@is_blank tells whether all before it is zeros.
 */
static guint64
find_buffer (Indexer *indexer, guint64 offset, guint64 limit, gboolean *is_blank)
{
  const gsize scan_bytes = MIN (SCAN_BYTES, indexer->file_bytes);
  guint8 seen = 0;

  while (offset < limit && indexer->error == NULL)
    {
      if (indexer->window == NULL || offset - indexer->window_offset >= scan_bytes)
        {
          indexer->window = g_realloc (indexer->window, scan_bytes + GB_ETL_PEEK_BYTES);
          indexer->window_offset = offset;
          read_padded (indexer, offset, indexer->window, scan_bytes + GB_ETL_PEEK_BYTES);
        }

      const guint8 *bytes = indexer->window + (offset - indexer->window_offset);

      const gsize count = MIN (limit - offset, scan_bytes - (offset - indexer->window_offset));
      const gsize at = find_size (bytes, count, &seen);

      offset += at;
      if (at == count)
        continue;
      if (is_buffer (indexer, offset, bytes + at))
        break;
      seen |= bytes[at];
      offset++;
    }
  if (is_blank != NULL)
    *is_blank = seen == 0;
  return MIN (offset, limit);
}

static void
add_hole (const Indexer *indexer, GbDefectKind cause, guint64 offset, gint64 cpu)
{
  GbEtlHole hole = { cause, offset, cpu, GB_NULL, GB_NULL };

  g_array_append_val (indexer->index->holes, hole);
}

/* @bytes hold the buffer's number, flush time and first record, so a buffer with the same bytes is a
 * duplicate. */
static void
add_place (Indexer *indexer, GbEtlPlace buffer_place, const guint8 *bytes)
{
  GArray *buffer_places = indexer->index->buffer_places;
  guint32 *seen = gb_id_map_slot (&indexer->seen, gb_hash (bytes, GB_ETL_PEEK_BYTES, 0));

  if (*seen != 0)
    {
      indexer->index->n_repeated++;
      if (*seen <= buffer_places->len &&
          buffer_place.stored_bytes > g_array_index (buffer_places, GbEtlPlace, *seen - 1).stored_bytes)
        g_array_index (buffer_places, GbEtlPlace, *seen - 1) = buffer_place;
      return;
    }
  *seen = G_MAXUINT32;
  g_array_append_val (indexer->sequences, buffer_place.sequence);
  indexer->index->n_cpus = MAX (indexer->index->n_cpus, (guint32) buffer_place.cpu + 1);
  if (buffer_place.cpu >= GB_MAX_CPUS)
    add_hole (indexer, GB_DEFECT_BAD_BUFFER, buffer_place.offset, GB_NULL);
  else if (buffer_place.reports_loss || (buffer_place.record_bytes > 0 && buffer_place.stored_bytes > 0))
    *seen = g_array_append_val (buffer_places, buffer_place)->len;
}

/* These two return the offset to go on from. */
static guint64
take_buffer (Indexer *indexer, guint64 offset, const guint8 *bytes)
{
  guint32 size = gb_etl_place_read_size (bytes);
  guint64 end = MIN (offset + size, indexer->file_bytes);
  GbEtlPlace buffer_place = gb_etl_place_read (bytes, offset, end - offset);
  gboolean is_suspect =
    buffer_place.packing == GB_PACKING_PLAIN ? size != indexer->usual_bytes : indexer->searches_compressed;

  if (is_suspect || !is_followed_by_buffer (indexer, offset, bytes))
    end = find_buffer (indexer, offset + GB_ETL_BUFFER_HEADER_BYTES, end, NULL);
  else if (buffer_place.packing == GB_PACKING_PLAIN)
    indexer->usual_bytes = size;
  buffer_place.stored_bytes = MAX (end - offset, GB_ETL_BUFFER_HEADER_BYTES) - GB_ETL_BUFFER_HEADER_BYTES;
  buffer_place.is_short = end < offset + size;
  if (buffer_place.is_short)
    add_hole (indexer, end == indexer->file_bytes ? GB_DEFECT_CUT_OFF : GB_DEFECT_BAD_BUFFER, offset,
              buffer_place.cpu);
  else if (buffer_place.packing == GB_PACKING_PLAIN && offset > 0 && indexer->usual_bytes == 0)
    indexer->usual_bytes = size;
  add_place (indexer, buffer_place, bytes);
  return end;
}

static guint64
skip_damage (Indexer *indexer, guint64 offset, const guint8 *bytes)
{
  gboolean is_blank;
  guint64 end = find_buffer (indexer, offset + 1, indexer->file_bytes, &is_blank);
  gboolean is_last = end == indexer->file_bytes;

  if (gb_etl_place_is_repairable (bytes, indexer->usual_bytes))
    {
      GbEtlPlace buffer_place = gb_etl_place_read (bytes, offset, MIN (end - offset, indexer->usual_bytes));

      add_place (indexer, buffer_place, bytes);
      add_hole (indexer, GB_DEFECT_BAD_BUFFER, offset,
                end - offset <= indexer->usual_bytes ? buffer_place.cpu : GB_NULL);
    }
  /* Zeros up to the end are only the unused part of a preallocated file. */
  else if (!is_last || !is_blank || *bytes != 0)
    add_hole (indexer,
              is_last && end - offset < GB_ETL_BUFFER_HEADER_BYTES ? GB_DEFECT_CUT_OFF : GB_DEFECT_BAD_BUFFER,
              offset, GB_NULL);
  return end;
}

/* Returns where the last buffer ends. */
static guint64
walk (Indexer *indexer)
{
  guint64 last_end = 0;

  indexer->index->n_repeated = 0;
  gb_id_map_clear (&indexer->seen);
  g_array_set_size (indexer->sequences, 0);
  g_array_set_size (indexer->index->buffer_places, 0);
  for (guint64 offset = 0; offset < indexer->file_bytes && indexer->error == NULL;)
    {
      guint8 bytes[GB_ETL_PEEK_BYTES];

      memcpy (bytes, peek (indexer, offset), sizeof bytes);
      if (gb_etl_place_has_sane_sizes (bytes))
        last_end = offset = take_buffer (indexer, offset, bytes);
      else
        offset = skip_damage (indexer, offset, bytes);
    }
  return last_end;
}

static int
compare_sequences (gconstpointer a, gconstpointer b)
{
  return GB_COMPARE (*(const guint32 *) a, *(const guint32 *) b);
}

/* Windows numbers the buffers of a file from 0. Returns whether the last of the @n_buffers is there. */
static gboolean
list_skipped (const Indexer *indexer, guint32 n_buffers)
{
  guint32 next = 0;

  g_array_sort (indexer->sequences, compare_sequences);
  for (guint i = 0; i < indexer->sequences->len; i++)
    {
      const guint32 sequence = g_array_index (indexer->sequences, guint32, i);

      /* The first buffer holds the header, and belongs to no CPU. */
      if (sequence > MAX (next, 1))
        g_array_append_vals (indexer->index->skipped, &(guint32){ sequence - 1 }, 1);
      next = sequence + 1;
    }
  return next >= n_buffers && indexer->index->skipped->len > 0;
}

gboolean
gb_etl_index_build (GbEtlIndex *index, const GbFile *file, GbEtlHints hints, GCancellable *cancellable,
                    GError **error)
{
  g_auto (Indexer) indexer = { file, gb_file_get_size (file), cancellable, index,
                               MIN (hints.buffer_bytes, GB_ETL_MAX_BUFFER_BYTES) };

  *index = (GbEtlIndex){ g_array_new (FALSE, FALSE, sizeof (GbEtlPlace)),
                         g_array_new (FALSE, FALSE, sizeof (GbEtlHole)),
                         g_array_new (FALSE, FALSE, sizeof (guint32)) };
  indexer.sequences = g_array_new (FALSE, FALSE, sizeof (guint32));

  guint64 end = walk (&indexer);

  /* Buffers are missing with no sign of it: a wrong size led to a later one, or whole ones were cut out. */
  if (indexer.sequences->len < hints.n_buffers && index->holes->len == 0)
    {
      indexer.searches_compressed = TRUE;
      end = walk (&indexer);
    }
  if (indexer.sequences->len < hints.n_buffers)
    {
      const gboolean has_last = list_skipped (&indexer, hints.n_buffers);

      if (index->holes->len == 0)
        add_hole (&indexer, has_last ? GB_DEFECT_MISSING_BUFFERS : GB_DEFECT_CUT_OFF, end, GB_NULL);
      /* The last ones were destroyed, or also cut off. */
      else if (!has_last)
        g_array_append_vals (index->skipped, &(guint32){ G_MAXUINT32 }, 1);
    }
  if (indexer.error == NULL)
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&indexer.error));
  return FALSE;
}

void
gb_etl_index_clear (GbEtlIndex *index)
{
  g_clear_pointer (&index->buffer_places, g_array_unref);
  g_clear_pointer (&index->holes, g_array_unref);
  g_clear_pointer (&index->skipped, g_array_unref);
}

gboolean
gb_etl_index_probe (const GbFile *file, GCancellable *cancellable)
{
  g_auto (Indexer) indexer = { file, gb_file_get_size (file), cancellable };
  guint64 limit = MIN (indexer.file_bytes, PROBE_BYTES);

  /* Without a file header, even a compressed buffer counts only if it is next to another buffer. */
  for (guint64 offset = 0;
       (offset = find_buffer (&indexer, offset, limit, NULL)) < limit && indexer.error == NULL; offset++)
    if (is_followed_by_buffer (&indexer, offset, indexer.window + (offset - indexer.window_offset)))
      return TRUE;
  return FALSE;
}
