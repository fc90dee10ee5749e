/* The three main jobs with no pointer. After each step, the focus must be where it can be seen. */
#include "tests/support/gb-driver.h"
#include "widgets/chart/gb-chart.h"

#define MOST_TAB_STOPS 400

static GBytes *
photograph (GtkWidget *widget)
{
  g_autoptr (GdkTexture) texture = gb_driver_photograph (widget, 8);

  return gdk_texture_save_to_png_bytes (texture);
}

/* The focused widget must look different without the focus. */
static void
expect_visible_focus (GbWindow *window)
{
  GtkWidget *focus = gtk_window_get_focus (GTK_WINDOW (window));

  g_assert_nonnull (focus);
  gtk_window_set_focus_visible (GTK_WINDOW (window), TRUE);

  g_autoptr (GBytes) with = photograph (focus);

  gtk_window_set_focus (GTK_WINDOW (window), NULL);

  g_autoptr (GBytes) without = photograph (focus);

  if (g_bytes_equal (with, without))
    g_test_fail_printf ("the focus on a %s cannot be seen", G_OBJECT_TYPE_NAME (focus));
  gtk_window_set_focus (GTK_WINDOW (window), focus);
}

static void
press (GbWindow *window, const char *keys, const char *rows)
{
  gb_driver_send ("key %s", keys);
  gb_driver_expect_rows (rows);
  gb_driver_get_graph (window);
  expect_visible_focus (window);
}

static void
test_drill_into_a_hot_stack (void)
{
  g_autofree char *path = gb_fixture_save_story ();
  GbWindow *window = gb_driver_start (path, NULL);

  press (window, "ctrl+t", "Total; Count 2,000");
  press (window, "Home Right Right Right Right Right Right Right", "\nnet.dll!?; Count 400;");
  press (window, "alt+Up", "Total; Count 400;");
  press (window, "alt+Home", "Total; Count 2,000");
  press (window, "ctrl+h Right", "Total; Count 2,000");
  press (window, "ctrl+l", "Total; Count 2,000");
  press (window, "ctrl+shift+j", "Total; Count 2,000");
  press (window, "ctrl+j Up", "Total; Count 2,000");
  gb_driver_close (window);
}

static void
test_follow_a_wait (void)
{
  GbWindow *window = gb_driver_start_demo ();

  gb_driver_send ("key ctrl+r");
  gb_driver_type ("2");
  gb_driver_send ("key Tab");
  gb_driver_type ("3.068\n");
  gb_driver_find ("Selection: 2.000 s to 3.068 s (1.068 s)");
  expect_visible_focus (window);
  press (window, "ctrl+d", "^Scanner.exe (2916): 3020 Scan Queue; ");
  press (window, "ctrl+t Home Down", "\nRunning; Duration (in view) 59");
  press (window, "ctrl+u", "^Scanner.exe (2916); Count 59");
  press (window, "Right asterisk", "scanengine.dll!");
  press (window, "alt+Left", "\nWaiting: Network; ");
  press (window, "ctrl+j Down Right", "\nWaiting: Network; ");
  gb_driver_close (window);
}

static void
choose_file (const char *mnemonic, const char *path)
{
  gb_driver_send ("key alt+p");
  gb_driver_find ("Save Startup Profile");
  gb_driver_send ("key %s", mnemonic);
  gb_driver_choose_file (path);
}

static void
save_and_apply_a_profile (void)
{
  g_autofree char *trace = gb_fixture_save_story ();
  g_autofree char *profile = gb_test_path ("late.wpaProfile");
  GbWindow *window = gb_driver_start (trace, NULL);

  gb_driver_expect_rows ("Total; Count 2,000");
  gb_driver_send ("key ctrl+shift+f");
  expect_visible_focus (window);
  gb_driver_type ("[Process Name]:=\"Idle\"\n");
  gb_driver_expect_rows ("Total; Count 1,100");
  choose_file ("e", profile);
  gb_driver_find ("Profile exported");
  gb_driver_focus (window);
  expect_visible_focus (window);
  gb_driver_close (window);

  window = gb_driver_start_demo ();
  choose_file ("a", profile);
  gb_driver_find ("Profile applied");
  gb_driver_focus (window);
  press (window, "Down", "Total; Count 20,712");
  gb_driver_close (window);
}

/* GTK's file chooser leaks, so it gets a process of its own in which leaks are not counted. */
static void
test_save_and_apply_a_profile (void)
{
  g_setenv ("LSAN_OPTIONS", "detect_leaks=0", TRUE);
  g_test_trap_subprocess ("/keyboard/save-and-apply-a-profile/subprocess", 0,
                          G_TEST_SUBPROCESS_INHERIT_STDERR);
  g_test_trap_assert_passed ();
}

static void
test_tab_goes_round (void)
{
  g_autofree char *path = gb_fixture_save_story ();
  GbWindow *window = gb_driver_start (path, NULL);
  g_autoptr (GHashTable) types = g_hash_table_new (NULL, NULL);

  gb_driver_expect_rows ("Total; Count 2,000");

  GtkWidget *first = gtk_window_get_focus (GTK_WINDOW (window));

  for (guint stop = 0; stop == 0 || gtk_window_get_focus (GTK_WINDOW (window)) != first; stop++)
    {
      g_assert_cmpuint (stop, <, MOST_TAB_STOPS);
      gb_driver_send ("key Tab");

      GtkWidget *focus = gtk_window_get_focus (GTK_WINDOW (window));

      if (focus != NULL && g_hash_table_add (types, G_OBJECT_GET_CLASS (focus)))
        expect_visible_focus (window);
    }
  g_assert_true (g_hash_table_contains (types, g_type_class_peek (GB_TYPE_CHART)));
  g_assert_true (g_hash_table_contains (types, g_type_class_peek (GTK_TYPE_LIST_BOX_ROW)));
  gb_driver_close (window);
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/keyboard/drill-into-a-hot-stack", test_drill_into_a_hot_stack);
  gb_test_add ("/keyboard/follow-a-wait", test_follow_a_wait);
  gb_test_add ("/keyboard/save-and-apply-a-profile", test_save_and_apply_a_profile);
  gb_test_add ("/keyboard/save-and-apply-a-profile/subprocess", save_and_apply_a_profile);
  gb_test_add ("/keyboard/tab-goes-round", test_tab_goes_round);
  return gb_test_run ();
}
