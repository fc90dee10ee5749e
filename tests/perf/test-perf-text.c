/* The text of `perf script`: its forms, samples, lifetimes and damage. */
#include "model/analysis/machine/gb-facts.h"
#include "tests/perf/gb-perf-fixture.h"

#define PROCESSES "SELECT pid, name, parent_pid, start_ns / 1000000, end_ns / 1000000 FROM process"
#define N_MUTANTS 300

/* clang-format off */
static const char story[] =
  "# hostname : box\n"
  "# os release : 6.1.0-test\n"
  "# arch : aarch64\n"
  "# nrcpus online : 4\n"
  "# cmdline : perf record sh -c one\n"
  "two\n"
  "#\n"
  "app 0/0 [000] 0.000000000: PERF_RECORD_COMM: app:10/10\n"
  SAMPLE ("app", "10/10", "000") IN_APP ("work") IN_APP ("main") "\n"
  RECORD ("001", "FORK(20:20):(10:10)")
  WAKE ("wakeup_new", "0", "001", "app", "10", "app", "20") IN_KERNEL ("kernel_clone") "\n"
  SWITCH ("0", "002", "app", "10", "S", "app", "20") IN_KERNEL ("schedule") IN_APP ("main") "\n"
  RECORD ("003", "COMM exec: tööl:20/20")
  SAMPLE ("tööl", "20/20", "004") IN_KERNEL ("clear_page") "\n"
  RECORD ("005", "EXIT(20:20):(10:10)")
  WAKE ("waking", "0", "005", "tööl", "20", "app", "10")
  SWITCH ("0", "006", "tööl", "20", "Z", "app", "10");
/* clang-format on */

static void
assert_is_story (GbTrace *trace)
{
  assert_defects (trace, "");
  assert_rows (trace, SAMPLED, "Process,Stack",
               "app (10)|[Root]/app!main/app!work\ntööl (20)|[Root]/kernel!clear_page\n");
  assert_rows (trace, PRECISE, "New Thread Id,Waits,Ready", "20||1\n10|3|1\n");
  assert_selected (trace, PROCESSES, "10|app|||\n20|tööl|10|1|6\n");
}

static void
test_facts (void)
{
  g_autoptr (GbTrace) trace = gb_perf_fixture_open (story);
  g_auto (GStrv) facts = gb_trace_list_facts (trace);
  g_autofree char *text = g_strjoinv ("|", facts);

  assert_is_story (trace);
  assert_holds (text, "|Computer|box|System|Linux 6.1.0-test|Architecture|aarch64|CPUs|4|");
  g_assert_null (strstr (text, "Windows"));
}

static void
test_saved_another_way (void)
{
  static const char *const edits[][2] = { { "\n", "\r\n" },
                                          { "\n", "\r" },
                                          { "\t", "    " },
                                          { "\n", " \n" },
                                          { "# hostname", "\xef\xbb\xbf# hostname" } };

  for (gsize i = 0; i < G_N_ELEMENTS (edits); i++)
    {
      g_autoptr (GString) text = g_string_new (story);

      g_string_replace (text, edits[i][0], edits[i][1], 0);

      g_autoptr (GbTrace) trace = gb_perf_fixture_open (text->str);

      assert_is_story (trace);
    }

  gsize size;
  g_autofree char *wide = g_convert (story, -1, "UTF-16", "UTF-8", NULL, &size, NULL);
  g_autofree char *path = gb_test_write ("wide.etl", wide, (gssize) size);
  g_autoptr (GbTrace) trace = gb_fixture_open_path (path);

  assert_is_story (trace);
}

static void
test_other_text_is_refused (void)
{
  g_autofree char *path = gb_test_write ("perf.txt", "# notes\napp 10 1.5: cpu-clock:\n", -1);
  g_autoptr (GError) error = NULL;

  g_assert_null (gb_import_open (path, NULL, &error));
  g_assert_error (error, GB_ERROR, GB_ERROR_NOT_A_TRACE);
}

