/* A gap hides time and never invents any; and every way of asking gives one answer. */

#include <math.h>

#include "app/demo/gb-etl-resources.h"
#include "model/charts/gb-series.h"
#include "model/session/gb-view.h"
#include "model/table/gb-table-registry.h"
#include "tests/etl/gb-kernel-events.h"
#include "tests/support/gb-ask-sql.h"
#include "tests/support/gb-program.h"
#include "tests/support/gb-schedule.h"

#define BUFFER_BYTES 1024
#define N_CPUS 3
#define N_THREADS 4
#define US(count) (GB_NS_PER_US * (count))

typedef enum
{
  BLOCKED,
  RUNNABLE,
  RUNNING
} State;

typedef struct
{
  GbEtlWriter *writer;
  GRand *rand;
  State states[N_THREADS];
  guint32 running[N_CPUS];
} Machine;

static void
take_step (Machine *machine, GbMoment at)
{
  const gint32 thread = g_rand_int_range (machine->rand, 0, N_THREADS);
  const guint32 tid = 100 * (thread + 1) + 1;
  const guint32 old_tid = machine->running[at.cpu];
  const gboolean blocks = old_tid != 0 && g_rand_boolean (machine->rand);
  const guint32 new_tid = machine->states[thread] == RUNNABLE ? tid : 0;

  if (machine->states[thread] == BLOCKED)
    {
      gb_write_readying (machine->writer, at, tid, FALSE);
      machine->states[thread] = RUNNABLE;
      return;
    }
  if (new_tid == 0 && !blocks)
    return;
  gb_write_switch (machine->writer, at, &(GbWrittenSwitch){ new_tid, old_tid, blocks ? 5 : 1, 6, 8, 8 });
  if (old_tid != 0)
    machine->states[old_tid / 100 - 1] = blocks ? BLOCKED : RUNNABLE;
  if (new_tid != 0)
    machine->states[thread] = RUNNING;
  machine->running[at.cpu] = new_tid;
}

/* 200 ms of samples and switches, on CPUs that are unequally busy, and a rundown a second later. */
static GBytes *
write_machine (guint32 seed)
{
  g_autoptr (GbEtlWriter) writer =
    gb_fixture_new (&(GbWriterOptions){ N_CPUS, .buffer_bytes = BUFFER_BYTES });
  g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
  Machine machine = { writer, rand };

  for (guint32 i = 1; i <= N_THREADS; i++)
    gb_fixture_add_program (writer, AT (0), GB_OPCODE_OPENING_RUNDOWN, 100 * i, 100 * i + 1, "a.exe");
  for (gint64 time_ns = US (100); time_ns <= MS (200); time_ns += US (100))
    {
      for (guint32 cpu = 0; time_ns % MS (1) == 0 && cpu < N_CPUS; cpu++)
        gb_write_sample (writer, (GbMoment){ cpu, time_ns }, machine.running[cpu], KERNEL,
                         g_rand_int_range (rand, 0, 8) == 0);
      take_step (&machine, (GbMoment){ g_bit_storage (g_rand_int_range (rand, 1, 8)) - 1, time_ns });
    }
  gb_write_process (writer, AT (1200), GB_OPCODE_CLOSING_RUNDOWN, 100, "a.exe");
  return gb_etl_writer_finish (writer, MS (200));
}

static GbTrace *
open_bytes (const char *name, const guint8 *data, gsize size)
{
  g_autofree char *path = gb_test_write (name, data, (gssize) size);

  return gb_fixture_open_path (path);
}

/* Blanks some buffers, cuts them out, or cuts the file off. */
static GbTrace *
open_damaged (GBytes *whole, GRand *rand, guint round)
{
  g_autoptr (GByteArray) bytes = g_bytes_unref_to_array (g_bytes_ref (whole));
  g_autofree char *name = g_strdup_printf ("damaged-%u.etl", round);

  for (gint32 n_holes = g_rand_int_range (rand, 1, 4); n_holes > 0; n_holes--)
    {
      const guint count = g_rand_int_range (rand, 1, 4);
      const guint first = g_rand_int_range (rand, 8, (gint32) (bytes->len / BUFFER_BYTES - count));

      if (round % 3 == 0)
        memset (bytes->data + (gsize) first * BUFFER_BYTES, 0, (gsize) count * BUFFER_BYTES);
      else if (round % 3 == 1)
        g_byte_array_remove_range (bytes, first * BUFFER_BYTES, count * BUFFER_BYTES);
      else
        return open_bytes (name, bytes->data, (gsize) first * BUFFER_BYTES + (gsize) round % 2 * 500);
    }
  return open_bytes (name, bytes->data, bytes->len);
}

