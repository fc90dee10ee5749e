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
  N_ ("A photo program exports an album while an antivirus scanner reads each file. Nothing in it was "
      "recorded on Windows.\n"),
  run,
};
