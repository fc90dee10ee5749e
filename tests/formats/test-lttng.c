#include "tests/formats/gb-ctf-writer.h"
#include "tests/perf/gb-perf-fixture.h"
#include "tests/support/gb-ask-sql.h"
#include "tests/support/gb-program.h"

#define EVENTS "Generic Events"
/* Of the trace of write_packets(). */
#define HEAD_BYTES 84
#define EVENT_BYTES 20
#define PACKET_BYTES (HEAD_BYTES + 2 * EVENT_BYTES)

static void
shell (const char *line)
{
  g_free (gb_program_run (0, line));
}

static GbTrace *
open_trace (const char *name)
{
  g_autofree char *path = gb_test_path (name);

  return gb_fixture_open_path (path);
}

static GbCtfWriter *
begin (const char *name, const char *kernel_release)
{
  g_autofree char *folder = gb_test_path (name);

  return gb_ctf_writer_new (folder, kernel_release);
}

static void
write_story (const char *name)
{
  static const struct
  {
    guint cpu;
    gint64 ms;
    const char *line;
  } events[] = {
    { 0, 0, "lttng_statedump_process_state 10 10 1 shell" },
    { 0, 0, "lttng_statedump_process_state 11 10 1 helper" },
    { 0, 0, "sched_switch swapper/0 0 20 0 shell 10 20" },
    { 1, 0, "sched_switch swapper/1 0 20 0 helper 11 20" },
    { 0, 1, "sched_process_fork shell 10 10 shell 20 20" },
    { 0, 1, "sched_wakeup_new shell 20 20 0" },
    { 0, 2, "syscall_entry_read 3 100" },
    { 0, 3, "sched_switch shell 10 20 1 shell 20 10" },
    { 0, 4, "sched_process_exec /bin/make 20 20" },
    { 0, 5, "syscall_entry_read 9 100" },
    { 0, 6, "syscall_exit_read -9 0x10" },
    { 0, 7, "sched_waking shell 10 20 0" },
    { 1, 7, "sched_switch helper 11 20 2 swapper/1 0 20" },
    { 1, 8, "sched_wakeup shell 10 20 0" },
    { 0, 8, "syscall_entry_exit_group 0" },
    { 0, 8, "sched_process_exit make 20 20" },
    { 0, 9, "sched_switch make 20 10 16 shell 10 20" },
    { 0, 10, "syscall_exit_read 100 0x10" },
    { 0, 11, "irq_softirq_entry 4" },
    { 0, 11, "sched_waking helper 11 20 1" },
    { 0, 11, "irq_softirq_exit 4" },
    { 1, 12, "sched_switch swapper/1 0 20 0 helper 11 20" },
    { 1, 13, "shop:order 2 1.5 0x0102 0x200000001 0x400000003 café" },
    { 0, 14, "sched_switch shell 10 20 256 swapper/0 0 20" },
    { 1, 14, "sched_switch helper 11 20 1 swapper/1 0 20" },
  };
  g_autoptr (GbCtfWriter) writer = begin (name, "6.1.0");

  for (gsize i = 0; i < G_N_ELEMENTS (events); i++)
    gb_ctf_writer_add (writer, events[i].cpu, MS (1000 + events[i].ms), events[i].line);
}

static void
test_story (void)
{
  write_story ("session/kernel");

  g_autoptr (GbTrace) trace = open_trace ("session");
  const GbTraceInfo *info = gb_trace_get_info (trace);

  assert_defects (trace, "");
  g_assert_cmpuint (info->n_events, ==, 25);
  g_assert_cmpuint (info->n_cpus, ==, 2);
  g_assert_cmpstr (info->computer, ==, "box");
  g_assert_cmpstr (info->session, ==, "Linux 6.1.0");
  g_assert_cmpint (info->start_unix_ns, ==, (GB_CTF_ORIGIN_S + 1) * GB_NS_PER_S);
  assert_selected (trace,
                   "SELECT pid, parent_pid, name, start_ns, end_ns FROM process WHERE pid > 0 ORDER BY pid",
                   "10|1|shell||\n20|10|make|1000000|9000000\n");
  assert_sql (
    trace,
    "SELECT switch_in_time / 1000000, new_thread_id, new_in_pri, waits / 1000000, ready / 1000000, "
    "readying_thread_id, ready_thread_in_dpc, old_state FROM cpu_usage_precise WHERE ready > 0 ORDER BY 1",
    "3|20|110|-|2|10|False|Waiting\n9|10|120|4|2|20|False|Terminated\n12|11|120|4|1|10|True|Ready\n");
  assert_sql (trace,
              "SELECT start_time / 1000000, duration / 1000000, process, function, status FROM system_calls",
              "2|8|shell (10)|read|STATUS_SUCCESS\n5|1|make (20)|read|EBADF\n8|-|make (20)|exit_group|-\n");
  assert_sql (
    trace,
    "SELECT provider_name, task_name, process, thread_id, cpu, field_1, field_2, field_3, field_4, field_5, "
    "field_6 FROM generic_events WHERE provider_name = 'shop'",
    "shop|order|shell (10)|11|1|large|1.5|0x0201000000000000|[1, 2]|{row: 3, shelf: 4}|café\n");
}

