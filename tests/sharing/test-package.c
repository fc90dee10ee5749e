#include "import/gb-package-writer.h"
#include "import/gb-package.h"
#include "model/session/gb-bookmarks.h"
#include "tests/support/gb-fixture.h"
#include "tests/support/gb-program.h"

#define ASK " --table 'CPU Usage (Sampled)' -k 'Stack Tag' -k Function --format csv"

static void
test_opens_alone (void)
{
  g_free (gb_test_write ("own.stacktags",
                         "<Tag Name=''><Tag Name='Mine'><Entrypoint Module='*.exe' Method='*'/></Tag></Tag>",
                         -1));
  g_free (gb_program_run (0, "cli demo demo.etl"));

  g_autofree char *wanted = gb_program_run (0, "cli pivot demo.etl --stack-tags own.stacktags" ASK);

  assert_holds (wanted, "Mine");
  gb_program_expect (0, "cli package demo.etl --stack-tags own.stacktags -o case.wpapk",
                     "Stack tags: own.stacktags");
  g_free (gb_program_run (0, "rm -r demo.etl demo.etl.Symbols own.stacktags"));
  assert_text (gb_program_run (0, "cli pivot case.wpapk" ASK), wanted);
  g_free (gb_program_run (0, "cli package case.wpapk -o again.wpapk"));
  assert_text (gb_program_run (0, "cli pivot again.wpapk --symbols" ASK), wanted);
}

static void
test_refusals (void)
{
  g_free (gb_fixture_save_story ());
  gb_program_expect (2, "cli package story.etl", "-o must name");
  gb_program_expect (1, "cli package story.etl -o story.etl", "never replaced");
  gb_program_expect (0, "cli package story.etl --dry-run -o a.wpapk && test ! -e a.wpapk", "private data");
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
  gb_test_add ("/package/cancel", test_cancel);
  gb_test_add ("/package/bookmarks", test_bookmarks);
  return gb_test_run ();
}
