/* Tabs: saving and loading them, undo, and which of several sources opens a trace. */
#include "model/pivot/gb-group-query.h"
#include "model/session/gb-follow.h"
#include "model/session/gb-graph-stacks.h"
#include "model/session/gb-other-trace.h"
#include "model/session/gb-view-csv.h"
#include "tests/support/gb-fixture.h"

#define PICK(random, array) ((array)[g_rand_int_range (random, 0, G_N_ELEMENTS (array))])

static const char *const texts[] = { "plain", "<&>\"'", "Größe 😀", " padded ", "line\nbreak\t" };

static guint
pick_below (GRand *random, guint limit)
{
  return g_rand_int_range (random, 0, (gint32) limit);
}

static void
change_column (GRand *random, GbPreset *preset, guint index)
{
  GbPresetColumn *column = gb_preset_get_column (preset, index);

  column->width = g_rand_int_range (random, 40, 500);
  column->is_visible = pick_below (random, 4) > 0;
  column->aggregate = pick_below (random, GB_N_AGGREGATES);
  column->wall_clock = g_rand_boolean (random);
  gb_text_set (&column->cell_format, PICK (random, ((const char *[]){ NULL, "uN", "N3", "x" })));
  gb_preset_sort_by (preset, index, pick_below (random, 3), g_rand_boolean (random));
}

static void
change_preset (GRand *random, GbPreset *preset)
{
  guint count = preset->columns->len;
  g_autoptr (GArray) slots = gb_preset_list_slots (preset);
  const GbColumn *column = &gb_table_sampled.columns[pick_below (random, gb_table_sampled.n_columns)];

  switch (count > 1 ? pick_below (random, 8) : 0)
    {
    case 0:
      gb_preset_add_column (preset, column, pick_below (random, count + 1), pick_below (random, 3));
      break;
    case 1:
      gb_preset_remove_column (preset, pick_below (random, count));
      break;
    case 2:
      gb_preset_duplicate_column (preset, pick_below (random, count));
      break;
    case 3:
      change_column (random, preset, pick_below (random, count));
      break;
    case 4:
      gb_preset_add_filter (preset, &gb_table_sampled,
                            PICK (random, ((const char *[]){ "CPU:0 OR Module:lib", "[Process]:~!\"<&\"" })),
                            pick_below (random, 4) > 0);
      break;
    case 5:
      preset->chart_type = pick_below (random, GB_N_CHART_TYPES);
      preset->n_bars = g_rand_int_range (random, 4, 100);
      gb_text_set (&preset->name, PICK (random, texts));
      break;
    default:
      gb_preset_move_slot (preset, &gb_table_sampled,
                           g_array_index (slots, GbSlot, pick_below (random, slots->len)),
                           pick_below (random, slots->len + 1));
    }
}

static GbView *
show (GbGraph *graph)
{
  gb_graph_set_chart_width (graph, 30);
  return gb_fixture_settle (graph);
}

/* Opens, closes and switches on rows that a query can name: those not below an <itself> or a share of the
 * view. */
static void
change_rows (GRand *random, GbGraph *graph)
{
  const GbOutline *outline = show (graph)->outline;
  const GbEntry *entry =
    outline->n_entries > 0 ? &outline->entries[pick_below (random, outline->n_entries)] : NULL;
  g_autoptr (GPtrArray) nodes = g_ptr_array_new ();
  g_autoptr (GPtrArray) none = g_ptr_array_new ();

  if (entry == NULL || entry->node->kind == GB_NODE_ITSELF ||
      outline->pivot->measures[entry->node->level].type == GB_TYPE_PARENT_SHARE)
    return;
  g_ptr_array_add (nodes, entry->node);
  if (g_rand_boolean (random))
    gb_graph_set_expansion (graph, entry, entry->is_open ? GB_EXPANSION_CLOSED : GB_EXPANSION_OPEN);
  else if (entry->parent == GB_NO_LINE)
    gb_graph_set_series (graph, entry->node->is_idle ? nodes : none, entry->node->is_idle ? none : nodes);
}

