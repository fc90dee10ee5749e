/* The comparison of two written traces, against exact answers. */
#include "app/demo/gb-demo.h"
#include "model/analysis/compare/gb-compare-pivot.h"
#include "model/analysis/compare/gb-compare-text.h"
#include "model/analysis/regions/gb-region-rules.h"
#include "model/analysis/waits/gb-table-chain.h"
#include "model/session/gb-compare-setup.h"
#include "model/session/gb-view-csv.h"
#include "model/sql/gb-table-sql.h"
#include "model/table/gb-table-registry.h"
#include "tests/compare/gb-compare-story.h"
#include "tests/formats/gb-packet-writer.h"
#include "tests/resources/gb-boot-story.h"
#include "tests/resources/gb-resource-story.h"
#include "tests/symbols/gb-symbol-fixture.h"

static GbPlan *
make_plan (const char *keys, const char *data)
{
  g_autoptr (GbPreset) preset = gb_fixture_make_preset (keys, data);

  return gb_plan_new (preset, &gb_table_sampled);
}

static GbComparison *
compare_runs (const char *keys, const char *data, gboolean keeps_ids)
{
  g_autoptr (GbTrace) old = gb_compare_story_open ("old.etl");
  g_autoptr (GbTrace) new = gb_compare_story_open ("new.etl");
  g_autoptr (GbPlan) plan = make_plan (keys, data);
  GbCompareInput input = gb_compare_fixture_ask (old, new, plan);

  input.keeps_ids = keeps_ids;
  return gb_compare_fixture_run (&input, (GbCompareOptions){ 0 });
}

static char *
describe_runs (const char *keys, const char *data)
{
  g_autoptr (GbComparison) comparison = compare_runs (keys, data, FALSE);

  return gb_compare_fixture_describe (comparison);
}

static void
test_planted_regression_comes_first (void)
{
  gb_compare_story_save ();
  assert_text (describe_runs ("Process,Stack", "Count"), "app.exe 400 575\n"
                                                         " [Root] 400 575\n"
                                                         "  app.exe!main 400 575\n"
                                                         "   lib.dll!Hash 100 270\n"
                                                         "    lib.dll!Hash<itself> 100 250\n"
                                                         "    net.dll!Send 0 20\n"
                                                         "   lib.dll!Parse 300 305 ~\n"
                                                         "Idle 510 365\n"
                                                         " n/a 510 365\n"
                                                         "gone.exe 30 0\n"
                                                         " [Root] 30 0\n"
                                                         "  gone.exe!? 30 0\n"
                                                         "tool.exe 60 60\n"
                                                         " [Root] 60 60\n"
                                                         "  tool.exe!? 60 60\n"
                                                         "   lib.dll!Parse 60 60\n");
  assert_text (describe_runs ("Function", "Count"), "Hash 100 250\n? 30 0\nSend 0 20\nParse 360 365 ~\n");
}

static void
test_threads_and_addresses (void)
{
  gb_compare_story_save ();
  assert_has (describe_runs ("Process,Thread ID", "Count"), "app.exe 400 575\n Main 400 575\n");
  assert_has (describe_runs ("Process,Thread ID", "Count"), "tool.exe 60 60\n tool.exe!? 60 60\n");
  /* The two processes of one name are measured together, not one after the other. */
  assert_has (describe_runs ("Process", "unique:Function"), "tool.exe 1 1\n");
  assert_has (describe_runs ("Process", "unique:Thread ID"), "tool.exe 2 1\n");
  assert_has (describe_runs ("Process", "max:Weight"), "gone.exe 1000000 \n");

  g_autoptr (GbComparison) by_address = compare_runs ("Address,Module", "Count", FALSE);
  g_autoptr (GbComparison) by_id = compare_runs ("Process", "Count", TRUE);

  assert_has (gb_compare_fixture_describe (by_address), "lib.dll 460 615\n");
  assert_holds ((const char *) by_address->pair->notes->pdata[0], "Address differs from run to run");
  assert_has (gb_compare_fixture_describe (by_id), "app.exe (5200) 0 575\napp.exe (100) 400 0\n");
}