static void
test_default_fields (void)
{
  g_autoptr (GbTrace) trace = gb_perf_fixture_open (
    "              sh    41   912.000100:     250000 cpu-clock:      7f18a6d34be strcmp+0x1e (/lib/ld.so)\n"
    "             cat    42 [003]   912.000350:     500000 cpu-clock:pppH:  5637ab9c3917 [unknown] "
    "(/bin/cat)\n"
    "             cat    42   912.000600:          1 page-faults:  5637ab9c3917 [unknown] (/bin/cat)\n");

  assert_rows (trace, SAMPLED, "Process,TimeStamp,Weight,CPU,Module,Function,Stack",
               "sh (41)|0|0.25||ld.so|strcmp|\ncat (42)|0.25|0.5|3|cat|?|\n");
  assert_selected (trace, "SELECT events, cpus, session FROM recording", "3|4|Linux\n");
  assert_defects (trace, "");
}

static void
test_odd_names (void)
{
  static const char *const names[] = { "Web Content", "a:b [001] 7",    "kworker/u8:0",
                                       "# 1/2",       "x pid=1 prio=2", "(sd-pam)" };

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autoptr (GString) text =
        g_string_new (SAMPLE ("@", "1/1", "000") WAKE ("waking", "0", "001", "@", "1", "@", "2")
                        SWITCH ("0", "002", "@", "1", "S", "@", "2") RECORD ("003", "COMM: @:3/3"));
      g_autofree char *expected = g_strdup_printf ("1|%s\n2|%s\n3|%s\n", names[i], names[i], names[i]);

      g_string_replace (text, "@", names[i], 0);

      g_autoptr (GbTrace) trace = gb_perf_fixture_open (text->str);

      assert_selected (trace, "SELECT tid, name FROM thread", expected);
      assert_defects (trace, "");
    }
}

static void
test_frames (void)
{
  g_autoptr (GbTrace) trace = gb_perf_fixture_open (
    SAMPLE ("app", "1/1",
            "000") "\t10 tiny+0x1 (inlined)\n"
                   "\t10 (anonymous namespace)::run(int, char (*) [2])+0x1a (/opt/my app/lib.so (deleted))\n"
                   "\t20 [unknown] ([unknown])\n"
                   "\t30 bare(int)\n");

  assert_rows (trace, SAMPLED, "Stack",
               "[Root]/?!bare(int)/?!?/lib.so (deleted)!(anonymous namespace)::run(int, char (*) [2])/lib.so "
               "(deleted)!tiny\n");
}

static void
test_truncated_stack (void)
{
  g_autoptr (GString) text = g_string_new (SAMPLE ("app", "1/1", "000"));

  for (int i = 0; i < 127; i++)
    g_string_append (text, IN_APP ("again"));

  g_autoptr (GbTrace) trace = gb_perf_fixture_open (text->str);
  g_autofree char *stack = gb_perf_fixture_list (trace, SAMPLED, "Stack");

  g_assert_true (g_str_has_prefix (stack, "[Root]/[Truncated]/app!again/"));
}

static void
test_cycles (void)
{
  /* 2 GHz, with one pause. */
  g_autoptr (GbTrace) trace = gb_perf_fixture_open ("a 1 1.000000: 1000 cycles:P:\n"
                                                    "a 1 1.001000: 2000000 cpu_core/cycles/:\n"
                                                    "a 1 1.003000: 4000000 cycles:\n"
                                                    "a 1 1.013000: 2000000 cpu-cycles:u:\n");

  assert_rows (trace, SAMPLED, "Weight", "0.0005\n1\n2\n1\n");
  assert_defects (trace, "");
}

static void
test_clock_wins_over_cycles (void)
{
  g_autoptr (GbTrace) trace = gb_perf_fixture_open ("a 1 1.000000: 1000 cycles:\n"
                                                    "a 1 1.001000: 3000000 task-clock:\n"
                                                    "a 1 1.002000: 1000 cycles:\n");

  assert_rows (trace, SAMPLED, "Weight", "3\n");
}

static void
test_no_period (void)
{
  g_autoptr (GbTrace) trace = gb_perf_fixture_open ("a 1 1.000000: cpu-clock:\n");

  assert_rows (trace, SAMPLED, "Weight", "0.25\n");
  assert_defects (trace, "assumed-weight 1\n");
}

