#include <math.h>

#include "model/analysis/tracks/gb-tracks.h"
#include "model/base/gb-sort.h"
#include "model/table/gb-table-registry.h"
#include "tests/formats/gb-perfetto-writer.h"
#include "tests/perf/gb-perf-fixture.h"
#include "tests/support/gb-ask-sql.h"
#include "tests/support/gb-program.h"

static GbTrace *
open_bytes (const GByteArray *bytes)
{
  g_autofree char *name = g_uuid_string_random ();
  g_autofree char *path = gb_test_write (name, bytes->data, bytes->len);

  return gb_fixture_open_path (path);
}

/* The first graph of a new workspace. */
static void
assert_opens_on (GbTrace *trace, const char *table, const char *preset)
{
  g_autoptr (GbWorkspace) workspace = gb_workspace_new (trace);

  gb_workspace_start (workspace, NULL);

  GbGraph *graph = gb_tab_get_graphs (gb_workspace_get_current (workspace))->pdata[0];

  g_assert_cmpstr (gb_graph_get_table (graph)->name, ==, table);
  g_assert_cmpstr (gb_graph_get_state (graph)->preset->name, ==, preset);
  g_assert_cmpint (gb_graph_get_state (graph)->display, ==, GB_DISPLAY_BOTH);
}

static void
check_story (const GByteArray *bytes)
{
  g_autoptr (GbTrace) trace = open_bytes (bytes);
  const GbTraceInfo *info = gb_trace_get_info (trace);

  g_assert_cmpint (info->start_unix_ns, ==, 1700000000 * GB_NS_PER_S);
  g_assert_cmpstr (info->computer, ==, "phone");
  assert_rows (trace, "Slices", "Start Time,Name,Process,Thread Id,Depth,Duration,Self Time,Track",
               "1|draw|app (10)|10|0|8|7|\n2|fetch|app (10)||0|6|6|fetch\n2|parse|app "
               "(10)|11|0|2|1.5|\n3|step|app (10)|11|1|0.5|0.5|\n6|a\\b|c|app (10)|10|1|1|1|\n");
  assert_sql (trace, "SELECT category, arguments, end_arguments FROM slices WHERE name = 'parse'",
              "io|at.x=-1, at.y=z|ok=true\n");
  assert_sql (trace, "SELECT name, value, unit, duration / 1000000 FROM counters ORDER BY name, start_time",
              "MemFree|1024000|bytes|10\ncpufreq|1800000|kHz|9\ncpuidle|2|-|3\ncpuidle|-1|-|1\nload|9|%|"
              "6\nmem.rss|65536|bytes|6\nqueue|3|-|3\n");
  assert_sql (
    trace,
    "SELECT readying_thread_id, waits, ready FROM cpu_usage_precise WHERE new_thread_id = 10 AND waits > 0",
    "11|3000000|1000000\n");
  assert_rows (trace, SAMPLED, "Process,Function,Weight", "app (10)|paint|1\n");
  assert_rows (trace, "Logs", "Time,Level,Source,Process,Message", "4|Warning|Net|app (10)|slow\n");
  assert_sql (trace, "SELECT field_1, field_2 FROM generic_events WHERE event_name = 'my_event'",
              "-42|größe\n");
  assert_sql (trace, "SELECT count(*) FROM generic_events WHERE event_name = 'packet_777'", "1\n");
  assert_sql (trace, "SELECT cpu, frequency_mhz FROM cpu_frequency", "1|1800\n");
  assert_sql (trace, "SELECT cpu, type, state, duration FROM cpu_idle_states", "1|Actual|2|3000000\n");
  assert_defects (trace, "unknown-packet 1\n");
}

static void
test_story (void)
{
  g_autoptr (GByteArray) story = gb_perfetto_write_story ();
  g_autoptr (GByteArray) deflated = gb_perfetto_compress (story, FALSE);
  g_autoptr (GByteArray) zstd = gb_perfetto_compress (story, TRUE);

  check_story (story);
  check_story (deflated);
  check_story (zstd);

  g_autoptr (GbTrace) trace = open_bytes (story);

  /* It has a log too. */
  assert_opens_on (trace, SAMPLED, "By Process and Stack");
  assert_sql (trace, "SELECT name, thread_time FROM slices WHERE name IN ('draw', 'fetch') ORDER BY 1",
              "draw|7000000\nfetch|-\n");
}

