/* The input is a minidump. */
#include "import/formats/procmon/gb-minidump.h"
#include "tests/formats/gb-pml-story.h"
#include "tests/fuzz/gb-fuzz.h"

static gboolean
run (const guint8 *data, gsize size)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GbFile) file = gb_file_new_scratch (g_get_tmp_dir (), NULL);

  g_assert_true (gb_file_append (file, data, size, NULL));

  g_autoptr (GbMinidump) dump = gb_minidump_read (file, &error);

  g_assert_true ((dump == NULL) == (error != NULL));
  for (guint i = 0; dump != NULL && i < dump->modules->len; i++)
    {
      assert_utf8 (g_array_index (dump->modules, GbDumpModule, i).path);
      assert_utf8 (g_array_index (dump->modules, GbDumpModule, i).pdb_path);
    }
  return dump != NULL;
}

static void
add_seeds (GPtrArray *seeds)
{
  g_ptr_array_add (seeds, g_byte_array_free_to_bytes (gb_dump_write (300, gb_pml_story_guard_modules)));
}

const GbFuzzTarget gb_fuzz_minidump = { "minidump", run, add_seeds, 1000, TRUE };
