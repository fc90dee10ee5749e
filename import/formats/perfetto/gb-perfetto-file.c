/* A trace is a list of packets, each the byte 0x0a, a varint size and a message. A compressed packet holds
 * such a list. */
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#include "import/core/gb-file-window.h"
#include "import/core/gb-input.h"
#include "import/formats/perfetto/gb-perfetto-import.h"
#include "model/base/gb-parallel.h"

#define PACKET_TAG 0x0a
#define MAX_HEAD_BYTES 11
#define MAX_PACKET_BYTES ((gsize) 64 << 20)
/* Perfetto's own are under 512 KiB, before and after. */
#define MAX_INFLATED_BYTES ((gsize) 32 << 20)
#define INFLATE_STEP_BYTES ((gsize) 1 << 16)
/* After damage, reading goes on at a packet of at most this size. */
#define SEARCH_BYTES ((gsize) 1 << 20)
#define MAX_SEARCHED_FIELDS 32
#define STRIDE_BYTES ((gsize) 1 << 20)
/* A stride is read with so much of the next, which its last packet may reach into. */
#define OVERLAP_BYTES ((gsize) 1 << 15)

G_STATIC_ASSERT (GB_FILE_WINDOW_SLACK >= GB_FTRACE_SLACK);

enum
{
  PACKET_TIMESTAMP = 8,
  PACKET_SEQUENCE = 10
};

/* Whether @bytes start with a packet's head. It is then taken from them. */
static gboolean
take_head (GbProtoField *bytes, guint64 *size)
{
  if (bytes->size == 0 || *bytes->data != PACKET_TAG)
    return FALSE;
  *bytes = gb_proto_wrap (bytes->data + 1, bytes->size - 1);
  return gb_proto_take_varint (bytes, size);
}

static gboolean
is_well_formed (GbProtoField message)
{
  for (GbProtoField field; gb_proto_next (&message, &field);)
    continue;
  return message.size == 0;
}

static gboolean
holds_packets (guint32 number)
{
  return number == GB_PACKET_DEFLATED || number == GB_PACKET_ZSTD;
}

/* Few other bytes have the fields of a packet, with its sequence or its time, and then another packet. The
 * messages inside a packet start as it does, and have small field numbers. */
static gboolean
starts_with_packet (GbProtoField bytes)
{
  const GbProtoType *type = gb_proto_type_find ("TracePacket");
  gboolean is_marked = FALSE;
  gboolean has_data = FALSE;
  guint64 size;
  GbProtoField field;

  if (!take_head (&bytes, &size) || size > bytes.size ||
      (size < bytes.size && bytes.data[size] != PACKET_TAG))
    return FALSE;
  bytes.size = size;
  for (guint i = 0; i < MAX_SEARCHED_FIELDS && gb_proto_next (&bytes, &field); i++)
    {
      is_marked |= field.wire == GB_PROTO_VARINT
                     ? field.number == PACKET_SEQUENCE || field.number == PACKET_TIMESTAMP
                     : holds_packets (field.number);
      has_data |= field.wire == GB_PROTO_BYTES && gb_proto_type_get_member (type, field.number)->name != NULL;
    }
  return is_marked && has_data && bytes.size == 0;
}

gboolean
gb_perfetto_recognise (const guint8 *head, gsize size)
{
  GbProtoField rest = gb_proto_wrap (head, size);
  guint64 length;

  /* Only the first packets may lack the marks, and a large one may reach past the head. */
  for (guint i = 0; i < 16 && !starts_with_packet (rest); i++)
    {
      guint64 tag;

      if (!take_head (&rest, &length))
        return FALSE;
      if (length > rest.size)
        return size == GB_FILE_HEAD_BYTES && length <= MAX_PACKET_BYTES &&
               gb_proto_take_varint (&rest, &tag) && tag % 8 == GB_PROTO_BYTES &&
               (tag / 8 == GB_PACKET_FTRACE || tag / 8 == GB_PACKET_PROCESS_TREE || holds_packets (tag / 8));
      if (!is_well_formed (gb_proto_wrap (rest.data, length)))
        return FALSE;

      const GbProtoField packet = gb_proto_wrap (rest.data, length);

      if (gb_proto_find (gb_proto_find (packet, GB_PACKET_FTRACE), 2).wire == GB_PROTO_BYTES ||
          gb_proto_find (gb_proto_find (packet, GB_PACKET_FTRACE), 4).wire == GB_PROTO_BYTES)
        return TRUE;
      rest = gb_proto_wrap (rest.data + length, rest.size - length);
    }
  return starts_with_packet (rest);
}

/* These two keep what came before a fault. */
static gboolean
inflate_zlib (GbProtoField packed, GByteArray *out)
{
  z_stream stream = { .next_in = packed.data, .avail_in = packed.size };
  /* With either a zlib or a gzip header. */
  int status = inflateInit2 (&stream, MAX_WBITS + 32);

  while (status == Z_OK && out->len < MAX_INFLATED_BYTES)
    {
      stream.next_out = g_byte_array_set_size (out, out->len + INFLATE_STEP_BYTES)->data + stream.total_out;
      stream.avail_out = INFLATE_STEP_BYTES;
      status = inflate (&stream, Z_NO_FLUSH);
      g_byte_array_set_size (out, stream.total_out);
    }
  inflateEnd (&stream);
  return status == Z_STREAM_END;
}

