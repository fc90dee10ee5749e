/* The verdict on a recording. */
#include "model/analysis/health/gb-health.h"
#include "tests/support/gb-fixture.h"
#include "tests/support/gb-program.h"

#define NTDLL 0x700000

static GbHealth *
assess (GbEtlWriter *writer)
{
  g_autoptr (GbTrace) trace = gb_fixture_open (writer);

  return gb_health_assess (trace, NULL, NULL);
}

/* Two seconds on 16 CPUs, in which app.exe runs for @busy_ms. */
static GbEtlWriter *
write_load (int busy_ms, gboolean is_merged, guint32 lost_events)
{
  GbEtlWriter *writer = gb_fixture_new (&(GbWriterOptions){ .n_cpus = 16, .lost_events = lost_events });

  gb_fixture_add_program (writer, AT (0), GB_OPCODE_OPENING_RUNDOWN, 100, 101, "app.exe");
  if (is_merged)
    gb_write_pdb_identity (writer, AT (0), 100, APP, &(GbWrittenPdb){ "app.pdb", { { 1 } }, 1 });
  for (int ms = 1; ms <= 2000; ms++)
    if (ms <= busy_ms)
      gb_fixture_add_sample (writer, AT (ms), 100, 101, FRAMES (LIB, APP));
    else
      gb_write_sample (writer, AT (ms), 0, KERNEL, 0);
  return writer;
}

static void
test_verdicts (void)
{
  static const struct
  {
    int busy_ms;
    gboolean is_merged;
    guint32 lost_events;
    GbVerdict verdict;
    gboolean is_idle;
  } cases[] = {
    { 600, TRUE, 0, GB_VERDICT_FIT, FALSE },       { 400, TRUE, 0, GB_VERDICT_LIMITED, TRUE },
    { 600, FALSE, 0, GB_VERDICT_LIMITED, FALSE },  { 600, TRUE, 5, GB_VERDICT_DAMAGED, FALSE },
    { 600, TRUE, 50000, GB_VERDICT_UNFIT, FALSE },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GbEtlWriter) writer =
        write_load (cases[i].busy_ms, cases[i].is_merged, cases[i].lost_events);
      g_autoptr (GbHealth) health = assess (writer);

      g_assert_cmpint (health->verdict, ==, cases[i].verdict);
      g_assert_cmpint (health->is_idle, ==, cases[i].is_idle);
      g_assert_cmpint (health->is_merged, ==, cases[i].is_merged);
      g_assert_cmpfloat_with_epsilon (health->figures.busy_share, cases[i].busy_ms / 32000.0, 1e-9);
      g_assert_cmpuint (health->commands->len, ==, cases[i].verdict == GB_VERDICT_FIT ? 0 : 2);
      g_assert_cmpint (health->unreliable_tables->len > 0, ==, cases[i].lost_events > 0);
    }
}

static void
test_whole_stacks (void)
{
  g_autoptr (GbEtlWriter) writer = gb_fixture_new (NULL);
  guint64 deep[193] = { 0 };

  gb_fixture_add_program (writer, AT (0), GB_OPCODE_OPENING_RUNDOWN, 100, 101, "app.exe");
  gb_write_image (writer, AT (0), GB_OPCODE_OPENING_RUNDOWN, 100, NTDLL, IMAGE_BYTES, "NTDLL.dll");
  gb_write_thread (writer, AT (0), GB_OPCODE_OPENING_RUNDOWN, &(GbWrittenThread){ 4, 8 });
  gb_write_image (writer, AT (0), GB_OPCODE_OPENING_RUNDOWN, 4, NTDLL, IMAGE_BYTES, "ntdll.dll");
  for (int i = 0; i < 192; i++)
    deep[i] = LIB;
  gb_fixture_add_sample (writer, AT (1), 100, 101, FRAMES (KERNEL, APP, NTDLL));
  gb_fixture_add_sample (writer, AT (2), 4, 8, FRAMES (DRIVER, KERNEL));
  gb_fixture_add_sample (writer, AT (3), 100, 101, FRAMES (LIB, APP));
  gb_fixture_add_sample (writer, AT (4), 100, 101, deep);
  gb_write_sample (writer, AT (5), 101, APP, 0);
  gb_write_sample (writer, AT (6), 0, KERNEL, 0);
  gb_fixture_add_sample (writer, AT (7), 100, 101, FRAMES (KERNEL));

  g_autoptr (GbHealth) health = assess (writer);

  g_assert_cmpuint (health->figures.n_samples, ==, 6);
  g_assert_cmpuint (health->figures.n_whole_stacks, ==, 2);
  g_assert_cmpuint (health->figures.n_cut_stacks, ==, 1);
  g_assert_cmpuint (health->figures.n_without_stack, ==, 1);
}

static void
test_loss_in_a_user_file (void)
{
  g_autoptr (GbEtlWriter) kernel = write_load (600, TRUE, 0);
  g_autoptr (GbEtlWriter) user = gb_etl_writer_new (&(GbWriterOptions){ .lost_events = 3 });

  gb_etl_writer_emit (user, &(GbWriterEvent){ GB_HEADER_EVENT, .time_ns = MS (5), 101, 100 });
  g_free (gb_fixture_save (kernel, "both/kernel.etl"));
  g_free (gb_fixture_save (user, "both/user.etl"));

  g_autofree char *text = gb_program_run (3, "cli check both");

  assert_holds (text, "Lost events (3)");
  assert_holds (text, "Unreliable tables:\n    Generic Events");
  assert_holds (text, "-recordtempto");
  g_assert_null (strstr (text, "CPU Usage"));
}

static void
test_json (void)
{
  g_free (gb_fixture_save_story ());

  g_autoptr (JsonObject) whole = gb_program_run_json (0, "cli check story.etl --format json");
  g_autoptr (JsonObject) cut =
    gb_program_run_json (3, "head -c 140000 story.etl > cut.etl; cli check cut.etl --format json");
  JsonObject *finding = json_array_get_object_element (json_object_get_array_member (cut, "findings"), 0);
  JsonObject *place = json_array_get_object_element (json_object_get_array_member (finding, "places"), 0);

  g_assert_cmpstr (json_object_get_string_member (whole, "verdict"), ==, "limited");
  g_assert_cmpint (json_object_get_int_member (whole, "whole_stacks"), ==, 900);
  g_assert_cmpfloat_with_epsilon (json_object_get_double_member (whole, "busy_percent"), 45, 1e-6);
  g_assert_cmpstr (json_object_get_string_member (cut, "verdict"), ==, "damaged");
  g_assert_cmpstr (json_object_get_string_member (finding, "name"), ==, "cut-off");
  g_assert_cmpint (json_object_get_int_member (place, "file_offset"), ==, 131072);
  g_assert_cmpuint (json_array_get_length (json_object_get_array_member (cut, "lost_stretches")), ==, 1);
  gb_program_expect (3, "cli check cut.etl --format csv", "\ncut-off,damage,1,");
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/health/verdicts", test_verdicts);
  gb_test_add ("/health/whole-stacks", test_whole_stacks);
  gb_test_add ("/health/loss-in-a-user-file", test_loss_in_a_user_file);
  gb_test_add ("/health/json", test_json);
  return gb_test_run ();
}
