/* The widths of a table's columns, what stays in sight, and how its numbers read. */
#include "tests/support/gb-driver.h"
#include "widgets/table/gb-cell.h"
#include "widgets/table/gb-table-view.h"

static gboolean
is_in_sight (const GbColumns *columns, guint field)
{
  const GbColumnPlace *place = gb_columns_find_field (columns, field);

  return gb_columns_find (columns, MAX (place->x, 0)) == place && place->x >= 0 &&
         gb_columns_find (columns, place->x + place->width - 1) == place;
}

static void
test_wide_preset (void)
{
  GbWindow *window = gb_driver_start_demo ();

  gb_driver_send ("key ctrl+n ctrl+g");
  gb_driver_type ("Wait Analysis");
  gb_driver_send ("key Return");
  gb_driver_expect_rows ("\nexplorer.exe (4204);");

  const GbColumns *columns = gb_table_view_get_columns (gb_driver_find_type (GB_TYPE_TABLE_VIEW));
  const guint first_data = columns->plan->layout.n_keys;
  const guint sorted = gb_layout_find_weight (&columns->plan->layout);

  for (guint closed = 1; closed < first_data; closed++)
    g_assert_cmpint (gb_columns_find_field (columns, closed)->width, ==, 0);
  g_assert_true (is_in_sight (columns, first_data));
  g_assert_true (is_in_sight (columns, sorted));

  gb_driver_click (gb_driver_locate_row ("explorer.exe (4204)", 100));
  gb_driver_send ("key Right Right Right Right");
  gb_driver_expect_rows ("\n[Root];");

  const int before = gb_columns_find_field (columns, first_data)->x;

  gb_driver_send ("click --repeat 30 --delay 10 7");
  g_assert_cmpint (gb_columns_find_field (columns, first_data)->x, <, before);
  for (guint open = 0; open < 3; open++)
    g_assert_true (is_in_sight (columns, open));
  g_assert_true (is_in_sight (columns, sorted));

  /* The keyboard reaches every header. */
  gb_driver_send ("key ctrl+h");
  g_assert_cmpint (gb_columns_find_field (columns, first_data - 1)->width, >, 0);
  gb_driver_close (window);
}

static void
test_short_numbers_and_idle (void)
{
  g_autofree char *path = gb_fixture_save_story ();
  GbWindow *window = gb_driver_start (path, NULL);

  gb_driver_expect_rows ("^app.exe (100); Count 600; Weight (in view) 600 ms;");
  gb_driver_expect_rows ("% Weight 55.00\nTotal; Count 2,000; Weight (in view) 2,000 ms;");

  /* A preset from another program keeps its formats. */
  GbGraph *graph = gb_driver_get_graph (window);
  GbPreset *preset = gb_graph_begin_edit (graph);

  g_clear_pointer (&preset->help, g_free);
  gb_graph_end_edit (graph, preset);
  gb_driver_expect_rows ("^app.exe (100); Count 600; Weight (in view) 600.000000;");
  gb_driver_close (window);
}

static void
test_where_names_are_cut (void)
{
  g_assert_cmpint (gb_ink_for_name ("C:\\Program Files\\App\\app.dll"), ==, GB_INK_CUT_START);
  g_assert_cmpint (gb_ink_for_name ("C:\\App\\app.exe --type=gpu"), ==, GB_INK_NORMAL);
  g_assert_cmpint (gb_ink_for_name ("svchost.exe"), ==, GB_INK_NORMAL);
  g_assert_cmpint (gb_ink_for_name ("svchost.exe (1234)"), ==, GB_INK_KEEP_ID);
  g_assert_cmpint (gb_ink_for_name ("Microsoft-Windows-Kernel-File"), ==, GB_INK_CUT_MIDDLE);
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/window-columns/wide-preset", test_wide_preset);
  gb_test_add ("/window-columns/short-numbers-and-idle", test_short_numbers_and_idle);
  gb_test_add ("/window-columns/where-names-are-cut", test_where_names_are_cut);
  return gb_test_run ();
}
