/* The tables of blocks. */
#include "model/charts/gb-buckets.h"
#include "model/table/gb-table-registry.h"
#include "tests/etl/gb-kernel-events.h"
#include "tests/resources/gb-resource-story.h"

#define COMMIT "VirtualAlloc Commit LifeTimes"
#define HEAP "Heap Allocations"
#define PAGE G_GUINT64_CONSTANT (4096)
#define RANGE(from, to) ((GbRange){ MS (from), MS (to) })

static void
test_commit (void)
{
  g_autoptr (GbTrace) trace = gb_resource_story_open (NULL);

  assert_listed (
    trace, COMMIT,
    "Decommit Time,Commit Time,Address,Size,Release,Process Name,Committing ThreadId,Commit Stack",
    "13 11 0x00011000 4096 Freed app.exe 101 [Root]/app.exe/lib.dll\n"
    "14 12 0x00014000 4096 Freed app.exe 101 [Root]/app.exe/net.dll\n"
    "14 11 0x00013000 4096 Freed app.exe 101 [Root]/app.exe/lib.dll\n"
    "15 11 0x00010000 4096 Freed app.exe 101 [Root]/app.exe/lib.dll\n"
    "15 11 0x00012000 4096 Freed app.exe 101 [Root]/app.exe/lib.dll\n"
    "15 12 0x00015000 4096 Freed app.exe 101 [Root]/app.exe/net.dll\n"
    "17 0 0x00080000 12288 Freed app.exe - -\n"
    "900 16 0x00010000 8192 Process Exit tool.exe 101 -\n");
  assert_text (gb_fixture_list (trace, COMMIT, NULL, "[Address]:=0x11000", RANGE (12, 20),
                                "Type,Impacting Size,Impacting Stack"),
               "AOFI -4096 [Root]/app.exe\n");
}

static void
test_heap (void)
{
  for (guint32 pointer_size = 4; pointer_size <= 8; pointer_size += 4)
    {
      g_autoptr (GbTrace) trace = gb_resource_story_open (&(GbWriterOptions){ .pointer_size = pointer_size });

      assert_listed (trace, HEAP,
                     "AllocTime,FreeTime,Process Name,Handle,Size,Is Realloc,Release,Type,Leaked Size,Stack",
                     "20 22 app.exe 0x0000000A 10 False Reallocated AIFI 0 [Root]/app.exe/lib.dll\n"
                     "21 900 tool.exe 0x0000000A 20 False Process Exit AIFI 20 [Root]/tool.exe/net.dll\n"
                     "22 24 app.exe 0x0000000A 30 True Freed AIFI 0 [Root]/app.exe\n"
                     "23 1000 app.exe 0x0000000A 40 True Not Freed AIFO 40 -\n"
                     "26 27 app.exe 0x0000000B 50 False Free Not Recorded AIFI 0 -\n"
                     "27 28 app.exe 0x0000000B 60 False Heap Destroyed AIFI 60 -\n");
    }
}

static void
test_type_follows_the_view (void)
{
  g_autoptr (GbTrace) trace = gb_resource_story_open (NULL);

  assert_text (gb_fixture_list (trace, HEAP, NULL, NULL, RANGE (23, 27),
                                "Size,Type,ImpactingType,Impacting Size,Leaked"),
               "20 AOFO Persistent 0 False\n"
               "30 AOFI Impacting -30 False\n"
               "40 AIFO Impacting 40 True\n"
               "50 AIFI Transient 0 False\n");
}

static void
test_pool (void)
{
  g_autoptr (GbTrace) trace = gb_resource_story_open (NULL);

  assert_listed (trace, "Pool",
                 "Alloc Time,Free Time,Type,Paged,Pool Tag,Impacting Size,Process Name,Free Thread ID,Stack",
                 "0 34 AOFI NonPaged Old_ -8 Unknown 101 -\n"
                 "30 1000 AIFO NonPaged Leak 64 app.exe - [Root]/app.exe/kernel.exe/driver.sys\n"
                 "31 33 AIFI Paged File 0 app.exe 201 -\n"
                 "32 1000 AIFO Paged Gdi? 16 tool.exe - -\n");
}

