#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "model/session/gb-graph-stacks.h"
#include "tests/support/gb-driver.h"
#include "widgets/graph/gb-graph-panel.h"
#include "widgets/panes/gb-source-pane.h"
#include "widgets/panes/gb-sql-console.h"
#include "widgets/table/gb-row-list.h"

static void
start_saving (GbWindow *window, const char *name)
{
  g_autofree char *path = gb_test_path (name);

  gb_driver_focus (window);
  gb_driver_send ("key ctrl+shift+s");
  assert_holds (gtk_label_get_text (GTK_LABEL (
                  adw_message_dialog_get_extra_child (gb_driver_find_type (ADW_TYPE_MESSAGE_DIALOG)))),
                "It holds no symbol files, programs, source code, manifests or memory dumps.");
  gb_driver_click_on ("Save…");
  gb_driver_choose_file (path);
}

static void
add_bookmark (GbWindow *window, const char *name)
{
  gb_driver_focus (window);
  gb_driver_send ("key alt+b");
  gb_driver_focus (gb_driver_find ("Note"));
  gb_driver_type (name);
  gb_driver_send ("key Tab");
  gb_driver_type ("It starts late");
  gb_driver_click_on ("Save");
}

static const GArray *
get_bookmarks (GbWindow *window)
{
  return gb_timeline_get (gb_tab_get_timeline (gb_workspace_get_current (gb_window_get_workspace (window))))
    ->bookmarks;
}

static void
test_hand_on (void)
{
  g_autofree char *trace = gb_fixture_save_story ();
  g_autofree char *package = gb_test_path ("case.wpapk");
  GbWindow *window = gb_driver_start (trace, NULL);

  gb_driver_expect_rows ("tool.exe (200);");
  gb_timeline_zoom_to (gb_graph_get_timeline (gb_driver_get_graph (window)), (GbRange){ MS (400), MS (900) });
  gb_driver_get_graph (window);
  gb_driver_click (gb_driver_locate_row ("tool.exe (200)", 100));

  const guint64 row = gb_graph_get_cursor (gb_driver_get_graph (window));

  add_bookmark (window, "Suspect");
  gb_driver_find ("0.500000 s to 0.800000 s · tool.exe (200)");
  g_assert_cmpint (g_array_index (get_bookmarks (window), GbNamedTime, 0).time.end_ns, ==, MS (800));
  gb_driver_focus (window);
  gb_driver_send ("key ctrl+f");
  gb_driver_type ("app.exe (");
  gb_driver_find ("1 of 1");
  start_saving (window, "case");
  gb_driver_find ("Package saved");
  g_assert_cmpint (g_unlink (trace), ==, 0);
  gb_driver_focus (window);
  gb_driver_send ("key ctrl+shift+s");
  gb_driver_focus (gb_driver_find ("Could Not Save the Package"));
  gb_driver_send ("key Escape");
  gb_driver_close (window);

  window = gb_driver_start (package, NULL);
  gb_driver_expect_rows ("tool.exe (200);");
  gb_driver_find ("1 of 1");
  g_assert_cmpint (gb_timeline_get (gb_graph_get_timeline (gb_driver_get_graph (window)))->range.start_ns, ==,
                   MS (400));

  const GbSelection *selection = gb_graph_get_selection (gb_driver_get_graph (window));

  g_assert_false (gb_selection_is_empty (selection) || gb_selection_has (selection, row));
  gb_driver_click_on ("It starts late");
  while (!gb_selection_has (selection, row))
    gb_driver_rest ();
  g_assert_cmpuint (gb_workspace_get_tabs (gb_window_get_workspace (window))->len, ==, 1);
  gb_driver_send ("key alt+shift+b Delete");
  gb_driver_click_on ("Remove");
  gb_driver_find ("Select a time or a row, and add a bookmark to come back to it.");
  g_assert_cmpuint (get_bookmarks (window)->len, ==, 0);

  /* Work that is done after the open package was replaced is kept too. */
  start_saving (window, "case");
  gb_driver_click_on ("Replace");
  gb_driver_find ("Package saved");
  add_bookmark (window, "Later");
  gb_driver_find ("Later");
  gb_driver_close (window);
  window = gb_driver_start (package, NULL);
  gb_driver_find ("Later");
  g_assert_cmpuint (get_bookmarks (window)->len, ==, 1);
  gb_driver_close (window);
}

static gboolean
shows_pane (GbWindow *window, const char *action)
{
  g_autoptr (GVariant) state = g_action_group_get_action_state (G_ACTION_GROUP (window), action);

  return g_variant_get_boolean (state);
}

static GtkAdjustment *
get_table_scroll (GbWindow *window)
{
  gb_driver_expect_rows ("Total;");
  gb_driver_get_graph (window);
  gb_driver_send ("key ctrl+t");
  return gtk_scrollable_get_vadjustment (
    GTK_SCROLLABLE (GB_ROW_LIST (gtk_window_get_focus (GTK_WINDOW (window)))));
}

