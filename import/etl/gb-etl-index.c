#include "import/etl/gb-etl-index.h"

#include "import/etl/gb-lz77.h"
#include "import/etl/gb-record.h"
#include "model/base/gb-sort.h"

/* Four times the largest buffer that Windows writes. */
#define MAX_BUFFER_BYTES (64u << 20)
/* Enough for a buffer's header and its first record's, even if compression made that longer. */
#define PEEK_BYTES 256
#define RECORD_HEADER_BYTES 80
#define SCAN_BYTES ((gsize) 1 << 18)

enum
{
  FLAG_EVENTS_LOST = 0x02,
  FLAG_BUFFER_LOST = 0x04,
  FLAG_WIDE_CPU = 0x20,
  FLAG_COMPRESSED = 0x40
};

typedef struct
{
  const GbFile *file;
  const GbClock *clock;
  GbTally *tally;
  GCancellable *cancellable;
  GArray *spots;
} Indexer;

static gboolean
has_sane_sizes (const guint8 *header)
{
  guint32 size = gb_read_u32 (header);
  guint32 used = gb_read_u32 (header + 0x30);

  if (size < GB_ETL_BUFFER_HEADER_BYTES || size > MAX_BUFFER_BYTES || used < GB_ETL_BUFFER_HEADER_BYTES)
    return FALSE;
  return used <= (gb_read_u16 (header + 0x34) & FLAG_COMPRESSED ? MAX_BUFFER_BYTES : size);
}

/* @header has PEEK_BYTES. */
static gboolean
peek_record (const guint8 *header, GbRecord *record)
{
  const guint8 *data = header + GB_ETL_BUFFER_HEADER_BYTES;
  gsize size = PEEK_BYTES - GB_ETL_BUFFER_HEADER_BYTES;
  guint8 decoded[RECORD_HEADER_BYTES];

  if (gb_read_u16 (header + 0x34) & FLAG_COMPRESSED)
    {
      size = gb_lz77_decode (data, size, decoded, sizeof decoded);
      data = decoded;
    }

  GbRecordStatus status = gb_record_parse (data, size, record);

  return status == GB_RECORD_WHOLE || status == GB_RECORD_CUT;
}

/* Bytes past the end of the file read as zeros. */
static gboolean
read_padded (const Indexer *indexer, guint64 offset, guint8 *data, gsize size, GError **error)
{
  gsize available = MIN (size, gb_file_get_size (indexer->file) - offset);

  memset (data + available, 0, size - available);
  return !g_cancellable_set_error_if_cancelled (indexer->cancellable, error) &&
         gb_file_read (indexer->file, offset, data, available, error);
}

/* Moves *@offset from bytes that are no buffer to the next buffer, or to the end of the file. */
static gboolean
skip_damage (const Indexer *indexer, guint64 *offset, GError **error)
{
  guint64 file_size = gb_file_get_size (indexer->file);
  g_autofree guint8 *window = g_malloc (SCAN_BYTES + PEEK_BYTES);
  GbDefectKind kind =
    file_size - *offset < GB_ETL_BUFFER_HEADER_BYTES ? GB_DEFECT_CUT_OFF : GB_DEFECT_BAD_BUFFER;
  GbDefect defect = { kind, 0, (gint64) *offset, GB_NULL, GB_NULL };

  for (gsize at = SCAN_BYTES; *offset < file_size; (*offset)++, at++)
    {
      GbRecord record;

      if (at == SCAN_BYTES)
        {
          if (!read_padded (indexer, *offset, window, SCAN_BYTES + PEEK_BYTES, error))
            return FALSE;
          at = 0;
        }
      if (has_sane_sizes (window + at) && peek_record (window + at, &record) && record.has_time &&
          gb_clock_accepts (indexer->clock, record.ticks))
        {
          defect.count = 1;
          break;
        }
      /* Zeros up to the end are only the unused part of a preallocated file. */
      defect.count |= window[at] != 0;
    }
  gb_tally_add (indexer->tally, defect);
  return TRUE;
}

static void
add_spot (const Indexer *indexer, guint64 offset, const guint8 *header)
{
  guint32 size = gb_read_u32 (header);
  guint16 flags = gb_read_u16 (header + 0x34);
  guint64 available = MIN (size, gb_file_get_size (indexer->file) - offset);
  gint64 flush_ticks = (gint64) gb_read_u64 (header + 0x10);
  GbRecord first;
  GbEtlSpot spot = {
    .offset = offset,
    .stored_bytes = MAX (available, GB_ETL_BUFFER_HEADER_BYTES) - GB_ETL_BUFFER_HEADER_BYTES,
    .record_bytes = gb_read_u32 (header + 0x30) - GB_ETL_BUFFER_HEADER_BYTES,
    .cpu = flags & FLAG_WIDE_CPU ? gb_read_u16 (header + 0x28) : header[0x28],
    .compressed = (flags & FLAG_COMPRESSED) != 0,
    .cut_off = available < size,
    .first_ticks = gb_clock_accepts (indexer->clock, flush_ticks) ? flush_ticks : indexer->clock->zero_ticks,
  };

  if (peek_record (header, &first) && first.has_time && gb_clock_accepts (indexer->clock, first.ticks))
    spot.first_ticks = first.ticks;

  GbDefect defect = { GB_DEFECT_CUT_OFF, spot.cut_off, (gint64) offset, spot.cpu,
                      gb_clock_to_ns (indexer->clock, spot.first_ticks) };

  gb_tally_add (indexer->tally, defect);
  defect.kind = GB_DEFECT_BUFFER_REPORTS_LOSS;
  defect.count = (flags & (FLAG_EVENTS_LOST | FLAG_BUFFER_LOST)) != 0;
  gb_tally_add (indexer->tally, defect);

  if (spot.record_bytes > 0 && spot.stored_bytes > 0)
    g_array_append_val (indexer->spots, spot);
}

static int
compare_spots (gconstpointer a, gconstpointer b)
{
  return GB_COMPARE (((const GbEtlSpot *) a)->first_ticks, ((const GbEtlSpot *) b)->first_ticks);
}

GArray *
gb_etl_index (const GbFile *file, const GbClock *clock, GbTally *tally, GCancellable *cancellable,
              GError **error)
{
  g_autoptr (GArray) spots = g_array_new (FALSE, FALSE, sizeof (GbEtlSpot));
  const Indexer indexer = { file, clock, tally, cancellable, spots };

  for (guint64 offset = 0; offset < gb_file_get_size (file);)
    {
      guint8 header[PEEK_BYTES];

      if (!read_padded (&indexer, offset, header, sizeof header, error))
        return NULL;
      if (has_sane_sizes (header))
        {
          add_spot (&indexer, offset, header);
          offset += gb_read_u32 (header);
        }
      else if (!skip_damage (&indexer, &offset, error))
        return NULL;
    }

  g_array_sort (spots, compare_spots); /* stable */
  return g_steal_pointer (&spots);
}
