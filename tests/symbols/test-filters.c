/* Filters that match nothing, or would once symbols arrive; and regular expressions that give up. */
#include "import/symbols/gb-symbol-load.h"
#include "model/pivot/gb-group-query.h"
#include "model/profile/gb-filter-check.h"
#include "tests/support/gb-fixture.h"
#include "tests/support/gb-program.h"
#include "tests/symbols/gb-symbol-story.h"

static GbTrace *
open_story (void)
{
  g_autofree char *path = gb_symbol_story_save ();

  return gb_fixture_open_path (path);
}

static GbTrace *
add_symbols (const GbTrace *trace)
{
  g_autofree char *store = gb_test_path ("store");
  GbTrace *edition = gb_trace_new_edition (trace);

  g_assert_true (gb_symbol_load_into (edition, &(GbSymbolOptions){ store }, NULL, NULL, NULL));
  return edition;
}

static GbPlan *
make_plan (const char *keys, const char *filter)
{
  g_autoptr (GbPreset) preset = gb_fixture_make_preset (keys, "Count");

  if (filter != NULL)
    gb_preset_add_filter (preset, &gb_table_sampled, filter, TRUE);
  return gb_plan_new (preset, &gb_table_sampled);
}

static char *
explain (GbTrace *trace, const char *filter)
{
  g_autoptr (GbPlan) plan = make_plan ("", filter);

  g_assert_null (plan->warning);
  return gb_filter_explain (plan, trace, gb_trace_get_info (trace)->full, NULL);
}

static guint32
count_rows (GbTrace *trace, const char *filter)
{
  g_autoptr (GbPlan) plan = make_plan ("", filter);
  g_autoptr (GbPivot) pivot = gb_plan_make_pivot (plan, trace, gb_trace_get_info (trace)->full, NULL);

  g_assert_null (plan->warning);
  return pivot->root->n_rows;
}

#define NO_ROWS "The filter leaves no rows."

static void
test_nearest_value (void)
{
  static const char *const cases[][2] = {
    { "[Process]:=tool.exe", NO_ROWS " No Process matches “tool.exe”; the nearest is “tool.exe (200)”." },
    { "[Process Name]:=to*",
      NO_ROWS " Only :~ takes wildcards: [Process Name]:~\"to*\" matches “tool.exe”." },
    { "[Process Name]:=toll", NO_ROWS " No Process Name matches “toll”; the nearest is “tool.exe”." },
    { "[Stack]:=net.dll", NO_ROWS " No Stack matches “net.dll”; the nearest is “net.dll!?”." },
    { "[Thread ID]:=7", NO_ROWS " No Thread ID matches “7”; its values run from 101 to 201." },
    { "[Thread Name]:=Main", NO_ROWS " Thread Name is empty in every row." },
    { "[Process]:tool [Module]:net", NO_ROWS },
    { "NOT [Process]:=app.exe", "No Process matches “app.exe”; the nearest is “app.exe (100)”." },
    { "CPU:1 OR [Process Name]:=apq.exe", "No Process Name matches “apq.exe”; the nearest is “app.exe”." },
    { "CPU:1 OR [Process Name]:=chrome.exe", NULL },
    { "[Process Name]:<>Idle", NULL },
    { "[Process Name]:=tool.exe", NULL },
  };
  g_autoptr (GbTrace) trace = open_story ();
  g_autoptr (GbPlan) plan = make_plan ("", "[Module]:=net.dll");

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    assert_text (explain (trace, cases[i][0]), cases[i][1]);
  assert_text (gb_filter_explain (plan, trace, (GbRange){ MS (100), MS (200) }, NULL),
               "The filter leaves no rows in this time, only outside it.");
}

static char *
list_unnamed (GbTrace *trace, GbTrace *other, const char *filter)
{
  g_autoptr (GbPlan) plan = make_plan ("", filter);
  g_auto (GStrv) modules = gb_filter_list_unnamed_modules (plan, trace, other, NULL);

  return g_strjoinv (" ", modules);
}