static GtkAdjustment *
get_tab_scroll (void)
{
  return gtk_scrollable_get_vadjustment (
    GTK_SCROLLABLE (gtk_widget_get_ancestor (gb_driver_find_type (GB_TYPE_GRAPH_PANEL), GTK_TYPE_VIEWPORT)));
}

static void
await_value (GtkAdjustment *adjustment, double value)
{
  for (guint attempt = 0; gtk_adjustment_get_value (adjustment) != value; attempt++)
    {
      g_assert_cmpuint (attempt, <, 300);
      gb_driver_rest ();
    }
}

static void
test_just_as_it_was_left (void)
{
  g_autofree char *trace = gb_fixture_save_story ();
  g_autofree char *package = gb_test_path ("case.wpapk");
  g_autofree char *settings = g_build_filename (g_get_user_config_dir (), "goldbar", "settings.ini", NULL);
  g_autofree char *first_settings = NULL;
  GbWindow *window = gb_driver_start (trace, NULL);

  gb_driver_expect_rows ("tool.exe (200);");

  GbGraph *graph = gb_driver_get_graph (window);

  g_assert_true (g_file_get_contents (settings, &first_settings, NULL, NULL));
  gb_graph_end_edit (graph, gb_fixture_make_preset ("TimeStamp", "Count"));
  gb_graph_set_heights (graph, 900, 300);
  gb_driver_get_graph (window);
  g_action_group_activate_action (G_ACTION_GROUP (window), "show-explorer", NULL);
  g_action_group_activate_action (G_ACTION_GROUP (window), "show-console", NULL);
  /* The cursor stays at the top, out of sight. */
  gb_driver_send ("key ctrl+t Home");

  GtkAdjustment *rows = get_table_scroll (window);
  const double top = 500 * gtk_adjustment_get_step_increment (rows);

  gtk_adjustment_set_value (rows, top);
  gtk_adjustment_set_value (get_tab_scroll (), 123);
  await_value (get_tab_scroll (), 123);
  gb_driver_rest ();
  start_saving (window, "case");
  gb_driver_find ("Package saved");
  gb_driver_close (window);

  g_assert_true (g_file_set_contents (settings, first_settings, -1, NULL));
  window = gb_driver_start (package, NULL);
  gb_driver_find ("story.etl in case.wpapk");
  await_value (get_tab_scroll (), 123);
  rows = get_table_scroll (window);
  await_value (rows, top);
  g_assert_true (shows_pane (window, "show-console") && !shows_pane (window, "show-explorer"));
  gb_driver_send ("key End");
  await_value (rows, gtk_adjustment_get_upper (rows) - gtk_adjustment_get_page_size (rows));
  gb_driver_send ("key ctrl+n");
  gb_driver_close (window);

  window = gb_driver_start (package, NULL);
  gb_driver_find ("These are your tabs from last time; Profiles › Reset Tabs brings back the file’s own");
  g_assert_true (shows_pane (window, "show-explorer"));
  g_action_group_activate_action (G_ACTION_GROUP (window), "reset-tabs", NULL);
  gb_driver_click_on ("Reset");
  gb_driver_focus (window);
  await_value (get_table_scroll (window), top);
  g_assert_cmpuint (gb_workspace_get_tabs (gb_window_get_workspace (window))->len, ==, 1);
  gb_driver_close (window);
}

static void
test_toasts_about_profiles (void)
{
  g_autofree char *trace = gb_fixture_save_story ();
  g_autofree char *path = gb_test_path ("mine.wpaProfile");
  GbWindow *window = gb_driver_start (trace, NULL);

  gb_driver_expect_rows ("tool.exe (200);");

  GbGraph *graph = gb_driver_get_graph (window);

  g_action_group_activate_action (G_ACTION_GROUP (window), "export-profile", NULL);
  gb_driver_choose_file (path);
  gb_driver_find ("Profile exported");
  g_action_group_activate_action (G_ACTION_GROUP (window), "apply-profile", NULL);
  gb_driver_choose_file (path);
  gb_driver_find ("Profile applied");
  gb_driver_find ("Analysis (2)");

  GbPreset *preset = gb_graph_begin_edit (graph);

  gb_preset_add_condition (preset, &gb_table_sampled, "[Thread ID]:=101");
  gb_graph_end_edit (graph, preset);
  gb_graph_set_walk (graph, gb_walk_new (GB_WALK_CALLERS, "gone.dll"));
  g_action_group_activate_action (G_ACTION_GROUP (window), "save-startup-profile", NULL);
  gb_driver_find ("Saved without what suits only this trace: [Thread ID]:=101");

  g_autofree char *startup = gb_library_get_startup_path ();

  g_action_group_activate_action (G_ACTION_GROUP (window), "apply-wpa-profile",
                                  g_variant_new_string (startup));
  gb_driver_find ("This trace has no gone.dll, so whole stacks are shown.");
  gb_driver_close (window);
}

static void
save_preset_with (GbWindow *window, const char *condition)
{
  GbGraph *graph = gb_driver_get_graph (window);
  GbPreset *preset = gb_graph_begin_edit (graph);

  gb_preset_add_condition (preset, &gb_table_sampled, condition);
  gb_graph_end_edit (graph, preset);
  gb_driver_focus (window);
  gb_driver_send ("key ctrl+s");
}

