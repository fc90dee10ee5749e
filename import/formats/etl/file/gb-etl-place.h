/* Where a buffer of an .etl file lies, and what its header says. */
#pragma once

#include "import/formats/etl/file/gb-record.h"
#include "model/trace/gb-defect.h"

#define GB_ETL_BUFFER_HEADER_BYTES 0x48
/* Four times the largest buffer that Windows writes. */
#define GB_ETL_MAX_BUFFER_BYTES (64u << 20)
/* Enough for a buffer's header, a table of Huffman codes, and its first record's header in the longest of
 * them. */
#define GB_ETL_PEEK_BYTES (GB_ETL_BUFFER_HEADER_BYTES + 256 + 160)

/* The header only says that a buffer is compressed. The method is whichever gives a record. */
typedef enum
{
  GB_PACKING_PLAIN,
  GB_PACKING_LZ77,
  GB_PACKING_LZNT1,
  GB_PACKING_HUFFMAN,
  GB_PACKING_UNKNOWN,
} GbPacking;

typedef struct
{
  guint64 offset;
  guint32 stored_bytes; /* after the header, as far as the buffer goes */
  guint32 record_bytes; /* after the header, decompressed */
  guint32 sequence;
  guint16 cpu;
  guint8 packing;
  guint8 pointer_size; /* of the first record; 0 if that is unreadable */
  guint8 is_short;     /* its end is missing */
  guint8 reports_loss;
  gint64 first_ticks; /* 0 if nothing tells */

  /* Known once it is loaded. */
  guint32 n_records;
  gint64 last_ticks;
  gint64 longest_pause_ticks;
} GbEtlPlace;

/* Each takes GB_ETL_PEEK_BYTES that may be a buffer. */
guint32 gb_etl_place_read_size (const guint8 *bytes);
gboolean gb_etl_place_has_sane_sizes (const guint8 *bytes);
/* A stricter test, for bytes that nothing points to: the other fields and the first record make sense too. */
gboolean gb_etl_place_is_likely (const guint8 *bytes);
/* Whether all but one of the two sizes make sense. */
gboolean gb_etl_place_is_repairable (const guint8 *bytes, guint32 usual_bytes);
/* The buffer takes up @size bytes of the file, whatever it says. */
GbEtlPlace gb_etl_place_read (const guint8 *bytes, guint64 offset, guint32 size);

/* Returns the number of bytes decoded. */
gsize gb_packing_decode (GbPacking packing, const guint8 *in, gsize in_size, guint8 *out, gsize out_size);