/* With no fork, a process starts at its exec, unless it was seen before. */
static void
test_exec (void)
{
  GbCtfWriter *writer = begin ("trace", "6.1.0");

  gb_ctf_writer_add (writer, 0, MS (1000), "sched_waking old 30 20 0");
  gb_ctf_writer_add (writer, 0, MS (1001), "sched_process_exec /bin/make 20 20");
  gb_ctf_writer_add (writer, 0, MS (1002), "sched_process_exec /bin/cc 30 30");
  gb_ctf_writer_free (writer);

  g_autoptr (GbTrace) trace = open_trace ("trace");

  assert_selected (trace, "SELECT name, command_line, start_ns FROM process WHERE pid > 0 ORDER BY pid",
                   "make|/bin/make|1000000\ncc|/bin/cc|\n");
}

/* The numbers of the states changed with the kernel, and again with LTTng. */
static void
test_states (void)
{
  static const char *const cases[][3] = {
    { "4.4.0", "2048", "Ready|-\n" },
    { "4.4.0", "64", "Terminated|-\n" },
    { "4.15.0", "4096", "Ready|-\n" },
    { "6.1.0", "16", "Terminated|-\n" },
    { "4.15.0", "1026", "Waiting|IdleKernelThread\n" },
    { "4.15.0", "258", "Waiting|Uninterruptible\n" },
    { "6.1.0", "128", "Waiting|IdleKernelThread\n" },
    { "6.1.0", "256", "Ready|-\n" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *line = g_strdup_printf ("sched_switch a 1 20 %s b 2 20", cases[i][1]);
      g_autofree char *name = g_strdup_printf ("%u", (guint) i);
      GbCtfWriter *writer = begin (name, cases[i][0]);

      gb_ctf_writer_add (writer, 0, MS (1), line);
      gb_ctf_writer_add (writer, 0, MS (2), "irq_softirq_entry 1");
      gb_ctf_writer_free (writer);

      g_autoptr (GbTrace) trace = open_trace (name);

      assert_sql (trace, "SELECT old_state, old_wait_reason FROM cpu_usage_precise", cases[i][2]);
    }
}

static void
test_interrupts_and_disks (void)
{
  static const char *const lines[] = {
    "sched_switch swapper/0 0 20 0 copy 10 20",
    "block_rq_insert 8 100 8 1",
    "sched_switch copy 10 20 2 kworker/0 11 20",
    "block_rq_issue 8 100 16 1",
    "block_rq_issue 8 900 8 4",
    "block_rq_issue 8 500 8 4",
    "irq_softirq_entry 4",
    "irq_handler_entry 14 ahci",
    "irq_handler_exit 14 1",
    "block_rq_complete 8 100 16 1",
    "block_rq_complete 8 900 8 4",
    "irq_softirq_exit 4",
  };
  GbCtfWriter *writer = begin ("disk", "6.1.0");

  for (guint i = 0; i < G_N_ELEMENTS (lines); i++)
    gb_ctf_writer_add (writer, 0, i, lines[i]);
  gb_ctf_writer_free (writer);

  g_autoptr (GbTrace) trace = open_trace ("disk");

  assert_sql (
    trace, "SELECT process, io_type, size, min_offset, init_time, io_time, disk_service_time FROM disk_usage",
    "copy (10)|Write|8192|0xC800|3|6|6\nkworker/0 (11)|Read|4096|0x70800|4|6|1\n");
  assert_sql (trace,
              "SELECT type, function, vector, fragment_enter_time, fragment_exit_time, exclusive_duration "
              "FROM dpc_isr ORDER BY 4",
              "DPC|BLOCK|-|6|7|-\nInterrupt|ahci|14|7|8|1\nDPC|BLOCK|-|8|11|4\n");
}

static void
test_ways_to_open (void)
{
  write_story ("all/one/kernel");
  gb_program_expect (0, "cli info all --format json", "\"events\" : 25");
  gb_program_expect (0, "cli info all/one/kernel/metadata --format json", "\"events\" : 25");
  gb_program_expect (0, "tar czf one.ctf all && cli info one.ctf --format json", "\"events\" : 25");
  gb_program_expect (0, "cli package all -o one.wpapk && cli info one.wpapk --format json",
                     "\"events\" : 25");
  assert_text (gb_program_run (0, "cli report all --format json | grep -c '^{\"file\": \"all/one'"), "1\n");
  gb_program_expect (1, "cli dump all", "FROM generic_events");
  write_story ("all/two/kernel");
  gb_program_expect (1, "cli info all", "several LTTng sessions, such as one and two");
  gb_program_expect (1, "rm all/two/kernel/metadata; cli info all/two", "lacks its file “metadata”");
  gb_program_expect (1, "printf '/* CTF 1.8 */ trace {' > all/two/kernel/metadata; cli info all/two",
                     "is damaged");
  gb_program_expect (1, "GOLDBAR_LIBEXEC=. cli info all/one", "a build that has libbabeltrace2");
}

static void
test_perf_beside (void)
{
  write_story ("collected/lttngTrace/kernel");
  shell ("printf 'app 700/700 [000] 5.250000: 1000000 cpu-clock:\\n\\t401000 main+0x0 (/bin/app)\\n\\n' > "
         "collected/perf.data.txt; "
         "echo '2024-07-01 14:00:00 INFO done' > collected/perfcollect.log; tar czf collected.ctf collected");
  gb_program_expect (0, "cli sql collected.ctf 'SELECT 1' 2>&1", "perf.data.txt");

  g_autoptr (GbTrace) trace = open_trace ("collected.ctf");

  assert_defects (trace, "file-left-out 1\n");
}

/* The library would run a plug-in that it found. This one leaves a file behind. */
static void
test_foreign_plug_ins (void)
{
  write_story ("story");
  shell (
    "echo '#include <stdio.h>\n__attribute__ ((constructor)) void f (void) { fopen (\"loaded\", \"w\"); }' | "
    "cc -shared -fPIC -x c - -o story/babeltrace-plugin-ctf.so && mkdir -p .local/lib/babeltrace2 && "
    "cp -r story .local/lib/babeltrace2/plugins");
  gb_program_expect (0, "HOME=$PWD BABELTRACE_PLUGIN_PATH=$PWD/story cli info story --format json",
                     "\"events\" : 25");
  shell ("test ! -e loaded");
}

/* CPU 0 has three packets with the events 1 and 2, 3 and 4, 5 and 6. CPU 1 has the events 0 and 7. */
static void
write_packets (const char *name, guint64 n_lost)
{
  g_autoptr (GbCtfWriter) writer = begin (name, "6.1.0");

  for (guint i = 0; i < 8; i++)
    {
      g_autofree char *line = g_strdup_printf ("irq_softirq_entry %u", i);

      if (i == 3 || i == 5)
        gb_ctf_writer_end_packet (writer, 0, MS (i), i == 5 ? n_lost : 0);
      gb_ctf_writer_add (writer, i % 7 == 0, MS (i), line);
    }
}

/* More than a process may usually have open. */
static void
test_many_streams (void)
{
  write_packets ("wide", 0);
  shell ("for i in $(seq 2 399); do cp wide/channel0_1 wide/channel0_$i; printf \"$(printf '\\\\%o\\\\%o' "
         "$((i % 256)) $((i / 256)))\" | "
         "dd of=wide/channel0_$i bs=1 seek=24 conv=notrunc status=none; done; tar czf wide.ctf wide");
  assert_text (
    gb_program_run (
      0,
      "ulimit -Sn 256; cli package wide -o wide.wpapk >/dev/null; for trace in wide wide.ctf wide.wpapk; do "
      "cli sql $trace 'SELECT count(*) FROM generic_events' --format csv | tail -n 1 | tr -d '\\r'; done"),
    "804\n804\n804\n");
  gb_program_expect (1, "ulimit -n 256; cli info wide", "wide/channel0_");
  gb_program_expect (1, "cd wide; seq 8192 | xargs touch; cd ..; cli info wide", "over 8192 stream files");
}

static void
test_damage (void)
{
  static const struct
  {
    guint offset;
    gboolean is_cut;
    const char *events;
    const char *defects;
  } cases[] = {
    { 3 * PACKET_BYTES - 1, TRUE, "0,1,2,3,4,5,7\n", "cut-off 1\n" },
    { 2 * PACKET_BYTES + 9, TRUE, "0,1,2,3,4,7\n", "cut-off 1\n" },
    { 0, FALSE, "0,3,4,5,6,7\n", "bad-stream-packet 1\n" },
    /* The UUID, the size, and the id of an event. */
    { PACKET_BYTES + 8, FALSE, "0,1,2,5,6,7\n", "lost-stream-packets 1\nbad-stream-packet 1\n" },
    { PACKET_BYTES + 58, FALSE, "0,1,2,5,6,7\n", "lost-stream-packets 1\nbad-stream-packet 1\n" },
    { PACKET_BYTES + HEAD_BYTES + EVENT_BYTES, FALSE, "0,1,2,5,6,7\n",
      "lost-stream-packets 1\nbad-stream-packet 1\n" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *name = g_strdup_printf ("%u", (guint) i);
      g_autofree char *line =
        cases[i].is_cut
          ? g_strdup_printf ("truncate -s %u %s/channel0_0", cases[i].offset, name)
          : g_strdup_printf ("printf z | dd of=%s/channel0_0 bs=1 seek=%u conv=notrunc status=none", name,
                             cases[i].offset);

      write_packets (name, 0);
      shell (line);

      g_autoptr (GbTrace) trace = open_trace (name);

      assert_sql (trace, "SELECT group_concat(field_1) FROM generic_events", cases[i].events);
      assert_defects (trace, cases[i].defects);
    }
}

/* The library reads ahead by some events, so the other CPU must have more than that after the cut. */
static void
test_cut_spares_others (void)
{
  GbCtfWriter *writer = begin ("cut", "6.1.0");

  for (guint i = 0; i < 100; i++)
    {
      gb_ctf_writer_add (writer, i >= 4, i, "irq_softirq_entry 1");
      if (i == 50)
        gb_ctf_writer_end_packet (writer, 1, i, 0);
    }
  gb_ctf_writer_free (writer);
  shell ("truncate -s -1 cut/channel0_0");

  g_autoptr (GbTrace) trace = open_trace ("cut");

  assert_sql (trace, "SELECT cpu, count(*) FROM generic_events GROUP BY 1", "0|3\n1|96\n");
  assert_defects (trace, "cut-off 1\n");
}

static void
test_losses (void)
{
  write_packets ("lossy", 40);
  shell ("echo notes > lossy/README");

  g_autoptr (GbTrace) trace = open_trace ("lossy");

  g_assert_cmpuint (gb_trace_get_info (trace)->n_events, ==, 8);
  assert_defects (trace, "lost-lttng-events 40\nbad-stream 1\n");
  assert_selected (trace, "SELECT cpu, start_ns, end_ns FROM loss", "0|4000000|5000000\n");
}

/* Whatever a byte is changed to, the events of the other CPU are kept. */
static void
test_random_damage (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (7);

  for (guint i = 0; i < 25; i++)
    {
      g_autofree char *name = g_strdup_printf ("%u", i);
      g_autofree char *line = g_strdup_printf (
        "printf '\\%o' | dd of=%s/channel0_0 bs=1 seek=%d conv=notrunc status=none",
        g_rand_int_range (random, 1, 256), name, g_rand_int_range (random, 0, 3 * PACKET_BYTES));

      write_packets (name, 0);
      shell (line);

      g_autoptr (GbTrace) trace = open_trace (name);

      assert_sql (trace, "SELECT count(*) FROM generic_events WHERE cpu = 1 AND field_1 IN (0, 7)", "2\n");
    }
}

/* A mock stands in for a library that aborts on the second packet of CPU 0. */
static void
test_crash (void)
{
  write_packets ("trace", 0);
  shell ("mkdir mock && cat > mock/goldbar-read-ctf <<END && chmod +x mock/*\n"
         "#!/bin/sh\n"
         "test -e crashed && exec '$GOLDBAR_LIBEXEC/goldbar-read-ctf' \"\\$@\"\n"
         "touch crashed; printf '\\30\\0\\0\\0\\1'; head -c 16 /dev/zero; printf "
         "'\\300\\306\\55\\0\\0\\0\\0\\0'; exit 1\n"
         "END\n");
  gb_program_expect (
    0, "GOLDBAR_LIBEXEC=mock cli sql trace 'SELECT group_concat(field_1) FROM generic_events' 2>&1",
    "0,1,2,5,6,7");
}

static void
test_real_files (void)
{
  static const char *const cases[][2] = { { "traces/perfview/kernel-only.trace.zip", "109|20\n" },
                                          { "traces/perfview/kernel-clr.trace.zip", "32992|19\n" } };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = gb_test_find_shared (cases[i][0]);

      if (path == NULL)
        return;

      g_autoptr (GbTrace) trace = gb_fixture_open_path (path);

      assert_defects (trace, "");
      assert_sql (trace, "SELECT count(*), sum(task_name = 'sched_process_exec') FROM generic_events",
                  cases[i][1]);
      assert_sql (trace, "SELECT count(*) FROM cpu_usage_precise", "0\n");
      g_assert_cmpstr (gb_trace_get_info (trace)->computer, ==, "bache-Virtual-Machine");
      if (i == 0)
        continue;
      assert_sql (trace,
                  "SELECT count(*), sum(duration > 0), sum(module = 'System.Private.CoreLib.dll') > 0 FROM "
                  "jit_compilations",
                  "3114|3114|1\n");
      assert_sql (trace, "SELECT count(exception_type) FROM managed_exceptions", "2\n");
    }
}

static void
test_against_perf (void)
{
  static const char columns[] =
    "Switch-In Time,CPU,New Thread Id,New In Pri,Old Thread Id,Old State,Old Wait Reason,"
    "Waits,Ready,Readying Thread Id,CPU Usage (in view)";
  g_autofree char *outcome =
    gb_program_run (0, "perf record -q -a -m 8M --no-buildid -e sched:sched_switch -e sched:sched_waking -e "
                       "sched:sched_wakeup_new -- "
                       "sh -c 'for i in 1 2 3 4 5; do sleep 0.01 | cat; done' >/dev/null 2>&1 && "
                       "perf data convert --to-ctf ctf >/dev/null 2>&1 && echo done; true");

  if (*outcome == '\0')
    {
      g_test_skip ("perf is absent, may not trace, or cannot write CTF");
      return;
    }

  g_autoptr (GbTrace) original = open_trace ("perf.data");
  g_autoptr (GbTrace) converted = open_trace ("ctf");
  g_autofree char *expected = gb_perf_fixture_list (original, PRECISE, columns);

  g_assert_cmpuint (strlen (expected), >, 500);
  assert_rows (converted, PRECISE, columns, expected);
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/lttng/story", test_story);
  gb_test_add ("/lttng/exec", test_exec);
  gb_test_add ("/lttng/states", test_states);
  gb_test_add ("/lttng/interrupts-and-disks", test_interrupts_and_disks);
  gb_test_add ("/lttng/ways-to-open", test_ways_to_open);
  gb_test_add ("/lttng/many-streams", test_many_streams);
  gb_test_add ("/lttng/perf-beside", test_perf_beside);
  gb_test_add ("/lttng/foreign-plug-ins", test_foreign_plug_ins);
  gb_test_add ("/lttng/damage", test_damage);
  gb_test_add ("/lttng/cut-spares-others", test_cut_spares_others);
  gb_test_add ("/lttng/losses", test_losses);
  gb_test_add ("/lttng/random-damage", test_random_damage);
  gb_test_add ("/lttng/crash", test_crash);
  gb_test_add ("/lttng/real-files", test_real_files);
  gb_test_add ("/lttng/against-perf", test_against_perf);
  return gb_test_run ();
}
