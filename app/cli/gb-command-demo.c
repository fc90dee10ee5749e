#include <glib/gi18n.h>

#include "app/cli/gb-cli.h"
#include "app/demo/gb-demo.h"

static gboolean
run (char **arguments, GError **error)
{
  GbOutput output;
  g_autofree char *path =
    gb_cli_parse (&gb_command_demo, arguments, (const GOptionEntry *const[]){ NULL }, &output, error);

  return path != NULL && gb_demo_write (path, error);
}

const GbCommand gb_command_demo = {
  "demo",
  "OUT.etl",
  N_ ("Write the demo, a simulated recording."),
  N_ (
    "A program is slow to start: after a double click, Explorer waits from 2 s to 3.068 s while an antivirus "
    "scanner reads the file and asks a web service about it. Nothing in it was recorded on Windows.\n"
    "Also writes the folder OUT.etl.Symbols, which holds the names of the functions.\n"),
  run,
};