static void
test_timeline (void)
{
  g_autoptr (GByteArray) story = gb_perfetto_write_story ();
  g_autoptr (GbTrace) trace = open_bytes (story);
  g_autoptr (GbSlice) slice = gb_perf_fixture_slice (trace, "Thread Timeline");
  g_autoptr (GbPreset) preset = gb_fixture_make_preset ("Process", "Count");
  g_autoptr (GbTracks) tracks = gb_tracks_new (
    &(GbTrackRequest){ slice, preset, &(GbIdMap){ 0 }, NULL, { .count = 100 }, 100 }, NULL, NULL);
  g_autoptr (GString) names = g_string_new (NULL);

  for (guint32 i = 0; i < tracks->rows->len; i++)
    {
      const GbTrackBox *box = gb_tracks_get_row (tracks, i)->kind == GB_TRACK_SLICES
                                ? gb_tracks_find_box (tracks, i, MS (3))
                                : NULL;

      if (box != NULL)
        g_string_append_printf (names, "%s ", gb_strings_get (gb_trace_get_strings (trace), box->name));
    }
  g_assert_cmpstr (names->str, ==, "draw parse step ");
}

static void
test_damage (void)
{
  g_autoptr (GByteArray) bytes = gb_perfetto_write_story ();

  g_byte_array_append (bytes, (const guint8 *) "\xff\x0a\x03 junk", 8);
  gb_proto_write (
    bytes,
    "1{ 8:1009000000 7{ 1{ 1:2 2:5 } } 10:3 } 1{ 50:'no deflate' } 1{ 8:1009500000 7{ 1{ 1:2 2:6 } } 10:3 }");
  bytes->len -= 3;

  g_autoptr (GbTrace) trace = open_bytes (bytes);

  assert_sql (trace, "SELECT value FROM counters WHERE name = 'MemFree'", "1024000\n5120\n");
  g_assert_cmpuint (gb_fixture_count_defects (trace, GB_DEFECT_BAD_TRACE_PACKET), ==, 2);
  g_assert_cmpuint (gb_fixture_count_defects (trace, GB_DEFECT_CUT_OFF), ==, 1);
}

static void
test_losses (void)
{
  g_autoptr (GByteArray) bytes = gb_perfetto_write_story ();

  gb_proto_write (bytes, "1{ 1{ 1:1 3:1 2{ 1:1012000000 2:0 13{ 1:1 2:1 } } } 10:2 } 1{ 8:1 11{ 9:3 10:1 } "
                         "13:2 42:1 10:5 } 1{ 66{ 1:0 17:4 } 10:6 }");

  g_autoptr (GbTrace) trace = open_bytes (bytes);

  assert_selected (trace, "SELECT cpu, start_ns, end_ns FROM gap", "1|9000000|12000000\n");
  assert_sql (trace, "SELECT count(*) FROM slices", "5\n");
  g_assert_cmpuint (gb_fixture_count_defects (trace, GB_DEFECT_LOST_FTRACE_EVENTS), ==, 1);
  g_assert_cmpuint (gb_fixture_count_defects (trace, GB_DEFECT_LOST_TRACE_PACKETS), ==, 1);
  g_assert_cmpuint (gb_fixture_count_defects (trace, GB_DEFECT_NO_SEQUENCE_STATE), ==, 1);
  g_assert_cmpuint (gb_fixture_count_defects (trace, GB_DEFECT_LOST_SAMPLES), ==, 4);
}

/* More than the sorter keeps in memory, and the latest first. */
static void
test_order (void)
{
  g_autoptr (GByteArray) bytes = g_byte_array_new ();
  g_autofree char *filler = g_strnfill (3000, 'x');

  for (gint64 i = 4000; i > 0; i--)
    gb_proto_write (bytes, "1{ 8:% 7{ 4:% 99:$ } 10:1 }", i * 7919 % 4000 * 1000 + 1, i * 7919 % 4000,
                    filler);

  g_autoptr (GbTrace) trace = open_bytes (bytes);

  assert_sql (trace, "SELECT count(*), sum(start_time = value * 1000), sum(duration = 1000) FROM counters",
              "4000|4000|3999\n");
}