static void
test_symbols_on_one_side (void)
{
  gb_compare_story_save ();
  gb_compare_story_lose_symbols ();

  g_autoptr (GbComparison) stacks = compare_runs ("Process,Stack", "Count", FALSE);
  g_autoptr (GbComparison) processes = compare_runs ("Process", "Count", FALSE);

  assert_has (gb_compare_fixture_describe (stacks), "  app.exe!main 400 575\n"
                                                    "   lib.dll!? 400 575\n"
                                                    "    lib.dll!?<itself> 400 555\n"
                                                    "    net.dll!Send 0 20\n");
  g_assert_cmpuint (stacks->pair->notes->len, ==, 1);
  g_assert_cmpstr (stacks->pair->notes->pdata[0], ==,
                   "Only one of the two traces has function names for lib.dll. So that the rows match, that "
                   "code is not split into functions in either.");
  assert_has (describe_runs ("Module,Function", "Count"), "lib.dll 460 615\n ? 460 615\n");
  g_assert_cmpuint (processes->pair->notes->len, ==, 0);
}

static void
test_two_ranges_per_second (void)
{
  g_autoptr (GbTrace) trace = gb_fixture_open_story ();
  g_autoptr (GbPlan) plan = make_plan ("Process", "Weight (in view)");
  GbCompareInput input = { { trace, trace }, { { 0, MS (500) }, { MS (500), MS (600) } }, plan };
  g_autoptr (GbComparison) whole = gb_compare_fixture_run (&input, (GbCompareOptions){ 0 });
  g_autoptr (GbComparison) rates = gb_compare_fixture_run (&input, (GbCompareOptions){ .per_second = TRUE });
  g_autoptr (GPtrArray) whole_notes = gb_compare_list_notes (whole);
  g_autoptr (GPtrArray) rate_notes = gb_compare_list_notes (rates);

  assert_has (gb_compare_fixture_describe (whole), "app.exe 500000000 100000000\n");
  assert_text (gb_compare_fixture_describe (rates),
               "tool.exe 0 1000000000\nIdle 1000000000 0\napp.exe 1000000000 1000000000\n");
  assert_holds ((const char *) whole_notes->pdata[0], "The baseline lasts 500 ms and the comparison 100 ms");
  g_assert_cmpuint (rate_notes->len, ==, 0);
}

static GbViewRequest *
ask_for_view (const GbCompareInput *input)
{
  GbViewRequest *request = gb_view_request_new (input->traces[0], input->plan, input->ranges[0], 1000);

  gb_compare_input_copy (&request->compared, input);
  return request;
}

static void
test_flame_and_lines (void)
{
  gb_compare_story_save ();

  g_autoptr (GbTrace) old = gb_compare_story_open ("old.etl");
  g_autoptr (GbTrace) new = gb_compare_story_open ("new.etl");
  g_autoptr (GbPlan) plan = make_plan ("Process,Stack", "Count");
  const GbCompareInput input = gb_compare_fixture_ask (old, new, plan);
  g_autoptr (GbView) view = gb_view_compute (ask_for_view (&input), NULL, NULL, NULL);
  const GbFlameBox *boxes = view->chart->flame->boxes;
  const GbNode *gone = boxes[2].node;
  GbViewRequest *request = ask_for_view (&input);

  /* Idle is left out; the widths are both sides together. */
  g_assert_cmpuint (view->outline->n_lines, ==, 4);
  g_assert_cmpfloat_with_epsilon (boxes[1].width, 975.0 / 1125, 1e-9);
  g_assert_cmpfloat_with_epsilon (boxes[1].node->custom->heat, 175.0 / 575, 1e-9);
  g_assert_cmpstr (gone->custom->name, ==, "gone.exe");
  g_assert_cmpfloat (gone->custom->heat, ==, -1);
  g_assert_cmpfloat (boxes[3].node->custom->heat, ==, 0);

  gb_flame_options_zoom_to (&request->flame, gone);
  *gb_id_map_slot (&request->expansion, gone->path) = GB_EXPANSION_ALL_OPEN;

  g_autoptr (GbView) next = gb_view_compute (request, view, NULL, NULL);
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (GbDataWriter) csv = gb_data_writer_new (GB_DATA_CSV, text);

  g_assert_true (next->comparison == view->comparison);
  g_assert_cmpuint (next->chart->flame->n_boxes, ==, 4);
  g_assert_cmpfloat (next->chart->flame->boxes[3].width, ==, 1);
  gb_view_csv_write (next, csv);
  assert_holds (text->str, "gone.exe,[Root]/gone.exe!?,30,0,-30,-100,baseline,false\n");
}

