/* No way of opening a trace or choosing a preset loses what the user did. */
#include "model/base/gb-files.h"
#include "model/session/gb-graph-presets.h"
#include "model/store/gb-cache.h"
#include "tests/support/gb-program.h"
#include "tests/support/gb-schedule.h"

#define OF_APP "[Process]:=\"app.exe (100)\""
#define OF_LIB "[Module]:=\"lib.dll\""

static GbWorkspace *
start (GbTrace *trace, GbProfile *given)
{
  g_autoptr (GPtrArray) profiles = g_ptr_array_new ();
  GbWorkspace *workspace = gb_workspace_new (trace);

  if (given != NULL)
    g_ptr_array_add (profiles, given);
  gb_workspace_start (workspace, profiles);
  return workspace;
}

static GbGraph *
get_graph (GbWorkspace *workspace)
{
  return gb_tab_get_graphs (gb_workspace_get_current (workspace))->pdata[0];
}

static void
add_condition (GbGraph *graph, const char *condition)
{
  GbPreset *preset = gb_graph_begin_edit (graph);

  gb_preset_add_condition (preset, gb_graph_get_table (graph), condition);
  gb_graph_end_edit (graph, preset);
}

static char *
list_titles (GbWorkspace *workspace)
{
  const GPtrArray *tabs = gb_workspace_get_tabs (workspace);
  GString *titles = g_string_new (NULL);

  for (guint i = 0; i < tabs->len; i++)
    g_string_append_printf (titles, "%s;", gb_tab_get_title (tabs->pdata[i]));
  return g_string_free (titles, FALSE);
}

static void
investigate (GbTrace *trace)
{
  g_autoptr (GbWorkspace) workspace = start (trace, NULL);
  GbTimeline *timeline = gb_graph_get_timeline (get_graph (workspace));

  gb_tab_set_title (gb_workspace_get_current (workspace), "Mine");
  add_condition (get_graph (workspace), OF_APP);
  add_condition (get_graph (workspace), OF_LIB);
  gb_graph_set_maximized (get_graph (workspace), TRUE);
  gb_timeline_zoom_to (timeline, (GbRange){ MS (100), MS (300) });
  gb_timeline_highlight (timeline, (GbRange){ MS (150), MS (160) });
  g_assert_true (gb_workspace_remember (workspace, NULL));
}

static void
test_reopening (void)
{
  g_autoptr (GbTrace) trace = gb_fixture_open_story ();

  investigate (trace);
  g_free (gb_program_run (0, "cp story.etl copy.etl"));

  g_autofree char *path = gb_test_path ("copy.etl");
  g_autoptr (GbTrace) copy = gb_fixture_open_path (path);
  g_autoptr (GbWorkspace) workspace = start (copy, NULL);
  const GbTimelineState *timeline = gb_timeline_get (gb_graph_get_timeline (get_graph (workspace)));

  g_assert_cmpint (timeline->range.end_ns, ==, MS (300));
  g_assert_cmpint (timeline->highlight.end_ns, ==, MS (160));
  g_assert_true (gb_graph_get_state (get_graph (workspace))->is_maximized);
  g_assert_cmpstr (gb_graph_get_state (get_graph (workspace))->preset->filter, ==, OF_APP " AND " OF_LIB);
}

static void
test_given_profile_adds_tabs (void)
{
  g_autoptr (GbTrace) trace = gb_fixture_open_story ();
  g_autoptr (GbWorkspace) fresh = start (trace, NULL);
  g_autoptr (GbProfile) given = gb_workspace_save (fresh, GB_SAVE_FOR_ANY_TRACE);

  investigate (trace);
  for (gint64 round = 1; round <= 2; round++)
    {
      g_autoptr (GbWorkspace) workspace = start (trace, given);

      assert_text (list_titles (workspace), "Mine;Analysis;");
      g_assert_cmpstr (gb_tab_get_title (gb_workspace_get_current (workspace)), ==, "Analysis");
      gb_timeline_zoom_to (gb_graph_get_timeline (get_graph (workspace)), (GbRange){ 0, MS (round) });
      g_assert_true (gb_workspace_remember (workspace, NULL));
    }
}

