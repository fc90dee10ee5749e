/* One record of an .etl file, with the differences between its header types taken out. */
#pragma once

#include "import/core/gb-cursor.h"
#include "import/core/gb-ids.h"

/* The kernel's event groups. A classic header gets its group too, if it is about processes, threads, images,
 * samples or the machine; gb_event_record_parse() knows them all. */
typedef enum
{
  GB_GROUP_HEADER = 0x00,
  GB_GROUP_DISK = 0x01,
  GB_GROUP_MEMORY = 0x02,
  GB_GROUP_PROCESS = 0x03,
  GB_GROUP_FILE = 0x04,
  GB_GROUP_THREAD = 0x05,
  GB_GROUP_TCP = 0x06,
  GB_GROUP_UDP = 0x08,
  GB_GROUP_REGISTRY = 0x09,
  GB_GROUP_CONFIG = 0x0b,
  GB_GROUP_POOL = 0x0e,
  GB_GROUP_PERFINFO = 0x0f,
  GB_GROUP_HEAP = 0x10,
  GB_GROUP_OBJECT = 0x11,
  GB_GROUP_IMAGE = 0x14,
  GB_GROUP_STACK = 0x18,
  GB_GROUP_NONE = 0x100,
} GbKernelGroup;

/* The opcodes that processes, threads and images share. */
typedef enum
{
  GB_OPCODE_START = 1,
  GB_OPCODE_END = 2,
  GB_OPCODE_OPENING_RUNDOWN = 3,
  GB_OPCODE_CLOSING_RUNDOWN = 4,
} GbLifetimeOpcode;

typedef enum
{
  GB_SHAPE_NONE,
  GB_SHAPE_SYSTEM,
  GB_SHAPE_PERFINFO,
  GB_SHAPE_CLASSIC,
  GB_SHAPE_EVENT,
  GB_SHAPE_MESSAGE,
} GbRecordShape;

#define GB_RECORD_MARKER_TYPED 0xc0
#define GB_RECORD_LEAD_BYTES 16

typedef struct
{
  GbRecordShape shape;
  const guint8 *header;
  guint32 size; /* header included, padding not */
  GbKernelGroup group;
  guint8 opcode;
  guint8 pointer_size;
  guint16 version;
  guint32 thread_id; /* GB_NO_ID if the header has none */
  guint32 process_id;
  gboolean has_time;
  gint64 ticks;
  GbCursor payload; /* for a manifest or TraceLogging event, its extended items come first */

  /* Set by the reader. */
  gint64 time_ns;
  guint32 cpu;
  guint64 buffer_offset;
  guint32 source; /* which file of the recording */
  guint64 digest; /* these two are as gb-stack-digest.h says */
  guint8 stack_ends;
  const guint8 *lead; /* a copy of the payload's first bytes */

} GbRecord;

typedef enum
{
  GB_RECORD_WHOLE,
  GB_RECORD_CUT, /* the header was read, but the record is longer than the bytes given */
  GB_RECORD_END, /* padding */
  GB_RECORD_BAD,
  GB_RECORD_OTHER, /* only from gb_record_parse_kernel() */
} GbRecordStatus;

/* Whether an event about a process, thread or image is that of a provider, and not the kernel's own. */
static inline gboolean
gb_record_is_from_provider (const GbRecord *record)
{
  return record->group == GB_GROUP_NONE;
}

/* Whether @record is a provider's duplicate of a kernel event. *@kernel_logs remembers whether the kernel has
 * logged any. */
static inline gboolean
gb_record_is_repeat (const GbRecord *record, gboolean *kernel_logs)
{
  *kernel_logs |= !gb_record_is_from_provider (record);
  return *kernel_logs && gb_record_is_from_provider (record);
}

/* As gb_cursor_take() at the start of the payload, for up to GB_RECORD_LEAD_BYTES. Another core has loaded
 * the payload itself, so the copy is much quicker to read. */
static inline const guint8 *
gb_record_take_lead (GbRecord *record, gsize size)
{
  return gb_cursor_take (&record->payload, size) != NULL ? record->lead : NULL;
}

#define GB_PERFINFO_HEADER_BYTES 16

/* Whether values lie between the short header of @record and its payload, which must be unread. */
static inline gboolean
gb_record_has_counters (const GbRecord *record)
{
  return record->shape == GB_SHAPE_PERFINFO && record->size - record->payload.size > GB_PERFINFO_HEADER_BYTES;
}

/* Those values, of 64 bits each. Empty if one of them is no counter, as its place is not known. */
GbCursor gb_record_get_counters (const GbRecord *record);

/* The last step of parsing a record that has @size bytes to lie in. A @header_size of 0 is a bad header. */
static inline GbRecordStatus
gb_record_find_payload (GbRecord *record, gsize header_size, gsize size)
{
  record->payload = (GbCursor){ 0 };
  if (header_size == 0 || record->size < header_size)
    return GB_RECORD_BAD;
  if (record->size > size)
    return GB_RECORD_CUT;
  record->payload = (GbCursor){ record->header + header_size, record->size - header_size };
  return GB_RECORD_WHOLE;
}

/* For a record with one of the kernel's own headers, as nearly all have, this is gb_record_parse() and quick.
 * For any other it gives GB_RECORD_OTHER. */
static inline GbRecordStatus
gb_record_parse_kernel (const guint8 *data, gsize size, GbRecord *record)
{
  enum
  {
    SYSTEM_TYPES = 0x1e,
    PERFINFO_TYPES = 0x30000,
    LAST_FULL_TYPE = 2,
    FULL_BYTES = 32,
    COMPACT_BYTES = 24
  };

  if (size < GB_PERFINFO_HEADER_BYTES || data[3] < GB_RECORD_MARKER_TYPED || data[2] >= 32 ||
      ((SYSTEM_TYPES | PERFINFO_TYPES) >> data[2] & 1) == 0)
    return GB_RECORD_OTHER;

  const guint type = data[2];
  const guint is_perfinfo = type >> 4;
  const gsize fixed_size = is_perfinfo              ? GB_PERFINFO_HEADER_BYTES
                           : type <= LAST_FULL_TYPE ? FULL_BYTES
                                                    : COMPACT_BYTES;

  if (size < fixed_size)
    return GB_RECORD_OTHER;
  record->shape = is_perfinfo ? GB_SHAPE_PERFINFO : GB_SHAPE_SYSTEM;
  record->header = data;
  record->pointer_size = (type + is_perfinfo) % 2 != 0 ? 4 : 8;
  record->has_time = TRUE;
  record->ticks = (gint64) gb_read_u64 (data + (is_perfinfo ? 8 : 16));
  record->thread_id = is_perfinfo ? GB_NO_ID : gb_read_u32 (data + 8);
  record->process_id = is_perfinfo ? GB_NO_ID : gb_read_u32 (data + 12);
  record->version = data[0];
  record->size = gb_read_u16 (data + 4);
  record->opcode = data[6];
  record->group = data[7];
  /* Hardware counter values lie between the header and the payload. */
  return gb_record_find_payload (record, fixed_size + sizeof (guint64) * ((data[1] & 7) + (data[1] >> 7)),
                                 size);
}

/* Leaves the reader's fields as they are. */
GbRecordStatus gb_record_parse (const guint8 *data, gsize size, GbRecord *record);
