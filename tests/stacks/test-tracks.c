/* The thread timeline, and the histogram. */

#include "app/demo/gb-demo.h"
#include "model/analysis/tracks/gb-table-tracks.h"
#include "model/analysis/waits/gb-table-chain.h"
#include "model/profile/gb-library.h"
#include "model/session/gb-graph-tracks.h"
#include "model/tables/gb-switch.h"
#include "model/tables/gb-table-precise.h"
#include "tests/support/gb-schedule.h"

static GbGraph *
open_graph (GbTrace *trace, const GbTable *table, const char *name)
{
  g_autoptr (GbLibrary) library = gb_library_new ();
  g_autoptr (GPtrArray) presets = gb_library_list (library, table, GB_ORIGIN_BUILT_IN);
  g_autoptr (GbTimeline) timeline = gb_timeline_new (trace, (GbRange){ 0, MS (1000) });
  g_autoptr (GbGraphState) state = gb_graph_state_new (table->guid);

  for (guint i = 0; i < presets->len; i++)
    if (g_str_equal (((const GbPreset *) presets->pdata[i])->name, name))
      state->preset = gb_preset_copy (presets->pdata[i]);

  GbGraph *graph = gb_graph_new (timeline, state);

  gb_graph_set_chart_width (graph, 1000);
  return graph;
}

static GbGraph *
open_timeline (GbTrace *trace)
{
  return open_graph (trace, &gb_table_tracks, "By Process and Thread");
}

/* Thread 101 waits from 100 to 700 ms, and 201, which runs from 50 ms on, readies it. */
static GbTrace *
open_hand_over (void)
{
  g_autoptr (GbEtlWriter) writer = new_schedule (2);

  switch_to (writer, ON (0, 1), 101, 0, WAS_IDLE);
  switch_to (writer, ON (1, 50), 201, 0, WAS_IDLE);
  switch_to (writer, ON (0, 100), 0, 101, WAITS);
  gb_write_readying (writer, ON (1, 700), 101, FALSE);
  switch_to (writer, ON (0, 750), 101, 0, WAS_IDLE);
  switch_to (writer, ON (1, 900), 0, 201, WAITS);
  switch_to (writer, ON (0, 1000), 0, 101, WAITS);
  return gb_fixture_open (writer);
}

static gint64
get_id (GbTrace *trace, gint64 thread)
{
  return gb_trace_look_up_thread (trace, GB_LOOKUP_THREAD_ID, thread);
}

static guint32
find_row (GbGraph *graph, gint64 tid, GbTrackRowKind kind)
{
  const GbView *view = gb_fixture_settle (graph);

  for (guint32 i = 0; i < view->tracks->rows->len; i++)
    if (gb_tracks_get_row (view->tracks, i)->kind == kind &&
        get_id (view->request->trace, gb_tracks_get_row (view->tracks, i)->thread) == tid)
      return i;
  return GB_NO_TRACK_ROW;
}

static const GbTrackRow *
get_states (GbGraph *graph, gint64 tid)
{
  const guint32 row = find_row (graph, tid, GB_TRACK_STATES);

  return gb_tracks_get_row (gb_graph_get_tracks (graph), row);
}

static void
test_lock_is_named (void)
{
  g_autoptr (GbEtlWriter) writer = new_schedule (2);
  g_autoptr (GString) labels = g_string_new (NULL);

  gb_write_thread (writer, AT (0), GB_OPCODE_OPENING_RUNDOWN, &(GbWrittenThread){ 100, 102 });
  switch_to (writer, ON (0, 1), 101, 0, WAS_IDLE);
  switch_to (writer, ON (1, 1), 102, 0, WAS_IDLE);
  for (gint64 ms = 100; ms < 900; ms += 400)
    {
      switch_to (writer, ON (0, ms), 0, 101,
                 WAITS_FOR (ms == 100 ? GB_REASON_USER_REQUEST : GB_REASON_WR_RESOURCE));
      gb_write_readying (writer, ON (1, ms + 300), 101, FALSE);
      switch_to (writer, ON (0, ms + 300), 101, 0, WAS_IDLE);
    }
  switch_to (writer, ON (0, 1000), 0, 101, WAITS);

  g_autoptr (GbTrace) trace = gb_fixture_open (writer);
  g_autoptr (GbGraph) graph = open_timeline (trace);
  const GArray *boxes = get_states (graph, 101)->boxes;

  for (guint i = 0; i < boxes->len; i++)
    gb_cause_label (g_array_index (boxes, GbTrackBox, i).verdict, g_string_append_c (labels, '|'));
  assert_holds (labels->str, "|Running|Waiting: Thread|Running|Waiting: Lock|Running");
}

