/* Logs and captures in the real window, with real keys and clicks. */
#include "app/window/gb-settings.h"
#include "app/window/gb-window-private.h"
#include "app/window/gb-workspace-view-private.h"
#include "model/session/gb-bookmark.h"
#include "model/session/gb-bookmarks.h"
#include "tests/formats/gb-evtx-writer.h"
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

static void
expect_start (GbWindow *window, const GbWorkspace *before, gint64 unix_s)
{
  while (gb_window_get_workspace (window) == before)
    gb_driver_rest ();
  gb_driver_expect_rows ("02:04:59");
  g_assert_cmpint (
    gb_trace_get_info (gb_workspace_get_trace (gb_window_get_workspace (window)))->start_unix_ns, ==,
    unix_s * GB_NS_PER_S);
}

static void
test_text_log (void)
{
  const gint64 start_in_2019_s = 1557360299;
  g_autofree char *path = gb_test_write (
    "syslog", "May  9 02:04:59 box app[20]: first words\nMay  9 02:05:00 box app[20]: two\n", -1);
  GbWindow *window = gb_driver_start (path, NULL);

  gb_driver_expect_rows ("first words");

  g_autoptr (GbWorkspace) before = g_object_ref (gb_window_get_workspace (window));

  gb_driver_send ("key alt+y");
  gb_driver_focus (gb_driver_find_type (ADW_TYPE_MESSAGE_DIALOG));
  gb_driver_type ("2019\t+");
  gb_driver_find ("“+” is no time zone; give one such as UTC, +02:00, Europe/Berlin or local");
  gb_driver_type ("2\n");
  expect_start (window, before, start_in_2019_s);
  gb_driver_close (window);

  window = gb_driver_start (path, NULL);
  expect_start (window, NULL, start_in_2019_s);
  gb_driver_close (window);
}

static void
wait_for_another (GbWindow *window, GbWorkspace *before)
{
  while (gb_window_get_workspace (window) == before)
    gb_driver_rest ();
  g_object_unref (before);
  gb_driver_expect_rows ("Total");
  gb_driver_focus (window);
}

static const GbJoinedFile *
get_second_file (GbWindow *window)
{
  return gb_joined_get_file (gb_trace_get_joined (gb_workspace_get_trace (gb_window_get_workspace (window))),
                             1);
}

/* Selects the one sample at @time, and matches it. */
static void
match_sample (GbWindow *window, const char *file, const char *time)
{
  GbGraph *graph = gb_driver_get_graph (window);
  g_autoptr (GbPreset) preset = gb_fixture_make_preset ("Trace File", "Count");
  g_autofree char *filter =
    g_strdup_printf ("[Trace File]:=\"%s\" AND [TimeStamp]:=%s AND [CPU]:=0", file, time);
  g_autofree char *row = g_strconcat ("^", file, "; Count 1", NULL);

  gb_preset_add_filter (preset, &gb_table_sampled, filter, TRUE);
  gb_graph_set_preset (graph, preset);
  gb_driver_expect_rows (row);
  gb_selection_set (gb_graph_begin_select (graph),
                    gb_outline_get_line (gb_fixture_settle (graph)->outline, 0).path, TRUE);
  gb_graph_end_select (graph);
  gb_fixture_settle (graph);
  gb_driver_send ("key alt+e");
}

