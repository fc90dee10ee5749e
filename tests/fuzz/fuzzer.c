/* libFuzzer's entry points. It passes over options with two hyphens, so --target=NAME is ours. */
#include "tests/fuzz/gb-fuzz.h"
#include "tests/fuzz/gb-mutate.h"
#include "tests/support/gb-fixture.h"

#define TARGET_OPTION "--target="
#define WINDOW_BYTES 16
#define MAX_WINDOW_BITS 6

int LLVMFuzzerInitialize (int *argc, char ***argv);
int LLVMFuzzerTestOneInput (const guint8 *data, gsize size);
gsize LLVMFuzzerCustomMutator (guint8 *data, gsize size, gsize max_size, guint seed);
gsize LLVMFuzzerMutate (guint8 *data, gsize size, gsize max_size);

static const GbFuzzTarget *target;

int
LLVMFuzzerInitialize (int *argc, char ***argv)
{
  static char *own_arguments[2];

  for (int i = 1; i < *argc; i++)
    if (g_str_has_prefix ((*argv)[i], TARGET_OPTION))
      target = gb_fuzz_targets_find ((*argv)[i] + strlen (TARGET_OPTION));
  if (target == NULL)
    {
      g_printerr ("Give " TARGET_OPTION " with one of:");
      for (const GbFuzzTarget *const *known = gb_fuzz_targets_list (); *known != NULL; known++)
        g_printerr (" %s", (*known)->name);
      g_printerr ("\n");
      exit (2);
    }

  /* For the throw-away cache folder, and to make GLib's warnings fatal. */
  own_arguments[0] = (*argv)[0];
  gb_test_init (&(int){ 1 }, &(char **){ own_arguments });
  return 0;
}

int
LLVMFuzzerTestOneInput (const guint8 *data, gsize size)
{
  target->run (data, size);
  return 0;
}

/* Most of libFuzzer's changes move bytes, and it makes few in each run. Where that is wasteful, it is given
 * several small windows to change in place, and extreme numbers are put in others. */
gsize
LLVMFuzzerCustomMutator (guint8 *data, gsize size, gsize max_size, guint seed)
{
  if (!target->has_offsets || size < WINDOW_BYTES || seed % 4 == 0)
    return LLVMFuzzerMutate (data, size, max_size);

  g_autoptr (GRand) random = g_rand_new_with_seed (seed);

  for (guint n = 1U << g_rand_int_range (random, 0, MAX_WINDOW_BITS + 1); n > 0; n--)
    {
      const gsize start = g_rand_int (random) % (size - WINDOW_BYTES + 1);

      if (g_rand_boolean (random))
        gb_mutate_number (data, size, start, random);
      else
        LLVMFuzzerMutate (data + start, WINDOW_BYTES, WINDOW_BYTES);
    }
  return size;
}