static gboolean
inflate_zstd (GbProtoField packed, GByteArray *out)
{
  ZSTD_DCtx *context = ZSTD_createDCtx ();
  ZSTD_inBuffer in = { packed.data, packed.size };
  gsize status = 1;

  for (gboolean goes_on = context != NULL; goes_on && out->len < MAX_INFLATED_BYTES;)
    {
      const gsize kept = out->len;
      ZSTD_outBuffer step = { g_byte_array_set_size (out, kept + INFLATE_STEP_BYTES)->data + kept,
                              INFLATE_STEP_BYTES };

      status = ZSTD_decompressStream (context, &step, &in);
      g_byte_array_set_size (out, kept + step.pos);
      goes_on = !ZSTD_isError (status) && (in.pos < in.size || (status != 0 && step.pos == step.size));
    }
  ZSTD_freeDCtx (context);
  return status == 0 && in.pos == in.size;
}

static void
note_damage (GbPerfettoImport *import)
{
  gb_perfetto_note (import, GB_DEFECT_BAD_TRACE_PACKET, 1);
  gb_perfetto_doubt_ftrace (import, NULL);
  import->n_damages++;
}

static void
read_packet (GbPerfettoImport *import, GbProtoField packet, GByteArray *inflated)
{
  const GbProtoField packed = gb_perfetto_read_packet (import, packet);

  if (packed.number == 0)
    return;

  import->packet = NULL;

  gboolean is_whole = (packed.number == GB_PACKET_ZSTD ? inflate_zstd : inflate_zlib) (
    packed, g_byte_array_set_size (inflated, 0));
  /* Bytes that fail their checksum may be wrong anywhere. */
  const gsize size = is_whole ? inflated->len : 0;
  GbProtoField rest = gb_proto_wrap (g_byte_array_set_size (inflated, size + GB_FTRACE_SLACK)->data, size);

  for (GbProtoField inner; gb_proto_next (&rest, &inner);)
    is_whole &= is_well_formed (inner) && gb_perfetto_read_packet (import, inner).number == 0;
  if (!is_whole || rest.size > 0)
    note_damage (import);
}

/* The offset of the first packet from @offset on, or the size of the file. */
static guint64
search (GbFileWindow *window, guint64 offset, GCancellable *cancellable)
{
  const guint64 file_size = gb_file_get_size (window->file);

  for (; offset < file_size && !g_cancellable_is_cancelled (cancellable); offset += SEARCH_BYTES)
    {
      const GbCursor block = gb_file_window_get (window, offset, MIN (2 * SEARCH_BYTES, file_size - offset));

      for (gsize i = 0; i < MIN (block.size, SEARCH_BYTES); i++)
        if (block.data[i] == PACKET_TAG &&
            starts_with_packet (gb_proto_wrap (block.data + i, block.size - i)))
          return offset + i;
    }
  return file_size;
}

/* Reads the packet at @offset, and returns the offset of the next. */
static guint64
read_at (GbPerfettoImport *import, GbFileWindow *window, guint64 offset, GByteArray *inflated)
{
  const guint64 file_size = gb_file_get_size (window->file);
  const GbCursor head = gb_file_window_get (window, offset, MIN (MAX_HEAD_BYTES, file_size - offset));
  GbProtoField rest = gb_proto_wrap (head.data, head.size);
  guint64 size = 0;
  const gboolean has_head = take_head (&rest, &size);
  const guint64 start = offset + head.size - rest.size;
  const gboolean is_cut =
    has_head ? size > file_size - start : rest.size < head.size && head.size < MAX_HEAD_BYTES;
  const GbCursor body = has_head && !is_cut && size <= MAX_PACKET_BYTES
                          ? gb_file_window_get (window, start, size)
                          : (GbCursor){ .overrun = TRUE };

  import->offset = (gint64) offset;
  if (!body.overrun && is_well_formed (gb_proto_wrap (body.data, body.size)))
    {
      import->packet = body.data;
      import->packet_offset = start;
      read_packet (import, gb_proto_wrap (body.data, body.size), inflated);
      return start + size;
    }

  const guint64 found = search (window, offset + 1, import->builder->options->cancellable);

  if (found == file_size && is_cut)
    gb_perfetto_note (import, GB_DEFECT_CUT_OFF, 1);
  else
    note_damage (import);
  return found;
}

typedef struct
{
  GbFileWindow window;
  guint64 offset;
} Stride;

static void
read_ahead (gpointer data)
{
  Stride *stride = data;

  gb_file_window_get (
    &stride->window, stride->offset,
    MIN (STRIDE_BYTES + OVERLAP_BYTES, gb_file_get_size (stride->window.file) - stride->offset));
}

gboolean
gb_perfetto_read_file (GbPerfettoImport *import, const GbFile *file, double share, GError **error)
{
  const GbImportOptions *options = import->builder->options;
  const guint64 file_size = gb_file_get_size (file);
  g_autoptr (GByteArray) inflated = g_byte_array_new ();
  Stride strides[2] = { { { file } }, { { file } } };
  gboolean is_read = TRUE;

  for (guint64 offset = 0, turn = 0; is_read && offset < file_size; turn++)
    {
      GbFileWindow *window = &strides[turn % 2].window;
      Stride *next = &strides[(turn + 1) % 2];
      const guint64 end = next->offset = MIN (offset - offset % STRIDE_BYTES + STRIDE_BYTES, file_size);
      GbSubtask *job = end < file_size ? gb_subtask_start (read_ahead, next) : NULL;

      while (offset < end && window->error == NULL)
        offset = read_at (import, window, offset, inflated);
      gb_subtask_finish (&job);
      is_read = gb_file_window_check (window, error) &&
                !g_cancellable_set_error_if_cancelled (options->cancellable, error);
      gb_import_report_progress (options, share * (double) offset / (double) file_size);
    }
  import->offset = GB_NULL;
  gb_file_window_clear (&strides[0].window);
  gb_file_window_clear (&strides[1].window);
  return is_read;
}
