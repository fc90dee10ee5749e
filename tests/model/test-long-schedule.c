/* A schedule with more states than a chunk has rows, and with hundreds of them in each pixel. */
#include "model/analysis/waits/gb-table-chain.h"
#include "model/profile/gb-library.h"
#include "model/profile/gb-preset-edit.h"
#include "model/session/gb-view.h"
#include "model/store/gb-chunk.h"
#include "model/tables/gb-table-states.h"
#include "tests/support/gb-schedule.h"

#define N_TURNS 24000
#define TURN_MS 8
#define N_PIXELS 8
#define TURNS_PER_PIXEL (N_TURNS / N_PIXELS)
#define LONG_TURN 1700
#define WHOLE ((GbRange){ 0, MS ((gint64) N_TURNS * TURN_MS) })

/* In each turn, 101 runs for 2 ms, but once in each pixel for 3. It waits until 201 readies it, and is ready
 * for 1 ms. */
static GbTrace *
open_schedule (void)
{
  g_autoptr (GbEtlWriter) writer = new_schedule (2);

  switch_to (writer, ON (1, 0), 201, 0, WAS_IDLE);
  for (gint64 turn = 0; turn < N_TURNS; turn++)
    {
      switch_to (writer, AT (turn * TURN_MS), 101, 0, WAS_IDLE);
      switch_to (writer, AT (turn * TURN_MS + 2 + (turn % TURNS_PER_PIXEL == LONG_TURN)), 0, 101, WAITS);
      gb_write_readying (writer, ON (1, turn * TURN_MS + TURN_MS - 1), 101, FALSE);
    }
  switch_to (writer, AT ((gint64) N_TURNS * TURN_MS), 101, 0, WAS_IDLE);
  switch_to (writer, ON (1, (gint64) N_TURNS * TURN_MS), 0, 201, WAITS);
  return gb_fixture_open (writer);
}

static void
test_chain (void)
{
  g_autoptr (GbTrace) trace = open_schedule ();
  g_autofree char *parameters = gb_wait_chain_make_parameters (101, WHOLE, NULL);
  g_autoptr (GbSlice) slice =
    gb_slice_new (trace, &gb_table_wait_chain, WHOLE, (GbFilter){ .parameters = parameters }, NULL, NULL);
  /* The first chunk ends with the run of this turn. */
  const gint64 border_ms = (gint64) GB_CHUNK_ROWS / 3 * TURN_MS;

  g_assert_cmpuint (slice->n_rows, ==, (guint64) 3 * N_TURNS);
  g_assert_cmpuint (slice->source->chunks->len, ==, 2);
  g_assert_nonnull (strstr (slice->source->caption, "b.exe ran for 119.992 s; a.exe ran for 48.008 s"));
  assert_text (gb_fixture_list (trace, "Wait Chain", parameters, NULL,
                                (GbRange){ MS (border_ms + 1), MS (border_ms + TURN_MS) - 1 },
                                "Start Time,Thread Id,State,Depth"),
               "174760 101 Running 0\n174762 201 Running 1\n174767 101 Ready 0\n");
}

static void
test_lanes (void)
{
  g_autoptr (GbTrace) trace = open_schedule ();
  g_autoptr (GbLibrary) library = gb_library_new ();
  g_autoptr (GbPreset) preset =
    gb_preset_copy (gb_library_find (library, &gb_table_thread_states, NULL, NULL, NULL));

  gb_preset_add_filter (preset, &gb_table_thread_states, "[Thread Id]:=101 AND NOT [State]:=\"Waiting\"",
                        TRUE);

  g_autoptr (GbPlan) plan = gb_plan_new (preset, &gb_table_thread_states);
  g_autoptr (GbView) view =
    gb_view_compute (gb_view_request_new (trace, plan, WHOLE, N_PIXELS), NULL, NULL, NULL);
  const GbLaneCell *cells = gb_lanes_get_cells (view->lanes, 0);

  for (gint64 at = 0; at < N_PIXELS; at++)
    {
      g_assert_cmpuint (cells[at].cover[GB_STROKE_SOLID], ==, 64);
      g_assert_cmpuint (cells[at].cover[GB_STROKE_WARNING], ==, 32);
      g_assert_cmpuint (cells[at].cover[GB_STROKE_THIN], ==, 0);
      g_assert_cmpint (gb_view_get_bar (view, cells[at].row).start_ns, ==,
                       MS ((at * TURNS_PER_PIXEL + LONG_TURN) * TURN_MS));
    }
  gint64 thread;

  g_assert_true (gb_slice_read_cell (view->outline->pivot->slice, gb_table_thread_states.threads.thread,
                                     cells[0].row, &thread, NULL));
  g_assert_cmpuint (gb_lanes_find_thread (view->lanes, thread), ==, 0);
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/long-schedule/chain", test_chain);
  gb_test_add ("/long-schedule/lanes", test_lanes);
  return gb_test_run ();
}
