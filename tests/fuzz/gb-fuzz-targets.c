#include "tests/fuzz/gb-fuzz-names.h"
#include "tests/fuzz/gb-fuzz.h"

/* Each is defined in its own fuzz-NAME.c, which meson.build lists. */
#define DECLARE(name) extern const GbFuzzTarget gb_fuzz_##name;
#define LIST(name) &gb_fuzz_##name,

GB_FUZZ_FOR_EACH_NAME (DECLARE)

const GbFuzzTarget *const *
gb_fuzz_targets_list (void)
{
  static const GbFuzzTarget *const targets[] = { GB_FUZZ_FOR_EACH_NAME (LIST) NULL };

  return targets;
}

const GbFuzzTarget *
gb_fuzz_targets_find (const char *name)
{
  const GbFuzzTarget *const *target = gb_fuzz_targets_list ();

  while (*target != NULL && !g_str_equal ((*target)->name, name))
    target++;
  return *target;
}

GPtrArray *
gb_fuzz_target_make_seeds (const GbFuzzTarget *target)
{
  GPtrArray *seeds = g_ptr_array_new_with_free_func ((GDestroyNotify) g_bytes_unref);

  target->add_seeds (seeds);
  return seeds;
}