typedef struct
{
  gint64 time_ns;
  gint64 number; /* in the order of the file */
} Numbered;

static int
compare_numbered (gconstpointer a, gconstpointer b)
{
  return GB_COMPARE (((const Numbered *) a)->time_ns, ((const Numbered *) b)->time_ns);
}

/* Its times often tie. A few bundles are out of order inside. */
static void
write_numbered_bundle (GByteArray *out, GRand *random, gint64 time_ns, GArray *events)
{
  g_autoptr (GByteArray) bundle = g_byte_array_new ();
  const gint32 least_step = g_rand_int_range (random, 0, 10) == 0 ? -2 : 0;

  for (gint32 i = g_rand_int_range (random, 0, 60); i > 0; i--)
    {
      const Numbered event = { time_ns += g_rand_int_range (random, least_step, 3), events->len };
      g_autofree char *text = g_strdup_printf ("%" G_GINT64_FORMAT, event.number);

      gb_proto_write (bundle, i % 7 == 0 ? "2{ 1:% 2:5 3{ 2:$ } 5:1 }" : "2{ 1:% 2:5 3{ 2:$ } }",
                      event.time_ns, text);
      g_array_append_val (events, event);
    }
  gb_proto_write (bundle, "1:%", (gint64) g_rand_int_range (random, 0, 3));
  gb_proto_write (out, "1{ 1:# 10:1 }", bundle);
}

/* However bundles overlap, events come in time order, and those of one time in the order of the file. */
static void
test_merge (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (7);
  g_autoptr (GByteArray) plain = g_byte_array_new ();
  g_autoptr (GArray) events = g_array_new (FALSE, FALSE, sizeof (Numbered));
  g_autoptr (GString) expected = g_string_new (NULL);

  for (gint64 i = 0; i < 2000; i++)
    {
      /* The second half is so dense that most bundles must be taken apart. */
      const Numbered trigger = { 1000 + MIN (i, 1000) * 20 + g_rand_int_range (random, 0, 200), events->len };
      g_autofree char *text = g_strdup_printf ("%" G_GINT64_FORMAT, trigger.number);

      gb_proto_write (plain, "1{ 8:% 46{ 1:$ } 10:2 }", trigger.time_ns, text);
      g_array_append_val (events, trigger);
      write_numbered_bundle (plain, random, trigger.time_ns - g_rand_int_range (random, 0, 100), events);
    }
  g_array_sort (events, compare_numbered);
  for (guint i = 0; i < events->len; i++)
    g_string_append_printf (expected, "%" G_GINT64_FORMAT "\n", g_array_index (events, Numbered, i).number);

  g_autoptr (GByteArray) packed = gb_perfetto_compress (plain, TRUE);

  for (guint i = 0; i < 2; i++)
    {
      g_autoptr (GbTrace) trace = open_bytes (i == 0 ? plain : packed);

      assert_sql (trace, "SELECT field_1 FROM generic_events", expected->str);
    }
}

/* The events around it are kept. */
static void
test_damaged_event (void)
{
  g_autoptr (GByteArray) bytes = g_byte_array_new ();

  gb_proto_write (
    bytes, "1{ 1{ 1:0 2{ 1:1000 2:5 3{ 2:'a' } } 2{ 1:2000 2:5 255 } 2{ 1:3000 2:5 3{ 2:'b' } } } 10:1 }");

  g_autoptr (GbTrace) trace = open_bytes (bytes);

  assert_sql (trace, "SELECT field_1 FROM generic_events", "a\nb\n");
  assert_selected (trace, "SELECT cpu, start_ns, end_ns FROM gap", "0|0|1000\n");
  g_assert_cmpuint (gb_fixture_count_defects (trace, GB_DEFECT_BAD_TRACE_PACKET), ==, 1);
}

/* The fields are in an odd order, with one that is not known. Neither the CPU nor the pause fits a packed
 * row. */