static double
ask_number (GbTrace *trace, const char *sql)
{
  g_autofree char *text = ask_sql (trace, sql);

  return g_ascii_strtod (text, NULL);
}

static void
test_no_time_is_invented (void)
{
  static const char *const questions[] = {
    "(ready) FROM cpu_usage_precise",
    "(waits) FROM cpu_usage_precise",
    "(time_since_last) FROM cpu_usage_precise",
    "(new_switch_in_time) FROM cpu_usage_precise",
    "(new_switch_in_time) FROM cpu_usage_precise WHERE new_thread_id = 0",
    "(duration) FROM thread_states WHERE state = 'Running'",
    "(duration) FROM thread_states WHERE state = 'Ready'",
    "(duration) FROM thread_states WHERE state = 'Waiting'",
    "(weight) FROM cpu_usage_sampled",
  };
  g_autoptr (GRand) rand = g_rand_new_with_seed (g_test_rand_int ());
  g_autoptr (GBytes) bytes = write_machine (g_rand_int (rand));
  g_autoptr (GbTrace) whole =
    open_bytes ("whole.etl", g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
  const char *const list_waits = "SELECT '<' || new_thread_id, switch_in_time, waits, ready || '>' FROM "
                                 "cpu_usage_precise WHERE waits + ready >= 0";
  g_autofree char *true_waits = ask_sql (whole, list_waits);

  for (guint round = 0; round < 18; round++)
    {
      g_autoptr (GbTrace) damaged = open_damaged (bytes, rand, round);
      g_autofree char *waits = ask_sql (damaged, list_waits);
      g_auto (GStrv) lines = g_strsplit (waits, "\n", -1);

      g_assert_true (gb_trace_is_damaged (damaged));
      for (char **line = lines; *line != NULL; line++)
        assert_holds (true_waits, *line);
      for (gsize i = 0; i < 2 * G_N_ELEMENTS (questions); i++)
        {
          g_autofree char *sql = g_strconcat (i % 2 ? "SELECT sum " : "SELECT max ", questions[i / 2], NULL);

          g_test_message ("%u: %s", round, sql);
          g_assert_cmpfloat (ask_number (damaged, sql), <=, ask_number (whole, sql));
        }
    }
}

/* The chart's area, in percent of all that was recorded. */
static double
measure_area (const GbView *view)
{
  const GbChartData *chart = view->chart;
  const GbCoverage *coverage = gb_trace_get_coverage (view->request->trace);
  double area = 0;

  for (guint i = 0; i < chart->n_buckets; i++)
    for (guint series = 0; series < chart->series->len; series++)
      area += g_array_index (chart->series, GbSeries, series).values[i] *
              gb_coverage_measure (coverage,
                                   (GbRange){ gb_range_length (chart->range) * i / chart->n_buckets,
                                              gb_range_length (chart->range) * (i + 1) / chart->n_buckets });
  return area / gb_coverage_measure (coverage, chart->range);
}

static void
assert_one_answer (GbTrace *trace, double tolerance)
{
  const GbTraceInfo *info = gb_trace_get_info (trace);
  g_autoptr (GbPreset) preset = gb_fixture_make_preset ("Process", "% Weight");
  g_autoptr (GbPlan) plan = gb_plan_new (preset, gb_tables_list ()[0]);
  const double all = ask_number (trace, "SELECT sum (percent_weight) FROM cpu_usage_sampled");
  const double busy = ask_number (
    trace, "SELECT sum (percent_weight) FROM cpu_usage_sampled WHERE thread_id <> 0 OR dpc_isr = 'DPC'");
  g_autofree char *line = g_strdup_printf (
    "cli pivot '%s' --table 'CPU Usage (Sampled)' -d 'sum(%% Weight)' --format csv 2>/dev/null | tail -1",
    gb_trace_get_path (trace));
  g_autofree char *printed = gb_program_run (0, line);

  g_assert_cmpfloat_with_epsilon (all, 100, 4 * tolerance);
  g_assert_cmpfloat_with_epsilon (g_ascii_strtod (printed, NULL), all, 1e-5);
  for (guint i = 0; i < 2; i++)
    {
      g_autoptr (GbView) view = gb_view_compute (
        gb_view_request_new (trace, plan, i == 0 ? info->recorded : info->full, 300), NULL, NULL, NULL);
      const GbPivot *pivot = view->outline->pivot;

      g_assert_cmpfloat_with_epsilon (gb_pivot_get_value (pivot, pivot->root, 1).real, all, 1e-9);
      g_assert_cmpfloat_with_epsilon (measure_area (view), busy, tolerance);
    }
}

static void
test_one_answer (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (g_test_rand_int ());
  g_autoptr (GBytes) bytes = write_machine (g_rand_int (rand));
  g_autoptr (GbTrace) whole =
    open_bytes ("whole.etl", g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));

  assert_one_answer (whole, 1e-6);
  for (guint round = 0; round < 2; round++)
    {
      g_autoptr (GbTrace) damaged = open_damaged (bytes, rand, round);

      /* A sample at the edge of a gap stands for some time in it. */
      assert_one_answer (damaged, 1.5);
    }
}

