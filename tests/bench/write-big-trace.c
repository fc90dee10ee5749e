#include "tests/bench/gb-big-trace.h"

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;

  if (argc != 4)
    {
      g_autofree char *shapes = g_strjoinv ("|", (char **) gb_big_trace_shapes);

      g_printerr ("Usage: write-big-trace %s SCALE OUT.etl\n", shapes);
      return 2;
    }
  if (gb_big_trace_write (argv[1], g_ascii_strtod (argv[2], NULL), argv[3], &error) > 0)
    return 0;
  g_printerr ("%s\n", error->message);
  return 1;
}
