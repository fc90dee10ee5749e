#include "app/window/gb-compare-page.h"
#include "app/window/gb-folder-row.h"
#include "tests/support/gb-driver.h"
#include "tests/support/gb-program.h"

static void
save_trace (const char *name, int n_samples)
{
  g_autoptr (GbEtlWriter) writer = gb_fixture_new (&(GbWriterOptions){ .n_cpus = 1 });

  gb_fixture_add_program (writer, AT (0), GB_OPCODE_OPENING_RUNDOWN, 100, 101, "app.exe");
  for (int ms = 1; ms <= n_samples; ms++)
    gb_fixture_add_sample (writer, AT (ms), 100, 101, FRAMES (APP));
  g_free (gb_fixture_save (writer, name));
}

static void
assert_first (const char *name)
{
  GtkSelectionModel *rows = gtk_column_view_get_model (gb_driver_find_type (GTK_TYPE_COLUMN_VIEW));
  g_autoptr (GbFolderRow) row = g_list_model_get_item (G_LIST_MODEL (rows), 0);

  g_assert_cmpstr (row->texts[GB_FOLDER_TRACE], ==, name);
}

static void
test_sort_and_compare (void)
{
  g_autofree char *folder = gb_test_path ("all");

  g_mkdir_with_parents (folder, 0700);
  save_trace ("all/a.etl", 100);
  save_trace ("all/b.etl", 300);
  g_free (gb_test_write ("all/c.etl", "not a trace", -1));
  g_free (gb_program_run (0, "cd all; echo text >notes.txt; gzip <notes.txt >d.gz"));

  GbWindow *window = gb_driver_start (NULL, NULL);

  gb_window_open (window, folder);
  gb_driver_find ("4 traces");
  gb_driver_find ("Not read");
  assert_first ("a.etl");
  gb_driver_click_on ("Length");
  assert_first ("b.etl");
  gb_driver_click_on ("CPU Time");
  gb_driver_find ("400 ms");
  gb_driver_send ("key alt+n");
  gb_driver_find ("None has a rare finding, or far more CPU use than the rest.");
  gb_driver_send ("key alt+e");
  gb_driver_find ("None is in more than one trace.");
  gb_driver_send ("key alt+a");
  gb_driver_click_on ("b.etl");
  gb_driver_send ("keydown ctrl");
  gb_driver_click_on ("a.etl");
  gb_driver_send ("keyup ctrl");
  gb_driver_click_on ("Compare the Two Selected Traces; the Upper Is the Baseline");

  GbWindow *other = GB_WINDOW (gtk_widget_get_root (gb_driver_find_type (GB_TYPE_COMPARE_PAGE)));

  g_assert_true (other != window);
  g_assert_cmpstr (gtk_window_get_title (GTK_WINDOW (other)), ==, "b.etl");
  gb_driver_expect_rows ("app.exe");
  gb_window_close_at_once (other);
  gb_driver_close (window);
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/window-folder/sort-and-compare", test_sort_and_compare);
  return gb_test_run ();
}
