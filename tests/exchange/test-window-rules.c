/* The View Editor's rules, series limit and rates, with pointer and keys. */
#include "model/profile/gb-rules.h"
#include "tests/support/gb-driver.h"
#include "widgets/editors/gb-view-editor.h"

static void
add_rule (const char *key, const char *label, const char *query)
{
  gb_driver_send ("key %s", key);
  /* A button acts when the animation of its press ends. */
  while (!GTK_IS_TEXT (gtk_root_get_focus (gb_driver_find_type (GB_TYPE_VIEW_EDITOR))) ||
         g_str_has_prefix (gtk_editable_get_text (
                             GTK_EDITABLE (gtk_root_get_focus (gb_driver_find_type (GB_TYPE_VIEW_EDITOR)))),
                           "["))
    gb_driver_rest ();
  if (label != NULL)
    {
      gb_driver_type (label);
      gb_driver_send ("key Tab");
    }
  gb_driver_type (query);
  gb_driver_send ("key Return");
}

static void
test_editor (void)
{
  g_autofree char *path = gb_fixture_save_story ();
  GbWindow *window = gb_driver_start (path, NULL);

  gb_driver_click (gb_driver_locate_row ("app.exe", 120));

  GbGraph *graph = gb_driver_get_graph (window);
  g_autoptr (GbPreset) original = gb_graph_begin_edit (graph);

  gb_driver_send ("key ctrl+e");
  gb_driver_focus (gb_driver_find_type (GB_TYPE_VIEW_EDITOR));
  gb_driver_click_on ("DPC/ISR Apart");
  assert_holds (gb_fixture_settle (graph)->plan->layout.fields[0].column->name, "(DPC/ISR Apart)");
  gb_driver_send ("key space");
  while (!gb_preset_equal (gb_graph_get_plan (graph)->preset, original))
    gb_driver_rest ();
  gb_driver_click_on ("Filter and Chart");
  gb_driver_send ("key alt+m ctrl+a 1 Tab");
  g_assert_cmpuint (gb_fixture_settle (graph)->chart->series->len, ==, 1);
  gb_driver_click_on ("Rules");
  add_rule ("alt+o", NULL, "[Process Name]:=app.exe");
  g_assert_cmpint (g_array_index (gb_fixture_settle (graph)->chart->series, GbSeries, 0).color, >=,
                   GB_COLOR_EXACT);
  add_rule ("alt+h", NULL, "[Process Name]:=tool.exe");
  g_assert_nonnull (gb_fixture_settle (graph)->highlights);
  add_rule ("alt+a", "Ours", "[Process Name]:=app.exe");
  gb_driver_expect_rows ("Ours");
  gb_driver_click_on ("Remove the Highlight");
  g_assert_null (gb_fixture_settle (graph)->highlights);
  gb_driver_click_on ("Revert");
  g_assert_true (gb_preset_equal (gb_graph_get_plan (graph)->preset, original));
  gb_driver_send ("key Escape");
  gb_driver_close (window);
}

static void
test_rates_and_tags (void)
{
  g_autofree char *path = gb_fixture_save_story ();
  GbWindow *window = gb_driver_start (path, NULL);

  gb_driver_expect_rows ("tool.exe (200);");

  GbGraph *graph = gb_driver_get_graph (window);

  gb_graph_end_edit (graph, gb_fixture_make_preset ("Stack (Frame Tags)", "Count"));
  gb_driver_get_graph (window);
  gb_driver_send ("key ctrl+e");
  gb_driver_focus (gb_driver_find_type (GB_TYPE_VIEW_EDITOR));
  gb_driver_click_on ("Fold Tags");
  assert_holds (gb_fixture_settle (graph)->plan->layout.fields[0].column->folding->folds, "tags");
  gb_driver_click_on ("Filter and Chart");
  gb_driver_send ("key alt+t");
  gb_driver_click_on ("Per Second");
  g_assert_cmpint (gb_fixture_settle (graph)->plan->preset->over_time, ==, GB_OVER_TIME_RATE);
  gb_driver_click_on ("Revert");
  gb_driver_send ("key Escape");
  gb_driver_focus (window);

  const GbPoint header = gb_driver_locate_header ("Count", 0.5);

  gb_driver_send ("mousemove %d %d click 3", header.x, header.y);
  gb_driver_click_on ("Aggregate");
  gb_driver_click_on ("Weighted Average");
  g_assert_cmpint (gb_fixture_settle (graph)->plan->layout.fields[1].aggregate, ==, GB_AGGREGATE_WEIGHTED);
  gb_driver_close (window);
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/window-rules/editor", test_editor);
  gb_test_add ("/window-rules/rates-and-tags", test_rates_and_tags);
  return gb_test_run ();
}
