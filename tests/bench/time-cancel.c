/* Cancels imports of a trace at several points, and prints the microseconds that each took to return. */
#include "import/gb-import.h"
#include "model/gb-built-in-tables.h"

#define N_POINTS 10

typedef struct
{
  GCancellable *cancellable;
  gint64 delay_us;
  gint64 cancelled_us;
} Attempt;

static gpointer
cancel_later (gpointer data)
{
  Attempt *attempt = data;

  g_usleep (attempt->delay_us);
  attempt->cancelled_us = g_get_monotonic_time ();
  g_cancellable_cancel (attempt->cancellable);
  return NULL;
}

int
main (int argc, char **argv)
{
  gb_built_in_tables_register ();
  if (argc != 3)
    {
      g_printerr ("Usage: time-cancel TRACE SECONDS_OF_A_WHOLE_IMPORT\n");
      return 2;
    }

  for (int point = 0; point < N_POINTS; point++)
    {
      g_autoptr (GCancellable) cancellable = g_cancellable_new ();
      g_autoptr (GError) error = NULL;
      Attempt attempt = { cancellable, (gint64) (g_ascii_strtod (argv[2], NULL) * G_USEC_PER_SEC *
                                                 (point + 0.3) / N_POINTS) };
      GThread *canceller = g_thread_new ("cancel", cancel_later, &attempt);
      g_autoptr (GbTrace) trace =
        gb_import_open (argv[1], &(GbImportOptions){ TRUE, .cancellable = cancellable }, &error);
      const gint64 returned_us = g_get_monotonic_time ();

      g_thread_join (canceller);
      if (trace == NULL && !g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        {
          g_printerr ("%s\n", error->message);
          return 1;
        }
      if (returned_us > attempt.cancelled_us)
        g_print ("%" G_GINT64_FORMAT "\n", returned_us - attempt.cancelled_us);
    }
  return 0;
}