static void
test_unusual_switches (void)
{
  g_autoptr (GByteArray) bytes = g_byte_array_new ();

  gb_proto_write (
    bytes,
    "1{ 1{ 1:300 2{ 2:0 4{ 6:10 9:1 5:'app' 2:0 } 1:1000 } 2{ 1:2000 2:10 4{ 2:10 4:1 6:0 } } } 10:1 } "
    "1{ 1{ 1:1 2{ 1:9000001000 2:7 20{ 2:10 1:'app' } } 2{ 1:9000002000 2:7 4{ 2:7 4:1 5:'app' 6:10 } } "
    "2{ 1:9000005000 2:10 4{ 2:10 4:1 6:0 } } } 10:1 }");

  g_autoptr (GbTrace) trace = open_bytes (bytes);

  assert_sql (trace,
              "SELECT cpu, new_process, switch_in_time, waits, ready, readying_thread_id FROM "
              "cpu_usage_precise WHERE new_thread_id = 10 ORDER BY 3",
              "300|app (10)|0|-|-|-\n1|app (10)|9000001000|8999999000|1000|7\n");
}

/* One instant, and then 2,000 in two seconds from @start_s on. */
static GbRange
find_recorded_span (gint64 start_s)
{
  g_autoptr (GByteArray) bytes = g_byte_array_new ();

  for (gint64 i = -1; i <= 2000; i++)
    gb_proto_write (bytes, "1{ 8:% 11{ 9:3 23:'tick' } 10:1 }",
                    1 + (i >= 0 ? start_s * GB_NS_PER_S + MS (i) : 0));

  g_autoptr (GbTrace) trace = open_bytes (bytes);

  assert_sql (trace, "SELECT count(*), min(start_time) FROM slices", "2002|0\n");
  return gb_trace_get_info (trace)->recorded;
}

static void
test_stray_slice (void)
{
  g_assert_true (gb_range_equal (find_recorded_span (30), (GbRange){ MS (30000), MS (32000) }));
  g_assert_true (gb_range_equal (find_recorded_span (1), (GbRange){ 0, MS (3000) }));
}

static void
test_among_files (void)
{
  g_autoptr (GByteArray) story = gb_perfetto_write_story ();

  g_free (gb_test_write ("story.pftrace", story->data, story->len));
  g_free (gb_program_run (
    0, "mkdir case packed two; cp story.pftrace case; echo notes > case/notes.txt; "
       "gzip < story.pftrace > packed/story.gz; cp story.pftrace two/a; cp story.pftrace two/b; "
       "tar cf case.tar case; tar czf case.tgz case; tar cf two.tar two"));
  gb_program_expect (0, "cli info case", "Slices: 5 rows");
  gb_program_expect (0, "cli info packed", "Slices: 5 rows");
  gb_program_expect (0, "cli info case.tar", "Slices: 5 rows");
  gb_program_expect (0, "cli info case.tgz", "Slices: 5 rows");
  gb_program_expect (1, "cli info two", "two holds 2 separate recordings");
  gb_program_expect (1, "cli info two.tar", "two.tar holds 2 separate recordings");
}

static GbView *
view_counters (GbTrace *trace, const char *preset)
{
  g_autoptr (GbLibrary) library = gb_library_new ();
  const GbTable *table = gb_tables_find ("Counters", NULL);
  g_autoptr (GbPlan) plan = gb_plan_new (gb_library_find (library, table, preset, NULL, NULL), table);

  g_assert_cmpuint (plan->notes->len, ==, 0);
  return gb_view_compute (gb_view_request_new (trace, plan, gb_trace_get_info (trace)->full, 300), NULL, NULL,
                          NULL);
}

