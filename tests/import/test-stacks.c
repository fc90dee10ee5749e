/* Joining stack records to their samples. */
#include "import/formats/etl/file/gb-stack-digest.h"
#include "model/base/gb-id-map.h"
#include "tests/support/gb-fixture.h"

#define OWNER(ms) ((GbStackOwner){ MS (ms), 100, 101 })

static GbEtlWriter *
new_writer (void)
{
  GbEtlWriter *writer = gb_fixture_new (NULL);

  gb_fixture_add_program (writer, AT (0), GB_OPCODE_OPENING_RUNDOWN, 100, 101, "app.exe");
  return writer;
}

static void
assert_stacks (GbEtlWriter *writer, const char *expected)
{
  g_autoptr (GbTrace) trace = gb_fixture_open (writer);

  assert_counts (trace, "Stack", expected);
}

static void
test_late_user_half_completes_the_visit (void)
{
  g_autoptr (GbEtlWriter) writer = new_writer ();

  for (int ms = 1; ms <= 20; ms++)
    gb_fixture_add_sample (writer, AT (ms), 100, 101, FRAMES (DRIVER, KERNEL));
  gb_write_stack (writer, ON (1, 14000), OWNER (1), FRAMES (LIB, APP));
  assert_stacks (writer, "[Root] > app.exe > lib.dll > kernel.exe > driver.sys = 20\n");
}

static void
test_unrelated_user_halves (void)
{
  g_autoptr (GbEtlWriter) writer = new_writer ();

  /* Seen in user mode: by a sample, and by the stack of some other event. */
  gb_fixture_add_sample (writer, AT (1), 100, 101, FRAMES (KERNEL));
  gb_fixture_add_sample (writer, AT (2), 100, 101, FRAMES (LIB));
  gb_fixture_add_sample (writer, AT (3), 100, 101, FRAMES (KERNEL));
  gb_write_stack (writer, AT (5), OWNER (4), FRAMES (NET));
  /* The thread ends, and its id is used again. */
  gb_fixture_add_sample (writer, AT (6), 100, 101, FRAMES (KERNEL));
  gb_write_thread (writer, AT (7), GB_OPCODE_END, &(GbWrittenThread){ 100, 101 });
  gb_write_thread (writer, AT (8), GB_OPCODE_START, &(GbWrittenThread){ 100, 101 });
  gb_fixture_add_sample (writer, AT (9), 100, 101, FRAMES (DRIVER));
  gb_write_stack (writer, AT (10), OWNER (9), FRAMES (APP));
  assert_stacks (writer,
                 "[Root] > kernel.exe = 3\n[Root] > app.exe > driver.sys = 1\n[Root] > lib.dll = 1\n");
}

static void
test_whole_stack_takes_no_user_half (void)
{
  g_autoptr (GbEtlWriter) writer = new_writer ();

  gb_fixture_add_sample (writer, AT (1), 100, 101, FRAMES (KERNEL, LIB));
  gb_write_stack (writer, AT (2), OWNER (1), FRAMES (NET));
  gb_write_sample (writer, AT (3), 101, APP, 0);
  assert_stacks (writer, "[Root] > lib.dll > kernel.exe = 1\nn/a = 1\n");
}

static void
test_idle_threads_match_by_cpu (void)
{
  g_autoptr (GbEtlWriter) writer = new_writer ();

  gb_write_sample (writer, ON (0, 1), 0, KERNEL, 0);
  gb_write_sample (writer, ON (1, 1), 0, DRIVER, 0);
  gb_write_stack (writer, ON (1, 2), (GbStackOwner){ MS (1) }, FRAMES (DRIVER));
  gb_write_stack (writer, ON (0, 3), (GbStackOwner){ MS (1) }, FRAMES (KERNEL));

  g_autoptr (GbTrace) trace = gb_fixture_open (writer);

  assert_counts (trace, "CPU,Stack", "0 > [Root] > kernel.exe = 1\n1 > [Root] > driver.sys = 1\n");
}

static void
test_stack_sorts_ahead_of_its_sample (void)
{
  g_autoptr (GbEtlWriter) writer = new_writer ();

  gb_write_stack (writer, ON (0, 1), OWNER (1), FRAMES (LIB, APP));
  gb_write_sample (writer, ON (1, 1), 101, LIB, 0);
  assert_stacks (writer, "[Root] > app.exe > lib.dll = 1\n");
}

static void
add_cached_sample (GbEtlWriter *writer, int ms, guint32 pid, gboolean has_kernel_half, guint64 key)
{
  GbStackOwner owner = { MS (ms), pid, pid + 1 };

  gb_write_sample (writer, AT (ms), owner.tid, has_kernel_half ? KERNEL : APP, 0);
  if (has_kernel_half)
    gb_write_stack_key (writer, AT (ms), owner, TRUE, key);
  gb_write_stack_key (writer, AT (ms), owner, FALSE, key);
}