static void
test_search (void)
{
  gb_compare_story_save ();

  g_autoptr (GbComparison) comparison = compare_runs ("Process,Stack", "Count", FALSE);
  g_autoptr (GbPivot) pivot = gb_compare_pivot_new (comparison);
  GbMatch match;

  g_assert_true (gb_search (pivot, "PARSE", NULL, GB_SEARCH_NEXT, &match, NULL, NULL));
  g_assert_cmpstr (match.node->parent->custom->name, ==, "app.exe!main");
  g_assert_true (gb_search (pivot, "PARSE", NULL, GB_SEARCH_PREVIOUS, &match, NULL, NULL));
  g_assert_cmpstr (match.node->parent->custom->name, ==, "tool.exe!?");
  for (GbSearchStep step = GB_SEARCH_FROM_HERE; step <= GB_SEARCH_PREVIOUS; step++)
    {
      g_assert_true (gb_search (pivot, "nowhere", NULL, step, &match, NULL, NULL));
      g_assert_null (match.node);
    }
}

static guint32
assert_zeros (const GbNode *row, guint32 place, gpointer user_data)
{
  const GbComparison *comparison = user_data;
  const GbLayout *layout = &comparison->pair->layout;

  g_assert_cmpint (gb_compare_row_get_only_side (row), ==, GB_N_SIDES);
  for (guint field = layout->n_keys; field < layout->n_fields; field++)
    {
      GbValue difference = gb_comparison_get (comparison, row, field, GB_COMPARED_DIFFERENCE);

      g_assert_cmpint (difference.kind == GB_VALUE_EMPTY, ==,
                       gb_comparison_get (comparison, row, field, GB_COMPARED_BASELINE).kind ==
                         GB_VALUE_EMPTY);
      g_assert_cmpfloat (gb_value_to_double (difference), ==, 0);
      g_assert_cmpfloat (gb_value_to_double (gb_comparison_get (comparison, row, field, GB_COMPARED_PERCENT)),
                         ==, 0);
    }
  return G_MAXUINT32;
}

#define PROVIDER "11111111-2222-3333-4444-555555555555"

/* An activity, which is a region too, and a mark. */
static char *
save_steps (void)
{
  g_autoptr (GbEtlWriter) writer = gb_fixture_new (NULL);
  g_autoptr (GbEtlSession) session = gb_etl_session_new (writer);

  gb_fixture_add_program (writer, AT (0), GB_OPCODE_OPENING_RUNDOWN, 100, 101, "app.exe");
  gb_etl_writer_put_ansi (writer, "Here");
  gb_etl_writer_emit (writer, &(GbWriterEvent){ GB_HEADER_PERFINFO, 0x0f22, .time_ns = MS (6) });
  for (guint8 opcode = 1; opcode <= 2; opcode++)
    gb_etl_session_emit_tracelogging (
      session, &(GbProviderEvent){ PROVIDER, MS (opcode), 0, 100, 101, .opcode = opcode }, "Step",
      (const GbWriterField[]){ { NULL } });

  g_autoptr (GBytes) bytes = gb_etl_session_finish (session, MS (10));

  return gb_test_write ("steps.etl", g_bytes_get_data (bytes, NULL), (gssize) g_bytes_get_size (bytes));
}

static GbTrace *
open_with_regions (const char *path)
{
  static const char xml[] = "<InstrumentationManifest><Instrumentation><Regions>"
                            "<RegionRoot Guid='{00000000-0000-0000-0000-000000000001}' Name='Root'>"
                            "<Region Guid='{00000000-0000-0000-0000-000000000002}' Name='Step'>"
                            "<Start><Event Provider='{" PROVIDER "}' Name='Step'/></Start>"
                            "<Stop><Event Provider='{" PROVIDER "}' Name='Step'/></Stop>"
                            "</Region></RegionRoot></Regions></Instrumentation></InstrumentationManifest>";
  g_autoptr (GbRegionRules) rules = gb_region_rules_new ();
  GbTrace *trace = gb_fixture_open_path (path);

  g_assert_true (gb_region_rules_add_data (rules, "regions.xml", xml, strlen (xml), NULL));
  gb_trace_set_regions (trace, rules);
  return trace;
}