static void
test_a_preset_suits_any_trace (void)
{
  g_autofree char *trace = gb_fixture_save_story ();
  GbWindow *window = gb_driver_start (trace, NULL);

  gb_driver_expect_rows ("tool.exe (200);");
  save_preset_with (window, "[Process]:=\"app.exe (100)\"");
  gb_driver_click_on ("Save");
  gb_driver_find ("Preset saved; its filter names the program in place of the process");
  save_preset_with (window, "[Thread ID]:=101");
  gb_driver_find ("Saved without what suits only this trace: [Thread ID]:=101");

  const GbPreset *shown = gb_graph_get_state (gb_driver_get_graph (window))->preset;
  g_autoptr (GbLibrary) library = gb_library_new ();
  const GbPreset *saved = gb_library_find (library, &gb_table_sampled, shown->name, NULL, NULL);

  assert_holds (shown->filter, "app.exe (100)");
  assert_holds (shown->filter, "101");
  assert_holds (saved->filter, "[Process Name]:=\"app.exe\"");
  g_assert_null (strstr (saved->filter, "10"));
  /* So its numbers keep their short form. */
  g_assert_true (gb_preset_is_own (saved));
  gb_driver_close (window);
}

static void
test_panes_keep_their_content (void)
{
  g_autofree char *package = gb_test_path ("case.wpapk");
  GbWindow *window = gb_driver_start_demo ();
  const char *function = "imaging.dll!Jpeg::InverseDct";

  gb_driver_get_graph (window);
  g_action_group_activate_action (G_ACTION_GROUP (window), "focus-sql", NULL);
  gb_sql_console_offer_draft (gb_driver_find_type (GB_TYPE_SQL_CONSOLE), "SELECT 'größe'\n-- to do");
  g_action_group_activate_action (G_ACTION_GROUP (window), "open-source", g_variant_new_string (function));
  gb_driver_find (function);
  start_saving (window, "case");
  gb_driver_find ("Package saved");
  gb_driver_close (window);

  window = gb_driver_start (package, NULL);
  assert_text (gb_sql_console_get_text (gb_driver_find_type (GB_TYPE_SQL_CONSOLE)),
               "SELECT 'größe'\n-- to do");
  g_assert_nonnull (gtk_widget_get_ancestor (gb_driver_find (function), GB_TYPE_SOURCE_PANE));
  gb_driver_close (window);
}

/* It writes to a pipe that nobody reads yet, and so cannot end before it is cancelled. */
static void
test_cancel (void)
{
  g_autofree char *path = gb_test_path ("pipe.wpapk");
  g_autoptr (GByteArray) written = g_byte_array_new ();
  GbWindow *window = gb_driver_start_demo ();

  g_assert_cmpint (mkfifo (path, 0600), ==, 0);

  const int reader = g_open (path, O_RDONLY | O_NONBLOCK | O_CLOEXEC, 0);
  guint8 block[BUFSIZ];

  gb_driver_get_graph (window);
  gb_driver_send ("key ctrl+shift+s");
  gb_driver_click_on ("Save…");
  gb_driver_focus (gb_driver_find_type (GTK_TYPE_FILE_CHOOSER_WIDGET));
  gb_driver_send ("key ctrl+l ctrl+a");
  gb_driver_type (path);
  gb_driver_send ("key Return");
  gb_driver_click_on ("Replace");

  gpointer dialog = gtk_widget_get_root (gb_driver_find ("Saving the Package…"));

  g_assert_true (GTK_IS_PROGRESS_BAR (adw_message_dialog_get_extra_child (dialog)));
  g_object_add_weak_pointer (dialog, &dialog);
  /* One that was meant for the file chooser does not cancel. */
  gb_driver_focus (dialog);
  gb_driver_type ("\n");
  g_assert_nonnull (dialog);
  gb_driver_click_on ("Cancel");
  while (dialog != NULL)
    gb_driver_rest ();
  fcntl (reader, F_SETFL, 0);
  for (gssize size; (size = read (reader, block, sizeof block)) > 0;)
    g_byte_array_append (written, block, size);
  close (reader);
  /* A zip file ends with its directory, whose last record has 22 bytes. */
  g_assert_cmpuint (written->len, >, 22);
  g_assert_cmpint (memcmp (written->data + written->len - 22, "PK\5\6", 4), !=, 0);
  gb_driver_close (window);
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_driver_add_chooser_test ("/sharing/cancel", test_cancel);
  gb_driver_add_chooser_test ("/sharing/hand-on", test_hand_on);
  gb_driver_add_chooser_test ("/sharing/just-as-it-was-left", test_just_as_it_was_left);
  gb_driver_add_chooser_test ("/sharing/panes-keep-their-content", test_panes_keep_their_content);
  gb_test_add ("/sharing/a-preset-suits-any-trace", test_a_preset_suits_any_trace);
  gb_driver_add_chooser_test ("/sharing/toasts-about-profiles", test_toasts_about_profiles);
  return gb_test_run ();
}
