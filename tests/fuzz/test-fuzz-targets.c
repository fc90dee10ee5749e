/* Runs each fuzz target on its seeds and on seeded mutations of them. With -m thorough there are a hundred
 * times the rounds. */
#include "tests/fuzz/gb-fuzz.h"
#include "tests/fuzz/gb-mutate.h"
#include "tests/support/gb-fixture.h"

static gboolean
run (const GbFuzzTarget *target, GBytes *input)
{
  return target->run (g_bytes_get_data (input, NULL), g_bytes_get_size (input));
}

static void
test_target (gconstpointer data)
{
  const GbFuzzTarget *target = data;
  const guint n_rounds = target->n_quick_rounds * (g_test_thorough () ? 100 : 1);
  g_autoptr (GPtrArray) seeds = gb_fuzz_target_make_seeds (target);
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  guint n_accepted = 0;

  g_assert_cmpuint (seeds->len, >, 0);
  for (guint i = 0; i < seeds->len; i++)
    if (!run (target, seeds->pdata[i]))
      g_error ("seed %u of %s is refused", i, target->name);
  for (guint round = 0; round < n_rounds; round++)
    {
      g_autoptr (GBytes) input = gb_mutate (seeds->pdata[round % seeds->len], random);

      n_accepted += run (target, input);
    }

  /* Else the mutations would test only the first check, or none. */
  g_test_message ("%u of %u accepted", n_accepted, n_rounds);
  g_assert_cmpuint (n_accepted, >, 0);
  g_assert_cmpuint (n_accepted, <, n_rounds);
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  for (const GbFuzzTarget *const *target = gb_fuzz_targets_list (); *target != NULL; target++)
    {
      g_autofree char *path = g_strconcat ("/fuzz/targets/", (*target)->name, NULL);

      g_test_add_data_func (path, *target, test_target);
    }
  return gb_test_run ();
}