static GbPlan *
plan_with_parameters (const GbPreset *preset, const GbTable *table, GbTrace *trace)
{
  g_autoptr (GbPreset) copy = gb_preset_copy (preset);
  guint32 n_rows;

  if (table == &gb_table_wait_chain)
    copy->parameters = gb_wait_chain_make_parameters (-1, gb_trace_get_info (trace)->recorded, NULL);
  else if (table == &gb_table_sql_result)
    copy->parameters = gb_sql_run (trace, "SELECT process, count(*) FROM cpu_usage_sampled GROUP BY 1",
                                   &n_rows, NULL, NULL, NULL);
  return gb_plan_new (copy, table);
}

/* The file is opened twice, so that the two sides share no string ids. Adds the tables with rows to @seen. */
static void
compare_with_itself (const char *path, GHashTable *seen)
{
  g_autoptr (GbTrace) first = open_with_regions (path);
  g_autoptr (GbTrace) second = open_with_regions (path);
  g_autoptr (GbLibrary) library = gb_library_new ();

  gb_strings_intern (gb_trace_get_strings (second), "shifts the ids of all that is named later");
  for (const GbTable *const *table = gb_tables_list (); *table != NULL; table++)
    {
      g_autoptr (GPtrArray) presets = gb_library_list (library, *table, GB_ORIGIN_BUILT_IN);

      for (guint i = 0; i < presets->len; i++)
        {
          g_autoptr (GbPlan) plan = plan_with_parameters (presets->pdata[i], *table, first);
          /* A wait chain belongs to one recording. */
          GbCompareInput input =
            gb_compare_fixture_ask (first, *table == &gb_table_wait_chain ? first : second, plan);
          g_autoptr (GbComparison) comparison =
            gb_compare_fixture_run (&input, (GbCompareOptions){ .per_second = i % 2 });
          g_autoptr (GPtrArray) regressions = gb_comparison_list_regressions (comparison, 0);

          g_assert_true (
            gb_comparison_walk (comparison, &(GbCompareVisitor){ assert_zeros }, comparison, NULL, NULL));
          g_assert_cmpuint (regressions->len, ==, 0);
          if (gb_compare_get_sides (comparison->total)->n_rows[GB_SIDE_BASELINE] > 0)
            g_hash_table_add (seen, (gpointer) *table);
        }
    }
}

static void
test_itself_gives_zeros (void)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);
  g_autoptr (GBytes) story = gb_resource_story_write (NULL);
  g_autofree char *resources =
    gb_test_write ("resources.etl", g_bytes_get_data (story, NULL), (gssize) g_bytes_get_size (story));
  g_autofree char *demo = gb_test_path ("demo.etl");
  g_autofree char *game = gb_test_path ("game.etl");
  g_autofree char *steps = save_steps ();
  g_autofree char *boot = gb_boot_story_save ();
  g_autofree char *log = gb_test_write_bytes ("log.pml", gb_pml_story_write (8, NULL));
  g_autofree char *packets =
    gb_test_write_bytes ("packets.etl", g_bytes_unref_to_array (gb_packet_story_write ()));
  g_autoptr (GString) empty = g_string_new (NULL);

  g_assert_true (gb_demo_write (demo, NULL));
  compare_with_itself (demo, seen);
  g_assert_true (gb_demo_save (gb_demos_find ("game", NULL), game, NULL));
  compare_with_itself (game, seen);
  compare_with_itself (resources, seen);
  compare_with_itself (steps, seen);
  compare_with_itself (log, seen);
  compare_with_itself (packets, seen);
  compare_with_itself (boot, seen);
  for (const GbTable *const *table = gb_tables_list (); *table != NULL; table++)
    if (!g_hash_table_contains (seen, *table) && !g_str_equal ((*table)->category, "Power"))
      g_string_append_printf (empty, "%s;", (*table)->name);
  /* None of these traces has the events of these tables. */
  g_assert_cmpstr (empty->str, ==,
                   "Lock Contention;ALPC Messages;Cycles per Instruction;PMC Rollover;Logs;Log "
                   "Durations;Slices;Counters;GDI/User Handles;");
}

