#include "import/gb-package-writer.h"
#include "import/gb-package.h"
#include "model/base/gb-files.h"
#include "model/session/gb-bookmarks.h"
#include "model/session/gb-follow.h"
#include "model/session/gb-graph-stacks.h"
#include "model/session/gb-tab-scope.h"
#include "model/table/gb-table-registry.h"
#include "tests/support/gb-fixture.h"
#include "tests/support/gb-program.h"
#include <utime.h>

#define ASK " --table 'CPU Usage (Sampled)' -k 'Stack Tag' -k Function --format csv"

#define TAGS "<Tag Name=''><Tag Name='Mine'><Entrypoint Module='*.exe' Method='*'/></Tag></Tag>"
#define PROFILE(references)                                                                                  \
  "<WpaProfileContainer><Content><Sessions><Session><FileReferences>" references                             \
  "</FileReferences></Session></Sessions><Views><View "                                                      \
  "Title='Given'/></Views></Content></WpaProfileContainer>"

static void
test_opens_alone (void)
{
  g_free (gb_test_write ("own.stacktags", TAGS, -1));
  g_free (gb_test_write ("given.wpaProfile", PROFILE (""), -1));
  g_free (gb_program_run (0, "cli demo demo.etl"));

  g_autofree char *wanted = gb_program_run (0, "cli pivot demo.etl --stack-tags own.stacktags" ASK);

  assert_holds (wanted, "Mine");
  gb_program_expect (0, "cli package demo.etl --stack-tags own.stacktags -o case.wpapk",
                     "Stack tags: own.stacktags");
  g_free (gb_program_run (0, "rm -r demo.etl demo.etl.Symbols own.stacktags"));
  assert_text (gb_program_run (0, "cli pivot case.wpapk" ASK), wanted);
  g_free (gb_program_run (0, "cli package case.wpapk --profile given.wpaProfile -o again.wpapk"));
  assert_text (gb_program_run (0, "cli pivot again.wpapk --symbols" ASK), wanted);
}

static void
test_refusals (void)
{
  g_free (gb_fixture_save_story ());
  gb_program_expect (2, "cli package story.etl", "-o must name");
  gb_program_expect (1, "cli package story.etl -o story.etl", "never replaced");
  gb_program_expect (0, "cli package story.etl --dry-run -o a.wpapk && test ! -e a.wpapk", "private data");
  gb_program_expect (1, "cli package story.etl --replace -o story.etl", "never replaced");
  gb_program_expect (1, "cli package story.etl -o a.wpapk && cli package story.etl -o a.wpapk", "--replace");
  gb_program_expect (
    0,
    "cli package a.wpapk --replace -o a.wpapk && cli pivot a.wpapk --table 'CPU Usage (Sampled)' -k Process",
    "tool.exe");
}

