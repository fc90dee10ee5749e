#include "app/demo/gb-demo.h"
#include "tests/support/gb-driver.h"
#include "widgets/panes/gb-details-pane.h"

#define SLOW_START "explorer.exe waited 1.068 s for Scanner.exe"

static guint
count_tabs (GbWindow *window)
{
  return gb_workspace_get_tabs (gb_window_get_workspace (window))->len;
}

static gboolean
is_shown (GbWindow *window, const char *action)
{
  g_autoptr (GVariant) state = g_action_group_get_action_state (G_ACTION_GROUP (window), action);

  return g_variant_get_boolean (state);
}

static void
expect_details (const char *part)
{
  GtkWidget *scroller = adw_bin_get_child (gb_driver_find_type (GB_TYPE_DETAILS_PANE));
  GtkTextView *view = GTK_TEXT_VIEW (gtk_scrolled_window_get_child (GTK_SCROLLED_WINDOW (scroller)));
  g_autofree char *text = NULL;

  g_object_get (gtk_text_view_get_buffer (view), "text", &text, NULL);
  assert_holds (text, part);
}

static void
test_pointer (void)
{
  GbWindow *window = gb_driver_start_demo ();

  gb_driver_find ("· " SLOW_START);
  g_assert_false (is_shown (window, "show-issues"));
  gb_driver_click_on ("3 Issues");
  gb_driver_click_on (SLOW_START);
  gb_driver_expect_rows ("^Scanner.exe (2916): 3020 Scan Queue; ");
  expect_details ("held in the file-system filter scanfilter.sys");
  gb_driver_click (gb_driver_locate_row ("Scanner.exe (2916): 3020 Scan Queue", 100));
  gb_driver_get_graph (window);
  expect_details ("Wait Chain\nThread \tScanner.exe (2916): 3020 Scan Queue\n");
  gb_driver_click_on (SLOW_START);
  g_assert_cmpuint (count_tabs (window), ==, 2);
  gb_driver_send ("key alt+Left");
  g_assert_cmpuint (count_tabs (window), ==, 1);
  gb_driver_click_on ("3 Issues");
  g_assert_false (is_shown (window, "show-details"));
  gb_driver_close (window);
}

static void
test_keyboard (void)
{
  GbWindow *window = gb_driver_start_demo ();

  gb_driver_find ("3 Issues");
  gb_driver_send ("key ctrl+shift+y");
  expect_details (SLOW_START);
  gb_driver_send ("key Down Down");
  expect_details ("Likely heap leak in Browser.exe");
  g_assert_cmpuint (count_tabs (window), ==, 1);
  gb_driver_send ("key Return");
  gb_driver_expect_rows ("\nBrowser.exe!Element::AddListener; Count 69");
  expect_details ("Next Step");
  gb_driver_close (window);
}

static void
test_scrolls_to_hot_frame (void)
{
  g_autoptr (GbEtlWriter) writer = gb_fixture_new (NULL);
  guint64 frames[81] = { LIB + 1 };

  for (gsize i = 1; i + 1 < G_N_ELEMENTS (frames); i++)
    frames[i] = APP + i;
  gb_fixture_add_program (writer, AT (0), GB_OPCODE_OPENING_RUNDOWN, 100, 101, "app.exe");
  for (gint64 ms = 1; ms <= 1500; ms++)
    gb_fixture_add_sample (writer, AT (ms), 100, 101, frames);

  g_autofree char *path = gb_fixture_save (writer, "deep.etl");
  GbWindow *window = gb_driver_start (path, NULL);

  gb_driver_find ("1 Issue");
  gb_driver_send ("key ctrl+shift+y Return");
  gb_driver_expect_rows ("\nlib.dll!?; Count 1,");
  gb_driver_close (window);
}

static void
test_nothing_found (void)
{
  g_autofree char *path = gb_fixture_save_story ();
  GbWindow *window = gb_driver_start (path, NULL);

  gb_driver_find ("No Issues");
  gb_driver_send ("key ctrl+shift+y Return");
  gb_driver_find ("Nothing Stands Out");
  g_assert_cmpuint (count_tabs (window), ==, 1);
  gb_driver_close (window);
}

static void
test_lost_data (void)
{
  g_autoptr (GbEtlWriter) writer = gb_fixture_new (&(GbWriterOptions){ .lost_events = 1 });
  g_autofree char *path = gb_fixture_save (writer, "lost.etl");
  GbWindow *window = gb_driver_start (path, NULL);

  gb_driver_click_on ("1 Issue");
  gb_driver_click_on ("The recording lost data");
  gb_driver_focus (gb_driver_find ("Data was lost: analyse with care"));
  gb_driver_send ("key Escape");
  gb_driver_close (window);
}

static GbWindow *
start_wide (const char *path)
{
  GbWindow *window = gb_driver_start (NULL, NULL);

  gtk_window_set_default_size (GTK_WINDOW (window), 1400, 800);
  gb_window_open (window, path);
  return window;
}

static void
test_opens_with_room (void)
{
  g_autofree char *quiet = gb_fixture_save_story ();
  g_autofree char *demo = gb_test_path ("demo.etl");

  g_assert_true (gb_demo_write (demo, NULL));

  GbWindow *window = start_wide (demo);

  gb_driver_find (SLOW_START);
  gb_window_open (window, quiet);
  gb_driver_find ("No Issues");
  g_assert_false (is_shown (window, "show-issues"));

  /* Once hidden, it stays so. */
  gb_window_open (window, demo);
  gb_driver_find (SLOW_START);
  gb_driver_click_on ("3 Issues");
  gb_driver_close (window);
  window = start_wide (demo);
  gb_driver_find ("3 Issues");
  g_assert_false (is_shown (window, "show-issues"));
  gb_driver_close (window);
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/window-issues/pointer", test_pointer);
  gb_test_add ("/window-issues/keyboard", test_keyboard);
  gb_test_add ("/window-issues/scrolls-to-hot-frame", test_scrolls_to_hot_frame);
  gb_test_add ("/window-issues/nothing-found", test_nothing_found);
  gb_test_add ("/window-issues/lost-data", test_lost_data);
  gb_test_add ("/window-issues/opens-with-room", test_opens_with_room);
  return gb_test_run ();
}
