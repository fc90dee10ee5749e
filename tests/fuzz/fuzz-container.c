/* The input is a trace file, or an archive with one. */
#include "tests/fuzz/gb-fuzz-tables.h"
#include "tests/fuzz/gb-fuzz-trace.h"
#include "tests/fuzz/gb-fuzz.h"
#include "tests/symbols/gb-archive-writer.h"

static void
add_seeds (GPtrArray *seeds)
{
  static const GbWriterOptions variants[] = {
    { 0 },
    { .pointer_size = 4, .os_build = 7601, .clock = GB_WRITER_CLOCK_SYSTEM_TIME },
    { .is_ring = TRUE, .lost_events = 3, .clock = GB_WRITER_CLOCK_CYCLES },
    { .compressed = TRUE },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (variants); i++)
    g_ptr_array_add (seeds, gb_fuzz_trace_write (variants[i]));
  g_free (gb_archive_write ("seed.zip", "trace.etl", seeds->pdata[0], NULL));
  g_ptr_array_add (seeds, gb_fixture_read ("seed.zip"));
}

const GbFuzzTarget gb_fuzz_container = { "container", gb_fuzz_import, add_seeds, 150, .has_offsets = TRUE };