/* The process with the most memory has the fewest rows. */
static void
test_memory (void)
{
  g_autoptr (GByteArray) bytes = g_byte_array_new ();

  gb_proto_write (bytes, "1{ 8:1000 9{ 1{ 1:99 3:500 10:7 } } 10:1 } 1{ 8:2000 9{ 1{ 1:99 3:400 } } 10:1 }");
  for (gint64 i = 0; i < 60; i++)
    gb_proto_write (bytes, "1{ 8:% 9{ 1{ 1:% 3:% } } 10:1 }", 1000 + i / 20 * 1000, 1 + i % 20, 100 + i / 20);

  g_autoptr (GbTrace) trace = open_bytes (bytes);
  g_autoptr (GbView) resident = view_counters (trace, "Resident Memory by Process");
  g_autoptr (GbView) all = view_counters (trace, "By Name");
  const GArray *series = resident->chart->series;
  const GbPivot *pivot = all->outline->pivot;

  assert_holds (g_array_index (series, GbSeries, 0).label, "(99)");
  g_assert_cmpfloat (g_array_index (series, GbSeries, 0).values[0], ==, 500 * 1024);
  g_assert_cmpstr (g_array_index (series, GbSeries, series->len - 1).label, ==, "Other");
  g_assert_true (isnan (g_array_index (series, GbSeries, series->len - 1).values[0]));
  g_assert_cmpuint (pivot->root->n_children, ==, 2);
  g_assert_cmpint (gb_pivot_get_value (pivot, pivot->root, pivot->layout.n_fields - 1).kind, ==,
                   GB_VALUE_EMPTY);
  assert_sql (trace,
              "SELECT change FROM counters WHERE name = 'mem.rss' AND value > 400000 ORDER BY start_time",
              "-\n-102400\n");
  assert_text (
    gb_fixture_list (trace, "Counters", NULL, "[Value]:=409600", (GbRange){ 1500, 2000 }, "Change"), "-\n");
  g_assert_cmpuint (gb_trace_get_info (trace)->n_events, ==, 63);
  g_assert_cmpuint (gb_trace_get_info (trace)->n_cpus, ==, 0);
  assert_sql (trace, "SELECT max(size), min(size_change) FROM counters", "512000|-102400\n");
  assert_opens_on (trace, "Counters", "Resident Memory by Process");
}

static void
test_fractions (void)
{
  g_autoptr (GByteArray) bytes = g_byte_array_new ();

  gb_proto_write (bytes, "1{ 60{ 1:6 2:'load' 8{ 6:'x' } } 13:1 10:1 }");
  for (gint64 i = 1; i <= 3; i++)
    gb_proto_write (bytes, "1{ 8:% 11{ 9:4 11:6 44:~ } 10:1 }", i * 1000, 0.25 * (double) i);

  g_autoptr (GbTrace) trace = open_bytes (bytes);
  g_autoptr (GbView) view = view_counters (trace, "By Name");

  g_assert_cmpfloat_with_epsilon (g_array_index (view->chart->series, GbSeries, 0).values[0], 0.25, 1e-9);
  assert_sql (trace, "SELECT sum(change) FROM counters", "0.5\n");
}

/* Only switches on CPU 2, with no process tree and no stacks. The idle task wakes the app. */
static void
test_bare_switches (void)
{
  g_autoptr (GByteArray) bytes = g_byte_array_new ();

  gb_proto_write (
    bytes, "1{ 1{ 1:2 2{ 1:1000 2:0 4{ 1:'swapper/2' 2:0 4:0 5:'app' 6:10 } } "
           "2{ 1:2000 2:10 4{ 1:'app' 2:10 4:1 5:'swapper/2' 6:0 } } 2{ 1:3000 2:0 20{ 1:'app' 2:10 } } "
           "2{ 1:4000 2:0 4{ 1:'swapper/2' 2:0 4:0 5:'app' 6:10 } } 2{ 1:5000 2:10 4{ 1:'app' 2:10 4:1 "
           "5:'swapper/2' 6:0 } } } 10:1 }");

  g_autofree char *path = gb_test_write ("bare", bytes->data, bytes->len);
  g_autoptr (GbTrace) trace = gb_fixture_open_path (path);

  g_assert_cmpuint (gb_fixture_count_defects (trace, GB_DEFECT_NO_PROCESS_TREE), ==, 1);
  assert_sql (trace, "SELECT woken_by FROM cpu_usage_precise WHERE new_thread_id = 10 AND waits > 0",
              "Interrupt: Unknown\n");
  gb_program_expect (0, "cli why bare --thread 10", "interrupt; the trace has no stack of the wake-up");
  gb_program_expect (0, "cli report bare", "3+ CPUs");
  gb_program_expect (0, "cli why bare --thread 10", "waited for the interrupt of a timer or a device");
  gb_program_expect (0, "cli pivot bare --table 'CPU Usage (Precise)' 2>&1",
                     "67% of the CPU time has no rows");
  assert_opens_on (trace, "CPU Usage (Precise)", "Utilization by Process and Thread");
}

