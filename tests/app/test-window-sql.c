/* The SQL Console, driven with the pointer and the keys. */
#include "model/session/gb-sql-tab.h"
#include "tests/support/gb-ask-sql.h"
#include "tests/support/gb-driver.h"
#include "widgets/editors/gb-sql-editor.h"

#define BY_PROCESS "SELECT process_name AS name, count(*) AS n FROM cpu_usage_sampled GROUP BY 1 ORDER BY 2"

/* The console is there only once the trace is open. */
static GbWindow *
start (const char *path)
{
  GbWindow *window = gb_driver_start (path, NULL);

  gb_driver_expect_rows ("app.exe (100)");
  return window;
}

static void
run (const char *sql)
{
  gb_driver_send ("key ctrl+shift+k");
  gb_driver_find_type (GB_TYPE_SQL_EDITOR);
  gb_driver_send ("key ctrl+a");
  gb_driver_type (sql);
  gb_driver_send ("key ctrl+Return");
}

static void
assert_editor_holds (const char *sql)
{
  assert_text (gb_sql_editor_get_text (gb_driver_find_type (GB_TYPE_SQL_EDITOR)), sql);
}

static void
test_query_and_filter (void)
{
  g_autofree char *path = gb_fixture_save_story ();
  GbWindow *window = start (path);

  run ("SELECT 41 + 1 AS answer");
  gb_driver_expect_rows ("answer 42");
  run (BY_PROCESS);
  gb_driver_expect_rows ("^name tool.exe; n 300\n");
  g_assert_cmpuint (gb_workspace_get_tabs (gb_window_get_workspace (window))->len, ==, 2);

  /* The filter knows the columns of the second query. */
  gb_driver_send ("key ctrl+shift+f");
  gb_driver_type ("[n]:>500\n");
  gb_driver_expect_rows ("^name app.exe; n 600\n");

  gb_driver_send ("key ctrl+z ctrl+z");
  gb_driver_expect_rows ("answer 42");
  assert_editor_holds ("SELECT 41 + 1 AS answer");
  gb_driver_click_on ("History");
  gb_driver_find ("SELECT 41 + 1 AS answer");
  gb_driver_send ("key Return");
  assert_editor_holds (BY_PROCESS);
  gb_driver_click_on ("Run");
  gb_driver_expect_rows ("^name tool.exe;");
  gb_driver_close (window);

  window = gb_driver_start (path, NULL);
  gb_driver_expect_rows ("^name tool.exe;");
  gb_driver_send ("key ctrl+shift+k");
  assert_editor_holds (BY_PROCESS);
  gb_driver_close (window);
}

static void
test_mistake_and_cancel (void)
{
  g_autofree char *path = gb_fixture_save_story ();
  GbWindow *window = start (path);
  GtkTextIter marked;

  run ("SELECT wieght FROM cpu_usage_sampled");
  gb_driver_find ("Line 1, column 8: there is no column “wieght”; the nearest is “weight”");

  GtkTextBuffer *buffer = gtk_text_view_get_buffer (gb_driver_find_type (GB_TYPE_SQL_EDITOR));

  gtk_text_buffer_get_iter_at_offset (buffer, &marked, (int) strlen ("SELECT "));
  g_assert_true (gtk_text_iter_starts_tag (
    &marked, gtk_text_tag_table_lookup (gtk_text_buffer_get_tag_table (buffer), "mistake")));

  run (FOR_EVER "SELECT max(i) FROM n");
  gb_driver_find ("Running…");
  gb_driver_click_on ("Cancel");
  gb_driver_find ("The query was cancelled.");
  g_assert_null (gb_sql_tab_find_result (gb_workspace_get_current (gb_window_get_workspace (window))));

  /* The window closes while a query runs. */
  gb_driver_send ("key ctrl+Return");
  gb_driver_find ("Running…");
  gb_driver_close (window);
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/sql-console/query-and-filter", test_query_and_filter);
  gb_test_add ("/sql-console/mistake-and-cancel", test_mistake_and_cancel);
  return gb_test_run ();
}