static void
add_random_tab (GRand *random, GbWorkspace *workspace)
{
  GbTab *tab = gb_workspace_add_tab (workspace);
  g_autofree char *title =
    g_strdup_printf ("%s%u", PICK (random, texts), gb_workspace_get_tabs (workspace)->len);

  gb_tab_set_title (tab, title);
  gb_timeline_set_wall_clock (gb_tab_get_timeline (tab), g_rand_boolean (random));
  for (guint i = pick_below (random, 3); i > 0; i--)
    {
      g_autoptr (GbGraphState) state =
        gb_workspace_make_graph (workspace, &gb_table_sampled, g_rand_boolean (random) ? NULL : "By CPU");

      /* Half as if they had never been in a file. */
      if (g_rand_boolean (random))
        g_clear_pointer (&state->preset->source, gb_element_unref);
      for (guint change = pick_below (random, 12); change > 0; change--)
        change_preset (random, state->preset);
      state->display = pick_below (random, 3);
      state->graph_height = g_rand_int_range (random, 50, 400);
      state->table_height = g_rand_int_range (random, 50, 400);

      GbGraph *graph = gb_tab_add_graph (tab, state, NULL);

      for (guint change = pick_below (random, 8); change > 0; change--)
        change_rows (random, graph);
      show (graph);
    }
}

static void
assert_same_graph (GbGraph *a, GbGraph *b, GbSaveScope scope)
{
  const GbGraphState *x = gb_graph_get_state (a);
  const GbGraphState *y = gb_graph_get_state (b);
  g_autoptr (GbPreset) preset = gb_preset_copy (y->preset);
  const GbView *views[] = { show (a), show (b) };
  GbSelection all = { .inverted = TRUE };
  guint32 count;
  g_autofree char *lines = gb_view_copy_selection (views[0], &all, 3000, &count);

  /* What the user opened and switched on is in the queries now; the lines and series below check those. */
  if (scope == GB_SAVE_FOR_ANY_TRACE)
    {
      gb_text_set (&preset->expansion_query, x->preset->expansion_query);
      gb_text_set (&preset->selection_query, x->preset->selection_query);
    }
  g_assert_true (gb_preset_equal (x->preset, preset));
  g_assert_true (x->display == y->display && x->graph_height == y->graph_height &&
                 x->table_height == y->table_height);
  assert_text (gb_view_copy_selection (views[1], &all, 3000, &count), lines);
  for (guint32 i = 0; i < views[0]->outline->n_entries; i++)
    {
      guint64 path = views[0]->outline->entries[i].node->path;

      g_assert_cmpint (gb_chart_data_get_color (views[0]->chart, path) == GB_COLOR_OFF, ==,
                       gb_chart_data_get_color (views[1]->chart, path) == GB_COLOR_OFF);
    }
}

static void
assert_same_tab (GbTab *a, GbTab *b, GbSaveScope scope)
{
  const GbTimelineState *x = gb_timeline_get (gb_tab_get_timeline (a));
  const GbTimelineState *y = gb_timeline_get (gb_tab_get_timeline (b));

  g_assert_cmpstr (gb_tab_get_title (a), ==, gb_tab_get_title (b));
  g_assert_true (gb_range_equal (x->range, y->range) && x->wall_clock == y->wall_clock);
  g_assert_cmpuint (gb_tab_get_graphs (a)->len, ==, gb_tab_get_graphs (b)->len);
  for (guint i = 0; i < gb_tab_get_graphs (a)->len; i++)
    assert_same_graph (gb_tab_get_graphs (a)->pdata[i], gb_tab_get_graphs (b)->pdata[i], scope);
}