static void
test_states_and_wakes (void)
{
  g_autoptr (GbTrace) trace = open_hand_over ();
  g_autoptr (GbGraph) graph = open_timeline (trace);
  const guint32 row = find_row (graph, 101, GB_TRACK_STATES);
  const GbTracks *tracks = gb_graph_get_tracks (graph);
  const GbTrackBox *wait = gb_tracks_find_wait (tracks, row, MS (400));

  g_assert_cmpuint (find_row (graph, 201, GB_TRACK_STATES), <, row);
  g_assert_true (gb_range_equal (wait->time, (GbRange){ MS (100), MS (700) }));
  g_assert_cmpint (get_id (trace, wait->waker), ==, 201);
  g_assert_cmpint (gb_verdict_get_cause (gb_tracks_find_box (tracks, row, MS (725))->verdict), ==,
                   GB_CAUSE_READY);
  g_assert_cmpint (gb_verdict_get_cause (gb_tracks_find_box (tracks, row, MS (800))->verdict), ==,
                   GB_CAUSE_RUNNING);

  g_assert_true (gb_graph_pick_box (graph, row, MS (400)));
  g_assert_cmpint (get_id (trace, gb_fixture_settle (graph)->focus.waker), ==, 201);
  g_assert_true (gb_range_equal (gb_timeline_get (gb_graph_get_timeline (graph))->selection,
                                 (GbRange){ MS (100), MS (700) }));
}

static void
test_pin_and_hide (void)
{
  g_autoptr (GbTrace) trace = open_hand_over ();
  g_autoptr (GbGraph) graph = open_timeline (trace);

  gb_graph_toggle_pin (graph, get_states (graph, 101));
  g_assert_cmpuint (find_row (graph, 101, GB_TRACK_STATES), ==, 0);

  g_autoptr (GbElement) saved = gb_preset_to_element (gb_graph_get_state (graph)->preset);
  g_autoptr (GbPreset) opened = gb_preset_from_element (saved, NULL);

  assert_holds (opened->pinned, "101");
  gb_graph_hide_track (graph, get_states (graph, 201));
  g_assert_null (get_states (graph, 201));
  gb_graph_toggle_pin (graph, get_states (graph, 101));
  g_assert_false (get_states (graph, 101)->is_pinned);
}

static void
test_samples_alone (void)
{
  g_autoptr (GbTrace) trace = gb_fixture_open_story ();
  g_autoptr (GbGraph) graph = open_timeline (trace);
  const guint32 row = find_row (graph, 201, GB_TRACK_FRAMES);
  const GArray *boxes = gb_tracks_get_row (gb_graph_get_tracks (graph), row)->boxes;
  const GbTrackBox *box = &g_array_index (boxes, GbTrackBox, 0);

  g_assert_cmpuint (boxes->len, ==, 1);
  g_assert_cmpstr (gb_strings_get (gb_trace_get_strings (trace), box->name), ==, "tool.exe!?");
  g_assert_cmpint (ABS (box->time.start_ns - MS (500)), <=, MS (2));
  g_assert_cmpint (ABS (box->time.end_ns - MS (800)), <=, MS (2));

  gb_graph_set_flame_options (graph, &(GbFlameOptions){ .highlight = (char *) "NET.dll" });
  g_assert_nonnull (get_states (graph, 101));
  g_assert_null (get_states (graph, 201));
}

static const char *
name_box (GbGraph *graph, gint64 tid, GbTrackRowKind kind, gint64 time_ms)
{
  const guint32 row = find_row (graph, tid, kind);
  const GbTrackBox *box = gb_tracks_find_box (gb_graph_get_tracks (graph), row, MS (time_ms));

  g_assert_nonnull (box);
  return gb_strings_get (gb_trace_get_strings (gb_graph_get_view (graph)->request->trace), box->name);
}

