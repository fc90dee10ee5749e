#include <glib/gi18n.h>
#include <stdio.h>

#include "app/cli/gb-cli.h"
#include "app/cli/gb-locale.h"
#include "config.h"
#include "model/base/gb-error.h"
#include "model/base/gb-suggestion.h"

static const GbCommand *const commands[] = { &gb_command_info,      &gb_command_check,  &gb_command_report,
                                             &gb_command_tables,    &gb_command_pivot,  &gb_command_functions,
                                             &gb_command_source,    &gb_command_diff,   &gb_command_why,
                                             &gb_command_sql,       &gb_command_export, &gb_command_dump,
                                             &gb_command_processes, &gb_command_system, &gb_command_symbols,
                                             &gb_command_render,    &gb_command_pcapng, &gb_command_package,
                                             &gb_command_record,    &gb_command_mcp,    &gb_command_demo };

static void
print_help (FILE *out)
{
  fprintf (out, "%s\n\n%s\n",
           _ ("Usage: goldbar-cli COMMAND [OPTION…]\n\nAnalyses Windows ETW traces (.etl) without Windows. "
              "It also reads Process Monitor\n"
              "and event logs, the traces of perf, LTTng and Perfetto, and text logs."),
           _ ("Commands:"));
  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    fprintf (out, "  %-9s %-11s %s\n", commands[i]->name, commands[i]->operand, _ (commands[i]->summary));
  fprintf (out, "\n%s\n",
           _ ("“goldbar-cli COMMAND --help” gives a command’s options and examples.\nExit status: 0 done, 1 "
              "failed, 2 wrong usage, 3 “check” found lost data or “diff” a regression."));
}

static gboolean
dispatch (char **arguments, GError **error)
{
  const char *names[G_N_ELEMENTS (commands) + 1] = { NULL };

  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    {
      if (g_str_equal (arguments[0], commands[i]->name))
        return commands[i]->run (arguments, error);
      names[i] = commands[i]->name;
    }
  if (g_strv_contains ((const char *const[]){ "--help", "-h", "help", NULL }, arguments[0]))
    print_help (stdout);
  else if (g_str_equal (arguments[0], "--version"))
    puts ("goldbar-cli " GB_VERSION);
  else
    {
      gb_set_name_error (error, GB_ERROR_USAGE, arguments[0], names, _ ("there is no command “%s”"),
                         arguments[0]);
      return FALSE;
    }
  return TRUE;
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;

  gb_cli_set_up ();
  if (argc < 2)
    {
      print_help (stderr);
      return GB_EXIT_USAGE;
    }
  gb_locale_follow_format (argv + 1);
  dispatch (argv + 1, &error);
  return gb_cli_finish (error);
}