static void
test_save_then_load (void)
{
  g_autoptr (GbTrace) trace = gb_fixture_open_story ();

  for (guint32 seed = 0; seed < 160; seed++)
    {
      g_autoptr (GRand) random = g_rand_new_with_seed (seed);
      g_autoptr (GbWorkspace) original = gb_workspace_new (trace);
      g_autoptr (GbWorkspace) loaded = gb_workspace_new (trace);
      const GPtrArray *tabs = gb_workspace_get_tabs (original);
      GbSaveScope scope = seed % 2;

      for (guint i = pick_below (random, 3); i < 3; i++)
        add_random_tab (random, original);
      gb_workspace_set_current (original, tabs->pdata[pick_below (random, tabs->len)]);
      if (scope == GB_SAVE_FOR_THIS_TRACE)
        gb_timeline_scale (gb_tab_get_timeline (tabs->pdata[0]), g_rand_double (random), MS (600));

      g_autoptr (GbProfile) saved = gb_workspace_save (original, scope);
      g_autofree char *xml = gb_profile_to_xml (saved);
      g_autoptr (GbProfile) profile = gb_profile_parse (xml, strlen (xml), NULL);

      gb_workspace_apply (loaded, profile, "test");
      g_assert_cmpuint (gb_workspace_get_tabs (loaded)->len, ==, tabs->len);
      g_assert_cmpstr (gb_tab_get_title (gb_workspace_get_current (loaded)), ==,
                       gb_tab_get_title (gb_workspace_get_current (original)));
      for (guint i = 0; i < tabs->len; i++)
        assert_same_tab (tabs->pdata[i], gb_workspace_get_tabs (loaded)->pdata[i], scope);
    }
}

static char *
describe (GbWorkspace *workspace)
{
  g_autoptr (GbProfile) profile = gb_workspace_save (workspace, GB_SAVE_FOR_THIS_TRACE);

  return gb_profile_to_xml (profile);
}

static void
change_tab (GRand *random, GbWorkspace *workspace, GbTab *tab)
{
  const GPtrArray *graphs = gb_tab_get_graphs (tab);
  GbGraph *graph = graphs->len > 0 ? graphs->pdata[pick_below (random, graphs->len)] : NULL;
  g_autoptr (GbGraphState) state = gb_workspace_make_graph (workspace, &gb_table_sampled, NULL);
  GbPreset *preset;

  switch (graph != NULL ? pick_below (random, 8) : 0)
    {
    case 0:
      gb_tab_add_graph (tab, state, graph);
      break;
    case 1:
      gb_tab_remove_graph (tab, graph);
      break;
    case 4:
      gb_tab_set_title (tab, PICK (random, texts));
      break;
    case 2:
      gb_graph_set_display (graph, pick_below (random, 3));
      break;
    case 3:
      gb_graph_set_heights (graph, g_rand_int_range (random, 50, 400), 200);
      break;
    default:
      preset = gb_graph_begin_edit (graph);
      change_preset (random, preset);
      gb_graph_end_edit (graph, preset);
    }
}

static void
test_undo_and_redo (void)
{
  g_autoptr (GbTrace) trace = gb_fixture_open_story ();
  g_autoptr (GRand) random = g_rand_new_with_seed (3);
  g_autoptr (GbWorkspace) workspace = gb_workspace_new (trace);
  g_autoptr (GPtrArray) states = g_ptr_array_new_with_free_func (g_free);
  GbTab *tab = gb_workspace_add_tab (workspace);

  g_ptr_array_add (states, describe (workspace));
  while (states->len < 60)
    {
      change_tab (random, workspace, tab);
      g_ptr_array_add (states, describe (workspace));
      if (g_str_equal (states->pdata[states->len - 1], states->pdata[states->len - 2]))
        g_ptr_array_set_size (states, (gint) states->len - 1);
    }
  for (guint i = states->len - 1; i-- > 0;)
    {
      gb_tab_revert (tab, GB_HISTORY_BACK);
      assert_text (describe (workspace), states->pdata[i]);
    }
  g_assert_false (gb_tab_can_revert (tab, GB_HISTORY_BACK));
  for (guint i = 1; i < states->len; i++)
    {
      gb_tab_revert (tab, GB_HISTORY_FORWARD);
      assert_text (describe (workspace), states->pdata[i]);
    }
}

static GbWorkspace *
start (GbTrace *trace, const GPtrArray *profiles, const char *expected_title)
{
  GbWorkspace *workspace = gb_workspace_new (trace);

  gb_workspace_start (workspace, profiles);
  g_assert_cmpuint (gb_workspace_get_tabs (workspace)->len, ==, 1);
  g_assert_cmpstr (gb_tab_get_title (gb_workspace_get_current (workspace)), ==, expected_title);
  return workspace;
}