/* The switches begin a second after the first event, and the app exits after 2 of their 10 ms. */
static void
test_exit (void)
{
  g_autoptr (GByteArray) bytes = g_byte_array_new ();

  gb_proto_write (bytes, "1{ 8:1000 7{ 1{ 1:2 2:5 } } 10:3 } 1{ 1{ 1:0 2{ 1:1000000000 2:0 4{ 1:'swapper/0' "
                         "2:0 4:0 5:'app' 6:10 } } "
                         "2{ 1:1002000000 2:10 4{ 1:'app' 2:10 4:32 5:'swapper/0' 6:0 } } "
                         "2{ 1:1010000000 2:0 4{ 1:'swapper/0' 2:0 4:0 5:'other' 6:11 } } } 10:1 }");
  g_free (gb_test_write ("exit", bytes->data, bytes->len));
  gb_program_expect (0, "cli why exit --thread 10",
                     "over 10 ms: app ran for 2 ms; app had ended the thread for 8 ms.");
  gb_program_expect (0, "cli why exit --thread 10 --format csv", ",exited,");
}

static void
test_chrome_metadata (void)
{
  g_autoptr (GByteArray) bytes = g_byte_array_new ();

  gb_proto_write (bytes, "1{ 60{ 1:5 4{ 1:10 2:11 } } 13:1 10:1 } 1{ 8:1000 11{ 9:1 11:5 23:'a' } 10:1 } 1{ "
                         "8:2000 11{ 9:2 11:5 } 10:1 } "
                         "1{ 5{ 2{ 1:'os-name' 2:'Windows NT' } 2{ 1:'num-cpus' 4:12 } } 10:2 }");

  g_autoptr (GbTrace) trace = open_bytes (bytes);

  g_assert_cmpstr (gb_trace_get_info (trace)->session, ==, "Windows NT");
  g_assert_cmpuint (gb_trace_get_info (trace)->n_cpus, ==, 12);
  assert_opens_on (trace, "Slices", "Time by Name");
}

static GbTrace *
open_shared (const char *name)
{
  g_autofree char *relative = g_build_filename ("traces", "linux-android", name, NULL);
  g_autofree char *path = gb_test_find_shared (relative);

  return path != NULL ? gb_fixture_open_path (path) : NULL;
}

/* The figures of the real files are those of Google's trace processor, as Microsoft's tests of them assert.
 */
static void
test_real_switches (void)
{
  g_autoptr (GbTrace) trace = open_shared ("test_trace.perfetto-trace");

  if (trace == NULL)
    return;
  assert_sql (trace, "SELECT count(*) FROM cpu_usage_precise", "15267\n");
  assert_sql (trace, "SELECT count(*) FROM counters WHERE category = 'CPU'", "11855\n");
  assert_sql (trace, "SELECT name, thread_id FROM slices", "Hello Trace|20855\n");
  /* With the 15,267 switches and 8,743 wakes, these are the 35,877 ftrace events. The slice is one more. */
  assert_sql (trace, "SELECT count(*) FROM generic_events WHERE provider_name = 'ftrace'", "11867\n");
  assert_sql (trace, "SELECT new_process FROM cpu_usage_precise ORDER BY switch_in_time LIMIT 1",
              "kworker/u17:9 (834)\n");
  g_assert_cmpuint (gb_trace_get_info (trace)->n_events, ==, 35877 + 1);
  assert_sql (trace,
              "SELECT readying_thread_id FROM cpu_usage_precise ORDER BY switch_in_time LIMIT 1 OFFSET 9581",
              "19701\n");
  assert_sql (trace, "SELECT new_state FROM cpu_usage_precise ORDER BY switch_in_time LIMIT 1 OFFSET 5801",
              "Ready\n");

  g_autofree char *path = gb_test_find_shared ("traces/linux-android/test_trace.perfetto-trace");
  g_autofree char *why = g_strdup_printf ("cli why '%s' --thread 834", path);

  gb_program_expect (0, why, "kworker/u16:13 (19701)");
}