static void
test_handles (void)
{
  g_autoptr (GbTrace) trace = gb_resource_story_open (NULL);

  assert_listed (
    trace, "Handles",
    "Create Time,Close Time,Type,Creating Process Name,Owning Process Name,Handle "
    "Type,Handle,Object,Object Name,"
    "Origin,Leaked Count,Create Stack",
    "0 46 AOFI Unknown app.exe Type 99 0x0000000C 0x000000D0 - Before the Trace 0 -\n"
    "0 1000 AOFO Unknown app.exe Event 0x00000014 0x000000E0 \\Older Before the Trace 0 -\n"
    "40 42 AIFI app.exe app.exe File 0x00000004 0x000000A0 C:\\a.txt Created 0 [Root]/app.exe/lib.dll\n"
    "41 900 AIFI app.exe tool.exe File 0x00000008 0x000000A0 - Duplicated 1 -\n"
    "43 44 AIFI app.exe System Event 0x00000010 0x000000B0 - Created 0 -\n"
    "45 1000 AIFO app.exe app.exe Event 0x00000004 0x000000C0 \\Ready Created 1 -\n");
}

static GbView *
show_preset (GbTrace *trace, const char *table_name, const char *preset, GbRange range, guint width)
{
  g_autoptr (GbLibrary) library = gb_library_new ();
  const GbTable *table = gb_tables_find (table_name, NULL);
  g_autoptr (GbPlan) plan = gb_plan_new (gb_library_find (library, table, preset, NULL, NULL), table);

  return gb_view_compute (gb_view_request_new (trace, plan, range, width), NULL, NULL, NULL);
}

static void
test_presets_keep_the_leak_of_an_ended_program (void)
{
  g_autoptr (GbTrace) trace = gb_resource_story_open (NULL);

  for (const char *const *preset =
         (const char *const[]){ "By Type, Process and Stack", "Leaks by Process and Stack", NULL };
       *preset != NULL; preset++)
    {
      g_autoptr (GbView) view = show_preset (trace, HEAP, *preset, gb_trace_get_info (trace)->full, 100);
      GbPivot *pivot = view->outline->pivot;
      guint field = gb_layout_find_weight (&pivot->layout);

      g_assert_cmpstr (pivot->layout.fields[field].column->name, ==, "Leaked Size");
      g_assert_cmpint (gb_pivot_get_value (pivot, pivot->root, field).integer, ==, 20 + 40 + 60);
    }
}

static char *
chart_size (GbTrace *trace, GbRange range, guint n_buckets, gboolean is_stacked)
{
  const GbTable *table = gb_tables_find (HEAP, NULL);
  g_autoptr (GbSlice) slice = gb_slice_new (trace, table, range, (GbFilter){ 0 }, NULL, NULL);
  g_auto (GbLayout) layout = { 0 };
  const GbField *field =
    gb_layout_add (&layout, gb_table_find_column (table, "Size", NULL), GB_AGGREGATE_SUM);
  g_autoptr (GbPivot) pivot = gb_pivot_new (slice, &layout, NULL, NULL);
  g_autofree double *values = g_new0 (double, n_buckets);
  GString *text = g_string_new (NULL);
  const GbBuckets buckets = gb_buckets_new (pivot, field, n_buckets, NULL);
  g_auto (GbSeriesRows) rows = { 0 };

  gb_series_rows_init_whole (&rows, pivot);
  g_assert_true (gb_buckets_fill (&buckets, &rows, is_stacked, values, NULL));
  for (guint i = 0; i < n_buckets; i++)
    g_string_append_printf (text, "%g ", values[i]);
  return g_string_free (text, FALSE);
}

static void
test_chart_shows_what_is_outstanding (void)
{
  g_autoptr (GbTrace) trace = gb_resource_story_open (NULL);

  for (int is_stacked = FALSE; is_stacked <= TRUE; is_stacked++)
    {
      assert_text (chart_size (trace, RANGE (19, 30), 11, is_stacked), "0 10 30 50 90 60 60 110 120 60 60 ");
      assert_text (chart_size (trace, RANGE (0, 1000), 5, is_stacked), "120 60 60 60 60 ");
      assert_text (chart_size (trace, RANGE (500, 501), 2, is_stacked), "60 60 ");
      assert_text (chart_size (trace, RANGE (800, 1200), 4, is_stacked), "60 40 0 0 ");
    }
}