static void
test_what_a_trace_opens_with (void)
{
  g_autoptr (GbTrace) trace = gb_fixture_open_story ();
  g_autofree char *startup_path = gb_library_get_startup_path ();
  g_autoptr (GPtrArray) profiles = g_ptr_array_new_with_free_func ((GDestroyNotify) gb_profile_free);
  g_autoptr (GbWorkspace) first = start (trace, NULL, "Analysis");

  /* Unchanged tabs are not remembered, so the trace follows a later startup profile. */
  g_assert_true (gb_workspace_remember (first, NULL));
  gb_tab_set_title (gb_workspace_get_current (first), "Startup");
  g_ptr_array_add (profiles, gb_workspace_save (first, GB_SAVE_FOR_ANY_TRACE));
  g_assert_true (gb_profile_save (profiles->pdata[0], startup_path, NULL));

  g_autoptr (GbWorkspace) second = start (trace, NULL, "Startup");

  gb_tab_set_title (gb_workspace_get_current (second), "Remembered");
  g_assert_true (gb_workspace_remember (second, NULL));

  g_autoptr (GbWorkspace) third = start (trace, NULL, "Remembered");

  gb_workspace_reset (third);
  g_object_unref (start (trace, NULL, "Startup"));

  g_file_set_contents (startup_path, "<broken", -1, NULL);

  g_autoptr (GbWorkspace) fourth = start (trace, NULL, "Analysis");

  assert_holds (g_array_index (gb_workspace_get_notes (fourth), GbNote, 0).text,
                "Startup.wpaProfile: line 1");
}

/* The hashes of paths are part of what users have saved. */
static void
test_remembered_paths_never_change (void)
{
  g_autoptr (GbTrace) trace = gb_fixture_open_story ();
  g_autoptr (GbWorkspace) workspace = start (trace, NULL, "Analysis");
  GbGraph *graph = gb_tab_get_graphs (gb_workspace_get_current (workspace))->pdata[0];

  show (graph);
  gb_graph_set_expansion (graph, gb_fixture_get_entry (graph, 1), GB_EXPANSION_OPEN);
  g_assert_cmphex (gb_fixture_get_entry (graph, 2)->node->path, ==, G_GUINT64_CONSTANT (0xb09f4b3146e8c777));
}

static void
test_never_opens_on_nothing (void)
{
  g_autoptr (GbEtlWriter) writer = gb_fixture_new (NULL);

  gb_fixture_add_program (writer, AT (1), GB_OPCODE_START, 100, 101, "app.exe");

  g_autoptr (GbTrace) trace = gb_fixture_open (writer);
  g_autoptr (GbWorkspace) workspace = start (trace, NULL, "Analysis");
  const GPtrArray *graphs = gb_tab_get_graphs (gb_workspace_get_current (workspace));

  g_assert_cmpuint (graphs->len, ==, 1);
  g_assert_cmpstr (gb_graph_get_table (graphs->pdata[0])->name, ==, "Processes");
}

static GbGraph *
get_first_graph (GbWorkspace *workspace)
{
  return gb_tab_get_graphs (gb_workspace_get_current (workspace))->pdata[0];
}

static void
test_absent_focus (void)
{
  /* The last may get its name from symbols. */
  static const char *const focuses[] = { "GFX.DLL", "lib.dll", "lib.dll!Draw" };
  g_autoptr (GbTrace) trace = gb_fixture_open_story ();

  for (gsize i = 0; i < G_N_ELEMENTS (focuses); i++)
    {
      g_autoptr (GbWorkspace) workspace = start (trace, NULL, "Analysis");

      gb_graph_set_walk (get_first_graph (workspace), gb_walk_new (GB_WALK_CALLERS, focuses[i]));

      g_autoptr (GbProfile) profile = gb_workspace_save (workspace, GB_SAVE_FOR_ANY_TRACE);
      const GArray *notes = gb_workspace_get_notes (workspace);

      gb_workspace_apply (workspace, profile, "test");
      g_assert_cmpint (gb_layout_get_walk (&gb_graph_get_plan (get_first_graph (workspace))->layout).kind, ==,
                       i == 0 ? GB_WALK_PLAIN : GB_WALK_CALLERS);
      g_assert_cmpuint (notes->len, ==, i == 0);
      if (i == 0)
        assert_holds (g_array_index (notes, GbNote, 0).text, "no GFX.DLL, so whole stacks");
    }
}