static void
test_files_beside_profile (void)
{
  g_free (gb_fixture_save_story ());
  g_free (gb_test_write ("own.stacktags", TAGS, -1));
  g_free (gb_test_write ("own.gbtable",
                         "<Table Name='Own' Guid='7b1f4c52-90de-4a63-b7c8-2e5d1a6f3c41'>"
                         "<Events><Event Provider='Microsoft-Windows-DotNETRuntime' Id='80'/></Events>"
                         "<Column Name='Word' Type='text'/></Table>",
                         -1));
  g_free (gb_test_write (
    "given.wpaProfile",
    PROFILE ("<FileReference FileName='Tags\\OWN.stacktags' ServiceMoniker='StackFrameTag'/>"), -1));
  gb_program_expect (
    0, "7z a case.zip story.etl given.wpaProfile own.* && rm own.* && cli package case.zip --dry-run",
    "own.stacktags\n• Table definitions: own.gbtable");

  g_autofree char *path = gb_test_path ("case.zip");
  g_autoptr (GbTrace) trace = gb_fixture_open_path (path);
  g_autoptr (GbWorkspace) workspace = gb_workspace_new (trace);
  g_autoptr (GbProfile) tabs = gb_package_read_tabs (path, NULL);
  g_autofree char *xml = gb_profile_to_xml (tabs);
  g_autoptr (GBytes) packaged = g_bytes_new (xml, strlen (xml));
  g_autoptr (GPtrArray) given = g_ptr_array_new_with_free_func ((GDestroyNotify) gb_profile_free);

  /* The tabs of a given profile win, and the files stay. */
  g_ptr_array_add (given, gb_catalog_load (gb_catalog_list ()->id));
  gb_workspace_set_packaged_profile (workspace, packaged);
  gb_workspace_start (workspace, given);

  g_auto (GStrv) tag_files = gb_workspace_list_tag_files (workspace);
  g_autofree char *folder = g_path_get_dirname (tag_files[0]);
  g_autofree char *unused = g_build_filename (folder, "..", "0", "old.stacktags", NULL);
  g_autofree char *unused_folder = g_path_get_dirname (unused);

  g_assert_cmpuint (gb_workspace_get_tabs (workspace)->len, ==, 1);
  g_assert_cmpstr (gb_tab_get_title (gb_workspace_get_current (workspace)), !=, "Given");
  g_assert_nonnull (gb_tables_find_by_guid ("7b1f4c52-90de-4a63-b7c8-2e5d1a6f3c41"));

  g_assert_true (gb_files_replace (unused, TAGS, strlen (TAGS), NULL));
  g_utime (unused_folder, &(struct utimbuf){ 1000, 1000 });
  gb_profile_free (gb_package_read_tabs (path, NULL));
  g_assert_false (g_file_test (unused_folder, G_FILE_TEST_EXISTS));
  g_assert_true (g_file_test (tag_files[0], G_FILE_TEST_EXISTS));
}

static GbGraph *
show_first_graph (GbWorkspace *workspace)
{
  GbGraph *graph = gb_tab_get_graphs (gb_workspace_get_current (workspace))->pdata[0];

  gb_graph_set_chart_width (graph, 100);
  gb_fixture_settle (graph);
  return graph;
}

static GbProfile *
save_and_read (GbWorkspace *workspace, GbSaveScope scope)
{
  g_autoptr (GbProfile) profile = gb_workspace_save (workspace, scope);
  g_autofree char *xml = gb_profile_to_xml (profile);

  return gb_profile_parse (xml, strlen (xml), NULL);
}

static void
test_as_shown (void)
{
  g_autoptr (GbTrace) trace = gb_fixture_open_story ();
  g_autoptr (GbWorkspace) here = gb_workspace_new (trace);
  g_autoptr (GbWorkspace) there = gb_workspace_new (trace);

  gb_workspace_start (here, NULL);

  GbGraph *left = show_first_graph (here);
  const guint32 n_closed = gb_graph_get_view (left)->outline->n_lines;

  gb_graph_show_hot_path (left);
  gb_graph_highlight_flame (left, "net");
  g_assert_cmpuint (gb_fixture_settle (left)->outline->n_lines, >, n_closed);

  g_autoptr (GbProfile) tabs = save_and_read (here, GB_SAVE_AS_SHOWN);

  gb_workspace_apply (there, tabs, "");

  GbGraph *found = show_first_graph (there);

  g_assert_cmpuint (gb_graph_get_view (found)->outline->n_lines, ==,
                    gb_graph_get_view (left)->outline->n_lines);
  g_assert_cmpuint (gb_graph_get_cursor (found), ==, gb_graph_get_cursor (left));
  g_assert_cmpstr (gb_graph_get_flame_options (found)->highlight, ==, "net");
}

