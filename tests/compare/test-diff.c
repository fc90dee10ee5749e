/* goldbar-cli diff, as a script uses it. */
#include "tests/compare/gb-compare-story.h"
#include "tests/formats/gb-pml-story.h"
#include "tests/support/gb-program.h"

#define OF_SAMPLES " --table 'CPU Usage (Sampled)' "
#define DIFF "cli diff old.etl new.etl" OF_SAMPLES

static void
test_formats (void)
{
  gb_compare_story_save ();
  assert_text (gb_program_run (0, DIFF "-k Process -k Function --symbol-path store"),
               "Count\n"
               "Process > Function       Baseline  Comparison  Difference    Change\n"
               "Total without idle time       490         635        +145   +29.6 %\n"
               "app.exe                       400         575        +175   +43.8 %\n"
               "  Hash                        100         250        +150  +150.0 %\n"
               "  Send                          0          20         +20            new\n"
               "Idle                          510         365        -145   -28.4 %\n"
               "gone.exe                       30           0         -30  -100.0 %  gone\n"
               "  ?                            30           0         -30  -100.0 %  gone\n"
               "tool.exe                       60          60           0     0.0 %\n"
               "Baseline: 0.000000 s to 1.000000 s\n"
               "Comparison: 0.000000 s to 1.000000 s\n");
  assert_text (
    gb_program_run (0, DIFF "-k Process -k Stack --symbol-path store --format csv --top 1 --depth 4"),
    "Process,Stack,baseline sum(Count),comparison sum(Count),difference sum(Count),percent "
    "sum(Count),only,noise\n"
    "app.exe,,400,575,175,43.75,,false\n"
    "app.exe,[Root],400,575,175,43.75,,false\n"
    "app.exe,[Root]/app.exe!main,400,575,175,43.75,,false\n"
    "app.exe,[Root]/app.exe!main/lib.dll!Hash,100,270,170,170,,false\n");

  g_autoptr (JsonObject) answer =
    gb_program_run_json (0, DIFF "-k Process -d 'sum(Weight)' -d 'max(Weight)' --format json");
  JsonObject *gone = json_array_get_object_element (json_object_get_array_member (answer, "rows"), 2);

  g_assert_cmpstr (json_object_get_string_member (gone, "key"), ==, "gone.exe");
  g_assert_cmpstr (json_object_get_string_member (gone, "only"), ==, "baseline");
  g_assert_cmpint (json_array_get_int_element (json_object_get_array_member (gone, "difference"), 0), ==,
                   -MS (30));
  g_assert_true (json_array_get_null_element (json_object_get_array_member (gone, "comparison"), 1));
}

static void
test_gate (void)
{
  gb_compare_story_save ();
  gb_program_expect (3, DIFF "--fail-above 35.7 2>&1", "app.exe: +175 in Count, which is more than 35.70 %");
  gb_program_expect (3, DIFF "--fail-above 5% --top 0 --format json", "\"regressions\": [\"app.exe\", \"\"]");
  gb_program_expect (0, DIFF "--fail-above 35.8", "app.exe");
  /* More idle time is no regression, but a new program is. */
  gb_program_expect (0, "cli diff new.etl old.etl" OF_SAMPLES "--fail-above 4.8", "Idle");
  gb_program_expect (3, "cli diff new.etl old.etl" OF_SAMPLES "--fail-above 4.7 2>&1", "gone.exe: +30");
  gb_program_expect (3, DIFF "-d 'sum(Count)' --filter '[Process Name]:=\"app.exe\"' --fail-above 43 2>&1",
                     "Total: +175");
  gb_program_expect (0, "cli diff old.etl old.etl" OF_SAMPLES "--fail-above 0", "app.exe");
  gb_program_expect (1, "cli diff old.etl new.etl --table 'Disk Usage' --fail-above 5", "old.etl");
}

static void
test_ranges (void)
{
  gb_compare_story_save ();
  gb_program_expect (0,
                     "cli diff old.etl old.etl" OF_SAMPLES
                     "-k Process -d 'sum(Weight (in view))' --format csv --per-second "
                     "--baseline-range 0s 200ms --comparison-range=350ms 450ms",
                     "\napp.exe,1000000000,500000000,-500000000,-50,,false\n");
  gb_program_expect (0, DIFF "--range 0s 100ms --comparison-range 1ms 2ms --format json",
                     "\"ranges\": [[0, 100000000], [1000000, 2000000]]");
  gb_program_expect (2, DIFF "--baseline-range 50s 60s", "lies outside old.etl");
}

static void
test_ids_of_a_log (void)
{
  g_free (gb_test_write_bytes ("log.pml", gb_pml_story_write (8, NULL)));
  gb_program_expect (0, "cli diff log.pml log.pml --table '" PROCMON "' -k PID -k Operation 2>&1",
                     "PID differs from run to run");
}

static void
test_wrong_usage (void)
{
  gb_compare_story_save ();
  gb_program_expect (2, "cli diff old.etl" OF_SAMPLES, "diff needs TRACE TRACE");
  gb_program_expect (2, DIFF "--fail-above lots", "needs a percentage");
  gb_program_expect (2, DIFF "--fail-above=-1", "needs a percentage");
  gb_program_expect (2, DIFF "--fail-above nan", "needs a percentage");
  gb_program_expect (2, DIFF "--baseline-range 2s 1s", "must end after it starts");
  gb_program_expect (2, DIFF "--per-secnod", "--per-second");
  gb_program_expect (1, "cli diff old.etl missing.etl" OF_SAMPLES, "missing.etl");
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/diff/formats", test_formats);
  gb_test_add ("/diff/gate", test_gate);
  gb_test_add ("/diff/ranges", test_ranges);
  gb_test_add ("/diff/ids-of-a-log", test_ids_of_a_log);
  gb_test_add ("/diff/wrong-usage", test_wrong_usage);
  return gb_test_run ();
}