static void
test_wait_across_hole (void)
{
  g_autoptr (GbEtlWriter) writer = new_schedule (2);

  switch_to (writer, AT (1), 101, 0, WAS_IDLE);
  switch_to (writer, AT (2), 0, 101, PREEMPTED);
  for (guint32 part = 0; part < 3; part++)
    {
      switch_to (writer, ON (1, 10 + 10 * part), part == 1 ? 101 : 201, 0, WAS_IDLE);
      switch_to (writer, ON (1, 11 + 10 * part), 0, part == 1 ? 101 : 201, WAITS);
      gb_etl_writer_flush (writer, 1);
    }
  gb_write_readying (writer, AT (39), 101, TRUE);
  switch_to (writer, AT (40), 101, 0, WAS_IDLE);

  g_autoptr (GByteArray) bytes = g_bytes_unref_to_array (gb_etl_writer_finish (writer, MS (40)));

  memset (bytes->data + (gsize) 2 * 65536, 0, 65536);

  g_autoptr (GbTrace) trace = open_bytes ("hole.etl", bytes->data, bytes->len);

  assert_sql (trace, "SELECT waits, ready FROM cpu_usage_precise WHERE switch_in_time = 40000000",
              "-|1000000\n");
  assert_text (
    gb_fixture_list (trace, "Wait Chain", "101 2000000 40000000", NULL, ALL_TIME, "Start Time,Cause"),
    "2 Ready\n11 Not recorded\n39 Ready\n");
  gb_program_expect (0, "cli sql hole.etl 'SELECT 1' 2>&1", "lost or damaged");
  gb_program_expect (0, "cli render hole.etl --table 'Thread States' -o a.png 2>&1", "lost or damaged");
}

/* The lost buffer has the end of one operation, and the start of the next with the same request. */
static void
test_pair_across_hole (void)
{
  g_autoptr (GbEtlWriter) writer = new_schedule (2);
  const GbWrittenFileOperation read = { 67, .irp = 7, .size = 1 };

  for (gint64 ms = 10; ms <= 30; ms += 10)
    {
      gb_write_file_operation (writer, (GbAuthor){ ON (1, ms), 100, 101 }, &read);
      if (ms > 10)
        gb_etl_writer_flush (writer, 1);
      gb_write_file_end (writer, (GbAuthor){ ON (1, ms + 1), 100, 101 }, read.irp, 0, 1);
    }

  g_autoptr (GByteArray) bytes = g_bytes_unref_to_array (gb_etl_writer_finish (writer, MS (40)));

  memset (bytes->data + (gsize) 2 * 65536, 0, 65536);

  g_autoptr (GbTrace) trace = open_bytes ("hole.etl", bytes->data, bytes->len);

  assert_text (gb_fixture_list (trace, "File I/O", NULL, NULL, ALL_TIME, "Start,Duration"), "10 1\n20 -\n");
}

