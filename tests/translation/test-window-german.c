#include <locale.h>

#include "config.h"
#include "model/session/gb-view-csv.h"
#include "tests/support/gb-driver.h"
#include "tests/translation/gb-german.h"

/* What the window writes for other programs: its first graph as CSV, and its profile. */
static char *
write_files (GbWindow *window)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (GbDataWriter) csv = gb_data_writer_new (GB_DATA_CSV, text);
  g_autoptr (GbProfile) profile = gb_workspace_save (gb_window_get_workspace (window), GB_SAVE_FOR_ANY_TRACE);
  g_autofree char *path = gb_test_path ("saved.wpaProfile");
  g_autofree char *xml = NULL;

  gb_view_csv_write (gb_graph_get_view (gb_driver_get_graph (window)), csv);
  g_assert_true (gb_profile_save (profile, path, NULL));
  g_assert_true (g_file_get_contents (path, &xml, NULL, NULL));
  return g_strconcat (text->str, xml, NULL);
}

static void
test_german (void)
{
  g_autofree char *path = gb_fixture_save_story ();

  gb_german_generate ();
  g_setenv ("LC_ALL", GB_GERMAN, TRUE);
  g_assert_nonnull (setlocale (LC_ALL, ""));
  bindtextdomain (GETTEXT_PACKAGE, BUILD_ROOT "/po");
  textdomain (GETTEXT_PACKAGE);

  GbWindow *window = gb_driver_start (path, NULL);

  gb_driver_expect_rows ("Gesamt; Count 2.000; Weight (in view) 2.000 ms;");
  gb_driver_find ("Graphen-Explorer");
  gb_driver_find ("Hauptmenü");
  gb_driver_find ("By Process and Stack");
  gb_driver_send ("key ctrl+r");
  gb_driver_type ("0,25");
  gb_driver_send ("key Tab");
  gb_driver_type ("750000 us\n");
  gb_driver_find ("Auswahl: 0,250 s bis 0,750 s (500 ms)");
  gb_driver_send ("key ctrl+shift+f");
  gb_driver_type ("[TimeStamp]:<0.1005s\n");
  gb_driver_expect_rows ("Gesamt; Count 200; Weight (in view) 200 ms");

  g_autofree char *german = write_files (window);

  assert_holds (german, ",100.000000,");
  assert_holds (german, "0.1005s");
  setlocale (LC_ALL, "C.UTF-8");
  assert_text (write_files (window), german);
  gb_driver_close (window);
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/german/window", test_german);
  return gb_test_run ();
}