static void
test_story (void)
{
  const GbRange range = { MS (2000), MS (3068) };
  g_autofree char *path = gb_test_path ("demo.etl");

  g_assert_true (gb_demo_write (path, NULL));

  g_autoptr (GbTrace) trace = gb_fixture_open_path (path);
  g_autoptr (GbGraph) graph = open_graph (trace, &gb_table_wait_chain, "Timeline by Thread");
  GbPreset *preset = gb_graph_begin_edit (graph);

  preset->parameters = gb_wait_chain_make_parameters (4388, range, NULL);
  gb_graph_end_edit (graph, preset);
  gb_timeline_zoom_to (gb_graph_get_timeline (graph), range);
  g_assert_cmpuint (find_row (graph, 4388, GB_TRACK_CHAIN), ==, 0);
  g_assert_cmpstr (name_box (graph, 4388, GB_TRACK_MARKS, 2500), ==, "MsgCheck Delay");
  g_assert_cmpstr (name_box (graph, 3020, GB_TRACK_FRAMES, 2800), ==, "Scanner.exe!Reputation::Ask");
  assert_holds (name_box (graph, 3020, GB_TRACK_CHAIN, 2550), "scanengine.dll!");
  assert_holds (name_box (graph, 3044, GB_TRACK_CHAIN, 2800), "203.0.113.80:443");
}

static void
test_histogram (void)
{
  g_autoptr (GbEtlWriter) writer = new_schedule (2);
  g_autoptr (GRand) random = g_rand_new_with_seed (3);
  gint64 waits[30];
  gint64 now_ms = 2;

  switch_to (writer, ON (0, 1), 101, 0, WAS_IDLE);
  switch_to (writer, ON (1, 1), 201, 0, WAS_IDLE);
  for (gsize i = 0; i < G_N_ELEMENTS (waits); i++, now_ms++)
    {
      waits[i] = g_rand_int_range (random, 1, 30);
      switch_to (writer, ON (0, now_ms), 0, 101, WAITS);
      now_ms += waits[i];
      gb_write_readying (writer, ON (1, now_ms), 101, FALSE);
      switch_to (writer, ON (0, now_ms), 101, 0, WAS_IDLE);
    }

  g_autoptr (GbTrace) trace = gb_fixture_open (writer);
  g_autoptr (GbGraph) graph = open_graph (trace, &gb_table_precise, "Histogram of Waits");
  const GbHistogram *histogram = gb_fixture_settle (graph)->chart->histogram;
  guint64 total = 0;

  for (guint bin = 0; bin < histogram->n_bins; bin++)
    {
      guint count = 0;

      for (gsize i = 0; i < G_N_ELEMENTS (waits); i++)
        count += MS (waits[i]) >= histogram->edges[bin] && MS (waits[i]) < histogram->edges[bin + 1];
      if (histogram->edges[bin] > 0)
        g_assert_cmpuint (gb_histogram_count (histogram, bin), ==, count);
      total += count;
    }
  g_assert_cmpuint (total, ==, G_N_ELEMENTS (waits));

  /* The slow tail is selected, and with it the times of just those waits. */
  GbSelection *selection = gb_graph_begin_select (graph);

  gb_selection_clear (selection);
  *selection = (GbSelection){ .column = histogram->column, .least = MS (20), .most = G_MAXINT64 };
  gb_graph_end_select (graph);

  const GbActivity *activity = gb_fixture_settle (graph)->activity;

  now_ms = 2;
  for (gsize i = 0; i < G_N_ELEMENTS (waits); now_ms += waits[i++] + 1)
    if (waits[i] >= 6)
      g_assert_cmpint (activity->active[gb_range_find_bucket (activity->range, activity->n_buckets,
                                                              MS (now_ms + waits[i] / 2))] != 0,
                       ==, waits[i] >= 20);
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/tracks/states-and-wakes", test_states_and_wakes);
  gb_test_add ("/tracks/lock-is-named", test_lock_is_named);
  gb_test_add ("/tracks/pin-and-hide", test_pin_and_hide);
  gb_test_add ("/tracks/samples-alone", test_samples_alone);
  gb_test_add ("/tracks/histogram", test_histogram);
  gb_test_add ("/tracks/story", test_story);
  return gb_test_run ();
}
