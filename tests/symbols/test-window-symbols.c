/* Symbols in the real window, with real keys and clicks. */
#include "app/window/gb-symbol-dialog.h"
#include "app/window/gb-symbol-page.h"
#include "app/window/gb-symbol-settings.h"
#include "model/base/gb-text.h"
#include "tests/support/gb-driver.h"
#include "tests/support/gb-fixture.h"
#include "tests/symbols/gb-symbol-fixture.h"
#include "tests/symbols/gb-symbol-story.h"
#include "tests/symbols/gb-test-server.h"
#include "widgets/panes/gb-source-pane.h"

static GbWindow *
start_story (void)
{
  g_autofree char *path = gb_symbol_story_save ();
  GbWindow *window = gb_driver_start (path, NULL);

  gb_driver_expect_rows ("^app.exe (100);");
  return window;
}

static void
configure (GbWindow *window, const char *page)
{
  gtk_widget_activate_action (GTK_WIDGET (window), "win.configure-symbols", "s", page);
  gb_driver_focus (gb_driver_find_type (GB_TYPE_SYMBOL_DIALOG));
}

static void
add_place (GbWindow *window, const char *place)
{
  configure (window, "symbols");
  gb_driver_type (place);
  gb_driver_send ("key Return");
  gb_driver_find (place);
  gb_driver_send ("key Escape");
  gb_driver_focus (window);
}

static void
test_names_arrive (void)
{
  GbWindow *window = start_story ();
  g_autofree char *store = gb_test_path ("store");

  gb_driver_click (gb_driver_locate_row ("app.exe (100)", 100));
  gb_driver_send ("key asterisk");
  gb_driver_click (gb_driver_locate_row ("net.dll!?", 400));

  GbPoint before = gb_driver_locate_row ("net.dll!?", 400);

  add_place (window, store);
  gb_driver_click_on ("Load Symbols");
  gb_driver_expect_rows ("\nnet.dll!Net::Send;");
  g_assert_cmpint (gb_driver_locate_row ("net.dll!Net::Send", 400).y, ==, before.y);
  g_assert_cmpuint (gb_graph_get_view (gb_driver_get_graph (window))->activity->n_rows, ==, 20);

  gb_driver_find ("Symbols for 3 of 4 modules");
  gtk_widget_activate_action (GTK_WIDGET (window), "win.show-symbols", NULL);
  gb_driver_focus (gb_driver_find_type (GB_TYPE_SYMBOL_PAGE));
  gb_driver_find ("1,205 (98.37%)");
  gb_driver_find ("loaded");
  gb_driver_type ("tool");
  gb_driver_find ("0 of 2");
  gb_driver_close (window);

  g_autoptr (GbSymbolSettings) settings = gb_symbol_settings_load ();

  g_assert_false (settings->use_microsoft);
  assert_text (gb_symbol_settings_make_path (settings, NULL), store);
}

/* Two modules are in a folder, and the server never answers for the third. */
static void
test_stop (void)
{
  g_autoptr (GbTestServer) server = gb_test_server_new ();
  GbWindow *window = start_story ();
  g_autofree char *store = gb_test_path ("store");

  gb_fixture_put ("store/net.pdb/" STORY_ID "/net.sym", "");
  gb_test_server_route (server, "/net.pdb/" STORY_ID "/net.pdb", NULL, NULL, 0);
  add_place (window, store);
  add_place (window, gb_test_server_get_url (server));
  gb_driver_click (gb_driver_locate_row ("app.exe (100)", 100));
  gb_driver_send ("key asterisk");
  assert_text (gb_test_server_take_log (server), "");

  gb_driver_send ("key ctrl+shift+l");
  gb_driver_expect_rows ("\nlib.dll!Lib::Step01;");
  gb_driver_click_on ("Symbols 75%");
  gb_driver_focus (gb_driver_find ("Loading…"));
  gb_driver_click_on ("Stop");
  gb_driver_find ("Not loaded");
  gb_driver_send ("key Escape");
  gb_driver_focus (window);
  gb_driver_expect_rows ("\nnet.dll!?;");

  /* Closing the window in the middle of a load ends it too. */
  gb_driver_click_on ("Load Symbols");
  gb_driver_find ("Symbols 75%");
  gb_driver_close (window);
}

static void
test_stack_tags (void)
{
  g_autoptr (GbSymbolSettings) settings = gb_symbol_settings_load ();

  g_ptr_array_add (
    settings->tag_files,
    gb_test_write ("<b>.stacktags",
                   "<Tag Name=''><Tag Name='Sending'><Entrypoint Module='net.dll'/></Tag></Tag>", -1));
  g_ptr_array_add (settings->tag_files, gb_test_path ("gone.stacktags"));
  gb_symbol_settings_save (settings);

  GbWindow *window = start_story ();
  const GArray *notes = gb_workspace_get_notes (gb_window_get_workspace (window));

  assert_holds (g_array_index (notes, GbNote, notes->len - 1).text, "gone.stacktags");
  gb_driver_send ("key ctrl+n ctrl+g");
  gb_driver_type ("Stack Tag");
  gb_driver_send ("key Return");
  gb_driver_click (gb_driver_locate_row ("app.exe (100)", 100));
  gb_driver_send ("key Right");
  gb_driver_expect_rows ("\nSending;");

  configure (window, "tags");
  gb_driver_find ("<b>.stacktags");
  for (guint n_left = 2; n_left-- > 0;)
    {
      gb_driver_click_on ("Remove");

      g_autoptr (GbSymbolSettings) saved = gb_symbol_settings_load ();

      g_assert_cmpuint (saved->tag_files->len, ==, n_left);
    }
  gb_driver_expect_rows ("\nOther; Count 1,220;");
  gb_driver_send ("key Escape");
  gb_driver_close (window);
}