static void
test_cached_stacks (void)
{
  g_autoptr (GbEtlWriter) writer = new_writer ();

  gb_fixture_add_program (writer, AT (0), GB_OPCODE_OPENING_RUNDOWN, 200, 201, "tool.exe");
  /* One key for two processes, and for a kernel and a user half at once. */
  add_cached_sample (writer, 1, 100, TRUE, 7);
  add_cached_sample (writer, 2, 200, FALSE, 7);
  gb_write_stack_definition (writer, AT (3), FALSE, 7, FRAMES (APP));
  /* Evicted, the user key stands for another stack. */
  add_cached_sample (writer, 4, 100, FALSE, 7);
  gb_write_stack_definition (writer, AT (5), TRUE, 7, FRAMES (NET));
  gb_write_stack_definition (writer, AT (5), TRUE, 7, FRAMES (KERNEL));
  /* After a rundown it still stands for the same. */
  add_cached_sample (writer, 6, 100, FALSE, 7);
  add_cached_sample (writer, 7, 100, FALSE, 8);

  g_autoptr (GbTrace) trace = gb_fixture_open (writer);

  assert_counts (trace, "Stack",
                 "[Root] > net.dll = 2\n[Root] > app.exe > kernel.exe = 1\n[Root] > tool.exe = 1\nn/a = 1\n");
  g_assert_cmpuint (gb_fixture_count_defects (trace, GB_DEFECT_UNDEFINED_STACK_KEY), ==, 1);
}

static void
test_truncated (void)
{
  g_autoptr (GbEtlWriter) writer = new_writer ();
  guint64 frames[193] = { 0 };

  for (int i = 0; i < 192; i++)
    frames[i] = LIB + i;
  gb_fixture_add_sample (writer, AT (1), 100, 101, frames);
  gb_fixture_add_sample (writer, AT (2), 100, 101, frames + 1);

  g_autoptr (GbTrace) trace = gb_fixture_open (writer);
  g_autofree char *stacks = gb_fixture_count (trace, "Stack");

  g_assert_true (g_str_has_prefix (stacks, "[Root] > [Truncated] > lib.dll > "));
  assert_holds (stacks, "= 1\n[Root] > lib.dll > ");
}

/* More samples than stay in memory, so that the user half patches rows that are on disk by then. */
static void
test_patch_after_spilling (void)
{
  g_autoptr (GbEtlWriter) writer = new_writer ();

  gb_fixture_add_sample (writer, AT (1), 100, 101, FRAMES (KERNEL));
  for (int ms = 2; ms < 200002; ms++)
    gb_write_sample (writer, AT (ms), 0, KERNEL, 0);
  gb_write_stack (writer, AT (300000), OWNER (1), FRAMES (APP));
  assert_stacks (writer, "n/a = 200000\n[Root] > app.exe > kernel.exe = 1\n");
}

/* Stacks that differ as real ones do: in their depth, and a little in one or two frames. Even 48 bits of
 * their digests tell them apart. */
static void
test_digests_differ (void)
{
  g_auto (GbIdMap) low_bits = { 0 };
  g_auto (GbIdMap) high_bits = { 0 };

  for (gsize depth = 1; depth <= 12; depth++)
    for (gsize first = 0; first < depth; first++)
      for (gsize second = 0; second <= first; second++)
        for (guint64 steps = 0; steps < 256; steps++)
          {
            guint64 frames[12];

            for (gsize i = 0; i < depth; i++)
              frames[i] = G_GUINT64_CONSTANT (0x7ff600001000);
            frames[first] += (steps / 16 + 1) * 256;
            frames[second] += (steps % 16 + 1) * 8;

            const guint64 digest =
              gb_stack_digest_addresses ((const guint8 *) frames, depth * sizeof *frames);

            g_assert_cmpuint ((*gb_id_map_slot (&low_bits, digest << 16))++, ==, 0);
            g_assert_cmpuint ((*gb_id_map_slot (&high_bits, digest >> 16))++, ==, 0);
          }
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/stacks/late-user-half-completes-the-visit", test_late_user_half_completes_the_visit);
  gb_test_add ("/stacks/unrelated-user-halves", test_unrelated_user_halves);
  gb_test_add ("/stacks/whole-stack-takes-no-user-half", test_whole_stack_takes_no_user_half);
  gb_test_add ("/stacks/idle-threads-match-by-cpu", test_idle_threads_match_by_cpu);
  gb_test_add ("/stacks/stack-sorts-ahead-of-its-sample", test_stack_sorts_ahead_of_its_sample);
  gb_test_add ("/stacks/cached", test_cached_stacks);
  gb_test_add ("/stacks/truncated", test_truncated);
  gb_test_add ("/stacks/patch-after-spilling", test_patch_after_spilling);
  gb_test_add ("/stacks/digests-differ", test_digests_differ);
  return gb_test_run ();
}
