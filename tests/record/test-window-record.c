/* Record in the window, against the stand-in for wpr.exe. */
#include "app/record/gb-record-instructions.h"
#include "app/window/gb-record-form.h"
#include "tests/record/gb-stand-in.h"
#include "tests/support/gb-driver.h"
#include "tests/support/gb-program.h"

static void
start_recording (GbWindow *window, const char *name)
{
  g_autofree char *path = gb_test_path (name);

  gb_driver_focus (window);
  gb_driver_send ("key F9");
  gtk_editable_set_text (
    GTK_EDITABLE (gtk_widget_get_ancestor (gb_driver_find ("Record to"), ADW_TYPE_ENTRY_ROW)), path);
  gb_driver_click_on ("Start");
  gb_driver_focus (gb_driver_find ("Stop and Save"));
}

static void
save_package (void)
{
  g_autofree char *package = gb_test_path ("first.wpapk");

  gb_driver_click_on ("Save as Package…");
  gb_driver_focus (gb_driver_find ("Save…"));
  g_assert_false (g_file_test (package, G_FILE_TEST_EXISTS));
  gb_driver_click_on ("Save…");
  gb_driver_choose_file (package);
  gb_driver_focus (gb_driver_find ("Package Saved"));
  gb_program_expect (0, "cli check first.wpapk", "Fit to analyse");
}

static void
test_record_and_open (void)
{
  g_autofree char *folder = g_path_get_dirname (g_getenv ("GOLDBAR_CLI"));
  g_autofree char *search_path = g_strconcat (folder, G_SEARCHPATH_SEPARATOR_S, g_getenv ("PATH"), NULL);

  g_setenv ("PATH", search_path, TRUE);
  gb_stand_in_set_up ();

  GbWindow *window = gb_driver_start (NULL, NULL);

  start_recording (window, "first.etl");
  gb_driver_type ("Now");
  gb_driver_send ("key Return");
  gb_driver_click_on ("Stop and Save");
  gb_driver_find ("Fit to analyse");
  gb_program_expect (0, "cat wpr/calls", "-marker|Now|");
  save_package ();
  gb_driver_click_on ("Open Recording");
  gb_driver_find ("first.etl");
  gb_driver_expect_rows ("^");

  /* Closing saves. */
  start_recording (window, "second.etl");

  gpointer recorder = gtk_widget_get_root (gb_driver_find ("Stop and Save"));

  g_object_add_weak_pointer (recorder, &recorder);
  gtk_window_close (recorder);
  while (g_atomic_pointer_get (&recorder) != NULL)
    gb_driver_rest ();
  gb_program_expect (0, "test -s second.etl && ls wpr", "calls\n");
  gb_driver_close (window);
}

static void
assert_command_stays_as_typed (void)
{
  static const char typed[] = "\"C:\\My Tools\\a.exe\" /c echo it's #1>C:\\ran.txt";
  GtkWidget *row = gtk_widget_get_ancestor (gb_driver_find ("Command to run; its end stops the recording"),
                                            ADW_TYPE_ENTRY_ROW);

  gtk_editable_set_text (GTK_EDITABLE (row), typed);

  g_autoptr (GbRecordPlan) plan =
    gb_record_form_make_plan (gb_driver_find_type (GB_TYPE_RECORD_FORM), TRUE, NULL);

  g_assert_cmpstr (plan->command[0], ==, "C:\\My Tools\\a.exe");
  g_assert_cmpstr (plan->typed_command, ==, typed);

  g_autofree char *steps = gb_record_write_instructions (plan, NULL);

  assert_holds (steps, typed);
}

static void
test_only_for_windows (void)
{
  g_unsetenv ("GOLDBAR_WPR");

  GbWindow *window = gb_driver_start (NULL, NULL);

  gb_driver_send ("key F9");

  GtkWidget *start = gb_driver_find ("Start");

  g_assert_true (gtk_widget_is_sensitive (start));
  assert_command_stays_as_typed ();
  adw_combo_row_set_selected (gb_driver_find_type (ADW_TYPE_COMBO_ROW), 3);
  gb_driver_find ("Start here: it shows which process grows, and which kind of leak to record next\nOnly "
                  "Windows can record this: copy the steps");
  g_assert_false (gtk_widget_is_sensitive (start));
  gtk_window_destroy (GTK_WINDOW (gtk_widget_get_root (start)));
  gb_driver_close (window);
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_driver_add_chooser_test ("/window-record/record-and-open", test_record_and_open);
  gb_test_add ("/window-record/only-for-windows", test_only_for_windows);
  return gb_test_run ();
}
