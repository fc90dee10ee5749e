#include "tests/translation/gb-german.h"

#include "tests/support/gb-fixture.h"
#include "tests/support/gb-program.h"

void
gb_german_generate (void)
{
  g_autofree char *folder = gb_test_path ("locales");

  g_free (gb_program_run (0, "mkdir locales && localedef -i de_DE -f UTF-8 locales/" GB_GERMAN));
  g_setenv ("LOCPATH", folder, TRUE);
  g_unsetenv ("LANGUAGE");
}