/* clang-format off */
static void
test_threads_and_renames (void)
{
  g_autoptr (GbTrace) trace = gb_perf_fixture_open (
    SAMPLE ("pool", "10/11", "000")
    RECORD ("001", "COMM exec: app:10/10")
    RECORD ("002", "COMM: main loop:10/10")
    SAMPLE ("stale", "10/10", "003")
    SAMPLE (":30", "30/30", "004")
    SAMPLE ("swapper", "0/0", "005")
    SAMPLE (":-1", "-1/-1", "006"));

  assert_rows (trace, SAMPLED, "Process,Thread Name",
               "app (10)|pool\napp (10)|main loop\nUnknown (30)|\nIdle (0)|\nUnknown|\n");
  assert_defects (trace, "unknown-thread 1\n");
}

static void
test_id_reuse (void)
{
  g_autoptr (GbTrace) trace = gb_perf_fixture_open (
    SAMPLE ("cc", "20/20", "000")
    RECORD ("001", "EXIT(20:20):(1:1)")
    SAMPLE ("cc", "20/20", "001")
    RECORD ("003", "FORK(20:20):(1:1)")
    SAMPLE ("ld", "20/20", "004")
    SAMPLE ("pool", "30/20", "005"));

  assert_selected (trace, PROCESSES, "20|cc|||1\n20|ld|1|3|5\n30|pool|||\n");
  assert_selected (trace, "SELECT samples FROM process", "2\n1\n1\n");
  assert_defects (trace, "missing-end 1\n");
}

static void
test_lost_events (void)
{
  g_autoptr (GbTrace) trace = gb_perf_fixture_open (
    SAMPLE ("app", "1/1", "000")
    RECORD ("001", "LOST lost 200")
    RECORD ("002", "LOST lost 17"));

  assert_defects (trace, "lost-perf-events 217\n");
  g_assert_cmpuint (gb_trace_get_info (trace)->lost_events, ==, 217);
  g_assert_true (gb_trace_is_damaged (trace));
}

static void
test_unreadable_lines (void)
{
  g_autofree char *long_line = g_strnfill (200000, 'x');
  g_autofree char *text = g_strconcat (
    SAMPLE ("app", "1/1", "000") IN_APP ("first")
    "app 1/1 [000] 70.0?1000000: 1000000 cpu-clock:\n" IN_APP ("orphan")
    HEAD ("app", "1/1", "0", "002") "sched:sched_switch: prev_comm=app prev_pid=\n"
    "app 1/1 [9999] 70.003000000: 1 cpu-clock:\n"
    "app 1/99999999999 [000] 70.003000000: 1 cpu-clock:\n",
    long_line,
    "\n" SAMPLE ("app", "1/1", "004") IN_APP ("last") "\tnoise\n" IN_APP ("main"), NULL);
  g_autoptr (GbTrace) trace = gb_perf_fixture_open (text);

  assert_rows (trace, SAMPLED, "Stack", "[Root]/app!first\n[Root]/app!main/app!last\n");
  assert_defects (trace, "unreadable-line 7\n");
}
/* clang-format on */

static GString *
write_many_samples (guint count)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < count; i++)
    g_string_append_printf (text, "app 1 2.%06u: 1000 cpu-clock:\n", i);
  return text;
}

static void
test_far_out_of_order (void)
{
  g_autoptr (GString) text =
    g_string_append (write_many_samples (20000), "late 2 1.000000: 1000 cpu-clock:\n");
  g_autoptr (GbTrace) trace = gb_perf_fixture_open (text->str);

  assert_counts (trace, "Process", "app (1) = 20000\nlate (2) = 1\n");
  assert_defects (trace, "bad-time 1\ntime-inversion 1\n");
  g_assert_cmpint (gb_trace_get_info (trace)->full.end_ns, ==, 19999 * GB_NS_PER_US);
}

static void
cancel_once_begun (double fraction, gpointer cancellable)
{
  g_assert_cmpfloat (fraction, <, 0.5);
  if (fraction > 0)
    g_cancellable_cancel (cancellable);
}

