#include "tests/formats/gb-diagsession-writer.h"

#include <gsf/gsf.h>
#include <zlib.h>

#include "app/demo/gb-etl-writer.h"
#include "tests/etl/gb-lz77-huffman-encode.h"

#define CHUNKS_PER_BLOCK 3

static void
put_u32 (GByteArray *out, guint32 value)
{
  guint8 bytes[4];

  gb_etl_store (bytes, value, sizeof bytes);
  g_byte_array_append (out, bytes, sizeof bytes);
}

static void
put_chunk (GByteArray *out, const guint8 *data, gsize size)
{
  g_autoptr (GByteArray) packed = g_byte_array_new ();

  gb_lz77_huffman_encode (data, size, packed);
  if (packed->len >= size)
    g_byte_array_append (g_byte_array_set_size (packed, 0), data, size);
  put_u32 (out, crc32 (0, data, size));
  put_u32 (out, size);
  put_u32 (out, crc32 (0, packed->data, packed->len));
  put_u32 (out, packed->len);
  g_byte_array_append (out, packed->data, packed->len);
}

static void
add_stream (GsfOutfile *folder, const char *name, const void *data, gsize size, gsize chunk_bytes)
{
  GsfOutput *stream = gsf_outfile_new_child (folder, name, FALSE);
  g_autoptr (GByteArray) out = g_byte_array_append (g_byte_array_new (), data, chunk_bytes == 0 ? size : 0);

  for (gsize at = 0; chunk_bytes > 0 && at < size;)
    {
      const gsize end = MIN (size, at + CHUNKS_PER_BLOCK * chunk_bytes);
      const guint block_at = out->len;

      put_u32 (out, end - at);
      put_u32 (out, 0);
      for (; at < end; at += chunk_bytes)
        put_chunk (out, (const guint8 *) data + at, MIN (chunk_bytes, end - at));
      gb_etl_store (out->data + block_at + 4, out->len - block_at - 8, 4);
    }
  g_assert_true (gsf_output_write (stream, out->len, out->data));
  g_assert_true (gsf_output_close (stream));
  g_object_unref (stream);
}

GBytes *
gb_diagsession_write (GBytes *trace, gsize chunk_bytes, guint n_others)
{
  static const char metadata[] = "<?xml version=\"1.0\"?><Package><Content/></Package>";
  GsfOutput *file = gsf_output_memory_new ();
  GsfOutfile *root = gsf_outfile_msole_new (file);
  GsfOutput *folder = gsf_outfile_new_child (root, "E3", TRUE);

  add_stream (root, "metadata.xml", metadata, strlen (metadata), 0);
  add_stream (root, "E1", "{}", 2, chunk_bytes);
  add_stream (root, "E2", g_bytes_get_data (trace, NULL), g_bytes_get_size (trace), chunk_bytes);
  for (guint i = 1; i <= n_others; i++)
    {
      g_autofree char *name = g_strdup_printf ("F%u", i);

      add_stream (GSF_OUTFILE (folder), name, "MZ", 2, chunk_bytes);
    }
  g_assert_true (gsf_output_close (folder));
  g_object_unref (folder);
  g_assert_true (gsf_output_close (GSF_OUTPUT (root)));
  g_object_unref (root);

  GBytes *bytes =
    g_bytes_new (gsf_output_memory_get_bytes (GSF_OUTPUT_MEMORY (file)), gsf_output_size (file));

  g_object_unref (file);
  return bytes;
}
