#include "tests/support/gb-driver.h"

static void
hand_on (void)
{
  g_autofree char *trace = gb_fixture_save_story ();
  g_autofree char *package = gb_test_path ("case.wpapk");
  GbWindow *window = gb_driver_start (trace, NULL);

  gb_driver_expect_rows ("tool.exe (200);");
  gb_timeline_zoom_to (gb_graph_get_timeline (gb_driver_get_graph (window)), (GbRange){ MS (400), MS (900) });
  gb_driver_get_graph (window);
  gb_driver_click (gb_driver_locate_row ("tool.exe (200)", 100));

  const guint64 row = gb_graph_get_cursor (gb_driver_get_graph (window));

  gb_driver_send ("key alt+b");
  gb_driver_focus (gb_driver_find ("Note"));
  gb_driver_type ("Suspect");
  gb_driver_send ("key Tab");
  gb_driver_type ("It starts late");
  gb_driver_click_on ("Save");
  gb_driver_find ("0.400000 s to 0.900000 s · tool.exe (200)");
  gb_driver_focus (window);
  gb_driver_send ("key ctrl+shift+s");
  gb_driver_click_on ("Save…");
  g_autofree char *typed = gb_test_path ("case");

  gb_driver_choose_file (typed);
  gb_driver_find ("Package saved");
  g_assert_cmpint (g_unlink (trace), ==, 0);
  gb_driver_focus (window);
  gb_driver_send ("key ctrl+shift+s");
  gb_driver_focus (gb_driver_find ("Could Not Save the Package"));
  gb_driver_send ("key Escape");
  gb_driver_close (window);

  window = gb_driver_start (package, NULL);
  gb_driver_expect_rows ("tool.exe (200);");
  g_assert_cmpint (gb_timeline_get (gb_graph_get_timeline (gb_driver_get_graph (window)))->range.start_ns, ==,
                   MS (400));

  const GbSelection *selection = gb_graph_get_selection (gb_driver_get_graph (window));

  g_assert_false (gb_selection_has (selection, row));
  gb_driver_click_on ("It starts late");
  while (!gb_selection_has (selection, row))
    gb_driver_rest ();
  g_assert_cmpuint (gb_workspace_get_tabs (gb_window_get_workspace (window))->len, ==, 1);
  gb_driver_click_on ("Remove Bookmark");
  gb_driver_click_on ("Remove");
  gb_driver_find ("Select a time or a row, and add a bookmark to come back to it.");
  gb_driver_close (window);
}

/* GTK's file chooser leaks, so it gets a process of its own in which leaks are not counted. */
static void
test_hand_on (void)
{
  g_setenv ("LSAN_OPTIONS", "detect_leaks=0", TRUE);
  g_test_trap_subprocess ("/sharing/hand-on/subprocess", 0, G_TEST_SUBPROCESS_INHERIT_STDERR);
  g_test_trap_assert_passed ();
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/sharing/hand-on", test_hand_on);
  gb_test_add ("/sharing/hand-on/subprocess", hand_on);
  return gb_test_run ();
}