static void
test_cancel (void)
{
  g_autoptr (GString) text = write_many_samples (60000);
  g_autofree char *path = gb_test_write ("many.txt", text->str, -1);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;

  g_assert_null (
    gb_import_open (path, &(GbImportOptions){ FALSE, cancel_once_begun, cancellable, cancellable }, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

static void
mutate (GString *text, GRand *random)
{
  static const char *const pieces[] = { "\n",        "\t", " ", "-", "0", "9",
                                        "999999999", ":",  "(", ")", "/", "\xff" };
  gssize at = g_rand_int_range (random, 0, (gint32) text->len);
  gssize from = g_rand_int_range (random, 0, (gint32) text->len);
  gssize length = g_rand_int_range (random, 0, 200);

  switch (g_rand_int_range (random, 0, 4))
    {
    case 0:
      text->str[at] = (char) g_rand_int (random);
      break;
    case 1:
      g_string_erase (text, at, MIN (length / 10, (gssize) text->len - at));
      break;
    case 2:
      g_string_insert_len (text, at, text->str + from, MIN (length, (gssize) text->len - from));
      break;
    default:
      g_string_insert (text, at, pieces[g_rand_int_range (random, 0, G_N_ELEMENTS (pieces))]);
      break;
    }
}

static void
assert_is_sound (GbTrace *trace)
{
  static const char *const durations[] = { "Waits", "Ready", "CPU Usage (in view)" };
  g_autoptr (GbSlice) slice = gb_perf_fixture_slice (trace, PRECISE);
  g_autofree char *names = gb_perf_fixture_list (trace, SAMPLED, "Process,Thread Name,Stack");

  g_assert_true (g_utf8_validate (names, -1, NULL));
  for (gsize i = 0; i < G_N_ELEMENTS (durations); i++)
    {
      const gint64 *cells = gb_perf_fixture_load (slice, durations[i]);

      for (guint32 row = 0; row < slice->n_rows; row++)
        g_assert_true (cells[row] == GB_NULL ||
                       (cells[row] >= 0 && cells[row] <= gb_trace_get_info (trace)->full.end_ns));
    }
}

static void
test_mutants (void)
{
  guint n_opened = 0;

  for (guint32 seed = 0; seed < N_MUTANTS; seed++)
    {
      g_autoptr (GRand) random = g_rand_new_with_seed (seed);
      g_autoptr (GString) text = g_string_new (story);
      g_autoptr (GError) error = NULL;

      for (guint i = 0; i <= seed % 12; i++)
        mutate (text, random);

      g_autofree char *path = gb_test_write ("mutant", text->str, (gssize) text->len);
      g_autoptr (GbTrace) trace = gb_import_open (path, &(GbImportOptions){ .rebuild = TRUE }, &error);

      if (trace != NULL)
        assert_is_sound (trace);
      else
        g_assert_error (error, GB_ERROR, GB_ERROR_NOT_A_TRACE);
      n_opened += trace != NULL;
    }
  g_assert_cmpuint (n_opened, >, N_MUTANTS * 9 / 10);
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/perf/text/facts", test_facts);
  gb_test_add ("/perf/text/saved-another-way", test_saved_another_way);
  gb_test_add ("/perf/text/other-text-is-refused", test_other_text_is_refused);
  gb_test_add ("/perf/text/default-fields", test_default_fields);
  gb_test_add ("/perf/text/odd-names", test_odd_names);
  gb_test_add ("/perf/text/frames", test_frames);
  gb_test_add ("/perf/text/truncated-stack", test_truncated_stack);
  gb_test_add ("/perf/text/cycles", test_cycles);
  gb_test_add ("/perf/text/clock-wins-over-cycles", test_clock_wins_over_cycles);
  gb_test_add ("/perf/text/no-period", test_no_period);
  gb_test_add ("/perf/text/threads-and-renames", test_threads_and_renames);
  gb_test_add ("/perf/text/id-reuse", test_id_reuse);
  gb_test_add ("/perf/text/lost-events", test_lost_events);
  gb_test_add ("/perf/text/unreadable-lines", test_unreadable_lines);
  gb_test_add ("/perf/text/far-out-of-order", test_far_out_of_order);
  gb_test_add ("/perf/text/cancel", test_cancel);
  gb_test_add ("/perf/text/mutants", test_mutants);
  return gb_test_run ();
}