/* One list grows as another shrinks, within one bucket. */
static void
test_stacked_levels_add_up_to_what_there_was (void)
{
  g_autoptr (GbTrace) trace = gb_resource_story_open (NULL);
  g_autoptr (GbView) view = show_preset (trace, "Memory Utilization", "By Page List", RANGE (601, 998), 30);

  g_assert_cmpuint (view->chart->series->len, ==, 4);
  for (guint bucket = 0; bucket < view->chart->n_buckets; bucket++)
    {
      double total = 0;

      for (guint i = 0; i < view->chart->series->len; i++)
        total += g_array_index (view->chart->series, GbSeries, i).values[bucket];
      g_assert_cmpfloat (total, ==, (double) GB_WRITTEN_MEMORY_MB * (1 << 20));
    }
}

enum
{
  N_STEPS = 600,
  N_SLOTS = 24,
  N_KINDS = 3
};

/* What is live, kept in the plainest way: a size for each slot or page of each of two processes. */
typedef struct
{
  gint64 sizes[N_KINDS][2][N_SLOTS];
  gint64 live[N_KINDS][N_STEPS + 1]; /* after each step */
} Model;

static void
take_random_step (GbEtlWriter *writer, Model *model, GbAuthor by, guint kind)
{
  gint64 *sizes = model->sizes[kind][by.pid == 200];
  guint slot = g_test_rand_int_range (0, N_SLOTS);
  guint other = g_test_rand_int_range (0, N_SLOTS);
  guint64 address = (slot + 1) * PAGE;
  gint64 size = g_test_rand_int_range (1, 5000);
  gboolean adds = g_test_rand_bit ();

  if (kind == 0)
    {
      guint count = g_test_rand_int_range (1, (gint32) MIN (7, N_SLOTS - slot + 1));

      gb_write_virtual_alloc (writer, by, by.pid, address, count * PAGE,
                              adds ? GB_MEM_COMMIT : GB_MEM_DECOMMIT);
      for (guint page = slot; page < slot + count; page++)
        sizes[page] = adds ? PAGE : 0;
    }
  else if (kind == 1 && sizes[slot] != 0 && adds && (other == slot || sizes[other] == 0))
    {
      gb_write_heap_realloc (writer, by, 1, address, (other + 1) * PAGE, size);
      sizes[slot] = 0;
      sizes[other] = size;
    }
  else if (kind == 1 && g_test_rand_int_range (0, 40) == 0)
    {
      gb_write_heap_destroy (writer, by, 1);
      memset (sizes, 0, N_SLOTS * sizeof *sizes);
    }
  else
    {
      if (kind == 2)
        gb_write_pool (writer, by, sizes[slot] != 0, &(GbWrittenPoolBlock){ address + by.pid, size, "Test" });
      else if (sizes[slot] != 0)
        gb_write_heap_free (writer, by, 1, address);
      else
        gb_write_heap_alloc (writer, by, 1, address, size);
      sizes[slot] = sizes[slot] != 0 ? 0 : size;
    }
}

/* Step n is at 2n ms, so that a range can end on a step or between two. */
static GbTrace *
open_random_trace (Model *model)
{
  g_autoptr (GbEtlWriter) writer = gb_resource_fixture_new (NULL);
  int exit_step = g_test_rand_int_range (N_STEPS / 2, N_STEPS);

  for (gint64 step = 1; step <= N_STEPS; step++)
    {
      if (step == exit_step)
        {
          gb_fixture_add_program (writer, AT (2 * step), GB_OPCODE_END, 200, 201, "tool.exe");
          memset (model->sizes[0][1], 0, sizeof model->sizes[0][1]);
          memset (model->sizes[1][1], 0, sizeof model->sizes[1][1]);
        }
      else
        take_random_step (writer, model,
                          step < exit_step && g_test_rand_bit () ? BY_TOOL (2 * step) : BY_APP (2 * step),
                          g_test_rand_int_range (0, N_KINDS));
      for (guint kind = 0; kind < N_KINDS; kind++)
        for (guint slot = 0; slot < N_SLOTS; slot++)
          model->live[kind][step] += model->sizes[kind][0][slot] + model->sizes[kind][1][slot];
    }
  gb_write_machine (writer, AT (2 * (gint64) N_STEPS + 9), "box", 9);
  return gb_fixture_open (writer);
}