static void
test_repeated_buffers (void)
{
  g_autoptr (GBytes) bytes = write_machine (1);
  g_autoptr (GByteArray) twice = g_bytes_unref_to_array (g_bytes_ref (bytes));
  g_autoptr (GbTrace) whole = open_bytes ("whole.etl", twice->data, twice->len);

  g_byte_array_append (twice, g_bytes_get_data (bytes, NULL), 20 * BUFFER_BYTES);

  g_autoptr (GbTrace) trace = open_bytes ("twice.etl", twice->data, twice->len);

  g_assert_cmpuint (gb_trace_get_info (trace)->n_events, ==, gb_trace_get_info (whole)->n_events);
  g_assert_cmpuint (gb_fixture_count_defects (trace, GB_DEFECT_REPEATED_BUFFERS), ==, 20);
}

/* CPU 0 is sampled from @first_ms, and CPU 1 from @second_ms, to 400 ms. A buffer holds about 30 samples. */
static void
assert_ring_starts (gint64 first_ms, gint64 second_ms, gint64 start_ms)
{
  g_autoptr (GbEtlWriter) writer =
    gb_etl_writer_new (&(GbWriterOptions){ 2, .buffer_bytes = BUFFER_BYTES, .is_ring = TRUE });

  for (gint64 ms = 1; ms <= 400; ms++)
    for (guint32 cpu = 0; cpu < 2; cpu++)
      if (ms >= (cpu == 0 ? first_ms : second_ms))
        gb_write_sample (writer, ON (cpu, ms), 101, APP, 0);

  g_autoptr (GbTrace) trace = gb_fixture_open (writer);

  g_assert_cmpint (gb_trace_get_info (trace)->recorded.start_ns, ==, MS (start_ms));
  g_assert_cmpuint (gb_fixture_count_defects (trace, GB_DEFECT_RAGGED_START), ==, start_ms > 0);
  if (start_ms == second_ms)
    g_assert_cmpfloat_with_epsilon (ask_number (trace, "SELECT sum (percent_weight) FROM cpu_usage_sampled"),
                                    100, 1e-6);
}

static void
test_ring_start (void)
{
  assert_ring_starts (1, 2, 0);
  assert_ring_starts (1, 300, 0);
  assert_ring_starts (100, 120, 120);
  assert_ring_starts (100, 300, 100);
}

static void
test_separate_recordings (void)
{
  g_autoptr (GbEtlWriter) later = gb_fixture_new (&(GbWriterOptions){ .delay_ns = MS (100000) });

  gb_write_sample (later, AT (1), 101, APP, 0);
  g_free (gb_fixture_save (later, "later.etl"));
  g_free (gb_fixture_save_story ());
  gb_program_expect (1, "mkdir a && cp story.etl a/1.etl && cp story.etl a/2.etl && cli info a",
                     "1.etl and 2.etl hold the same");
  gb_program_expect (1, "cp later.etl a/2.etl && cli info a",
                     "1.etl and 2.etl are separate recordings, 99 s apart");
  gb_program_expect (0, "cli sql a --together 'SELECT count (*) FROM cpu_usage_sampled'", "2001");
  gb_program_expect (1, "cli info a", "--together");
  gb_program_expect (0, "gzip a/2.etl && cli info a 2>&1", "2.etl.gz was left out");
  gb_program_expect (0, "tar cf a.tar a && cli info a.tar 2>&1", "a/2.etl.gz was left out");
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/gaps/no-time-is-invented", test_no_time_is_invented);
  gb_test_add ("/gaps/one-answer", test_one_answer);
  gb_test_add ("/gaps/wait-across-hole", test_wait_across_hole);
  gb_test_add ("/gaps/pair-across-hole", test_pair_across_hole);
  gb_test_add ("/gaps/repeated-buffers", test_repeated_buffers);
  gb_test_add ("/gaps/ring-start", test_ring_start);
  gb_test_add ("/gaps/separate-recordings", test_separate_recordings);
  return gb_test_run ();
}
