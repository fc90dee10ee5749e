/* write-seeds FOLDER: writes each target's seeds to FOLDER/NAME/. */
#include "tests/fuzz/gb-fuzz.h"
#include "tests/support/gb-fixture.h"

static gboolean
write_seeds (const GbFuzzTarget *target, const char *root, GError **error)
{
  g_autoptr (GPtrArray) seeds = gb_fuzz_target_make_seeds (target);
  g_autofree char *folder = g_build_filename (root, target->name, NULL);

  g_mkdir_with_parents (folder, 0777);
  for (guint i = 0; i < seeds->len; i++)
    {
      g_autofree char *path = g_strdup_printf ("%s/seed-%u", folder, i);
      gsize size;
      const char *data = g_bytes_get_data (seeds->pdata[i], &size);

      if (!g_file_set_contents (path, data, (gssize) size, error))
        return FALSE;
    }
  return TRUE;
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;

  if (argc != 2)
    {
      g_printerr ("Usage: %s FOLDER\n", argv[0]);
      return 2;
    }
  /* The writers work in a test's folder. */
  gb_test_init (&argc, &argv);
  for (const GbFuzzTarget *const *target = gb_fuzz_targets_list (); *target != NULL; target++)
    if (!write_seeds (*target, argv[1], &error))
      {
        g_printerr ("%s\n", error->message);
        return 1;
      }
  return 0;
}
