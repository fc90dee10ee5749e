/* Random pairs of traces, against counts that are kept while they are written. */
#include <math.h>

#include "tests/compare/gb-compare-story.h"

#define N_ROUNDS 12
#define N_PROCESSES 5
#define MOST_FRAMES 4
#define N_EQUAL_PROGRAMS 400
#define N_EQUAL_SAMPLES 12000

static void
add_count (GHashTable *counts, const char *path)
{
  g_hash_table_insert (counts, g_strdup (path),
                       GINT_TO_POINTER (GPOINTER_TO_INT (g_hash_table_lookup (counts, path)) + 1));
}

/* @counts gets the samples under each "program/[Root]/frame/frame", and under "…/." for those that end there.
 */
static GbTrace *
write_random (GRand *random, const char *name, GHashTable *counts)
{
  static const char *const programs[] = { "a.exe", "b.exe", "c.exe", "d.exe" };
  g_autoptr (GbEtlWriter) writer = gb_fixture_new (NULL);
  const char *names[N_PROCESSES];
  guint32 first_pid = 100 * g_rand_int_range (random, 1, 50);
  int n_samples = g_rand_int_range (random, 1, 300);

  for (guint32 i = 0; i < N_PROCESSES; i++)
    {
      names[i] = programs[g_rand_int_range (random, 0, G_N_ELEMENTS (programs))];
      gb_fixture_add_program (writer, AT (0), GB_OPCODE_OPENING_RUNDOWN, first_pid + 4 * i,
                              first_pid + 4 * i + 1, names[i]);
    }
  for (int sample = 1; sample <= n_samples; sample++)
    {
      guint32 process = g_rand_int_range (random, 0, N_PROCESSES);
      g_autoptr (GString) path = g_string_new (NULL);
      guint64 frames[MOST_FRAMES + 1] = { 0 };

      add_count (counts, g_string_append (g_string_append_c (path, '/'), names[process])->str);
      add_count (counts, g_string_append (path, "/[Root]")->str);
      for (int i = g_rand_int_range (random, 1, MOST_FRAMES + 1); i-- > 0;)
        {
          gboolean is_lib = g_rand_boolean (random);

          frames[i] = (is_lib ? LIB : NET) + g_rand_int_range (random, 4, 64);
          add_count (counts, g_string_append (path, is_lib ? "/lib.dll!?" : "/net.dll!?")->str);
        }
      add_count (counts, g_string_append (path, "/.")->str);
      gb_fixture_add_sample (writer, AT (sample), first_pid + 4 * process, first_pid + 4 * process + 1,
                             frames);
    }

  g_autofree char *file = gb_fixture_save (writer, name);

  return gb_fixture_open_path (file);
}

typedef struct
{
  GbComparison *comparison;
  GHashTable *counts[GB_N_SIDES];
} Check;

static double
get_figure (const GbComparison *comparison, const GbNode *row, GbCompared figure)
{
  return gb_value_to_double (gb_comparison_get (comparison, row, comparison->measure, figure));
}

static guint32
check_counts (const GbNode *row, guint32 place, gpointer user_data)
{
  const Check *check = user_data;
  g_autoptr (GString) path = g_string_new (NULL);
  int counts[GB_N_SIDES];

  if (row->parent == NULL)
    return G_MAXUINT32;
  for (const GbNode *at = row; at->parent != NULL; at = at->parent)
    g_string_prepend_c (g_string_prepend (path, at->kind == GB_NODE_ITSELF ? "." : at->custom->name), '/');
  for (GbSide side = 0; side < GB_N_SIDES; side++)
    counts[side] = GPOINTER_TO_INT (g_hash_table_lookup (check->counts[side], path->str));
  g_assert_cmpfloat (get_figure (check->comparison, row, GB_COMPARED_BASELINE), ==, counts[0]);
  g_assert_cmpfloat (get_figure (check->comparison, row, GB_COMPARED_COMPARISON), ==, counts[1]);
  g_assert_cmpfloat (get_figure (check->comparison, row, GB_COMPARED_DIFFERENCE), ==, counts[1] - counts[0]);
  g_assert_cmpint (gb_compare_row_get_only_side (row), ==,
                   counts[0] == 0   ? GB_SIDE_COMPARISON
                   : counts[1] == 0 ? GB_SIDE_BASELINE
                                    : GB_N_SIDES);
  return G_MAXUINT32;
}

/* Nothing is lost or counted twice, and the largest change leads. */
static void
check_children (const GbNode *row, gpointer user_data)
{
  const GbComparison *comparison = ((const Check *) user_data)->comparison;
  double sums[GB_N_SIDES] = { 0 };
  double last = INFINITY;

  for (guint i = 0; i < row->n_children; i++)
    {
      const GbNode *child = row->children[i];

      sums[0] += get_figure (comparison, child, GB_COMPARED_BASELINE);
      sums[1] += get_figure (comparison, child, GB_COMPARED_COMPARISON);
      g_assert_cmpfloat (fabs (get_figure (comparison, child, GB_COMPARED_DIFFERENCE)), <=, last);
      last = fabs (get_figure (comparison, child, GB_COMPARED_DIFFERENCE));
    }
  g_assert_cmpfloat (sums[0], ==, !row->holds_rows ? get_figure (comparison, row, GB_COMPARED_BASELINE) : 0);
  g_assert_cmpfloat (sums[1], ==,
                     !row->holds_rows ? get_figure (comparison, row, GB_COMPARED_COMPARISON) : 0);
}