static void
test_names_what_is_left_out (void)
{
  g_autoptr (GbTrace) trace = gb_fixture_open_story ();
  g_autoptr (GbWorkspace) workspace = start (trace, NULL, "Analysis");
  g_autoptr (GbProfile) whole = gb_workspace_save (workspace, GB_SAVE_FOR_ANY_TRACE);

  assert_text (gb_workspace_list_left_out (workspace, whole), NULL);
  gb_tab_set_title (gb_follow_why (workspace, gb_workspace_get_current (workspace), &GB_NO_FOCUS),
                    "Question");

  g_autoptr (GbProfile) shortened = gb_workspace_save (workspace, GB_SAVE_FOR_ANY_TRACE);
  g_autoptr (GbGraphState) samples = gb_workspace_make_graph (workspace, &gb_table_sampled, NULL);

  assert_text (gb_workspace_list_left_out (workspace, shortened), "the tab “Question”");
  gb_tab_add_graph (gb_workspace_get_current (workspace), samples, NULL);

  g_autoptr (GbProfile) thinned = gb_workspace_save (workspace, GB_SAVE_FOR_ANY_TRACE);

  assert_text (gb_workspace_list_left_out (workspace, thinned), "Wait Chain in “Question”");
}

static void
test_fold_keeps_the_hot_path (void)
{
  g_autoptr (GbTrace) trace = gb_fixture_open_story ();
  g_autoptr (GbWorkspace) workspace = start (trace, NULL, "Analysis");
  GbGraph *graph = get_first_graph (workspace);

  gb_graph_show_hot_path (graph);
  show (graph);
  gb_graph_set_fold (graph, "lib.dll!*", TRUE);

  const GbView *view = show (graph);

  g_assert_cmpstr (gb_pivot_get_frame_name (view->outline->pivot, gb_graph_find_cursor_node (graph)), ==,
                   "net.dll!?");
}

/* Each row's query names it alone, whichever of two keys of one column it has. */
static void
test_twin_keys (void)
{
  static const char *const keys[] = { "Process,Process", "Stack,Stack", "Stack,Module,Stack,Module" };
  g_autoptr (GbTrace) trace = gb_fixture_open_story ();

  for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
    {
      g_autoptr (GbWorkspace) workspace = gb_workspace_new (trace);
      g_autoptr (GbGraphState) state = gb_graph_state_new (gb_table_sampled.guid);

      state->preset = gb_fixture_make_preset (keys[i], "Count");
      gb_text_set (&state->preset->expansion_query, "[Series Name]:<>\"\"");

      const GbView *view = show (gb_tab_add_graph (gb_workspace_add_tab (workspace), state, NULL));
      const GbOutline *outline = view->outline;

      g_assert_cmpuint (outline->n_entries, >=, 6);
      for (guint32 named = 0; named < outline->n_entries; named++)
        {
          g_autoptr (GString) text = g_string_new (NULL);

          if (outline->entries[named].node->kind == GB_NODE_ITSELF)
            continue;
          gb_group_query_append_node (text, outline->pivot, outline->entries[named].node);

          g_autoptr (GbQuery) query =
            gb_query_parse (text->str, &(GbQueryContext){ &gb_table_sampled, GB_QUERY_ABOUT_GROUPS }, NULL);
          g_autoptr (GbMatcher) matcher = gb_matcher_new (query, trace, view->request->range);

          for (guint32 other = 0; other < outline->n_entries; other++)
            g_assert_cmpint (gb_group_query_test (matcher, outline->pivot, outline->entries[other].node), ==,
                             other == named);
        }
    }
}