static void
test_two_windows (void)
{
  g_autoptr (GbTrace) trace = gb_fixture_open_story ();

  investigate (trace);

  g_autoptr (GbWorkspace) first = start (trace, NULL);
  g_autoptr (GbWorkspace) second = start (trace, NULL);

  gb_tab_set_title (gb_workspace_add_tab (first), "First");
  gb_tab_set_title (gb_workspace_add_tab (second), "Second");
  g_assert_true (gb_workspace_remember (first, NULL) && gb_workspace_remember (second, NULL));

  g_autoptr (GbWorkspace) third = start (trace, NULL);

  assert_text (list_titles (third), "Mine;Second;First;");
}

static void
test_new_recording_keeps_layout (void)
{
  g_autoptr (GbTrace) trace = gb_fixture_open_story ();
  g_autoptr (GbEtlWriter) writer = new_schedule (1);

  investigate (trace);
  gb_write_sample (writer, AT (500), 101, APP, 0);

  g_autofree char *path = gb_fixture_save (writer, "story.etl");
  g_autoptr (GbTrace) later = gb_fixture_open_path (path);
  g_autoptr (GbWorkspace) workspace = start (later, NULL);

  assert_text (list_titles (workspace), "Mine;");
  g_assert_cmpstr (gb_graph_get_state (get_graph (workspace))->preset->filter, ==, OF_LIB);
  g_assert_true (gb_range_equal (gb_timeline_get (gb_graph_get_timeline (get_graph (workspace)))->range,
                                 gb_trace_get_info (later)->recorded));
}

static void
test_preset_keeps_filter_and_edits (void)
{
  g_autoptr (GbTrace) trace = gb_fixture_open_story ();
  g_autoptr (GbWorkspace) workspace = start (trace, NULL);
  GbGraph *graph = get_graph (workspace);
  GbPreset *edited = gb_graph_begin_edit (graph);

  gb_preset_get_column (edited, 0)->width = 321;
  gb_graph_end_edit (graph, edited);
  add_condition (graph, OF_APP);
  gb_graph_switch_preset (graph, gb_workspace_get_library (workspace), "By CPU");
  g_assert_cmpstr (gb_graph_get_state (graph)->preset->name, ==, "By CPU");
  g_assert_cmpstr (gb_graph_get_state (graph)->preset->filter, ==, OF_APP);
  g_assert_true (gb_workspace_remember (workspace, NULL));

  g_autoptr (GbWorkspace) reopened = start (trace, NULL);

  graph = get_graph (reopened);
  gb_graph_switch_preset (graph, gb_workspace_get_library (reopened), "By Process and Stack");
  g_assert_cmpint (gb_preset_get_column (gb_graph_get_state (graph)->preset, 0)->width, ==, 321);
  g_assert_cmpstr (gb_graph_get_state (graph)->preset->filter, ==, OF_APP);
}

static void
test_profile_opens_rows_by_name (void)
{
  g_autoptr (GbTrace) trace = gb_fixture_open_story ();
  g_autoptr (GbWorkspace) workspace = start (trace, NULL);
  g_autoptr (GbEtlWriter) writer = gb_fixture_new (NULL);

  gb_graph_set_chart_width (get_graph (workspace), 100);
  gb_graph_set_expansion (get_graph (workspace), gb_fixture_get_entry (get_graph (workspace), 1),
                          GB_EXPANSION_OPEN);
  gb_fixture_settle (get_graph (workspace));
  gb_fixture_add_program (writer, AT (0), GB_OPCODE_OPENING_RUNDOWN, 700, 701, "app.exe");
  gb_fixture_add_sample (writer, AT (1), 700, 701, FRAMES (LIB, APP));

  g_autoptr (GbProfile) profile = gb_workspace_save (workspace, GB_SAVE_FOR_ANY_TRACE);
  g_autofree char *path = gb_fixture_save (writer, "next.etl");
  g_autoptr (GbTrace) next = gb_fixture_open_path (path);
  g_autoptr (GbWorkspace) other = start (next, profile);

  gb_graph_set_chart_width (get_graph (other), 100);
  g_assert_true (gb_fixture_get_entry (get_graph (other), 0)->is_open);
}