static guint32
open_all (const GbNode *row, guint32 place, gpointer user_data)
{
  return G_MAXUINT32;
}

static GbComparison *
compare (GbTrace *baseline, GbTrace *comparison, const char *keys, GbWalk walk)
{
  g_autoptr (GbPreset) preset = gb_fixture_make_preset (keys, "Count");

  gb_preset_set_walk (preset, 0, walk);

  g_autoptr (GbPlan) plan = gb_plan_new (preset, &gb_table_sampled);
  GbCompareInput input = gb_compare_fixture_ask (baseline, comparison, plan);

  return gb_compare_fixture_run (&input, (GbCompareOptions){ 0 });
}

static void
test_random_pairs (void)
{
  for (guint32 seed = 0; seed < N_ROUNDS; seed++)
    {
      g_autoptr (GRand) random = g_rand_new_with_seed (seed);
      g_autoptr (GHashTable) before = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
      g_autoptr (GHashTable) after = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
      g_autofree char *old_name = g_strdup_printf ("old-%u.etl", seed);
      g_autofree char *new_name = g_strdup_printf ("new-%u.etl", seed);
      g_autoptr (GbTrace) old = write_random (random, old_name, before);
      g_autoptr (GbTrace) new = write_random (random, new_name, after);
      g_autoptr (GbComparison) forward = compare (old, new, "Process,Stack", (GbWalk){ 0 });
      g_autoptr (GbComparison) swapped = compare (new, old, "Process,Stack", (GbWalk){ 0 });
      g_autoptr (GbComparison) walked =
        compare (old, new, "Stack,Process,Thread ID", gb_walk_new (seed % GB_N_WALK_KINDS, "lib.dll"));
      const GbCompareVisitor visitor = { check_counts, check_children };

      g_test_message ("seed %u", seed);
      g_assert_true (
        gb_comparison_walk (forward, &visitor, &(Check){ forward, { before, after } }, NULL, NULL));
      g_assert_true (
        gb_comparison_walk (swapped, &visitor, &(Check){ swapped, { after, before } }, NULL, NULL));
      g_assert_true (gb_comparison_walk (walked, &(GbCompareVisitor){ open_all, check_children },
                                         &(Check){ walked }, NULL, NULL));
    }
}

/* Each sample falls on one of the programs by chance. */
static GbTrace *
write_equal_work (GRand *random, const char *name, gint64 period_ns)
{
  g_autoptr (GbEtlWriter) writer = gb_fixture_new (NULL);

  gb_write_sample_period (writer, AT (0), period_ns, MS (1));
  for (guint32 i = 1; i <= N_EQUAL_PROGRAMS; i++)
    {
      g_autofree char *program = g_strdup_printf ("p%u.exe", i);

      gb_fixture_add_program (writer, AT (0), GB_OPCODE_OPENING_RUNDOWN, 100 + 4 * i, 101 + 4 * i, program);
    }
  for (gint64 time_ns = period_ns; time_ns <= MS (N_EQUAL_SAMPLES); time_ns += period_ns)
    gb_write_sample (writer, (GbMoment){ 0, time_ns },
                     101 + 4 * g_rand_int_range (random, 1, N_EQUAL_PROGRAMS + 1), APP, 0);

  g_autofree char *file = gb_fixture_save (writer, name);

  return gb_fixture_open_path (file);
}

/* Two standard deviations leave about one row in twenty, also if the sides were sampled at different rates.
 */
static void
test_noise_covers_chance (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autoptr (GbTrace) old = write_equal_work (random, "old.etl", MS (1));
  g_autoptr (GbTrace) new = write_equal_work (random, "new.etl", MS (1) / 4);
  g_autoptr (GbPreset) preset = gb_fixture_make_preset ("Process", "Weight");
  g_autoptr (GbPlan) plan = gb_plan_new (preset, &gb_table_sampled);
  GbCompareInput input = gb_compare_fixture_ask (old, new, plan);
  g_autoptr (GbComparison) comparison = gb_compare_fixture_run (&input, (GbCompareOptions){ 0 });
  guint n_alarms = 0;

  g_assert_true (gb_comparison_open (comparison, comparison->total, NULL, NULL));
  for (guint i = 0; i < comparison->total->n_children; i++)
    {
      const GbNode *row = comparison->total->children[i];

      n_alarms += gb_comparison_get_change (comparison, row) != 0 &&
                  !gb_comparison_is_noise (comparison, row, comparison->measure);
    }
  g_test_message ("%u of %u rows stand out", n_alarms, N_EQUAL_PROGRAMS);
  g_assert_cmpuint (n_alarms, >=, N_EQUAL_PROGRAMS * 2 / 100);
  g_assert_cmpuint (n_alarms, <=, N_EQUAL_PROGRAMS * 8 / 100);
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/compare/random-pairs", test_random_pairs);
  gb_test_add ("/compare/noise-covers-chance", test_noise_covers_chance);
  return gb_test_run ();
}
