/* The widths of a table's columns, what stays in sight, and how its numbers read. */
#include "app/window/gb-settings.h"
#include "model/table/gb-detail.h"
#include "model/table/gb-short-number.h"
#include "tests/support/gb-driver.h"
#include "widgets/controls/gb-details-view.h"
#include "widgets/paint/gb-paint-histogram.h"
#include "widgets/paint/gb-ticks.h"
#include "widgets/table/gb-cell-text.h"
#include "widgets/table/gb-cell.h"
#include "widgets/table/gb-column-needs.h"
#include "widgets/table/gb-column-title.h"
#include "widgets/table/gb-paint-line.h"
#include "widgets/table/gb-table-view.h"

static gboolean
is_in_sight (const GbColumns *columns, guint field)
{
  const GbColumnPlace *place = gb_columns_find_field (columns, field);

  return gb_columns_find (columns, MAX (place->x, 0)) == place && place->x >= 0 &&
         gb_columns_find (columns, place->x + place->width - 1) == place;
}

static GbWindow *
start_at_hot_path (const char *size)
{
  g_autoptr (GKeyFile) settings = gb_settings_load ();

  g_key_file_set_string (settings, "Window", "size", size);
  g_key_file_set_boolean (settings, "Window", "open-at-hot-path", TRUE);
  gb_settings_save (settings);
  return gb_driver_start_demo ();
}