static void
test_real_file_gives_zeros (void)
{
  g_autofree char *path = gb_test_find_shared ("traces/perfview/net.4.5.2.x64.etl");
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);

  if (path == NULL)
    return;
  compare_with_itself (path, seen);
  g_assert_true (g_hash_table_contains (seen, &gb_table_sampled));
}

static GbProfile *
save_and_read (GbWorkspace *workspace, GbSaveScope scope)
{
  g_autoptr (GbProfile) saved = gb_workspace_save (workspace, scope);
  g_autofree char *xml = gb_profile_to_xml (saved);

  return gb_profile_parse (xml, strlen (xml), NULL);
}

static void
test_tab_is_saved (void)
{
  g_autoptr (GbTrace) trace = gb_fixture_open_story ();
  g_autoptr (GbWorkspace) workspace = gb_workspace_new (trace);
  g_auto (GbCompareSetup) ranges = { 0 };
  g_auto (GbCompareSetup) files = { 0 };
  g_auto (GbCompareSetup) damaged = { 0 };

  gb_timeline_select (gb_tab_get_timeline (gb_workspace_add_tab (workspace)),
                      (GbRange){ MS (600), MS (800) });
  gb_compare_open_tab (workspace, NULL, NULL);
  gb_compare_open_tab (workspace, NULL, "/traces/<a> \"b\" 'c' \xff.etl");

  g_autoptr (GbProfile) session = save_and_read (workspace, GB_SAVE_FOR_THIS_TRACE);
  g_autoptr (GbProfile) profile = save_and_read (workspace, GB_SAVE_FOR_ANY_TRACE);

  g_assert_null (((const GbTabState *) session->tabs->pdata[0])->comparison);
  gb_compare_setup_parse (&ranges, ((const GbTabState *) session->tabs->pdata[1])->comparison);
  gb_compare_setup_parse (&files, ((const GbTabState *) session->tabs->pdata[2])->comparison);
  g_assert_true (gb_range_equal (ranges.ranges[GB_SIDE_BASELINE], (GbRange){ MS (400), MS (600) }));
  g_assert_true (gb_range_equal (ranges.ranges[GB_SIDE_COMPARISON], (GbRange){ MS (600), MS (800) }));
  g_assert_null (files.paths[GB_SIDE_BASELINE]);
  g_assert_cmpstr (files.paths[GB_SIDE_COMPARISON], ==, "/traces/<a> \"b\" 'c' \xff.etl");

  /* A profile for any trace names no file of the user's, and keeps the graph. */
  g_assert_null (((const GbTabState *) profile->tabs->pdata[2])->comparison);
  g_assert_cmpuint (((const GbTabState *) profile->tabs->pdata[2])->graphs->len, ==, 1);

  gb_compare_setup_parse (&damaged,
                          "{'order': <99>, 'baseline': <(b'', int64 9, int64 3)>, 'per-second': <'x'>}");
  g_assert_cmpint (damaged.options.order, ==, GB_ORDER_CHANGE);
  g_assert_cmpint (gb_range_length (damaged.ranges[GB_SIDE_BASELINE]), ==, 0);
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/compare/planted-regression-comes-first", test_planted_regression_comes_first);
  gb_test_add ("/compare/threads-and-addresses", test_threads_and_addresses);
  gb_test_add ("/compare/symbols-on-one-side", test_symbols_on_one_side);
  gb_test_add ("/compare/two-ranges-per-second", test_two_ranges_per_second);
  gb_test_add ("/compare/flame-and-lines", test_flame_and_lines);
  gb_test_add ("/compare/search", test_search);
  gb_test_add ("/compare/tab-is-saved", test_tab_is_saved);
  gb_test_add ("/compare/real-file-gives-zeros", test_real_file_gives_zeros);
  gb_test_add ("/compare/itself-gives-zeros", test_itself_gives_zeros);
  return gb_test_run ();
}