static void
test_missing_symbols (void)
{
  g_autoptr (GbTrace) trace = open_story ();
  g_autoptr (GbTrace) named = add_symbols (trace);

  assert_text (explain (trace, "[Stack]:~=Step07"),
               NO_ROWS " Symbols are not loaded, so no function has a name yet.");
  assert_text (explain (trace, "NOT [Stack]:=lib.dll!Lib::Step07"),
               "Symbols are not loaded for lib.dll, so its functions have no names.");
  assert_text (explain (named, "[Stack]:~=Step07"), NULL);
  assert_text (explain (named, "[Stack]:=lib.dll!?"),
               NO_ROWS " lib.dll has symbols, so “lib.dll!?” is only its code that has no name. Write "
                       "“lib.dll!*” for all of it.");
  g_assert_cmpuint (count_rows (named, "[Stack]:=lib.dll!*"), ==, 1225);

  assert_text (list_unnamed (trace, named, "[Stack]:~=Step07"), "lib.dll");
  assert_text (list_unnamed (trace, named, "NOT [Function]:=Net::Send"), "net.dll");
  assert_text (list_unnamed (trace, NULL, "[Stack]:~<\"[Root]/app.exe!main/lib.dll!*\""), "app.exe");
  assert_text (list_unnamed (trace, named, "[Stack]:~=lib.dll OR [Module]:=net.dll OR CPU:1"), "");
  assert_text (list_unnamed (trace, NULL, "[Stack]:~=net"), "");
  assert_text (list_unnamed (named, named, "[Stack]:~=Step07"), "");
  assert_text (list_unnamed (named, NULL, "[Stack]:~=Step07"), "tool.exe");
}

/* For each group under @keys, the filter that selecting it gives keeps as many rows in both traces. */
static void
assert_selections_last (GbTrace *trace, GbTrace *later, const char *keys, GbWalk walk)
{
  g_autoptr (GbPreset) preset = gb_fixture_make_preset (keys, "Count");

  gb_preset_set_walk (preset, preset->bars[GB_BAR_GOLD] - 1, walk);

  g_autoptr (GbPlan) plan = gb_plan_new (preset, &gb_table_sampled);
  g_autoptr (GbPivot) pivot = gb_plan_make_pivot (plan, trace, gb_trace_get_info (trace)->full, NULL);
  g_autoptr (GPtrArray) nodes = g_ptr_array_new ();

  g_ptr_array_add (nodes, pivot->root);
  for (guint i = 0; i < nodes->len; i++)
    {
      GbNode *node = nodes->pdata[i];
      g_autoptr (GString) filter = g_string_new (NULL);

      g_assert_true (node->holds_rows || gb_pivot_open (pivot, node, NULL, NULL));
      for (guint32 child = 0; !node->holds_rows && child < node->n_children; child++)
        g_ptr_array_add (nodes, node->children[child]);
      if (i == 0)
        continue;
      gb_group_query_append_rows (filter, pivot, node);
      g_test_message ("%s", filter->str);
      g_assert_cmpuint (count_rows (trace, filter->str), ==, node->n_rows);
      g_assert_cmpuint (count_rows (later, filter->str), ==, node->n_rows);
    }
  g_assert_cmpuint (nodes->len, >, 2);
}

static void
test_selections_outlast_symbols (void)
{
  g_autoptr (GbTrace) trace = open_story ();
  g_autoptr (GbTrace) named = add_symbols (trace);
  const GbWalk plain = { GB_WALK_PLAIN };

  assert_selections_last (trace, named, "Process,Stack", plain);
  assert_selections_last (trace, named, "Stack (Frame Tags)", plain);
  assert_selections_last (trace, named, "Module,Function,Source File Name", plain);
  assert_selections_last (trace, named, "Stack", gb_walk_new (GB_WALK_INVERTED, NULL));
  assert_selections_last (trace, named, "Stack", gb_walk_new (GB_WALK_CALLERS, "lib.dll"));
  assert_selections_last (trace, named, "Stack", gb_walk_new (GB_WALK_CALLEES, "app.exe"));
  assert_selections_last (named, named, "Stack", plain);
}