static void
test_real_samples (void)
{
  g_autoptr (GbTrace) trace = open_shared ("cpu-sampling.pftrace");

  if (trace == NULL)
    return;
  assert_sql (trace, "SELECT count(*), count(function) FROM cpu_usage_sampled", "742|684\n");
  assert_sql (
    trace,
    "SELECT cpu, process, function FROM cpu_usage_sampled WHERE function NOT NULL ORDER BY timestamp LIMIT 1",
    "2|traced_probes (446)|smp_call_function_many_cond\n");
  /* docs/perfetto.md names the other three of Microsoft's 266. */
  assert_sql (trace, "SELECT count(*), sum(process_id IN (10645, 10647)) FROM processes", "263|2\n");
  assert_sql (trace,
              "SELECT timestamp, stack LIKE '[Root]/libc.so!__libc_init/%' FROM cpu_usage_sampled WHERE "
              "function NOT NULL ORDER BY 1 LIMIT 1",
              "30446232358|1\n");
  /* That is 3958539411500 ns after the boot, which the trace's first snapshot puts at this time. */
  g_assert_cmpint (gb_trace_get_info (trace)->start_unix_ns + 30446232358 - 3958539411500, ==,
                   1634072190407884200 - 3958478998600);
  assert_sql (trace,
              "SELECT length(stack) - length(replace(stack, '!', '')) FROM cpu_usage_sampled WHERE function "
              "NOT NULL ORDER BY timestamp LIMIT 1",
              "33\n");
}

static void
test_real_slices (void)
{
  g_autoptr (GbTrace) trace = open_shared ("chrome.pftrace");

  if (trace == NULL)
    return;
  assert_sql (trace, "SELECT count(*) FROM slices", "147906\n");
  assert_sql (trace, "SELECT count(*) FROM processes", "14\n");
  g_assert_true (gb_table_is_recorded (gb_tables_find ("Processes", NULL), trace));
  assert_opens_on (trace, "Slices", "Time by Name");
  assert_sql (trace, "SELECT name, depth, duration, self_time FROM slices LIMIT 1 OFFSET 98715",
              "Document::updateStyle|6|2533000|31000\n");
  g_assert_cmpint (gb_trace_get_info (trace)->recorded.start_ns, ==, 37286573000);
}

static void
test_real_memory (void)
{
  g_autoptr (GbTrace) trace = open_shared ("androidBasicMemory.pftrace");

  if (trace == NULL)
    return;
  assert_sql (trace, "SELECT count(*) FROM counters WHERE category = 'System Memory'", "810\n");
  assert_sql (trace, "SELECT value FROM counters WHERE category = 'System Memory' LIMIT 1", "4008026112\n");
  assert_sql (trace, "SELECT value FROM counters WHERE name = 'mem.rss.file' LIMIT 1", "2822144\n");
  assert_sql (trace, "SELECT count(*) FROM counters WHERE name = 'mem.rss.file'", "10811\n");
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/perfetto/story", test_story);
  gb_test_add ("/perfetto/timeline", test_timeline);
  gb_test_add ("/perfetto/damage", test_damage);
  gb_test_add ("/perfetto/losses", test_losses);
  gb_test_add ("/perfetto/order", test_order);
  gb_test_add ("/perfetto/merge", test_merge);
  gb_test_add ("/perfetto/damaged-event", test_damaged_event);
  gb_test_add ("/perfetto/unusual-switches", test_unusual_switches);
  gb_test_add ("/perfetto/stray-slice", test_stray_slice);
  gb_test_add ("/perfetto/among-files", test_among_files);
  gb_test_add ("/perfetto/memory", test_memory);
  gb_test_add ("/perfetto/fractions", test_fractions);
  gb_test_add ("/perfetto/bare-switches", test_bare_switches);
  gb_test_add ("/perfetto/exit", test_exit);
  gb_test_add ("/perfetto/chrome-metadata", test_chrome_metadata);
  gb_test_add ("/perfetto/real/switches", test_real_switches);
  gb_test_add ("/perfetto/real/samples", test_real_samples);
  gb_test_add ("/perfetto/real/slices", test_real_slices);
  gb_test_add ("/perfetto/real/memory", test_real_memory);
  return gb_test_run ();
}