static gint64
add_up (GbTrace *trace, const char *table_name, const char *column, GbRange range)
{
  const GbTable *table = gb_tables_find (table_name, NULL);
  g_autoptr (GbSlice) slice = gb_slice_new (trace, table, range, (GbFilter){ 0 }, NULL, NULL);
  const gint64 *cells = gb_slice_load (slice, gb_table_find_column (table, column, NULL), NULL, NULL);
  gint64 total = 0;

  for (guint32 row = 0; row < slice->n_rows; row++)
    total += cells[row];
  return total;
}

static void
test_impacting_size_is_the_growth (void)
{
  static const char *const tables[N_KINDS] = { COMMIT, HEAP, "Pool" };

  for (int round = 0; round < 3; round++)
    {
      g_autofree Model *model = g_new0 (Model, 1);
      g_autoptr (GbTrace) trace = open_random_trace (model);

      for (int question = 0; question < 60; question++)
        {
          /* What happens on the left edge is inside, so that edge may be on a step. */
          int from_ms = g_test_rand_int_range (1, 2 * N_STEPS);
          int to_ms = g_test_rand_int_range (from_ms, 2 * N_STEPS) | 1;
          guint kind = question % N_KINDS;

          g_assert_cmpint (add_up (trace, tables[kind], "Impacting Size", RANGE (from_ms, to_ms)), ==,
                           model->live[kind][to_ms / 2] - model->live[kind][(from_ms - 1) / 2]);
        }
    }
}

/* More rows than a spool keeps in memory, so that the late releases reach its file. A walk over the arena's
 * blocks for each commit would not end in time. */
static void
test_many_live_blocks (void)
{
  enum
  {
    COUNT = 140000
  };
  g_autoptr (GbEtlWriter) writer = gb_resource_fixture_new (NULL);
  GbAuthor by = BY_TOOL (1);

  for (guint64 i = 1; i <= COUNT; i++, by.at.time_ns += 100)
    gb_write_virtual_alloc (writer, by, 200, 0x100000, i * PAGE, GB_MEM_COMMIT);
  gb_write_virtual_alloc (writer, BY_TOOL (500, FRAMES (LIB, APP)), 200, 0x100000, 10 * PAGE,
                          GB_MEM_DECOMMIT);
  gb_fixture_add_program (writer, AT (900), GB_OPCODE_END, 200, 201, "tool.exe");

  g_autoptr (GbTrace) trace = gb_fixture_open (writer);

  g_assert_cmpint (add_up (trace, COMMIT, "Count", RANGE (0, 1000)), ==, COUNT);
  g_assert_cmpint (add_up (trace, COMMIT, "Leaked Size", RANGE (0, 1000)), ==, (COUNT - 10) * PAGE);
  assert_text (gb_fixture_list (trace, COMMIT, NULL, "[Address]:=0x100000", RANGE (0, 1000),
                                "Decommit Time,Decommit Stack"),
               "500 [Root]/tool.exe/lib.dll\n");
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/leaks/commit", test_commit);
  gb_test_add ("/leaks/heap", test_heap);
  gb_test_add ("/leaks/type-follows-the-view", test_type_follows_the_view);
  gb_test_add ("/leaks/pool", test_pool);
  gb_test_add ("/leaks/handles", test_handles);
  gb_test_add ("/leaks/presets-keep-the-leak-of-an-ended-program",
               test_presets_keep_the_leak_of_an_ended_program);
  gb_test_add ("/leaks/chart-shows-what-is-outstanding", test_chart_shows_what_is_outstanding);
  gb_test_add ("/leaks/stacked-levels-add-up-to-what-there-was",
               test_stacked_levels_add_up_to_what_there_was);
  gb_test_add ("/leaks/impacting-size-is-the-growth", test_impacting_size_is_the_growth);
  gb_test_add ("/leaks/many-live-blocks", test_many_live_blocks);
  return gb_test_run ();
}
