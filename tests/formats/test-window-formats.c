/* Logs and captures in the real window, with real keys and clicks. */
#include "tests/formats/gb-packet-writer.h"
#include "tests/support/gb-driver.h"

static gboolean
can_add_dump (GbWindow *window)
{
  return g_action_group_get_action_enabled (G_ACTION_GROUP (window), "add-dump");
}

static void
test_dump (void)
{
  g_autofree char *log = gb_test_write_bytes ("log.pml", gb_pml_story_write (8, NULL));
  g_autofree char *dump = gb_test_write_bytes ("guard.dmp", gb_dump_write (300, gb_pml_story_guard_modules));
  GbWindow *window = gb_driver_start (log, NULL);

  gb_driver_expect_rows ("^app.exe (100);");
  g_assert_true (can_add_dump (window));

  g_autoptr (GbWorkspace) before = g_object_ref (gb_window_get_workspace (window));

  gb_window_open_with_dumps (window, log, (char *[]){ dump, NULL });
  while (gb_window_get_workspace (window) == before)
    g_main_context_iteration (NULL, TRUE);
  gb_driver_expect_rows ("^app.exe (100);");
  assert_rows (gb_workspace_get_trace (gb_window_get_workspace (window)), SAMPLED, "Module",
               "lib.dll\nengine.dll\nntoskrnl.exe\n");
  gb_driver_close (window);
}

static void
test_packets (void)
{
  g_autofree char *path =
    gb_test_write_bytes ("capture.etl", g_bytes_unref_to_array (gb_packet_story_write ()));
  GbWindow *window = gb_driver_start (path, NULL);

  gb_driver_expect_rows ("^10.0.0.1:50000 <-> 10.0.0.2:443;");
  g_assert_false (can_add_dump (window));
  gb_driver_close (window);
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/window-formats/dump", test_dump);
  gb_test_add ("/window-formats/packets", test_packets);
  return gb_test_run ();
}