static void
test_export_drops_ids (void)
{
  static const struct
  {
    const char *filter;
    const char *exported;
    const char *left_out;
  } cases[] = {
    { "([Process]:=\"app.exe (100)\") AND NOT ([Process]:=\"Idle (0)\")",
      "([Process Name]:=\"app.exe\") AND NOT ([Process]:=\"Idle (0)\")" },
    { "[Process]:<>\"a (b).exe (100) #2\" OR [Process]:=\"tool.exe (200)\"",
      "NOT [Process Name]:=\"a (b).exe\" OR [Process Name]:=\"tool.exe\"" },
    { "[Thread ID]:=101 AND [TimeStamp]:>1s AND NOT ([Thread ID]:=5 AND [CPU]:=1) AND [Module]:=\"a (1)\"",
      "[TimeStamp]:>1s AND [Module]:=\"a (1)\"", "[Thread ID]:=101, NOT ([Thread ID]:=5 AND [CPU]:=1)" },
  };
  g_autoptr (GbTrace) trace = gb_fixture_open_story ();
  g_autoptr (GbWorkspace) workspace = start (trace, NULL, "Analysis");

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      GbPreset *preset = gb_graph_begin_edit (get_first_graph (workspace));

      gb_text_set (&preset->filter, cases[i].filter);
      preset->filter_keeps = TRUE;
      gb_graph_end_edit (get_first_graph (workspace), preset);

      g_autoptr (GbProfile) profile = gb_workspace_save (workspace, GB_SAVE_FOR_ANY_TRACE);
      const GbGraphState *graph = ((const GbTabState *) profile->tabs->pdata[0])->graphs->pdata[0];

      g_assert_cmpstr (graph->preset->filter, ==, cases[i].exported);
      assert_text (gb_workspace_list_left_out (workspace, profile), cases[i].left_out);
    }
}

static void
test_applied_tabs (void)
{
  g_autoptr (GbTrace) trace = gb_fixture_open_story ();
  g_autoptr (GbWorkspace) workspace = start (trace, NULL, "Analysis");
  g_autoptr (GbWorkspace) other = start (trace, NULL, "Analysis");

  gb_follow_why (workspace, gb_workspace_add_tab (workspace), &GB_NO_FOCUS);

  g_autoptr (GbProfile) profile = gb_workspace_save (workspace, GB_SAVE_FOR_ANY_TRACE);

  gb_workspace_apply (other, profile, "test");
  g_assert_cmpstr (gb_tab_get_title (gb_workspace_get_tabs (other)->pdata[1]), ==, "Analysis (2)");
  /* The answer was in sight, and is left out. */
  g_assert_cmpstr (gb_tab_get_title (gb_workspace_get_current (other)), ==, "Analysis 2");
}

static void
test_heaviest_frame (void)
{
  static const struct
  {
    const char *name;
    guint32 n_rows;
  } cases[] = { { "lib.dll!?", 600 }, { "NET.dll", 400 }, { "tool.exe!?", 300 }, { "lib.dl" } };
  g_autoptr (GbTrace) trace = gb_fixture_open_story ();
  g_autoptr (GbWorkspace) workspace = start (trace, NULL, "Analysis");
  GbGraph *graph = get_first_graph (workspace);
  GbPreset *preset = gb_graph_begin_edit (graph);

  /* So tool.exe, which has less of lib.dll, comes first. */
  gb_preset_sort_by (preset, gb_graph_get_plan (graph)->layout.fields[0].preset_index, GB_SORT_DESCENDING,
                     FALSE);
  gb_graph_end_edit (graph, preset);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      GbMatch match;

      g_assert_true (gb_search (show (graph)->outline->pivot, cases[i].name, NULL, GB_SEARCH_HEAVIEST_FRAME,
                                &match, NULL, NULL));
      g_assert_cmpuint (match.node != NULL ? match.node->n_rows : 0, ==, cases[i].n_rows);
    }
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/workspace/save-then-load", test_save_then_load);
  gb_test_add ("/workspace/undo-and-redo", test_undo_and_redo);
  gb_test_add ("/workspace/what-a-trace-opens-with", test_what_a_trace_opens_with);
  gb_test_add ("/workspace/never-opens-on-nothing", test_never_opens_on_nothing);
  gb_test_add ("/workspace/remembered-paths-never-change", test_remembered_paths_never_change);
  gb_test_add ("/workspace/absent-focus", test_absent_focus);
  gb_test_add ("/workspace/names-what-is-left-out", test_names_what_is_left_out);
  gb_test_add ("/workspace/fold-keeps-the-hot-path", test_fold_keeps_the_hot_path);
  gb_test_add ("/workspace/twin-keys", test_twin_keys);
  gb_test_add ("/workspace/export-drops-ids", test_export_drops_ids);
  gb_test_add ("/workspace/applied-tabs", test_applied_tabs);
  gb_test_add ("/workspace/heaviest-frame", test_heaviest_frame);
  return gb_test_run ();
}
