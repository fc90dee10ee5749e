#include "import/formats/etl/file/gb-etl-place.h"

#include "import/core/gb-lz77-huffman.h"
#include "import/core/gb-lz77.h"
#include "import/core/gb-lznt1.h"

#define RECORD_HEADER_BYTES 80
#define BODY_PEEK_BYTES (GB_ETL_PEEK_BYTES - GB_ETL_BUFFER_HEADER_BYTES)
#define MAX_BUFFER_TYPE 7

enum
{
  AT_FLUSH_TIME = 0x10,
  AT_SEQUENCE = 0x18,
  AT_CPU = 0x28,
  AT_USED = 0x30,
  AT_FLAGS = 0x34,
  AT_TYPE = 0x36
};

enum
{
  FLAG_EVENTS_LOST = 0x02,
  FLAG_BUFFER_LOST = 0x04,
  FLAG_WIDE_CPU = 0x20,
  FLAG_COMPRESSED = 0x40,
  KNOWN_FLAGS = 0xff
};

gsize
gb_packing_decode (GbPacking packing, const guint8 *in, gsize in_size, guint8 *out, gsize out_size)
{
  if (packing == GB_PACKING_LZ77)
    return gb_lz77_decode (in, in_size, out, out_size);
  if (packing == GB_PACKING_HUFFMAN)
    return gb_lz77_huffman_decode (in, in_size, out, out_size);
  return packing == GB_PACKING_LZNT1 ? gb_lznt1_decode (in, in_size, out, out_size) : 0;
}

static gboolean
is_compressed (const guint8 *bytes)
{
  return (gb_read_u16 (bytes + AT_FLAGS) & FLAG_COMPRESSED) != 0;
}

static guint16
read_cpu (const guint8 *bytes)
{
  return gb_read_u16 (bytes + AT_FLAGS) & FLAG_WIDE_CPU ? gb_read_u16 (bytes + AT_CPU) : bytes[AT_CPU];
}

static gboolean
is_size (guint32 size)
{
  return size >= GB_ETL_BUFFER_HEADER_BYTES && size <= GB_ETL_MAX_BUFFER_BYTES;
}

guint32
gb_etl_place_read_size (const guint8 *bytes)
{
  return gb_read_u32 (bytes);
}

gboolean
gb_etl_place_has_sane_sizes (const guint8 *bytes)
{
  guint32 used = gb_read_u32 (bytes + AT_USED);

  return is_size (gb_read_u32 (bytes)) && is_size (used) &&
         (is_compressed (bytes) || used <= gb_read_u32 (bytes));
}

static gboolean
starts_with_record (const guint8 *data, gsize size, GbRecord *record)
{
  GbRecordStatus status = gb_record_parse (data, size, record);

  record->header = record->payload.data = NULL;
  return status == GB_RECORD_WHOLE || status == GB_RECORD_CUT;
}

/* @first has no shape if there is no record. */
static GbPacking
peek (const guint8 *bytes, GbRecord *first)
{
  const guint8 *body = bytes + GB_ETL_BUFFER_HEADER_BYTES;
  guint8 decoded[RECORD_HEADER_BYTES];

  if (!is_compressed (bytes) && starts_with_record (body, BODY_PEEK_BYTES, first))
    return GB_PACKING_PLAIN;
  /* A whole table of Huffman codes is the surest sign, and then LZNT1's signature. */
  for (GbPacking packing = GB_PACKING_HUFFMAN; is_compressed (bytes) && packing > GB_PACKING_PLAIN; packing--)
    if (starts_with_record (
          decoded, gb_packing_decode (packing, body, BODY_PEEK_BYTES, decoded, sizeof decoded), first))
      return packing;
  *first = (GbRecord){ GB_SHAPE_NONE };
  return is_compressed (bytes) ? GB_PACKING_UNKNOWN : GB_PACKING_PLAIN;
}

static gboolean
has_likely_contents (const guint8 *bytes)
{
  GbRecord first;

  if ((gb_read_u16 (bytes + AT_FLAGS) & ~KNOWN_FLAGS) != 0 ||
      gb_read_u16 (bytes + AT_TYPE) > MAX_BUFFER_TYPE || gb_read_u64 (bytes + AT_SEQUENCE) > G_MAXUINT32 ||
      read_cpu (bytes) >= GB_MAX_CPUS)
    return FALSE;
  peek (bytes, &first);
  return first.shape != GB_SHAPE_NONE;
}

gboolean
gb_etl_place_is_likely (const guint8 *bytes)
{
  return gb_etl_place_has_sane_sizes (bytes) && has_likely_contents (bytes);
}

gboolean
gb_etl_place_is_repairable (const guint8 *bytes, guint32 usual_bytes)
{
  guint32 used = gb_read_u32 (bytes + AT_USED);

  return ((is_size (used) && used <= usual_bytes) ||
          (is_size (usual_bytes) && gb_read_u32 (bytes) == usual_bytes)) &&
         has_likely_contents (bytes);
}

GbEtlPlace
gb_etl_place_read (const guint8 *bytes, guint64 offset, guint32 size)
{
  guint32 used = gb_read_u32 (bytes + AT_USED);
  GbRecord first;
  GbPacking packing = peek (bytes, &first);

  return (GbEtlPlace){
    .offset = offset,
    .stored_bytes = MAX (size, GB_ETL_BUFFER_HEADER_BYTES) - GB_ETL_BUFFER_HEADER_BYTES,
    .record_bytes =
      MAX (is_size (used) ? used : size, GB_ETL_BUFFER_HEADER_BYTES) - GB_ETL_BUFFER_HEADER_BYTES,
    .sequence = gb_read_u32 (bytes + AT_SEQUENCE),
    .cpu = read_cpu (bytes),
    .packing = packing,
    .pointer_size = first.pointer_size,
    .reports_loss = (gb_read_u16 (bytes + AT_FLAGS) & (FLAG_EVENTS_LOST | FLAG_BUFFER_LOST)) != 0,
    .first_ticks = first.has_time ? first.ticks : (gint64) gb_read_u64 (bytes + AT_FLUSH_TIME),
  };
}