static void
test_several_files (void)
{
  g_autofree char *story = gb_fixture_save_story ();
  g_autoptr (GbEtlWriter) writer = gb_fixture_new (&(GbWriterOptions){ .delay_ns = MS (60000) });

  gb_write_machine (writer, AT (0), "SERVER", 9);
  gb_fixture_add_program (writer, AT (0), GB_OPCODE_OPENING_RUNDOWN, 500, 501, "server.exe");
  gb_fixture_add_sample (writer, AT (10), 500, 501, FRAMES (APP));

  g_autofree char *late = gb_fixture_save (writer, "late.etl");
  g_autofree char *name = g_path_get_basename (story);
  GbWindow *window = gb_driver_start (story, NULL);

  gb_driver_expect_rows ("Total");
  GbWorkspace *before = g_object_ref (gb_window_get_workspace (window));

  gb_tab_set_title (gb_workspace_get_current (before), "Mine");
  gb_driver_send ("key alt+a");
  gb_driver_choose_file (late);
  gb_driver_click_on ("Add Anyway");
  wait_for_another (window, before);

  before = g_object_ref (gb_window_get_workspace (window));
  gb_driver_send ("key alt+shift+a");
  gb_driver_focus (gb_driver_find ("Shift: late.etl"));
  gb_driver_type ("-1min");
  gb_driver_send ("key Return");
  wait_for_another (window, before);
  g_assert_cmpint (get_second_file (window)->range.start_ns, ==, 0);

  before = g_object_ref (gb_window_get_workspace (window));
  match_sample (window, "late.etl", "10ms");
  match_sample (window, name, "250ms");
  wait_for_another (window, before);
  gb_driver_find ("late.etl moved by +0.24s");
  g_assert_cmpint (get_second_file (window)->alignment, ==, GB_ALIGNMENT_MATCH);
  for (guint i = 0; i < 2; i++)
    {
      before = g_object_ref (gb_window_get_workspace (window));
      gb_driver_send ("key alt+shift+e");
      wait_for_another (window, before);
      g_assert_cmpint (get_second_file (window)->range.start_ns, ==, i * MS (240));
    }
  gb_driver_close (window);

  /* The same two files, as a drop gives them, come back with their shift and their tabs. */
  window = gb_driver_start (NULL, NULL);
  gb_window_add_files (window, (char *[]){ story, late, NULL });
  gb_driver_expect_rows (name);
  g_assert_cmpint (get_second_file (window)->range.start_ns, ==, MS (240));
  g_assert_cmpstr (gb_tab_get_title (gb_workspace_get_current (gb_window_get_workspace (window))), ==,
                   "Mine");
  gb_driver_close (window);
}

static void
drop (GbWindow *window, const char *path)
{
  g_autoptr (GListModel) controllers = gtk_widget_observe_controllers (GTK_WIDGET (window->pages));
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_auto (GValue) value = G_VALUE_INIT;
  gboolean is_taken = FALSE;

  g_value_take_boxed (g_value_init (&value, GDK_TYPE_FILE_LIST), gdk_file_list_new_from_array (&file, 1));
  for (guint i = 0; i < g_list_model_get_n_items (controllers); i++)
    {
      g_autoptr (GObject) controller = g_list_model_get_item (controllers, i);

      if (GTK_IS_DROP_TARGET (controller))
        g_signal_emit_by_name (controller, "drop", &value, 0.0, 0.0, &is_taken);
    }
  g_assert_true (is_taken);
}

static void
test_drop (void)
{
  g_autofree char *story = gb_fixture_save_story ();
  g_autofree char *log = gb_test_write ("app.log", "2024-07-01T12:00:00.250Z INFO one\n", -1);
  GbWindow *window = gb_driver_start (story, NULL);

  gb_driver_expect_rows ("Total");

  GbWorkspace *before = g_object_ref (gb_window_get_workspace (window));

  drop (window, log);
  wait_for_another (window, before);
  g_assert_cmpstr (get_second_file (window)->name, ==, "app.log");
  g_assert_cmpint (get_second_file (window)->range.start_ns, ==, MS (250));
  gb_driver_close (window);
}