static void
test_twins (void)
{
  g_autoptr (GbEtlWriter) writer = gb_fixture_new (NULL);

  for (gint64 life = 0; life < 3; life++)
    {
      gb_fixture_add_program (writer, AT (life * 10 + 1), GB_OPCODE_START, 100, 101, "cl.exe");
      for (gint64 i = 0; i <= life; i++)
        gb_fixture_add_sample (writer, AT (life * 10 + 2 + i), 100, 101, FRAMES (APP + 4));
      gb_fixture_add_program (writer, AT (life * 10 + 9), GB_OPCODE_END, 100, 101, "cl.exe");
    }

  g_autoptr (GbTrace) trace = gb_fixture_open (writer);

  assert_selections_last (trace, trace, "Process", (GbWalk){ GB_WALK_PLAIN });
  g_assert_cmpuint (count_rows (trace, "[Process]:=\"cl.exe (100)\""), ==, 6);
  g_assert_cmpuint (count_rows (trace, "[Process]:=\"cl.exe (100) #2\""), ==, 2);
}

static void
test_only_unknown_columns (void)
{
  g_autoptr (GbTrace) trace = open_story ();
  g_autoptr (GbPlan) plan = make_plan ("", "[Nope]:=1 OR NOT [Neither]:=2");
  g_autoptr (GbPivot) pivot = gb_plan_make_pivot (plan, trace, gb_trace_get_info (trace)->full, NULL);

  assert_holds (plan->warning, "Nope, Neither");
  g_assert_cmpuint (pivot->root->n_rows, ==, 1225);
}

#define ENDLESS "'(.*.*)*(.*.*)*[#@]'"

static void
test_giving_up (void)
{
  g_autoptr (GbTrace) trace = open_story ();
  g_autoptr (GbPlan) plan = make_plan ("", "CPU:1 OR [Process]:*" ENDLESS);
  g_autoptr (GError) error = NULL;

  g_assert_null (gb_plan_make_pivot (plan, trace, gb_trace_get_info (trace)->full, &error));
  g_assert_error (error, G_REGEX_ERROR, G_REGEX_ERROR_MATCH);

  g_autoptr (GbGraphState) state = gb_graph_state_new (gb_table_sampled.guid);
  g_autoptr (GbTimeline) timeline = gb_timeline_new (trace, GB_NO_RANGE);

  state->preset = gb_fixture_make_preset ("Process", "Count");
  state->preset->expansion_query = g_strdup ("[Process]:*" ENDLESS);

  g_autoptr (GbGraph) graph = gb_graph_new (timeline, state);

  gb_graph_set_chart_width (graph, 100);
  while (gb_graph_is_busy (graph))
    g_main_context_iteration (NULL, TRUE);
  g_assert_error ((GError *) gb_graph_get_error (graph), G_REGEX_ERROR, G_REGEX_ERROR_MATCH);
}

static void
test_command_line (void)
{
  g_free (gb_symbol_story_save ());
  gb_program_expect (0, "cli pivot story.etl --table 'CPU Usage (Sampled)' --filter Process:=app.exe 2>&1",
                     "the nearest is “app.exe (100)”");
  gb_program_expect (0,
                     "cli render story.etl --table 'CPU Usage (Sampled)' -o a.svg --filter Stack:Step 2>&1",
                     "Symbols are not loaded");
  gb_program_expect (0,
                     "cli pivot story.etl --table 'CPU Usage (Sampled)' --symbol-path store -k Stack "
                     "--callers 'lib.dll!?' 2>&1",
                     "callees of “lib.dll”");
  gb_program_expect (
    1, "cli pivot story.etl --table 'CPU Usage (Sampled)' --filter Process:*\\\"" ENDLESS "\\\"", "gave up");
  gb_program_expect (2, "cli pivot story.etl --table 'CPU Usage (Sampled)' --range 1s 1,500s",
                     "write 1.500s or 1500s");
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/filters/nearest-value", test_nearest_value);
  gb_test_add ("/filters/missing-symbols", test_missing_symbols);
  gb_test_add ("/filters/selections-outlast-symbols", test_selections_outlast_symbols);
  gb_test_add ("/filters/twins", test_twins);
  gb_test_add ("/filters/only-unknown-columns", test_only_unknown_columns);
  gb_test_add ("/filters/giving-up", test_giving_up);
  gb_test_add ("/filters/command-line", test_command_line);
  return gb_test_run ();
}
