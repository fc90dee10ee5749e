/* A view that is computed from the last one reuses some of it. It must show what a fresh one does. */

#include "app/demo/gb-demo.h"
#include "model/session/gb-view-csv.h"
#include "model/table/gb-table-registry.h"
#include "tests/support/gb-fixture.h"

#define CHART_WIDTH 90
#define N_STEPS 6

static GbView *
compute (GbTrace *trace, GbPlan *plan, GbRange range, const GbIdMap *expansion, const GbView *previous)
{
  GbViewRequest *request = gb_view_request_new (trace, plan, range, CHART_WIDTH);
  g_autoptr (GError) error = NULL;

  gb_id_map_copy (&request->expansion, expansion);

  GbView *view = gb_view_compute (request, previous, NULL, &error);

  g_assert_no_error (error);
  return view;
}

static char *
write_csv (const GbView *view)
{
  GString *text = g_string_new (NULL);
  g_autoptr (GbDataWriter) csv = gb_data_writer_new (GB_DATA_CSV, text);

  gb_view_csv_write (view, csv);
  return g_string_free (text, FALSE);
}

static void
assert_same_chart (const GbChartData *a, const GbChartData *b)
{
  g_assert_cmpuint (a->series->len, ==, b->series->len);
  for (guint series = 0; series < a->series->len; series++)
    g_assert_cmpmem (
      g_array_index (a->series, GbSeries, series).values, sizeof (double) * a->n_buckets * a->plots->len,
      g_array_index (b->series, GbSeries, series).values, sizeof (double) * b->n_buckets * b->plots->len);
}

static void
assert_same_view (const GbView *view, const GbView *fresh)
{
  const GbSlice *slice = view->outline->pivot->slice;
  const GbSlice *fresh_slice = fresh->outline->pivot->slice;
  g_autofree char *expected = write_csv (fresh);

  assert_text (write_csv (view), expected);
  g_assert_cmpuint (slice->n_rows, ==, fresh_slice->n_rows);
  g_assert_cmpuint (slice->n_rows_in_view, ==, fresh_slice->n_rows_in_view);
  g_assert_cmpint (view->focus.schema, ==, fresh->focus.schema);
  assert_same_chart (view->chart, fresh->chart);
  for (gsize i = 0; view->lanes != NULL && i < (gsize) view->lanes->count * CHART_WIDTH; i++)
    g_assert_cmpmem (view->lanes->cells[i].cover, GB_N_STROKES, fresh->lanes->cells[i].cover, GB_N_STROKES);
}

/* Returns how many of its views had rows. */
static guint
wander (GbTrace *trace, const GbTable *table, const GbPreset *preset, GRand *random)
{
  const GbRange whole = gb_trace_get_info (trace)->recorded;
  g_autoptr (GbPlan) plan = gb_plan_new (preset, table);
  g_auto (GbIdMap) expansion = { 0 };
  g_autoptr (GbView) view = compute (trace, plan, whole, &expansion, NULL);
  guint n_filled = 0;

  for (guint step = 0; step < N_STEPS && view->outline->n_entries > 0; step++)
    {
      const GbEntry *entry =
        &view->outline->entries[g_rand_int_range (random, 0, (gint32) view->outline->n_entries)];
      const gint64 tenth_ns = gb_range_length (whole) / 10;
      const GbRange range = { whole.start_ns + tenth_ns * g_rand_int_range (random, 0, 5),
                              whole.end_ns - tenth_ns * g_rand_int_range (random, 0, 5) };
      g_autoptr (GbPreset) edited = gb_preset_copy (preset);
      const GbColumn *key = plan->layout.fields[0].column;
      g_autofree char *query = g_strdup_printf ("[%s]:~\"%c\"", key->name, "abrs"[step % 4]);

      if (entry->node->n_rows < 2000)
        *gb_id_map_slot (&expansion, entry->node->path) = GB_EXPANSION_OPEN;
      if (key->type == GB_TYPE_TEXT && g_rand_boolean (random))
        gb_preset_add_filter (edited, table, query, g_rand_boolean (random));

      g_autoptr (GbPlan) edited_plan = gb_plan_new (edited, table);
      g_autoptr (GbView) previous = g_steal_pointer (&view);
      g_autoptr (GbView) fresh = compute (trace, edited_plan, range, &expansion, NULL);

      g_assert_cmpuint (edited_plan->notes->len, ==, 0);
      view = compute (trace, edited_plan, range, &expansion, previous);
      assert_same_view (view, fresh);
      n_filled += view->n_kept > 0;
    }
  return n_filled;
}

static void
test_every_preset (void)
{
  g_autofree char *path = gb_test_path ("demo.etl");
  g_autoptr (GbLibrary) library = gb_library_new ();
  g_autoptr (GRand) random = g_rand_new_with_seed (10);
  guint n_filled = 0;

  g_assert_true (gb_demo_write (path, NULL));

  g_autoptr (GbTrace) trace = gb_fixture_open_path (path);

  for (const GbTable *const *table = gb_tables_list (); *table != NULL; table++)
    {
      g_autoptr (GPtrArray) presets = gb_library_list (library, *table, GB_ORIGIN_BUILT_IN);

      for (guint i = 0; i < presets->len; i++)
        n_filled += wander (trace, *table, presets->pdata[i], random);
    }
  g_assert_cmpuint (n_filled, >, 100);
}

static void
test_zoom_out (void)
{
  g_autoptr (GbTrace) trace = gb_fixture_open_story ();
  g_autoptr (GbPreset) preset = gb_fixture_make_preset ("Process", "Count");
  g_autoptr (GbPlan) plan = gb_plan_new (preset, &gb_table_sampled);
  const GbIdMap closed = { 0 };
  g_autoptr (GbView) whole = compute (trace, plan, (GbRange){ 0, MS (1000) }, &closed, NULL);
  g_autoptr (GbView) half = compute (trace, plan, (GbRange){ 0, MS (500) }, &closed, whole);
  g_autoptr (GbView) tenth = compute (trace, plan, (GbRange){ 0, MS (100) }, &closed, half);
  g_autoptr (GbView) again = compute (trace, plan, whole->request->range, &closed, tenth);

  g_assert_cmpuint (tenth->n_kept, <, half->n_kept);
  g_assert_true (again->chart == whole->chart && again->widest == NULL);
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/view-reuse/every-preset", test_every_preset);
  gb_test_add ("/view-reuse/zoom-out", test_zoom_out);
  return gb_test_run ();
}
