/* What can happen around an import ends in the right answer or a clear error. */
#include "model/store/gb-cache.h"
#include "tests/support/gb-fixture.h"
#include "tests/support/gb-program.h"

#include <signal.h>

#define QUESTION                                                                                             \
  "cli pivot story.etl --table 'CPU Usage (Sampled)' -k Process -k Stack -k CPU -d 'sum(Weight)' -d "        \
  "'max(TimeStamp)' --format csv"

/* A limit on file sizes fails writes as a full disk does. */
static void
test_full_disk (void)
{
  g_free (gb_fixture_save_story ());
  g_free (gb_program_run (0, "gzip < story.etl > t.gz"));
  gb_program_expect (1, "ulimit -f 100; " QUESTION, "story.etl: cannot write the store");
  gb_program_expect (1, "ulimit -f 100; cli info t.gz", "File too large");
  assert_text (gb_program_run (0, "find cache -type f"), "");
  gb_program_expect (0, QUESTION, "app.exe (100),,,600000000");
}

static void
die (double fraction, gpointer user_data)
{
  raise (SIGKILL);
}

static void
test_kill (void)
{
  g_autofree char *path = gb_test_path ("story.etl");

  if (g_test_subprocess ())
    gb_import_open (path, &(GbImportOptions){ .progress = die }, NULL);
  g_free (gb_fixture_save_story ());
  g_test_trap_subprocess (NULL, 0, 0);
  g_test_trap_assert_failed ();
  gb_program_expect (0, "cd cache/goldbar/stores; touch -d '1 minute ago' *; ls", ".partial-");
  gb_program_expect (0, QUESTION, "app.exe (100),,,600000000");
  assert_text (gb_program_run (0, "find cache -name '*partial*'"), "");
}

static void
run_another_import (double fraction, gpointer user_data)
{
  if (fraction == 0)
    gb_program_expect (0, "touch -d '1 minute ago' cache/goldbar/stores/*; " QUESTION,
                       "app.exe (100),,,600000000");
}

static void
test_two_programs (void)
{
  g_autofree char *path = gb_fixture_save_story ();
  g_autoptr (GbTrace) trace =
    gb_import_open (path, &(GbImportOptions){ .progress = run_another_import }, NULL);

  assert_counts (trace, "CPU", "0 = 1000\n1 = 1000\n");
  assert_text (gb_program_run (0, "rm -r cache; for i in 1 2 3 4 5 6; do " QUESTION
                                  " > out$i & done; wait; cat out? | grep -c 'app.exe (100),,,600000000'"),
               "6\n");
}

static void
change_file (double fraction, gpointer line)
{
  if (fraction == 0)
    g_free (gb_program_run (0, line));
}

static void
test_changing_trace (void)
{
  static const char *const changes[] = { "echo more >> story.etl", "truncate -s 70000 story.etl",
                                         "printf x | dd of=story.etl bs=1 seek=70000 conv=notrunc" };

  for (gsize i = 0; i < G_N_ELEMENTS (changes); i++)
    {
      g_autofree char *path = gb_fixture_save_story ();
      g_autoptr (GError) error = NULL;

      g_free (gb_program_run (0, "touch -d '1 hour ago' story.etl"));
      g_assert_null (gb_import_open (
        path, &(GbImportOptions){ .progress = change_file, .progress_data = (gpointer) changes[i] }, &error));
      assert_holds (error->message, "story.etl: the file");
      assert_holds (error->message, "while it was being read");
    }
  assert_text (gb_program_run (0, "find cache -type f"), "");
}

static void
test_edit_that_keeps_the_date (void)
{
  g_free (gb_fixture_save_story ());
  g_free (gb_program_run (0, "cli check story.etl; cp -p story.etl old; head -c 999 /dev/zero | dd "
                             "of=story.etl bs=1 seek=70000 conv=notrunc; touch -r old story.etl"));
  gb_program_expect (3, "cli check story.etl", "Damaged records");
}

/* Whatever byte of the store is wrong, the answer is right or the store is known to be damaged. */
static void
test_damaged_store (void)
{
  g_autofree char *path = gb_fixture_save_story ();
  g_autofree char *folder = gb_cache_get_folder ();
  g_autofree char *store_path = gb_cache_get_store_path (folder, path);
  g_autofree char *expected = gb_program_run (0, QUESTION);
  g_autoptr (GRand) random = g_rand_new_with_seed (5);
  g_autofree char *whole = NULL;
  gsize size;

  g_assert_true (g_file_get_contents (store_path, &whole, &size, NULL));
  for (int round = 0; round < 40; round++)
    {
      g_autofree char *damaged = g_memdup2 (whole, size);

      /* Most of a small store is unused zeros. */
      for (int n_flipped = 0; n_flipped <= round % 4;)
        {
          gint32 at = g_rand_int_range (random, 0, (gint32) size);

          if (whole[at] != 0 && ++n_flipped > 0)
            damaged[at] = (char) (damaged[at] ^ 1 << g_rand_int_range (random, 0, 8));
        }
      g_assert_true (g_file_set_contents_full (store_path, damaged,
                                               (gssize) (round % 10 == 9 ? size / 2 : size), 0, 0600, NULL));
      assert_text (gb_program_run (0, QUESTION), expected);
    }
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/mishaps/full-disk", test_full_disk);
  gb_test_add ("/mishaps/kill", test_kill);
  gb_test_add ("/mishaps/two-programs", test_two_programs);
  gb_test_add ("/mishaps/changing-trace", test_changing_trace);
  gb_test_add ("/mishaps/edit-that-keeps-the-date", test_edit_that_keeps_the_date);
  gb_test_add ("/mishaps/damaged-store", test_damaged_store);
  return gb_test_run ();
}