static void
test_wide_preset (void)
{
  GbWindow *window = start_at_hot_path ("1150;800;");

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

static void
open_header_menu (const char *column)
{
  const GbPoint header = gb_driver_locate_header (column, 0.5);

  gb_driver_send ("mousemove %d %d click 3", header.x, header.y);
}

static const GbColumns *
get_columns (void)
{
  gb_driver_locate_header ("Count", 0);
  return gb_table_view_get_columns (gb_driver_find_type (GB_TYPE_TABLE_VIEW));
}

static void
test_choices_are_kept (void)
{
  g_autofree char *path = gb_test_path ("demo.etl");
  GbWindow *window = gb_driver_start_demo ();
  const GbPoint edge = gb_driver_locate_header ("Process", 0.995);

  gb_driver_expect_rows ("Total; Count 24,000; Weight (in view) 24.0 s;");
  gb_driver_drag (edge, (GbPoint){ 100 + gb_driver_locate_header ("Process", 0).x, edge.y });
  gb_driver_get_graph (window);
  open_header_menu ("Weight (in view)");
  gb_driver_click_on ("Unit");
  gb_driver_click_on ("ms");
  gb_driver_expect_rows ("Total; Count 24,000; Weight (in view) 23,996 ms;");

  const int width = gb_columns_find_field (get_columns (), 0)->width;

  g_assert_cmpint (width, <, 110);
  gb_driver_close (window);

  window = gb_driver_start (path, NULL);
  gb_driver_expect_rows ("Total; Count 24,000; Weight (in view) 23,996 ms;");
  g_assert_cmpint (gb_columns_find_field (get_columns (), 0)->width, ==, width);
  open_header_menu ("Process");
  gb_driver_click_on ("Fit the Width");
  gb_driver_get_graph (window);
  g_assert_cmpint (gb_columns_find_field (get_columns (), 0)->width, >, width);
  gb_driver_close (window);
}

static char *
shorten (GbType type, gint64 amount)
{
  GbFormat format = gb_short_number_choose_unit (type, (double) amount);
  GString *text = g_string_new (NULL);

  gb_short_number_round (&format, (double) amount);
  format.unit_in_cell = TRUE;
  gb_format_append (text, &format, gb_value_from_cell (amount), NULL, GB_NOTATION_LOCAL);
  return g_string_free (text, FALSE);
}

static void
test_units (void)
{
  assert_text (shorten (GB_TYPE_DURATION, MS (73313)), "73.3 s");
  assert_text (shorten (GB_TYPE_DURATION, MS (-1068)), "-1,068 ms");
  assert_text (shorten (GB_TYPE_DURATION, 999999), "1.00 ms");
  assert_text (shorten (GB_TYPE_DURATION, 250400), "250 µs");
  assert_text (shorten (GB_TYPE_DURATION, 40), "40 ns");
  assert_text (shorten (GB_TYPE_SIZE, 512), "512 B");
  assert_text (shorten (GB_TYPE_SIZE, 4750000), "4.53 MB");
}

static void
test_axes_have_one_unit (void)
{
  gint64 edges[] = { -G_MAXINT64, 1500, 200000, MS (3), MS (50), MS (1500), MS (20000) };
  const GbHistogram histogram = { &(GbColumn){ .type = GB_TYPE_DURATION }, G_N_ELEMENTS (edges) - 1, edges };
  const GbTicks ticks = gb_ticks_choose (gb_format_new (GB_TYPE_DURATION, "mN"), 0, MS (1400), 100);

  assert_text (gb_histogram_label_edge (&histogram, 0), "0 ms");
  assert_text (gb_histogram_label_edge (&histogram, 1), "0.0015 ms");
  assert_text (gb_histogram_label_edge (&histogram, 3), "3 ms");
  assert_text (gb_histogram_label_edge (&histogram, 6), "20,000 ms");
  assert_text (gb_ticks_format (&ticks, 1), "0.5 s");
  assert_text (gb_ticks_format (&ticks, ticks.last), "1.5 s");
}

static int
locate_text (GtkTextView *view, const char *text)
{
  GtkTextIter at;
  GdkRectangle place;

  gtk_text_buffer_get_start_iter (gtk_text_view_get_buffer (view), &at);
  g_assert_true (gtk_text_iter_forward_search (&at, text, 0, &at, NULL, NULL));
  gtk_text_view_get_iter_location (view, &at, &place);
  return place.x;
}

static void
test_details_line_up (void)
{
  static const char *const labels[] = {
    "Id", "A Label Of Middle Length", "A label that is far too long to leave any room for its value beside it"
  };
  static const char *const values[] = { "first", "second", "third" };
  g_autofree char *path = gb_fixture_save_story ();
  GbWindow *window = gb_driver_start (path, NULL);
  g_autoptr (GArray) details = gb_details_new ();

  gb_driver_expect_rows ("app.exe (100)");
  gtk_widget_activate_action (GTK_WIDGET (window), "win.show-details", NULL);

  GtkTextView *view = gb_driver_find_type (GTK_TYPE_TEXT_VIEW);

  for (gsize i = 0; i < G_N_ELEMENTS (labels); i++)
    g_array_append_vals (
      details,
      &(GbDetail){ .kind = GB_DETAIL_VALUE, .label = g_strdup (labels[i]), .text = g_strdup (values[i]) }, 1);
  gb_details_view_show (gtk_widget_get_parent (GTK_WIDGET (view)), details, NULL);
  for (gsize i = 1; i < G_N_ELEMENTS (values); i++)
    g_assert_cmpint (locate_text (view, values[i]), ==, locate_text (view, values[0]));

  /* A pane that opens for them has no width yet. */
  g_autoptr (GtkWidget) fresh = g_object_ref_sink (gb_details_view_new (100));
  g_autofree char *text = NULL;

  gb_details_view_show (fresh, details, NULL);
  view = GTK_TEXT_VIEW (gtk_scrolled_window_get_child (GTK_SCROLLED_WINDOW (fresh)));
  g_object_get (gtk_text_view_get_buffer (view), "text", &text, NULL);
  assert_holds (text, "Middle Length \tsecond");
  gb_driver_close (window);
}

static const GbColumnNeeds *
get_needs (const GbColumns *columns, guint field)
{
  return &g_array_index (columns->needs, GbColumnNeeds, field);
}

static void
test_laptop_columns (void)
{
  GbWindow *window = start_at_hot_path ("1280;768;");
  const char *thread = "ShellExperienceHost.exe (4204): 4388 UI Thread";
  g_auto (GbCellPen) pen = { 0 };

  gb_driver_find ("Functions");
  gb_driver_expect_rows ("InverseDct");
  for (guint field = 0; field < get_columns ()->plan->layout.n_fields; field++)
    g_assert_true (is_in_sight (get_columns (), field));
  g_assert_cmpint (gb_columns_find_field (get_columns (), 0)->reach, >=,
                   get_needs (get_columns (), 0)->content);

  gb_cell_pen_init (&pen, GTK_WIDGET (window), NULL, 0);
  gb_cell_draw_text (&pen, thread, gb_ink_for_name (thread), 0, 140, NULL);
  g_assert_true (g_regex_match_simple ("^She.*…: 4388 ", pango_layout_get_text (pen.layout), 0, 0));
  g_assert_cmpint (pango_layout_get_character_count (pen.layout), <, 32);
  gb_driver_close (window);
}

/* Six keys are open, beside the Functions pane. */
static void
test_deep_keys_on_a_laptop (void)
{
  GbWindow *window = start_at_hot_path ("1366;768;");

  gb_driver_send ("key ctrl+n ctrl+g");
  gb_driver_type ("Wait Analysis\n");
  gb_driver_expect_rows ("^Browser.exe (6120);");
  g_assert_cmpint (gb_graph_get_view (gb_driver_get_graph (window))->chart->type, ==, GB_CHART_STACKED_LINE);
  gb_driver_find ("Functions");
  gb_driver_click (gb_driver_locate_row ("Browser.exe (6120)", 100));
  gb_driver_send ("key asterisk");
  gb_driver_expect_rows ("\n[Root];");
  gb_driver_locate_header ("New Process", 0);

  const GbColumns *columns = gb_table_view_get_columns (gb_driver_find_type (GB_TYPE_TABLE_VIEW));
  const GbColumnPlace *second = gb_columns_find_field (columns, 1);

  for (guint key = 0; key < columns->plan->layout.n_keys; key++)
    g_assert_true (is_in_sight (columns, key) && !gb_columns_find_field (columns, key)->scrolls);
  g_assert_true (is_in_sight (columns, gb_layout_find_weight (&columns->plan->layout)));
  g_assert_cmpint (gb_columns_find_field (columns, 0)->reach, >=, get_needs (columns, 0)->content);
  g_assert_cmpuint (gb_columns_find_cell (columns, second->x + 1, 0)->field, ==, 0);
  g_assert_cmpuint (gb_columns_find_cell (columns, second->x + 1, 1)->field, ==, 1);
  gb_driver_close (window);
}

/* Lays the table of a preset out at every width, as a window that is resized does. */
static void
test_every_width (void)
{
  g_autofree char *path = gb_fixture_save_story ();
  GbWindow *window = gb_driver_start (path, NULL);
  GbPreset *preset = gb_fixture_make_preset ("Process,Thread ID,Thread Name,CPU,Module", "Count");

  gb_driver_expect_rows ("app.exe (100)");
  gb_preset_add_column (preset, gb_table_find_column (&gb_table_sampled, "Process Name", NULL),
                        preset->columns->len, GB_ZONE_DATA);
  preset->expansion_query = g_strdup ("NOT [Series Name]:=\"Module\"");
  gb_graph_end_edit (gb_driver_get_graph (window), preset);

  const GbView *view = gb_graph_get_view (gb_driver_get_graph (window));
  GbColumns columns = { .text_scale = 1 };
  const GbLinePainter painter = { .widget = GTK_WIDGET (window), .columns = &columns };
  const GbRowPlace row = { view, gb_outline_get_line (view->outline, 0) };
  guint n_hidden = 0;

  gb_columns_set_plan (&columns, view->plan, gb_column_needs_measure (GTK_WIDGET (window), view));
  for (int width = 300; width < 900; width += 10)
    {
      gb_columns_lay_out (&columns, width, 0);

      const GbColumnPlace *name = gb_columns_find_field (&columns, view->plan->layout.n_keys);

      /* No title is cut while room is left over. */
      for (guint key = 0; columns.content_width < width && key < view->plan->layout.n_keys; key++)
        g_assert_cmpint (gb_columns_find_field (&columns, key)->width, >=,
                         get_needs (&columns, key)->short_title);
      if (gb_columns_find (&columns, name->x) != name || name->x + name->width <= columns.scroll_end)
        continue;
      assert_text (gb_line_painter_get_tooltip (&painter, &row, name->x), "app.exe");
      n_hidden++;
    }
  g_assert_cmpuint (n_hidden, >, 0);
  gb_columns_clear (&columns);
  gb_driver_close (window);
}

static void
test_blank_columns_give_way (void)
{
  GbWindow *window = start_at_hot_path ("1366;768;");

  gb_driver_send ("key ctrl+n ctrl+g");
  gb_driver_type ("UI Delays\n");
  gb_driver_expect_rows ("\nMsgCheck Delay;");
  gb_driver_send ("key ctrl+shift+c");
  gb_driver_get_graph (window);
  gtk_widget_activate_action (GTK_WIDGET (window), "win.show-details", NULL);
  gb_driver_find ("Details");
  for (guint field = get_columns ()->plan->layout.n_keys; field < get_columns ()->plan->layout.n_fields;
       field++)
    g_assert_true (is_in_sight (get_columns (), field));
  gb_driver_close (window);
}

static void
test_cause_of_a_wait_in_sight (void)
{
  GbWindow *window = start_at_hot_path ("1366;768;");
  guint n_in_sight = 0;

  gb_timeline_select (gb_graph_get_timeline (gb_driver_get_graph (window)),
                      (GbRange){ MS (2000), MS (3068) });
  gb_driver_send ("key ctrl+d");
  gb_driver_expect_rows ("\nWaiting: Network; ");

  const GbColumns *columns = get_columns ();

  for (guint field = 0; field < columns->plan->layout.n_fields; field++)
    if (g_strv_contains ((const char *const[]){ "Main Function", "Waited For", "Evidence", NULL },
                         columns->plan->layout.fields[field].column->name))
      {
        const GbColumnPlace *place = gb_columns_find_field (columns, field);

        /* That much of Evidence names the driver. */
        n_in_sight += place->x >= 0 && gb_columns_find (columns, place->x + 120) == place;
      }
  g_assert_cmpuint (n_in_sight, ==, 3);
  gb_driver_close (window);
}

static void
test_titles_and_order (void)
{
  const GbColumn thread = { "Readying Thread Id" };
  GbField fields[] = { { &thread, .sort = GB_SORT_DESCENDING, 3 },
                       { &thread },
                       { &thread, .sort = GB_SORT_ASCENDING, 0 } };
  const GbLayout layout = { fields, G_N_ELEMENTS (fields) };
  const GbField weight = { &(GbColumn){ "Weight (in view)" }, .aggregate = GB_AGGREGATE_SUM };

  g_assert_cmpuint (gb_column_title_find_break (fields, ""), ==, strlen ("Readying"));
  g_assert_cmpuint (gb_column_title_find_break (fields, "Max"), ==, 0);
  assert_text (gb_column_title_write_rest (fields, ""), "Thread Id");
  assert_text (gb_column_title_write_rest (&weight, "Sum"), "(in view)");
  assert_text (gb_column_title_write_rest (&weight, "Sum · ms"), "(in view) · ms");
  g_assert_cmpuint (gb_column_title_get_sort_rank (&layout, 0), ==, 2);
  g_assert_cmpuint (gb_column_title_get_sort_rank (&layout, 1), ==, 0);
  g_assert_cmpuint (gb_column_title_get_sort_rank (&layout, 2), ==, 1);
}

/* In a little more room than @wanted takes. */
static void
expect_cut (const GbCellPen *pen, const char *name, const char *wanted)
{
  const int width = gb_cell_draw_text (pen, wanted, GB_INK_NORMAL, 0, GB_MAX_COLUMN_WIDTH, NULL) + 12;
  gboolean is_cut = FALSE;

  gb_cell_draw_text (pen, name, gb_ink_for_frame (name), 0, width, &is_cut);
  g_assert_true (is_cut);
  g_assert_true (g_str_has_prefix (pango_layout_get_text (pen->layout), wanted));
}

static void
test_functions_keep_their_own_names (void)
{
  const char *managed = "mscorlib.dll!System.TimeZoneInfo::GetIsDaylightSavingsFromUtc";
  GbWindow *window = gb_driver_start (NULL, NULL);
  g_auto (GbCellPen) pen = { 0 };

  gb_cell_pen_init (&pen, GTK_WIDGET (window), NULL, 0);
  expect_cut (&pen, managed, "…System.TimeZoneInfo::GetIsDaylightSavingsFromUtc");
  expect_cut (&pen, managed, "…TimeZoneInfo::GetIsDaylightSavingsFromUtc");
  expect_cut (&pen, managed, "…GetIsDaylightSavingsFromUtc");
  expect_cut (&pen, managed, "GetIsDay");
  expect_cut (&pen, "app.exe!std::vector<std::string>::push_back", "…vector<std::string>::push_back");
  expect_cut (&pen, "app.exe!Ns::Parse(System.String, Other::Type)", "app.exe!Ns::Parse(Sys");
  expect_cut (&pen, "vmlinux!copy_page.isra.0", "copy_p");
  expect_cut (&pen, "WindowsCodecs.dll!?", "Windows");
  gb_driver_close (window);
}

static void
test_a_column_has_one_unit (void)
{
  GbWindow *window = gb_driver_start_demo ();
  g_autoptr (GString) cell = g_string_new (NULL);

  gb_driver_send ("key ctrl+n ctrl+g");
  gb_driver_type ("Wait Analysis\n");
  gb_driver_expect_rows ("Waits 21,765 ms; Count: Waits 201; Ready 198 ms;");
  gb_driver_expect_rows ("Waits 9,722 ms; Count: Waits 10; Ready 0.159 ms;");
  gb_driver_expect_rows ("Waits 57.1 s;");
  gb_driver_send ("key ctrl+n ctrl+g ctrl+a");
  gb_driver_type ("Heap Allocations\n");
  gb_driver_expect_rows (" KB");

  const GbView *view = gb_graph_get_view (gb_driver_get_graph (window));

  g_assert_cmpuint (view->outline->n_lines, >, 1);
  for (guint32 i = 0; i < view->outline->n_lines; i++)
    {
      gb_cell_text_append (g_string_truncate (cell, 0), view,
                           (GbLine[]){ gb_outline_get_line (view->outline, i) },
                           gb_layout_find_weight (gb_view_get_layout (view)));
      g_assert_true (g_str_has_suffix (cell->str, " KB"));
    }
  gb_driver_close (window);
}

static void
test_uncut_sums (void)
{
  GbWindow *window = gb_driver_start_demo ();

  gb_driver_send ("key ctrl+n ctrl+g");
  gb_driver_type ("Wait Analysis\n");
  gb_driver_expect_rows ("\nexplorer.exe (4204);");

  GbGraph *graph = gb_driver_get_graph (window);
  GbPreset *preset = gb_preset_new ("");

  gb_preset_add_column (preset, gb_table_find_column (gb_graph_get_table (graph), "Waits", NULL), 0,
                        GB_ZONE_DATA);
  gb_preset_add_column (preset, gb_table_find_column (gb_graph_get_table (graph), "Waits (in view)", NULL), 1,
                        GB_ZONE_DATA);
  gb_graph_end_edit (graph, preset);
  assert_text (gb_column_title_write_detail (gb_fixture_settle (graph), 0), "Sum");
  gb_timeline_zoom_to (gb_graph_get_timeline (graph), (GbRange){ MS (2000), MS (2100) });
  assert_text (gb_column_title_write_detail (gb_fixture_settle (graph), 0), "Sum (in full)");
  assert_text (gb_column_title_write_detail (gb_fixture_settle (graph), 1), "Sum");
  gb_driver_close (window);
}

static void
test_idle_is_last_at_every_level (void)
{
  g_autofree char *path = gb_fixture_save_story ();
  GbWindow *window = gb_driver_start (path, NULL);
  GbPreset *preset = gb_fixture_make_preset ("CPU,Process", "Count");

  gb_driver_expect_rows ("app.exe (100)");
  preset->expansion_query = g_strdup ("[Series Name]:=\"CPU\" AND [CPU]:=1");
  gb_graph_end_edit (gb_driver_get_graph (window), preset);
  gb_driver_expect_rows ("\ntool.exe (200); Count 300\nIdle (0); Count 700");
  gb_driver_close (window);
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/window-columns/wide-preset", test_wide_preset);
  gb_test_add ("/window-columns/short-numbers-and-idle", test_short_numbers_and_idle);
  gb_test_add ("/window-columns/where-names-are-cut", test_where_names_are_cut);
  gb_test_add ("/window-columns/choices-are-kept", test_choices_are_kept);
  gb_test_add ("/window-columns/units", test_units);
  gb_test_add ("/window-columns/axes-have-one-unit", test_axes_have_one_unit);
  gb_test_add ("/window-columns/details-line-up", test_details_line_up);
  gb_test_add ("/window-columns/laptop", test_laptop_columns);
  gb_test_add ("/window-columns/deep-keys-on-a-laptop", test_deep_keys_on_a_laptop);
  gb_test_add ("/window-columns/every-width", test_every_width);
  gb_test_add ("/window-columns/blank-columns-give-way", test_blank_columns_give_way);
  gb_test_add ("/window-columns/cause-of-a-wait-in-sight", test_cause_of_a_wait_in_sight);
  gb_test_add ("/window-columns/titles-and-order", test_titles_and_order);
  gb_test_add ("/window-columns/functions-keep-their-own-names", test_functions_keep_their_own_names);
  gb_test_add ("/window-columns/a-column-has-one-unit", test_a_column_has_one_unit);
  gb_test_add ("/window-columns/uncut-sums", test_uncut_sums);
  gb_test_add ("/window-columns/idle-is-last-at-every-level", test_idle_is_last_at_every_level);
  return gb_test_run ();
}
