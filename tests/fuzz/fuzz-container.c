/* The input is a trace file, or an archive with one; or two files of one recording, with SEPARATOR between
 * them. */
#include "tests/fuzz/gb-fuzz-tables.h"
#include "tests/fuzz/gb-fuzz-trace.h"
#include "tests/fuzz/gb-fuzz.h"
#include "tests/symbols/gb-archive-writer.h"

#define SEPARATOR "-- next file --"

static gboolean
run (const guint8 *data, gsize size)
{
  const guint8 *separator = size > 0 ? memmem (data, size, SEPARATOR, strlen (SEPARATOR)) : NULL;

  if (separator == NULL)
    return gb_fuzz_import (data, size);

  const guint8 *second = separator + strlen (SEPARATOR);
  g_autofree char *folder = gb_test_path ("pair");

  g_free (gb_test_write ("pair/first.etl", data, separator - data));
  g_free (gb_test_write ("pair/second.etl", second, data + size - second));
  return gb_fuzz_import_path (folder);
}

static GBytes *
write_pair (GbWriterOptions second_options)
{
  GByteArray *pair = g_bytes_unref_to_array (gb_fuzz_trace_write ((GbWriterOptions){ .compressed = TRUE }));
  g_autoptr (GBytes) second = gb_fuzz_trace_write (second_options);

  g_byte_array_append (pair, (const guint8 *) SEPARATOR, strlen (SEPARATOR));
  g_byte_array_append (pair, g_bytes_get_data (second, NULL), g_bytes_get_size (second));
  return g_byte_array_free_to_bytes (pair);
}

static GBytes *
gzip (GBytes *file)
{
  g_autoptr (GZlibCompressor) compressor = g_zlib_compressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP, -1);
  const gsize size = g_bytes_get_size (file);
  guint8 *packed = g_malloc (size);
  gsize n_read, n_written;

  g_assert_cmpint (g_converter_convert (G_CONVERTER (compressor), g_bytes_get_data (file, NULL), size, packed,
                                        size, G_CONVERTER_INPUT_AT_END, &n_read, &n_written, NULL),
                   ==, G_CONVERTER_FINISHED);
  return g_bytes_new_take (packed, n_written);
}

static void
add_seeds (GPtrArray *seeds)
{
  static const GbWriterOptions variants[] = {
    { 0 },
    { .pointer_size = 4, .os_build = 7601, .clock = GB_WRITER_CLOCK_SYSTEM_TIME },
    { .is_ring = TRUE, .lost_events = 3, .clock = GB_WRITER_CLOCK_CYCLES },
    { .compressed = TRUE },
    { .compressed = TRUE, .method = GB_WRITER_LZNT1 },
    { .compressed = TRUE, .method = GB_WRITER_LZ77_HUFFMAN },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (variants); i++)
    g_ptr_array_add (seeds, gb_fuzz_trace_write (variants[i]));
  g_ptr_array_add (seeds, gb_fuzz_trace_write_resources (variants[0]));
  g_ptr_array_add (seeds, gb_fuzz_trace_write_resources (variants[1]));
  g_ptr_array_add (seeds, write_pair ((GbWriterOptions){ .compressed = TRUE, .delay_ns = MS (100) }));
  g_ptr_array_add (seeds,
                   write_pair ((GbWriterOptions){ .compressed = TRUE, .delay_ns = MS (100), .reboot_s = 1 }));
  g_ptr_array_add (seeds, gzip (seeds->pdata[0]));
  g_free (gb_archive_write ("seed.zip", "trace.etl", seeds->pdata[0], NULL));
  g_ptr_array_add (seeds, gb_fixture_read ("seed.zip"));
}

const GbFuzzTarget gb_fuzz_container = { "container", run, add_seeds, 60, .has_offsets = TRUE };
