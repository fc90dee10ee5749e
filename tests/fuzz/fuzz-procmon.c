/* The input is a Process Monitor log. */
#include "tests/formats/gb-pml-story.h"
#include "tests/fuzz/gb-fuzz-reader.h"
#include "tests/fuzz/gb-fuzz.h"

static gboolean
run (const guint8 *data, gsize size)
{
  return gb_fuzz_read ("procmon", data, size);
}

static void
add_seeds (GPtrArray *seeds)
{
  for (guint pointer_size = 4; pointer_size <= 8; pointer_size += 4)
    g_ptr_array_add (seeds, g_byte_array_free_to_bytes (gb_pml_story_write (pointer_size, NULL)));
}

const GbFuzzTarget gb_fuzz_procmon = { "procmon", run, add_seeds, 600, TRUE };
