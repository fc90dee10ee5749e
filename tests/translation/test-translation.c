#include <locale.h>

#include "model/base/gb-quantity.h"
#include "tests/support/gb-fixture.h"
#include "tests/support/gb-program.h"
#include "tests/translation/gb-german.h"

#define IN_GERMAN "export LC_ALL=" GB_GERMAN " LANGUAGE=de; "
#define SAMPLED "--table 'CPU Usage (Sampled)' "

static void
test_catalogues_are_complete (void)
{
  gb_program_expect (
    0, "'" SOURCE_ROOT "/po/refresh' --check >report 2>&1 || { cat report >&2; exit 1; }; cat report",
    "po/de.po: ");
}

static void
expect_delocalized (const char *typed, const char *plain)
{
  assert_text (gb_quantity_delocalize (typed), plain);
}

static void
test_numbers (void)
{
  expect_delocalized ("1,234.5 ms", "1234.5 ms");
  expect_delocalized ("1,5", "1,5");
  gb_german_generate ();
  g_assert_nonnull (setlocale (LC_NUMERIC, GB_GERMAN));
  assert_text (gb_format_real (-1234567.891, 2), "-1.234.567,89");
  g_assert_cmpstr (gb_format_describe_choice ("N2"), ==, "0,00");
  expect_delocalized ("1.234,5 ms", "1234.5 ms");
  expect_delocalized ("1,500", "1.500");
  expect_delocalized ("1.500 ms", "1500 ms");
  expect_delocalized ("1.5s", "1.5s");
  expect_delocalized ("0.250", "0.250");
  g_assert_false (gb_quantity_check_local ("1.500 s", NULL));
  g_assert_true (gb_quantity_check_local ("1,500 s", NULL));
  g_assert_true (gb_quantity_check_local ("1.5 s", NULL));

  /* Whatever is shown can be typed. */
  for (guint i = 0; i < 1000; i++)
    {
      gint64 time_us = g_test_rand_int_range (0, G_MAXINT32) >> g_test_rand_int_range (0, 31);
      g_autofree char *shown = gb_format_real ((double) time_us / 1000, time_us % 1000 == 0 ? 0 : 3);
      g_autofree char *typed = gb_quantity_delocalize (shown);
      gint64 time_ns = -1;

      g_assert_true (gb_time_parse (typed, GB_NS_PER_MS, &time_ns, NULL));
      g_assert_cmpint (time_ns, ==, time_us * GB_NS_PER_US);
    }
  setlocale (LC_NUMERIC, "C");
}

static void
test_people_get_german (void)
{
  gb_german_generate ();
  g_free (gb_fixture_save_story ());
  gb_program_expect (0, IN_GERMAN "cli --help", "Befehle:");
  gb_program_expect (0, IN_GERMAN "cli pivot story.etl " SAMPLED, "1.100,000000");
  gb_program_expect (0, IN_GERMAN "cli pivot story.etl " SAMPLED "--preset 'By CPU'", "Gesamt");
  gb_program_expect (2, IN_GERMAN "cli pivot story.etl --table Sampel", "am ähnlichsten ist");
  gb_program_expect (0, IN_GERMAN "cli report story.etl --format html", "Größte Prozesse");
  /* Options and queries keep the point. */
  gb_program_expect (0,
                     IN_GERMAN "cli pivot story.etl " SAMPLED
                               "-d 'sum(Count)' --range 0.1005s 1s --filter '[TimeStamp]:<0.2005s'",
                     " 200");
  gb_program_expect (0, IN_GERMAN "cli sql story.etl 'SELECT 1.5 * 3, description FROM sql_columns LIMIT 1'",
                     "4.5");
}

static void
test_scripts_get_the_same (void)
{
  static const char *const lines[] = {
    "for format in csv json; do for command in info check tables processes system symbols; do "
    "  cli $command demo.etl --format $format; done; done",
    "cli pivot demo.etl " SAMPLED "--format=json; cli pivot demo.etl " SAMPLED "-k Stack --format speedscope",
    "cli pivot demo.etl --table 'Thread States' --preset 'Open Waits' --format csv",
    "cli why demo.etl --thread 4388 --range 2s 3.068s --format json",
    "cli diff story.etl demo.etl " SAMPLED "-k Module --format csv",
    "cli sql demo.etl 'SELECT *, 0.5 FROM sql_columns' --format csv",
    "cli dump demo.etl --range 2s 2.1s",
    "for format in csv json jsonl; do cli report demo.etl --format $format; "
    "  cli report demo.etl -o report.$format && cat report.$format; done",
    "rm -rf out; cli export -i demo.etl -profile '" SOURCE_ROOT "/resources/catalog/disk.wpaProfile' "
    "-outputfolder out >/dev/null && grep -r . out | sort",
  };

  gb_german_generate ();
  g_free (gb_fixture_save_story ());
  g_free (gb_program_run (0, "cli demo demo.etl"));
  for (gsize i = 0; i < G_N_ELEMENTS (lines); i++)
    {
      g_autofree char *german_line = g_strconcat (IN_GERMAN, lines[i], NULL);
      /* German first, so that it is the one that builds the store. */
      g_autofree char *german = gb_program_run (0, german_line);
      g_autofree char *english = gb_program_run (0, lines[i]);

      g_assert_cmpuint (strlen (english), >, 200);
      g_assert_cmpstr (german, ==, english);
    }
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/translation/catalogues-are-complete", test_catalogues_are_complete);
  gb_test_add ("/translation/numbers", test_numbers);
  gb_test_add ("/translation/people-get-german", test_people_get_german);
  gb_test_add ("/translation/scripts-get-the-same", test_scripts_get_the_same);
  return gb_test_run ();
}
