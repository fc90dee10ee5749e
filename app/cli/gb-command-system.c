#include <glib/gi18n.h>
#include <stdio.h>

#include "app/cli/gb-cli.h"
#include "app/cli/gb-pivot-output.h"
#include "model/analysis/machine/gb-system.h"
#include "model/base/gb-error.h"
#include "model/base/gb-grid.h"
#include "model/base/gb-quantity.h"
#include "model/base/gb-suggestion.h"
#include "model/base/gb-text.h"

typedef struct
{
  GbOutput output;
  const char *provider;
} Job;

static void
print_text (const GArray *details)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < details->len;)
    {
      g_autoptr (GbGrid) values = gb_grid_new (2);
      const GbDetail *detail = &g_array_index (details, GbDetail, i);

      gb_text_append_printable (g_string_truncate (text, 0), detail->text);
      printf (detail->kind != GB_DETAIL_HEADING ? "  %s\n" : i > 0 ? "\n%s\n" : "%s\n", text->str);
      for (i++, detail++; i < details->len && detail->kind == GB_DETAIL_VALUE; i++, detail++)
        gb_grid_add_all (values, detail->label, detail->text, NULL);
      gb_grid_print (values, "  ");
    }
}

static void
print_for_programs (const GArray *details, GbOutput output)
{
  g_autoptr (GbDataWriter) writer = gb_cli_new_writer (output);
  const char *section = "";

  gb_data_add_csv_row (writer, "section", "name", "value", NULL);
  gb_data_begin_object (writer, NULL);
  gb_data_begin_array (writer, "facts");
  for (guint i = 0; i < details->len; i++)
    {
      const GbDetail *detail = &g_array_index (details, GbDetail, i);

      if (detail->kind == GB_DETAIL_HEADING)
        {
          section = detail->text;
          continue;
        }
      gb_data_begin_row (writer);
      gb_data_add_text (writer, "section", section);
      gb_data_add_text (writer, "name", detail->label != NULL ? detail->label : "");
      gb_data_add_value (writer, "value", detail->text,
                         output == GB_OUTPUT_JSON || !gb_quantity_parse (detail->text, &(GbQuantity){ 0 }));
      gb_data_end (writer);
    }
  gb_data_end (writer);
  gb_data_end (writer);
}

static GArray *
describe_provider (const GbTrace *trace, const GArray *providers, const char *name, GError **error)
{
  g_autofree const char **names = g_new0 (const char *, providers->len + 1);
  GbGuid guid;

  if (gb_guid_parse (name, &guid))
    return gb_system_describe_schemas (trace, &guid);
  for (guint i = 0; i < providers->len; i++)
    if (gb_text_names_match (names[i] = g_array_index (providers, GbProvider, i).name, name))
      return gb_system_describe_schemas (trace, &g_array_index (providers, GbProvider, i).guid);
  gb_set_name_error (error, GB_ERROR_USAGE, name, names, _ ("the trace has no provider “%s”"), name);
  return NULL;
}

static gboolean
print_system (GbTrace *trace, gpointer user_data, GError **error)
{
  const Job *job = user_data;
  g_autoptr (GArray) providers = gb_system_list_providers (trace);
  g_autoptr (GArray) details = job->provider != NULL
                                 ? describe_provider (trace, providers, job->provider, error)
                                 : gb_system_describe (trace, error);

  if (details == NULL)
    return FALSE;
  if (job->provider == NULL && providers->len > 0)
    gb_details_add (details, GB_DETAIL_HEADING, _ ("Events by Provider"));
  for (guint i = 0; job->provider == NULL && i < providers->len; i++)
    gb_details_take_value (
      details, 0, g_array_index (providers, GbProvider, i).name,
      g_strdup_printf ("%" G_GUINT64_FORMAT, g_array_index (providers, GbProvider, i).count));
  if (job->output == GB_OUTPUT_TEXT)
    print_text (details);
  else
    print_for_programs (details, job->output);
  gb_report_damage (trace);
  return TRUE;
}

static gboolean
run (char **arguments, GError **error)
{
  g_autofree char *provider = NULL;
  const GOptionEntry options[] = { { "provider", 0, 0, G_OPTION_ARG_FILENAME, &provider,
                                     N_ ("Print this provider’s schemas instead; a name or a GUID"),
                                     N_ ("NAME") },
                                   { NULL } };
  Job job = { 0 };
  g_autofree char *path = gb_cli_parse (&gb_command_system, arguments,
                                        (const GOptionEntry *const[]){ options, NULL }, &job.output, error);

  job.provider = provider;
  return path != NULL && gb_cli_with_trace (path, print_system, &job, error);
}

const GbCommand gb_command_system = {
  "system",
  "TRACE",
  N_ ("Describe the machine, its disks and services, and the providers."),
  N_ ("Its texts are for people, and may change. Scripts should use “info” or “sql”.\n"),
  run,
};
