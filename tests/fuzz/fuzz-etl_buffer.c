/* The input is an .etl file's header and one more buffer. So little is read several times as fast as a whole
 * file. */
#include "import/core/gb-cursor.h"
#include "tests/fuzz/gb-fuzz.h"

#define MOST_BYTES 4096

static gboolean
run (const guint8 *data, gsize size)
{
  return gb_fuzz_targets_find ("etl")->run (data, size);
}

static void
add_seeds (GPtrArray *seeds)
{
  g_autoptr (GPtrArray) files = gb_fuzz_target_make_seeds (gb_fuzz_targets_find ("etl"));

  for (guint i = 0; i < files->len; i++)
    {
      gsize size;
      const guint8 *data = g_bytes_get_data (files->pdata[i], &size);
      const guint32 header_bytes = gb_read_u32 (data);

      /* Each buffer starts with its size. */
      for (gsize at = header_bytes; at < size && gb_read_u32 (data + at) <= MOST_BYTES - header_bytes;
           at += gb_read_u32 (data + at))
        {
          GByteArray *seed = g_byte_array_append (g_byte_array_new (), data, header_bytes);

          g_ptr_array_add (seeds, g_byte_array_free_to_bytes (
                                    g_byte_array_append (seed, data + at, gb_read_u32 (data + at))));
        }
    }
}

const GbFuzzTarget gb_fuzz_etl_buffer = { "etl_buffer", run, add_seeds, 200, .has_offsets = TRUE };
