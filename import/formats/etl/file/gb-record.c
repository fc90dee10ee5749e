/* Byte 3 of a record is a marker and byte 2 its type. docs/etl.md has the layouts. */
#include "import/formats/etl/file/gb-record.h"

#define MARKER_MESSAGE 0x90
#define GUID_BYTES 16

enum
{
  MESSAGE_SEQUENCE = 0x01,
  MESSAGE_GUID = 0x02,
  MESSAGE_COMPONENT = 0x04,
  MESSAGE_TIME = 0x08 | 0x10,
  MESSAGE_THREAD = 0x20,
  MESSAGE_POINTER_32 = 0x40,
};

static const struct
{
  GbRecordShape shape;
  guint8 header_size;
  guint8 pointer_size;
} types[256] = {
  [0x0a] = { GB_SHAPE_CLASSIC, 48, 4 }, [0x14] = { GB_SHAPE_CLASSIC, 48, 8 },
  [0x0b] = { GB_SHAPE_CLASSIC, 72, 4 }, [0x15] = { GB_SHAPE_CLASSIC, 72, 8 },
  [0x12] = { GB_SHAPE_EVENT, 80, 4 },   [0x13] = { GB_SHAPE_EVENT, 80, 8 },
};

static const struct
{
  guint32 first;
  guint16 second;
  guint16 third;
  guint64 rest;
  GbKernelGroup group;
} kernel_guids[] = {
  { 0x68fdd900, 0x4a3e, 0x11d1, 0x84f40000f80464e3, GB_GROUP_HEADER },
  { 0x3d6fa8d0, 0xfe05, 0x11d0, 0x9dda00c04fd7ba7c, GB_GROUP_PROCESS },
  { 0x3d6fa8d1, 0xfe05, 0x11d0, 0x9dda00c04fd7ba7c, GB_GROUP_THREAD },
  { 0x01853a65, 0x418f, 0x4f36, 0xaefcdc0f1d2fd235, GB_GROUP_CONFIG },
  { 0xce1dbfb4, 0x137e, 0x4da6, 0x87b03f59aa102cbc, GB_GROUP_PERFINFO },
  { 0x2cb15d1d, 0x5fc1, 0x11d2, 0xabe100a0c911f518, GB_GROUP_IMAGE },
  { 0xdef2fe46, 0x7bd6, 0x4b80, 0xbd94f57fe20d0ce3, GB_GROUP_STACK },
};

static GbKernelGroup
find_group (const guint8 *guid)
{
  for (gsize i = 0; i < G_N_ELEMENTS (kernel_guids); i++)
    if (gb_read_u32 (guid) == kernel_guids[i].first && gb_read_u16 (guid + 4) == kernel_guids[i].second &&
        gb_read_u16 (guid + 6) == kernel_guids[i].third &&
        GUINT64_SWAP_LE_BE (gb_read_u64 (guid + 8)) == kernel_guids[i].rest)
      return kernel_guids[i].group;
  return GB_GROUP_NONE;
}

/* These two return the size of the header, or 0 if there is none. */
static gsize
parse_message (const guint8 *data, gsize size, GbRecord *record)
{
  guint16 flags = gb_read_u16 (data + 6);
  GbCursor fields = { data + 8, size - 8 };

  record->shape = GB_SHAPE_MESSAGE;
  record->size = gb_read_u16 (data);
  record->pointer_size = flags & MESSAGE_POINTER_32 ? 4 : 8;
  if (flags & MESSAGE_SEQUENCE)
    gb_cursor_take (&fields, 4);
  gb_cursor_take (&fields, flags & MESSAGE_GUID ? GUID_BYTES : flags & MESSAGE_COMPONENT ? 4 : 0);
  record->has_time = (flags & MESSAGE_TIME) != 0;
  if (record->has_time)
    record->ticks = (gint64) gb_cursor_u64 (&fields);
  if (flags & MESSAGE_THREAD)
    {
      record->thread_id = gb_cursor_u32 (&fields);
      record->process_id = gb_cursor_u32 (&fields);
    }
  return fields.overrun ? 0 : size - fields.size;
}

static gsize
parse_typed (const guint8 *data, gsize size, GbRecord *record)
{
  GbRecordShape shape = types[data[2]].shape;
  gsize header_size = types[data[2]].header_size;

  if (shape == GB_SHAPE_NONE || size < header_size)
    return 0;
  record->shape = shape;
  record->pointer_size = types[data[2]].pointer_size;
  record->has_time = TRUE;
  record->ticks = (gint64) gb_read_u64 (data + 16);
  record->thread_id = gb_read_u32 (data + 8);
  record->process_id = gb_read_u32 (data + 12);

  record->size = gb_read_u16 (data);
  record->opcode = shape == GB_SHAPE_CLASSIC ? data[4] : data[45];
  record->version = shape == GB_SHAPE_CLASSIC ? gb_read_u16 (data + 6) : data[42];
  if (shape == GB_SHAPE_CLASSIC)
    record->group = find_group (data + 24);
  return header_size;
}

GbRecordStatus
gb_record_parse (const guint8 *data, gsize size, GbRecord *record)
{
  const GbRecordStatus status = gb_record_parse_kernel (data, size, record);
  gsize header_size = 0;

  if (status != GB_RECORD_OTHER)
    return status;

  /* Field by field: zeroing the whole takes longer than all the parsing. */
  record->shape = GB_SHAPE_NONE;
  record->header = data;
  record->size = record->opcode = record->pointer_size = record->version = 0;
  record->group = GB_GROUP_NONE;
  record->thread_id = record->process_id = GB_NO_ID;
  record->has_time = FALSE;
  record->ticks = 0;
  record->payload = (GbCursor){ 0 };
  if (size < 8 || gb_read_u32 (data) == G_MAXUINT32)
    return GB_RECORD_END;
  if (data[3] >= GB_RECORD_MARKER_TYPED)
    header_size = parse_typed (data, size, record);
  else if ((data[3] & 0xf0) == MARKER_MESSAGE)
    header_size = parse_message (data, size, record);

  return gb_record_find_payload (record, header_size, size);
}

GbCursor
gb_record_get_counters (const GbRecord *record)
{
  if (record->shape != GB_SHAPE_PERFINFO || record->header[1] >> 7 != 0)
    return (GbCursor){ 0 };
  return (GbCursor){ record->header + GB_PERFINFO_HEADER_BYTES, sizeof (guint64) * (record->header[1] & 7) };
}