static void
test_cell_to_source (void)
{
  GbWindow *window = start_story ();
  g_autofree char *store = gb_test_path ("store");
  g_autofree char *folder = gb_test_path ("sources");

  gb_fixture_put ("sources/lib.c", "1\n2\nhelper ();\n");
  add_place (window, store);
  gb_driver_click_on ("Load Symbols");
  gb_driver_find ("Symbols for 3 of 4 modules");
  gb_driver_click (gb_driver_locate_row ("app.exe (100)", 100));

  /* The module of another column is not the function's. */
  gb_graph_end_edit (gb_driver_get_graph (window),
                     gb_fixture_make_preset ("Thread Start Module,Module,Function", "Count"));
  gb_driver_click (gb_driver_locate_row ("app.exe;", 100));
  gb_driver_send ("key asterisk");
  gb_driver_click (gb_driver_locate_row ("lib.dll;", 300));
  gb_driver_get_graph (window);
  gb_driver_send ("key ctrl+shift+u");
  g_assert_cmpstr (g_array_index (gb_driver_expect_function ("lib.dll")->chosen.callees, GbFunction, 0).name,
                   ==, "net.dll!Net::Send");

  const GbPoint cell = gb_driver_locate_row ("Lib::Step01;", 300);

  gb_driver_click (cell);
  gb_driver_get_graph (window);
  gb_driver_send ("click 3");
  gb_driver_find ("Show Source");
  gb_driver_click_on ("Show in Functions");
  g_assert_cmpstr (
    g_array_index (gb_driver_expect_function ("lib.dll!Lib::Step01")->chosen.callers, GbFunction, 0).name, ==,
    "app.exe!main");
  gb_driver_type ("step00");
  gb_driver_send ("key Return");
  gb_driver_expect_function ("lib.dll!Lib::Step00");

  gb_driver_find ("lib.c was not found, and no source folder is given.");
  gb_driver_click_on ("Add Folder…");
  gb_driver_choose_file (folder);

  GbSourcePane *pane = gb_driver_find_type (GB_TYPE_SOURCE_PANE);
  g_autofree char *found = gb_test_path ("sources/lib.c");

  gb_driver_find (found);

  const GbListingPage *page = gb_source_pane_get_page (pane);

  g_assert_cmpstr (g_array_index (page->lines, GbListingLine, page->hottest).text, ==, "helper ();");
  g_assert_cmpint (page->inclusive, ==, 50);

  gb_driver_focus (window);
  gb_driver_send ("key Return");
  gb_driver_find ("lib.dll!Lib::Step00 › Lib::Helper — lib.h");
  gb_driver_send ("key BackSpace");
  gb_driver_find ("lib.dll!Lib::Step00 — lib.c");
  gb_driver_send ("key d");
  g_assert_null (gb_source_pane_get_page (pane)->file);
  gb_driver_close (window);
}

static void
test_next_file (void)
{
  GbWindow *window = start_story ();
  g_autofree char *store = gb_test_path ("store");

  /* The first two steps become one function, with lines in two files. */
  gb_fixture_put ("store/lib.pdb/" STORY_ID "/lib.sym",
                  "MODULE windows x86_64 " STORY_ID
                  " lib.pdb\nFILE 0 lib.c\nFILE 1 part.inc\nFUNC 100 200 0 Both\n100 100 3 0\n200 100 5 1\n");
  add_place (window, store);
  gb_driver_click_on ("Load Symbols");
  gb_driver_find ("Symbols for 3 of 4 modules");
  gb_driver_get_graph (window);
  gtk_widget_activate_action (GTK_WIDGET (window), "win.open-source", "s", "lib.dll!Both");
  gb_driver_find ("lib.dll!Both — lib.c");
  gb_driver_send ("key f");
  gb_driver_find ("lib.dll!Both — part.inc");
  gb_driver_click_on ("Next File");
  gb_driver_find ("lib.dll!Both — lib.c");
  gb_driver_close (window);
}

static void
test_symbol_path (void)
{
  g_autoptr (GbSymbolSettings) settings = gb_symbol_settings_load ();
  g_autofree char *cache = gb_test_path ("kept");

  assert_text (gb_symbol_settings_make_path (settings, NULL), "");
  g_ptr_array_add (settings->places, g_strdup ("/pdbs"));
  settings->use_microsoft = TRUE;
  gb_text_set (&settings->cache, "/kept");
  assert_text (gb_symbol_settings_make_path (settings, "srv*/a"),
               "/pdbs;srv*/a;srv*/kept*" GB_MICROSOFT_SYMBOL_SERVER);

  settings->use_microsoft = FALSE;
  gb_text_set (&settings->cache, cache);
  gb_fixture_put ("kept/file", "");
  assert_has (gb_symbol_settings_make_path (settings, NULL), cache);
}

int
main (int argc, char **argv)
{
  g_unsetenv ("_NT_SYMBOL_PATH");
  g_setenv ("no_proxy", "*", TRUE);
  gb_test_init (&argc, &argv);
  gb_test_add ("/window-symbols/names-arrive", test_names_arrive);
  gb_test_add ("/window-symbols/stop", test_stop);
  gb_test_add ("/window-symbols/stack-tags", test_stack_tags);
  gb_driver_add_chooser_test ("/window-symbols/cell-to-source", test_cell_to_source);
  gb_test_add ("/window-symbols/symbol-path", test_symbol_path);
  gb_test_add ("/window-symbols/next-file", test_next_file);
  return gb_test_run ();
}
