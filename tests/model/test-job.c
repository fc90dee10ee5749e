#include "model/base/gb-job.h"

typedef struct
{
  int n_done;
  gint n_freed_results; /* atomic */
  int n_freed_inputs;
  gboolean was_cancelled;
  GbJob *slot;
} Counts;

static gpointer
run (gpointer counts, GCancellable *cancellable, GError **error)
{
  return counts;
}

static void
done (gpointer owner, gpointer input, gpointer result, const GError *error)
{
  Counts *counts = input;

  g_assert_null (counts->slot);
  g_assert_true (result == (error == NULL ? counts : NULL));
  counts->n_done++;
  counts->was_cancelled = g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

static void
free_input (gpointer counts)
{
  ((Counts *) counts)->n_freed_inputs++;
}

static void
free_result (gpointer counts)
{
  g_atomic_int_inc (&((Counts *) counts)->n_freed_results);
}

static void
wait_for (const Counts *counts, int n_inputs, int n_results)
{
  while (counts->n_freed_inputs < n_inputs || g_atomic_int_get (&counts->n_freed_results) < n_results)
    if (!g_main_context_iteration (NULL, FALSE))
      g_usleep (1000);
}

static void
test_slot (gconstpointer is_low_priority)
{
  const GbJobKind kind = { run, done, free_input, free_result, GPOINTER_TO_INT (is_low_priority) };
  static Counts counts;

  counts = (Counts){ 0 };
  gb_job_start (&counts.slot, &kind, NULL, &counts);
  gb_job_start (&counts.slot, &kind, NULL, &counts);
  wait_for (&counts, 2, 1);
  g_assert_cmpint (counts.n_done, ==, 1);
  g_assert_false (counts.was_cancelled);

  gb_job_start (&counts.slot, &kind, NULL, &counts);
  gb_job_cancel (counts.slot);
  wait_for (&counts, 3, 2);
  g_assert_cmpint (counts.n_done, ==, 2);
  g_assert_true (counts.was_cancelled);

  gb_job_start (&counts.slot, &kind, NULL, &counts);
  gb_job_drop (&counts.slot);
  wait_for (&counts, 4, 3);
  g_assert_cmpint (counts.n_done, ==, 2);
}

static void
test_holds_owner (void)
{
  static const GbJobKind kind = { run, done, free_input };
  static Counts counts;
  gpointer owner = g_object_new (G_TYPE_OBJECT, NULL);

  g_object_add_weak_pointer (owner, &owner);
  gb_job_start (NULL, &kind, owner, &counts);
  g_object_unref (owner);
  g_assert_nonnull (owner);
  wait_for (&counts, 1, 0);
  g_assert_cmpint (counts.n_done, ==, 1);
  g_assert_null (owner);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_data_func ("/job/slot", GINT_TO_POINTER (FALSE), test_slot);
  g_test_add_data_func ("/job/slot-at-low-priority", GINT_TO_POINTER (TRUE), test_slot);
  g_test_add_func ("/job/holds-owner", test_holds_owner);
  return g_test_run ();
}