static void
test_bookmark_follows_its_file (void)
{
  g_autofree char *story = gb_fixture_save_story ();
  g_autofree char *log = gb_test_write ("app.log", "2024-07-01 15:00:00.250 INFO first words\n", -1);
  g_autofree char *late = gb_test_write ("late.log", "2054-07-01T12:00:00Z INFO later\n", -1);
  GbWindow *window = gb_driver_start (log, NULL);

  gb_driver_expect_rows ("first words");
  g_assert_false (gtk_widget_get_visible (GTK_WIDGET (window->symbol_button)));
  gb_driver_close (window);

  window = gb_driver_start (NULL, NULL);
  gb_window_add_files (window, (char *[]){ story, log, NULL });
  gb_driver_click_on ("Give the Zone…");
  gb_driver_focus (gb_driver_find ("Time Zone of the Log, Such as +02:00 or Europe/Berlin"));
  gb_driver_type ("+3\n");
  gb_driver_expect_rows ("Total");
  gb_driver_focus (window);

  GbWorkspace *before = g_object_ref (gb_window_get_workspace (window));
  GbTab *tab = gb_workspace_get_current (before);
  GbGraph *graph = gb_tab_get_graphs (tab)->pdata[1];
  const guint64 path = gb_outline_get_line (gb_fixture_settle (graph)->outline, 0).path;

  gb_selection_set (gb_graph_begin_select (graph), path, TRUE);
  gb_graph_end_select (graph);
  gb_graph_set_cursor (graph, path);
  gb_fixture_settle (graph);

  g_autoptr (GbProfile) list = gb_profile_new ();

  g_assert_true (
    gb_bookmarks_put (&list, gb_workspace_get_saved_work (before), gb_bookmark_new (tab, graph), NULL));
  gb_driver_send ("key alt+shift+a");
  gb_driver_focus (gb_driver_find ("Shift: app.log"));
  gb_driver_type ("+100ms\n");
  wait_for_another (window, before);
  assert_text (
    gb_bookmark_describe_place (gb_bookmarks_pane_get_list (window->view->bookmarks)->tabs->pdata[0]),
    "At 0.350000 s · Info, first words, 1");

  /* The larger set takes the place of the smaller among the recent ones. */
  before = g_object_ref (gb_window_get_workspace (window));
  g_autofree char *smaller = g_strdup (gb_trace_get_path (gb_workspace_get_trace (before)));

  drop (window, late);
  gb_driver_click_on ("Start Together");
  wait_for_another (window, before);
  g_assert_cmpint (
    gb_joined_get_file (gb_trace_get_joined (gb_workspace_get_trace (gb_window_get_workspace (window))), 2)
      ->zero_ns,
    ==, 0);

  g_auto (GStrv) recent = gb_settings_list_recent ();

  g_assert_false (g_strv_contains ((const char *const *) recent, smaller));
  gb_driver_close (window);
}

static void
test_event_log (void)
{
  static const char *const events[] = {
    "<Event><System><Provider Name='Shop'/><TimeCreated SystemTime='2020-09-13T12:26:41Z'/></System></Event>",
    "<Event><System><Provider Name='Shop'/><TimeCreated SystemTime='2020-09-13T12:26:43Z'/></System></Event>",
    NULL
  };
  g_autofree char *reader = g_build_filename (g_getenv ("GOLDBAR_LIBEXEC"), "goldbar-read-evtx", NULL);

  if (!g_file_test (reader, G_FILE_TEST_IS_EXECUTABLE))
    {
      g_test_skip ("this build lacks libevtx");
      return;
    }

  g_autofree char *path = gb_test_write_bytes ("shop.evtx", gb_evtx_write (events));
  GbWindow *window = gb_driver_start (path, NULL);

  gb_driver_expect_rows ("Shop");
  g_assert_true (g_str_has_prefix (adw_window_title_get_subtitle (window->title), "Windows · 2"));
  gb_driver_close (window);
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/window-formats/dump", test_dump);
  gb_test_add ("/window-formats/packets", test_packets);
  gb_test_add ("/window-formats/text-log", test_text_log);
  gb_test_add ("/window-formats/event-log", test_event_log);
  gb_test_add ("/window-formats/drop", test_drop);
  gb_test_add ("/window-formats/bookmark-follows-its-file", test_bookmark_follows_its_file);
  gb_driver_add_chooser_test ("/window-formats/several-files", test_several_files);
  return gb_test_run ();
}
