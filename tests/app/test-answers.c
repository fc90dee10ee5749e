/* Answers that were once wrong or silently empty, as a script gets them. */
#include "tests/support/gb-ask-sql.h"
#include "tests/support/gb-program.h"
#include "tests/support/gb-schedule.h"

#define OF_SAMPLES " --table 'CPU Usage (Sampled)' "
#define IN_DPC 1

/* One second of one CPU: @n_busy samples of a.exe, @n_dpcs of a driver on the idle thread, the rest idle. */
static void
save_samples (const char *name, gint64 n_busy, gint64 n_dpcs)
{
  g_autoptr (GbEtlWriter) writer = new_schedule (1);

  for (gint64 ms = 1; ms <= 1000; ms++)
    {
      const gboolean is_dpc = ms > n_busy && ms <= n_busy + n_dpcs;

      gb_write_sample (writer, AT (ms), ms <= n_busy ? 101 : 0,
                       ms <= n_busy ? APP
                       : is_dpc     ? DRIVER
                                    : KERNEL,
                       is_dpc ? IN_DPC : 0);
    }
  g_free (gb_fixture_save (writer, name));
}

static void
test_interrupts_are_work (void)
{
  save_samples ("storm.etl", 0, 750);
  gb_program_expect (0, "cli report storm.etl", "75% busy");
  gb_program_expect (1, "cli check storm.etl | grep 'nearly idle'", "");
}

static void
test_comparison_leaves_out_idle (void)
{
  save_samples ("old.etl", 400, 0);
  save_samples ("new.etl", 300, 0);
  save_samples ("none.etl", 0, 10);
  gb_program_expect (0, "cli diff old.etl new.etl" OF_SAMPLES "-k Process | grep Total | tr -s ' '",
                     "time 400 300 -100 -25.0 %");
  /* a.exe is there, though it has no samples. */
  gb_program_expect (0, "cli diff old.etl none.etl" OF_SAMPLES "-k Process --format csv",
                     "a.exe,400,0,-400,-100,,");
}

static void
test_gate_refuses_to_guess (void)
{
  save_samples ("old.etl", 400, 0);
  save_samples ("new.etl", 412, 12);
  /* Each row grew by 3% of the total. */
  gb_program_expect (3, "cli diff old.etl new.etl" OF_SAMPLES "-k Module --fail-above 5 2>&1",
                     "Total without idle time: +24");
  gb_program_expect (
    1, "cli diff old.etl new.etl" OF_SAMPLES "--filter '[Process Name]:=\"z.exe\"' --fail-above 5",
    "no row of it matches");
  gb_program_expect (1,
                     "cli diff old.etl new.etl" OF_SAMPLES "--filter '[Function]:=\"main\"' --fail-above 5",
                     "cannot judge");
  gb_program_expect (1,
                     "cli diff old.etl new.etl" OF_SAMPLES
                     "--baseline-range 0s 1s --comparison-range 0.9s 1.9s --fail-above 5",
                     "beyond the recorded span");
  gb_program_expect (1,
                     "head -c 80000 new.etl > cut.etl; cli diff old.etl cut.etl" OF_SAMPLES "--fail-above 50",
                     "lost or damaged");
}

static void
test_ranges (void)
{
  save_samples ("a.etl", 400, 0);
  gb_program_expect (0, "cli pivot a.etl" OF_SAMPLES "-k Process --range 0.1s 0.5s", "Range: 0.1");
  gb_program_expect (2, "cli pivot a.etl" OF_SAMPLES "--range 5s 6s", "lies outside");
  gb_program_expect (2, "cli pivot a.etl" OF_SAMPLES "--range 0s 1,500s", "1,500");
  gb_program_expect (2, "cli export /i a.etl -range 1.5 2.5", "give its unit");
}

static void
test_missing_readyings (void)
{
  g_autoptr (GbEtlWriter) writer = new_schedule (1);

  switch_to (writer, AT (1), 101, 0, WAS_IDLE);
  switch_to (writer, AT (2), 0, 101, WAITS);
  switch_to (writer, AT (9), 101, 0, WAS_IDLE);
  g_free (gb_fixture_save (writer, "a.etl"));
  gb_program_expect (0, "cli check a.etl | tr -s ' \\n' ' '", "wpr -start CPU");
  gb_program_expect (0, "cli why a.etl --thread 101 --range 2ms 9ms 2>&1", "No readyings");
  gb_program_expect (0, "cli pivot a.etl --table 'CPU Usage (Precise)' -d 'sum(Ready)' 2>&1", "No readyings");
}

static void
test_unsigned_in_sql (void)
{
  g_autoptr (GbTrace) trace = gb_fixture_open_story ();

  assert_sql (trace, "SELECT 18446744073709551615, 18446744073709551615 = 18446744073709551614",
              "18446744073709551615|0\n");
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/answers/interrupts-are-work", test_interrupts_are_work);
  gb_test_add ("/answers/comparison-leaves-out-idle", test_comparison_leaves_out_idle);
  gb_test_add ("/answers/gate-refuses-to-guess", test_gate_refuses_to_guess);
  gb_test_add ("/answers/ranges", test_ranges);
  gb_test_add ("/answers/missing-readyings", test_missing_readyings);
  gb_test_add ("/answers/unsigned-in-sql", test_unsigned_in_sql);
  return gb_test_run ();
}