static void
assert_opens_whole (GbWorkspace *workspace, const GbProfile *saved)
{
  g_autoptr (GbProfile) open = gb_workspace_save (workspace, GB_SAVE_FOR_THIS_TRACE);

  g_assert_cmpuint (gb_workspace_get_notes (workspace)->len, ==, 0);
  g_assert_cmpuint (open->tabs->len, ==, saved->tabs->len);
  for (guint i = 0; i < saved->tabs->len; i++)
    {
      const GbTabState *before = saved->tabs->pdata[i];
      const GbTabState *now = open->tabs->pdata[i];

      g_assert_cmpstr (now->title, ==, before->title);
      g_assert_true (gb_range_equal (now->range, before->range));
      g_assert_cmpuint (now->graphs->len, ==, before->graphs->len);
      for (guint j = 0; j < before->graphs->len; j++)
        {
          const GbGraphState *old = before->graphs->pdata[j];
          const GbGraphState *new = now->graphs->pdata[j];
          GbGraph *graph = gb_tab_get_graphs (gb_workspace_get_tabs (workspace)->pdata[i])->pdata[j];

          g_assert_true (gb_preset_equal (new->preset, old->preset));
          g_assert_cmpint (new->graph_height, ==, old->graph_height);
          g_assert_cmpuint (new->expansion.size, ==, old->expansion.size);
          g_assert_null (gb_graph_get_plan (graph)->warning);
          gb_graph_set_chart_width (graph, 100);
          g_assert_nonnull (gb_fixture_settle (graph));
        }
    }
}

static void
test_released_files (void)
{
  static const char *const names[] = { "tabs-of-demo", "tabs-of-a-cpu-trace", "exported" };
  g_autofree char *folder = gb_test_find_shared ("released/0919f9f");

  if (folder == NULL)
    return;

  g_autofree char *unpack = g_strdup_printf ("tar xf '%s/demo.tar.xz' demo.etl", folder);
  g_autofree char *demo = gb_test_path ("demo.etl");
  g_autofree char *place = (g_free (gb_program_run (0, unpack)), gb_cache_name_for (demo));
  g_autofree char *tabs = g_strdup_printf ("%s/goldbar/tabs/%s.wpaProfile", g_get_user_state_dir (), place);
  g_autoptr (GbTrace) trace = gb_fixture_open_path (demo);

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autofree char *path = g_strdup_printf ("%s/%s.wpaProfile", folder, names[i]);
      g_autoptr (GbProfile) saved = gb_profile_load (path, NULL);
      gsize size;
      g_autofree char *text = gb_files_read (path, &size, NULL);
      const gboolean is_tabs = g_str_has_prefix (names[i], "tabs");

      g_assert_true (!is_tabs || gb_files_replace (tabs, text, size, NULL));

      g_autoptr (GbWorkspace) workspace = start (trace, is_tabs ? NULL : saved);

      assert_opens_whole (workspace, saved);
      /* And again from where this version keeps them. */
      g_assert_true (gb_workspace_remember (workspace, NULL));

      g_autoptr (GbWorkspace) again = start (trace, is_tabs ? NULL : saved);

      assert_opens_whole (again, saved);
      gb_workspace_reset (again);
    }
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/saved-work/reopening", test_reopening);
  gb_test_add ("/saved-work/given-profile-adds-tabs", test_given_profile_adds_tabs);
  gb_test_add ("/saved-work/two-windows", test_two_windows);
  gb_test_add ("/saved-work/new-recording-keeps-layout", test_new_recording_keeps_layout);
  gb_test_add ("/saved-work/preset-keeps-filter-and-edits", test_preset_keeps_filter_and_edits);
  gb_test_add ("/saved-work/profile-opens-rows-by-name", test_profile_opens_rows_by_name);
  gb_test_add ("/saved-work/released-files", test_released_files);
  return gb_test_run ();
}
