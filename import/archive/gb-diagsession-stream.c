/* A packed stream is a run of blocks, and a block a run of chunks. All numbers are u32:
 *
 *   block:  unpacked size, size of its chunks
 *   chunk:  CRC-32 and size unpacked, CRC-32 and size packed; LZ77+Huffman, or plain if the sizes are equal
 */
#include "import/archive/gb-diagsession-stream.h"

#include <glib/gi18n.h>
#include <zlib.h>

#include "import/core/gb-cursor.h"
#include "import/core/gb-lz77-huffman.h"

#define BLOCK_HEAD_BYTES 8
#define CHUNK_HEAD_BYTES 16
/* Visual Studio's have 64 KiB. */
#define MAX_CHUNK_BYTES (1u << 20)

typedef struct
{
  const GbFile *archive;
  GbMember *stored;
  guint8 heads[BLOCK_HEAD_BYTES + CHUNK_HEAD_BYTES]; /* the last of each that was read */
  gboolean is_packed;
  gboolean has_unused_heads;
  guint64 stream_left; /* these two count stored bytes */
  guint32 block_left;
  GByteArray *packed;
  GByteArray *ready;
  guint n_given;
  gboolean has_bad_chunk;
} Stream;

typedef struct
{
  guint32 checksum;
  guint32 size;
  guint32 packed_size;
} Chunk;

static gboolean
refuse (const Stream *stream, GError **error)
{
  return gb_members_fail (stream->archive, G_IO_ERROR_INVALID_DATA, _ ("a packed stream is damaged"), error);
}

static gboolean
take (Stream *stream, guint8 *data, gsize size, GError **error)
{
  if (size > stream->stream_left)
    return refuse (stream, error);
  stream->stream_left -= size;
  return size == 0 || stream->stored->read (stream->stored, data, size, error) >= 0;
}

static gboolean
parse_chunk (const Stream *stream, guint32 block_left, Chunk *chunk)
{
  const guint8 *head = stream->heads + BLOCK_HEAD_BYTES;

  *chunk = (Chunk){ gb_read_u32 (head), gb_read_u32 (head + 4), gb_read_u32 (head + 12) };
  return chunk->size > 0 && chunk->size <= MIN (gb_read_u32 (stream->heads), MAX_CHUNK_BYTES) &&
         chunk->packed_size > 0 && chunk->packed_size <= 2 * MAX_CHUNK_BYTES &&
         CHUNK_HEAD_BYTES + chunk->packed_size <= block_left;
}

/* A chunk that is wrong becomes zeros, so that those after it keep their places. */
static gboolean
unpack_chunk (Stream *stream, GError **error)
{
  const gboolean starts_block = stream->block_left == 0;
  const gsize skipped = starts_block ? 0 : BLOCK_HEAD_BYTES;
  Chunk chunk;

  if (!stream->has_unused_heads &&
      !take (stream, stream->heads + skipped, sizeof stream->heads - skipped, error))
    return FALSE;
  stream->has_unused_heads = FALSE;
  if (starts_block)
    stream->block_left = gb_read_u32 (stream->heads + 4);
  if (!parse_chunk (stream, stream->block_left, &chunk))
    return refuse (stream, error);
  stream->block_left -= CHUNK_HEAD_BYTES + chunk.packed_size;

  guint8 *out = g_byte_array_set_size (stream->ready, chunk.size)->data;
  guint8 *in =
    chunk.packed_size == chunk.size ? out : g_byte_array_set_size (stream->packed, chunk.packed_size)->data;

  if (!take (stream, in, chunk.packed_size, error))
    return FALSE;
  if ((in != out && gb_lz77_huffman_decode (in, chunk.packed_size, out, chunk.size) != chunk.size) ||
      crc32 (0, out, chunk.size) != chunk.checksum)
    {
      memset (out, 0, chunk.size);
      stream->has_bad_chunk = TRUE;
    }
  stream->n_given = 0;
  return TRUE;
}

static gssize
read_stream (GbMember *member, guint8 *data, gsize size, GError **error)
{
  Stream *stream = member->state;

  if (stream->n_given == stream->ready->len)
    {
      if (!stream->is_packed)
        return stream->stored->read (stream->stored, data, size, error);
      if (stream->stream_left == 0 && !stream->has_unused_heads)
        return (!stream->has_bad_chunk && stream->block_left == 0) || refuse (stream, error) ? 0 : -1;
      if (!unpack_chunk (stream, error))
        return -1;
    }
  size = MIN (size, stream->ready->len - stream->n_given);
  memcpy (data, stream->ready->data + stream->n_given, size);
  stream->n_given += size;
  return (gssize) size;
}

gboolean
gb_diagsession_offer_stream (const GbFile *archive, GbMember *stored, GbMemberFunc func, gpointer user_data,
                             GError **error)
{
  g_autoptr (GByteArray) packed = g_byte_array_new ();
  g_autoptr (GByteArray) ready = g_byte_array_new ();
  Stream stream = { archive, stored, .stream_left = stored->size_bytes, .packed = packed, .ready = ready };
  Chunk first;

  /* If the headers cannot be read, pass the member on as it is: @func then fails for that member only. */
  if (!take (&stream, stream.heads, sizeof stream.heads, NULL))
    return func (stored, user_data, error);
  stream.is_packed = stream.has_unused_heads = parse_chunk (&stream, gb_read_u32 (stream.heads + 4), &first);
  if (!stream.is_packed)
    g_byte_array_append (ready, stream.heads, sizeof stream.heads);
  return func (&(GbMember){ stored->name, stream.is_packed ? 0 : stored->size_bytes, .read = read_stream,
                            .state = &stream },
               user_data, error);
}