static void
test_export_suits_any_trace (void)
{
  g_autoptr (GbTrace) trace = gb_fixture_open_story ();
  g_autoptr (GbWorkspace) workspace = gb_workspace_new (trace);
  g_autoptr (GbWorkspace) reopened = gb_workspace_new (trace);

  gb_workspace_start (workspace, NULL);

  GbTab *tab = gb_workspace_get_current (workspace);
  GbGraph *graph = show_first_graph (workspace);

  gb_graph_open_heaviest (graph);

  const GbFocus focus = gb_fixture_settle (graph)->focus;
  GbPreset *preset = gb_graph_begin_edit (graph);

  gb_text_set (&preset->filter, "[Thread ID]:=101 AND [CPU]:=0");
  preset->filter_keeps = TRUE;
  gb_graph_end_edit (graph, preset);
  gb_graph_set_maximized (graph, TRUE);
  gb_tab_set_scope (tab, focus.process, GB_NULL);
  g_assert_true (gb_tab_has_scope (tab));
  gb_follow_why (workspace, tab, &focus);
  gb_follow_samples (workspace, tab, &focus);

  g_autoptr (GbProfile) remembered = save_and_read (workspace, GB_SAVE_FOR_THIS_TRACE);

  g_assert_cmpuint (remembered->tabs->len, ==, 3);
  gb_workspace_apply (reopened, remembered, "");

  g_autoptr (GbProfile) exported = save_and_read (reopened, GB_SAVE_FOR_ANY_TRACE);
  const GbGraphState *kept = ((const GbTabState *) exported->tabs->pdata[0])->graphs->pdata[0];

  g_assert_cmpuint (exported->tabs->len, ==, 1);
  g_assert_true (kept->is_maximized);
  g_assert_cmpstr (kept->preset->filter, ==, "[CPU]:=0");
}

static void
cancel (double fraction, gpointer cancellable)
{
  g_cancellable_cancel (cancellable);
}

static void
test_cancel (void)
{
  g_autoptr (GbTrace) trace = gb_fixture_open_story ();
  g_autoptr (GbProfile) none = gb_profile_new ();
  g_autoptr (GbPackageWriter) writer =
    gb_package_writer_new (trace, none, none, &(GbPackageExtras){ 0 }, NULL);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;
  g_autofree char *path = gb_test_path ("out/case.wpapk");

  g_assert_false (gb_package_writer_save (writer, path, cancel, cancellable, cancellable, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  assert_text (gb_program_run (0, "ls -A out"), "");
}

static void
test_bookmarks (void)
{
  g_autoptr (GbTrace) trace = gb_fixture_open_story ();
  g_autoptr (GbWorkspace) workspace = gb_workspace_new (trace);

  gb_workspace_start (workspace, NULL);

  const GbSavedWork *work = gb_workspace_get_saved_work (workspace);
  GbTab *tab = gb_workspace_get_current (workspace);
  g_autoptr (GbProfile) one_window = gb_bookmarks_load (work, NULL, NULL);
  g_autoptr (GbProfile) other_window = gb_bookmarks_load (work, NULL, NULL);

  gb_timeline_zoom_to (gb_tab_get_timeline (tab), (GbRange){ MS (100), MS (300) });
  gb_timeline_select (gb_tab_get_timeline (tab), (GbRange){ MS (200), MS (200) });

  GbBookmark *first = gb_bookmark_new (tab, NULL);

  gb_bookmark_set_texts (first, "Stall", "Two <lines>\n& more");
  g_assert_true (gb_bookmarks_put (&one_window, work, first, NULL));
  g_assert_true (gb_bookmarks_put (&other_window, work, gb_bookmark_new (tab, NULL), NULL));
  g_assert_cmpuint (other_window->tabs->len, ==, 2);
  g_assert_cmpstr (gb_bookmark_get_note (other_window->tabs->pdata[0]), ==, "Two <lines>\n& more");
  assert_text (gb_bookmark_describe_place (other_window->tabs->pdata[0]), "At 0.200000 s");

  gb_workspace_remove_tab (workspace, tab);
  gb_bookmark_visit (other_window->tabs->pdata[0], workspace);
  gb_bookmark_visit (other_window->tabs->pdata[0], workspace);
  g_assert_cmpuint (gb_workspace_get_tabs (workspace)->len, ==, 1);

  const GbTimelineState *shown = gb_timeline_get (gb_tab_get_timeline (gb_workspace_get_current (workspace)));

  g_assert_cmpint (shown->range.end_ns, ==, MS (300));
  g_assert_cmpint (shown->selection.start_ns, ==, MS (200));
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/package/opens-alone", test_opens_alone);
  gb_test_add ("/package/refusals", test_refusals);
  gb_test_add ("/package/files-beside-profile", test_files_beside_profile);
  gb_test_add ("/package/as-shown", test_as_shown);
  gb_test_add ("/package/export-suits-any-trace", test_export_suits_any_trace);
  gb_test_add ("/package/cancel", test_cancel);
  gb_test_add ("/package/bookmarks", test_bookmarks);
  return gb_test_run ();
}
