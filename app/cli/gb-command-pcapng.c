#include <glib/gi18n.h>
#include <stdio.h>

#include "app/cli/gb-cli.h"
#include "import/formats/etl/packets/gb-pcapng.h"
#include "model/base/gb-error.h"
#include "model/base/gb-files.h"
#include "model/table/gb-format.h"
#include "model/tables/gb-table-packets.h"

typedef struct
{
  char *output_path;
  GbPacketChoice choice;
} Job;

static gboolean
convert (GbTrace *trace, gpointer user_data, GError **error)
{
  const Job *job = user_data;
  guint64 n_written;

  if (!gb_table_is_recorded (&gb_table_packets, trace))
    {
      g_autofree char *absence = gb_table_explain_absence (&gb_table_packets, trace);

      g_set_error (error, GB_ERROR, GB_ERROR_NOT_A_TRACE, _ ("%s has no packets. %s"),
                   gb_trace_get_path (trace), absence);
      return FALSE;
    }
  if (!gb_cli_check_range (trace, job->choice.range, error) ||
      !gb_pcapng_save (trace, &job->choice, job->output_path, &n_written, NULL, error))
    return FALSE;

  g_autofree char *count = gb_format_count (n_written);

  fprintf (g_str_equal (job->output_path, GB_STANDARD_OUTPUT) ? stderr : stdout,
           ngettext ("Wrote %s packet.\n", "Wrote %s packets.\n", n_written), count);
  if (gb_trace_is_damaged (trace))
    gb_cli_complain (_ ("the trace is damaged, so packets may be missing; “goldbar-cli check” says how"));
  return TRUE;
}

static gboolean
run (char **arguments, GError **error)
{
  g_autofree char *output_path = NULL;
  g_autofree char *range = NULL;
  g_autofree char *interface = NULL;
  guint32 interface_id = 0;
  Job job = { .choice = { { -GB_TIME_LIMIT, GB_TIME_LIMIT } } };
  const GOptionEntry options[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &output_path, N_ ("The .pcapng file to write"), N_ ("FILE") },
    { "range", 0, 0, G_OPTION_ARG_FILENAME, &range,
      N_ ("The time to look at, such as 1.5s 2s; by default all"), N_ ("FROM TO") },
    { "interface", 0, 0, G_OPTION_ARG_FILENAME, &interface,
      N_ ("Only this interface, by the number in its name in the Packets table"), "N" },
    { "drops", 0, 0, G_OPTION_ARG_NONE, &job.choice.only_drops,
      N_ ("Only the packets that Windows dropped") },
    { "once", 0, 0, G_OPTION_ARG_NONE, &job.choice.only_first_appearances,
      N_ ("Each packet only where pktmon first saw it, and where it was dropped") },
    { NULL },
  };
  g_autofree char *path =
    gb_cli_parse (&gb_command_pcapng, arguments, (const GOptionEntry *const[]){ options, NULL }, NULL, error);

  if (path == NULL || (range != NULL && !gb_cli_parse_range (range, &job.choice.range, error)) ||
      !gb_cli_parse_number ("--interface", interface, 0, G_MAXUINT32, &interface_id, error))
    return FALSE;
  if (output_path == NULL)
    {
      g_set_error_literal (error, GB_ERROR, GB_ERROR_USAGE, _ ("-o must name the .pcapng file to write"));
      return FALSE;
    }
  job.output_path = output_path;
  job.choice.interface_id = interface != NULL ? interface_id : GB_NULL;
  return gb_cli_with_trace (path, convert, &job, error);
}

const GbCommand gb_command_pcapng = {
  "pcapng",
  "TRACE",
  N_ ("Write the packets of a pktmon or netsh capture for Wireshark."),
  N_ ("pktmon logs a packet at every component that it passes, which Wireshark takes for retransmissions; "
      "--once "
      "avoids that.\n\n"
      "Example:\n"
      "  goldbar-cli pcapng PktMon.etl --once -o capture.pcapng\n"),
  run,
};
